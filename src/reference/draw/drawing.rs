//! The twin of a view's draws, with the depth test and the blending around their shaders.

use std::collections::HashMap;

use glam::{UVec2, Vec2, Vec4};

use super::corner::Corner;
use super::host::Host;
use super::leeway::{Latitude, SAMPLER_ERROR, Target};
use super::motion::Mover;
use super::pixel::Shading;
use super::raster::{Fragment, rasterize};
use super::upsample::upsample;
use crate::compile::Layer;
use crate::reference::sort::sort;
use crate::reference::view::cull::{Culled, cull};
use crate::reference::view::light_grid::allot_light_grids;
use crate::reference::view::mask::{mask_at, sprite_shape};
use crate::reference::view::motion::measure_motion;
use crate::reference::view::present::Stage;
use crate::reference::view::projection::{is_on_side, plane_at, project, sort_key};
use crate::reference::view::roulette::Blending;
use crate::shared::*;
use crate::{Backdrop, Side};

/// A view that is culled and sorted.
pub struct Drawing<'a> {
    pub stage: &'a Stage<'a>,
    view: &'a ViewUniforms,
    pub environment: &'a Environment,
    pub culled: Culled,
    order: Vec<u32>,
    light_grids: HashMap<usize, UVec2>,
}

/// Which of a view's particles are drawn.
#[derive(Clone, Copy)]
pub enum Part {
    Side(Side),
    /// Those between a far and a near depth, where it has those.
    Slice([Option<f32>; 2]),
}

enum Depth<'a> {
    Untested,
    Tested(&'a [f32]),
    Written(&'a mut [f32]),
}

impl<'a> Drawing<'a> {
    pub fn new(
        stage: &'a Stage,
        view: &'a ViewUniforms,
        environment: &'a Environment,
        blending: Blending,
    ) -> Self {
        let culled = cull(stage, view, blending);
        let order = sort(&culled.keys, stage);
        let cells = environment.light_cells_for(view, stage.list);
        let light_grids = allot_light_grids(stage.tables, view, (&culled, &order), cells);
        Self { stage, view, environment, culled, order, light_grids }
    }

    /// Returns each pixel's leeway. Meshes that write depth are drawn with the far side.
    pub fn draw(
        &self,
        part: Part,
        backdrop: &mut Backdrop,
        latitude: Option<Latitude>,
    ) -> Vec<Vec4> {
        let (side, [far, near]) = match part {
            Part::Side(side) => (side, [None; 2]),
            Part::Slice(depths) => (Side::Both, depths),
        };
        let Backdrop { color, depth, shadow_map } = backdrop;
        let (size, color) = (UVec2::from(color.size()), color.pixels_mut());
        let mut target = Target::new(size, color, latitude);
        let mut host =
            Host { shadow_maps: shadow_map.as_deref().unwrap_or_default(), ..self.host() };

        if side != Side::Near && far.is_none() {
            let depth = depth.as_deref_mut().map_or(Depth::Untested, Depth::Written);
            self.draw_slots(self.slots_in(Layer::Solids), host, &mut target, depth);
        }
        let refracts = self.stage.list.flags().intersects(MaterialFlags::REFRACTION);
        let behind = if refracts { target.color.to_vec() } else { Vec::new() };
        (host.depth, host.color) = (depth.as_deref(), &behind);

        use Layer::*;
        for layer in [Decals, Refraction, Multiply, Subtract, Halved, Main, OnTop] {
            let is_in_slice = |&index: &usize| match layer {
                Main => {
                    far.is_none_or(|it| !self.is_beyond(index, it))
                        && near.is_none_or(|it| self.is_beyond(index, it))
                }
                OnTop => near.is_none(),
                _ => far.is_none(),
            };
            if layer != Halved {
                let depth = host.depth.map_or(Depth::Untested, Depth::Tested);
                self.draw_slots(
                    self.slots_in(layer).filter(is_in_slice),
                    Host { side, ..host },
                    &mut target,
                    depth,
                );
            } else if self.stage.list.has(Halved) && side != Side::Far {
                self.draw_halved(host, &mut target);
            }
        }
        target.leeway
    }

    pub fn cast_shadows(&self, map: &mut [f32]) {
        for index in self.slots_in(Layer::Main) {
            let shading = self.shading(index, self.host());
            self.for_each_fragment(&shading, |at, depth, corner| {
                if self.is_visible(depth, Some(map[at])) && shading.casts_shadow(&corner()) {
                    map[at] = depth;
                }
            });
        }
    }

    pub fn draw_shadow_opacity(&self, Backdrop { color, depth: map, .. }: &mut Backdrop) {
        for index in self.slots_in(Layer::Main) {
            let shading = self.shading(index, self.host());
            self.for_each_fragment(&shading, |at, depth, corner| {
                if self.is_visible(depth, map.as_ref().map(|map| map[at])) {
                    let (pixel, opacity) =
                        (&mut color.pixels_mut()[at], shading.shadow_opacity(&corner()));
                    *pixel = pixel.map(|behind| behind + (1.0 - behind) * opacity);
                }
            });
        }
    }

    pub fn draw_motion(&self, Backdrop { color, depth, .. }: &mut Backdrop) {
        let motions = measure_motion(self.stage, self.view, &self.culled.keys);
        let (pixels, scene) =
            (color.pixels_mut(), depth.as_deref().map_or(Depth::Untested, Depth::Tested));
        for index in self.order.iter().map(|&index| index as usize) {
            let (head, moved) = (self.culled.head(index), motions[index]);
            let is_opaque = self.layer_of(head) == Layer::Solids;
            let mut blend = |at: usize, (point, presence)| {
                Mover { point, moved, presence, is_opaque }
                    .blend_into(&mut pixels[at], self.environment)
            };
            if head.role == ROLE_SPRITE {
                self.for_each_sprite_pixel(index, Side::Both, &scene, |at, shade| {
                    let color = shade(Vec2::ZERO);
                    let presence = if color.w > 0.0 { color.w } else { color.max_element() };
                    blend(at, (self.culled.sprite(index).centre(), presence));
                });
            } else if self.layer_of(head) < Layer::Owners {
                let host = Host { depth: depth.as_deref(), ..self.host() };
                let shading = Shading { is_halved: false, ..self.shading(index, host) };
                self.for_each_fragment(&shading, |at, depth, corner| {
                    if shading.ignores_depth() || self.is_visible(depth, scene.at(at)) {
                        blend(at, shading.presence_at(&corner()));
                    }
                });
            }
        }
    }

    /// `visit` gets the index and the depth of each pixel that a primitive covers, and a way to its corner.
    fn for_each_fragment(
        &self,
        shading: &Shading,
        mut visit: impl FnMut(usize, f32, &dyn Fn() -> Corner),
    ) {
        shading.for_each_triangle(|triangle| {
            rasterize(triangle, Vec4::ONE, self.view.viewport.as_uvec2(), 0.0, |fragment| {
                let Fragment { index, is_covered, depth, .. } = fragment;
                if is_covered {
                    visit(index, depth, &|| {
                        Corner::mix(&triangle.corners, fragment.weights_at(Vec2::ZERO))
                    });
                }
            });
        });
    }

    /// The slots of a layer, in order.
    pub fn slots_in(&self, layer: Layer) -> impl Iterator<Item = usize> {
        let layer_of = |&index: &u32| self.layer_of(self.culled.head(index as usize));
        let start = self.order.partition_point(|index| layer_of(index) < layer);
        let end = self.order.partition_point(|index| layer_of(index) <= layer);
        self.order[start..end].iter().map(|&index| index as usize)
    }

    fn layer_of(&self, head: PageHead) -> Layer {
        self.stage.list.groups[head.group as usize].draw_key.layer
    }

    fn host(&self) -> Host<'_> {
        let Self { view, environment, .. } = *self;
        Host { view, side: Side::Both, environment, depth: None, color: &[], shadow_maps: &[] }
    }

    fn shading<'b>(&'b self, index: usize, host: Host<'b>) -> Shading<'b> {
        let (tables, primitive) = (self.stage.tables, self.culled.primitive(index));
        let render = &tables.emitter_params[primitive.row as usize].render;
        let values =
            &self.culled.values[primitive.values as usize..][..render.value_words as usize];
        let (view, mut head, is_ambiguous) = (self.view, self.culled.head(index), false.into());
        let face = (head.role == ROLE_FACES).then(|| self.culled.sprite(index).blue_alpha);
        head.role = face.map_or(head.role, |_| ROLE_MESH);
        let is_halved = self.layer_of(head) == Layer::Halved;
        let mut shading = Shading {
            light_grid: None,
            tables,
            view,
            host,
            head,
            primitive,
            render,
            values,
            face,
            is_halved,
            is_ambiguous,
            sampler_error: Vec2::ZERO.into(),
        };
        shading.light_grid = self.light_grids.get(&index).map(|&cells| shading.light_nodes(cells));
        shading
    }

    fn draw_halved(&self, host: Host, target: &mut Target) {
        let size = (target.size + 1) / 2;
        let color = &mut vec![[0.0; 4]; size.element_product() as usize];
        let mut small = Target::new(size, color, target.latitude);
        self.draw_slots(self.slots_in(Layer::Halved), host, &mut small, Depth::Untested);
        for index in 0..target.size.element_product() {
            let pixel = UVec2::new(index % target.size.x, index / target.size.x).as_vec2() + 0.5;
            let (index, mut source, mut leeway) = (index as usize, Vec4::ZERO, Vec4::ZERO);
            for (at, share) in upsample(&host, pixel) {
                let at = at.y as usize * size.x as usize + at.x as usize;
                source += Vec4::from(small.color[at]) * share;
                leeway += small.leeway[at] * share;
            }
            let behind = Vec4::from(target.color[index]).with_w(0.0);
            target.blend(index, BLEND_ALPHA, source, 0.0, |_| source);
            target.leeway[index] += leeway + behind * leeway.w;
            target.mark_ambiguous_if(index, !leeway.is_finite());
        }
    }

    fn is_beyond(&self, index: usize, depth: f32) -> bool {
        self.culled.keys[index]
            < sort_key(self.view, self.culled.head(index).group, depth * self.view.forward)
    }

    fn draw_slots(
        &self,
        slots: impl Iterator<Item = usize>,
        host: Host,
        target: &mut Target,
        mut depth: Depth,
    ) {
        for index in slots {
            match self.culled.head(index).role {
                ROLE_SPRITE => self.draw_sprite(index, host.side, target, &depth),
                _ => self.draw_primitive(&self.shading(index, host), target, &mut depth),
            }
        }
    }

    fn draw_primitive(&self, shading: &Shading, target: &mut Target, depth: &mut Depth) {
        let layer = self.layer_of(shading.head);
        let scale = if layer == Layer::Halved { Vec4::new(0.5, 0.5, 1.0, 1.0) } else { Vec4::ONE };
        let shift = Latitude::shift(target.latitude, shading.has(MaterialFlags::CUSTOM_FRAGMENT));
        let mode = shading.head.material.blend;
        shading.for_each_triangle(|triangle| {
            rasterize(triangle, scale, target.size, shift, |fragment| {
                let (at, is_tested) = (fragment.index, !shading.ignores_depth());
                let scene = depth.at(at);
                let is_level = scene.is_some_and(|scene| {
                    (scene - fragment.depth).abs() < fragment.depth_margin + 2e-7 * scene
                });
                target.mark_ambiguous_if(at, fragment.is_on_hard_edge || (is_tested && is_level));
                if is_tested && !self.is_visible(fragment.depth, scene) {
                    return;
                }
                let shade = |off: Vec2| {
                    shading.sampler_error.set(off.map(sign) * SAMPLER_ERROR);
                    shading.shade(
                        &Corner::mix(&triangle.corners, fragment.weights_at(off)),
                        layer == Layer::Halved,
                    )
                };
                if !fragment.is_covered {
                    return target.graze(at, mode, shift, shade);
                }
                shading.is_ambiguous.set(false);
                let source = shade(Vec2::ZERO);
                target.mark_ambiguous_if(at, shading.is_ambiguous.get());
                if layer == Layer::Solids && source.max_element() < 0.002 {
                    return target.graze(at, mode, shift, shade);
                }
                target.blend(at, mode, source, shift, shade);
                if let Depth::Written(depth) = depth {
                    depth[at] = fragment.depth;
                }
            });
        });
    }

    fn draw_sprite(&self, index: usize, side: Side, target: &mut Target, scene: &Depth) {
        let (blend, shift) =
            (self.culled.head(index).material.blend, Latitude::shift(target.latitude, false));
        self.for_each_sprite_pixel(index, side, scene, |at, shade| {
            target.blend(at, blend, shade(Vec2::ZERO), shift, shade)
        });
    }

    /// `visit` gets the index of each pixel that is seen, and the colour at an offset from its centre.
    fn for_each_sprite_pixel(
        &self,
        index: usize,
        side: Side,
        scene: &Depth,
        mut visit: impl FnMut(usize, &dyn Fn(Vec2) -> Vec4),
    ) {
        let (view, sprite) = (self.view, self.culled.sprite(index));
        let material = self.culled.head(index).material;
        let footprint = project(view, sprite.centre(), sprite.radius);
        let shape = sprite_shape(view, &footprint, material.mask);
        let pixel_size = (view.pixel_scale * footprint.inverse_w).recip();
        let (color, covers) = (sprite.color(), f32::from(material.blend != BLEND_ADDITIVE));
        let premultiplied = color.with_w(covers) * (color.w * shape.fade);

        let [low, high] = shape.pixels;
        for (x, y) in (low.y..high.y).flat_map(|y| (low.x..high.x).map(move |x| (x, y))) {
            let offset = Vec2::new(x as f32, y as f32) + 0.5 - footprint.centre;
            let in_view = sprite.centre() + (offset * pixel_size).extend(0.0);
            let depth = plane_at(view.depth_row, in_view) * footprint.inverse_w;
            let at = y * view.viewport.x as usize + x;
            let distance = plane_at(view.split, in_view);
            if is_on_side(side, distance) && self.is_visible(depth, scene.at(at)) {
                let shade = |off| {
                    premultiplied * mask_at(shape.mask, (offset + off) / shape.half, shape.half)
                };
                visit(at, &shade);
            }
        }
    }

    fn is_visible(&self, depth: f32, scene: Option<f32>) -> bool {
        let is_in_front =
            |scene| if self.view.is_reversed != 0 { depth >= scene } else { depth <= scene };
        (0.0..=1.0).contains(&depth) && scene.is_none_or(is_in_front)
    }
}

impl Depth<'_> {
    fn at(&self, index: usize) -> Option<f32> {
        match self {
            Self::Untested => None,
            Self::Tested(depth) => Some(depth[index]),
            Self::Written(depth) => Some(depth[index]),
        }
    }
}
