//! Pictures, shadows and lights of a scene on the CPU.

use super::cull::{Culled, cull};
use super::draw::Drawing;
use super::math::transform_point;
use super::present::Stage;
use super::sort::sort;
use crate::backdrop::check_depths;
use crate::program::Layer;
use crate::scene::DrawList;
use crate::scene::environment::Environment;
use crate::scene::lens::Camera;
use crate::{Backdrop, Cpu, Error, ParticleLight, Scene, Side, View};

/// Culls and sorts, and hands over what is then ready to be drawn.
pub(crate) fn view_of<T>(
    stage: &Stage,
    camera: &Camera,
    environment: &Environment,
    then: impl FnOnce(&Drawing) -> T,
) -> (Culled, T) {
    let culled = cull(stage, &camera.lens);
    let order = sort(&culled.keys, stage.list.needs_order());
    let result =
        then(&Drawing { stage, lens: &camera.lens, environment, culled: &culled, order: &order });
    (culled, result)
}

impl Scene<Cpu> {
    /// Draws a view, or one side of it, over a backdrop. Meshes write its depth, and go with the
    /// far side.
    pub fn rasterize(
        &mut self,
        view: &View,
        side: Side,
        backdrop: &mut Backdrop,
    ) -> Result<(), Error> {
        let camera = Camera::new(view)?;
        backdrop.check(view)?;
        self.look(view, camera, |drawing| drop(drawing.draw(side, backdrop)))
    }

    /// Draws the particles that cast shadows into a depth buffer of the view's size, row by row.
    pub fn cast_shadows(&mut self, view: &View, map: &mut [f32]) -> Result<(), Error> {
        let mut camera = Camera::new(view)?;
        check_depths("shadow map", map, view.size)?;
        (camera.lens.casts_shadows, camera.wants_lights) = (1, false);
        self.look(view, camera, |drawing| drawing.cast_shadows(map))
    }

    /// What [`View::lights`] would be filled with, if it had room for `most`.
    pub fn lights(&mut self, view: &View, most: usize) -> Result<Vec<ParticleLight>, Error> {
        let camera = Camera { wants_lights: true, ..Camera::new(view)? };
        self.look(view, camera, |drawing| {
            let light = |index| {
                let card = drawing.culled.card(index);
                let position = transform_point(&drawing.environment.to_world, card.a).into();
                ParticleLight { position, radius: card.c.x, color: card.b.into() }
            };
            drawing.of(Layer::Lights).take(most).map(light).collect()
        })
    }

    fn look<T>(
        &mut self,
        view: &View,
        mut camera: Camera,
        then: impl FnOnce(&Drawing) -> T,
    ) -> Result<T, Error> {
        let environment = Environment::new(&view.lighting, camera.to_view)?;
        self.settle();
        let mut list = DrawList::default();
        self.world.list_for(&mut camera, &mut list);
        Ok(view_of(&self.backend.stage(&list), &camera, &environment, then).1)
    }
}
