//! The twin of `view/mesh_geometry.wesl`.

use std::f32::consts::TAU;

use glam::{Mat3, Vec2, Vec3};

use crate::compile::Tables;
use crate::shared::*;

const LEAST_CUT_SLOPE: f32 = 8.0;
const TUBE_REFERENCE: Vec3 = Vec3::new(0.6, 0.48, 0.64);

impl Tables {
    /// Gives `None` if the mesh's piece has fewer triangles.
    pub fn triangle(&self, mesh: &Primitive, triangle: u32) -> Option<[MeshVertex; 3]> {
        let data =
            &self.grid_data[self.emitter_params[mesh.row as usize].render.first_piece as usize..];
        let piece: MeshPiece = load_record(data, mesh.along.x as u32);
        let at = piece.first_word as u32 + triangle * word_count::<[MeshVertex; 3]>();
        (3 * triangle < piece.vertices as u32).then(|| load_record(data, at))
    }
}

impl Primitive {
    pub fn is_opaque(&self, params: &EmitterParams) -> bool {
        let (flags, mut alpha) = (params.material.flags, self.colors()[0].w);
        if flags.intersects(MaterialFlags::CLIP) {
            let [_, slope, most] = params.render.clip_at(alpha);
            alpha = if slope >= LEAST_CUT_SLOPE { most } else { 0.0 };
        }
        flags.intersects(MaterialFlags::SOLID) && alpha.min(unpack_pair(self.fades).x) >= 0.999
    }

    pub fn mesh_axes(&self) -> Mat3 {
        Mat3::from_cols(self.b, self.c, self.d)
    }

    pub fn mesh_normal(&self, normal: Vec3) -> Vec3 {
        let [b, c, d] = [self.b, self.c, self.d].map(|axis| axis / self.longest_axis());
        Mat3::from_cols(c.cross(d), d.cross(b), b.cross(c))
            * normal
            * if b.cross(c).dot(d) < 0.0 { -1.0 } else { 1.0 }
    }

    pub fn frontness(&self, view: &ViewUniforms, [p, q, r]: [Vec3; 3]) -> f32 {
        let face = self.mesh_normal(normalize_or((q - p).cross(r - p), Vec3::ZERO));
        face.dot(view.towards_camera(self.mesh_axes() * p + self.a))
    }

    pub fn turns_on_tube(&self, view: &ViewUniforms, sides: u32, side: f32) -> Vec2 {
        let (start, sides) = (view.around_tube(self.b, 0.0), sides as f32);
        let [x, y] = [0.0, 0.25].map(|turns| start.dot(view.around_tube(self.d, turns)));
        Vec2::new(side, side + (y.atan2(x + 1e-9) * (sides / TAU) + 0.5).floor()) / sides
    }
}

impl ViewUniforms {
    pub fn around_tube(&self, tangent: Vec3, turns: f32) -> Vec3 {
        let (axis, by) = (normalize_or(tangent, Vec3::Y), circle(turns));
        let x = normalize_or(axis.cross(self.to_view * TUBE_REFERENCE), side_of(axis));
        x * by.x + self.cross(axis, x) * by.y
    }
}
