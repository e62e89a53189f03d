//! A row for each setting, and under it the rows of its parts.

mod color;
mod controls;
mod curve;
mod fields;
mod keys;
mod named;
mod ramp;
mod row;
mod sections;
mod stray;
mod thumbnail;

use egui::{Button, RichText, Ui};
use motes::effect::Assets;
use serde_json::Value as Json;

pub use self::color::edit as edit_color;
pub use self::fields::{drag, typed};
pub use self::keys::drop_pick;
use self::row::Row;
use crate::fault::Fault;
use crate::form::{Form, Group, Setting};

pub struct Inspector<'a> {
    /// Where in the document the edited settings are.
    pub root: String,
    /// The same settings of the other selected emitters.
    pub others: Vec<&'a Json>,
    pub emitter_names: &'a [String],
    pub assets: &'a Assets,
    pub faults: &'a [Fault],
    /// The pointer of a fault to scroll to.
    pub wanted_fault: Option<String>,
    /// Only settings whose key has this in it are shown.
    pub filter: &'a str,
    /// Set when the user asks to pick a file.
    pub wanted_file: Option<WantedFile>,
}

#[derive(Clone)]
pub struct WantedFile {
    /// From the root of the edited settings.
    pub pointer: String,
    pub extensions: Vec<String>,
}

enum Rearrangement {
    Remove(usize),
    Raise(usize),
}

impl Inspector<'_> {
    pub fn emitter(&mut self, ui: &mut Ui, group: &Group, json: &mut Json) {
        self.strays(ui, None, group, json);
        for (title, settings) in sections::of(group) {
            let is_several = !self.others.is_empty();
            let is_shown = |setting: &&Setting| {
                !(is_several && setting.key == "name")
                    && self.is_wanted(setting, &json[&setting.key])
            };
            let settings: Vec<_> = settings.into_iter().filter(is_shown).collect();
            if !settings.is_empty() {
                ui.add_space(6.0);
                ui.label(RichText::new(title.to_uppercase()).small().strong());
                settings.into_iter().for_each(|setting| self.setting(ui, None, setting, json));
            }
        }
    }

    pub fn settings<'s>(
        &mut self,
        ui: &mut Ui,
        settings: impl Iterator<Item = &'s Setting>,
        json: &mut Json,
    ) {
        settings.for_each(|setting| self.setting(ui, None, setting, json));
    }

    fn is_wanted(&self, setting: &Setting, json: &Json) -> bool {
        setting.key.contains(self.filter) || mentions(json, self.filter)
    }

    fn setting(&mut self, ui: &mut Ui, parent: Option<&Row>, setting: &Setting, group: &mut Json) {
        let json = &mut group[&setting.key];
        let is_found = parent.is_some_and(|parent| parent.is_found);
        if is_found || self.is_wanted(setting, json) {
            let mut row = Row::of_setting(parent, setting);
            row.is_found = is_found || setting.key.contains(self.filter);
            self.row(ui, &row, json, |_| {});
        }
    }

    fn row(&mut self, ui: &mut Ui, row: &Row, json: &mut Json, buttons: impl FnOnce(&mut Ui)) {
        let is_open = ui.push_id(&row.pointer, |ui| self.header(ui, row, json, buttons)).inner;
        let has_items = row.form.item_of(json).is_some() || matches!(row.form, Form::Named(_));
        let shows_rows = is_open && (row.form.group_of(json).is_some() || has_items);
        self.causes(ui, Some(row), &row.pointer, !shows_rows);
        if is_open {
            self.parts(ui, row, json);
        }
    }

    fn parts(&mut self, ui: &mut Ui, row: &Row, json: &mut Json) {
        if let Some(group) = row.form.group_of(json) {
            self.strays(ui, Some(row), group, json);
            return group.settings.iter().for_each(|it| self.setting(ui, Some(row), it, json));
        }
        match (row.form.of(json), json) {
            (Form::Tuple(item, _), Json::Array(items)) => {
                let before = items.clone();
                for (index, json) in items.iter_mut().enumerate() {
                    self.row(ui, &row.component(index, before.len(), item), json, |_| {});
                }
                controls::follow_link(ui, row, &before, items);
            }
            (Form::List(item), Json::Array(items)) => self.items(ui, row, item, items),
            (Form::Named(item), Json::Object(entries)) => self.entries(ui, row, item, entries),
            (Form::Curve(limits), json) => {
                row.wide(ui, |ui| keys::edit(ui, &row.name(), json, curve::Plot::new(*limits)))
            }
            (Form::Ramp, json) => row.wide(ui, |ui| keys::edit(ui, &row.name(), json, ramp::Strip)),
            (Form::Overrides, json) => row.wide(ui, |ui| fields::overrides(ui, &row.name(), json)),
            (Form::Text { .. }, json) => row.wide(ui, |ui| fields::passage(ui, &row.name(), json)),
            _ => {}
        }
    }

    fn items(&mut self, ui: &mut Ui, list: &Row, form: &Form, items: &mut Vec<Json>) {
        let mut asked = None;
        for (index, json) in items.iter_mut().enumerate() {
            let row = list.item(index, form, json);
            self.row(ui, &row, json, |ui| {
                let mut button = |is_enabled, icon, verb| {
                    let button = ui.add_enabled(is_enabled, Button::new(icon).frame(false));
                    button
                        .accessible_name(format!("{verb} {}", row.name()))
                        .on_hover_text(verb)
                        .clicked()
                };
                if button(true, "🗑", "Remove") {
                    asked = Some(Rearrangement::Remove(index));
                }
                if button(index > 0, "⬆", "Raise") {
                    asked = Some(Rearrangement::Raise(index));
                }
            });
        }
        match asked {
            Some(Rearrangement::Remove(index)) => drop(items.remove(index)),
            Some(Rearrangement::Raise(index)) => items.swap(index - 1, index),
            None => {}
        }
    }
}

fn mentions(json: &Json, filter: &str) -> bool {
    match json {
        Json::Array(items) => items.iter().any(|item| mentions(item, filter)),
        Json::Object(object) => {
            object.iter().any(|(key, it)| key.contains(filter) || mentions(it, filter))
        }
        _ => false,
    }
}
