//! The files that effects name, as people save them.

mod gltf_scenes;
mod heightmaps;
mod mesh_files;
mod saved_files;
