// Makes a card of each particle that is a shaped sprite, a decal, a mesh or a light.

// Pixels times w from the middle to each edge of a parallelogram, as it is seen.
fn densities(job_index: u32, card: Card, w: f32) -> vec2f {
    let pixel = clamp(scaled_pixel(card.a) / w, -lens.viewport, 2.0 * lens.viewport);
    let depth_slope = lens.pixel_shift - pixel * lens.w_row.x;
    let x = lens.pixel_scale * card.b.xy + depth_slope * card.b.z;
    let y = lens.pixel_scale * card.c.xy + depth_slope * card.c.z;
    let apart = abs(x.x * y.y - x.y * y.x) / max(vec2f(length(y), length(x)), vec2f(1e-20));
    return max(apart * jobs[job_index].resolution, vec2f(0.5 * w));
}

// `drift` is its velocity within its plane.
fn pose_rectangle(job_index: u32, blank: Card, moment: Moment, placed: Placed, axes: Affine, drift: vec3f) -> Card {
    let material = emitters[blank.row].material;
    let look = &emitters[blank.row].look;
    let w = safe_w(placed.centre, select(placed.radius, 0.0, material.mask == MASK_PIXEL));
    let pixel = w / density_for(job_index);
    var half = vec2f(placed.radius);
    var pivot = vec2f(0.0);
    var added = 0.0;
    if shows(material.looks, LOOK_SHAPED) {
        half.y /= max(evaluate(look.aspect, moment), 1e-6);
        pivot = vec2f(evaluate(look.pivot_x, moment), evaluate(look.pivot_y, moment));
        added = 0.5 * max(evaluate(look.stretch, moment), 0.0) * length(drift) * placed.scale;
    }
    var wide = at_least_a_pixel(blank.row, half.x / pixel);
    var high = at_least_a_pixel(blank.row, half.y / pixel);
    high = select(high, hairline(blank.row), material.mask >= MASK_LINE);
    wide = select(wide, hairline(blank.row), material.mask == MASK_PIXEL);

    var card = blank;
    let way = unit_or(drift, vec3f(0.0));
    card.a = placed.centre - axes.x * (half.x * pivot.x) - axes.y * (half.y * pivot.y) - way * (added * look.stretch_offset);
    card.b = axes.x * (wide.x * pixel);
    card.c = axes.y * (high.x * pixel);
    if material.mask == MASK_PIXEL {
        card.a = unproject(floor(scaled_pixel(card.a) / w + 1e-3) + 0.5, card.a.z);
        card.b = screen_right() * (0.5 * max(look.min_pixels, 1.0) * w / abs(lens.pixel_scale.x));
        card.c = screen_up() * (high.x * pixel);
    } else if added > 0.0 {
        let reach = vec2f(dot(card.b, way), dot(card.c, way));
        let extent = max(length(reach), 1e-20);
        card.b += way * (reach.x / extent * added);
        card.c += way * (reach.y / extent * added);
        wide.y = (wide.y * extent + added) / (extent + added);
    }
    card.b *= flip_of(card.row, moment.identity);
    card.d = axes.z * select(1.0, select(placed.radius, look.thickness * lens.size_scale, look.thickness > 0.0), look.facing == FACING_DECAL);
    card.density = densities(job_index, card, w);
    card.fades = to_short(placed.fade * wide.y * high.y) * 0x10001u;
    return card;
}

fn pose_mesh(job_index: u32, blank: Card, moment: Moment, placed: Placed, axes: Affine) -> Card {
    let look = &emitters[blank.row].look;
    let scale = 2.0 * placed.radius;
    var card = blank;
    card.a = placed.centre;
    card.b = axes.x * (scale * flip_of(blank.row, moment.identity));
    card.c = axes.y * scale;
    // A particle's turn keeps its instance's X and Y, so what a mirror reverses is Z.
    let pose = jobs[job_index].pose;
    let is_mirrored = look.facing == FACING_FREE && dot(cross(pose.x, pose.y), pose.z) < 0.0;
    card.d = axes.z * select(scale, -scale, is_mirrored);
    card.density = vec2f(placed.radius * look.texture_length * density_for(job_index));
    card.along = vec2f(f32(turn_of(moment.rank, look.pieces)), look.thickness);
    card.fades = select(0u, to_short(placed.fade) * 0x10001u, scale > 0.0);
    return card;
}

// The brightest as seen from the camera come first.
fn pose_light(job_index: u32, shown: Presence, color: vec4f) -> Card {
    let job = &jobs[job_index];
    let look = &emitters[job.stream.emitter].look;
    var card: Card;
    card.a = lens.to_view * shown.position + job.origin;
    card.b = color.rgb * (saturate(color.a) * max(evaluate(look.light_intensity, shown.moment), 0.0));
    card.c.x = evaluate(look.light_radius, shown.moment) * from_short(shown.mote.particle.birth >> 16u) * job.stream.scale;
    let radius = card.c.x * 2.0 * lens.size_scale;
    let brightness = max(card.b.r, max(card.b.g, card.b.b));
    let weight = brightness * radius * radius / (radius * radius + dot(card.a, card.a));
    let is_seen = brightness > 0.0 && radius > 1e-12 && is_in_view(vec4f(card.a, radius));
    card.key = select(KEY_NOT_DRAWN, key_in(job.group, weight * lens.forward), is_seen);
    return card;
}

fn pose_particle(job_index: u32, shown: Presence) -> Card {
    let stream = jobs[job_index].stream;
    let role = jobs[job_index].role;
    let color = max(present_color(job_index, shown), vec4f(0.0));
    if (LOOKS & LOOK_LIGHT) != 0u && role == ROLE_LIGHT {
        return pose_light(job_index, shown, color);
    }
    let looks = emitters[stream.emitter].material.looks;
    let facing = emitters[stream.emitter].look.facing;
    let turn = present_orientation(job_index, shown);
    let placed = place_in_view(job_index, shown.position, turn, shown.size);
    let velocity = lens.to_view * shown.velocity;

    var axes = face(facing, placed, velocity, turn);
    var drift = vec3f(0.0);
    if shows(looks, LOOK_ALIGNED) {
        drift = drift_within(facing, axes, placed.centre, velocity);
        let way = unit_or(drift, axes.x);
        axes = rolled(axes, vec2f(dot(way, axes.x), dot(way, axes.y)));
    }
    axes = turned(looks, facing, axes, select(NO_TURN, turn, emitters[stream.emitter].look.turns != 0u));

    var card = card_for(stream.emitter, shown.moment, f32(shown.age) * stream.clock.unit_seconds);
    card.colors = pack_color(color).xyxy;
    if (LOOKS & LOOK_MESH) != 0u && role == ROLE_MESH {
        return with_key(job_index, pose_mesh(job_index, card, shown.moment, placed, axes));
    }
    return with_key(job_index, pose_rectangle(job_index, card, shown.moment, placed, axes, drift));
}

@compute @workgroup_size(PAGE_SIZE)
fn pose(
    @builtin(workgroup_id) group: vec3u,
    @builtin(num_workgroups) groups: vec3u,
    @builtin(local_invocation_index) lane: u32,
) {
    let index = min(unfold(group, groups), lens.entries - 1u);
    let job_index = entries[index].job;
    let role = jobs[job_index].role;
    if unfold(group, groups) == index && role != ROLE_SPRITE && role != ROLE_STRIP && role != ROLE_NONE {
        var card = no_card();
        let shown = present(index, lane);
        if shown.is_alive {
            card = pose_particle(job_index, shown);
        }
        store_card(index, lane, card);
    }
}
