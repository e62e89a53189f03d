//! glTF 2.0: the meshes of the default scene, where its nodes put them.
//!
//! `gltf-json` gives the types. The `gltf` crate's readers panic on broken files, so the bytes are
//! read here, and every index is looked up with care.

mod accessor;
mod buffers;

use glam::{DMat3, DMat4, DQuat, DVec3, Mat4, Quat, Vec3};
use gltf_json::mesh::{Mode, Primitive, Semantic};
use gltf_json::validation::Checked;
use gltf_json::{Accessor, Buffer, Index, Node, buffer::View};
use serde_json::Value as Json;

use super::BufferLoader;
use super::limits::PIECES;
use super::{GeometryError, Mesh, mesh, polygon};
use accessor::Reader;

pub(super) const BINARY_TAG: &[u8] = b"glTF";

/// The extensions that are read, or that say nothing about shape, by the start of their names.
const HARMLESS_EXTENSIONS: [&str; 5] =
    ["KHR_mesh_quantization", "KHR_materials_", "KHR_texture_", "EXT_texture_", "KHR_lights_"];

/// Only geometry is parsed, so that a fault in a material or an animation does no harm.
#[derive(Default, serde::Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Document {
    extensions_required: Vec<String>,
    scene: Option<Index<Scene>>,
    scenes: Vec<Scene>,
    nodes: Vec<Node>,
    meshes: Vec<gltf_json::Mesh>,
    accessors: Vec<Accessor>,
    buffer_views: Vec<View>,
    buffers: Vec<Buffer>,
}

#[derive(Default, serde::Deserialize)]
#[serde(default)]
struct Scene {
    nodes: Vec<Index<Node>>,
}

pub(super) fn read_binary(bytes: &[u8], load_buffer: BufferLoader) -> Result<Mesh, GeometryError> {
    let (json, binary) = buffers::split_chunks(bytes)?;
    read(json, binary, load_buffer)
}

pub(super) fn read(
    json: &[u8],
    binary: Option<&[u8]>,
    load_buffer: BufferLoader,
) -> Result<Mesh, GeometryError> {
    let document = Document::parse(json).map_err(malformed)?;
    document.check_extensions()?;
    let buffers = buffers::load(&document.buffers, binary, load_buffer)?;
    let reader = Reader { document: &document, buffers: &buffers };
    let placed = document.placed_primitives()?.into_iter();
    mesh::join(placed.filter_map(|(primitive, to_scene)| {
        read_primitive(&reader, primitive, to_scene).transpose()
    }))
}

/// The files that a `.gltf` or `.glb` file names for its buffers. A broken file names none.
pub(crate) fn buffer_files(bytes: &[u8]) -> Vec<String> {
    let chunks = bytes.starts_with(BINARY_TAG).then(|| buffers::split_chunks(bytes).ok());
    let (json, ..) = encoding_rs::UTF_8.decode(chunks.flatten().map_or(bytes, |(json, _)| json));
    let document = Document::parse(json.as_bytes()).unwrap_or_default();
    let uris = document.buffers.iter().filter_map(|buffer| buffer.uri.as_deref());
    uris.filter_map(buffers::file_of).map(Into::into).collect()
}

/// glTF lets an integer be written as `1.0`, which serde refuses.
fn restore_integers(json: &mut Json) {
    match json {
        Json::Array(items) => items.iter_mut().for_each(restore_integers),
        Json::Object(object) => object.values_mut().for_each(restore_integers),
        _ => match json.as_f64() {
            Some(number) if number == f64::from(number as u32) => *json = (number as u32).into(),
            _ => {}
        },
    }
}

impl Document {
    /// The text is read directly first, since that is faster and its errors have a line.
    fn parse(text: &[u8]) -> serde_json::Result<Self> {
        serde_json::from_slice(text).or_else(|error| {
            let mut json = serde_json::from_slice(text)?;
            restore_integers(&mut json);
            serde_json::from_value(json).map_err(|_| error)
        })
    }

    fn check_extensions(&self) -> Result<(), GeometryError> {
        let is_harmless = |name: &str| HARMLESS_EXTENSIONS.iter().any(|it| name.starts_with(it));
        match self.extensions_required.iter().find(|name| !is_harmless(name)) {
            Some(name) => Err(GeometryError::Unsupported(format!(
                "the glTF extension {name} is not supported; export the mesh without it"
            ))),
            None => Ok(()),
        }
    }

    fn placed_primitives(&self) -> Result<Vec<(&Primitive, DMat4)>, GeometryError> {
        let mut placed = Vec::new();
        for (mesh, to_scene) in self.placed_meshes()? {
            PIECES.check(placed.len() + mesh.primitives.len())?;
            placed.extend(mesh.primitives.iter().map(|primitive| (primitive, to_scene)));
        }
        Ok(placed)
    }

    fn placed_meshes(&self) -> Result<Vec<(&gltf_json::Mesh, DMat4)>, GeometryError> {
        if self.scenes.is_empty() {
            return Ok(self.meshes.iter().map(|mesh| (mesh, DMat4::IDENTITY)).collect());
        }
        let scene = find(&self.scenes, self.scene.unwrap_or(Index::new(0)), "scene")?;
        let mut pending: Vec<_> = scene.nodes.iter().rev().map(|&i| (i, DMat4::IDENTITY)).collect();
        let (mut placed, mut seen) = (Vec::new(), vec![false; self.nodes.len()]);
        while let Some((index, parent)) = pending.pop() {
            let node = find(&self.nodes, index, "node")?;
            if std::mem::replace(&mut seen[index.value()], true) {
                return Err(malformed(format!("node {index} is in the scene twice")));
            }
            let to_scene = parent * local_transform(node);
            if let Some(mesh) = node.mesh {
                // Joints place a skinned mesh, not its node. This leaves it in its bind pose.
                let to_scene = if node.skin.is_some() { DMat4::IDENTITY } else { to_scene };
                placed.push((find(&self.meshes, mesh, "mesh")?, to_scene));
            }
            pending.extend(node.children.iter().flatten().rev().map(|&child| (child, to_scene)));
        }
        Ok(placed)
    }
}

fn local_transform(node: &Node) -> DMat4 {
    if let Some(matrix) = &node.matrix {
        return Mat4::from_cols_array(matrix).as_dmat4();
    }
    let vector = |given: Option<[f32; 3]>, default| given.map_or(default, Vec3::from).as_dvec3();
    let rotation = node.rotation.map(|given| Quat::from_array(given.0).as_dquat().normalize());
    DMat4::from_scale_rotation_translation(
        vector(node.scale, Vec3::ONE),
        rotation.unwrap_or(DQuat::IDENTITY),
        vector(node.translation, Vec3::ZERO),
    )
}

/// Returns `None` for a primitive that has no vertices.
fn read_primitive(
    reader: &Reader,
    primitive: &Primitive,
    to_scene: DMat4,
) -> Result<Option<Mesh>, GeometryError> {
    let attribute = |name| primitive.attributes.get(&Checked::Valid(name)).copied();
    let Some(positions) = attribute(Semantic::Positions) else { return Ok(None) };
    let positions = reader.vectors(positions)?;
    if positions.is_empty() {
        return Ok(None);
    }
    let mut triangles = read_triangles(reader, primitive, positions.len())?;

    let DMat3 { x_axis: x, y_axis: y, z_axis: z } = DMat3::from_mat4(to_scene);
    // The cofactor matrix is the inverse transpose up to scale, and exists even for a flattened
    // mesh.
    let mut normal_matrix = DMat3::from_cols(y.cross(z), z.cross(x), x.cross(y));
    if x.cross(y).dot(z) < 0.0 {
        normal_matrix = -normal_matrix;
        triangles.iter_mut().for_each(|triangle| triangle.swap(1, 2));
    }
    let positions = transformed(positions, |position| to_scene.transform_point3(position));
    let mut mesh = Mesh::new(positions, triangles)?;
    if let Some(normals) = attribute(Semantic::Normals) {
        let turn = |normal: DVec3| (normal_matrix * normal).normalize_or_zero();
        mesh = mesh.with_normals(transformed(reader.vectors(normals)?, turn))?;
    }
    if let Some(uvs) = attribute(Semantic::TexCoords(0)) {
        mesh = mesh.with_uvs(reader.vectors(uvs)?)?;
    }
    Ok(Some(mesh))
}

fn transformed(vectors: Vec<[f32; 3]>, change: impl Fn(DVec3) -> DVec3) -> Vec<[f32; 3]> {
    vectors.into_iter().map(|v| change(Vec3::from(v).as_dvec3()).as_vec3().into()).collect()
}

fn read_triangles(
    reader: &Reader,
    primitive: &Primitive,
    vertex_count: usize,
) -> Result<Vec<[u32; 3]>, GeometryError> {
    let indices = || match primitive.indices {
        Some(accessor) => reader.indices(accessor),
        None => Ok((0..vertex_count as u32).collect()),
    };
    // Every other triangle of a strip is listed clockwise.
    let of_strip = |(i, t): (usize, &[u32])| [t[0], t[1 + i % 2], t[2 - i % 2]];
    Ok(match valid(primitive.mode, "primitive mode")? {
        Mode::Triangles => indices()?.as_chunks().0.to_vec(),
        Mode::TriangleStrip => indices()?.windows(3).enumerate().map(of_strip).collect(),
        Mode::TriangleFan => polygon::fan(&indices()?).collect(),
        Mode::Points | Mode::Lines | Mode::LineLoop | Mode::LineStrip => Vec::new(),
    })
}

fn find<'a, T>(list: &'a [T], index: Index<T>, noun: &str) -> Result<&'a T, GeometryError> {
    list.get(index.value()).ok_or_else(|| malformed(format!("there is no {noun} {index}")))
}

fn valid<T>(checked: Checked<T>, noun: &str) -> Result<T, GeometryError> {
    match checked {
        Checked::Valid(value) => Ok(value),
        Checked::Invalid => Err(malformed(format!("unknown {noun}"))),
    }
}

fn malformed(cause: impl std::fmt::Display) -> GeometryError {
    GeometryError::Malformed(format!("broken glTF: {cause}"))
}
