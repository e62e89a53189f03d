//! What `shaders/develop.wgsl` reads, and its twin.

use bytemuck::{Pod, Zeroable};
use glam::{Mat3, Vec3, Vec4};
use motes::Image;
use motes::effect::{Preview, ToneMap};

use crate::bloom;

const TONE_MAP_OFF: u32 = 0;
const TONE_MAP_SOFT: u32 = 1;
const TONE_MAP_ACES: u32 = 2;

#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub struct Film {
    gain: f32,
    bloom: f32,
    /// How many of the bloom's levels have been added up.
    levels: f32,
    tone_map: u32,
}

impl Film {
    pub fn new(preview: &Preview, size: [u32; 2]) -> Self {
        Self {
            gain: preview.exposure.exp2() as f32,
            bloom: preview.bloom as f32,
            levels: bloom::level_sizes(size).count() as f32,
            tone_map: match preview.tone_map {
                ToneMap::Soft => TONE_MAP_SOFT,
                ToneMap::Aces => TONE_MAP_ACES,
                _ => TONE_MAP_OFF,
            },
        }
    }

    pub fn blooms(&self) -> bool {
        self.bloom > 0.0
    }

    pub fn develop(&self, image: &mut Image) {
        if self.blooms() {
            bloom::spread(image, self.bloom);
        }
        for pixel in image.pixels_mut() {
            *pixel = self.expose(Vec4::from(*pixel)).extend(pixel[3]).into();
        }
    }

    fn expose(&self, pixel: Vec4) -> Vec3 {
        let color = pixel.truncate() * self.gain;
        if self.tone_map == TONE_MAP_OFF {
            return color;
        }
        let opacity = color.max_element().max(pixel.w).clamp(1e-6, 1.0);
        let solid = color.min(Vec3::splat(1e10)) / opacity;
        opacity * if self.tone_map == TONE_MAP_SOFT { solid.map(soft) } else { aces(solid) }
    }
}

fn soft(light: f32) -> f32 {
    if light <= 0.5 { light } else { 1.0 - 0.5 * (1.0 - 2.0 * light).exp() }
}

fn aces(color: Vec3) -> Vec3 {
    const INTO: Mat3 = Mat3::from_cols_array_2d(&[
        [0.59719, 0.076, 0.0284],
        [0.35458, 0.90834, 0.13383],
        [0.04823, 0.01566, 0.83777],
    ]);
    const BACK: Mat3 = Mat3::from_cols_array_2d(&[
        [1.60475, -0.10208, -0.00327],
        [-0.53108, 1.10813, -0.07276],
        [-0.07367, -0.00605, 1.07602],
    ]);
    let v = INTO * color / 0.6;
    let curved = (v * (v + 0.0245786) - 0.000090537) / (v * (0.983729 * v + 0.432951) + 0.238081);
    (BACK * curved).saturate()
}
