// The forces that other instances exert.

import package::shared::forces::{ZONE_FIELD, ZONE_WIND, load_field_force};
import package::shared::step::LinearForce;
import package::common::bindings::emitter_params;
import package::common::math::{magnitude, transform_vector};
import package::common::value::{Moment, evaluate};
import package::update::forces::field::field_force;
import package::update::forces::list::falloff;
import package::update::forces::pull::{Stride, outward_over, stride_from, transform_stride};
import package::update::job::{dispatch, job, source_at};

// `air_drag` is the rate at which the particle takes on the velocity of the air.
fn zone_forces(stride: Stride, air_drag: f32, own_moment: Moment) -> LinearForce {
    var sum = LinearForce(vec3f(0.0), 0.0);
    for (var index = 0u; index < dispatch.sources; index++) {
        let source = source_at(index);
        let passing = transform_stride(source.space.to_effect, stride);
        var moment = own_moment;
        moment.phase = source.phase;
        moment.inputs = source.inputs;
        let count = select(emitter_params[source.row].zone_count, 0u, source.owner == job.owner);
        for (var i = 0u; i < count; i++) {
            let zone = emitter_params[source.row].zones[i];
            var force: LinearForce;
            if zone.kind == ZONE_FIELD {
                force = field_force(load_field_force(zone.field), passing.middle, moment);
            } else {
                let away = stride_from(zone.point, passing);
                let strength = evaluate(zone.strength, moment) * falloff(magnitude(away.middle), zone.inverse_radius);
                let gain = select(strength, strength * air_drag, zone.kind == ZONE_WIND);
                force = LinearForce((zone.vector + outward_over(away, -zone.outward * gain) * zone.outward) * gain, 0.0);
            }
            sum.acceleration += transform_vector(source.space.to_world, force.acceleration);
            sum.drag += force.drag;
        }
    }
    return sum;
}
