//! The panel under the viewport: the transport, and the timeline, the curves or the costs.

use egui::{Align, Button, Layout, Panel, Rect, ScrollArea, Sense, Ui, UiBuilder, vec2};
use motes::Scene;

use super::App;
use super::panels::is_narrow;
use crate::Mode;
use crate::cost::Moment;
use crate::style::series;
use crate::timeline::lane::{self, Lane};
use crate::timeline::{Axis, NAMES_WIDTH, paint_playhead, transport};
use crate::tree::{Selection, in_tree_order};

#[derive(Clone, Copy, PartialEq)]
pub enum Tab {
    Timeline,
    Curves,
    Costs,
}

impl App {
    pub(super) fn dock(&mut self, ui: &mut Ui, scene: &mut Scene) {
        let panel = match (self.mode, self.tab) {
            (Mode::View, _) => Panel::bottom("transport").exact_size(66.0),
            (_, Tab::Curves) => {
                Panel::bottom("curve dock").resizable(true).default_size(300.0).min_size(170.0)
            }
            _ => Panel::bottom("dock").resizable(true).default_size(190.0).min_size(100.0),
        };
        panel.show(ui, |ui| self.dock_content(ui, scene));
    }

    pub(super) fn dock_content(&mut self, ui: &mut Ui, scene: &mut Scene) {
        let mut tab = self.tab;
        let is_editor = self.mode == Mode::Edit;
        let mut tabs = |ui: &mut Ui| {
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                let tabs =
                    [(Tab::Costs, "Costs"), (Tab::Curves, "Curves"), (Tab::Timeline, "Timeline")];
                for (own, title) in tabs.into_iter().filter(|_| is_editor) {
                    ui.selectable_value(&mut tab, own, title)
                        .accessible_name(format!("{title} tab"));
                }
            });
        };
        ui.horizontal(|ui| {
            let result = transport::show(ui, &mut self.player, scene);
            self.report(result);
            if !is_narrow(ui) {
                tabs(ui);
            }
        });
        if is_narrow(ui) {
            ui.horizontal(tabs);
        }
        self.tab = tab;
        let area = ui.available_rect_before_wrap();
        ui.advance_cursor_after_rect(area);
        let ui = &mut ui.new_child(UiBuilder::new().max_rect(area));
        match self.tab {
            Tab::Timeline => self.timeline(ui, area, scene),
            Tab::Curves => {
                let (group, mut panel) = (self.selected_form(), std::mem::take(&mut self.curves));
                self.edit_selection(|json| panel.show(ui, group, json));
                self.curves = panel;
            }
            Tab::Costs => {
                let (camera, size) = (self.viewport.camera(), self.viewport.size());
                let moment = Moment {
                    effect: self.effect().clone(),
                    seed: self.player.seed(),
                    time: self.player.time(),
                    camera,
                    size,
                };
                ScrollArea::vertical()
                    .auto_shrink(false)
                    .show(ui, |ui| self.costs.show(ui, moment, self.player.is_paused()));
            }
        }
    }

    fn timeline(&mut self, ui: &mut Ui, area: Rect, scene: &mut Scene) {
        let (axis, result) =
            self.timeline.ruler(ui, area, &mut self.player, scene, self.showing.length);
        self.report(result);
        if self.mode == Mode::Edit {
            ui.spacing_mut().item_spacing.y = 0.0;
            ScrollArea::vertical().auto_shrink(false).min_scrolled_height(0.0).show(ui, |ui| {
                in_tree_order(&self.document.parents())
                    .into_iter()
                    .for_each(|(index, _)| self.lane(ui, axis, index));
            });
        }
        paint_playhead(ui, area, axis, self.player.time());
    }

    fn lane(&mut self, ui: &mut Ui, axis: Axis, index: usize) {
        let (rect, _) =
            ui.allocate_exact_size(vec2(ui.available_width(), lane::HEIGHT), Sense::hover());
        let (label, rect) = rect.split_left_right_at_x(rect.left() + NAMES_WIDTH);
        let (name, is_selected) =
            (&self.document.names()[index], self.tree.selected().contains(&index));
        let button = ui
            .new_child(UiBuilder::new().max_rect(label))
            .add(Button::selectable(is_selected, name).truncate());
        if is_selected {
            ui.painter().rect_filled(rect, 0.0, ui.visuals().faint_bg_color);
        }
        // The effect that plays is a little behind the document, and knows what only playing tells.
        let effect = self.effect();
        let played = effect
            .emitters
            .iter()
            .enumerate()
            .find(|(place, it)| it.name_at(*place) == *name)
            .map(|it| it.1);
        let mut emitter = self.document.emitters()[index].clone();
        let lane = Lane {
            name,
            rect,
            axis,
            color: if played.is_some_and(|it| it.enabled) {
                series(index)
            } else {
                egui::Color32::from_gray(90)
            },
            speed: effect.speed,
            origin: played.map_or(0.0, |it| motes_preview::first_event(effect, it)),
            usual_lifetime: played.map_or(0.0, |it| it.lifetime.usual_range()[1]),
        };
        if (lane.show(ui, &mut emitter) && !is_selected)
            | button.accessible_name(format!("Lane of {name}")).clicked()
        {
            self.tree.selection = Selection::Emitters(vec![index]);
        }
        if emitter != self.document.emitters()[index] {
            self.document.edit_emitters(&[index], emitter);
        }
    }
}
