//! Built-in meshes, and all that changes a mesh's form or colour. A metre is a pixel.

use std::f32::consts::PI;

use motes::View;
use motes::geometry::Mesh;

use crate::support::pictures::*;
use crate::support::*;

const QUAD: &str = r#""mesh": { "shape": { "type": "quad" } }"#;
const FROM_ABOVE: &str = r#""orientation": { "angles": [90, 0, 0] }"#;

fn view() -> View {
    flat_view([96, 96])
}

#[test]
fn each_shape_covers_its_area_from_the_side_and_from_above() {
    let cases = [
        (r#""sphere", "segments": 128"#, PI / 4.0, PI / 4.0),
        (r#""hemisphere", "segments": 128"#, PI / 8.0, PI / 4.0),
        (r#""cylinder", "segments": 128"#, 1.0, PI / 4.0),
        (r#""cylinder", "segments": 4, "caps": false"#, 1.0, 0.0),
        (r#""cone", "segments": 128"#, 0.5, PI / 4.0),
        (r#""box""#, 1.0, 1.0),
        (r#""quad""#, 1.0, 0.0),
        (r#""ring", "segments": 128"#, 0.0, PI * 0.1875),
        (r#""ring", "arc": 90, "height": 0.5"#, 0.1875, PI * 0.1875 / 4.0),
    ];
    in_studio(|studio| {
        for (shape, from_side, from_above) in cases {
            let mesh = format!(r#""size": 80, "mesh": {{ "shape": {{ "type": {shape} }} }}"#);
            let areas = ["", FROM_ABOVE].map(|turn| {
                studio.shoot(&one(&format!("{mesh}, {turn}")), 0.0, &view()).area() / 6400.0
            });
            assert_near(areas, [from_side, from_above], 0.006);
        }
    });
}

#[test]
fn a_ring_has_its_three_colours_and_u_goes_round_it() {
    let ring = |shape: &str, material: &str| {
        one(&format!(
            r#""size": 1, {FROM_ABOVE}, "material": {{ {material} }},
            "mesh": {{ "shape": {{ "type": "ring", "inner_radius": 4.5, "outer_radius": 44.5, "segments": 256, {shape} }} }}"#
        ))
    };
    in_studio(|studio| {
        let colors = r#""middle": 0.25, "colors": [[1, 0, 0], [0, 1, 0], [0, 1, 0, 0]]"#;
        let shot = studio.shoot(&ring(colors, ""), 0.0, &view());
        assert_near(shot.at([9.5, 0.5, 0.0]), [0.5, 0.5, 0.0], 0.005);
        assert_near(shot.at([29.5, 0.5, 0.0]), [0.0, 0.5, 0.0], 0.005);
        let shot = studio.shoot(&ring(r#""arc": 180"#, r#""texture": "ramp""#), 0.0, &view());
        assert_near(shot.at([0.5, 14.5, 0.0]), [0.489, 0.25, 1.0], 0.01);
        assert_eq!(shot.at([0.5, -14.5, 0.0]), BLACK);
    });
}

#[test]
fn vertex_colours_tint_and_fade_a_mesh() {
    let corners = vec![[-1.0, -1.0, 0.0], [1.0, -1.0, 0.0], [1.0, 1.0, 0.0], [-1.0, 1.0, 0.0]];
    let colors = [1.0, 1.0, 0.0, 0.0].map(|alpha| [1.0, 0.5, 0.0, alpha]);
    let mesh =
        Mesh::new(corners, vec![[0, 1, 2], [0, 2, 3]]).unwrap().with_colors(colors.into()).unwrap();
    let mut effect = textured(&one(r#""size": 21, "mesh": { "file": "own" }"#));
    effect.assets.insert_mesh("own", mesh);
    in_studio(|studio| {
        assert_near(
            studio.before_wall(&effect, -1.0, &view()).at([0.5, -10.5, 0.0]),
            [0.875, 0.5, 0.125],
            0.003,
        );
    });
}

#[test]
fn each_axis_has_its_own_scale_and_curve() {
    let scale = r#""size": 20, "scale": [2, { "value": 4, "over_life": [[0, 0], [1, 1]] }, 3]"#;
    let cube = r#""mesh": { "shape": { "type": "box" } }"#;
    let cases = [
        (r#""material": { "mask": "square" }"#.to_owned(), [40.0, 16.0]),
        (cube.to_owned(), [40.0, 16.0]),
        (format!("{cube}, {FROM_ABOVE}"), [40.0, 60.0]),
    ];
    in_studio(|studio| {
        for (what, [width, height]) in &cases {
            let shot = studio.shoot(&one(&format!("{scale}, {what}")), 2.0, &view());
            assert_near(shot.rectangle(), [0.0, 0.0, *width, *height], 0.06);
        }
    });
}

#[test]
fn a_stretched_ball_grows_by_the_way_that_it_goes() {
    let ball = one(
        r#""size": 40, "mesh": { "shape": { "type": "sphere", "segments": 128 } }, "orientation": { "angles": [20, 30, 40] },
        "launch": { "velocity": [100, 0, 0], "axes": "world" }, "sprite": { "stretch": 0.3 }"#,
    );
    in_studio(|studio| {
        // An ellipse has the moments of a rectangle that is √3 / 2 of its size.
        let size = [0.0, 0.0, 70.0, 40.0].map(|it| it * 0.75f32.sqrt());
        assert_near(studio.shoot(&ball, 0.0, &view()).rectangle(), size, 0.3);
    });
}

#[test]
fn layers_and_vertex_functions_move_vertices_as_far_as_they_may() {
    let layer = r#""material": { "layers": [{ "texture": "even", "usage": "displace", "strength": 0.5 }] }"#;
    let code = r#""custom": { "code": "fn vertex(p: Pixel) -> vec3f { return p.normal * p.parameters.x; }", "parameters": [0.25] }"#;
    in_studio(|studio| {
        for (how, max_offset, radius) in [(layer, 1.0, 28.0), (layer, 0.1, 24.0), (code, 1.0, 30.0)]
        {
            let mesh = format!(
                r#""mesh": {{ "shape": {{ "type": "sphere", "segments": 96 }}, "max_offset": {max_offset} }}"#
            );
            let mut effect = textured(&one(&format!(r#""size": 40, {mesh}, {how}"#)));
            effect.assets.insert_image("even", storing([0.4, 0.0, 0.0, 1.0]));
            studio.start(&effect, [0.0; 3]);
            assert_near([(studio.after(0.0, &view()).area() / PI).sqrt()], [radius], 0.15);
        }
    });
}

#[test]
fn a_soft_mesh_fades_near_the_scene() {
    let effect = textured(&one(&format!(r#""size": 40, "material": {{ "soft": 10 }}, {QUAD}"#)));
    in_studio(|studio| {
        let greys =
            [-5.0, -20.0].map(|z| studio.before_wall(&effect, z, &view()).at([3.5, 0.5, 0.0])[0]);
        assert_near(greys, [0.75, 1.0], 0.003);
    });
}

#[test]
fn a_mesh_refracts_along_its_normal() {
    let ball = one(
        r#""size": 60, "mesh": { "shape": { "type": "sphere", "segments": 96 } }, "material": { "refraction": { "strength": 10 } }"#,
    );
    let stripes = ray_cast::traced(&view(), |start, _| {
        Some((150.0, glam::Vec3::splat(0.5 + start.x / 100.0)))
    });
    in_studio(|studio| {
        studio.shoot(&ball, 0.0, &view());
        let shot = Shot::new(studio.player.0.render_over(&view(), &stripes).unwrap(), &view());
        let seen = 18.5 - 10.0 * 18.5 / 30.0;
        assert_near(shot.at([18.5, 0.5, 0.0]), [0.5 + seen / 100.0; 3], 0.006);
    });
}

#[test]
fn a_tube_is_as_wide_from_every_side_and_round() {
    in_studio(|studio| {
        for (from, to) in [([-30, 0, 0], [30, 0, 0]), ([-30, 0, -30], [30, 0, 30])] {
            let tube = format!(
                r#"{{ "beam": {{ "from": {from:?}, "to": {to:?} }}, "size": 21, "ribbon": {{ "tube": 64 }},
                "material": {{ "layers": [{{ "source": "fresnel", "levels": [1, 0] }}] }} }}"#
            );
            let shot = studio.shoot(&tube, 0.1, &flat_view([95, 95]));
            let slant = if from[2] == 0 { 1.0 } else { 0.5f32.sqrt() };
            let facing = |y: f32| slant * (1.0 - (y / 10.5).powi(2)).max(0.0).sqrt();
            let heights = [0.0, 6.0, -9.0, 11.0];
            assert_near(heights.map(|y| shot.at([0.0, y, 0.0])[0]), heights.map(facing), 0.01);
        }
    });
}

#[test]
fn a_tube_s_clip_follows_its_alpha_along_a_segment() {
    let tube = r#"{ "beam": { "from": [-40, 0, 0], "to": [40, 0, 0], "segments": 1 }, "size": 21, "ribbon": { "tube": 8 },
        "alpha": { "over_emitter": [[0, 0], [1, 1]] }, "material": { "clip": { "scale": [1, 0] } } }"#;
    in_studio(|studio| {
        let shot = studio.shoot(tube, 0.1, &flat_view([95, 95]));
        assert_near([-20.0, 20.0].map(|x| shot.at([x, 1.0, 0.0])[0]), [0.75, 0.25], 0.01);
    });
}
