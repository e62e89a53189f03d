//! Ribbons between two points.

use glam::Vec3;
use motes::Effect;

use crate::support::births::refusal;
use crate::support::pictures::*;
use crate::support::*;

fn beam(beam: &str, rest: &str) -> Effect {
    Effect::from_json(&format!(
        r#"{{ "parameters": {{ "goal": {{ "type": "vector", "default": [20, 0, 0] }} }}, "emitters": [
        {{ "beam": {{ "from": [-20, 0, 0], "to": "= goal", {beam} }}, "material": {{ "mask": "square" }}, {rest} }}] }}"#
    ))
    .unwrap()
}

#[test]
fn it_hangs_in_a_parabola_between_its_ends_in_every_frame() {
    let effect = beam(r#""segments": 8, "sag": 3"#, r#""lifetime": 0.1"#);
    on_both(|player| {
        let id = player.start(&effect);
        for frame in 0..60u8 {
            let [start, goal] = [Vec3::Z, Vec3::Y].map(|axis| axis * f32::from(frame));
            player.scene().move_to(id, start.to_array()).unwrap();
            player.scene().set_parameter(id, "goal", goal.to_array()).unwrap();
            player.0.play(1.0 / 144.0, 144.0, |_| {}).unwrap();
            let points = player.particles();
            assert_eq!(points.len(), 9, "frame {frame}");
            for (point, t) in points.iter().zip((0..9u8).map(|index| f32::from(index) / 8.0)) {
                let straight = start + (Vec3::X * -20.0).lerp(goal, t);
                assert_near(
                    point.position,
                    (straight - Vec3::Y * 12.0 * t * (1.0 - t)).into(),
                    1e-4,
                );
            }
        }
    });
}

#[test]
fn noise_strays_sideways_within_its_bound_and_branches_fork_off_the_trunk() {
    let effect =
        beam(r#""segments": 40, "noise": 2, "branches": 3, "branch_length": 0.25"#, r#""size": 1"#);
    on_both(|player| {
        player.start(&effect);
        let [before, after] = [(); 2].map(|()| {
            player.play(0.2);
            Vec::from_iter(player.particles().iter().map(position))
        });
        let strands = Vec::from_iter(after.chunks(41));
        assert_eq!(strands.len(), 4);
        assert_eq!([strands[0][0], strands[0][40]], [Vec3::X * -20.0, Vec3::X * 20.0]);
        for (point, x) in strands[0].iter().zip(-20i8..) {
            assert!((point.x - f32::from(x)).abs() < 1e-4 && point.with_x(0.0).length() <= 2.0001);
        }
        assert!(before.iter().zip(strands[0]).any(|(was, is)| was.distance(*is) > 0.5));
        for branch in &strands[1..] {
            assert!(strands[0].iter().any(|point| point.distance(branch[0]) < 1e-4));
            assert!((5.0..10.3).contains(&branch[0].distance(branch[40])));
        }
    });
}

#[test]
fn it_is_drawn_once_without_flicker_and_its_curves_run_along_it() {
    let effect = beam(
        r#""segments": 4"#,
        r#""lifetime": 0.05, "size": 6, "color": { "over_emitter": [[0, [1, 0, 1, 0.5]], [1, [0, 1, 1, 0.5]]] }"#,
    );
    in_studio(|studio| {
        let id = studio.start(&effect, [0.0; 3]);
        for _ in 0..20 {
            let shot = studio.after(0.00625, &flat_view([64, 32]));
            assert_near(shot.rectangle(), [0.0, 0.0, 40.0, 6.0], 0.15);
            assert_near(shot.at([-9.5, 0.5, 0.0]), [0.369, 0.131, 0.5], 0.01);
        }
        studio.player.scene().stop(id).unwrap();
        assert_eq!(studio.after(0.1, &flat_view([64, 32])).area(), 0.0);
    });
}

#[test]
fn children_are_born_along_it_and_what_would_move_it_is_refused() {
    let mut effect = beam(r#""segments": 4"#, r#""emission": { "count": 1 }, "lifetime": 0.1"#);
    effect.emitters.extend(
        crate::support::effect(
            r#"{ "name": "emitter0" }, { "emission": { "on": "death", "of": "emitter0" } }"#,
        )
        .emitters
        .pop(),
    );
    on_both(|player| {
        let places = Vec::from_iter(player.run(&effect, 0.5).iter().map(|it| it.position[0]));
        assert_eq!(places, [-20.0, -10.0, 0.0, 10.0, 20.0]);
    });
    assert!(refusal(r#"{ "beam": {}, "forces": [{ "type": "gravity" }] }"#).contains("forces"));
    assert!(refusal(r#"{ "beam": {}, "emission": { "rate": 5 } }"#).contains("emission"));
}
