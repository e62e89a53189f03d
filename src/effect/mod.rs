//! What an author writes: an [`Effect`] and its settings, in Rust or in a JSON file.
//!
//! Every settings type has public fields, a [`Default`], and a chainable setter for each field.
//!
//! ```
//! use motes::effect::{Acceleration, Effect, Emission, Emitter, Launch};
//!
//! let sparks = Effect::default().emitter(
//!     Emitter::default()
//!         .emission(Emission::default().count(200))
//!         .launch(Launch::default().spread(60.0).speed([3.0, 6.0]))
//!         .force(Acceleration::default().value([0.0, -9.81, 0.0])),
//! );
//! assert_eq!(Effect::from_json(&sparks.to_json())?, sparks);
//! # Ok::<(), motes::Error>(())
//! ```

#[macro_use]
mod declare;

mod assets;
mod collider;
mod color;
mod curve;
mod custom;
mod emission;
mod emitter;
mod error;
mod family;
mod flipbook;
mod force;
mod frame;
mod import;
mod jsonc;
mod launch;
pub(crate) mod limits;
mod look;
mod material;
mod orientation;
mod palette;
mod presets;
mod preview;
mod reuse;
mod schema;
pub(crate) mod setting;
mod shape;
mod span;
mod sprite;
mod steering;
mod strip;
mod value;
mod vector;
mod visibility;
mod zone;

use std::path::Path;

use serde_json::Value as Json;

pub use assets::Assets;
pub use collider::{
    Ball, Block, Bounds, Capsule, Collider, Collision, DepthBuffer, DistanceField, Heightfield,
    Loop, Obstacles, Particles, Plane, Spent, ViewEdges,
};
pub use color::Color;
pub use curve::{Curve, Key, Tangent};
pub use custom::{Custom, CustomParticle, CustomPixel, Twin};
pub use emission::{Emission, Overflow, Trigger};
pub use emitter::{Emitter, Report};
pub use error::{EffectError, Problem};
pub use flipbook::{Flipbook, Playback};
pub use force::{Acceleration, Drag, Field, Force, Gravity, Turbulence, Zones};
pub use frame::{Follow, Frame, Inherit, ShapeTransform, Space};
pub use launch::{Direction, Launch, Spread};
pub use material::{Blend, Clip, Lit, Mask, Material, Refraction};
pub use orientation::{Offset, Order, Orientation, Spin};
pub use palette::Palette;
pub use preview::{Ground, Preview, ToneMap};
pub use reuse::{Defaults, Parent, Quality, Tiers};
pub use shape::{Cone, Cuboid, Cylinder, Disc, Line, MeshPart, MeshShape, Point, Shape, Sphere};
pub use span::Span;
pub use sprite::{Facing, Model, Sprite};
pub use steering::{Attract, Displace, Drift, Goal, Jitter, Pace, Spiral, Steer, Thrust, Vortex};
pub use strip::{History, Mapping, Ribbon, Trail};
pub use value::{Draw, Value};
pub use vector::{Axes, Basis, Vector};
pub use visibility::{Glow, Visibility, VisibleBox};
pub use zone::{GravityZone, WindZone, Zone};

use crate::text::decode_text;

use limits::{MAX_COLLIDERS, MAX_EMITTERS, MAX_ZONES, PLAY_SPEED};
use setting::{Setting, check_length};

/// The version of the file format that this release writes, and the newest that it reads.
const VERSION: u64 = 1;

settings! {
    /// A particle effect: emitters that play together.
    pub struct Effect checked by Effect::check_emitters {
        /// The sources of particles. Of two particles at the same depth, the later emitter's is on top.
        emitters: Vec<Emitter> = Vec::new();
        /// A note for people.
        comment: String = String::new();
        /// How fast it plays. An instance's time scale multiplies this.
        speed: f64 = 1.0, PLAY_SPEED;
        /// Solids that each instance adds to the scene, for emitters with an `obstacles` collider.
        obstacles: Vec<Collider> = Vec::new();
        /// Forces that each instance exerts on others for as long as it exists.
        zones: Vec<Zone> = Vec::new();
        /// How tools show the effect. A scene takes no notice of it.
        preview: Preview = Preview::default();
        /// The effect file or preset that this one starts from. Emitters are matched by name.
        extends: Parent = Parent::default();
        /// What every emitter starts from, on top of the parent's defaults.
        defaults: Defaults = Defaults::default();
        /// Overrides for each quality. Their `emitters` are matched by name.
        quality: Tiers = Tiers::default();
    }
    unsaved {
        /// Where the files that the effect names are found.
        assets: Assets;
    }
}

impl Effect {
    /// Reads an effect file. The paths in it are relative to the file.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, EffectError> {
        let path = path.as_ref();
        crate::file::read(path, limits::MAX_EFFECT_BYTES)
            .map_err(|error| EffectError::new(Problem::Unreadable, error.to_string()))
            .and_then(|bytes| Self::from_json_with(&decode_text(&bytes), Assets::beside(path)))
            .map_err(|error| error.in_file(Some(path)))
    }

    /// Reads the text of an effect file, which may hold comments and trailing commas.
    pub fn from_json(text: &str) -> Result<Self, EffectError> {
        Self::from_json_with(text, Assets::default())
    }

    /// The same, finding the files that it inherits from in `assets`, which become the effect's.
    pub fn from_json_with(text: &str, assets: Assets) -> Result<Self, EffectError> {
        reuse::from_text(text, assets)
    }

    /// The text of an effect file: the format's version, and what differs from the defaults and
    /// from what is inherited.
    pub fn to_json(&self) -> String {
        jsonc::format(&reuse::to_value(self))
    }

    /// Checks every setting, at every quality. Reading and [`Scene::load`](crate::Scene::load) both
    /// do this.
    pub fn validate(&self) -> Result<(), EffectError> {
        self.check_at_every_quality().map_err(|error| error.in_file(self.assets.effect_file()))
    }

    /// Whether its particles depend on the camera that [`Scene::set_camera`](crate::Scene::set_camera)
    /// gives.
    pub fn reads_camera(&self) -> bool {
        self.emitters.iter().any(|emitter| emitter.enabled && emitter.reads_camera())
    }

    /// Adds an emitter.
    #[must_use]
    pub fn emitter(mut self, emitter: Emitter) -> Self {
        self.emitters.push(emitter);
        self
    }

    fn check_emitters(&self) -> Result<(), EffectError> {
        check_emitter_count(self.emitters.len())?;
        check_length("obstacles", self.obstacles.len(), MAX_COLLIDERS, "obstacles")?;
        check_length("zones", self.zones.len(), MAX_ZONES, "zones")?;
        for (index, obstacle) in self.obstacles.iter().enumerate() {
            obstacle.check_obstacle().map_err(|error| error.at(index).under("obstacles"))?;
        }
        if self.zones.usage().over_emitter || self.obstacles.usage().over_emitter {
            let cause =
                "the effect's own zones and obstacles have no emitter for a curve to run over";
            return Err(EffectError::new(Problem::Conflict, cause));
        }
        self.ancestors().map(drop)
    }
}

fn check_emitter_count(count: usize) -> Result<(), EffectError> {
    check_length("emitters", count, MAX_EMITTERS, "emitters")
}

fn check_version(json: &Json) -> Result<(), EffectError> {
    match u64::from(u32::read(json)?) {
        1..=VERSION => Ok(()),
        version => Err(EffectError::new(
            Problem::Version,
            format!("the file has format version {version}; this release reads version {VERSION}"),
        )),
    }
}

impl serde::Serialize for Effect {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        reuse::to_value(self).serialize(serializer)
    }
}

impl<'de> serde::Deserialize<'de> for Effect {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        reuse::from_value(Json::deserialize(deserializer)?, Assets::default())
            .map_err(serde::de::Error::custom)
    }
}
