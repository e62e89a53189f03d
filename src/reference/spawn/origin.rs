//! The twin of `spawn/origin.wesl`.

use glam::{Vec2, Vec3, Vec4};

use super::sites::Sites;
use crate::reference::common::rotation::*;
use crate::reference::update::job::Bindings;
use crate::shared::*;

#[derive(Default)]
pub struct Origin {
    pub pose: Affine,
    pub rotation: Vec4,
    pub scale: f32,
    pub home: Affine,
    pub roll: Vec2,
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
    pub launched: Vec3,
    pub lifetime: u32,
    pub inputs: u32,
    pub authored: [Vec4; 3],
}

fn lerp_axis(a: Vec3, b: Vec3, t: f32) -> Vec3 {
    let before = magnitude(a);
    normalize_or(mix(a, b, t), Vec3::ZERO) * (before + (magnitude(b) - before) * t)
}

impl Origin {
    pub fn set_rotation(&mut self, rotation: Vec4) {
        let basis = Basis { rotation, handedness: handedness_of(&self.pose) };
        self.pose = axes_of(basis, self.scale, self.pose.origin.truncate());
        (self.rotation, self.shape_pose, self.roll) = (rotation, self.pose, roll_of(&self.pose));
    }

    pub fn facing_surface(&self, normal: Vec3) -> Vec4 {
        let own = Basis { rotation: self.rotation, handedness: handedness_of(&self.pose) };
        turn_basis(own, rotation_between(Vec3::Y, to_basis(own, normal))).rotation
    }
}

impl Bindings<'_> {
    pub fn pose_between(&self, at: u32, t: f32) -> Affine {
        let PosePair { start: a, end: b } = self.read(at);
        let axis = |a: Vec4, b: Vec4| lerp_axis(a.truncate(), b.truncate(), t).extend(0.0);
        let origin = mix(a.origin.truncate(), b.origin.truncate(), t).extend(0.0);
        Affine { x: axis(a.x, b.x), y: axis(a.y, b.y), z: axis(a.z, b.z), origin }
    }

    /// Only complex births have surroundings.
    pub fn surroundings(&self, at: u32) -> Option<Surroundings> {
        self.has(Features::COMPLEX_BIRTH).then(|| self.read(at + word_count::<PosePair>()))
    }

    pub fn origin_at(&self, shape: &Shape, pose: Affine, at: u32, t: f32) -> Origin {
        let sites =
            Sites { first: shape.first_site, count: shape.sites, time: t, ..Sites::default() };
        let mut origin = Origin { pose, home: pose, shape_pose: pose, sites, ..Origin::default() };
        (origin.rotation, origin.tint) = (NO_ROTATION, Vec4::ONE);
        let Some(given) = self.surroundings(at) else { return origin };

        let Surroundings { target_point, camera, time, velocity, scale, .. } = given;
        (origin.tint.w, origin.inputs) = (given.alpha, given.inputs);
        origin.rotation = nlerp(given.rotations[0], given.rotations[1], t);
        if given.sites != 0 {
            origin.sites =
                Sites { first: given.first_site, count: given.sites, are_from_host: true, ..sites };
        }
        origin.sites.deformation = given.deformation;
        origin.is_shape_moved = given.shape_poses != 0;
        if origin.is_shape_moved {
            origin.shape_pose = self.pose_between(given.shape_poses, t);
        }
        Origin { target_point, camera, time, velocity, scale, roll: roll_of(&pose), ..origin }
    }
}
