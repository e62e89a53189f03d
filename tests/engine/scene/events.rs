//! What the host is told: events, an instance's status, and the census.

use motes::wgpu::TextureFormat;
use motes::{Census, EventKind, InstanceId, Spawn, Targets};

use crate::support::host::{Host, square};
use crate::support::{Player, STEP, assert_near, effect, on_both};

/// Plays some frames, and lists an instance's events by frame, counted from 1.
fn watch(player: &mut Player, id: InstanceId, frames: u32) -> Vec<(u32, String)> {
    let mut seen = Vec::new();
    for frame in 1..=frames {
        player.scene().update(STEP).unwrap();
        for event in player.scene().events().iter().filter(|event| event.instance == id) {
            let name = match event.kind {
                EventKind::Pulse { emitter, .. } => format!("Pulse {emitter}"),
                kind => format!("{kind:?}"),
            };
            seen.push((frame, name));
        }
    }
    seen
}

#[track_caller]
fn assert_events(seen: &[(u32, String)], expected: &[(u32, &str)]) {
    let seen: Vec<_> = seen.iter().map(|(frame, name)| (*frame, name.as_str())).collect();
    assert_eq!(seen, expected);
}

fn count(player: &mut Player) -> Census {
    player.scene().request_census();
    player.0.finish().unwrap();
    player.scene().census().unwrap()
}

#[test]
fn a_stopped_effect_reports_finished_once_after_its_last_particle_dies() {
    on_both(|player| {
        let id = player.start(&effect(
            r#"{ "emission": { "rate": 60 }, "lifetime": 0.25 },
               { "emission": { "count": 2, "delay": 0.2, "period": 0.5 }, "lifetime": 1 }"#,
        ));
        let playing = [(1, "Started"), (1, "Pulse 0"), (12, "Pulse 1"), (42, "Pulse 1")];
        assert_events(&watch(player, id, 60), &playing);

        player.scene().stop(id).unwrap();
        player.scene().stop(id).unwrap();
        assert_events(&watch(player, id, 41), &[(1, "Stopped")]);
        let status = player.scene().status(id).unwrap();
        assert_eq!((status.emitting, status.finished, player.particles().len()), (false, false, 2));

        assert_events(&watch(player, id, 100), &[(2, "Finished")]);
        assert!(player.scene().status(id).unwrap().finished);
        player.scene().release(id).unwrap();
        assert_events(&watch(player, id, 5), &[]);
    });
}

#[test]
fn a_fired_one_shot_reports_its_whole_life_and_is_then_gone() {
    on_both(|player| {
        let shot = effect(r#"{ "emission": { "count": 9, "duration": 0.1 }, "lifetime": 0.5 }"#);
        let shot = player.scene().load(&shot).unwrap();
        let id = player.scene().fire(shot, [0.0; 3]).unwrap();
        // The last is born at 8/90 s and dies in frame 36.
        let life = [(1, "Started"), (1, "Pulse 0"), (6, "Stopped"), (37, "Finished")];
        assert_events(&watch(player, id, 60), &life);
        assert!(player.scene().status(id).is_err());
    });
}

#[test]
fn a_released_instance_finishes_even_if_it_was_paused() {
    on_both(|player| {
        let id = player.start(&effect(r#"{ "emission": { "rate": 60 } }"#));
        player.play(0.5);
        player
            .scene()
            .adjust(id, |controls| (controls.paused, controls.time_scale) = (true, 0.0))
            .unwrap();
        player.scene().release(id).unwrap();
        assert_events(&watch(player, id, 99), &[(1, "Stopped"), (61, "Finished")]);
    });
}

#[test]
fn prewarming_reports_no_pulses_of_the_past() {
    on_both(|player| {
        let mut how = Spawn::default();
        how.prewarm = 10.05;
        let id = player.start_as(&effect(r#"{ "emission": { "count": 1, "period": 0.1 } }"#), how);
        assert_events(&watch(player, id, 5), &[(1, "Started"), (3, "Pulse 0")]);
    });
}

#[test]
fn events_and_status_carry_the_strength_of_its_curve() {
    on_both(|player| {
        let id = player.start(&effect(
            r#"{ "emission": { "rate": 9, "duration": 1 },
                 "strength": { "value": 4, "over_emitter": [[0, 0.25], [1, 0.75]] } }"#,
        ));
        let strengths = |player: &mut Player| -> Vec<_> {
            player.scene().update(0.25).unwrap();
            player.scene().events().iter().map(|event| event.strength).collect()
        };
        assert_eq!(strengths(player), [1.0, 1.0], "started, and the pulse");
        for expected in [1.5, 2.0] {
            assert_near([player.scene().status(id).unwrap().strength], [expected], 1e-6);
            assert!(strengths(player).is_empty());
        }
        assert_eq!(strengths(player), [3.0], "stopped");
    });
}

#[test]
fn a_census_gives_counts_bounds_and_losses() {
    let row = effect(
        r#"{ "emission": { "rate": 10, "max_count": 6 }, "lifetime": 9, "size": 2,
             "launch": { "direction": [-1, 0, 0], "speed": 10 } }"#,
    );
    on_both(|player| {
        assert_eq!(player.scene().census(), None);
        assert_eq!(count(player).total(), Default::default());

        let moving = player.start(&row);
        let mut how = Spawn::from([5000.0, -20.0, 30.0]);
        how.controls.hidden = true;
        let far = player.start_as(&square(4.0, [1.0; 4], "alpha"), how);
        let empty = player.start(&effect(r#"{ "emission": { "delay": 9 } }"#));
        player.play(1.0);
        let census = count(player);
        let later = player.start(&row);

        let check = |found: Option<motes::Population>, counts, [least, greatest]: [[f32; 3]; 2]| {
            let found = found.unwrap();
            assert_eq!((found.alive, found.lost), counts);
            assert_near(found.bounds.unwrap()[0], least, 1e-4);
            assert_near(found.bounds.unwrap()[1], greatest, 1e-4);
        };
        check(census.of(moving), (6, 5), [[-6.0, -1.0, -1.0], [1.0; 3]]);
        check(census.of(far), (1, 0), [[4998.0, -22.0, 28.0], [5002.0, -18.0, 32.0]]);
        check(Some(census.total()), (7, 5), [[-6.0, -22.0, -1.0], [5002.0, 1.0, 32.0]]);
        assert_eq!((census.of(empty), census.of(later)), (Some(Default::default()), None));
        assert_eq!(census.update(), 60);
    });
}

#[test]
fn a_census_waits_for_the_hosts_submission_and_tells_of_the_time_it_was_asked_for() {
    let mut host = Host::new(Targets::new(TextureFormat::Rgba8Unorm));
    host.start(&effect(r#"{ "emission": { "rate": 100 }, "lifetime": 0.2 }"#), [0.0; 3]);
    host.scene.update(0.1).unwrap();
    host.scene.request_census();
    host.scene.update(0.25).unwrap();
    let commands = host.scene.prepare_commands(&[]).unwrap();
    host.submit(|_, _| {});
    assert_eq!(host.scene.census(), None);

    host.device.queue().submit([commands]);
    host.submit(|_, _| {});
    let census = host.scene.census().unwrap();
    assert_eq!((census.update(), census.total().alive), (1, 11));
}
