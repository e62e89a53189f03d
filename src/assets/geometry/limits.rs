//! The limits of meshes and grids: far above real use, and low enough that nothing overflows.

use super::GeometryError;

pub(super) const MAX_COORDINATE: f32 = 1e9;

pub(super) const VERTICES: Limit = Limit { what: "vertices", most: 1 << 23 };
pub(super) const TRIANGLES: Limit = Limit { what: "triangles", most: 1 << 23 };
pub(super) const PIECES: Limit = Limit { what: "pieces", most: 1 << 16 };
pub(super) const SITES: Limit = Limit { what: "places of birth", most: 1 << 19 };
pub(super) const SAMPLES: Limit = Limit { what: "samples", most: 1 << 24 };
/// This many fill a storage buffer within WebGPU's default limits.
pub(super) const HEIGHTS: Limit = Limit { what: "heights", most: 1 << 25 };
pub(super) const CROSSINGS: Limit = Limit { what: "layers of surface", most: 1 << 23 };

#[derive(Clone, Copy)]
pub(super) struct Limit {
    pub what: &'static str,
    pub most: usize,
}

impl Limit {
    pub fn check(self, count: usize) -> Result<(), GeometryError> {
        let Self { what, most } = self;
        if count <= most { Ok(()) } else { Err(GeometryError::TooMany { what, most }) }
    }
}
