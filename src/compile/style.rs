//! Which draw an emitter's particles go into, and what that needs of the shaders.

use std::sync::Arc;

use super::opacity::{can_be_solid, can_fade};
use super::sheet::Format;
use super::{Asset, CustomCode, Sheets};
use crate::effect::setting::{Setting, Usage};
use crate::effect::{
    Blend, Clip, Curve, Emitter, Facing, Flipbook, Key, LayerSource, LayerUsage, Mapping, Mask,
    Sprite, Tangent, Trigger, Value, Visibility,
};
use crate::geometry::ModelFacts;
use crate::shared::*;

/// The draws of a view, in the order that they come in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Layer {
    /// Meshes that write depth.
    Solids,
    Decals,
    Refraction,
    Multiply,
    Subtract,
    Halved,
    Main,
    OnTop,
    /// Meshes and tubes of which only the faces are drawn.
    Owners,
    /// Lights aren't drawn, but they are sorted like the rest.
    Lights,
}

/// Emitters with equal keys can be drawn by one pipeline.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct DrawKey {
    pub layer: Layer,
    /// Whether it draws whole meshes, and not quads.
    pub is_mesh: bool,
    /// One of `BLEND_`. What adds is drawn as `BLEND_ALPHA` too.
    pub blend: u32,
}

impl DrawKey {
    pub const fn of(layer: Layer) -> Self {
        Self { layer, is_mesh: false, blend: BLEND_ALPHA }
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Style {
    pub role: u32,
    pub material: Material,
    /// The key for drawing at full resolution. For a mesh or a tube it is that of its faces.
    pub draw_key: DrawKey,
    pub is_halved: bool,
    pub casts_shadows: bool,
    /// The fingerprint of the custom code that its draws call, or 0.
    pub custom: u64,
    /// The faces of each mesh or segment of a tube, and whether a `SOLID` mesh needs them by its settings.
    pub faces: u32,
    pub can_fade: bool,
    /// The words of `material_values` that each particle has.
    pub value_words: u32,
}

impl Style {
    /// If `emitter` lays a trail, `trail_of` is the emitter whose particles it follows.
    pub(super) fn new(
        emitter: &Emitter,
        trail_of: Option<&Emitter>,
        custom: Option<&CustomCode>,
        all_sheets: &Sheets,
        model: ModelFacts,
    ) -> Self {
        let material = &emitter.material;
        let sheets = &all_sheets[..=NORMALS_SHEET as usize];
        let code = custom.filter(|code| code.has_fragment || code.has_vertex);
        let flags = of_material(emitter)
            | of_geometry(emitter)
            | trail_of.map_or(NONE, of_trail)
            | of_band(emitter, trail_of.is_some())
            | code.map_or(NONE, |code| of_code(code, emitter));
        let role = match emitter {
            Emitter { trail: Some(trail), .. } if !trail.head => ROLE_NONE,
            Emitter { mesh: Some(_), .. } => ROLE_MESH,
            Emitter { ribbon: Some(_), .. } => ROLE_RIBBON,
            _ if flags.intersects(MaterialFlags::DECAL) => ROLE_DECAL,
            _ if is_plain(emitter, flags) => ROLE_SPRITE,
            _ => ROLE_BILLBOARD,
        };
        let is_mesh = flags.intersects(MaterialFlags::MESH);
        let layer = match material.blend {
            _ if emitter.visibility.on_top => Layer::OnTop,

            _ if role == ROLE_DECAL => Layer::Decals,
            _ if material.refraction.is_some() => Layer::Refraction,
            Blend::Multiply => Layer::Multiply,
            Blend::Subtract => Layer::Subtract,
            _ => Layer::Main,
        };
        let blend = match material.blend {
            Blend::Alpha => BLEND_ALPHA,
            Blend::Additive => BLEND_ADDITIVE,
            Blend::Multiply => BLEND_MULTIPLY,
            Blend::Subtract => BLEND_SUBTRACT,
        };
        let mask = match material.mask {
            Mask::Soft if material.texture.is_empty() && !is_mesh => MASK_SOFT,
            Mask::Circle => MASK_CIRCLE,
            Mask::Soft | Mask::Square | Mask::Rectangle => MASK_SQUARE,
            Mask::Line => MASK_LINE,
            Mask::Pixel => MASK_PIXEL,
        };
        let (texture, wraps) =
            (sheets[0].as_ref(), sheets.iter().flatten().next().map(|it| it.sheet.wraps));
        let is_squarish = |asset: &Arc<Asset>| {
            asset.sheet.tile.max_element() <= 4 * asset.sheet.tile.min_element()
        };
        let is_undistorted = role == ROLE_BILLBOARD
            && emitter.sprite.facing.is_none_or(|facing| facing == Facing::Camera)
            && !flags.intersects(MaterialFlags::SHAPING | MaterialFlags::TILT)
            && mask != MASK_LINE
            && sheets.iter().flatten().all(is_squarish);
        let is_moved = material.has_layer(LayerUsage::Distort)
            || material.has_layer(LayerUsage::Add)
            || flags.intersects(MaterialFlags::CUSTOM_FRAGMENT | MaterialFlags::MOTION_VECTORS);
        let is_solid =
            role == ROLE_MESH && !model.is_translucent && can_be_solid(emitter, flags, all_sheets);
        let is_cut = texture.is_some_and(|asset| !asset.cells.is_empty())
            || mask < MASK_SQUARE
            || flags.intersects(MaterialFlags::OCTAGON);
        let flags = flags
            | texture.map_or(NONE, |asset| asset.sheet.format.flag())
            | when(
                sheets[1].iter().any(|it| it.sheet.format == Format::Deep),
                MaterialFlags::DEEP_NORMALS,
            )
            | when(wraps.is_some_and(|it| it.x), MaterialFlags::WRAP_U)
            | when(wraps.is_some_and(|it| it.y), MaterialFlags::WRAP_V)
            | when(role == ROLE_SPRITE, MaterialFlags::PLAIN_SPRITE)
            | when(role == ROLE_BILLBOARD, MaterialFlags::BILLBOARD)
            | when(role == ROLE_BILLBOARD && is_cut && !is_moved, MaterialFlags::CUTOUT)
            | when(wraps.is_some() && !is_undistorted, MaterialFlags::DISTORTION)
            | when(blend == BLEND_ADDITIVE, MaterialFlags::ADDITIVE)
            | when(is_solid, MaterialFlags::SOLID)
            | when(mask == MASK_SOFT, MaterialFlags::SOFT_MASK)
            | when(mask == MASK_CIRCLE, MaterialFlags::CIRCLE_MASK);
        Self {
            role,
            material: Material { blend, mask, flags },
            draw_key: DrawKey {
                blend: if blend == BLEND_ADDITIVE { BLEND_ALPHA } else { blend },
                ..DrawKey::of(layer)
            },
            custom: code.map_or(0, |code| code.fingerprint),
            faces: emitter
                .ribbon
                .as_ref()
                .and_then(|ribbon| ribbon.tube)
                .unwrap_or(model.corners / 3),
            can_fade: can_fade(emitter),
            value_words: material.layers.len() as u32 * word_count::<LayerValues>()
                + code.map_or(0, |code| VALUE_OF_INPUTS + code.input_words),
            is_halved: material.half_resolution,
            casts_shadows: material.casts_shadows && role != ROLE_NONE,
        }
    }

    pub fn has(&self, flags: MaterialFlags) -> bool {
        self.material.flags.intersects(flags)
    }

    /// The flags that its draw's pipeline must have.
    pub fn draw_flags(&self) -> MaterialFlags {
        match self.role {
            ROLE_SPRITE => MaterialFlags::PLAIN_SPRITE,
            _ => self.material.flags - MaterialFlags::OF_GEOMETRY,
        }
    }

    pub fn halved_key(&self) -> Option<DrawKey> {
        self.is_halved.then_some(DrawKey { layer: Layer::Halved, ..self.draw_key })
    }

    pub fn solid_key(&self) -> Option<DrawKey> {
        self.has(MaterialFlags::SOLID)
            .then_some(DrawKey { is_mesh: true, ..DrawKey::of(Layer::Solids) })
    }

    /// Whether its faces are drawn even if neither a tint nor a fill budget fades it.
    pub fn needs_faces(&self) -> bool {
        self.faces > 0 && (self.can_fade || !self.has(MaterialFlags::SOLID))
    }

    /// Depth needs no order, so only the geometry tells casters apart.
    pub fn shadow_key(&self) -> Option<DrawKey> {
        self.casts_shadows
            .then_some(DrawKey { is_mesh: self.role == ROLE_MESH, ..DrawKey::of(Layer::Main) })
    }
}

/// Whether its particles are squares that face the camera, which take a fifth of a primitive's
/// memory.
fn is_plain(emitter: &Emitter, flags: MaterialFlags) -> bool {
    let Emitter { material, visibility, orientation, spin, .. } = emitter;
    let is_rotated =
        !(orientation.angles.is_zero() && spin.rate.is_zero() && spin.acceleration.is_zero());
    let has_plain_mask = match material.mask {
        Mask::Soft | Mask::Circle => true,
        Mask::Square => !is_rotated && !emitter.inherit.rotation && emitter.collision.tumble == 0.0,
        Mask::Rectangle | Mask::Line | Mask::Pixel => false,
    };
    has_plain_mask
        && (MaterialFlags::FOG | MaterialFlags::GLOW | MaterialFlags::LIGHT).contains(flags)
        && material.additive.is_zero()
        && !(material.casts_shadows || material.half_resolution)
        && emitter.sprite == Sprite::default()
        && *visibility == Visibility::default().fill_cost(visibility.fill_cost)
}

const NONE: MaterialFlags = MaterialFlags::empty();

fn when(is_used: bool, flags: MaterialFlags) -> MaterialFlags {
    if is_used { flags } else { NONE }
}

fn of_material(emitter: &Emitter) -> MaterialFlags {
    let material = &emitter.material;
    let of_light = material.lit.as_ref().map_or(NONE, |lit| {
        MaterialFlags::LIGHTING
            | when(lit.roughness.is_some(), MaterialFlags::GLOSS)
            | when(!lit.normal_map.is_empty(), MaterialFlags::NORMAL_MAP)
            | when(!lit.six_way.is_empty(), MaterialFlags::SIX_WAY)
            | when(lit.shadowed, MaterialFlags::SHADOWS)
    });
    let of_refraction = material.refraction.as_ref().map_or(NONE, |refraction| {
        MaterialFlags::REFRACTION
            | when(!refraction.normal_map.is_empty(), MaterialFlags::NORMAL_MAP)
    });
    of_light
        | of_refraction
        | when(material.fog, MaterialFlags::FOG)
        | when(!material.layers.is_empty(), MaterialFlags::LAYERS)
        | when(
            material.layers.iter().any(|it| it.source == LayerSource::Contact),
            MaterialFlags::SCENE_DEPTH,
        )
        | when(material.has_layer(LayerUsage::Displace), MaterialFlags::DISPLACEMENT)
        | when(!material.gradient.keys.is_empty(), MaterialFlags::GRADIENT)
        | when(!material.flipbook.motion.is_empty(), MaterialFlags::MOTION_VECTORS)
        | when(!material.texture.is_empty(), MaterialFlags::TEXTURE)
        | when(material.flipbook != Flipbook::default(), MaterialFlags::FLIPBOOK)
        | when(material.flipbook.blend, MaterialFlags::FRAME_BLEND)
        | when(material.clip != Clip::default(), MaterialFlags::CLIP)
        | when(material.soft > 0.0, MaterialFlags::SOFT_EDGES)
        | when(!(material.emissive.is_zero() && material.additive.is_zero()), MaterialFlags::GLOW)
        | when(emitter.light.is_some(), MaterialFlags::LIGHT)
}

fn of_code(code: &CustomCode, emitter: &Emitter) -> MaterialFlags {
    let has_texture = !emitter.material.texture.is_empty();
    let of_fragment = MaterialFlags::CUSTOM_FRAGMENT
        | when(code.mentions("scene_depth"), MaterialFlags::SCENE_DEPTH)
        | when(code.mentions("user_sample") && has_texture, MaterialFlags::CUSTOM_SAMPLES);
    when(code.has_fragment, of_fragment)
        | when(code.has_vertex, MaterialFlags::CUSTOM_VERTEX | MaterialFlags::DISPLACEMENT)
}

fn of_geometry(emitter: &Emitter) -> MaterialFlags {
    let Emitter { sprite, visibility, .. } = emitter;
    let is_shaped = sprite.aspect.constant() != Some(1.0)
        || emitter.scale.constant() != Some([1.0; 3])
        || !sprite.pivot.iter().chain([&sprite.stretch]).all(|value| value.is_zero());
    let of_ribbon = emitter.ribbon.as_ref().map_or(NONE, |ribbon| {
        ribbon.tube.map_or(MaterialFlags::RIBBON, |_| MaterialFlags::MESH | MaterialFlags::TUBE)
            | when(ribbon.mirror, MaterialFlags::MIRRORED_TEXTURE)
            | when(ribbon.mapping == Mapping::PerStream, MaterialFlags::STRETCHED_TEXTURE)
    });
    let of_mesh = emitter.mesh.as_ref().map_or(NONE, |model| {
        MaterialFlags::MESH
            | MaterialFlags::TILT
            | when(model.has_two_sides(), MaterialFlags::TWO_SIDES)
    });
    of_ribbon
        | of_mesh
        | when(sprite.facing == Some(Facing::Decal), MaterialFlags::DECAL)
        | when(sprite.octagon, MaterialFlags::OCTAGON)
        | when(emitter.beam.is_some(), MaterialFlags::BEAM)
        | when(emitter.orientation.turns(), MaterialFlags::TURNING)
        | when(
            sprite.align || !(sprite.stretch.is_zero() || emitter.mesh.is_some()),
            MaterialFlags::ALIGNMENT,
        )
        | when(sprite.tilt, MaterialFlags::TILT)
        | when(is_shaped, MaterialFlags::SHAPING)
        | when(sprite.ground.is_some(), MaterialFlags::GROUND)
        | when(visibility.on_top, MaterialFlags::ON_TOP)
        | when(visibility.keep_size, MaterialFlags::KEEP_SIZE)
        | when(visibility.bounds.is_some(), MaterialFlags::BOUNDS)
}

fn of_trail(head: &Emitter) -> MaterialFlags {
    let history = head.trail.as_ref().map(|trail| trail.history.clone()).unwrap_or_default();
    MaterialFlags::TRAIL
        | when(history.size, MaterialFlags::PAST_SIZE)
        | when(history.color, MaterialFlags::PAST_COLOR)
        | when(history.alpha, MaterialFlags::PAST_ALPHA)
}

/// Leaves to a band's pixels the curves that can't be interpolated between its points.
fn of_band(emitter: &Emitter, is_trail: bool) -> MaterialFlags {
    let Emitter { size, color, material, .. } = emitter;
    if emitter.ribbon.as_ref().is_none_or(|ribbon| ribbon.tube.is_some()) {
        return NONE;
    }
    let along = |degree| if is_trail { degree } else { 0 };
    let width = degree(&size.over_life) + along(degree(&size.over_emitter));
    let glow = [&material.additive, &material.emissive].map(|value| degree(&value.over_life));
    let has_life = !(is_trail && size.over_life.keys.is_empty() && color.over_life.keys.is_empty());
    let color = degree(&color.over_life) + along(degree(&color.over_emitter));
    let (grows, has_palette) = (growth_share(emitter) != 0.0, follows_palette(emitter));
    let is_factor = (emitter.growth.is_zero() || grows) && material.mask != Mask::Line;
    let (width, color) = (width + 2 * u32::from(grows), color + 2 * u32::from(has_palette));
    let has_corner = width > 0 && emitter.sprite.min_pixels > 0.0;
    let curved = when(is_factor && (width > 1 || has_corner), MaterialFlags::CURVED_WIDTH)
        | when(color > 1 || (!is_trail && glow != [0; 2]), MaterialFlags::CURVED_COLOR);
    curved | when(curved != NONE && has_life, MaterialFlags::CURVED_LIFE)
}

fn is_shared(value: &Value) -> bool {
    value.range[0] == value.range[1] && value.factor.is_none() && value.over_emitter.keys.is_empty()
}

/// A ribbon's growth in a life as a share of its size, if all its particles have the same. Otherwise
/// it is 0, and the growth is interpolated.
pub(super) fn growth_share(emitter: &Emitter) -> f64 {
    let values = [&emitter.growth, &emitter.lifetime, &emitter.size];
    let [growth, lifetime, size] = values.map(|value| value.range[0]);
    let is_same = values.into_iter().all(is_shared) && emitter.custom.is_none();
    if is_same && size > 0.0 { growth * lifetime / size } else { 0.0 }
}

/// Whether all of a ribbon's particles go through its palette alike.
pub(super) fn follows_palette(emitter: &Emitter) -> bool {
    let pick = emitter.palette.as_ref().map(|palette| &palette.pick);
    pick.is_some_and(|pick| is_shared(pick) && !pick.over_life.keys.is_empty())
}

/// 0 for a constant, 1 for a straight line from 0 to 1, and 2 for any other curve.
fn degree<T: PartialEq>(curve: &Curve<T>) -> u32 {
    let is_end = |key: &Key<T>, time| {
        key.time == time && (key.tangent, key.handles, key.mix) == (Tangent::Linear, None, None)
    };
    match &curve.keys[..] {
        keys if keys.windows(2).all(|pair| pair[0].value == pair[1].value) => 0,
        [first, last] if is_end(first, 0.0) && is_end(last, 1.0) => 1,
        _ => 2,
    }
}

/// Whether a ribbon's texture goes by the count of its points, which their slots don't give.
pub(super) fn is_numbered(emitter: &Emitter) -> bool {
    emitter.emission.on == Some(Trigger::Life)
        && emitter.ribbon.as_ref().is_some_and(|ribbon| ribbon.mapping == Mapping::PerParticle)
}

/// The usage of all the values that are read when the emitter is drawn.
pub(super) fn usage(emitter: &Emitter) -> Usage {
    let Emitter { material, sprite, scale, light, trail, .. } = emitter;
    scale.usage() + material.usage() + sprite.usage() + light.usage() + trail.usage()
}
