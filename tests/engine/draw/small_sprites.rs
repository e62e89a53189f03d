//! The light of small and faint sprites, against the integrals of their masks.

use std::f64::consts::PI;

use motes::wgpu::TextureFormat::Rgba16Float;
use motes::{Effect, Image, Rasterizer, Targets, View};
use serde_json::{Value as Json, json};

use crate::support::host::Host;
use crate::support::pictures::painted;
use crate::support::random::{Dice, seeds};
use crate::support::*;

/// A picture is a row of cells, each of this many pixels a side and with one sprite in it.
const CELL: u32 = 32;
const CELLS: u32 = 8;

/// A sprite that moves across the pixels, in a view where a metre is a pixel.
struct Case {
    emitter: Json,
    /// The sum of its pixels' red.
    light: f64,
    /// The share by which that may be off.
    tolerance: f64,
}

impl Case {
    fn new(dice: &mut Dice, is_plain: bool) -> Self {
        let masks = ["soft", "circle", "square", "texture", "rectangle", "line", "pixel"];
        let mask = dice.pick(&masks[..if is_plain { 3 } else { 7 }]);
        // Most sizes are about a pixel or three, where sampling is hardest.
        let size = match dice.chance(0.6) {
            true => dice.between(0.7, 4.5),
            false => 10f64.powf(dice.between(-1.5, 1.0)),
        };
        let (heading, speed) = (dice.between(0.0, 2.0 * PI), dice.between(0.5, 1.0));
        let mut emitter = json!({
            "emission": { "count": 1 }, "lifetime": 9, "size": size,
            "launch": { "direction": [heading.cos(), heading.sin(), 0], "speed": speed },
            "material": { "mask": mask, "blend": dice.pick(&["alpha", "additive"]) },
        });
        let [mut width, mut height] = [size; 2];
        let mut is_upright = true;
        if !is_plain {
            emitter["sprite"] = json!({ "facing": "camera" });
            let roll = [0.0, 45.0, dice.between(0.0, 360.0)][dice.below(3)];
            let is_shaped = !["line", "pixel"].contains(&mask);
            match dice.below(if is_shaped { 5 } else { 2 }) {
                0 if mask != "pixel" => {
                    let length = dice.between(0.0, 14.0);
                    (emitter["sprite"]["stretch"], is_upright) = (json!(length / speed), false);
                    width += length;
                }
                2 => {
                    let aspect = dice.between(1.0, 12.0);
                    (emitter["sprite"]["aspect"], is_upright) = (json!(aspect), roll == 0.0);
                    emitter["orientation"] = json!({ "angles": [0, 0, roll] });
                    height /= aspect;
                }
                3 => {
                    // It leans away from the screen, up to nearly edge on.
                    let (facing, around) = (dice.between(0.03, 1.0), dice.between(0.0, 2.0 * PI));
                    let aside = (1.0 - facing * facing).sqrt();
                    let axis = [aside * around.cos(), aside * around.sin(), facing];
                    emitter["sprite"] = json!({ "facing": "flat", "axis": axis });
                    (height, is_upright) = (height * facing, false);
                }
                _ => {
                    emitter["orientation"] = json!({ "angles": [0, 0, roll] });
                    is_upright = roll == 0.0;
                }
            }
            let is_round = ["soft", "circle", "texture"].contains(&mask);
            emitter["sprite"]["octagon"] = json!(is_round && dice.chance(0.3));
            if dice.chance(0.2) {
                emitter["material"]["half_resolution"] = json!(true);
            }
        }
        if mask == "texture" {
            emitter["material"]["mask"] = json!("square");
            emitter["material"]["texture"] = json!("dot");
        }
        let area = match mask {
            "soft" | "texture" => width * height * PI / 12.0,
            "circle" => width * height * PI / 4.0,
            "line" => width,
            "pixel" => 1.0,
            _ => width * height,
        };
        // A bright colour with a tiny alpha is as good as any.
        let red = dice.pick(&[1.0, 30.0, 10_000.0]);
        let alpha = dice.between(0.1, 1.0) * (1.0 / (red * area)).clamp(1e-5, 1.0);
        emitter["color"] = json!([red, 0, 0, alpha]);
        let tolerance = match mask {
            // A texture is only as even as its mip levels.
            "texture" => 0.14,
            "soft" | "circle" => 0.06,
            _ if is_upright => 0.01,
            _ => 0.06,
        };
        Self { emitter, light: red * alpha * area, tolerance }
    }
}

/// A row of random sprites.
struct Row {
    cases: Vec<Case>,
    effect: Effect,
}

impl Row {
    fn new(seed: u64, plain_share: f64) -> Self {
        let mut dice = Dice::new(seed);
        let case = |cell: u32| {
            let is_plain = dice.chance(plain_share);
            let mut case = Case::new(&mut dice, is_plain);
            let middle = (f64::from(cell) + 0.5 - f64::from(CELLS) / 2.0) * f64::from(CELL);
            let [x, y, _] = dice.point(1.0);
            case.emitter["position"] = json!([middle + x, y, 0]);
            case
        };
        let cases: Vec<_> = (0..CELLS).map(case).collect();
        let emitters: Vec<_> = cases.iter().map(|case| case.emitter.to_string()).collect();
        let mut effect = effect(&emitters.join(","));
        let soft = |x: u32, y: u32| {
            let [x, y] = [x, y].map(|at| (at as f32 - 31.5) / 32.0);
            [(1.0 - x * x - y * y).max(0.0).powi(2); 4]
        };
        effect.assets.insert_image("dot", painted([64; 2], soft));
        Self { cases, effect }
    }

    #[track_caller]
    fn assert_light(&self, image: &Image, way: &str) {
        for (case, cell) in self.cases.iter().zip(0..) {
            let pixels = (0..CELL * CELL).map(|n| pixel(image, cell * CELL + n % CELL, n / CELL));
            let light: f64 = pixels.map(|pixel| f64::from(pixel[0])).sum();
            // The compute rasteriser counts in steps of 1/65536.
            let is_near = (light - case.light).abs() <= case.tolerance * case.light + 1.6e-5;
            let share = light / case.light;
            assert!(is_near, "{way}: {share:.3} of the light of {}", case.emitter);
        }
    }
}

/// Views in which a metre is a pixel where z is 0, without perspective and with it.
fn views(rasterizer: Rasterizer) -> [View; 2] {
    let (size, distance) = ([CELL * CELLS, CELL], 200_000.0);
    let fov = 2.0 * (CELL as f32 / 2.0 / distance).atan().to_degrees();
    let mut views = [flat_view(size), View::look_at([0.0, 0.0, distance], [0.0; 3], fov, size)];
    views.iter_mut().for_each(|view| view.rasterizer = rasterizer);
    views
}

#[test]
fn random_small_sprites_have_the_light_of_their_masks_as_they_move() {
    on_both(|player| {
        for seed in seeds(0..12) {
            let row = Row::new(seed, 0.3);
            let id = player.scene().load(&row.effect).unwrap();
            player.scene().spawn(id, [0.0; 3]).unwrap();
            for frame in 0..8 {
                let rasterizer = [Rasterizer::Quads, Rasterizer::Compute][frame / 2 % 2];
                let image = player.render(&views(rasterizer)[frame % 2]);
                row.assert_light(&image, &format!("seed {seed}, frame {frame}"));
                player.play(0.2);
            }
            player.scene().unload(id).unwrap();
        }
    });
}

#[test]
fn random_small_sprites_keep_their_light_with_msaa() {
    let mut host = Host::new(Targets::new(Rgba16Float).samples(4));
    for seed in seeds(0..6) {
        let row = Row::new(seed, 0.3);
        let id = host.start(&row.effect, [0.0; 3]);
        for view in views(Rasterizer::Auto) {
            row.assert_light(&host.render(&view), &format!("seed {seed}"));
        }
        host.scene.remove(id).unwrap();
    }
}

fn total(image: &Image) -> f32 {
    image.pixels().iter().map(|pixel| f64::from(pixel[0])).sum::<f64>() as f32
}

#[test]
fn a_small_sprite_moves_by_fractions_of_a_pixel() {
    on_both(|player| {
        for (mask, size) in [("soft", 0.5), ("soft", 2.4), ("circle", 2.0), ("square", 1.0)] {
            let id = player.start(&effect(&format!(
                r#"{{ "emission": {{ "count": 1 }}, "lifetime": 9, "size": {size}, "material": {{ "mask": "{mask}" }},
                      "launch": {{ "direction": [1, 0, 0], "speed": 1 }} }}"#
            )));
            for frame in 0..5 {
                let image = player.render(&flat_view([8, 8]));
                let moments = image.pixels().iter().zip(0..).map(|(it, n)| it[0] * (n % 8) as f32);
                let x = moments.sum::<f32>() / total(&image) - 3.5;
                // Pixels put their light at their centres, which moves its middle a little.
                assert_near([x], [0.2 * frame as f32], 0.1);
                player.play(0.2);
            }
            player.scene().remove(id).unwrap();
        }
    });
}

#[test]
fn a_small_decal_has_the_light_of_its_area() {
    let view = flat_view([16, 16]);
    let wall = walls::walls(&view, |_, _| (0.0, [0.0; 3]));
    let decal = r#""sprite": { "facing": "decal" }, "orientation": { "angles": [90, 0, 0] },
        "material": { "mask": "square" }"#;
    on_both(|player| {
        for (size, x) in [(0.5, 0.0), (1.5, 0.3), (4.2, 0.5)] {
            let emitter = walls::one([x, 0.2, 0.0], size, [1.0; 4], decal);
            let light = total(&walls::shot(player, &[&emitter], &view, &wall));
            assert_near([light / (size * size)], [1.0], 0.01);
        }
    });
}

#[test]
fn squares_in_a_crowd_keep_their_light_on_whole_pixels() {
    // The crowd is out of sight, and only has to be listed.
    let crowd =
        effect(r#"{ "emission": { "count": 65536 }, "position": [0, 999, 0], "lifetime": 99 }"#);
    on_both(|player| {
        player.start(&crowd);
        for (size, alpha, side) in [(0.3, 1.0, 1), (1.4, 0.2, 1), (1.4, 1.0, 2), (2.6, 0.5, 3)] {
            let square = host::square(size, [1.0, 1.0, 1.0, alpha], "additive");
            let id = player.start_as(&square, [0.3, 0.6, 0.0]);
            for rasterizer in [Rasterizer::Quads, Rasterizer::Compute] {
                let mut view = flat_view([8, 8]);
                view.rasterizer = rasterizer;
                let image = player.render(&view);
                assert_near([total(&image) / (size * size * alpha)], [1.0], 2e-3);
                assert_eq!(host::lit_pixels(&image), side * side);
            }
            player.scene().remove(id).unwrap();
        }
    });
}

/// So many sprites of one colour in one place, with these further settings.
fn pile(count: u32, size: f32, color: [f32; 4], settings: &str) -> Effect {
    effect(&format!(
        r#"{{ "emission": {{ "count": {count} }}, "size": {size}, "color": {color:?}, {settings} }}"#
    ))
}

#[test]
fn bright_specks_with_a_tiny_alpha_add_up() {
    let light = 2000.0 * 0.02 * 0.02 * std::f32::consts::PI / 12.0 * 50.0 * 1e-3;
    on_both(|player| {
        for sprite in ["", r#""facing": "camera""#] {
            let settings =
                format!(r#""material": {{ "blend": "additive" }}, "sprite": {{ {sprite} }}"#);
            let id = player.start(&pile(2000, 0.02, [50.0, 50.0, 50.0, 1e-3], &settings));
            for rasterizer in [Rasterizer::Quads, Rasterizer::Compute] {
                let mut view = flat_view([8, 8]);
                view.rasterizer = rasterizer;
                assert_near([total(&player.render(&view)) / light], [1.0], 0.1);
            }
            player.scene().remove(id).unwrap();
        }
    });
}

#[test]
fn faint_layers_add_up_on_half_floats() {
    let mut host = Host::new(Targets::new(Rgba16Float));
    let mut view = flat_view([2, 2]);
    view.rasterizer = Rasterizer::Quads;
    // Blended one by one, these would stop at a sixteenth of white. Chance leaves about 3%.
    let (count, alpha) = (20_000, 2.5e-5);
    for (blend, light) in [("additive", 0.5), ("alpha", 1.0 - (-0.5f32).exp())] {
        for mask in [r#""square""#, r#""rectangle""#, r#""square", "half_resolution": true"#] {
            let material = format!(r#""material": {{ "blend": "{blend}", "mask": {mask} }}"#);
            let id = host.start(&pile(count, 6.0, [1.0, 1.0, 1.0, alpha], &material), [0.0; 3]);
            assert_near([pixel(&host.render(&view), 0, 0)[0] / light], [1.0], 0.12);
            host.scene.remove(id).unwrap();
        }
    }
    // A few need no roulette.
    host.start(&host::square(2.0, [1.0, 1.0, 1.0, 1e-4], "additive"), [0.0; 3]);
    assert_near([pixel(&host.render(&view), 0, 0)[0]], [1e-4], 1e-6);
}

#[test]
fn a_small_clipped_sprite_does_not_twinkle() {
    // The soft mask is over 0.35 within this share of its area.
    let area = std::f32::consts::PI * (1.0 - 0.35f32.sqrt());
    // It is drawn as a disc of three pixels, whose edge is all but hard.
    let clip = r#""material": { "blend": "additive", "clip": { "min": [0.3, 0.3], "width": [0.1, 0.1] } }"#;
    let dot =
        pictures::one(&format!(r#""size": 2, "launch": {{ "velocity": [1, 0.37, 0] }}, {clip}"#));
    pictures::in_studio(|studio| {
        studio.shoot(&dot, 0.0, &flat_view([16, 16]));
        for _ in 0..20 {
            assert_near([studio.after(0.13, &flat_view([16, 16])).area() / area], [1.0], 0.15);
        }
    });
}
