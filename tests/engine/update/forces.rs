//! Forces that change a particle's velocity, against closed forms.

use std::f32::consts::{FRAC_PI_2, PI};

use glam::{Mat4, Quat, Vec3};

use crate::support::single_particle::*;
use crate::support::*;

#[test]
fn acceleration_goes_along_the_axes_asked_for() {
    on_both(|player| {
        let turned = Mat4::from_rotation_z(FRAC_PI_2);
        for (axes, expected) in [("world", Vec3::X), ("effect", Vec3::Y), ("particle", -Vec3::Z)] {
            let effect = lone(&format!(
                r#""orientation": {{ "angles": [0, 90, 0] }},
                   "forces": [{{ "type": "acceleration", "axes": "{axes}",
                                 "value": [{{ "value": 2, "over_life": [[0, 1], [1, 1]] }}, 0, 0] }}]"#
            ));
            let film = player.film(&effect, turned.to_cols_array(), 1, 1.0);
            assert_near(film[0][0].position, expected.into(), 1e-4);
        }
    });
}

#[test]
fn a_spinning_rocket_flies_a_cycloid() {
    let effect = lone(
        r#""spin": { "rate": [0, 0, 180] },
           "forces": [{ "type": "acceleration", "axes": "particle", "value": [1, 0, 0] }]"#,
    );
    on_both(|player| {
        let particle = player.fly(&effect, 1.0);
        assert_near(particle.velocity, [0.0, 2.0 / PI, 0.0], 5e-4);
        assert_near(particle.position, [2.0 / (PI * PI), 1.0 / PI, 0.0], 5e-4);
    });
}

#[test]
fn acceleration_that_grows_over_life_follows_its_integral() {
    let effect = lone(
        r#""lifetime": 2, "forces": [{ "type": "acceleration",
             "value": [{ "value": 12, "over_life": [[0, 0], [1, 1]] }, 0, 0] }]"#,
    );
    on_both(|player| {
        let particle = player.fly(&effect, 1.0);
        assert_near([particle.position[0], particle.velocity[0]], [1.0, 3.0], 5e-4);
    });
}

#[test]
fn each_particle_has_its_own_share_of_gravity_and_wind() {
    let falling = many(2000, r#""forces": [{ "type": "gravity", "scale": [-1, 2] }]"#);
    let blown = many(2000, r#""forces": [{ "type": "drag", "rate": 2, "scene_wind": [0, 1] }]"#);
    let slowed = many(
        2000,
        r#""launch": { "speed": 1 }, "forces": [{ "type": "drag", "rate": [1, 3], "scene_wind": 0 }]"#,
    );
    on_both(|player| {
        player.scene().set_gravity([0.0, 0.0, 4.0]).unwrap();
        player.scene().set_wind([5.0, 0.0, 0.0]).unwrap();
        let fallen = player.run(&falling, 0.5);
        assert_uniform(fallen.iter().map(|p| (p.velocity[2] / 2.0 + 1.0) / 3.0));
        fallen.iter().for_each(|p| assert_near([p.position[2]], [p.velocity[2] / 4.0], 1e-4));

        let full_speed = 5.0 * (1.0 - (-1.0f32).exp());
        assert_uniform(player.run(&blown, 0.5).iter().map(|p| p.velocity[0] / full_speed));
        assert_uniform(player.run(&slowed, 0.5).iter().map(|p| -p.velocity[1].ln() - 0.5));
    });
}

#[test]
fn tightness_is_each_particles_own_and_the_same_at_any_step_rate() {
    let mut effect =
        many(2000, r#""forces": [{ "type": "field", "file": "f", "tightness": [0.02, 0.1] }]"#);
    let field =
        motes::field::VectorField::from_fn([2; 3], [-9.0; 3], [9.0; 3], |_| [1.0, 0.0, 0.0]);
    effect.assets.insert("f", field.unwrap().to_fga().into_bytes());
    for rate in [20, 240] {
        on_both_with(&stepping_at(rate), |player| {
            // The field also accelerates, so the speed settles a little above the field's.
            let speed_at = |tightness: f32| {
                let grip = -60.0 * (1.0 - tightness).ln();
                (1.0 + 1.0 / grip) * (1.0 - (-grip * 0.1).exp())
            };
            let (least, most) = (speed_at(0.02), speed_at(0.1));
            let speeds: Vec<_> = player.run(&effect, 0.1).iter().map(|p| p.velocity[0]).collect();
            let extremes = [f32::min, f32::max].map(|f| speeds.iter().copied().reduce(f).unwrap());
            assert_near(extremes, [least, most], 2e-3);
        });
    }
}

#[test]
fn thrust_speeds_up_along_the_course_and_brakes_to_a_standstill() {
    let with_thrust = |value: f32| {
        let start = thrown([0.0; 3], [3.0, 0.0, 4.0]);
        lone(&format!(r#"{start}, "forces": [{{ "type": "thrust", "value": {value} }}]"#))
    };
    on_both(|player| {
        assert_near(player.fly(&with_thrust(10.0), 1.0).position, [6.0, 0.0, 8.0], 1e-3);
        let stopped = player.fly(&with_thrust(-7.0), 2.0);
        assert_near(stopped.position, [0.6, 0.0, 0.8].map(|x| x * 25.0 / 14.0), 1e-3);
        assert_near(stopped.velocity, [0.0; 3], 1e-6);
    });
}

#[test]
fn steering_turns_the_velocity_and_keeps_the_speed() {
    let circling = lone(
        r#""launch": { "speed": 2 }, "spin": { "rate": [0, 0, -180] }, "forces": [{ "type": "steer" }]"#,
    );
    let gradual = lone(
        r#""launch": { "speed": 2 }, "spin": { "rate": [1, 0, 0] },
           "forces": [{ "type": "steer", "axis": [1, 0, 0], "rate": 1 }]"#,
    );
    on_both(|player| {
        assert_near(player.fly(&circling, 1.0).position, [4.0 / PI, 0.0, 0.0], 1e-3);
        // The angle to the axis follows dθ/dt = -rate sin θ.
        let angle = 2.0 * (-1.0f32).exp().atan();
        let expected = [2.0 * angle.cos(), 2.0 * angle.sin(), 0.0];
        assert_near(player.fly(&gradual, 1.0).velocity, expected, 0.01);
    });
}

#[test]
fn a_vortex_pushes_around_inwards_and_along_and_fades_with_distance() {
    let at = |x: f32| {
        lone(&format!(
            r#""position": [{x}, 0, 7], "forces": [{{ "type": "drag", "rate": 1e4 }},
               {{ "type": "vortex", "position": [1, 0, 0], "axis": [0, 0, 5], "radius": 4,
                  "strength": 3, "pull": 2, "lift": 1 }}]"#
        ))
    };
    on_both(|player| {
        let felt = velocity(&player.fly(&at(3.0), 0.1)) * 1e4;
        assert_near(felt, [-2.0, 3.0, 1.0].map(|x| x * 0.75 * 0.75), 1e-3);
        assert_eq!(player.fly(&at(5.5), 0.1).velocity, [0.0; 3]);
    });
}

#[test]
fn a_vortexs_pull_holds_a_circular_orbit() {
    let effect = lone(&format!(
        r#"{}, "forces": [{{ "type": "vortex", "strength": 0, "pull": {} }}]"#,
        thrown([1.0, 0.0, 0.0], [0.0, 0.0, PI]),
        PI * PI
    ));
    on_both(|player| assert_near(player.fly(&effect, 5.0).position, [-1.0, 0.0, 0.0], 0.02));
}

#[test]
fn spin_follows_its_rate_acceleration_drag_and_curve() {
    let decayed = 1.0 - (-2.0f32).exp();
    let cases = [
        (r#""rate": [30, 40, 120]"#, Vec3::new(30.0, 40.0, 120.0)),
        (r#""rate": [0, 50, 0], "acceleration": [0, 80, 0]"#, Vec3::Y * 90.0),
        (r#""rate": [0, 50, 0], "acceleration": [0, 80, 0], "reverse": 1"#, Vec3::Y * -90.0),
        (r#""rate": [200, 0, 0], "drag": 2"#, Vec3::X * 100.0 * decayed),
        (r#""rate": [0, 0, { "value": 200, "over_life": [[0, 0], [1, 1]] }]"#, Vec3::Z * 50.0),
    ];
    on_both(|player| {
        for (spin, degrees) in cases {
            let effect = lone(&format!(
                r#""lifetime": 2, "orientation": {{ "angles": [90, 0, 0] }}, "spin": {{ {spin} }}"#
            ));
            let expected =
                Quat::from_rotation_x(FRAC_PI_2) * Quat::from_scaled_axis(degrees * PI / 180.0);
            assert_near(player.fly(&effect, 1.0).orientation, expected.to_array(), 2e-4);
        }
    });
}

#[test]
fn a_flickering_spin_turns_at_the_rate_that_was_drawn_last() {
    // The size shares the draw, and so tells the rate in radians a second.
    let drawn = |most: f64| format!(r#"{{ "value": [0, {most}], "flicker": 8, "link": "a" }}"#);
    let (size, rate) = (drawn(1.0), drawn(1f64.to_degrees()));
    let effect = lone(&format!(
        r#""lifetime": 2, "size": {size}, "spin": {{ "rate": [0, 0, {rate}], "reverse": 1 }}"#
    ));
    on_both_with(&stepping_at(60), |player| {
        let film = player.film(&effect, Mat4::IDENTITY.to_cols_array(), 60, 1.0 / 60.0);
        let mut angle = 0.0;
        for frame in &film {
            angle -= frame[0].size / 60.0;
            assert_near(frame[0].orientation, Quat::from_rotation_z(angle).to_array(), 2e-4);
        }
        let draws = film.windows(2).filter(|pair| pair[0][0].size != pair[1][0].size).count();
        assert!((7..=8).contains(&draws), "{draws}");
    });
}

#[test]
fn spin_is_even_between_steps_and_reversed_for_the_share_asked() {
    let effect = many(2000, r#""spin": { "rate": [0, 0, 90], "reverse": 0.25 }"#);
    on_both_with(&stepping_at(10), |player| {
        let particles = player.run(&effect, 0.53);
        let sine = (0.53 * FRAC_PI_2 / 2.0).sin();
        particles.iter().for_each(|p| assert_near([p.orientation[2].abs()], [sine], 1e-4));
        let reversed = particles.iter().filter(|p| p.orientation[2] < 0.0).count();
        assert!((420..580).contains(&reversed), "{reversed}");
    });
}
