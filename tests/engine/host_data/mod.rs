//! What the host gives a scene and takes from it, besides parameters.

mod births;
mod grids;
mod vertices;
mod z_up;
