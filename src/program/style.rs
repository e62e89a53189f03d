//! Which draw an emitter's particles go into, and what that needs of the shaders.

use super::CustomCode;
use super::features::when;
use super::look::*;
use super::records::*;
use crate::effect::setting::Setting;
use crate::effect::{Blend, Clip, Emitter, Facing, Flipbook, Mapping, Mask, Sprite, Visibility};

/// The draws of a view, in the order that they come in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Layer {
    /// Meshes that write depth.
    Solids,
    Decals,
    Refraction,
    Multiply,
    /// Those that add or multiply.
    Meshes,
    Custom,
    Halved,
    Main,
    OnTop,
    /// Not drawn, but sorted like the rest.
    Lights,
}

/// What those must share that are drawn by one pipeline.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Brush {
    pub layer: Layer,
    pub is_mesh: bool,
    /// The fingerprint of its fragment function, or 0.
    pub custom: u64,
    pub blends_over: bool,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Style {
    pub role: u32,
    pub material: Material,
    /// At full resolution.
    pub brush: Brush,
    pub is_halved: bool,
    pub casts_shadows: bool,
}

impl Style {
    /// `trail_of` is the emitter whose trail it is.
    pub(super) fn new(
        emitter: &Emitter,
        trail_of: Option<&Emitter>,
        custom: Option<&CustomCode>,
    ) -> Self {
        let material = &emitter.material;
        let custom = custom.filter(|code| code.has_fragment).map_or(0, |code| code.fingerprint);
        let looks = of_material(emitter)
            | of_geometry(emitter)
            | trail_of.map_or(0, of_trail)
            | when(custom != 0, LOOK_CUSTOM);
        let role = match emitter {
            Emitter { trail: Some(trail), .. } if !trail.head => ROLE_NONE,
            Emitter { mesh: Some(_), .. } => ROLE_MESH,
            Emitter { ribbon: Some(_), .. } => ROLE_STRIP,
            _ if looks & LOOK_DECAL != 0 => ROLE_DECAL,
            _ if is_plain(emitter, looks) => ROLE_SPRITE,
            _ => ROLE_CARD,
        };
        let (is_mesh, blends_over) = (role == ROLE_MESH, material.blend != Blend::Multiply);
        let layer = match material.blend {
            _ if emitter.visibility.on_top => Layer::OnTop,
            Blend::Alpha if is_mesh => Layer::Solids,
            _ if is_mesh => Layer::Meshes,
            _ if role == ROLE_DECAL => Layer::Decals,
            _ if material.refraction.is_some() => Layer::Refraction,
            Blend::Multiply => Layer::Multiply,
            _ if custom != 0 => Layer::Custom,
            _ => Layer::Main,
        };
        let blend = match material.blend {
            Blend::Alpha => BLEND_ALPHA,
            Blend::Additive => BLEND_ADDITIVE,
            Blend::Multiply => BLEND_MULTIPLY,
        };
        let mask = match material.mask {
            Mask::Soft if material.texture.is_empty() && !is_mesh => MASK_SOFT,
            Mask::Circle => MASK_CIRCLE,
            Mask::Soft | Mask::Square | Mask::Rectangle => MASK_SQUARE,
            Mask::Line => MASK_LINE,
            Mask::Pixel => MASK_PIXEL,
        };
        Self {
            role,
            material: Material { blend, mask, looks },
            brush: Brush { layer, is_mesh, custom, blends_over },
            is_halved: material.half_resolution,
            casts_shadows: material.casts_shadows && role != ROLE_NONE,
        }
    }

    pub fn has(&self, looks: u32) -> bool {
        self.material.looks & looks != 0
    }

    pub fn halved_brush(&self) -> Option<Brush> {
        self.is_halved.then_some(Brush { layer: Layer::Halved, ..self.brush })
    }

    /// Depth needs no order, so only the geometry and the fragment function tell casters apart.
    pub fn shadow_brush(&self) -> Option<Brush> {
        self.casts_shadows.then_some(Brush { layer: Layer::Main, blends_over: true, ..self.brush })
    }
}

/// Whether it is a square that faces the camera, which takes a fifth of the memory of a card.
fn is_plain(emitter: &Emitter, looks: u32) -> bool {
    let Emitter { material, visibility, orientation, spin, .. } = emitter;
    let is_turned =
        !(orientation.angles.is_zero() && spin.rate.is_zero() && spin.acceleration.is_zero());
    let has_plain_mask = match material.mask {
        Mask::Soft | Mask::Circle => true,
        Mask::Square => !is_turned && emitter.collision.tumble == 0.0,
        Mask::Rectangle | Mask::Line | Mask::Pixel => false,
    };
    has_plain_mask
        && looks & !(LOOK_FOGGED | LOOK_GLOWS | LOOK_LIGHT) == 0
        && material.additive.is_zero()
        && !(material.casts_shadows || material.half_resolution)
        && emitter.sprite == Sprite::default()
        && *visibility == Visibility::default().fill_cost(visibility.fill_cost)
}

fn of_material(emitter: &Emitter) -> u32 {
    let material = &emitter.material;
    let of_light = material.lit.as_ref().map_or(0, |lit| {
        LOOK_LIT
            | when(lit.roughness.is_some(), LOOK_GLOSSY)
            | when(!lit.normal_map.is_empty(), LOOK_NORMAL_MAP)
            | when(lit.shadowed, LOOK_SHADOWED)
    });
    let of_refraction = material.refraction.as_ref().map_or(0, |refraction| {
        LOOK_REFRACTS | when(!refraction.normal_map.is_empty(), LOOK_NORMAL_MAP)
    });
    of_light
        | of_refraction
        | when(material.fog, LOOK_FOGGED)
        | when(!material.texture.is_empty(), LOOK_TEXTURE)
        | when(material.flipbook != Flipbook::default(), LOOK_FLIPBOOK)
        | when(material.flipbook.blend, LOOK_FRAME_BLEND)
        | when(material.clip != Clip::default(), LOOK_CLIP)
        | when(material.soft > 0.0, LOOK_SOFT)
        | when(!(material.emissive.is_zero() && material.additive.is_zero()), LOOK_GLOWS)
        | when(emitter.light.is_some(), LOOK_LIGHT)
}

fn of_geometry(emitter: &Emitter) -> u32 {
    let Emitter { sprite, visibility, .. } = emitter;
    let is_shaped = sprite.aspect.constant() != Some(1.0)
        || !sprite.pivot.iter().chain([&sprite.stretch]).all(|value| value.is_zero());
    let of_ribbon = emitter.ribbon.as_ref().map_or(0, |ribbon| {
        LOOK_STRIP
            | when(ribbon.mirror, LOOK_MIRRORED)
            | when(ribbon.mapping == Mapping::PerStream, LOOK_PER_STREAM)
    });
    let of_mesh = emitter
        .mesh
        .as_ref()
        .map_or(0, |model| LOOK_MESH | LOOK_TILTED | when(model.two_sided, LOOK_TWO_SIDED));
    of_ribbon
        | of_mesh
        | when(sprite.facing == Some(Facing::Decal), LOOK_DECAL)
        | when(sprite.octagon, LOOK_OCTAGON)
        | when(sprite.align || !sprite.stretch.is_zero(), LOOK_ALIGNED)
        | when(sprite.tilt, LOOK_TILTED)
        | when(is_shaped, LOOK_SHAPED)
        | when(sprite.ground.is_some(), LOOK_GROUND)
        | when(visibility.on_top, LOOK_ON_TOP)
        | when(visibility.keep_size, LOOK_KEEP_SIZE)
        | when(visibility.bounds.is_some(), LOOK_BOUNDED)
}

fn of_trail(head: &Emitter) -> u32 {
    let history = head.trail.as_ref().map(|trail| trail.history.clone()).unwrap_or_default();
    LOOK_TRAIL
        | when(history.size, LOOK_PAST_SIZE)
        | when(history.color, LOOK_PAST_COLOR)
        | when(history.alpha, LOOK_PAST_ALPHA)
}

/// Of all the values that are read when it is drawn.
pub(super) fn usage(emitter: &Emitter) -> crate::effect::setting::Usage {
    emitter.material.usage()
        + emitter.sprite.usage()
        + emitter.light.usage()
        + emitter.trail.usage()
}
