//! An emitter's bar: when it emits, when its bursts come, and how long its particles go on living.

use egui::{
    Color32, CursorIcon, Pos2, Rect, Role, Sense, Shape, Stroke, Ui, WidgetInfo, pos2, vec2,
};
use serde_json::Value as Json;

use super::Axis;
use crate::form::{change_ends, ends, number};

pub const HEIGHT: f32 = 20.0;
const GRIP: f32 = 9.0;
const MOST_REPEATS: u32 = 200;

pub struct Lane<'a> {
    pub name: &'a str,
    pub rect: Rect,
    pub axis: Axis,
    pub color: Color32,
    /// The effect's `speed`.
    pub speed: f64,
    /// When its parent's event comes.
    pub origin: f64,
    /// The longest, for a lifetime that is an expression.
    pub usual_lifetime: f64,
}

/// An emitter's times, in its own seconds.
struct Times {
    start: f64,
    /// Infinite if it never ends.
    duration: f64,
    period: Option<f64>,
    lifetime: f64,
    /// Each with its period.
    bursts: Vec<(f64, Option<f64>)>,
    /// Whether any particles are born besides those of the bursts.
    flows: bool,
}

impl Lane<'_> {
    fn times(&self, emitter: &Json) -> Times {
        let emission = &emitter["emission"];
        let [delay, duration, period] =
            ["delay", "duration", "period"].map(|key| ends(&emission[key]));
        let bursts = emission["bursts"].as_array().into_iter().flatten();
        let bursts: Vec<_> = bursts
            .map(|it| (it["time"].as_f64().unwrap_or_default(), it["period"].as_f64()))
            .collect();
        let has_rate = !emission["rate"].is_null()
            || !emission["population"].is_null()
            || emission["per_metre"].as_f64() > Some(0.0);
        let is_sudden = !emission["count"].is_null()
            || (emission["on"].is_string() && emission["on"] != "life");
        let is_only_bursts = !has_rate && !is_sudden && !bursts.is_empty();
        let natural = match bursts
            .iter()
            .map(|(time, period)| period.map_or(*time, |_| f64::INFINITY))
            .reduce(f64::max)
        {
            Some(last) if is_only_bursts => last,
            _ if is_sudden => 0.0,
            _ => f64::INFINITY,
        };
        Times {
            start: self.origin + delay.map_or(0.0, |it| it[0]),
            duration: duration.map_or(natural, |it| it[1]),
            period: period.map(|it| it[0]).filter(|it| *it > 0.0),
            lifetime: ends(&emitter["lifetime"]).map_or(self.usual_lifetime, |it| it[1]),
            bursts,
            flows: !is_only_bursts,
        }
    }

    fn x_of(&self, time: f64) -> f32 {
        self.axis.x_of(time / self.speed)
    }

    fn bar(&self, from: f64, to: f64) -> Rect {
        Rect::from_x_y_ranges(self.x_of(from)..=self.x_of(to), self.rect.y_range().shrink(3.0))
    }

    /// Returns whether any part of it is pressed.
    pub fn show(&self, ui: &Ui, emitter: &mut Json) -> bool {
        if !emitter["emission"].is_object() || emitter["emission"]["by_host"] == true {
            return false;
        }
        let times = self.times(emitter);
        self.paint(ui, &times);
        let (&Times { start, duration, period, lifetime, .. }, mut is_pressed) = (&times, false);
        let mut drag = |what: &str, rect: Rect, old: f64| {
            let (pressed, new) = self.drag(ui, what, rect, old);
            is_pressed |= pressed;
            new
        };
        let grip = |time: f64| {
            Rect::from_center_size(
                pos2(self.axis.x.clamp(self.x_of(time)), self.rect.center().y),
                vec2(GRIP, HEIGHT),
            )
        };
        let (end, delay) = (start + duration, start - self.origin);
        if let Some(new) =
            drag("Delay", self.bar(start, end + lifetime).expand2(vec2(GRIP / 2.0, 3.0)), delay)
        {
            change_ends(&mut emitter["emission"]["delay"], &|old| old + new - delay);
        }
        if let Some(new) =
            end.is_finite().then(|| drag("Lifetime", grip(end + lifetime), lifetime)).flatten()
        {
            change_ends(&mut emitter["lifetime"], &|old| {
                if lifetime > 0.0 { old * new.max(0.01) / lifetime } else { new }
            });
        }
        // An endless bar is given an end by dragging it in from the edge.
        let shown = duration.min(self.axis.times[1] * self.speed - start);
        if let Some(new) =
            emitter["beam"].is_null().then(|| drag("Duration", grip(end), shown)).flatten()
        {
            let last_burst = times.bursts.iter().map(|it| it.0).fold(0.0, f64::max);
            let (new, emission) =
                (new.max(last_burst).min(period.unwrap_or(f64::MAX)), &mut emitter["emission"]);
            match &mut emission["duration"] {
                range @ Json::Array(_) if duration > 0.0 => {
                    change_ends(range, &|old| old * new / duration)
                }
                plain => *plain = number(new),
            }
            if new == 0.0 && !emission["count"].is_null() {
                emission["duration"] = Json::Null;
            }
        }
        if let Some(new) = period.and_then(|period| drag("Period", grip(start + period), period)) {
            let shift = new.max(duration).max(0.01) - period.unwrap_or_default();
            change_ends(&mut emitter["emission"]["period"], &|old| old + shift);
        }
        for (index, &(time, _)) in times.bursts.iter().enumerate() {
            let new = drag(&format!("Burst {}", index + 1), grip(start + time), time);
            let is_bounded = times.flows || !emitter["emission"]["duration"].is_null();
            if let Some((new, burst)) =
                new.zip(emitter["emission"]["bursts"].get_mut(index).filter(|it| it.is_object()))
            {
                burst["time"] = number(if is_bounded { new.min(duration) } else { new });
            }
        }
        is_pressed
    }

    /// Returns whether it is pressed, and the time that it has been dragged to.
    fn drag(&self, ui: &Ui, what: &str, rect: Rect, old: f64) -> (bool, Option<f64>) {
        let name = format!("{what} of {}", self.name);
        let response =
            ui.interact(rect.intersect(self.rect), ui.scope_id().with(&name), Sense::DRAG);
        response.widget_info(|| WidgetInfo::labeled(Role::Button, true, &name));
        if response.drag_started() {
            ui.data_mut(|data| data.insert_temp(response.id, old));
        }
        if response.hovered() || response.dragged() {
            ui.set_cursor_icon(if what == "Delay" {
                CursorIcon::Grab
            } else {
                CursorIcon::ResizeHorizontal
            });
            response.show_tooltip_text(format!("{what}: {} s", old as f32));
        }
        let moved = response
            .total_drag_delta()
            .filter(|it| it.x != 0.0)
            .zip(ui.data(|data| data.get_temp::<f64>(response.id)));
        let new = moved.map(|(moved, first)| {
            let (time, snap) = (
                first + f64::from(moved.x) * self.axis.seconds_a_point() * self.speed,
                self.axis.spacing(3.0),
            );
            crate::form::rounded((time / snap).round() * snap).max(0.0)
        });
        (response.is_pointer_button_down_on(), new)
    }

    fn paint(&self, ui: &Ui, times: &Times) {
        let (painter, last) = (ui.painter_at(self.rect), self.axis.times[1] * self.speed);
        let repeats = |first: f64, period: Option<f64>, end: f64| {
            let count = period
                .map_or(0, |period| (((end.min(last) - first) / period) as u32).min(MOST_REPEATS));
            (0..=count)
                .rev()
                .map(move |index| (index, first + f64::from(index) * period.unwrap_or_default()))
        };
        for (cycle, start) in repeats(times.start, times.period, last) {
            let (color, end) = (
                self.color.gamma_multiply(if cycle == 0 { 1.0 } else { 0.45 }),
                start + times.duration,
            );
            painter.rect_filled(
                self.bar(end, end + times.lifetime).shrink2(vec2(0.0, 3.0)),
                2.0,
                color.gamma_multiply(0.35),
            );
            let emitting = self.bar(start, end).expand2(vec2(1.5, 0.0));
            painter.rect_filled(
                emitting,
                2.0,
                color.gamma_multiply(if times.flows { 1.0 } else { 0.35 }),
            );
            for (_, time) in
                times.bursts.iter().flat_map(|&(time, period)| repeats(start + time, period, end))
            {
                painter.add(diamond(pos2(self.x_of(time), self.rect.center().y)));
            }
        }
    }
}

fn diamond(centre: Pos2) -> Shape {
    let corners =
        [vec2(0.0, -6.0), vec2(5.0, 0.0), vec2(0.0, 6.0), vec2(-5.0, 0.0)].map(|it| centre + it);
    Shape::convex_polygon(corners.into(), Color32::WHITE, Stroke::new(1.0, Color32::BLACK))
}
