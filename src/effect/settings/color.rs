//! A colour as a setting.

use super::*;

impl Setting for Color {
    const KIND: Kind = Kind::Color;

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
