//! The twin of a GPU's rasteriser, which finds a triangle's pixels and their barycentric weights.
//!
//! It works in homogeneous coordinates, so triangles that reach behind the camera need no clipping.

use glam::{DVec2, DVec3, UVec2, Vec2, Vec4, Vec4Swizzles};

use super::corner::Triangle;

/// Rasterisers with 8 bits below the pixel differ in where they put an edge by less than this.
const EDGE_MARGIN: f64 = 1.0 / 64.0;

pub struct Fragment {
    /// The pixel's index in the target, row by row.
    pub index: usize,
    /// It is false for a pixel that is just outside the triangle.
    pub is_covered: bool,
    pub is_on_hard_edge: bool,
    centre: DVec3,
    planes: [DVec3; 3],
    pub depth: f32,
    /// How far another rasteriser's depth may be from `depth`.
    pub depth_margin: f32,
}

impl Fragment {
    /// The perspective-correct barycentric weights, at some pixels from its centre.
    pub fn weights_at(&self, offset: Vec2) -> DVec3 {
        let point = self.centre + offset.as_dvec2().extend(0.0);
        let weights = DVec3::from(self.planes.map(|plane| plane.dot(point)));
        weights / weights.element_sum()
    }
}

/// Visits a triangle's pixels, after multiplying its clip coordinates by `scale`. Another rasteriser
/// may move its corners by `shift` along each axis.
pub fn rasterize(
    triangle: &Triangle,
    scale: Vec4,
    size: UVec2,
    shift: f32,
    mut visit: impl FnMut(Fragment),
) {
    let margin = EDGE_MARGIN.max(1.5 * f64::from(shift));
    let corners = triangle.corners.map(|corner| corner.clip * scale);
    let exact = corners.map(|corner| corner.xyw().as_dvec3());
    let is_in_front = exact.iter().all(|corner| corner.z > 0.0);
    // Coverage goes by corners that are rounded to 1/256 pixel.
    let snap = |corner: DVec3| ((corner.truncate() / corner.z * 256.0).round() / 256.0).extend(1.0);
    let snapped = if is_in_front { exact.map(snap) } else { exact };
    let (Some(edges), Some(planes)) = (edges_of(snapped), edges_of(exact)) else { return };

    let (mut low, mut high) = (DVec2::ZERO, size.as_dvec2());
    if is_in_front {
        let [a, b, c] = snapped.map(DVec3::truncate);
        low = low.max((a.min(b).min(c) - 0.5 - margin).ceil());
        high = high.min((a.max(b).max(c) + 0.5 + margin).floor());
    }
    let volume = planes[0].dot(exact[0]);
    let depth_plane = planes.iter().zip(corners).map(|(plane, corner)| plane * f64::from(corner.z));
    let depth_plane = depth_plane.sum::<DVec3>() / volume;
    let margins = edges.map(|edge| edge.truncate().length() * margin);

    for y in low.y as u32..high.y as u32 {
        for x in low.x as u32..high.x as u32 {
            let centre = DVec3::new(f64::from(x) + 0.5, f64::from(y) + 0.5, 1.0);
            let sides = edges.map(|edge| edge.dot(centre));
            if (0..3).any(|i| sides[i] < -margins[i]) {
                continue;
            }
            // A pixel on an edge belongs to the triangle to its right, or below it.
            let owns = |i: usize| {
                sides[i] > 0.0 || (sides[i] == 0.0 && (edges[i].x, edges[i].y) > (0.0, 0.0))
            };
            visit(Fragment {
                index: (y * size.x + x) as usize,
                is_covered: (0..3).all(owns),
                is_on_hard_edge: (0..3).any(|i| triangle.is_hard[i] && sides[i] < margins[i]),
                centre,
                planes,
                depth: depth_plane.dot(centre) as f32,
                depth_margin: (depth_plane.truncate().length() * margin) as f32,
            });
        }
    }
}

/// Returns the line opposite each corner, positive inside, or `None` if the triangle has no area.
fn edges_of([a, b, c]: [DVec3; 3]) -> Option<[DVec3; 3]> {
    let edges = [b.cross(c), c.cross(a), a.cross(b)];
    let volume = edges[0].dot(a);
    volume.is_normal().then(|| edges.map(|edge| edge * volume.signum()))
}
