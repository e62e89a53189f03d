//! A colour in linear light.

use std::str::FromStr;

use super::srgb;
use crate::error::{EffectError, Problem};

/// Red, green, blue and alpha in linear light, not premultiplied. The first three may exceed 1.
///
/// Parses from `#rrggbb` or `#rrggbbaa`, which are sRGB.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Color(pub [f64; 4]);

impl Color {
    /// Opaque white, which changes nothing when it multiplies another colour.
    pub const WHITE: Self = Self([1.0; 4]);
    /// Opaque black.
    pub const BLACK: Self = Self([0.0, 0.0, 0.0, 1.0]);

    /// The colour that these sRGB bytes and alpha stand for.
    pub fn from_srgb8(bytes: [u8; 4]) -> Self {
        let [r, g, b, a] = bytes.map(|byte| f64::from(byte) / 255.0);
        Self([srgb::decode(r), srgb::decode(g), srgb::decode(b), a])
    }

    pub(crate) fn to_srgb8(self) -> [u8; 4] {
        let [r, g, b, a] = self.0;
        [srgb::encode(r), srgb::encode(g), srgb::encode(b), a].map(|x| (x * 255.0).round() as u8)
    }
}

impl FromStr for Color {
    type Err = EffectError;

    fn from_str(text: &str) -> Result<Self, EffectError> {
        let digits = text.strip_prefix('#').filter(|d| d.bytes().all(|b| b.is_ascii_hexdigit()));
        let bits = digits.and_then(|digits| match digits.len() {
            6 => u32::from_str_radix(digits, 16).ok().map(|rgb| rgb << 8 | 0xff),
            8 => u32::from_str_radix(digits, 16).ok(),
            _ => None,
        });
        bits.map(|bits| Self::from_srgb8(bits.to_be_bytes())).ok_or_else(|| {
            let cause = format!("expected a colour as #rrggbb or #rrggbbaa, found `{text}`");
            EffectError::new(Problem::WrongType, cause)
        })
    }
}
