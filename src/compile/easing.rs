//! The ways between two keys that no cubic gives: Bézier easing, and colours that aren't mixed in
//! linear light.

use glam::{DMat3, DVec3, DVec4};

use crate::assets::srgb;
use crate::effect::Mix;

/// Oklab's matrix from linear sRGB to the cones' responses. Lab is linear in the cube roots of those, so
/// mixing needs no more.
const TO_CONES: DMat3 = DMat3::from_cols(
    DVec3::new(0.412_221_470_8, 0.211_903_498_2, 0.088_302_461_9),
    DVec3::new(0.536_332_536_3, 0.680_699_545_1, 0.281_718_837_6),
    DVec3::new(0.051_445_992_9, 0.107_396_956_6, 0.629_978_700_5),
);

impl Mix {
    pub(super) fn encode(self, color: DVec4) -> DVec4 {
        let rgb = color.truncate();
        let encoded = match self {
            Self::Light => rgb,
            Self::Srgb => rgb.map(srgb::encode),
            Self::Oklab => (TO_CONES * rgb).map(f64::cbrt),
        };
        encoded.extend(color.w)
    }

    pub(super) fn decode(self, color: DVec4) -> DVec4 {
        let encoded = color.truncate();
        let rgb = match self {
            Self::Light => encoded,
            Self::Srgb => encoded.map(srgb::decode),
            // The way between two colours may leave the gamut.
            Self::Oklab => (TO_CONES.inverse() * (encoded * encoded * encoded)).max(DVec3::ZERO),
        };
        rgb.extend(color.w)
    }
}

/// The height at `x` of the Bézier curve from (0, 0) to (1, 1) that has these handles.
pub(super) fn ease([x1, y1, x2, y2]: [f64; 4], x: f64) -> f64 {
    let along = |a: f64, b: f64, t: f64| 3.0 * t * (1.0 - t) * (a + (b - a) * t) + t * t * t;
    let halve = |[low, high]: [f64; 2], _| match low.midpoint(high) {
        middle if along(x1, x2, middle) < x => [middle, high],
        middle => [low, middle],
    };
    if x <= 0.0 || x >= 1.0 { x.round() } else { along(y1, y2, (0..48).fold([0.0, 1.0], halve)[0]) }
}
