//! The JSON Schema of effect files, put together from the declarations of the settings.
//!
//! Each part has a `title` that names its form in a few words, and numbers have an `x-unit`.

use serde_json::{Map, Value as Json, json};

use super::VERSION;
use super::setting::{Rule, Setting};
use super::synonyms::SYNONYMS;
use crate::effect::Effect;

/// The parts that have a name, in the order in which they were first met.
#[derive(Default)]
pub(crate) struct Definitions(Map<String, Json>);

impl Definitions {
    /// A reference to the part of that name, which is described if it is new.
    pub fn named(&mut self, name: &str, describe: impl FnOnce(&mut Self) -> Json) -> Json {
        if !self.0.contains_key(name) {
            self.0.insert(name.into(), Json::Null);
            self.0[name] = describe(self);
        }
        json!({ "$ref": format!("#/$defs/{name}") })
    }

    /// A reference to a titled part that many settings have in common, named after its rule.
    pub fn shared(&mut self, part: Json, rule: &Rule) -> Json {
        let title = part["title"].clone();
        let mut name = title.as_str().unwrap_or_default().replace(' ', "-");
        if rule.limits().is_some() {
            name += &format!("-from-{}-to-{}", rule.min, rule.max);
        }
        let mut reference = self.named(&name, |_| part);
        reference["title"] = title;
        reference
    }

    /// Gives a settings struct the `type` that picks it among its kinds.
    pub fn tag(&mut self, name: &str, tag: &str, is_required: bool) {
        let definition = &mut self.0[name];
        definition["required"] = json!(Vec::from_iter(is_required.then_some("type")));
        definition["properties"]["type"] = json!({ "const": tag });
    }

    /// Lets a property be an expression too. `of` only gives the type.
    pub fn or_expression<T: Setting>(&mut self, property: Json, _of: &T) -> Json {
        let is_about = |key: &str| ["description", "default", "x-range", "x-unit"].contains(&key);
        let (mut about, form): (Map<_, _>, Map<_, _>) =
            property.as_object().cloned().into_iter().flatten().partition(|(key, _)| is_about(key));
        let title = form.get("title").and_then(Json::as_str).unwrap_or("vector");
        about.insert("title".into(), format!("{title}, or expression").into());
        about.insert("anyOf".into(), json!([form, T::schema(&Rule::NONE, self)]));
        about.into()
    }

    pub fn property<T: Setting>(&mut self, help: &[&str], default: &T, rule: &Rule) -> Json {
        let mut property = described(T::schema(rule, self), &prose(help), default.write());
        if let Some((range, unit)) = rule.limits() {
            property["x-range"] = range;
            property["x-unit"] = unit.into();
        }
        property
    }
}

pub(crate) fn described(mut schema: Json, help: &str, default: Json) -> Json {
    (schema["description"], schema["default"]) = (help.into(), default);
    schema
}

pub(crate) fn object(help: &[&str], properties: Vec<(&str, Json)>) -> Json {
    let properties: Map<_, _> =
        properties.into_iter().map(|(key, json)| (key.into(), json)).collect();
    json!({
        "description": prose(help),
        "type": "object",
        "properties": properties,
        "additionalProperties": false,
    })
}

/// One of several words, each with its help.
pub(crate) fn words(options: &[(&str, &[&str])]) -> Json {
    let option = |(word, help): &(_, &[_])| json!({ "const": word, "description": prose(help) });
    json!({ "oneOf": options.iter().map(option).collect::<Vec<_>>() })
}

pub(crate) fn any_of(title: &str, forms: impl IntoIterator<Item = Json>) -> Json {
    json!({ "title": title, "anyOf": forms.into_iter().collect::<Vec<_>>() })
}

/// The lines of a doc comment as one paragraph, without the targets of its links.
pub(crate) fn prose(lines: &[&str]) -> String {
    let mut text =
        lines.iter().flat_map(|line| line.split_whitespace()).collect::<Vec<_>>().join(" ");
    while let Some(close) = text.find("](") {
        let open = text[..close].rfind('[').unwrap_or(close);
        let end = text[close..].find(')').map_or(text.len(), |length| close + length + 1);
        text = format!("{}{}{}", &text[..open], &text[open + 1..close], &text[end..]);
    }
    text.replace("[`", "`").replace("`]", "`")
}

impl Effect {
    /// The JSON Schema of effect files, with each setting's help, default, limits and unit.
    pub fn json_schema() -> String {
        super::jsonc::format(&whole())
    }
}

pub(super) fn whole() -> Json {
    let mut definitions = Definitions::default();
    Effect::schema(&Rule::NONE, &mut definitions);
    let mut schema = json!({
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": "A motes effect",
        "allowComments": true,
        "allowTrailingCommas": true,
    });
    if let Some(Json::Object(root)) = definitions.0.shift_remove("Effect") {
        root.into_iter().for_each(|(key, json)| schema[key] = json);
    }
    schema["properties"]["$schema"] = json!({ "type": "string" });
    schema["properties"]["version"] =
        json!({ "type": "integer", "minimum": 1, "maximum": VERSION });
    // These two only arrange the list of emitters, so no field is declared for them.
    for (key, help) in [
        ("omit", "The inherited emitters to leave out. Only in files."),
        ("order", "The emitters that come first, by name. Only in files."),
    ] {
        let names = definitions.property(&[help], &Vec::<String>::new(), &Rule::NONE);
        schema["properties"][key] = names;
    }
    schema["x-synonyms"] = SYNONYMS.iter().copied().collect();
    schema["$defs"] = definitions.0.into();
    schema
}
