//! The GPU against the CPU reference, and both against golden images.

mod effect_fixtures;
mod look_fixtures;
mod presets;
mod random_effects;
mod random_functions;
mod random_looks;
mod random_scripts;
