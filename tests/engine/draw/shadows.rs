//! Spot lights, and lights with several shadow maps. A metre is a pixel.

use glam::Vec3;
use glam::camera::rh::{proj::directx, view::look_to_mat4};
use motes::{Backdrop, Light, Lighting, Shadow, View};

use crate::support::walls::*;
use crate::support::*;

const SIDE: u32 = 65;

/// What a white sheet shows along its middle row, from X = -32. It takes light alike from all sides.
fn row_under(player: &mut Player, lighting: &Lighting, maps: Option<Vec<f32>>) -> Vec<f32> {
    let mut view = flat_view([SIDE; 2]);
    view.lighting = lighting.clone();
    let mut backdrop: Backdrop = walls(&view, |_, _| (-50.0, [0.0; 3]));
    backdrop.shadow_map = maps;
    let sheet = one([0.0; 3], 80.0, [1.0; 4], &billboard(r#""lit": { "backlight": 1 }"#));
    let image = shot(player, &[sheet], &view, &backdrop);
    (0..SIDE).map(|x| rgb(&image, x, SIDE / 2)[0]).collect()
}

fn falloff(x: f32, height: f32) -> f32 {
    400.0 / (x * x + height * height + 0.01)
}

#[test]
fn a_spot_is_a_point_light_within_its_cone() {
    let spot = Light::spot([0.0, 0.0, 20.0], [400.0; 3], 1e4, [0.0, 0.0, -3.0], [20.0, 50.0]);
    let [inner, outer] = [20f32, 50.0].map(|angle| angle.to_radians().cos());
    on_both(|player| {
        let row = row_under(player, &Lighting::new([0.0; 3]).with(spot), None);
        for (x, light) in (-32..=32i8).map(f32::from).zip(row) {
            let share = ((20.0 / x.hypot(20.0) - outer) / (inner - outer)).clamp(0.0, 1.0);
            assert_near([light], [falloff(x, 20.0) * share * share], CLOSE);
        }
    });
}

#[test]
fn the_first_cascade_that_has_a_point_shadows_it_and_each_light_has_its_own() {
    let sun = |color| Light::directional([0.0, 0.0, -1.0], [color; 3]);
    // The near cascade is open, the far one is roofed, and the other sun's has a roof on its left.
    let [near, far, other] = [[11, 11], [41, 9], [61, 5]].map(flat_view);
    let lighting = Lighting::new([0.0; 3]).with(sun(0.25)).with(sun(0.5));
    let lighting = lighting
        .with_shadow(Shadow::new(1, &near))
        .with_shadow(Shadow::new(0, &other))
        .with_shadow(Shadow::new(1, &far));
    let half_roofed =
        walls(&other, |x, _| (if x < 0.0 { 9.0 } else { -9.0 }, [0.0; 3])).depth.unwrap();
    let maps = [vec![1.0; 11 * 11], half_roofed, vec![0.0; 41 * 9]].concat();
    on_both(|player| {
        let row = row_under(player, &lighting, Some(maps.clone()));
        let at = |x: isize| row[(32 + x) as usize];
        assert_near(
            [-25, -20, -6, -5, 5, 6, 20, 21].map(at),
            [0.5, 0.0, 0.0, 0.5, 0.75, 0.25, 0.25, 0.75],
            CLOSE,
        );
    });
}

#[test]
fn no_light_leaks_between_the_faces_of_a_cube() {
    let lamp = Vec3::Z * 20.0;
    let face = |way: Vec3| {
        let view = look_to_mat4(lamp, way, way.any_orthonormal_vector());
        let projection = directx::perspective(90f32.to_radians(), 1.0, 5.0, 100.0);
        Shadow::new(0, &View::new(view.to_cols_array(), projection.to_cols_array(), [8, 8]))
    };
    let ways = [Vec3::X, Vec3::NEG_X, Vec3::Y, Vec3::NEG_Y, Vec3::Z, Vec3::NEG_Z];
    let lighting = Lighting::new([0.0; 3]).with(Light::point(lamp.into(), [400.0; 3], 1e4));
    let lighting = ways.map(face).into_iter().fold(lighting, Lighting::with_shadow);
    // Only the face towards -X is open.
    let maps = [0.0, 1.0, 0.0, 0.0, 0.0, 0.0].map(|depth| [depth; 64]).concat();
    on_both(|player| {
        let row = row_under(player, &lighting, Some(maps.clone()));
        for (x, light) in (-32..=32i8).map(f32::from).zip(row) {
            assert_near([light], [if x <= -20.0 { falloff(x, 20.0) } else { 0.0 }], CLOSE);
        }
    });
}
