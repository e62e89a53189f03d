//! Effects that build on each other, and quality tiers.
//!
//! Both work on JSON, before it is read into types. So they hold for every setting there is, and
//! no type has to know which of its fields were given.

mod differences;
mod files;
mod layers;
mod load;
mod merge;
mod parent;
mod quality;
mod save;
mod tiers;

pub use parent::{Defaults, Parent};
pub use quality::Quality;
pub use tiers::Tiers;

pub(super) use files::ASSET_KEYS;
pub use files::for_each_asset;
pub(super) use load::{from_bytes, from_value};
pub(super) use save::to_value;
