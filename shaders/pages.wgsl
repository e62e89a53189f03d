// The tables, as every kernel that visits particles sees them. A workgroup takes one page, so
// everything but the particle itself is the same across it.

@group(0) @binding(1) var<storage> entries: array<PageEntry>;
@group(0) @binding(2) var<storage> emitters: array<Emitter>;
// Curves, rules for drawing and palettes.
@group(0) @binding(3) var<storage> words: array<vec4u>;

// A dispatch has at most 65,535 workgroups a dimension, so long ones are folded into rows.
fn unfold(group: vec3u, groups: vec3u) -> u32 {
    return group.y * groups.x + group.x;
}

// Where a lane's slot is among all the slots of its job's pages.
fn slot_offset(slots: Slots, entry: u32, lane: u32) -> u32 {
    return (entry - slots.first_entry) * PAGE_SIZE + lane;
}

fn is_in_use(slots: Slots, offset: u32) -> bool {
    return offset >= slots.begin && offset < slots.end;
}
