//! How textures are stored, filtered and cut to their outlines.

use glam::Vec2;
use motes::parity::{Comparison, Parity};
use motes::wgpu::{Backend, TextureFormat};
use motes::{Effect, Image, Options, Targets, View};

use crate::support::host::Host;
use crate::support::pictures::*;
use crate::support::walls::rgb;
use crate::support::*;

fn with_texture(settings: &str, material: &str, image: Image) -> Effect {
    let mut effect =
        effect(&one(&format!(r#"{settings}, "material": {{ "texture": "own", {material} }}"#)));
    effect.assets.insert_image("own", image);
    effect
}

#[test]
fn a_long_thin_sprite_keeps_its_detail_along_its_length() {
    // Along it are stripes of 8 pixels. Across it is a pattern that averages to a half.
    let stripes = |along: u32, across: u32| [(along / 8 % 2 * (across / 2 % 2)) as f32; 4];
    let cases = [
        (r#""size": 128, "sprite": { "aspect": 32 }"#, painted([128, 64], stripes), Vec2::X),
        (
            r#""size": 4, "sprite": { "aspect": 0.03125 }"#,
            painted([64, 128], |x, y| stripes(y, x)),
            Vec2::NEG_Y,
        ),
    ];
    in_studio(|studio| {
        for (shape, image, way) in &cases {
            studio.start(&with_texture(shape, "", image.clone()), [0.0; 3]);
            let shot = studio.after(0.0, &flat_view([140; 2]));
            for stripe in 0..16u8 {
                let middle = *way * (f32::from(stripe) * 8.0 - 59.5) + way.perp() * 0.5;
                assert_near([shot.at(middle.extend(0.0))[0]], [0.5 * f32::from(stripe % 2)], 0.04);
            }
        }
    });
}

#[test]
fn a_texture_that_wraps_is_filtered_across_its_edge_but_not_into_the_next_tile() {
    // The first tile is red and then green, and the second is blue.
    let tiles =
        painted([4, 1], |x, _| [f32::from(x == 0), f32::from(x == 1), f32::from(x > 1), 1.0]);
    in_studio(|studio| {
        for (wrap, green) in [(false, 0.0), (true, 0.475)] {
            let material =
                format!(r#""wrap": {wrap}, "flipbook": {{ "columns": 2, "frames": 1 }}"#);
            studio.start(&with_texture(r#""size": 40"#, &material, tiles.clone()), [0.0; 3]);
            let shot = studio.after(0.0, &flat_view([44; 2]));
            assert_near(shot.at([-19.5, 0.5, 0.0]), [1.0 - green, green, 0.0], 0.01);
        }
    });
}

#[test]
fn a_bright_particle_shows_its_textures_faintest_colours() {
    let faint = painted([2, 2], |_, _| [0.0, 0.0, 0.000_303_527 * 0.2, 0.2]);
    in_studio(|studio| {
        studio.start(&with_texture(r#""size": 8"#, r#""emissive": 9999"#, faint.clone()), [0.0; 3]);
        assert_near(studio.after(0.0, &flat_view([8; 2])).at([0.0; 3]), [0.0, 0.0, 0.607], 0.005);
    });
}

#[test]
fn eight_bit_images_take_seven_bytes_a_texel_and_equal_ones_are_kept_once() {
    let mut host = Host::new(Targets::new(TextureFormat::Rgba8UnormSrgb));
    // GL has no array of one layer.
    let most = if host.device.adapter_info().backend == Backend::Gl { 14 } else { 7 };
    let mut bytes_with = |shade: u32| {
        let image = painted([512; 2], |x, y| [f32::from(x > y + shade), 0.0, 1.0, 1.0]);
        host.start(&with_texture(r#""size": 1"#, "", image), [0.0; 3]);
        host.render(&flat_view([8; 2]));
        host.scene.gpu_bytes()
    };
    let [first, _, _, _, fifth, equal] = [0, 1, 2, 3, 4, 4].map(&mut bytes_with);
    assert!(
        (4 * 4 * 512 * 512..4 * most * 512 * 512).contains(&(fifth - first)),
        "{}",
        fifth - first
    );
    assert!(equal - fifth < 512 * 512);
}

/// Four tiles with a bright speck or bar each, from the very corner to the middle.
fn specks() -> Image {
    let boxes = [[0, 0, 3, 3], [70, 20, 71, 21], [20, 70, 64, 75], [90, 100, 120, 128]];
    let is_shown =
        |x, y| boxes.iter().any(|&[a, b, c, d]| (a..c).contains(&x) && (b..d).contains(&y));
    painted([128; 2], |x, y| [f32::from(is_shown(x, y)); 4])
}

#[test]
fn cutting_sprites_to_their_outlines_changes_no_pixel() {
    let mut effect = effect(
        r#"{ "emission": { "rate": 60 }, "size": [10, 190], "color": [4, 4, 4, 0.5],
             "shape": { "type": "box", "size": 100 }, "orientation": { "angles": [0, 0, [0, 360]] }, "sprite": { "aspect": [0.3, 3] },
             "material": { "texture": "own", "flipbook": { "columns": 2, "rows": 2, "blend": true, "flip": 0.5 } } },
           { "emission": { "rate": 6 }, "size": 120, "color": [1, 0, 0, 0.3], "sprite": { "aspect": [0.5, 2] }, "material": { "mask": "circle" } }"#,
    );
    effect.assets.insert_image("own", specks());
    let view = View::look_at([0.0, 0.0, 200.0], [0.0; 3], 45.0, [160; 2]);
    // The reference draws whole rectangles.
    let mut parity = Parity::new(&device(), &Options::default()).unwrap();
    let id = parity.scene().load(&effect).unwrap();
    parity.scene().spawn(id, [0.0; 3]).unwrap();
    parity.play(1.0, 60.0, |_| {}).unwrap();
    parity.compare_view(&view).unwrap();
    assert!(parity.report().passed(), "{}", parity.report());

    let mut reference = on_cpu(&Options::default());
    reference.start(&effect);
    reference.play(1.0);
    let mut host = Host::new(Targets::new(TextureFormat::Rgba16Float).samples(4));
    host.start(&effect, [0.0; 3]);
    (0..60).for_each(|_| host.scene.update(1.0 / 60.0).unwrap());
    let multisampled = Comparison::new(reference.render(&view), host.render(&view)).unwrap();
    assert!(
        multisampled.worst_region < parity.tolerance().image,
        "{} at {:?}",
        multisampled.worst_region,
        multisampled.at
    );
}

#[test]
#[ignore = "it takes 4 GB"]
fn three_hundred_large_textures_are_drawn_within_the_default_limits() {
    let mut host = Host::new(Targets::new(TextureFormat::Rgba16Float));
    let decoded = |byte: u32| ((byte as f32 / 255.0 + 0.055) / 1.055).powf(2.4);
    let color_of = |n: u32| [n % 20, n / 20, 10].map(|part| decoded(120 + 7 * part));
    for n in 0..300 {
        let mut effect = effect(
            r#"{ "emission": { "count": 1 }, "size": 4, "material": { "texture": "own" } }"#,
        );
        let [r, g, b] = color_of(n);
        effect.assets.insert_image("own", painted([1024; 2], |_, _| [r, g, b, 1.0]));
        host.start(&effect, [(n % 20 * 4) as f32 - 38.0, 28.0 - (n / 20 * 4) as f32, 0.0]);
    }
    let image = host.render(&flat_view([80, 60]));
    (0..300)
        .for_each(|n| assert_near(rgb(&image, n % 20 * 4 + 1, n / 20 * 4 + 1), color_of(n), 0.015));
    println!("{} bytes a texel", host.scene.gpu_bytes() as f64 / f64::from(300 << 20));
    assert!(host.scene.gpu_bytes() <= 7 * (300 << 20));
}
