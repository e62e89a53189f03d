//! The twin of `stored_bits` in `common/packing.wesl`.

use super::*;

const LEAST_STORED: f32 = 8.881784e-16;

pub trait Flush: Sized {
    /// Makes 0 of every float within it that is -0 or tiny.
    fn flushed(self) -> Self {
        self
    }
}

impl Flush for f32 {
    fn flushed(self) -> Self {
        if self.abs() < LEAST_STORED { 0.0 } else { self }
    }
}

impl<T: Flush, const N: usize> Flush for [T; N] {
    fn flushed(self) -> Self {
        self.map(T::flushed)
    }
}

macro_rules! flush {
    ($($floats:ty),*; $($others:ty),*) => {
        $(impl Flush for $floats {
            fn flushed(self) -> Self {
                self.map(f32::flushed)
            }
        })*
        $(impl Flush for $others {})*
    };
}

// No particle stores a matrix.
flush!(Vec2, Vec3, Vec4; u32, i32, UVec2, UVec3, UVec4, Mat3, Mat3A);
