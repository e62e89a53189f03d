//! The twin of `origin.wgsl`.

use glam::{Vec3, Vec4};

use super::math::{blend, magnitude, unit_or};
use super::rotation::{NO_TURN, blend_turns};
use super::shape::Sites;
use super::store::Bound;
use crate::program::features::FEATURE_ELABORATE;
use crate::program::records::Affine;
use crate::program::rows::Emitter;
use crate::scene::notes::{SHAPE_POSES, SURROUNDINGS, Surroundings};

pub struct Origin {
    pub pose: Affine,
    pub turn: Vec4,
    pub scale: f32,
    pub shape_pose: Affine,
    pub is_shape_moved: bool,
    pub sites: Sites,
    pub velocity: Vec3,
    pub target_point: Vec3,
    pub camera: Vec3,
    pub time: f32,
    pub speed: f32,
    pub size: f32,
    pub tint: Vec4,
}

fn blend_axis(a: Vec3, b: Vec3, t: f32) -> Vec3 {
    let before = magnitude(a);
    unit_or(blend(a, b, t), Vec3::ZERO) * (before + (magnitude(b) - before) * t)
}

impl Bound<'_> {
    pub fn pose_between(&self, at: u32, t: f32) -> Affine {
        let (a, b) = (self.note_affine(at + 4), self.note_affine(at));
        let axis = |a: Vec4, b: Vec4| blend_axis(a.truncate(), b.truncate(), t).extend(0.0);
        let origin = blend(a.origin.truncate(), b.origin.truncate(), t).extend(0.0);
        Affine { x: axis(a.x, b.x), y: axis(a.y, b.y), z: axis(a.z, b.z), origin }
    }

    /// `None` for births that aren't elaborate.
    pub fn surroundings(&self, at: u32) -> Option<Surroundings> {
        self.has(FEATURE_ELABORATE).then(|| self.steps.notes.read(at + SURROUNDINGS))
    }

    pub fn origin_at(&self, emitter: &Emitter, pose: Affine, at: u32, t: f32) -> Origin {
        let shape = &emitter.birth.shape;
        let around = self.surroundings(at);
        let noted = around.filter(|around| around.sites != 0);
        let sites = noted.map_or(
            Sites { first: shape.first_site, count: shape.sites, are_noted: false },
            |around| Sites { first: around.first_site, count: around.sites, are_noted: true },
        );
        let turn =
            around.map_or(NO_TURN, |around| blend_turns(around.turns[0], around.turns[1], t));
        let around = around.unwrap_or(Surroundings { alpha: 1.0, ..Surroundings::default() });
        let is_shape_moved = around.is_shape_moved != 0;
        Origin {
            pose,
            turn,
            scale: around.scale,
            shape_pose: if is_shape_moved { self.pose_between(at + SHAPE_POSES, t) } else { pose },
            is_shape_moved,
            sites,
            velocity: around.velocity,
            target_point: around.target_point,
            camera: around.camera,
            time: around.time,
            speed: 0.0,
            size: 0.0,
            tint: Vec3::ONE.extend(around.alpha),
        }
    }
}
