//! The engine through its public API, on both back ends.

mod arguments;
mod capacity;
mod control;
mod effect_files;
mod embedding;
mod emission;
mod events;
mod first_use;
mod flight;
mod gallery;
mod host;
mod order;
mod pixels;
mod rasterizer;
mod reference_pages;
mod replacing;
mod reuse;
mod shapes;
mod snapshots;
mod support;
mod time;
mod transforms;
mod turbulence;
mod values;
mod vector_fields;
mod views;
