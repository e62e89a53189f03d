//! The engine through its public API, on both back ends.

mod support;

mod effect_files;
mod emission;
mod first_use;
mod flight;
mod gallery;
mod order;
mod pixels;
mod reference_pages;
mod shapes;
mod turbulence;
mod values;
mod vector_fields;
