//! Triangles in memory.

use std::ops::Range;

use glam::{DVec3, Vec3};

use super::GeometryError;
use super::limits::{MAX_COORDINATE, PIECES, TRIANGLES, VERTICES};

/// Triangles that wind anticlockwise when seen from outside. Without any, it is a point cloud.
#[derive(Clone, PartialEq)]
pub struct Mesh {
    positions: Vec<[f32; 3]>,
    triangles: Vec<[u32; 3]>,
    normals: Option<Vec<[f32; 3]>>,
    uvs: Option<Vec<[f32; 2]>>,
    colors: Option<Vec<[f32; 4]>>,
    /// The triangles of each piece: a primitive of a glTF node, or an object or group of an OBJ
    /// file.
    pieces: Vec<Range<usize>>,
}

impl Mesh {
    /// A mesh of one piece. Each triangle is three indices into `positions`.
    pub fn new(positions: Vec<[f32; 3]>, triangles: Vec<[u32; 3]>) -> Result<Self, GeometryError> {
        VERTICES.check(positions.len())?;
        TRIANGLES.check(triangles.len())?;
        if positions.is_empty() {
            return Err(GeometryError::Empty("vertices"));
        }
        let is_in_range = |position: &[f32; 3]| position.iter().all(|x| x.abs() <= MAX_COORDINATE);
        if let Some(position) = positions.iter().find(|position| !is_in_range(position)) {
            return Err(GeometryError::Invalid(format!(
                "a vertex is at {position:?}; expected numbers within ±{MAX_COORDINATE:e}"
            )));
        }
        let count = positions.len();
        if let Some(index) = triangles.as_flattened().iter().find(|&&i| i as usize >= count) {
            let cause = format!("a triangle uses vertex {index}, and there are only {count}");
            return Err(GeometryError::Invalid(cause));
        }
        let whole = (!triangles.is_empty()).then_some(0..triangles.len());
        Ok(Self {
            positions,
            triangles,
            normals: None,
            uvs: None,
            colors: None,
            pieces: Vec::from_iter(whole),
        })
    }

    /// Gives each vertex a normal, of any length.
    pub fn with_normals(self, normals: Vec<[f32; 3]>) -> Result<Self, GeometryError> {
        self.check_attribute("normals", &normals)?;
        Ok(Self { normals: Some(normals), ..self })
    }

    /// Gives each vertex texture coordinates, with (0, 0) at an image's top left.
    pub fn with_uvs(self, uvs: Vec<[f32; 2]>) -> Result<Self, GeometryError> {
        self.check_attribute("texture coordinates", &uvs)?;
        Ok(Self { uvs: Some(uvs), ..self })
    }

    /// Gives each vertex a colour, as linear RGBA.
    pub fn with_colors(self, colors: Vec<[f32; 4]>) -> Result<Self, GeometryError> {
        self.check_attribute("colours", &colors)?;
        Ok(Self { colors: Some(colors), ..self })
    }

    /// Each vertex's colour, if any were given. It is white in a piece that has none.
    pub fn colors(&self) -> Option<&[[f32; 4]]> {
        self.colors.as_deref()
    }

    /// The mesh with its points and normals in other axes.
    pub(crate) fn turned(&self, turn: impl Fn([f32; 3]) -> [f32; 3]) -> Self {
        let mut mesh = self.clone();
        mesh.positions
            .iter_mut()
            .chain(mesh.normals.iter_mut().flatten())
            .for_each(|it| *it = turn(*it));
        mesh
    }

    /// Where each vertex is.
    pub fn positions(&self) -> &[[f32; 3]] {
        &self.positions
    }

    /// The three vertices of each triangle.
    pub fn triangles(&self) -> &[[u32; 3]] {
        &self.triangles
    }

    /// Each vertex's normal, if any were given. It is zero in a piece that has none.
    pub fn normals(&self) -> Option<&[[f32; 3]]> {
        self.normals.as_deref()
    }

    /// Each vertex's texture coordinates, if any were given. They are zero in a piece that has none.
    pub fn uvs(&self) -> Option<&[[f32; 2]]> {
        self.uvs.as_deref()
    }

    /// The parts that have triangles, in the file's order.
    pub(crate) fn pieces(&self) -> &[Range<usize>] {
        &self.pieces
    }

    /// Adds another mesh's pieces. Where only one has normals or texture coordinates, the other's
    /// are zero.
    pub(super) fn append(&mut self, other: Self) -> Result<(), GeometryError> {
        let (vertices, triangles) = (self.positions.len(), self.triangles.len());
        VERTICES.check(vertices + other.positions.len())?;
        TRIANGLES.check(triangles + other.triangles.len())?;
        PIECES.check(self.pieces.len() + other.pieces.len())?;
        let counts = [vertices, other.positions.len()];
        self.positions.extend(other.positions);
        self.triangles.extend(other.triangles.iter().map(|t| t.map(|i| i + vertices as u32)));
        self.normals = joined(self.normals.take(), other.normals, counts, [0.0; 3]);
        self.uvs = joined(self.uvs.take(), other.uvs, counts, [0.0; 2]);
        self.colors = joined(self.colors.take(), other.colors, counts, [1.0; 4]);
        self.pieces
            .extend(other.pieces.iter().map(|own| own.start + triangles..own.end + triangles));
        Ok(())
    }

    /// Widens to `f64`, where products of coordinates neither overflow nor vanish.
    pub(super) fn position(&self, vertex: u32) -> DVec3 {
        Vec3::from(self.positions[vertex as usize]).as_dvec3()
    }

    pub(super) fn corners(&self) -> impl Iterator<Item = [DVec3; 3]> {
        self.triangles.iter().map(|triangle| triangle.map(|vertex| self.position(vertex)))
    }

    /// The lowest and the highest corner of the box around the vertices.
    pub(super) fn bounds(&self) -> [DVec3; 2] {
        let grow = |[min, max]: [Vec3; 2], &p: &[f32; 3]| [min.min(p.into()), max.max(p.into())];
        self.positions.iter().fold([Vec3::MAX, Vec3::MIN], grow).map(|corner| corner.as_dvec3())
    }

    fn check_attribute<const N: usize>(
        &self,
        name: &str,
        values: &[[f32; N]],
    ) -> Result<(), GeometryError> {
        let (expected, found) = (self.positions.len(), values.len());
        if found != expected {
            let cause = format!("expected {expected} {name}, one for each vertex, found {found}");
            return Err(GeometryError::Invalid(cause));
        }
        if !values.as_flattened().iter().all(|x| x.is_finite()) {
            return Err(GeometryError::Invalid(format!("the {name} must be finite")));
        }
        Ok(())
    }
}

fn joined<T: Copy>(
    first: Option<Vec<T>>,
    second: Option<Vec<T>>,
    counts: [usize; 2],
    missing: T,
) -> Option<Vec<T>> {
    first.as_ref().or(second.as_ref())?;
    let filler = |count| vec![missing; count];
    let mut both = first.unwrap_or_else(|| filler(counts[0]));
    both.extend(second.unwrap_or_else(|| filler(counts[1])));
    Some(both)
}

impl std::fmt::Debug for Mesh {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Mesh")
            .field("vertices", &self.positions.len())
            .field("triangles", &self.triangles.len())
            .field("pieces", &self.pieces.len())
            .finish_non_exhaustive()
    }
}
