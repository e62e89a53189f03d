//! What keeps an effect from playing as it was written, though nothing was refused.

use std::collections::BTreeMap;
use std::mem::replace;
use std::sync::atomic::Ordering::Relaxed;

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

    pub(super) fn of_emitter(emitter: &EmitterProgram) -> Self {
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

/// For each effect, what the views of one frame have needed, and what any of them has lacked.
#[derive(Clone, Default)]
pub(crate) struct ViewInputs(BTreeMap<EffectId, (Inputs, Inputs)>);

impl ViewInputs {
    pub fn add(&mut self, world: &World, list: &DrawList, has_depth: bool, has_color: bool) {
        if Inputs::of_materials(list.flags()).is_empty() {
            return;
        }
        let mut given = Inputs::empty();
        given.set(Inputs::VIEW_DEPTH, has_depth);
        given.set(Inputs::VIEW_COLOR, has_color);
        for (instance, emitter, _) in world.listed(list) {
            let own = Inputs::of_materials(emitter.program.style.material.flags);
            let (needed, missing) = self.0.entry(instance.effect).or_default();
            (*needed, *missing) = (*needed | own, *missing | (own - given));
        }
    }
}

/// The warnings of each effect, and what they were made from.
#[derive(Default)]
pub(super) struct Warnings {
    texts: BTreeMap<EffectId, Vec<String>>,
    missing_in_views: BTreeMap<EffectId, Inputs>,
    missing_in_camera: Inputs,
    /// The sum of the lines at which custom code was cut short, which grows with each new one.
    overrun_lines: u64,
}

impl World {
    pub fn note_views(&mut self, views: ViewInputs) {
        let mut is_changed = false;
        for (effect, (needed, missing)) in views.0 {
            let known = self.warnings.missing_in_views.entry(effect).or_default();
            let now = (*known - needed) | missing;
            is_changed |= replace(known, now) != now;
        }
        self.review_warnings_if(is_changed);
    }

    pub(super) fn note_camera(&mut self, reads_textures: bool) {
        let (camera, mut missing) = (&self.running.camera, Inputs::empty());
        let is_readable = |depth: &Depth| reads_textures || matches!(depth, Depth::Pixels(_));
        missing.set(Inputs::CAMERA, !camera.is_set());
        missing.set(Inputs::CAMERA_DEPTH, !camera.depth.as_ref().is_some_and(is_readable));
        let is_changed = replace(&mut self.warnings.missing_in_camera, missing) != missing;
        self.review_warnings_if(is_changed);
    }

    fn review_warnings_if(&mut self, is_changed: bool) {
        let emitters = self.library.programs().flat_map(|program| &program.emitters);
        let overruns = emitters.filter_map(|emitter| emitter.custom.as_ref()?.overrun.as_ref());
        let lines = overruns.map(|line| u64::from(line.load(Relaxed))).sum();
        if replace(&mut self.warnings.overrun_lines, lines) != lines || is_changed {
            self.review_warnings();
        }
    }

    pub(super) fn review_warnings(&mut self) {
        let Warnings { texts, missing_in_views, missing_in_camera, .. } = &mut self.warnings;
        missing_in_views.retain(|id, _| self.library.effects().contains_key(id));
        let effects = self.library.effects().iter().map(|(&id, loaded)| {
            let mut warnings = loaded.program.warnings.clone();
            let missing =
                missing_in_views.get(&id).copied().unwrap_or_default() | *missing_in_camera;
            // A trail has the name and the code of its emitter.
            for emitter in loaded.program.emitters.iter().filter(|emitter| emitter.index.is_some())
            {
                let missing = Inputs::of_emitter(emitter) & missing;
                let causes = WITHOUT.iter().filter(|(input, _)| missing.contains(*input));
                let overrun = emitter.custom.as_ref().and_then(|code| code.overrun_message());
                let causes = causes.map(|&(_, cause)| cause).chain(overrun.as_deref());
                warnings.extend(causes.map(|cause| format!("`{}` {cause}", emitter.name)));
            }
            (id, warnings)
        });
        *texts = effects.collect();
    }
}

impl<B: Backend + ?Sized> Scene<B> {
    /// What keeps an effect from playing as it was written. Each names the emitter or the file.
    ///
    /// Some are known at loading, such as `nan` in a field. Others come while it plays: a decal,
    /// refraction or collider that has nothing to read, or custom WGSL that ran out of loop rounds.
    pub fn warnings(&self, id: EffectId) -> Result<&[String], Error> {
        self.world.library.get(id)?;
        Ok(self.world.warnings.texts.get(&id).map_or(&[], Vec::as_slice))
    }
}
