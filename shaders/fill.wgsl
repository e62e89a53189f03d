// What comes of how much of the screen sprites and cards cover: the cells that alpha cards hide from
// the compute rasteriser, and the fill budget.
//
// The budget sorts what is drawn into buckets by cost, and pays for them from the cheapest up.
// Within a bucket each particle has a random place in the queue, so that those of one size don't all
// come and go together.

@group(0) @binding(1) var<storage> entries: array<PageEntry>;
@group(0) @binding(2) var<storage> emitters: array<Emitter>;
@group(0) @binding(3) var<storage> jobs: array<DrawJob>;
@group(0) @binding(4) var<storage, read_write> sprite_pages: array<SpritePage>;
@group(0) @binding(5) var<storage, read_write> cards: array<Card>;
@group(0) @binding(6) var<storage, read_write> keys: array<u32>;
@group(0) @binding(7) var<storage, read_write> tally: Tally;

// No more than the compute rasteriser takes, so that the picture is the same with it and without.
const FREE_PIXELS = 64.0;
// Eight buckets to each doubling of the cost, from 1/16.
const FIRST_BUCKET = 123u * 8u;
// Particles fade over this last share of the budget.
const FADING_SHARE = 0.25;

fn card_index(index: u32, lane: u32) -> u32 {
    let job = &jobs[entries[index].job];
    return job.first_card + (index - job.stream.slots.first_entry) * PAGE_SIZE + lane;
}

fn area_of(corners: vec4f) -> f32 {
    return (corners.z - corners.x) * (corners.w - corners.y);
}

fn pixels_of_card(card: Card, role: u32) -> f32 {
    let ball = ball_around(card, role);
    let w = max(w_at(ball.xyz), 1e-12);
    var area = 4.0 * card.density.x * card.density.y;
    if role == ROLE_STRIP {
        area = distance(card.a, card.c) * (length(card.b) + length(card.d)) * card.density.y * card.density.y;
    }
    return select(min(area / (w * w), area_of(box_around(ball))), 0.5 * area_of(box_around(ball)), role == ROLE_MESH);
}

// `FILL_BUCKETS` for what is not counted.
fn bucket_of(index: u32, lane: u32) -> u32 {
    let job = &jobs[entries[index].job];
    var pixels = 0.0;
    if job.role == ROLE_SPRITE {
        let sprite = sprite_pages[index].sprites[lane];
        let seen = project(vec3f(sprite.x, sprite.y, sprite.z), sprite.radius);
        pixels = area_of(clamp(vec4f(seen.centre - seen.radius, seen.centre + seen.radius), vec4f(0.0), lens.viewport.xyxy));
    } else if job.role != ROLE_LIGHT {
        pixels = pixels_of_card(cards[card_index(index, lane)], job.role);
    }
    let cost = pixels * emitters[job.stream.emitter].look.fill_cost;
    let bucket = clamp(bitcast<u32>(cost) >> 20u, FIRST_BUCKET, FIRST_BUCKET + FILL_BUCKETS - 1u) - FIRST_BUCKET;
    return select(FILL_BUCKETS, bucket, pixels > FREE_PIXELS && cost > 0.0);
}

fn is_drawn(index: u32, lane: u32) -> bool {
    return index < lens.entries && keys[min(index, lens.entries - 1u) * PAGE_SIZE + lane] != KEY_NOT_DRAWN;
}

@compute @workgroup_size(PAGE_SIZE)
fn cover_cards(
    @builtin(workgroup_id) group: vec3u,
    @builtin(num_workgroups) groups: vec3u,
    @builtin(local_invocation_index) lane: u32,
) {
    let index = group.y * groups.x + group.x;
    let job = &jobs[entries[min(index, lens.entries - 1u)].job];
    let hides = job.role != ROLE_SPRITE && job.role < ROLE_LIGHT && emitters[job.stream.emitter].material.blend == BLEND_ALPHA;
    if hides && is_drawn(index, lane) {
        let card = cards[card_index(index, lane)];
        let ball = ball_around(card, job.role);
        let bias = emitters[card.row].look.sort_bias * 2.0 * lens.size_scale;
        let corners = box_around(ball);
        let nearest = ball.z - max(select(0.0, ball.w, job.role == ROLE_MESH), bias) * lens.forward;
        mark_cover(cells_between(corners.xy, corners.zw), depth_key(nearest));
    }
}

@compute @workgroup_size(PAGE_SIZE)
fn weigh(
    @builtin(workgroup_id) group: vec3u,
    @builtin(num_workgroups) groups: vec3u,
    @builtin(local_invocation_index) lane: u32,
) {
    let index = group.y * groups.x + group.x;
    if is_drawn(index, lane) {
        let bucket = bucket_of(index, lane);
        if bucket < FILL_BUCKETS {
            atomicAdd(&tally.fill[bucket], 1u);
        }
    }
}

fn price_of(bucket: u32) -> f32 {
    return bitcast<f32>((FIRST_BUCKET + bucket + 1u) << 20u);
}

// Turns each bucket's count into what it and all cheaper ones cost.
@compute @workgroup_size(1)
fn ration() {
    var spent = 0.0;
    for (var bucket = 0u; bucket < FILL_BUCKETS; bucket++) {
        spent += f32(atomicLoad(&tally.fill[bucket])) * price_of(bucket);
        atomicStore(&tally.fill[bucket], bitcast<u32>(spent));
    }
}

// What is left of a particle's alpha.
fn fade_in(bucket: u32, luck: f32) -> f32 {
    let before = select(0.0, bitcast<f32>(atomicLoad(&tally.fill[max(bucket, 1u) - 1u])), bucket > 0u);
    let first = before + price_of(bucket);
    let spent = first + (bitcast<f32>(atomicLoad(&tally.fill[bucket])) - first) * luck;
    return saturate((lens.fill_budget - spent) / max(FADING_SHARE * lens.fill_budget, 1e-6));
}

@compute @workgroup_size(PAGE_SIZE)
fn thin(
    @builtin(workgroup_id) group: vec3u,
    @builtin(num_workgroups) groups: vec3u,
    @builtin(local_invocation_index) lane: u32,
) {
    let index = group.y * groups.x + group.x;
    if !is_drawn(index, lane) {
        return;
    }
    let bucket = bucket_of(index, lane);
    let luck = random(entries[index].page * PAGE_SIZE + lane, CHANNEL_DITHER);
    let fade = select(1.0, fade_in(bucket % FILL_BUCKETS, luck), bucket < FILL_BUCKETS);
    if fade == 0.0 {
        keys[index * PAGE_SIZE + lane] = KEY_NOT_DRAWN;
    } else if fade < 1.0 && jobs[entries[index].job].role == ROLE_SPRITE {
        let pair = &sprite_pages[index].sprites[lane].blue_alpha;
        *pair = (*pair & 0xffffu) | (to_short(from_short(*pair >> 16u) * fade) << 16u);
    } else if fade < 1.0 {
        let fades = unpack_pair(cards[card_index(index, lane)].fades) * fade;
        cards[card_index(index, lane)].fades = pack_pair(fades.x, fades.y);
    }
}
