//! A mesh as the table from which the vertex shader pulls its corners.

use std::ops::Range;

use glam::{DVec2, DVec3, Vec2, Vec3, Vec4};

use super::{GeometryError, Mesh};

/// A row for each piece with its first corner's row and its number of corners, then four rows for
/// each corner: position and U, normal and V, tangent and its handedness, and colour.
#[derive(Default)]
pub(crate) struct CornerTable {
    pub rows: Vec<Vec4>,
    pub facts: ModelFacts,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct ModelFacts {
    pub pieces: u32,
    /// The largest number of corners in any piece.
    pub corners: u32,
    /// How far any corner is from its piece's origin.
    pub reach: f32,
    /// The mean lengths that one repeat of the texture covers on the mesh, along U and V.
    pub texture_length: Vec2,
    /// Whether any vertex has an alpha below 1.
    pub is_translucent: bool,
    /// Whether any texture coordinate lies beyond the texture.
    pub repeats_texture: bool,
}

/// This many triangles fit in a storage buffer within WebGPU's default limits.
const MAX_TRIANGLES: usize = 600_000;

impl Mesh {
    /// With `in_pieces`, each piece is centred on its own bounds, whatever `is_centred` says.
    pub(crate) fn corner_table(
        &self,
        in_pieces: bool,
        is_centred: bool,
    ) -> Result<CornerTable, GeometryError> {
        let count = self.triangles().len();
        if count == 0 {
            return Err(GeometryError::Empty("triangles"));
        }
        if count > MAX_TRIANGLES {
            let cause =
                format!("a particle may have at most {MAX_TRIANGLES} triangles, not {count}");
            return Err(GeometryError::Invalid(cause));
        }
        let whole = 0..count;
        let pieces = if in_pieces { self.pieces() } else { std::slice::from_ref(&whole) };
        let mut table =
            CornerTable { rows: vec![Vec4::ZERO; pieces.len()], ..CornerTable::default() };
        let mut sums = DVec3::ZERO;
        for (index, piece) in pieces.iter().enumerate() {
            let origin = if in_pieces || is_centred {
                self.bounds_centre(piece.clone())
            } else {
                DVec3::ZERO
            };
            let corners = 3 * piece.len() as u32;
            table.rows[index] = Vec4::new(table.rows.len() as f32, corners as f32, 0.0, 0.0);
            table.facts.corners = table.facts.corners.max(corners);
            sums += piece
                .clone()
                .map(|triangle| self.add_triangle(triangle, origin, &mut table))
                .sum::<DVec3>();
        }
        table.facts.pieces = pieces.len() as u32;
        table.facts.texture_length = (sums.truncate() / sums.z.max(1e-12))
            .as_vec2()
            .clamp(Vec2::splat(1e-9), Vec2::splat(1e9));
        Ok(table)
    }

    /// The centre of the box around these triangles.
    pub(super) fn bounds_centre(&self, triangles: Range<usize>) -> DVec3 {
        let points = self.triangles()[triangles].as_flattened().iter().map(|&i| self.position(i));
        let grow = |[min, max]: [DVec3; 2], point| [min.min(point), max.max(point)];
        let [min, max] = points.fold([DVec3::MAX, DVec3::MIN], grow);
        min.midpoint(max)
    }

    /// Returns the lengths of the texture's U and V on the triangle times its area in the texture, and that area.
    fn add_triangle(&self, triangle: usize, origin: DVec3, table: &mut CornerTable) -> DVec3 {
        let vertices = self.triangles()[triangle].map(|vertex| vertex as usize);
        let points @ [a, b, c] = vertices.map(|vertex| self.position(vertex as u32) - origin);
        let uvs = vertices.map(|vertex| self.uvs().map_or(Vec2::ZERO, |uvs| uvs[vertex].into()));
        let [first, second] = [1, 2].map(|corner| uvs[corner].as_dvec2() - uvs[0].as_dvec2());
        let (area, texture_area) = ((b - a).cross(c - a), first.perp_dot(second));
        let face = area.normalize_or_zero();
        let right = ((b - a) * second.y - (c - a) * first.y) * texture_area.signum();
        let lengths = DVec2::new(right.length(), ((c - a) * first.x - (b - a) * second.x).length());
        let right = right.normalize_or(DVec3::X).as_vec3();

        for ((vertex, point), uv) in vertices.into_iter().zip(points).zip(uvs) {
            let given =
                self.normals().and_then(|normals| Vec3::from(normals[vertex]).try_normalize());
            table.facts.reach = table.facts.reach.max(point.length() as f32);
            table.facts.repeats_texture |= (uv - 0.5).abs().max_element() > 0.501;
            let color = self.colors().map_or(Vec4::ONE, |colors| colors[vertex].into());
            table.facts.is_translucent |= color.w < 1.0;
            table.rows.extend([
                point.as_vec3().extend(uv.x),
                given.unwrap_or(face.as_vec3()).extend(uv.y),
                // V runs down the picture, and a normal map's green up.
                right.extend(-texture_area.signum() as f32),
                color.clamp(Vec4::ZERO, Vec3::splat(1e4).extend(1.0)),
            ]);
        }
        lengths.extend(texture_area.abs())
    }
}
