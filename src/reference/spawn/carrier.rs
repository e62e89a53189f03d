//! The twin of `spawn/carrier.wesl`.

use glam::{Vec2, Vec3};

use crate::reference::common::rotation::*;
use crate::reference::update::job::Job;
use crate::shared::*;

const LEAST_CARRIER: f32 = 1e-4;

pub struct Swing {
    pub offset: Vec3,
    pub ages: [u32; 3],
    pub is_newborn: bool,
    pub has_parent_still: bool,
}

impl Job<'_> {
    fn carrier_at(&self, parents: &EmitterState, parent: &ParticleState, age: u32) -> Carrier {
        let mut carrier =
            Carrier { orientation: NO_ROTATION, roll: Vec2::X, size: 1.0, share: 0.0 };
        if self.params.schedule.inherits_rotation != 0 {
            let spun = self.tables.spun_back(parents, *parent, age);
            (carrier.orientation, carrier.roll) = (spun.orientation, spun.roll);
        }
        if self.params.schedule.inherits_scale != 0 {
            let moment = parent.moment_in(&self.steps.data, parents, age);
            let unscaled = EmitterState { scale: 1.0, ..*parents };
            carrier.size = self.tables.size_at(&unscaled, parent, moment).max(LEAST_CARRIER);
        }
        carrier
    }

    pub fn swing_child(
        &self,
        parents: &EmitterState,
        parent: &ParticleState,
        child: &mut ParticleState,
        swing: Swing,
    ) {
        let ([first, birth, last], mut was) = (swing.ages, child.carrier);
        if was.size == 0.0 {
            was = self.carrier_at(parents, parent, first);
            was.share = from_short(child.size_phase >> 16) * (1.0 / was.size);
        }
        let now = Carrier { share: was.share, ..self.carrier_at(parents, parent, last) };
        let turn = normalize_rotation(compose(now.orientation, conjugate(was.orientation)));
        let growth = now.size * (1.0 / was.size);
        let offset = rotate(turn, swing.offset) * growth;

        let span = (last - first) as f32;
        let waited = if span > 0.0 { (birth - first) as f32 * (1.0 / span) } else { 1.0 };
        child.position += (offset - swing.offset) * waited;
        child.moved += (offset - swing.offset) * (1.0 - waited);
        child.velocity = rotate(turn, child.velocity) * growth;
        child.orientation = normalize_rotation(compose(turn, child.orientation));
        child.course_axes = normalize_rotation(compose(turn, child.course_axes));
        child.roll = add_roll(add_roll(child.roll, now.roll), Vec2::new(was.roll.x, -was.roll.y));
        child.size_phase = to_short(now.share * now.size) << 16 | child.size_phase & 0xffff;
        child.carrier = now;

        let per_second = if span > 0.0 { 1.0 / (span * parents.clock.unit_seconds) } else { 0.0 };
        let (axis, signed) = (turn.truncate(), if turn.w > 0.0 { per_second } else { -per_second });
        let turning = axis * (signed * (2.0 + dot(axis, axis) * 0.33333334));
        let swelling = (growth - 1.0) * per_second;
        if swing.has_parent_still {
            child.velocities.start += cross(turning, offset) + offset * (swelling * (1.0 / growth));
        }
        if swing.is_newborn {
            child.velocities.end += cross(turning, swing.offset) + swing.offset * swelling;
        }
    }
}
