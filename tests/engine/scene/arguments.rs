//! Bad arguments give typed errors and change nothing.

use std::fmt::Debug;

use motes::effect::{Color, Emitter};
use motes::wgpu::{self, TextureFormat::*, TextureUsages};
use motes::{Controls, Effect, Error, Image, Matrix, Options, Scene, Side, Spawn, Split};
use motes::{Targets, View};

use crate::support::host::{Host, lit_pixels, square, texture};
use crate::support::{device, effect, flat_view, on_both, on_both_with};

const NAN: f32 = f32::NAN;

#[track_caller]
fn assert_refused<T: Debug>(result: Result<T, Error>, argument: &str) {
    let is_refused = matches!(&result, Err(Error::Argument { name, .. }) if *name == argument);
    assert!(is_refused, "expected `{argument}` to be refused, but got {result:?}");
}

#[track_caller]
fn assert_over_limit<T: Debug>(result: Result<T, Error>) {
    assert!(matches!(result, Err(Error::Limit(_))), "{result:?}");
}

fn changed<T>(mut value: T, change: impl FnOnce(&mut T)) -> T {
    change(&mut value);
    value
}

#[test]
fn bad_options_are_refused() {
    let with = |change: fn(&mut Options)| Scene::on_cpu(&changed(Options::default(), change));
    assert_refused(with(|options| options.step_rate = 0), "step rate");
    assert_refused(with(|options| options.step_rate = u32::MAX), "step rate");
    assert_refused(with(|options| options.max_frame_time = 0.0), "longest frame time");
    assert_refused(with(|options| options.max_frame_time = f64::NAN), "longest frame time");
    assert_over_limit(with(|options| options.max_particles = Some(u32::MAX)));

    let beyond_the_device = changed(Options::default(), |o| o.max_particles = Some(20_000_000));
    assert_over_limit(Scene::on_gpu(&device(), &Targets::new(Rgba8Unorm), &beyond_the_device));
}

#[test]
fn bad_commands_are_refused_and_change_nothing() {
    on_both(|player| {
        let scatter =
            effect(r#"{ "shape": { "type": "box" }, "forces": [{ "type": "gravity" }] }"#);
        let scatter = player.scene().load(&scatter).unwrap();
        let id = player.scene().spawn(scatter, [0.0; 3]).unwrap();
        player.play(0.3);
        let snapshot = player.scene().snapshot();
        player.play(0.3);
        let expected = player.particles();

        let scene = player.scene();
        scene.restore(&snapshot).unwrap();
        for seconds in [f64::NAN, -1.0, f64::NEG_INFINITY] {
            assert_refused(scene.update(seconds), "frame time");
            assert_refused(scene.seek(id, seconds), "seek time");
            let how = changed(Spawn::default(), |how| how.prewarm = seconds);
            assert_refused(scene.spawn(scatter, how), "prewarm");
        }
        assert_refused(scene.seek(id, 1e300), "seek time");
        let by_rows = changed(Matrix::IDENTITY, |matrix| matrix.0[0][3] = 5.0);
        for transform in [[NAN; 3].into(), [f32::MAX; 3].into(), [0.0; 16].into(), by_rows] {
            assert_refused(scene.spawn(scatter, transform), "transform");
            assert_refused(scene.move_to(id, transform), "transform");
            assert_refused(scene.teleport(id, transform), "transform");
        }
        let huge = changed(Matrix::IDENTITY, |matrix| matrix.0[1][1] = 1e9);
        assert_refused(scene.move_to(id, huge), "transform's scale");
        let mut refuse = |name, change: fn(&mut Controls)| {
            assert_refused(
                scene.adjust(id, |c| *c = changed(changed(*c, change), |c| c.paused = true)),
                name,
            );
            let how = changed(Spawn::default(), |how| change(&mut how.controls));
            assert_refused(scene.spawn(scatter, how), name);
        };
        refuse("time scale", |controls| controls.time_scale = -1.0);
        refuse("tint", |controls| controls.tint[3] = NAN);
        refuse("size multiplier", |controls| controls.size = -1.0);
        refuse("speed multiplier", |controls| controls.speed = f32::INFINITY);
        refuse("rate multiplier", |controls| controls.rate = 1e30);
        refuse("target", |controls| controls.target[1] = NAN);
        assert_refused(scene.burst(id, u32::MAX), "burst count");
        assert_refused(scene.set_gravity([0.0, NAN, 0.0]), "gravity");
        assert_refused(scene.set_wind([1e30; 3]), "wind");
        assert_refused(scene.shift_origin([f64::INFINITY; 3]), "origin");
        assert_refused(scene.fire(scatter, [0.0; 3]), "effect");
        let negative = Effect::default().emitter(Emitter::default().lifetime(-1.0));
        let missing = effect(r#"{ "forces": [{ "type": "field", "file": "missing.fga" }] }"#);
        for bad in [negative, missing] {
            assert!(matches!(scene.load(&bad), Err(Error::Effect(_))));
            assert!(matches!(scene.replace(scatter, &bad), Err(Error::Effect(_))));
        }

        player.play(0.3);
        assert_eq!((expected.len(), player.particles()), (7, expected));
    });
}

#[test]
fn requests_that_would_stall_the_host_are_refused() {
    let mut scene = Scene::on_cpu(&Options::default()).unwrap();
    let lasting = scene.load(&effect(r#"{ "lifetime": 1e7 }"#)).unwrap();
    assert_over_limit(scene.spawn(lasting, changed(Spawn::default(), |how| how.prewarm = 1e7)));

    let rapid = scene.load(&effect(r#"{ "emission": { "count": 1, "period": 0.001 } }"#)).unwrap();
    let id = scene.spawn(rapid, [0.0; 3]).unwrap();
    assert_over_limit(scene.seek(id, 1e7));
    assert_over_limit((0..20_000).try_for_each(|_| scene.burst(id, 1)));
    assert_over_limit((0..200_000).try_for_each(|_| scene.spawn(rapid, [0.0; 3]).map(drop)));
}

#[test]
fn the_greatest_values_allowed_stay_within_the_budget() {
    let flood = effect(
        r#"{ "emission": { "rate": 1e8 }, "launch": { "speed": 1e6 }, "size": 1e7 },
           { "emission": { "count": 1e8, "period": 0.001, "max_count": 10 } }"#,
    );
    for budget in [0, 128] {
        let options = changed(Options::default(), |options| options.max_particles = Some(budget));
        on_both_with(&options, |player| {
            let mut how = Spawn::from([1e11; 3]);
            (how.controls.rate, how.controls.speed, how.controls.size) = (1e4, 1e4, 1e4);
            let id = player.start_as(&flood, how);
            player.scene().burst(id, 100_000_000).unwrap();
            player.scene().update(f64::INFINITY).unwrap();
            let alive = player.particles().len() as u32;
            assert!((budget / 2..=budget).contains(&alive), "{alive} are alive");
            assert!(player.scene().status(id).unwrap().lost > 100_000_000);
            assert_eq!(lit_pixels(&player.render(&flat_view([4, 4]))), 0);
        });
    }
}

#[test]
fn bad_targets_are_refused() {
    let mut host = Host::new(Targets::new(Rgba8Unorm));
    let good = || Targets::new(Rgba8Unorm);
    let others = |formats| changed(good(), |targets| targets.other_colors = formats);
    for targets in [
        Targets::new(Rgba8Uint),
        Targets::new(Depth32Float),
        Targets::new(Bc1RgbaUnorm),
        good().depth(Rgba8Unorm),
        good().depth(Stencil8),
        good().depth(Depth32FloatStencil8),
        good().samples(0),
        good().samples(3),
        good().samples(64),
        others(vec![Some(Depth32Float)]),
        others(vec![Some(Rgba8Unorm); 40]),
    ] {
        assert_refused(host.scene.add_targets(&targets), "targets");
    }
    assert_eq!(host.scene.add_targets(&good()).unwrap(), Default::default());
}

#[test]
fn bad_views_are_refused_and_the_steps_are_kept_for_the_next_prepare() {
    let mut host = Host::new(Targets::new(Rgba8UnormSrgb).depth(Depth32Float));
    host.start(&square(4.0, [1.0; 4], "alpha"), [0.0; 3]);
    host.scene.update(0.1).unwrap();
    let depth = |format, usage| Some(texture(&host.device, format, [8, 8], 1, usage));
    let sampled = TextureUsages::TEXTURE_BINDING;
    let mut other = Scene::on_gpu(&host.device, &host.targets, &Options::default()).unwrap();
    let foreign = other.add_targets(&Targets::new(Rgba8Unorm)).unwrap();

    let with = |change: &dyn Fn(&mut View)| changed(flat_view([8, 8]), change);
    let views = [
        ("view size", with(&|view| view.size = [8, u32::MAX])),
        ("view matrix", with(&|view| view.view.0[0][0] = 0.0)),
        ("view matrix", View::look_at([0.0; 3], [0.0; 3], 45.0, [8, 8])),
        ("projection", View::look_at([1.0; 3], [0.0; 3], 0.0, [8, 8])),
        ("projection", with(&|view| view.projection = [0.0; 16].into())),
        ("projection", with(&|view| view.projection.0[0][1] = 1.0)),
        ("split depth", with(&|view| view.split = Some(Split::Depth(NAN)))),
        ("split plane", with(&|v| v.split = Some(Split::Plane { normal: [0.0; 3], offset: 1.0 }))),
        ("view", with(&|view| view.encode_srgb = true)),
        ("view's targets", with(&|view| view.targets = foreign)),
        ("view's depth", with(&|view| view.depth = depth(Rgba8Unorm, sampled))),
        ("view's depth", with(&|view| view.depth = depth(Depth32Float, TextureUsages::empty()))),
        (
            "view's depth",
            with(&|v| (v.depth, v.origin) = (depth(Depth32Float, sampled), [u32::MAX, 0])),
        ),
    ];
    for (name, view) in views {
        assert_refused(host.scene.prepare_commands(&[flat_view([8, 8]), view]), name);
    }
    assert_over_limit(host.scene.prepare_commands(&vec![flat_view([8, 8]); 65]));

    let canvas = host.canvas([8, 8]);
    host.submit(|scene, encoder| {
        assert_refused(scene.draw(&mut canvas.clear(encoder, false), 0), "view");
    });
    assert_eq!(lit_pixels(&host.render(&flat_view([8, 8]))), 16);
}

#[test]
fn the_reference_refuses_an_image_or_depth_of_another_size() {
    let mut scene = Scene::on_cpu(&Options::default()).unwrap();
    let mut backdrop = motes::Backdrop::from(Image::new([8, 8], Color::BLACK).unwrap());
    assert_refused(scene.rasterize(&flat_view([8, 9]), Side::Both, &mut backdrop), "backdrop");
    backdrop.depth = Some(vec![1.0; 63]);
    assert_refused(scene.rasterize(&flat_view([8, 8]), Side::Both, &mut backdrop), "backdrop");
}

#[test]
fn a_device_below_the_default_limits_is_refused() {
    let instance =
        wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
    let adapter = pollster::block_on(instance.request_adapter(&Default::default())).unwrap();
    for (required_limits, lack) in [
        (wgpu::Limits::downlevel_webgl2_defaults(), "no compute shaders"),
        (wgpu::Limits::downlevel_defaults(), "max_storage_buffers_per_shader_stage is 4"),
    ] {
        let descriptor = wgpu::DeviceDescriptor { required_limits, ..Default::default() };
        let (device, _queue) = pollster::block_on(adapter.request_device(&descriptor)).unwrap();
        let result = Scene::on_gpu(&device, &Targets::new(Rgba8Unorm), &Options::default());
        assert!(
            matches!(&result, Err(Error::Unsupported(why)) if why.contains(lack)),
            "{result:?}"
        );
    }
}
