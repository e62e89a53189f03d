//! Effects that take vertices and grids from the host.

use motes::Effect;
use motes::field::VectorField;
use motes::geometry::{Grid, Mesh};

use super::effect;

/// A unit square that faces +Y.
pub const SQUARE: [[f32; 3]; 4] = [[0.0; 3], [0.0, 0.0, 1.0], [1.0, 0.0, 1.0], [1.0, 0.0, 0.0]];

pub fn square_mesh() -> Mesh {
    Mesh::new(SQUARE.into(), vec![[0, 1, 2], [0, 2, 3]]).unwrap()
}

/// The emitter `skin`, whose particles leave the square at 1 m/s.
pub fn skinned(on: &str) -> Effect {
    let mut effect = effect(&format!(
        r#"{{ "name": "skin", "emission": {{ "rate": 3000 }}, "inherit": {{ "velocity": 1 }},
        "shape": {{ "type": "mesh", "file": "square", "on": "{on}", "deforms": true }},
        "launch": {{ "direction": "outward", "speed": 1 }} }}"#
    ));
    effect.assets.insert_mesh("square", square_mesh());
    effect
}

/// The distances of the grid `solid`.
pub fn floor_at(height: f32) -> Vec<f32> {
    (0..18).map(|index| f32::from([-8i8, 0, 8][index / 2 % 3]) - height).collect()
}

/// One particle in the still field `air`, of 2 by 2 by 3 voxels, a metre above the floor `solid`.
pub fn in_live_grids() -> Effect {
    let mut effect = effect(
        r#"{ "emission": { "count": 1 }, "lifetime": 9,
        "forces": [{ "type": "field", "file": "air", "edge": "clamp", "live": true }],
        "colliders": [{ "type": "distance_field", "file": "solid", "bounce": 0, "live": true }] }"#,
    );
    let [least, most] = [[-8.0; 3], [8.0; 3]];
    effect
        .assets
        .insert_field("air", VectorField::from_fn([2, 2, 3], least, most, |_| [0.0; 3]).unwrap());
    effect
        .assets
        .insert_grid("solid", Grid::distances([2, 3, 3], least, most, floor_at(-1.0)).unwrap());
    effect
}
