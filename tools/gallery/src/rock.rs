//! A chunk of rubble about 1 m across: a flat block whose corners are knocked off by planes.

use std::fmt::Write;

use glam::Vec3;

use crate::noise::{random, random_point};

/// Its faces stay square to the axes, because a particle that tumbles comes to rest on one.
const HALF_SIZE: Vec3 = Vec3::new(0.55, 0.36, 0.42);
const CHIPS: u32 = 14;

/// A normal, and the distance from the origin.
type Plane = (Vec3, f32);

pub fn rock() -> String {
    let sides =
        Vec3::AXES.into_iter().flat_map(|axis| [axis, -axis].map(|n| (n, axis.dot(HALF_SIZE))));
    let chip = |index: u32| {
        let normal = (random_point(4, index) - 0.5).normalize();
        (normal, normal.abs().dot(HALF_SIZE) * (0.56 + 0.16 * random([4, index])))
    };
    let planes: Vec<Plane> = sides.chain((0..CHIPS).map(chip)).collect();
    let faces = planes.iter().map(|&plane| (plane.0, face(plane, &planes)));

    let mut obj = String::new();
    let text = |vector: Vec3| format!("{:.3} {:.3} {:.3}", vector.x, vector.y, vector.z);
    for (normal, corners) in faces.filter(|(_, corners)| corners.len() >= 3) {
        obj.extend(corners.iter().map(|&corner| format!("v {}\n", text(corner))));
        let indices: String =
            (1..=corners.len()).rev().map(|back| format!(" -{back}//-1")).collect();
        writeln!(obj, "vn {}\nf{indices}", text(normal)).expect("a String takes all");
    }
    obj
}

/// What the other planes leave of this one, anticlockwise from outside.
fn face(plane @ (normal, distance): Plane, planes: &[Plane]) -> Vec<Vec3> {
    let right = normal.any_orthonormal_vector() * 4.0;
    let up = normal.cross(right);
    let square = [right, up, -right, -up].map(|corner| normal * distance + corner);
    planes.iter().filter(|&&other| other != plane).fold(square.into(), clip)
}

fn clip(polygon: Vec<Vec3>, &(normal, distance): &Plane) -> Vec<Vec3> {
    let mut kept = Vec::new();
    for (&from, &to) in polygon.iter().zip(polygon.iter().cycle().skip(1)) {
        let [before, after] = [from, to].map(|corner| corner.dot(normal) - distance);
        if before <= 0.0 {
            kept.push(from);
        }
        if (before <= 0.0) != (after <= 0.0) {
            kept.push(from.lerp(to, before / (before - after)));
        }
    }
    kept
}
