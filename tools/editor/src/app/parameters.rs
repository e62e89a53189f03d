//! Sliders that set the playing effect's parameters as a game would. They don't change the document.

use egui::{Align2, Area, Button, Frame, Grid, Id, Rect, Slider, Ui, vec2};
use motes::Scene;
use motes::effect::{Datum, NumberParameter, Parameter};

use super::App;
use crate::form::Limits;
use crate::inspector::{drag, edit_color};

impl App {
    pub(super) fn parameter_sliders(&mut self, ui: &Ui, viewport: Rect, scene: &mut Scene) {
        let (parameters, mut changed) = (&self.showing.effect.parameters, None);
        if parameters.is_empty() {
            return;
        }
        let rows = |ui: &mut Ui| {
            for (name, parameter) in parameters {
                let given = self.player.parameter(name, parameter);
                let (mut value, default) = (given, parameter.default_value());
                ui.label(name).on_hover_text(comment_of(parameter));
                ui.horizontal(|ui| edit(ui, &format!("Set {name}"), parameter, &mut value));
                let reset = ui.add_enabled(given != default, Button::new("⟲").frame(false));
                if reset.accessible_name(format!("Unset {name}")).clicked() {
                    changed = Some((name.clone(), None));
                } else if value != given {
                    changed = Some((name.clone(), Some(value)));
                }
                ui.end_row();
            }
        };
        let area = Area::new(Id::unique("parameters")).pivot(Align2::LEFT_BOTTOM);
        area.fixed_pos(viewport.left_bottom() + vec2(8.0, -8.0)).show(ui, |ui| {
            Frame::popup(ui.style())
                .show(ui, |ui| Grid::new("rows").min_col_width(0.0).show(ui, rows))
        });
        if let Some((name, value)) = changed {
            let result = self.player.set_parameter(scene, &self.showing.effect, name, value);
            self.report(result);
        }
    }
}

pub fn comment_of(parameter: &Parameter) -> &str {
    let comment = match parameter {
        Parameter::NumberParameter(it) => &it.comment[..],
        Parameter::VectorParameter(it) => &it.comment,
        Parameter::ColorParameter(it) => &it.comment,
        _ => "",
    };
    if comment.is_empty() {
        "A parameter. Setting it here doesn't change the file."
    } else {
        comment
    }
}

fn edit(ui: &mut Ui, name: &str, parameter: &Parameter, value: &mut Datum) {
    let free = &Limits { min: f64::MIN, max: f64::MAX, is_whole: false };
    match (parameter, value) {
        (
            &Parameter::NumberParameter(NumberParameter { min: Some(min), max: Some(max), .. }),
            Datum::Number(number),
        ) => {
            ui.add(Slider::new(number, min..=max).show_value(false))
                .accessible_name(format!("Slide: {name}"));
            drag(ui, name, number, free, (max - min) / 200.0, "");
        }
        (_, Datum::Number(number)) => _ = drag(ui, name, number, free, 0.005, ""),
        (_, Datum::Vector(vector)) => {
            for (axis, number) in vector.iter_mut().enumerate() {
                drag(ui, &format!("{name}.{axis}"), number, free, 0.02, "");
            }
        }
        (_, Datum::Color(color)) => _ = edit_color(ui, name, color, true),
        _ => {}
    }
}
