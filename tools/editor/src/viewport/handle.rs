//! The arms, rings and dots by which a thing is moved, turned and scaled.

use std::f32::consts::{FRAC_PI_4, TAU};

use egui::{Color32, CursorIcon, Id, Pos2, Rect, Response, Role, Sense, Ui, WidgetInfo, vec2};
use glam::{Quat, Vec3};

use super::lens::Lens;

const ARM: f32 = 64.0;
/// What points at the camera and is shorter than this can't be dragged along.
const SHORTEST: f32 = 12.0;
const AXES: [(Vec3, Color32, &str); 3] = [
    (Vec3::X, Color32::from_rgb(240, 90, 90), "x"),
    (Vec3::Y, Color32::from_rgb(120, 220, 90), "y"),
    (Vec3::Z, Color32::from_rgb(90, 140, 255), "z"),
];

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Tool {
    #[default]
    Move,
    Turn,
    Scale,
}

fn grip(ui: &Ui, lens: &Lens, name: &str, place: Pos2, color: Color32) -> Response {
    let rect = Rect::from_center_size(place, vec2(16.0, 16.0)).intersect(lens.rect);
    let response =
        ui.interact(rect, ui.scope_id().with(name), Sense::DRAG).on_hover_cursor(CursorIcon::Grab);
    response.widget_info(|| WidgetInfo::labeled(Role::Button, true, name));
    ui.painter_at(lens.rect).circle(
        place,
        if response.hovered() { 7.0 } else { 5.0 },
        color,
        (1.0, Color32::BLACK),
    );
    response
}

/// What `now` was when the drag began, and how far the pointer has gone since.
fn drag_of<T: Clone + Send + Sync + 'static>(
    response: &Response,
    now: &T,
) -> Option<(T, egui::Vec2)> {
    if response.drag_started() {
        response.ctx.data_mut(|data| data.insert_temp(response.id, now.clone()));
    }
    let drag = response.total_drag_delta().filter(|drag| *drag != egui::Vec2::ZERO)?;
    Some((response.ctx.data(|data| data.get_temp(response.id))?, drag))
}

/// An arm from `start` along `axis`: on the screen, and its length in metres.
fn arm_at(lens: &Lens, start: Vec3, axis: Vec3) -> Option<(egui::Vec2, f32)> {
    let length = ARM * lens.metres_a_point(start);
    Some((lens.point(start + axis * length)? - lens.point(start)?, length))
        .filter(|(arm, _)| arm.length() > SHORTEST)
}

/// Returns where it has been dragged to. Of the points that have a `name`, only the one that was last touched has arms.
pub fn mover(ui: &Ui, lens: &Lens, name: &str, position: Vec3) -> Option<Vec3> {
    let (centre, touched, own) =
        (lens.point(position)?, Id::unique("touched point"), Id::unique(name));
    let has_arms = name.is_empty() || ui.data(|data| data.get_temp(touched)) == Some(own);
    let (name, mut moved) = (format!("Move {name}").trim_end().to_owned(), None);
    for (axis, color, letter) in AXES.into_iter().filter(|_| has_arms) {
        let Some((arm, _)) = arm_at(lens, position, axis) else { continue };
        ui.painter_at(lens.rect).line_segment([centre, centre + arm], (2.0, color));
        if let Some((start, drag)) = drag_of(
            &grip(ui, lens, &format!("{name} along {letter}"), centre + arm, color),
            &position,
        ) {
            moved = arm_at(lens, start, axis)
                .map(|(arm, length)| start + axis * length * drag.dot(arm) / arm.length_sq());
        }
    }
    let dot = grip(ui, lens, &name, centre, Color32::WHITE);
    if dot.hovered() && !has_arms {
        dot.show_tooltip_text(name);
    }
    if dot.is_pointer_button_down_on() {
        ui.data_mut(|data| data.insert_temp(touched, own));
    }
    let freely = drag_of(&dot, &position).map(|(start, drag)| start + lens.across(start, drag));
    freely.or(moved).filter(|place| place.is_finite())
}

/// A ring about each of the world's axes. Returns the rotation that it has been dragged to, in steps of five degrees.
pub fn turner(ui: &Ui, lens: &Lens, position: Vec3, rotation: Quat) -> Option<Quat> {
    let (radius, mut turned) = (ARM * lens.metres_a_point(position), None);
    for (index, (axis, color, letter)) in AXES.into_iter().enumerate() {
        let spoke = |angle: f32| Quat::from_axis_angle(axis, angle) * AXES[(index + 1) % 3].0;
        let ring = (0..=48)
            .filter_map(|side| lens.point(position + radius * spoke(TAU * side as f32 / 48.0)));
        ui.painter_at(lens.rect).line(ring.collect(), (1.5, color));
        // The grip is where the ring runs most across the view.
        let places = [1.0, 3.0].into_iter().filter_map(|eighths| {
            let (spoke, length) = (spoke(eighths * FRAC_PI_4), radius * 0.01);
            let place = lens.point(position + radius * spoke)?;
            Some((
                place,
                (lens.point(position + radius * spoke + length * axis.cross(spoke))? - place)
                    * 100.0,
            ))
        });
        let Some((place, radian)) = places.max_by(|a, b| a.1.length().total_cmp(&b.1.length()))
        else {
            continue;
        };
        let grip = grip(ui, lens, &format!("Turn about {letter}"), place, color);
        if let Some((start, drag)) = drag_of(&grip, &rotation) {
            let degrees =
                ((drag.dot(radian) / radian.length_sq()).to_degrees() / 5.0).round() * 5.0;
            grip.show_tooltip_text(format!("{degrees}°"));
            turned = Some(Quat::from_axis_angle(axis, degrees.to_radians()) * start);
        }
    }
    turned.filter(|it| it.is_finite())
}

/// Returns `now` as it was when the drag began, the axis or `None` for all, and the factor that it has been dragged to.
pub fn scaler<T: Clone + Send + Sync + 'static>(
    ui: &Ui,
    lens: &Lens,
    position: Vec3,
    rotation: Quat,
    now: &T,
) -> Option<(T, Option<usize>, f64)> {
    let (centre, mut scaled) = (lens.point(position)?, None);
    for (index, (axis, color, letter)) in AXES.into_iter().enumerate() {
        let Some((arm, _)) = arm_at(lens, position, rotation * axis) else { continue };
        ui.painter_at(lens.rect).line_segment([centre, centre + arm], (2.0, color));
        ui.painter_at(lens.rect).rect_filled(
            Rect::from_center_size(centre + arm, vec2(11.0, 11.0)),
            0.0,
            color,
        );
        let drag =
            drag_of(&grip(ui, lens, &format!("Scale along {letter}"), centre + arm, color), now);
        scaled = drag
            .map(|(start, drag)| (start, Some(index), 1.0 + drag.dot(arm) / arm.length_sq()))
            .or(scaled);
    }
    let drag = drag_of(&grip(ui, lens, "Scale all axes", centre, Color32::WHITE), now);
    let scaled =
        drag.map(|(start, drag)| (start, None, ((drag.x - drag.y) / ARM).exp2())).or(scaled);
    scaled.map(|(start, axis, factor)| (start, axis, f64::from(factor).clamp(0.01, 100.0)))
}
