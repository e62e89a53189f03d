//! The files that effects name, as people save them.

mod mesh_files;
mod saved_files;
