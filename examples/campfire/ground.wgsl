// The host's scene: ground, stones and logs, shaded by the sun and by the particles' lights.

struct World {
    sun_clip: mat4x4f,
    camera_clip: mat4x4f,
    eye: vec3f,
    to_sun: vec3f,
    sun: vec3f,
    sky: vec3f,
    haze: vec3f,
    haze_density: f32,
}

// As `View::lights` is filled.
struct Light { position: vec3f, radius: f32, color: vec3f }
struct Lights { count: u32, lights: array<Light> }

@group(0) @binding(0) var<uniform> world: World;
@group(0) @binding(1) var<storage> particles: Lights;
@group(0) @binding(2) var shadow_map: texture_depth_2d;
@group(0) @binding(3) var shadow_sampler: sampler_comparison;

struct Point {
    @builtin(position) clip: vec4f,
    @location(0) position: vec3f,
    @location(1) albedo: vec3f,
}

fn hash(p: vec3f) -> f32 {
    let q = fract(p * 0.3183 + 0.1) * 17.0;
    return fract(q.x * q.y * q.z * (q.x + q.y + q.z));
}

fn noise(p: vec2f) -> f32 {
    let cell = vec3f(floor(p), 7.0);
    let t = smoothstep(vec2f(0.0), vec2f(1.0), fract(p));
    let step = vec2f(1.0, 0.0);
    return mix(mix(hash(cell), hash(cell + step.xyy), t.x), mix(hash(cell + step.yxy), hash(cell + step.xxy), t.x), t.y);
}

// Each solid is a grid of 10 by 10 squares: the ground, 13 hearth stones, 5 logs, 6 standing stones.
fn point_of(vertex: u32, solid: u32) -> Point {
    let corner = vertex % 3u + vertex / 3u % 2u;
    let grid = vec2f(vec2u(vertex / 6u % 10u + corner % 2u, vertex / 60u + corner / 2u));
    if solid == 0u {
        return Point(vec4f(), vec3f(grid.x - 5.0, 0.0, grid.y - 5.0) * 12.0, vec3f(0.24, 0.2, 0.15));
    }
    let n = f32(solid);
    let ring = min(2.5 * sin(grid.y * 0.31416), 1.0) * (0.8 + 0.35 * hash(vec3f(grid.x % 10.0, grid.y, n)));
    let rod = vec3f(ring * cos(grid.x * 0.62832), cos(grid.y * 0.31416), ring * sin(grid.x * 0.62832));
    let luck = hash(vec3f(n, 3.0, 5.0));
    var local = rod * vec3f(0.15, 0.13 + 0.08 * luck, 0.19) * (1.0 - 0.25 * rod.y * rod.y) + vec3f(0.78, 0.03, 0.0);
    var turn = n * 0.4833;
    var albedo = vec3f(0.2, 0.19, 0.18);
    if solid > 18u {
        local = rod * vec3f(0.33 - 0.08 * rod.y, 1.7 + luck, 0.55 - 0.14 * rod.y) + vec3f(4.0 + luck, 0.0, 0.0);
        turn = 2.85 + (n - 19.0) * 0.68;
    } else if solid > 13u {
        local = vec3f(0.28, 0.15, 0.0) + mat3x3f(0.03, 0.058, 0.0, -0.3, 0.15, 0.0, 0.0, 0.0, 0.065) * rod;
        turn = n * 1.2566 + 0.3;
        albedo = vec3f(0.035, 0.022, 0.015);
    }
    let across = mat2x2f(cos(turn), sin(turn), -sin(turn), cos(turn)) * local.xz;
    return Point(vec4f(), vec3f(across.x, local.y, across.y), albedo);
}

@vertex
fn from_sun(@builtin(vertex_index) vertex: u32, @builtin(instance_index) solid: u32) -> @builtin(position) vec4f {
    return world.sun_clip * vec4f(point_of(vertex, solid).position, 1.0);
}

@vertex
fn from_camera(@builtin(vertex_index) vertex: u32, @builtin(instance_index) solid: u32) -> Point {
    var point = point_of(vertex, solid);
    point.clip = world.camera_clip * vec4f(point.position, 1.0);
    return point;
}

// Smoke is dithered into the map in a pattern of 4 by 4 texels, so the filter is that wide.
fn sunlight_at(position: vec3f) -> f32 {
    let at = (world.sun_clip * vec4f(position, 1.0)).xyz;
    var lit = 0.0;
    for (var tap = 0u; tap < 16u; tap++) {
        let offset = (vec2f(vec2u(tap % 4u, tap / 4u)) - 1.5) / vec2f(textureDimensions(shadow_map));
        lit += textureSampleCompareLevel(shadow_map, shadow_sampler, at.xy * vec2f(0.5, -0.5) + 0.5 + offset, at.z);
    }
    return select(lit / 16.0, 1.0, any(abs(at.xy) > vec2f(1.0)) || at.z > 1.0);
}

@fragment
fn shade(point: Point) -> @location(0) vec4f {
    let p = point.position;
    let normal = normalize(cross(dpdy(p), dpdx(p)));
    var light = world.sky * (0.7 + 0.3 * normal.y) + world.sun * saturate(dot(normal, world.to_sun)) * sunlight_at(p + normal * 0.06);

    for (var i = 0u; i < particles.count; i++) {
        let lamp = particles.lights[i];
        let to_lamp = lamp.position - p;
        let squared = dot(to_lamp, to_lamp);
        let window = saturate(1.0 - pow(squared / (lamp.radius * lamp.radius), 2.0));
        light += lamp.color * saturate(dot(normal, normalize(to_lamp))) * window * window / (squared + 0.01);
    }

    let spot = p.xz + p.y * vec2f(0.7, -0.9);
    let grain = 0.35 + 0.5 * noise(spot * 1.3) + 0.35 * noise(spot * 6.0) + 0.35 * noise(spot * 27.0);
    let soot = mix(0.1, 1.0, smoothstep(0.3, 0.9, length(p)));
    let thickness = distance(p, world.eye) * world.haze_density;
    return vec4f(mix(world.haze, point.albedo * grain * soot * light, exp(-thickness * thickness)), 1.0);
}
