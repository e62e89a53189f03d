//! Every setting, kind and option that an emitter or an effect can have, to search and to add from.

use serde_json::Value as Json;

use super::schema::synonyms;
use super::{Form, Group, Setting};

pub struct Entry {
    /// As in the schema's synonyms: `:` goes before a `type`, and `=` before an option.
    pub path: String,
    pub help: &'static str,
    steps: Vec<Step>,
}

#[derive(Clone, Copy)]
enum Step {
    Key(&'static Setting),
    Kind(&'static Group),
    Word(&'static str),
}

pub fn of(settings: impl IntoIterator<Item = &'static Setting>) -> Vec<Entry> {
    let (root, mut all) = (Entry { path: String::new(), help: "", steps: Vec::new() }, Vec::new());
    settings.into_iter().for_each(|setting| root.list_key(setting, &mut all));
    all
}

/// The entries that have all the words of `query`, the best first.
pub fn search<'a>(entries: &'a [Entry], query: &str) -> Vec<&'a Entry> {
    let query = query.to_lowercase();
    let words: Vec<_> =
        query.split(|it: char| !it.is_alphanumeric()).filter(|it| !it.is_empty()).collect();
    let mut found: Vec<_> =
        entries.iter().filter_map(|entry| Some((entry.rank(&words)?, entry))).collect();
    found.sort_by_key(|(rank, entry)| (*rank, entry.steps.len()));
    found.into_iter().map(|(_, entry)| entry).collect()
}

impl Entry {
    fn child(&self, mark: &str, name: &str, help: &'static str, step: Step) -> Self {
        let mark = if self.path.is_empty() { "" } else { mark };
        Self {
            path: format!("{}{mark}{name}", self.path),
            help,
            steps: [&self.steps[..], &[step]].concat(),
        }
    }

    fn list_key(&self, setting: &'static Setting, all: &mut Vec<Self>) {
        self.child(".", &setting.key, &setting.help, Step::Key(setting)).list(&setting.form, all);
    }

    fn list(self, form: &'static Form, all: &mut Vec<Self>) {
        let place = all.len();
        self.list_parts(form, all);
        all.insert(place, self);
    }

    fn list_parts(&self, form: &'static Form, all: &mut Vec<Self>) {
        match form {
            // Every value has the same parts, and only its curves are looked for by the value's name.
            Form::Group(group)
                if group.setting("value").is_some_and(|it| it.range.is_none())
                    && group.setting("over_emitter").is_some() =>
            {
                let curves = group
                    .settings
                    .iter()
                    .filter(|it| matches!(it.form, Form::Curve(_) | Form::Ramp));
                curves.for_each(|setting| self.list_key(setting, all));
            }
            Form::Group(group) => {
                group.settings.iter().for_each(|setting| self.list_key(setting, all))
            }
            Form::Kinds(kinds) => kinds.iter().for_each(|kind| {
                let entry = self.child(
                    ":",
                    kind.tag.as_deref().unwrap_or_default(),
                    &kind.help,
                    Step::Kind(kind),
                );
                let place = all.len();
                kind.settings.iter().for_each(|setting| entry.list_key(setting, all));
                all.insert(place, entry);
            }),
            Form::Words(words) => all.extend(
                words.iter().map(|it| self.child("=", &it.word, &it.help, Step::Word(&it.word))),
            ),
            Form::List(item) => self.list_parts(item, all),
            Form::Either(ways) => ways.iter().for_each(|way| self.list_parts(way, all)),
            _ => {}
        }
    }

    pub fn depth(&self) -> usize {
        self.steps.len()
    }

    pub fn title(&self) -> String {
        self.path.replace(['.', ':', '='], " › ").replace('_', " ")
    }

    /// Lower is better. A setting of that name comes before a synonym, and that before a kind or an option.
    fn rank(&self, words: &[&str]) -> Option<u8> {
        let (whole, path) = (words.concat(), self.path.replace('_', ""));
        let name = path.rsplit(['.', ':', '=']).next().unwrap_or_default();
        let others = synonyms()
            .find(|(path, _)| *path == self.path)
            .map(|it| it.1.replace('_', ""))
            .unwrap_or_default();
        let has_all = |text: &str| words.iter().all(|word| text.contains(word));
        let ranks = [
            name == whole && self.steps.len() == 1,
            others.split(' ').any(|it| it == whole),
            name == whole,
            name.starts_with(&whole) || others.split(' ').any(|it| it.starts_with(&whole)),
            has_all(&path) && words.iter().any(|word| name.contains(word)),
            has_all(&format!("{name} {others} {}", self.help.to_lowercase())),
        ];
        ranks.iter().position(|&holds| holds).map(|rank| rank as u8)
    }

    /// Switches on, adds and chooses whatever it takes for this to be there. Returns its pointer.
    pub fn put_in(&self, mut json: &mut Json) -> String {
        let (mut pointer, mut form) = (String::new(), &Form::Overrides);
        for (index, &step) in self.steps.iter().enumerate() {
            if let (Form::List(item), Json::Array(items)) = (form, &mut *json) {
                let (fresh, is_new) = match step {
                    Step::Kind(kind) => (kind.filled(&Json::Null), index + 1 == self.steps.len()),
                    _ => (item.initial(), matches!(self.steps.last(), Some(Step::Word(_)))),
                };
                let known = items
                    .iter()
                    .rposition(|it| it.get("type") == fresh.get("type"))
                    .filter(|_| !is_new);
                let place = known.unwrap_or_else(|| (items.len(), items.push(fresh)).0);
                (pointer, form) = (format!("{pointer}/{place}"), item);
                json = &mut json[place];
            }
            match step {
                Step::Key(setting) => {
                    if !json.is_object() {
                        let has_key = |way: &&Form| matches!(way, Form::Group(it) if it.setting(&setting.key).is_some());
                        let ways = if let Form::Either(ways) = form { &ways[..] } else { &[] };
                        *json = ways.iter().find(has_key).unwrap_or(form).adopt(json);
                    }
                    setting.switch_on(json);
                    (pointer, form, json) = (
                        format!("{pointer}/{}", setting.key),
                        &setting.form,
                        &mut json[&setting.key],
                    );
                }
                Step::Kind(kind) if form.group_of(json) != Some(kind) => *json = kind.adopt(json),
                Step::Kind(_) => {}
                Step::Word(word) => *json = word.into(),
            }
        }
        pointer
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::form::emitter_form;

    #[test]
    fn every_synonym_leads_to_an_entry_and_every_entry_can_be_put_in() {
        let entries = of(&emitter_form().settings);
        for (path, _) in synonyms() {
            assert!(entries.iter().any(|entry| entry.path == path), "{path}");
        }
        for entry in &entries {
            let mut emitter = emitter_form().filled(&json!({}));
            let pointer = entry.put_in(&mut emitter);
            assert!(emitter.pointer(&pointer).is_some_and(|it| !it.is_null()), "{}", entry.path);
        }
    }

    #[test]
    fn the_best_match_comes_first() {
        let entries = of(&emitter_form().settings);
        let cases = [
            ("gravity", "forces:gravity"),
            ("alpha", "alpha"),
            ("opacity", "alpha"),
            ("loop", "emission.period"),
            ("Size over lifetime", "size.over_life"),
            ("color over life", "color.over_life"),
            ("turb", "forces:turbulence"),
            ("additive", "material.additive"),
            ("drag wind", "forces:drag.wind"),
        ];
        for (query, path) in cases {
            assert_eq!(search(&entries, query)[0].path, path);
        }
    }
}
