//! The twin of `update/forces/field.wesl`.

use glam::{Vec3, Vec4};

use crate::compile::Tables;
use crate::reference::common::value::Moment;
use crate::shared::*;

fn field_weight(field: &FieldForce, voxels: Vec3) -> f32 {
    let inside = voxels.min(field.size - voxels);
    let [x, y, z] = [0, 1, 2].map(|axis| match field.edges[axis] {
        EDGE_ZERO => f32::from(inside[axis] >= 0.0),
        EDGE_FADE if field.size[axis] == 1.0 => (inside[axis] + inside[axis]).clamp(0.0, 1.0),
        EDGE_FADE => inside[axis].clamp(0.0, 1.0),
        _ => 1.0,
    });
    x * y * z
}

/// The cells on either side of a point along one axis, and the share of the way between them.
fn neighbours(field: &FieldForce, voxels: Vec3, axis: usize) -> ([u32; 2], f32) {
    let (at, size, tiles) = (voxels[axis], field.size[axis], field.edges[axis] == EDGE_TILE);
    let wrapped = at - (at * field.inverse_size[axis]).floor() * size;
    let centred = if tiles { wrapped } else { at }.clamp(0.0, size) - 0.5;
    let below = centred.floor();

    let last = size as i32 - 1;
    let [before_first, after_last] = if tiles { [last, 0] } else { [0, last] };
    let index = (below as i32).clamp(-1, last);
    let low = if index < 0 { before_first } else { index };
    let high = if index == last { after_last } else { index + 1 };
    ([low as u32, high as u32], centred - below)
}

fn sample_field(cells: &[Vec4], field: &FieldForce, voxels: Vec3) -> Vec3 {
    let [(xs, tx), (ys, ty), (zs, tz)] = [0, 1, 2].map(|axis| neighbours(field, voxels, axis));
    let size = field.size.as_uvec3();
    let cell = |x, y, z| cells[(x + size.x * (y + size.y * z)) as usize].truncate();
    let row = |y: u32, z: u32| mix(cell(xs[0], y, z), cell(xs[1], y, z), tx);
    let layer = |z| mix(row(ys[0], z), row(ys[1], z), ty);
    mix(layer(zs[0]), layer(zs[1]), tz)
}

impl Tables {
    pub fn field_force(&self, field: &FieldForce, point: Vec3, moment: Moment) -> LinearForce {
        let voxels = transform_point(&field.to_grid, point);
        let weight = field_weight(field, voxels);
        let cells = &self.grid_data[field.first_cell as usize..];
        let vector = transform_vector(&field.to_effect, sample_field(cells, field, voxels));
        let mut rate = field.drag_rate;
        if rate < 0.0 {
            let slack = 1.0 - self.evaluate(field.tightness, moment);
            rate = if slack > 0.0 { logarithm(slack) * -60.0 } else { 1e7 };
        }
        let drag = rate * weight;
        let acceleration = vector * (self.evaluate(field.strength, moment) * (weight + drag));
        LinearForce { acceleration, drag }
    }
}
