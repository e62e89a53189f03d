//! The host's commands to instances, and the forces of the whole scene.

use glam::{Mat4, Quat, Vec3};
use motes::{Effect, Error, InstanceId, Scene, Spawn};

use crate::support::host::{IDLE_FORCE, lit_pixels, square};
use crate::support::{Player, STEP, assert_near, effect, flat_view, on_both, position};

fn continuous() -> Effect {
    effect(r#"{ "emission": { "rate": 60 }, "lifetime": 10, "launch": { "speed": 1 } }"#)
}

fn scatter() -> Effect {
    effect(r#"{ "emission": { "count": 20 }, "shape": { "type": "sphere" } }"#)
}

fn places(player: &mut Player, id: InstanceId) -> Vec<Vec3> {
    player.particles().iter().filter(|particle| particle.id.instance == id).map(position).collect()
}

#[test]
fn two_hundred_impacts_in_one_frame_each_keep_their_transform_and_tint() {
    let impact = effect(r#"{ "emission": { "count": 5 }, "launch": { "speed": 2 } }"#);
    on_both(|player| {
        let impact = player.scene().load(&impact).unwrap();
        let fire = |n: u8| {
            let (rotation, place) = (Quat::from_rotation_z(n.into()), Vec3::X * f32::from(n));
            let mut how =
                Spawn::from(Mat4::from_rotation_translation(rotation, place).to_cols_array());
            how.controls.tint = [n.into(), 0.5, 0.25, 1.0];
            player.scene().fire(impact, how).unwrap()
        };
        let ids: Vec<_> = (0..200).map(fire).collect();
        player.play(0.5);
        let particles = player.particles();
        assert_eq!(particles.len(), 1000);
        for (index, particle) in particles.iter().enumerate() {
            let n = (index / 5) as f32;
            assert_eq!(particle.id.instance, ids[index / 5]);
            assert_near(particle.position, [n - n.sin(), n.cos(), 0.0], 1e-4);
            assert_eq!(particle.color, [n, 0.5, 0.25, 1.0]);
        }
    });
}

#[test]
fn a_one_shot_fired_every_tenth_of_a_second_has_twenty_bursts_at_once() {
    let shot = effect(r#"{ "emission": { "count": 7 }, "lifetime": 2 }"#);
    on_both(|player| {
        let shot = player.scene().load(&shot).unwrap();
        let mut waiting = Spawn::default();
        waiting.emitting = false;
        let restarted = player.scene().spawn(shot, waiting).unwrap();
        for _ in 0..30 {
            player.play(0.05);
            player.scene().fire(shot, [0.0; 3]).unwrap();
            player.scene().start(restarted).unwrap();
            player.play(0.05);
        }
        let (own, fired): (Vec<_>, Vec<_>) =
            player.particles().into_iter().partition(|p| p.id.instance == restarted);
        for particles in [own, fired] {
            assert_eq!(particles.len(), 20 * 7);
            for (index, particle) in particles.iter().enumerate() {
                assert_near([particle.age], [1.95 - 0.1 * (index / 7) as f32], 1e-5);
            }
        }
    });
}

#[test]
fn births_equal_the_integral_of_a_changing_rate() {
    on_both(|player| {
        let id = player.start(&effect(r#"{ "emission": { "rate": 1000 }, "lifetime": 100 }"#));
        let mut integral = 0.0;
        for (rate, seconds) in [(1000.0, 1.0), (0.0, 1.0), (0.3, 12.0), (1000.0, 0.5)] {
            player.scene().adjust(id, |controls| controls.rate = rate / 1000.0).unwrap();
            player.play(seconds);
            integral += f64::from(rate) * seconds;
            // The first is born at time 0.
            assert_eq!(player.particles().len(), 1 + integral as usize);
        }
    });
}

#[test]
fn resuming_after_a_stop_brings_no_backlog() {
    on_both(|player| {
        let id = player.start(&continuous());
        player.play(1.0);
        player.scene().stop(id).unwrap();
        player.play(3.0);
        assert_eq!(player.particles().len(), 61);
        player.scene().start(id).unwrap();
        player.play(0.5);
        assert_eq!(player.particles().len(), 61 + 31);
    });
}

#[test]
fn starting_an_instance_that_is_emitting_changes_nothing() {
    on_both(|player| {
        let id = player.start(&continuous());
        for _ in 0..60 {
            player.scene().start(id).unwrap();
            player.scene().update(STEP).unwrap();
        }
        assert_eq!(player.particles().len(), 61);
    });
}

#[test]
fn a_paused_instance_stands_still_and_leaves_no_streak_when_moved() {
    on_both(|player| {
        let id = player.start(&continuous());
        player.play(0.5);
        let before = player.particles();
        player.scene().adjust(id, |controls| controls.paused = true).unwrap();
        player.scene().move_to(id, [9.0, 0.0, 0.0]).unwrap();
        player.play(1.0);
        assert_eq!(player.particles(), before);

        player
            .scene()
            .adjust(id, |controls| (controls.paused, controls.rate) = (false, 10.0))
            .unwrap();
        player.play(0.5);
        let xs: Vec<_> = places(player, id).iter().map(|place| place.x).collect();
        assert_eq!(xs, [[0.0; 31].as_slice(), &[9.0; 300]].concat());
    });
}

#[test]
fn a_hidden_instance_plays_but_is_not_drawn() {
    on_both(|player| {
        let id = player.start(&square(4.0, [1.0; 4], "alpha"));
        player.scene().adjust(id, |controls| controls.hidden = true).unwrap();
        player.play(1.0);
        assert_eq!(lit_pixels(&player.render(&flat_view([8, 8]))), 0);
        assert_eq!(player.particles()[0].age, 1.0);
        player.scene().adjust(id, |controls| controls.hidden = false).unwrap();
        assert_eq!(lit_pixels(&player.render(&flat_view([8, 8]))), 16);
    });
}

#[test]
fn clearing_removes_one_instances_particles_and_its_emission_goes_on() {
    on_both(|player| {
        let [cleared, other] = [0; 2].map(|_| player.start(&continuous()));
        player.play(1.0);
        player.scene().clear(cleared).unwrap();
        assert_eq!(places(player, cleared), []);
        player.play(0.5);
        assert_eq!([cleared, other].map(|id| places(player, id).len()), [30, 91]);
    });
}

#[test]
fn bursts_are_born_where_the_instance_was_when_each_was_asked_for() {
    on_both(|player| {
        let mut how = Spawn::default();
        how.emitting = false;
        let id = player.start_as(&effect("{}"), how);
        player.play(0.5);
        assert_eq!(player.particles(), []);
        for (x, count) in [(1.0, 3), (2.0, 0), (3.0, 70)] {
            player.scene().move_to(id, [x, 0.0, 0.0]).unwrap();
            player.scene().burst(id, count).unwrap();
        }
        player.play(0.5);
        assert_eq!(places(player, id), [[Vec3::X; 3].as_slice(), &[Vec3::X * 3.0; 70]].concat());
        // They are born in the step's first tick.
        let age = (0.5 - 1.0 / 720_000.0) as f32;
        assert!(player.particles().iter().all(|particle| particle.age == age));
    });
}

#[test]
fn a_seed_picks_the_particles_and_restarting_repeats_them() {
    on_both(|player| {
        let scatter = player.scene().load(&scatter()).unwrap();
        let [first, second, twin, wide] = [None, None, Some(0), Some(1 << 32)].map(|seed| {
            let mut how = Spawn::default();
            how.seed = seed;
            player.scene().spawn(scatter, how).unwrap()
        });
        let [of_seed_0, of_seed_1] = [first, second].map(|id| places(player, id));
        assert_ne!(of_seed_0, of_seed_1);
        assert_eq!(places(player, twin), of_seed_0);
        assert_ne!(places(player, wide), of_seed_0);

        player.play(2.0);
        player.scene().restart(first, None).unwrap();
        assert_eq!(places(player, first), of_seed_0);
        player.scene().restart(first, Some(1)).unwrap();
        assert_eq!(places(player, first), of_seed_1);
        assert_eq!(player.scene().status(first).unwrap().time, 0.0);
    });
}

#[test]
fn each_instance_has_a_time_scale_of_its_own() {
    on_both(|player| {
        let ids = [0.5, 1.0, 3.0].map(|scale| {
            let mut how = Spawn::default();
            how.controls.time_scale = scale;
            player.start_as(&continuous(), how)
        });
        player.play(1.0);
        assert_eq!(ids.map(|id| places(player, id).len()), [31, 61, 181]);
        assert_near(ids.map(|id| places(player, id)[0].y), [0.5, 1.0, 3.0], 1e-6);
    });
}

#[test]
fn tint_and_size_apply_to_all_particles_and_speed_to_new_ones() {
    on_both(|player| {
        let id = player.start(&continuous());
        player.play(0.5);
        let change = |controls: &mut motes::Controls| {
            (controls.tint, controls.size, controls.speed) = ([2.0, 1.0, 0.0, 0.5], 3.0, -4.0);
        };
        player.scene().adjust(id, change).unwrap();
        player.play(0.5);
        let particles = player.particles();
        assert_eq!(particles.len(), 61);
        for particle in particles {
            let speed = if particle.id.serial <= 30 { 1.0 } else { -4.0 };
            assert_near(particle.velocity, [0.0, speed, 0.0], 1e-6);
            assert_near([particle.size], [0.3], 1e-6);
            assert_eq!(particle.color, [2.0, 1.0, 0.0, 0.5]);
        }
    });
}

#[test]
fn the_rate_multiplier_scales_a_count() {
    on_both(|player| {
        let mut how = Spawn::default();
        how.controls.rate = 2.5;
        player.start_as(&scatter(), how);
        assert_eq!(player.particles().len(), 50);
    });
}

#[test]
fn particles_aim_at_the_instances_target_wherever_the_origin_is() {
    let aimed = effect(
        r#"{ "emission": { "count": 20, "delay": 0.1 }, "shape": { "type": "sphere" },
             "launch": { "direction": "target", "speed": 2 } }"#,
    );
    on_both(|player| {
        let mut how = Spawn::from([1000.0, 0.0, 0.0]);
        how.controls.target = [1003.0, 4.0, 5.0];
        player.start_as(&aimed, how);
        player.scene().shift_origin([1000.0, 0.0, 0.0]).unwrap();
        player.play(0.1);
        let particles = player.particles();
        assert_eq!(particles.len(), 20);
        for particle in particles {
            let heading = (Vec3::new(3.0, 4.0, 5.0) - position(&particle)).normalize();
            assert_near(particle.velocity, (heading * 2.0).into(), 1e-5);
        }
    });
}

#[test]
fn effects_scale_the_scenes_gravity_and_a_change_acts_from_then_on() {
    on_both(|player| {
        for force in ["", IDLE_FORCE] {
            player.scene().set_gravity([0.0, -10.0, 0.0]).unwrap();
            let id = player.start(&effect(&format!(
                r#"{{ "emission": {{ "rate": 7 }}, "lifetime": 9,
                      "forces": [{{ "type": "gravity", "scale": 0.5 }}, {force}] }}"#
            )));
            player.play(1.0);
            player.scene().set_gravity([4.0, 0.0, 0.0]).unwrap();
            player.play(0.505);
            let particles = player.particles();
            assert_eq!(particles.len(), 11);
            for particle in particles {
                let after = particle.age.min(0.505);
                let before = particle.age - after;
                let y = -2.5 * before * before - 5.0 * before * after;
                assert_near(particle.position, [after * after, y, 0.0], 1e-4);
                assert_near(particle.velocity, [2.0 * after, -5.0 * before, 0.0], 1e-4);
            }
            player.scene().remove(id).unwrap();
        }
    });
}

#[test]
fn effects_scale_the_scenes_wind_and_a_change_acts_from_then_on() {
    on_both(|player| {
        for rate in ["2", r#"{ "value": 1, "over_life": [[0, 2], [1, 2]] }"#] {
            player.scene().set_wind([6.0, 0.0, 0.0]).unwrap();
            let id = player.start(&effect(&format!(
                r#"{{ "emission": {{ "count": 1 }}, "lifetime": 9,
                      "forces": [{{ "type": "drag", "rate": {rate}, "scene_wind": 0.5 }}] }}"#
            )));
            player.play(1.0);
            player.scene().set_wind([0.0; 3]).unwrap();
            player.play(1.0);
            let kept = (-2.0f32).exp();
            let speed = 3.0 * (1.0 - kept);
            let x = (3.0 - speed / 2.0) + speed * (1.0 - kept) / 2.0;
            let particle = &player.particles()[0];
            assert_near(particle.position, [x, 0.0, 0.0], 1e-4);
            assert_near(particle.velocity, [speed * kept, 0.0, 0.0], 1e-4);
            player.scene().remove(id).unwrap();
        }
    });
}

#[track_caller]
fn assert_stale(scene: &mut Scene, id: InstanceId) {
    let results = [
        scene.move_to(id, [5.0; 3]),
        scene.teleport(id, [5.0; 3]),
        scene.start(id),
        scene.stop(id),
        scene.clear(id),
        scene.burst(id, 9),
        scene.restart(id, Some(9)),
        scene.seek(id, 9.0),
        scene.adjust(id, |controls| controls.size = 9.0),
        scene.status(id).map(drop),
        scene.release(id),
        scene.remove(id),
    ];
    for result in results {
        assert!(matches!(result, Err(Error::StaleInstance(stale)) if stale == id), "{result:?}");
    }
}

#[test]
fn a_stale_handle_gives_an_error_and_touches_no_other_instance() {
    on_both(|player| {
        let scene = player.scene();
        let [kept, unloaded] = [0; 2].map(|_| scene.load(&scatter()).unwrap());
        let [removed, released, orphan] =
            [kept, kept, unloaded].map(|effect| scene.spawn(effect, [0.0; 3]).unwrap());
        let fired = scene.fire(kept, [0.0; 3]).unwrap();
        scene.remove(removed).unwrap();
        scene.unload(unloaded).unwrap();
        player.play(0.5);
        player.scene().release(released).unwrap();
        for id in [removed, released, orphan] {
            assert_stale(player.scene(), id);
        }
        player.play(1.0);

        for _ in 0..4 {
            player.start(&scatter());
        }
        let before = player.particles();
        for id in [removed, released, orphan, fired] {
            assert_stale(player.scene(), id);
        }
        let scene = player.scene();
        for result in [
            scene.spawn(unloaded, [0.0; 3]).map(drop),
            scene.fire(unloaded, [0.0; 3]).map(drop),
            scene.replace(unloaded, &continuous()),
            scene.warnings(unloaded).map(drop),
            scene.unload(unloaded),
        ] {
            assert!(matches!(result, Err(Error::StaleEffect(_))), "{result:?}");
        }
        assert_eq!((before.len(), player.particles()), (80, before));
    });
}
