//! The twin of `card.wgsl`.

use glam::{UVec4, Vec2, Vec3, Vec4};

use super::math::{from_short, unpack_color};
use crate::program::look::{ROLE_DECAL, ROLE_MESH, ROLE_STRIP};
use crate::program::records::shared_structs;

shared_structs! {
    /// In view space. The four vectors are:
    ///
    /// | Role | `a` | `b` | `c` | `d` |
    /// | --- | --- | --- | --- | --- |
    /// | Card | Middle | To the right edge | To the top edge | Normal |
    /// | Decal | Middle | To the right edge | To the top edge | To the front of its box |
    /// | Mesh | Origin | X | Y | Z |
    /// | Strip | Older end | From there to the edge | Newer end | From there to the edge |
    /// | Light | Position | Colour | Radius in metres | |
    struct Card {
        a: Vec3,
        row: u32,
        b: Vec3,
        key: u32,
        c: Vec3,
        identity: u32,
        d: Vec3,
        /// This frame's in the low half, and the next one's.
        tiles: u32,
        /// At both ends, as short floats.
        colors: UVec4,
        parameters: Vec4,
        /// Pixels times w, for half a texture or across a strip for a unit of view space.
        density: Vec2,
        /// A strip's place in its texture at both ends, or a mesh's piece and reach.
        along: Vec2,
        /// Pairs of short floats: at both ends; additive and emissive; life and the next frame's share.
        fades: u32,
        glow: u32,
        life_and_blend: u32,
        age: f32,
    }
}

pub fn unpack_pair(pair: u32) -> Vec2 {
    Vec2::new(from_short(pair & 0xffff), from_short(pair >> 16))
}

impl Card {
    pub fn colors(&self) -> [Vec4; 2] {
        let UVec4 { x, y, z, w } = self.colors;
        [unpack_color(x, y), unpack_color(z, w)]
    }

    pub fn ball(&self, role: u32) -> Vec4 {
        let Self { a, b, c, d, .. } = *self;
        let flat = (b + c).length().max((b - c).length());
        match role {
            ROLE_STRIP => ((a + c) * 0.5).extend(a.distance(c) * 0.5 + b.length().max(d.length())),
            ROLE_MESH => a.extend(b.length() * self.along.y),
            ROLE_DECAL => a.extend(flat + d.length()),
            _ => a.extend(flat),
        }
    }
}
