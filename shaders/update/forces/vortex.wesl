// The vortex force, which accelerates particles around an axis, towards it and along it.

import package::shared::forces::VortexForce;
import package::shared::tables::Vector;
import package::common::math::{cross3, dot3, magnitude, normalize_or, transform_point, transform_vector};
import package::common::value::{Moment, evaluate_vector};
import package::update::forces::list::falloff;
import package::update::job::effect_space;

fn vortex_force(force: VortexForce, position: vec3f, moment: Moment) -> vec3f {
    let space = effect_space();
    let away = transform_point(space.to_effect, position) - force.centre;
    let across = away - force.axis * dot3(away, force.axis);
    let outward = normalize_or(across, vec3f(0.0));
    let amounts = evaluate_vector(Vector(force.strength, force.pull, force.lift), moment);
    let sum = cross3(force.axis, outward) * amounts.x - outward * amounts.y + force.axis * amounts.z;
    return transform_vector(space.to_world, sum * falloff(magnitude(across), force.inverse_radius));
}
