//! The twin of a view's draws, with the depth test and the blending around their shaders.

use glam::{UVec2, Vec2, Vec4};

use super::corner::Corner;
use super::cull::Culled;
use super::host::Host;
use super::pixel::Painter;
use super::present::Stage;
use super::raster::rasterize;
use super::sprite::{is_on, mask_at, plane_at, project, snap};
use super::upsample::upsample;
use crate::program::Layer;
use crate::program::look::{LOOK_DECAL, LOOK_ON_TOP, LOOK_REFRACTS, ROLE_SPRITE};
use crate::program::records::{BLEND_ADDITIVE, BLEND_MULTIPLY};
use crate::scene::environment::Environment;
use crate::scene::lens::Lens;
use crate::{Backdrop, Side};

/// A view that is culled and sorted.
pub struct Drawing<'a> {
    pub stage: &'a Stage<'a>,
    pub lens: &'a Lens,
    pub environment: &'a Environment,
    pub culled: &'a Culled,
    pub order: &'a [u32],
}

/// A picture being drawn.
struct Target<'a> {
    size: UVec2,
    color: &'a mut [[f32; 4]],
    /// The pixels where another rasteriser may rightly show something else.
    doubts: &'a mut [bool],
}

enum Depth<'a> {
    Untested,
    Tested(&'a [f32]),
    Written(&'a mut [f32]),
}

impl Drawing<'_> {
    /// Returns the pixels that are in doubt. Meshes that write depth go with the far side.
    pub fn draw(&self, side: Side, backdrop: &mut Backdrop) -> Vec<bool> {
        let Backdrop { color, depth, shadow_map } = backdrop;
        let (size, color) = (UVec2::from(color.size()), color.pixels_mut());
        let mut doubts = vec![false; color.len()];
        let mut target = Target { size, color, doubts: &mut doubts };
        let mut host = self.host();
        host.shadow_map = shadow_map.as_deref();

        if side != Side::Near {
            let mut depth = depth.as_deref_mut().map_or(Depth::Untested, Depth::Written);
            self.of(Layer::Solids)
                .for_each(|index| self.paint(index, (host, Side::Both), &mut target, &mut depth));
        }
        let behind = if self.stage.list.looks() & LOOK_REFRACTS != 0 {
            target.color.to_vec()
        } else {
            Vec::new()
        };
        (host.depth, host.color) = (depth.as_deref(), &behind);

        use Layer::*;
        for layer in [Decals, Refraction, Multiply, Meshes, Custom, Halved, Main, OnTop] {
            let mut depth = host.depth.map_or(Depth::Untested, Depth::Tested);
            match layer {
                Halved if self.stage.list.has(Halved) && side != Side::Far => {
                    self.draw_halved(host, &mut target)
                }
                Halved => {}
                _ => self
                    .of(layer)
                    .for_each(|index| self.paint(index, (host, side), &mut target, &mut depth)),
            }
        }
        doubts
    }

    pub fn cast_shadows(&self, map: &mut [f32]) {
        let size = self.lens.viewport.as_uvec2();
        for &index in self.order {
            let painter = self.painter(index as usize, (self.host(), Side::Both));
            painter.for_each_triangle(|triangle| {
                rasterize(
                    triangle.corners.map(|corner| corner.clip),
                    [false; 3],
                    size,
                    |fragment| {
                        let nearest =
                            &mut map[(fragment.pixel.y * size.x + fragment.pixel.x) as usize];
                        if fragment.is_covered
                            && self.is_visible(fragment.depth, Some(*nearest))
                            && painter
                                .casts_shadow(&Corner::mix(&triangle.corners, fragment.weights))
                        {
                            *nearest = fragment.depth;
                        }
                    },
                );
            });
        }
    }

    /// The slots of a layer, in order.
    pub fn of(&self, layer: Layer) -> impl Iterator<Item = usize> {
        let layer_of = |&index: &u32| {
            self.stage.list.groups[self.culled.head(index as usize).group as usize].brush.layer
        };
        let start = self.order.partition_point(|index| layer_of(index) < layer);
        let end = self.order.partition_point(|index| layer_of(index) <= layer);
        self.order[start..end].iter().map(|&index| index as usize)
    }

    fn host(&self) -> Host<'_> {
        Host {
            lens: self.lens,
            environment: self.environment,
            depth: None,
            color: &[],
            shadow_map: None,
        }
    }

    fn painter<'a>(&'a self, index: usize, (host, side): (Host<'a>, Side)) -> Painter<'a> {
        let (tables, card) = (self.stage.tables, self.culled.card(index));
        let look = &tables.emitters[card.row as usize].look;
        let [texture, normals] = [look.texture, look.normals].map(|patch| tables.sheet(patch));
        let (lens, head) = (self.lens, self.culled.head(index));
        Painter {
            tables,
            lens,
            host,
            side,
            head,
            card,
            look,
            texture,
            normals,
            is_in_doubt: false.into(),
        }
    }

    fn draw_halved(&self, host: Host, target: &mut Target) {
        let size = (target.size + 1) / 2;
        let count = size.element_product() as usize;
        let mut small =
            Target { size, color: &mut vec![[0.0; 4]; count], doubts: &mut vec![false; count] };
        self.of(Layer::Halved).for_each(|index| {
            self.paint(index, (host, Side::Both), &mut small, &mut Depth::Untested)
        });
        for (index, (color, doubt)) in (0..).zip(target.color.iter_mut().zip(&mut *target.doubts)) {
            let pixel = UVec2::new(index % target.size.x, index / target.size.x).as_vec2() + 0.5;
            let mut source = Vec4::ZERO;
            for (at, share) in upsample(&host, pixel) {
                let at = at.y as usize * size.x as usize + at.x as usize;
                source += Vec4::from(small.color[at]) * share;
                *doubt |= small.doubts[at];
            }
            *color = over(source, (*color).into()).into();
        }
    }

    fn paint(
        &self,
        index: usize,
        (host, side): (Host, Side),
        target: &mut Target,
        depth: &mut Depth,
    ) {
        let head = self.culled.head(index);
        if head.role == ROLE_SPRITE {
            return self.paint_sprite(index, side, target, depth);
        }
        let painter = self.painter(index, (host, side));
        let layer = self.stage.list.groups[head.group as usize].brush.layer;
        let scale = if layer == Layer::Halved { Vec4::new(0.5, 0.5, 1.0, 1.0) } else { Vec4::ONE };
        let is_tested = !painter.shows(LOOK_ON_TOP | LOOK_DECAL);
        painter.for_each_triangle(|triangle| {
            let corners = triangle.corners.map(|corner| corner.clip * scale);
            rasterize(corners, triangle.is_hard, target.size, |fragment| {
                let at = (fragment.pixel.y * target.size.x + fragment.pixel.x) as usize;
                let scene = depth.at(at);
                let is_level = scene.is_some_and(|scene| {
                    (scene - fragment.depth).abs() < fragment.depth_doubt + 2e-7 * scene
                });
                target.doubts[at] |= fragment.is_on_hard_edge || (is_tested && is_level);
                if !fragment.is_covered || (is_tested && !self.is_visible(fragment.depth, scene)) {
                    return;
                }
                let source = painter.shade(
                    &Corner::mix(&triangle.corners, fragment.weights),
                    layer == Layer::Halved,
                );
                target.doubts[at] |= painter.is_in_doubt.take();
                if layer == Layer::Solids && source.max_element() < 0.002 {
                    return;
                }
                target.color[at] =
                    blend(head.material.blend, source, target.color[at].into()).into();
                if let Depth::Written(depth) = depth {
                    depth[at] = fragment.depth;
                }
            });
        });
    }

    fn paint_sprite(&self, index: usize, side: Side, target: &mut Target, scene: &Depth) {
        let (lens, sprite, material) =
            (self.lens, self.culled.sprite(index), self.culled.head(index).material);
        let footprint = project(lens, sprite.centre(), sprite.radius);
        let color = sprite.color();
        let premultiplied =
            (color * color.w).with_w(if material.blend == BLEND_ADDITIVE { 0.0 } else { color.w });

        // A pixel is covered if its centre is.
        let low = (snap(lens, footprint.centre - footprint.radius) + 0.5).as_usizevec2();
        let high = (snap(lens, footprint.centre + footprint.radius) + 0.5).as_usizevec2();
        for (x, y) in (low.y..high.y).flat_map(|y| (low.x..high.x).map(move |x| (x, y))) {
            let place = (Vec2::new(x as f32, y as f32) + 0.5 - footprint.centre) / footprint.radius;
            let in_view =
                sprite.centre() + (place * lens.pixel_scale.signum() * sprite.radius).extend(0.0);
            let depth = plane_at(lens.depth_row, in_view) * footprint.inverse_w;
            let at = y * target.size.x as usize + x;
            if is_on(side, plane_at(lens.split, in_view)) && self.is_visible(depth, scene.at(at)) {
                let source = premultiplied * mask_at(material.mask, place, footprint.radius.y);
                target.color[at] = blend(material.blend, source, target.color[at].into()).into();
            }
        }
    }

    fn is_visible(&self, depth: f32, scene: Option<f32>) -> bool {
        let is_in_front =
            |scene| if self.lens.is_reversed != 0 { depth >= scene } else { depth <= scene };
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

fn over(source: Vec4, behind: Vec4) -> Vec4 {
    source + behind * (1.0 - source.w)
}

fn blend(mode: u32, source: Vec4, behind: Vec4) -> Vec4 {
    if mode == BLEND_MULTIPLY {
        (source * behind + behind * (1.0 - source.w)).with_w(behind.w)
    } else {
        over(source, behind)
    }
}
