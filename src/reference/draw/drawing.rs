//! The twin of a view's draws, with the depth test and the blending around their shaders.

use glam::{UVec2, Vec2, Vec4};

use super::corner::Corner;
use super::host::Host;
use super::pixel::Shading;
use super::raster::{Fragment, rasterize};
use super::upsample::upsample;
use crate::compile::Layer;
use crate::reference::sort::sort;
use crate::reference::view::cull::{Culled, cull};
use crate::reference::view::mask::{mask_at, sprite_shape};
use crate::reference::view::present::Stage;
use crate::reference::view::projection::{is_on_side, plane_at, project};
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
}

/// A picture being drawn.
struct Target<'a> {
    size: UVec2,
    color: &'a mut [[f32; 4]],
    /// Marks the pixels where another rasteriser may rightly show something else.
    ambiguous: Vec<bool>,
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
        Self { stage, view, environment, culled, order }
    }

    /// Returns which pixels are ambiguous. Meshes that write depth are drawn with the far side.
    pub fn draw(&self, side: Side, backdrop: &mut Backdrop) -> Vec<bool> {
        let Backdrop { color, depth, shadow_map } = backdrop;
        let (size, color) = (UVec2::from(color.size()), color.pixels_mut());
        let mut target = Target { size, ambiguous: vec![false; color.len()], color };
        let mut host = Host { shadow_map: shadow_map.as_deref(), ..self.host() };

        if side != Side::Near {
            let depth = depth.as_deref_mut().map_or(Depth::Untested, Depth::Written);
            self.draw_layer(Layer::Solids, host, &mut target, depth);
        }
        let refracts = self.stage.list.flags().intersects(MaterialFlags::REFRACTION);
        let behind = if refracts { target.color.to_vec() } else { Vec::new() };
        (host.depth, host.color) = (depth.as_deref(), &behind);

        use Layer::*;
        for layer in [Decals, Refraction, Multiply, Meshes, Custom, Halved, Main, OnTop] {
            if layer != Halved {
                let depth = host.depth.map_or(Depth::Untested, Depth::Tested);
                self.draw_layer(layer, Host { side, ..host }, &mut target, depth);
            } else if self.stage.list.has(Halved) && side != Side::Far {
                self.draw_halved(host, &mut target);
            }
        }
        target.ambiguous
    }

    pub fn cast_shadows(&self, map: &mut [f32]) {
        let size = self.view.viewport.as_uvec2();
        for &index in &self.order {
            let shading = self.shading(index as usize, self.host());
            shading.for_each_triangle(|triangle| {
                rasterize(triangle, Vec4::ONE, size, |fragment| {
                    let Fragment { index, is_covered, weights, depth, .. } = fragment;
                    let passes = is_covered && self.is_visible(depth, Some(map[index]));
                    if passes && shading.casts_shadow(&Corner::mix(&triangle.corners, weights)) {
                        map[index] = depth;
                    }
                });
            });
        }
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
        Host { view, side: Side::Both, environment, depth: None, color: &[], shadow_map: None }
    }

    fn shading<'b>(&'b self, index: usize, host: Host<'b>) -> Shading<'b> {
        let (tables, primitive) = (self.stage.tables, self.culled.primitive(index));
        let render = &tables.emitter_params[primitive.row as usize].render;
        let [texture, normals] = [render.texture, render.normals].map(|rect| tables.sheet(rect));
        let (view, head, is_ambiguous) = (self.view, self.culled.head(index), false.into());
        let is_halved = self.layer_of(head) == Layer::Halved;
        Shading {
            tables,
            view,
            host,
            head,
            primitive,
            render,
            texture,
            normals,
            is_halved,
            is_ambiguous,
        }
    }

    fn draw_halved(&self, host: Host, target: &mut Target) {
        let size = (target.size + 1) / 2;
        let count = size.element_product() as usize;
        let color = &mut vec![[0.0; 4]; count];
        let mut small = Target { size, color, ambiguous: vec![false; count] };
        self.draw_layer(Layer::Halved, host, &mut small, Depth::Untested);
        for (index, color) in (0..).zip(target.color.iter_mut()) {
            let pixel = UVec2::new(index % target.size.x, index / target.size.x).as_vec2() + 0.5;
            let mut source = Vec4::ZERO;
            for (at, share) in upsample(&host, pixel) {
                let at = at.y as usize * size.x as usize + at.x as usize;
                source += Vec4::from(small.color[at]) * share;
                target.ambiguous[index as usize] |= small.ambiguous[at];
            }
            blend(BLEND_ALPHA, source, color);
        }
    }

    fn draw_layer(&self, layer: Layer, host: Host, target: &mut Target, mut depth: Depth) {
        for index in self.slots_in(layer) {
            match self.culled.head(index).role {
                ROLE_SPRITE => self.draw_sprite(index, host.side, target, &depth),
                _ => self.draw_primitive(&self.shading(index, host), target, &mut depth),
            }
        }
    }

    fn draw_primitive(&self, shading: &Shading, target: &mut Target, depth: &mut Depth) {
        let layer = self.layer_of(shading.head);
        let scale = if layer == Layer::Halved { Vec4::new(0.5, 0.5, 1.0, 1.0) } else { Vec4::ONE };
        shading.for_each_triangle(|triangle| {
            rasterize(triangle, scale, target.size, |fragment| {
                let (at, is_tested) = (fragment.index, !shading.ignores_depth());
                let scene = depth.at(at);
                let is_level = scene.is_some_and(|scene| {
                    (scene - fragment.depth).abs() < fragment.depth_margin + 2e-7 * scene
                });
                target.ambiguous[at] |= fragment.is_on_hard_edge || (is_tested && is_level);
                if !fragment.is_covered || (is_tested && !self.is_visible(fragment.depth, scene)) {
                    return;
                }
                let corner = Corner::mix(&triangle.corners, fragment.weights);
                let source = shading.shade(&corner, layer == Layer::Halved);
                target.ambiguous[at] |= shading.is_ambiguous.take();
                if layer == Layer::Solids && source.max_element() < 0.002 {
                    return;
                }
                blend(shading.head.material.blend, source, &mut target.color[at]);
                if let Depth::Written(depth) = depth {
                    depth[at] = fragment.depth;
                }
            });
        });
    }

    fn draw_sprite(&self, index: usize, side: Side, target: &mut Target, scene: &Depth) {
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
            let at = y * target.size.x as usize + x;
            let distance = plane_at(view.split, in_view);
            if is_on_side(side, distance) && self.is_visible(depth, scene.at(at)) {
                let source = premultiplied * mask_at(shape.mask, offset / shape.half, shape.half);
                blend(material.blend, source, &mut target.color[at]);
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

/// Blends a premultiplied colour into a pixel.
fn blend(mode: u32, source: Vec4, pixel: &mut [f32; 4]) {
    let behind = Vec4::from(*pixel);
    *pixel = match mode {
        BLEND_MULTIPLY => (source * behind + behind * (1.0 - source.w)).with_w(behind.w).into(),
        _ => (source + behind * (1.0 - source.w)).into(),
    };
}
