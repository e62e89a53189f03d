//! The table that births on a mesh are sampled from. A site is one point, edge or triangle of it.

use glam::{DVec3, DVec4, Vec3, Vec4, Vec4Swizzles};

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

/// Which way is outward at a site. The vector may have any length.
#[derive(Clone, Copy)]
pub(super) enum Outward {
    Normal(DVec3),
    FromCentre(DVec3),
}

/// Collects sites with their running weights, which `finish` normalises.
#[derive(Default)]
pub(super) struct SiteTable {
    rows: Vec<Vec4>,
    running_weights: Vec<DVec4>,
    /// The vertices that the next site is at, and those of each so far: see `SiteLink`.
    vertices: [u32; 3],
    pub links: Vec<[u32; 3]>,
}

impl SiteTable {
    /// Leaves out a site of no weight. `by_axis` are its weights under an uneven scale.
    pub fn add(
        &mut self,
        [a, u, v]: [DVec3; 3],
        outward: Outward,
        weight: f64,
        by_axis: DVec3,
    ) -> Result<(), GeometryError> {
        if weight > 0.0 {
            SITES.check(self.running_weights.len() + 1)?;
            let before = self.running_weights.last().unwrap_or(&DVec4::ZERO);
            self.running_weights.push(before + by_axis.extend(weight));
            self.links.push(self.vertices);
            let outward = match outward {
                Outward::Normal(normal) => normal.normalize_or(DVec3::Y),
                Outward::FromCentre(away) => away.normalize_or(DVec3::Y) * 2.0,
            };
            self.rows.extend([a, u, v, outward].map(|row| row.as_vec3().extend(0.0)));
        }
        Ok(())
    }

    /// `measure` is what there must be some of.
    pub fn finish(mut self, measure: &'static str) -> Result<Vec<Vec4>, GeometryError> {
        let total = self.running_weights.last().ok_or(GeometryError::Empty(measure))?.w;
        for (site, running) in self.rows.chunks_exact_mut(4).zip(&self.running_weights) {
            for (row, running) in site.iter_mut().zip(running.wxyz().to_array()) {
                row.w = (running / total) as f32;
            }
        }
        Ok(self.rows)
    }
}

impl Mesh {
    /// Four rows for each site: `[a, cumulative]`, `[u, x]`, `[v, y]` and `[outward, z]`.
    ///
    /// A birth is at `a + s * u + t * v`. A site is a triangle, or a line (`v` is zero), or a point
    /// (`u` is too). `cumulative` is the share of all births that fall on this site or an earlier
    /// one, and ends at exactly 1. `x`, `y` and `z` sum the parts of edges along each axis, or the
    /// areas that are seen along it.
    pub(super) fn site_table(
        &self,
        part: Part,
    ) -> Result<(SiteTable, &'static str), GeometryError> {
        let mut table = SiteTable::default();
        let measure = match part {
            Part::Vertices => self.add_vertices(&mut table).map(|()| "vertices"),
            Part::Edges => self.add_edges(&mut table).map(|()| "edges"),
            Part::Surface => self.add_triangles(&mut table).map(|()| "area"),
            Part::Volume => volume::add_chords(self, &mut table).map(|()| "volume"),
            Part::Pieces => self.add_pieces(&mut table).map(|()| "triangles"),
        }?;
        Ok((table, measure))
    }

    fn add_vertices(&self, table: &mut SiteTable) -> Result<(), GeometryError> {
        let welded = self.weld_indices();
        let normals = self.welded_normals(&welded);
        // Each vertex goes with the largest of its triangles.
        let mut largest: Vec<_> =
            (0..welded.len() as u32).map(|vertex| (0.0, [vertex; 3])).collect();
        for (&[a, b, c], [p, q, r]) in self.triangles().iter().zip(self.corners()) {
            let area = (q - p).cross(r - p).length();
            for turned in [[a, b, c], [b, c, a], [c, a, b]] {
                let known = &mut largest[welded[turned[0] as usize] as usize];
                *known = if area > known.0 { (area, turned) } else { *known };
            }
        }
        for (vertex, _) in (0..).zip(&welded).filter(|(vertex, first)| vertex == *first) {
            let site = [self.position(vertex), DVec3::ZERO, DVec3::ZERO];
            table.vertices = largest[vertex as usize].1;
            table.add(site, normals[vertex as usize], 1.0, DVec3::ZERO)?;
        }
        Ok(())
    }

    fn add_pieces(&self, table: &mut SiteTable) -> Result<(), GeometryError> {
        let centre = self.centre();
        self.pieces().iter().try_for_each(|piece| {
            let middle = self.bounds_centre(piece.clone());
            let outward = Outward::FromCentre(middle - centre);
            table.add([middle, DVec3::ZERO, DVec3::ZERO], outward, 1.0, DVec3::ZERO)
        })
    }

    fn add_edges(&self, table: &mut SiteTable) -> Result<(), GeometryError> {
        let sides = self.sorted_edges();
        let centre = self.centre();
        for shared in sides.chunk_by(|a, b| a.ends == b.ends) {
            let [a, b] = shared[0].ends.map(|vertex| self.position(vertex));
            let normals = shared.iter().map(|side| self.face_normal(side.triangle as usize));
            let outward = sum_or(normals.sum(), a.midpoint(b) - centre);
            table.vertices = self.triangles()[shared[0].triangle as usize];
            table.vertices.sort_by_key(|&vertex| {
                [a, b].iter().position(|&end| end == self.position(vertex)).unwrap_or(2)
            });
            table.add([a, b - a, DVec3::ZERO], outward, a.distance(b), (b - a).abs())?;
        }
        Ok(())
    }

    fn add_triangles(&self, table: &mut SiteTable) -> Result<(), GeometryError> {
        self.corners().zip(self.triangles()).try_for_each(|([a, b, c], &vertices)| {
            let area = (b - a).cross(c - a);
            table.vertices = vertices;
            table.add([a, b - a, c - a], Outward::Normal(area), area.length(), area.abs())
        })
    }

    /// A welded vertex gets the mean of the mesh's normals, or else the angle-weighted mean of its
    /// faces' normals. If those cancel, it points away from the centre.
    fn welded_normals(&self, welded: &[u32]) -> Vec<Outward> {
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

/// Returns `from_centre` where the summed normals cancel, as on a sheet with two sides.
fn sum_or(sum: DVec3, from_centre: DVec3) -> Outward {
    if sum.length_squared() > 1e-12 {
        Outward::Normal(sum)
    } else {
        Outward::FromCentre(from_centre)
    }
}
