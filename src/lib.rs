//! A GPU particle engine on wgpu, with a CPU reference that matches it.

pub mod field;
