//! Where a grid of parallel rays is inside a mesh.
//!
//! Triangles are rasterised into the rays' cells, so the time is linear and no tree is built.

use glam::{DVec2, DVec3, UVec2, Vec3Swizzles};

use super::limits::CROSSINGS;
use super::{GeometryError, Mesh};

/// One ray in each cell of a grid across `axis`.
pub(super) struct Rays {
    pub axis: usize,
    /// The lowest corner of the first cell. Here and below, the part along the axis is not used.
    pub corner: DVec3,
    pub cell: DVec3,
    pub counts: [u32; 3],
    /// Whether a ray is anywhere in its cell, rather than in the middle.
    pub jittered: bool,
}

/// A stretch of a ray that is inside the mesh.
pub(super) struct Chord {
    /// The ray's cell, zero along the axis.
    pub cell: [u32; 3],
    pub ends: [DVec3; 2],
}

pub(super) struct Cast {
    pub chords: Vec<Chord>,
    /// How many rays met the mesh.
    pub hits: usize,
    /// How many of them went in and never came out. They give no chords.
    pub leaks: usize,
}

struct Crossing {
    cell: UVec2,
    depth: f64,
    /// The sign says which side of the triangle the ray meets.
    facing: i32,
}

impl Rays {
    pub fn cast(&self, mesh: &Mesh) -> Result<Cast, GeometryError> {
        let mut crossings = Vec::new();
        for corners in mesh.corners() {
            self.rasterise(corners.map(|corner| self.to_grid(corner)), &mut crossings);
            CROSSINGS.check(crossings.len())?;
        }
        crossings.sort_by(|a, b| {
            (a.cell.y, a.cell.x).cmp(&(b.cell.y, b.cell.x)).then(a.depth.total_cmp(&b.depth))
        });
        let rays = || crossings.chunk_by(|a, b| a.cell == b.cell);
        let closed = || rays().filter(|ray| ray.len() % 2 == 0);
        // Counting by facing joins bodies that overlap, but only if all faces agree on the outside.
        let faces_agree = closed().all(|ray| ray.iter().map(|it| it.facing).sum::<i32>() == 0);
        let mut chords = Vec::new();
        closed().for_each(|ray| self.add_chords(ray, faces_agree, &mut chords));
        Ok(Cast { chords, hits: rays().count(), leaks: rays().count() - closed().count() })
    }

    /// The two axes across the rays.
    pub fn across(&self) -> [usize; 2] {
        [(self.axis + 1) % 3, (self.axis + 2) % 3]
    }

    /// The result has X and Y in cells, and Z along the rays.
    fn to_grid(&self, point: DVec3) -> DVec3 {
        let [x, y] = self.across().map(|axis| (point[axis] - self.corner[axis]) / self.cell[axis]);
        DVec3::new(x, y, point[self.axis])
    }

    fn ray_position(&self, cell: UVec2) -> DVec2 {
        if !self.jittered {
            return cell.as_dvec2() + 0.5;
        }
        // The finaliser of SplitMix64.
        let mut bits = (u64::from(cell.x) << 32 | u64::from(cell.y)) << 2 | (self.axis as u64 + 1);
        for multiplier in [0xbf58_476d_1ce4_e5b9, 0x94d0_49bb_1331_11eb] {
            bits = (bits ^ bits >> 30).wrapping_mul(multiplier);
        }
        let within = UVec2::new((bits >> 48) as u32, (bits >> 32) as u32 & 0xffff);
        cell.as_dvec2() + (within.as_dvec2() + 0.5) / 65_536.0
    }

    fn rasterise(&self, [a, b, c]: [DVec3; 3], crossings: &mut Vec<Crossing>) {
        let last = UVec2::from(self.across().map(|axis| self.counts[axis] - 1));
        let [low, high] = [a.min(b).min(c), a.max(b).max(c)].map(|p| p.xy().as_uvec2().min(last));
        for y in low.y..=high.y {
            for x in low.x..=high.x {
                let cell = UVec2::new(x, y);
                let place = self.ray_position(cell);
                let [p, q, r] = [a, b, c].map(|corner| corner.xy() - place);
                let facing = side(p, q);
                if facing != 0 && side(q, r) == facing && side(r, p) == facing {
                    let weights = DVec3::new(q.perp_dot(r), r.perp_dot(p), p.perp_dot(q));
                    let along = weights.y * (b.z - a.z) + weights.z * (c.z - a.z);
                    let depth = a.z + along / weights.element_sum();
                    crossings.push(Crossing { cell, depth, facing });
                }
            }
        }
    }

    fn add_chords(&self, ray: &[Crossing], faces_agree: bool, chords: &mut Vec<Chord>) {
        let (mut cell, mut point) = ([0; 3], DVec3::ZERO);
        let place = self.ray_position(ray[0].cell);
        for (i, axis) in self.across().into_iter().enumerate() {
            cell[axis] = ray[0].cell[i];
            point[axis] = self.corner[axis] + place[i] * self.cell[axis];
        }
        let (mut layers, mut entry) = (0, point);
        for crossing in ray {
            point[self.axis] = crossing.depth;
            if layers == 0 {
                entry = point;
            }
            layers = if faces_agree { layers + crossing.facing } else { 1 - layers };
            if layers == 0 {
                chords.push(Chord { cell, ends: [entry, point] });
            }
        }
    }
}

/// On which side of the origin the edge from `a` to `b` passes.
///
/// A tie is broken as if the origin were a hair off, so a ray through an edge or a vertex meets
/// exactly one of the triangles there.
fn side(a: DVec2, b: DVec2) -> i32 {
    let deciding = [a.perp_dot(b), a.y - b.y, b.x - a.x].into_iter().find(|&x| x != 0.0);
    deciding.map_or(0, |x| if x > 0.0 { 1 } else { -1 })
}
