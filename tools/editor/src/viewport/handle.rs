//! The three arrows and the dot by which a point is moved.

use egui::{Color32, CursorIcon, Id, Rect, Response, Role, Sense, Ui, WidgetInfo, vec2};
use glam::Vec3;

use super::lens::Lens;

const ARM: f32 = 64.0;
const AXES: [(Vec3, Color32, &str); 3] = [
    (Vec3::X, Color32::from_rgb(240, 90, 90), " along x"),
    (Vec3::Y, Color32::from_rgb(120, 220, 90), " along y"),
    (Vec3::Z, Color32::from_rgb(90, 140, 255), " along z"),
];

/// Returns where it has been dragged to. Of the points that have a `name`, only the one that was last
/// touched has arrows.
pub fn show(ui: &Ui, lens: &Lens, name: &str, position: Vec3) -> Option<Vec3> {
    let (centre, painter) = (lens.point(position)?, ui.painter_at(lens.rect));
    let (touched, own) = (Id::unique("touched point"), Id::unique(name));
    let has_arrows = name.is_empty() || ui.data(|data| data.get_temp(touched)) == Some(own);
    let grip = |place, color: Color32, along: &str| {
        let name = &(format!("Move {name}").trim_end().to_owned() + along);
        let rect = Rect::from_center_size(place, vec2(16.0, 16.0)).intersect(lens.rect);
        let response = ui
            .interact(rect, ui.scope_id().with(name), Sense::DRAG)
            .on_hover_cursor(CursorIcon::Grab);
        response.widget_info(|| WidgetInfo::labeled(Role::Button, true, name));
        painter.circle(
            place,
            if response.hovered() { 7.0 } else { 5.0 },
            color,
            (1.0, Color32::BLACK),
        );
        if response.hovered() && along.is_empty() && !has_arrows {
            response.show_tooltip_text(name);
        }
        if response.is_pointer_button_down_on() {
            ui.data_mut(|data| data.insert_temp(touched, own));
        }
        drag_of(&response, position)
    };

    let mut moved = None;
    for (axis, color, along) in AXES.into_iter().filter(|_| has_arrows) {
        let arm_at = |start: Vec3| {
            let length = ARM * lens.metres_a_point(start);
            Some((lens.point(start + axis * length)? - lens.point(start)?, length))
        };
        // An axis that points at the camera can't be dragged along.
        let Some((arm, _)) = arm_at(position).filter(|(arm, _)| arm.length() > 12.0) else {
            continue;
        };
        painter.line_segment([centre, centre + arm], (2.0, color));
        if let Some((start, drag)) = grip(centre + arm, color, along) {
            moved = arm_at(start)
                .map(|(arm, length)| start + axis * length * drag.dot(arm) / arm.length_sq());
        }
    }
    let freely =
        grip(centre, Color32::WHITE, "").map(|(start, drag)| start + lens.across(start, drag));
    freely.or(moved).filter(|place| place.is_finite())
}

/// Where the drag began, and how far the pointer has gone since.
fn drag_of(response: &Response, position: Vec3) -> Option<(Vec3, egui::Vec2)> {
    if response.drag_started() {
        response.ctx.data_mut(|data| data.insert_temp(response.id, position));
    }
    let drag = response.total_drag_delta().filter(|drag| *drag != egui::Vec2::ZERO)?;
    Some((response.ctx.data(|data| data.get_temp(response.id))?, drag))
}
