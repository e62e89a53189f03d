//! Changes to the list of emitters, which keep the names that refer to them right.

use serde_json::{Value as Json, json};

use super::carry::{Reach, carry};
use super::{Document, State, pointer};
use crate::form::emitter_form;

impl Document {
    pub fn emitters(&self) -> &[Json] {
        self.settings()["emitters"].as_array().map_or(&[], Vec::as_slice)
    }

    /// An emitter without a name is known by its place.
    pub fn names(&self) -> Vec<String> {
        let name = |(index, emitter): (usize, &Json)| match emitter["name"].as_str() {
            None | Some("") => format!("emitter{index}"),
            Some(name) => name.into(),
        };
        self.emitters().iter().enumerate().map(name).collect()
    }

    /// For each emitter, the one that it is a sub-emitter of.
    pub fn parents(&self) -> Vec<Option<usize>> {
        let names = self.names();
        let parent = |emitter: &Json| {
            let emission = Some(&emitter["emission"]).filter(|it| !it["on"].is_null())?;
            names.iter().position(|name| emission["of"] == **name)
        };
        self.emitters().iter().map(parent).collect()
    }

    /// These emitters and all that descend from them, in order.
    pub fn families_of(&self, heads: &[usize]) -> Vec<usize> {
        let parents = self.parents();
        let line =
            |index| std::iter::successors(Some(index), |&it| parents[it]).take(parents.len());
        (0..parents.len()).filter(|&index| line(index).any(|it| heads.contains(&it))).collect()
    }

    /// Adds one that shows at once, and returns its index.
    pub fn add_emitter(&mut self, parent: Option<usize>) -> usize {
        let emitter = match parent {
            None => json!({
                "name": self.unused_name("emitter"),
                "emission": { "rate": 50 },
                "lifetime": 2,
                "launch": { "spread": 20, "speed": 2 },
            }),
            Some(parent) => json!({
                "name": self.unused_name("child"),
                "emission": { "on": "death", "of": self.names()[parent], "count": 5 },
                "launch": { "spread": 180, "speed": 1 },
            }),
        };
        self.push(emitter_form().filled(&emitter), None);
        self.emitters().len() - 1
    }

    /// Copies them with their sub-emitters, and returns the indices of the copies.
    pub fn duplicate(&mut self, heads: &[usize]) -> Vec<usize> {
        let (names, parents, originals) = (self.names(), self.parents(), self.families_of(heads));
        let first = names.len();
        for &original in &originals {
            let mut copy = self.emitters()[original].clone();
            copy["name"] = self.unused_name(&names[original]).into();
            self.push(copy, self.state().origins[original]);
        }
        let names = self.names();
        for (copy, &original) in (first..).zip(&originals) {
            if let Some(place) = originals.iter().position(|&it| Some(it) == parents[original]) {
                self.emitters_mut()[copy]["emission"]["of"] = names[first + place].as_str().into();
            }
        }
        (first..)
            .zip(&originals)
            .filter(|(_, it)| heads.contains(it))
            .map(|(copy, _)| copy)
            .collect()
    }

    /// Removes them with their sub-emitters.
    pub fn delete(&mut self, heads: &[usize]) {
        let names = self.pin_names();
        for index in self.families_of(heads).into_iter().rev() {
            self.emitters_mut().remove(index);
            self.history.present.origins.remove(index);
            for overrides in self.tiers_emitters() {
                overrides.retain(|emitter| emitter["name"] != names[index]);
            }
            for heir in self.emitters_mut().iter_mut().filter(|it| it["extends"] == names[index]) {
                heir["extends"].take();
            }
        }
    }

    pub fn swap(&mut self, first: usize, second: usize) {
        self.pin_names();
        self.emitters_mut().swap(first, second);
        self.history.present.origins.swap(first, second);
    }

    /// Moves one to the place of another.
    pub fn reorder(&mut self, from: usize, to: usize) {
        (from..to).for_each(|index| self.swap(index, index + 1));
        (to..from).rev().for_each(|index| self.swap(index, index + 1));
    }

    /// The others that an emitter can extend without making a loop.
    pub fn possible_parents(&self, index: usize) -> Vec<String> {
        let names = self.names();
        let parent = |&heir: &usize| {
            names.iter().position(|name| self.emitters()[heir]["extends"] == **name)
        };
        let descends = |other: usize| {
            std::iter::successors(Some(other), parent).take(names.len()).any(|it| it == index)
        };
        (0..names.len())
            .filter(|&other| !descends(other))
            .map(|other| names[other].clone())
            .collect()
    }

    pub fn rename(&mut self, index: usize, name: &str) -> Result<(), String> {
        let (names, name) = (self.names(), name.trim());
        if name.is_empty() {
            return Err("An emitter's name can't be empty.".into());
        }
        if name != names[index] && names.iter().any(|taken| taken == name) {
            return Err(format!("Another emitter is called `{name}`."));
        }
        let follow = |reference: Option<&mut Json>| {
            reference
                .into_iter()
                .filter(|it| **it == names[index])
                .for_each(|it| *it = name.into());
        };
        for emitter in self.emitters_mut() {
            ["/emission/of", "/extends"].into_iter().for_each(|it| follow(emitter.pointer_mut(it)));
        }
        self.tiers_emitters().flatten().for_each(|emitter| follow(emitter.get_mut("name")));
        self.emitters_mut()[index]["name"] = name.into();
        Ok(())
    }

    /// Makes `edited` of the first of these emitters, and the same change in the rest and in the
    /// emitters that extend them. Names stay as they are.
    pub fn edit_emitters(&mut self, indices: &[usize], mut edited: Json) {
        // What an heir gets from a faulty emitter is only known once the library can read that.
        let is_by_text = indices.iter().any(|&index| self.is_faulty_parent(index))
            && self.state().text().map(|text| self.set_text(text)).is_ok();
        let before = self.emitters().to_vec();
        let Some(old) = indices.first().map(|&first| &before[first]) else { return };
        edited["name"] = old["name"].clone();
        for &index in &indices[1..] {
            carry(old, &edited, &mut self.emitters_mut()[index], Reach::Always);
        }
        self.emitters_mut()[indices[0]] = edited;
        if is_by_text && let Ok(text) = self.state().text_with_edits_of(indices) {
            return self.set_text(text);
        }

        let (names, mut changed) = (self.names(), indices.to_vec());
        for next in 0.. {
            let Some(&parent) = changed.get(next) else { break };
            let new = self.emitters()[parent].clone();
            for (index, heir) in self.emitters_mut().iter_mut().enumerate() {
                if heir["extends"] == names[parent] && !changed.contains(&index) {
                    carry(&before[parent], &new, heir, Reach::WhereAlike);
                    changed.push(index);
                }
            }
        }
    }

    pub fn emitters_mut(&mut self) -> &mut Vec<Json> {
        self.settings_mut()["emitters"].as_array_mut().expect("a document has a list of emitters")
    }

    fn is_faulty_parent(&self, index: usize) -> bool {
        let State { source, origins, .. } = self.state();
        let at = pointer::of_emitter(origins[index]);
        origins[index].is_some()
            && source.faults.iter().any(|fault| fault.is_under(&at))
            && self.emitters().iter().any(|heir| heir["extends"] == self.names()[index])
    }

    pub(super) fn push(&mut self, emitter: Json, origin: Option<usize>) {
        self.emitters_mut().push(emitter);
        self.history.present.origins.push(origin);
    }

    /// A name seeds an emitter's random numbers, so it mustn't change with the emitter's place.
    fn pin_names(&mut self) -> Vec<String> {
        let names = self.names();
        for (emitter, name) in self.emitters_mut().iter_mut().zip(&names) {
            if emitter["name"] == "" {
                emitter["name"] = name.as_str().into();
            }
        }
        names
    }

    fn tiers_emitters(&mut self) -> impl Iterator<Item = &mut Vec<Json>> {
        let tiers = self.settings_mut()["quality"].as_object_mut().into_iter().flatten();
        tiers.filter_map(|(_, tier)| tier.get_mut("emitters")?.as_array_mut())
    }

    pub(super) fn unused_name(&self, like: &str) -> String {
        let (names, stem) =
            (self.names(), like.trim_end_matches(|c: char| c.is_ascii_digit() || c == ' '));
        let numbered = (2..).map(|count| format!("{stem} {count}"));
        let mut candidates = [like.to_owned()].into_iter().chain(numbered);
        candidates.find(|name| !names.contains(name)).expect("there are endless candidates")
    }
}
