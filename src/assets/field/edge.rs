//! What a field does at its bounds.

use std::fmt;
use std::str::FromStr;

use super::ParseOptionError;

/// What a field does at and beyond its bounds on one axis.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Edge {
    /// Holds the outermost vectors up to and on the bounds, and is zero beyond them.
    #[default]
    Zero,
    /// Rises linearly from zero at the bounds to full strength one voxel inside, or at the centre
    /// of an axis that has one voxel. The weights of the axes multiply.
    Fade,
    /// Holds the outermost vectors at any distance.
    Clamp,
    /// Repeats without end, interpolating across the seam.
    Tile,
}

impl fmt::Display for Edge {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&format!("{self:?}").to_lowercase())
    }
}

impl FromStr for Edge {
    type Err = ParseOptionError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        [Self::Zero, Self::Fade, Self::Clamp, Self::Tile]
            .into_iter()
            .find(|edge| edge.to_string().eq_ignore_ascii_case(text.trim()))
            .ok_or_else(|| ParseOptionError::new("zero, fade, clamp or tile", text))
    }
}
