//! The camera that the simulation knows of. Views that are only drawn are in `lens`.

use std::sync::Arc;

use glam::{DMat3, DVec3, Vec2, Vec3, Vec4};

use super::lens::{Camera, Lens};
use super::pose::Pose;
use super::{Backend, Scene};
use crate::backdrop::check_depths;
use crate::error::Error;
use crate::program::records::{DEPTH_NONE, DEPTH_PIXELS, DEPTH_TEXTURE, Eye};
use crate::{View, view};

/// They are uploaded with the steps.
const MOST_DEPTH_PIXELS: usize = 1 << 23;

#[derive(Clone)]
pub(super) struct Watcher {
    /// From view space to the world's.
    pub to_world: Pose,
    /// The same with Z backwards, whatever the handedness.
    pub pose: Pose,
    pub eye: Eye,
    pub depth: Option<Depth>,
}

#[derive(Clone)]
pub(crate) enum Depth {
    Texture(wgpu::Texture),
    /// Four to a word.
    Pixels(Arc<Vec<Vec4>>),
}

impl Default for Watcher {
    fn default() -> Self {
        Self { to_world: Pose::IDENTITY, pose: Pose::IDENTITY, eye: Eye::default(), depth: None }
    }
}

impl Watcher {
    fn new(view: &View, depth: Option<Depth>) -> Result<Self, Error> {
        let Camera { lens, to_view, .. } = Camera::new(view)?;
        let to_world = Pose::new(to_view.inverse());
        let backwards = DMat3::from_diagonal(DVec3::new(1.0, 1.0, (-lens.forward).into()));
        let eye = Eye {
            edges: edges_of(&lens),
            pixel_scale: lens.pixel_scale,
            pixel_shift: lens.pixel_shift,
            pixel_offset: lens.pixel_offset,
            viewport: lens.viewport,
            depth_row: Vec2::new(lens.depth_row.z, lens.depth_row.w),
            w_row: lens.w_row,
            origin: lens.origin,
            depth: match depth {
                None => DEPTH_NONE,
                Some(Depth::Texture(_)) => DEPTH_TEXTURE,
                Some(Depth::Pixels(_)) => DEPTH_PIXELS,
            },
            far_depth: f32::from(!view.reversed_z),
            is_set: 1,
            ..Eye::default()
        };
        if depth.is_some() && [lens.depth_row.x, lens.depth_row.y] != [0.0; 2] {
            return Err(Error::argument(
                "camera",
                "particles can't collide with depth under an oblique near plane",
            ));
        }
        Ok(Self {
            to_world,
            pose: Pose { linear: to_world.linear * backwards, ..to_world },
            eye,
            depth,
        })
    }

    pub fn is_set(&self) -> bool {
        self.eye.is_set != 0
    }

    pub fn shift(&mut self, offset: DVec3) {
        self.to_world.origin += offset;
        self.pose.origin += offset;
    }

    /// Whether any of a ball may be within the view's edges.
    pub fn sees(&self, centre: DVec3, radius: f64) -> bool {
        let to_view = self.to_world.linear.inverse();
        let in_view = to_view * (centre - self.to_world.origin);
        let is_within = |edge: &Vec4| {
            let normal = edge.truncate().as_dvec3();
            normal.dot(in_view) + f64::from(edge.w)
                >= -radius * (to_view.transpose() * normal).length()
        };
        self.is_set() && self.eye.edges.iter().all(is_within)
    }
}

fn edges_of(lens: &Lens) -> [Vec4; 4] {
    let w = Vec4::new(0.0, 0.0, lens.w_row.x, lens.w_row.y);
    let [x, y] = [0, 1].map(|axis| {
        let along = (Vec3::AXES[axis] * lens.pixel_scale[axis]).with_z(lens.pixel_shift[axis]);
        along.extend(lens.pixel_offset[axis])
    });
    [x, w * lens.viewport.x - x, y, w * lens.viewport.y - y]
        .map(|edge| edge / edge.truncate().length())
}

impl<B: Backend + ?Sized> Scene<B> {
    /// Tells the simulation where the camera will be at the end of the next update, for emitters
    /// that are bound to it, launch towards it, linger in its sight, or collide with what it sees.
    ///
    /// `depth` colliders read the view's [`depth`](View::depth) as it is at the next
    /// [`prepare`](Scene::prepare), so give the view that it is drawn with. The CPU reference can't
    /// read a texture: see [`set_camera_with_depth`](Self::set_camera_with_depth).
    pub fn set_camera(&mut self, view: &View) -> Result<(), Error> {
        view.depth.iter().try_for_each(|depth| view::check_depth(view, depth))?;
        let depth = view.depth.clone().filter(|depth| depth.sample_count() == 1);
        self.watch(Watcher::new(view, depth.map(Depth::Texture))?);
        Ok(())
    }

    /// [`set_camera`](Self::set_camera) with depth that both back ends can read: a value in 0..1
    /// for each pixel of the view, row by row.
    pub fn set_camera_with_depth(&mut self, view: &View, depth: &[f32]) -> Result<(), Error> {
        if depth.len() > MOST_DEPTH_PIXELS {
            return Err(Error::Limit(format!("depth may have at most {MOST_DEPTH_PIXELS} pixels")));
        }
        check_depths("depth", depth, view.size)?;
        let word = |four: &[f32]| Vec4::from_array(std::array::from_fn(|i| four[i % four.len()]));
        let pixels = Depth::Pixels(Arc::new(depth.chunks(4).map(word).collect()));
        self.watch(Watcher::new(view, Some(pixels))?);
        Ok(())
    }

    fn watch(&mut self, camera: Watcher) {
        let running = &mut self.world.running;
        for instance in &mut running.instances {
            instance
                .motion
                .move_camera(camera.pose, !running.camera.is_set() || instance.stepped_to < 0);
        }
        running.camera = camera;
    }
}
