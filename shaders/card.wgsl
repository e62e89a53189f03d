// What a view makes of anything but a plain sprite. `src/reference/card.rs` says what the fields
// hold for each role.

override LOOKS: u32;

struct Card {
    a: vec3f,
    row: u32,
    b: vec3f,
    key: u32,
    c: vec3f,
    identity: u32,
    d: vec3f,
    tiles: u32,
    colors: vec4u,
    parameters: vec4f,
    density: vec2f,
    along: vec2f,
    fades: u32,
    glow: u32,
    life_and_blend: u32,
    age: f32,
}

// Whether the shader has any of these looks, and the material does too.
fn shows(looks: u32, wanted: u32) -> bool {
    return (LOOKS & wanted) != 0u && (looks & wanted) != 0u;
}

fn unpack_pair(pair: u32) -> vec2f {
    return vec2f(from_short(pair & 0xffffu), from_short(pair >> 16u));
}

fn ball_around(card: Card, role: u32) -> vec4f {
    if role == ROLE_STRIP {
        return vec4f((card.a + card.c) * 0.5, distance(card.a, card.c) * 0.5 + max(length(card.b), length(card.d)));
    }
    if role == ROLE_MESH {
        return vec4f(card.a, length(card.b) * card.along.y);
    }
    let flat = max(length(card.b + card.c), length(card.b - card.c));
    return vec4f(card.a, flat + select(0.0, length(card.d), role == ROLE_DECAL));
}
