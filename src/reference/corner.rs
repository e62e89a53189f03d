//! The twin of `corner.wgsl`.

use glam::{DVec3, Mat3, Vec2, Vec3, Vec4, Vec4Swizzles};

use super::card::{Card, unpack_pair};
use super::math::unit_or;
use super::pixel::Painter;
use super::sprite::plane_at;
use crate::program::look::*;

/// What changes across a card.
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
    /// Its pixel and its depth, both times w, and w.
    pub clip: Vec4,
}

pub struct Triangle {
    pub corners: [Corner; 3],
    /// For the edge opposite each corner: whether the picture jumps there.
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
        mixed!(offset, half, reach, along, fade, color, in_view, right, up, normal, clip)
    }
}

impl Painter<'_> {
    fn plain_corner(&self) -> Corner {
        let (color, fade) = (self.card.colors()[0], unpack_pair(self.card.fades).x);
        Corner { color, fade, half: Vec2::ONE, ..Corner::default() }
    }

    fn on_screen(&self, corner: Corner, scaled: Vec2, depth: f32, w: f32) -> Corner {
        let depth = if self.shows(LOOK_ON_TOP | LOOK_DECAL) && self.lens.casts_shadows == 0 {
            w * self.lens.is_reversed as f32
        } else {
            depth
        };
        Corner { clip: scaled.extend(depth).extend(w), ..corner }
    }

    fn placed_at(&self, corner: Corner, in_view: Vec3, behind: f32) -> Corner {
        let lens = self.lens;
        let moved = in_view - lens.towards_eye(in_view) * (behind * lens.casts_shadows as f32);
        let depth = plane_at(lens.depth_row, moved);
        self.on_screen(
            Corner { in_view, ..corner },
            lens.scaled_pixel(moved),
            depth,
            lens.w_at(moved),
        )
    }

    fn rectangle_corner(&self, towards: Vec2) -> Corner {
        let Card { a, b, c, d, density, .. } = *self.card;
        let w = self.lens.w_at(a + b * towards.x + c * towards.y);
        let reach = 1.0 + (0.5 * w / density).clamp(Vec2::ZERO, Vec2::ONE);
        let offset = towards * reach;
        let [right, up] = [b, c].map(|axis| unit_or(axis, Vec3::ZERO));
        let corner = Corner {
            offset,
            reach,
            along: 0.5 + 0.5 * offset.x,
            right,
            up,
            normal: d,
            ..self.plain_corner()
        };
        let behind =
            if self.look.facing <= FACING_UPRIGHT { b.length().min(c.length()) } else { 0.0 };
        self.placed_at(corner, a + b * offset.x + c * offset.y, behind)
    }

    fn strip_corner(&self, towards: Vec2) -> Corner {
        let (card, end) = (self.card, usize::from(towards.x > 0.0));
        let (centre, side) = [(card.a, card.b), (card.c, card.d)][end];
        let across = unit_or(self.lens.towards_eye(centre).cross(card.c - card.a), Vec3::ZERO);
        let half = side.dot(across).abs().max(0.01 * side.length()).max(1e-20);
        let pixel = self.lens.w_at(centre) / card.density.y;
        let seen = self.lens.towards_eye(centre).cross(side).length().max(1e-20);
        let grown = 1.0 + (0.75 * pixel / seen).clamp(0.0, 1.0);
        let reach = (half + 0.5 * pixel).max(half).min(half * grown);
        let (right, up) = (unit_or(card.c - card.a, Vec3::ZERO), unit_or(side, Vec3::ZERO));
        let corner = Corner {
            offset: Vec2::new(0.0, towards.y * half * grown),
            half: Vec2::new(1.0, half),
            reach: Vec2::new(1e12, reach),
            along: card.along[end],
            fade: unpack_pair(card.fades)[end],
            color: card.colors()[end],
            right,
            up,
            normal: self.lens.cross(right, up),
            ..Corner::default()
        };
        self.placed_at(corner, centre + side * (towards.y * grown), side.length())
    }

    fn decal_corner(&self, towards: Vec2) -> Corner {
        let card = self.card;
        let [right, up, normal] = [card.b, card.c, card.d].map(|axis| axis / axis.length_squared());
        let [low, high] = self.lens.box_around(card.ball(ROLE_DECAL));
        let corner = Corner { in_view: card.a, right, up, normal, ..self.plain_corner() };
        self.on_screen(corner, Vec2::select(towards.cmpgt(Vec2::ZERO), high, low), 0.0, 1.0)
    }

    /// Of the eight round the edge.
    fn card_corner(&self, n: usize) -> Corner {
        let mut towards =
            [Vec2::new(1.0, -1.0), Vec2::ONE, Vec2::new(-1.0, 1.0), Vec2::NEG_ONE][n / 2];
        if self.shows(LOOK_OCTAGON) {
            towards[usize::from((n + 1) % 4 >= 2)] *= 0.41421357;
        }
        match self.head.role {
            ROLE_STRIP => self.strip_corner(towards),
            ROLE_DECAL => self.decal_corner(towards),
            _ => self.rectangle_corner(towards),
        }
    }

    fn mesh_triangle(&self, rows: &[Vec4]) -> Option<Triangle> {
        let (card, plane) = (self.card, rows[3]);
        let axes = Mat3::from_cols(card.b, card.c, card.d);
        let face = axes * plane.xyz();
        let frontness = face.dot(self.lens.towards_eye(axes * (plane.xyz() * -plane.w) + card.a));
        let corner = |n: usize| {
            let [position, normal, tangent] = [0, 1, 2].map(|row| rows[4 * n + row]);
            let corner = Corner {
                offset: Vec2::new(0.0, 1.0 - 2.0 * normal.w),
                reach: Vec2::splat(1e12),
                along: position.w,
                normal: unit_or(axes * normal.xyz(), face)
                    * if frontness < 0.0 { -1.0 } else { 1.0 },
                right: unit_or(axes * tangent.xyz(), Vec3::ZERO),
                up: unit_or(axes * normal.xyz().cross(tangent.xyz()), Vec3::ZERO) * tangent.w,
                ..self.plain_corner()
            };
            self.placed_at(corner, axes * position.xyz() + card.a, 0.0)
        };
        let is_drawn = frontness > 0.0 || self.shows(LOOK_TWO_SIDED);
        is_drawn.then(|| Triangle { corners: [0, 1, 2].map(corner), is_hard: [true; 3] })
    }

    pub fn for_each_triangle(&self, mut draw: impl FnMut(&Triangle)) {
        if self.head.role == ROLE_MESH {
            let cells = &self.tables.cells[self.look.first_piece as usize..];
            let piece = cells[self.card.along.x as usize].as_usizevec4();
            let rows = cells[piece.x..][..4 * piece.y].chunks(12);
            return rows
                .filter_map(|rows| self.mesh_triangle(rows))
                .for_each(|triangle| draw(&triangle));
        }
        let corners: [_; 8] = std::array::from_fn(|n| self.card_corner(n));
        let count = if self.shows(LOOK_OCTAGON) { 6 } else { 2 };
        let is_strip = self.head.role == ROLE_STRIP;
        for (index, triangle) in OCTAGON.iter().enumerate().take(count) {
            let is_hard = [is_strip && index == 0, false, is_strip && index == 1];
            draw(&Triangle { corners: triangle.map(|n| corners[usize::from(n)]), is_hard });
        }
    }
}

/// A rectangle's two triangles, then the four that make it an octagon. The two overlap in a twisted
/// segment, so they are in the order that quads have them.
pub const OCTAGON: [[u16; 3]; 6] =
    [[0, 4, 6], [0, 2, 4], [0, 1, 2], [2, 3, 4], [4, 5, 6], [6, 7, 0]];
