use std::str::FromStr;

use serde_json::{Value as Json, json};

use super::limits::{BRIGHTNESS, FRACTION};
use super::schema::{Definitions, any_of};
use super::setting::{Rule, Setting, expected};
use super::{EffectError, Problem};
use crate::srgb;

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

impl Setting for Color {
    fn schema(_: &Rule, definitions: &mut Definitions) -> Json {
        let hex = json!({ "type": "string", "pattern": "^#([0-9a-fA-F]{2}){3,4}$" });
        let linear =
            [<[f64; 3]>::schema, <[f64; 4]>::schema].map(|of| of(&BRIGHTNESS, definitions));
        any_of("colour", [hex].into_iter().chain(linear))
    }

    fn read(json: &Json) -> Result<Self, EffectError> {
        match json {
            Json::String(text) => text.parse(),
            Json::Array(items) if items.len() == 3 => {
                Setting::read(json).map(|[r, g, b]: [f64; 3]| Self([r, g, b, 1.0]))
            }
            Json::Array(items) if items.len() == 4 => Setting::read(json).map(Self),
            _ => Err(expected("a colour as \"#rrggbb\" or [r, g, b, a]", json)),
        }
    }

    fn write(&self) -> Json {
        match self.to_srgb8() {
            bytes if Self::from_srgb8(bytes) != *self => self.0.write(),
            [r, g, b, 255] => format!("#{r:02x}{g:02x}{b:02x}").into(),
            [r, g, b, a] => format!("#{r:02x}{g:02x}{b:02x}{a:02x}").into(),
        }
    }

    fn check(&self, _: &Rule) -> Result<(), EffectError> {
        let [r, g, b, a] = self.0;
        [r, g, b].check(&BRIGHTNESS)?;
        a.check(&FRACTION).map_err(|error| error.at(3))
    }
}
