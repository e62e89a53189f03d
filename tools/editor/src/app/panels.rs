//! The side panels, the viewport and the status line.

use egui::{Align2, Color32, FontId, Label, Panel, RichText, Sense, Ui, Window, vec2};
use motes::Scene;

use super::commands::Command;
use super::dialogs::Purpose;
use super::{App, text};
use crate::fault::Fault;
use crate::inspector::drop_pick;
use crate::style::{CHANGED, FAULT};
use crate::tree::Selection;
use crate::viewport::Carry;

const MOST_FAULTS_LISTED: usize = 4;

impl App {
    /// The inspector has the window's whole height, and the dock all the width that is left.
    pub(super) fn side_panels(&mut self, ui: &mut Ui, scene: &mut Scene) {
        self.inspecting.hovered = None;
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
        self.tree.takes_delete &=
            !(ui.input(|it| it.pointer.any_pressed()) && self.tab == super::dock::Tab::Curves);
        self.dock(ui, scene);
        Panel::left("tree").default_size(190.0).show(ui, |ui| {
            if is_pressed(ui) {
                self.tree.takes_delete = true;
                drop_pick(ui);
            }
            let result = self.tree.show(ui, &mut self.document, &self.showing.faults);
            self.report(result.map_err(Fault::new));
        });
        if std::mem::take(&mut self.tree.wants_file) {
            self.browse(Purpose::Heirs);
        }
    }

    pub(super) fn centre(&mut self, ui: &mut Ui, scene: &mut Scene) {
        let corner = ui.max_rect().left_top();
        self.parameter_sliders(ui, ui.max_rect(), scene);
        self.scenery_window(ui, scene);
        let result = self.viewport.show(ui, self.player.route()).map_or(Ok(()), |carry| {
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

    fn scenery_window(&mut self, ui: &Ui, scene: &mut Scene) {
        let Some(mut scenery) = self.scenery.take() else { return };
        let (mut is_kept, title) =
            (true, scenery.file.file_name().unwrap_or_default().to_string_lossy().into_owned());
        let window =
            Window::new(title).id(egui::Id::unique("scenery")).open(&mut is_kept).resizable(false);
        let window = window
            .pivot(Align2::RIGHT_TOP)
            .default_pos(ui.max_rect().right_top() + vec2(-8.0, 8.0));
        let mut is_changed = window
            .show(ui, |ui| scenery.fields(ui, scene))
            .and_then(|it| it.inner)
            .unwrap_or(Ok(false));
        if is_kept {
            self.scenery = Some(scenery);
        } else {
            is_changed = scenery.unload(scene).map(|()| true);
        }
        let result = is_changed.map(|is_changed| self.player.revision += u64::from(is_changed));
        self.report(result);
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
        (self.inspecting.wanted, self.page) = (Some(fault.pointer), None);
        (self.inspecting.search, self.inspecting.tier) = Default::default();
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
_ if self.export.is_some() => ui.label("Exporting…"),
            Some(Err(refusal)) => ui.colored_label(FAULT, &refusal.message),
            Some(Ok(notice)) => ui.label(notice),
            None if self.start_page.is_some() => ui.weak("An effect file can also be dropped on the window."),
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
