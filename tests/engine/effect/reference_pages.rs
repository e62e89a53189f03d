//! The schema and the reference of settings in `docs` are what the Rust types say.
//!
//! `tools/bless` writes them anew.

use std::fmt::Write;

use motes::Effect;
use serde_json::Value as Json;

const HEAD: &str = "# Settings

Every key of an [effect file](effects.md), generated from the Rust types. In Rust they have the same
names, in `motes::effect`. A *value* may be [a range and have curves](effects.md#values). One *at
birth* has no curve over life, and one *of the emitter* has no range either.
";

struct Reference(Json);

impl Reference {
    fn definition(&self, reference: &Json) -> Option<(&str, &Json)> {
        let name = reference["$ref"].as_str()?.strip_prefix("#/$defs/")?;
        self.0["$defs"].as_object()?.get_key_value(name).map(|(name, json)| (name.as_str(), json))
    }

    fn form_of(&self, setting: &Json) -> String {
        if let Some(title) = setting["title"].as_str() {
            return title.into();
        }
        if let Some((name, definition)) = self.definition(setting) {
            let link = || format!("[{name}](#{})", name.to_lowercase());
            return definition["title"].as_str().map_or_else(link, Into::into);
        }
        if setting["additionalProperties"].is_object() {
            return format!("{} by name", self.form_of(&setting["additionalProperties"]));
        }
        match (self.form_of(&setting["items"]), setting["maxItems"].as_u64()) {
            (item, Some(3)) if item == "number" => "vector".into(),
            (item, Some(count)) => format!("{count} × {item}"),
            (item, None) => format!("list of {item}"),
        }
    }

    fn row(&self, key: &str, setting: &Json) -> String {
        let default = match &setting["default"] {
            Json::Null => "none".into(),
            Json::Object(object) if object.is_empty() => String::new(),
            other => format!("`{other}`"),
        };
        let range = setting["x-range"].as_array().map_or(String::new(), |ends| {
            format!("{} to {} {}", number(&ends[0]), number(&ends[1]), text(&setting["x-unit"]))
        });
        let (form, help) = (self.form_of(setting), text(&setting["description"]));
        format!("| `{key}` | {form} | {default} | {} | {help} |\n", range.trim_end())
    }

    fn section(&self, name: &str, definition: &Json) -> String {
        let tag = definition["properties"]["type"]["const"].as_str();
        let mut page = match tag {
            Some(tag) => format!("\n### {name}\n\n`\"type\": \"{tag}\"`. "),
            None => format!("\n## {name}\n\n"),
        };
        writeln!(page, "{}", text(&definition["description"])).unwrap();
        let properties = definition["properties"].as_object().into_iter().flatten();
        let rows: String = properties
            .filter(|(_, setting)| setting.get("description").is_some())
            .map(|(key, setting)| self.row(key, setting))
            .collect();
        if !rows.is_empty() {
            page +=
                "\n| Key | Form | Default | Range | Meaning |\n| --- | --- | --- | --- | --- |\n";
            page += &rows;
        }
        let options = definition["oneOf"].as_array().into_iter().flatten();
        if options.clone().any(|option| option.get("const").is_some()) {
            page += "\n";
        }
        for option in options {
            page += &match self.definition(option) {
                Some((name, kind)) => self.section(name, kind),
                None => {
                    format!("- `{}`: {}\n", text(&option["const"]), text(&option["description"]))
                }
            };
        }
        page
    }

    fn page(&self) -> String {
        let has_section =
            |json: &Json| json.get("description").is_some() && json.get("required").is_none();
        let definitions =
            self.0["$defs"].as_object().unwrap().iter().filter(|(_, json)| has_section(json));
        let sections: String = definitions.map(|(name, json)| self.section(name, json)).collect();
        format!("{HEAD}{}{sections}", self.section("Effect", &self.0))
    }
}

fn text(json: &Json) -> &str {
    json.as_str().unwrap()
}

fn number(json: &Json) -> String {
    let number = json.as_f64().unwrap();
    if number.abs() >= 1e5 { format!("{number:e}") } else { number.to_string() }
}

#[test]
fn the_schema_and_the_reference_are_up_to_date() {
    let schema = Effect::json_schema();
    let reference = Reference(serde_json::from_str(&schema).unwrap()).page();
    for (path, content) in [("docs/effect.schema.json", schema), ("docs/settings.md", reference)] {
        if std::env::var_os("MOTES_BLESS").is_some() {
            std::fs::write(path, &content).unwrap();
        }
        let saved = std::fs::read_to_string(path).unwrap().replace('\r', "");
        assert!(saved == content, "{path} is out of date: run tools/bless");
    }
}
