//! The host's fog, on sprites and on billboards.

use glam::Vec3;
use motes::{Fog, Rasterizer, View};

use crate::support::walls::*;
use crate::support::*;

#[test]
fn fog_tints_what_covers_and_hides_what_adds_or_multiplies_unless_it_opts_out() {
    let (own, air, wall) = (Vec3::new(0.9, 0.1, 0.3), Vec3::new(0.2, 0.6, 0.8), Vec3::splat(0.4));
    // The particles are 100 away.
    let fogs = [
        (Fog::linear(air.into(), 80.0, 160.0), 0.75),
        (Fog::linear(air.into(), 120.0, 160.0), 1.0),
        (Fog::linear(air.into(), 20.0, 20.0), 0.0),
        (Fog::exponential(air.into(), 0.015), (-1.5f32).exp()),
        (Fog::squared(air.into(), 0.015), (-2.25f32).exp()),
    ];
    let blends = ["alpha", "additive", "multiply"];
    let mut cases = Vec::new();
    for blend in blends {
        for mask in ["square", "rectangle"] {
            cases.extend([true, false].map(|is_fogged| (blend, mask, is_fogged)));
        }
    }
    // Each has a cell of 16 pixels, so that none keeps another from the compute rasteriser.
    let emitter = |(&(blend, mask, is_fogged), cell): (&(&str, &str, bool), u8)| {
        let material = format!(
            r#""material": {{ "blend": "{blend}", "mask": "{mask}", "fog": {is_fogged} }}"#
        );
        one([f32::from(cell) * 16.0 - 88.0, 0.0, 0.0], 6.0, own.extend(0.5).into(), &material)
    };
    let emitters: Vec<_> = cases.iter().zip(0..).map(emitter).collect();

    on_both(|player| {
        showing(player, &staged(&emitters), |headless| {
            let mut view = flat_view([192, 16]);
            let backdrop = walls(&view, |_, _| (-5.0, wall.into()));
            for (fog, clear) in fogs {
                for rasterizer in [Rasterizer::Quads, Rasterizer::Compute] {
                    (view.fog, view.rasterizer) = (Some(fog), rasterizer);
                    let image = headless.render_over(&view, &backdrop).unwrap();
                    for (&(blend, mask, is_fogged), cell) in cases.iter().zip(0..) {
                        println!("{fog:?}, {rasterizer:?}, {blend}, {mask}, {is_fogged}");
                        let clear = if is_fogged { clear } else { 1.0 };
                        let expected = match blend {
                            "alpha" => wall.lerp(air.lerp(own, clear), 0.5),
                            "additive" => wall + own * 0.5 * clear,
                            _ => wall * Vec3::ONE.lerp(own, 0.5 * clear),
                        };
                        assert_near(rgb(&image, cell * 16 + 8, 8), expected.into(), CLOSE);
                    }
                }
            }

            // Billboards and sprites also agree where blending is in encoded values.
            view.encode_srgb = true;
            let image = headless.render_over(&view, &backdrop).unwrap();
            for x in [8, 72, 136] {
                assert_near(rgb(&image, x + 32, 8), rgb(&image, x, 8), CLOSE);
            }

            // In perspective it goes by distance and not by depth.
            let mut view = View::look_at(
                [0.0, 0.0, 96.0],
                [0.0; 3],
                2.0 * (1.0f32 / 12.0).atan().to_degrees(),
                [192, 16],
            );
            view.fog = Some(Fog::linear(air.into(), 0.0, 200.0));
            let image = headless.render_over(&view, &backdrop.color.clone().into()).unwrap();
            for (x, aside) in [(8, 88f32), (40, 55.5)] {
                let expected = wall.lerp(own.lerp(air, aside.hypot(96.0) / 200.0), 0.5);
                assert_near(rgb(&image, x, 8), expected.into(), CLOSE);
            }
        });
    });
}
