//! Cutting a face into triangles that stay inside it, even if it is concave.

use earcut::Earcut;
use earcut::utils3d::project3d_to_2d;
use glam::DVec2;

/// Clipping ears takes cubic time at worst, so larger faces become fans.
const MAX_CLIPPED_CORNERS: usize = 256;

/// A face becomes a fan from its first corner wherever that fits, as it does in any convex face.
pub(super) fn triangulate(face: &[u32], positions: &[[f32; 3]], triangles: &mut Vec<[u32; 3]>) {
    let (mut flat, mut clipped) = (Vec::new(), Vec::<usize>::new());
    if (4..=MAX_CLIPPED_CORNERS).contains(&face.len()) {
        let points: Vec<_> = face.iter().map(|&i| positions[i as usize].map(f64::from)).collect();
        if project3d_to_2d(&points, points.len(), &mut flat) && !fan_fits(&flat) {
            Earcut::new().earcut(flat, &[], &mut clipped);
        }
    }
    match clipped.as_chunks().0 {
        [] => triangles.extend(fan(face)),
        ears => triangles.extend(ears.iter().map(|ear| ear.map(|corner| face[corner]))),
    }
}

pub(super) fn fan(corners: &[u32]) -> impl Iterator<Item = [u32; 3]> {
    corners.windows(2).skip(1).map(|pair| [corners[0], pair[0], pair[1]])
}

/// Whether no triangle of the fan is folded over. The outline must run anticlockwise.
fn fan_fits(outline: &[[f64; 2]]) -> bool {
    let spoke = |corner: [f64; 2]| DVec2::from(corner) - DVec2::from(outline[0]);
    outline[1..].windows(2).all(|pair| spoke(pair[0]).perp_dot(spoke(pair[1])) > 0.0)
}
