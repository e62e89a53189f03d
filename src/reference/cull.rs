//! The twin of `cull.wgsl`. It has no compute rasteriser, whose picture must be that of the quads.

use bytemuck::Zeroable;
use glam::{Vec2, Vec3, Vec4};

use super::math::transform_point;
use super::present::{Presence, Stage};
use super::sprite::*;
use crate::program::records::{Affine, BLEND_MULTIPLY, MASK_SQUARE, PAGE_SIZE};
use crate::scene::lens::Lens;
use crate::srgb;

pub struct Culled {
    pub sprite_pages: Vec<SpritePage>,
    pub keys: Vec<u32>,
}

struct Sighting {
    centre: Vec3,
    radius: f32,
    fade: f32,
}

fn sight(lens: &Lens, origin: Vec3, shown: &Presence, mask: u32) -> Option<Sighting> {
    let centre = transform_point(&Affine::new(lens.to_view, origin), shown.position);
    let mut seen = Sighting { centre, radius: shown.size * lens.size_scale, fade: 1.0 };

    let pixels = project(lens, centre, seen.radius).radius.min_element();
    if mask != MASK_SQUARE && pixels < 1.0 {
        seen.radius *= 1.0 / pixels;
        seen.fade = pixels * pixels;
    }
    let Footprint { centre: middle, radius, inverse_w } = project(lens, centre, seen.radius);

    let on_screen =
        (middle + radius).cmpgt(Vec2::ZERO).all() && (middle - radius).cmplt(lens.viewport).all();
    let depth = plane_at(lens.depth_row, centre) * inverse_w;
    let tilt = (lens.depth_row.x.abs() + lens.depth_row.y.abs()) * (seen.radius * inverse_w);
    let in_range = depth + tilt >= 0.0 && depth - tilt <= 1.0;
    (pixels > 1e-6 && pixels < 1e12 && on_screen && in_range).then_some(seen)
}

fn shade(lens: &Lens, color: Vec4, fade: f32) -> Vec4 {
    let color = color.clamp(Vec4::ZERO, Vec3::splat(65520.0).extend(1.0));
    let mut rgb = color.truncate();
    if lens.encodes_srgb != 0 {
        rgb = rgb.map(|linear| srgb::encode(linear.into()) as f32);
    }
    rgb.extend(color.w * fade)
}

pub fn cull(stage: &Stage, lens: &Lens) -> Culled {
    let pages = stage.list.entries.len();
    let mut sprite_pages = vec![SpritePage::zeroed(); pages];
    let mut keys = vec![KEY_NOT_DRAWN; pages * PAGE_SIZE as usize];
    for slot in stage.slots() {
        let page = &mut sprite_pages[slot.listed / PAGE_SIZE as usize];
        page.material = stage.emitter(slot).material;
        let Some(shown) = stage.present(slot) else {
            continue;
        };
        let Some(seen) = sight(lens, stage.job(slot).origin, &shown, page.material.mask) else {
            continue;
        };
        let color = shade(lens, stage.present_color(slot, &shown), seen.fade);
        if color.w > 0.0 {
            page.sprites[slot.listed % PAGE_SIZE as usize] =
                Sprite::new(seen.centre, seen.radius, color);
            keys[slot.listed] = match page.material.blend {
                BLEND_MULTIPLY => KEY_MULTIPLY,
                _ => depth_key(lens, seen.centre.z),
            };
        }
    }
    Culled { sprite_pages, keys }
}
