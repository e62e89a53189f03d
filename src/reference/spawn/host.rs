//! The twin of `spawn/host.wesl`.

use glam::Vec3;

use super::origin::Origin;
use crate::reference::update::job::Bindings;
use crate::shared::*;

impl Bindings<'_> {
    /// Changes the origin as the record says, and returns the birth's rank if it is due.
    pub fn given_birth(&self, batch: &Batch, n: u32, origin: &mut Origin) -> Option<BurstRank> {
        let given: HostBirths = self.read(self.surroundings(batch.data)?.host_births);
        let EmitterParams { schedule, birth, .. } = &self.tables.emitter_params[batch.row as usize];
        let (nth, group) = (given.skipped + n, schedule.slots_per_parent);
        let record: HostBirth = self.read(given.first + nth / group * word_count::<HostBirth>());

        origin.pose.origin = transform_point(&given.from_host, record.position).extend(0.0);
        origin.shape_pose = origin.pose;
        let normal =
            normalize_or(transform_vector(&given.from_host, record.normal.truncate()), Vec3::ZERO);
        if normal != Vec3::ZERO {
            origin.set_rotation(origin.facing_surface(normal));
        }
        origin.launched = transform_vector(&given.from_host, record.velocity);
        origin.size *= record.size;
        origin.tint *= record.color;
        origin.authored = record.attributes;
        if record.lifetime > 0.0 {
            let units = record.lifetime * (720000.0 * (1.0 / birth.age_unit as f32));
            origin.lifetime = ((units + 0.5).min(2147483648.0) as u32).max(1).min(given.longest);
        }

        let member = nth % group;
        let serial = batch.first_serial.wrapping_add(n).wrapping_sub(member);
        let count = schedule.sample_count(identify(batch.key, serial));
        let share = share_of(count);
        let rank =
            BurstRank { first: (member + 1).wrapping_mul(share), share, burst: serial / group };
        (record.size > 0.0 && member < count).then_some(rank)
    }
}
