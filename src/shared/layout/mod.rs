//! Every struct, constant and flag that both Rust and WGSL have, declared once.
//!
//! The build script compiles this folder too, so it may use nothing else of the crate.

#[macro_use]
mod declare;

pub mod draw;
pub mod emitter;
mod flush;
pub mod forces;
pub mod material;
pub mod particle;
pub mod readback;
pub mod step;
pub mod tables;
pub mod variant;
pub mod view;

use glam::{Mat3, Mat3A, UVec2, UVec3, UVec4, Vec2, Vec3, Vec4};

pub use self::{
    draw::*, emitter::*, flush::Flush, forces::*, material::*, particle::*, readback::*, step::*,
    tables::*, variant::*, view::*,
};

/// How many words a record takes. A word is 16 bytes, which a GPU loads at once.
pub const fn word_count<T>() -> u32 {
    size_of::<T>().div_ceil(size_of::<UVec4>()) as u32
}
