//! Motion vectors and the reactive mask. A metre is a pixel, and a frame a tenth of a second.

use glam::{Mat4, Vec3, Vec4};
use motes::effect::Color;
use motes::wgpu::TextureFormat::{R8Unorm, Rg16Float, Rgba16Float};
use motes::{Backdrop, Effect, Image, Motion, Options, Scene, Targets, TargetsId, View};

use crate::support::host::{Canvas, Host};
use crate::support::walls::*;
use crate::support::*;

const SIDE: u32 = 32;
const FLYING: &str = r#""launch": { "direction": [3, 4, 0], "speed": 50 }"#;

/// The camera has moved that far in the frame.
fn view(targets: TargetsId, moved: Vec3) -> View {
    let mut view = flat_view([SIDE; 2]);
    let to_clip =
        Mat4::from_cols_array_2d(&view.projection.0) * Mat4::from_cols_array_2d(&view.view.0);
    let before = to_clip * Mat4::from_translation(moved);
    view.motion = Some(Motion::new(targets, to_clip.to_cols_array(), before.to_cols_array()));
    view
}

/// The instance ends at the origin, and comes from `from` in the second of two frames.
fn play(scene: &mut Scene, effect: &Effect, from: Mat4) {
    let id = scene.load(effect).unwrap();
    let id = scene.spawn(id, from.to_cols_array()).unwrap();
    scene.update(0.1).unwrap();
    scene.move_to(id, Mat4 { w_axis: Vec4::W, ..from }.to_cols_array()).unwrap();
    scene.update(0.1).unwrap();
}

/// The vector in pixels and the mask, on the CPU and on the GPU.
fn pictures(effect: &Effect, from: Mat4, camera: Vec3) -> [Image; 2] {
    let mut scene = Scene::on_cpu(&Options::default()).unwrap();
    play(&mut scene, effect, from);
    let mut backdrop = Backdrop::from(Image::new([SIDE; 2], Color::BLACK).unwrap());
    scene.rasterize_motion(&view(TargetsId::default(), camera), &mut backdrop).unwrap();

    let (mut host, outputs) =
        (Host::new(Targets::new(Rgba16Float)), Targets::motion(Some(Rg16Float), Some(R8Unorm)));
    let (id, canvas) =
        (host.scene.add_targets(&outputs).unwrap(), Canvas::new(&host.device, &outputs, [SIDE; 2]));
    play(&mut host.scene, effect, from);
    host.submit(|scene, encoder| {
        scene.prepare(encoder, &[view(id, camera)]).unwrap();
        scene.draw_motion(&mut canvas.clear(encoder, false), 0).unwrap();
    });
    let mut drawn = canvas.read(0);
    drawn
        .pixels_mut()
        .iter_mut()
        .zip(canvas.read(1).pixels())
        .for_each(|(pixel, mask)| pixel[2] = mask[0]);
    [backdrop.color, drawn].map(|mut image| {
        image
            .pixels_mut()
            .iter_mut()
            .flat_map(|pixel| &mut pixel[..2])
            .for_each(|uv| *uv *= SIDE as f32);
        image
    })
}

#[test]
fn every_kind_of_particle_gives_its_flight_less_the_cameras() {
    let (plain, quad) =
        (r#""material": { "mask": "square" }"#, r#""mesh": { "shape": { "type": "quad" } }"#);
    let additive = r#""material": { "mask": "square", "blend": "additive" }"#;
    let halved = &billboard(r#""half_resolution": true"#);
    // The last is opaque, and so needs no mask.
    let kinds = [
        (plain, 0.5, 0.5),
        (additive, 0.75, 0.375),
        (&billboard(""), 0.5, 0.5),
        (halved, 0.5, 0.5),
        (quad, 0.5, 0.5),
        (quad, 1.0, 0.0),
    ];
    for (kind, alpha, mask) in kinds {
        let effect = staged(&[one(
            [-6.0, -8.0, 0.0],
            10.0,
            [0.5, 0.5, 0.5, alpha],
            &format!("{FLYING}, {kind}"),
        )]);
        for image in pictures(&effect, Mat4::IDENTITY, Vec3::X) {
            println!("{kind}");
            assert_near(rgb(&image, 17, 16), [2.0, -4.0, mask], 0.01);
            assert_eq!(rgb(&image, 2, 2), [0.0; 3]);
        }
    }
}

#[test]
fn a_faint_particle_leaves_the_vector_of_what_is_behind_it() {
    let behind = one(
        [-6.0, -8.0, -1.0],
        10.0,
        [1.0, 1.0, 1.0, 0.5],
        &format!("{FLYING}, {}", billboard("")),
    );
    let effect = staged(&[behind, one([0.0; 3], 10.0, [1.0, 1.0, 1.0, 0.2], &billboard(""))]);
    for image in pictures(&effect, Mat4::IDENTITY, Vec3::ZERO) {
        assert_near(rgb(&image, 16, 16), [3.0, -4.0, 0.6], 0.01);
    }
}

#[test]
fn only_particles_in_local_space_move_with_their_instance() {
    for (space, moved) in [("local", 2.0), ("world", 0.0)] {
        let effect = staged(&[one(
            [0.0; 3],
            10.0,
            [1.0; 4],
            &format!(r#""space": "{space}", {}"#, billboard("")),
        )]);
        for image in pictures(&effect, Mat4::from_translation(Vec3::X * -2.0), Vec3::ZERO) {
            assert_near(rgb(&image, 16, 16), [moved, 0.0, 1.0], 0.01);
        }
    }
}

#[test]
fn a_mask_can_be_drawn_alone_and_targets_keep_to_their_use() {
    let (mut host, outputs) =
        (Host::new(Targets::new(Rgba16Float)), Targets::motion(None, Some(R8Unorm)));
    let (id, canvas) =
        (host.scene.add_targets(&outputs).unwrap(), Canvas::new(&host.device, &outputs, [SIDE; 2]));
    play(
        &mut host.scene,
        &staged(&[one([0.0; 3], 10.0, [1.0, 1.0, 1.0, 0.4], &billboard(""))]),
        Mat4::IDENTITY,
    );
    host.submit(|scene, encoder| {
        let mut swapped = flat_view([SIDE; 2]);
        swapped.targets = id;
        for wrong in [swapped, view(TargetsId::default(), Vec3::ZERO)] {
            assert!(scene.prepare(encoder, &[wrong]).is_err());
        }
        scene.prepare(encoder, &[view(id, Vec3::ZERO)]).unwrap();
        scene.draw_motion(&mut canvas.clear(encoder, false), 0).unwrap();
    });
    assert_near(rgb(&canvas.read(0), 16, 16), [0.4, 0.0, 0.0], 0.01);
    assert!(host.scene.add_targets(&Targets::motion(None, None)).is_err());
}

#[test]
fn the_back_ends_agree_on_presets() {
    for name in ["slash", "confetti"] {
        let effect = Effect::preset(name).unwrap();
        let [cpu, gpu] = pictures(
            &effect,
            Mat4::from_translation(Vec3::X) * Mat4::from_scale(Vec3::splat(8.0)),
            Vec3::Y,
        );
        let pairs = || cpu.pixels().iter().zip(gpu.pixels());
        assert!(pairs().any(|(cpu, _)| cpu[2] > 0.02), "{name} is not seen");
        pairs().for_each(|(cpu, gpu)| {
            assert_near([gpu[0], gpu[1], gpu[2]], [cpu[0], cpu[1], cpu[2]], 0.05)
        });
    }
}
