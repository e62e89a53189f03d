//! All the curves of what is selected, in one large plot. One of them is edited, and the others show behind it.

use std::collections::BTreeSet;

use egui::{Button, Color32, Panel, RichText, ScrollArea, Ui};
use serde_json::{Value as Json, json};

use super::curve::Plot;
use super::keys;
use crate::document::pointer;
use crate::form::{Form, Group, Limits};
use crate::style::series;

/// The room for the picked key's fields.
const FOOT: f32 = 26.0;

#[derive(Default)]
pub struct CurvePanel {
    /// The pointer of the one that is edited.
    pub edited: String,
    hidden: BTreeSet<String>,
}

fn presets() -> [(&'static str, Json); 8] {
    [
        ("Fade out", json!([[0, 1], [1, 0]])),
        ("Fade in", json!([[0, 0], [1, 1]])),
        ("In and out", json!([[0, 0, "ease_out"], [0.2, 1, "ease_in_out"], [1, 0]])),
        ("Burst", json!([[0, 0, [0.1, 0.8, 0.3, 1]], [1, 1]])),
        ("Decay", json!([[0, 1, [0.1, 0.8, 0.3, 1]], [1, 0]])),
        ("Hold", json!([[0.7, 1, "ease_in"], [1, 0]])),
        ("Pop", json!([[0, 0, "ease_out"], [0.15, 1.25, "ease_in_out"], [0.35, 1], [1, 1]])),
        ("Ease", json!([[0, 0, "ease_in_out"], [1, 1]])),
    ]
}

impl CurvePanel {
    pub fn show(&mut self, ui: &mut Ui, group: &Group, json: &mut Json) {
        let mut curves = Vec::new();
        list_in_group(group, json, "", &mut curves);
        if curves.is_empty() {
            ui.weak(
                "There are no curves here yet. In the inspector, a value's ⏷ menu gives it one.",
            );
            return;
        }
        let edited =
            curves.iter().position(|(pointer, _)| *pointer == self.edited).unwrap_or_default();
        Panel::left("curves").default_size(190.0).show(ui, |ui| {
            ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
                curves.iter().enumerate().for_each(|(index, (pointer, _))| {
                    self.entry(ui, pointer, series(index), index == edited)
                });
            });
        });
        let others = curves
            .iter()
            .enumerate()
            .filter(|(index, (pointer, _))| *index != edited && !self.hidden.contains(pointer));
        let others = others
            .filter_map(|(index, (pointer, _))| {
                Some((keys::read::<Plot>(json.pointer(pointer)?), series(index)))
            })
            .collect();
        let (pointer, limits) = &curves[edited];
        let Some(keys) = json.pointer_mut(pointer) else { return };
        ui.horizontal(|ui| {
            presets()
                .into_iter()
                .filter(|(name, _)| ui.small_button(*name).clicked())
                .for_each(|(_, preset)| *keys = preset);
        });
        let plot =
            Plot::large(*limits, (ui.available_height() - FOOT).max(60.0), series(edited), others);
        ui.push_id(pointer, |ui| keys::edit(ui, "Curve panel", keys, plot));
    }

    fn entry(&mut self, ui: &mut Ui, pointer: &str, color: Color32, is_edited: bool) {
        ui.horizontal(|ui| {
            let (name, mut is_shown) =
                (pointer[1..].replace('/', "."), !self.hidden.contains(pointer));
            if ui.checkbox(&mut is_shown, "").accessible_name(format!("Show {name}")).changed()
                && !self.hidden.remove(pointer)
            {
                self.hidden.insert(pointer.into());
            }
            let title = name
                .trim_start_matches("material.")
                .trim_end_matches(".over_life")
                .replace(['_', '.'], " ");
            let button =
                Button::selectable(is_edited, RichText::new(title).color(color)).truncate();
            if ui.add(button).accessible_name(format!("Edit {name}")).clicked() {
                self.edited = pointer.into();
            }
        });
    }
}

fn list_in_group(group: &Group, json: &Json, at: &str, curves: &mut Vec<(String, Limits)>) {
    group
        .settings
        .iter()
        .for_each(|it| list(&it.form, &json[&it.key], pointer::child(at, &it.key), curves));
}

fn list(form: &Form, json: &Json, at: String, curves: &mut Vec<(String, Limits)>) {
    match (form.group_of(json), form.of(json), json) {
        (Some(group), ..) => list_in_group(group, json, &at, curves),
        (_, Form::Curve(limits), Json::Array(keys)) if !keys.is_empty() && form.can_show(json) => {
            curves.push((at, *limits))
        }
        (_, Form::Tuple(item, _) | Form::List(item), Json::Array(items)) => {
            items
                .iter()
                .enumerate()
                .for_each(|(index, it)| list(item, it, pointer::child(&at, index), curves));
        }
        (_, Form::Named(item), Json::Object(all)) => {
            all.iter().for_each(|(name, it)| list(item, it, pointer::child(&at, name), curves))
        }
        _ => {}
    }
}
