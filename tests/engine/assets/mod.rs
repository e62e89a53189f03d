//! The files that effects name, as people save them.

mod saved_files;
