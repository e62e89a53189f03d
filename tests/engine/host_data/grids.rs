//! Fields and distance fields that the host changes.

use crate::support::host_data::{floor_at, in_live_grids};
use crate::support::*;

#[test]
fn a_field_acts_as_it_was_last_set_even_after_other_loads_and_a_restore() {
    on_both(|player| {
        let [id, twin] = [(); 2].map(|()| player.scene().load(&in_live_grids()).unwrap());
        for id in [id, twin] {
            player.scene().spawn(id, [0.0; 3]).unwrap();
        }
        let blow = |player: &mut Player, vector: [f32; 3]| {
            player.scene().set_grid(id, "air", [vector; 12].as_flattened()).unwrap();
            player.play(0.5);
        };
        let check = |player: &mut Player, expected| {
            let particles = player.particles();
            assert_near(particles[0].velocity, expected, 1e-4);
            assert_eq!(particles[1].velocity, [0.0; 3]);
        };
        blow(player, [2.0, 0.0, 0.0]);
        check(player, [1.0, 0.0, 0.0]);
        let snapshot = player.scene().snapshot();
        blow(player, [0.0, 0.0, 4.0]);
        player
            .scene()
            .load(&effect(
                r#"{ "forces": [{ "type": "field", "file": "fixtures/fields/vectoraygen.fga" }] }"#,
            ))
            .unwrap();
        player.play(0.5);
        check(player, [1.0, 0.0, 4.0]);
        player.scene().restore(&snapshot).unwrap();
        player.play(0.5);
        check(player, [2.0, 0.0, 0.0]);

        for (name, cause) in [("air", "expected 36 numbers"), ("wind", "no `live` field")] {
            let error = player.scene().set_grid(id, name, &[0.0; 3]).unwrap_err();
            assert!(error.to_string().contains(cause), "{error}");
        }
    });
}

#[test]
fn a_distance_field_stops_particles_where_it_now_is() {
    on_both(|player| {
        let id = player.scene().load(&in_live_grids()).unwrap();
        player.scene().spawn(id, [0.0; 3]).unwrap();
        player.scene().set_grid(id, "air", [[0.0, -10.0, 0.0]; 12].as_flattened()).unwrap();
        player.play(1.5);
        assert_near(player.particles()[0].position, [0.0, -1.0, 0.0], 1e-3);
        player.scene().set_grid(id, "solid", &floor_at(-3.0)).unwrap();
        player.play(1.5);
        assert_near(player.particles()[0].position, [0.0, -3.0, 0.0], 1e-3);
    });
}
