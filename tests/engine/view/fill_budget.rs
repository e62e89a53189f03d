//! What a view leaves out to keep to its fill budget.

use glam::Vec3;

use crate::support::walls::*;
use crate::support::*;

/// Each adds 1/64 to a channel, so the picture counts them.
fn layers(count: u32, size: u32, channel: usize, cost: f32, mask: &str) -> String {
    let color = (Vec3::AXES[channel] / 64.0).extend(1.0).to_array();
    format!(
        r#"{{ "emission": {{ "count": {count} }}, "size": {size}, "color": {color:?},
              "material": {{ "blend": "additive", "mask": "{mask}" }}, "visibility": {{ "fill_cost": {cost} }} }}"#
    )
}

#[test]
fn the_costliest_particles_give_way_until_the_rest_fit_the_budget() {
    on_both(|player| {
        for mask in ["square", "rectangle"] {
            // One of size 16 is a quarter of the view.
            let mut drawn = |budget, emitters: &[(u32, u32, f32)]| {
                let mut view = flat_view([32, 32]);
                view.fill_budget = Some(budget);
                let emitter =
                    |(channel, &(count, size, cost))| layers(count, size, channel, cost, mask);
                let emitters: Vec<_> = emitters.iter().enumerate().map(emitter).collect();
                let image = shot(player, &emitters, &view, &walls(&view, |_, _| (-5.0, [0.0; 3])));
                rgb(&image, 16, 16).map(|sum| sum * 64.0)
            };
            assert_near(drawn(20.0, &[(20, 16, 1.0), (5, 32, 1.0)]), [20.0, 5.0, 0.0], 0.01);
            assert_near(drawn(8.0, &[(20, 16, 1.0), (5, 32, 9.0)]), [20.0, 0.0, 0.0], 0.01);
            assert_near(drawn(4.0, &[(20, 16, 20.0), (2, 32, 1.0)]), [0.0, 2.0, 0.0], 0.01);
            assert_near(
                drawn(0.0, &[(9, 16, 1.0), (5, 32, 0.0), (7, 6, 1.0)]),
                [0.0, 5.0, 7.0],
                0.01,
            );

            // However far over the budget, it is used.
            for count in [100, 3000] {
                let [small, large, _] = drawn(15.0, &[(count, 16, 1.0), (10, 32, 1.0)]);
                assert!((35.0..=60.0).contains(&small) && large == 0.0, "{small} of {count}");
            }
        }
    });
}
