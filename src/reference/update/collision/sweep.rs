//! The twin of `update/collision/sweep.wesl`.

use glam::Vec3;

use super::probe::FAR;
use crate::reference::common::analytic::{Flight, analytic_flight};
use crate::reference::update::job::{Job, step_seconds};
use crate::shared::*;

const MAX_PROBES: u32 = 64;
const MIN_STRIDE: f32 = 0.025;

#[derive(Clone, Copy)]
pub struct Path {
    pub position: Vec3,
    pub velocity: Vec3,
    pub force: LinearForce,
    pub drift: Vec3,
    pub radius: f32,
    pub elapsed: f32,
    pub seconds: f32,
}

#[derive(Clone, Copy, Default)]
pub struct Contact {
    pub is_cut_short: bool,
    pub time: f32,
    pub gap: f32,
    pub normal: Vec3,
    pub velocity: Vec3,
    pub row: u32,
    pub index: usize,
    pub owner: u32,
}

#[derive(Default)]
pub struct WorldProbe {
    pub gap: f32,
    pub normal: Vec3,
    velocity: Vec3,
    stride: f32,
    slack: f32,
}

/// One face of a collider, and the space that the collider is in.
#[derive(Clone, Copy)]
pub struct Surface<'a> {
    collider: &'a Collider,
    face: u32,
    space: EffectSpace,
    row: u32,
    index: usize,
    owner: u32,
}

impl Path {
    pub fn flight_along(&self, time: f32) -> Flight {
        let flown = analytic_flight(self.force, self.velocity, time);
        Flight { moved: flown.moved + self.drift * time, ..flown }
    }
}

fn time_to_close(gap: f32, closing: f32, pressing: f32) -> f32 {
    let twice = gap + gap;
    let squared = closing * closing + pressing * twice;
    if squared >= 0.0 && closing > 0.0 {
        twice * (1.0 / (closing + squared.sqrt()))
    } else if squared >= 0.0 && pressing > 0.0 {
        (squared.sqrt() - closing) * (1.0 / pressing)
    } else {
        FAR
    }
}

impl Job<'_> {
    pub fn probe_in_world(&self, surface: &Surface, position: Vec3, share: f32) -> WorldProbe {
        let Surface { collider, face, space, .. } = surface;
        let now = transform_point(&space.to_effect, position);
        let change = now - transform_point(&space.was_to_effect, position);
        let point = transform_point(&collider.to_local, now - change * (1.0 - share));
        let found = self.probe(collider, *face, point);
        let in_effect = transform_gradient(&collider.to_local, found.normal);
        let before = transform_gradient(&space.was_to_effect, in_effect);
        let gradient = mix(before, transform_gradient(&space.to_effect, in_effect), share);
        let squared = dot(gradient, gradient);
        if !(squared > 1e-30 && found.distance < FAR) {
            let stride = found.stride;
            return WorldProbe { gap: FAR, normal: Vec3::Y, stride, ..WorldProbe::default() };
        }
        let scale = 1.0 / squared.sqrt();
        let (gap, normal) = (found.distance * scale, gradient * scale);
        let moved = transform_vector(&space.to_world, change);
        let velocity = moved * -(1.0 / step_seconds(self.emitter));
        let stride = if found.stride == FAR { FAR } else { found.stride * scale };
        WorldProbe { gap, normal, velocity, stride, slack: found.slack * scale }
    }

    fn sweep(&self, path: &Path, surface: &Surface, limit: f32) -> Option<Contact> {
        let skin = skin_at(path.position);
        let last_velocity = path.flight_along(path.seconds).velocity;
        let (mut time, mut clear, mut deep, mut level) = (0.0, 0.0, FAR, 0.0);

        for round in 0..MAX_PROBES {
            let flown = path.flight_along(time);
            let share = (path.elapsed + time) * (1.0 / step_seconds(self.emitter));
            let near = self.probe_in_world(surface, path.position + flown.moved, share);
            let WorldProbe { normal, velocity, .. } = near;
            let relative = flown.velocity + path.drift - velocity;
            let gap = near.gap - path.radius;
            let closing = -dot(relative, normal);
            let left = (path.seconds - time).max(1e-9);
            let gain = dot(flown.velocity - last_velocity, normal);
            let contact = Contact { time, gap, normal, velocity, ..Contact::default() };

            if round == 0 && gap <= skin {
                let is_low = closing > 0.0 || (closing * closing) * left < (gain + gain) * skin;
                let would_sink = (closing + (gain * 0.5).max(0.0)) * left > skin * 0.5;
                if gap < -(skin + skin) || (is_low && would_sink) {
                    return Some(contact);
                }
                level = -near.slack.max(skin * 4.0);
            }
            let over = gap - level;
            let ends_sunk = time == limit && over > 0.0 && gap < -(skin + skin);
            if round > 0 && ((over.abs() <= skin && closing > 0.0) || ends_sunk) {
                return Some(contact);
            }
            *if over < 0.0 { &mut deep } else { &mut clear } = time;

            let sudden = gain.max(0.0) * (path.force.drag * left).min(1.0);
            let wait = time_to_close(over, closing + sudden, (gain - sudden) * (1.0 / left));
            if deep == FAR && (time == limit || (near.stride == FAR && time + wait > limit)) {
                return None;
            }
            let fastest = magnitude(relative).max(magnitude(last_velocity + path.drift - velocity));
            let stride = (near.stride * (1.0 / fastest.max(1e-9))).max(path.seconds * MIN_STRIDE);
            time = (time + wait.min(stride)).min(limit);
            if deep != FAR && !(time > clear && time < deep) {
                time = (clear + deep) * 0.5;
                if (deep - clear) * fastest <= skin {
                    return Some(Contact { gap: 0.0, ..contact });
                }
            }
        }
        Some(Contact { is_cut_short: true, time: clear, ..Contact::default() })
    }

    /// The instances that have colliders for this emitter, its own first.
    pub fn scenery(&self) -> impl Iterator<Item = Source> {
        let (space, row, owner) = (self.effect_space(), self.emitter.row, self.job.owner);
        let own = Source { space, row, owner, ..Source::default() };
        let sources = (0..self.dispatch.sources).filter(|_| self.has(Features::OBSTACLES));
        let others = sources.map(|i| self.source_at(i)).filter(|source| source.is_scenery != 0);
        [own].into_iter().chain(others)
    }

    pub fn for_each_surface(&self, mut visit: impl FnMut(&Surface)) {
        let camera = &self.dispatch.camera;
        for Source { space, row, owner, .. } in self.scenery() {
            let params = &self.tables.emitter_params[row as usize];
            let colliders = &params.colliders[..params.collider_count as usize];
            for (index, collider) in colliders.iter().enumerate() {
                let of_camera = || (self.read(self.job.data + word_count::<EffectSpace>()), NEVER);
                let (space, owner) = match collider.kind {
                    COLLIDER_VIEW if camera.is_set != 0 => of_camera(),
                    COLLIDER_DEPTH if camera.depth == DEPTH_PIXELS => of_camera(),
                    COLLIDER_VIEW | COLLIDER_DEPTH => continue,
                    _ => (space, owner),
                };
                for face in 0..collider.faces {
                    visit(&Surface { collider, face, space, row, index, owner });
                }
            }
        }
    }

    pub fn first_contact(&self, path: &Path) -> Option<Contact> {
        let mut first: Option<Contact> = None;
        self.for_each_surface(|surface @ &Surface { row, index, owner, .. }| {
            let limit = first.map_or(path.seconds, |first| first.time);
            let found = self.sweep(path, surface, limit);
            let sooner = found.filter(|contact| first.is_none() || contact.time < limit);
            first = sooner.map(|contact| Contact { row, index, owner, ..contact }).or(first);
        });
        first
    }
}
