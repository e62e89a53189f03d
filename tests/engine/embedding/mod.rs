//! motes inside a host's renderer.

mod depth_and_color;
mod dropped_frames;
mod gpu_data;
mod lost_device;
mod materials;
mod motion;
mod passes;
mod shading;
mod shadow_arrays;
mod shadow_maps;
mod slices;
mod slips;
