// Applies the host's lights. A white surface that faces a directional light shows its colour.

import package::shared::draw::HostLight;
import package::shared::material::{MATERIAL_BILLBOARD, MATERIAL_GLOSS, MATERIAL_SIX_WAY, MaterialFlags, has_gloss,
    has_shadows, has_six_way};
import package::shared::tables::Affine;
import package::common::bindings::emitter_params;
import package::common::math::{UP, normalize_or, transform_gradient, transform_vector};
import package::common::packing::{from_short, unpack_pair};
import package::draw::light_map::mapped_light;
import package::draw::surface::{Surface, normal_at};
import package::draw::varyings::{HAS_LIGHT_GRID, Corner};
import package::view::bindings::{environment, view};
import package::view::projection::plane_at;
import package::view::screen::towards_camera;

var shadow_map: texture_2d<f32>;
var unfiltered: sampler;

fn is_shadowed(flags: MaterialFlags) -> bool {
    return has_shadows(flags) && environment.shadow_slope != 0.0;
}

// The share of the shadowed light that reaches a point. It is the mean over 4×4 texels, which is
// also the size of the pattern that translucent casters are dithered with.
fn shadow_visibility(point: vec3f) -> f32 {
    let rows = environment.to_shadow;
    let w = plane_at(rows[3], point);
    let at = vec3f(plane_at(rows[0], point), plane_at(rows[1], point), plane_at(rows[2], point)) / max(w, 1e-12);
    let low = floor(at.xy - 2.0);
    var hidden = vec4f(0.0);
    // Five texels each way have a share, and are gathered two by two.
    for (var block = 0u; block < 9u; block++) {
        let texel = low + 2.0 * vec2f(vec2u(block % 3u, block / 3u));
        let places = texel.xyxy + vec4f(0.5, 0.5, 1.5, 1.5);
        let is_inside = (places > vec4f(0.0)) & (places < environment.shadow_size.xyxy);
        let weights = select(vec4f(0.0), saturate(2.5 - abs(places - at.xyxy)), is_inside);
        let nearest = textureGather(0, shadow_map, unfiltered, (vec2f(environment.shadow_origin) + texel + 1.0) * environment.texel_sizes[4].xy);
        hidden += saturate((saturate(at.z) - nearest) * environment.shadow_slope - 1.0) * (weights.xzzx * weights.wwyy);
    }
    return select(1.0, 1.0 - dot(hidden, vec4f(1.0 / 16.0)), w > 0.0 && all(abs(at.xy) < vec2f(1e6)));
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

// The light that leaves a point towards the camera.
struct Reflected {
    // This is still to be multiplied by the surface's colour.
    diffuse: vec3f,
    specular: vec3f,
    // The factor on the shadowed light's colour, were there no shadow.
    shadowed_share: f32,
}

// What lights shine on.
struct Shaded {
    point: vec3f,
    normal: vec3f,
    backlight: f32,
    shadow: f32,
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
        sum += ambient_on(direction, 0.0) * mix(six_way_share(shaded, direction), 1.0, shaded.backlight);
    }
    return sum / 6.0;
}

fn add_host_light(sum: ptr<function, Reflected>, shaded: Shaded, host_light: HostLight, light: vec3f, falloff: f32) {
    let color = host_light.color * select(1.0, shaded.shadow, host_light.is_shadowed != 0u);
    var share = saturate(dot(shaded.normal, light));
    if MATERIAL_SIX_WAY && shaded.is_six_way {
        share = six_way_share(shaded, light);
    }
    share = falloff * mix(share, 1.0, shaded.backlight);
    sum.diffuse += color * share;
    sum.shadowed_share += select(0.0, share, host_light.is_shadowed != 0u);
    if MATERIAL_GLOSS && shaded.is_glossy {
        sum.specular += color * falloff * ggx_specular(shaded.normal, light, towards_camera(shaded.point), shaded.f0, shaded.roughness);
    }
}

fn add_lamp(sum: ptr<function, Reflected>, shaded: Shaded, lamp: HostLight) {
    let metres = (lamp.position - shaded.point) * (0.5 / view.size_scale);
    let squared = dot(metres, metres);
    let within = squared / (lamp.reach * lamp.reach);
    let window = saturate(1.0 - within * within);
    add_host_light(sum, shaded, lamp, normalize_or(metres, shaded.normal), window * window / (squared + 0.01));
}

fn reflected_at(corner: Corner, surface: Surface, shadow: f32) -> Reflected {
    var shaded = Shaded(surface.point, normal_at(corner, surface), from_short(corner.roundness >> 16u), shadow, has_gloss(corner.flags), vec3f(0.0), 1.0, has_six_way(corner.flags), Affine(), surface.six_way);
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
    for (var i = 0u; i < environment.sun_count; i++) {
        add_host_light(&sum, shaded, environment.suns[i], environment.suns[i].position, 1.0);
    }
    var left = corner.lights;
    while environment.lamp_count != 0u && (left.x | left.y) != 0u {
        let is_low = left.x != 0u;
        add_lamp(&sum, shaded, environment.lamps[firstTrailingBit(select(left.y, left.x, is_low)) + select(32u, 0u, is_low)]);
        left &= left - vec2u(vec2(is_low, !is_low));
    }
    let gains = unpack_pair(corner.gains);
    var ambient = ambient_on(shaded.normal, shaded.backlight);
    if has_six_way(corner.flags) {
        ambient = six_way_ambient(shaded);
    }
    return Reflected(ambient * gains.y + sum.diffuse * ((1.0 - metallic) * gains.x), sum.specular * gains.x, sum.shadowed_share * gains.x);
}

fn lit_color(corner: Corner, surface: Surface) -> vec3f {
        let has_grid = MATERIAL_BILLBOARD && (corner.flags.y & HAS_LIGHT_GRID) != 0u;
    let reads_shadow = is_shadowed(corner.flags) && !(has_grid && environment.is_shadow_finished != 0u);
    var shadow = 1.0;
    if reads_shadow {
        shadow = shadow_visibility(surface.point);
    }
    if has_grid {
        let mapped = mapped_light(corner.lights, surface.place);
        return surface.color.rgb * (mapped.rgb + environment.shadowed_color * select(0.0, mapped.a * shadow, reads_shadow));
    }

    let reflected = reflected_at(corner, surface, shadow);
    return surface.color.rgb * reflected.diffuse + reflected.specular;
}
