// The ground and the background. `src/ground.rs` describes the fields, and is the twin.

struct Floor {
    to_world: mat3x3f,
    to_depth: vec4f,
    to_shadow: mat3x3f,
    background: vec4f,
    albedo: vec4f,
    ambient: vec4f,
    sunlight: vec4f,
    size: vec2u,
    height: f32,
    radius: f32,
    grid: f32,
    far_depth: f32,
    has_shadows: u32,
}

struct Light { position: vec3f, radius: f32, color: vec3f }
struct Lights { count: u32, lights: array<Light> }

@group(0) @binding(0) var<uniform> ground: Floor;
@group(0) @binding(1) var<storage> particles: Lights;
@group(0) @binding(2) var shadow_map: texture_2d<f32>;

@fragment
fn depth_at(@builtin(position) position: vec4f) -> @builtin(frag_depth) f32 {
    let pixel = vec3f(position.xy, 1.0);
    let depth = dot(ground.to_depth.xyz, pixel);
    let is_seen = dot(ground.to_world[2], pixel) > 0.0 && depth >= 0.0 && depth <= 1.0;
    return select(ground.far_depth, depth, is_seen);
}

@fragment
fn color_at(@builtin(position) position: vec4f) -> @location(0) vec4f {
    let scaled = vec3f(position.xy, 1.0) * ground.to_world;
    let point = scaled.xy / scaled.z;
    if scaled.z <= 0.0 || length(point) >= ground.radius {
        return ground.background;
    }
    let light = ground.ambient.rgb + ground.sunlight.rgb * unshadowed(point) + glow(point);
    let albedo = ground.albedo.rgb + (ground.albedo.rgb + 0.02) * line_at(point, scaled.z);
    let opacity = ground.albedo.a * (1.0 - smoothstep(0.25, 1.0, length(point) / ground.radius));
    return mix(ground.background, vec4f(albedo * light, 1.0), opacity);
}

// Lines are a pixel wide, and fade out before they are close enough to make patterns.
fn line_at(point: vec2f, scale: f32) -> f32 {
    if ground.grid == 0.0 {
        return 0.0;
    }
    let rows = ground.to_world;
    let slopes = vec2f(length(rows[0].xy - point.x * rows[2].xy), length(rows[1].xy - point.y * rows[2].xy));
    let cells_a_pixel = slopes / (scale * ground.grid);
    let off = abs(fract(point / ground.grid + 0.5) - 0.5);
    let lines = saturate(1.0 - off / cells_a_pixel) * saturate(1.0 - 4.0 * cells_a_pixel);
    return max(lines.x, lines.y);
}

// The mean over four texels each way, which is the pattern that translucent casters are dithered with.
fn unshadowed(point: vec2f) -> f32 {
    if ground.has_shadows == 0u {
        return 1.0;
    }
    let at = vec3f(point, 1.0) * ground.to_shadow;
    let low = floor(at.xy - 2.0);
    let last = vec2f(textureDimensions(shadow_map) - 1u);
    var lit = 0.0;
    for (var tap = 0u; tap < 25u; tap++) {
        let texel = low + vec2f(vec2u(tap % 5u, tap / 5u));
        let weights = saturate(2.5 - abs(texel + 0.5 - at.xy));
        let nearest = textureLoad(shadow_map, vec2u(clamp(texel, vec2f(0.0), last)), 0).x;
        lit += f32(nearest >= at.z) * weights.x * weights.y;
    }
    return lit / 16.0;
}

// The particles' lights fall off as a view's point lights do.
fn glow(point: vec2f) -> vec3f {
    var sum = vec3f(0.0);
    for (var i = 0u; i < particles.count; i++) {
        let light = particles.lights[i];
        let to_light = light.position - vec3f(point.x, ground.height, point.y);
        let squared = dot(to_light, to_light);
        let share = squared / (light.radius * light.radius);
        let cosine = max(to_light.y, 0.0) * inverseSqrt(squared + 1e-8);
        let window = select(0.0, 1.0 - share * share, share < 1.0);
        sum += light.color * (cosine * window * window / (squared + 0.01));
    }
    return sum;
}
