//! Cutting a face into triangles that stay inside it, even if it is concave.

use glam::{DVec3, Vec3};

/// Clipping ears takes cubic time at worst, so larger faces become fans.
const MOST_CLIPPED_CORNERS: usize = 256;

pub(super) fn triangulate(face: &[u32], positions: &[[f32; 3]], triangles: &mut Vec<[u32; 3]>) {
    if (4..=MOST_CLIPPED_CORNERS).contains(&face.len()) {
        let at = |vertex: u32| Vec3::from(positions[vertex as usize]).as_dvec3();
        let rest = clip_ears(face.to_vec(), at, triangles);
        triangles.extend(fan(&rest));
    } else {
        triangles.extend(fan(face));
    }
}

pub(super) fn fan(corners: &[u32]) -> impl Iterator<Item = [u32; 3]> {
    corners.windows(2).skip(1).map(|pair| [corners[0], pair[0], pair[1]])
}

/// Returns what is left: a triangle, or a face that crosses itself.
fn clip_ears(
    mut face: Vec<u32>,
    at: impl Fn(u32) -> DVec3,
    triangles: &mut Vec<[u32; 3]>,
) -> Vec<u32> {
    let area = |[a, b, c]: [DVec3; 3]| (b - a).cross(c - a);
    let normal: DVec3 = fan(&face).map(|triangle| area(triangle.map(&at))).sum();
    let turn = |corners| area(corners).dot(normal);
    while face.len() > 3 {
        let around = |i: usize| [i - 1, i, i + 1].map(|i| face[i % face.len()]);
        let is_ear = |&i: &usize| {
            let [a, b, c] = around(i).map(&at);
            let is_inside = |p| {
                ![a, b, c].contains(&p)
                    && [[a, b, p], [b, c, p], [c, a, p]].into_iter().all(|side| turn(side) >= 0.0)
            };
            turn([a, b, c]) > 0.0 && !face.iter().any(|&vertex| is_inside(at(vertex)))
        };
        let Some(ear) = (1..=face.len()).find(is_ear) else { break };
        triangles.push(around(ear));
        face.remove(ear % face.len());
    }
    face
}
