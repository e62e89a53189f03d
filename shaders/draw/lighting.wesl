// Applies the host's lights. A white surface that faces a directional light shows its colour.

import package::shared::draw::HostLight;
import package::shared::material::{MATERIAL_BILLBOARD, MATERIAL_GLOSS, MATERIAL_SIX_WAY, has_gloss, has_shadows,
    has_six_way};
import package::shared::tables::Affine;
import package::shared::variant::{PASS_HOST_AMBIENT, PASS_HOST_LIGHTS};
import package::common::bindings::emitter_params;
import package::common::math::{normalize_or, transform_gradient, transform_vector};
import package::common::packing::{from_short, unpack_pair};
import package::draw::light_map::mapped_light;
import package::draw::shading::{host_particle_ambient, host_particle_light, host_particle_light_count, normal_in_world,
    pixel_in_target, point_in_world};
import package::draw::shadows::shadow_visibility;
import package::draw::surface::{Surface, normal_at};
import package::draw::varyings::{HAS_LIGHT_GRID, Corner};
import package::view::bindings::{environment, view};
import package::view::projection::plane_at;
import package::view::screen::towards_camera;

fn ambient_on(shaded: Shaded, normal: vec3f, backlight: f32) -> vec3f {
    let world = normal_in_world(normal);
    if PASS_HOST_AMBIENT {
        let front = host_particle_ambient(point_in_world(shaded.point), world, shaded.pixel);
        if backlight > 0.0 {
            return mix(front, host_particle_ambient(point_in_world(shaded.point), -world, shaded.pixel), 0.5 * backlight);
        }
        return front;
    }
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

// The light that leaves a point towards the camera.
struct Reflected {
    // This is still to be multiplied by the surface's colour.
    diffuse: vec3f,
    specular: vec3f,
    // The factor on the colours of the lights whose shadows were left for later.
    shadowed_share: f32,
}

// The direction towards a light, and the share of it that arrives.
struct Incident {
    towards: vec3f,
    falloff: f32,
}

// What lights shine on.
struct Shaded {
    point: vec3f,
    pixel: vec2f,
    normal: vec3f,
    backlight: f32,
    is_glossy: bool,
    f0: vec3f,
    roughness: f32,
    // For six-way lighting: its axes, of which Z points away from the camera, and its two maps.
    is_six_way: bool,
    axes: Affine,
    six_way: array<vec3f, 2>,
}

fn six_way_share(shaded: Shaded, light: vec3f) -> f32 {
    let own = transform_gradient(shaded.axes, light);
    return dot(own * own, select(shaded.six_way[1], shaded.six_way[0], own > vec3f(0.0)));
}

fn six_way_ambient(shaded: Shaded) -> vec3f {
    var sum = vec3f(0.0);
    for (var side = 0u; side < 6u; side++) {
        let direction = transform_vector(shaded.axes, vec3f(vec3u(side / 2u) == vec3u(0u, 1u, 2u)) * (1.0 - 2.0 * f32(side % 2u)));
        sum += ambient_on(shaded, direction, 0.0) * mix(six_way_share(shaded, direction), 1.0, shaded.backlight);
    }
    return sum / 6.0;
}

// Returns the factor on the colour.
fn add_host_light(sum: ptr<function, Reflected>, shaded: Shaded, color: vec3f, incident: Incident) -> f32 {
    let light = incident.towards;
    let falloff = incident.falloff;
    var share = saturate(dot(shaded.normal, light));
    if MATERIAL_SIX_WAY && shaded.is_six_way {
        share = six_way_share(shaded, light);
    }
    share = falloff * mix(share, 1.0, shaded.backlight);
    sum.diffuse += color * share;
    if MATERIAL_GLOSS && shaded.is_glossy {
        sum.specular += color * falloff * ggx_specular(shaded.normal, light, towards_camera(shaded.point), shaded.f0, shaded.roughness);
    }
    return share;
}

fn lamp_at(shaded: Shaded, lamp: HostLight) -> Incident {
    let metres = (lamp.position - shaded.point) * (0.5 / view.size_scale);
    let squared = dot(metres, metres);
    let within = squared / (lamp.reach * lamp.reach);
    let towards = normalize_or(metres, shaded.normal);
    let window = saturate(1.0 - within * within) * saturate(plane_at(lamp.cone, towards));
    return Incident(towards, window * window / (squared + 0.01));
}

fn add_shadowed_lights(sum: ptr<function, Reflected>, shaded: Shaded, takes_shadows: bool, can_read_shadows: bool) {
    for (var i = 0u; i < environment.shadowed_count; i++) {
        let light = environment.shadowed[i];
        var incident = Incident(light.position, 1.0);
        if light.reach > 0.0 {
            incident = lamp_at(shaded, light);
        }
        if takes_shadows && can_read_shadows && incident.falloff > 0.0 {
            incident.falloff *= shadow_visibility(light.maps, shaded.point);
        }
        let is_left = f32(takes_shadows && !can_read_shadows);
        let share = add_host_light(sum, shaded, light.color * (1.0 - is_left), incident);
        sum.shadowed_share += is_left * share;
    }
}

fn add_view_lights(sum: ptr<function, Reflected>, shaded: Shaded, corner: Corner, can_read_shadows: bool) {
    for (var i = 0u; i < environment.sun_count; i++) {
        add_host_light(sum, shaded, environment.suns[i].color, Incident(environment.suns[i].position, 1.0));
    }
    if environment.shadowed_count != 0u {
        add_shadowed_lights(sum, shaded, has_shadows(corner.flags), can_read_shadows);
    }
    var left = corner.lights;
    while environment.lamp_count != 0u && (left.x | left.y) != 0u {
        let is_low = left.x != 0u;
        let lamp = environment.lamps[firstTrailingBit(select(left.y, left.x, is_low)) + select(32u, 0u, is_low)];
        add_host_light(sum, shaded, lamp.color, lamp_at(shaded, lamp));
        left &= left - vec2u(vec2(is_low, !is_low));
    }
}

fn add_listed_lights(sum: ptr<function, Reflected>, shaded: Shaded, takes_shadows: bool) {
    let position = point_in_world(shaded.point);
    let normal = normal_in_world(shaded.normal);
    let count = host_particle_light_count(position, shaded.pixel);
    for (var i = 0u; i < count; i++) {
        let light = host_particle_light(i, position, normal, shaded.pixel, takes_shadows);
        let towards = normalize_or(transform_gradient(environment.to_world, light.direction), shaded.normal);
        add_host_light(sum, shaded, light.color, Incident(towards, 1.0));
    }
}

// Unless `can_read_shadows`, the lights that have them are left to `shadowed_share`.
fn reflected_at(corner: Corner, surface: Surface, can_read_shadows: bool) -> Reflected {
    var shaded = Shaded(surface.point, vec2f(0.0), normal_at(corner, surface), from_short(corner.roundness >> 16u), has_gloss(corner.flags), vec3f(0.0), 1.0, has_six_way(corner.flags), Affine(), surface.six_way);
    if has_six_way(corner.flags) {
        shaded.axes = Affine(normalize_or(corner.right, vec3f(0.0)), normalize_or(corner.up, vec3f(0.0)), -shaded.normal, vec3f(0.0));
    }
    var metallic = 0.0;
    if has_gloss(corner.flags) {
        metallic = emitter_params[corner.row].render.metallic;
        shaded.f0 = mix(vec3f(0.04), surface.color.rgb, metallic);
        shaded.roughness = emitter_params[corner.row].render.roughness;
    }
    var sum: Reflected;
    if PASS_HOST_LIGHTS || PASS_HOST_AMBIENT {
        shaded.pixel = pixel_in_target(corner);
    }
    if PASS_HOST_LIGHTS {
        add_listed_lights(&sum, shaded, has_shadows(corner.flags));
    } else {
        add_view_lights(&sum, shaded, corner, can_read_shadows);
    }
    let gains = unpack_pair(corner.gains);
    var ambient = ambient_on(shaded, shaded.normal, shaded.backlight);
    if has_six_way(corner.flags) {
        ambient = six_way_ambient(shaded);
    }
    return Reflected(ambient * gains.y + sum.diffuse * ((1.0 - metallic) * gains.x), sum.specular * gains.x, sum.shadowed_share * gains.x);
}

fn lit_color(corner: Corner, surface: Surface) -> vec3f {
        if MATERIAL_BILLBOARD && !PASS_HOST_LIGHTS && (corner.flags.y & HAS_LIGHT_GRID) != 0u {
        var mapped = mapped_light(corner.lights, surface.place);
        // A view has grids with an unfinished shadow only if that is its one light with any.
        if has_shadows(corner.flags) && mapped.a > 0.0 {
            mapped += vec4f(environment.shadowed[0].color * (mapped.a * shadow_visibility(environment.shadowed[0].maps, surface.point)), 0.0);
        }
        return surface.color.rgb * mapped.rgb;
    }
    let reflected = reflected_at(corner, surface, true);
    return surface.color.rgb * reflected.diffuse + reflected.specular;
}
