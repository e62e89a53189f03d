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
mod color;
mod curve;
mod emission;
mod emitter;
mod error;
mod force;
mod import;
mod jsonc;
mod launch;
pub(crate) mod limits;
mod material;
mod presets;
mod reuse;
mod schema;
mod setting;
mod shape;
mod value;

use std::path::Path;

use serde_json::Value as Json;

pub use assets::Assets;
pub use color::Color;
pub use curve::{Curve, Key, Tangent};
pub use emission::{Emission, Overflow};
pub use emitter::Emitter;
pub use error::{EffectError, Problem};
pub use force::{Acceleration, Drag, Field, Force, Gravity, Turbulence};
pub use launch::{Direction, Launch, Spread};
pub use material::{Blend, Mask, Material};
pub use reuse::{Defaults, Parent, Quality, Tiers};
pub use shape::{Cuboid, Cylinder, Disc, Point, Shape, Sphere};
pub use value::{Axes, Value};

use crate::field::text::decode_text;
use limits::{DISTANCE, FIELD_OF_VIEW, MAX_EMITTERS};
use setting::Setting;

/// The version of the file format that this release writes, and the newest that it reads.
const VERSION: u64 = 1;

settings! {
    /// A particle effect: emitters that play together.
    pub struct Effect checked by Effect::check_emitters {
        /// The sources of particles. Of two particles at the same depth, the later emitter's is on top.
        emitters: Vec<Emitter> = Vec::new();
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

settings! {
    /// How tools show an effect unless told otherwise.
    pub struct Preview {
        /// Where the camera is. Without it, the camera frames the particles.
        eye: Option<[f64; 3]> = None, DISTANCE;
        /// What the camera looks at.
        target: Option<[f64; 3]> = None, DISTANCE;
        /// The camera's vertical field of view.
        fov: f64 = 45.0, FIELD_OF_VIEW;
        /// The colour behind the particles.
        background: Color = Color::BLACK;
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

    /// Adds an emitter.
    #[must_use]
    pub fn emitter(mut self, emitter: Emitter) -> Self {
        self.emitters.push(emitter);
        self
    }

    fn check_emitters(&self) -> Result<(), EffectError> {
        check_emitter_count(self.emitters.len())?;
        let mut names = std::collections::HashSet::new();
        for (index, emitter) in self.emitters.iter().enumerate() {
            let name = emitter.name_at(index);
            if !names.insert(name.clone()) {
                let cause = format!("two emitters are named `{name}`");
                let error = EffectError::new(Problem::Conflict, cause);
                return Err(error.under("name").at(index).under("emitters"));
            }
        }
        Ok(())
    }
}

fn check_emitter_count(count: usize) -> Result<(), EffectError> {
    if count > MAX_EMITTERS {
        let cause = format!("an effect may have at most {MAX_EMITTERS} emitters");
        return Err(EffectError::new(Problem::OutOfRange, cause).under("emitters"));
    }
    Ok(())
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
