//! A mesh as the table from which the vertex shader pulls its corners.

use std::ops::Range;

use glam::{DVec2, DVec3, Vec2, Vec3, Vec4};

use super::{GeometryError, Mesh};

/// A row for each piece with its first corner's row and its number of corners, then four rows for
/// each corner: position and U, normal and V, tangent and its handedness, and the triangle's plane.
#[derive(Default)]
pub(crate) struct Corners {
    pub rows: Vec<Vec4>,
    pub facts: ModelFacts,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct ModelFacts {
    pub pieces: u32,
    /// Of the piece that has the most.
    pub corners: u32,
    /// How far any corner is from its piece's origin.
    pub reach: f32,
    /// How long one whole texture is on it, on average.
    pub texture_length: f32,
}

/// As many as the least storage buffer holds.
const MOST_TRIANGLES: usize = 600_000;

impl Mesh {
    /// A piece is always about its own middle.
    pub(crate) fn corner_table(
        &self,
        in_pieces: bool,
        is_centred: bool,
    ) -> Result<Corners, GeometryError> {
        let count = self.triangles().len();
        if count == 0 {
            return Err(GeometryError::Empty("triangles"));
        }
        if count > MOST_TRIANGLES {
            let cause =
                format!("a particle may have at most {MOST_TRIANGLES} triangles, not {count}");
            return Err(GeometryError::Invalid(cause));
        }
        let whole = 0..count;
        let pieces = if in_pieces { self.pieces() } else { std::slice::from_ref(&whole) };
        let mut table = Corners { rows: vec![Vec4::ZERO; pieces.len()], ..Corners::default() };
        let mut areas = DVec2::ZERO;
        for (index, piece) in pieces.iter().enumerate() {
            let origin =
                if in_pieces || is_centred { self.middle_of(piece.clone()) } else { DVec3::ZERO };
            let corners = 3 * piece.len() as u32;
            table.rows[index] = Vec4::new(table.rows.len() as f32, corners as f32, 0.0, 0.0);
            table.facts.corners = table.facts.corners.max(corners);
            areas += piece
                .clone()
                .map(|triangle| self.add_triangle(triangle, origin, &mut table))
                .sum::<DVec2>();
        }
        table.facts.pieces = pieces.len() as u32;
        table.facts.texture_length = (areas.x / areas.y.max(1e-12)).sqrt().min(1e9) as f32;
        Ok(table)
    }

    /// Of the box around these triangles.
    pub(super) fn middle_of(&self, triangles: Range<usize>) -> DVec3 {
        let points = self.triangles()[triangles].as_flattened().iter().map(|&i| self.position(i));
        let grow = |[min, max]: [DVec3; 2], point| [min.min(point), max.max(point)];
        let [min, max] = points.fold([DVec3::MAX, DVec3::MIN], grow);
        min.midpoint(max)
    }

    /// Returns twice its area, and twice its area in the texture.
    fn add_triangle(&self, triangle: usize, origin: DVec3, table: &mut Corners) -> DVec2 {
        let vertices = self.triangles()[triangle].map(|vertex| vertex as usize);
        let points @ [a, b, c] = vertices.map(|vertex| self.position(vertex as u32) - origin);
        let uvs = vertices.map(|vertex| self.uvs().map_or(Vec2::ZERO, |uvs| uvs[vertex].into()));
        let [first, second] = [1, 2].map(|corner| uvs[corner].as_dvec2() - uvs[0].as_dvec2());
        let (area, texture_area) = ((b - a).cross(c - a), first.perp_dot(second));
        let face = area.normalize_or_zero();
        let right = ((b - a) * second.y - (c - a) * first.y) * texture_area.signum();
        let right = right.normalize_or(DVec3::X).as_vec3();

        for ((vertex, point), uv) in vertices.into_iter().zip(points).zip(uvs) {
            let given =
                self.normals().and_then(|normals| Vec3::from(normals[vertex]).try_normalize());
            table.facts.reach = table.facts.reach.max(point.length() as f32);
            table.rows.extend([
                point.as_vec3().extend(uv.x),
                given.unwrap_or(face.as_vec3()).extend(uv.y),
                // V runs down the picture, and a normal map's green up.
                right.extend(-texture_area.signum() as f32),
                face.extend(-face.dot(a)).as_vec4(),
            ]);
        }
        DVec2::new(area.length(), texture_area.abs())
    }
}
