//! Several cameras, and their settings.

use bevy::anti_alias::taa::TemporalAntiAliasing;
use bevy::camera::visibility::RenderLayers;
use bevy::camera::{Hdr, Viewport};
use bevy::core_pipeline::tonemapping::Tonemapping;
use bevy::post_process::motion_blur::MotionBlur;
use bevy::prelude::*;
use bevy::render::camera::TemporalJitter;

use crate::game::*;

#[test]
fn each_camera_has_its_viewport_and_its_layers() {
    let mut game = Game::new();
    for (order, layer, color) in [(0, 0, [1.0, 0.0, 0.0, 1.0]), (1, 70, [0.0, 1.0, 0.0, 1.0])] {
        let viewport = Viewport {
            physical_position: uvec2(32 * order, 0),
            physical_size: uvec2(32, SIDE),
            ..default()
        };
        let clear_color =
            if order == 0 { ClearColorConfig::Default } else { ClearColorConfig::None };
        let camera = game.camera();
        game.entity_mut(camera).insert((
            Camera { viewport: Some(viewport), order: order as isize, clear_color, ..default() },
            RenderLayers::none().with(layer),
        ));
        game.play(
            effect(&square([0.0; 3], 1.0, color, r#""soft": 1, "blend": "additive""#)),
            RenderLayers::none().with(layer),
        );
    }
    game.shows([(-1.6, RED), (0.0, BLACK), (1.6, GREEN)]);
}

#[test]
fn hdr_keeps_bright_colours_and_taa_and_motion_blur_follow_particles() {
    let (mut game, camera) = Game::with_camera();
    game.entity_mut(camera).insert((Hdr, Tonemapping::Reinhard));
    let still = game.play(effect(&square([0.0; 3], 2.0, [3.0, 1.0, 0.0, 1.0], "")), ());
    game.shows([(0.0, [0.75, 0.5, 0.0]), (2.0, BLACK)]);
    game.entity_mut(camera).insert((TemporalAntiAliasing::default(), Msaa::Off));
    game.shows([(0.0, [0.75, 0.5, 0.0]), (2.0, BLACK)]);
    game.despawn(still);

    // In each frame one is born at X = -2, and the one before is in the middle. Only its vector can blur that.
    let stream = effect(
        r#"{ "emission": { "rate": 20 }, "lifetime": 0.12, "position": [-2, 0, 0], "size": 0.4,
        "launch": { "direction": [1, 0, 0], "speed": 40 }, "material": { "mask": "square" } }"#,
    );
    game.entity_mut(camera)
        .remove::<(TemporalAntiAliasing, TemporalJitter)>()
        .insert(Tonemapping::None);
    game.play(stream, ());
    game.shows([(0.0, [1.0; 3]), (1.0, BLACK)]);
    game.entity_mut(camera).insert(MotionBlur { shutter_angle: 1.0, samples: 8 });
    game.until("it is blurred", |game| (0.05..0.6).contains(&game.color_at(Vec2::ZERO).x));
}
