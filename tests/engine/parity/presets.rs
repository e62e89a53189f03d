//! Every preset, through parity and against its golden image.
//!
//! With `MOTES_BLESS=1`, as `tools/bless` sets it, the golden images are written anew.

use std::path::PathBuf;

use glam::Vec3;
use motes::effect::Quality;
use motes::headless::Headless;
use motes::parity::Parity;
use motes::{Backdrop, Effect, Image, Options, View};

use super::effect_fixtures::{assert_agreement, assert_golden, play};
use crate::support::ray_cast::traced;
use crate::support::{Player, STEP, assert_near, device};

const SIZE: [u32; 2] = [192, 128];
/// Any smaller, and a pixel of the vortex has more faint layers than half floats can add up.
const VORTEX_SIZE: [u32; 2] = [384, 256];
/// Every step is taken whatever this is. It only says how often all particles are read back.
const FPS: f64 = 10.0;

fn preset(name: &str) -> Effect {
    Effect::preset(name).expect(name)
}

/// Its background, and a floor with depth for decals and soft particles if it has a ground.
fn backdrop(effect: &Effect, view: &View) -> Backdrop {
    let Some(ground) = &effect.preview.ground else {
        return Image::new(view.size, effect.preview.background).unwrap().into();
    };
    traced(view, |start, ray| {
        let distance = (ground.height as f32 - start.y) / ray.y;
        (0.0..30.0).contains(&distance).then_some((distance, Vec3::splat(0.03)))
    })
}

fn check(parity: &mut Parity, name: &str, effect: &Effect, size: [u32; 2]) {
    let empty = parity.scene().snapshot();
    let view = play(parity, effect, effect.preview.time.expect(name), FPS, size);
    let backdrop = backdrop(effect, &view);
    let pictures = parity.compare_view_over(&view, &backdrop).unwrap();
    assert_agreement(parity, name);
    let changed = pictures.expected().pixels().iter().zip(backdrop.color.pixels());
    assert!(changed.filter(|(with, without)| with != without).count() > 500, "{name} is unseen");

    let golden = PathBuf::from(format!("fixtures/golden/presets/{name}.png"));
    if std::env::var_os("MOTES_BLESS").is_some() {
        pictures.expected().save(&golden).unwrap();
    }
    assert_golden(parity, &pictures, &golden);
    parity.scene().restore(&empty).unwrap();
}

/// The emitters of many presets in one effect.
fn all_in_one(names: &[&str]) -> Effect {
    let mut all = Effect::default();
    for name in names {
        for (file, content) in Effect::preset_files(name).unwrap() {
            all.assets.insert(file, content);
        }
        let Effect { parameters, curves, gradients, emitters, .. } = preset(name);
        all.parameters.extend(parameters);
        all.curves.extend(curves);
        all.gradients.extend(gradients);
        for mut emitter in emitters {
            emitter.extends = Default::default();
            emitter.name.insert_str(0, name);
            if emitter.emission.on.is_some() {
                emitter.emission.of.insert_str(0, name);
            }
            all.emitters.push(emitter);
        }
    }
    all
}

#[test]
fn each_passes_parity_and_matches_its_golden_image() {
    let names: Vec<_> = Effect::preset_names().filter(|&name| name != "vortex").collect();
    let device = device();
    let mut parity = Parity::new(&device, &Options::default()).unwrap();
    // Pipelines that have the material flags of all presets are compiled once, not for each.
    parity.scene().load(&all_in_one(&names)).unwrap();
    for name in names {
        let quality = if ["galaxy", "snow"].contains(&name) { Quality::Low } else { Quality::High };
        check(&mut parity, name, &preset(name).at_quality(quality).unwrap(), SIZE);
    }
}

#[test]
fn so_does_the_vortex_in_its_first_second() {
    let (device, mut vortex) = (device(), preset("vortex").at_quality(Quality::Medium).unwrap());
    vortex.preview.time = Some(1.0);
    let mut parity = Parity::new(&device, &Options::default()).unwrap();
    check(&mut parity, "vortex", &vortex, VORTEX_SIZE);
}

#[test]
fn the_vortex_holds_half_a_million_particles() {
    let emitters = preset("vortex").emitters;
    let alive = emitters.iter().map(|emitter| {
        emitter.emission.rate.as_ref().unwrap().range[0] * emitter.lifetime.range[0]
    });
    assert_eq!(alive.sum::<f64>(), 500_000.0);
}

#[test]
fn the_galaxy_has_a_million_stars() {
    let mut player = Player(Headless::on_cpu(&Options::default()).unwrap());
    let particles = player.run(&preset("galaxy"), STEP);
    let is_gas = |emitter: &str| emitter.ends_with("nebulae") || emitter.ends_with("dust");
    let stars = particles.iter().filter(|particle| !is_gas(&particle.id.emitter));
    assert_eq!(stars.count(), 1_000_000);
}

#[test]
fn the_explosion_s_rubble_comes_to_rest_on_the_ground() {
    let mut explosion = preset("explosion");
    explosion.emitters.retain(|emitter| emitter.mesh.is_some());
    let mut player = Player(Headless::on_cpu(&Options::default()).unwrap());
    player.start(&explosion);
    player.play(4.4);
    let before = player.particles();
    player.play(0.1);
    assert_eq!(before.len(), 50);
    for (before, after) in before.iter().zip(player.particles()) {
        assert!(after.position[1] < after.size / 2.0, "{after:?}");
        assert_near(after.position, before.position, 1e-3);
        assert_near(after.orientation, before.orientation, 1e-2);
    }
}

#[test]
fn each_is_described_in_the_gallery_as_in_its_file() {
    let page = std::fs::read_to_string("docs/gallery.md").unwrap();
    for name in Effect::preset_names() {
        let comment = preset(name).comment;
        let row = format!("[`{name}`](../fixtures/presets/{name}.json) | {comment} |");
        assert!(!comment.is_empty() && page.contains(&row), "docs/gallery.md lacks {row}");
    }
}
