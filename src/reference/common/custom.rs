//! The twin of `common/custom`. It calls an author's closure, or else interprets their WGSL.

use std::sync::atomic::Ordering::Relaxed;

use crate::compile::CustomCode;
use crate::effect::{CustomParticle, CustomPixel};
use crate::shared::*;

/// Each of these gives `None` if the code was cut short.
impl CustomCode {
    pub fn user_force(&self, particle: CustomParticle) -> Option<[f32; 3]> {
        match &self.twin.force {
            _ if !self.has_force => Some([0.0; 3]),
            Some(force) => Some(force(particle)),
            None => self.interpret("user_force", &words_of(particle), None).map(floats),
        }
    }

    pub fn user_initialize(&self, particle: CustomParticle) -> Option<CustomParticle> {
        match &self.twin.initialize {
            _ if !self.initializes => Some(particle),
            Some(initialize) => Some(initialize(particle)),
            None => {
                let [x, y, z, vx, vy, vz, _, lifetime, size, color @ ..] =
                    floats::<13>(self.interpret("user_initialize", &words_of(particle), None)?);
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

    pub fn user_fragment(&self, pixel: CustomPixel) -> Option<[f32; 4]> {
        if let Some(fragment) = &self.twin.fragment {
            return Some(fragment(pixel));
        }
        let CustomPixel { uv, color, tint, position, age, life, parameters, random, .. } = pixel;
        let fields =
            [&uv[..], &color, &tint, &position, &[age, life], &parameters, &[random]].concat();
        self.interpret("user_fragment", bytemuck::cast_slice(&fields), Some(pixel)).map(floats)
    }

    fn interpret<const N: usize>(
        &self,
        hook: &str,
        arguments: &[u32],
        pixel: Option<CustomPixel>,
    ) -> Option<[u32; N]> {
        let (mut rounds_taken, mut loop_line) = (0, 0);
        let result = self.program().call(hook, arguments, |name, [a, b]| match name {
            "motes_random" => [random(a, CHANNEL_CUSTOM.wrapping_add(b)).to_bits(); 4],
            "motes_is_spent" => {
                loop_line = if rounds_taken > MAX_LOOP_ROUNDS { loop_line } else { a };
                rounds_taken += 1;
                [u32::from(rounds_taken > MAX_LOOP_ROUNDS); 4]
            }
            _ => pixel.map_or([1.0; 4], |pixel| pixel.sample(floats([a, b]))).map(f32::to_bits),
        });
        let overrun = self.overrun.as_ref().filter(|_| rounds_taken > MAX_LOOP_ROUNDS);
        overrun.map(|line| line.fetch_max(loop_line, Relaxed)).is_none().then_some(result)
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
