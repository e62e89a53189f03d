// From the scene's light to what is shown: glow, exposure and tone map. `src/develop.rs` is the twin.

struct Film {
    gain: f32,
    bloom: f32,
    levels: f32,
    tone_map: u32,
}

const TONE_MAP_OFF = 0u;
const TONE_MAP_SOFT = 1u;

@group(0) @binding(0) var<uniform> film: Film;
@group(0) @binding(1) var light: texture_2d<f32>;
@group(0) @binding(2) var glow: texture_2d<f32>;
@group(0) @binding(3) var bilinear: sampler;

fn soft(color: vec3f) -> vec3f {
    return min(color, vec3f(0.5)) + 0.5 * (1.0 - exp(1.0 - 2.0 * max(color, vec3f(0.5))));
}

// Stephen Hill's fit, brightened so that white stays near white.
fn aces(color: vec3f) -> vec3f {
    let into = mat3x3f(0.59719, 0.076, 0.0284, 0.35458, 0.90834, 0.13383, 0.04823, 0.01566, 0.83777);
    let back = mat3x3f(1.60475, -0.10208, -0.00327, -0.53108, 1.10813, -0.07276, -0.07367, -0.00605, 1.07602);
    let v = into * color / 0.6;
    return saturate(back * ((v * (v + 0.0245786) - 0.000090537) / (v * (0.983729 * v + 0.432951) + 0.238081)));
}

@fragment
fn develop(@builtin(position) position: vec4f) -> @location(0) vec4f {
    // A half float that has overflowed is infinite.
    var pixel = min(textureLoad(light, vec2u(position.xy), 0), vec4f(65504.0));
    if film.bloom > 0.0 {
        let at = position.xy / (2.0 * vec2f(textureDimensions(glow)));
        pixel = mix(pixel, textureSampleLevel(glow, bilinear, at, 0.0) / film.levels, film.bloom);
    }
    let color = pixel.rgb * film.gain;
    if film.tone_map == TONE_MAP_OFF {
        return vec4f(color, pixel.a);
    }
    // The curve is for the colour that a translucent pixel would have if it were solid.
    let opacity = clamp(max(max(color.r, color.g), max(color.b, pixel.a)), 1e-6, 1.0);
    let solid = color / opacity;
    return vec4f(select(aces(solid), soft(solid), film.tone_map == TONE_MAP_SOFT) * opacity, pixel.a);
}
