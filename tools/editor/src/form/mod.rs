//! What each setting looks like, as the library's schema describes it.
//!
//! The editor knows forms and not settings, so a new setting needs no code here.

pub mod catalog;
pub mod key;
mod schema;

use serde_json::{Map, Value as Json, json};

pub use self::schema::{effect_form, emitter_form};

#[derive(Clone, Debug, PartialEq)]
pub enum Form {
    Flag,
    Text {
        example: String,
    },
    File {
        extensions: Vec<String>,
    },
    Number(Limits),
    Color,
    Expression,
    Words(Vec<Word>),
    Curve(Limits),
    Ramp,
    Tuple(Box<Form>, usize),
    List(Box<Form>),
    /// Items by names that the author chooses.
    Named(Box<Form>),
    Group(Group),
    /// Groups that are told apart by their `type`.
    Kinds(Vec<Group>),
    /// Several ways of writing one setting, such as a number or a range.
    Either(Vec<Form>),
    /// Any settings, as JSON.
    Overrides,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Limits {
    pub min: f64,
    pub max: f64,
    pub is_whole: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Word {
    pub word: String,
    pub help: String,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Group {
    pub tag: Option<String>,
    /// Whether this is the kind of what has no `type`.
    pub is_implied: bool,
    pub help: String,
    pub settings: Vec<Setting>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Setting {
    pub key: String,
    pub help: String,
    pub unit: String,
    pub range: Option<[f64; 2]>,
    /// As a file would give it. `null` for a setting that is off unless it is given.
    pub default: Json,
    pub form: Form,
}

/// Whole numbers have no point, as the library writes them, so that equal settings compare equal.
pub fn number(x: f64) -> Json {
    if x as i64 as f64 == x { (x as i64).into() } else { x.into() }
}

pub fn with_plain_numbers(json: &Json) -> Json {
    match json {
        Json::Number(it) => it.as_f64().map_or(Json::Null, number),
        Json::Array(items) => items.iter().map(with_plain_numbers).collect(),
        Json::Object(all) => all.iter().map(|(key, it)| (key, with_plain_numbers(it))).collect(),
        _ => json.clone(),
    }
}

/// As a file is laid over its parent: objects of one `type` merge, and anything else replaces.
pub fn merge(base: &mut Json, overlay: &Json) {
    let is_alike = base.is_object() && overlay.get("type").is_none_or(|it| *it == base["type"]);
    match overlay.as_object().filter(|_| is_alike) {
        Some(changes) => changes.iter().for_each(|(key, change)| merge(&mut base[key], change)),
        None => base.clone_from(overlay),
    }
}

/// Without the nulls by which an overlay unsets keys, so that filling gives them their defaults.
pub fn without_nulls(json: &Json) -> Json {
    let Some(object) = json.as_object() else { return json.clone() };
    object
        .iter()
        .filter(|(_, it)| !it.is_null())
        .map(|(key, it)| (key, without_nulls(it)))
        .collect()
}

/// The least and the greatest of a number, a range or a value's range. An expression has none.
pub fn ends(json: &Json) -> Option<[f64; 2]> {
    match json {
        Json::Array(ends) => Some([ends.first()?.as_f64()?, ends.get(1)?.as_f64()?]),
        Json::Object(value) => ends(value.get("value")?),
        _ => Some([json.as_f64()?; 2]),
    }
}

/// Changes each number of those, to the nearest thousandth.
pub fn change_ends(json: &mut Json, change: &impl Fn(f64) -> f64) {
    match json {
        Json::Array(ends) => ends.iter_mut().for_each(|end| change_ends(end, change)),
        Json::Object(value) => {
            value.get_mut("value").into_iter().for_each(|it| change_ends(it, change))
        }
        _ => json.as_f64().into_iter().for_each(|old| *json = number(rounded(change(old)))),
    }
}

pub fn rounded(x: f64) -> f64 {
    (x * 1e3).round() / 1e3
}

fn is_expression(json: &Json) -> bool {
    json.as_str().is_some_and(|text| text.trim_start().starts_with('='))
}

/// WGSL that gives what a plain setting does.
fn in_wgsl(json: &Json) -> String {
    let list = |items: &[Json]| items.iter().map(in_wgsl).collect::<Vec<_>>().join(", ");
    match json {
        Json::Number(number) => number.to_string(),
        Json::String(text) if is_expression(json) => text.trim_start()[1..].trim().into(),
        Json::String(text) => {
            text.parse().map_or("vec3f(0, 1, 0)".into(), |motes::effect::Color(linear)| {
                in_wgsl(&linear.map(|it| number(rounded(it))).into_iter().collect())
            })
        }
        Json::Array(items) if items.len() == 2 => format!("mix({}, random(0))", list(items)),
        Json::Array(items) => format!("vec{}f({})", items.len(), list(items)),
        _ => json.get("value").map_or("1".into(), in_wgsl),
    }
}

fn for_each_entry(json: &Json, change: impl Fn(&Json) -> Json) -> Json {
    json.as_object().into_iter().flatten().map(|(name, it)| (name, change(it))).collect()
}

impl Group {
    pub fn setting(&self, key: &str) -> Option<&Setting> {
        self.settings.iter().find(|setting| setting.key == key)
    }

    /// With every key, so that what is edited never has to be made first. Unknown keys stay.
    pub fn filled(&self, json: &Json) -> Json {
        let mut object = Map::new();
        object.extend(self.tag.as_deref().map(|tag| ("type".into(), tag.into())));
        for Setting { key, default, form, .. } in &self.settings {
            object.insert(key.clone(), form.filled(json.get(key).unwrap_or(default)));
        }
        for (key, json) in json.as_object().into_iter().flatten() {
            object.entry(key).or_insert_with(|| json.clone());
        }
        object.into()
    }

    /// The reverse: without the keys that are at their defaults.
    pub fn thinned(&self, json: &Json) -> Json {
        let entry = |(key, json): (&String, &Json)| match self.setting(key) {
            Some(Setting { form, default, .. }) if *json == form.filled(default) => None,
            Some(setting) => Some((key.clone(), setting.form.thinned(json))),
            None => Some((key.clone(), json.clone())),
        };
        json.as_object().into_iter().flatten().filter_map(entry).collect()
    }

    /// One of this kind, with what `old` has in common with it.
    pub fn adopt(&self, old: &Json) -> Json {
        let kept = |setting: &Setting| {
            let json = old.get(&setting.key).filter(|json| setting.form.fits(json))?;
            Some((setting.key.clone(), json.clone()))
        };
        self.filled(&self.settings.iter().filter_map(kept).collect::<Map<_, _>>().into())
    }
}

impl Setting {
    /// Switches it on in its group. No curve could lift a value of 0, so that becomes 1 with a curve of zeros.
    pub fn switch_on(&self, group: &mut Json) {
        if matches!(self.form, Form::Curve(_))
            && group["value"] == 0
            && group[&self.key].get(0).is_none()
        {
            (group["value"], group[&self.key]) = (json!(1), json!([[0, 0], [1, 0]]));
        }
        self.form.switch_on(&mut group[&self.key]);
    }
}

impl Form {
    pub fn fits(&self, json: &Json) -> bool {
        let items = json.as_array().map(Vec::as_slice);
        match self {
            Self::Flag => json.is_boolean(),
            Self::Expression => is_expression(json),
            Self::Color | Self::Words(_) if is_expression(json) => false,
            Self::Text { .. } | Self::File { .. } | Self::Words(_) => json.is_string(),
            Self::Number(_) => json.is_number(),
            Self::Color => json.is_string() || matches!(items, Some([_, _, _] | [_, _, _, _])),
            Self::Curve(_) | Self::Ramp | Self::List(_) => json.is_array(),
            Self::Tuple(item, count) => items
                .is_some_and(|items| items.len() == *count && items.iter().all(|x| item.fits(x))),
            Self::Group(_) | Self::Kinds(_) | Self::Named(_) | Self::Overrides => json.is_object(),
            Self::Either(forms) => forms.iter().any(|form| form.fits(json)),
        }
    }

    /// Of several ways of writing it, the one that `json` has.
    pub fn of(&self, json: &Json) -> &Self {
        match self {
            Self::Either(forms) => forms.iter().find(|form| form.fits(json)).unwrap_or(&forms[0]),
            form => form,
        }
    }

    pub fn group_of(&self, json: &Json) -> Option<&Group> {
        match self.of(json) {
            _ if !json.is_object() => None,
            Self::Group(group) => Some(group),
            Self::Kinds(kinds) => {
                let tag = json["type"].as_str().map(str::to_lowercase);
                kinds.iter().find(|it| it.tag == tag || (tag.is_none() && it.is_implied))
            }
            _ => None,
        }
    }

    pub fn filled(&self, json: &Json) -> Json {
        match (self.group_of(json), self.of(json), json) {
            (Some(group), ..) => group.filled(json),
            (_, Self::Named(item), Json::Object(_)) => for_each_entry(json, |it| item.filled(it)),
            (_, Self::Tuple(item, _) | Self::List(item), Json::Array(items)) => {
                items.iter().map(|json| item.filled(json)).collect()
            }
            _ => json.clone(),
        }
    }

    pub fn thinned(&self, json: &Json) -> Json {
        if let (Self::Named(item), Json::Object(_)) = (self, json) {
            return for_each_entry(json, |it| item.thinned(it));
        }
        match (self.group_of(json), self.item_of(json), json) {
            (Some(group), ..) => group.thinned(json),
            (_, Some(item), Json::Array(items)) => {
                items.iter().map(|it| item.thinned(it)).collect()
            }
            _ => json.clone(),
        }
    }

    pub fn item_of(&self, json: &Json) -> Option<&Self> {
        if let Self::Tuple(item, _) | Self::List(item) = self.of(json) { Some(item) } else { None }
    }

    /// What must be [merged](merge) over `old` to give `new`.
    pub fn difference(&self, old: &Json, new: &Json) -> Json {
        if let (Self::Named(item), Json::Object(old), Json::Object(new)) = (self, old, new) {
            let gone =
                old.keys().filter(|name| !new.contains_key(*name)).map(|name| (name, Json::Null));
            let changed = new.iter().filter(|(name, it)| old.get(*name) != Some(it));
            return changed
                .map(|(name, it)| (name, item.difference(old.get(name).unwrap_or(&Json::Null), it)))
                .chain(gone)
                .collect();
        }
        let is_alike = old.is_object() && old.get("type") == new.get("type");
        let Some(group) = self.group_of(new).filter(|_| is_alike) else { return self.thinned(new) };
        let entry = |(key, new): (&String, &Json)| match (old.get(key), group.setting(key)) {
            (Some(old), _) if old == new && key != "type" => None,
            (Some(old), Some(setting)) => Some((key.clone(), setting.form.difference(old, new))),
            _ => Some((key.clone(), new.clone())),
        };
        new.as_object().into_iter().flatten().filter_map(entry).collect()
    }

    /// Whether its widgets can show all of `json`, which a faulty file may have given.
    pub fn can_show(&self, json: &Json) -> bool {
        let keys_hold = |value: Self| {
            let is_key = |json: &Json| {
                let key = key::read(json, |of| value.can_show(of).then_some(()));
                key.is_some_and(|key| key.mix.is_none() || value == Self::Color)
            };
            json.as_array().is_some_and(|keys| keys.iter().all(is_key))
        };
        match (self.of(json), json) {
            (Self::Color, Json::String(hex)) => hex.parse::<motes::effect::Color>().is_ok(),
            (Self::Color, Json::Array(all)) => self.fits(json) && all.iter().all(Json::is_number),
            (Self::Tuple(item, _), Json::Array(all)) if **item == Self::Color => {
                self.fits(json) && all.iter().all(|it| item.can_show(it))
            }
            (Self::Curve(limits), _) => keys_hold(Self::Number(*limits)),
            (Self::Ramp, _) => keys_hold(Self::Color),
            _ => self.fits(json),
        }
    }

    /// What a setting starts as when it is switched on or added.
    pub fn initial(&self) -> Json {
        match self {
            Self::Flag => true.into(),
            Self::Text { example } => example.as_str().into(),
            Self::File { .. } => "".into(),
            Self::Number(Limits { min, max, .. }) => number(1f64.clamp(*min, *max)),
            Self::Color => "#ffffff".into(),
            Self::Expression => "= 1".into(),
            Self::Words(words) => words[0].word.as_str().into(),
            Self::Curve(_) | Self::Ramp | Self::List(_) => json!([]),
            Self::Tuple(item, 3) if matches!(**item, Self::Number(_)) => json!([0, 1, 0]),
            Self::Tuple(item, count) => vec![item.initial(); *count].into(),
            Self::Group(group) => group.filled(&Json::Null),
            Self::Kinds(kinds) => kinds[0].filled(&Json::Null),
            Self::Either(forms) => forms[0].initial(),
            Self::Named(_) | Self::Overrides => json!({}),
        }
    }

    /// Starts a setting that is unset, off or without keys.
    pub fn switch_on(&self, json: &mut Json) {
        match self {
            Self::Curve(_) if json.get(0).is_none() => *json = json!([[0, 1], [1, 1]]),
            Self::Ramp if json.get(0).is_none() => *json = json!([[0, "#ffffff"], [1, "#ffffff"]]),
            _ if json.is_null() || *json == false => *json = self.initial(),
            _ => {}
        }
    }

    /// A setting that was written in another way, in this one. As much as can be is kept.
    pub fn adopt(&self, old: &Json) -> Json {
        let plain = old.get("value").unwrap_or(old);
        match self {
            _ if self.fits(old) => old.clone(),
            Self::Expression => format!("= {}", in_wgsl(old)).into(),
            Self::Tuple(..) if is_expression(old) => self.initial(),
            Self::Group(group) => match group.setting("value") {
                Some(value) => group.filled(&json!({ "value": value.form.adopt(plain) })),
                None => group.adopt(&json!({ "preset": old })),
            },
            Self::Tuple(item, count) if item.fits(old) => vec![old.clone(); *count].into(),
            _ if plain != old => self.adopt(plain),
            _ => old.get(0).map_or_else(|| self.initial(), |first| self.adopt(first)),
        }
    }

    /// Of a value, the way of writing it that has curves.
    pub fn with_curves(&self) -> Option<&Self> {
        let Self::Either(ways) = self else { return None };
        ways.iter()
            .find(|way| matches!(way, Self::Group(group) if group.setting("value").is_some()))
    }

    /// Its name in a menu of the ways to write a setting.
    pub fn title(&self) -> &'static str {
        match self {
            Self::Tuple(_, 2) => "Range",
            Self::Tuple(..) => "Each axis",
            Self::Words(_) => "By name",
            Self::Expression => "Expression",
            Self::Group(group) if group.setting("value").is_some() => "With curves",
            Self::Group(_) => "One by one",
            _ => "Constant",
        }
    }
}

#[cfg(test)]
mod tests;
