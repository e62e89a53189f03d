//! The twin of `view/thin.wesl`.

use glam::{Vec2, Vec2Swizzles, Vec3};

use super::build::JobContext;
use crate::shared::*;

const TURNED_FROM: f32 = 2.0;
const TURNED_BY: f32 = 1.5;
const TIE_BREAK: f32 = 1.01;

pub fn least_half_width(Material { mask, flags, .. }: Material) -> f32 {
    match mask {
        MASK_SQUARE if !flags.intersects(MaterialFlags::TEXTURE) => 0.5,
        MASK_LINE | MASK_PIXEL => 0.5,
        _ if flags.intersects(MaterialFlags::RIBBON) => 1.0,
        _ if flags.intersects(MaterialFlags::CLIP) => 2.5,
        MASK_CIRCLE => 1.2,
        _ => 1.0,
    }
}

impl JobContext<'_> {
    pub fn fit_to_pixels(&self, primitive: &mut Primitive) {
        let (view, Primitive { a, b, c, .. }) = (self.view, *primitive);
        let w = view.w_at(a);
        if w <= 2.0 * view.w_row.x.abs() * (b.z.abs() + c.z.abs()) {
            return;
        }
        let per_unit = self.job.resolution / w;
        let scale = view.pixel_scale * per_unit;
        let slope = (view.pixel_shift - view.scaled_pixel(a) * (view.w_row.x / w)) * per_unit;
        let [row_x, row_y] =
            [0, 1].map(|i| scale[i] * Vec2::new(b[i], c[i]) + slope[i] * Vec2::new(b.z, c.z));
        let is_steep = row_y.length_squared() > TIE_BREAK * row_x.length_squared();
        let [major, minor] = if is_steep { [row_y, row_x] } else { [row_x, row_y] };
        let (area, extent) = (major.perp_dot(minor).abs(), major.length().max(1e-12));
        let pictures = MaterialFlags::TEXTURE
            | MaterialFlags::NORMAL_MAP
            | MaterialFlags::CUSTOM_FRAGMENT
            | MaterialFlags::LAYERS;
        let shift = if self.has(pictures) { major.abs().min_element() } else { 0.0 };
        let share =
            saturate((TURNED_FROM - (area / extent).max(shift)) / (TURNED_FROM - TURNED_BY));
        if share == 0.0 {
            return;
        }

        let is_wide = TIE_BREAK * major.x.abs() >= major.y.abs();
        let full = if is_wide { major } else { -major.perp() };
        let turn = Vec2::X.lerp(full * (full.x.signum() / extent), share);
        let turn = normalize_or(turn.extend(0.0), Vec3::X);
        (primitive.b, primitive.c) = (b * turn.x + c * turn.y, c * turn.x - b * turn.y);
        let [major, minor] = [major, minor].map(|row| row * turn.x - row.perp() * turn.y);

        let own = if is_wide { Vec2::new(major.x, minor.y) } else { Vec2::new(minor.x, major.y) };
        let lacking =
            (least_half_width(self.params.material) - own.abs()).max(Vec2::ZERO) * share.floor();
        let added = Vec2::select(own.cmplt(Vec2::ZERO), -lacking, lacking);
        let to_major = added * if is_wide { Vec2::X } else { Vec2::Y };
        let to_minor = added - to_major;
        let [to_x, to_y] = if is_steep { [to_minor, to_major] } else { [to_major, to_minor] };
        let (to_x, to_y) = (to_x / scale.x, to_y / scale.y);
        primitive.b += Vec3::new(to_x.x, to_y.x, 0.0);
        primitive.c += Vec3::new(to_x.y, to_y.y, 0.0);
        let (major, minor) = (major + to_major, minor + to_minor);
        let widened = major.perp_dot(minor).abs();
        primitive.fades = to_short(unpack_pair(primitive.fades).x * (area / widened)) * 0x10001;

        let lengths = (major * major + minor * minor).map(f32::sqrt);
        let sides = lengths.lerp(major.abs().max(minor.abs()), share);
        primitive.density = (widened * w) / sides.yx();
    }
}
