// The host's lights on a pixel. A white surface that faces a directional light shows its colour.

@group(0) @binding(13) var shadow_map: texture_2d<f32>;

// How much of the shadowed light reaches a point: the mean over four texels each way, which is
// also the size of the pattern that translucent casters are dithered with.
fn unshadowed(point: vec3f) -> f32 {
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
    let world = unit_or(transform_vector(environment.to_world, normal), UP);
    let cube = environment.ambient;
    let front = mix(world * world * vec3f(world > vec3f(0.0)), vec3f(1.0 / 6.0), backlight);
    let back = mix(world * world * vec3f(world < vec3f(0.0)), vec3f(1.0 / 6.0), backlight);
    return (cube[0] * front.x + cube[1] * back.x + cube[2] * front.y + cube[3] * back.y + cube[4] * front.z + cube[5] * back.z).rgb;
}

// GGX with Schlick's approximations, times the cosine at the light.
fn highlight(normal: vec3f, light: vec3f, eye: vec3f, head_on: vec3f, roughness: f32) -> vec3f {
    let halfway = unit_or(light + eye, normal);
    let cosines = saturate(vec2f(dot(normal, light), dot(normal, eye)));
    let alpha = max(roughness * roughness, 0.01);
    let off_axis = cross(normal, halfway);
    let spread = alpha / mix(alpha * alpha, 1.0, dot(off_axis, off_axis));
    let unmasked = mix(cosines, vec2f(1.0), 0.5 * alpha);
    let grazing = 1.0 - saturate(dot(halfway, eye));
    let fresnel = mix(head_on, vec3f(1.0), grazing * grazing * grazing * grazing * grazing);
    return fresnel * (spread * spread * cosines.x * 0.25 / (unmasked.x * unmasked.y));
}

fn lit_color(row: u32, looks: u32, point: vec3f, normal: vec3f, albedo: vec3f) -> vec3f {
    let look = &emitters[row].look;
    let backlight = look.backlight;
    var shadow = 1.0;
    if shows(looks, LOOK_SHADOWED) && environment.shadow_slope != 0.0 {
        shadow = unshadowed(point);
    }
    var scattered = vec3f(0.0);
    var mirrored = vec3f(0.0);
    for (var i = 0u; i < environment.lamp_count; i++) {
        let lamp = environment.lamps[i];
        var light = lamp.position;
        var color = lamp.color * select(1.0, shadow, lamp.is_shadowed != 0u);
        if lamp.reach > 0.0 {
            let metres = (lamp.position - point) / (2.0 * lens.size_scale);
            let squared = dot(metres, metres);
            let share = squared / (lamp.reach * lamp.reach);
            let window = saturate(1.0 - share * share);
            light = unit_or(metres, normal);
            color *= window * window / (squared + 0.01);
        }
        scattered += color * mix(saturate(dot(normal, light)), 1.0, backlight);
        if shows(looks, LOOK_GLOSSY) {
            mirrored += color * highlight(normal, light, towards_eye(point), mix(vec3f(0.04), albedo, look.metallic), look.roughness);
        }
    }
    return albedo * ambient_on(normal, backlight) * look.ambient + (albedo * scattered * (1.0 - look.metallic) + mirrored) * look.diffuse;
}
