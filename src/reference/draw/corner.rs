//! The twin of `draw/corner.wesl`.

use glam::{DVec3, Vec2, Vec3, Vec4, Vec4Swizzles};

use super::pixel::Shading;
use crate::reference::view::projection::plane_at;
use crate::shared::*;

const MAX_MIP_ERROR: f32 = 1.0;

/// The values that are interpolated across a primitive.
#[derive(Clone, Copy, Default)]
pub struct Corner {
    pub offset: Vec2,
    pub half: Vec2,
    pub reach: Vec2,
    pub along: f32,
    pub fade: f32,
    pub color: Vec4,
    pub in_view: Vec3,
    pub right: Vec3,
    pub up: Vec3,
    pub normal: Vec3,
    /// Its pixel times w, its depth times w, and w.
    pub clip: Vec4,
    /// A ribbon's values are multiplied by this weight. These are the times of its curves.
    pub weight: f32,
    pub times: Vec2,
    pub ends: Vec2,
}

pub struct Triangle {
    pub corners: [Corner; 3],
    /// Whether the edge opposite each corner is hard, so that the picture jumps there.
    pub is_hard: [bool; 3],
}

impl Corner {
    pub fn mix(corners: &[Self; 3], weights: DVec3) -> Self {
        let ([a, b, c], weights) = (corners, weights.as_vec3());
        macro_rules! mixed {
            ($($field:ident),*) => {
                Self { $($field: a.$field + (b.$field - a.$field) * weights.y + (c.$field - a.$field) * weights.z),* }
            };
        }
        mixed!(
            offset, half, reach, along, fade, color, in_view, right, up, normal, clip, weight,
            times, ends
        )
    }
}

impl Shading<'_> {
    pub fn plain_corner(&self) -> Corner {
        let (color, fade) = (self.primitive.colors()[0], unpack_pair(self.primitive.fades).x);
        Corner { color, fade, half: Vec2::ONE, ..Corner::default() }
    }

    fn on_screen(&self, corner: Corner, scaled: Vec2, depth: f32, w: f32) -> Corner {
        let is_in_front = self.ignores_depth() && self.view.casts_shadows == 0;
        let depth = if is_in_front { w * self.view.is_reversed as f32 } else { depth };
        Corner { clip: scaled.extend(depth).extend(w), ..corner }
    }

    pub fn placed_at(&self, corner: Corner, in_view: Vec3, behind: f32) -> Corner {
        let view = self.view;
        let moved = in_view - view.towards_camera(in_view) * (behind * view.casts_shadows as f32);
        let (mut depth, w) = (plane_at(view.depth_row, moved), view.w_at(moved));
        if view.has_no_near_plane() {
            depth = if view.is_reversed != 0 { depth.min(w) } else { depth.max(0.0) };
        }
        self.on_screen(Corner { in_view, ..corner }, view.scaled_pixel(moved), depth, w)
    }

    /// A billboard's corner, apart from where it is.
    pub fn billboard_corner(&self) -> Corner {
        let Primitive { b, c, d, .. } = *self.primitive;
        let [right, up] = [b, c].map(|axis| normalize_or(axis - d * axis.dot(d), Vec3::ZERO));
        Corner { right, up, normal: d, ..self.plain_corner() }
    }

    fn rectangle_corner(&self, towards: Vec2) -> Corner {
        let Primitive { a, b, c, density, .. } = *self.primitive;
        let w = self.view.w_at(a + b * towards.x + c * towards.y);
        let reach = 1.0 + (0.5 * w / density).clamp(Vec2::ZERO, Vec2::ONE);
        let offset = towards * reach;
        let along = 0.5 + 0.5 * offset.x;
        let corner = Corner { offset, reach, along, ..self.billboard_corner() };
        let behind =
            if self.render.facing <= FACING_UPRIGHT { b.length().min(c.length()) } else { 0.0 };
        self.placed_at(corner, a + b * offset.x + c * offset.y, behind)
    }

    fn decal_corner(&self, towards: Vec2) -> Corner {
        let Primitive { a, b, c, d, .. } = *self.primitive;
        let [right, up, normal] = [b, c, d].map(|axis| axis / axis.length_squared());
        let [low, high] = self.view.screen_bounds(self.primitive.bounding_sphere(ROLE_DECAL));
        let corner = Corner { in_view: a, right, up, normal, ..self.plain_corner() };
        self.on_screen(corner, Vec2::select(towards.cmpgt(Vec2::ZERO), high, low), 0.0, 1.0)
    }

    /// The size on the screen of a primitive that takes one choice of mip levels.
    pub fn even_pixels(&self) -> Option<Vec2> {
        let (view, primitive) = (self.view, self.primitive);
        let is_even = match self.head.role {
            ROLE_BILLBOARD => primitive.is_even_billboard(view),
            ROLE_MESH if !self.has(MaterialFlags::TUBE) => {
                primitive.is_even_within(view, primitive.bounding_sphere(ROLE_MESH).w)
            }
            _ => false,
        };
        is_even.then(|| (2.0 * primitive.density / view.w_at(primitive.a)).max(Vec2::splat(1e-6)))
    }

    pub fn leeway(&self) -> f32 {
        let (Corner { color, fade, .. }, emissive) =
            (self.plain_corner(), unpack_pair(self.primitive.glow).y);
        let gain = (color.with_w(1.0).max_element() * (1.0 + emissive) * color.w * fade).max(0.25);
        if self.has(MaterialFlags::RESHAPED) { 0.0 } else { MAX_MIP_ERROR / gain.max(gain.sqrt()) }
    }

    fn primitive_corner(&self, towards: Vec2) -> Corner {
        match self.head.role {
            ROLE_RIBBON => self.ribbon_corner(towards),
            ROLE_DECAL => self.decal_corner(towards),
            _ => self.rectangle_corner(towards),
        }
    }

    pub fn for_each_triangle(&self, mut draw: impl FnMut(&Triangle)) {
        if self.head.role == ROLE_MESH {
            return self.for_each_mesh_triangle(draw);
        }
        let corner = |towards: [f32; 2]| self.primitive_corner(towards.into());
        let [a, b, c, d] = [[1.0, -1.0], [1.0; 2], [-1.0, 1.0], [-1.0; 2]].map(corner);
        let is_ribbon = self.head.role == ROLE_RIBBON;
        // At a sharp turn a segment folds over its diagonal, which then has two layers on one side and none on the other.
        let diagonal = a.clip.xyw().as_dvec3().cross(c.clip.xyw().as_dvec3());
        let side_of = |corner: Corner| diagonal.dot(corner.clip.xyw().as_dvec3());
        let is_folded = is_ribbon && side_of(b) * side_of(d) > 0.0;
        draw(&Triangle { corners: [a, c, d], is_hard: [is_ribbon, false, is_folded] });
        draw(&Triangle { corners: [a, b, c], is_hard: [false, is_folded, is_ribbon] });
    }
}
