// What the kernels that make cards share: where a particle is in the view, and what its material
// makes of this moment.

@group(0) @binding(6) var<storage, read_write> cards: array<Card>;
@group(0) @binding(7) var<storage, read_write> keys: array<u32>;
@group(0) @binding(8) var<storage> cells: array<vec4f>;

// In view space.
struct Placed {
    centre: vec3f,
    radius: f32,
    // The sprite's `axis`, or the ground's normal.
    axis: vec3f,
    fade: f32,
    // What distances from the centre are multiplied by.
    scale: f32,
}

fn ramp(line: vec2f, x: f32) -> f32 {
    return saturate(line.x * x + line.y);
}

// The point on the ground under one in the effect's space, and the normal there.
fn onto_ground(ground: Collider, point: vec3f) -> Flight {
    let local = transform_point(ground.to_local, point);
    if ground.kind == COLLIDER_PLANE {
        let normal = transform_gradient(ground.to_local, UP);
        return Flight(point - normal * local.y, normal);
    }
    let under = ground_under(ground, local);
    return Flight(point + UP * (under.w - local.y), under.xyz);
}

// Pixels for each unit of view space at a w of 1.
fn density_for(job_index: u32) -> f32 {
    return abs(lens.pixel_scale.y) * jobs[job_index].resolution;
}

// Positive even for what reaches out from behind the camera.
fn safe_w(centre: vec3f, radius: f32) -> f32 {
    return max(w_at(centre), max(abs(lens.w_row.x) * radius * 0.01, 1e-12));
}

fn place_in_view(job_index: u32, world: vec3f, turn: vec4f, size: f32) -> Placed {
    let job = &jobs[job_index];
    let looks = emitters[job.stream.emitter].material.looks;
    let look = &emitters[job.stream.emitter].look;
    var position = world;
    var axis = select(look.axis, transform_vector(job.pose, look.axis), look.axes == AXES_EFFECT);
    axis = select(axis, rotate(turn, axis), look.axes == AXES_PARTICLE);
    var fade = 1.0;
    if shows(looks, LOOK_GROUND | LOOK_BOUNDED) {
        let to_effect = invert(job.pose);
        let in_effect = transform_point(to_effect, position);
        fade = f32(all(abs(in_effect - look.bounds) <= look.bounds_extent));
        if shows(looks, LOOK_GROUND) {
            let grounded = onto_ground(look.ground, in_effect);
            position = transform_point(job.pose, grounded.moved);
            axis = transform_gradient(to_effect, grounded.velocity);
        }
    }

    let metre = 2.0 * lens.size_scale;
    var centre = lens.to_view * position + job.origin;
    let away = select(centre.z * lens.forward, length(centre), is_perspective());
    fade *= ramp(look.near, away / metre) * ramp(look.far, away / metre);
    centre += towards_eye(centre) * (look.towards_camera * metre);
    var scale = 1.0;
    if shows(looks, LOOK_KEEP_SIZE) && is_perspective() {
        scale = max(1.0 - look.towards_camera * metre / max(away, 1e-12), 0.0);
    }
    let radius = max(size, 0.0) * lens.size_scale * scale;
    let pixels = 2.0 * radius * abs(lens.pixel_scale.y) / safe_w(centre, radius);
    fade *= ramp(look.small, pixels) * ramp(look.large, pixels);
    return Placed(centre, radius, direction_in_view(axis), fade, scale);
}

// Half an extent in pixels, and what is left of its alpha. Anything thinner would twinkle.
fn at_least_a_pixel(row: u32, half_pixels: f32) -> vec2f {
    let wanted = max(half_pixels, 0.5 * emitters[row].look.min_pixels);
    let material = emitters[row].material;
    let is_solid = material.mask >= MASK_SQUARE && (material.looks & LOOK_TEXTURE) == 0u;
    let shown = max(wanted, select(1.0, 0.5, is_solid));
    return vec2f(shown, wanted / shown);
}

fn hairline(row: u32) -> vec2f {
    return vec2f(0.5 * max(emitters[row].look.min_pixels, 1.0), 1.0);
}

fn pack_color(color: vec4f) -> vec2u {
    return vec2u(pack_pair(color.r, color.g), pack_pair(color.b, min(color.a, 1.0)));
}

// A card with all but its geometry and colours.
fn card_for(row: u32, moment: Moment, age: f32) -> Card {
    let looks = emitters[row].material.looks;
    var card: Card;
    card.row = row;
    card.identity = moment.identity;
    card.age = age;
    var frame: Frame;
    if shows(looks, LOOK_FLIPBOOK) {
        frame = frame_at(row, moment, age);
    }
    card.tiles = frame.tiles.x | (frame.tiles.y << 16u);
    card.life_and_blend = pack_pair(saturate(moment.life), frame.blend);
    if shows(looks, LOOK_GLOWS) {
        let look = &emitters[row].look;
        card.glow = pack_pair(saturate(evaluate(look.additive, moment)), evaluate(look.emissive, moment));
    }
    for (var i = 0u; shows(looks, LOOK_CUSTOM) && i < 4u; i++) {
        card.parameters = vec4f(card.parameters.yzw, evaluate(emitters[row].parameters[i], moment));
    }
    return card;
}

// With a clip, an alpha of 0 may still be seen.
fn with_key(job_index: u32, unsorted: Card) -> Card {
    var card = unsorted;
    let ball = ball_around(card, jobs[job_index].role);
    let has_alpha = (card.colors.y | card.colors.w) >> 16u != 0u || shows(emitters[card.row].material.looks, LOOK_CLIP | LOOK_CUSTOM);
    let margin = safe_w(ball.xyz, ball.w) / density_for(job_index);
    let is_seen = card.fades != 0u && has_alpha && ball.w < 1e18 && is_in_view(ball + vec4f(0.0, 0.0, 0.0, margin));
    let bias = emitters[card.row].look.sort_bias * 2.0 * lens.size_scale * lens.forward;
    card.key = select(KEY_NOT_DRAWN, key_in(jobs[job_index].group, ball.z - bias), is_seen);
    return card;
}

fn store_card(index: u32, lane: u32, card: Card) {
    let job = &jobs[entries[index].job];
    keys[index * PAGE_SIZE + lane] = card.key;
    if card.key != KEY_NOT_DRAWN {
        cards[job.first_card + slot_offset(job.stream.slots, index, lane)] = card;
    }
}

fn no_card() -> Card {
    var card: Card;
    card.key = KEY_NOT_DRAWN;
    return card;
}
