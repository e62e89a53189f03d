//! Smooth lines and text on a picture. Places are in pixels, and colours are linear.

use ab_glyph::{Font, FontRef, ScaleFont};
use glam::{Vec2, Vec3, Vec4};
use motes::Image;
use motes::effect::Color;

use crate::Result;

pub const PAPER: Vec3 = Vec3::new(0.006, 0.007, 0.011);
pub const INK: Vec3 = Vec3::new(0.62, 0.65, 0.72);
pub const FAINT_INK: Vec3 = Vec3::new(0.16, 0.18, 0.22);
/// The name and the colour of each axis.
pub const AXES: [(&str, Vec3); 3] = [
    ("x", Vec3::new(0.9, 0.13, 0.11)),
    ("y", Vec3::new(0.2, 0.7, 0.12)),
    ("z", Vec3::new(0.13, 0.35, 1.0)),
];

pub struct Canvas {
    pub image: Image,
    /// The height of text. Margins and widths are measured in it, so any size looks alike.
    pub em: f32,
    font: FontRef<'static>,
}

/// A rectangle of the canvas.
#[derive(Clone, Copy)]
pub struct Area {
    pub corner: Vec2,
    pub size: Vec2,
}

impl Canvas {
    pub fn new(size: [u32; 2]) -> Result<Self> {
        Ok(Self {
            image: Image::new(size, Color(PAPER.extend(1.0).as_dvec4().into()))?,
            em: (size[0].min(size[1]) as f32 / 52.0).max(9.0),
            font: FontRef::try_from_slice(epaint_default_fonts::HACK_REGULAR)?,
        })
    }

    pub fn size(&self) -> Vec2 {
        self.image.size().map(|side| side as f32).into()
    }

    /// `paint` gives the colour and opacity of each pixel, from where its centre is.
    pub fn fill(&mut self, area: Area, paint: impl Fn(Vec2) -> Vec4) {
        let [low, high] = [area.corner, area.corner + area.size]
            .map(|corner| corner.round().max(Vec2::ZERO).min(self.size()).as_uvec2());
        for y in low.y..high.y {
            for x in low.x..high.x {
                self.blend(x, y, paint(Vec2::new(x as f32, y as f32) + 0.5));
            }
        }
    }

    /// With round ends. `widths` are those at each end.
    pub fn taper(&mut self, [from, to]: [Vec2; 2], widths: [f32; 2], color: Vec3) {
        let (step, margin) = (to - from, widths[0].max(widths[1]) / 2.0 + 1.0);
        let area = Area { corner: from.min(to) - margin, size: step.abs() + 2.0 * margin };
        self.fill(area, |pixel| {
            let along =
                ((pixel - from).dot(step) / step.length_squared().max(1e-6)).clamp(0.0, 1.0);
            let width = widths[0] + (widths[1] - widths[0]) * along;
            let cover = (width + 1.0) / 2.0 - pixel.distance(from + step * along);
            color.extend(cover.clamp(0.0, width.min(1.0)))
        });
    }

    pub fn line(&mut self, ends: [Vec2; 2], width: f32, color: Vec3) {
        self.taper(ends, [width; 2], color);
    }

    /// `anchor` is the point of the text that is at `place`: from 0, 0 at its top left to 1, 1.
    pub fn text(&mut self, text: &str, place: Vec2, anchor: impl Into<Vec2>, color: Vec3) {
        let font = self.font.clone().into_scaled(self.em);
        let advance = font.h_advance(font.glyph_id('0'));
        let size = Vec2::new(advance * text.chars().count() as f32, self.em);
        let start = (place - size * anchor.into() + Vec2::Y * font.ascent()).round();
        for (index, letter) in text.chars().enumerate() {
            let mut glyph = font.scaled_glyph(letter);
            glyph.position = ab_glyph::point(start.x + advance * index as f32, start.y);
            let Some(outline) = font.outline_glyph(glyph) else { continue };
            let corner = outline.px_bounds().min;
            outline.draw(|x, y, cover| {
                let at = Vec2::new(corner.x + x as f32, corner.y + y as f32);
                if at.cmpge(Vec2::ZERO).all() && at.cmplt(self.size()).all() {
                    self.blend(at.x as u32, at.y as u32, color.extend(cover.min(1.0)));
                }
            });
        }
    }

    fn blend(&mut self, x: u32, y: u32, paint: Vec4) {
        let at = (y * self.image.size()[0] + x) as usize;
        let pixel = &mut self.image.pixels_mut()[at];
        if paint.w > 0.0 {
            *pixel = Vec4::from(*pixel).lerp(paint.with_w(1.0), paint.w).into();
        }
    }
}

/// A number to three significant digits.
pub fn label(number: f32) -> String {
    let rounded: f32 = format!("{number:.2e}").parse().unwrap_or(number);
    let is_plain = rounded == 0.0 || (1e-3..1e5).contains(&rounded.abs());
    // Adding zero turns -0 into 0.
    if is_plain { (rounded + 0.0).to_string() } else { format!("{rounded:e}") }
}
