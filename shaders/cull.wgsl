// Turns the plain particles that a view sees into sprites, and gives each slot a sort key.

// Whether small additive sprites are rasterised here instead of being left for the quads.
override SPLATS: bool;

@group(0) @binding(6) var<storage, read_write> sprite_pages: array<SpritePage>;
@group(0) @binding(7) var<storage, read_write> keys: array<u32>;
@group(0) @binding(8) var<storage, read_write> tally: Tally;

struct Sighting {
    is_seen: bool,
    centre: vec3f,
    radius: f32,
    footprint: Footprint,
    // What is left of its alpha after being enlarged.
    fade: f32,
}

fn sight(job_index: u32, shown: Presence, mask: u32) -> Sighting {
    let axes = Affine(lens.to_view[0], lens.to_view[1], lens.to_view[2], jobs[job_index].origin);
    var seen: Sighting;
    seen.centre = transform_point(axes, shown.position);
    seen.radius = shown.size * lens.size_scale;
    seen.fade = 1.0;

    // A round sprite that falls between pixels would twinkle. It is spread over two instead.
    let natural = project(seen.centre, seen.radius);
    let pixels = min(natural.radius.x, natural.radius.y);
    if mask != MASK_SQUARE && pixels < 1.0 {
        seen.radius *= 1.0 / pixels;
        seen.fade = pixels * pixels;
    }
    seen.footprint = project(seen.centre, seen.radius);

    let centre = seen.footprint.centre;
    let radius = seen.footprint.radius;
    let on_screen = all(centre + radius > vec2f(0.0)) && all(centre - radius < lens.viewport);
    // A mirror's oblique near plane can cut through a sprite.
    let depth = plane_at(lens.depth_row, seen.centre) * natural.inverse_w;
    let tilt = (abs(lens.depth_row.x) + abs(lens.depth_row.y)) * (seen.radius * natural.inverse_w);
    let in_range = depth + tilt >= 0.0 && depth - tilt <= 1.0;
    seen.is_seen = shown.is_alive && pixels > 1e-6 && pixels < 1e12 && on_screen && in_range;
    return seen;
}

fn shade(job_index: u32, shown: Presence, seen: Sighting) -> vec4f {
    let emitter = &emitters[jobs[job_index].stream.emitter];
    var color = present_color(job_index, shown);
    if uses(jobs[job_index].stream, FEATURE_LOOKS) {
        color = vec4f(color.rgb * (1.0 + max(evaluate(emitter.look.emissive, shown.moment), 0.0)), color.a);
    }
    color = clamp(color, vec4f(0.0), vec4f(vec3f(65520.0), 1.0));
    if lens.fog != FOG_NONE {
        let clear = select(1.0, clarity_at(seen.centre), (emitter.material.looks & LOOK_FOGGED) != 0u);
        let tinted = vec4f(mix(lens.fog_color, color.rgb, clear), color.a);
        color = select(vec4f(color.rgb, color.a * clear), tinted, emitter.material.blend == BLEND_ALPHA);
    }
    if lens.encodes_srgb != 0u {
        color = vec4f(encode_srgb(color.rgb), color.a);
    }
    return vec4f(color.rgb, color.a * seen.fade);
}

// Returns its key.
fn cull_sprite(index: u32, lane: u32, material: Material) -> u32 {
    let job_index = entries[index].job;
    var key = KEY_NOT_DRAWN;
    let shown = present(index, lane);
    let seen = sight(job_index, shown, material.mask);
    if seen.is_seen {
        let color = shade(job_index, shown, seen);
        if SPLATS && material.blend == BLEND_ADDITIVE && can_splat(seen) {
            splat(seen, color, material.mask, shown.moment.identity);
        } else if color.a > 0.0 {
            let at = seen.centre;
            sprite_pages[index].sprites[lane] =
                Sprite(at.x, at.y, at.z, seen.radius, pack_pair(color.r, color.g), pack_pair(color.b, color.a));
            key = key_in(jobs[job_index].group, at.z);
        }
    }
    return key;
}

@compute @workgroup_size(PAGE_SIZE)
fn cull(
    @builtin(workgroup_id) group: vec3u,
    @builtin(num_workgroups) groups: vec3u,
    @builtin(local_invocation_index) lane: u32,
) {
    let index = unfold(group, groups);
    if index >= lens.entries {
        return;
    }
    let job = &jobs[entries[index].job];
    let material = emitters[job.stream.emitter].material;
    if lane == 0u {
        let first_card = job.first_card + slot_offset(job.stream.slots, index, 0u);
        sprite_pages[index].head = PageHead(material, job.role, job.group, first_card);
    }
    // The kernels that make cards have written the keys of theirs.
    if job.role == ROLE_SPRITE {
        keys[index * PAGE_SIZE + lane] = cull_sprite(index, lane, material);
    } else if job.role == ROLE_NONE {
        keys[index * PAGE_SIZE + lane] = KEY_NOT_DRAWN;
    }
}
