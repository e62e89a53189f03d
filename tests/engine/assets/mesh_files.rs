//! Reading OBJ and glTF.

use base64::Engine;
use glam::{DVec3, Vec3};
use motes::effect::{Assets, Problem};
use motes::geometry::{GeometryError, Mesh};
use serde_json::{Value as Json, json};

fn fixture(name: &str) -> Mesh {
    Mesh::open(format!("fixtures/meshes/{name}")).unwrap()
}

fn corners(mesh: &Mesh) -> impl Iterator<Item = [DVec3; 3]> {
    let position = |vertex: u32| Vec3::from(mesh.positions()[vertex as usize]).as_dvec3();
    mesh.triangles().iter().map(move |triangle| triangle.map(position))
}

/// By the divergence theorem, so it is negative if the faces look inward.
fn volume(mesh: &Mesh) -> f64 {
    corners(mesh).map(|[a, b, c]| a.dot(b.cross(c)) / 6.0).sum()
}

#[track_caller]
fn assert_refused(result: Result<Mesh, GeometryError>, words: &str) {
    let error = result.unwrap_err().to_string();
    assert!(error.contains(words), "{error}");
}

fn areas_towards_z(mesh: &Mesh) -> Vec<f64> {
    corners(mesh).map(|[a, b, c]| (b - a).cross(c - a).z / 2.0).collect()
}

/// The unit square as a strip, then bytes for a fan's indices and for a sparse change.
fn square() -> Json {
    let corners = [[0f32, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [1.0, 1.0, 0.0]];
    let bytes = [bytemuck::cast_slice(&corners), &[0, 1, 3, 2][..]].concat();
    let data = base64::engine::general_purpose::STANDARD.encode(bytes);
    json!({
        "scenes": [{ "nodes": [0] }],
        "nodes": [{ "mesh": 0 }],
        "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0 }, "mode": 5 }] }],
        "accessors": [
            { "bufferView": 0, "componentType": 5126, "count": 4, "type": "VEC3" },
            { "bufferView": 1, "componentType": 5121, "count": 4, "type": "SCALAR" },
        ],
        "bufferViews": [
            { "buffer": 0, "byteLength": 48 },
            { "buffer": 0, "byteOffset": 48, "byteLength": 4 },
        ],
        "buffers": [{ "byteLength": 52, "uri": format!("data:application/gltf-buffer;base64,{data}") }],
    })
}

fn square_with(change: impl FnOnce(&mut Json)) -> Result<Mesh, GeometryError> {
    let mut gltf = square();
    change(&mut gltf);
    Mesh::parse(gltf.to_string().as_bytes())
}

#[test]
fn the_fixtures_enclose_their_volumes() {
    assert!((volume(&fixture("cube.obj")) - 8.0).abs() < 1e-9);
    let cube = fixture("cube.glb");
    assert!((volume(&cube) - 8.0).abs() < 1e-9);
    assert_eq!((cube.normals().unwrap()[4], cube.uvs().unwrap()[5]), ([1.0, 0.0, 0.0], [1.0; 2]));
    // 2π²Rr², less what the facets cut off.
    assert!((volume(&fixture("torus.obj")) / 1.7765 - 0.968).abs() < 0.002);
}

#[test]
fn arrays_are_checked() {
    let dot = || Mesh::new(vec![[0.0; 3]], vec![]);
    assert_refused(Mesh::new(vec![], vec![]), "no vertices");
    assert_refused(Mesh::new(vec![[f32::NAN; 3]], vec![]), "NaN");
    assert_refused(Mesh::new(vec![[0.0; 3]], vec![[0, 0, 1]]), "vertex 1");
    assert_refused(dot().unwrap().with_normals(vec![]), "expected 1 normals");
    assert_refused(dot().unwrap().with_uvs(vec![[f32::INFINITY; 2]]), "finite");
}

#[test]
fn obj_has_groups_attributes_and_relative_indices() {
    let text = "mtllib gone.mtl\r\nv 0 0 0 1 0 0\r\nv 1 0 0 # why\r\nv 0 1 0\r\nvt 0.5 0.25\r\n\
        vn 0 0 1\r\no a\r\nf 1/1/1 2/1/1 \\\r\n3/1/1\r\nl 1 2 3\r\ng b\r\nf -3/1/1 -2/1/1 -1/-1/-1";
    let mesh = Mesh::parse(text.as_bytes()).unwrap();
    assert_eq!(areas_towards_z(&mesh), [0.5, 0.5]);
    assert_eq!(
        (mesh.uvs().unwrap()[5], mesh.normals().unwrap()[5]),
        ([0.5, 0.75], [0.0, 0.0, 1.0])
    );
}

#[test]
fn obj_without_faces_is_a_point_cloud() {
    let cloud = Mesh::parse(b"v 1 2 3\nv 4 5 6\nv 7 8 9").unwrap();
    assert_eq!(cloud.positions(), [[1.0, 2.0, 3.0], [4.0, 5.0, 6.0], [7.0, 8.0, 9.0]]);
    assert!(cloud.triangles().is_empty());
}

#[test]
fn a_concave_face_is_not_overdrawn_and_keeps_its_winding() {
    let ell = "v 2 0 0\nv 2 1 0\nv 1 1 0\nv 1 2 0\nv 0 2 0\nv 0 0 0\nf ";
    for (corners, sign) in [("1 2 3 4 5 6", 1.0), ("6 5 4 3 2 1", -1.0)] {
        let areas = areas_towards_z(&Mesh::parse(format!("{ell}{corners}").as_bytes()).unwrap());
        assert!(areas.iter().all(|area| area * sign >= 0.0), "{areas:?}");
        assert_eq!(areas.iter().sum::<f64>(), 3.0 * sign);
    }
}

#[test]
fn a_convex_face_is_a_fan() {
    let house = Mesh::parse(b"v 0 0 0\nv 2 0 0\nv 2 0 2\nv 1 0 3\nv 0 0 2\nf 1 2 3 4 5").unwrap();
    assert_eq!(house.triangles(), [[0, 1, 2], [0, 2, 3], [0, 3, 4]]);
}

#[test]
fn broken_obj_is_refused_with_its_line() {
    let cases = [
        ("v 0 0 0\n\nv 0,5 0 0\nv 0 0 0", "line 3"),
        ("v 0 0 0\nf 1 1 2", "line 2: `2`"),
        ("v 0 0 0\nf 0 1 1", "line 2: `0`"),
        ("v 0 0 0\nf 1 1", "3 corners"),
        ("v 0 0 0\nvn 0 0 1\nf 1//9223372036854775807 1 1", "line 3"),
        ("v 0 0 0\nvt 0 0\nf 1/-5 1 1", "line 3"),
        ("solid cube", "OBJ, glTF or GLB"),
    ];
    for (text, words) in cases {
        assert_refused(Mesh::parse(text.as_bytes()), words);
    }
    assert_refused(Mesh::open("gone.obj"), "gone.obj: ");
}

#[test]
fn strips_and_fans_keep_their_winding() {
    assert_eq!(areas_towards_z(&square_with(|_| {}).unwrap()), [0.5, 0.5]);
    let fan = json!({ "attributes": { "POSITION": 0 }, "mode": 6, "indices": 1 });
    let fan = square_with(|gltf| gltf["meshes"][0]["primitives"][0] = fan).unwrap();
    assert_eq!(fan.triangles(), [[0, 1, 3], [0, 3, 2]]);
}

#[test]
fn nodes_of_the_default_scene_place_their_meshes() {
    let mesh = square_with(|gltf| {
        gltf["scene"] = json!(1);
        gltf["scenes"] = json!([{}, { "nodes": [0] }]);
        gltf["nodes"] = json!([
            { "translation": [10, 0, 0], "rotation": [0, 0, 1, 0], "children": [1, 2] },
            { "mesh": 0, "scale": [-2, 1, 1] },
            { "mesh": 0, "matrix": [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 5, 1] },
            { "mesh": 0 },
        ]);
    });
    let mesh = mesh.unwrap();
    assert_eq!((mesh.positions()[3], mesh.positions()[7]), ([12.0, -1.0, 0.0], [9.0, -1.0, 5.0]));
    // Mirrored in X or not, the square faces +Z.
    assert_eq!(areas_towards_z(&mesh), [1.0, 1.0, 0.5, 0.5]);
    assert!(format!("{mesh:?}").contains("pieces: 2"), "{mesh:?}");
}

#[test]
fn a_sparse_accessor_changes_some_elements() {
    let mesh = square_with(|gltf| {
        gltf["accessors"][0] = json!({ "componentType": 5126, "count": 4, "type": "VEC3", "sparse": {
            "count": 1,
            "indices": { "bufferView": 1, "byteOffset": 1, "componentType": 5121 },
            "values": { "bufferView": 0, "byteOffset": 36 },
        } });
    });
    assert_eq!(mesh.unwrap().positions(), [[0.0; 3], [1.0, 1.0, 0.0], [0.0; 3], [0.0; 3]]);
}

#[test]
fn gltf_integers_may_have_a_point() {
    let with_points = square_with(|gltf| {
        gltf["nodes"][0]["mesh"] = json!(0.0);
        gltf["accessors"][0]["count"] = json!(4.0);
    });
    assert_eq!(with_points.unwrap(), square_with(|_| {}).unwrap());
    assert_refused(square_with(|it| it["accessors"][0]["count"] = json!(3.5)), "3.5");
}

#[test]
fn broken_gltf_is_refused() {
    let draco = json!(["KHR_materials_unlit", "KHR_draco_mesh_compression"]);
    assert_refused(square_with(|it| it["extensionsRequired"] = draco), "KHR_draco");
    assert_refused(square_with(|it| it["nodes"][0]["children"] = json!([0])), "twice");
    assert_refused(square_with(|it| it["nodes"][0]["mesh"] = json!(7)), "no mesh 7");
    assert_refused(square_with(|it| it["accessors"][0]["count"] = json!(5)), "too short");
    assert_refused(square_with(|it| it["accessors"][0]["count"] = json!(u64::MAX)), "too many");
    assert_refused(square_with(|it| it["buffers"][0]["uri"] = json!("a.bin")), "`Mesh::open`");
}

#[test]
fn no_damage_to_a_file_causes_a_panic() {
    for name in ["cube.glb", "cube.obj"] {
        let whole = std::fs::read(format!("fixtures/meshes/{name}")).unwrap();
        for index in 0..whole.len() {
            let _ = Mesh::parse(&whole[..index]);
            for byte in *b"0139-/ \xff" {
                let mut damaged = whole.clone();
                damaged[index] = byte;
                let _ = Mesh::parse(&damaged);
            }
        }
    }
}

#[test]
fn a_gltf_buffer_is_found_beside_its_file() {
    let gltf = r#"{ "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0 }, "mode": 0 }] }],
        "accessors": [{ "bufferView": 0, "componentType": 5121, "count": 1, "type": "VEC3" }],
        "bufferViews": [{ "buffer": 0, "byteLength": 3 }],
        "buffers": [{ "uri": "a%20dot.bin", "byteLength": 3 }] }"#;
    let mut assets = Assets::default();
    assets.insert("models/dot.gltf", gltf.as_bytes());
    let error = assets.mesh("models/dot.gltf").unwrap_err();
    assert_eq!(error.problem(), Problem::Asset);
    assert!(error.to_string().contains("models/dot.gltf: buffer `a dot.bin`"), "{error}");
    assets.insert("models/a dot.bin", [1, 2, 3]);
    assert_eq!(assets.mesh("models/dot.gltf").unwrap().positions(), [[1.0, 2.0, 3.0]]);

    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("dot.gltf"), gltf).unwrap();
    std::fs::write(folder.path().join("a dot.bin"), [4, 5, 6]).unwrap();
    assert_eq!(Mesh::open(folder.path().join("dot.gltf")).unwrap().positions(), [[4.0, 5.0, 6.0]]);
}
