//! A GPU particle engine on wgpu, with a CPU reference that matches it.
//!
//! An [`Effect`] is what an author writes. A [`Scene`] loads effects, plays instances of them, and
//! draws them for [`View`]s into the host's own render pass:
//!
//! ```no_run
//! # fn frame(device: &motes::wgpu::Device, encoder: &mut motes::wgpu::CommandEncoder, pass: &mut motes::wgpu::RenderPass, format: motes::wgpu::TextureFormat) -> Result<(), motes::Error> {
//! use motes::{Effect, Options, Scene, Targets, View};
//!
//! let targets = Targets::new(format).depth(motes::wgpu::TextureFormat::Depth32Float);
//! let mut scene = Scene::on_gpu(device, &targets, &Options::default())?;
//! let fire = scene.load(&Effect::open("fire.json")?)?;
//! scene.spawn(fire, [0.0, 1.0, 0.0])?;
//!
//! // Each frame:
//! scene.update(1.0 / 60.0)?;
//! scene.prepare(encoder, &[View::look_at([0.0, 2.0, 8.0], [0.0; 3], 45.0, [1280, 720])])?;
//! scene.draw_meshes(pass, 0)?;
//! scene.draw(pass, 0)?;
//! # Ok(()) }
//! ```
//!
//! [`headless`] gives pictures and particles without a window, [`parity`] compares the GPU with the
//! reference, [`field`] reads and writes vector fields, and [`geometry`] holds meshes and grids.

#![forbid(unsafe_code)]
#![warn(missing_docs, missing_debug_implementations)]

pub mod effect;
pub mod headless;
#[cfg(any(test, feature = "internals"))]
#[doc(hidden)]
pub mod internals;
#[cfg(feature = "importers")]
pub mod parity;

#[cfg_attr(not(feature = "importers"), allow(dead_code, reason = "the importers use the rest"))]
mod assets;
mod backdrop;
#[cfg_attr(not(feature = "importers"), allow(dead_code, reason = "the importers use the rest"))]
mod error;
mod gpu;
mod lighting;
mod matrix;
mod program;
mod reference;
mod scene;
#[cfg(test)]
mod testing;
mod view;

#[cfg(doctest)]
#[doc = include_str!("../docs/embedding.md")]
struct EmbeddingManual;

/// The version of wgpu that motes is built on.
pub use wgpu;

/// Shared with the `motes` program. Not part of the API: it may change in any release.
#[doc(hidden)]
#[cfg(feature = "importers")]
pub use self::assets::AtomicFile;
pub use self::assets::{Image, field, geometry};
use self::assets::{image, srgb};
pub use self::backdrop::Backdrop;
pub use self::effect::Effect;
pub use self::error::Error;
pub use self::gpu::{Gpu, Targets, TargetsId};
pub use self::lighting::{Fog, Light, Lighting, ParticleLight, Shadow};
pub use self::matrix::Matrix;
pub use self::reference::Cpu;
pub use self::scene::{
    Backend, Census, Controls, EffectId, Event, EventKind, InstanceId, Options, ParticleEvent,
    ParticleEventKind, ParticleEvents, ParticleId, Population, Scene, Snapshot, Spawn, Status,
};
pub use self::view::{Rasterizer, Side, Split, View};
