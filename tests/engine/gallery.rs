//! Every effect in `fixtures/effects`, through parity and against its golden image.
//!
//! After a change that is meant to alter a picture, `tools/bless` writes them anew.

use std::path::Path;

use motes::parity::Parity;
use motes::{Effect, Options, View, wgpu};

use crate::support::device;

const FIXTURE_SIZE: [u32; 2] = [192, 128];
/// Presets are dense. Any smaller, and a pixel has more faint layers than half floats can add up.
const PRESET_SIZE: [u32; 2] = [384, 256];

/// Tests run in the package's folder, or in a bundle's.
fn fixtures() -> &'static Path {
    Path::new("fixtures")
}

fn check(device: &wgpu::Device, name: &str, effect: &Effect, seconds: f64, size: [u32; 2]) {
    let mut parity = Parity::new(device, &Options::default()).unwrap();
    let id = parity.scene().load(effect).unwrap();
    let [eye, target] =
        [effect.preview.eye, effect.preview.target].map(|p| p.unwrap().map(|x| x as f32));
    let mut view = View::look_at(eye, target, effect.preview.fov as f32, size);
    view.lighting = effect.preview.lighting();
    parity.scene().set_camera(&view).unwrap();
    parity.scene().spawn(id, [0.0; 3]).unwrap();
    parity.play(seconds, 60.0, |_| {}).unwrap();
    let pictures = parity.compare_view(&view).unwrap();
    let report = parity.report().clone();
    assert!(report.passed() && report.particles > 0, "{name}: {report}");
    let adapter = device.adapter_info();
    if adapter.device_type == wgpu::DeviceType::Cpu && adapter.backend == wgpu::Backend::Vulkan {
        assert!(report.bit_exact, "{name}: {report}");
    }
    let goldens = pictures.to_golden(fixtures().join(format!("golden/{name}.png"))).unwrap();
    for (back_end, golden) in ["cpu", "gpu"].into_iter().zip(goldens) {
        if golden.worst_region > parity.tolerance().image {
            let saved = golden.save("target/failures", &format!("{name}.{back_end}"));
            panic!("{name} is off by {} levels on the {back_end}: {saved:?}", golden.worst_region);
        }
    }
}

#[test]
fn each_fixture_survives_saving_passes_parity_and_matches_its_golden_image() {
    let files =
        std::fs::read_dir(fixtures().join("effects")).unwrap().map(|file| file.unwrap().path());
    let effects: Vec<_> =
        files.filter(|path| path.extension().is_some_and(|e| e == "json")).collect();
    assert!(!effects.is_empty());
    for path in effects {
        let effect = Effect::open(&path).unwrap();
        assert_eq!(Effect::from_json(&effect.to_json()).unwrap().emitters, effect.emitters);
        check(&device(), path.file_stem().unwrap().to_str().unwrap(), &effect, 4.0, FIXTURE_SIZE);
    }
}

/// Its pictures are drawn on half floats.
#[test]
fn a_device_with_no_optional_feature_passes_too() {
    let instance =
        wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
    let adapter = pollster::block_on(instance.request_adapter(&Default::default())).unwrap();
    let (device, _queue) = pollster::block_on(adapter.request_device(&Default::default())).unwrap();
    let effect = Effect::open(fixtures().join("effects/blending.json")).unwrap();
    check(&device, "blending", &effect, 4.0, FIXTURE_SIZE);
}

#[test]
fn the_vortex_holds_half_a_million_particles() {
    let emitters = Effect::preset("vortex").unwrap().emitters;
    let alive = emitters.iter().map(|emitter| {
        emitter.emission.rate.as_ref().unwrap().range[0] * emitter.lifetime.range[0]
    });
    assert_eq!(alive.sum::<f64>(), 500_000.0);
}

#[test]
fn each_preset_passes_parity_and_matches_its_golden_image() {
    for name in Effect::preset_names() {
        check(&device(), name, &Effect::preset(name).unwrap(), 1.0, PRESET_SIZE);
    }
}
