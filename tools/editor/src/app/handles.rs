//! What can be dragged in the viewport.

use egui::Ui;
use motes::Scene;
use motes::effect::{Datum, Frame, Shape};
use serde_json::Value as Json;

use super::App;
use crate::Mode;
use crate::form::{change_ends, number};
use crate::viewport::Tool;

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
        let (position, rotation) = (emitter.position, emitter.rotation);
        match self.viewport.tool {
            _ if emitter.beam.is_some() => {}
            Tool::Move => {}
            Tool::Turn => {
                let turned = self.viewport.turner(ui, position, rotation);
                return turned.into_iter().for_each(|it| {
                    self.edit_selection(|emitter| emitter["rotation"] = json_of(it))
                });
            }
            Tool::Scale => {
                let has_shape = !matches!(emitter.shape, Shape::Point(_));
                let scaled = self
                    .selected()
                    .and_then(|now| self.viewport.scaler(ui, position, rotation, &now));
                return scaled.into_iter().for_each(|(first, axis, factor)| {
                    self.edit_selection(|emitter| *emitter = scale(first, has_shape, axis, factor));
                });
            }
        }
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

/// Scales the emitter's shape, or if it has none, its particles.
fn scale(mut emitter: Json, has_shape: bool, axis: Option<usize>, factor: f64) -> Json {
    let pointer =
        if has_shape { "/shape_transform/scale" } else { axis.map_or("/size", |_| "/scale") };
    let Some(mut setting) = emitter.pointer_mut(pointer) else { return emitter };
    if let Some(axis) = axis {
        if !setting.is_array() {
            *setting = vec![setting.clone(); 3].into();
        }
        let Some(one) = setting.get_mut(axis) else { return emitter };
        setting = one;
    }
    change_ends(setting, &|old| old * factor);
    emitter
}
