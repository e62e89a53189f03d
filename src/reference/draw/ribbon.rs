//! The twin of `draw/ribbon.wesl`.

use glam::{Vec2, Vec3, Vec4, Vec4Swizzles};

use super::corner::Corner;
use super::pixel::Shading;
use crate::reference::view::ribbon_curves::INTERPOLATED;
use crate::reference::view::thin::least_half_width;
use crate::shared::*;

fn fan_weight(to_other: Vec3, other_side: Vec3, to_corner: Vec3) -> f32 {
    let edge = normalize_or(other_side, Vec3::ZERO);
    let whole = to_other.cross(edge);
    (1.0 - to_corner.cross(edge).dot(whole) / whole.length_squared().max(1e-30)).clamp(0.1, 10.0)
}

impl Shading<'_> {
    pub fn params(&self) -> &EmitterParams {
        &self.tables.emitter_params[self.primitive.row as usize]
    }

    fn thinnest(&self) -> Vec2 {
        let wanted = 0.5 * self.render.min_pixels;
        let shown = wanted.max(least_half_width(self.head.material));
        Vec2::new(shown, wanted / shown)
    }

    /// Pixels times w in half a texture. Across a ribbon, in a unit of view space.
    pub fn density(&self) -> Vec2 {
        let Primitive { a, c, along, density, .. } = *self.primitive;
        if self.head.role != ROLE_RIBBON && !self.has(MaterialFlags::TUBE) {
            return density;
        }
        let texture_length = a.distance(c) / (along.y - along.x).abs().max(1e-6);
        let per_unit = self.view.pixel_scale.y.abs() * if self.is_halved { 0.5 } else { 1.0 };
        let Primitive { b, d, .. } = *self.primitive;
        let across = if self.has(MaterialFlags::TUBE) {
            std::f32::consts::FRAC_PI_2 * (b.length() + d.length())
        } else {
            1.0
        };
        Vec2::new(0.5 * texture_length, across) * per_unit
    }

    fn way_out(&self, centre: Vec3, side: Vec3, chord: Vec3) -> Vec3 {
        let way = normalize_or(
            side.cross(self.view.towards_camera(centre)),
            normalize_or(chord, Vec3::ZERO),
        );
        if way.dot(chord) < 0.0 { -way } else { way }
    }

    pub fn ribbon_corner(&self, towards: Vec2) -> Corner {
        let (primitive, end) = (self.primitive, usize::from(towards.x > 0.0));
        let (centres, sides) = ([primitive.a, primitive.c], [primitive.b, primitive.d]);
        let centre = centres[end];
        let (chord, to_camera) = (primitive.c - primitive.a, self.view.towards_camera(centre));
        let (side, across) = (sides[end], normalize_or(to_camera.cross(chord), Vec3::ZERO));
        let half = side.dot(across).abs().max(0.01 * side.length()).max(1e-20);
        let pixel = self.view.w_at(centre) / self.density().y;
        let seen = to_camera.cross(side).length().max(1e-20);
        let grown = 1.0 + (0.75 * pixel / seen).clamp(0.0, 1.0);
        let to_corner = side * (towards.y * grown);

        let margins = primitive.density.to_array().map(|width| width.to_bits() & FULL_MARGIN);
        let ways = [0, 1].map(|at| self.way_out(centres[at], sides[at], [-chord, chord][at]));
        let longer = if margins[end] == 0 { 0.5 * pixel.max(0.0) } else { 0.0 };
        let point = centre + to_corner + ways[end] * longer;
        let ends = [0, 1].map(|at| {
            let step =
                self.view.w_at(centres[at]) * (0.5 / (FULL_MARGIN as f32 * self.density().y));
            let distance = (centres[at] - point).dot(ways[at]) + margins[at] as f32 * step;
            if margins[at] == FULL_MARGIN { 1e12 } else { distance }
        });

        let weight = fan_weight(chord * -towards.x, sides[1 - end], to_corner);
        let overshoot = (longer / chord.dot(ways[end]).abs().max(1e-20)).min(64.0);
        let Primitive { times, along, density: widths, .. } = *primitive;
        let values = [times.xy().extend(along.x), times.zw().extend(along.y)];
        let times_along = values[end] * weight + (values[1] - values[0]) * (towards.x * overshoot);
        let narrowing =
            widths[end] - widths[1 - end] * sides[1 - end].length() / side.length().max(1e-20);
        let colors = primitive.colors();
        let aside = ways[end].dot(across) * longer * side.dot(across).signum();
        let least = (self.thinnest().x * pixel).min(half);
        let up = normalize_or(side, Vec3::ZERO);
        let onward = normalize_or(chord - up * chord.dot(up), Vec3::ZERO);
        let corner = Corner {
            weight,
            times: times_along.truncate(),
            ends: ends.into(),
            offset: Vec2::new(0.0, towards.y * half * grown + aside),
            half: Vec2::new(1.0, half * (widths[end] * weight + narrowing * overshoot.min(1.0))),
            reach: Vec2::new(1e12, least * weight),
            along: times_along.z,
            fade: unpack_pair(primitive.fades)[end] * weight,
            color: colors[end] * weight
                + (colors[1] - colors[0]) * (towards.x * overshoot.min(1.0)),
            right: if primitive.along.y < primitive.along.x { -onward } else { onward },
            up,
            normal: self.view.cross(onward, up),
            ..Corner::default()
        };
        self.placed_at(corner, point, side.length())
    }

    /// Also returns the pixel's `additive` and `emissive`.
    pub fn ribbon_pixel(&self, weighted: &Corner) -> (Corner, Vec2) {
        let (mut corner, mut glow) = (*weighted, unpack_pair(self.primitive.glow));
        if self.head.role != ROLE_RIBBON {
            return (corner, glow);
        }
        let (tables, params, unweight) =
            (self.tables, self.params(), 1.0 / corner.weight.max(0.01));
        let pixel = self.view.w_at(corner.in_view) / self.density().y;
        let within = (corner.ends / pixel + 0.5).map(saturate);
        let times =
            (corner.times * unweight).min(Vec2::splat(if within.x < 1.0 { 0.9999 } else { 1e12 }));
        let (least, mut half) = (corner.reach.y * unweight, corner.half.y * unweight);
        let range = self.primitive.along;
        corner.along = (corner.along * unweight)
            .max(range.min_element() + 1e-4)
            .min(range.max_element() - 1e-4);
        corner.color *= unweight;
        if self.has(MaterialFlags::CURVED_WIDTH | MaterialFlags::CURVED_COLOR)
            && times.y > 0.5 * INTERPOLATED
        {
            let curves = tables.curve_factors(params, times);
            half *= curves.width;
            if self.has(MaterialFlags::CURVED_WIDTH) {
                half = half.max(least * self.thinnest().y);
            }
            corner.color *= curves.color;
            glow *= curves.glow;
            glow.x = saturate(glow.x);

            // A curve may jump, and rounding then decides which side a pixel is on.
            let [a, b] = [-1e-4, 1e-4].map(|nudge| tables.curve_factors(params, times + nudge));
            let jumps = (a.color - b.color, a.glow - b.glow, a.width - b.width);
            let jump = jumps.0.abs().max_element() + jumps.1.abs().max_element() + jumps.2.abs();
            self.mark_ambiguous_if(jump > 0.02);
        }

        corner.color = corner.color.clamp(Vec4::ZERO, Vec3::splat(65520.0).extend(1.0));

        let shown = half.max(least).max(1e-20);
        (corner.half.y, corner.reach.y) = (shown, shown + (0.5 * pixel).min(shown));
        corner.fade *= unweight * saturate(half / shown) * saturate(within.x + within.y - 1.0);
        if self.has(MaterialFlags::MIRRORED_TEXTURE) && corner.along.rem_euclid(2.0) > 1.0 {
            corner.right = -corner.right;
        }
        (corner, glow)
    }
}
