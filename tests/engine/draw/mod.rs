//! Geometry, materials and pixels.

mod beams;
mod custom_fragments;
mod facing;
mod filtering;
mod flipbook_motion;
mod fog;
mod half_resolution;
mod heading;
mod layers;
mod light_grids;
mod lighting;
mod mesh_shapes;
mod meshes;
mod normal_maps;
mod order;
mod pixels;
mod rasterizer;
mod ribbons;
mod roll;
mod shadows;
mod six_way;
mod small_sprites;
mod steadiness;
mod textures;
mod trails;
