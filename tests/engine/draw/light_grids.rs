//! Many lights, and thick smoke whose light is worked out on grids.

use glam::Vec3;
use motes::effect::Color;
use motes::parity::{Comparison, Parity};
use motes::{Backdrop, Error, Image, Light, Lighting, Options, Shadow, View};

use crate::support::walls::*;
use crate::support::*;

const SIZE: [u32; 2] = [161; 2];

/// So many squares that fill the view, one over the other.
fn layers(count: u32, alpha: f32) -> String {
    format!(
        r#"{{ "emission": {{ "count": {count} }}, "size": 160, "color": [1, 1, 1, {alpha}],
              "material": {{ "mask": "rectangle", "lit": {{ "curvature": 0 }} }} }}"#
    )
}

/// Eight by eight lights, of which each reaches a ninth of the view.
fn lamps() -> impl Iterator<Item = Vec3> {
    (0..64u8)
        .map(|n| Vec3::new(f32::from(n % 8) * 23.0 - 80.0, f32::from(n / 8) * 19.0 - 66.0, 20.0))
}

/// Its sun is shadowed left of the middle.
fn lit_view(is_finished: bool) -> (View, Backdrop) {
    let (mut view, from) = (flat_view(SIZE), flat_view([170; 2]));
    view.lighting = Lighting::new([0.02; 3]);
    view.lighting.lights.extend(lamps().map(|at| Light::point(at.into(), [120.0; 3], 36.0)));
    view.lighting.lights.push(Light::directional([0.0, 0.0, -1.0], [0.4; 3]));
    let mut shadow = Shadow::new(64, &from);
    shadow.is_finished = is_finished;
    view.lighting.shadow = Some(shadow);
    let mut backdrop = walls(&view, |_, _| (-5.0, [0.0; 3]));
    backdrop.shadow_map = walls(&from, |x, _| (if x < 0.0 { 9.0 } else { -9.0 }, [0.0; 3])).depth;
    (view, backdrop)
}

/// The greatest error, as a share of the right light, at least `margin` from the shadow's edge.
fn worst_error(image: &Image, opacity: f32, margin: f32) -> f32 {
    let error_at = |(x, y): (u32, u32)| {
        let point = Vec3::new(x as f32 - 80.0, 80.0 - y as f32, 0.0);
        let of_lamp = |at: Vec3| {
            let distance = at.distance(point);
            let window = (1.0 - (distance / 36.0).powi(4)).max(0.0);
            120.0 * window * window / (distance * distance + 0.01) * at.z / distance
        };
        let light = 0.02 + lamps().map(of_lamp).sum::<f32>() + 0.4 * f32::from(point.x > 0.0);
        (pixel(image, x, y)[0] / (light * opacity) - 1.0).abs() * f32::from(point.x.abs() >= margin)
    };
    (5..156).flat_map(|x| (14..146).map(move |y| (x, y))).map(error_at).fold(0.0, f32::max)
}

#[test]
fn thick_smoke_is_lit_nearly_as_a_few_puffs_are_exactly() {
    on_both(|player| {
        for (is_finished, margin) in [(false, 3.0), (true, 8.0)] {
            let (view, backdrop) = lit_view(is_finished);
            let mut error = |count, alpha: f32, margin| {
                let image = shot(player, &[layers(count, alpha)], &view, &backdrop);
                worst_error(&image, 1.0 - (1.0 - alpha).powi(count as i32), margin)
            };
            assert_near([error(1, 0.5, 3.0), error(6, 1.0, 3.0)], [0.0; 2], 0.003);
            // The lower bound shows that there was a grid.
            let thick = error(6, 0.3, margin);
            assert!((0.004..0.03).contains(&thick), "{thick}");
        }
    });
}

#[test]
fn grids_of_any_shape_pass_parity() {
    let puffs = r#"{ "emission": { "count": 60 }, "size": [40, 150], "color": [1, 1, 1, 0.3],
        "shape": { "type": "box", "size": [120, 120, 8] }, "orientation": { "angles": [0, 0, [0, 360]] },
        "sprite": { "aspect": [0.5, 2] }, "material": { "lit": { "normal_map": "up.png", "backlight": 0.2 } } }"#;
    let mut parity = Parity::new(&device(), &Options::default()).unwrap();
    let id = parity.scene().load(&staged(&[puffs])).unwrap();
    parity.scene().spawn(id, [0.0; 3]).unwrap();
    parity.play(0.1, 60.0, |_| {}).unwrap();
    let [late, early] = [false, true].map(|is_finished| {
        let (view, backdrop) = lit_view(is_finished);
        parity.compare_view_over(&view, &backdrop).unwrap().actual().clone()
    });
    assert!(parity.report().passed(), "{}", parity.report());
    assert!(Comparison::new(late, early).unwrap().worst_region > 1.0);
}

#[test]
fn thick_six_way_smoke_keeps_its_maps() {
    let lit = r#""texture": "first", "lit": { "six_way": "second" }"#;
    let mut effect = staged(&[layers(6, 0.3).replace(r#""lit": { "curvature": 0 }"#, lit)]);
    effect.assets.insert_image("first", pictures::storing([0.25, 0.25, 0.25, 1.0]));
    effect.assets.insert_image("second", pictures::storing([0.25, 0.25, 0.25, 1.0]));
    let (mut view, mut backdrop) = lit_view(true);
    view.lighting.lights[..64].fill(Light::point([0.0; 3], [0.0; 3], 1.0));
    backdrop.shadow_map.iter_mut().for_each(|map| map.fill(1.0));
    on_both(|player| {
        let image = showing(player, &effect, |it| it.render_over(&view, &backdrop).unwrap());
        assert_near(rgb(&image, 100, 60), [0.25 * 0.42 * (1.0 - 0.7f32.powi(6)); 3], CLOSE);
    });
}

#[test]
fn one_light_too_many_is_refused() {
    let (mut view, _) = lit_view(false);
    view.lighting.lights.push(Light::point([0.0; 3], [1.0; 3], 1.0));
    on_both(|player| assert!(matches!(player.0.render(&view, Color::BLACK), Err(Error::Limit(_)))));
}
