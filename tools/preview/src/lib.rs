//! Shows an effect the way its [`Preview`](motes::effect::Preview) settings say.
//!
//! A window draws with a [`Stage`], and [`render`] gives the same picture without one. Each shader
//! in `shaders` has a twin of the same name here, which `render` uses on both back ends.
//!
//! This crate is a part of the `motes` program. Its API may change in any release.

#![forbid(unsafe_code)]
#![warn(missing_docs, missing_debug_implementations)]

mod bloom;
mod camera;
mod develop;
#[cfg(not(target_family = "wasm"))]
mod files;
mod ground;
mod render;
mod stage;
mod timing;
mod world;

pub use camera::Camera;
#[cfg(not(target_family = "wasm"))]
pub use files::{Draft, write_whole};
#[cfg(not(target_family = "wasm"))]
pub use render::{picture, render};
pub use render::{picture_async, scenery};
pub use stage::Stage;
pub use timing::{default_time, end_time, first_event, time_of_first_lives, time_of_full_flow};
pub use world::{load, set_camera, set_up};
