// The pixels of cards and meshes.

override MULTIPLIES: bool;
override IS_HALVED: bool;

// A pixel of a card before any light falls on it.
struct Surface {
    // Not premultiplied.
    color: vec4f,
    // What edges, fades and the host's depth leave of it.
    coverage: f32,
    point: vec3f,
    pixel: vec2f,
    // From -1 to 1 over the card.
    place: vec2f,
    uv: vec2f,
    tiling: Tiling,
}

// `rate` is pixels for each unit of offset.
fn outline(mask: u32, looks: u32, offset: vec2f, half: vec2f, reach: vec2f, rate: vec2f) -> vec2f {
    let edges = saturate((reach - abs(offset)) * rate);
    var coverage = edges.x * edges.y;
    let place = offset / half;
    let squared = dot(place, place);
    if mask == MASK_CIRCLE {
        let radius = sqrt(squared);
        coverage = min(coverage * 2.0, saturate((1.0 - radius) * radius / max(length(place / (half * rate)), 1e-12) + select(0.5, 1.0, radius < 1e-3)));
    }
    if shows(looks, LOOK_OCTAGON) {
        let diagonal = abs(offset / reach);
        coverage = min(coverage, saturate((1.4142135 - diagonal.x - diagonal.y) / length(1.0 / (reach * rate))));
    }
    let soft = max(1.0 - squared, 0.0);
    return vec2f(select(1.0, soft * soft, mask == MASK_SOFT), coverage);
}

fn clipped(row: u32, source: f32, alpha: f32) -> f32 {
    let look = &emitters[row].look;
    let at = vec2f(alpha, 1.0);
    let least = dot(look.clip_min, at);
    return saturate((source - least) / max(min(dot(look.clip_width, at), 1.0 - least), 1e-4)) * dot(look.clip_scale, at);
}

fn texture_place(role: u32, looks: u32, uv: vec2f) -> vec2f {
    if role == ROLE_STRIP {
        return vec2f(select(fract(uv.x), 1.0 - abs(1.0 - 2.0 * fract(0.5 * uv.x)), shows(looks, LOOK_MIRRORED)), uv.y);
    }
    // MSAA reads a little beyond a triangle, which is not the texture's other side.
    return select(uv, fract(uv), vec2(role == ROLE_MESH) & (abs(uv - 0.5) > vec2f(0.501)));
}

fn surface_at(corner: Corner) -> Surface {
    let role = corner.facts.x >> 28u;
    let row = corner.facts.x & 0xffffffu;
    let looks = corner.facts.y;
    let half = corner.offset_and_half.zw;
    var surface: Surface;
    surface.point = corner.in_view.xyz;
    surface.pixel = vec2f(corner.right.w, corner.up.w) / corner.in_view.w;
    surface.coverage = corner.reach_along_fade.w;

    var offset = corner.offset_and_half.xy;
    var reach = corner.reach_along_fade.xy;
    var along = corner.reach_along_fade.z;
    var rate = corner.density_and_glow.xy / corner.in_view.w;
    if shows(looks, LOOK_DECAL) {
        surface.point = scene_point(surface.pixel);
        let within = surface.point - corner.in_view.xyz;
        offset = clamp(vec2f(dot(within, corner.right.xyz), dot(within, corner.up.xyz)), vec2f(-2.0), vec2f(2.0));
        rate = corner.density_and_glow.xy / max(w_at(surface.point), 1e-12);
        reach = vec2f(1.0);
        along = 0.5 + 0.5 * offset.x;
        surface.coverage *= saturate(4.0 - 4.0 * abs(dot(within, corner.normal))) * f32(environment.depth_samples != 0u);
    }
    let halves = select(half, vec2f(1.0), shows(looks, LOOK_DECAL));
    let masked = outline((corner.facts.x >> 24u) & 15u, looks, offset, halves, reach, rate);
    surface.place = offset / halves;
    surface.coverage *= select(masked.y, 1.0, role == ROLE_MESH) * f32(is_on_side(plane_at(lens.split, surface.point) * stroke.side));
    surface.uv = texture_place(role, looks, vec2f(along, 0.5 - 0.5 * surface.place.y));

    var texel = vec4f(1.0);
    if shows(looks, LOOK_TEXTURE | LOOK_NORMAL_MAP) {
        let blend = select(0.0, corner.life_blend_age.y, shows(looks, LOOK_FRAME_BLEND));
        let tiles = vec2u(corner.facts.w & 0xffffu, corner.facts.w >> 16u);
        surface.tiling = Tiling(emitters[row].look.tiles, tiles, blend, max(2.0 * halves * rate, vec2f(1e-6)));
    }
    if shows(looks, LOOK_TEXTURE) {
        own_sheet = emitters[row].look.texture;
        texel = straight(sample_sheet(own_sheet, surface.tiling, surface.uv));
    }
    let source = texel.a * masked.x;
    surface.color = vec4f(corner.color.rgb * texel.rgb, corner.color.a * source);
    if shows(looks, LOOK_CLIP) {
        surface.color.a = clipped(row, source, corner.color.a);
    }
    if shows(looks, LOOK_CUSTOM) {
        own_tiling = surface.tiling;
        let world = transform_point(environment.to_world, surface.point);
        let luck = random(corner.facts.z, CHANNEL_CUSTOM);
        let own = user_fragment(user_Pixel(surface.uv, surface.color, corner.color, world, corner.life_blend_age.z, corner.life_blend_age.x, corner.parameters, luck));
        surface.color = max(vec4f(sane(own.rgb), sane(own.aaa).x), vec4f(0.0));
    }
    surface.color.a = saturate(surface.color.a);
    return surface;
}

// In the card's own axes.
fn bent_normal(row: u32, looks: u32, surface: Surface) -> vec3f {
    let leaning = surface.place * emitters[row].look.curvature;
    // It stops short of the rim, where the slope of a ball has no bound.
    var normal = vec3f(leaning, sqrt(max(1.0 - dot(leaning, leaning), 0.01)));
    if shows(looks, LOOK_NORMAL_MAP) {
        let detail = sample_sheet(emitters[row].look.normals, surface.tiling, surface.uv).xyz;
        normal = vec3f(normal.xy + detail.xy, normal.z * detail.z);
    }
    return unit_or(normal, vec3f(0.0, 0.0, 1.0));
}

fn normal_in_view(corner: Corner, surface: Surface, bent: vec3f) -> vec3f {
    let is_back = corner.facts.x >> 28u != ROLE_MESH && dot(corner.normal, towards_eye(surface.point)) < 0.0;
    let front = unit_or(select(corner.normal, -corner.normal, is_back), screen_back());
    return unit_or(unit_or(corner.right.xyz, vec3f(0.0)) * bent.x + unit_or(corner.up.xyz, vec3f(0.0)) * bent.y + front * bent.z, front);
}

fn refracted(corner: Corner, surface: Surface, bent: vec3f, opacity: f32) -> vec3f {
    let strength = emitters[corner.facts.x & 0xffffffu].look.refraction * 2.0 * lens.size_scale;
    let shift = (unit_or(corner.right.xyz, vec3f(0.0)) * bent.x + unit_or(corner.up.xyz, vec3f(0.0)) * bent.y) * (strength * opacity);
    let pixel = surface.pixel - lens.pixel_scale * shift.xy / max(w_at(surface.point), 1e-12);
    return color_behind(pixel, surface.pixel, select(surface.point.z, -1e12 * lens.forward, shows(corner.facts.y, LOOK_ON_TOP)));
}

// Premultiplied.
fn shade_card(corner: Corner, is_halved: bool) -> vec4f {
    let row = corner.facts.x & 0xffffffu;
    let looks = corner.facts.y;
    let surface = surface_at(corner);
    var opacity = surface.color.a * surface.coverage;
    if is_halved || shows(looks, LOOK_SOFT) {
        let pixel = select(surface.pixel, floor(0.5 * surface.pixel) * 2.0, is_halved);
        let fading = max(emitters[row].look.softness * 2.0 * lens.size_scale, 1e-20);
        opacity *= saturate(min(clearance(pixel, surface.point), fading) / fading);
    }

    var bent = vec3f(0.0, 0.0, 1.0);
    if shows(looks, LOOK_LIT | LOOK_REFRACTS) {
        bent = bent_normal(row, looks, surface);
    }
    var color = surface.color.rgb;
    if shows(looks, LOOK_LIT) && opacity > 0.0 {
        color = lit_color(row, looks, surface.point, normal_in_view(corner, surface, bent), color);
    }
    color = min(color + surface.color.rgb * corner.density_and_glow.w, vec3f(65504.0));

    // Fog hides what adds, multiplies or refracts, and tints what covers.
    let additive = corner.density_and_glow.z;
    let covers = 1.0 - additive;
    var adds = additive;
    var tinted = color;
    if (looks & LOOK_FOGGED) != 0u && lens.fog != FOG_NONE {
        let clear = clarity_at(surface.point);
        if MULTIPLIES || shows(looks, LOOK_REFRACTS) {
            opacity *= clear;
        } else {
            tinted = mix(lens.fog_color, color, clear);
            adds *= clear;
        }
    }
    if lens.encodes_srgb != 0u {
        color = encode_srgb(color);
        tinted = encode_srgb(tinted);
    }
    color = tinted * covers + color * adds;
    if shows(looks, LOOK_REFRACTS) {
        color *= refracted(corner, surface, bent, opacity);
        opacity *= f32(environment.has_color);
    }
    return vec4f(color, covers) * opacity;
}

fn blended_pixel(corner: Corner) -> vec4f {
    if corner.facts.x >> 28u == ROLE_SPRITE {
        return sprite_pixel(corner.offset_and_half, corner.color);
    }
    return shade_card(corner, IS_HALVED);
}

@fragment
fn card_pixel(corner: Corner) -> @location(0) vec4f {
    return blended_pixel(corner);
}

// What can't be seen mustn't write depth.
@fragment
fn solid_pixel(corner: Corner) -> @location(0) vec4f {
    let color = shade_card(corner, false);
    if color.a < 0.002 && all(color.rgb < vec3f(0.002)) {
        discard;
    }
    return color;
}

// A translucent caster covers its share of each 4×4 pixels. Each begins elsewhere in the pattern,
// so that many faint ones add up.
@fragment
fn shadow_pixel(corner: Corner) {
    let surface = surface_at(corner);
    let at = vec2u(max(surface.pixel, vec2f(0.0)));
    let crossed = at.x ^ at.y;
    let rank = (crossed & 1u) * 8u + (at.y & 1u) * 4u + (crossed & 2u) + ((at.y >> 1u) & 1u);
    if surface.color.a * surface.coverage <= fract(f32(rank) / 16.0 + random(corner.facts.z, CHANNEL_DITHER)) {
        discard;
    }
}
