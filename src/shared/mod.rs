//! What the host, the shaders and the reference all have: layouts, hashes and arithmetic.

// Only the build script describes the layouts.
macro_rules! describe {
    ($($layouts:tt)*) => {};
}

mod ids;
mod layout;
mod lock;
mod math;
mod packing;
mod path;
mod random;

pub use self::{ids::*, layout::*, lock::*, math::*, packing::*, path::*, random::*};
