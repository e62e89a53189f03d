//! A field's import options and edge modes, as settings of an effect.

use super::*;
use crate::assets::field::{AxisMap, Edge, ImportOptions, StorageOrder};

/// Settings that are one string, which the field module already parses and prints.
macro_rules! text_settings {
    ($($name:ty: $title:literal, $pattern:literal;)*) => {$(
        impl Setting for $name {
            fn schema(_: &Rule, _: &mut Definitions) -> Json {
                let example = Self::default().write();
                json!({ "title": $title, "type": "string", "pattern": $pattern, "examples": [example] })
            }

            fn read(json: &Json) -> Result<Self, EffectError> {
                let parsed = String::read(json)?.parse::<Self>();
                parsed.map_err(|error| EffectError::new(Problem::OutOfRange, error.to_string()))
            }

            fn write(&self) -> Json {
                self.to_string().into()
            }
        }
    )*};
}

text_settings! {
    Edge: "`zero`, `fade`, `clamp` or `tile`", "^(zero|fade|clamp|tile)$";
    StorageOrder: "storage order", "^[xyz]{3}$";
    AxisMap: "axes", "^-?[xyz](, *-?[xyz]){2}$";
}

fn read_preset(json: &Json) -> Result<ImportOptions, EffectError> {
    let name = String::read(json)?;
    let unknown = || unknown(Problem::OutOfRange, "preset", &name, ImportOptions::PRESETS);
    ImportOptions::preset(&name).ok_or_else(unknown)
}

impl Setting for ImportOptions {
    fn schema(rule: &Rule, definitions: &mut Definitions) -> Json {
        let preset = json!({ "enum": Self::PRESETS });
        let option = |key, schema, help| (key, described(schema, help, Json::Null));
        let scale = f64::schema(&FACTOR, definitions);
        let bounds = <[[f64; 3]; 2]>::schema(&DISTANCE, definitions);
        let order = StorageOrder::schema(rule, definitions);
        let options = vec![
            option("preset", preset.clone(), "The tool that wrote it. The other options win."),
            option("order", order, "The file's axes, from the fastest to the slowest."),
            option(
                "axes",
                AxisMap::schema(rule, definitions),
                "The file's axes that are X, Y and Z.",
            ),
            option("bounds_scale", scale.clone(), "Multiplies the corners."),
            option("vector_scale", scale, "Multiplies the vectors."),
            option("bounds", bounds, "Two corners in place of the file's."),
        ];
        any_of(
            "[import options](fields.md#import-options)",
            [preset, object(&["The options one by one."], options)],
        )
    }

    fn read(json: &Json) -> Result<Self, EffectError> {
        if json.is_string() {
            return read_preset(json);
        }
        let keys = ["preset", "order", "axes", "bounds_scale", "vector_scale", "bounds"];
        let object = Object::with_keys(json, &keys)?;
        let preset = json.get("preset").map(read_preset).transpose();
        let mut options = preset.map_err(|error| error.under("preset"))?.unwrap_or_default();
        object.read_into("order", &mut options.order)?;
        object.read_into("axes", &mut options.axes)?;
        object.read_into("bounds_scale", &mut options.bounds_scale)?;
        object.read_into("vector_scale", &mut options.vector_scale)?;
        object.read_into("bounds", &mut options.bounds)?;
        Ok(options)
    }

    fn write(&self) -> Json {
        let is_this = |name: &&&str| Self::preset(name).as_ref() == Some(self);
        if let Some(name) = Self::PRESETS.iter().find(is_this) {
            return (*name).into();
        }
        let entries = |options: &Self| {
            [
                ("order", options.order.write()),
                ("axes", options.axes.write()),
                ("bounds_scale", options.bounds_scale.write()),
                ("vector_scale", options.vector_scale.write()),
                ("bounds", options.bounds.write()),
            ]
        };
        let defaults = entries(&Self::default());
        let changed = entries(self).into_iter().filter(|entry| !defaults.contains(entry));
        changed.map(|(key, json)| (key.into(), json)).collect::<Map<_, _>>().into()
    }

    fn check(&self, _: &Rule) -> Result<(), EffectError> {
        self.bounds_scale.check(&FACTOR).map_err(|error| error.under("bounds_scale"))?;
        self.vector_scale.check(&FACTOR).map_err(|error| error.under("vector_scale"))?;
        self.bounds.check(&DISTANCE).map_err(|error| error.under("bounds"))
    }
}
