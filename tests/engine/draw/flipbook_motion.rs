//! Where a flipbook begins, how fast it plays, and how its frames are carried along. A metre is a pixel.

use std::collections::BTreeSet;

use crate::support::pictures::*;
use crate::support::*;

const FRAMES: [[f32; 3]; 4] = [RED, GREEN, BLUE, WHITE];

#[test]
fn each_particle_has_its_own_first_frame_and_rate() {
    let cases = [
        (r#""start": 0.5"#, 0.5, vec![2]),
        (r#""start": 0.75, "speed": 4"#, 0.6, vec![1]),
        (r#""start": [0, 1]"#, 0.5, vec![0, 1, 2, 3]),
        (r#""speed": [2, 5.9]"#, 0.5, vec![1, 2]),
    ];
    in_studio(|studio| {
        for (how, seconds, expected) in &cases {
            let row = format!(
                r#"{{ "emission": {{ "count": 24 }}, "size": 8, "offset": {{ "value": [{{ "value": [-115, 115], "draw": "even" }}, 0, 0] }},
                "material": {{ "texture": "quarters", "flipbook": {{ "columns": 2, "rows": 2, "rate": 1, "playback": "loop", {how} }} }} }}"#
            );
            let shot = studio.shoot(&row, *seconds, &flat_view([256, 16]));
            let frame = |at: [f32; 3]| {
                FRAMES.iter().position(|&color| color == shot.at(at).map(f32::round)).unwrap()
            };
            let shown =
                BTreeSet::from_iter(studio.player.particles().iter().map(|it| frame(it.position)));
            assert_eq!(&Vec::from_iter(shown), expected);
        }
    });
}

#[test]
fn motion_vectors_carry_a_ball_from_one_frame_to_the_next() {
    // The ball is 13 of a tile's 32 texels wide, and 12 further right in the second frame.
    let ball = one(
        r#""size": 64, "material": { "texture": "fixtures/images/ball.png", "flipbook": {
        "columns": 2, "rate": 1, "blend": true, "motion": "fixtures/images/ball-motion.png", "motion_strength": 0.375 } }"#,
    );
    in_studio(|studio| {
        for seconds in [0.0, 0.25, 0.5] {
            let [x, _, width, height] =
                studio.shoot(&ball, seconds, &flat_view([64, 64])).rectangle();
            assert_near([x, width], [24.0 * seconds as f32 - 12.0, height], 0.2);
        }
    });
}
