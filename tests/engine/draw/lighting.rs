//! Lit materials, and shadows received and cast.

use glam::Vec3;
use motes::{Light, Lighting, Shadow};

use crate::support::walls::*;
use crate::support::*;

const ALBEDO: Vec3 = Vec3::new(1.0, 0.5, 0.25);

/// 12 pixels from its middle, a ball's normal leans by 0.6.
fn lit(settings: &str) -> String {
    one(
        [0.0; 3],
        40.0,
        ALBEDO.extend(1.0).into(),
        &billboard(&format!(r#""lit": {{ {settings} }}"#)),
    )
}

fn sun(direction: [f32; 3]) -> Lighting {
    Lighting::new([0.0; 3]).with(Light::directional(direction, [1.0; 3]))
}

#[test]
fn lit_particles_take_ambient_directional_and_point_light_and_shadows() {
    let mut cube = Lighting::default();
    cube.ambient = [0.1, 0.2, 0.3, 0.4, 0.5, 0.9].map(|grey| [grey; 3]);
    let lamp = Lighting::new([0.0; 3]).with(Light::point([0.0, 0.0, 9.0], [100.0; 3], 18.0));
    let falloff = |d: f32| 100.0 * (1.0 - (d / 18.0).powi(4)).powi(2) / (d * d + 0.01);
    let (ahead, from_right, from_above) =
        (sun([0.0, 0.0, -1.0]), sun([-3.0, 0.0, 0.0]), sun([0.0, -1.0, 0.0]));
    let both = from_right.clone().with(Light::directional([0.0, 0.0, -1.0], [0.5; 3]));
    let [middle, right, left, top, bottom] = [[20, 20], [32, 20], [8, 20], [20, 8], [20, 32]];
    let (flat, mapped) = (r#""curvature": 0"#, r#""curvature": 0, "normal_map": "up.png""#);
    let cases = [
        ("", &Lighting::default(), right, 1.0),
        ("", &cube, middle, 0.5),
        ("", &cube, right, 0.36 * 0.1 + 0.64 * 0.5),
        ("", &cube, left, 0.36 * 0.2 + 0.64 * 0.5),
        ("", &cube, top, 0.36 * 0.3 + 0.64 * 0.5),
        ("", &cube, bottom, 0.36 * 0.4 + 0.64 * 0.5),
        (r#""ambient": 0.5, "diffuse": 9"#, &cube, middle, 0.25),
        (r#""backlight": 1"#, &cube, right, 0.4),
        ("", &ahead, right, 0.8),
        ("", &from_right, right, 0.6),
        ("", &from_right, left, 0.0),
        ("", &both, right, 1.0),
        (r#""diffuse": 0.5, "ambient": 9"#, &from_above, top, 0.3),
        (r#""curvature": 0.5"#, &from_right, right, 0.3),
        (flat, &ahead, right, 1.0),
        (r#""backlight": 0.25"#, &from_right, left, 0.25),
        (r#""backlight": 0.25"#, &from_right, right, 0.7),
        (flat, &lamp, middle, falloff(9.0)),
        (flat, &lamp, right, falloff(15.0) * 0.6),
        (flat, &lamp, [37, 20], 0.0),
        (mapped, &from_above, middle, 0.6),
        (mapped, &from_right, middle, 0.0),
        (mapped, &ahead, middle, 0.8),
    ];
    on_both(|player| {
        let mut view = flat_view([41, 41]);
        let mut backdrop = walls(&view, |_, _| (-5.0, [0.0; 3]));
        for (settings, lighting, [x, y], expected) in cases {
            println!("{settings} at {x}, {y} in {lighting:?}");
            view.lighting = lighting.clone();
            let image = shot(player, &[lit(settings)], &view, &backdrop);
            assert_near(rgb(&image, x, y), (ALBEDO * expected).into(), CLOSE);
        }

        // Head on, GGX gives F0 / (4 roughness⁴).
        view.lighting = ahead.clone();
        let mut glossy = |settings| shot(player, &[lit(settings)], &view, &backdrop);
        let (plastic, metal) =
            (glossy(r#""roughness": 0.5"#), glossy(r#""roughness": 0.8, "metallic": 1"#));
        assert_near(rgb(&plastic, 20, 20), (ALBEDO + 0.04 * 4.0).into(), CLOSE);
        assert_near(rgb(&metal, 20, 20), (ALBEDO / (4.0 * 0.4096)).into(), CLOSE);
        let (lobe, masking) =
            (0.4096 / (0.64 * (0.4096 - 1.0) + 1.0f32).powi(2), 0.8 * 0.68 + 0.32);
        let aside = lobe * 0.8 / (4.0 * masking * masking);
        assert_near(rgb(&metal, 32, 20), (ALBEDO * aside).into(), CLOSE);

        // Turning the sprite turns its normal map.
        view.lighting = sun([1.0, 0.0, 0.0]);
        let turned = lit(mapped).replacen('{', r#"{ "orientation": { "angles": [0, 0, 90] },"#, 1);
        let image = shot(player, &[turned], &view, &backdrop);
        assert_near(rgb(&image, 20, 20), (ALBEDO * 0.6).into(), CLOSE);

        // The map is 21 wide. Its left 10 columns have a roof, and the rest only what is level.
        let from = flat_view([21, 21]);
        for from in [reversed(&from), from] {
            view.lighting = Lighting::new([0.1; 3])
                .with(Light::directional([0.0, 0.0, -1.0], [0.2; 3]))
                .with(Light::directional([0.0, 0.0, -1.0], [0.4; 3]));
            view.lighting.shadow = Some(Shadow::new(1, &from));
            backdrop.shadow_map =
                walls(&from, |x, _| (if x < 0.0 { 9.0 } else { 0.2 }, [0.0; 3])).depth;
            let image = shot(player, &[lit(flat)], &view, &backdrop);
            for (x, share) in [(3, 1.0), (14, 0.0), (19, 0.375), (20, 0.625), (26, 1.0)] {
                assert_near(rgb(&image, x, 20), (ALBEDO * (0.3 + 0.4 * share)).into(), CLOSE);
            }
            let image =
                shot(player, &[lit(r#""curvature": 0, "shadowed": false"#)], &view, &backdrop);
            assert_near(rgb(&image, 14, 20), (ALBEDO * 0.7).into(), CLOSE);
        }
    });
}

#[test]
fn casters_cover_a_shadow_map_in_proportion_to_their_alpha() {
    let casts = billboard(r#""casts_shadows": true"#);
    let caster = |alpha| one([0.0; 3], 24.0, [1.0, 1.0, 1.0, alpha], &casts);
    let on_top =
        one([0.0; 3], 24.0, [1.0; 4], &format!(r#"{casts}, "visibility": {{ "on_top": true }}"#));
    let mesh = one(
        [0.0; 3],
        12.0,
        [1.0; 4],
        &format!(r#"{CUBE}, "material": {{ "casts_shadows": true }}"#),
    );
    let others =
        ["\"material\": {}", &billboard(""), CUBE].map(|more| one([0.0; 3], 24.0, [1.0; 4], more));
    on_both(|player| {
        for view in [flat_view([32, 32]), reversed(&flat_view([32, 32]))] {
            let depth_of = |z: f32| 0.5 + z / if view.reversed_z { 200.0 } else { -200.0 };
            // The share of the middle that is covered, all of it at that z.
            let mut cover = |emitters: &[&String], host_z: f32, z: f32| {
                let mut map = vec![depth_of(host_z); 32 * 32];
                showing(player, &staged(emitters), |it| it.cast_shadows(&view, &mut map).unwrap());
                assert_eq!(map[0], depth_of(host_z));
                let middle = map.chunks(32).skip(8).take(16).flat_map(|row| &row[8..24]);
                let covered = middle.filter(|&&depth| depth != depth_of(host_z));
                covered.inspect(|&&depth| assert_near([depth], [depth_of(z)], 1e-5)).count() as f32
                    / 256.0
            };
            // A sprite casts from the back of the ball that it stands for.
            for alpha in [0.0, 0.25, 0.5, 1.0] {
                assert_eq!(cover(&[&caster(alpha)], -100.0, -12.0), alpha);
            }
            assert!(cover(&[&caster(0.25); 12], -100.0, -12.0) > 0.8);
            assert_eq!(cover(&[&on_top], -100.0, -12.0), 1.0);
            assert_eq!(cover(&[&mesh], -100.0, 12.0), 1.0);
            assert_eq!(cover(&[&caster(1.0), &mesh], 50.0, 0.0), 0.0);
            assert_eq!(cover(&others.each_ref(), -100.0, 0.0), 0.0);
        }
    });
}
