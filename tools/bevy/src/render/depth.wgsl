// Copies one sample of each pixel's depth.

@group(0) @binding(0) var depth: texture_depth_2d;
@group(0) @binding(1) var multisampled_depth: texture_depth_multisampled_2d;

@vertex
fn cover(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
    return vec4f(vec2f(vec2u(index & 1u, index >> 1u)) * 4.0 - 1.0, 0.0, 1.0);
}

@fragment
fn only_sample(@builtin(position) pixel: vec4f) -> @builtin(frag_depth) f32 {
    return textureLoad(depth, vec2u(pixel.xy), 0);
}

@fragment
fn first_sample(@builtin(position) pixel: vec4f) -> @builtin(frag_depth) f32 {
    return textureLoad(multisampled_depth, vec2u(pixel.xy), 0);
}
