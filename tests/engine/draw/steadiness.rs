//! A steady effect gives a steady picture: random trails and ribbons, seen by a camera that goes with
//! them, at frame rates that have nothing to do with the steps or the points.

use glam::{Mat4, Vec3};
use motes::{Image, View};
use serde_json::{Value as Json, json};

use crate::support::pictures::*;
use crate::support::random::{Dice, seeds};
use crate::support::*;

/// Every band is at most this many seconds long, and goes at this many metres a second.
const SECONDS: f64 = 0.5;
const SPEED: f64 = 100.0;

/// A straight line, or one with keys that fall anywhere.
fn curve(dice: &mut Dice, mut value: impl FnMut(&mut Dice) -> Json) -> Json {
    let inner = [dice.between(0.03, 0.3), dice.between(0.35, 0.95)];
    let times =
        dice.pick(&[vec![0.0, 1.0], vec![0.0, inner[0], 1.0], vec![inner[0], inner[1], 1.0]]);
    let key = |time| json!([time, value(dice), dice.pick(&["linear", "linear", "smooth", "step"])]);
    times.into_iter().map(key).collect()
}

/// The emitters, and whether it is the instance that moves, a particle, or only the ribbon's own.
fn band(dice: &mut Dice, velocity: Vec3) -> (Vec<Json>, Mover) {
    let width = curve(dice, |dice| json!(dice.between(-0.3, 1.0).max(0.0) + 0.02));
    let color =
        curve(dice, |dice| json!([dice.fraction(), dice.fraction(), 1, dice.between(0.1, 1.0)]));
    let repeats = dice.pick(&[1.0, -1.0, 2.5]);
    let material = json!({
        "mask": dice.pick(&["soft", "rectangle", "circle"]),
        "blend": dice.pick(&["alpha", "additive"]),
        "texture": dice.pick(&["", "ramp"]),
        "emissive": dice.pick(&[json!(0), json!({ "value": 2, "over_life": [[0, 1], [0.2, 0]] })]),
    });
    let sprite = dice.pick(&[
        json!({}),
        json!({ "min_pixels": 3 }),
        json!({ "facing": "flat", "axis": [0, 0.3, 1] }),
    ]);
    let launch = json!({ "velocity": velocity.to_array() });
    let mut mover = json!({ "name": "mover", "emission": { "count": 1 }, "lifetime": 1e3, "size": 0, "launch": launch });
    let mut ribbon = json!({
        "emission": { "rate": dice.between(9.0, 70.0) }, "lifetime": SECONDS,
        "size": { "value": 16, "over_life": width }, "color": { "over_life": color },
        "ribbon": { "to_origin": dice.chance(0.5), "repeats": repeats }, "material": material, "sprite": sprite,
    });
    if dice.chance(0.4) {
        ribbon["growth"] = json!(dice.between(-4.0, 12.0));
        let gradient = json!([[0, "#ffffff"], [0.1, "#8080ff"], [1, "#ff80ff"]]);
        ribbon["palette"] =
            json!({ "gradient": gradient, "pick": { "over_life": [[0, 0], [1, 1]] } });
    }
    match dice.below(5) {
        0 | 1 => {
            let segments = dice.pick(&[1, 2, 3, 8, 8, 50]);
            mover["trail"] = json!({
                "length": SECONDS, "segments": segments, "width": width, "color": color, "repeats": repeats, "head": false,
            });
            (mover["size"], mover["material"], mover["sprite"]) = (json!(16), material, sprite);
            mover["material"]["emissive"] = json!(0);
            (vec![mover], Mover::Particle)
        }
        2 => {
            (ribbon["emission"]["on"], ribbon["emission"]["of"]) = (json!("life"), json!("mover"));
            (vec![mover, ribbon], Mover::Particle)
        }
        3 => (vec![ribbon], Mover::Instance),
        _ => {
            ribbon["launch"] = json!({ "velocity": (-velocity).to_array() });
            (vec![ribbon], Mover::None)
        }
    }
}

#[derive(PartialEq)]
enum Mover {
    Particle,
    Instance,
    None,
}

/// The sum of all differences, as a share of the first picture's light.
fn change(first: &Image, other: &Image) -> f32 {
    let pairs = first.pixels().iter().zip(other.pixels());
    let channels = pairs.flat_map(|(a, b)| (0..3).map(|c| [(a[c] - b[c]).abs(), a[c]]));
    let [changed, light] = channels.fold([0.0, 1.0], |sum, [a, b]| [sum[0] + a, sum[1] + b]);
    changed / light
}

#[test]
fn a_steady_band_gives_a_steady_picture() {
    in_studio(|studio| {
        for seed in seeds(0..16) {
            let dice = &mut Dice::new(seed);
            let heading = glam::Vec2::from_angle(dice.between(0.0, 6.3) as f32);
            let velocity =
                heading.extend(dice.between(-0.7, 0.7) as f32).normalize() * SPEED as f32;
            let (emitters, mover) = band(dice, velocity);
            let emitters: Vec<_> = emitters.iter().map(Json::to_string).collect();
            println!("seed {seed}: {}", emitters.join(",\n"));
            let instance = studio.start(&textured(&emitters.join(",")), [0.0; 3]);

            let perspective = View::look_at([0.0, 0.0, 100.0], [0.0; 3], 45.0, [72; 2]);
            let mut view = if dice.chance(0.5) { flat_view([72; 2]) } else { perspective };
            let frame = 1.0 / dice.between(23.0, 140.0);
            let warm = ((SECONDS + 0.2) / frame) as u32;
            let mut first = None;
            for count in 1..warm + 10 {
                let gone = if mover == Mover::None { 0.0 } else { frame * f64::from(count) };
                let place = velocity * gone as f32;
                if mover == Mover::Instance {
                    studio.player.scene().move_to(instance, place.to_array()).unwrap();
                }
                studio.player.0.play(frame, 1.0 / frame, |_| {}).unwrap();
                if count >= warm {
                    let eye = place - velocity * (SECONDS / 2.0) as f32 + Vec3::Z * 100.0;
                    view.view = Mat4::from_translation(-eye).to_cols_array().into();
                    let image = studio.player.render(&view);
                    let change = change(first.get_or_insert_with(|| image.clone()), &image);
                    // Only a band that is under a pixel wide comes near this.
                    assert!(change < 0.02, "it has changed by {change} in frame {count}");
                }
            }
        }
    });
}

#[test]
fn a_bent_band_does_not_jump_when_a_point_comes_or_goes() {
    // Points are 30° apart, and one comes and one goes at each quarter of a second.
    let orbit = r#""position": [20, 0, 0], "size": 24, "forces": [{ "type": "attract", "axis": [0, 0, 1], "orbit": 120 }],
        "material": { "texture": "ramp" }"#;
    let ribbon = |settings| {
        format!(
            r#"{{ "emission": {{ "rate": 4 }}, "lifetime": 1.5, {orbit}, "ribbon": {{ {settings} }} }}"#
        )
    };
    let bands = [
        one(&format!(r#"{orbit}, "trail": {{ "length": 1, "segments": 4, "head": false }}"#)),
        ribbon(""),
        ribbon(r#""to_origin": true"#),
        ribbon(r#""to_origin": true, "mapping": "per_particle", "repeats": 0.4"#),
    ];
    let view = flat_view([72; 2]);
    in_studio(|studio| {
        for band in &bands {
            let mut last = studio.shoot(band, 1.99, &view).image;
            for _ in 0..20 {
                let image = studio.after(0.001, &view).image;
                assert_near([change(&last, &image)], [0.0], 0.008);
                last = image;
            }
        }
    });
}

#[test]
fn a_ribbon_whose_particles_are_killed_ends_steadily_at_that_place() {
    let killers = [
        r#"{ "type": "plane", "normal": [-1, 0, 0], "offset": -24, "kill": true }"#,
        r#"{ "type": "bounds", "size": 48 }"#,
    ];
    let view = flat_view([72; 2]);
    in_studio(|studio| {
        for killer in killers {
            let band = format!(
                r#"{{ "emission": {{ "rate": 7 }}, "lifetime": 3, "position": [-23, 0, 0], "size": 8,
                "launch": {{ "velocity": [54, 0, 0] }}, "material": {{ "mask": "rectangle" }},
                "ribbon": {{ "to_origin": true }}, "colliders": [{killer}] }}"#
            );
            studio.shoot(&band, 2.0, &view);
            for _ in 0..20 {
                let image = studio.after(0.011, &view).image;
                let length = image.pixels().iter().map(|pixel| pixel[0]).sum::<f32>() / 8.0;
                // A segment is 7.7 long.
                assert_near([length], [46.6], 0.5);
            }
        }
    });
}
