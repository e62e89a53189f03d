//! Bursts beside a rate.

use crate::support::births::refusal;
use crate::support::*;

/// The times of all births in milliseconds, each with how many there are.
fn births(player: &mut Player, emission: &str, seconds: f32) -> Vec<(u32, usize)> {
    let particles = player.run(
        &effect(&format!(r#"{{ "emission": {{ {emission} }}, "lifetime": 99 }}"#)),
        seconds.into(),
    );
    let times: Vec<_> =
        particles.iter().map(|it| ((seconds - it.age) * 1e3).round() as u32).collect();
    times.chunk_by(|a, b| a == b).map(|same| (same[0], same.len())).collect()
}

#[test]
fn each_comes_at_its_time_in_every_cycle() {
    on_both(|player| {
        let with_rate = r#""rate": 2, "bursts": [{ "time": 0.505, "count": 7 }, { "count": 3, "period": 0.5 }]"#;
        assert_eq!(births(player, with_rate, 1.25), [(0, 4), (500, 4), (505, 7), (1000, 4)]);
        let alone = r#""delay": 0.1, "period": 0.5, "bursts": [{ "count": 2 }, { "time": 0.003, "count": "= 2 + 3" }]"#;
        assert_eq!(births(player, alone, 1.0), [(100, 2), (103, 5), (600, 2), (603, 5)]);
        let looped = r#""duration": 0.4, "period": 0.4, "bursts": [{ "count": 1, "period": 0.2 }]"#;
        assert_eq!(births(player, looped, 0.875), [0, 200, 400, 600, 800].map(|time| (time, 1)));
    });
}

#[test]
fn an_effect_of_bursts_ends_and_a_seek_gives_what_playing_does() {
    on_both(|player| {
        let id = player
            .scene()
            .load(&effect(r#"{ "emission": { "bursts": [{ "time": 0.5 }] } }"#))
            .unwrap();
        let fired = player.scene().fire(id, [0.0; 3]).unwrap();
        player.play(2.0);
        assert!(player.scene().status(fired).is_err());

        let endless = effect(
            r#"{ "emission": { "rate": 3, "bursts": [{ "count": [1, 9], "period": 0.3 }] }, "launch": { "speed": [1, 2] } }"#,
        );
        let id = player.start(&endless);
        player.play(9.0);
        let played = player.particles();
        player.scene().seek(id, 9.0).unwrap();
        assert_eq!(player.particles(), played);
    });
    assert!(
        refusal(r#"{ "emission": { "duration": 1, "bursts": [{ "time": 2 }] } }"#)
            .contains("bursts[0].time")
    );
}
