//! A normal map leans the way that its texture runs, however that is flipped or mirrored.

use glam::{Mat4, Vec3};
use motes::geometry::Mesh;
use motes::{Light, Lighting};

use crate::support::pictures::*;
use crate::support::*;

const BAND: &str = r#""size": 20, "position": [-30, 0, 0], "launch": { "velocity": [60, 0, 0] }"#;

/// The texture's red rises with U and its green with V, and the map leans to more U and less V. So
/// the picture itself says which way the normal must lean, and blue says whether it does.
#[test]
fn a_normal_map_follows_its_texture() {
    let trail = |repeats| {
        one(&format!(
            r#"{BAND}, "trail": {{ "length": 1, "head": false, "repeats": {repeats} }}, LOOK"#
        ))
    };
    let ribbon = |settings| {
        format!(
            r#"{{ "emission": {{ "rate": 4 }}, "lifetime": 9, {BAND}, "ribbon": {{ "to_origin": true, {settings} }}, LOOK }}"#
        )
    };
    let emitters = [
        trail(1),
        trail(-1),
        ribbon(r#""repeats": 2"#),
        ribbon(r#""repeats": -2"#),
        ribbon(r#""mapping": "per_particle", "repeats": 0.5"#),
        ribbon(r#""repeats": 2, "mirror": false"#)
            .replace("LOOK", r#""sprite": { "facing": "upright" }, LOOK"#),
        one(r#""size": 60, LOOK"#),
        one(r#""size": 60, "sprite": { "facing": "free" }, LOOK"#),
        one(r#""size": 60, "mesh": { "file": "card", "two_sided": true }, LOOK"#),
        one(r#""size": 60, "mesh": { "file": "reversed card", "two_sided": true }, LOOK"#),
    ];
    let card = |[left, right]: [f32; 2]| {
        let corners = vec![[-0.5, -0.5, 0.0], [0.5, -0.5, 0.0], [0.5, 0.5, 0.0], [-0.5, 0.5, 0.0]];
        let uvs = vec![[left, 1.0], [right, 1.0], [right, 0.0], [left, 0.0]];
        Mesh::new(corners, vec![[0, 1, 2], [0, 2, 3]]).unwrap().with_uvs(uvs).unwrap()
    };
    // An image holds linear light, and a map's numbers are what that is stored as in sRGB.
    let lean = [0.74f32, 0.68, 0.9, 1.0].map(|stored| ((stored + 0.055) / 1.055).powf(2.4));
    let mirror = Mat4::from_scale(Vec3::new(-1.0, 1.0, 1.0));
    let mut views = [(); 2].map(|()| flat_view([64, 32]));
    views[1].view = (Mat4::from_translation(Vec3::Z * -100.0) * mirror).to_cols_array().into();
    for view in &mut views {
        view.lighting =
            Lighting::new([0.0; 3]).with(Light::directional([-2.0, -1.0, -2.0], [1.0; 3]));
    }
    on_both(|player| {
        for (emitter, flip) in emitters.iter().flat_map(|emitter| [(emitter, 0), (emitter, 1)]) {
            let flat = if emitter.contains("mesh") { "" } else { r#", "curvature": 0"# };
            let look = format!(
                r#""material": {{ "texture": "ramp", "flipbook": {{ "flip": {flip} }}, "lit": {{ "normal_map": "lean" {flat} }} }}"#
            );
            let mut effect = textured(&emitter.replace("LOOK", &look));
            effect.assets.insert_image("lean", painted([2; 2], |_, _| lean));
            effect.assets.insert_mesh("card", card([0.0, 1.0]));
            effect.assets.insert_mesh("reversed card", card([1.0, 0.0]));
            let id = player.scene().load(&effect).unwrap();
            for pose in [Mat4::IDENTITY, mirror] {
                let instance = player.scene().spawn(id, pose.to_cols_array()).unwrap();
                player.play(1.0);
                for view in &views {
                    let shot = Shot::new(player.render(view), view);
                    for x in [-20.5, -9.5, 9.5, 20.5] {
                        let uv = |x, y| Vec3::from(shot.at([x, y, 0.0])) / shot.at([x, y, 0.0])[2];
                        let right = (uv(x + 2.0, 0.5).x - uv(x - 2.0, 0.5).x).signum();
                        let up = (uv(x, -2.5).y - uv(x, 2.5).y).signum();
                        let normal = Vec3::new(0.48 * right, 0.36 * up, 0.8);
                        println!("{emitter} with a flip of {flip} at {x} in {pose}");
                        assert_near(
                            [shot.at([x, 0.5, 0.0])[2]],
                            [normal.dot(Vec3::new(2.0, 1.0, 2.0) / 3.0)],
                            0.02,
                        );
                    }
                }
                player.scene().remove(instance).unwrap();
            }
        }
    });
}
