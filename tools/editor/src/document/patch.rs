//! Making one change to settings in the part of the text that gives them.

use std::cmp::Reverse;

use serde_json::Value as Json;

use super::syntax::{Container, Member};
use crate::form::{Form, Group};

#[derive(Clone, Copy)]
pub struct Change<'a> {
    /// The settings before and after, spelt out. `None` where there is no such setting.
    old: Option<&'a Json>,
    new: Option<&'a Json>,
    /// The least that a file had to say of them, and has to now. `None` where that is nothing.
    needed_before: Option<&'a Json>,
    needed: Option<&'a Json>,
    /// Neither is known for JSON that is taken as it is.
    form: Option<&'a Form>,
    group: Option<&'a Group>,
    /// Whatever has changed is written out, even if a file shouldn't need it.
    insists: bool,
}

impl<'a> Change<'a> {
    pub fn of(
        group: &'a Group,
        [old, new]: [&'a Json; 2],
        [needed_before, needed]: [Option<&'a Json>; 2],
        insists: bool,
    ) -> Self {
        Self { needed_before, needed, group: Some(group), insists, ..Self::plain(old, new) }
    }

    /// For JSON that is to be in the text exactly.
    pub fn plain(old: &'a Json, new: &'a Json) -> Self {
        let (old, new) = (Some(old), Some(new));
        Self { old, new, needed_before: old, needed: new, form: None, group: None, insists: false }
    }

    fn is_none(&self) -> bool {
        self.old == self.new && self.needed_before == self.needed
    }

    fn with_form(self, form: Option<&'a Form>) -> Self {
        let group = form.zip(self.new).and_then(|(form, new)| form.group_of(new));
        Self { form, group, ..self }
    }

    fn at_key(&self, key: &str) -> Self {
        let [old, new, needed_before, needed] =
            [self.old, self.new, self.needed_before, self.needed].map(|it| it?.get(key));
        let item = if let Some(Form::Named(item)) = self.form { Some(&**item) } else { None };
        let form = item.or(self.group.and_then(|group| group.setting(key)).map(|it| &it.form));
        // What has no form has no defaults, so all of it is needed.
        let is_plain = self.group.is_none() && item.is_none();
        let (needed_before, needed) = if is_plain { (old, new) } else { (needed_before, needed) };
        Self { old, new, needed_before, needed, ..*self }.with_form(form)
    }

    fn at_item(&self, old_index: usize, index: usize) -> Self {
        let [old, needed_before] = [self.old, self.needed_before].map(|it| it?.get(old_index));
        let [new, needed] = [self.new, self.needed].map(|it| it?.get(index));
        let form = self.form.zip(self.new).and_then(|(form, new)| form.item_of(new));
        Self { old, new, needed_before, needed, ..*self }.with_form(form)
    }

    /// What to write in place of all that the text has.
    fn value(&self) -> Json {
        let thinned = |new| self.form.map_or_else(|| Json::clone(new), |form| form.thinned(new));
        self.needed.cloned().or(self.new.map(thinned)).unwrap_or_default()
    }

    pub fn apply(&self, member: &mut Member) {
        let (old, new) = (self.old.unwrap_or(&Json::Null), self.new.unwrap_or(&Json::Null));
        if let Some(object) = member.value.object().filter(|_| !self.is_none()) {
            if new.is_object() {
                return self.apply_to_object(object, &[]);
            }
            // `{ "value": 2 }` is spelt out as 2.
            if let Some(value) = object.get("value").filter(|_| !old.is_object() && old != new) {
                return Self { needed_before: self.old, needed: self.new, ..*self }.apply(value);
            }
        }
        match (member.value.list(), old.as_array(), new.as_array()) {
            _ if old == new => {}
            (Some(list), Some(old), Some(new)) if list.members.len() == old.len() => {
                self.apply_to_list(list, old, new)
            }
            (Some(_), _, Some(_)) => {
                Change::plain(&member.value.to_json(), &self.value()).apply(member)
            }
            _ => member.replace(self.value()),
        }
    }

    pub fn apply_to_object(&self, object: &mut Container, but_for: &[&str]) {
        let keys_of = |json: Option<&'a Json>| json.and_then(Json::as_object).into_iter().flatten();
        let order: Vec<_> = keys_of(self.needed).map(|(key, _)| key.as_str()).collect();
        keys_of(self.old).for_each(|(key, _)| self.follow_renaming(object, key));
        let written: Vec<_> = object.members.iter().map(|it| it.key().to_owned()).collect();
        let mut keys: Vec<&str> = written.iter().map(String::as_str).collect();
        for key in order.iter().copied().chain(keys_of(self.new).map(|(key, _)| key.as_str())) {
            if !keys.contains(&key) {
                keys.push(key);
            }
        }
        for key in keys.into_iter().filter(|key| !but_for.contains(key)) {
            let change = self.at_key(key);
            match (object.get(key), change.needed, change.old.zip(change.new)) {
                _ if change.is_none() => {}
                (Some(member), ..) => {
                    let is_kept = change.apply_and_keep(member);
                    if !is_kept {
                        object.remove(key);
                    }
                }
                (None, Some(needed), _) => insert(object, key, needed.clone(), &order),
                (None, None, Some((old, new))) if self.insists || (key == "type" && old != new) => {
                    let value = change.form.map_or(new.clone(), |it| it.difference(old, new));
                    insert(object, key, value, &order);
                }
                _ => {}
            }
        }
    }

    /// A misspelt key that was put right keeps its place and its comments.
    fn follow_renaming(&self, object: &mut Container, key: &str) {
        let Change { old: Some(value), new: None, .. } = self.at_key(key) else { return };
        let Some(settings) = self.group.map(|group| &group.settings) else { return };
        if self.at_key("type").old != self.at_key("type").new {
            return;
        }
        let heir = settings.iter().find(|setting| {
            let Change { old, new, .. } = self.at_key(&setting.key);
            let filled = setting.form.filled(value);
            let gives = |new: &Json| *new == filled || setting.form.thinned(new) == *value;
            old != new && new.is_some_and(gives) && object.find(&setting.key).is_none()
        });
        if let Some((heir, member)) = heir.zip(object.get(key)) {
            member.rename(&heir.key);
        }
    }

    /// A key that an edit has made needless goes, unless there is more of the user's to it.
    fn apply_and_keep(&self, member: &mut Member) -> bool {
        let (Some(old), Some(new)) = (self.old.or(self.new), self.new) else { return false };
        self.apply(member);
        if self.needed.is_some() || self.insists || old == new || member.has_comments() {
            return true;
        }
        let is_tag = member.key() == "type";
        let has_more = |it: &mut Container| it.members.iter().any(|it| it.key() != "type");
        is_tag || (new.is_object() && member.value.object().is_some_and(has_more))
    }

    fn apply_to_list(&self, list: &mut Container, old: &[Json], new: &[Json]) {
        let member = |(index, origin): (usize, Option<usize>)| {
            let change = self.at_item(origin.unwrap_or(usize::MAX), index);
            // A list replaces an inherited one, so each item is needed.
            let value = change.value();
            let Some(origin) = origin else { return (None, Member::new(None, value)) };
            let mut member = list.members[origin].clone();
            if change.old != change.new {
                Change { needed: Some(&value), ..change }.apply(&mut member);
            }
            (Some(origin), member)
        };
        let members = origins(old, new).into_iter().enumerate().map(member).collect();
        list.arrange(members);
    }
}

/// Puts the key after the one that comes before it in `order`, or else before the one after it.
fn insert(object: &mut Container, key: &str, value: Json, order: &[&str]) {
    let (earlier, later) =
        order.split_at(order.iter().position(|it| *it == key).unwrap_or(order.len()));
    let after = earlier.iter().rev().find_map(|it| object.find(it)).map(|index| index + 1);
    let before = later.iter().filter_map(|it| object.find(it)).min();
    let index = after.or(before).unwrap_or(object.members.len());
    object.insert(index, Member::new(Some(key), value));
}

/// For each item of `new`, the item of `old` that it most likely was.
fn origins(old: &[Json], new: &[Json]) -> Vec<Option<usize>> {
    let is_same_length = old.len() == new.len();
    if is_same_length && old.iter().all(Json::is_number) {
        return (0..old.len()).map(Some).collect();
    }
    let likeness = |from: usize, to: usize| match (&old[from], &new[to]) {
        (a, b) if a == b => Some(usize::MAX),
        (Json::Object(a), Json::Object(b)) if a.get("type") == b.get("type") => {
            Some(a.iter().filter(|(key, it)| b.get(*key) == Some(it)).count())
        }
        (Json::Object(_), _) => (from == to).then_some(0),
        // Keys of a curve that have the same time.
        (a, b) if a.get(0).is_some() && a.get(0) == b.get(0) => Some(1),
        _ => (is_same_length && from == to).then_some(0),
    };
    let all = (0..old.len()).flat_map(|from| (0..new.len()).map(move |to| (from, to)));
    let mut pairs: Vec<_> =
        all.filter_map(|(from, to)| Some((likeness(from, to)?, from, to))).collect();
    pairs.sort_by_key(|&(likeness, from, to)| (Reverse(likeness), from.abs_diff(to)));
    let (mut origins, mut is_taken) = (vec![None; new.len()], vec![false; old.len()]);
    for (_, from, to) in pairs {
        if origins[to].is_none() && !std::mem::replace(&mut is_taken[from], true) {
            origins[to] = Some(from);
        }
    }
    origins
}
