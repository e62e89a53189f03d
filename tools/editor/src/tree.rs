//! The tree of emitters and sub-emitters, and which of them are being edited.

use std::collections::BTreeSet;

use egui::{Align, Button, Key, Layout, Modifiers, RichText, Sense, TextEdit, Ui};
use motes::Effect;

use crate::document::{Document, pointer};
use crate::fault::Fault;
use crate::style::FAULT;
use crate::{reorder, templates};

#[derive(Clone, Debug, PartialEq, Hash)]
pub enum Selection {
    Effect,
    Preview,
    Text,
    /// Never empty. The inspector shows the first.
    Emitters(Vec<usize>),
}

impl Selection {
    /// Where a fault is mended.
    pub fn of_fault(fault: &Fault) -> Self {
        let (emitter, key) = pointer::setting(&fault.pointer);
        match emitter {
            Some(index) => Self::Emitters(vec![index]),
            None if key == "preview" => Self::Preview,
            None if key == "extends" || (fault.line.is_none() && !key.is_empty()) => Self::Effect,
            None => Self::Text,
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Action {
    AddChild,
    Derive,
    Duplicate,
    Rename,
    Delete,
}

const ACTIONS: [(Action, &str, &str); 5] = [
    (Action::Duplicate, "Duplicate", "Add a copy"),
    (Action::Delete, "Delete", "Delete it, with its sub-emitters"),
    (Action::Rename, "Rename", "A new name also gives it other random numbers"),
    (Action::AddChild, "Add child", "Add a sub-emitter, whose particles are born of this one's"),
    (Action::Derive, "Derive", "Add an emitter that extends this one, and so follows its changes"),
];

pub struct Tree {
    pub selection: Selection,
    /// If there are any, only these are shown.
    pub solo: BTreeSet<String>,
    /// Whether the tree was clicked more lately than the inspector.
    pub takes_delete: bool,
    /// Set when the user asks for the emitters of another file.
    pub wants_file: bool,
    renaming: Option<Renaming>,
}

struct Renaming {
    index: usize,
    draft: String,
    is_new: bool,
}

impl Tree {
    pub fn new() -> Self {
        let selection = Selection::Emitters(vec![0]);
        Self {
            selection,
            solo: BTreeSet::new(),
            takes_delete: true,
            wants_file: false,
            renaming: None,
        }
    }

    pub fn selected(&self) -> &[usize] {
        if let Selection::Emitters(indices) = &self.selection { indices } else { &[] }
    }

    /// Lets go of emitters that are gone, as after an undo.
    pub fn fit(&mut self, document: &Document) {
        if !document.has_settings() {
            self.selection = Selection::Text;
            return;
        }
        let names = document.names();
        self.solo.retain(|name| names.contains(name));
        self.renaming.take_if(|renaming| renaming.index >= names.len());
        if let Selection::Emitters(indices) = &mut self.selection {
            indices.retain(|&index| index < names.len());
            if indices.is_empty() {
                let last = names.len().checked_sub(1);
                self.selection =
                    last.map_or(Selection::Effect, |last| Selection::Emitters(vec![last]));
            }
        }
    }

    pub fn act(&mut self, document: &mut Document, action: Action) {
        let selected = self.selected().to_vec();
        let select = Selection::Emitters;
        match (action, selected.first().copied()) {
            (_, None) => {}
            (Action::AddChild, parent) => {
                self.selection = select(vec![document.add_emitter(parent)])
            }
            (Action::Duplicate, _) => self.selection = select(document.duplicate(&selected)),
            (Action::Rename, Some(index)) => {
                self.renaming = Some(Renaming {
                    index,
                    draft: document.names().swap_remove(index),
                    is_new: true,
                });
            }
            (Action::Derive, Some(index)) => {
                let heir = document.add_heir(&document.names()[index]);
                self.selection = select(vec![heir.unwrap_or(index)]);
            }
            (Action::Delete, _) => {
                document.delete(&selected);
                self.selection = select(Vec::new());
            }
        }
        self.fit(document);
    }

    /// The error says why a name was refused.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        document: &mut Document,
        faults: &[Fault],
    ) -> Result<(), String> {
        let (mut asked, mut moved, mut result) = (None, None, Ok(()));
        if !document.has_settings() {
            ui.disable();
        }
        let at_fault: Vec<_> = faults.iter().map(Selection::of_fault).collect();
        ui.horizontal_wrapped(|ui| {
            ui.menu_button("✚ Emitter", |ui| self.add_menu(ui, document))
                .response
                .accessible_name("Add an emitter");
            asked = self.buttons(ui);
        });
        ui.separator();
        egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            for (selection, title) in [
                (Selection::Effect, "Effect"),
                (Selection::Preview, "Preview"),
                (Selection::Text, "Text"),
            ] {
                let title = RichText::new(title).strong();
                let title = if at_fault.contains(&selection) { title.color(FAULT) } else { title };
                ui.selectable_value(&mut self.selection, selection, title);
            }
            let (order, names) = (in_tree_order(&document.parents()), document.names());
            for &(index, depth) in &order {
                ui.horizontal(|ui| {
                    ui.add_space(14.0 * depth as f32);
                    self.switches(ui, document, index, &names[index]);
                    if self.renaming.as_ref().is_some_and(|it| it.index == index) {
                        result = self.rename(ui, document);
                    } else {
                        let is_at_fault = at_fault.contains(&Selection::Emitters(vec![index]));
                        let entry = self.entry(ui, (index, &names[index]), is_at_fault, &order);
                        asked = (entry.double_clicked() && self.selected() == [index])
                            .then_some(Action::Rename)
                            .or(asked);
                        entry.context_menu(|ui| asked = self.buttons(ui));
                        moved =
                            reorder::item(ui, "emitters", index, &entry, entry.rect.expand(2.0))
                                .or(moved);
                    }
                });
            }
        });
        if let Some([from, to]) = moved {
            document.reorder(from, to);
            self.selection = Selection::Emitters(vec![to]);
        }
        asked.into_iter().for_each(|action| self.act(document, action));
        result
    }

    fn add_menu(&mut self, ui: &mut Ui, document: &mut Document) {
        let mut added = templates::buttons(ui).and_then(|template| document.insert(&template));
        ui.separator();
        ui.menu_button("From a preset", |ui| {
            for preset in Effect::preset_names() {
                ui.menu_button(preset, |ui| {
                    let emitters = Effect::preset(preset).into_iter().flat_map(|it| it.emitters);
                    for emitter in emitters
                        .filter(|it| it.emission.on.is_none() && ui.button(&it.name).clicked())
                    {
                        added = document
                            .add_heir(&format!("{preset}#{}", emitter.name))
                            .ok()
                            .map(|index| vec![index]);
                    }
                });
            }
        });
        self.wants_file |= ui
            .button("From a file…")
            .on_hover_text("Add emitters that extend those of another effect")
            .clicked();
        added.into_iter().for_each(|indices| self.selection = Selection::Emitters(indices));
    }

    fn buttons(&self, ui: &mut Ui) -> Option<Action> {
        let is_clicked = |&(_, title, help): &(Action, &str, &str)| {
            ui.add_enabled(!self.selected().is_empty(), Button::new(title))
                .on_hover_text(help)
                .clicked()
        };
        ACTIONS.into_iter().filter(is_clicked).map(|(action, ..)| action).last()
    }

    fn switches(&mut self, ui: &mut Ui, document: &mut Document, index: usize, name: &str) {
        let mut is_enabled = document.emitters()[index]["enabled"] == true;
        let enable = ui.checkbox(&mut is_enabled, "").accessible_name(format!("Enable {name}"));
        if enable.on_hover_text("Enabled").changed() {
            document.emitters_mut()[index]["enabled"] = is_enabled.into();
        }
        let solo = ui
            .selectable_label(self.solo.contains(name), "S")
            .accessible_name(format!("Solo {name}"));
        if solo.on_hover_text("Solo: show only this. That is not saved.").clicked()
            && !self.solo.remove(name)
        {
            self.solo.insert(name.into());
        }
    }

    fn entry(
        &mut self,
        ui: &mut Ui,
        (index, name): (usize, &str),
        is_at_fault: bool,
        order: &[(usize, usize)],
    ) -> egui::Response {
        let is_selected = self.selected().contains(&index);
        let text = if is_at_fault { RichText::new(name).color(FAULT) } else { name.into() };
        let button =
            Button::selectable(is_selected, text).truncate().sense(Sense::click_and_drag());
        let entry =
            ui.with_layout(Layout::top_down_justified(Align::LEFT), |ui| ui.add(button)).inner;
        let entry = entry.accessible_name(format!("Select {name}"));
        if entry.clicked() || (entry.secondary_clicked() && !is_selected) {
            self.select(index, ui.input(|input| input.modifiers), order);
        }
        entry
    }

    fn select(&mut self, index: usize, modifiers: Modifiers, order: &[(usize, usize)]) {
        let mut indices = self.selected().to_vec();
        let place = |index| order.iter().position(|&(it, _)| it == index).unwrap_or_default();
        match indices.first() {
            Some(&first) if modifiers.shift => {
                let between =
                    &order[place(first).min(place(index))..=place(first).max(place(index))];
                indices.truncate(1);
                indices.extend(between.iter().map(|&(it, _)| it).filter(|&it| it != first));
            }
            _ if !modifiers.command => indices = vec![index],
            _ if !indices.contains(&index) => indices.push(index),
            _ => indices.retain(|&it| it != index),
        }
        if !indices.is_empty() {
            self.selection = Selection::Emitters(indices);
        }
    }

    fn rename(&mut self, ui: &mut Ui, document: &mut Document) -> Result<(), String> {
        let Some(mut renaming) = self.renaming.take() else { return Ok(()) };
        let mut field = TextEdit::singleline(&mut renaming.draft).show(ui);
        let response = ui
            .ctx()
            .read_response(field.response.id)
            .unwrap_or_else(|| ui.response())
            .accessible_name("New name");
        if std::mem::take(&mut renaming.is_new) {
            response.request_focus();
            field
                .state
                .cursor
                .set_char_range(Some(egui::text::CCursorRange::select_all(&field.galley)));
            field.state.store(ui.ctx(), response.id);
        } else if !response.has_focus() {
            let is_cancelled = ui.input(|input| input.key_pressed(Key::Escape));
            return if is_cancelled {
                Ok(())
            } else {
                document.rename(renaming.index, &renaming.draft)
            };
        }
        self.renaming = Some(renaming);
        Ok(())
    }
}

/// Each emitter with its depth, after its parent. Those in a loop come last.
pub fn in_tree_order(parents: &[Option<usize>]) -> Vec<(usize, usize)> {
    let all = || 0..parents.len();
    let children = |parent| all().rev().filter(move |&index| parents[index] == parent);
    let (mut order, mut pending) =
        (Vec::new(), children(None).map(|it| (it, 0)).collect::<Vec<_>>());
    while let Some((index, depth)) = pending.pop() {
        order.push((index, depth));
        pending.extend(children(Some(index)).map(|child| (child, depth + 1)));
    }
    let looped: Vec<_> = all().filter(|index| order.iter().all(|(it, _)| it != index)).collect();
    order.into_iter().chain(looped.into_iter().map(|index| (index, 0))).collect()
}
