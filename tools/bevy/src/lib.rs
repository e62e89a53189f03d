//! The [motes] particle engine as a Bevy plugin.
//!
//! ```no_run
//! use bevy::prelude::*;
//! use bevy_motes::{MotesPlugin, Particles};
//!
//! App::new().add_plugins((DefaultPlugins, MotesPlugin::default())).add_systems(Startup, light_torch).run();
//!
//! fn light_torch(mut commands: Commands, assets: Res<AssetServer>) {
//!     commands.spawn((Particles::new(assets.load("fire.json")), Transform::from_xyz(0.0, 1.0, 0.0)));
//! }
//! ```

#![forbid(unsafe_code)]
#![warn(missing_docs)]
#![allow(clippy::type_complexity, reason = "a query says what it reads")]

mod asset;
mod convert;
mod events;
mod loader;
mod particles;
mod render;
mod skinning;

use bevy::prelude::*;
pub use motes;

pub use self::asset::ParticleEffect;
pub use self::events::{EffectEvent, ParticleEvent};
pub use self::loader::LoadError;
pub use self::particles::{Parameter, Particles};

#[cfg(doctest)]
#[doc = include_str!("../../../docs/bevy.md")]
struct Manual;

/// Plays every entity that has [`Particles`]. Add it after Bevy's own plugins.
#[derive(Default)]
pub struct MotesPlugin {
    /// The quality, the budget, the step rate and the rest.
    pub options: motes::Options,
}

impl Plugin for MotesPlugin {
    fn build(&self, app: &mut App) {
        app.init_asset::<ParticleEffect>()
            .register_asset_loader(loader::EffectLoader)
            .init_resource::<Weather>()
            .init_resource::<events::Inbox>()
            .add_message::<EffectEvent>()
            .add_message::<ParticleEvent>()
            .add_systems(PreUpdate, events::deliver)
            .add_systems(PostUpdate, skinning::follow_skins.after(TransformSystems::Propagate));
        render::add_to(app, &self.options);
    }
}

/// The gravity and the wind that effects scale in their `gravity` and `drag` forces.
#[derive(Resource, Clone, Debug, PartialEq, Reflect)]
#[reflect(Resource, Default)]
pub struct Weather {
    /// It starts as 9.81 m/s² downwards.
    pub gravity: Vec3,
    /// It starts as 0.
    pub wind: Vec3,
}

impl Default for Weather {
    fn default() -> Self {
        Self { gravity: Vec3::NEG_Y * 9.81, wind: Vec3::ZERO }
    }
}

/// Marks the camera that effects follow and collide with. Without one, that is the first that draws to a window.
#[derive(Component, Clone, Copy, Debug, Default, Reflect)]
#[reflect(Component, Default)]
pub struct ParticleCamera;
