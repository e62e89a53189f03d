//! The twin of `common/custom`. It calls an author's closure, or else interprets their WGSL.

use glam::{Vec3, Vec4};

use super::value::Moment;
use crate::compile::{CustomCode, Tables, path_bits};
use crate::effect::{CustomParticle, CustomPixel};
use crate::shared::*;

pub struct Situation {
    pub to_effect: Affine,
    pub position: Vec3,
    pub velocity: Vec3,
    pub age: f32,
    pub time: f32,
    pub dt: f32,
}

impl Tables {
    /// `slots` is empty before the first stage, and keeps the results of each for the next.
    pub fn run_stage(
        &self,
        (row, stage): (u32, u32),
        particle: &mut ParticleState,
        moment: Moment,
        situation: Situation,
        slots: &mut Vec<f32>,
    ) {
        let Some(code) = &self.custom[row as usize] else { return };
        let Situation { to_effect, position, velocity, age, time, dt } = situation;
        let state = [
            transform_point(&to_effect, position).extend(age),
            transform_vector(&to_effect, velocity).extend(moment.life),
            Vec4::new(moment.lifetime, time, dt, 0.0),
        ];
        let own = [
            &mut particle.authored_0,
            &mut particle.authored_1,
            &mut particle.authored_2,
            &mut particle.latest_0,
            &mut particle.latest_1,
        ];
        slots.resize(FIRST_INPUT_SLOT as usize, 0.0);
        slots.extend(&moment.inputs[..code.interface.input_count]);
        let words = state.iter().chain(own.iter().map(|word| &**word));
        slots.chunks_mut(4).zip(words).for_each(|(slots, word)| word.write_to_slice(slots));
        code.evaluate(stage, slots, moment.identity);
        own.into_iter()
            .zip(slots[FIRST_ATTRIBUTE_SLOT as usize..].chunks(4))
            .for_each(|(word, slots)| *word = Vec4::from_slice(slots));
    }
}

/// Each of these gives `None` if the code was cut short.
impl CustomCode {
    pub fn user_force(&self, particle: CustomParticle, slots: &[f32]) -> Option<[f32; 3]> {
        match &self.twin.force {
            _ if !self.has_force => Some([0.0; 3]),
            Some(force) => Some(force(particle)),
            None => self.call_with("user_force", particle, slots).map(floats),
        }
    }

    pub fn user_initialize(
        &self,
        particle: CustomParticle,
        slots: &[f32],
    ) -> Option<CustomParticle> {
        match &self.twin.initialize {
            _ if !self.initializes => Some(particle),
            Some(initialize) => Some(initialize(particle)),
            None => {
                let [x, y, z, vx, vy, vz, _, lifetime, size, color @ ..] =
                    floats::<13>(self.call_with("user_initialize", particle, slots)?);
                Some(CustomParticle {
                    position: [x, y, z],
                    velocity: [vx, vy, vz],
                    lifetime,
                    size,
                    color,
                    ..particle
                })
            }
        }
    }

    pub fn user_fragment(&self, pixel: CustomPixel, read: impl Fn(u32) -> f32) -> Option<[f32; 4]> {
        match &self.twin.fragment {
            Some(fragment) => Some(fragment(pixel)),
            None => self.call_on_pixel("user_fragment", pixel, read),
        }
    }

    /// `read` gives the slots.
    pub fn call_on_pixel<const N: usize>(
        &self,
        hook: &str,
        pixel: CustomPixel,
        read: impl Fn(u32) -> f32,
    ) -> Option<[f32; N]> {
        let CustomPixel { uv, color, tint, position, age, life, parameters, random, .. } = pixel;
        let CustomPixel { normal, to_camera, depth, scene_depth, layers, .. } = pixel;
        let fields = [
            &uv[..],
            &color,
            &tint,
            &position,
            &[age, life],
            &parameters,
            &[random],
            &normal,
            &to_camera,
            &[depth, scene_depth],
            layers.as_flattened(),
        ]
        .concat();
        let engine = |name: &str, words: [u32; 2]| match name {
            "motes_sample" => pixel.sample(floats(words)).map(f32::to_bits),
            "motes_read" => [read(words[0]).to_bits(); 4],
            _ => [0; 4],
        };
        self.interpret(hook, bytemuck::cast_slice(&fields), engine).map(floats)
    }

    fn call_with<const N: usize>(
        &self,
        hook: &str,
        particle: CustomParticle,
        slots: &[f32],
    ) -> Option<[u32; N]> {
        self.interpret(hook, &words_of(particle), |name, [slot, bits]| match name {
            "motes_path" => path_bits(slots, slot, bits),
            "motes_seed" => [particle.seed; 4],
            "motes_read" => [slots[slot as usize].to_bits(); 4],
            _ => [1f32.to_bits(); 4],
        })
    }
}

fn words_of(particle: CustomParticle) -> Vec<u32> {
    let CustomParticle { position, velocity, age, lifetime, size, color, time, parameters, seed } =
        particle;
    let fields = [&position[..], &velocity, &[age, lifetime, size], &color, &[time], &parameters];
    fields.into_iter().flatten().map(|x| x.to_bits()).chain([seed]).collect()
}

fn floats<const N: usize>(words: [u32; N]) -> [f32; N] {
    words.map(f32::from_bits)
}
