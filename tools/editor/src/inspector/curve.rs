//! A curve of numbers, as a line.

use egui::{
    Align2, Color32, FontId, Painter, Pos2, Rect, Role, Sense, Ui, WidgetInfo, pos2, remap, vec2,
};
use motes::effect::{Curve, Key, Tangent};
use serde_json::Value as Json;

use super::fields;
use super::keys::{Graph, x_of};
use crate::form::{Limits, number, rounded};
use crate::style::CHANGED;

const RULE: Color32 = Color32::from_gray(48);

pub struct Plot {
    limits: Limits,
    /// The values at the bottom and the top.
    span: [f64; 2],
    height: f32,
    color: Color32,
    /// Curves to compare it with. Only a plot that can have those is large enough for handles.
    others: Option<Vec<(Curve, Color32)>>,
}

impl Plot {
    pub fn small(limits: Limits) -> Self {
        Self { limits, span: [0.0, 1.0], height: 64.0, color: CHANGED, others: None }
    }

    pub fn large(
        limits: Limits,
        height: f32,
        color: Color32,
        others: Vec<(Curve, Color32)>,
    ) -> Self {
        Self { height, color, others: Some(others), ..Self::small(limits) }
    }

    fn line(&self, area: Rect, curve: &Curve) -> Vec<Pos2> {
        let count = (area.width() / 2.0).max(1.0) as u32;
        let times = (0..=count).map(|sample| f64::from(sample) / f64::from(count));
        times.map(|time| self.place(area, &(time, curve.at(time)).into())).collect()
    }

    /// The handle of `end` 0 belongs to this key, and that of 1 to the next.
    fn handle(&self, ui: &Ui, area: Rect, curve: &mut Curve, index: usize, end: usize) {
        let Some([key, next]) = curve.keys.get_mut(index..index + 2) else { return };
        let Some(mut handles) = key.handles.or_else(|| handles_like(key.tangent)) else { return };
        let ends = [&*key, &*next].map(|key| self.place(area, key));
        let place = ends[0]
            + (ends[1] - ends[0]) * vec2(handles[2 * end] as f32, handles[2 * end + 1] as f32);
        let name = ["Handle after the key", "Handle before the key"][end];
        let grip = ui.interact(
            Rect::from_center_size(place, vec2(14.0, 14.0)),
            ui.scope_id().with(name),
            Sense::DRAG,
        );
        grip.widget_info(|| WidgetInfo::labeled(Role::Button, true, name));
        ui.painter().line_segment([ends[end], place], (1.0, Color32::GRAY));
        ui.painter().circle_filled(
            place,
            if grip.hovered() { 5.0 } else { 3.5 },
            Color32::LIGHT_GRAY,
        );
        let Some(pointer) = grip.interact_pointer_pos().filter(|it| grip.dragged() && *it != place)
        else {
            return;
        };
        let shares: [f32; 2] = ((pointer - ends[0]) / (ends[1] - ends[0])).into();
        for (axis, share) in shares.into_iter().enumerate().filter(|(_, share)| share.is_finite()) {
            handles[2 * end + axis] = rounded(share.clamp(0.0, 1.0).into());
        }
        (key.tangent, key.handles) = (Tangent::Linear, Some(handles));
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

    fn height(&self) -> f32 {
        self.height
    }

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
        let curves = self.others.iter().flatten().map(|(other, _)| other).chain([curve]);
        self.span = held.unwrap_or_else(|| curves.flat_map(|it| &it.keys).fold([0.0, 1.0], around));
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
        for (other, color) in self.others.iter().flatten() {
            painter.line(self.line(area, other), (1.0, color.gamma_multiply(0.6)));
        }
        painter.line(self.line(area, curve), (1.5, self.color));

        for (index, key) in curve.keys.iter().enumerate() {
            let color = if picked == Some(index) { Color32::WHITE } else { self.color };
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

    fn handles(&self, ui: &Ui, area: Rect, curve: &mut Curve, picked: usize) {
        if self.others.is_some() {
            self.handle(ui, area, curve, picked, 0);
            picked
                .checked_sub(1)
                .into_iter()
                .for_each(|before| self.handle(ui, area, curve, before, 1));
        }
    }
}

/// Where a named easing shows its handles.
fn handles_like(tangent: Tangent) -> Option<[f64; 4]> {
    let [first, second] = match tangent {
        Tangent::Step => return None,
        Tangent::Linear => [0.333, 0.667],
        Tangent::EaseIn => [0.0, 0.333],
        Tangent::EaseOut => [0.667, 1.0],
        _ => [0.0, 1.0],
    };
    Some([0.333, first, 0.667, second])
}
