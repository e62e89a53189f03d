//! Reads forms from the library's JSON Schema.

use std::sync::LazyLock;

use motes::Effect;
use serde_json::Value as Json;

use super::{Form, Group, Limits, Setting, Word};

/// These say how a file is put together, and the document looks after them.
const OF_THE_FILE: [&str; 6] = ["$schema", "version", "extends", "defaults", "omit", "order"];

static SCHEMA: LazyLock<Schema> =
    LazyLock::new(|| Schema(Effect::json_schema().parse().expect("the schema is JSON")));

static FORMS: LazyLock<[Group; 2]> = LazyLock::new(|| {
    let schema = &*SCHEMA;
    [&schema.0, &schema.0["$defs"]["Emitter"]].map(|definition| {
        let mut group = schema.group(definition);
        group.settings.retain(|setting| !OF_THE_FILE.contains(&setting.key.as_str()));
        group.settings.retain(|setting| setting.key != "emitters");
        group
    })
});

/// An effect's settings but for its emitters.
pub fn effect_form() -> &'static Group {
    &FORMS[0]
}

pub fn emitter_form() -> &'static Group {
    &FORMS[1]
}

/// Other engines' words for the settings at these paths, with spaces between them.
pub fn synonyms() -> impl Iterator<Item = (&'static str, &'static str)> {
    let all = SCHEMA.0["x-synonyms"].as_object().into_iter().flatten();
    all.filter_map(|(path, words)| Some((&**path, words.as_str()?)))
}

struct Schema(Json);

impl Schema {
    fn resolve<'a>(&'a self, json: &'a Json) -> &'a Json {
        let name = json["$ref"].as_str().and_then(|path| path.strip_prefix("#/$defs/"));
        name.map_or(json, |name| &self.0["$defs"][name])
    }

    fn form(&self, json: &Json) -> Form {
        let json = self.resolve(json);
        if json["title"] == "colour" {
            return Form::Color;
        }
        if json["title"] == "expression" {
            return Form::Expression;
        }
        if let Some(ways) = json["anyOf"].as_array() {
            return either(ways.iter().map(|way| self.form(way)));
        }
        if let Some(options) = json["oneOf"].as_array() {
            return match options[0].get("const") {
                Some(_) => Form::Words(options.iter().map(word).collect()),
                None => Form::Kinds(options.iter().map(|kind| self.group(kind)).collect()),
            };
        }
        if let Some(words) = bare_words(json) {
            return Form::Words(
                words.into_iter().map(|word| Word { word, help: "".into() }).collect(),
            );
        }
        match (json["type"].as_str(), json["x-extensions"].as_array()) {
            (_, Some(extensions)) => {
                Form::File { extensions: extensions.iter().map(text).collect() }
            }
            (Some("boolean"), _) => Form::Flag,
            (Some("string"), _) => Form::Text { example: text(&json["examples"][0]) },
            (Some("number" | "integer"), _) => Form::Number(limits(json)),
            (Some("array"), _) => self.list(json),
            (Some("object"), _) if json["additionalProperties"].is_object() => {
                Form::Named(self.form(&json["additionalProperties"]).into())
            }
            (Some("object"), _) => Form::Group(self.group(json)),
            _ => Form::Overrides,
        }
    }

    fn list(&self, json: &Json) -> Form {
        match (&json["items"]["prefixItems"][1], json["minItems"].as_u64()) {
            (Json::Null, Some(count)) => {
                Form::Tuple(self.form(&json["items"]).into(), count as usize)
            }
            (Json::Null, None) => Form::List(self.form(&json["items"]).into()),
            (value, _) if value["title"] == "colour" => Form::Ramp,
            (value, _) => Form::Curve(limits(value)),
        }
    }

    fn group(&self, json: &Json) -> Group {
        let json = self.resolve(json);
        let setting = |(key, json): (&String, &Json)| {
            let ends = |range: &Json| Some([range[0].as_f64()?, range[1].as_f64()?]);
            Setting {
                key: key.clone(),
                help: text(&json["description"]),
                unit: text(&json["x-unit"]),
                range: ends(&json["x-range"]),
                default: json["default"].clone(),
                form: self.form(json),
            }
        };
        let properties = json["properties"].as_object().into_iter().flatten();
        Group {
            tag: json["properties"]["type"]["const"].as_str().map(Into::into),
            is_implied: json["required"].get(0).is_none(),
            help: text(&json["description"]),
            settings: properties.filter(|(key, _)| *key != "type").map(setting).collect(),
        }
    }
}

fn either(ways: impl Iterator<Item = Form>) -> Form {
    let flattened =
        ways.flat_map(|way| if let Form::Either(inner) = way { inner } else { vec![way] });
    match <[Form; 1]>::try_from(flattened.collect::<Vec<_>>()) {
        Ok([only]) => only,
        Err(ways) => Form::Either(ways),
    }
}

fn word(option: &Json) -> Word {
    Word { word: text(&option["const"]), help: text(&option["description"]) }
}

/// From an `enum`, or a pattern such as `^(a|b)$`.
fn bare_words(json: &Json) -> Option<Vec<String>> {
    if let Some(words) = json["enum"].as_array() {
        return Some(words.iter().map(text).collect());
    }
    let words = json["pattern"].as_str()?.strip_prefix("^(")?.strip_suffix(")$")?;
    Some(words.split('|').map(Into::into).collect())
}

fn limits(json: &Json) -> Limits {
    Limits {
        min: json["minimum"].as_f64().unwrap_or(-1e12),
        max: json["maximum"].as_f64().unwrap_or(1e12),
        is_whole: json["type"] == "integer",
    }
}

fn text(json: &Json) -> String {
    json.as_str().unwrap_or_default().into()
}
