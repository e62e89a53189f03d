//! How an emitter is drawn.

use glam::{UVec2, Vec2, Vec3};

use super::{axes, colliders, unit, vector};
use crate::compile::assets::Source;
use crate::compile::style::{follows_palette, growth_share};
use crate::compile::{EmitterProgram, Flow, TablesBuilder, to_ticks};
use crate::effect::{Basis, Emitter, Facing, Frame, Orientation, Playback, Span, Trigger};
use crate::shared::*;

pub(super) fn render(program: &EmitterProgram, tables: &mut TablesBuilder) -> RenderParams {
    let mut render = RenderParams::default();
    add_geometry(&mut render, program, tables);
    add_visibility(&mut render, program);
    add_material(&mut render, program, tables);
    add_ribbon(&mut render, program);
    super::layers::add_layers(&mut render, program, tables);
    if let Some(light) = &program.settings.light {
        render.light_radius = tables.scalar(&light.radius, "light radius");
        render.light_intensity = tables.scalar(&light.intensity, "light intensity");
    }
    render
}

fn add_geometry(render: &mut RenderParams, program: &EmitterProgram, tables: &mut TablesBuilder) {
    let (sprite, mesh) = (&program.settings.sprite, &program.settings.mesh);
    let default = if mesh.is_some() { Facing::Free } else { Facing::Camera };
    render.facing = match sprite.facing.unwrap_or(default) {
        Facing::Camera => FACING_CAMERA,
        Facing::CameraPosition => FACING_CAMERA_POSITION,
        Facing::Upright => FACING_UPRIGHT,
        Facing::Free => FACING_FREE,
        Facing::AlongVelocity => FACING_ALONG,
        Facing::AcrossVelocity => FACING_ACROSS,
        Facing::Flat => FACING_FLAT,
        Facing::Decal => FACING_DECAL,
    };
    render.is_rotated = rotates_after_facing(program).into();
    (render.axis, render.axes) = (unit(sprite.axis).as_vec3(), axes(sprite.axes));
    if let Some(ground) = &sprite.ground {
        render.ground = colliders::surface(ground, program, tables);
    }
    render.scale = tables.vector(&program.settings.scale.0, "size", 1.0);
    render.faces = program.style.faces;
    render.aspect = tables.scalar(&sprite.aspect, "aspect");
    render.pivot_x = tables.scalar(&sprite.pivot[0], "pivot0");
    render.pivot_y = tables.scalar(&sprite.pivot[1], "pivot1");
    render.stretch = tables.scalar(&sprite.stretch, "stretch");
    render.stretch_offset = sprite.stretch_offset as f32;
    render.min_pixels = sprite.min_pixels as f32;
    render.thickness = sprite.thickness.unwrap_or(0.0) as f32;

    if let Some(model) = mesh {
        let asset = program.asset(&Source::of_model(model));
        render.first_piece = tables.first_cell_of(&asset);
        (render.pieces, render.thickness) = (asset.model.pieces, asset.model.reach);
        render.texture_length = asset.model.texture_length;
        if program.style.has(MaterialFlags::DISPLACEMENT) {
            render.max_offset = model.max_offset as f32;
        }
    }
}

/// Whether the particle's rotation acts after its facing. Storing an orientation doesn't imply
/// that, since something else may need the attribute.
fn rotates_after_facing(program: &EmitterProgram) -> bool {
    let Emitter { sprite, orientation, frame, .. } = &program.settings;
    let is_rotated = *orientation != Orientation::default()
        || matches!(frame, Frame::Parent | Frame::Surface)
        || program.settings.inherit.rotation
        || program.has(Features::SPIN | Features::CUSTOM_BIRTH);
    let has_rotated_axis = (sprite.facing, sprite.axes) == (Some(Facing::Upright), Basis::Particle);
    sprite.tilt || (is_rotated && !has_rotated_axis)
}

/// The slope and offset of a line that rises or falls between 0 and 1 over a span. Without a span
/// the line is always 1.
fn fade(span: Option<Span>, rises: bool) -> Vec2 {
    let Some(Span([start, end])) = span else { return Vec2::Y };
    let slope = 1.0 / (end - start).max(end * 1e-4).max(1e-6);
    let line = if rises { [slope, 1.0 - end * slope] } else { [-slope, 1.0 + start * slope] };
    line.map(|x| x as f32).into()
}

fn add_visibility(render: &mut RenderParams, program: &EmitterProgram) {
    let visibility = &program.settings.visibility;
    (render.near, render.far) = (fade(visibility.near, true), fade(visibility.far, false));
    (render.small, render.large) = (fade(visibility.small, true), fade(visibility.large, false));
    render.towards_camera = visibility.towards_camera as f32;
    render.sort_bias = visibility.sort_bias as f32;
    render.fill_cost = visibility.fill_cost as f32;
    render.bounds_extent = Vec3::MAX;
    if let Some(bounds) = &visibility.bounds {
        render.bounds = vector(bounds.position);
        render.bounds_extent = vector(bounds.size.0) / 2.0;
    }
}

fn add_material(render: &mut RenderParams, program: &EmitterProgram, tables: &mut TablesBuilder) {
    let material = &program.settings.material;
    let (sheets, flipbook) = (&program.sheets, &material.flipbook);
    render.sheets = sheets
        .each_ref()
        .map(|it| it.as_ref().map(|it| tables.sheet_params(it)).unwrap_or_default());
    render.tiles = UVec2::new(flipbook.columns, flipbook.rows);
    let of_mask = if program.style.has(MaterialFlags::SOFT_MASK) { 0.6 } else { 1.0 };
    render.opacity =
        sheets[TEXTURE_SHEET as usize].as_ref().map_or(of_mask, |texture| texture.sheet.opacity);
    if let Some(texture) =
        sheets[TEXTURE_SHEET as usize].as_ref().filter(|texture| !texture.cells.is_empty())
    {
        let words_a_level = word_count::<TileOutline>() * render.tiles.element_product();
        render.first_outline = tables.first_cell_of(texture);
        render.outlined_levels = texture.cells.len() as u32 / words_a_level;
    }
    (render.first_tile, render.variants) = (flipbook.first, flipbook.variants);
    render.frames = flipbook.frame_count();
    render.first_frame = tables.scalar(&flipbook.start, "first frame");
    render.frame_speed = tables.scalar(&flipbook.speed, "frame speed");
    render.motion_strength = flipbook.motion_strength as f32;
    render.playback = match flipbook.playback {
        Playback::Once => PLAYBACK_ONCE,
        Playback::Loop => PLAYBACK_LOOP,
        Playback::Mirror => PLAYBACK_MIRROR,
    };
    (render.frame_rate, render.flip) = (flipbook.rate.unwrap_or(-1.0) as f32, flipbook.flip as f32);

    let line = |[at_none, at_full]: [f64; 2]| Vec2::new((at_full - at_none) as f32, at_none as f32);
    let clip = &material.clip;
    [render.clip_scale, render.clip_min, render.clip_width] =
        [clip.scale, clip.min, clip.width].map(line);
    render.additive = tables.scalar(&material.additive, "additive");
    render.emissive = tables.scalar(&material.emissive, "emissive");
    render.softness = material.soft as f32;
    let is_flat = !program.style.has(MaterialFlags::MESH);
    let is_round = is_flat
        && matches!(render.facing, FACING_CAMERA | FACING_CAMERA_POSITION)
        && !material.is_six_way();
    render.curvature = is_round.into();
    if let Some(refraction) = &material.refraction {
        render.refraction = refraction.strength as f32;
        render.curvature = (is_flat && refraction.normal_map.is_empty()).into();
    }
    if let Some(lit) = &material.lit {
        render.curvature = lit.curvature.unwrap_or(is_round.into()) as f32;
        (render.diffuse, render.ambient) = (lit.diffuse as f32, lit.ambient as f32);
        (render.backlight, render.metallic) = (lit.backlight as f32, lit.metallic as f32);
        render.roughness = lit.roughness.unwrap_or(1.0) as f32;
    }
}

fn add_ribbon(render: &mut RenderParams, program: &EmitterProgram) {
    let Some(ribbon) = &program.settings.ribbon else { return };
    let unit = i64::from(program.lifetimes.unit);
    let units = |ticks: i64| (ticks / unit).min(i32::MAX.into()) as u32;
    render.repeats = ribbon.repeats as f32;
    if program.style.has(MaterialFlags::CURVED_WIDTH) {
        render.growth_share = growth_share(&program.settings) as f32;
    }
    let has_curved_color = program.style.has(MaterialFlags::CURVED_COLOR);
    render.follows_palette = (has_curved_color && follows_palette(&program.settings)).into();

    // The host knows where the pulses of an emitter begin, but not those of each parent.
    let (timing, trigger) = (&program.timing, program.settings.emission.on);
    let has_pulses = trigger == Some(Trigger::Collision) || trigger.and(timing.period).is_some();
    let longest_gap = match timing.flow {
        Flow::Count([least, _]) if has_pulses => {
            timing.duration.map_or(0, |[_, longest]| longest / least.max(1))
        }
        Flow::Rate { per_second, .. } if has_pulses && per_second > 0.0 => {
            to_ticks(per_second.recip().min(1e7))
        }
        _ => i64::MAX / 2,
    };
    render.longest_gap = units(longest_gap + 2 * unit);
}
