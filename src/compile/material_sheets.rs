//! Which images a material reads, and how.

use glam::{BVec2, UVec2};

use super::assets::Source;
use super::sheet::{SheetOptions, TextureKind};
use crate::effect::{Channel, EffectError, Material, Wrap};
use crate::shared::*;

/// Up to this factor, rounding a texel to eight bits changes a picture by about one level.
const MAX_BRIGHTNESS: f64 = 8.0;

pub(super) struct WantedSheet {
    /// Its index among the material's sheets.
    pub index: u32,
    pub source: Source,
    /// Where the material names it: these keys, innermost first, of a layer or of itself.
    keys: &'static [&'static str],
    layer: Option<usize>,
}

impl WantedSheet {
    pub fn locate(&self, error: EffectError) -> EffectError {
        let error = self.keys.iter().copied().fold(error, EffectError::under);
        self.layer
            .into_iter()
            .fold(error, |error, index| error.at(index).under("layers"))
            .under("material")
    }
}

/// `brightness` is the most that the particle's colour multiplies its texture by.
pub(super) fn sheets_of(material: &Material, brightness: f64, wraps: BVec2) -> Vec<WantedSheet> {
    let tiles = UVec2::new(material.flipbook.columns, material.flipbook.rows);
    let color = match brightness * (1.0 + material.emissive.peak()) > MAX_BRIGHTNESS {
        true => TextureKind::BrightColor,
        false => TextureKind::Color,
    };
    let kind = match material.red_as_alpha {
        true => TextureKind::RedAsAlpha,
        false if material.is_six_way() => TextureKind::Data,
        false => color,
    };
    let mut tiled = vec![
        (TEXTURE_SHEET, &material.texture, kind, &["texture"][..]),
        (MOTION_SHEET, &material.flipbook.motion, TextureKind::Data, &["motion", "flipbook"]),
    ];
    if let Some(lit) = &material.lit {
        tiled.push((NORMALS_SHEET, &lit.normal_map, TextureKind::Normals, &["normal_map", "lit"]));
        tiled.push((NORMALS_SHEET, &lit.six_way, TextureKind::Data, &["six_way", "lit"]));
    }
    if let Some(refraction) = &material.refraction {
        tiled.push((
            NORMALS_SHEET,
            &refraction.normal_map,
            TextureKind::Normals,
            &["normal_map", "refraction"],
        ));
    }
    let tiled = tiled.into_iter().filter(|it| !it.1.is_empty()).map(|(index, file, kind, keys)| {
        let source = Source::Sheet(file.clone(), SheetOptions { tiles, kind, wraps });
        WantedSheet { index, source, keys, layer: None }
    });

    let textured =
        material.layers.iter().enumerate().filter(|(_, layer)| !layer.texture.is_empty());
    let of_layers = textured.zip(FIRST_LAYER_SHEET..).map(|((at, layer), index)| {
        let kind = match layer.channel_read() {
            Channel::Color => color,
            Channel::Data => TextureKind::Data,
            Channel::Red => TextureKind::Channel(0),
            Channel::Green => TextureKind::Channel(1),
            Channel::Blue => TextureKind::Channel(2),
            Channel::Alpha => TextureKind::Channel(3),
        };
        let wraps = layer.wraps().map(|wrap| wrap == Wrap::Repeat).into();
        let source =
            Source::Sheet(layer.texture.clone(), SheetOptions { tiles: UVec2::ONE, kind, wraps });
        WantedSheet { index, source, keys: &["texture"], layer: Some(at) }
    });
    tiled.chain(of_layers).collect()
}
