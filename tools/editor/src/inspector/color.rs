//! A colour as a swatch, in hexadecimal, and with the factor that takes it beyond white.

use egui::color_picker::{Alpha, color_edit_button_hsva};
use egui::ecolor::{Hsva, gamma_u8_from_linear_f32};
use egui::{TextEdit, Ui};
use motes::effect::Color;
use serde_json::Value as Json;

use super::fields;
use crate::form::{Limits, number};

const INTENSITY: Limits = Limits { min: 1.0, max: 1e4, is_whole: false };

pub fn read(json: &Json) -> Color {
    match json {
        Json::String(hex) => hex.parse().unwrap_or(Color::WHITE),
        _ => Color(std::array::from_fn(|channel| json[channel].as_f64().unwrap_or(1.0))),
    }
}

pub fn write(color: Color) -> Json {
    match to_bytes(color) {
        bytes if Color::from_srgb8(bytes) == color => hex(bytes).into(),
        _ => color.0.map(number).into_iter().collect(),
    }
}

pub fn to_bytes(Color([r, g, b, a]): Color) -> [u8; 4] {
    let [r, g, b] = [r, g, b].map(|linear| gamma_u8_from_linear_f32(linear as f32));
    [r, g, b, (a * 255.0).round() as u8]
}

fn hex([r, g, b, a]: [u8; 4]) -> String {
    format!("#{r:02x}{g:02x}{b:02x}{}", if a == 255 { String::new() } else { format!("{a:02x}") })
}

pub fn split(Color([r, g, b, a]): Color) -> ([u8; 4], f64) {
    let intensity = r.max(g).max(b).max(1.0);
    (to_bytes(Color([r / intensity, g / intensity, b / intensity, a])), intensity)
}

/// In a form that is short in a file.
pub fn join(bytes: [u8; 4], intensity: f64) -> Color {
    let plain @ Color([r, g, b, a]) = Color::from_srgb8(bytes);
    let bright = [r * intensity, g * intensity, b * intensity, a];
    if intensity == 1.0 { plain } else { Color(bright.map(|x| (x * 1e3).round() / 1e3)) }
}

pub fn json_color(ui: &mut Ui, name: &str, json: &mut Json, is_full: bool) {
    let mut color = read(json);
    if edit(ui, name, &mut color, is_full) {
        *json = write(color);
    }
}

/// Returns whether it was changed.
pub fn edit(ui: &mut Ui, name: &str, color: &mut Color, is_full: bool) -> bool {
    let before @ (mut bytes, mut intensity) = split(*color);
    // A grey has no hue, so the picker's own is kept for as long as it gives this colour.
    let id = ui.scope_id().with(("hue", name));
    let kept =
        ui.data(|data| data.get_temp::<Hsva>(id)).filter(|it| it.to_srgba_unmultiplied() == bytes);
    let mut hsva = kept.unwrap_or_else(|| {
        let [r, g, b, a] = bytes;
        Hsva { a: f32::from(a) / 255.0, ..Hsva::from_srgb([r, g, b]) }
    });
    let swatch = color_edit_button_hsva(ui, &mut hsva, Alpha::OnlyBlend);
    if swatch.accessible_name(format!("Pick {name}")).changed() {
        bytes = hsva.to_srgba_unmultiplied();
        ui.data_mut(|data| data.insert_temp(id, hsva));
    }
    if is_full {
        let typed =
            fields::typed(ui, name, &hex(bytes), |it| TextEdit::singleline(it).desired_width(80.0));
        let parsed =
            typed.and_then(|text| format!("#{}", text.trim().trim_start_matches('#')).parse().ok());
        bytes = parsed.map_or(bytes, to_bytes);
        fields::drag(ui, &format!("Intensity of {name}"), &mut intensity, &INTENSITY, 0.02, "×");
    }
    let is_changed = (bytes, intensity) != before;
    if is_changed {
        *color = join(bytes, intensity);
    }
    is_changed
}
