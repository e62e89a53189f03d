//! The host's matrices, and the checks on them.

use glam::{DMat3, DMat4, Mat4, Vec3};

use crate::error::{Error, check_range};

/// A 4×4 matrix as plain columns, so that the host is free in its choice of maths crate.
///
/// Converts from columns, from 16 numbers column by column, and from a translation. With glam,
/// pass `matrix.to_cols_array()`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Matrix(pub [[f32; 4]; 4]);

impl Matrix {
    /// The matrix that changes nothing.
    pub const IDENTITY: Self = Self(Mat4::IDENTITY.to_cols_array_2d());

    pub(crate) fn checked(self, name: &'static str) -> Result<DMat4, Error> {
        check_range(name, self.0.into_iter().flatten(), -1e12..=1e12)?;
        Ok(Mat4::from_cols_array_2d(&self.0).as_dmat4())
    }

    pub(crate) fn checked_affine(self, name: &'static str) -> Result<DMat4, Error> {
        let matrix = self.checked(name)?;
        if !matrix.row(3).abs_diff_eq(glam::DVec4::W, 1e-4) {
            let cause = "the last row must be 0, 0, 0, 1; is the matrix given column by column?";
            return Err(Error::argument(name, cause));
        }
        Ok(matrix)
    }
}

/// How much a transform enlarges sprites: the middle one of its three scales, so that a flattened
/// or a stretched instance keeps the sprites of the other two axes.
pub(crate) fn sprite_scale(linear: DMat3) -> f64 {
    let [x, y, z] = [linear.x_axis, linear.y_axis, linear.z_axis].map(|axis| axis.length());
    x.min(y).max(x.max(y).min(z))
}

/// At least the most that a transform lengthens any vector, and just that if it has no shear.
pub(crate) fn stretch_of(linear: DMat3) -> f64 {
    let products = (linear.transpose() * linear).abs();
    (products.x_axis + products.y_axis + products.z_axis).max_element().sqrt()
}

impl From<[[f32; 4]; 4]> for Matrix {
    fn from(columns: [[f32; 4]; 4]) -> Self {
        Self(columns)
    }
}

impl From<[f32; 16]> for Matrix {
    fn from(numbers: [f32; 16]) -> Self {
        Self(bytemuck::cast(numbers))
    }
}

impl From<[f32; 3]> for Matrix {
    fn from(translation: [f32; 3]) -> Self {
        Self(Mat4::from_translation(Vec3::from(translation)).to_cols_array_2d())
    }
}
