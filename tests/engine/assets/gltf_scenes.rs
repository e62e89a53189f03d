//! glTF as tools write it: quantised, skinned, morphed and instanced.

use std::f32::consts::{FRAC_1_SQRT_2, FRAC_PI_2};

use base64::Engine;
use bytemuck::Pod;
use motes::geometry::{GeometryError, Mesh};
use serde_json::{Value as Json, json};

use crate::support::assert_near;

const I16: u32 = 5122;
const U8: u32 = 5121;
const U16: u32 = 5123;
const F32: u32 = 5126;
const QUARTER_ABOUT_Z: [f32; 4] = [0.0, 0.0, FRAC_1_SQRT_2, FRAC_1_SQRT_2];
const TRIANGLE: [[f32; 3]; 3] = [[0.0; 3], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]];

/// A file that is being written. It begins as one node with a triangle that faces +Z.
struct Gltf(Json);

impl Gltf {
    fn new() -> Self {
        let mut gltf = Self(json!({
            "asset": { "version": "2.0" },
            "scenes": [{ "nodes": [0] }],
            "nodes": [{ "mesh": 0 }],
            "meshes": [{ "primitives": [{}] }],
            "accessors": [], "bufferViews": [], "buffers": [],
        }));
        gltf.set("POSITION", F32, &TRIANGLE);
        gltf
    }

    fn push(&mut self, list: &str, item: Json) -> usize {
        let list = self.0[list].as_array_mut().unwrap();
        list.push(item);
        list.len() - 1
    }

    fn accessor<T: Pod, const N: usize>(&mut self, kind: u32, values: &[[T; N]]) -> usize {
        let bytes: &[u8] = bytemuck::cast_slice(values.as_flattened());
        let uri = format!("data:;base64,{}", base64::prelude::BASE64_STANDARD.encode(bytes));
        let buffer = self.push("buffers", json!({ "byteLength": bytes.len(), "uri": uri }));
        let view = self.push("bufferViews", json!({ "buffer": buffer, "byteLength": bytes.len() }));
        let shape = match N {
            1 => "SCALAR".into(),
            16 => "MAT4".into(),
            _ => format!("VEC{N}"),
        };
        let count = values.len();
        let accessor =
            json!({ "bufferView": view, "componentType": kind, "count": count, "type": shape });
        self.push("accessors", accessor)
    }

    /// An accessor that has no data, and so is all zeros.
    fn zeros(&mut self, count: usize) -> usize {
        self.push("accessors", json!({ "componentType": F32, "count": count, "type": "VEC3" }))
    }

    fn set<T: Pod, const N: usize>(&mut self, name: &str, kind: u32, values: &[[T; N]]) -> usize {
        let accessor = self.accessor(kind, values);
        self.primitive()["attributes"][name] = json!(accessor);
        accessor
    }

    fn normalize(&mut self, accessor: usize) {
        self.0["accessors"][accessor]["normalized"] = json!(true);
    }

    fn primitive(&mut self) -> &mut Json {
        &mut self.0["meshes"][0]["primitives"][0]
    }

    fn material(&mut self, material: Json) {
        self.0["materials"] = json!([material]);
        self.primitive()["material"] = json!(0);
    }

    fn instance(&mut self, attributes: Json) {
        self.0["nodes"][0]["extensions"] =
            json!({ "EXT_mesh_gpu_instancing": { "attributes": attributes } });
    }

    fn parse(&self) -> Result<Mesh, GeometryError> {
        Mesh::parse(self.0.to_string().as_bytes())
    }

    #[track_caller]
    fn mesh(&self) -> Mesh {
        self.parse().unwrap()
    }

    #[track_caller]
    fn assert_refused(&self, words: &str) {
        let error = self.parse().unwrap_err().to_string();
        assert!(error.contains(words), "{error}");
    }
}

#[track_caller]
fn assert_all_near<const N: usize>(found: &[[f32; N]], expected: &[[f32; N]]) {
    assert_eq!(found.len(), expected.len(), "{found:?}");
    for (&found, &expected) in found.iter().zip(expected) {
        assert_near(found, expected, 1e-4);
    }
}

fn transformed(transform: Json) -> Json {
    json!({ "index": 0, "extensions": { "KHR_texture_transform": transform } })
}

#[test]
fn quantised_coordinates_get_their_scale_from_whichever_texture_there_is() {
    let mut gltf = Gltf::new();
    gltf.0["extensionsRequired"] = json!(["KHR_mesh_quantization", "KHR_texture_transform"]);
    gltf.set("POSITION", U16, &[[0u16, 0, 0], [16383, 0, 0], [0, 16383, 0]]);
    gltf.0["nodes"][0]["scale"] = json!(vec![1.0 / 16383.0; 3]);
    let uvs = gltf.set("TEXCOORD_0", U16, &[[0u16, 0], [4095, 0], [0, 4095]]);
    gltf.normalize(uvs);
    let texture = transformed(json!({ "offset": [0.5, 0], "scale": vec![65535.0 / 4095.0; 2] }));
    for material in [
        json!({ "pbrMetallicRoughness": { "baseColorTexture": texture }, "normalTexture": {} }),
        json!({ "normalTexture": texture }),
        json!({ "extensions": { "KHR_materials_sheen": { "sheenColorTexture": texture } } }),
    ] {
        gltf.material(material);
        let mesh = gltf.mesh();
        assert_all_near(mesh.positions(), &TRIANGLE);
        assert_all_near(mesh.uvs().unwrap(), &[[0.5, 0.0], [1.5, 0.0], [0.5, 1.0]]);
    }
}

#[test]
fn a_material_picks_its_set_and_scales_then_turns_then_offsets_it() {
    let mut gltf = Gltf::new();
    gltf.set("TEXCOORD_0", F32, &[[9f32; 2]; 3]);
    gltf.set("TEXCOORD_1", F32, &[[0f32, 0.0], [1.0, 0.0], [0.0, 1.0]]);
    let transform =
        json!({ "texCoord": 1, "offset": [0, 1], "rotation": FRAC_PI_2, "scale": [0.5, 2] });
    gltf.material(
        json!({ "pbrMetallicRoughness": { "baseColorTexture": transformed(transform) } }),
    );
    // Anticlockwise on the picture, right becomes up and down becomes right.
    assert_all_near(gltf.mesh().uvs().unwrap(), &[[0.0, 1.0], [0.0, 0.5], [2.0, 1.0]]);

    // Neither a light map nor a broken material changes the coordinates.
    for material in [json!({ "occlusionTexture": { "texCoord": 1 } }), json!("steel")] {
        gltf.material(material);
        assert_eq!(gltf.mesh().uvs().unwrap(), [[9.0; 2]; 3]);
    }
}

#[test]
fn extras_may_be_anything_anywhere() {
    fn add(json: &mut Json, extras: &Json) {
        match json {
            Json::Array(items) => items.iter_mut().for_each(|item| add(item, extras)),
            Json::Object(object) if !object.contains_key("POSITION") => {
                object.values_mut().for_each(|value| add(value, extras));
                object.insert("extras".into(), extras.clone());
            }
            _ => {}
        }
    }
    for extras in [json!("note"), json!(1.5), json!([1, {}]), json!(true), Json::Null] {
        let mut gltf = Gltf::new();
        add(&mut gltf.0, &extras);
        assert_eq!(gltf.mesh().positions(), TRIANGLE);
    }
}

/// A root 10 along X, and a joint that was bound 1 above it and has since turned a quarter.
fn skinned() -> Gltf {
    let mut gltf = Gltf::new();
    gltf.0["scenes"][0]["nodes"] = json!([0, 1]);
    gltf.0["nodes"] = json!([
        { "mesh": 0, "skin": 0, "translation": [99, 99, 99] },
        { "translation": [10, 0, 0], "children": [2] },
        { "translation": [0, 1, 0], "rotation": QUARTER_ABOUT_Z },
    ]);
    let lower = |y: f32| glam::Mat4::from_translation(glam::Vec3::NEG_Y * y).to_cols_array();
    let inverse_binds = gltf.accessor(F32, &[lower(0.0), lower(1.0)]);
    gltf.0["skins"] = json!([{ "joints": [1, 2], "inverseBindMatrices": inverse_binds }]);
    gltf.set("POSITION", F32, &[[0f32; 3], [0.0, 3.0, 0.0], [1.0, 1.0, 0.0]]);
    gltf.set("NORMAL", F32, &[[1f32, 0.0, 0.0]; 3]);
    gltf.set("JOINTS_0", U8, &[[0u8, 255, 0, 0], [1, 0, 0, 0], [0; 4]]);
    gltf.set(
        "WEIGHTS_0",
        F32,
        &[[1f32, 0.0, 0.0, 0.0], [1.0, 0.0, 0.0, 0.0], [0.49, 0.0, 0.0, 0.0]],
    );
    gltf.set("JOINTS_1", U16, &[[1u16; 4]; 3]);
    gltf.set("WEIGHTS_1", F32, &[[0f32; 4], [0.0; 4], [0.0, 0.0, 0.0, 0.49]]);
    gltf
}

#[test]
fn joints_pose_a_skinned_mesh_and_its_node_does_not() {
    let mut gltf = skinned();
    let mesh = gltf.mesh();
    assert_all_near(mesh.positions(), &[[10.0, 0.0, 0.0], [8.0, 1.0, 0.0], [10.5, 1.5, 0.0]]);
    let between = [FRAC_1_SQRT_2, FRAC_1_SQRT_2, 0.0];
    assert_all_near(mesh.normals().unwrap(), &[[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], between]);

    gltf.0["scenes"][0]["nodes"] = json!([0]);
    assert_eq!(gltf.mesh(), mesh, "the skeleton is outside the scene");
    gltf.0["skins"][0] = json!({ "joints": [1, 2] });
    assert_near(gltf.mesh().positions()[1], [7.0, 1.0, 0.0], 1e-4);
    gltf.0["nodes"][1]["scale"] = json!([-1, 1, 1]);
    assert_eq!(gltf.mesh().triangles(), [[0, 2, 1]]);
}

#[test]
fn a_broken_skin_is_refused() {
    let mut gltf = skinned();
    for (joints, words) in [
        (json!([1]), "joint 1 is used"),
        (json!([1, 7]), "no node 7"),
        (json!([1, 2, 0]), "expected 3 inverse bind matrices"),
    ] {
        gltf.0["skins"][0]["joints"] = joints;
        gltf.assert_refused(words);
    }
    let mut gltf = skinned();
    gltf.set("WEIGHTS_1", F32, &[[0f32; 4]]);
    gltf.assert_refused("expected 3 values of WEIGHTS_1");
}

#[test]
fn morph_targets_have_the_weights_of_the_node_or_else_of_the_mesh() {
    let mut gltf = Gltf::new();
    gltf.set("NORMAL", F32, &[[0f32, 0.0, 1.0]; 3]);
    let [along, back] = [[2f32, 0.0, 0.0], [0.0, 0.0, -4.0]].map(|it| gltf.accessor(F32, &[it; 3]));
    gltf.primitive()["targets"] =
        json!([{ "POSITION": along, "NORMAL": along }, { "POSITION": back }]);
    assert_eq!(gltf.mesh().positions(), TRIANGLE);
    gltf.0["meshes"][0]["weights"] = json!([0.5, 0.25]);
    assert_eq!(gltf.mesh().positions()[2], [1.0, 1.0, -1.0]);
    assert_near(gltf.mesh().normals().unwrap()[2], [FRAC_1_SQRT_2, 0.0, FRAC_1_SQRT_2], 1e-6);
    gltf.0["nodes"][0] = json!({ "mesh": 0, "weights": [0, 1], "scale": [1, 1, 2] });
    assert_eq!(gltf.mesh().positions()[2], [0.0, 1.0, -8.0]);
}

#[test]
fn instances_are_placed_within_their_node() {
    let mut gltf = Gltf::new();
    gltf.0["extensionsRequired"] = json!(["EXT_mesh_gpu_instancing"]);
    gltf.0["nodes"][0]["scale"] = json!([10, 10, 10]);
    let translations = gltf.accessor(F32, &[[0f32; 3], [5.0, 0.0, 0.0]]);
    let rotations = gltf.accessor(I16, &[[0i16, 0, 0, 32767], [0, 0, 23170, 23170]]);
    gltf.normalize(rotations);
    let scales = gltf.accessor(F32, &[[-1f32, 1.0, 1.0], [2.0, 1.0, 1.0]]);
    gltf.instance(json!({ "TRANSLATION": translations, "ROTATION": rotations, "SCALE": scales }));
    let mesh = gltf.mesh();
    assert_all_near(&mesh.positions()[..3], &[[0.0; 3], [-10.0, 0.0, 0.0], [0.0, 10.0, 0.0]]);
    assert_all_near(
        &mesh.positions()[3..],
        &[[50.0, 0.0, 0.0], [50.0, 20.0, 0.0], [40.0, 0.0, 0.0]],
    );
    assert_eq!(mesh.triangles(), [[0, 2, 1], [3, 4, 5]]);
    assert!(format!("{mesh:?}").contains("pieces: 2"), "{mesh:?}");

    gltf.instance(json!({ "TRANSLATION": 0, "SCALE": scales }));
    gltf.assert_refused("expected 2 values of TRANSLATION");
}

#[test]
fn what_a_small_file_multiplies_is_refused_by_its_counts() {
    let mut gltf = Gltf::new();
    let [copies, large, vast] = [60_000, 8_000_000, 1 << 40].map(|count| gltf.zeros(count));
    gltf.instance(json!({ "TRANSLATION": vast }));
    gltf.assert_refused("too many pieces");
    gltf.instance(json!({ "TRANSLATION": copies }));
    gltf.primitive()["attributes"]["POSITION"] = json!(copies);
    gltf.assert_refused("too many triangles");
    gltf.primitive()["mode"] = json!(0);
    gltf.assert_refused("too many vertices;");

    gltf.0["nodes"][0] = json!({ "mesh": 0, "weights": vec![1; 100] });
    gltf.primitive()["attributes"]["POSITION"] = json!(large);
    gltf.primitive()["targets"] = json!(vec![json!({ "POSITION": large }); 100]);
    gltf.assert_refused("too many vertices, morphs and joints");
}

#[test]
fn a_primitive_has_only_the_vertices_that_it_names() {
    let mut gltf = Gltf::new();
    gltf.set("POSITION", F32, &[[7f32; 3], TRIANGLE[0], [8.0; 3], TRIANGLE[1], TRIANGLE[2]]);
    gltf.set("TEXCOORD_0", F32, &[0f32, 1.0, 2.0, 3.0, 4.0].map(|u| [u, 0.0]));
    let indices = gltf.accessor(U8, &[[3u8], [4], [1]]);
    gltf.primitive()["indices"] = json!(indices);
    let mesh = gltf.mesh();
    assert_eq!((mesh.positions(), mesh.triangles()), (&TRIANGLE[..], &[[1, 2, 0]][..]));
    assert_eq!(mesh.uvs().unwrap(), [[1.0, 0.0], [3.0, 0.0], [4.0, 0.0]]);

    gltf.primitive()["attributes"] = json!({ "POSITION": 0 });
    gltf.assert_refused("vertex 3 is used");
}

#[test]
fn a_bare_primitive_leaves_the_others_their_attributes() {
    let mut gltf = Gltf::new();
    let bare = gltf.primitive().clone();
    gltf.set("NORMAL", F32, &[[1f32, 0.0, 0.0]; 3]);
    gltf.set("TEXCOORD_0", F32, &[[1f32; 2]; 3]);
    let full = gltf.primitive().clone();
    gltf.0["meshes"][0]["primitives"] = json!([bare, full, bare]);
    let mesh = gltf.mesh();
    assert_eq!(mesh.uvs().unwrap(), [[[0.0; 2]; 3], [[1.0; 2]; 3], [[0.0; 2]; 3]].as_flattened());
    assert_eq!(mesh.normals().unwrap()[2..4], [[0.0; 3], [1.0, 0.0, 0.0]]);
}

#[test]
fn version_1_and_compression_are_refused_by_name() {
    let mut gltf = Gltf::new();
    gltf.0["extensionsRequired"] = json!(["EXT_meshopt_compression"]);
    gltf.assert_refused("EXT_meshopt_compression is not supported");
    Gltf(json!({ "asset": { "version": "1.0" }, "nodes": { "root": {} } }))
        .assert_refused("version 2");
}
