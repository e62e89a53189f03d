//! Smoke that has a map of how it takes light from each of six sides.

use motes::{Light, Lighting};

use crate::support::pictures::*;
use crate::support::*;

#[test]
fn each_side_s_light_is_scaled_by_its_channel() {
    let sun = |from: [f32; 3]| {
        Lighting::new([0.0; 3]).with(Light::directional(from.map(|it| -it), [1.0; 3]))
    };
    let (turned, mirrored) =
        (r#""orientation": { "angles": [0, 0, 90] }"#, r#""flipbook": { "flip": 1 }"#);
    let cases = [
        (sun([1.0, 0.0, 0.0]), "", "", 0.1),
        (sun([0.0, 1.0, 0.0]), "", "", 0.2),
        (sun([0.0, 0.0, -1.0]), "", "", 0.3),
        (sun([-1.0, 0.0, 0.0]), "", "", 0.5),
        (sun([0.0, -1.0, 0.0]), "", "", 0.7),
        (sun([0.0, 0.0, 1.0]), "", "", 0.9),
        (sun([0.6, 0.0, 0.8]), "", "", 0.36 * 0.1 + 0.64 * 0.9),
        (Lighting::new([1.0; 3]), "", "", 2.7 / 6.0),
        (sun([0.0, 1.0, 0.0]), turned, "", 0.1),
        (sun([1.0, 0.0, 0.0]), "", mirrored, 0.5),
        (Lighting::new([0.0; 3]), "", r#""emissive": 2"#, 0.8),
        (Lighting::new([0.0; 3]), "", r#""gradient": [[0, [0, 0, 0]], [1, [0.5, 0.5, 0.5]]]"#, 0.2),
    ];
    in_studio(|studio| {
        for (lighting, emitter, material, expected) in cases.clone() {
            let material =
                format!(r#""texture": "first", "lit": {{ "six_way": "second" }}, {material}"#);
            let mut effect =
                textured(&one(&format!(r#""size": 20, "material": {{ {material} }}, {emitter}"#)));
            effect.assets.insert_image("first", storing([0.1, 0.2, 0.3, 0.5]));
            effect.assets.insert_image("second", storing([0.5, 0.7, 0.9, 0.4]));
            let mut view = flat_view([32, 32]);
            view.lighting = lighting;
            studio.start(&effect, [0.0; 3]);
            assert_near(studio.after(0.0, &view).at([4.5, 2.5, 0.0]), [expected / 2.0; 3], 0.003);
        }
    });
}
