//! Particles that are drawn small and then enlarged.

use motes::{Image, Split};

use crate::support::walls::*;
use crate::support::*;

fn worst_difference(a: &Image, b: &Image) -> f32 {
    let channels = a.pixels().as_flattened().iter().zip(b.pixels().as_flattened());
    channels.map(|(a, b)| (a - b).abs()).fold(0.0, f32::max)
}

#[test]
fn half_resolution_is_near_the_full_picture_and_sharp_at_depth_edges() {
    let [full, halved] = [false, true].map(|is_halved| {
        let material = format!(r#""material": {{ "half_resolution": {is_halved}, "soft": 1 }}"#);
        one([3.0, 2.0, 0.0], 64.0, [1.0, 0.5, 0.2, 0.9], &material)
    });
    let mesh = one([-10.0, 0.0, 9.0], 5.0, [0.0, 0.0, 1.0, 1.0], CUBE);
    on_both(|player| {
        for size in [[80, 80], [79, 77]] {
            let view = flat_view(size);
            let clear = walls(&view, |_, _| (-5.0, [0.1; 3]));
            let [a, b] = [&full, &halved].map(|emitter| shot(player, &[emitter], &view, &clear));
            let difference = worst_difference(&a, &b);
            assert!(1e-3 < difference && difference < 0.015, "{difference} at {size:?}");

            // One edge of the post is between small pixels, and one within them.
            let z = |x: f32| if (-3.9..5.1).contains(&x) { 5.0 } else { -5.0 };
            let post = walls(&view, |x, _| (z(x), [0.1; 3]));
            let [a, b] = [&full, &halved].map(|emitter| shot(player, &[emitter], &view, &post));
            assert!(worst_difference(&a, &b) < 0.05, "{} at {size:?}", worst_difference(&a, &b));
            assert_near(rgb(&b, 40, 40), [0.1; 3], 1e-3);
        }
        for size in [[1, 1], [3, 2]] {
            let view = flat_view(size);
            let clear = walls(&view, |_, _| (-5.0, [0.1; 3]));
            let [a, b] = [&full, &halved].map(|emitter| shot(player, &[emitter], &view, &clear));
            assert!(worst_difference(&a, &b) < 0.02, "at {size:?}");
        }

        // With a split, or with meshes that write depth, it is drawn at full resolution.
        let mut view = flat_view([80, 80]);
        let clear = walls(&view, |_, _| (-5.0, [0.1; 3]));
        let [a, b] = [&full, &halved].map(|emitter| shot(player, &[emitter, &mesh], &view, &clear));
        assert_eq!((worst_difference(&a, &b), rgb(&b, 30, 40)), (0.0, [0.0, 0.0, 1.0]));
        view.split = Some(Split::Depth(50.0));
        let [a, b] = [&full, &halved].map(|emitter| shot(player, &[emitter], &view, &clear));
        assert_eq!(worst_difference(&a, &b), 0.0);
    });
}
