//! Near covers far, whatever the geometry or the material. A metre is a pixel.

use motes::{Spawn, View};

use crate::support::pictures::*;
use crate::support::*;

const BALL: &str = r#""mesh": { "shape": { "type": "sphere" }, "two_sided": true }"#;

fn view() -> View {
    flat_view([65, 65])
}

fn square(z: f32, color: [f32; 4]) -> String {
    one(&format!(
        r#""position": [0, 0, {z}], "size": 8, "color": {color:?}, "material": {{ "mask": "square" }}"#
    ))
}

#[test]
fn any_two_kinds_blend_from_far_to_near() {
    let kinds = [
        r#""material": { "mask": "square" }"#,
        r#""mesh": { "shape": { "type": "quad" } }"#,
        r#""material": { "mask": "square" }, "custom": { "code": "fn fragment(p: Pixel) -> vec4f { return p.color; }" }"#,
        r#""material": { "mask": "square" }, "custom": { "code": "fn fragment(p: Pixel) -> vec4f { return p.tint; }" }"#,
    ];
    in_studio(|studio| {
        for (first, second) in [(0, 1), (0, 2), (1, 2), (2, 3), (1, 1)] {
            for z in [-5.0, 5.0] {
                let red = one(&format!(r#""size": 20, "color": [1, 0, 0, 0.5], {}"#, kinds[first]));
                let blue = one(&format!(
                    r#""size": 20, "color": [0, 0, 1, 0.5], "position": [0, 0, {z}], {}"#,
                    kinds[second]
                ));
                let expected = if z > 0.0 { [0.25, 0.0, 0.5] } else { [0.5, 0.0, 0.25] };
                assert_near(
                    studio.shoot(&format!("{red}, {blue}"), 0.0, &view()).at([2.0, 3.0, 0.0]),
                    expected,
                    0.002,
                );
            }
        }
    });
}

#[test]
fn what_is_in_a_shell_lies_between_its_back_and_its_front() {
    let shell = one(&format!(
        r#""size": 60, "color": [0, 0, 1, 0.25], "orientation": {{ "angles": [30, 40, 0] }}, {BALL}"#
    ));
    in_studio(|studio| {
        for (z, expected) in [(-40.0, [0.5625, 0.0, 0.4375]), (0.0, [0.75, 0.0, 0.25]), (40.0, RED)]
        {
            let shot = studio.shoot(
                &format!("{shell}, {}", square(z, [1.0, 0.0, 0.0, 1.0])),
                0.0,
                &view(),
            );
            assert_near(shot.at([0.0; 3]), expected, 0.002);
            (6..28).for_each(|x| {
                assert_near(shot.at([x as f32, 2.0, 0.0]), [0.0, 0.0, 0.4375], 0.002)
            });
        }
    });
}

#[test]
fn an_additive_mesh_hides_nothing_and_is_covered() {
    let shell = one(&format!(
        r#""size": 60, "color": [0, 0, 0.25], "material": {{ "blend": "additive" }}, {BALL}"#
    ));
    in_studio(|studio| {
        let shot =
            studio.shoot(&format!("{shell}, {}", square(0.0, [1.0, 0.0, 0.0, 1.0])), 0.0, &view());
        assert_near(shot.at([0.0; 3]), [1.0, 0.0, 0.25], 0.002);
        assert_near(shot.at([9.0, 0.0, 0.0]), [0.0, 0.0, 0.5], 0.002);
    });
}

#[test]
fn a_mesh_writes_depth_only_while_it_is_opaque() {
    // Its right half is behind the square, and its middle is not.
    let slope = one(
        r#""size": 60, "position": [0, 0, 1], "orientation": { "angles": [0, 45, 0] }, "mesh": { "shape": { "type": "quad" } },
        "color": { "over_life": [[0.1, [0, 0, 1, 1], "step"], [0.2, [0, 0, 1, 0.5]]] }"#,
    );
    let ball = one(&format!(r#""size": 60, "color": [0, 0, 1], {BALL}"#));
    let red = square(0.0, [1.0, 0.0, 0.0, 1.0]);
    in_studio(|studio| {
        let shot = studio.shoot(&format!("{slope}, {red}"), 0.5, &view());
        assert_eq!([-3.0, 3.0].map(|x| shot.at([x, 0.0, 0.0])), [BLUE, RED]);
        assert_near(studio.after(2.0, &view()).at([-3.0, 0.0, 0.0]), [0.5, 0.0, 0.5], 0.002);

        let mut faded = Spawn::from([0.0; 3]);
        faded.controls.tint = [1.0, 1.0, 1.0, 0.5];
        studio.start(&textured(&format!("{ball}, {red}")), faded);
        assert_near(studio.after(0.0, &view()).at([0.0; 3]), [0.25, 0.0, 0.625], 0.002);
    });
}
