//! What keeps an effect from playing as it was written, though nothing was refused.

use super::camera::Depth;
use super::{Backend, DrawList, Scene, World};
use crate::compile::EmitterProgram;
use crate::effect::Collider;
use crate::shared::*;
use crate::{EffectId, Error};

bitflags::bitflags! {
    /// What some emitters read of the host's scene.
    #[derive(Clone, Copy, Default, PartialEq)]
    pub(crate) struct Inputs: u8 {
        const VIEW_DEPTH = 1;
        const VIEW_COLOR = 2;
        const CAMERA = 4;
        const CAMERA_DEPTH = 8;
    }
}

impl Inputs {
    fn of_materials(flags: MaterialFlags) -> Self {
        let mut inputs = Self::empty();
        inputs.set(Self::VIEW_DEPTH, flags.intersects(MaterialFlags::DECAL));
        inputs.set(Self::VIEW_COLOR, flags.intersects(MaterialFlags::REFRACTION));
        inputs
    }

    fn of_emitter(emitter: &EmitterProgram) -> Self {
        let mut inputs = Self::of_materials(emitter.style.material.flags);
        let is_depth = |collider: &Collider| matches!(collider, Collider::DepthBuffer(_));
        let hits_depth = emitter.settings.colliders.iter().any(is_depth);
        inputs.set(Self::CAMERA_DEPTH, hits_depth);
        inputs.set(Self::CAMERA, emitter.settings.reads_camera() && !hits_depth);
        inputs
    }
}

const WITHOUT: [(Inputs, &str); 4] = [
    (Inputs::VIEW_DEPTH, "is a decal, and isn't drawn in a view that has no `depth`"),
    (Inputs::VIEW_COLOR, "refracts, and has nothing to bend in a view that has no `color`"),
    (Inputs::CAMERA, "goes by the camera, and `set_camera` has not been called"),
    (Inputs::CAMERA_DEPTH, "has a `depth` collider, and the camera has no depth that it can read"),
];

/// What the views of one frame have needed, and what any of them has lacked.
#[derive(Default)]
pub(crate) struct ViewInputs {
    needed: Inputs,
    missing: Inputs,
}

impl ViewInputs {
    pub fn add(&mut self, list: &DrawList, has_depth: bool, has_color: bool) {
        let (needed, mut given) = (Inputs::of_materials(list.flags()), Inputs::empty());
        given.set(Inputs::VIEW_DEPTH, has_depth);
        given.set(Inputs::VIEW_COLOR, has_color);
        self.needed |= needed;
        self.missing |= needed - given;
    }
}

impl World {
    pub fn note_views(&mut self, views: ViewInputs) {
        self.note_missing(views.needed, views.missing);
    }

    pub(super) fn note_camera(&mut self, reads_textures: bool) {
        let (camera, mut missing) = (&self.running.camera, Inputs::empty());
        let is_readable = |depth: &Depth| reads_textures || matches!(depth, Depth::Pixels(_));
        missing.set(Inputs::CAMERA, !camera.is_set());
        missing.set(Inputs::CAMERA_DEPTH, !camera.depth.as_ref().is_some_and(is_readable));
        self.note_missing(Inputs::CAMERA | Inputs::CAMERA_DEPTH, missing);
    }

    fn note_missing(&mut self, looked_for: Inputs, missing: Inputs) {
        let missing = (self.missing - looked_for) | missing;
        let has_overrun = std::mem::take(&mut self.queue.open().has_new_overrun);
        if std::mem::replace(&mut self.missing, missing) != missing || has_overrun {
            self.review_warnings();
        }
    }

    pub(super) fn review_warnings(&mut self) {
        let effects = self.library.effects().iter().map(|(&id, loaded)| {
            let mut warnings = loaded.program.warnings.clone();
            // A trail has the name and the code of its emitter.
            for emitter in loaded.program.emitters.iter().filter(|emitter| emitter.index.is_some())
            {
                let missing = Inputs::of_emitter(emitter) & self.missing;
                let causes = WITHOUT.iter().filter(|(input, _)| missing.contains(*input));
                let overrun = emitter.custom.as_ref().and_then(|code| code.overrun_message());
                let causes = causes.map(|&(_, cause)| cause).chain(overrun.as_deref());
                warnings.extend(causes.map(|cause| format!("`{}` {cause}", emitter.name)));
            }
            (id, warnings)
        });
        self.warnings = effects.collect();
    }
}

impl<B: Backend + ?Sized> Scene<B> {
    /// What keeps an effect from playing as it was written. Each names the emitter or the file.
    ///
    /// Some are known at loading, such as `nan` in a field. Others come while it plays: a decal,
    /// refraction or collider that has nothing to read, or custom WGSL that ran out of loop rounds.
    pub fn warnings(&self, id: EffectId) -> Result<&[String], Error> {
        self.world.library.get(id)?;
        Ok(self.world.warnings.get(&id).map_or(&[], Vec::as_slice))
    }
}
