//! Lists whose items have names: parameters, curves and attributes.

use egui::{Button, TextEdit, Ui};
use serde_json::{Map, Value as Json};

use super::row::Row;
use super::{Inspector, fields};
use crate::form::Form;

pub fn add(ui: &mut Ui, name: &str, item: &Form, json: &mut Json) {
    if ui.button("Add").accessible_name(format!("Add to {name}")).clicked() {
        let stem = name.trim_end_matches('s');
        let free = (1..).map(|number| format!("{stem}{number}")).find(|it| json.get(it).is_none());
        free.into_iter().for_each(|free| json[free] = item.initial());
    }
}

impl Inspector<'_> {
    pub(super) fn entries(
        &mut self,
        ui: &mut Ui,
        list: &Row,
        form: &'static Form,
        entries: &mut Map<String, Json>,
    ) {
        // A name, and what it is to become. Without that, its entry is to go.
        let mut asked = None;
        for (name, json) in entries.iter_mut() {
            let row = list.entry(name, form, json);
            self.row(ui, &row, json, |ui| {
                let remove = ui.add(Button::new("🗑").frame(false)).on_hover_text("Remove");
                if remove.accessible_name(format!("Remove {}", row.name())).clicked() {
                    asked = Some((name.clone(), None));
                }
                let label = &format!("Name of {}", row.name());
                if let Some(new) = fields::typed(ui, label, name, |it| {
                    TextEdit::singleline(it).desired_width(90.0)
                }) {
                    asked = Some((name.clone(), Some(new.trim().to_owned())));
                }
            });
        }
        if let Some((old, new)) =
            asked.filter(|(_, new)| new.as_ref().is_none_or(|new| !entries.contains_key(new)))
        {
            let json = entries.shift_remove(&old);
            entries.extend(new.zip(json));
        }
    }
}
