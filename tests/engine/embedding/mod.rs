//! motes inside a host's renderer.

mod depth_and_color;
mod dropped_frames;
mod gpu_data;
mod lost_device;
mod materials;
mod passes;
mod shadow_arrays;
mod slices;
mod slips;
