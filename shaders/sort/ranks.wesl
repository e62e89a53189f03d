// The sort for few keys, in one dispatch where the radix sort takes a dozen: each key finds its place
// by counting those that come before it.

import package::shared::particle::PAGE_SIZE;
import package::shared::view::KEY_NOT_DRAWN;
import package::sort::pass::{indices_out, sort, totals};

var<storage> keys_by_four: array<vec4u>;
var<storage> ties_by_four: array<vec4u>;

// The invocation after the last key has one that isn't drawn, and so counts all that are.
@compute @workgroup_size(PAGE_SIZE)
fn rank_keys(@builtin(global_invocation_id) id: vec3u) {
    let own = select(KEY_NOT_DRAWN, keys_by_four[id.x / 4u][id.x % 4u], id.x < sort.slots);
    let is_drawn = own != KEY_NOT_DRAWN;
    // Earlier keys come first if they are below the first of these, and later ones the second.
    var limits = select(vec2u(own + 1u, own), vec2u(KEY_NOT_DRAWN, 0u), sort.digit_mask == 0u);
    limits = select(vec2u(KEY_NOT_DRAWN), limits, is_drawn);
    var before = vec4u(0u);
    if sort.has_ties == 0u {
        for (var first = 0u; first < sort.slots; first += 4u) {
            let is_later = first + vec4u(0u, 1u, 2u, 3u) >= vec4u(id.x);
            before += vec4u(keys_by_four[first / 4u] < select(vec4u(limits.x), vec4u(limits.y), is_later));
        }
    } else {
        let own_tie = vec4u(ties_by_four[id.x / 4u][id.x % 4u]);
        for (var first = 0u; first < sort.slots; first += 4u) {
            let is_later = ties_by_four[first / 4u] >= own_tie + vec4u((first + vec4u(0u, 1u, 2u, 3u)) < vec4u(id.x));
            before += vec4u(keys_by_four[first / 4u] < select(vec4u(limits.x), vec4u(limits.y), is_later));
        }
    }
    let place = before.x + before.y + before.z + before.w;
    if is_drawn {
        indices_out[place] = id.x;
    } else if id.x == sort.slots {
        totals.count = place;
    }
}
