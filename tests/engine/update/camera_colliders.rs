//! Colliding with what the camera sees, and looping around it.

use glam::camera::{lh, rh};
use glam::{Mat4, Vec3};
use motes::wgpu::TextureFormat;
use motes::{Effect, Targets, View};

use crate::support::host::{Host, Wall};
use crate::support::single_particle::*;
use crate::support::*;

const SIZE: [u32; 2] = [96, 64];

#[test]
fn the_views_edges_reflect_in_2d() {
    let effect = lone(&format!(
        r#"{}, "collision": {{ "radius": 1 }}, "colliders": [{{ "type": "view", "bounce": 1 }}]"#,
        thrown([0.0; 3], [20.0, -12.0, 3.0])
    ));
    on_both(|player| {
        assert_near(player.fly(&effect, 1.0).position, [20.0, -12.0, 3.0], 1e-3);
        player.scene().set_camera(&flat_view([32, 16])).unwrap();
        assert_near(player.fly(&effect, 1.0).position, [10.0, -2.0, 3.0], 1e-3);
        assert_near(player.fly(&effect, 2.5).position, [-10.0, -2.0, 7.5], 1e-3);
    });
}

#[test]
fn the_views_edges_lean_outward_in_perspective() {
    let sticking = |velocity: [f32; 3]| {
        lone(&format!(
            r#"{}, "collision": {{ "max_bounces": 0, "then": "stick" }}, "colliders": [{{ "type": "view" }}]"#,
            thrown([0.0; 3], velocity)
        ))
    };
    on_both(|player| {
        player.scene().set_camera(&View::look_at([4.0, 0.0, 0.0], [0.0; 3], 90.0, SIZE)).unwrap();
        for (velocity, end) in [(Vec3::Y, 4.0), (-Vec3::Y, 4.0), (Vec3::Z, 6.0), (-Vec3::Z, 6.0)] {
            let stuck = player.fly(&sticking((velocity * 50.0).into()), 0.2);
            assert_near(stuck.position, (velocity * end).into(), 1e-3);
        }
    });
}

/// Standard, infinite reversed, orthographic and left-handed views of the origin.
fn views_from(eye: Vec3) -> Vec<View> {
    let (right, left) = (
        rh::view::look_at_mat4(eye, Vec3::ZERO, Vec3::Y),
        lh::view::look_at_mat4(eye, Vec3::ZERO, Vec3::Y),
    );
    let views = [
        (right, rh::proj::directx::perspective(1.0, 1.5, 0.5, 50.0), false),
        (right, rh::proj::directx::perspective_infinite_reverse(1.0, 1.5, 0.1), true),
        (right, rh::proj::directx::orthographic(-6.0, 6.0, -4.0, 4.0, 0.0, 50.0), false),
        (right, rh::proj::directx::orthographic(-6.0, 6.0, -4.0, 4.0, 50.0, 0.0), true),
        (left, lh::proj::directx::perspective(1.0, 1.5, 0.5, 50.0), false),
    ];
    let view = |(view, projection, reversed_z): (Mat4, Mat4, bool)| {
        let mut view = View::new(view.to_cols_array(), projection.to_cols_array(), SIZE);
        view.reversed_z = reversed_z;
        view
    };
    views.map(view).into()
}

/// What the view would hold of a floor at y = 0 that ends at x = 2, found by casting rays.
fn depth_of_floor(view: &View) -> Vec<f32> {
    let to_clip =
        Mat4::from_cols_array_2d(&view.projection.0) * Mat4::from_cols_array_2d(&view.view.0);
    let to_clip = to_clip.as_dmat4();
    let depth_at = |index: u32| {
        let x = (f64::from(index % SIZE[0]) + 0.5) / f64::from(SIZE[0]) * 2.0 - 1.0;
        let y = 1.0 - (f64::from(index / SIZE[0]) + 0.5) / f64::from(SIZE[1]) * 2.0;
        let [a, b] = [0.25, 0.75].map(|z| to_clip.inverse().project_point3(glam::dvec3(x, y, z)));
        let hit = a.lerp(b, a.y / (a.y - b.y));
        let depth = to_clip.project_point3(hit).z as f32;
        if hit.x < 2.0 && (0.0..1.0).contains(&depth) { depth } else { f32::from(!view.reversed_z) }
    };
    (0..SIZE[0] * SIZE[1]).map(depth_at).collect()
}

fn against_depth(start: &str, depth: &str) -> Effect {
    lone(&format!(r#"{start}, "colliders": [{{ "type": "depth", {depth} }}]"#))
}

#[test]
fn particles_bounce_and_rest_on_depth_in_every_projection() {
    let thin = r#""bounce": 0.5, "thickness": 0.01"#;
    let bouncing = against_depth(&thrown([0.0, 2.0, 0.0], [10.0, -100.0, 0.0]), thin);
    let missing = against_depth(&thrown([3.0, 2.0, 0.0], [0.0, -100.0, 0.0]), thin);
    let resting =
        against_depth(&format!(r#""position": [0, 1, 1], {FALLING}"#), r#""friction": 0.2"#);
    on_both_with(&stepping_at(30), |player| {
        for view in views_from(Vec3::new(1.0, 6.0, 6.0)) {
            player.scene().set_camera_with_depth(&view, &depth_of_floor(&view)).unwrap();
            assert_near(player.fly(&bouncing, 0.1).position, [1.0, 4.0, 0.0], 0.01);
            assert_near(player.fly(&missing, 0.1).position, [3.0, -8.0, 0.0], 1e-3);
            assert_near(player.fly(&resting, 2.0).position, [0.0, 0.0, 1.0], 2e-3);
        }
    });
}

#[test]
fn particles_pass_behind_what_depth_shows() {
    let effect = against_depth(&thrown([4.0, -1.0, 0.0], [-6.0, 0.0, 0.0]), r#""kill": true"#);
    on_both(|player| {
        let view = &views_from(Vec3::new(1.0, 6.0, 6.0))[0];
        player.scene().set_camera_with_depth(view, &depth_of_floor(view)).unwrap();
        assert_near(player.fly(&effect, 1.0).position, [-2.0, -1.0, 0.0], 1e-3);
    });
}

#[test]
fn particles_strike_the_hosts_depth_texture() {
    let mut targets = Targets::new(TextureFormat::Rgba8Unorm);
    targets.depth = Some(TextureFormat::Depth32Float);
    let mut host = Host::new(targets);
    let reported = r#", "report": { "collisions": true }"#;
    let effects = [[1.0, 1.0, 2.0], [-1.0, 1.0, 2.0], [1.0, -1.0, 2.0]].map(|start| {
        against_depth(&(thrown(start, [0.0, 0.0, -20.0]) + reported), r#""bounce": 0.5"#)
    });
    for mut view in views_from(Vec3::new(2.0, 1.0, 8.0)) {
        let canvas = host.canvas(SIZE);
        let wall = Wall::new(&host, &view, [0.0, 0.0, -0.5], [1.0; 4]);
        host.draw(&canvas, &view, &[wall]);
        view.depth = canvas.depth.clone();
        host.scene.set_camera(&view).unwrap();
        let instances = effects.each_ref().map(|effect| host.start(effect, [0.0; 3]));
        host.scene.update(0.2).unwrap();
        host.submit(|scene, encoder| scene.prepare(encoder, std::slice::from_ref(&view)).unwrap());

        let [impact] = host.scene.take_particle_events().events.try_into().unwrap();
        assert_near(impact.position, [1.0, 1.0, -0.5], 0.01);
        assert_near(impact.velocity, [0.0, 0.0, 10.0], 0.2);
        instances.into_iter().for_each(|id| host.scene.remove(id).unwrap());
    }
}

#[test]
fn looping_rain_stays_around_a_moving_camera_and_is_not_carried_by_it() {
    let effect = many(
        2000,
        r#""frame": "camera_position", "shape": { "type": "box", "size": [8, 6, 8] },
           "launch": { "direction": [0, -1, 0], "speed": 9 },
           "colliders": [{ "type": "loop", "position": [0, 1, 0], "size": [8, 6, 8] }]"#,
    );
    let size = Vec3::new(8.0, 6.0, 8.0);
    on_both(|player| {
        let look_from = |player: &mut Player, eye: Vec3| {
            let view = View::look_at(eye.into(), (eye - Vec3::Z).into(), 45.0, SIZE);
            player.scene().set_camera(&view).unwrap();
        };
        look_from(player, Vec3::ZERO);
        player.start(&effect);
        let born = player.particles();
        // Far enough for the particles' anchor to move.
        let speed = Vec3::new(700.0, 0.0, -31.0);
        for frame in 1..=60 {
            look_from(player, speed * frame as f32 / 60.0);
            player.play(STEP);
        }
        let rain = player.particles();
        for axis in 0..3 {
            assert_uniform(
                rain.iter().map(|p| ((position(p) - speed - Vec3::Y) / size)[axis] + 0.5),
            );
        }
        for (before, after) in born.iter().zip(&rain) {
            let laps = (position(after) - position(before) + Vec3::Y * 9.0) / size;
            assert_near(laps, laps.round().into(), 1e-3);
        }
    });
}
