// Stand-ins for the functions of a host's `Shading`, which `src/gpu/shading.rs` puts in their place.

import package::shared::material::has_fog;
import package::shared::variant::{PASS_DARKENING, PASS_HOST_FOG, PASS_HOST_TONE_MAP};
import package::common::math::{UP, normalize_or, transform_point, transform_vector};
import package::draw::surface::pixel_of;
import package::draw::varyings::Corner;
import package::view::bindings::{environment, view};

struct IncomingLight {
    direction: vec3f,
    color: vec3f,
}

struct Haze {
    transmittance: vec3f,
    color: vec3f,
}

fn host_particle_light_count(position: vec3f, pixel: vec2f) -> u32 {
    return 0u;
}

fn host_particle_light(index: u32, position: vec3f, normal: vec3f, pixel: vec2f, is_shadowed: bool) -> IncomingLight {
    return IncomingLight();
}

fn host_particle_ambient(position: vec3f, normal: vec3f, pixel: vec2f) -> vec3f {
    return vec3f();
}

fn host_particle_fog(position: vec3f, pixel: vec2f) -> Haze {
    return Haze();
}

fn host_particle_tone_map(color: vec3f) -> vec3f {
    return color;
}

fn point_in_world(point: vec3f) -> vec3f {
    return transform_point(environment.to_world, point);
}

fn normal_in_world(normal: vec3f) -> vec3f {
    return normalize_or(transform_vector(environment.to_world, normal), UP);
}

// It is kept within the viewport, so that a host can look up its tiles with it.
fn pixel_in_target(corner: Corner) -> vec2f {
    return vec2f(view.origin) + clamp(pixel_of(corner), vec2f(0.5), view.viewport - 0.5);
}

fn haze_at(corner: Corner, point: vec3f) -> Haze {
    if PASS_HOST_FOG && has_fog(corner.flags) {
        let own = host_particle_fog(point_in_world(point), pixel_in_target(corner));
        return Haze(own.transmittance, own.color);
    }
    return Haze(vec3f(1.0), vec3f(0.0));
}

fn mean_of(shares: vec3f) -> f32 {
    return (shares.r + shares.g + shares.b) / 3.0;
}

// Only what covers is tone mapped. Light that is added would not add up alike in quads and in compute.
fn covering_color(color: vec3f, haze: Haze) -> vec3f {
    let hazy = color * haze.transmittance + haze.color;
    if PASS_HOST_TONE_MAP {
        return host_particle_tone_map(hazy);
    }
    return hazy;
}

// Applies the host's fog and tone map to a plain sprite's premultiplied colour.
fn hosted_sprite_color(corner: Corner) -> vec4f {
    let haze = haze_at(corner, corner.in_view);
    if PASS_DARKENING {
        return corner.color * mean_of(haze.transmittance);
    }
    if corner.color.a > 0.0 {
        return vec4f(covering_color(corner.color.rgb / corner.color.a, haze), 1.0) * corner.color.a;
    }
    return vec4f(corner.color.rgb * haze.transmittance, 0.0);
}
