//! The twin of `update/collision/escape.wesl`.

use glam::Vec3;

use super::{probe::FAR, sweep::Path};
use crate::reference::update::job::{Job, step_seconds};
use crate::shared::*;

const MAX_HOPS: u32 = 8;
const MAX_ESCAPE_PROBES: u32 = 32;

#[derive(Clone, Copy)]
pub struct Exit {
    pub position: Vec3,
    pub normal: Vec3,
}

impl Job<'_> {
    /// The gap to the deepest surface, and its normal.
    fn deepest_at(&self, path: &Path, point: Vec3) -> (f32, Vec3) {
        let share = path.elapsed * (1.0 / step_seconds(self.emitter));
        let (mut gap, mut normal) = (FAR, Vec3::Y);
        self.for_each_surface(|surface| {
            let near = self.probe_in_world(surface, point, share);
            if near.gap < gap {
                (gap, normal) = (near.gap, near.normal);
            }
        });
        (gap - path.radius, normal)
    }

    pub fn find_exit(&self, path: &Path, trapped: Exit) -> Exit {
        let (skin, mut point) = (skin_at(path.position), path.position);
        let mut normal = trapped.normal;
        for _ in 0..MAX_HOPS {
            let (gap, deepest) = self.deepest_at(path, point);
            if gap >= -skin {
                return Exit { position: point, normal };
            }
            (point, normal) = (point - deepest * gap, deepest);
        }
        let to_world = self.effect_space().to_world;
        let (mut exit, mut shortest) = (trapped, FAR);
        for cell in 0..27 {
            let towards = 1.0 - Vec3::from([9, 1, 3].map(|span| (cell / span % 3) as f32));
            let way = if cell == 13 {
                point - path.position
            } else {
                transform_vector(&to_world, towards)
            };
            let (mut inside, mut outside, mut distance) = (0.0, FAR, 0.0);
            for _ in 0..MAX_ESCAPE_PROBES {
                if inside >= shortest * 0.9999 {
                    break;
                }
                let position = path.position + normalize_or(way, Vec3::Y) * distance;
                let (gap, deepest) = self.deepest_at(path, position);
                if gap < -skin {
                    (inside, normal) = (distance, deepest);
                } else {
                    outside = distance;
                    if distance < shortest {
                        (shortest, exit) = (distance, Exit { position, normal });
                    }
                }
                let further = distance + (-gap).max(distance * 0.25);
                distance = if outside == FAR { further } else { (inside + outside) * 0.5 };
            }
        }
        exit
    }
}
