//! Geometry, materials and pixels.

mod beams;
mod custom_fragments;
mod facing;
mod filtering;
mod fog;
mod half_resolution;
mod heading;
mod light_grids;
mod lighting;
mod meshes;
mod normal_maps;
mod pixels;
mod rasterizer;
mod ribbons;
mod roll;
mod small_sprites;
mod steadiness;
mod textures;
mod trails;
