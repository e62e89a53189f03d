//! The twin of `draw/outline.wesl`.

use glam::{BVec2, Vec2};

use super::pixel::Shading;
use crate::reference::view::mask::{LEAST_SOFT_RADIUS, circle_at};
use crate::shared::*;

impl Shading<'_> {
    /// Returns the mask's alpha, and the coverage of its edges.
    pub fn outline(&self, offset: Vec2, half: Vec2, reach: Vec2, rate: Vec2) -> (f32, f32) {
        let outer = match self.has(MaterialFlags::DECAL) {
            true => half + (0.5 / rate).map(saturate),
            false => reach,
        };
        let mut coverage = ((outer - offset.abs()) * rate).map(saturate).element_product();
        if self.has(MaterialFlags::OCTAGON) {
            let inside = std::f32::consts::SQRT_2 - (offset / outer).abs().element_sum();
            let slope = match self.has(MaterialFlags::TEXTURE) {
                true => (4.0 / (outer * rate).min_element()).max(1.0),
                false => 1.0,
            };
            coverage = coverage.min(saturate(inside * slope / (outer * rate).recip().length()));
        }
        let (mask, is_ribbon) = (self.head.material.mask, self.has(MaterialFlags::RIBBON));
        let spreads = mask == MASK_SOFT && !self.has(MaterialFlags::CUSTOM_FRAGMENT);
        let spread = half.max((LEAST_SOFT_RADIUS / rate).min(outer));
        let radii = Vec2::select(BVec2::new(spreads && !is_ribbon, spreads), spread, half);
        let place = offset / radii;
        if spreads {
            coverage = (half / radii).element_product();
        }
        if mask == MASK_CIRCLE && !is_ribbon {
            let distance = place.length();
            let radius = distance / (place / (half * rate)).length().max(1e-12);
            let circle = if distance < 1e-3 { 1.0 } else { circle_at(distance, radius) };
            coverage = (coverage * 2.0).min(circle);
        }
        let soft = (1.0 - place.length_squared()).max(0.0);
        (if mask == MASK_SOFT { soft.powi(2) } else { 1.0 }, coverage)
    }
}
