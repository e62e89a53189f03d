//! The parts of a glTF file's JSON that decide shape. All else, such as `extras`, is passed over
//! whatever it holds.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::Value as Json;

use super::malformed;
use crate::assets::geometry::GeometryError;

/// The extensions that are read, or that say nothing about shape, by the start of their names.
const HARMLESS_EXTENSIONS: [&str; 11] = [
    "KHR_mesh_quantization",
    "EXT_mesh_gpu_instancing",
    "KHR_animation_",
    "KHR_materials_",
    "KHR_techniques_",
    "KHR_texture_",
    "EXT_texture_",
    "MSFT_texture_",
    "KHR_lights_",
    "EXT_lights_",
    "KHR_xmp",
];

/// The accessor of each attribute, by the attribute's name.
pub(super) type Attributes = BTreeMap<String, usize>;

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Document {
    extensions_required: Vec<String>,
    pub scene: Option<usize>,
    pub scenes: Vec<Scene>,
    pub nodes: Vec<Node>,
    pub meshes: Vec<Mesh>,
    pub skins: Vec<Skin>,
    /// These stay as JSON, so that a fault in a material does no harm.
    pub materials: Json,
    pub accessors: Vec<Accessor>,
    pub buffer_views: Vec<View>,
    pub buffers: Vec<Buffer>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Scene {
    pub nodes: Vec<usize>,
}

#[derive(Deserialize)]
pub(super) struct Node {
    pub children: Option<Vec<usize>>,
    pub matrix: Option<[f32; 16]>,
    pub translation: Option<[f32; 3]>,
    pub rotation: Option<[f32; 4]>,
    pub scale: Option<[f32; 3]>,
    pub mesh: Option<usize>,
    pub skin: Option<usize>,
    pub weights: Option<Vec<f32>>,
    pub extensions: Option<NodeExtensions>,
}

#[derive(Deserialize)]
pub(super) struct NodeExtensions {
    #[serde(rename = "EXT_mesh_gpu_instancing")]
    pub instancing: Option<Instancing>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Instancing {
    pub attributes: Attributes,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Mesh {
    pub primitives: Vec<Primitive>,
    pub weights: Option<Vec<f32>>,
}

#[derive(Deserialize)]
pub(super) struct Primitive {
    pub attributes: Attributes,
    pub indices: Option<usize>,
    pub material: Option<usize>,
    pub mode: Option<u32>,
    pub targets: Option<Vec<Attributes>>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Skin {
    pub joints: Vec<usize>,
    pub inverse_bind_matrices: Option<usize>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Accessor {
    pub buffer_view: Option<usize>,
    pub byte_offset: Option<usize>,
    pub component_type: u32,
    #[serde(default)]
    pub normalized: bool,
    pub count: usize,
    #[serde(rename = "type")]
    pub shape: String,
    pub sparse: Option<Sparse>,
}

#[derive(Deserialize)]
pub(super) struct Sparse {
    pub count: usize,
    pub indices: SparseList,
    pub values: SparseList,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct SparseList {
    pub buffer_view: usize,
    pub byte_offset: Option<usize>,
    /// Only the indices have one.
    #[serde(default)]
    pub component_type: u32,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct View {
    pub buffer: usize,
    pub byte_offset: Option<usize>,
    pub byte_length: usize,
    pub byte_stride: Option<usize>,
}

#[derive(Deserialize)]
pub(super) struct Buffer {
    pub uri: Option<String>,
}

impl Document {
    pub fn parse(bytes: &[u8]) -> Result<Self, GeometryError> {
        // Some exporters write names in their system's code page, or pad a chunk with zeros.
        let (text, ..) = encoding_rs::UTF_8.decode(bytes);
        let text = text.trim_end_matches('\0');
        // The text is read directly first, since that is faster and its errors have a line.
        serde_json::from_str(text).or_else(|error| {
            let mut json: Json = serde_json::from_str(text).map_err(malformed)?;
            if json["asset"]["version"].as_str().is_some_and(|it| !it.starts_with('2')) {
                return Err(super::wrong_version());
            }
            restore_integers(&mut json);
            serde_json::from_value(json).map_err(|_| malformed(error))
        })
    }

    pub fn check_extensions(&self) -> Result<(), GeometryError> {
        let is_harmless = |name: &str| HARMLESS_EXTENSIONS.iter().any(|it| name.starts_with(it));
        match self.extensions_required.iter().find(|name| !is_harmless(name)) {
            Some(name) => Err(GeometryError::Unsupported(format!(
                "the glTF extension {name} is not supported; export the mesh without it"
            ))),
            None => Ok(()),
        }
    }

    /// The number of elements that an accessor states.
    pub fn count(&self, accessor: usize) -> Result<usize, GeometryError> {
        Ok(find(&self.accessors, accessor, "accessor")?.count)
    }
}

pub(super) fn find<'a, T>(list: &'a [T], index: usize, noun: &str) -> Result<&'a T, GeometryError> {
    list.get(index).ok_or_else(|| malformed(format!("there is no {noun} {index}")))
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
