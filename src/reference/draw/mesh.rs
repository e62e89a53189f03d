//! The twin of `draw/mesh.wesl`.

use glam::{Vec2, Vec3};

use super::corner::{Corner, Triangle};
use super::layers::LayerTexels;
use super::pixel::Shading;
use crate::shared::*;

impl Shading<'_> {
    fn vertex_offset(&self, vertex: &MeshVertex) -> Vec3 {
        let (mut offset, mut texels) = (Vec3::ZERO, LayerTexels::default());
        for (layer, texel) in
            self.layers().iter().zip(&mut texels).filter(|it| it.0.kind.source == SOURCE_TEXTURE)
        {
            *texel = self.layer_texture(
                layer,
                Vec2::new(vertex.u, vertex.v),
                Vec2::splat(1e6),
                Vec2::ZERO,
            );
            if layer.kind.usage == USE_DISPLACE {
                offset += vertex.normal * (layer.level_of(*texel) * layer.strength);
            }
        }
        if self.has(MaterialFlags::CUSTOM_VERTEX) {
            offset += self.custom_offset(vertex, texels);
        }
        offset * (self.render.max_offset / offset.length().max(1e-20)).min(1.0)
    }

    fn mesh_triangle(&self, triangle: u32) -> Option<Triangle> {
        let (mesh, mut vertices) =
            (self.primitive, self.tables.triangle(self.primitive, triangle)?);
        for vertex in vertices.iter_mut().filter(|_| self.has(MaterialFlags::DISPLACEMENT)) {
            vertex.position += self.vertex_offset(vertex);
        }
        let (axes, front) =
            (mesh.mesh_axes(), mesh.frontness(self.view, vertices.map(|it| it.position)));
        let (plain, flip) = (self.plain_corner(), if front < 0.0 { -1.0 } else { 1.0 });
        let corner = |MeshVertex { position, u, normal, v, tangent, handedness, color }| {
            let corner = Corner {
                color: plain.color * color.with_w(1.0),
                fade: plain.fade * color.w,
                offset: Vec2::new(0.0, 1.0 - 2.0 * v),
                reach: Vec2::splat(1e12),
                along: u,
                normal: normalize_or(mesh.mesh_normal(normal), self.view.back()) * flip,
                right: normalize_or(axes * tangent, Vec3::ZERO),
                up: normalize_or(axes * normal.cross(tangent), Vec3::ZERO) * handedness,
                ..plain
            };
            self.placed_at(corner, axes * position + mesh.a, 0.0)
        };
        let is_drawn = front > 0.0 || self.has(MaterialFlags::TWO_SIDES);
        is_drawn.then(|| Triangle { corners: vertices.map(corner), is_hard: [true; 3] })
    }

    fn tube_corner(&self, side: u32, end: usize) -> Corner {
        let (view, tube @ Primitive { a, b, c, d, along, .. }) = (self.view, *self.primitive);
        let (tangent, turns) =
            ([b, d][end], tube.turns_on_tube(view, self.render.faces, side as f32)[end]);
        let corner = Corner {
            normal: view.around_tube(tangent, turns.rem_euclid(1.0)),
            up: -view.around_tube(tangent, turns.rem_euclid(1.0) + 0.25),
            right: normalize_or(if along.y < along.x { -tangent } else { tangent }, Vec3::ZERO),
            color: tube.colors()[end],
            fade: unpack_pair(tube.fades)[end] * saturate(tube.density[end]),
            offset: Vec2::new(0.0, 1.0 - 2.0 * turns),
            reach: Vec2::splat(1e12),
            along: along[end],
            ..self.plain_corner()
        };
        self.placed_at(corner, [a, c][end] + corner.normal * tangent.length(), 0.0)
    }

    pub fn for_each_mesh_triangle(&self, mut draw: impl FnMut(&Triangle)) {
        let faces = match self.face {
            Some(side) if self.has(MaterialFlags::TUBE) => {
                let [a, b, c, d] = [(side, 1), (side + 1, 1), (side + 1, 0), (side, 0)]
                    .map(|(side, end)| self.tube_corner(side, end));
                return [[a, c, d], [a, b, c]]
                    .into_iter()
                    .for_each(|corners| draw(&Triangle { corners, is_hard: [true; 3] }));
            }
            Some(face) => face..face + 1,
            None if self.head.has_faces != 0 && !self.primitive.is_opaque(self.params()) => return,
            None => 0..self.render.faces,
        };
        faces.filter_map(|face| self.mesh_triangle(face)).for_each(|triangle| draw(&triangle));
    }
}
