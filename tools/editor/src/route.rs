//! Ways along which the effect is carried round and round, to judge what it leaves behind.

use std::f64::consts::TAU;

use glam::{Mat4, Quat, Vec3};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Figure {
    Circle,
    Eight,
    Line,
    /// It turns to and fro about Z, as a blade does.
    Swing,
}

pub const FIGURES: [(Figure, &str); 4] = [
    (Figure::Circle, "Circle"),
    (Figure::Eight, "Figure of eight"),
    (Figure::Line, "Back and forth"),
    (Figure::Swing, "Swing"),
];

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Route {
    pub figure: Figure,
    pub radius: f32,
    pub seconds: f64,
}

impl Route {
    /// Where the figure is level, the effect's -Z leads the way.
    pub fn pose(&self, time: f64) -> Mat4 {
        let (sin, cos) = ((TAU * (time / self.seconds).fract()) as f32).sin_cos();
        let ahead = |x: f32, z: f32| Quat::from_rotation_y((-x).atan2(-z));
        let (place, turn) = match self.figure {
            Figure::Circle => (Vec3::new(sin, 0.0, cos), ahead(cos, -sin)),
            Figure::Eight => (Vec3::new(sin, 0.0, sin * cos), ahead(cos, cos * cos - sin * sin)),
            Figure::Line => (Vec3::X * sin, Quat::IDENTITY),
            Figure::Swing => {
                let turn = Quat::from_rotation_z(-1.4 * sin);
                (turn * Vec3::Y, turn)
            }
        };
        Mat4::from_rotation_translation(turn, place * self.radius)
    }

    pub fn points(&self) -> impl Iterator<Item = Vec3> {
        (0..=64).map(|step| self.pose(self.seconds * f64::from(step) / 64.0).w_axis.truncate())
    }
}
