// For draws with no look that needs a card's axes or its particle's age. Passing on half as much
// from corners to pixels makes small cards about a third cheaper.

struct SlimCorner {
    @builtin(position) position: vec4f,
    @location(0) offset_and_half: vec4f,
    @location(1) reach_along_fade: vec4f,
    @location(2) color: vec4f,
    @location(3) in_view: vec4f,
    @location(4) @interpolate(flat, either) density_and_glow: vec4f,
    @location(5) @interpolate(flat, either) facts: vec4u,
}

@vertex
fn slim_corner(@builtin(vertex_index) vertex: u32, @builtin(instance_index) instance: u32) -> SlimCorner {
    let whole = nth_corner(vertex, instance);
    return SlimCorner(whole.position, whole.offset_and_half, whole.reach_along_fade, whole.color, whole.in_view, whole.density_and_glow, whole.facts);
}

@fragment
fn slim_pixel(slim: SlimCorner) -> @location(0) vec4f {
    var corner: Corner;
    corner.offset_and_half = slim.offset_and_half;
    corner.reach_along_fade = slim.reach_along_fade;
    corner.color = slim.color;
    corner.in_view = slim.in_view;
    corner.right.w = scaled_pixel(slim.in_view.xyz).x;
    corner.up.w = scaled_pixel(slim.in_view.xyz).y;
    corner.density_and_glow = slim.density_and_glow;
    corner.facts = slim.facts;
    return blended_pixel(corner);
}
