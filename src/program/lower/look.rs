//! How an emitter is drawn.

use glam::{UVec2, Vec2, Vec3};

use super::{axes, colliders, unit, vector};
use crate::effect::{Basis, Emitter, Facing, Frame, Orientation, Playback, Span, Trigger};
use crate::program::assets::Source;
use crate::program::features::{FEATURE_CUSTOM_BIRTH, FEATURE_SPIN};
use crate::program::look::*;
use crate::program::{EmitterProgram, Flow, TablesBuilder, to_ticks};

pub(super) fn look(program: &EmitterProgram, tables: &mut TablesBuilder) -> Look {
    let mut look = Look::default();
    add_geometry(&mut look, program, tables);
    add_visibility(&mut look, program);
    add_material(&mut look, program, tables);
    add_ribbon(&mut look, program);
    if let Some(light) = &program.settings.light {
        look.light_radius = tables.scalar(&light.radius, "light radius");
        look.light_intensity = tables.scalar(&light.intensity, "light intensity");
    }
    look
}

fn add_geometry(look: &mut Look, program: &EmitterProgram, tables: &mut TablesBuilder) {
    let (sprite, mesh) = (&program.settings.sprite, &program.settings.mesh);
    let usual = if mesh.is_some() { Facing::Free } else { Facing::Camera };
    look.facing = match sprite.facing.unwrap_or(usual) {
        Facing::Camera => FACING_CAMERA,
        Facing::CameraPosition => FACING_CAMERA_POSITION,
        Facing::Upright => FACING_UPRIGHT,
        Facing::Free => FACING_FREE,
        Facing::AlongVelocity => FACING_ALONG,
        Facing::AcrossVelocity => FACING_ACROSS,
        Facing::Flat => FACING_FLAT,
        Facing::Decal => FACING_DECAL,
    };
    look.turns = turns_after_facing(program).into();
    (look.axis, look.axes) = (unit(sprite.axis).as_vec3(), axes(sprite.axes));
    if let Some(ground) = &sprite.ground {
        look.ground = colliders::surface(ground, program, tables);
    }
    look.aspect = tables.scalar(&sprite.aspect, "aspect");
    look.pivot_x = tables.scalar(&sprite.pivot[0], "pivot0");
    look.pivot_y = tables.scalar(&sprite.pivot[1], "pivot1");
    look.stretch = tables.scalar(&sprite.stretch, "stretch");
    look.stretch_offset = sprite.stretch_offset as f32;
    look.min_pixels = sprite.min_pixels as f32;
    look.thickness = sprite.thickness.unwrap_or(0.0) as f32;

    if let Some(model) = mesh {
        let asset = program.asset(&Source::of_model(model));
        look.first_piece = tables.first_cell_of(&asset);
        (look.pieces, look.thickness) = (asset.model.pieces, asset.model.reach);
        look.texture_length = asset.model.texture_length;
    }
}

/// A particle may have its emitter's rotation only because something else needs that record.
fn turns_after_facing(program: &EmitterProgram) -> bool {
    let Emitter { sprite, orientation, frame, .. } = &program.settings;
    let is_turned = *orientation != Orientation::default()
        || matches!(frame, Frame::Parent | Frame::Surface)
        || program.has(FEATURE_SPIN | FEATURE_CUSTOM_BIRTH);
    let has_turned_axis = (sprite.facing, sprite.axes) == (Some(Facing::Upright), Basis::Particle);
    sprite.tilt || (is_turned && !has_turned_axis)
}

/// The line that goes from 0 to 1 over a span, or back. Without a span it is always 1.
fn fade(span: Option<Span>, rises: bool) -> Vec2 {
    let Some(Span([start, end])) = span else { return Vec2::Y };
    let slope = 1.0 / (end - start).max(end * 1e-4).max(1e-6);
    let line = if rises { [slope, 1.0 - end * slope] } else { [-slope, 1.0 + start * slope] };
    line.map(|x| x as f32).into()
}

fn add_visibility(look: &mut Look, program: &EmitterProgram) {
    let visibility = &program.settings.visibility;
    (look.near, look.far) = (fade(visibility.near, true), fade(visibility.far, false));
    (look.small, look.large) = (fade(visibility.small, true), fade(visibility.large, false));
    look.towards_camera = visibility.towards_camera as f32;
    look.sort_bias = visibility.sort_bias as f32;
    look.fill_cost = visibility.fill_cost as f32;
    look.bounds_extent = Vec3::MAX;
    if let Some(bounds) = &visibility.bounds {
        (look.bounds, look.bounds_extent) = (vector(bounds.position), vector(bounds.size.0) / 2.0);
    }
}

fn add_material(look: &mut Look, program: &EmitterProgram, tables: &mut TablesBuilder) {
    let material = &program.settings.material;
    [look.texture, look.normals] = Source::of_material(material).map(|source| {
        source.map_or(Patch::default(), |(source, _)| tables.patch_of(&program.asset(&source)))
    });
    let book = &material.flipbook;
    look.tiles = UVec2::new(book.columns, book.rows);
    (look.first_tile, look.variants, look.frames) = (book.first, book.variants, book.frame_count());
    look.playback = match book.playback {
        Playback::Once => PLAYBACK_ONCE,
        Playback::Loop => PLAYBACK_LOOP,
        Playback::Mirror => PLAYBACK_MIRROR,
    };
    (look.frame_rate, look.flip) = (book.rate.unwrap_or(-1.0) as f32, book.flip as f32);

    let line = |[at_none, at_full]: [f64; 2]| Vec2::new((at_full - at_none) as f32, at_none as f32);
    let clip = &material.clip;
    [look.clip_scale, look.clip_min, look.clip_width] =
        [clip.scale, clip.min, clip.width].map(line);
    look.additive = tables.scalar(&material.additive, "additive");
    look.emissive = tables.scalar(&material.emissive, "emissive");
    look.softness = material.soft as f32;
    if let Some(refraction) = &material.refraction {
        look.refraction = refraction.strength as f32;
        look.curvature = refraction.normal_map.is_empty().into();
    }
    if let Some(lit) = &material.lit {
        let is_round = matches!(look.facing, FACING_CAMERA | FACING_CAMERA_POSITION)
            && program.settings.mesh.is_none();
        look.curvature = lit.curvature.unwrap_or(is_round.into()) as f32;
        (look.diffuse, look.ambient) = (lit.diffuse as f32, lit.ambient as f32);
        (look.backlight, look.metallic) = (lit.backlight as f32, lit.metallic as f32);
        look.roughness = lit.roughness.unwrap_or(1.0) as f32;
    }
}

fn add_ribbon(look: &mut Look, program: &EmitterProgram) {
    let Some(ribbon) = &program.settings.ribbon else { return };
    let units =
        |ticks: i64| (ticks / i64::from(program.lifetimes.unit)).min(i32::MAX.into()) as u32;
    look.repeats = ribbon.repeats as f32;
    look.trail_length = units(program.trail_ticks.unwrap_or(0));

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
    look.longest_gap = units(longest_gap + 2 * i64::from(program.lifetimes.unit));
}
