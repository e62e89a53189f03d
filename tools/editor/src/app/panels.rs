//! What the inspector, the viewport and the status line show of the document.

use egui::{Align2, Color32, FontId, Panel, ScrollArea, TextEdit, Ui, vec2};
use motes::Scene;
use motes::effect::Frame;
use serde_json::Value as Json;

use super::App;
use super::commands::Command;
use crate::Mode;
use crate::fault::Fault;
use crate::form::{Form, effect_form, emitter_form, number};
use crate::inspector::{Inspector, drop_pick};
use crate::style::{CHANGED, FAULT};
use crate::tree::Selection;
use crate::viewport::Carry;

impl App {
    /// Where in the document the settings that the inspector shows are.
    fn selected_root(&self) -> String {
        match &self.tree.selection {
            Selection::Effect => String::new(),
            Selection::Preview => "/preview".into(),
            Selection::Emitters(indices) => format!("/emitters/{}", indices[0]),
        }
    }

    /// Changes what is selected. With several emitters, `change` sees the first and all follow.
    pub(super) fn edit_selection(&mut self, change: impl FnOnce(&mut Json)) {
        let root = self.selected_root();
        let Some(before) = self.document.settings().pointer(&root) else { return };
        let mut edited = before.clone();
        change(&mut edited);
        self.accept(edited);
    }

    fn accept(&mut self, edited: Json) {
        let root = self.selected_root();
        let Some(settings) =
            self.document.settings_mut().pointer_mut(&root).filter(|it| **it != edited)
        else {
            return;
        };
        self.notice = None;
        match *self.tree.selected() {
            [] => *settings = edited,
            [only] if settings["name"] != edited["name"] => {
                let result =
                    self.document.rename(only, edited["name"].as_str().unwrap_or_default());
                self.report(result.map_err(Fault::new));
            }
            _ => self.document.edit_emitters(self.tree.selected(), edited),
        }
    }

    pub(super) fn side_panels(&mut self, ui: &mut Ui) {
        self.tree.fit(&self.document);
        let is_pressed = |ui: &Ui| {
            ui.input(|it| it.pointer.any_pressed()) && ui.rect_contains_pointer(ui.max_rect())
        };
        Panel::right("inspector").default_size(430.0).min_size(400.0).show(ui, |ui| {
            self.tree.takes_delete &= !is_pressed(ui);
            self.inspector(ui);
        });
        Panel::left("tree").default_size(190.0).show(ui, |ui| {
            if is_pressed(ui) {
                self.tree.takes_delete = true;
                drop_pick(ui);
            }
            let result = self.tree.show(ui, &mut self.document, self.showing.fault());
            self.report(result.map_err(Fault::new));
        });
    }

    fn inspector(&mut self, ui: &mut Ui) {
        ui.add_space(4.0);
        let search = TextEdit::singleline(&mut self.filter)
            .hint_text("Find a setting")
            .desired_width(f32::INFINITY);
        ui.add(search).accessible_name("Find a setting");

        let (root, selected, names) =
            (self.selected_root(), self.tree.selected(), self.document.names());
        let mut edited = self.document.settings().pointer(&root).cloned().unwrap_or_default();
        let mut inspector = Inspector {
            root,
            others: selected
                .iter()
                .skip(1)
                .map(|&index| &self.document.emitters()[index])
                .collect(),
            emitter_names: &names,
            assets: &self.showing.effect.assets,
            fault: self.showing.fault(),
            filter: &self.filter.trim().to_lowercase().replace(' ', "_"),
            wanted_file: None,
        };
        if selected.len() > 1 {
            ui.weak(format!("Editing {} emitters. ≠ marks where they differ.", selected.len()));
        }
        parent_line(ui, &mut edited);
        let scroll = ScrollArea::vertical().id_salt(&inspector.root).auto_shrink(false);
        scroll.show(ui, |ui| {
            ui.set_width(ui.available_width() - 10.0);
            let (preview, own): (Vec<_>, Vec<_>) =
                effect_form().settings.iter().partition(|it| it.key == "preview");
            match (&self.tree.selection, &preview[0].form) {
                (Selection::Emitters(_), _) => inspector.emitter(ui, emitter_form(), &mut edited),
                (Selection::Preview, Form::Group(group)) => {
                    inspector.settings(ui, group.settings.iter(), &mut edited)
                }
                _ => inspector.settings(ui, own.into_iter(), &mut edited),
            }
        });
        let wanted_file = inspector.wanted_file;
        self.accept(edited);
        wanted_file.into_iter().for_each(|wanted| self.browse_for_asset(wanted));
    }

    pub(super) fn centre(&mut self, ui: &mut Ui, scene: &mut Scene) {
        let corner = ui.max_rect().left_top();
        let result = self.viewport.show(ui).map_or(Ok(()), |carry| {
            self.player.carry(scene, if let Carry::To(place) = carry { Some(place) } else { None })
        });
        self.report(result);

        let emitter =
            self.tree.selected().first().and_then(|&index| self.effect().emitters.get(index));
        let has_handle = self.mode == Mode::Edit && self.viewport.gizmos.shapes;
        let placed = emitter
            .filter(|it| has_handle && it.frame == Frame::Effect && it.emission.on.is_none());
        if let Some(moved) = placed.and_then(|emitter| self.viewport.handle(ui, emitter.position)) {
            self.edit_selection(|emitter| {
                emitter["position"] = moved.map(number).into_iter().collect()
            });
        }

        for (offset, color) in [(9.0, Color32::BLACK), (8.0, Color32::LIGHT_GRAY)] {
            ui.painter().text(
                corner + vec2(offset, offset),
                Align2::LEFT_TOP,
                self.figures(),
                FontId::monospace(11.0),
                color,
            );
        }
    }

    fn figures(&self) -> String {
        let (population, [width, height]) = (self.showing.population, self.viewport.size());
        let lost = (population.lost > 0).then(|| format!("lost     {:>9}", population.lost));
        let times =
            self.stage_times.iter().map(|(stage, time)| format!("{stage:<9}{time:>6.2} ms"));
        let size = format!("size     {:>9}", format!("{width}x{height}"));
        let lines = [format!("alive    {:>9}", population.alive)]
            .into_iter()
            .chain(lost)
            .chain(times)
            .chain([size]);
        lines.collect::<Vec<_>>().join("\n")
    }

    pub(super) fn status(&mut self, ui: &mut Ui) {
        let fault = self.showing.fault();
        fault.into_iter().for_each(|fault| drop(ui.colored_label(FAULT, &fault.message)));
        self.showing.warnings.iter().for_each(|warning| drop(ui.colored_label(CHANGED, warning)));
        match &self.notice {
            Some(Err(refusal)) => ui.colored_label(FAULT, &refusal.message),
            Some(Ok(notice)) => ui.label(notice),
            None if fault.is_some() => ui.weak("The last good effect is shown."),
            None => ui.weak(format!(
                "Drag to orbit, right-drag to pan, scroll to zoom, {} to frame. Ctrl-drag carries the effect about.",
                Command::Frame.shortcut_text(ui)
            )),
        };
    }
}

fn parent_line(ui: &mut Ui, settings: &mut Json) {
    let Some(parent) = settings["extends"].as_str().map(str::to_owned) else { return };
    ui.horizontal(|ui| {
        ui.weak(format!("Extends {parent}"));
        if ui.button("Detach").on_hover_text("Save all that it inherits as its own").clicked() {
            settings["extends"].take();
        }
    });
}
