//! A device that is lost: nothing panics, and the host goes on with a new one.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use motes::effect::Color;
use motes::headless::Headless;
use motes::wgpu::{self, TextureFormat};
use motes::{Backdrop, Effect, Error, Image, Options, Scene, Spawn, Targets};

use crate::support::host::{Host, lit_pixels};
use crate::support::{STEP, device, effect, flat_view};

fn fountain() -> Effect {
    effect(
        r#"{ "emission": { "rate": 100 }, "lifetime": 0.3, "size": 2,
             "launch": { "spread": 90, "speed": 20 }, "report": { "deaths": true } }"#,
    )
}

#[test]
fn a_scene_outlasts_its_device_and_is_built_again_on_a_new_one() {
    let (targets, view) = (Targets::new(TextureFormat::Rgba8Unorm), flat_view([16, 16]));
    let mut host = Host::new(targets.clone());
    let is_lost = Arc::new(AtomicBool::new(false));
    let flag = is_lost.clone();
    host.device.set_device_lost_callback(move |_, _| flag.store(true, Relaxed));
    let mut how = Spawn::default();
    how.seed = Some(7);
    let id = host.start(&fountain(), how.clone());
    (0..30).for_each(|_| host.scene.update(STEP).unwrap());
    let (before, canvas) = (host.render(&view), host.canvas(view.size));
    let snapshot = host.scene.snapshot();

    host.device.destroy();
    let textured = effect(
        r#"{ "emission": { "count": 50000 }, "material": { "texture": "fixtures/images/arrow.png" } }"#,
    );
    let Host { device, scene, .. } = &mut host;
    for frame in 0..20 {
        // These need new buffers, textures and pipelines.
        if frame == 2 {
            let id = scene.load(&textured).unwrap();
            scene.spawn(id, [0.0; 3]).unwrap();
            scene.add_targets(&Targets::new(TextureFormat::Rgba16Float)).unwrap();
        }
        scene.update(STEP).unwrap();
        scene.request_census();
        let mut encoder = device.create_command_encoder(&Default::default());
        scene.prepare(&mut encoder, &[view.clone(), view.clone()]).unwrap();
        scene.draw(&mut canvas.clear(&mut encoder, false), 0).unwrap();
        device.queue().submit([encoder.finish()]);
        drop(device.poll(wgpu::PollType::Poll));
    }
    assert!(is_lost.load(Relaxed));
    assert!(scene.census().is_none());
    scene.restore(&snapshot).unwrap();
    device.queue().submit([scene.prepare_commands(&[]).unwrap()]);
    drop(Scene::on_gpu(device, &targets, &Options::default()));

    how.prewarm = scene.status(id).unwrap().time;
    let mut host = Host::new(targets);
    assert!(matches!(host.scene.restore(&snapshot), Err(Error::Argument { .. })));
    host.start(&fountain(), how);
    assert!(lit_pixels(&before) > 20);
    assert!(host.render(&view) == before);
}

#[test]
fn reading_from_a_lost_device_is_an_error() {
    let (device, view) = (device(), flat_view([8, 8]));
    let mut headless = Headless::on_gpu(&device, &Options::default()).unwrap();
    let id = headless.scene().load(&fountain()).unwrap();
    headless.scene().spawn(id, [0.0; 3]).unwrap();
    device.destroy();
    let backdrop = Backdrop::from(Image::new(view.size, Color::BLACK).unwrap());
    for result in [
        headless.particles().map(drop),
        headless.render(&view, Color::BLACK).map(drop),
        headless.render_over(&view, &backdrop).map(drop),
        headless.cast_shadows(&view, &mut [1.0; 64]),
        headless.lights(&view, 4).map(drop),
    ] {
        assert!(matches!(result, Err(Error::Device(_))), "{result:?}");
    }
}
