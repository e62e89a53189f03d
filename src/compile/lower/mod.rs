//! Lowers an emitter's settings to its `EmitterParams`, working out all that is constant.

mod birth;
mod colliders;
pub(super) mod forces;
mod layers;
mod render;

use glam::{DQuat, DVec3, DVec4, EulerRot, Vec3};

use super::assets::Source;
use super::{EmitterProgram, Steady, TablesBuilder};
use crate::effect::{self, Basis, Draw};
use crate::shared::*;

/// One degree in whole turns, which the kernels measure angles in.
const DEGREE: f64 = 1.0 / 360.0;

pub(super) fn params(program: &EmitterProgram, tables: &mut TablesBuilder) -> EmitterParams {
    let settings = &program.settings;
    let effect::Emitter { spin, report, .. } = settings;
    let Steady { acceleration, drag, gravity, scene_wind } = program.steady;
    tables.scope = 0;
    let mut params = EmitterParams {
        acceleration,
        drag,
        gravity,
        scene_wind,
        step_decay: decay(f64::from(drag) * tables.step_seconds),
        reverse: spin.reverse as f32,
        reports: u32::from(report.collisions) * REPORT_COLLISION
            + u32::from(report.deaths) * REPORT_DEATH,
        birth: birth::birth(program, tables),
        schedule: birth::schedule(program, tables),
        spin: Spin {
            rate: tables.vector(&spin.rate.0, "spin", DEGREE),
            acceleration: tables.vector(&spin.acceleration.0, "torque", DEGREE),
            drag: tables.scalar(&spin.drag, "spin drag"),
        },
        ..EmitterParams::default()
    };
    add_appearance(&mut params, program, tables);
    let parameters = settings.custom.iter().flat_map(|custom| &custom.parameters);
    for (index, parameter) in parameters.enumerate() {
        params.parameters[index] = tables.scalar(parameter, &format!("parameter{index}"));
    }
    colliders::add(&mut params, program, tables);
    forces::add(&mut params, program, tables);
    params
}

fn add_appearance(
    params: &mut EmitterParams,
    program: &EmitterProgram,
    tables: &mut TablesBuilder,
) {
    let settings = &program.settings;
    let [color, other_color] = settings.color.range.map(|color| DVec4::from(color.0));
    (params.color, params.color_span) = (color.as_vec4(), (other_color - color).as_vec4());
    params.has_channels = (settings.color.draw == Draw::Channels).into();
    params.color_sampling = tables.sampling(&settings.color, CHANNEL_COLOR);
    params.color_curves = tables.curves_of(params.color_sampling);
    params.size_sampling = tables.sampling(&settings.size, CHANNEL_SIZE);
    params.size_curves = tables.curves_of(params.size_sampling);
    params.alpha = tables.scalar(&settings.alpha, "alpha");
    params.growth = tables.scalar(&settings.growth, "growth");
    params.material = program.style.material;
    params.render = render::render(program, tables);

    let Some(palette) = &settings.palette else { return };
    params.pick = tables.scalar(&palette.pick, "pick");
    params.gradient = tables.curve(&palette.gradient);
    if !palette.image.is_empty() {
        let swatches = &program.asset(&Source::Palette(palette.image.clone())).cells;
        params.first_swatch = tables.push_all(swatches);
        params.swatches = swatches.len() as u32;
    }
}

/// Where a path is among the emitter's inputs.
fn first_word_of(path: &str, program: &EmitterProgram) -> u32 {
    program.custom.as_ref().map_or(0, |code| code.interface.path(path).1)
}

fn decay(x: f64) -> Decay {
    let (first, second) = if x < 1e-4 {
        (1.0 - x / 2.0, 0.5 - x / 6.0)
    } else {
        let first = -(-x).exp_m1() / x;
        (first, (1.0 - first) / x)
    };
    Decay { kept: (-x).exp() as f32, first: first as f32, second: second as f32 }
}

fn vector(components: [f64; 3]) -> Vec3 {
    DVec3::from(components).as_vec3()
}

fn unit(direction: [f64; 3]) -> DVec3 {
    DVec3::from(direction).normalize()
}

/// The rotation about X, then Y, then Z, by angles in degrees.
fn rotation(angles: [f64; 3]) -> DQuat {
    let [x, y, z] = angles.map(f64::to_radians);
    DQuat::from_euler(EulerRot::XYZEx, x, y, z)
}

fn axes(basis: Basis) -> u32 {
    match basis {
        Basis::World => AXES_WORLD,
        Basis::Effect => AXES_EFFECT,
        Basis::Particle => AXES_PARTICLE,
    }
}

fn push<T>(list: &mut [T], count: &mut u32, item: T) {
    list[*count as usize] = item;
    *count += 1;
}

/// Pairs each item with a key for its random channels. Only earlier items of the same kind affect
/// it.
fn scoped<'a, T>(
    list: &'a [T],
    name: &'a str,
    kind: fn(&T) -> &'static str,
) -> impl Iterator<Item = (&'a T, u32)> {
    list.iter().enumerate().map(move |(index, item)| {
        let earlier = list[..index].iter().filter(|other| kind(other) == kind(item)).count();
        (item, super::name_key(&format!("{name} {} {earlier}", kind(item))))
    })
}
