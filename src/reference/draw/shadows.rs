//! The twin of `draw/shadows.wesl`.

use glam::{Vec2, Vec3};

use super::host::Host;
use crate::reference::view::projection::plane_at;
use crate::shared::*;

fn filtered_visibility(map: &ShadowMap, depths: &[f32], at: Vec3) -> f32 {
    let tap = |tap: u8| {
        let texel = (at.truncate() - 2.0).floor() + Vec2::new((tap % 5).into(), (tap / 5).into());
        (texel == texel.clamp(Vec2::ZERO, map.size - 1.0)).then(|| {
            let weight =
                (2.5 - (texel + 0.5 - at.truncate()).abs()).map(saturate).element_product();
            let nearest = depths[texel.y as usize * map.size.x as usize + texel.x as usize];
            Vec2::new(saturate((nearest - saturate(at.z)) * map.slope + 2.0), 1.0) * weight
        })
    };
    let sum: Vec2 = (0..25).filter_map(tap).sum();
    sum.x / sum.y
}

impl Host<'_> {
    pub fn shadow_visibility(&self, maps: u32, point: Vec3) -> f32 {
        let own = &self.environment.shadow_maps[maps as usize & 0xffff..maps as usize >> 16];
        let visibility = |map: &ShadowMap| {
            let [x, y, depth, w] = map.rows.map(|row| plane_at(row, point));
            let at = Vec3::new(x, y, depth) / w.max(1e-12);
            let is_inside = at.truncate().min(map.size - at.truncate()).min_element() > -0.125;
            (w > 0.0 && is_inside)
                .then(|| filtered_visibility(map, &self.shadow_maps[map.place as usize..], at))
        };
        own.iter().find_map(visibility).unwrap_or(1.0)
    }
}
