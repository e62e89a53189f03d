//! The twin of `view/mask.wesl`.

use glam::{USizeVec2, Vec2};

use super::projection::Footprint;
use crate::shared::*;

pub const SPRITE_MARGIN: f32 = 1.0;
pub const LEAST_SOFT_RADIUS: f32 = 1.5;
const EDGE_SLOPE: f32 = 257.0 / 256.0;

pub struct SpriteShape {
    pub mask: u32,
    pub half: Vec2,
    pub fade: f32,
    pub pixels: [USizeVec2; 2],
}

pub fn sprite_shape(view: &ViewUniforms, footprint: &Footprint, mask: u32) -> SpriteShape {
    let radius = footprint.radius.min_element();
    let (mask, side) = match mask {
        MASK_SOFT if radius < LEAST_SOFT_RADIUS => (MASK_SQUARE, 0.5116634),
        MASK_CIRCLE if radius < LEAST_SOFT_RADIUS => (MASK_SQUARE, 0.8862269),
        _ => (mask, 1.0f32),
    };
    let scale = side.max(0.5 / radius);
    let half = footprint.radius * scale;
    let reach = half + if mask == MASK_SOFT { 0.0 } else { 0.5 / EDGE_SLOPE };
    let pixels = [footprint.centre - reach, footprint.centre + reach]
        .map(|edge| (edge.clamp(Vec2::ZERO, view.viewport) + 0.5).as_usizevec2());
    SpriteShape { mask, half, fade: (side / scale) * (side / scale), pixels }
}

pub fn circle_at(distance: f32, radius: f32) -> f32 {
    saturate((1.0 - distance) * radius + 0.5 - 1.0 / (24.0 * radius))
}

pub fn mask_at(mask: u32, place: Vec2, half: Vec2) -> f32 {
    match mask {
        MASK_SOFT => (1.0 - place.length_squared()).max(0.0).powi(2),
        MASK_CIRCLE => circle_at(place.length(), half.max_element()),
        _ => ((1.0 - place.abs()) * (half * EDGE_SLOPE) + 0.5).map(saturate).element_product(),
    }
}
