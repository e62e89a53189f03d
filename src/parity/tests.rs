//! Faults are planted in the shaders, to see that the comparisons catch each and say where it is.

use super::*;
use crate::gpu::Context;
use crate::gpu::sort::SortKind;
use crate::testing::device;
use crate::{Effect, Image, Spawn};

const SMOKE: &str = r#"{ "emitters": [{
    "name": "smoke",
    "emission": { "rate": 600 },
    "shape": { "type": "sphere" },
    "launch": { "spread": 40, "speed": 2 },
    "forces": [{ "type": "turbulence", "strength": 4 }, { "type": "drag", "rate": 1 }],
    "size": 0.3,
    "color": [[1, 0, 0, 0.8], [0, 0, 1, 0.8]]
}] }"#;

/// Makes a `Context::edit_source` that replaces a piece of text wherever it is.
macro_rules! replacing {
    ($old:literal, $new:literal) => {
        |source| source.replace($old, $new)
    };
}

fn check_with(sort: SortKind, edit_source: fn(String) -> String) -> (Report, Comparison) {
    let device = device();
    let gpu = Offscreen::with(&device, |targets| {
        let mut context = Context::new(&device);
        context.edit_source = edit_source;
        Scene::with_context(context, sort, targets, &Options::default())
    });
    let mut parity = Parity::around(gpu.unwrap());
    let effect = parity.scene().load(&Effect::from_json(SMOKE).unwrap()).unwrap();
    parity.scene().spawn(effect, Spawn::default()).unwrap();
    parity.play(0.5, 60.0, |_| {}).unwrap();
    let view = View::look_at([0.0, 0.5, 6.0], [0.0, 0.5, 0.0], 45.0, [96, 96]);
    let pictures = parity.compare_view(&view).unwrap();
    (parity.report().clone(), pictures)
}

#[track_caller]
fn mismatch_with(edit_source: fn(String) -> String) -> Mismatch {
    check_with(SortKind::Runs, edit_source).0.mismatch.expect("the fault went unnoticed")
}

#[test]
fn untouched_shaders_pass_with_either_sort() {
    for sort in [SortKind::Runs, SortKind::Tiles] {
        let (report, _) = check_with(sort, |source| source);
        assert!(report.passed(), "{report}");
        assert_eq!((report.steps, report.particles), (30, 301));
    }
}

#[test]
fn a_flipped_sign_is_caught_in_the_first_step_that_it_acts_in() {
    let mismatch = mismatch_with(replacing!("+ gained * decay.first", "- gained * decay.first"));
    assert_eq!((mismatch.check, mismatch.step), (Check::SingleStep, 1));
    assert_eq!(mismatch.attribute, "velocity");
    assert_eq!(mismatch.particle.unwrap().to_string(), "0/smoke/0000000000");
}

#[test]
fn a_drift_too_small_for_one_step_is_caught_in_the_long_run() {
    let mismatch = mismatch_with(replacing!(
        "particle.position += whole.moved;",
        "particle.position += whole.moved + vec3f(select(0.0, 3e-5, job.step > 5u), 0.0, 0.0);"
    ));
    assert_eq!((mismatch.check, mismatch.attribute.as_str()), (Check::LongRun, "position"));
}

#[test]
fn a_reversed_sort_is_caught_in_the_order_and_shows_in_the_picture() {
    let (report, pictures) =
        check_with(SortKind::Runs, replacing!("(key >> sort.shift)", "(~key >> sort.shift)"));
    assert_eq!(report.mismatch.unwrap().check, Check::Order);
    assert!(pictures.worst_region > 20.0);
}

#[test]
fn one_particle_that_is_never_born_is_caught() {
    let mismatch = mismatch_with(replacing!(
        "let offset = batch.first_serial",
        "if batch.first_serial + n == 123u { return; } let offset = batch.first_serial"
    ));
    assert_eq!((mismatch.step, mismatch.attribute.as_str()), (13, "alive"));
    assert_eq!(mismatch.particle.unwrap().serial, 123);
}

#[test]
fn one_particle_that_is_not_drawn_is_caught() {
    let mismatch = mismatch_with(replacing!(
        "if seen.is_seen {",
        "if seen.is_seen && index * 64u + lane != 70u {"
    ));
    assert_eq!((mismatch.check, mismatch.attribute.as_str()), (Check::Sprites, "drawn"));
    assert_eq!(mismatch.particle.unwrap().serial, 70);
}

#[test]
fn a_wrong_mask_is_caught_in_the_picture() {
    assert_eq!(mismatch_with(replacing!("soft * soft, mask", "soft, mask")).check, Check::Image);
}

#[test]
fn one_missing_pixel_in_a_large_picture_is_over_the_tolerance() {
    let dark = Image::new([512, 512], Color::BLACK).unwrap();
    let mut spark = dark.clone();
    spark.pixels_mut()[300 * 512 + 200] = [1.0; 4];
    let comparison = Comparison::new(spark, dark).unwrap();
    assert!((comparison.worst_region - 255.0 / 16.0).abs() < 1e-3);
    assert_eq!(comparison.at, [197, 297]);
    assert_eq!(comparison.difference().pixels()[300 * 512 + 200], [1.0; 4]);
}
