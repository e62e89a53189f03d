//! A row for each setting that is in use, and under it the rows of its parts.

mod color;
mod controls;
mod curve;
pub mod curve_panel;
mod fields;
mod keys;
mod named;
mod ramp;
mod row;
mod search;
pub mod sections;
mod stray;
pub mod thumbnail;

use std::collections::BTreeSet;

use egui::{Button, Response, RichText, Ui};
use motes::effect::Assets;
use serde_json::Value as Json;

pub use self::color::edit as edit_color;
pub use self::fields::{drag, typed};
pub use self::keys::drop_pick;
use self::row::Row;
pub use self::search::Search;
use crate::fault::Fault;
use crate::form::{Form, Group, Setting};
use crate::reorder;

pub struct Inspector<'a> {
    /// Where in the document the edited settings are.
    pub root: String,
    /// The same settings of the other selected emitters.
    pub others: Vec<&'a Json>,
    /// What the settings differ from, if not from their defaults.
    pub baseline: Option<&'a Json>,
    pub emitter_names: &'a [String],
    pub assets: &'a Assets,
    pub faults: &'a [Fault],
    /// The rows that have been added or used. They stay, so that none vanishes as it is dragged through its default.
    pub revealed: &'a mut BTreeSet<String>,
    /// A row or a fault to scroll to.
    pub wanted: Option<String>,
    /// The row that the pointer is on.
    pub hovered: Option<Place>,
    pub request: Option<(Request, Place)>,
}

/// A setting, by its pointer from the root of those that are edited.
#[derive(Clone)]
pub struct Place {
    pub pointer: String,
    pub form: &'static Form,
}

/// What the user asks for that a row can't do by itself.
#[derive(Clone, Copy)]
pub enum Request {
    PickFile,
    Copy,
    Paste,
    EnlargeCurve,
}

impl Inspector<'_> {
    pub fn emitter(&mut self, ui: &mut Ui, group: &'static Group, json: &mut Json) {
        self.strays(ui, None, group, json);
        for (title, mut settings) in sections::of(group) {
            settings.retain(|setting| self.is_shown("", group, setting, json));
            if !settings.is_empty() {
                ui.add_space(4.0);
                ui.label(RichText::new(title.to_uppercase()).small().strong());
                self.settings(ui, settings.into_iter(), json);
            }
        }
    }

    pub fn settings(
        &mut self,
        ui: &mut Ui,
        settings: impl Iterator<Item = &'static Setting>,
        json: &mut Json,
    ) {
        for setting in settings {
            self.row(ui, &Row::of_setting(None, setting), &mut json[&setting.key], |_| {});
        }
    }

    /// `at` and `json` are those of the group.
    fn is_shown(&mut self, at: &str, group: &Group, setting: &Setting, json: &Json) -> bool {
        let (pointer, default) =
            (format!("{at}/{}", setting.key), setting.form.filled(&setting.default));
        let whole = format!("{}{pointer}", self.root);
        let of_others = self.others.iter().filter_map(|other| other.pointer(&pointer));
        let is_used = of_others.chain([&json[&setting.key]]).any(|it| *it != default);
        if (is_used && !sections::is_elsewhere(&pointer))
            || self.faults.iter().any(|fault| fault.is_under(&whole))
        {
            self.revealed.insert(whole.clone());
        }
        self.revealed.contains(&whole) || sections::is_essential(at, group, setting)
    }

    /// Returns its label.
    fn row(
        &mut self,
        ui: &mut Ui,
        row: &Row,
        json: &mut Json,
        buttons: impl FnOnce(&mut Ui),
    ) -> Response {
        let (label, is_open) =
            ui.push_id(&row.pointer, |ui| self.header(ui, row, json, buttons)).inner;
        let has_items = row.form.item_of(json).is_some() || matches!(row.form, Form::Named(_));
        let shows_rows = is_open && (row.form.group_of(json).is_some() || has_items);
        self.causes(ui, Some(row), &row.pointer, !shows_rows);
        if is_open {
            self.parts(ui, row, json);
        }
        label
    }

    fn parts(&mut self, ui: &mut Ui, row: &Row, json: &mut Json) {
        if let Some(group) = row.form.group_of(json) {
            self.strays(ui, Some(row), group, json);
            for setting in &group.settings {
                if self.is_shown(&row.pointer, group, setting, json) {
                    self.row(
                        ui,
                        &Row::of_setting(Some(row), setting),
                        &mut json[&setting.key],
                        |_| {},
                    );
                }
            }
            return;
        }
        let name = &row.name();
        let graph = match (row.form.of(json), json) {
            (Form::Tuple(item, _), Json::Array(items)) => {
                let before = items.clone();
                for (index, json) in items.iter_mut().enumerate() {
                    self.row(ui, &row.component(index, before.len(), item), json, |_| {});
                }
                return controls::follow_link(ui, row, &before, items);
            }
            (Form::List(item), Json::Array(items)) => return self.items(ui, row, item, items),
            (Form::Named(item), Json::Object(entries)) => {
                return self.entries(ui, row, item, entries);
            }
            (Form::Curve(limits), json) => {
                row.wide(ui, |ui| keys::edit(ui, name, json, curve::Plot::small(*limits)))
            }
            (Form::Ramp, json) => row.wide(ui, |ui| keys::edit(ui, name, json, ramp::Strip)),
            (Form::Overrides, json) => return row.wide(ui, |ui| fields::overrides(ui, name, json)),
            (Form::Text { .. }, json) => return row.wide(ui, |ui| fields::passage(ui, name, json)),
            _ => return,
        };
        self.offer_clipboard(&graph, row);
    }

    fn offer_clipboard(&mut self, response: &Response, row: &Row) {
        if response.contains_pointer() {
            self.hovered = Some(row.place());
        }
        response.context_menu(|ui| {
            for (title, request) in [("Copy", Request::Copy), ("Paste", Request::Paste)] {
                if ui.button(title).clicked() {
                    self.request = Some((request, row.place()));
                }
            }
        });
    }

    fn items(&mut self, ui: &mut Ui, list: &Row, form: &'static Form, items: &mut Vec<Json>) {
        let (mut removed, mut moved) = (None, None);
        for (index, json) in items.iter_mut().enumerate() {
            let (row, top) = (list.item(index, form, json), ui.cursor().top());
            let label = self.row(ui, &row, json, |ui| {
                let button = ui
                    .add(Button::new("🗑").frame(false))
                    .accessible_name(format!("Remove {}", row.name()));
                removed = button.on_hover_text("Remove").clicked().then_some(index).or(removed);
            });
            let area =
                egui::Rect::from_x_y_ranges(ui.max_rect().x_range(), top..=ui.cursor().top());
            moved = reorder::item(ui, &list.pointer, index, &label, area).or(moved);
        }
        if let Some(index) = removed {
            items.remove(index);
        } else if let Some([from, to]) = moved {
            let item = items.remove(from);
            items.insert(to, item);
        }
    }
}
