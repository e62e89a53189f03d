//! What a faulty file has in place of settings: unknown keys, and values of the wrong form.

use egui::{Align, Button, RichText, TextEdit, Ui};
use serde_json::Value as Json;

use super::row::{self, Row};
use super::{Inspector, fields};
use crate::document::pointer;
use crate::form::{Group, merge, with_plain_numbers};
use crate::style::FAULT;

/// The document has these beside the settings.
const OF_THE_DOCUMENT: [&str; 2] = ["extends", "emitters"];

impl Inspector<'_> {
    /// A row for each key that `group` doesn't have. Typing a setting's name gives that the value.
    pub fn strays(&mut self, ui: &mut Ui, parent: Option<&Row>, group: &Group, json: &mut Json) {
        let Some(object) = json.as_object_mut() else { return };
        let at = parent.map_or("", |parent| &parent.pointer);
        let strays: Vec<_> =
            object.keys().filter(|key| group.setting(key).is_none()).cloned().collect();
        for key in strays {
            let pointer = pointer::child(at, &key);
            let is_known = match (at, &*self.root) {
                ("", "") => OF_THE_DOCUMENT.contains(&&*key),
                ("", root) if root != "/preview" => key == OF_THE_DOCUMENT[0],
                _ => key == "type" && group.tag.is_some(),
            };
            if is_known {
                continue;
            }
            let name = pointer[1..].replace('/', ".");
            let line = ui.horizontal(|ui| {
                let width = row::indent(ui, parent);
                let typed = fields::typed(ui, &format!("Key {name}"), &key, |it| {
                    TextEdit::singleline(it).text_color(FAULT).desired_width(width)
                });
                raw(ui, &name, &mut object[&key]);
                let remove = ui.add(Button::new("🗑").frame(false)).on_hover_text("Remove");
                (typed, remove.accessible_name(format!("Remove {name}")).clicked())
            });
            self.causes(ui, parent, &pointer, true);
            let (typed, is_removed) = line.inner;
            let setting = typed.and_then(|typed| group.setting(&typed.trim().replace(' ', "_")));
            if (setting.is_some() || is_removed)
                && let Some((value, setting)) = object.shift_remove(&key).zip(setting)
            {
                let known = &mut object[&setting.key];
                merge(known, &value);
                *known = setting.form.filled(known);
            }
        }
    }

    /// Says what is wrong at `pointer`, and with `is_whole` also what is wrong inside it.
    pub(super) fn causes(&self, ui: &mut Ui, parent: Option<&Row>, pointer: &str, is_whole: bool) {
        let at = format!("{}{pointer}", self.root);
        for fault in
            self.faults.iter().filter(|it| it.pointer == at || (is_whole && it.is_under(&at)))
        {
            let line = ui.horizontal_wrapped(|ui| {
                row::indent(ui, parent);
                ui.vertical(|ui| ui.label(RichText::new(&fault.cause).small().color(FAULT)));
            });
            if self.wanted.as_ref() == Some(&fault.pointer) {
                line.response.scroll_to_me(Some(Align::Center));
            }
        }
    }
}

/// A value as JSON. What is typed and is no JSON is taken as a string.
pub fn raw(ui: &mut Ui, name: &str, json: &mut Json) {
    let typed = fields::typed(ui, name, &json.to_string(), |it| {
        TextEdit::singleline(it).code_editor().desired_width(190.0)
    });
    if let Some(text) = typed {
        *json = text.parse().map_or_else(|_| text.into(), |json| with_plain_numbers(&json));
    }
}
