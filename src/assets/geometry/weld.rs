//! Which vertices are one and the same: files repeat them wherever normals or textures break.

use std::collections::HashMap;

use super::Mesh;

pub(super) struct Side {
    pub ends: [u32; 2],
    pub triangle: u32,
}

impl Mesh {
    /// For each vertex, the first that has the same position.
    pub(super) fn first_at_each_position(&self) -> Vec<u32> {
        let mut firsts = HashMap::with_capacity(self.positions().len());
        let first = |(position, vertex): (&[f32; 3], u32)| {
            // Adding zero turns -0 into 0.
            *firsts.entry(position.map(|x| (x + 0.0).to_bits())).or_insert(vertex)
        };
        self.positions().iter().zip(0..).map(first).collect()
    }

    /// The sides of all triangles, welded and sorted, so that those which are shared come together.
    pub(super) fn sides(&self) -> Vec<Side> {
        let firsts = self.first_at_each_position();
        let mut sides = Vec::with_capacity(3 * self.triangles().len());
        for (corners, triangle) in self.triangles().iter().zip(0..) {
            let [a, b, c] = corners.map(|vertex| firsts[vertex as usize]);
            let pairs = [[a, b], [b, c], [c, a]].into_iter().filter(|[a, b]| a != b);
            sides.extend(pairs.map(|[a, b]| Side { ends: [a.min(b), a.max(b)], triangle }));
        }
        sides.sort_by_key(|Side { ends: [a, b], .. }| u64::from(*a) << 32 | u64::from(*b));
        sides
    }
}
