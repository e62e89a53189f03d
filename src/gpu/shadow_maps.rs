//! Which of a draw's bindings has each of the host's shadow maps.

use glam::{UVec2, Vec2};

use super::bindings::{Resource, Resources};
use super::view::{check_for_gl, check_single_sample};
use crate::shared::SHADOW_TEXTURES;
use crate::{Error, Lighting};

const NAMES: [&str; SHADOW_TEXTURES as usize] =
    ["shadow_map", "first_shadow_array", "second_shadow_array"];

#[derive(Default)]
pub(super) struct ShadowMaps {
    /// One layer, and then whole arrays.
    textures: Vec<(wgpu::Texture, u32)>,
    /// For each shadow that has a map, its `place` and its `texel_size`.
    pub places: Vec<Option<(u32, Vec2)>>,
}

impl ShadowMaps {
    pub fn new(lighting: &Lighting, device: &wgpu::Device) -> Result<Self, Error> {
        let mut maps = Self::default();
        for shadow in lighting.shadows() {
            let place = |map: &wgpu::Texture| {
                check_single_sample("shadow map", map, true, [shadow.origin, shadow.size])?;
                if shadow.layer >= map.depth_or_array_layers() {
                    return Err(Error::argument(
                        "shadow map",
                        format!("it has no layer {}", shadow.layer),
                    ));
                }
                check_for_gl("shadow map", map, device)?;
                let texel_size = UVec2::new(map.width(), map.height()).as_vec2().recip();
                Ok((maps.place_for(map, shadow.layer)?, texel_size))
            };
            let place = shadow.map.as_ref().map(place).transpose()?;
            maps.places.push(place);
        }
        if maps.textures.len() > 1 && device.adapter_info().backend == wgpu::Backend::Gl {
            return Err(Error::argument(
                "shadow map",
                "on wgpu's GL back end all must be parts of one texture",
            ));
        }
        Ok(maps)
    }

    fn place_for(&mut self, map: &wgpu::Texture, layer: u32) -> Result<u32, Error> {
        let has_it = |(index, (texture, own)): (usize, &(wgpu::Texture, u32))| {
            texture == map && (index > 0 || *own == layer)
        };
        let index =
            self.textures.iter().enumerate().position(has_it).unwrap_or(self.textures.len());
        if index == NAMES.len() {
            return Err(Error::Limit(
                "a view's shadow maps may be in two textures, besides that of its first".into(),
            ));
        }
        if index == self.textures.len() {
            self.textures.push((map.clone(), if index == 0 { layer } else { 0 }));
        }
        Ok(if index == 0 { 0 } else { index as u32 | layer << 8 })
    }

    /// A pass can't write a texture that is bound, so they are bound only where they are read.
    pub fn resources(&self, is_read: bool) -> Resources {
        let texture = |index: usize| self.textures.get(index).filter(|_| is_read).cloned();
        NAMES.into_iter().zip((0..).map(texture).map(Resource::Texture)).collect()
    }
}
