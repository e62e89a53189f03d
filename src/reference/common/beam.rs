//! The twin of `common/beam.wesl`.

use glam::{Vec3, Vec4};

use crate::scene::pass_data::PassData;
use crate::shared::*;

fn smoothed(x: f32) -> f32 {
    (x * x) * (3.0 - (x + x))
}

fn sideways(v: Vec3, axis: Vec3) -> Vec3 {
    v - axis * dot(v, axis)
}

impl BeamState {
    fn bend_at(&self, seed: u32) -> Vec3 {
        let [now, next] = [0, 1]
            .map(|n| hashed_vector(hash(hash(seed).wrapping_add(self.changes).wrapping_add(n))));
        mix(now, next, smoothed(self.change))
    }

    fn beam_noise(&self, seed: u32, along: f32, axis: Vec3) -> Vec3 {
        let (mut sum, mut place, mut weight) = (Vec4::ZERO, along * self.bends, 1.0);
        for octave in 0..4 {
            let first = hash(seed.wrapping_add(octave)).wrapping_add(place as u32);
            let bend = mix(
                self.bend_at(first),
                self.bend_at(first.wrapping_add(1)),
                smoothed(place - place.floor()),
            );
            sum += bend.extend(511.5) * weight;
            (place, weight) = (place + place, weight * self.roughness);
        }
        let stray = sideways(sum.truncate() * (1.0 / sum.w), axis);
        stray * (1.0 / magnitude(stray).max(1.0))
    }

    fn on_trunk(&self, key: u32, along: f32) -> Vec3 {
        let arch = (along * 4.0) * (1.0 - along);
        let stray = self.beam_noise(key, along, normalize_or(self.end - self.start, Vec3::Y));
        mix(self.start, self.end, along) - Vec3::Y * (self.sag * arch)
            + stray * (self.noise * (arch + arch).min(1.0))
    }
}

pub fn beam_point(data: &PassData, emitter: &EmitterState, place: Vec3) -> Vec3 {
    let beam: BeamState = load_record(data.words(), emitter.inputs - word_count::<BeamState>());
    if place.y == 0.0 {
        return beam.on_trunk(emitter.key, place.x);
    }
    let seed = hash(hash(emitter.key.wrapping_add(place.z as u32)).wrapping_add(place.y as u32));
    let fork =
        ((0.1 + 0.7 * random(seed, 0)) * beam.segments + 0.5).floor() * (1.0 / beam.segments);
    let axis = normalize_or(beam.end - beam.start, Vec3::Y);
    let way = normalize_or(
        axis + normalize_or(sideways(hashed_vector(seed), axis), Vec3::ZERO) * 0.7,
        axis,
    );
    let share = beam.branch_length * (0.5 + 0.5 * random(seed, 1));
    let stray =
        beam.beam_noise(seed, place.x * share, way) * (beam.noise * (place.x * 2.0).min(1.0));
    beam.on_trunk(emitter.key, fork)
        + way * (magnitude(beam.end - beam.start) * (share * place.x))
        + stray
}
