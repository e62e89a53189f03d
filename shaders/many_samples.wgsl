// For targets with MSAA.

@group(0) @binding(14) var multisampled_depth: texture_multisampled_2d<f32>;

fn first_depth_sample(pixel: vec2u) -> f32 {
    return textureLoad(multisampled_depth, pixel, 0).x;
}
