// Copies the host's numbers into words, an invocation for each word.

import package::shared::step::CaptureParams;

var<uniform> capture: CaptureParams;
var<storage> host_buffer: array<u32>;
var host_texture: texture_3d<f32>;
var<storage, read_write> captured: array<vec4u>;

// What is not a number, is absurdly large or is nearly 0 becomes 0, so every adapter computes alike
// with what is left.
fn tamed(bits: vec4u) -> vec4u {
    let magnitude = bits & vec4u(0x7fffffffu);
    return select(vec4u(0u), bits, (magnitude >= vec4u(0x26800000u)) & (magnitude <= bitcast<vec4u>(vec4f(1e12))));
}

fn word_of(id: vec3u, groups: vec3u) -> u32 {
    return id.y * groups.x * 64u + id.x;
}

fn is_given(index: u32) -> bool {
    return index / capture.padded < capture.elements && index % capture.padded < capture.width;
}

@compute @workgroup_size(64)
fn capture_buffer(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
    let word = word_of(id, groups);
    var bits: vec4u;
    for (var index = 4u * word; index < 4u * word + 4u; index++) {
        bits = vec4u(bits.yzw, 0u);
        if is_given(index) {
            bits.w = host_buffer[capture.first + index / capture.padded * capture.stride + index % capture.padded];
        }
    }
    if word < capture.words {
        captured[word] = tamed(bits);
    }
}

@compute @workgroup_size(64)
fn capture_texture(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
    let word = word_of(id, groups);
    let size = textureDimensions(host_texture);
    var bits: vec4u;
    for (var index = 4u * word; index < 4u * word + 4u; index++) {
        bits = vec4u(bits.yzw, 0u);
        if is_given(index) {
            let texel = index / capture.padded;
            let at = vec3u(texel % size.x, texel / size.x % size.y, texel / (size.x * size.y));
            bits.w = bitcast<u32>(textureLoad(host_texture, at, 0)[index % capture.padded]);
        }
    }
    if word < capture.words {
        captured[word] = tamed(bits);
    }
}
