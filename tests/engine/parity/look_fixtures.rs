//! Each effect in `fixtures/looks` on a small stage, through parity and against its golden image.
//!
//! With `MOTES_BLESS=1`, as `tools/bless` sets it, the golden images are written anew.

use motes::headless::Headless;
use motes::parity::Parity;
use motes::{Effect, Fog, Light, Options, Shadow, View};

use crate::support::device;
use crate::support::ray_cast::floor_and_pillar;

const SECONDS: f64 = 0.99;

fn shadow_map(effect: &Effect, from: &View) -> Vec<f32> {
    let mut reference = Headless::on_cpu(&Options::default()).unwrap();
    let id = reference.scene().load(effect).unwrap();
    reference.scene().spawn(id, [0.0; 3]).unwrap();
    reference.play(SECONDS, 60.0, |_| {}).unwrap();
    let mut map = vec![1.0; (from.size[0] * from.size[1]) as usize];
    reference.cast_shadows(from, &mut map).unwrap();
    map
}

fn check(name: &str, adjust: impl FnOnce(&mut View)) {
    let effect = Effect::open(format!("fixtures/looks/{name}.json")).unwrap();
    assert_eq!(Effect::from_json(&effect.to_json()).unwrap().emitters, effect.emitters);

    let mut view = View::look_at([0.0, 3.2, 7.5], [0.0, 1.5, 0.0], 35.0, [192, 128]);
    view.lighting = effect.preview.lighting();
    adjust(&mut view);
    let mut backdrop = floor_and_pillar(&view);
    if effect.emitters.iter().any(|emitter| emitter.material.casts_shadows) {
        let mut from =
            View::look_at(effect.preview.sun.map(|x| -2.0 * x as f32), [0.0; 3], 1.0, [128; 2]);
        from.projection =
            glam::camera::rh::proj::directx::orthographic(-4.0, 4.0, -4.0, 4.0, 0.0, 16.0)
                .to_cols_array()
                .into();
        let mut shadow = Shadow::new(0, &from);
        shadow.bias = 0.015;
        (view.lighting.shadow, backdrop.shadow_map) =
            (Some(shadow), Some(shadow_map(&effect, &from)));
    }

    let mut parity = Parity::new(&device(), &Options::default()).unwrap();
    let id = parity.scene().load(&effect).unwrap();
    parity.scene().spawn(id, [0.0; 3]).unwrap();
    parity.play(SECONDS, 10.0, |_| {}).unwrap();
    let pictures = parity.compare_view_over(&view, &backdrop).unwrap();
    let report = parity.report().clone();
    assert!(
        report.passed() && report.uncompared.is_empty(),
        "{report}: {:?}",
        pictures.save("target/failures", name)
    );

    let path = format!("fixtures/golden/looks/{name}.png");
    if std::env::var_os("MOTES_BLESS").is_some() {
        pictures.expected().save(&path).unwrap();
    }
    for (back_end, golden) in ["cpu", "gpu"].into_iter().zip(pictures.to_golden(path).unwrap()) {
        if golden.worst_region > parity.tolerance().image {
            let saved = golden.save("target/failures", &format!("{name}.{back_end}"));
            panic!("off by {} levels on the {back_end}: {saved:?}", golden.worst_region);
        }
    }
}

macro_rules! looks {
    ($($name:ident $(= $adjust:expr)?,)*) => {$(
        #[test]
        fn $name() {
            check(stringify!($name), |_view| { $($adjust(_view))? });
        }
    )*};
}

looks! {
    blending,
    decals,
    facing,
    fill_budget = |view: &mut View| view.fill_budget = Some(0.5),
    flipbooks,
    fog = |view: &mut View| view.fog = Some(Fog::exponential([0.02, 0.03, 0.06], 0.16)),
    fragment,
    ground,
    half_resolution,
    light = |view: &mut View| view.lighting.lights.push(Light::point([-1.6, 1.6, 0.8], [0.0, 0.5, 1.5], 3.0)),
    lightning,
    layers,
masks,
    meshes,
    mesh_shapes,
mipmaps,
    order,
refraction,
    ribbons,
    shadows,
    shaping,
    six_way,
soft,
    trails,
tubes,
    visibility,
}
