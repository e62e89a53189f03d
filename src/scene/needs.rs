//! What the effects that are playing need of the host's frame.

use std::collections::BTreeSet;

use super::warnings::Inputs;
use super::{Backend, Scene};
use crate::shared::MaterialFlags;

/// What a host has to do for the instances that exist, so that it can skip the rest: see [`Scene::needs`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Needs {
    /// Their draws read [`View::depth`](crate::View::depth), so it can't be a depth that the pass writes.
    pub depth: bool,
    /// They refract [`View::color`](crate::View::color).
    pub color: bool,
    /// They collide with the depth of [the camera](Scene::set_camera), or any effect that is loaded does. That depth
    /// may have to be kept from the frame before an instance's first.
    pub camera_depth: bool,
    /// They have opaque meshes, for [`draw_meshes`](Scene::draw_meshes).
    pub meshes: bool,
    /// They cast shadows.
    pub shadows: bool,
}

impl<B: Backend + ?Sized> Scene<B> {
    /// What the instances need now, whether or not any view sees them.
    pub fn needs(&self) -> Needs {
        let (mut needs, mut seen) = (Needs::default(), BTreeSet::new());
        for instance in &self.world.running.instances {
            let is_first = seen.insert(instance.effect);
            for emitter in instance.emitters.iter().filter(|it| is_first || it.is_retired) {
                let (style, inputs) =
                    (&emitter.program.style, Inputs::of_emitter(&emitter.program));
                needs.depth |= style.has(MaterialFlags::READS_DEPTH) || style.is_halved;
                needs.color |= inputs.contains(Inputs::VIEW_COLOR);
                needs.meshes |= style.has(MaterialFlags::SOLID);
                needs.shadows |= style.casts_shadows;
            }
        }
        needs.camera_depth =
            self.world.emitters().any(|it| Inputs::of_emitter(it).contains(Inputs::CAMERA_DEPTH));
        needs
    }
}
