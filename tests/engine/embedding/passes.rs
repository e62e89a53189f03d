//! The host's targets, passes and encoders.

use motes::wgpu::TextureFormat::{self, *};
use motes::{Rasterizer, Targets};

use crate::support::host::{Canvas, Host, Wall, lit_pixels, square};
use crate::support::{assert_near, flat_view, pixel};

const RED: [f32; 4] = [1.0, 0.0, 0.0, 1.0];
const GREEN: [f32; 4] = [0.0, 1.0, 0.0, 1.0];
const BLUE: [f32; 4] = [0.0, 0.0, 1.0, 1.0];

/// Has the host draw to other targets from now on, and returns a view of them.
fn retarget(host: &mut Host, targets: Targets, size: [u32; 2]) -> motes::View {
    println!("{targets:?}");
    let mut view = flat_view(size);
    view.targets = host.scene.add_targets(&targets).unwrap();
    host.targets = targets;
    view
}

#[test]
fn half_grey_at_half_alpha_gives_the_known_value_in_every_format() {
    let mut host = Host::new(Targets::new(Rgba8Unorm));
    host.start(&square(2.0, [0.5; 4], "alpha"), [-1.0, 0.0, 0.0]);
    host.start(&square(2.0, RED, "alpha"), [1.0, 0.0, 0.0]);
    // sRGB encodes 0.25 as 0.5371 and 0.5 as 0.7354.
    for (format, encode_srgb, grey) in [
        (Rgba8Unorm, false, 0.25),
        (Bgra8Unorm, false, 0.25),
        (Rgba16Float, false, 0.25),
        (Rgba8UnormSrgb, false, 0.5371),
        (Bgra8UnormSrgb, false, 0.5371),
        (Rgba8Unorm, true, 0.7354 / 2.0),
        (Bgra8Unorm, true, 0.7354 / 2.0),
    ] {
        let mut view = retarget(&mut host, Targets::new(format), [4, 2]);
        view.encode_srgb = encode_srgb;
        let image = host.render(&view);
        assert_near(pixel(&image, 0, 0), [grey, grey, grey, 1.0], 1.0 / 255.0);
        assert_eq!(pixel(&image, 3, 0), RED);
    }
}

#[test]
fn emissive_colour_survives_on_a_float_target() {
    let mut host = Host::new(Targets::new(Rgba16Float));
    host.start(&square(2.0, [5.0, 2.0, 1.0, 1.0], "alpha"), [-1.0, 0.0, 0.0]);
    host.start(&square(2.0, [5.0, 2.0, 1.0, 1.0], "additive"), [1.0, 0.0, 0.0]);
    let mut view = flat_view([4, 2]);
    for rasterizer in [Rasterizer::Quads, Rasterizer::Compute] {
        view.rasterizer = rasterizer;
        assert_eq!(host.render(&view).pixels(), [[5.0, 2.0, 1.0, 1.0]; 8]);
    }
}

#[test]
fn extra_colour_targets_are_left_untouched() {
    let mut targets = Targets::new(Rgba8Unorm);
    // The gap comes last, because wgpu's GL back end miscounts the attachments after one.
    targets.other_colors = vec![Some(Rgba16Float), Some(Rgba8Unorm), None];
    let mut host = Host::new(targets);
    for (blend, x) in [("alpha", -2.0), ("additive", 0.0), ("multiply", 2.0)] {
        host.start(&square(2.0, RED, blend), [x, 0.0, x]);
    }
    let (mut view, canvas) = (flat_view([8, 8]), host.canvas([8, 8]));
    for rasterizer in [Rasterizer::Quads, Rasterizer::Compute] {
        view.rasterizer = rasterizer;
        host.draw(&canvas, &view, &[]);
        assert_eq!(lit_pixels(&canvas.read(0)), 8);
        for other in [1, 2] {
            assert_eq!(canvas.read(other).pixels(), [[0.0, 0.0, 0.0, 1.0]; 64]);
        }
    }
}

#[test]
fn msaa_and_every_depth_format_work_at_a_size_that_changes_between_frames() {
    let mut host = Host::new(Targets::new(Rgba8Unorm));
    host.start(&square(8.0, RED, "alpha"), [0.0, 0.0, -5.0]);
    host.start(&square(2.0, BLUE, "additive"), [2.0, 2.0, 5.0]);
    let depths = [Depth16Unorm, Depth24Plus, Depth24PlusStencil8, Depth32Float].map(Some);
    for samples in [1, 4] {
        for depth in [None::<TextureFormat>].into_iter().chain(depths) {
            for size in [[16, 16], [40, 12], [10, 30]] {
                let mut targets = Targets::new(Rgba8Unorm).samples(samples);
                targets.depth = depth;
                let view = retarget(&mut host, targets, size);
                let canvas = host.canvas(size);
                host.draw(&canvas, &view, &[Wall::new(&host, &view, [0.0, -99.0, 0.0], GREEN)]);

                let (image, [x, y]) = (canvas.read(0), size.map(|side| side / 2));
                let [r, g, ..] = if depth.is_some() { GREEN } else { RED };
                assert_eq!(pixel(&image, x - 5, y), [0.0, 0.0, 0.0, 1.0]);
                assert_eq!(pixel(&image, x - 4, y), RED);
                assert_eq!(pixel(&image, x + 2, y), [r, g, 0.0, 1.0]);
                assert_eq!(pixel(&image, x + 2, y - 2), [r, g, 1.0, 1.0]);
            }
        }
    }
}

#[test]
fn particles_write_no_depth() {
    let mut host = Host::new(Targets::new(Rgba8Unorm).depth(Depth32Float));
    host.start(&square(8.0, RED, "alpha"), [0.0, 0.0, 5.0]);
    let (view, canvas) = (flat_view([8, 8]), host.canvas([8, 8]));
    let wall = Wall::new(&host, &view, [0.0, -99.0, 0.0], GREEN);
    host.submit(|scene, encoder| {
        scene.prepare(encoder, &[view]).unwrap();
        let mut pass = canvas.clear(encoder, false);
        scene.draw(&mut pass, 0).unwrap();
        wall.draw(&mut pass);
    });
    assert_eq!([1, 6].map(|x| pixel(&canvas.read(0), x, 4)), [RED, GREEN]);
}

#[test]
fn a_host_that_lends_no_encoder_submits_a_command_buffer() {
    let mut host = Host::new(Targets::new(Rgba8Unorm));
    host.start(&square(4.0, RED, "alpha"), [0.0; 3]);
    let canvas = host.canvas([8, 8]);
    let prepared = host.scene.prepare_commands(&[flat_view([8, 8])]).unwrap();
    let mut encoder = host.device.create_command_encoder(&Default::default());
    host.scene.draw(&mut canvas.clear(&mut encoder, false), 0).unwrap();
    host.device.queue().submit([prepared, encoder.finish()]);
    assert_eq!(lit_pixels(&canvas.read(0)), 16);
}

#[test]
fn frames_recorded_before_any_is_submitted_each_show_their_own_time() {
    let mut host = Host::new(Targets::new(Rgba8Unorm));
    let mut ball = square(1.0, RED, "alpha");
    ball.emitters[0].launch = motes::effect::Launch::default().speed(10.0);
    host.start(&ball, [0.0, -4.5, 0.0]);
    let canvases = [0; 3].map(|_| host.canvas([1, 10]));
    host.submit(|scene, encoder| {
        for canvas in &canvases {
            scene.update(0.2).unwrap();
            scene.prepare(encoder, &[flat_view([1, 10])]).unwrap();
            scene.draw(&mut canvas.clear(encoder, false), 0).unwrap();
        }
    });
    let row = |canvas: Canvas| canvas.read(0).pixels().iter().position(|&pixel| pixel == RED);
    assert_eq!(canvases.map(row), [7, 5, 3].map(Some));
}

#[test]
fn a_scene_is_prepared_on_one_thread_and_drawn_from_others() {
    fn assert_shareable<T: Send + Sync + ?Sized>() {}
    assert_shareable::<motes::Scene>();
    assert_shareable::<(motes::Scene<motes::Cpu>, motes::Snapshot, motes::Census, motes::Error)>();
    assert_shareable::<(motes::Effect, motes::View, motes::Spawn, motes::Event, Targets)>();

    let mut host = Host::new(Targets::new(Rgba8Unorm));
    host.start(&square(4.0, RED, "alpha"), [0.0; 3]);
    let prepare = move || {
        host.submit(|scene, encoder| scene.prepare(encoder, &[flat_view([8, 8])]).unwrap());
        host
    };
    let host = std::thread::spawn(prepare).join().unwrap();
    let draw = || {
        let canvas = host.canvas([8, 8]);
        let mut encoder = host.device.create_command_encoder(&Default::default());
        host.scene.draw(&mut canvas.clear(&mut encoder, false), 0).unwrap();
        (canvas, encoder.finish())
    };
    let recorded = std::thread::scope(|scope| {
        [scope.spawn(draw), scope.spawn(draw)].map(|thread| thread.join().unwrap())
    });
    for (canvas, commands) in recorded {
        host.device.queue().submit([commands]);
        assert_eq!(lit_pixels(&canvas.read(0)), 16);
    }
}

#[test]
fn views_can_be_prepared_one_by_one_after_the_steps() {
    let mut host = Host::new(Targets::new(motes::wgpu::TextureFormat::Rgba16Float));
    host.start(&crate::support::host::sparks(), [0.0; 3]);
    host.scene.update(0.2).unwrap();
    let views =
        [3.0, 6.0].map(|z| motes::View::look_at([0.0, 1.0, z], [0.0, 1.0, 0.0], 45.0, [48; 2]));
    let canvases = [(); 3].map(|()| host.canvas([48; 2]));
    host.submit(|scene, encoder| {
        scene.simulate(encoder, &views).unwrap();
        scene.draw(&mut canvases[2].clear(encoder, false), 0).unwrap();
        for index in [1, 0] {
            scene.prepare_view(encoder, index, &views[index]).unwrap();
            scene.draw(&mut canvases[index].clear(encoder, false), index).unwrap();
        }
        assert!(scene.prepare_view(encoder, 2, &views[0]).is_err());
    });
    let lit = canvases.each_ref().map(|canvas| crate::support::host::lit_pixels(&canvas.read(0)));
    assert!(lit[0] > lit[1] && lit[1] > 0 && lit[2] == 0, "{lit:?}");
    for (view, canvas) in views.iter().zip(&canvases) {
        assert_eq!(host.render(view), canvas.read(0));
    }
    host.scene.update(0.1).unwrap();
    host.submit(|scene, encoder| assert!(scene.prepare_view(encoder, 0, &views[0]).is_err()));
}

#[test]
fn a_scene_needs_only_what_its_instances_do() {
    let mut scene = motes::Scene::on_cpu(&Default::default()).unwrap();
    let emitters = [
        r#"{ "material": { "soft": 1 } }"#,
        r#"{ "material": { "refraction": {} } }"#,
        r#"{ "colliders": [{ "type": "depth" }] }"#,
        r#"{ "mesh": { "shape": { "type": "quad" } } }"#,
        r#"{ "material": { "casts_shadows": true } }"#,
    ];
    for (index, emitter) in emitters.into_iter().enumerate() {
        let effect = scene.load(&crate::support::effect(emitter)).unwrap();
        assert!(!scene.needs().depth && scene.needs().camera_depth == (index == 2));
        let id = scene.spawn(effect, [0.0; 3]).unwrap();
        let motes::Needs { depth, color, camera_depth, meshes, shadows, .. } = scene.needs();
        assert_eq!(
            [depth, color, camera_depth, meshes, shadows],
            [index < 2, index == 1, index == 2, index == 3, index == 4]
        );
        scene.remove(id).unwrap();
        assert!(!scene.needs().depth);
        scene.unload(effect).unwrap();
    }
}
