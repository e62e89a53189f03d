//! The order of a view's draws, which goes before depth.

use glam::Vec3;
use motes::Rasterizer;

use crate::support::walls::*;
use crate::support::*;

#[test]
fn the_draws_come_in_their_documented_order_whatever_their_depths() {
    let color = |n: usize| Vec3::from([0, 1, 2].map(|c| ((n * 3 + c) * 7 % 11) as f32 / 10.0));
    let decal = r#""sprite": { "facing": "decal", "thickness": 99 }, "orientation": { "angles": [90, 0, 0] }"#;

    let layers = [
        format!("{decal}, {}", billboard("")),
        billboard(r#""refraction": { "strength": 0 }"#),
        billboard(r#""blend": "multiply""#),
        billboard(r#""blend": "subtract""#),
        billboard(r#""half_resolution": true"#),
        billboard(""),
        format!(r#""visibility": {{ "on_top": true }}, {}"#, billboard("")),
    ];
    // The first is the nearest and the last emitter, and the last is behind the wall.
    let emitter = |(n, more): (usize, &String)| {
        one([0.0, 0.0, 30.0 - 6.0 * n as f32], 12.0, color(n).extend(0.25).into(), more)
    };
    let effect = staged(&layers.iter().enumerate().rev().map(emitter).collect::<Vec<_>>());

    let wall = Vec3::splat(0.5);
    let expected = (0..layers.len()).fold(wall, |behind, n| match n {
        1 => behind.lerp(wall * color(n), 0.25),
        2 => behind.lerp(behind * color(n), 0.25),
        3 => behind - color(n) * 0.25,
        _ => behind.lerp(color(n), 0.25),
    });
    on_both(|player| {
        let view = flat_view([16, 16]);
        let backdrop = walls(&view, |_, _| (-2.0, wall.into()));
        let image = showing(player, &effect, |it| it.render_over(&view, &backdrop).unwrap());
        assert_near(rgb(&image, 8, 6), expected.into(), CLOSE);
    });
}

#[test]
fn the_compute_rasteriser_never_shines_through_billboards_or_meshes() {
    let spark = |x, z| {
        one(
            [x, 0.0, z],
            4.0,
            [1.0, 0.0, 0.0, 1.0],
            r#""material": { "blend": "additive", "mask": "square" }"#,
        )
    };
    let shade = |x, z, alpha, more: &str| one([x, 0.0, z], 12.0, [0.0, 0.0, 0.0, alpha], more);
    let biased = |bias| format!(r#""visibility": {{ "sort_bias": {bias} }}, {}"#, billboard(""));
    // Each has a spark at z = 0, and how much of that is seen.
    let cases = [
        (5.0, 0.75, billboard(""), 0.25),
        (-5.0, 0.75, billboard(""), 1.0),
        (-5.0, 0.75, biased(9), 0.25),
        (5.0, 0.75, biased(-9), 1.0),
        (9.0, 1.0, CUBE.into(), 0.0),
        (-4.0, 1.0, CUBE.into(), 0.0),
        (-15.0, 1.0, CUBE.into(), 1.0),
    ];
    let pair = |((z, alpha, more, _), cell): (&(f32, f32, String, f32), u8)| {
        let x = f32::from(cell) * 32.0 - 96.0;
        [spark(x, 0.0), shade(x, *z, *alpha, more)]
    };
    let emitters: Vec<_> = cases.iter().zip(0..).flat_map(pair).collect();
    on_both(|player| {
        let mut view = flat_view([224, 16]);
        view.rasterizer = Rasterizer::Compute;
        let image = shot(player, &emitters, &view, &walls(&view, |_, _| (-50.0, [0.0; 3])));
        for ((.., seen), cell) in cases.iter().zip(0..) {
            assert_near(rgb(&image, cell * 32 + 16, 8), [*seen, 0.0, 0.0], CLOSE);
        }
    });
}
