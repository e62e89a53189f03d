//! Compiling effects apart from their scene.

use motes::effect::Color;
use motes::wgpu::{self, TextureFormat};
use motes::{Effect, Error, Image, Options, Scene, Targets};

use crate::support::host::{Host, lit_pixels, square};
use crate::support::*;

#[test]
fn effects_are_compiled_on_other_threads_while_the_scene_plays() {
    let mut host = Host::new(Targets::new(TextureFormat::Rgba8Unorm));
    host.start(&square(2.0, [1.0; 4], "alpha"), [-10.0, 0.0, 0.0]);
    let emitters = [
        r#"{ "size": 4, "sprite": { "aspect": 2 }, "custom": { "code": "fn force(p: Particle) -> vec3f { return vec3f(1.0); }" } }"#,
        r#"{ "size": 4, "material": { "texture": "fixtures/images/arrow.png" } }"#,
    ];
    let threads = emitters.map(|emitter| {
        let loader = host.scene.loader();
        std::thread::spawn(move || loader.compile(&effect(emitter)))
    });
    while !threads.iter().all(|thread| thread.is_finished()) {
        // New tables make the scene let go of what it has no use for.
        let other = host.scene.load(&Effect::default()).unwrap();
        host.scene.unload(other).unwrap();
        assert_eq!(lit_pixels(&host.render(&flat_view([32, 16]))), 4);
    }
    for (thread, x) in threads.into_iter().zip([0.0, 8.0]) {
        let before = lit_pixels(&host.render(&flat_view([32, 16])));
        let id = host.scene.add(&thread.join().unwrap().unwrap()).unwrap();
        host.scene.spawn(id, [x, 0.0, 0.0]).unwrap();
        assert!(lit_pixels(&host.render(&flat_view([32, 16]))) > before);
    }
}

#[test]
fn a_compiled_effect_is_for_its_own_scene() {
    let [mut own, mut other] = [(); 2].map(|()| Scene::on_cpu(&Options::default()).unwrap());
    let compiled = own.loader().compile(&effect("{}")).unwrap();
    let id = other.load(&effect("{}")).unwrap();
    assert!(other.add(&compiled).is_err() && other.replace_with(id, &compiled).is_err());
    assert_ne!(own.add(&compiled).unwrap(), own.add(&compiled).unwrap());
    let missing = effect(r#"{ "material": { "texture": "missing.png" } }"#);
    assert!(matches!(own.loader().compile(&missing), Err(Error::Effect(_))));
}

#[test]
fn replacing_with_the_same_effect_takes_up_a_file_that_has_changed() {
    let folder = tempfile::tempdir().unwrap();
    let mut textured =
        effect(r#"{ "emission": { "count": 1 }, "size": 8, "material": { "texture": "a.png" } }"#);
    textured.assets.set_directory(folder.path());
    let paint = |color| {
        std::fs::write(
            folder.path().join("a.png"),
            Image::new([2, 2], Color(color)).unwrap().to_png(),
        )
        .unwrap()
    };
    let mut player = on_cpu(&Options::default());
    paint([1.0; 4]);
    let id = player.scene().load(&textured).unwrap();
    player.scene().spawn(id, [0.0; 3]).unwrap();
    for color in [[1.0, 0.0, 0.0, 1.0], [0.0, 1.0, 0.0, 1.0], [0.0, 1.0, 0.0, 1.0]] {
        paint(color);
        player.scene().replace(id, &textured).unwrap();
        assert_near(
            pixel(&player.render(&flat_view([16, 16])), 8, 8),
            color.map(|it| it as f32),
            1e-3,
        );
    }
}

#[test]
fn pipelines_are_made_with_the_hosts_cache() {
    let adapter =
        pollster::block_on(wgpu::Instance::default().request_adapter(&Default::default())).unwrap();
    let open =
        |required_features| {
            pollster::block_on(adapter.request_device(&wgpu::DeviceDescriptor {
                required_features,
                ..Default::default()
            }))
            .unwrap()
        };
    let [(device, _queue), (other, _other_queue)] = [wgpu::Features::PIPELINE_CACHE; 2].map(open);
    let descriptor = wgpu::PipelineCacheDescriptor { label: None, data: None, fallback: true };
    let mut options = Options::default();
    // SAFETY: The cache is given no data.
    options.pipeline_cache = Some(unsafe { device.create_pipeline_cache(&descriptor) });
    let targets = Targets::new(TextureFormat::Rgba8Unorm);
    Scene::on_gpu(&device, &targets, &options).unwrap().load(&effect("{}")).unwrap();
    // wgpu can only object to another device's cache if that reaches it.
    assert!(Scene::on_gpu(&other, &targets, &options).is_err());
}
