//! The widgets beside a row's label, for each form.

use egui::{Button, ComboBox, Id, Ui};
use serde_json::Value as Json;

use super::row::Row;
use super::{Inspector, Request, color, fields, named, stray, thumbnail};
use crate::form::{Form, Group, Word};

impl Inspector<'_> {
    pub(super) fn controls(&mut self, ui: &mut Ui, row: &Row, json: &mut Json) {
        let name = &row.name();
        if row.is_optional() {
            let mut is_on = !json.is_null();
            if ui.checkbox(&mut is_on, "").accessible_name(format!("Use {name}")).changed() {
                *json = if is_on { row.form.initial() } else { Json::Null };
            }
        }
        if json.is_null() {
            return;
        }
        if !row.form.can_show(json) {
            stray::raw(ui, name, json);
            return *json = row.form.filled(json);
        }
        match row.form.of(json) {
            Form::Flag => {
                let mut is_on = *json == true;
                ui.checkbox(&mut is_on, "").accessible_name(name);
                *json = is_on.into();
            }
            Form::Number(limits) => fields::json_number(ui, name, json, limits, row.unit, true),
            Form::Color => color::json_color(ui, name, json, true),
            Form::Expression => fields::expression(ui, name, json),
            Form::Named(item) => named::add(ui, name, item, json),
            Form::Words(words) => choose(ui, name, json, words),
            Form::Text { .. } if row.pointer == "/emission/of" => {
                let word = |name: &String| Word { word: name.clone(), help: "Its parent.".into() };
                choose(ui, name, json, &self.emitter_names.iter().map(word).collect::<Vec<_>>());
            }
            Form::Text { .. } if row.is_passage() => {}
            Form::Text { .. } => fields::line(ui, name, json, 140.0),
            Form::File { .. } => {
                let field = ui.scope(|ui| fields::line(ui, name, json, 130.0)).response;
                thumbnail::on_hover(&field, self.assets, fields::text(json));
                if ui.button("Pick…").accessible_name(format!("Pick {name}")).clicked() {
                    self.request = Some((Request::PickFile, row.place()));
                }
            }
            Form::Tuple(item, _) => tuple(ui, row, item, json),
            Form::Kinds(kinds) => {
                let combo =
                    ComboBox::from_id_salt("kind").selected_text(fields::text(&json["type"]));
                let shown = combo.height(400.0).show_ui(ui, |ui| pick_kind(ui, kinds));
                shown.response.accessible_name(name);
                if let Some(kind) = shown.inner.flatten() {
                    *json = kind.adopt(json);
                }
            }
            Form::List(item) => add_item(ui, name, item, json),
            form @ (Form::Curve(_) | Form::Ramp) if json.get(0).is_none() => {
                let button = ui.button("Add").accessible_name(format!("Add to {name}"));
                if button.clicked() {
                    form.switch_on(json);
                }
            }
            Form::Curve(_) => {
                let button = ui.button("⬈").accessible_name(format!("Enlarge {name}"));
                if button.on_hover_text("Show it in the curve panel").clicked() {
                    self.request = Some((Request::EnlargeCurve, row.place()));
                }
            }
            _ => {}
        }
        if let Form::Either(ways) = row.form {
            switch_way(ui, row, ways, json);
        }
    }
}

/// Whether a tuple's line has room for all that there is to it.
pub fn is_plain(tuple: &Json) -> bool {
    tuple.as_array().is_some_and(|items| items.iter().all(Json::is_number))
}

fn tuple(ui: &mut Ui, row: &Row, item: &Form, json: &mut Json) {
    let has_line = is_plain(json) || *item == Form::Color;
    let Json::Array(items) = json else { return };
    let before = items.clone();
    for (index, json) in items.iter_mut().enumerate().filter(|_| has_line) {
        let name = &format!("{}.{index}", row.name());
        match item.of(json) {
            Form::Number(limits) => fields::json_number(
                ui,
                name,
                json,
                limits,
                row.unit,
                index == 1 && before.len() == 2,
            ),
            _ => color::json_color(ui, name, json, false),
        }
    }
    // One end of a range pushes the other along.
    if let (Form::Either(_), [low, high]) = (row.form, &mut items[..])
        && low.as_f64() > high.as_f64()
        && (*low != before[0] || *high != before[1])
    {
        if *low == before[0] { low.clone_from(high) } else { high.clone_from(low) }
    }
    if items.len() == 3 {
        let is_linked = is_linked(ui, row);
        let toggle =
            ui.add(Button::selectable(is_linked, "🔗")).on_hover_text("Change all axes together");
        if toggle.accessible_name(format!("Link {}", row.name())).clicked() {
            ui.data_mut(|data| data.insert_temp(link_id(row), !is_linked));
        }
    }
    follow_link(ui, row, &before, items);
}

fn link_id(row: &Row) -> Id {
    Id::unique(("is linked", &row.pointer))
}

fn is_linked(ui: &Ui, row: &Row) -> bool {
    ui.data(|data| data.get_temp(link_id(row))) == Some(true)
}

/// Gives all axes what was given to one, if they are linked.
pub fn follow_link(ui: &Ui, row: &Row, before: &[Json], axes: &mut [Json]) {
    let changed = axes.iter().zip(before).find(|(now, then)| now != then);
    if let Some(changed) =
        changed.filter(|_| axes.len() == 3 && is_linked(ui, row)).map(|it| it.0.clone())
    {
        axes.fill(changed);
    }
}

fn choose(ui: &mut Ui, name: &str, json: &mut Json, words: &[Word]) {
    let combo = ComboBox::from_id_salt("word").selected_text(fields::text(json));
    let shown = combo.height(400.0).show_ui(ui, |ui| {
        for Word { word, help } in words {
            let mut option = ui.selectable_label(*json == **word, word);
            if !help.is_empty() {
                option = option.on_hover_text(help);
            }
            if option.clicked() {
                *json = word.as_str().into();
            }
        }
    });
    shown.response.accessible_name(name);
}

fn pick_kind<'a>(ui: &mut Ui, kinds: &'a [Group]) -> Option<&'a Group> {
    let is_picked = |kind: &&Group| {
        let option = ui.selectable_label(false, kind.tag.as_deref().unwrap_or_default());
        option.on_hover_text(&kind.help).clicked()
    };
    kinds.iter().filter(is_picked).last()
}

fn add_item(ui: &mut Ui, name: &str, item: &Form, list: &mut Json) {
    let (button, added) = match item {
        Form::Kinds(kinds) => {
            let menu = ui.menu_button("Add", |ui| pick_kind(ui, kinds));
            (menu.response, menu.inner.flatten().map(|kind| kind.filled(&Json::Null)))
        }
        _ => {
            let button = ui.button("Add");
            let added = button.clicked().then(|| item.initial());
            (button, added)
        }
    };
    button.accessible_name(format!("Add to {name}"));
    list.as_array_mut().into_iter().zip(added).for_each(|(items, added)| items.push(added));
}

fn switch_way(ui: &mut Ui, row: &Row, ways: &[Form], json: &mut Json) {
    let menu = ui.menu_button("⏷", |ui| {
        for way in ways {
            if ui.selectable_label(way == row.form.of(json), way.title()).clicked() {
                *json = way.adopt(json);
                if let Form::Group(group) = way
                    && let Some(curve) = group.setting("over_life")
                {
                    curve.switch_on(json);
                }
            }
        }
    });
    menu.response.accessible_name(format!("Form of {}", row.name()));
}
