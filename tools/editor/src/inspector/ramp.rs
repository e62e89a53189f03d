//! A curve of colours, as a strip over a checkerboard with a marker under it for each key.

use egui::{Align2, Color32, FontId, Mesh, Painter, Pos2, Rect, Ui, pos2, vec2};
use motes::effect::{Color, Curve, Key, Tangent};
use serde_json::Value as Json;

use super::color;
use super::keys::{Graph, time_at, x_of};

const SQUARE: f32 = 8.0;
const ROWS: u32 = 3;

pub struct Strip;

impl Graph for Strip {
    type Value = Color;
    const HAS_MIX: bool = true;

    fn height(&self) -> f32 {
        52.0
    }

    fn read(json: &Json) -> Color {
        color::read(json)
    }

    fn write(value: Color) -> Json {
        color::write(value)
    }

    fn place(&self, area: Rect, key: &Key<Color>) -> Pos2 {
        pos2(x_of(area, key.time), area.bottom())
    }

    fn new_value(&self, area: Rect, pointer: Pos2, curve: &Curve<Color>) -> Color {
        let (bytes, intensity) = color::split(curve.at(time_at(area, pointer)));
        color::join(bytes, intensity)
    }

    fn dragged_value(&self, _: Rect, _: Pos2, old: Color) -> Color {
        old
    }

    fn paint(&self, painter: &Painter, area: Rect, curve: &Curve<Color>, picked: Option<usize>) {
        let strip = Rect::from_min_size(area.min, vec2(area.width(), SQUARE * ROWS as f32));
        painter.add(checkered(strip, curve));
        for (index, key) in curve.keys.iter().enumerate() {
            let (place, ([r, g, b, _], intensity)) =
                (self.place(area, key), color::split(key.value));
            if intensity > 1.0 {
                let (side, align) = if key.time < 0.5 {
                    (9.0, Align2::LEFT_CENTER)
                } else {
                    (-9.0, Align2::RIGHT_CENTER)
                };
                let text = format!("×{}", (intensity * 10.0).round() / 10.0);
                painter.text(
                    place + vec2(side, 0.0),
                    align,
                    text,
                    FontId::proportional(10.0),
                    Color32::GRAY,
                );
            }
            let edge =
                if picked == Some(index) { (2.0, Color32::WHITE) } else { (1.0, Color32::GRAY) };
            painter.vline(place.x, strip.bottom()..=place.y, edge);
            let rounding = if key.tangent == Tangent::Smooth { 6.0 } else { 1.0 };
            let marker = Rect::from_center_size(place, vec2(11.0, 11.0));
            painter.rect(
                marker,
                rounding,
                Color32::from_rgb(r, g, b),
                edge,
                egui::StrokeKind::Outside,
            );
        }
    }

    fn field(&self, ui: &mut Ui, name: &str, value: &mut Color) {
        color::edit(ui, name, value, true);
    }
}

/// The light of one square of a checkerboard.
pub fn checker(column: u32, row: u32) -> f64 {
    if (column + row).is_multiple_of(2) { 0.04 } else { 0.22 }
}

/// Blended here in linear light, as particles are. A colour above white is dimmed to fit, since cutting it off would lose its hue.
fn checkered(strip: Rect, curve: &Curve<Color>) -> Mesh {
    const SLICE: f32 = 2.0;
    let mut mesh = Mesh::default();
    for slice in 0..(strip.width() / SLICE).ceil() as u32 {
        let left = slice as f32 * SLICE;
        let Color([r, g, b, a]) = Color::from_srgb8(
            color::split(curve.at(f64::from((left + SLICE / 2.0) / strip.width()))).0,
        );
        for row in 0..ROWS {
            let behind = checker((left / SQUARE) as u32, row);
            let [r, g, b, _] =
                color::to_bytes(Color([r, g, b, a].map(|x| x * a + behind * (1.0 - a))));
            let cell = Rect::from_min_size(
                strip.min + vec2(left, row as f32 * SQUARE),
                vec2(SLICE, SQUARE),
            );
            mesh.add_colored_rect(cell.intersect(strip), Color32::from_rgb(r, g, b));
        }
    }
    mesh
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_bright_orange_shows_as_orange() {
        let curve = [(0.0, Color([8.0, 4.0, 2.0, 1.0]))].into_iter().map(Key::from).collect();
        let mesh = checkered(Rect::from_min_size(Pos2::ZERO, vec2(8.0, 24.0)), &curve);
        assert_eq!(mesh.vertices[0].color, Color32::from_rgb(255, 188, 137));
    }
}
