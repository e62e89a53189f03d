//! Geometry, materials and pixels.

mod custom_fragments;
mod facing;
mod fog;
mod half_resolution;
mod lighting;
mod meshes;
mod pixels;
mod rasterizer;
mod ribbons;
mod small_sprites;
mod textures;
mod trails;
