//! Welding vertices by position, since files repeat them wherever normals or textures break.

use std::collections::HashMap;

use super::Mesh;

pub(super) struct TriangleEdge {
    pub ends: [u32; 2],
    pub triangle: u32,
}

impl Mesh {
    /// Maps each vertex to the first one that has the same position.
    pub(super) fn weld_indices(&self) -> Vec<u32> {
        let mut welded = HashMap::with_capacity(self.positions().len());
        let first = |(position, vertex): (&[f32; 3], u32)| {
            // Adding zero turns -0 into 0.
            *welded.entry(position.map(|x| (x + 0.0).to_bits())).or_insert(vertex)
        };
        self.positions().iter().zip(0..).map(first).collect()
    }

    /// The edges of all triangles, welded and sorted so that shared edges are adjacent.
    pub(super) fn sorted_edges(&self) -> Vec<TriangleEdge> {
        let welded = self.weld_indices();
        let mut sides = Vec::with_capacity(3 * self.triangles().len());
        for (corners, triangle) in self.triangles().iter().zip(0..) {
            let [a, b, c] = corners.map(|vertex| welded[vertex as usize]);
            let pairs = [[a, b], [b, c], [c, a]].into_iter().filter(|[a, b]| a != b);
            sides.extend(pairs.map(|[a, b]| TriangleEdge { ends: [a.min(b), a.max(b)], triangle }));
        }
        sides.sort_by_key(|TriangleEdge { ends: [a, b], .. }| u64::from(*a) << 32 | u64::from(*b));
        sides
    }
}
