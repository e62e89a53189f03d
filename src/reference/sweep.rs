//! The twin of `sweep.wgsl`.

use glam::Vec3;

use super::coast::{Flight, coast_for};
use super::math::*;
use super::probe::FAR;
use super::store::Context;
use crate::program::features::FEATURE_OBSTACLES;
use crate::program::records::{Coast, DEPTH_PIXELS};
use crate::program::rows::{COLLIDER_DEPTH, COLLIDER_VIEW, Collider};
use crate::scene::notes::{PLACE_NOTES, Place};

const MOST_PROBES: u32 = 64;
const LEAST_STRIDE: f32 = 0.025;

#[derive(Clone, Copy)]
pub struct Path {
    pub position: Vec3,
    pub velocity: Vec3,
    pub pull: Coast,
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
}

struct Touch {
    gap: f32,
    normal: Vec3,
    velocity: Vec3,
    stride: f32,
    slack: f32,
}

/// One face of a collider, and where it is.
struct Surface<'a> {
    collider: &'a Collider,
    face: u32,
    place: &'a Place,
}

pub fn skin_at(position: Vec3) -> f32 {
    position.abs().max_element().max(4.0) * 1e-6
}

impl Path {
    pub fn along(&self, time: f32) -> Flight {
        let flown = coast_for(self.pull, self.velocity, time);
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

impl Context<'_> {
    pub fn step_seconds(&self) -> f32 {
        self.stream.clock.step as f32 * self.stream.clock.unit_seconds
    }

    fn touch(
        &self,
        &Surface { collider, face, place }: &Surface,
        position: Vec3,
        share: f32,
    ) -> Touch {
        let now = transform_point(&place.to_effect, position);
        let change = now - transform_point(&place.was_to_effect, position);
        let found = self.probe(
            collider,
            face,
            transform_point(&collider.to_local, now - change * (1.0 - share)),
        );
        let in_effect = transform_gradient(&collider.to_local, found.normal);
        let [was, is] =
            [&place.was_to_effect, &place.to_effect].map(|m| transform_gradient(m, in_effect));
        let gradient = blend(was, is, share);
        let squared = inner(gradient, gradient);
        if !(squared > 1e-30 && found.distance < FAR) {
            return Touch {
                gap: FAR,
                normal: Vec3::Y,
                velocity: Vec3::ZERO,
                stride: found.stride,
                slack: 0.0,
            };
        }
        let scale = 1.0 / squared.sqrt();
        Touch {
            gap: found.distance * scale,
            normal: gradient * scale,
            velocity: transform_vector(&place.to_world, change) * -(1.0 / self.step_seconds()),
            stride: if found.stride == FAR { FAR } else { found.stride * scale },
            slack: found.slack * scale,
        }
    }

    fn sweep(&self, path: &Path, surface: &Surface, limit: f32) -> Option<Contact> {
        let skin = skin_at(path.position);
        let last_velocity = path.along(path.seconds).velocity;
        let (mut time, mut clear, mut deep, mut level) = (0.0, 0.0, FAR, 0.0);

        for round in 0..MOST_PROBES {
            let flown = path.along(time);
            let share = (path.elapsed + time) * (1.0 / self.step_seconds());
            let near = self.touch(surface, path.position + flown.moved, share);
            let relative = flown.velocity + path.drift - near.velocity;
            let gap = near.gap - path.radius;
            let closing = -inner(relative, near.normal);
            let left = (path.seconds - time).max(1e-9);
            let gain = inner(flown.velocity - last_velocity, near.normal);
            let contact = Contact {
                time,
                gap,
                normal: near.normal,
                velocity: near.velocity,
                ..Contact::default()
            };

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

            let sudden = gain.max(0.0) * (path.pull.drag * left).min(1.0);
            let wait = time_to_close(over, closing + sudden, (gain - sudden) * (1.0 / left));
            if deep == FAR && (time == limit || (near.stride == FAR && time + wait > limit)) {
                return None;
            }
            let fastest =
                magnitude(relative).max(magnitude(last_velocity + path.drift - near.velocity));
            let stride = (near.stride * (1.0 / fastest.max(1e-9))).max(path.seconds * LEAST_STRIDE);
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

    pub fn first_contact(&self, path: &Path) -> Option<Contact> {
        let eye = &self.dispatch.eye;
        let sources = (0..self.dispatch.sources).filter(|_| self.has(FEATURE_OBSTACLES));
        let scenery =
            sources.map(|index| self.source_at(index)).filter(|source| source.is_scenery != 0);
        let own = [(self.stream.emitter, self.place())];
        let mut first: Option<Contact> = None;

        for (row, place) in own.into_iter().chain(scenery.map(|source| (source.row, source.place)))
        {
            let emitter = &self.tables.emitters[row as usize];
            for (index, collider) in
                emitter.colliders[..emitter.collider_count as usize].iter().enumerate()
            {
                let of_camera = || self.steps.notes.read(self.job.notes + PLACE_NOTES);
                let place = match collider.kind {
                    COLLIDER_VIEW if eye.is_set != 0 => of_camera(),
                    COLLIDER_DEPTH if eye.depth == DEPTH_PIXELS => of_camera(),
                    COLLIDER_VIEW | COLLIDER_DEPTH => continue,
                    _ => place,
                };
                for face in 0..collider.faces {
                    let limit = first.map_or(path.seconds, |first| first.time);
                    let contact =
                        self.sweep(path, &Surface { collider, face, place: &place }, limit);
                    if let Some(contact) =
                        contact.filter(|contact| first.is_none() || contact.time < limit)
                    {
                        first = Some(Contact { row, index, ..contact });
                    }
                }
            }
        }
        first
    }
}
