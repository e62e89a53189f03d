//! Trilinear sampling.

use std::array;

use super::{Edge, VectorField};

impl VectorField {
    /// The vector at `point`, interpolated between voxel centres, with an [`Edge`] for each axis.
    ///
    /// A point with a NaN coordinate gives zero.
    pub fn sample(&self, point: [f32; 3], edges: [Edge; 3]) -> [f32; 3] {
        let [Some(x), Some(y), Some(z)] =
            array::from_fn(|axis| self.locate(axis, point[axis], edges[axis]))
        else {
            return [0.0; 3];
        };
        let [nx, ny, _] = self.dimensions();
        let voxel = |i, j, k| self.vectors()[(i + nx * (j + ny * k)) as usize];
        let vector = z.blend(|k| y.blend(|j| x.blend(|i| voxel(i, j, k))));
        let weight = x.weight * y.weight * z.weight;
        vector.map(|component| component * weight)
    }

    /// Where `position` falls along `axis`, or `None` where the field is zero.
    fn locate(&self, axis: usize, position: f32, edge: Edge) -> Option<AxisLerp> {
        let (min, max) = (self.min()[axis], self.max()[axis]);
        let cells = self.dimensions()[axis];
        let inside = (min..=max).contains(&position);
        let fraction = (position - min) / (max - min);
        match edge {
            Edge::Zero => inside.then(|| AxisLerp::clamped(fraction, cells)),
            Edge::Fade => inside.then(|| AxisLerp::faded(fraction, cells)),
            Edge::Clamp => (!fraction.is_nan()).then(|| AxisLerp::clamped(fraction, cells)),
            Edge::Tile => fraction.is_finite().then(|| AxisLerp::tiled(fraction, cells)),
        }
    }
}

/// The two voxels around a point on one axis. The constructors take the point as a fraction of the
/// bounds.
struct AxisLerp {
    low: u32,
    high: u32,
    towards_high: f32,
    weight: f32,
}

impl AxisLerp {
    fn clamped(fraction: f32, cells: u32) -> Self {
        let last = cells - 1;
        let coordinate = (fraction * cells as f32 - 0.5).clamp(0.0, last as f32);
        let low = coordinate as u32;
        Self {
            low,
            high: (low + 1).min(last),
            towards_high: coordinate - coordinate.floor(),
            weight: 1.0,
        }
    }

    fn faded(fraction: f32, cells: u32) -> Self {
        // A lone voxel fades as two would, or a flat field would never reach full strength.
        let voxels_inside = fraction.min(1.0 - fraction) * cells.max(2) as f32;
        Self { weight: voxels_inside.min(1.0), ..Self::clamped(fraction, cells) }
    }

    fn tiled(fraction: f32, cells: u32) -> Self {
        let coordinate = (fraction - fraction.floor()) * cells as f32 - 0.5;
        let low = (coordinate.floor() as i32).rem_euclid(cells as i32) as u32;
        Self {
            low,
            high: (low + 1) % cells,
            towards_high: coordinate - coordinate.floor(),
            weight: 1.0,
        }
    }

    fn blend(&self, vector_at: impl Fn(u32) -> [f32; 3]) -> [f32; 3] {
        let (low, high) = (vector_at(self.low), vector_at(self.high));
        array::from_fn(|c| low[c] + (high[c] - low[c]) * self.towards_high)
    }
}
