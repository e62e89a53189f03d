//! The twin of `update/forces/path.wesl`.

use glam::{Vec2, Vec3};

use crate::reference::common::{analytic::Flight, value::Moment};
use crate::reference::update::{job::Job, travel::Span};
use crate::shared::*;

impl Job<'_> {
    fn point_reached(&self, force: &PathForce, moment: Moment) -> Flight {
        let (tables, path) = (self.tables, &moment.inputs[4 * force.path as usize..]);
        let progress = match force.has_speed {
            0 => Vec2::new(moment.life, 1.0 / moment.lifetime),
            _ => {
                Vec2::new(
                    tables.accumulate(force.speed, moment),
                    tables.evaluate(force.speed, moment),
                ) * (1.0 / path[0].max(1e-9))
            }
        };
        let (point, slope) = path_at(path, tables.at_birth(force.start, moment) + progress.x);
        let to_world = &self.effect_space().to_world;
        Flight {
            moved: transform_point(to_world, point),
            velocity: transform_vector(to_world, slope * progress.y),
        }
    }

    /// Returns the offset, and the point that the particle has got to.
    pub fn along_path(
        &self,
        force: &PathForce,
        particle: &ParticleState,
        span: &Span,
    ) -> (Flight, Vec3) {
        let (start, end) =
            (self.point_reached(force, span.start).moved, self.point_reached(force, span.end));
        let is_stored = self.emitter.attributes.intersects(Attributes::PATH_POINT);
        let stored = if is_stored { particle.path_point } else { start };
        (
            Flight {
                moved: end.moved - stored,
                velocity: end.velocity + (start - stored) * span.per_second,
            },
            end.moved,
        )
    }
}
