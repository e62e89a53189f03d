//! Wire figures in space.

use std::f32::consts::PI;

use egui::Color32;
use glam::{Affine3A, EulerRot, Quat, Vec2, Vec3};
use motes::geometry::Mesh;

const SIDES: u32 = 40;
const MOST_TRIANGLES: usize = 1500;

pub struct Line {
    pub ends: [Vec3; 2],
    pub color: Color32,
}

pub struct Pen<'a> {
    pub lines: &'a mut Vec<Line>,
    pub color: Color32,
    pub to_world: Affine3A,
}

pub fn vector(components: [f64; 3]) -> Vec3 {
    components.map(|x| x as f32).into()
}

/// About X, then Y, then Z, in degrees.
pub fn turn(angles: [f64; 3]) -> Quat {
    let [x, y, z] = angles.map(|angle| angle.to_radians() as f32);
    Quat::from_euler(EulerRot::XYZEx, x, y, z)
}

pub fn turn_up_to(direction: Vec3) -> Quat {
    Quat::from_rotation_arc(Vec3::Y, direction.normalize_or(Vec3::Y))
}

/// Radius and height along a ball's outline, between two angles from the top.
pub fn outline_of_ball(radius: f32, [from, to]: [f32; 2]) -> impl Iterator<Item = Vec2> {
    (0..=16)
        .map(move |step| radius * Vec2::from((from + (to - from) * step as f32 / 16.0).sin_cos()))
}

impl Pen<'_> {
    pub fn placed(&mut self, position: Vec3, rotation: Quat, scale: Vec3) -> Pen<'_> {
        let to_world =
            self.to_world * Affine3A::from_scale_rotation_translation(scale, rotation, position);
        Pen { lines: self.lines, color: self.color, to_world }
    }

    pub fn at(&mut self, position: [f64; 3]) -> Pen<'_> {
        self.placed(vector(position), Quat::IDENTITY, Vec3::ONE)
    }

    pub fn path(&mut self, points: impl IntoIterator<Item = Vec3>) {
        let points: Vec<_> =
            points.into_iter().map(|it| self.to_world.transform_point3(it)).collect();
        self.lines
            .extend(points.windows(2).map(|it| Line { ends: [it[0], it[1]], color: self.color }));
    }

    pub fn arrow(&mut self, from: Vec3, along: Vec3) {
        let (tip, barb) = (
            from + along,
            along.normalize_or(Vec3::Y).any_orthonormal_vector() * 0.1 * along.length(),
        );
        self.path([from, tip]);
        self.path([tip - 0.25 * along + barb, tip, tip - 0.25 * along - barb]);
    }

    pub fn cuboid(&mut self, size: Vec3) {
        let corner = |bits: u32| {
            size * Vec3::from([1, 2, 4].map(|bit| if bits & bit == 0 { -0.5 } else { 0.5 }))
        };
        for (bits, bit) in (0..8).flat_map(|bits| [1, 2, 4].map(|bit| (bits, bit))) {
            if bits & bit == 0 {
                self.path([corner(bits), corner(bits | bit)]);
            }
        }
    }

    /// An outline of radii and heights, turned about Y by `arc` degrees from +X towards -Z.
    pub fn lathe(&mut self, outline: impl IntoIterator<Item = Vec2>, arc: f64) {
        let outline: Vec<_> = outline.into_iter().collect();
        let turned = |point: Vec2, share: f32| {
            Quat::from_rotation_y(share * arc.to_radians() as f32) * point.extend(0.0)
        };
        for quarter in 0..=4 {
            self.path(outline.iter().map(|&point| turned(point, quarter as f32 / 4.0)));
        }
        let rings = outline.iter().step_by(8).chain(outline.last());
        for &point in rings.filter(|point| point.x.abs() > 1e-6) {
            self.path((0..=SIDES).map(|side| turned(point, side as f32 / SIDES as f32)));
        }
    }

    pub fn ball(&mut self, radius: f64) {
        self.lathe(outline_of_ball(radius as f32, [0.0, PI]), 360.0);
    }

    /// A square in the XZ plane.
    pub fn grid(&mut self, width: f32) {
        for line in -4..=4 {
            let (across, half) = (width * line as f32 / 8.0, width / 2.0);
            self.path([Vec3::new(across, 0.0, -half), Vec3::new(across, 0.0, half)]);
            self.path([Vec3::new(-half, 0.0, across), Vec3::new(half, 0.0, across)]);
        }
    }

    /// A large one is thinned out.
    pub fn mesh(&mut self, mesh: &Mesh) {
        let stride = mesh.triangles().len().div_ceil(MOST_TRIANGLES).max(1);
        for &[a, b, c] in mesh.triangles().iter().step_by(stride) {
            self.path([a, b, c, a].map(|corner| mesh.positions()[corner as usize].into()));
        }
    }
}
