//! glTF 2.0: the meshes of the default scene, as a viewer shows them before any animation.
//!
//! The `gltf` crate's readers panic on broken files and its types refuse some valid ones, so the
//! file is read here, and every index is looked up with care.

mod accessor;
mod budget;
mod buffers;
mod document;
mod primitive;
mod scene;
mod skin;
mod texture;

use super::BufferLoader;
use super::limits::VERTICES;
use super::{GeometryError, Mesh};
use accessor::Reader;
use document::Document;
use primitive::Part;
use scene::Scene;
use skin::Influences;

pub(super) const BINARY_TAG: &[u8] = b"glTF";

pub(super) fn read_binary(bytes: &[u8], load_buffer: BufferLoader) -> Result<Mesh, GeometryError> {
    let (json, binary) = buffers::split_chunks(bytes)?;
    read(json, binary, load_buffer)
}

pub(super) fn read(
    json: &[u8],
    binary: Option<&[u8]>,
    load_buffer: BufferLoader,
) -> Result<Mesh, GeometryError> {
    let document = Document::parse(json)?;
    document.check_extensions()?;
    let scene = Scene::of(&document)?;
    budget::check(&document, &scene)?;
    let buffers = buffers::load(&document.buffers, binary, load_buffer)?;
    assemble(&Reader { document: &document, buffers: &buffers }, &scene)
}

/// The files that a `.gltf` or `.glb` file names for its buffers. A broken file names none.
pub(crate) fn buffer_files(bytes: &[u8]) -> Vec<String> {
    let chunks = bytes.starts_with(BINARY_TAG).then(|| buffers::split_chunks(bytes).ok());
    let json = chunks.flatten().map_or(bytes, |(json, _)| json);
    let document = Document::parse(json).unwrap_or_default();
    let uris = document.buffers.iter().filter_map(|buffer| buffer.uri.as_deref());
    uris.filter_map(buffers::file_of).map(Into::into).collect()
}

fn assemble(reader: &Reader, scene: &Scene) -> Result<Mesh, GeometryError> {
    let (mut whole, mut vertices) = (None::<Mesh>, 0usize);
    for placed in &scene.meshes {
        let instances = placed.instances(reader)?;
        let joints = placed.skin.map(|it| skin::joint_matrices(reader, scene, it)).transpose()?;
        for primitive in &placed.mesh.primitives {
            let Some(part) = Part::read(reader, primitive, placed.weights)? else { continue };
            vertices = vertices.saturating_add(part.len().saturating_mul(instances.len()));
            VERTICES.check(vertices)?;
            let influences = match &joints {
                Some(joints) => Influences::read(reader, primitive, &part, joints)?,
                None => None,
            };
            for &instance in &instances {
                let to_scene = placed.to_scene * instance;
                let piece = match &influences {
                    // Joints place a skinned mesh, and its node doesn't.
                    Some(influences) => part.placed(|vertex| instance * influences.blend(vertex)),
                    None => part.placed(|_| to_scene),
                }?;
                match &mut whole {
                    Some(whole) => whole.append(piece)?,
                    None => whole = Some(piece),
                }
            }
        }
    }
    whole.ok_or(GeometryError::Empty("vertices"))
}

fn malformed(cause: impl std::fmt::Display) -> GeometryError {
    GeometryError::Malformed(format!("broken glTF: {cause}"))
}

fn wrong_version() -> GeometryError {
    GeometryError::Unsupported("only version 2 of glTF is read".into())
}
