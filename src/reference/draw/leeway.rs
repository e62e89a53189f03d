//! How far a GPU's picture may rightly be from the reference's.
//!
//! A rasteriser moves corners to a grid, so a pixel is shaded as if it were a little off its place.
//! Each fragment is shaded again at four such places, and the largest change is carried through the
//! blending.

use glam::{UVec2, Vec2, Vec4};

use crate::shared::*;

/// The samplers of GPUs round to 1/256 texel.
pub const SAMPLER_ERROR: f32 = 1.0 / 512.0;

/// What is known of the other rasteriser.
#[derive(Clone, Copy)]
pub struct Latitude {
    /// The bits below the pixel that it keeps of a corner, unless it keeps them all.
    pub subpixel_bits: Option<u32>,
}

impl Latitude {
    /// The farthest that a fragment can be off along an axis, in pixels. An author's function may
    /// jump, so for that the rounding of its inputs counts too.
    pub fn shift(latitude: Option<Self>, has_custom_code: bool) -> f32 {
        let bits = latitude.and_then(|it| it.subpixel_bits.or(has_custom_code.then_some(8)));
        bits.map_or(0.0, |bits| 0.5 / (1 << bits) as f32)
    }
}

/// A picture being drawn.
pub struct Target<'a> {
    pub size: UVec2,
    pub color: &'a mut [[f32; 4]],
    /// It is infinite where another rasteriser may show something else altogether.
    pub leeway: Vec<Vec4>,
    pub latitude: Option<Latitude>,
}

impl<'a> Target<'a> {
    pub fn new(size: UVec2, color: &'a mut [[f32; 4]], latitude: Option<Latitude>) -> Self {
        Self { size, leeway: vec![Vec4::ZERO; color.len()], color, latitude }
    }

    pub fn mark_ambiguous_if(&mut self, at: usize, is_ambiguous: bool) {
        if is_ambiguous {
            self.leeway[at] = Vec4::INFINITY;
        }
    }

    /// Blends a premultiplied colour into a pixel. `shade` gives it at some pixels from its place.
    pub fn blend(
        &mut self,
        at: usize,
        mode: u32,
        source: Vec4,
        shift: f32,
        shade: impl Fn(Vec2) -> Vec4,
    ) {
        let behind = Vec4::from(self.color[at]);
        let least = if mode == BLEND_SUBTRACT { 0.0 } else { f32::NEG_INFINITY };
        self.color[at] = blended(mode, source, behind).max(Vec4::splat(least)).into();
        if self.latitude.is_some() && self.leeway[at].is_finite() {
            self.leeway[at] =
                (blended(mode, source, self.leeway[at]) - blended(mode, source, Vec4::ZERO)).abs();
            self.leeway[at] += change(mode, source, behind, shift, shade);
        }
    }

    /// Allows for a fragment that is just outside its triangle here.
    pub fn graze(&mut self, at: usize, mode: u32, shift: f32, shade: impl Fn(Vec2) -> Vec4) {
        if shift > 0.0 {
            self.leeway[at] += change(mode, shade(Vec2::ZERO), self.color[at].into(), shift, shade);
        }
    }
}

fn change(mode: u32, source: Vec4, behind: Vec4, shift: f32, shade: impl Fn(Vec2) -> Vec4) -> Vec4 {
    let corners =
        [[1.0, 1.0], [1.0, -1.0], [-1.0, 1.0], [-1.0, -1.0]].into_iter().filter(|_| shift > 0.0);
    let results = corners.map(|corner| blended(mode, shade(Vec2::from(corner) * shift), behind));
    results.map(|result| (result - blended(mode, source, behind)).abs()).fold(Vec4::ZERO, Vec4::max)
}

fn blended(mode: u32, source: Vec4, behind: Vec4) -> Vec4 {
    match mode {
        BLEND_MULTIPLY => (source * behind + behind * (1.0 - source.w)).with_w(behind.w),
        BLEND_SUBTRACT => behind - source.with_w(0.0),
        _ => source + behind * (1.0 - source.w),
    }
}
