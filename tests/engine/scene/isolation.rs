//! What an instance must not notice: a cold device, used memory, other instances.

use crate::support::*;

#[test]
fn a_burst_is_visible_in_the_first_frame() {
    let burst = effect(
        r#"{ "emission": { "count": 100 }, "size": 2, "color": [0.0078125, 0, 0],
        "material": { "blend": "additive", "mask": "square" } }"#,
    );
    on_both(|player| {
        player.start(&burst);
        assert_near([pixel(&player.render(&flat_view([8, 8])), 4, 4)[0]], [100.0 / 128.0], 1e-3);
    });
}

#[test]
fn an_instance_in_memory_that_another_just_left_shows_no_stray_particle() {
    let crowd = effect(
        r#"{ "emission": { "count": 5000 }, "lifetime": 99, "shape": { "type": "box", "size": 30 }, "size": 3 }"#,
    );
    let lone =
        effect(r#"{ "emission": { "rate": 3 }, "size": 2, "material": { "mask": "square" } }"#);
    on_both(|player| {
        let before = player.start(&crowd);
        player.play(0.1);
        player.scene().remove(before).unwrap();
        player.start(&lone);
        for alive in [1, 2, 3] {
            assert_eq!(player.particles().len(), alive);
            let image = player.render(&flat_view([32, 32]));
            assert_eq!(image.pixels().iter().filter(|pixel| pixel[0] > 0.0).count(), 4);
            player.play(0.35);
        }
    });
}

#[test]
fn an_instance_is_the_same_whether_or_not_another_is_created() {
    let swirl = effect(
        r#"{ "emission": { "rate": 900 }, "lifetime": [0.2, 0.8], "launch": { "spread": 60, "speed": 2 },
        "forces": [{ "type": "turbulence", "strength": 5, "evolve": 1 }] }"#,
    );
    on_both(|player| {
        let [alone, in_company] = [false, true].map(|has_company| {
            let id = player.scene().load(&swirl).unwrap();
            let first = player.scene().spawn(id, [0.0; 3]).unwrap();
            player.play(30.0 * STEP);
            if has_company {
                player.scene().spawn(id, [1.0; 3]).unwrap();
            }
            player.play(1.0);
            let own = player.particles().into_iter().filter(|p| p.id.instance == first);
            player.scene().unload(id).unwrap();
            own.map(|p| (p.id.serial, p.position, p.velocity, p.lifetime)).collect::<Vec<_>>()
        });
        assert!(alone.len() > 400 && alone == in_company);
    });
}
