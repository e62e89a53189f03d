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
mod format;

mod assets;
pub(crate) mod limits;
#[cfg(feature = "presets")]
mod presets;
mod settings;

/// Without the built-in effects, every name is a file's.
#[cfg(not(feature = "presets"))]
mod presets {
    pub fn file_of(_: &str) -> Option<String> {
        None
    }

    pub fn content_of(_: &str) -> Option<&'static [u8]> {
        None
    }
}

pub use crate::assets::Color;
pub use crate::error::{EffectError, Problem};
pub use assets::Assets;
pub use format::inheritance::{Defaults, Parent, Quality, Tiers, for_each_asset};
pub use settings::*;

pub(crate) use assets::Stamp;
pub(crate) use format::setting;
