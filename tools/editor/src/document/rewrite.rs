//! The source's text with the edits made in it, and nothing else changed.
//!
//! The library says which keys a file needs. Those that it needs anew, or whose settings have
//! changed, are written into the text. The result is read back, since a key that the user wrote and
//! didn't touch can still be wrong now, as in an emitter that follows its sibling.

use serde_json::{Value as Json, json};

use super::patch::Change;
use super::pointer;
use super::source::{Source, places, spelt_out};
use super::state::State;
use super::syntax::{Member, Syntax};
use crate::fault::Fault;
use crate::form::{effect_form, emitter_form, merge};

/// A correction to one emitter can call for one in those that extend it.
const MOST_CORRECTIONS: usize = 8;

/// A state's settings, and the least that a file must say to give them.
#[derive(Clone)]
struct Outline {
    settings: Json,
    /// All but the emitters.
    head: Json,
    /// For each emitter. One that is inherited as it is has none.
    entries: Vec<Option<Json>>,
}

impl State {
    pub fn text(&self) -> Result<String, Fault> {
        let (source, start) = (&*self.source, Self::of(self.source.clone()));
        if *self == start || !source.has_settings {
            return Ok(source.text.clone());
        }
        let (old, new) = (Outline::of(&start)?, Outline::of(self)?);
        let read = |text| Source::read(text, &source.folder);
        let wanted = read(new.file().to_string());
        let is_right = |it: &Source| {
            it.settings == wanted.settings && it.faults.is_empty() == wanted.faults.is_empty()
        };

        // With a parent, the text may list emitters in another order than they have.
        let is_in_order = self.origins.iter().is_sorted_by_key(|it| it.unwrap_or(usize::MAX));
        for keeps_order in [is_in_order, false] {
            let edit =
                Edit { old: &old, new: &new, origins: &self.origins, keeps_order, insists: false };
            let mut got = read(edit.applied_to(source));
            // What a parent that has changed meanwhile gives is no mistake of the edit.
            if is_right(&got) || wanted.effect.is_none() || source.renewed().is_some() {
                return Ok(got.text);
            }
            for _ in 0..MOST_CORRECTIONS {
                if got.effect.is_none() || names(&got.settings) != names(&wanted.settings) {
                    break;
                }
                let [mut old, new] = [&got, &wanted]
                    .map(|it| Outline { settings: it.settings.clone(), ..new.clone() });
                old.entries.fill(None);
                let origins: Vec<_> = (0..new.entries.len()).map(Some).collect();
                let edit = Edit {
                    old: &old,
                    new: &new,
                    origins: &origins,
                    keeps_order: true,
                    insists: true,
                };
                got = read(edit.applied_to(&got));
                if is_right(&got) {
                    return Ok(got.text);
                }
            }
        }
        // The least that the file must say is always right, though keys at their defaults go.
        let mut file = new.file();
        let got = read(edited(&source.text, |json| {
            json.get("$schema").into_iter().for_each(|it| file["$schema"] = it.clone());
            *json = file;
        }));
        if is_right(&got) {
            return Ok(got.text);
        }
        Err(got.faults.into_iter().next().unwrap_or(Fault::new("No text gives these settings.")))
    }

    /// The text with the edits of these emitters alone, whatever that makes of their heirs.
    pub(super) fn text_with_edits_of(&self, emitters: &[usize]) -> Result<String, Fault> {
        let (old, mut new) = (Outline::of(&Self::of(self.source.clone()))?, Outline::of(self)?);
        for index in (0..old.entries.len()).filter(|index| !emitters.contains(index)) {
            new.entries[index].clone_from(&old.entries[index]);
        }
        let origins = &self.origins;
        Ok(Edit { old: &old, new: &new, origins, keeps_order: true, insists: false }
            .applied_to(&self.source))
    }
}

/// The text with the change that `edit` makes to its JSON. Text that is no JSON stays as it is.
pub fn edited(text: &str, edit: impl FnOnce(&mut Json)) -> String {
    let Some(mut syntax) = Syntax::parse(text) else { return text.into() };
    let old = syntax.root.to_json();
    let mut new = old.clone();
    edit(&mut new);
    if let Some(root) = syntax.root.object().filter(|_| new != old) {
        Change::plain(&old, &new).apply_to_object(root, &[]);
        return syntax.to_string();
    }
    text.into()
}

fn names(settings: &Json) -> Vec<&Json> {
    settings["emitters"].as_array().into_iter().flatten().map(|it| &it["name"]).collect()
}

impl Outline {
    fn of(state: &State) -> Result<Self, Fault> {
        let mut sifted = state.sift(Ok);
        let effect = sifted.result.ok_or_else(|| sifted.faults.pop().unwrap_or_default())?;
        let mut head = json!(effect);
        let entry = |place: Option<usize>| Some(head["emitters"][place?].clone());
        let entries = places(&effect, &head).into_iter().map(entry).collect();
        head.as_object_mut().map(|it| it.shift_remove("emitters"));
        state.source.unread.iter().for_each(|(key, json)| head[key] = json.clone());

        let mut outline = Self { settings: spelt_out(&effect), head, entries };
        for (emitter, key) in sifted.aside.iter().map(|it| pointer::setting(it)) {
            outline.put_back(state, emitter, &key);
        }
        Ok(outline)
    }

    /// Adds a setting that is at fault, which the library knows nothing of.
    fn put_back(&mut self, state: &State, emitter: Option<usize>, key: &str) {
        let (group, whole, sound, written) = match emitter {
            Some(index) => {
                let sound = &mut self.settings["emitters"][index];
                let entry =
                    self.entries[index].get_or_insert_with(|| json!({ "name": sound["name"] }));
                (emitter_form(), &state.settings["emitters"][index], sound, entry)
            }
            None => (effect_form(), &state.settings, &mut self.settings, &mut self.head),
        };
        if sound.get(key) != whole.get(key) {
            let form = group.setting(key).map(|it| &it.form);
            let difference =
                form.map_or(whole[key].clone(), |it| it.difference(&sound[key], &whole[key]));
            merge(&mut written[key], &difference);
            sound[key] = whole[key].clone();
        }
    }

    fn file(&self) -> Json {
        let mut file = self.head.clone();
        file["emitters"] = self.entries.iter().flatten().cloned().collect();
        file
    }
}

struct Edit<'a> {
    old: &'a Outline,
    new: &'a Outline,
    origins: &'a [Option<usize>],
    keeps_order: bool,
    /// As in [`Change`].
    insists: bool,
}

impl Edit<'_> {
    fn applied_to(&self, source: &Source) -> String {
        let Some(mut syntax) = Syntax::parse(&source.text) else { return source.text.clone() };
        let Some(root) = syntax.root.object() else { return source.text.clone() };
        let (old, new, insists) = (self.old, self.new, self.insists);
        let (settings, written) = ([&old.settings, &new.settings], [&old.head, &new.head]);
        Change::of(effect_form(), settings, written.map(Some), insists)
            .apply_to_object(root, &OWN_KEYS);

        if names(&old.settings) != names(&new.settings) {
            for key in ["omit", "order"] {
                match (root.get(key), new.head.get(key)) {
                    (Some(member), Some(names)) => {
                        Change::plain(&member.value.to_json(), names).apply(member)
                    }
                    (None, Some(names)) => {
                        let index = root.find("emitters").unwrap_or(root.members.len());
                        root.insert(index, Member::new(Some(key), names.clone()));
                    }
                    (Some(member), None) if member.has_comments() => member.replace(json!([])),
                    (_, None) => root.remove(key),
                }
            }
        }
        let listed = root.get("emitters").and_then(|it| it.value.list());
        let entries = self.entries(listed.as_ref().map_or(&[], |it| &it.members), &source.places);
        match listed {
            Some(list) => list.arrange(entries),
            None if entries.is_empty() && new.head.get("extends").is_some() => {}
            None => {
                let list = entries.iter().map(|(_, entry)| entry.value.to_json()).collect();
                root.insert(root.members.len(), Member::new(Some("emitters"), list));
            }
        }
        syntax.to_string()
    }

    fn entries(&self, listed: &[Member], places: &[Option<usize>]) -> Vec<(Option<usize>, Member)> {
        let mut entries = Vec::new();
        for (index, (&origin, needed)) in self.origins.iter().zip(&self.new.entries).enumerate() {
            let Some((origin, place)) = origin.and_then(|it| Some((it, places[it]?))) else {
                entries.extend(needed.clone().map(|json| (None, Member::new(None, json))));
                continue;
            };
            let mut entry = listed[place].clone();
            let settings =
                [&self.old.settings["emitters"][origin], &self.new.settings["emitters"][index]];
            // The name of an inherited emitter is needed for as long as it has an entry.
            let named = settings.map(|it| json!({ "name": it["name"] }));
            let written = [
                self.old.entries[origin].as_ref().or(Some(&named[0])),
                needed.as_ref().or(Some(&named[1])),
            ];
            if let Some(object) = entry.value.object() {
                Change::of(emitter_form(), settings, written, self.insists)
                    .apply_to_object(object, &[]);
            }
            let is_copy = entries.iter().any(|(it, _)| *it == Some(place));
            entries.push((Some(place).filter(|_| !is_copy), entry));
        }
        if self.keeps_order && !entries.iter().filter_map(|(place, _)| *place).is_sorted() {
            entries.sort_by_key(|(place, _)| place.unwrap_or(usize::MAX));
        }
        entries
    }
}

/// The keys that [`Edit`] looks after itself.
const OWN_KEYS: [&str; 3] = ["omit", "order", "emitters"];
