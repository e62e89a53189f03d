// egui's meshes. Their colours and textures are sRGB-encoded and premultiplied, and are blended so.

override TARGET_ENCODES: bool;

@group(0) @binding(0) var image: texture_2d<f32>;
@group(0) @binding(1) var image_sampler: sampler;

struct Corner {
    @builtin(position) position: vec4f,
    @location(0) uv: vec2f,
    @location(1) color: vec4f,
}

@vertex
fn corner(@location(0) position: vec2f, @location(1) uv: vec2f, @location(2) color: vec4f) -> Corner {
    return Corner(vec4f(position, 0.0, 1.0), uv, color);
}

@fragment
fn widget(corner: Corner) -> @location(0) vec4f {
    let color = corner.color * textureSample(image, image_sampler, corner.uv);
    let linear = select(pow((color.rgb + 0.055) / 1.055, vec3f(2.4)), color.rgb / 12.92, color.rgb <= vec3f(0.04045));
    return vec4f(select(color.rgb, linear, TARGET_ENCODES), color.a);
}

// The scene's picture has an sRGB format, so it is read as linear light. It is shown over black.
@fragment
fn picture(corner: Corner) -> @location(0) vec4f {
    let linear = textureSample(image, image_sampler, corner.uv).rgb;
    let encoded = select(1.055 * pow(linear, vec3f(1.0 / 2.4)) - 0.055, linear * 12.92, linear <= vec3f(0.0031308));
    return vec4f(select(encoded, linear, TARGET_ENCODES), 1.0);
}
