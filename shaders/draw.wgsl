// A draw that has only plain sprites, as quads pulled from storage in sorted order.

@vertex
fn place_corner(@builtin(vertex_index) vertex: u32, @builtin(instance_index) instance: u32) -> SpriteCorner {
    return sprite_corner(instance * QUADS_PER_INSTANCE + vertex / 4u, (vec2u(vertex) & vec2u(1u, 2u)) != vec2u(0u), true);
}

@fragment
fn shade_pixel(corner: SpriteCorner) -> @location(0) vec4f {
    return sprite_pixel(corner.geometry, corner.color);
}
