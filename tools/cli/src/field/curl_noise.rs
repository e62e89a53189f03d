//! The curl of a random potential that repeats with the box.
//!
//! The curl is taken by central differences on the voxels themselves, so the divergence that the
//! same differences measure is zero but for rounding, however coarse the grid.

use glam::{DVec3, UVec3, Vec3};

use crate::progress;

pub struct Noise {
    /// Cells of the first octave along each axis: whole numbers.
    pub swirls: DVec3,
    pub octaves: u32,
    pub seed: u64,
}

impl Noise {
    /// X fastest, with a root mean square of `speed`. A grid one voxel thick has a flow in its plane.
    pub fn vectors(&self, voxels: UVec3, extent: DVec3, speed: f64) -> Vec<[f32; 3]> {
        let count = voxels.element_product();
        let cell_of =
            |index: u32| UVec3::new(index, index / voxels.x, index / voxels.x / voxels.y) % voxels;
        let mut bar = progress::bar("generating");
        let potential_in = |index: u32| {
            if index.is_multiple_of(4096) {
                bar(f64::from(index) / f64::from(count));
            }
            self.potential((cell_of(index).as_dvec3() + 0.5) / voxels.as_dvec3())
        };
        let potential: Vec<Vec3> = (0..count).map(potential_in).collect();

        let strides = UVec3::new(1, voxels.x, voxels.x * voxels.y);
        let voxel = (extent / voxels.as_dvec3() / extent.max_element()).as_vec3();
        let curl_in = |index: u32| {
            let [dx, dy, dz] = [0, 1, 2].map(|axis| {
                let beside = |steps: u32| {
                    let cell = (cell_of(index) + UVec3::AXES[axis] * steps) % voxels;
                    potential[cell.dot(strides) as usize]
                };
                (beside(1) - beside(voxels[axis] - 1)) / voxel[axis].max(1e-12)
            });
            let curl = Vec3::new(dy.z - dz.y, dz.x - dx.z, dx.y - dy.x);
            Vec3::select(voxels.cmpgt(UVec3::ONE), curl, Vec3::ZERO)
        };
        let curls: Vec<Vec3> = (0..count).map(curl_in).collect();
        let squares: f64 = curls.iter().map(|curl| curl.as_dvec3().length_squared()).sum();
        let scale = if squares > 0.0 { speed / (squares / f64::from(count)).sqrt() } else { 0.0 };
        curls.into_iter().map(|curl| (curl.as_dvec3() * scale).as_vec3().into()).collect()
    }

    /// At a point in the unit cube.
    fn potential(&self, point: DVec3) -> Vec3 {
        let octave = |octave: u32| {
            let (cells, seed) =
                (self.swirls * f64::from(1 << octave), mix(mix(self.seed) ^ u64::from(octave)));
            // A slope doubles with each octave, so half the speed takes a quarter of the potential.
            let weight = 0.25f32.powi(octave as i32);
            // Each component has its own shift, or all three would vanish at the same points.
            let component = |axis: u64| {
                let seed = mix(seed ^ axis);
                gradient_noise(
                    point * cells + 0.5 + random_vector(seed).as_dvec3() / 2.0,
                    cells.as_uvec3(),
                    seed,
                )
            };
            Vec3::from([0, 1, 2].map(component)) * weight
        };
        (0..self.octaves).map(octave).sum()
    }
}

/// Perlin's, repeating after `period` cells.
fn gradient_noise(point: DVec3, period: UVec3, seed: u64) -> f32 {
    let (cell, within) = (point.as_uvec3(), point.fract().as_vec3());
    let eased = within * within * within * (within * (within * 6.0 - 15.0) + 10.0);
    let of_corner = |corner: u32| {
        let corner = UVec3::new(corner, corner >> 1, corner >> 2) & 1;
        let place = (cell.saturating_add(corner) % period).as_u64vec3();
        let gradient = random_vector(seed ^ (place.x | place.y << 20 | place.z << 40));
        let weights = Vec3::select(corner.cmpeq(UVec3::ONE), eased, 1.0 - eased);
        gradient.dot(within - corner.as_vec3()) * weights.element_product()
    };
    (0..8).map(of_corner).sum()
}

/// Each component is from -1 to 1.
fn random_vector(seed: u64) -> Vec3 {
    let bits = mix(seed);
    Vec3::from([0, 16, 32].map(|shift| f32::from((bits >> shift) as u16))) / 32_768.0 - 1.0
}

/// A step of SplitMix64.
fn mix(state: u64) -> u64 {
    let x = state.wrapping_add(0x9e37_79b9_7f4a_7c15);
    let x = (x ^ x >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let x = (x ^ x >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    x ^ x >> 31
}
