//! Forces and contacts come to rest where they should.

use glam::Vec3;
use motes::Effect;

use crate::support::single_particle::*;
use crate::support::*;

fn swarm(forces: &str) -> Effect {
    many(
        60,
        &format!(
            r#""shape": {{ "type": "sphere" }}, "launch": {{ "spread": 180, "speed": 1 }}, "forces": [{forces}]"#
        ),
    )
}

#[test]
fn a_damped_pull_comes_to_rest_at_its_goal() {
    let zone = r#"{ "emitters": [], "zones": [{ "type": "gravity", "outward": -150 }] }"#;
    // With the axes that each holds a particle in.
    let pulls = [
        (r#"{ "type": "attract", "strength": 150 }"#, Vec3::ONE),
        (r#"{ "type": "attract", "strength": 30 }, { "type": "gravity" }"#, Vec3::ONE),
        (
            r#"{ "type": "attract", "to": "line", "position": [0, -9, 0], "end": [0, 9, 0], "strength": 150 }"#,
            Vec3::new(1.0, 0.0, 1.0),
        ),
        (r#"{ "type": "vortex", "strength": 0, "pull": 150 }"#, Vec3::new(1.0, 0.0, 1.0)),
        (r#"{ "type": "zones" }"#, Vec3::ONE),
        (r#"{ "type": "attract", "strength": 50 }, { "type": "pace", "factor": 3 }"#, Vec3::ONE),
        (
            r#"{ "type": "attract", "strength": 90 }, { "type": "vortex", "strength": 0, "pull": 60 }"#,
            Vec3::ONE,
        ),
    ];
    for rate in [60, 20] {
        on_both_with(&stepping_at(rate), |player| {
            player.start(&Effect::from_json(zone).unwrap());
            for (pull, axes) in pulls {
                let effect = swarm(&format!(r#"{pull}, {{ "type": "drag", "rate": 3 }}"#));
                for particle in player.run(&effect, 10.0) {
                    assert_near(position(&particle) * axes, [0.0; 3], 0.02);
                    assert_near(particle.velocity, [0.0; 3], 0.01);
                }
            }
        });
    }
}

#[test]
fn an_undamped_pull_keeps_its_energy() {
    let effect = swarm(r#"{ "type": "attract", "strength": 100 }"#);
    let energy = |p| 100.0 * position(p).length() + velocity(p).length_squared() / 2.0;
    let film = on_cpu(&stepping_at(60)).film(&effect, [0.0; 3], 100, 0.1);
    for (first, last) in film[0].iter().zip(&film[99]) {
        assert_near([energy(last)], [energy(first)], 3.0);
    }
}

#[test]
fn a_birth_inside_several_solids_is_outside_them_all_in_any_order() {
    type Solid = (&'static str, fn(Vec3) -> f32);
    let floor: Solid = (r#"{ "type": "plane", "offset": -0.1 }"#, |p| p.y + 0.1);
    let sunken: Solid = (r#"{ "type": "box", "size": [1, 3, 1], "position": [0, 1.3, 0] }"#, |p| {
        ((p - Vec3::Y * 1.3).abs() - Vec3::new(0.5, 1.5, 0.5)).max_element()
    });
    let beside: Solid = (r#"{ "type": "box", "size": 2, "position": [1.2, 0, 0] }"#, |p| {
        (p - Vec3::X * 1.2).abs().max_element() - 1.0
    });
    let ball: Solid = (r#"{ "type": "sphere", "position": [-0.4, 0, 0], "radius": 0.7 }"#, |p| {
        (p + Vec3::X * 0.4).length() - 0.7
    });
    let groups = [&[floor, sunken][..], &[sunken, beside], &[ball, floor, beside, sunken]];
    on_both(|player| {
        for (solids, then) in groups
            .into_iter()
            .flat_map(|it| [(it, ""), (it, r#""max_bounces": 0, "then": "stick""#)])
        {
            let mut listed: Vec<_> = solids.iter().map(|solid| solid.0).collect();
            let [one_way, other_way] = [(); 2].map(|()| {
                listed.reverse();
                let settings = format!(
                    r#""shape": {{ "type": "box", "size": 0.8 }}, "colliders": [{}], "collision": {{ {then} }}"#,
                    listed.join(",")
                );
                player.run(&many(200, &settings), 0.005)
            });
            for (particle, other) in one_way.iter().zip(&other_way) {
                let gaps = solids.iter().map(|solid| solid.1(position(particle)));
                assert!(gaps.fold(f32::MAX, f32::min) > -1e-4, "{particle:?} in {listed:?}");
                assert!(position(particle).length() < 1.7, "{particle:?} went far");
                assert_near(particle.velocity, [0.0; 3], 1e-3);
                assert_near(particle.position, other.position, 1e-3);
            }
        }
    });
}

#[test]
fn a_drift_holds_a_particle_on_a_floor_that_its_own_velocity_leads_away_from() {
    let effect = lone(&format!(
        r#"{}, "forces": [{{ "type": "drift", "velocity": [0, -3, 0] }}], "colliders": [{{ "type": "plane" }}]"#,
        thrown([0.0, 0.1, 0.0], [1.0, 1.0, 0.0])
    ));
    on_both(|player| {
        for frame in player.film(&effect, [0.0; 3], 60, 0.007).iter().skip(10) {
            assert_near(frame[0].position, [frame[0].age, 0.0, 0.0], 1e-4);
            assert_near(frame[0].velocity, [1.0, 0.0, 0.0], 1e-2);
        }
    });
}
