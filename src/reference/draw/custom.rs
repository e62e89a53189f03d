//! The twin of `draw/custom.wesl`.

use std::cell::Cell;

use glam::{Vec2, Vec3, Vec4};

use super::corner::Corner;
use super::layers::LayerTexels;
use super::pixel::Shading;
use super::surface::Surface;
use super::texture::Tiling;
use crate::effect::CustomPixel;
use crate::shared::*;

const PROBED_UV: Vec2 = Vec2::new(0.37, 0.41);
const PROBE_STEP: f32 = 1.0 / 1024.0;
const PROBED_SAMPLES: usize = 4;

type Probed = [Vec2; PROBED_SAMPLES];

impl Shading<'_> {
    fn custom_value(&self, word: u32) -> Vec4 {
        let at = self.render.layers * word_count::<LayerValues>() + word;
        self.values.get(at as usize).copied().unwrap_or_default()
    }

    fn read_slot(&self, slot: u32) -> f32 {
        let (word, at) = match slot {
            FIRST_INPUT_SLOT.. => (VALUE_OF_INPUTS, slot - FIRST_INPUT_SLOT),
            FIRST_ATTRIBUTE_SLOT.. => (VALUE_OF_ATTRIBUTES, slot - FIRST_ATTRIBUTE_SLOT),
            _ => (
                VALUE_OF_STATE,
                [SLOT_AGE, SLOT_LIFE, SLOT_LIFETIME]
                    .into_iter()
                    .take_while(|&it| it != slot)
                    .count() as u32,
            ),
        };
        self.custom_value(word + at / 4)[at as usize % 4]
    }

    fn begin_custom(&self, tint: Vec4) -> CustomPixel<'static> {
        let state = self.custom_value(VALUE_OF_STATE);
        CustomPixel {
            uv: [0.0; 2],
            color: tint.into(),
            tint: tint.into(),
            position: [0.0; 3],
            age: state.x,
            life: state.y,
            parameters: self.custom_value(VALUE_OF_PARAMETERS).into(),
            random: random(self.primitive.identity, CHANNEL_CUSTOM),
            normal: [0.0; 3],
            to_camera: [0.0; 3],
            depth: 0.0,
            scene_depth: 0.0,
            layers: Default::default(),
            texture: &|_| [1.0; 4],
        }
    }

    /// Calls the fragment function. `sample` is also told which of its calls each is.
    fn call_fragment(
        &self,
        pixel: CustomPixel,
        sample: impl Fn(usize, Vec2) -> Vec4,
    ) -> Option<[f32; 4]> {
        let (code, taken) =
            (self.tables.custom[self.primitive.row as usize].as_ref()?, Cell::new(0));
        let texture = |[u, v]: [f32; 2]| {
            sample(
                taken.replace(taken.get() + 1).min(PROBED_SAMPLES - 1),
                sane([u, v, 0.0]).truncate(),
            )
            .into()
        };
        code.user_fragment(CustomPixel { texture: &texture, ..pixel }, |slot| self.read_slot(slot))
    }

    fn measure_samples(&self, blank: CustomPixel) -> Probed {
        let [at, right, down] = [Vec2::ZERO, Vec2::X, Vec2::Y].map(|step| {
            let probed = <[Cell<Vec2>; PROBED_SAMPLES]>::default();
            self.call_fragment(
                CustomPixel { uv: (PROBED_UV + step * PROBE_STEP).into(), ..blank },
                |index, uv| {
                    probed[index].set(uv);
                    Vec4::splat(0.5)
                },
            );
            probed.map(Cell::into_inner)
        });
        std::array::from_fn(|index| {
            let [across, along] = [right, down]
                .map(|other| (other[index] - at[index]).map(|x| x - x.round_ties_even()));
            (across * across + along * along).map(|squared| {
                Some(squared.sqrt() / PROBE_STEP).filter(|&it| it > 1.125).unwrap_or(1.0)
            })
        })
    }

    pub fn custom_color(&self, corner: &Corner, surface: &Surface, layers: LayerTexels) -> Vec4 {
        let (view, Surface { color, point, uv, tiling, .. }) = (self.view, *surface);
        let (blank, to_world) = (self.begin_custom(corner.color), &self.host.environment.to_world);
        let repeats = self.has(MaterialFlags::CUSTOM_SAMPLES).then(|| self.measure_samples(blank));
        let in_world =
            |direction| normalize_or(transform_vector(to_world, direction), Vec3::Y).into();
        let depth = point.z * view.forward / view.metre();
        let behind = || (depth + self.host.clearance(surface.pixel, point) / view.metre()).min(1e9);
        let pixel = CustomPixel {
            uv: uv.into(),
            color: color.into(),
            position: transform_point(to_world, point).into(),
            normal: in_world(self.normal_at(corner, surface)),
            to_camera: in_world(view.towards_camera(point)),
            depth,
            scene_depth: if self.has(MaterialFlags::SCENE_DEPTH) { behind() } else { 0.0 },
            layers: layers.map(Vec4::into),
            ..blank
        };
        let own = self.call_fragment(pixel, |index, uv| {
            match repeats.map(|it| it[index]).filter(|&it| it != Vec2::ONE) {
                Some(repeats) => {
                    let pixels = tiling.pixels / repeats;
                    self.texel(&Tiling { pixels, lookup_pixels: pixels, ..tiling }, uv)
                }
                None => self.texel(&tiling, uv),
            }
        });
        let Some([red, green, blue, alpha]) = own else { return color };
        sane([red, green, blue]).extend(sane([alpha; 3]).x).max(Vec4::ZERO)
    }

    pub fn custom_offset(&self, vertex: &MeshVertex, layers: LayerTexels) -> Vec3 {
        let pixel = CustomPixel {
            uv: [vertex.u, vertex.v],
            color: vertex.color.into(),
            position: vertex.position.into(),
            normal: vertex.normal.into(),
            layers: layers.map(Vec4::into),
            ..self.begin_custom(self.primitive.colors()[0])
        };
        let code = self.tables.custom[self.primitive.row as usize].as_ref();
        code.and_then(|code| code.call_on_pixel("user_vertex", pixel, |slot| self.read_slot(slot)))
            .map_or(Vec3::ZERO, sane)
    }
}
