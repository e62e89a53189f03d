//! What the inspector, the viewport and the status line show of the document.

use egui::{
    Align2, Color32, FontId, Label, Panel, RichText, ScrollArea, Sense, TextEdit, Ui, vec2,
};
use motes::Scene;
use serde_json::Value as Json;

use super::commands::Command;
use super::{App, text};
use crate::fault::Fault;
use crate::form::{Form, effect_form, emitter_form};
use crate::inspector::{Inspector, drop_pick, typed};
use crate::style::{CHANGED, FAULT};
use crate::tree::Selection;
use crate::viewport::Carry;

const MOST_FAULTS_LISTED: usize = 4;

impl App {
    /// Where in the document the settings that the inspector shows are.
    fn selected_root(&self) -> String {
        match &self.tree.selection {
            Selection::Effect | Selection::Text => String::new(),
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
            if self.tree.selection == Selection::Text {
                text::show(ui, &mut self.page, &mut self.document, &self.showing.faults);
            } else {
                self.page = None;
                self.inspector(ui);
            }
        });
        Panel::left("tree").default_size(190.0).show(ui, |ui| {
            if is_pressed(ui) {
                self.tree.takes_delete = true;
                drop_pick(ui);
            }
            let result = self.tree.show(ui, &mut self.document, &self.showing.faults);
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
            faults: &self.showing.faults,
            wanted_fault: self.wanted_fault.take(),
            filter: &self.filter.trim().to_lowercase().replace(' ', "_"),
            wanted_file: None,
        };
        if selected.len() > 1 {
            ui.weak(format!("Editing {} emitters. ≠ marks where they differ.", selected.len()));
        }
        let relinked = parent_line(ui, &inspector, &mut edited);
        let scroll = ScrollArea::vertical().id_salt(&inspector.root).auto_shrink(false);
        scroll.show(ui, |ui| {
            ui.set_width(ui.available_width() - 10.0);
            let (preview, own): (Vec<_>, Vec<_>) =
                effect_form().settings.iter().partition(|it| it.key == "preview");
            match (&self.tree.selection, &preview[0].form) {
                (Selection::Emitters(_), _) => inspector.emitter(ui, emitter_form(), &mut edited),
                (Selection::Preview, Form::Group(group)) => {
                    inspector.strays(ui, None, group, &mut edited);
                    inspector.settings(ui, group.settings.iter(), &mut edited)
                }
                _ => {
                    inspector.strays(ui, None, effect_form(), &mut edited);
                    inspector.settings(ui, own.into_iter(), &mut edited)
                }
            }
        });
        let wanted_file = inspector.wanted_file;
        self.accept(edited);
        if let Some([old, new]) = relinked {
            let result = self.document.relink(&old, new.trim());
            self.report(result);
        }
        wanted_file.into_iter().for_each(|wanted| self.browse_for_asset(wanted));
    }

    pub(super) fn centre(&mut self, ui: &mut Ui, scene: &mut Scene) {
        let corner = ui.max_rect().left_top();
        self.parameter_sliders(ui, ui.max_rect(), scene);
        let result = self.viewport.show(ui).map_or(Ok(()), |carry| {
            self.player.carry(scene, if let Carry::To(place) = carry { Some(place) } else { None })
        });
        self.report(result);

        if self.viewport.gizmos.shapes {
            self.handles(ui, scene);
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
        let capped = population.losses.capped;
        let capped = (capped > 0).then(|| format!("capped   {capped:>9}"));
        let times =
            self.stage_times.iter().map(|(stage, time)| format!("{stage:<9}{time:>6.2} ms"));
        let size = format!("size     {:>9}", format!("{width}x{height}"));
        let lines = [format!("alive    {:>9}", population.alive)]
            .into_iter()
            .chain(capped)
            .chain(times)
            .chain([size]);
        lines.collect::<Vec<_>>().join("\n")
    }

    pub(super) fn go_to(&mut self, fault: Fault) {
        self.tree.selection = Selection::of_fault(&fault);
        (self.wanted_fault, self.page) = (Some(fault.pointer), None);
        self.filter.clear();
    }

    pub(super) fn status(&mut self, ui: &mut Ui) {
        let of_encoding = self.document.encoding_fault();
        let faults: Vec<_> = of_encoding.iter().chain(self.showing.all_faults()).cloned().collect();
        for fault in faults.iter().take(MOST_FAULTS_LISTED) {
            let label = Label::new(RichText::new(fault.to_string()).color(FAULT));
            if ui.add(label.sense(Sense::CLICK)).clicked() {
                self.go_to(fault.clone());
            }
        }
        if let Some(more @ 1..) = faults.len().checked_sub(MOST_FAULTS_LISTED) {
            ui.colored_label(FAULT, format!("And {more} more."));
        }
        if let Some(cause) = self.keeper.trouble() {
            ui.colored_label(FAULT, format!("Unsaved work wouldn't survive a crash: {cause}"));
        }
        self.showing.warnings.iter().for_each(|warning| drop(ui.colored_label(CHANGED, warning)));
        match &self.notice {
            Some(Err(refusal)) => ui.colored_label(FAULT, &refusal.message),
            Some(Ok(notice)) => ui.label(notice),
            None if self.showing.is_loading() => ui.weak("Loading…"),
            None if !self.showing.faults.is_empty() && self.showing.is_current => {
                ui.weak("The effect plays without what is at fault.")
            }
            None if !faults.is_empty() && !self.effect().emitters.is_empty() => ui.weak("The last good effect is shown."),
            None => ui.weak(format!(
                "Drag to orbit, right-drag to pan, scroll to zoom, {} to frame. Ctrl-drag carries the effect about.",
                Command::Frame.shortcut_text(ui)
            )),
        };
    }
}

/// Returns the parent's old and new name, once a broken link is given another.
fn parent_line(ui: &mut Ui, inspector: &Inspector, settings: &mut Json) -> Option<[String; 2]> {
    let parent = settings["extends"].as_str().filter(|_| inspector.root != "/preview")?.to_owned();
    let at = format!("{}/extends", inspector.root);
    let fault = inspector.faults.iter().find(|fault| fault.pointer == at);
    let line = ui.horizontal(|ui| {
        let new = if fault.is_some() {
            ui.colored_label(FAULT, "Extends");
            typed(ui, "extends", &parent, |it| TextEdit::singleline(it).desired_width(220.0))
        } else {
            ui.weak(format!("Extends {parent}"));
            None
        };
        if ui.button("Detach").on_hover_text("Save all that it inherits as its own").clicked() {
            settings["extends"].take();
        }
        new
    });
    fault.map(|fault| ui.label(RichText::new(&fault.cause).small().color(FAULT)));
    line.inner.map(|new| [parent, new])
}
