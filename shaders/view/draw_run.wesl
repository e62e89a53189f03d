// The arguments that draw a run of the sorted order.

import package::shared::draw::Draw;

fn with_run(empty: Draw, start: u32, end: u32) -> Draw {
    var draw = empty;
    draw.first_sprite = start;
    draw.sprites = end - start;
    draw.index_count = min(draw.sprites, draw.run) * draw.corners;
    draw.instance_count = (draw.sprites + draw.run - 1u) / draw.run;
    return draw;
}
