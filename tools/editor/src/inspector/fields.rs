//! Fields for numbers and text. A line counts once its field is left, so that a half-typed name is
//! no error. A passage counts as it is typed, since it may be the work of minutes.

use egui::{DragValue, Id, Key, TextEdit, Ui};
use serde_json::Value as Json;

use crate::form::{Limits, number, with_plain_numbers};
use crate::style::FAULT;

pub fn text(json: &Json) -> &str {
    json.as_str().unwrap_or_default()
}

/// Returns whether it was changed.
pub fn drag(
    ui: &mut Ui,
    name: &str,
    value: &mut f64,
    limits: &Limits,
    least_speed: f64,
    suffix: &str,
) -> bool {
    let mut edited = *value;
    let mut field = DragValue::new(&mut edited)
        .range(limits.min..=limits.max)
        .clamp_existing_to_range(false)
        .update_while_editing(false)
        .speed((value.abs() * 0.01).max(least_speed))
        .custom_formatter(|value, _| (value as f32).to_string());
    if !suffix.is_empty() {
        field = field.suffix(format!(" {suffix}"));
    }
    ui.add(field).accessible_name(name);
    // Leaving the field reads back what it shows, which has fewer digits.
    let is_changed = edited as f32 != *value as f32 && edited.is_finite();
    if is_changed {
        *value = if limits.is_whole { edited.round() } else { edited };
    }
    is_changed
}

pub fn json_number(
    ui: &mut Ui,
    name: &str,
    json: &mut Json,
    limits: &Limits,
    unit: &str,
    shows_unit: bool,
) {
    let least_speed = if limits.is_whole || unit.starts_with("degrees") { 0.5 } else { 0.005 };
    let suffix = unit.replace("degrees", "°").replace("per second", "/s").replace("° ", "°");
    let mut value = json.as_f64().unwrap_or_default();
    if drag(ui, name, &mut value, limits, least_speed, if shows_unit { &suffix } else { "" }) {
        *json = number(value);
    }
}

fn draft_id(ui: &Ui, name: &str) -> Id {
    ui.scope_id().with(("typed", name))
}

/// Returns the text once the user has finished changing it.
pub fn typed(
    ui: &mut Ui,
    name: &str,
    shown: &str,
    field: impl FnOnce(&mut String) -> TextEdit,
) -> Option<String> {
    let id = draft_id(ui, name);
    let mut draft = ui.data_mut(|data| data.remove_temp(id)).unwrap_or_else(|| shown.to_owned());
    let response = ui.add(field(&mut draft).id(id)).accessible_name(name);
    if response.has_focus() {
        ui.data_mut(|data| data.insert_temp(id, draft));
        return None;
    }
    let is_cancelled = ui.input(|input| input.key_pressed(Key::Escape));
    (draft != shown && !is_cancelled).then_some(draft)
}

pub fn line(ui: &mut Ui, name: &str, json: &mut Json, width: f32) {
    if let Some(new) =
        typed(ui, name, text(json), |it| TextEdit::singleline(it).desired_width(width))
    {
        *json = new.into();
    }
}

/// The `=` may be left out.
pub fn expression(ui: &mut Ui, name: &str, json: &mut Json) {
    let width = (ui.available_width() - 56.0).max(100.0);
    if let Some(new) = typed(ui, name, text(json), |it| {
        TextEdit::singleline(it).code_editor().desired_width(width)
    }) {
        *json = motes::effect::Expression::from(new).text().into();
    }
}

fn multiline(text: &mut String) -> TextEdit<'_> {
    TextEdit::multiline(text).code_editor().desired_rows(2).desired_width(f32::INFINITY)
}

pub fn passage(ui: &mut Ui, name: &str, json: &mut Json) {
    let mut passage = text(json).to_owned();
    if ui.add(multiline(&mut passage).id_salt(name)).accessible_name(name).changed() {
        *json = passage.into();
    }
}

/// Text that is no JSON object stays in the field, with the reason.
pub fn overrides(ui: &mut Ui, name: &str, json: &mut Json) {
    let id = ui.scope_id().with("refused");
    let refused: Option<(String, String)> = ui.data(|data| data.get_temp(id));
    let shown = refused.clone().map_or_else(|| format!("{json:#}"), |(text, _)| text);
    let finished = typed(ui, name, &shown, multiline);
    let draft = ui.data(|data| data.get_temp::<String>(draft_id(ui, name)));
    if let Some(Ok(object)) = draft.map(|draft| serde_json::from_str(&draft)) {
        *json = with_plain_numbers(&Json::Object(object));
    }
    if let Some(new) = finished {
        ui.data_mut(|data| match serde_json::from_str(&new) {
            Ok(object) => {
                *json = with_plain_numbers(&Json::Object(object));
                data.remove::<(String, String)>(id);
            }
            Err(error) => drop(data.insert_temp(id, (new, error.to_string()))),
        });
    }
    refused.into_iter().for_each(|(_, reason)| drop(ui.colored_label(FAULT, reason)));
}
