//! A small picture of the image that a setting names.

use egui::{Color32, ColorImage, Response, TextureHandle, Tooltip};
use motes::Image;
use motes::effect::{Assets, Color};

use super::color::to_bytes;

const LONGEST_SIDE: u32 = 192;

/// With the image's size. `None` for a file that is no image.
type Thumbnail = Option<(TextureHandle, [u32; 2])>;

/// It is read anew each time that the pointer comes, since the file may have changed.
pub fn on_hover(field: &Response, assets: &Assets, name: &str) {
    let known = field.ctx.data_mut(|data| data.remove_temp::<Thumbnail>(field.id));
    if !field.contains_pointer() || name.is_empty() {
        return;
    }
    let thumbnail = known.unwrap_or_else(|| {
        let image = assets.image(name).ok()?;
        Some((field.ctx.load_texture(name, shrunk(&image), Default::default()), image.size()))
    });
    if let Some((texture, [width, height])) = &thumbnail {
        Tooltip::for_widget(field).show(|ui| {
            ui.add(egui::Image::new(texture).alt_text(name));
            ui.weak(format!("{width} × {height} pixels"));
        });
    }
    field.ctx.data_mut(|data| data.insert_temp(field.id, thumbnail));
}

/// Over a checkerboard, so that what is transparent shows.
pub fn shrunk(image: &Image) -> ColorImage {
    let [width, height] = image.size();
    let size = [width, height].map(|side| (side * LONGEST_SIDE / width.max(height)).max(1));
    let pixel = |index: u32| {
        let [x, y] = [index % size[0], index / size[0]];
        let source = image.pixels()[(y * height / size[1] * width + x * width / size[0]) as usize];
        let behind = super::ramp::checker(x / 8, y / 8) * f64::from(1.0 - source[3]);
        let [r, g, b, _] = to_bytes(Color(source.map(|channel| f64::from(channel) + behind)));
        Color32::from_rgb(r, g, b)
    };
    ColorImage::new(size.map(|side| side as usize), (0..size[0] * size[1]).map(pixel).collect())
}
