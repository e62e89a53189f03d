//! The side panels, the viewport and the status line.

use egui::{Align2, Button, Color32, FontId, Label, Panel, RichText, Sense, Ui, Window, vec2};
use motes::Scene;

use super::commands::Command;
use super::dialogs::Purpose;
use super::dock::Tab;
use super::{App, text};
use crate::fault::Fault;
use crate::inspector::drop_pick;
use crate::style::{CHANGED, FAULT};
use crate::tree::Selection;
use crate::viewport::Carry;

const MOST_FAULTS_LISTED: usize = 4;

/// The inspector needs this many points, so a narrower screen shows everything smaller.
pub const LEAST_WIDTH: f32 = 430.0;

#[derive(Clone, Copy, PartialEq)]
pub enum Pane {
    Emitters,
    Settings,
    Time,
}

pub fn is_narrow(ui: &Ui) -> bool {
    ui.content_rect().width() < 750.0
}

fn is_pressed(ui: &Ui) -> bool {
    ui.input(|it| it.pointer.any_pressed()) && ui.rect_contains_pointer(ui.max_rect())
}

impl App {
    /// The inspector has the window's whole height, and the dock all the width that is left.
    pub(super) fn side_panels(&mut self, ui: &mut Ui, scene: &mut Scene) {
        self.inspecting.hovered = None;
        if is_narrow(ui) {
            self.stacked_panel(ui, scene);
        } else {
            Panel::right("inspector")
                .default_size(430.0)
                .min_size(400.0)
                .show(ui, |ui| self.settings_panel(ui));
            self.tree.takes_delete &=
                !(ui.input(|it| it.pointer.any_pressed()) && self.tab == Tab::Curves);
            self.dock(ui, scene);
            Panel::left("tree").default_size(190.0).show(ui, |ui| self.tree_panel(ui));
        }
        if std::mem::take(&mut self.tree.wants_file) {
            self.browse(Purpose::Heirs);
        }
    }

    /// A phone has room for one of them at a time, under the viewport.
    fn stacked_panel(&mut self, ui: &mut Ui, scene: &mut Scene) {
        let height = 0.55 * ui.available_height();
        Panel::bottom("stacked").exact_size(height).show(ui, |ui| {
            ui.columns(3, |columns| {
                let panes = [
                    (Pane::Emitters, "Emitters"),
                    (Pane::Settings, "Settings"),
                    (Pane::Time, "Time"),
                ];
                for (ui, (pane, title)) in columns.iter_mut().zip(panes) {
                    let button = Button::selectable(self.pane == pane, title);
                    if ui
                        .add_sized([ui.available_width(), 32.0], button)
                        .accessible_name(format!("{title} pane"))
                        .clicked()
                    {
                        self.pane = pane;
                    }
                }
            });
            match self.pane {
                Pane::Emitters => self.tree_panel(ui),
                Pane::Settings => self.settings_panel(ui),
                Pane::Time => self.dock_content(ui, scene),
            }
        });
    }

    fn settings_panel(&mut self, ui: &mut Ui) {
        self.tree.takes_delete &= !is_pressed(ui);
        if self.tree.selection == Selection::Text {
            text::show(ui, &mut self.page, &mut self.document, &self.showing.faults);
        } else {
            self.page = None;
            self.inspector(ui);
        }
    }

    fn tree_panel(&mut self, ui: &mut Ui) {
        if is_pressed(ui) {
            self.tree.takes_delete = true;
            drop_pick(ui);
        }
        let result = self.tree.show(ui, &mut self.document, &self.showing.faults);
        self.report(result.map_err(Fault::new));
    }

    pub(super) fn centre(&mut self, ui: &mut Ui, scene: &mut Scene) {
        let corner = ui.max_rect().left_top();
        self.parameter_sliders(ui, ui.max_rect(), scene);
        self.scenery_window(ui, scene);
        self.picture(ui, scene);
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

    pub(super) fn picture(&mut self, ui: &mut Ui, scene: &mut Scene) {
        let result = self.viewport.show(ui, self.player.route()).map_or(Ok(()), |carry| {
            self.player.carry(scene, if let Carry::To(place) = carry { Some(place) } else { None })
        });
        self.report(result);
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
            None => ui.add(
                Label::new(RichText::new(self.hint(ui, !faults.is_empty())).weak()).truncate(),
            ),
        };
    }

    fn hint(&self, ui: &Ui, has_faults: bool) -> String {
        if self.start_page.is_some() {
            "An effect file can also be dropped on the window.".into()
        } else if self.showing.is_loading() {
            "Loading…".into()
        } else if !self.showing.faults.is_empty() && self.showing.is_current {
            "The effect plays without what is at fault.".into()
        } else if has_faults && !self.effect().emitters.is_empty() {
            "The last good effect is shown.".into()
        } else if ui.input(|it| it.has_touch_screen()) {
            "Drag to orbit. Two fingers zoom and pan.".into()
        } else {
            let key = Command::Frame.shortcut_text(ui);
            format!(
                "Drag to orbit, right-drag to pan, scroll to zoom, {key} to frame. Ctrl-drag carries the effect about."
            )
        }
    }
}
