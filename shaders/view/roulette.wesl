// Russian roulette for particles that are too faint to blend.
//
// A target of half floats rounds after each particle, and so loses what is under 1/2048 of what it
// holds. Of such particles a random few are drawn, brighter by as much as they are fewer. The
// choice goes by identity, so it holds from frame to frame.

import package::shared::draw::TargetUniforms;
import package::shared::material::{BLEND_ADDITIVE, Material};
import package::shared::particle::PAGE_SIZE;
import package::shared::tables::CHANNEL_DITHER;
import package::shared::view::Primitive;
import package::common::packing::{to_short, unpack_color, unpack_pair};
import package::common::pages::entry_count;
import package::common::random::random;
import package::view::primitive::is_reshaped;

var<uniform> target_uniforms: TargetUniforms;

// The step of a half float just under white. On black it is under two levels of sRGB.
const LEAST_LIGHT = 0.00048828125;
// So many layers add up well enough however faint they are, so at least so many particles are kept.
const SAFE_LAYERS = 512.0;

// Returns the factor on a particle's alpha, which is 1 on average.
fn roulette(color: vec4f, blend: u32, identity: u32) -> f32 {
    let change = color.a * max(max(color.r, color.g), max(color.b, f32(blend != BLEND_ADDITIVE)));
    let chance = min(max(change / LEAST_LIGHT, SAFE_LAYERS / f32(entry_count() * PAGE_SIZE)), 1.0);
    return select(0.0, 1.0 / chance, random(identity, CHANNEL_DITHER) < chance);
}

// The half-resolution picture is always of half floats.
fn billboard_roulette(billboard: Primitive, material: Material, resolution: f32) -> Primitive {
    var primitive = billboard;
    let is_coarse = target_uniforms.is_coarse != 0u || resolution < 1.0;
    if is_coarse && !is_reshaped(material.flags) {
        let fade = unpack_pair(primitive.fades).x;
        let color = unpack_color(primitive.colors.xy) * vec4f(vec3f(1.0 + unpack_pair(primitive.glow).y), fade);
        primitive.fades = to_short(fade * roulette(color, material.blend, primitive.identity)) * 0x10001u;
    }
    return primitive;
}
