//! Particles on colliders that move.

use glam::{Mat4, Quat, Vec3};
use motes::Effect;

use crate::support::single_particle::*;
use crate::support::*;

const WALL: &str = r#"{ "type": "box", "position": [2, 0, 0], "size": [2, 9, 9] }"#;

fn pose_at(seconds: f32) -> Mat4 {
    Mat4::from_rotation_translation(Quat::from_rotation_z(seconds), Vec3::Z * 3.0 * seconds)
}

#[test]
fn a_stuck_particle_moves_and_turns_with_its_collider() {
    let arrow = |collider: &str, space: &str| {
        lone(&format!(
            r#"{}, "space": "{space}", "sprite": {{ "facing": "free" }}, "colliders": [{collider}],
               "collision": {{ "max_bounces": 0, "then": "stick" }}"#,
            thrown([0.0; 3], [20.0, 10.0, 0.0])
        ))
    };
    let scenery = Effect::from_json(&format!(r#"{{ "emitters": [], "obstacles": [{WALL}] }}"#));
    let (scenery, stuck) = (scenery.unwrap(), Vec3::new(1.0, 0.5, 0.0));
    let obstacles = r#"{ "type": "obstacles" }"#;
    on_both(|player| {
        for (collider, space) in [(WALL, "world"), (WALL, "local"), (obstacles, "world")] {
            println!("{collider} in {space} space");
            let wall = player.start(&scenery);
            let own = player.start(&arrow(collider, space));
            let carrier = if collider == obstacles { wall } else { own };
            player.play(0.2);
            for frame in 1..=45u8 {
                let pose = pose_at(f32::from(frame) / 45.0);
                player.scene().move_to(carrier, pose.to_cols_array()).unwrap();
                player.0.play(1.0 / 45.0, 45.0, |_| {}).unwrap();
                let [particle] = player.particles().try_into().unwrap();
                if frame > 3 {
                    assert_near(particle.position, pose.transform_point3(stuck).into(), 2e-3);
                    let nose = Quat::from_array(particle.orientation) * Vec3::X;
                    assert_near(nose, pose.x_axis.truncate().into(), 0.02);
                    let carried = Vec3::Z.cross(position(&particle)) + Vec3::Z * 3.0;
                    let expected = if space == "local" { Vec3::ZERO } else { carried };
                    assert_near(particle.velocity, expected.into(), 0.05);
                }
            }
            player.scene().teleport(carrier, [50.0, 0.0, 0.0]).unwrap();
            player.play(0.025);
            let [particle] = player.particles().try_into().unwrap();
            assert_near(particle.position, (stuck + Vec3::X * 50.0).into(), 1e-3);
            assert_near(particle.velocity, [0.0; 3], 1e-3);

            // It stays where it is once the collider has gone.
            player.scene().remove(wall).unwrap();
            player.play(0.1);
            assert_near(player.particles()[0].position, particle.position, 1e-4);
            player.scene().remove(own).unwrap();
        }
    });
}

#[test]
fn local_particles_bounce_alike_however_their_instance_moves() {
    let effect = lone(&format!(
        r#""space": "local", "position": [0, 1, 0], {FALLING}, "colliders": [{{ "type": "plane", "bounce": 0.6 }}]"#
    ));
    on_both(|player| {
        let still = player.fly(&effect, 2.0);
        for speed in [7.0, -7.0] {
            let id = player.start(&effect);
            for frame in 1..=120u8 {
                player.scene().move_to(id, [0.0, speed * f32::from(frame) / 60.0, 0.0]).unwrap();
                player.play(STEP);
            }
            let lifted = position(&still) + Vec3::Y * speed * 2.0;
            assert_near(player.particles()[0].position, lifted.into(), 2e-3);
            player.scene().remove(id).unwrap();
        }
    });
}
