//! A host's ordinary mistakes either work or are told.

use motes::effect::Color;
use motes::wgpu::TextureFormat;
use motes::{Backdrop, Effect, Error, Image, Options, Scene, Side};
use motes::{Spawn, Targets, View};

use crate::support::host::{Host, lit_pixels, square};
use crate::support::walls::{one, reversed, rgb};
use crate::support::*;

fn host() -> Host {
    Host::new(Targets::new(TextureFormat::Rgba16Float))
}

#[track_caller]
fn assert_refused<T: std::fmt::Debug>(result: Result<T, Error>, text: &str) {
    let is_named =
        matches!(&result, Err(error @ Error::Argument { .. }) if error.to_string().contains(text));
    assert!(is_named, "{result:?}");
}

#[test]
fn handles_of_another_scene_are_refused() {
    let plain = effect("{}");
    let [(mut host, effect, instance, _), (_, foreign_effect, foreign, targets)] =
        [(); 2].map(|()| {
            let mut host = host();
            let scene = &mut host.scene;
            let effect = scene.load(&plain).unwrap();
            let instance = scene.spawn(effect, [0.0; 3]).unwrap();
            let targets = scene.add_targets(&Targets::new(TextureFormat::Rgba8Unorm)).unwrap();
            (host, effect, instance, targets)
        });
    let (own, mut view) = (&mut host.scene, flat_view([4, 4]));
    view.targets = targets;
    for result in [
        own.remove(foreign),
        own.move_to(foreign, [0.0; 3]),
        own.status(foreign).map(drop),
        own.seek(foreign, 1.0),
        own.unload(foreign_effect),
        own.replace(foreign_effect, &plain),
        own.spawn(foreign_effect, [0.0; 3]).map(drop),
        own.warnings(foreign_effect).map(drop),
        own.prepare_commands(&[view]).map(drop),
    ] {
        assert_refused(result, "another scene");
    }
    assert!(own.status(instance).is_ok() && own.warnings(effect).is_ok());

    let mut cpu = Scene::on_cpu(&Options::default()).unwrap();
    let effect = cpu.load(&plain).unwrap();
    let instance = cpu.spawn(effect, [0.0; 3]).unwrap();
    cpu.request_census();
    let census = cpu.census().unwrap();
    assert!(census.of(instance).is_some() && census.of(foreign).is_none());
}

#[test]
fn reversed_z_must_agree_with_a_perspective_projection() {
    use glam::camera::{lh, rh};
    let Host { mut scene, device: _device, .. } = host();
    for projection in [
        rh::proj::directx::perspective(1.0, 1.0, 0.1, 100.0),
        rh::proj::directx::perspective_infinite(1.0, 1.0, 0.1),
        lh::proj::directx::perspective(1.0, 1.0, 0.1, 100.0),
    ] {
        let view = View::new([0.0; 3], projection.to_cols_array(), [4, 4]);
        for mut view in [reversed(&view), view] {
            scene.prepare_commands(&[view.clone()]).unwrap();
            view.reversed_z = !view.reversed_z;
            assert_refused(scene.set_camera(&view), "reversed_z");
            assert_refused(scene.prepare_commands(&[view]), "reversed_z");
        }
    }
}

#[test]
fn a_minimised_window_draws_nothing_and_the_effect_plays_on() {
    let mut host = host();
    let id = host.start(&square(9.0, [1.0; 4], "alpha"), [0.0; 3]);
    let canvas = host.canvas([4, 4]);
    let mut cpu = Scene::on_cpu(&Options::default()).unwrap();
    let mut backdrop = Backdrop::from(Image::new([4, 4], Color::BLACK).unwrap());
    for size in [[0, 0], [0, 720], [1280, 0]] {
        let view = View::look_at([0.0, 0.0, 5.0], [0.0; 3], 45.0, size);
        host.scene.set_camera(&view).unwrap();
        host.scene.update(0.1).unwrap();
        host.draw(&canvas, &view, &[]);
        assert_eq!(lit_pixels(&canvas.read(0)), 0);
        cpu.rasterize(&view, Side::Both, &mut backdrop).unwrap();
    }
    assert!((host.scene.status(id).unwrap().time - 0.3).abs() < 1e-6);
    assert_eq!(lit_pixels(&host.render(&flat_view([4, 4]))), 16);
}

#[test]
fn what_has_nothing_to_read_is_named_until_it_has() {
    let needy = effect(
        r#"{ "name": "scorch", "sprite": { "facing": "decal" } },
           { "name": "hail", "colliders": [{ "type": "depth" }] },
           { "name": "snow", "frame": "camera" }"#,
    );
    let view = flat_view([4, 4]);
    on_both(|player| {
        let id = player.scene().load(&needy).unwrap();
        player.scene().spawn(id, [0.0; 3]).unwrap();
        let named = |player: &mut Player| {
            let warnings = player.scene().warnings(id).unwrap().iter();
            warnings.map(|it| it.split('`').nth(1).unwrap().to_owned()).collect::<Vec<_>>()
        };
        assert!(named(player).is_empty());
        player.play(0.1);
        player.render(&view);
        assert_eq!(named(player), ["scorch", "hail", "snow"]);

        player.scene().set_camera(&view).unwrap();
        player.play(0.1);
        assert_eq!(named(player), ["scorch", "hail"]);

        let mut backdrop = Backdrop::from(Image::new(view.size, Color::BLACK).unwrap());
        backdrop.depth = Some(vec![1.0; 16]);
        player.scene().set_camera_with_depth(&view, &[1.0; 16]).unwrap();
        player.play(0.1);
        player.0.render_over(&view, &backdrop).unwrap();
        assert!(named(player).is_empty());
    });

    let mut host = host();
    let haze = effect(r#"{ "name": "haze", "material": { "refraction": {} } }"#);
    let id = host.scene.load(&haze).unwrap();
    let unseen = host.scene.load(&haze).unwrap();
    host.scene.spawn(id, [0.0; 3]).unwrap();
    host.render(&view);
    assert!(host.scene.warnings(unseen).unwrap().is_empty());
    assert!(matches!(host.scene.warnings(id).unwrap(), [it] if it.starts_with("`haze` refracts")));
}

#[test]
fn each_burst_keeps_the_controls_and_the_shape_that_it_was_given_with() {
    let gun = effect(
        r#"{ "name": "gun", "launch": { "direction": "target", "speed": 2 },
             "shape_transform": { "movable": true } }"#,
    );
    on_both(|player| {
        let mut how = Spawn::default();
        how.emitting = false;
        let id = player.start_as(&gun, how);
        let shots = [([1.0, 0.0, 0.0], 1.0), ([0.0, 1.0, 0.0], 2.0), ([0.0, 0.0, -1.0], 3.0)]
            .map(|(direction, speed)| (glam::Vec3::from(direction), speed));
        for (direction, speed) in shots {
            let target = (direction * 10.0).into();
            player.scene().adjust(id, |it| (it.target, it.speed) = (target, speed)).unwrap();
            player.scene().move_shape(id, "gun", direction.to_array()).unwrap();
            player.scene().burst(id, 1).unwrap();
        }
        player.scene().shift_origin([100.0, 0.0, 0.0]).unwrap();
        player.play(0.5);
        let particles = player.particles();
        assert_eq!(particles.len(), 3);
        for (particle, (direction, speed)) in particles.iter().zip(shots) {
            assert_near(particle.velocity, (direction * 2.0 * speed).into(), 1e-4);
            let expected = direction * (1.0 + speed) - glam::Vec3::X * 100.0;
            assert_near(particle.position, expected.into(), 1e-3);
        }
    });
}

#[test]
fn replace_is_held_to_the_limits_of_spawn_and_then_changes_nothing() {
    let with_obstacle = r#"{ "emitters": [{}], "obstacles": [{ "type": "sphere" }] }"#;
    let with_obstacle = Effect::from_json(with_obstacle).unwrap();
    on_both(|player| {
        let id = player.scene().load(&effect(r#"{ "emission": { "count": 2 } }"#)).unwrap();
        let all: Vec<_> = (0..257).map(|_| player.scene().spawn(id, [0.0; 3]).unwrap()).collect();
        let refused = player.scene().replace(id, &with_obstacle);
        assert!(matches!(&refused, Err(Error::Limit(why)) if why.contains("256")), "{refused:?}");
        player.play(0.5);
        assert_eq!(player.particles().len(), 2 * 257);
        player.scene().remove(all[0]).unwrap();
        player.scene().replace(id, &with_obstacle).unwrap();
    });
}

#[test]
fn a_snapshot_brings_back_the_kernels_of_particles_that_a_replacement_left() {
    let code = r#""custom": { "code": "fn force(p: Particle) -> vec3f { return vec3f(2.0, 0.0, 0.0); }" }"#;
    let [before, after] = [r#""spin": { "rate": [0, 0, 90] }"#, r#""size": 2"#]
        .map(|more| effect(&format!(r#"{{ "emission": {{ "count": 1 }}, {more}, {code} }}"#)));
    let mut player =
        Player(motes::headless::Headless::on_gpu(&device(), &Options::default()).unwrap());
    let id = player.scene().load(&before).unwrap();
    player.scene().spawn(id, [0.0; 3]).unwrap();
    player.scene().replace(id, &after).unwrap();
    let snapshot = player.scene().snapshot();
    player.scene().unload(id).unwrap();
    player.play(0.1);
    player.scene().restore(&snapshot).unwrap();
    player.play(0.5);
    assert_near(player.particles()[0].velocity, [1.0, 0.0, 0.0], 1e-4);
}

#[test]
fn particles_that_a_replacement_left_are_drawn_with_whatever_is_loaded_later() {
    let (mut host, mut view) = (host(), flat_view([4, 4]));
    view.rasterizer = motes::Rasterizer::Compute;
    let sprite = |more| effect(&one([0.0; 3], 9.0, [1.0, 0.0, 0.0, 1.0], more));
    let id = host.scene.load(&sprite(r#""spin": { "rate": [0, 0, 9] }"#)).unwrap();
    host.scene.spawn(id, [0.0; 3]).unwrap();
    host.scene.replace(id, &sprite(r#""forces": []"#)).unwrap();
    host.start(&square(2.0, [0.0, 1.0, 0.0, 1.0], "additive"), [0.0, 0.0, 1.0]);
    let [red, green, _] = rgb(&host.render(&view), 2, 2);
    assert!(red > 0.5 && green > 0.5);
}
