//! The two permutations of an import: how a file is laid out, and which way its axes point.

use std::str::FromStr;
use std::{array, fmt};

use super::ParseOptionError;

const AXIS_NAMES: [char; 3] = ['x', 'y', 'z'];

/// The order in which a file lists its voxels, fastest axis first: `"xyz"` (the default), `"zyx"`
/// or any other permutation. It names the file's axes, before any [`AxisMap`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct StorageOrder([usize; 3]);

impl StorageOrder {
    pub(super) const XYZ: Self = Self([0, 1, 2]);
    pub(super) const ZYX: Self = Self([2, 1, 0]);
    pub(super) const ZXY: Self = Self([2, 0, 1]);

    /// Where `cell` comes in a file that has these dimensions.
    pub(super) fn index(self, cell: [u32; 3], dimensions: [u32; 3]) -> usize {
        let [fast, middle, slow] = self.0;
        (cell[fast] + dimensions[fast] * (cell[middle] + dimensions[middle] * cell[slow])) as usize
    }
}

impl Default for StorageOrder {
    fn default() -> Self {
        Self::XYZ
    }
}

impl fmt::Display for StorageOrder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [fast, middle, slow] = self.0.map(|axis| AXIS_NAMES[axis]);
        write!(f, "{fast}{middle}{slow}")
    }
}

impl FromStr for StorageOrder {
    type Err = ParseOptionError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let expected = "xyz, xzy, yxz, yzx, zxy or zyx (fastest axis first)";
        permutation(text.trim().chars())
            .map(Self)
            .ok_or_else(|| ParseOptionError::new(expected, text))
    }
}

/// Which of a file's axes each of ours comes from. `"x,z,-y"` makes our Y the file's Z, and our Z
/// the file's Y reversed. Grid, bounds and components move together. The default is `"x,y,z"`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct AxisMap {
    sources: [usize; 3],
    reversed: [bool; 3],
}

impl AxisMap {
    pub(super) const IDENTITY: Self = Self::new([0, 1, 2], [false; 3]);
    pub(super) const LEFT_HANDED_Y_UP: Self = Self::new([0, 1, 2], [false, false, true]);
    pub(super) const LEFT_HANDED_Z_UP: Self = Self::new([0, 2, 1], [false; 3]);
    pub(super) const RIGHT_HANDED_Z_UP: Self = Self::new([0, 2, 1], [false, false, true]);

    const fn new(sources: [usize; 3], reversed: [bool; 3]) -> Self {
        Self { sources, reversed }
    }

    pub(super) fn map_dimensions(self, dimensions: [u32; 3]) -> [u32; 3] {
        self.sources.map(|source| dimensions[source])
    }

    pub(super) fn map_vector(self, vector: [f32; 3]) -> [f32; 3] {
        array::from_fn(|axis| {
            let component = vector[self.sources[axis]];
            // Negation would turn every zero into -0.
            if self.reversed[axis] { 0.0 - component } else { component }
        })
    }

    pub(super) fn map_bounds(self, corners: [[f32; 3]; 2]) -> [[f32; 3]; 2] {
        let [mut min, mut max] = corners.map(|corner| self.map_vector(corner));
        for axis in (0..3).filter(|&axis| self.reversed[axis]) {
            (min[axis], max[axis]) = (max[axis], min[axis]);
        }
        [min, max]
    }

    /// The file's cell that lands on our `cell`.
    pub(super) fn source_cell(self, cell: [u32; 3], file_dimensions: [u32; 3]) -> [u32; 3] {
        let mut source_cell = [0; 3];
        for (axis, source) in self.sources.into_iter().enumerate() {
            source_cell[source] = if self.reversed[axis] {
                file_dimensions[source] - 1 - cell[axis]
            } else {
                cell[axis]
            };
        }
        source_cell
    }
}

impl Default for AxisMap {
    fn default() -> Self {
        Self::IDENTITY
    }
}

impl fmt::Display for AxisMap {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [x, y, z] = array::from_fn(|axis| {
            let sign = if self.reversed[axis] { "-" } else { "" };
            format!("{sign}{}", AXIS_NAMES[self.sources[axis]])
        });
        write!(f, "{x},{y},{z}")
    }
}

impl FromStr for AxisMap {
    type Err = ParseOptionError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let expected = "x, y and z once each, with optional minus signs, such as x,z,-y";
        signed_permutation(text).ok_or_else(|| ParseOptionError::new(expected, text))
    }
}

fn signed_permutation(text: &str) -> Option<AxisMap> {
    let parts: Vec<&str> = text.split(',').map(str::trim).collect();
    let parts: [&str; 3] = parts.try_into().ok()?;
    let name = |part: &str| part.strip_prefix(['-', '+']).unwrap_or(part).parse().ok();
    let sources = permutation(parts.into_iter().map_while(name))?;
    Some(AxisMap::new(sources, parts.map(|part| part.starts_with('-'))))
}

/// The axes named, if each of the three is named once.
fn permutation(names: impl Iterator<Item = char>) -> Option<[usize; 3]> {
    let axes: Vec<usize> = names
        .map(|name| AXIS_NAMES.iter().position(|axis| axis.eq_ignore_ascii_case(&name)))
        .collect::<Option<_>>()?;
    let [a, b, c] = axes.try_into().ok()?;
    (a != b && b != c && a != c).then_some([a, b, c])
}
