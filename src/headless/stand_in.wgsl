// Puts a picture and its depth into attachments, and reads depth back, for scenes without a host.
// Not every back end can copy to or from a depth texture.

// A band of rows.
struct Pixels {
    width: u32,
    top: u32,
    colors: array<vec4f>,
}

@group(0) @binding(0) var<storage> picture: Pixels;
@group(0) @binding(1) var<storage> depths: array<f32>;

struct Painted {
    @location(0) color: vec4f,
    @builtin(frag_depth) depth: f32,
}

@vertex
fn cover_target(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
    return vec4f(vec2f(vec2u(index & 1u, index >> 1u)) * 4.0 - 1.0, 0.0, 1.0);
}

fn index_of(position: vec4f) -> u32 {
    return (u32(position.y) - picture.top) * picture.width + u32(position.x);
}

@fragment
fn paint(@builtin(position) position: vec4f) -> Painted {
    return Painted(picture.colors[index_of(position)], depths[index_of(position)]);
}

@fragment
fn paint_depth(@builtin(position) position: vec4f) -> @builtin(frag_depth) f32 {
    return depths[index_of(position)];
}

@group(0) @binding(0) var<storage, read_write> copied: array<f32>;
@group(0) @binding(1) var drawn: texture_2d<f32>;

@compute @workgroup_size(8, 8)
fn read_depth(@builtin(global_invocation_id) id: vec3u) {
    let size = textureDimensions(drawn);
    if all(id.xy < size) {
        copied[id.y * size.x + id.x] = textureLoad(drawn, id.xy, 0).x;
    }
}
