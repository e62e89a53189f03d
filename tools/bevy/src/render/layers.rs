//! Fits Bevy's render layers, of which there may be any number, into the 32 bits that an instance has.

use bevy::camera::visibility::RenderLayers;

/// Which views show an instance.
#[derive(Clone, Default, PartialEq)]
pub(super) struct Audience {
    pub layers: RenderLayers,
    pub casts_shadows: bool,
}

/// A bit stands for each audience that some instance has in this frame.
#[derive(Default)]
pub(super) struct Audiences(Vec<Audience>);

impl Audiences {
    /// Returns `None` if all bits are taken.
    pub fn bit_for(&mut self, audience: &Audience) -> Option<u32> {
        let index = self.0.iter().position(|known| known == audience).unwrap_or(self.0.len());
        let bit = 1u32.checked_shl(index as u32)?;
        if index == self.0.len() {
            self.0.push(audience.clone());
        }
        Some(bit)
    }

    pub fn seen_by(&self, layers: Option<&RenderLayers>, is_shadow_map: bool) -> u32 {
        let is_seen = |it: &Audience| {
            it.layers.intersects(layers.unwrap_or_default()) && (it.casts_shadows || !is_shadow_map)
        };
        self.0
            .iter()
            .enumerate()
            .map(|(index, audience)| u32::from(is_seen(audience)) << index)
            .sum()
    }
}
