// The buffers that a view's kernels write and its draws read.

import package::shared::draw::{Draw, Environment};
import package::shared::view::{SpritePage, ViewUniforms};

var<uniform> view: ViewUniforms;
var<uniform> environment: Environment;
// The host's depth buffer.
var scene_depth: texture_2d<f32>;
var multisampled_depth: texture_multisampled_2d<f32>;

// A sort key for each listed slot.
@if(view) var<storage, read_write> keys: array<u32>;
// The slots that are drawn, in sorted order.
var<storage> order: array<u32>;

@if(view) var<storage, read_write> sprite_pages: array<SpritePage>;
@if(view) var<storage, read_write> draws: array<Draw>;
@if(draw) var<storage> sprite_pages: array<SpritePage>;
@if(draw) var<storage> draws: array<Draw>;
