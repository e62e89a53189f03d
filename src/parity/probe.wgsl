// What the probe asks of an adapter. A case comes with its operands twice and a zero, and leaves
// with its results.

struct Case {
    numbers: array<vec4f, 4>,
}

@group(0) @binding(0) var<storage, read_write> cases: array<Case>;
var<private> guard_zero: u32;

fn left_alone(v: vec4f) -> array<vec4f, 2> {
    let regrouped = vec2f((v.x + 1.7) + 2.3, (v.y * 1.7) * 2.3);
    return array(vec4f(v.x * v.y + v.z, regrouped, v.x / v.y), vec4f(sqrt(v.z), v.x * 1e-20 * v.w, 0.0, 0.0));
}

// The same again, under a name that has it lowered as an author's code is.
fn user_made_exact(v: vec4f) -> array<vec4f, 2> {
    let regrouped = vec2f((v.x + 1.7) + 2.3, (v.y * 1.7) * 2.3);
    return array(vec4f(v.x * v.y + v.z, regrouped, v.x / v.y), vec4f(sqrt(v.z), v.x * 1e-20 * v.w, 0.0, 0.0));
}

@compute @workgroup_size(64)
fn work_out(@builtin(global_invocation_id) id: vec3u) {
    let given = cases[id.x].numbers;
    guard_zero = bitcast<u32>(given[2].x);
    let own = left_alone(given[0]);
    let exact = user_made_exact(given[1]);
    cases[id.x].numbers = array(own[0], own[1], exact[0], exact[1]);
}

struct Corner {
    @builtin(position) position: vec4f,
    // Where across the picture it was meant to be, in pixels from the middle.
    @location(0) meant: f32,
}

override WIDTH: f32;

// Each corner is a third of a pixel off the grid, which no number of bits can hold.
@vertex
fn corner(@builtin(vertex_index) index: u32) -> Corner {
    let meant = select(-3.0, 5.0, index == 2u) + 1.0 / 3.0;
    return Corner(vec4f(meant * 2.0 / WIDTH, select(f32(index) - 0.5, 0.0, index == 2u), 0.0, 1.0), meant);
}

@fragment
fn displacement(corner: Corner) -> @location(0) u32 {
    return bitcast<u32>(corner.meant - (corner.position.x - WIDTH / 2.0));
}
