//! The twin of `update/forces/zones.wesl`.

use super::{list::falloff, pull::*};
use crate::reference::{common::value::Moment, update::job::Job};
use crate::shared::*;

impl Job<'_> {
    pub fn zone_forces(&self, stride: Stride, air_drag: f32, moment: Moment) -> LinearForce {
        let mut sum = LinearForce::default();
        let sources = (0..self.dispatch.sources).map(|index| self.source_at(index));
        for source in sources.filter(|source| source.owner != self.job.owner) {
            let params = &self.tables.emitter_params[source.row as usize];
            let passing = stride.map(|at| transform_point(&source.space.to_effect, at));
            let moment = Moment {
                phase: source.phase,
                inputs: self.steps.data.inputs(source.inputs),
                ..moment
            };
            for zone in &params.zones[..params.zone_count as usize] {
                let force = if zone.kind == ZONE_FIELD {
                    self.tables.field_force(&self.tables.read(zone.field), passing.middle, moment)
                } else {
                    let away = passing.map(|at| at - zone.point);
                    let fade = falloff(magnitude(away.middle), zone.inverse_radius);
                    let strength = self.tables.evaluate(zone.strength, moment) * fade;
                    let gain = if zone.kind == ZONE_WIND { strength * air_drag } else { strength };
                    let outward = outward_over(away, -zone.outward * gain) * zone.outward;
                    LinearForce { acceleration: (zone.vector + outward) * gain, drag: 0.0 }
                };
                sum.acceleration += transform_vector(&source.space.to_world, force.acceleration);
                sum.drag += force.drag;
            }
        }
        sum
    }
}
