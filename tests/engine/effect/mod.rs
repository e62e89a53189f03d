//! Reading, checking and saving effects.

mod files;
mod format_1;
mod inheritance;
mod limits;
mod material_limits;
mod reference_pages;
