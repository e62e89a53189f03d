//! The points that can be dragged in the viewport.

use egui::Ui;
use motes::Scene;
use motes::effect::{Datum, Frame};
use serde_json::Value as Json;

use super::App;
use crate::Mode;
use crate::form::number;

fn json_of(point: [f64; 3]) -> Json {
    point.map(number).into_iter().collect()
}

impl App {
    pub(super) fn handles(&mut self, ui: &Ui, scene: &mut Scene) {
        self.target_handles(ui, scene);
        if self.mode == Mode::Edit {
            self.path_handles(ui);
            self.emitter_handles(ui);
        }
    }

    /// Like the sliders, these set the instance and leave the document.
    fn target_handles(&mut self, ui: &Ui, scene: &mut Scene) {
        let moved = self.effect().parameters.iter().filter_map(|(name, parameter)| {
            let Datum::Vector(point) = self.player.parameter(name, parameter) else { return None };
            Some((name.clone(), self.viewport.handle(ui, name, point)?))
        });
        // They are collected so that each is drawn.
        if let Some((name, point)) = Vec::from_iter(moved).pop() {
            let result =
                self.player.set_parameter(scene, &self.showing.effect, name, Some(point.into()));
            self.report(result);
        }
    }

    fn path_handles(&mut self, ui: &Ui) {
        for (name, path) in &self.showing.effect.paths {
            for (index, &point) in path.points.iter().enumerate() {
                let moved = self.viewport.handle(ui, &format!("{name}.{index}"), point);
                let settings = self.document.settings_mut();
                let written = settings.get_mut("paths").and_then(|paths| paths.get_mut(name));
                if let Some((moved, written)) = moved.zip(written.filter(|it| it.is_object())) {
                    written["points"] = path.points.iter().copied().map(json_of).collect();
                    written["points"][index] = json_of(moved);
                }
            }
        }
    }

    fn emitter_handles(&mut self, ui: &Ui) {
        let emitter =
            self.tree.selected().first().and_then(|&index| self.effect().emitters.get(index));
        let Some(emitter) = emitter.filter(|it| {
            it.frame == Frame::Effect && it.emission.on.is_none() && !it.emission.by_host
        }) else {
            return;
        };
        let points = match &emitter.beam {
            Some(beam) => vec![
                ("beam.from", beam.from, &beam.from_expression),
                ("beam.to", beam.to, &beam.to_expression),
            ],
            None => vec![("", emitter.position, &emitter.position_expression)],
        };
        let plain = points.into_iter().filter(|(.., expression)| expression.is_none());
        let moved = plain
            .filter_map(|(name, point, _)| Some((name, self.viewport.handle(ui, name, point)?)));
        if let Some((name, point)) = Vec::from_iter(moved).pop() {
            self.edit_selection(|emitter| match name.split_once('.') {
                Some((group, key)) => emitter[group][key] = json_of(point),
                None => emitter["position"] = json_of(point),
            });
        }
    }
}
