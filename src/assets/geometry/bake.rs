//! A mesh as a signed distance field.

use glam::{DVec3, UVec3};

use super::bvh::Bvh;
use super::rays::{Chord, Rays};
use super::{GeometryError, Grid, Mesh, grid};

const PADDING_CELLS: f64 = 2.0;
const EXACT_CELLS: f32 = 3.0;
/// Beyond the exact band, distances may fall short by this share. Far from a surface, a great many
/// triangles are all but equally near, and telling them apart would take most of the time.
const SHORTFALL: f32 = 0.1;
/// How far rays pass from the samples, in cells. A symmetrical mesh has its seams, and so any
/// hairline cracks, just where the middle samples are.
const NUDGE: DVec3 = DVec3::new(3e-4, 5e-4, 7e-4);

struct Lattice {
    min: DVec3,
    cell: f64,
    counts: UVec3,
}

impl Grid {
    /// The signed distance to a mesh, with `resolution` cubic cells along the mesh's longest side
    /// and two more all round.
    ///
    /// It is exact within three cells of the surface. Further away it may be up to a tenth too
    /// small, and is never too large. A sheet has no inside, so its distances are all positive.
    pub fn from_mesh(mesh: &Mesh, resolution: u32) -> Result<Self, GeometryError> {
        let lattice = Lattice::around(mesh, resolution)?;
        let mut values = lattice.distances_to(mesh);
        for (value, votes) in values.iter_mut().zip(lattice.votes_for_inside(mesh)?) {
            // Two of the three axes must agree, so that a hole in the mesh leaves no streak.
            if votes >= 2 {
                *value = -*value;
            }
        }
        let Lattice { min, cell, counts } = lattice;
        let max = min + (counts - 1).as_dvec3() * cell;
        Self::distances(counts.into(), min.as_vec3().into(), max.as_vec3().into(), values)
    }
}

impl Lattice {
    fn around(mesh: &Mesh, resolution: u32) -> Result<Self, GeometryError> {
        if resolution == 0 {
            return Err(GeometryError::Invalid("the resolution must be at least 1".into()));
        }
        let [min, max] = mesh.bounds();
        let (size, resolution) = (max - min, f64::from(resolution));
        if mesh.triangles().is_empty() || size == DVec3::ZERO {
            return Err(GeometryError::Empty("area"));
        }
        let cell = size.max_element() / resolution;
        let cells = (size / size.max_element() * resolution).ceil() + 2.0 * PADDING_CELLS;
        let counts = (cells + 1.0).as_uvec3();
        grid::sample_count(counts.into())?;
        Ok(Self { min: min.midpoint(max) - cells * cell / 2.0, cell, counts })
    }

    fn len(&self) -> usize {
        self.counts.element_product() as usize
    }

    fn distances_to(&self, mesh: &Mesh) -> Vec<f32> {
        let in_cells = |corner: DVec3| ((corner - self.min) / self.cell).as_vec3a();
        let tree = Bvh::new(mesh.corners().map(|corners| corners.map(in_cells)).collect());
        let at_least = |cells: f32| cells - SHORTFALL * (cells - EXACT_CELLS).max(0.0);
        let (mut values, mut guess) = (Vec::with_capacity(self.len()), 0);
        for z in 0..self.counts.z {
            for y in 0..self.counts.y {
                for x in 0..self.counts.x {
                    let nearest = tree.search(UVec3::new(x, y, z).as_vec3a(), guess, at_least);
                    guess = nearest.triangle;
                    values.push(at_least(nearest.distance) * self.cell as f32);
                }
            }
        }
        values
    }

    /// Counts, for each sample, the axes along which a ray finds it inside the mesh.
    fn votes_for_inside(&self, mesh: &Mesh) -> Result<Vec<u8>, GeometryError> {
        let mut votes = vec![0; self.len()];
        let strides = UVec3::new(1, self.counts.x, self.counts.x * self.counts.y);
        let (corner, cell) = (self.min + (NUDGE - 0.5) * self.cell, DVec3::splat(self.cell));
        for axis in 0..3 {
            let rays = Rays { axis, corner, cell, counts: self.counts.into(), jittered: false };
            for Chord { mut cell, ends } in rays.cast(mesh)?.chords {
                let [first, end] = ends.map(|end| ((end - self.min)[axis] / self.cell).ceil());
                for sample in first as u32..self.counts[axis].min(end as u32) {
                    cell[axis] = sample;
                    votes[strides.dot(cell.into()) as usize] += 1;
                }
            }
        }
        Ok(votes)
    }
}
