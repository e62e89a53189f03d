//! One primitive's vertices and triangles, with its morph targets at their default weights.

use glam::{DMat3, DMat4, Vec2, Vec3};

use super::accessor::Reader;
use super::document::{Attributes, Primitive};
use super::{malformed, texture};
use crate::assets::geometry::import::polygon;
use crate::assets::geometry::{GeometryError, Mesh};

/// The modes below these are points and lines.
const TRIANGLE_LIST: u32 = 4;
const TRIANGLE_STRIP: u32 = 5;
const TRIANGLE_FAN: u32 = 6;

/// A primitive in its mesh's own space.
#[derive(Default)]
pub(super) struct Part {
    /// Whether an index names each element of the accessors, which primitives may share.
    is_used: Vec<bool>,
    positions: Vec<[f32; 3]>,
    normals: Option<Vec<[f32; 3]>>,
    uvs: Option<Vec<[f32; 2]>>,
    colors: Option<Vec<[f32; 4]>>,
    triangles: Vec<[u32; 3]>,
}

impl Part {
    /// Returns `None` for a primitive that has no vertices.
    pub fn read(
        reader: &Reader,
        primitive: &Primitive,
        weights: &[f32],
    ) -> Result<Option<Self>, GeometryError> {
        let Some(&positions) = primitive.attributes.get("POSITION") else { return Ok(None) };
        let count = reader.document.count(positions)?;
        let mut indices = match primitive.indices {
            Some(accessor) => reader.indices(accessor)?,
            None => (0..count as u32).collect(),
        };
        if count == 0 || indices.is_empty() {
            return Ok(None);
        }
        let mut part = Self { is_used: renumber(&mut indices, count)?, ..Self::default() };
        part.triangles = triangles(primitive, &indices);
        part.positions = part.morphed(reader, primitive, weights, "POSITION")?.unwrap_or_default();
        part.normals = part.morphed(reader, primitive, weights, "NORMAL")?;
        let (name, transform) = texture::coordinates(reader.document, primitive);
        part.uvs = part.morphed(reader, primitive, weights, &name)?;
        for uv in part.uvs.iter_mut().flatten() {
            *uv = transform.transform_point2(Vec2::from(*uv).as_dvec2()).as_vec2().into();
        }
        // Few effects use colours, so broken ones don't refuse the mesh.
        let opaque =
            |colors: Vec<[f32; 3]>| colors.iter().map(|&[r, g, b]| [r, g, b, 1.0]).collect();
        let colors = part.morphed(reader, primitive, weights, "COLOR_0");
        let colors = colors.or_else(|_| {
            part.morphed(reader, primitive, weights, "COLOR_0").map(|it| it.map(opaque))
        });
        part.colors =
            colors.ok().flatten().filter(|it| it.as_flattened().iter().all(|x| x.is_finite()));
        Ok(Some(part))
    }

    /// The number of vertices.
    pub fn len(&self) -> usize {
        self.positions.len()
    }

    /// An attribute's value for each vertex, if there is such an attribute.
    pub fn attribute<const N: usize>(
        &self,
        reader: &Reader,
        attributes: &Attributes,
        name: &str,
    ) -> Result<Option<Vec<[f32; N]>>, GeometryError> {
        let used = |values: Vec<_>| {
            values.into_iter().zip(&self.is_used).filter(|it| *it.1).map(|it| it.0).collect()
        };
        Ok(reader.attribute(attributes, name, self.is_used.len())?.map(used))
    }

    fn morphed<const N: usize>(
        &self,
        reader: &Reader,
        primitive: &Primitive,
        weights: &[f32],
        name: &str,
    ) -> Result<Option<Vec<[f32; N]>>, GeometryError> {
        let Some(mut values) = self.attribute(reader, &primitive.attributes, name)? else {
            return Ok(None);
        };
        for (target, weight) in morphs(primitive, weights) {
            let changes = self.attribute::<N>(reader, target, name)?.unwrap_or_default();
            for (value, change) in values.as_flattened_mut().iter_mut().zip(changes.as_flattened())
            {
                *value += weight * change;
            }
        }
        Ok(Some(values))
    }

    /// The part with each vertex moved by its transform. Mirrored triangles still face outward.
    pub fn placed(&self, transform_of: impl Fn(usize) -> DMat4) -> Result<Mesh, GeometryError> {
        let (mut positions, mut normals) = (self.positions.clone(), self.normals.clone());
        let mut is_mirrored = vec![false; self.len()];
        for (vertex, position) in positions.iter_mut().enumerate() {
            let to_scene = transform_of(vertex);
            *position = to_scene.transform_point3(Vec3::from(*position).into()).as_vec3().into();
            let DMat3 { x_axis: x, y_axis: y, z_axis: z } = DMat3::from_mat4(to_scene);
            is_mirrored[vertex] = x.cross(y).dot(z) < 0.0;
            if let Some(normals) = &mut normals {
                // The cofactor matrix is the inverse transpose up to scale, and exists even for a
                // flattened mesh.
                let cofactors = DMat3::from_cols(y.cross(z), z.cross(x), x.cross(y));
                let turn = if is_mirrored[vertex] { -cofactors } else { cofactors };
                let normal = turn * Vec3::from(normals[vertex]).as_dvec3();
                normals[vertex] = normal.normalize_or_zero().as_vec3().into();
            }
        }
        let outward = |&[a, b, c]: &[u32; 3]| {
            let mirrored = [a, b, c].into_iter().filter(|&it| is_mirrored[it as usize]);
            if mirrored.count() >= 2 { [a, c, b] } else { [a, b, c] }
        };
        let mut mesh = Mesh::new(positions, self.triangles.iter().map(outward).collect())?;
        if let Some(normals) = normals {
            mesh = mesh.with_normals(normals)?;
        }
        if let Some(uvs) = &self.uvs {
            mesh = mesh.with_uvs(uvs.clone())?;
        }
        if let Some(colors) = &self.colors {
            mesh = mesh.with_colors(colors.clone())?;
        }
        Ok(mesh)
    }
}

/// The morph targets that have an effect, with their weights.
pub(super) fn morphs<'a>(
    primitive: &'a Primitive,
    weights: &'a [f32],
) -> impl Iterator<Item = (&'a Attributes, f32)> {
    primitive.targets.iter().flatten().zip(weights.iter().copied()).filter(|it| it.1 != 0.0)
}

/// Makes the indices count only the elements that they name, and returns which those are.
fn renumber(indices: &mut [u32], count: usize) -> Result<Vec<bool>, GeometryError> {
    let mut is_used = vec![false; count];
    for &index in &*indices {
        let missing = || malformed(format!("vertex {index} is used, and there are only {count}"));
        *is_used.get_mut(index as usize).ok_or_else(missing)? = true;
    }
    let number =
        |next: &mut u32, &is_used| Some(std::mem::replace(next, *next + u32::from(is_used)));
    let numbers: Vec<_> = is_used.iter().scan(0, number).collect();
    indices.iter_mut().for_each(|index| *index = numbers[*index as usize]);
    Ok(is_used)
}

pub(super) fn triangle_count(
    primitive: &Primitive,
    indices: usize,
) -> Result<usize, GeometryError> {
    match primitive.mode.unwrap_or(TRIANGLE_LIST) {
        ..TRIANGLE_LIST => Ok(0),
        TRIANGLE_LIST => Ok(indices / 3),
        TRIANGLE_STRIP | TRIANGLE_FAN => Ok(indices.saturating_sub(2)),
        mode => Err(malformed(format!("unknown primitive mode {mode}"))),
    }
}

fn triangles(primitive: &Primitive, indices: &[u32]) -> Vec<[u32; 3]> {
    // Every other triangle of a strip is listed clockwise.
    let of_strip = |(i, t): (usize, &[u32])| [t[0], t[1 + i % 2], t[2 - i % 2]];
    match primitive.mode.unwrap_or(TRIANGLE_LIST) {
        TRIANGLE_LIST => indices.as_chunks().0.to_vec(),
        TRIANGLE_STRIP => indices.windows(3).enumerate().map(of_strip).collect(),
        TRIANGLE_FAN => polygon::fan(indices).collect(),
        _ => Vec::new(),
    }
}
