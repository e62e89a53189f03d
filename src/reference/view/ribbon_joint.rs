//! The twin of `view/ribbon_joint.wesl`.

use glam::{Vec2, Vec3};

use super::build::JobContext;
use super::ribbon::Ribbon;
use super::ribbon_point::RibbonPoint;
use crate::shared::*;

pub const NEIGHBOUR_WEIGHT: f32 = 0.01;

pub struct Joint {
    pub earlier: Vec3,
    pub later: Vec3,
    pub weights: Vec2,
    pub margins: [u32; 2],
    pub start: Vec2,
    pub end: Vec2,
}

fn share_of_gap(ribbon: &Ribbon, time: u32, older: &RibbonPoint, newer: &RibbonPoint) -> f32 {
    let gap = ribbon.easing_time(older.age.wrapping_sub(newer.age));
    if time >= gap { 1.0 } else { time as f32 / gap as f32 }
}

impl JobContext<'_> {
    pub fn joint_at(
        &self,
        ribbon: &Ribbon,
        points: [&RibbonPoint; 3],
        chords: [Vec3; 2],
        is_tie: bool,
    ) -> Joint {
        let ([older, point, newer], [earlier, later]) = (points, chords);
        let grown = match (is_tie, ribbon.params.to_origin) {
            (true, _) => share_of_gap(ribbon, point.age, older, point),
            (false, 0) => share_of_gap(ribbon, newer.age, point, newer),
            (false, _) => 1.0,
        };
        let weights = Vec2::new(share_of_gap(ribbon, older.time_left, older, point), grown);
        let [a, b, c] = points.map(|point| point.times);
        let centre = self.view.to_view * point.position + self.job.origin;
        let seen = chords.map(|chord| {
            self.view.towards_camera(centre).cross(self.view.to_view * chord).length()
        });
        let drawn = Vec2::from(seen) * weights.with_y(if is_tie { 1.0 } else { grown });
        let pixels = drawn * (self.density() / self.safe_w(centre, 0.0));
        let margins = [(weights.x < 1.0, pixels.x), (grown < 1.0 || is_tie, pixels.y)].map(
            |(is_last, pixels)| {
                if is_last {
                    (saturate(2.0 * pixels) * FULL_MARGIN as f32 + 0.5) as u32
                } else {
                    FULL_MARGIN
                }
            },
        );
        Joint { earlier, later, weights, margins, start: a.min(b).min(c), end: a.max(b).max(c) }
    }

    pub fn mitre(&self, normal: Vec3, joint: &Joint, is_for_later: bool) -> Vec3 {
        let across = |[own, other]: [Vec3; 2]| {
            let chord = own + other * NEIGHBOUR_WEIGHT;
            let direction = normalize_or(self.view.to_view * chord, self.view.right());
            normalize_or(self.view.cross(normal, direction), side_of(direction))
        };
        let [a, b] = [[joint.earlier, joint.later], [joint.later, joint.earlier]].map(across);
        let cosine = a.dot(b);
        let b = if cosine < 0.0 { -b } else { b };
        let even = (a + b) / (1.0 + cosine.abs());
        let weights = joint.weights / joint.weights.max_element().max(1e-6);
        let edge = even + (a - even) * (1.0 - weights.y) + (b - even) * (1.0 - weights.x);
        if is_for_later && cosine < 0.0 { -edge } else { edge }
    }
}
