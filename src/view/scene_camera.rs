//! Telling the simulation where the camera is.

use std::sync::Arc;

use glam::{DMat3, DVec3, Vec4, Vec4Swizzles};

use super::backdrop::check_depths;
use super::camera::Camera;
use super::{View, check_depth};
use crate::error::Error;
use crate::scene::camera::{Depth, SceneCamera};
use crate::scene::{Backend, Pose, Scene, Up};
use crate::shared::*;

/// Limits depth that is given as pixels, since those are uploaded with the steps.
const MAX_DEPTH_PIXELS: usize = 1 << 23;

impl SceneCamera {
    /// A view with no pixels has none.
    fn of(view: &View, up: Up) -> Result<Option<Self>, Error> {
        if view.is_empty() {
            return Ok(None);
        }
        view.depth.iter().try_for_each(|depth| check_depth(view, depth))?;
        let depth = view.depth.clone().filter(|depth| depth.sample_count() == 1);
        Self::new(view, up, depth.map(Depth::Texture)).map(Some)
    }

    fn new(view: &View, up: Up, depth: Option<Depth>) -> Result<Self, Error> {
        let Camera { uniforms, to_view, .. } = Camera::new(view, up)?;
        let to_world = Pose::new(to_view.inverse());
        let backwards = DMat3::from_diagonal(DVec3::new(1.0, 1.0, (-uniforms.forward).into()));
        let collision = CollisionCamera {
            edges: uniforms.edge_planes().map(|edge| edge / edge.truncate().length()),
            pixel_scale: uniforms.pixel_scale,
            pixel_shift: uniforms.pixel_shift,
            pixel_offset: uniforms.pixel_offset,
            viewport: uniforms.viewport,
            depth_row: uniforms.depth_row.zw(),
            w_row: uniforms.w_row,
            origin: uniforms.origin,
            depth: match depth {
                None => DEPTH_NONE,
                Some(Depth::Texture(_)) => DEPTH_TEXTURE,
                Some(Depth::Pixels(_)) => DEPTH_PIXELS,
            },
            far_depth: view.far_depth(),
            is_set: 1,
            ..CollisionCamera::default()
        };
        if depth.is_some() && [uniforms.depth_row.x, uniforms.depth_row.y] != [0.0; 2] {
            let cause = "particles can't collide with depth under an oblique near plane";
            return Err(Error::argument("camera", cause));
        }
        let pose = Pose { linear: to_world.linear * backwards, ..to_world };
        Ok(Self { to_world, pose, collision, depth })
    }
}

impl<B: Backend + ?Sized> Scene<B> {
    /// Tells the simulation where the camera will be at the end of the next update, for emitters
    /// that are bound to it, launch towards it, linger in its sight, or collide with what it sees.
    ///
    /// `depth` colliders read the view's [`depth`](View::depth) as it is at the next
    /// [`prepare`](Scene::prepare), so give the view that it is drawn with. The CPU reference can't
    /// read a texture: see [`set_camera_with_depth`](Self::set_camera_with_depth).
    ///
    /// A view with no pixels leaves the camera as it was.
    pub fn set_camera(&mut self, view: &View) -> Result<(), Error> {
        if let Some(camera) = SceneCamera::of(view, self.world.up)? {
            self.move_camera(camera);
        }
        Ok(())
    }

    /// Follows [`set_camera`](Self::set_camera) in a host whose depth is a frame old when the steps run. Colliders then go by
    /// this view, which is the one that drew its [`depth`](View::depth), and emitters still keep up with the camera.
    pub fn set_collision_camera(&mut self, view: &View) -> Result<(), Error> {
        if let Some(older) = SceneCamera::of(view, self.world.up)? {
            let camera = &mut self.world.running.camera;
            *camera = SceneCamera { pose: camera.pose, ..older };
        }
        Ok(())
    }

    /// [`set_camera`](Self::set_camera) with depth that both back ends can read: a value in 0..1
    /// for each pixel of the view, row by row.
    pub fn set_camera_with_depth(&mut self, view: &View, depth: &[f32]) -> Result<(), Error> {
        if view.is_empty() {
            return Ok(());
        }
        if depth.len() > MAX_DEPTH_PIXELS {
            return Err(Error::Limit(format!("depth may have at most {MAX_DEPTH_PIXELS} pixels")));
        }
        check_depths("depth", depth, view.size)?;
        let word = |four: &[f32]| Vec4::from_array(std::array::from_fn(|i| four[i % four.len()]));
        let pixels = Depth::Pixels(Arc::new(depth.chunks(4).map(word).collect()));
        self.move_camera(SceneCamera::new(view, self.world.up, Some(pixels))?);
        Ok(())
    }

    fn move_camera(&mut self, camera: SceneCamera) {
        let running = &mut self.world.running;
        for instance in &mut running.instances {
            let is_jump = !running.camera.is_set() || instance.stepped_to < 0;
            instance.motion.move_camera(camera.pose, is_jump);
        }
        running.camera = camera;
    }
}
