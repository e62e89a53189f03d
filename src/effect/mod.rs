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
pub use shape::{Cuboid, Cylinder, Disc, Point, Shape, Sphere};
pub use value::{Axes, Value};

use limits::{DISTANCE, FIELD_OF_VIEW, MAX_EMITTERS};
use setting::{Rule, Setting};

/// The version of the file format that this release writes, and the newest that it reads.
const VERSION: u64 = 1;

settings! {
    /// A particle effect: emitters that play together.
    pub struct Effect checked by Effect::check_emitters {
        /// The sources of particles. Of two particles at the same depth, the later emitter's is on top.
        emitters: Vec<Emitter> = Vec::new();
        /// How tools show the effect. A scene takes no notice of it.
        preview: Preview = Preview::default();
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
        let assets = Assets::beside(path);
        let effect = crate::file::read(path, limits::MAX_EFFECT_BYTES)
            .map_err(|error| EffectError::new(Problem::Unreadable, error.to_string()))
            .and_then(|bytes| Self::from_json(&crate::field::text::decode_text(&bytes)))
            .map_err(|error| error.in_file(Some(path)))?;
        Ok(Self { assets, ..effect })
    }

    /// Reads the text of an effect file, which may hold comments and trailing commas.
    pub fn from_json(text: &str) -> Result<Self, EffectError> {
        let document = jsonc::Document::parse(text)?;
        Self::from_value(document.to_value()?).map_err(|error| document.locate(error))
    }

    /// The text of an effect file: the format's version and what differs from the defaults.
    pub fn to_json(&self) -> String {
        jsonc::format(&self.to_value())
    }

    /// Checks every setting. Reading and [`Scene::load`](crate::Scene::load) both do this.
    pub fn validate(&self) -> Result<(), EffectError> {
        self.check(&Rule::NONE).map_err(|error| error.in_file(self.assets.effect_file()))
    }

    /// Adds an emitter.
    #[must_use]
    pub fn emitter(mut self, emitter: Emitter) -> Self {
        self.emitters.push(emitter);
        self
    }

    fn from_value(mut json: Json) -> Result<Self, EffectError> {
        let object = json.as_object_mut().ok_or_else(|| {
            EffectError::new(Problem::WrongType, "expected an object with `emitters`")
        })?;
        object.shift_remove("$schema");
        if let Some(version) = object.shift_remove("version") {
            check_version(&version).map_err(|error| error.under("version"))?;
        }
        let effect = Self::read(&json)?;
        if json.get("emitters").is_none() {
            return Err(EffectError::new(Problem::Missing, "`emitters` is missing"));
        }
        effect.validate()?;
        Ok(effect)
    }

    fn to_value(&self) -> Json {
        let mut object = serde_json::Map::new();
        object.insert("version".into(), VERSION.into());
        object.insert("emitters".into(), Json::Array(Vec::new()));
        if let Json::Object(settings) = self.write() {
            object.extend(settings);
        }
        Json::Object(object)
    }

    fn check_emitters(&self) -> Result<(), EffectError> {
        if self.emitters.len() > MAX_EMITTERS {
            let cause = format!("an effect may have at most {MAX_EMITTERS} emitters");
            return Err(EffectError::new(Problem::OutOfRange, cause).under("emitters"));
        }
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
        self.to_value().serialize(serializer)
    }
}

impl<'de> serde::Deserialize<'de> for Effect {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::from_value(Json::deserialize(deserializer)?).map_err(serde::de::Error::custom)
    }
}
