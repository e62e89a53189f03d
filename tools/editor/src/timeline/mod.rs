//! The ruler that is scrubbed, the range that loops, and the stretch of time that they and the lanes show.

pub mod lane;
pub mod transport;

use egui::{
    Align2, FontId, PointerButton, Rangef, Rect, Response, Role, Sense, Ui, WidgetInfo, pos2, vec2,
};
use motes::{Error, Scene};

use self::transport::LATEST;
use crate::player::{Player, STEPS_A_SECOND};
use crate::style::CHANGED;

/// The room that is left of the ruler, for the lanes' names.
pub const NAMES_WIDTH: f32 = 110.0;
const MARGIN: f32 = 8.0;
const SHORTEST: f64 = 0.05;

/// Takes times to the screen and back.
#[derive(Clone, Copy)]
pub struct Axis {
    times: [f64; 2],
    x: Rangef,
}

impl Axis {
    fn seconds_a_point(&self) -> f64 {
        (self.times[1] - self.times[0]) / f64::from(self.x.span().max(1.0))
    }

    /// What is far off the screen is put just off it.
    pub fn x_of(&self, time: f64) -> f32 {
        self.x
            .expand(4.0 * MARGIN)
            .clamp(self.x.min + ((time - self.times[0]) / self.seconds_a_point()) as f32)
    }

    fn time_at(&self, x: f32) -> f64 {
        self.times[0] + f64::from(self.x.clamp(x) - self.x.min) * self.seconds_a_point()
    }

    fn step_at(&self, x: f32) -> f64 {
        (self.time_at(x) * STEPS_A_SECOND).round() / STEPS_A_SECOND
    }

    /// The least round number of seconds that is so many points long.
    fn spacing(&self, points: f64) -> f64 {
        let least = points * self.seconds_a_point();
        let spacings =
            [1.0, 2.0, 5.0, 10.0].map(|factor| factor * 10f64.powf(least.log10().floor()));
        spacings.into_iter().find(|&it| it >= least).unwrap_or(least)
    }
}

#[derive(Default)]
pub struct Timeline {
    /// The times that the user has zoomed to.
    zoom: Option<[f64; 2]>,
    /// Otherwise all is shown, up to this time.
    end: f64,
}

impl Timeline {
    /// `length` is that of a one-shot. `area` is that of the ruler and the lanes together.
    pub fn ruler(
        &mut self,
        ui: &mut Ui,
        area: Rect,
        player: &mut Player,
        scene: &mut Scene,
        length: Option<f64>,
    ) -> (Axis, Result<(), Error>) {
        let time = player.time();
        // An endless effect's ruler doubles as it fills. None changes while something is dragged along it.
        if ui.dragged_id().is_none() || time > self.end || self.end == 0.0 {
            let doubled = 10.0 * (time / 10.0).max(1.0).log2().ceil().exp2();
            self.end = length.map_or(doubled, |it| (1.25 * it).max(time).max(0.1));
        }
        let x = Rangef::new(area.left() + NAMES_WIDTH, area.right()).shrink(MARGIN);
        let mut axis = Axis { times: self.zoom.unwrap_or([0.0, self.end]), x };
        self.zoom = zoomed(ui, area, axis).or(self.zoom);
        axis.times = self.zoom.unwrap_or(axis.times);

        let (rect, _) = ui.allocate_exact_size(vec2(ui.available_width(), 34.0), Sense::hover());
        let (corner, rect) = rect.split_left_right_at_x(area.left() + NAMES_WIDTH);
        let fit = ui
            .new_child(egui::UiBuilder::new().max_rect(corner))
            .add_enabled(self.zoom.is_some(), egui::Button::new("Show all"));
        self.zoom.take_if(|_| {
            fit.on_disabled_hover_text("Ctrl-scroll zooms, and right-drag pans.").clicked()
        });
        let (ruler, strip) = rect.split_top_bottom_at_y(rect.bottom() - 11.0);
        paint_marks(ui, ruler, axis);
        loop_range(ui, &canvas(ui, strip, "Loop range"), axis, &mut player.range);
        let ruler = canvas(ui, ruler, "Timeline");
        let pointed = ruler
            .interact_pointer_pos()
            .filter(|_| ui.input(|it| it.pointer.primary_down()) || ruler.clicked());
        let result = match pointed.map(|it| axis.step_at(it.x)) {
            Some(pointed) if pointed != time || !player.is_paused() => {
                player.seek(scene, pointed).and_then(|()| player.pause(scene, true))
            }
            _ => Ok(()),
        };
        (axis, result)
    }
}

pub fn paint_playhead(ui: &Ui, area: Rect, axis: Axis, time: f64) {
    let painter = ui.painter_at(area.with_min_x(area.left() + NAMES_WIDTH));
    painter.vline(axis.x_of(time), area.y_range(), (1.5, egui::Color32::WHITE));
}

fn canvas(ui: &Ui, rect: Rect, name: &str) -> Response {
    let response = ui.interact(rect, ui.scope_id().with(name), Sense::CLICK | Sense::DRAG);
    response.widget_info(|| WidgetInfo::labeled(Role::Canvas, true, name));
    response
}

fn zoomed(ui: &Ui, area: Rect, axis: Axis) -> Option<[f64; 2]> {
    let pointer = ui.pointer_hover_pos().filter(|_| ui.rect_contains_pointer(area))?;
    let (zoom, pan) = ui.input(|input| {
        let is_panning = [PointerButton::Secondary, PointerButton::Middle]
            .iter()
            .any(|&it| input.pointer.button_down(it));
        (
            input.zoom_delta(),
            input.smooth_scroll_delta().x + if is_panning { input.pointer.delta().x } else { 0.0 },
        )
    });
    let ([start, end], pivot) = (axis.times, axis.time_at(pointer.x));
    let span = ((end - start) / f64::from(zoom)).clamp(SHORTEST, LATEST);
    let start =
        pivot - (pivot - start) * span / (end - start) - f64::from(pan) * axis.seconds_a_point();
    let start = start.clamp(0.0, LATEST - span);
    (zoom != 1.0 || pan != 0.0).then_some([start, start + span])
}

fn paint_marks(ui: &Ui, rect: Rect, axis: Axis) {
    let (painter, faint, spacing) =
        (ui.painter_at(rect), ui.visuals().weak_text_color(), axis.spacing(50.0));
    painter.rect_filled(rect, 3.0, ui.visuals().extreme_bg_color);
    let [first, last] = axis.times.map(|time| (time / spacing) as u32);
    for mark in (first..=last).map(|count| f64::from(count) * spacing) {
        painter.vline(axis.x_of(mark), rect.center().y..=rect.bottom(), (1.0, faint));
        painter.text(
            pos2(axis.x_of(mark) + 3.0, rect.bottom() - 1.0),
            Align2::LEFT_BOTTOM,
            mark as f32,
            FontId::proportional(10.0),
            faint,
        );
    }
}

fn loop_range(ui: &Ui, strip: &Response, axis: Axis, range: &mut Option<[f64; 2]>) {
    let ends = ui.input(|input| input.pointer.press_origin()).zip(strip.interact_pointer_pos());
    if let Some((from, to)) = ends.filter(|_| strip.dragged_by(PointerButton::Primary)) {
        *range = Some([from.x.min(to.x), from.x.max(to.x)].map(|x| axis.step_at(x)))
            .filter(|[start, end]| start < end);
    }
    range.take_if(|_| strip.clicked());
    let (painter, rect) = (ui.painter_at(strip.rect), strip.rect.shrink2(vec2(0.0, 2.0)));
    painter.rect_filled(rect, 2.0, ui.visuals().faint_bg_color);
    if let Some([start, end]) = *range {
        painter.rect_filled(
            Rect::from_x_y_ranges(axis.x_of(start)..=axis.x_of(end), rect.y_range()),
            2.0,
            CHANGED,
        );
    } else {
        painter.text(
            rect.right_center(),
            Align2::RIGHT_CENTER,
            "drag here to loop",
            FontId::proportional(9.0),
            ui.visuals().weak_text_color(),
        );
    }
    strip.clone().on_hover_text("Drag to loop a range, and click to play all again.");
}
