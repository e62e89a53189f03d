//! The table that births on a mesh are sampled from. A site is one point, edge or triangle of it.

use glam::{DVec3, Vec3, Vec4};

use super::limits::SITES;
use super::{GeometryError, Mesh, volume};

/// Where on a mesh particles are born.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Part {
    Vertices,
    Edges,
    Surface,
    Volume,
    Pieces,
}

/// Collects sites with their running weights, which `finish` normalises.
#[derive(Default)]
pub(super) struct SiteTable {
    rows: Vec<Vec4>,
    running_weights: Vec<f64>,
}

impl SiteTable {
    /// Leaves out a site of no weight. `outward` may have any length.
    pub fn add(
        &mut self,
        [a, u, v]: [DVec3; 3],
        outward: DVec3,
        weight: f64,
    ) -> Result<(), GeometryError> {
        if weight > 0.0 {
            SITES.check(self.running_weights.len() + 1)?;
            self.running_weights.push(self.running_weights.last().unwrap_or(&0.0) + weight);
            let outward = outward.normalize_or(DVec3::Y);
            self.rows.extend([a, u, v, outward].map(|row| row.as_vec3().extend(0.0)));
        }
        Ok(())
    }

    fn finish(mut self) -> Option<Vec<Vec4>> {
        let total = self.running_weights.last()?;
        for (site, running) in self.rows.chunks_exact_mut(4).zip(&self.running_weights) {
            site[0].w = (running / total) as f32;
        }
        Some(self.rows)
    }
}

impl Mesh {
    /// Four rows for each site: `[a, cumulative]`, `[u, 0]`, `[v, 0]` and `[outward, 0]`.
    ///
    /// A birth is at `a + s * u + t * v`. A site is a triangle, or a line (`v` is zero), or a point
    /// (`u` is too). `cumulative` is the share of all births that fall on this site or an earlier
    /// one, and ends at exactly 1.
    pub(crate) fn sites(&self, part: Part) -> Result<Vec<Vec4>, GeometryError> {
        let mut table = SiteTable::default();
        let measure = match part {
            Part::Vertices => self.add_vertices(&mut table).map(|()| "vertices"),
            Part::Edges => self.add_edges(&mut table).map(|()| "edges"),
            Part::Surface => self.add_triangles(&mut table).map(|()| "area"),
            Part::Volume => volume::add_chords(self, &mut table).map(|()| "volume"),
            Part::Pieces => self.add_pieces(&mut table).map(|()| "triangles"),
        }?;
        table.finish().ok_or(GeometryError::Empty(measure))
    }

    fn add_vertices(&self, table: &mut SiteTable) -> Result<(), GeometryError> {
        let welded = self.weld_indices();
        let normals = self.welded_normals(&welded);
        for (vertex, _) in (0..).zip(&welded).filter(|(vertex, first)| vertex == *first) {
            let site = [self.position(vertex), DVec3::ZERO, DVec3::ZERO];
            table.add(site, normals[vertex as usize], 1.0)?;
        }
        Ok(())
    }

    fn add_pieces(&self, table: &mut SiteTable) -> Result<(), GeometryError> {
        let centre = self.centre();
        self.pieces().iter().try_for_each(|piece| {
            let middle = self.bounds_centre(piece.clone());
            table.add([middle, DVec3::ZERO, DVec3::ZERO], middle - centre, 1.0)
        })
    }

    fn add_edges(&self, table: &mut SiteTable) -> Result<(), GeometryError> {
        let sides = self.sorted_edges();
        let centre = self.centre();
        for shared in sides.chunk_by(|a, b| a.ends == b.ends) {
            let [a, b] = shared[0].ends.map(|vertex| self.position(vertex));
            let normals = shared.iter().map(|side| self.face_normal(side.triangle as usize));
            let outward = sum_or(normals.sum(), a.midpoint(b) - centre);
            table.add([a, b - a, DVec3::ZERO], outward, a.distance(b))?;
        }
        Ok(())
    }

    fn add_triangles(&self, table: &mut SiteTable) -> Result<(), GeometryError> {
        self.corners().try_for_each(|[a, b, c]| {
            let area = (b - a).cross(c - a);
            table.add([a, b - a, c - a], area, area.length())
        })
    }

    /// A welded vertex gets the mean of the mesh's normals, or else the angle-weighted mean of its
    /// faces' normals. If those cancel, it points away from the centre.
    fn welded_normals(&self, welded: &[u32]) -> Vec<DVec3> {
        let mut sums = vec![DVec3::ZERO; welded.len()];
        let mut is_given = vec![false; welded.len()];
        for (&first, &normal) in welded.iter().zip(self.normals().unwrap_or_default()) {
            sums[first as usize] += Vec3::from(normal).as_dvec3().normalize_or_zero();
            is_given[first as usize] |= normal != [0.0; 3];
        }
        for (triangle, [a, b, c]) in self.triangles().iter().zip(self.corners()) {
            let area = (b - a).cross(c - a);
            let (normal, sine) = (area.normalize_or_zero(), area.length());
            let cosines = [(b - a).dot(c - a), (c - b).dot(a - b), (a - c).dot(b - c)];
            for (&vertex, cosine) in triangle.iter().zip(cosines) {
                let first = welded[vertex as usize] as usize;
                if !is_given[first] {
                    sums[first] += normal * sine.atan2(cosine);
                }
            }
        }
        let centre = self.centre();
        sums.into_iter().zip(0..).map(|(sum, i)| sum_or(sum, self.position(i) - centre)).collect()
    }

    fn face_normal(&self, triangle: usize) -> DVec3 {
        let [a, b, c] = self.triangles()[triangle].map(|vertex| self.position(vertex));
        (b - a).cross(c - a).normalize_or_zero()
    }

    fn centre(&self) -> DVec3 {
        let [min, max] = self.bounds();
        min.midpoint(max)
    }
}

/// Returns `fallback` where the summed normals cancel, as on a sheet with two sides.
fn sum_or(sum: DVec3, fallback: DVec3) -> DVec3 {
    if sum.length_squared() > 1e-12 { sum } else { fallback }
}
