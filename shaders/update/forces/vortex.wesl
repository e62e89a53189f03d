// The vortex force, which accelerates particles around an axis, towards it and along it.

import package::shared::forces::VortexForce;
import package::shared::tables::Vector;
import package::common::custom::slots::given_vector;
import package::common::math::{magnitude, transform_vector};
import package::common::value::{Moment, evaluate_vector};
import package::update::forces::list::falloff;
import package::update::forces::pull::{Stride, outward_over, stride_from, transform_stride};
import package::update::job::effect_space;

fn across_axis(away: vec3f, axis: vec3f) -> vec3f {
    return away - axis * dot(away, axis);
}

fn vortex_force(force: VortexForce, stride: Stride, moment: Moment) -> vec3f {
    let space = effect_space();
    let centre = given_vector(force.centre, force.centre_slot, moment.inputs);
    let away = stride_from(centre, transform_stride(space.to_effect, stride));
    let across = Stride(across_axis(away.start, force.axis), across_axis(away.middle, force.axis), across_axis(away.end, force.axis), away.give);
    let amounts = evaluate_vector(Vector(force.strength, force.pull, force.lift), moment);
    let outward = outward_over(across, amounts.y);
    let sum = cross(force.axis, outward) * amounts.x - outward * amounts.y + force.axis * amounts.z;
    return transform_vector(space.to_world, sum * falloff(magnitude(across.middle), force.inverse_radius));
}
