//! Whether a mesh is opaque, as far as its settings tell.

use super::Sheets;
use crate::effect::{Blend, Clip, Color, Curve, Emitter, LayerUsage, Value, Visibility};
use crate::shared::*;

fn is_opaque_ramp(ramp: &Curve<Color>) -> bool {
    ramp.keys.iter().all(|key| key.value.0[3] >= 1.0)
}

fn is_opaque(color: &Value<Color>) -> bool {
    color.range.iter().all(|end| end.0[3] >= 1.0)
        && color.factor.is_none()
        && [&color.over_life, &color.over_emitter].into_iter().all(is_opaque_ramp)
}

/// Whether each pixel is either opaque or cut away, while the particle's own alpha is 1. A texture that is
/// only clear or opaque counts as a cut.
pub(super) fn can_be_solid(emitter: &Emitter, flags: MaterialFlags, sheets: &Sheets) -> bool {
    let material = &emitter.material;
    let is_cut =
        |index: u32| sheets[index as usize].as_ref().is_none_or(|it| it.sheet.opacity > 0.999);
    let mut coloring = material.layers.iter().filter(|layer| layer.usage == LayerUsage::Color);
    let is_whole = coloring.all(|layer| is_opaque(&layer.color))
        && (FIRST_LAYER_SHEET..MAX_SHEETS).chain([TEXTURE_SHEET]).all(is_cut)
        && is_opaque_ramp(&material.gradient)
        && !material.has_layer(LayerUsage::Mask)
        && !flags.intersects(MaterialFlags::CUSTOM_FRAGMENT);
    (is_whole || material.clip != Clip::default())
        && material.blend == Blend::Alpha
        && material.additive.is_zero()
        && !flags.intersects(MaterialFlags::READS_DEPTH | MaterialFlags::ON_TOP)
}

/// Whether its own settings can take a particle's alpha below 1, or its clip can be soft.
pub(super) fn can_fade(emitter: &Emitter) -> bool {
    let Visibility { near, far, small, large, .. } = emitter.visibility;
    let Clip { scale, width, .. } = emitter.material.clip;
    let is_cut = scale.iter().all(|&it| it >= 1.0) && width.iter().all(|&it| it <= 0.1);
    let is_steady = is_opaque(&emitter.color)
        && emitter.alpha.constant() == Some(1.0)
        && emitter.palette.iter().all(|it| it.image.is_empty() && is_opaque_ramp(&it.gradient))
        && emitter.material.clip == Clip::default();
    !(is_cut || is_steady) || [near, far, small, large].iter().any(Option::is_some)
}
