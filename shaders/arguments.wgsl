// Writes the draw arguments and the list of lights, so that no count has to return to the host.

@group(0) @binding(1) var<storage> sorted_count: u32;
@group(0) @binding(2) var<storage> order: array<u32>;
@group(0) @binding(3) var<storage> sprite_pages: array<SpritePage>;
@group(0) @binding(4) var<storage, read_write> draws: array<Draw>;
@group(0) @binding(5) var<storage> cards: array<Card>;
@group(0) @binding(6) var<storage> environment: Environment;
@group(0) @binding(7) var<storage, read_write> list: ParticleLights;

struct ParticleLight {
    position: vec3f,
    radius: f32,
    color: vec3f,
}

struct ParticleLights {
    count: u32,
    lights: array<ParticleLight>,
}

// How many of the order are in the groups before this one.
fn start_of(group: u32) -> u32 {
    var first = 0u;
    for (var count = sorted_count; count > 0u; count /= 2u) {
        let middle = first + count / 2u;
        if sprite_pages[order[middle] / PAGE_SIZE].head.group < group {
            first = middle + 1u;
            count -= 1u;
        }
    }
    return first;
}

@compute @workgroup_size(1)
fn arguments(@builtin(workgroup_id) id: vec3u) {
    let draw = &draws[id.x];
    draw.first_sprite = start_of(id.x);
    draw.sprites = start_of(id.x + 1u) - draw.first_sprite;
    draw.index_count = min(draw.sprites, draw.run) * draw.corners;
    draw.instance_count = (draw.sprites + draw.run - 1u) / draw.run;
}

@compute @workgroup_size(64)
fn list_lights(@builtin(global_invocation_id) id: vec3u) {
    let draw = draws[lens.light_group];
    let count = min(draw.sprites, environment.most_lights);
    if id.x == 0u {
        list.count = count;
    }
    if id.x < count {
        let index = order[draw.first_sprite + id.x];
        let card = cards[sprite_pages[index / PAGE_SIZE].head.first_card + index % PAGE_SIZE];
        list.lights[id.x] = ParticleLight(transform_point(environment.to_world, card.a), card.c.x, card.b);
    }
}
