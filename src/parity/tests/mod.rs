//! Faults are planted in the shaders, to see that the comparisons catch each and say where it is.

mod hostile;

use self::hostile::Hostile;
use super::*;
use crate::gpu::Compiler;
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

/// Makes a `Compiler::edit_source` that replaces a piece of text wherever it is.
macro_rules! replacing {
    ($old:literal, $new:literal) => {
        |source: String| source.replace($old, $new)
    };
}

/// Collisions, children, and an author's quotients, roots and sines.
const HAIL: &str = r#"{ "emitters": [{
    "name": "hail",
    "position": [0, 1.5, 0],
    "emission": { "rate": 600 },
    "shape": { "type": "sphere", "radius": 0.4 },
    "launch": { "direction": [0, -1, 0], "spread": 20, "speed": [2, 6] },
    "forces": [{ "type": "gravity" }],
    "colliders": [{ "type": "sphere", "radius": 0.5, "bounce": 0.8 }],
    "custom": { "code": "fn force(p: Particle) -> vec3f { return sin(p.position * 3.0 + p.age) / length(p.position); }" }
}, {
    "emission": { "on": "collision", "of": "hail", "count": 2 },
    "launch": { "spread": 90, "speed": 1 }
}] }"#;

fn fast() -> Options {
    Options { exact_arithmetic: false, ..Options::default() }
}

fn check(
    effect: &str,
    sort: SortKind,
    options: &Options,
    edit: impl Fn(&mut Compiler),
) -> (Report, Comparison) {
    let device = device();
    let gpu = Offscreen::with(&device, |targets| {
        let mut compiler = Compiler::new(&device, options);
        edit(&mut compiler);
        Scene::with_compiler(compiler, sort, targets, options)
    });
    let mut parity = pollster::block_on(Parity::around(gpu.unwrap())).unwrap();
    let effect = parity.scene().load(&Effect::from_json(effect).unwrap()).unwrap();
    parity.scene().spawn(effect, Spawn::default()).unwrap();
    parity.play(0.5, 60.0, |_| {}).unwrap();
    let view = View::look_at([0.0, 0.5, 6.0], [0.0, 0.5, 0.0], 45.0, [96, 96]);
    let pictures = parity.compare_view(&view).unwrap();
    (parity.report().clone(), pictures)
}

fn check_with(sort: SortKind, edit_source: fn(String) -> String) -> (Report, Comparison) {
    check(SMOKE, sort, &Options::default(), |compiler| compiler.edit_source = edit_source)
}

fn report_under(effect: &str, options: &Options, edit_module: fn(&mut naga::Module)) -> Report {
    check(effect, SortKind::Runs, options, |compiler| compiler.edit_module = edit_module).0
}

#[test]
fn a_hostile_compiler_changes_no_bit() {
    for effect in [SMOKE, HAIL] {
        let report = report_under(effect, &Options::default(), |module| Hostile::ALL.apply(module));
        assert!(report.passed() && report.bit_exact && report.particles >= 301, "{report}");
    }
}

#[test]
fn without_the_guards_it_breaks_parity_by_fusing_and_by_regrouping() {
    const UNGUARDED: Hostile = Hostile { knows_zero: true, ..Hostile::NONE };
    let edits: [fn(&mut naga::Module); 2] = [
        |module| Hostile { fuses: true, ..UNGUARDED }.apply(module),
        |module| Hostile { regroups: true, ..UNGUARDED }.apply(module),
    ];
    for edit in edits {
        let mismatch = report_under(SMOKE, &Options::default(), edit).mismatch;
        assert_eq!(mismatch.map(|it| it.check), Some(Check::SingleStep));
    }
}

#[test]
fn without_exact_arithmetic_it_stays_within_the_statistical_bounds() {
    for effect in [SMOKE, HAIL] {
        let report = report_under(effect, &fast(), |module| Hostile::ALL.apply(module));
        assert!(report.passed() && !report.bit_exact, "{report}");
    }
}

#[test]
fn the_probe_finds_that_exact_arithmetic_holds() {
    let probe = Probe::run(&device(), [97, 1]).unwrap();
    assert!(probe.keeps_exact_arithmetic, "{probe}");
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
    let flip = replacing!("+ gained * decay.first", "- gained * decay.first");
    let (report, _) = check(SMOKE, SortKind::Runs, &fast(), |compiler| compiler.edit_source = flip);
    assert_eq!(report.mismatch.map(|it| it.check), Some(Check::SingleStep));
    let mismatch = mismatch_with(flip);
    assert_eq!((mismatch.check, mismatch.step), (Check::SingleStep, 1));
    assert_eq!(mismatch.attribute, "velocity");
    assert_eq!(mismatch.particle.unwrap().to_string(), "0/smoke/0000000000");
}

#[test]
fn a_tiny_drift_is_caught_at_once_or_without_exact_arithmetic_in_the_long_run() {
    let drift = replacing!(
        "particle.position += whole.moved;",
        "particle.position += whole.moved + vec3f(select(0.0, 3e-5, job.step > 5u), 0.0, 0.0);"
    );
    assert_eq!(mismatch_with(drift).step, 6);
    let (report, _) =
        check(SMOKE, SortKind::Runs, &fast(), |compiler| compiler.edit_source = drift);
    let mismatch = report.mismatch.expect("the fault went unnoticed");
    assert_eq!((mismatch.check, mismatch.attribute.as_str()), (Check::LongRun, "position"));
}

#[test]
fn a_reversed_sort_is_caught_in_the_order_and_shows_in_the_picture() {
    let (report, pictures) =
        check_with(SortKind::Runs, replacing!("is_negative);", "is_negative) ^ 0x7fffffffu;"));
    assert_eq!(report.mismatch.unwrap().check, Check::Order);
    assert!(pictures.worst_region > 20.0);
}

#[test]
fn one_particle_that_is_never_born_is_caught() {
    let mismatch = mismatch_with(replacing!(
        "var offset = batch.first_serial",
        "if batch.first_serial + n == 123u { return; } var offset = batch.first_serial"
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
