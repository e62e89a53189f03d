//! Image files, mip levels, the atlas, flipbooks, blending and clipping.

use std::collections::BTreeMap;
use std::io::Cursor;

use image::{DynamicImage, ImageBuffer, ImageFormat, Luma, LumaA, Rgb, Rgba};
use motes::effect::Color;
use motes::{Effect, Image};

use crate::support::pictures::*;
use crate::support::*;

/// A sprite of `size` pixels with the texture `own`.
fn sprite(size: f32, color: &str, material: &str) -> Effect {
    effect(&one(&format!(
        r#""size": {size}, "color": {color}, "material": {{ "texture": "own", {material} }}"#
    )))
}

fn with_image(mut effect: Effect, image: Image) -> Effect {
    effect.assets.insert_image("own", image);
    effect
}

fn plain(size: [u32; 2], [r, g, b]: [f32; 3]) -> Effect {
    with_image(sprite(16.0, "[1, 1, 1]", ""), painted(size, |_, _| [r, g, b, 1.0]))
}

fn file(image: impl Into<DynamicImage>, format: ImageFormat) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    image.into().write_to(&mut bytes, format).unwrap();
    bytes.into_inner()
}

/// Its upper half is of the first pixel, and its lower half of the second.
fn halves<P: image::Pixel>(pixels: [P; 2]) -> ImageBuffer<P, Vec<P::Subpixel>> {
    ImageBuffer::from_fn(5, 32, |_, y| pixels[y as usize / 16])
}

#[test]
fn each_kind_of_file_gives_its_colours_the_right_way_up() {
    use ImageFormat::{Jpeg, Png, Tga};
    /// What sRGB's 128 of 255 stands for.
    const MID: f32 = 0.2159;
    let colored = halves([Rgba([255u8, 128, 0, 255]), Rgba([0, 0, 255, 51])]);
    let deep = halves([Rgba([65_535u16, 32_896, 0, 65_535]), Rgba([0, 0, 65_535, 13_107])]);
    let (as_colored, red) = ([[1.0, MID, 0.0], [0.0, 0.0, 0.2]], r#""red_as_alpha": true"#);
    let grey = halves([Luma([128u8]), Luma([255])]);
    let cases = [
        (file(colored.clone(), Png), "", as_colored),
        (file(colored.clone(), Tga), "", as_colored),
        (file(deep, Png), "", as_colored),
        (std::fs::read("fixtures/images/indexed.png").unwrap(), "", as_colored),
        (file(grey.clone(), Png), "", [[MID; 3], WHITE]),
        (file(halves([Luma([32_896u16]), Luma([0])]), Png), "", [[MID; 3], BLACK]),
        (file(halves([LumaA([128u8, 255]), LumaA([255, 51])]), Png), "", [[MID; 3], [0.2; 3]]),
        (file(halves([Rgb([128u8; 3]), Rgb([255; 3])]), Jpeg), "", [[MID; 3], WHITE]),
        (file(grey, Png), red, [[0.502; 3], WHITE]),
        (file(colored, Png), red, [WHITE, BLACK]),
    ];
    in_studio(|studio| {
        for (index, (bytes, material, [upper, lower])) in cases.iter().enumerate() {
            println!("case {index}");
            let mut effect = sprite(32.0, "[1, 1, 1]", material);
            effect.assets.insert("own", bytes.clone());
            studio.start(&effect, [0.0; 3]);
            let shot = studio.after(0.0, &flat_view([40, 40]));
            assert_near(shot.at([0.0, 12.0, 0.0]), *upper, 0.004);
            assert_near(shot.at([0.0, -12.0, 0.0]), *lower, 0.004);
        }
    });
}

#[test]
fn a_texture_of_any_size_is_averaged_when_it_is_small() {
    in_studio(|studio| {
        let mut shoot = |size, image| {
            studio.start(&with_image(sprite(size, "[1, 1, 1]", ""), image), [0.0; 3]);
            studio.after(0.0, &flat_view([40, 40]))
        };
        // At its own size it is copied.
        let chequer = |x: u32, y: u32| [((x + y) % 2) as f32; 4];
        let shot = shoot(32.0, painted([32, 32], chequer));
        assert_near([0.5, 1.5].map(|x| shot.at([x, -0.5, 0.0])[0]), [0.0, 1.0], 0.01);
        for size in [[64, 64], [255, 171], [9001, 2], [2, 5003]] {
            let shot = shoot(13.0, painted(size, chequer));
            for x in -5..5 {
                assert_near(shot.at([x as f32, 0.6 * x as f32, 0.0]), [0.5; 3], 0.01);
            }
            let share = |x: u32, side: u32| (x as f32 + 0.5) / side as f32;
            let along = |x, y| if size[0] > 2 { share(x, size[0]) } else { share(y, size[1]) };
            let shot = shoot(32.0, painted(size, |x, y| [along(x, y), 0.0, 0.0, 1.0]));
            assert_near([shot.at([8.5, -8.5, 0.0])[0]], [24.5 / 32.0], 0.005);
        }
    });
}

#[test]
fn a_tile_shows_nothing_of_its_neighbours() {
    // Neither side divides by three.
    let is_middle = |x, y| x * 3 / 64 == 1 && y * 3 / 41 == 1;
    let sheet =
        painted([64, 41], |x, y| if is_middle(x, y) { [0.0, 0.0, 1.0, 1.0] } else { [1.0; 4] });
    let book = r#""flipbook": { "columns": 3, "rows": 3, "first": 4, "frames": 1 }"#;
    in_studio(|studio| {
        for size in [0.7, 2.3, 5.1, 11.0, 37.7] {
            studio.start(
                &with_image(sprite(size, "[1, 1, 1]", book), sheet.clone()),
                [0.3, 0.2, 0.0],
            );
            let shot = studio.after(0.0, &flat_view([48, 48]));
            assert!(shot.image.pixels().iter().all(|pixel| pixel[0] < 0.002), "at {size}");
            assert_near([shot.area() / (size * size)], [1.0], 0.02);
        }
    });
}

#[test]
fn textures_stay_right_as_the_atlas_is_packed_anew() {
    in_studio(|studio| {
        let player = &mut studio.player;
        let check = |player: &mut Player, colors: [[f32; 3]; 3]| {
            let view = flat_view([64, 20]);
            let shot = Shot::new(player.render(&view), &view);
            for (x, color) in [-20.0, 0.0, 20.0].into_iter().zip(colors) {
                assert_near(shot.at([x, 0.0, 0.0]), color, 0.002);
            }
        };
        let add = |player: &mut Player, effect: &Effect, x: f32| {
            let id = player.scene().load(effect).unwrap();
            player.scene().spawn(id, [x, 0.0, 0.0]).unwrap();
            id
        };
        let first = add(player, &plain([7, 9], RED), -20.0);
        check(player, [RED, BLACK, BLACK]);
        let second = add(player, &plain([300, 200], GREEN), 0.0);
        let third = add(player, &plain([70, 500], BLUE), 20.0);
        check(player, [RED, GREEN, BLUE]);
        let snapshot = player.scene().snapshot();
        player.scene().unload(third).unwrap();
        check(player, [RED, GREEN, BLACK]);
        // Of the same size, so that only the texels differ.
        player.scene().replace(second, &plain([300, 200], WHITE)).unwrap();
        check(player, [RED, WHITE, BLACK]);
        player.scene().restore(&snapshot).unwrap();
        check(player, [RED, GREEN, BLUE]);
        [first, second, third].into_iter().for_each(|id| player.scene().unload(id).unwrap());
    });
}

/// Sixteen tiles, each with its number in red and whether that is odd in green.
fn numbered(emitter: &str, book: &str) -> Effect {
    let json = format!(
        r#"{{ {emitter}, "material": {{ "texture": "own", "flipbook": {{ "columns": 4, "rows": 4, {book} }} }} }}"#
    );
    let tile = |x: u32, y: u32| x / 4 + y / 4 * 4;
    with_image(
        effect(&json),
        painted([16, 16], |x, y| [tile(x, y) as f32 / 16.0, (tile(x, y) % 2) as f32, 1.0, 1.0]),
    )
}

#[test]
fn flipbooks_show_the_frames_that_are_due() {
    // At 0, 0.1, 0.2 s and so on, of a life of one second.
    let cases = [
        (r#""rate": 10, "frames": 4"#, [0., 1., 2., 3., 3., 3., 3., 3., 3., 3.]),
        (
            r#""rate": 10, "frames": 4, "first": 6, "playback": "loop""#,
            [6., 7., 8., 9., 6., 7., 8., 9., 6., 7.],
        ),
        (
            r#""rate": 10, "frames": 4, "playback": "mirror""#,
            [0., 1., 2., 3., 2., 1., 0., 1., 2., 3.],
        ),
        (r#""rate": 10, "frames": 1, "first": 3, "playback": "mirror""#, [3.; 10]),
        (r#""rate": 0, "first": 5"#, [5.; 10]),
        (r#""first": 0"#, [0., 1., 3., 4., 6., 8., 9., 11., 12., 14.]),
        (r#""first": 11"#, [11., 11., 12., 12., 13., 13., 14., 14., 15., 15.]),
        (r#""frames": 6, "playback": "mirror""#, [0., 1., 2., 3., 4., 5., 4., 3., 2., 1.]),
        (r#""rate": 4, "frames": 3, "blend": true"#, [0., 0.4, 0.8, 1.2, 1.6, 2., 2., 2., 2., 2.]),
        (
            r#""rate": 4, "frames": 3, "blend": true, "playback": "loop""#,
            [0., 0.4, 0.8, 1.2, 1.6, 2., 1.2, 0.4, 0.2, 0.6],
        ),
    ];
    in_studio(|studio| {
        for (book, expected) in cases {
            println!("{book}");
            studio.start(&numbered(r#""emission": { "count": 1 }, "size": 8"#, book), [0.0; 3]);
            let frames = std::array::from_fn(|index| {
                let seconds = if index == 0 { 0.0 } else { 0.1 };
                studio.after(seconds, &flat_view([8, 8])).at([0.0; 3])[0] * 16.0
            });
            assert_near::<10>(frames, expected, 0.02);
        }
    });
}

#[test]
fn particles_pick_variants_and_flips_in_their_shares() {
    // Four pixels apart.
    let row = r#""emission": { "count": 400 }, "size": 4,
        "offset": { "value": [{ "value": [-802, 798], "draw": "even" }, 0, 0] }"#;
    let view = flat_view([1600, 4]);
    let colors =
        |shot: Shot, x: f32| (0..400).map(move |i| shot.at([x + 4.0 * i as f32 - 800.0, 0.0, 0.0]));
    in_studio(|studio| {
        // Two variants of eight frames are tiles 0 to 7, and 8 to 15.
        studio.start(&numbered(row, r#""variants": 2, "frames": 8"#), [0.0; 3]);
        let mut tiles = |seconds| {
            let tile = |color: [f32; 3]| (color[0] * 16.0).round() as u32;
            colors(studio.after(seconds, &view), 1.5).map(tile).collect::<Vec<_>>()
        };
        let mut runs = BTreeMap::new();
        tiles(0.0).into_iter().zip(tiles(0.9)).for_each(|run| *runs.entry(run).or_insert(0) += 1);
        assert!(
            runs.keys().eq(&[(0, 7), (8, 15)]) && (160..240).contains(&runs[&(0, 7)]),
            "{runs:?}"
        );

        let flipped = format!(
            r#"{{ {row}, "material": {{ "texture": "ramp", "flipbook": {{ "flip": 0.25 }} }} }}"#
        );
        let left_sides = colors(studio.shoot(&flipped, 0.0, &view), 0.5);
        let count = left_sides.filter(|color| color[0] > 0.5).count();
        assert!((70..130).contains(&count), "{count}");
    });
}

#[test]
fn a_texel_is_blended_by_the_equations() {
    let behind = [0.2, 0.4, 0.6];
    // The particle's colour times the texel's is (0.4, 0.4, 0), at an alpha of a quarter.
    let (color, texel) = ([0.4, 0.4, 0.0], [0.25, 0.5, 0.5, 0.5]);
    type Equation = fn(f32, f32) -> f32;
    let cases: [(_, Equation); 7] = [
        ("", |own, behind| own * 0.25 + behind * 0.75),
        (r#""blend": "additive""#, |own, behind| own * 0.25 + behind),
        (r#""additive": 1"#, |own, behind| own * 0.25 + behind),
        (r#""additive": 0.6"#, |own, behind| own * 0.25 + behind * 0.9),
        (r#""emissive": 19"#, |own, behind| own * 5.0 + behind * 0.75),
        (r#""blend": "multiply""#, |own, behind| behind * (own * 0.25 + 0.75)),
        (r#""blend": "multiply", "emissive": 1"#, |own, behind| behind * (own * 0.5 + 0.75)),
    ];
    in_studio(|studio| {
        for (material, equation) in cases {
            println!("{material}");
            let effect = sprite(8.0, "[0.8, 0.4, 0, 0.5]", material);
            studio.start(&with_image(effect, painted([1, 1], |_, _| texel)), [0.0; 3]);
            let image = studio.player.0.render(&flat_view([8, 8]), Color([0.2, 0.4, 0.6, 1.0]));
            let shown = Shot::new(image.unwrap(), &flat_view([8, 8])).at([0.0; 3]);
            assert_near(shown, [0, 1, 2].map(|i| equation(color[i], behind[i])), 0.004);
        }
    });
}

#[test]
fn clipping_erodes_a_texture_by_its_formula() {
    // Of the texture's alpha, at a particle alpha of 0.25.
    type Opacity = fn(f32) -> f32;
    let cases: [(_, Opacity); 7] = [
        (r#""scale": [0, 1], "min": [0, 0], "width": [1, 1]"#, |a| a * 0.25),
        (r#""scale": [1, 1], "min": [0.5, 0.5], "width": [0, 0]"#, |a| f32::from(a > 0.5)),
        (r#""scale": [1, 1], "min": [0, 1], "width": [0, 0]"#, |a| f32::from(a > 0.25)),
        (r#""scale": [1, 1], "min": [0, 1], "width": [0.2, 0.2]"#, |a| (a - 0.25) * 5.0),
        (r#""scale": [1, 1], "min": [0, 1], "width": [1, 1]"#, |a| (a - 0.25) / 0.75),
        (r#""scale": [0, 1], "min": [0, 1], "width": [1, 1]"#, |a| (a - 0.25) / 3.0),
        (r#""scale": [0, 8]"#, |a| a * 2.0),
    ];
    let source = |x: u32| (x as f32 + 0.5) / 32.0;
    in_studio(|studio| {
        for (clip, opacity) in cases {
            println!("{clip}");
            let effect = sprite(32.0, "[1, 1, 1, 0.25]", &format!(r#""clip": {{ {clip} }}"#));
            studio.start(&with_image(effect, painted([32, 1], |x, _| [source(x); 4])), [0.0; 3]);
            let image = studio.after(0.0, &flat_view([32, 32])).image;
            for x in 0..32 {
                assert_near([pixel(&image, x, 16)[0]], [opacity(source(x)).clamp(0.0, 1.0)], 0.004);
            }
        }
    });
}

#[test]
fn emitters_with_different_textures_and_blends_pass_through_each_other() {
    let emitter = |z: i32, speed: i32, material: &str| {
        format!(
            r#"{{ "position": [0, 0, {z}], "emission": {{ "rate": 7, "duration": 0.5 }}, "lifetime": 3, "size": 8,
            "launch": {{ "velocity": [0, 0, {speed}] }}, "material": {{ {material} }} }}"#
        )
    };
    let smoke = emitter(-10, 11, r#""texture": "smoke""#);
    let fire = emitter(10, -13, r#""texture": "fire", "blend": "additive""#);
    let mut both = effect(&format!("{smoke}, {fire}"));
    both.assets.insert_image("smoke", painted([3, 3], |_, _| [0.0, 0.0, 0.4, 0.4]));
    both.assets.insert_image("fire", painted([8, 5], |_, _| [0.2, 0.0, 0.0, 1.0]));
    in_studio(|studio| {
        studio.start(&both, [0.0; 3]);
        studio.player.play(0.7);
        for _ in 0..15 {
            let shown = studio.after(0.05, &flat_view([8, 8])).at([0.0; 3]);
            let mut particles = studio.player.particles();
            particles.sort_by(|a, b| a.position[2].total_cmp(&b.position[2]));
            let expected = particles.iter().fold(BLACK, |[r, g, b], particle| {
                if particle.velocity[2] > 0.0 {
                    [r * 0.6, g, b * 0.6 + 0.4]
                } else {
                    [r + 0.2, g, b]
                }
            });
            // The premultiplied blue is stored in eight bits, to half a level or 0.6%.
            assert_near(shown, expected, 0.006);
        }
    });
}
