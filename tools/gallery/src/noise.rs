//! Random numbers, and noises that repeat with a period of 1 on each axis.

use glam::{IVec3, Vec3};

/// From 0 to 1, and always the same for the same keys.
pub fn random<const N: usize>(keys: [u32; N]) -> f32 {
    let stir = |state: u32, key: u32| {
        let x = (state ^ key).wrapping_mul(0x9e37_79b1);
        let x = (x ^ (x >> 15)).wrapping_mul(0x85eb_ca6b);
        x ^ (x >> 13)
    };
    (stir(keys.into_iter().fold(0x2545_f491, stir), 1) >> 8) as f32 / (1 << 24) as f32
}

/// In the cube from 0 to 1.
pub fn random_point(seed: u32, index: u32) -> Vec3 {
    [0, 1, 2].map(|axis| random([seed, index, axis])).into()
}

/// A noise worked out once on a grid, since the pictures look at it millions of times.
pub struct Noise(Vec<f32>);

const SIDE: i32 = 48;

impl Noise {
    /// Gradient noise with `cells` hills and hollows in a period, from about -1 to 1.
    pub fn rolling(seed: u32, cells: i32) -> Self {
        Self::from_fn(|point| {
            let point = point * cells as f32;
            let share = |corner: IVec3| {
                let offset = point - corner.as_vec3();
                let t = 1.0 - offset.abs();
                let weight = t * t * t * (t * (t * 6.0 - 15.0) + 10.0);
                let slope = random_point(seed, index_of(corner, cells) as u32) * 2.0 - 1.0;
                slope.dot(offset) * weight.element_product()
            };
            1.8 * cube(2).map(|step| share(point.as_ivec3() + step)).sum::<f32>()
        })
    }

    /// Round lumps that reach 1, with creases near 0 between them.
    pub fn lumpy(seed: u32, cells: i32) -> Self {
        Self::from_fn(|point| {
            let point = point * cells as f32;
            let centre =
                |cell: IVec3| cell.as_vec3() + random_point(seed, index_of(cell, cells) as u32);
            let near = cube(3).map(|step| centre(point.as_ivec3() + step - 1));
            1.0 - 1.4 * near.map(|centre| centre.distance_squared(point)).fold(1.0, f32::min)
        })
    }

    fn from_fn(value: impl Fn(Vec3) -> f32) -> Self {
        Self(cube(SIDE).map(|node| value(node.as_vec3() / SIDE as f32)).collect())
    }

    #[inline]
    pub fn at(&self, point: Vec3) -> f32 {
        let ((x0, x1, x), (y0, y1, y), (z0, z1, z)) =
            (nodes(point.x), nodes(point.y), nodes(point.z));
        let mix = |a: f32, b: f32, t: f32| a + (b - a) * t;
        let row = |start: usize| mix(self.0[start + x0], self.0[start + x1], x);
        let side = SIDE as usize;
        let slice = |z: usize| mix(row((z * side + y0) * side), row((z * side + y1) * side), y);
        mix(slice(z0), slice(z1), z)
    }

    /// With two finer layers, each `roughness` times as strong as the last.
    pub fn layered(&self, point: Vec3, roughness: f32) -> f32 {
        let fine = self.at(point * 2.0 + 0.37) + roughness * self.at(point * 4.0 + 0.71);
        self.at(point) + roughness * fine
    }
}

/// The nodes on either side of a coordinate, and how far it is from the first to the second.
#[inline]
fn nodes(coordinate: f32) -> (usize, usize, f32) {
    // Whole periods are added so that the cast rounds down.
    let place = (coordinate + 16.0) * SIDE as f32;
    let low = place as u32;
    ((low % SIDE as u32) as usize, ((low + 1) % SIDE as u32) as usize, place - low as f32)
}

/// X runs fastest.
fn cube(side: i32) -> impl Iterator<Item = IVec3> {
    (0..side.pow(3)).map(move |i| IVec3::new(i % side, i / side % side, i / (side * side)))
}

fn index_of(cell: IVec3, cells: i32) -> i32 {
    cell.rem_euclid(IVec3::splat(cells)).dot(IVec3::new(1, cells, cells * cells))
}
