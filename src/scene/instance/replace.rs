//! Replacing the effect of an instance while it plays.

use std::mem::take;
use std::sync::Arc;

use super::{Instance, Ownership, State};
use crate::compile::{Flow, Program, Timing};
use crate::scene::Pose;
use crate::scene::emitter::{BirthSettings, EmitterInstance, ParentSlots};

impl Instance {
    /// Emitters are matched by name. Particles whose birth settings or emitter are gone stay in a
    /// retired emitter until they die.
    pub fn replace_program(&mut self, program: &Arc<Program>, camera: Pose) {
        let now = self.stepped_to.max(0);
        let (mut emitters, mut current): (Vec<_>, Vec<_>) =
            take(&mut self.emitters).into_iter().partition(|emitter| emitter.is_retired);
        let mut renewed = Vec::new();
        for heir in &program.emitters {
            let mut emitter =
                EmitterInstance::new(heir.clone(), self.seed, self.step_ticks, &self.parameters);
            emitter.link = None;
            let mut must_start = self.state == State::Emitting;
            if let Some(at) = current.iter().position(|old| old.program.name == heir.name) {
                let old = current.swap_remove(at);
                let is_spent = !old.schedule.is_active() && !heir.timing.is_endless();
                let goes_on = old.has_schedule() && heir.has_schedule();
                let has_same_cycle = is_same_cycle(&old.program.timing, &heir.timing);
                must_start &= !(goes_on && (is_spent || has_same_cycle));
                if goes_on {
                    emitter.schedule = old.schedule.clone();
                }
                let has_same_parent = old.program.settings.emission.of == heir.settings.emission.of;
                if has_same_parent && old.born_with == BirthSettings::of(heir, self.step_ticks) {
                    emitter.take_over(old, now);
                } else {
                    emitter.succeed(&old);
                    emitters.push(old);
                }
            }
            if must_start {
                emitter.start(now);
            }
            renewed.push(emitter);
        }
        for (index, heir) in program.emitters.iter().enumerate() {
            let Some(layout) = &heir.sub_emitter else { continue };
            let joining = ParentSlots::joining(&renewed[layout.parent].ring, &renewed[index].ring);
            renewed[index].link.get_or_insert_with(|| Box::new(joining)).stop_waiting();
        }
        emitters.append(&mut current);
        for old in &mut emitters {
            old.retire(program.emitters.iter().find(|heir| heir.name == old.program.name), now);
            old.take_parameters(&self.parameters, false);
        }
        emitters.append(&mut renewed);
        self.unsettle();
        (self.emitters, self.speed, self.program) = (emitters, program.speed, program.clone());
        self.unsettle();
        self.motion.track_camera(&program.emitters, camera);
        // Nobody will stop a fired instance, and its emitters may now be endless.
        let is_fired = self.ownership == Ownership::Fired;
        let endless =
            self.emitters.iter_mut().filter(|it| is_fired && it.program.timing.is_endless());
        endless.for_each(|emitter| emitter.schedule.stop());
    }
}

/// Whether a cycle begun under one timing can go on under the other.
fn is_same_cycle(old: &Timing, new: &Timing) -> bool {
    let outline = |timing: &Timing| {
        (matches!(timing.flow, Flow::Count(_)), timing.delay, timing.duration, timing.period)
    };
    outline(old) == outline(new)
}
