//! Particles that are drawn as meshes. A metre is a pixel.

use glam::{Mat4, Vec3};
use motes::geometry::Mesh;
use motes::{Effect, View};

use crate::support::pictures::*;
use crate::support::ray_cast::traced;
use crate::support::*;

fn view() -> View {
    flat_view([96, 96])
}

/// A square from -1 to 1 that faces +Z, with the whole texture on it.
const SQUARE: &str =
    "v -1 -1 0\nv 1 -1 0\nv 1 1 0\nv -1 1 0\nvt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\nf 1/1 2/2 3/3 4/4";

/// A square of side 2 about (-3, 0), and a rectangle of 2 by 4 about (2, 1).
const PAIR: &str = "o left\nv -4 -1 0\nv -2 -1 0\nv -2 1 0\nv -4 1 0\nf 1 2 3 4
o right\nv 1 -1 0\nv 3 -1 0\nv 3 3 0\nv 1 3 0\nf 5 6 7 8";

fn modelled(emitters: &str) -> Effect {
    println!("{emitters}");
    let corners = vec![[-1.0, -1.0, 0.0], [1.0, -1.0, 0.0], [1.0, 1.0, 0.0], [-1.0, 1.0, 0.0]];
    let uvs = vec![[0.0, 1.0], [1.0, 1.0], [1.0, 0.0], [0.0, 0.0]];
    let own = Mesh::new(corners, vec![[0, 1, 2], [0, 2, 3]]).unwrap().with_uvs(uvs).unwrap();
    let mut effect = textured(emitters);
    effect.assets.insert_mesh("own", own);
    effect.assets.insert("square.obj", SQUARE.as_bytes());
    effect.assets.insert("pair.obj", PAIR.as_bytes());
    effect
}

fn shoot(studio: &mut Studio, emitters: &str, view: &View) -> Shot {
    studio.start(&modelled(emitters), [0.0; 3]);
    studio.after(0.0, view)
}

#[test]
fn meshes_from_files_and_from_the_host_have_their_size_and_texture() {
    let (right, up) = (Vec3::X * 20.0, Vec3::Y * 20.0);
    in_studio(|studio| {
        for file in ["fixtures/meshes/cube.obj", "fixtures/meshes/cube.glb"] {
            let cube = one(&format!(
                r#""size": 15, "color": [1, 1, 1, 0.5], "mesh": {{ "file": "{file}" }}"#
            ));
            let shot = shoot(studio, &cube, &view());
            assert_near(shot.rectangle(), [0.0, 0.0, 30.0, 30.0], 0.05);
            assert_near([shot.area()], [450.0], 0.5);
        }
        for file in ["own", "square.obj"] {
            let cases = [
                ("", "", right, up),
                (r#""flipbook": { "flip": 1 }"#, "", -right, up),
                ("", r#""angles": [0, 0, 90]"#, up, -right),
            ];
            for (material, orientation, right, up) in cases {
                let square = one(&format!(
                    r#""size": 20, "mesh": {{ "file": "{file}" }}, "material": {{ "texture": "quarters", {material} }},
                    "orientation": {{ {orientation} }}"#
                ));
                shoot(studio, &square, &view()).assert_quarters(Vec3::ZERO, right, up);
            }
        }
        let centred = one(r#""size": 8, "mesh": { "file": "pair.obj", "centre": true }"#);
        let shot = shoot(studio, &centred, &view());
        assert_eq!(
            [[27.5, 15.5, 0.0], [-27.5, -15.5, 0.0], [28.5, 15.5, 0.0]].map(|at| shot.at(at)),
            [WHITE, WHITE, BLACK]
        );
    });
}

#[test]
fn meshes_hide_each_other_and_sprites_pixel_by_pixel() {
    let leaning = |degrees: i32, color: [f32; 3]| {
        one(&format!(
            r#""size": 30, "color": {color:?}, "mesh": {{ "file": "own" }}, "orientation": {{ "angles": [0, {degrees}, 0] }}"#
        ))
    };
    let sprite = one(
        r#""position": [0, 0, 5], "size": 80, "color": [0, 0, 1], "material": { "mask": "square" }"#,
    );
    let wall =
        traced(&view(), |start, _| (start.y > 10.0).then_some((start.z - 15.0, WHITE.into())));
    in_studio(|studio| {
        // At 45°, the red one is at z = -x and the green one at z = x.
        let emitters = [leaning(45, RED), leaning(-45, GREEN), sprite.clone()].join(",");
        studio.start(&modelled(&emitters), [0.0; 3]);
        let shot = Shot::new(studio.player.0.render_over(&view(), &wall).unwrap(), &view());
        let row = |y| [-18.0, -8.0, 2.0, 8.0, 18.0].map(|x| shot.at([x, y, 0.0]));
        assert_eq!(row(0.0), [RED, RED, BLUE, GREEN, GREEN]);
        assert_eq!(row(20.0), [RED, WHITE, WHITE, WHITE, GREEN]);
    });
}

#[test]
fn only_front_faces_are_drawn_even_in_a_mirror() {
    let mirror = Mat4::from_scale(Vec3::new(-1.0, 1.0, 1.0));
    let mut mirrored = view();
    mirrored.view = (Mat4::from_translation(Vec3::Z * -100.0) * mirror).to_cols_array().into();
    in_studio(|studio| {
        for (degrees, two_sided, area) in [(0, false, 400.0), (180, false, 0.0), (180, true, 400.0)]
        {
            let square = one(&format!(
                r#""size": 10, "mesh": {{ "file": "own", "two_sided": {two_sided} }}, "orientation": {{ "angles": [0, {degrees}, 0] }}"#
            ));
            for (pose, view) in
                [(Mat4::IDENTITY, &view()), (Mat4::IDENTITY, &mirrored), (mirror, &view())]
            {
                studio.start(&modelled(&square), pose.to_cols_array());
                assert_near([studio.after(0.0, view).area()], [area], 0.1);
            }
        }
    });
}

#[test]
fn pieces_are_born_in_their_places_and_counted_as_whole_models() {
    let model = |emission: &str, pieces: bool| {
        format!(
            r#"{{ "name": "parent", "emission": {{ "count": 1 }}, "size": 0 }},
            {{ "emission": {{ {emission} }}, "size": 6, "position": [3, -4, 0], "rotation": [0, 0, 90], "color": [0.25, 0.25, 0.25],
            "mesh": {{ "file": "pair.obj", "pieces": {pieces} }}, "material": {{ "blend": "additive" }} }}"#
        )
    };
    let cases = [
        (r#""count": 1"#, 1),
        (r#""count": 3"#, 3),
        (r#""on": "birth", "of": "parent""#, 1),
        (r#""on": "birth", "of": "parent", "count": 2"#, 2),
    ];
    let pose = Mat4::from_rotation_z(std::f32::consts::PI) * Mat4::from_scale(Vec3::splat(1.5));
    in_studio(|studio| {
        for (emission, models) in cases {
            let [whole, pieces] = [false, true].map(|pieces| {
                studio.start(
                    &modelled(&model(emission, pieces)),
                    (Mat4::from_translation(Vec3::X / 2.0) * pose).to_cols_array(),
                );
                studio.after(0.0, &view())
            });
            assert_eq!(studio.player.particles().len(), 1 + 2 * models);
            assert_near([whole.area()], [12.0 * 81.0 * 0.25 * models as f32], 0.5);
            assert_eq!(pieces.image, whole.image);
        }
    });
}
