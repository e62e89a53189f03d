//! The host's axes. Inside a scene Y is always up, and all that goes in or out is turned.

use std::ops::Neg;

use glam::{DMat3, DVec3};

use super::Pose;
use crate::effect::Datum;

/// Which of the host's axes points up: see [`Options::up`](crate::Options::up).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Up {
    /// As in effect files.
    #[default]
    Y,
    /// An effect's Y is the host's Z, and its Z the host's -Y.
    Z,
}

impl Up {
    pub(crate) fn inward<T: Neg<Output = T>>(self, [x, y, z]: [T; 3]) -> [T; 3] {
        if self == Self::Z { [x, z, -y] } else { [x, y, z] }
    }

    pub(crate) fn outward<T: Neg<Output = T>>(self, [x, y, z]: [T; 3]) -> [T; 3] {
        if self == Self::Z { [x, -z, y] } else { [x, y, z] }
    }

    /// The rotation from the scene's axes to the host's.
    pub(crate) fn to_host(self) -> DMat3 {
        DMat3::from_cols_array_2d(&DVec3::AXES.map(|axis| self.outward(axis.into())))
    }

    #[inline]
    pub(crate) fn pose(self, of_host: Pose) -> Pose {
        if self == Self::Y {
            return of_host;
        }
        let linear = self.to_host().transpose() * of_host.linear * self.to_host();
        Pose { linear, origin: self.inward(of_host.origin.into()).into() }
    }
}

impl Datum {
    /// Only a vector has axes.
    pub(crate) fn turned(self, turn: impl Fn([f64; 3]) -> [f64; 3]) -> Self {
        if let Self::Vector(vector) = self { Self::Vector(turn(vector)) } else { self }
    }
}
