//! The camera that the simulation knows of.

use std::sync::Arc;

use glam::{DVec3, Vec4};

use super::Pose;
use crate::shared::CollisionCamera;

#[derive(Clone, Default)]
pub(crate) struct SceneCamera {
    /// The transform from view space to the world's.
    pub to_world: Pose,
    /// The same transform with Z pointing backwards, whatever the handedness.
    pub pose: Pose,
    pub collision: CollisionCamera,
    pub depth: Option<Depth>,
}

#[derive(Clone)]
pub(crate) enum Depth {
    Texture(wgpu::Texture),
    /// The depths are packed four to a word.
    Pixels(Arc<Vec<Vec4>>),
}

impl SceneCamera {
    pub fn is_set(&self) -> bool {
        self.collision.is_set != 0
    }

    pub fn shift(&mut self, offset: DVec3) {
        self.to_world.origin += offset;
        self.pose.origin += offset;
    }

    /// Whether any part of a sphere may be within the view's edges.
    pub fn sees(&self, centre: DVec3, radius: f64) -> bool {
        let to_view = self.to_world.linear.inverse();
        let in_view = to_view * (centre - self.to_world.origin);
        let is_within = |edge: &Vec4| {
            let normal = edge.truncate().as_dvec3();
            normal.dot(in_view) + f64::from(edge.w)
                >= -radius * (to_view.transpose() * normal).length()
        };
        self.is_set() && self.collision.edges.iter().all(is_within)
    }
}
