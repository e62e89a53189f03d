//! The twin of `draw.wgsl`, and of the rasteriser, depth test and blending around it.

use glam::{Vec2, Vec4};

use super::sprite::{SpritePage, mask_at, plane_at, project, snap, sprite_at};
use crate::program::records::{BLEND_ADDITIVE, BLEND_MULTIPLY};
use crate::scene::lens::Lens;
use crate::{Image, Side};

pub fn draw(
    lens: &Lens,
    sprite_pages: &[SpritePage],
    order: &[u32],
    side: Side,
    image: &mut Image,
    scene_depth: Option<&[f32]>,
) {
    let width = image.size()[0] as usize;
    let pixels = image.pixels_mut();
    for &index in order {
        let (sprite, material) = sprite_at(sprite_pages, index as usize);
        let footprint = project(lens, sprite.centre(), sprite.radius);
        let color = sprite.color();
        let premultiplied = (color.truncate() * color.w).extend(color.w);

        // A pixel is covered if its centre is.
        let low = (snap(lens, footprint.centre - footprint.radius) + 0.5).as_usizevec2();
        let high = (snap(lens, footprint.centre + footprint.radius) + 0.5).as_usizevec2();
        for (x, y) in (low.y..high.y).flat_map(|y| (low.x..high.x).map(move |x| (x, y))) {
            let place = (Vec2::new(x as f32, y as f32) + 0.5 - footprint.centre) / footprint.radius;
            let in_view =
                sprite.centre() + (place * lens.pixel_scale.signum() * sprite.radius).extend(0.0);
            let depth = plane_at(lens.depth_row, in_view) * footprint.inverse_w;
            let at = y * width + x;
            if is_on(side, plane_at(lens.split, in_view))
                && is_visible(lens, depth, scene_depth.map(|d| d[at]))
            {
                let source = premultiplied * mask_at(material.mask, place, footprint.radius.y);
                pixels[at] = blend(material.blend, source, pixels[at].into()).into();
            }
        }
    }
}

fn is_on(side: Side, distance: f32) -> bool {
    match side {
        Side::Both => true,
        Side::Far => distance < 0.0,
        Side::Near => distance >= 0.0,
    }
}

fn is_visible(lens: &Lens, depth: f32, scene: Option<f32>) -> bool {
    let is_in_front = |scene| {
        if lens.is_reversed != 0 { depth >= scene } else { depth <= scene }
    };
    (0.0..=1.0).contains(&depth) && scene.is_none_or(is_in_front)
}

fn blend(mode: u32, source: Vec4, behind: Vec4) -> Vec4 {
    match mode {
        BLEND_ADDITIVE => behind + source.with_w(0.0),
        BLEND_MULTIPLY => (source * behind + behind * (1.0 - source.w)).with_w(behind.w),
        _ => source + behind * (1.0 - source.w),
    }
}
