//! Pictures, shadows and lights of a scene on the CPU.

use super::draw::drawing::{Drawing, Part};
use crate::compile::Layer;
use crate::scene::{DrawList, ViewInputs, World};
use crate::shared::*;
use crate::view::backdrop::check_depths;
use crate::view::camera::Camera;
use crate::view::check_slice;
use crate::{Backdrop, Cpu, Error, ParticleLight, Scene, Side, View};

impl Scene<Cpu> {
    /// Draws a view, or one side of it, over a backdrop. Meshes write the backdrop's depth, and are
    /// drawn with the far side.
    pub fn rasterize(
        &mut self,
        view: &View,
        side: Side,
        backdrop: &mut Backdrop,
    ) -> Result<(), Error> {
        self.rasterize_part(view, Part::Side(side), backdrop)
    }

    /// The same for one of the view's [`slices`](View::slices). Meshes that write depth are drawn with the first.
    pub fn rasterize_slice(
        &mut self,
        view: &View,
        slice: usize,
        backdrop: &mut Backdrop,
    ) -> Result<(), Error> {
        check_slice(slice, view.slices.len())?;
        let far = slice.checked_sub(1).map(|before| view.slices[before]);
        self.rasterize_part(view, Part::Slice([far, view.slices.get(slice).copied()]), backdrop)
    }

    fn rasterize_part(
        &mut self,
        view: &View,
        part: Part,
        backdrop: &mut Backdrop,
    ) -> Result<(), Error> {
        if view.is_empty() {
            return Ok(());
        }
        let (camera, mut inputs) = (Camera::new(view, self.world.up)?, ViewInputs::default());
        backdrop.check(view)?;
        self.with_drawing(view, camera, backdrop.shadow_map.is_some(), |world, drawing| {
            inputs.add(world, drawing.stage.list, backdrop.depth.is_some(), true);
            drawing.draw(part, backdrop, None);
        })?;
        self.world.note_views(inputs);
        Ok(())
    }

    /// Draws the particles that cast shadows into a depth buffer of the view's size, row by row.
    pub fn cast_shadows(&mut self, view: &View, map: &mut [f32]) -> Result<(), Error> {
        let mut camera = Camera::new(view, self.world.up)?;
        check_depths("shadow map", map, view.size)?;
        (camera.uniforms.casts_shadows, camera.wants_lights) = (1, false);
        self.with_drawing(view, camera, false, |_, drawing| drawing.cast_shadows(map))
    }

    /// Draws what targets from [`Targets::shadow_opacity`](crate::Targets::shadow_opacity) would get.
    pub fn rasterize_shadow_opacity(
        &mut self,
        view: &View,
        backdrop: &mut Backdrop,
    ) -> Result<(), Error> {
        let mut camera = Camera::new(view, self.world.up)?;
        backdrop.check(view)?;
        (camera.uniforms.casts_shadows, camera.wants_lights) = (1, false);
        self.with_drawing(view, camera, false, |_, drawing| drawing.draw_shadow_opacity(backdrop))
    }

    /// Draws the vectors of a view that has [`motion`](View::motion) into red and green, and its reactive mask into blue.
    pub fn rasterize_motion(&mut self, view: &View, backdrop: &mut Backdrop) -> Result<(), Error> {
        view.motion.ok_or_else(|| Error::argument("view", "it has no `motion`"))?;
        let camera = Camera::new(view, self.world.up)?;
        backdrop.check(view)?;
        self.with_drawing(view, camera, false, |_, drawing| drawing.draw_motion(backdrop))
    }

    /// Returns what [`View::lights`] would be filled with, if it had room for `most` lights.
    pub fn lights(&mut self, view: &View, most: usize) -> Result<Vec<ParticleLight>, Error> {
        let camera = Camera { wants_lights: true, ..Camera::new(view, self.world.up)? };
        self.with_drawing(view, camera, false, |_, drawing| {
            let light = |index| {
                let primitive = drawing.culled.primitive(index);
                let position = transform_point(&drawing.environment.to_world, primitive.a).into();
                ParticleLight { position, radius: primitive.c.x, color: primitive.b.into() }
            };
            drawing.slots_in(Layer::Lights).take(most).map(light).collect()
        })
    }

    fn with_drawing<T>(
        &mut self,
        view: &View,
        mut camera: Camera,
        has_shadow_maps: bool,
        then: impl FnOnce(&World, &Drawing) -> T,
    ) -> Result<T, Error> {
        let mut environment =
            Environment::on_cpu(&view.lighting, camera.from_host, has_shadow_maps)?;
        view.motion
            .iter()
            .try_for_each(|motion| environment.add_motion(motion, camera.from_host))?;
        self.run_owed_steps();
        let mut list = DrawList::default();
        self.world.list_for(&mut camera, &mut list);
        self.world.count_left_out(&list);
        Ok(then(
            &self.world,
            &Drawing::new(
                &self.backend.stage(&list),
                &camera.uniforms,
                &environment,
                Default::default(),
            ),
        ))
    }
}
