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
#![cfg_attr(web, allow(dead_code, unused_imports, reason = "the rest is for files and benchmarks"))]
#![cfg_attr(not(feature = "parity"), allow(dead_code, reason = "the other features use the rest"))]

pub mod effect;
#[cfg(feature = "headless")]
pub mod headless;
#[cfg(all(feature = "internals", not(web)))]
#[doc(hidden)]
pub mod internals;
#[cfg(feature = "parity")]
pub mod parity;

mod assets;
mod compile;
mod error;
mod gpu;
#[cfg(feature = "reference")]
mod reference;
mod scene;
mod shared;
#[cfg(test)]
mod testing;
mod view;
mod wgsl;

#[cfg(doctest)]
#[doc = include_str!("../docs/embedding.md")]
struct EmbeddingManual;

#[cfg(doctest)]
#[doc = include_str!("../docs/host-data.md")]
struct HostDataManual;
#[cfg(doctest)]
#[doc = include_str!("../docs/paths.md")]
struct PathsManual;
#[cfg(doctest)]
#[doc = include_str!("../docs/levels.md")]
struct LevelsManual;

#[cfg(doctest)]
#[doc = include_str!("../docs/tutorial.md")]
struct Tutorial;

#[cfg(doctest)]
#[doc = include_str!("../docs/parameters.md")]
struct ParametersManual;

// The build script picks the version. Only here can a crate be renamed for all modules.
macro_rules! versions {
    ($($version:literal: $wgpu:ident, $naga:ident;)*) => {$(
        /// The version of wgpu that motes is built on.
        #[cfg(wgpu = $version)]
        pub extern crate $wgpu as wgpu;
        #[cfg(wgpu = $version)]
        extern crate $naga as naga;
    )*};
}

versions! {
    "29": wgpu29, naga29;
    "30": wgpu30, naga30;
    "31": wgpu31, naga31;
}

/// Shared with the `motes` program. Not part of the API: it may change in any release.
#[doc(hidden)]
#[cfg(all(feature = "importers", not(web)))]
pub use self::assets::AtomicFile;
pub use self::assets::{Image, field, geometry};
pub use self::compile::ParameterId;
pub use self::effect::Effect;
pub use self::error::Error;
pub use self::gpu::Gpu;
#[cfg(feature = "reference")]
pub use self::reference::Cpu;
pub use self::scene::matrix::Matrix;
pub use self::scene::{
    Backend, Birth, Census, CompiledEffect, Controls, Event, EventKind, Loader, Losses, Needs,
    Options, ParameterKey, ParticleEvent, ParticleEventKind, ParticleEvents, ParticleId,
    Population, Scene, Snapshot, Spawn, Status, Up,
};
pub use self::shared::{EffectId, InstanceId};
pub use self::view::backdrop::Backdrop;
pub use self::view::lighting::{Fog, Light, Lighting, ParticleLight, Shadow};
pub use self::view::motion::Motion;
pub use self::view::shading::Shading;
pub use self::view::targets::{Targets, TargetsId};
pub use self::view::{Rasterizer, ShadowFilter, Side, Split, View};
