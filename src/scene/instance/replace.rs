//! Going on under new settings.

use std::mem::take;

use super::{Instance, State};
use crate::program::{Flow, Program, Timing};
use crate::scene::pose::Pose;
use crate::scene::ring::Ring;
use crate::scene::stream::{BirthSettings, Link, Stream};

impl Instance {
    /// Emitters are matched by name. Particles whose birth settings or emitter are gone stay in a
    /// stream of their own until they die.
    pub fn replace_program(&mut self, program: &Program, camera: Pose) {
        let now = self.stepped_to.max(0);
        let (mut streams, mut current): (Vec<_>, Vec<_>) =
            take(&mut self.streams).into_iter().partition(|stream| stream.is_retired);
        let (mut renewed, mut links) = (Vec::new(), Vec::new());
        for emitter in &program.emitters {
            let mut stream = Stream::new(emitter.clone(), self.seed, self.step_ticks);
            let (mut must_start, mut link) = (self.state == State::Emitting, None);
            if let Some(at) = current.iter().position(|old| old.program.name == emitter.name) {
                let mut old = current.swap_remove(at);
                let is_spent = !old.schedule.is_active() && !emitter.timing.is_endless();
                let goes_on = old.has_schedule() && emitter.has_schedule();
                must_start &=
                    !(goes_on && (is_spent || is_same_cycle(&old.program.timing, &emitter.timing)));
                if goes_on {
                    stream.schedule = old.schedule.clone();
                }
                let has_same_parent =
                    old.program.settings.emission.of == emitter.settings.emission.of;
                if has_same_parent && old.born_with == BirthSettings::of(emitter, self.step_ticks) {
                    link = old.link.take();
                    stream.take_over(old);
                } else {
                    stream.ring = Ring::new(emitter.features, old.ring.stored().end);
                    streams.push(old);
                }
            }
            if must_start {
                stream.start(now);
            }
            renewed.push(stream);
            links.push(link);
        }
        for (index, link) in links.into_iter().enumerate() {
            if let Some(brood) = &program.emitters[index].brood {
                let joining =
                    || Box::new(Link::joining(&renewed[brood.parent].ring, &renewed[index].ring));
                let mut link = link.unwrap_or_else(joining);
                link.stop_waiting();
                renewed[index].link = Some(link);
            }
        }
        streams.append(&mut current);
        for old in &mut streams {
            old.retire(
                program.emitters.iter().find(|emitter| emitter.name == old.program.name),
                now,
            );
        }
        streams.append(&mut renewed);
        (self.streams, self.speed, self.nesting) = (streams, program.speed, program.nesting());
        self.motion.suit(&program.emitters, camera);
        self.keep_fired_finite();
    }
}

/// Whether a cycle begun under one timing can go on under the other.
fn is_same_cycle(old: &Timing, new: &Timing) -> bool {
    let outline = |timing: &Timing| {
        (matches!(timing.flow, Flow::Count(_)), timing.delay, timing.duration, timing.period)
    };
    outline(old) == outline(new)
}
