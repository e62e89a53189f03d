//! The twin of `view/roulette.wesl`.

use glam::{Vec3, Vec4};

use super::build::JobContext;
use crate::shared::*;

const LEAST_LIGHT: f32 = 1.0 / 2048.0;
const SAFE_LAYERS: f32 = 512.0;

/// How the picture that the reference is to match was blended. The default is in whole floats.
#[derive(Clone, Copy, Default)]
pub struct Blending {
    /// As in `TargetUniforms`.
    pub is_coarse: bool,
    /// Whether the compute rasteriser adds up small sprites, which then need no roulette.
    pub has_splats: bool,
}

impl JobContext<'_> {
    pub fn roulette(&self, color: Vec4, identity: u32) -> f32 {
        let covers = f32::from(self.params.material.blend != BLEND_ADDITIVE);
        let change = color.w * color.with_w(covers).max_element();
        let slots = self.stage.list.entries.len() as u32 * PAGE_SIZE;
        let chance = (change / LEAST_LIGHT).max(SAFE_LAYERS / slots as f32).min(1.0);
        if random(identity, CHANNEL_DITHER) < chance { 1.0 / chance } else { 0.0 }
    }

    /// Returns `None` if the billboard loses.
    pub fn billboard_roulette(
        &self,
        mut primitive: Primitive,
        blending: Blending,
    ) -> Option<Primitive> {
        let is_coarse = blending.is_coarse || self.job.resolution < 1.0;
        if is_coarse && !self.has(MaterialFlags::RESHAPED) {
            let (fade, glow) = (unpack_pair(primitive.fades).x, unpack_pair(primitive.glow).y);
            let color = primitive.colors()[0] * Vec3::splat(1.0 + glow).extend(fade);
            primitive.fades = to_short(fade * self.roulette(color, primitive.identity)) * 0x10001;
        }
        (primitive.fades != 0).then_some(primitive)
    }
}
