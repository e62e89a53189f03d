//! The twin of `draw/outline.wesl`.

use glam::Vec2;

use super::pixel::Shading;
use crate::shared::*;

impl Shading<'_> {
    /// Returns the mask's alpha, and the coverage of its edges.
    pub fn outline(&self, offset: Vec2, half: Vec2, reach: Vec2, rate: Vec2) -> (f32, f32) {
        let mut coverage = ((reach - offset.abs()) * rate).map(saturate).element_product();
        let (place, mask) = (offset / half, self.head.material.mask);
        if mask == MASK_CIRCLE {
            let radius = place.length();
            let inside = (1.0 - radius) * radius / (place / (half * rate)).length().max(1e-12);
            coverage =
                (coverage * 2.0).min(saturate(inside + if radius < 1e-3 { 1.0 } else { 0.5 }));
        }
        if self.has(MaterialFlags::OCTAGON) {
            let inside = std::f32::consts::SQRT_2 - (offset / reach).abs().element_sum();
            coverage = coverage.min(saturate(inside / (reach * rate).recip().length()));
        }
        let soft = (1.0 - place.length_squared()).max(0.0);
        (if mask == MASK_SOFT { soft.powi(2) } else { 1.0 }, coverage)
    }
}
