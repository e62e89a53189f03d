// Applies the host's lights. A white surface that faces a directional light shows its colour.

import package::shared::material::{MaterialFlags, has_gloss, has_shadows};
import package::common::bindings::emitter_params;
import package::common::math::{UP, normalize_or, transform_vector};
import package::view::bindings::{environment, view};
import package::view::projection::plane_at;
import package::view::screen::towards_camera;

var shadow_map: texture_2d<f32>;

// The share of the shadowed light that reaches a point. It is the mean over 4×4 texels, which is
// also the size of the pattern that translucent casters are dithered with.
fn shadow_visibility(point: vec3f) -> f32 {
    let rows = environment.to_shadow;
    let w = plane_at(rows[3], point);
    let at = vec3f(plane_at(rows[0], point), plane_at(rows[1], point), plane_at(rows[2], point)) / max(w, 1e-12);
    let low = floor(at.xy - 2.0);
    var lit = 0.0;
    for (var tap = 0u; tap < 25u; tap++) {
        let texel = low + vec2f(vec2u(tap % 5u, tap / 5u));
        let weights = saturate(2.5 - abs(texel + 0.5 - at.xy));
        let inside = clamp(texel, vec2f(0.0), environment.shadow_size - 1.0);
        let nearest = textureLoad(shadow_map, environment.shadow_origin + vec2u(inside), 0).x;
        let passed = saturate((nearest - saturate(at.z)) * environment.shadow_slope + 2.0);
        lit += select(1.0, passed, all(inside == texel)) * (weights.x * weights.y);
    }
    return select(1.0, lit / 16.0, w > 0.0 && all(abs(at.xy) < vec2f(1e6)));
}

fn ambient_on(normal: vec3f, backlight: f32) -> vec3f {
    let world = normalize_or(transform_vector(environment.to_world, normal), UP);
    let cube = environment.ambient;
    let front = mix(world * world * vec3f(world > vec3f(0.0)), vec3f(1.0 / 6.0), backlight);
    let back = mix(world * world * vec3f(world < vec3f(0.0)), vec3f(1.0 / 6.0), backlight);
    return (cube[0] * front.x + cube[1] * back.x + cube[2] * front.y + cube[3] * back.y + cube[4] * front.z + cube[5] * back.z).rgb;
}

// GGX with Schlick's approximations, times the cosine at the light.
fn ggx_specular(normal: vec3f, light: vec3f, to_camera: vec3f, f0: vec3f, roughness: f32) -> vec3f {
    let halfway = normalize_or(light + to_camera, normal);
    let cosines = saturate(vec2f(dot(normal, light), dot(normal, to_camera)));
    let alpha = max(roughness * roughness, 0.01);
    let off_axis = cross(normal, halfway);
    let spread = alpha / mix(alpha * alpha, 1.0, dot(off_axis, off_axis));
    let unmasked = mix(cosines, vec2f(1.0), 0.5 * alpha);
    let grazing = 1.0 - saturate(dot(halfway, to_camera));
    let fresnel = mix(f0, vec3f(1.0), grazing * grazing * grazing * grazing * grazing);
    return fresnel * (spread * spread * cosines.x * 0.25 / (unmasked.x * unmasked.y));
}

fn lit_color(row: u32, flags: MaterialFlags, point: vec3f, normal: vec3f, albedo: vec3f) -> vec3f {
    let render = &emitter_params[row].render;
    let backlight = render.backlight;
    var shadow = 1.0;
    if has_shadows(flags) && environment.shadow_slope != 0.0 {
        shadow = shadow_visibility(point);
    }
    var diffuse = vec3f(0.0);
    var specular = vec3f(0.0);
    for (var i = 0u; i < environment.light_count; i++) {
        let host_light = environment.lights[i];
        var light = host_light.position;
        var color = host_light.color * select(1.0, shadow, host_light.is_shadowed != 0u);
        if host_light.reach > 0.0 {
            let metres = (host_light.position - point) / (2.0 * view.size_scale);
            let squared = dot(metres, metres);
            let share = squared / (host_light.reach * host_light.reach);
            let window = saturate(1.0 - share * share);
            light = normalize_or(metres, normal);
            color *= window * window / (squared + 0.01);
        }
        diffuse += color * mix(saturate(dot(normal, light)), 1.0, backlight);
        if has_gloss(flags) {
            specular += color * ggx_specular(normal, light, towards_camera(point), mix(vec3f(0.04), albedo, render.metallic), render.roughness);
        }
    }
    return albedo * ambient_on(normal, backlight) * render.ambient + (albedo * diffuse * (1.0 - render.metallic) + specular) * render.diffuse;
}
