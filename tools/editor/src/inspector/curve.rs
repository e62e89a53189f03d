//! A curve of numbers, as a line.

use egui::{Align2, Color32, FontId, Painter, Pos2, Rect, Ui, pos2, remap, vec2};
use motes::effect::{Curve, Key, Tangent};
use serde_json::Value as Json;

use super::fields;
use super::keys::{Graph, rounded, x_of};
use crate::form::{Limits, number};
use crate::style::CHANGED;

const RULE: Color32 = Color32::from_gray(48);

pub struct Plot {
    limits: Limits,
    /// The values at the bottom and the top.
    span: [f64; 2],
}

impl Plot {
    pub fn new(limits: Limits) -> Self {
        Self { limits, span: [0.0, 1.0] }
    }

    fn y_of(&self, area: Rect, value: f64) -> f32 {
        remap(value as f32, self.span[0] as f32..=self.span[1] as f32, area.bottom()..=area.top())
    }

    fn value_at(&self, area: Rect, pointer: Pos2) -> f64 {
        let value =
            remap(pointer.y, area.bottom()..=area.top(), self.span[0] as f32..=self.span[1] as f32);
        // The edges hold a key for a few pixels, so that 0 and 1 are easy to hit.
        let edge =
            self.span.into_iter().find(|&edge| (self.y_of(area, edge) - pointer.y).abs() < 4.0);
        edge.unwrap_or(rounded(value.into())).clamp(self.limits.min, self.limits.max)
    }
}

impl Graph for Plot {
    type Value = f64;
    const HEIGHT: f32 = 110.0;

    fn read(json: &Json) -> f64 {
        json.as_f64().unwrap_or_default()
    }

    fn write(value: f64) -> Json {
        number(value)
    }

    /// The scale holds still during a drag, or the key would run away from the pointer.
    fn fit(&mut self, ui: &Ui, curve: &Curve, is_dragged: bool) {
        let id = ui.scope_id().with("span");
        let around = |[low, high]: [f64; 2], key: &Key| [low.min(key.value), high.max(key.value)];
        let held = ui.data(|data| data.get_temp(id)).filter(|_| is_dragged);
        self.span = held.unwrap_or_else(|| curve.keys.iter().fold([0.0, 1.0], around));
        ui.data_mut(|data| data.insert_temp(id, self.span));
    }

    fn place(&self, area: Rect, key: &Key) -> Pos2 {
        pos2(x_of(area, key.time), self.y_of(area, key.value))
    }

    fn new_value(&self, area: Rect, pointer: Pos2, _: &Curve) -> f64 {
        self.value_at(area, pointer)
    }

    fn dragged_value(&self, area: Rect, pointer: Pos2, _: f64) -> f64 {
        self.value_at(area, pointer)
    }

    fn paint(&self, painter: &Painter, area: Rect, curve: &Curve, picked: Option<usize>) {
        for quarter in 0..=4 {
            painter.vline(x_of(area, f64::from(quarter) / 4.0), area.y_range(), (1.0, RULE));
        }
        for value in [0.0, 1.0, self.span[0], self.span[1]] {
            painter.hline(area.x_range(), self.y_of(area, value), (1.0, RULE));
        }
        for (value, align) in self.span.into_iter().zip([Align2::CENTER_BOTTOM, Align2::CENTER_TOP])
        {
            let place = pos2(area.left() + 18.0, self.y_of(area, value));
            painter.text(place, align, value as f32, FontId::proportional(10.0), Color32::GRAY);
        }
        let count = (area.width() / 2.0).max(1.0) as u32;
        let times = (0..=count).map(|sample| f64::from(sample) / f64::from(count));
        painter.line(
            times.map(|time| self.place(area, &(time, curve.at(time)).into())).collect(),
            (1.5, CHANGED),
        );

        for (index, key) in curve.keys.iter().enumerate() {
            let color = if picked == Some(index) { Color32::WHITE } else { CHANGED };
            match (self.place(area, key), key.tangent) {
                (place, Tangent::Smooth) => painter.circle_filled(place, 4.5, color),
                (place, _) => {
                    painter.rect_filled(Rect::from_center_size(place, vec2(8.0, 8.0)), 0.0, color)
                }
            };
        }
    }

    fn field(&self, ui: &mut Ui, name: &str, value: &mut f64) {
        fields::drag(ui, name, value, &self.limits, 0.005, "×");
    }
}
