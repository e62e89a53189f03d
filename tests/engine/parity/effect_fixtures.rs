//! Every effect in `fixtures/effects`, through parity and against its golden image.
//!
//! After a change that is meant to alter a picture, `tools/bless` writes them anew.

use std::path::Path;

use motes::headless::Device;
use motes::parity::{Comparison, Parity};
use motes::{Effect, Options, View, wgpu};

use crate::support::{device, effect, flat_view, pixel};

const FIXTURE_SIZE: [u32; 2] = [192, 128];

/// Tests run in the package's folder, or in a bundle's.
fn fixtures() -> &'static Path {
    Path::new("fixtures")
}

/// Plays an effect from its preview camera, and returns that.
pub fn play(parity: &mut Parity, effect: &Effect, seconds: f64, fps: f64, size: [u32; 2]) -> View {
    let id = parity.scene().load(effect).unwrap();
    let [eye, target] =
        [effect.preview.eye, effect.preview.target].map(|p| p.unwrap().map(|x| x as f32));
    let mut view = View::look_at(eye, target, effect.preview.fov as f32, size);
    view.lighting = effect.preview.lighting();
    parity.scene().set_camera(&view).unwrap();
    parity.scene().spawn(id, [0.0; 3]).unwrap();
    parity.play(seconds, fps, |_| {}).unwrap();
    view
}

pub fn assert_agreement(parity: &Parity, name: &str) {
    let report = parity.report();
    assert!(report.passed() && report.bit_exact && report.particles > 0, "{name}: {report}");
}

pub fn assert_golden(parity: &mut Parity, pictures: &Comparison, file: &Path) {
    let name = file.file_stem().unwrap().display();
    for (back_end, golden) in ["cpu", "gpu"].into_iter().zip(pictures.to_golden(file).unwrap()) {
        if golden.worst_region > parity.tolerance().image {
            let saved = golden.save("target/failures", &format!("{name}.{back_end}"));
            panic!("{name} is off by {} levels on the {back_end}: {saved:?}", golden.worst_region);
        }
    }
}

fn check_fixture(device: &Device, name: &str, effect: &Effect) {
    let mut parity = Parity::new(device, &Options::default()).unwrap();
    let view = play(&mut parity, effect, 4.0, 60.0, FIXTURE_SIZE);
    let pictures = parity.compare_view(&view).unwrap();
    assert_agreement(&parity, name);
    let golden = fixtures().join(format!("golden/{name}.png"));
    if std::env::var_os("MOTES_BLESS").is_some() {
        pictures.expected().save(&golden).unwrap();
    }
    assert_golden(&mut parity, &pictures, &golden);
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
        check_fixture(&device(), path.file_stem().unwrap().to_str().unwrap(), &effect);
    }
}

#[test]
fn light_beyond_what_the_compute_rasteriser_counts_passes() {
    let flash = r#"{ "emission": { "count": 20000 }, "size": 1, "color": [12, 8, 4], "material": { "blend": "additive" } }"#;
    let mut parity = Parity::new(&device(), &Options::default()).unwrap();
    let id = parity.scene().load(&effect(flash)).unwrap();
    parity.scene().spawn(id, [0.0; 3]).unwrap();
    let pictures = parity.compare_view(&flat_view([8, 8])).unwrap();
    assert!(
        parity.report().passed() && pixel(pictures.actual(), 4, 4)[0] >= 1.0,
        "{}",
        parity.report()
    );
}

/// Its pictures are drawn on half floats.
#[test]
fn a_device_with_no_optional_feature_passes_too() {
    let instance =
        wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
    let adapter = pollster::block_on(instance.request_adapter(&Default::default())).unwrap();
    let (device, queue) = pollster::block_on(adapter.request_device(&Default::default())).unwrap();
    let effect = Effect::open(fixtures().join("effects/blending.json")).unwrap();
    check_fixture(&Device::new(&device, &queue), "blending", &effect);
}
