//! The distance from a point to the nearest of many triangles, through a bounding volume hierarchy.

use std::ops::Range;

use glam::Vec3A;

const LEAF_TRIANGLES: usize = 4;

pub(super) struct Bvh {
    triangles: Vec<Triangle>,
    /// Nodes are stored depth first, so that a node's first child follows it.
    nodes: Vec<Node>,
}

struct Node {
    bounds: [Vec3A; 2],
    triangles: Range<usize>,
    /// A leaf has 0 here.
    second_child: usize,
}

/// The nearest triangle found so far.
#[derive(Clone, Copy)]
pub(super) struct Nearest {
    pub triangle: usize,
    pub distance: f32,
}

impl Bvh {
    /// `corners` must not be empty.
    pub fn new(mut corners: Vec<[Vec3A; 3]>) -> Self {
        let mut nodes = Vec::new();
        split(&mut corners, 0, &mut nodes);
        Self { triangles: corners.into_iter().map(Triangle::new).collect(), nodes }
    }

    /// Starts from the triangle `guess`, and skips nodes beyond `at_least(best distance)`. So
    /// `at_least(result.distance)` is a lower bound on the true distance.
    pub fn search(&self, point: Vec3A, guess: usize, at_least: impl Fn(f32) -> f32) -> Nearest {
        let distance = self.triangles[guess].distance_squared(point).sqrt();
        let mut nearest = Nearest { triangle: guess, distance };
        self.descend(0, point, &at_least, &mut nearest);
        nearest
    }

    fn descend(
        &self,
        index: usize,
        point: Vec3A,
        at_least: &impl Fn(f32) -> f32,
        nearest: &mut Nearest,
    ) {
        let node = &self.nodes[index];
        if node.second_child == 0 {
            for triangle in node.triangles.clone() {
                let squared = self.triangles[triangle].distance_squared(point);
                if squared < nearest.distance * nearest.distance {
                    *nearest = Nearest { triangle, distance: squared.sqrt() };
                }
            }
            return;
        }
        let [first, second] = [index + 1, node.second_child].map(|child| {
            let [min, max] = self.nodes[child].bounds;
            (child, point.distance_squared(point.max(min).min(max)))
        });
        for (child, squared) in if first.1 <= second.1 { [first, second] } else { [second, first] }
        {
            let reach = at_least(nearest.distance);
            if squared < reach * reach {
                self.descend(child, point, at_least, nearest);
            }
        }
    }
}

fn split(corners: &mut [[Vec3A; 3]], start: usize, nodes: &mut Vec<Node>) {
    let grow = |[min, max]: [Vec3A; 2], &corner: &Vec3A| [min.min(corner), max.max(corner)];
    let bounds = corners.as_flattened().iter().fold([Vec3A::MAX, Vec3A::MIN], grow);
    let index = nodes.len();
    nodes.push(Node { bounds, triangles: start..start + corners.len(), second_child: 0 });
    if corners.len() > LEAF_TRIANGLES {
        let (axis, half) = ((bounds[1] - bounds[0]).max_position(), corners.len() / 2);
        let place = |[a, b, c]: &[Vec3A; 3]| (*a + *b + *c)[axis];
        corners.select_nth_unstable_by(half, |a, b| place(a).total_cmp(&place(b)));
        split(&mut corners[..half], start, nodes);
        nodes[index].second_child = nodes.len();
        split(&mut corners[half..], start + half, nodes);
    }
}

/// The three sides lie in the SIMD lanes of each vector, so that all are measured at once.
struct Triangle {
    starts: [Vec3A; 3],
    sides: [Vec3A; 3],
    inverse_squares: Vec3A,
    /// Each side's inward normal, in the triangle's plane.
    inwards: [Vec3A; 3],
    normal: Vec3A,
}

impl Triangle {
    fn new([a, b, c]: [Vec3A; 3]) -> Self {
        let lanes = |[a, b, c]: [Vec3A; 3]| [0, 1, 2].map(|i| Vec3A::new(a[i], b[i], c[i]));
        let sides = [b - a, c - b, a - c];
        // A sliver's normal is lost to rounding in `f32`.
        let [p, q, r] = [a, b, c].map(|corner| corner.as_dvec3());
        let normal = (q - p).cross(r - p).normalize_or_zero().as_vec3a();
        Self {
            starts: lanes([a, b, c]),
            sides: lanes(sides),
            inverse_squares: sides.map(|side| 1.0 / side.length_squared().max(1e-20)).into(),
            inwards: lanes(sides.map(|side| normal.cross(side))),
            normal,
        }
    }

    fn distance_squared(&self, point: Vec3A) -> f32 {
        let dot = |a: &[Vec3A; 3], b: &[Vec3A; 3]| a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
        let [x, y, z] = self.starts;
        let offsets = [point.x - x, point.y - y, point.z - z];
        if dot(&offsets, &self.inwards).cmpgt(Vec3A::ZERO).all() {
            let height = self.normal.dot(Vec3A::new(offsets[0].x, offsets[1].x, offsets[2].x));
            return height * height;
        }
        let along = dot(&offsets, &self.sides) * self.inverse_squares;
        let along = along.clamp(Vec3A::ZERO, Vec3A::ONE);
        let gap = |axis: usize| offsets[axis] - along * self.sides[axis];
        let gaps = [gap(0), gap(1), gap(2)];
        dot(&gaps, &gaps).min_element()
    }
}
