// Finds which of the host's point lights can reach something.

import package::view::bindings::{environment, view};

// A bit for each light that reaches a sphere, or only its disc in the plane with that normal.
fn lights_near(sphere: vec4f, normal: vec3f) -> vec2u {
    var near = vec2u(0u);
    for (var i = 0u; i < environment.lamp_count; i++) {
        let reach = environment.lamps[i].reach * 2.0 * view.size_scale;
        let apart = environment.lamps[i].position - sphere.xyz;
        let height = dot(apart, normal);
        // What is drawn goes a little beyond its bounds, for smooth edges.
        let aside = max(length(apart - normal * height) - 1.1 * sphere.w, 0.0);
        let bit = u32(aside * aside + height * height < reach * reach) << (i % 32u);
        near |= select(vec2u(bit, 0u), vec2u(0u, bit), i >= 32u);
    }
    return near;
}
