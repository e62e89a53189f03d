// For targets without MSAA, whose pipelines then need no multisampled binding.

fn first_depth_sample(pixel: vec2u) -> f32 {
    return 0.0;
}
