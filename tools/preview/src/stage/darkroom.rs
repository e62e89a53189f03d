//! Records the passes of bloom, exposure and tone map.

use motes::wgpu::{self, BindingResource, BlendFactor, LoadOp};

use super::passes::{Cover, Depth, begin, module};
use super::textures::{LIGHT, PICTURE, Target, Textures};

#[derive(Debug)]
pub struct Darkroom {
    shrink: Cover,
    enlarge: Cover,
    develop: Cover,
    bilinear: wgpu::Sampler,
}

impl Darkroom {
    pub fn new(device: &wgpu::Device) -> Self {
        let bloom = &module(device, "preview bloom", include_str!("../../shaders/bloom.wgsl"));
        let develop = &module(device, "preview film", include_str!("../../shaders/develop.wgsl"));
        let add = wgpu::BlendComponent { dst_factor: BlendFactor::One, ..Default::default() };
        let blend = Some(wgpu::BlendState { color: add, alpha: add });
        let added = wgpu::ColorTargetState { blend, ..LIGHT.into() };
        Self {
            shrink: Cover::new(device, bloom, "shrink", Some(LIGHT.into())),
            enlarge: Cover::new(device, bloom, "enlarge", Some(added)),
            develop: Cover::new(device, develop, "develop", Some(PICTURE.into())),
            bilinear: device.create_sampler(&wgpu::SamplerDescriptor {
                mag_filter: wgpu::FilterMode::Linear,
                min_filter: wgpu::FilterMode::Linear,
                ..Default::default()
            }),
        }
    }

    /// Leaves the sum of all levels in the first.
    pub fn record_bloom(&self, encoder: &mut wgpu::CommandEncoder, textures: &Textures) {
        let mut filter = |shader: &Cover, from: &Target, to: &Target| {
            let color = Some((&to.view, LoadOp::Load));
            let resources = [from.binding(), BindingResource::Sampler(&self.bilinear)];
            shader.draw(&mut begin(encoder, "preview bloom", color, Depth::None), &resources);
        };
        let levels = &textures.bloom;
        for (larger, smaller) in [&textures.light].into_iter().chain(levels).zip(levels) {
            filter(&self.shrink, larger, smaller);
        }
        for pair in levels.windows(2).rev() {
            filter(&self.enlarge, &pair[1], &pair[0]);
        }
    }

    pub fn record_picture(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        textures: &Textures,
        film: &wgpu::Buffer,
    ) {
        let color = Some((&textures.picture.view, LoadOp::Clear(wgpu::Color::TRANSPARENT)));
        let resources = [
            film.as_entire_binding(),
            textures.light.binding(),
            textures.bloom[0].binding(),
            BindingResource::Sampler(&self.bilinear),
        ];
        self.develop.draw(&mut begin(encoder, "preview film", color, Depth::None), &resources);
    }
}
