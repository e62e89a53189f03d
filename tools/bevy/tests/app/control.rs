//! What a game does to its effects, and hears from them.

use bevy::mesh::VertexAttributeValues;
use bevy::mesh::skinning::{SkinnedMesh, SkinnedMeshInverseBindposes};
use bevy::prelude::*;
use bevy_motes::motes::{Birth, EventKind, ParticleEventKind};
use bevy_motes::{EffectEvent, ParticleEffect, ParticleEvent, Particles};

use crate::game::*;

#[derive(Resource, Default)]
struct Heard(Vec<EventKind>, Vec<ParticleEvent>);

#[test]
fn hiding_moving_and_despawning_work_as_for_a_mesh() {
    let (mut game, _) = Game::with_camera();
    let stream = || {
        effect(
            r#"{ "emission": { "rate": 40 }, "lifetime": 0.2, "size": 1, "color": [1, 0, 0, 1], "material": { "mask": "square" } }"#,
        )
    };
    let parent = game.spawn((Transform::from_xyz(-2.0, 0.0, 0.0), Visibility::Visible)).id();
    let child = game.play(stream(), ChildOf(parent));
    game.shows([(-2.0, RED), (2.0, BLACK)]);
    game.entity_mut(parent).insert(Visibility::Hidden);
    game.shows([(-2.0, BLACK)]);
    game.entity_mut(parent).insert((Visibility::Visible, Transform::from_xyz(2.0, 0.0, 0.0)));
    game.shows([(-2.0, BLACK), (2.0, RED)]);
    game.particles(child).emitting = false;
    game.shows([(2.0, BLACK)]);
    game.particles(child).restart();
    game.shows([(2.0, RED)]);

    // While time stands still, no particle can have died by itself.
    let smoke = game.play(stream(), ());
    game.particles(smoke).outlive_entity = true;
    game.shows([(0.0, RED), (2.0, RED)]);
    game.resource_mut::<Time<Virtual>>().pause();
    game.despawn(parent);
    game.despawn(smoke);
    game.shows([(0.0, RED), (2.0, BLACK)]);
    game.resource_mut::<Time<Virtual>>().unpause();
    game.shows([(0.0, BLACK)]);
    game.until("both effects are freed", |game| {
        game.resource::<Assets<ParticleEffect>>().is_empty()
    });
}

#[test]
fn parameters_births_and_virtual_time_reach_the_effect() {
    let (mut game, _) = Game::with_camera();
    let text = r#"{ "parameters": { "paint": { "type": "color" } }, "emitters": [{
        "name": "marks", "emission": { "by_host": true, "count": 1 }, "lifetime": 1e5, "size": 1, "color": "= paint", "material": { "mask": "square" } }] }"#;
    // These are given before the effect has been compiled, and one name is wrong.
    let mut particles = Particles::new(game.add(ParticleEffect::from_json(text).unwrap()));
    particles.set("paint", Color::from(LinearRgba::GREEN));
    particles.set("pain", 1.0);
    particles.emit("marks", [Birth::from([-2.0, 0.0, 0.0])]);
    let entity = game.spawn(particles).id();
    game.shows([(-2.0, GREEN), (0.0, BLACK)]);
    game.particles(entity).set("paint", Color::WHITE);
    game.particles(entity).tint = LinearRgba::rgb(1.0, 0.0, 1.0).into();
    game.particles(entity)
        .emit("marks", [Birth::from([2.0, 0.0, 0.0]).color([0.0, 1.0, 1.0, 1.0])]);
    game.shows([(-2.0, [1.0, 0.0, 1.0]), (2.0, BLUE)]);

    game.resource_mut::<Time<Virtual>>().set_relative_speed(0.5);
    game.particles(entity).time_scale = 3.0;
    game.frames(1);
    let before = game.particles(entity).status().unwrap().time;
    game.frames(4);
    assert!(
        (game.particles(entity).status().unwrap().time - before - 6.0 * FRAME.as_secs_f64()).abs()
            < 1e-4
    );
}

#[test]
fn a_particle_bounces_off_a_mesh_and_a_one_shot_reports_and_despawns() {
    let (mut game, _) = Game::with_camera();
    game.init_resource::<Heard>();
    game.wall(Vec3::NEG_Z, Vec2::splat(8.0), unlit(LinearRgba::BLUE));
    game.shows([(0.0, BLUE)]);
    // It strikes in its very first frame.
    let ball = game.add(effect(r#"{ "name": "ball", "emission": { "count": 1 }, "lifetime": 2, "position": [1, 0, -0.9],
        "launch": { "direction": [0, 0, -1], "speed": 5 }, "colliders": [{ "type": "depth", "bounce": 0.5 }], "report": { "collisions": true } }"#));
    let entity = game
        .spawn(Particles::once(ball))
        .observe(|event: On<ParticleEvent>, mut heard: ResMut<Heard>| heard.1.push(event.clone()))
        .id();
    let mut cursor = game.resource::<Messages<EffectEvent>>().get_cursor();
    game.until("it is despawned", |game| {
        let kinds = Vec::from_iter(
            cursor
                .read(game.resource())
                .filter(|event| event.entity == entity)
                .map(|event| event.kind),
        );
        game.resource_mut::<Heard>().0.extend(kinds);
        game.get_entity(entity).is_err()
    });
    let Heard(kinds, hits) = game.resource();
    assert!(
        matches!(
            kinds[..],
            [EventKind::Started, EventKind::Pulse { .. }, EventKind::Stopped, EventKind::Finished]
        ),
        "{kinds:?}"
    );
    let [
        ParticleEvent {
            emitter,
            kind: ParticleEventKind::Collision { .. },
            position,
            velocity,
            ..
        },
    ] = &hits[..]
    else {
        panic!("{hits:?}")
    };
    assert!(
        &**emitter == "ball"
            && position.abs_diff_eq(vec3(1.0, 0.0, -1.0), 0.02)
            && velocity.abs_diff_eq(Vec3::Z * 2.5, 0.05),
        "{hits:?}"
    );
}

#[test]
fn a_skinned_mesh_emits_where_its_joints_put_it() {
    let (mut game, _) = Game::with_camera();
    let mesh = Mesh::from(Rectangle::from_length(0.2))
        .with_inserted_attribute(
            Mesh::ATTRIBUTE_JOINT_INDEX,
            VertexAttributeValues::Uint16x4(vec![[0, 1, 0, 0]; 4]),
        )
        .with_inserted_attribute(Mesh::ATTRIBUTE_JOINT_WEIGHT, vec![[0.5, 0.5, 0.0, 0.0]; 4]);
    let mesh = game.add(mesh);
    let joints = vec![
        game.spawn(Transform::default()).id(),
        game.spawn(Transform::from_xyz(5.0, 0.0, 0.0)).id(),
    ];
    let inverse_bindposes = game.add::<SkinnedMeshInverseBindposes>(vec![
        Mat4::IDENTITY,
        Mat4::from_translation(Vec3::NEG_X),
    ]);
    let model = game.spawn((Transform::from_xyz(0.0, 2.0, 0.0), Visibility::Visible)).id();
    game.spawn((
        Mesh3d(mesh.clone()),
        SkinnedMesh { inverse_bindposes, joints: joints.clone() },
        ChildOf(model),
    ));
    let glow = effect(
        r#"{ "emission": { "rate": 100 }, "lifetime": 0.2, "size": 1, "color": [1, 0, 0, 1], "material": { "mask": "square" },
        "shape": { "type": "mesh", "file": "body", "deforms": true } }"#,
    );
    game.play(glow.with_mesh("body", mesh), ChildOf(model));
    game.shows([(0.0, BLACK), (2.0, RED)]);
    game.entity_mut(joints[1]).insert(Transform::from_xyz(-3.0, 0.0, 0.0));
    game.shows([(-2.0, RED), (2.0, BLACK)]);
}
