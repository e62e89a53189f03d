//! The engine through its public API, on both back ends.

mod assets;
mod draw;
mod effect;
mod embedding;
mod expressions;
mod host_data;
mod invariants;
mod parity;
mod scene;
mod spawn;
mod support;
mod update;
mod view;
