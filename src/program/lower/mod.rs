//! One emitter's settings as its row of the table. What can be worked out once is done here.

mod birth;
mod colliders;
mod forces;
mod look;

use glam::{DQuat, DVec3, DVec4, EulerRot, Vec3};

use super::assets::Source;
use super::records::*;
use super::rows::*;
use super::{EmitterProgram, Steady, TablesBuilder};
use crate::effect::{self, Basis, Draw};
use crate::reference::random::{CHANNEL_COLOR, CHANNEL_SIZE};

/// A degree.
const TURNS: f64 = 1.0 / 360.0;

pub(super) fn emitter(program: &EmitterProgram, tables: &mut TablesBuilder) -> Emitter {
    let settings = &program.settings;
    let effect::Emitter { spin, report, .. } = settings;
    let Steady { acceleration, drag, gravity, scene_wind } = program.steady;
    tables.scope = 0;
    let mut emitter = Emitter {
        acceleration,
        drag,
        gravity,
        scene_wind,
        step_decay: decay(f64::from(drag) * tables.step_seconds),
        reverse: spin.reverse as f32,
        reports: u32::from(report.collisions) * REPORT_COLLISION
            + u32::from(report.deaths) * REPORT_DEATH,
        birth: birth::birth(program, tables),
        litter: birth::litter(program, tables),
        spin: Spin {
            rate: tables.vector(&spin.rate.0, "spin", TURNS),
            acceleration: tables.vector(&spin.acceleration.0, "torque", TURNS),
            drag: tables.scalar(&spin.drag, "spin drag"),
        },
        ..Emitter::default()
    };
    add_color_and_size(&mut emitter, program, tables);
    let parameters = settings.custom.iter().flat_map(|custom| &custom.parameters);
    for (index, parameter) in parameters.enumerate() {
        emitter.parameters[index] = tables.scalar(parameter, &format!("parameter{index}"));
    }
    colliders::add(&mut emitter, program, tables);
    forces::add(&mut emitter, program, tables);
    emitter
}

fn add_color_and_size(emitter: &mut Emitter, program: &EmitterProgram, tables: &mut TablesBuilder) {
    let settings = &program.settings;
    let [color, other_color] = settings.color.range.map(|color| DVec4::from(color.0));
    (emitter.color, emitter.color_span) = (color.as_vec4(), (other_color - color).as_vec4());
    emitter.has_channels = (settings.color.draw == Draw::Channels).into();
    emitter.color_draw = tables.draw(&settings.color, CHANNEL_COLOR);
    emitter.color_curves = tables.curves_of(emitter.color_draw);
    emitter.size_draw = tables.draw(&settings.size, CHANNEL_SIZE);
    emitter.size_curves = tables.curves_of(emitter.size_draw);
    emitter.growth = tables.scalar(&settings.growth, "growth");
    emitter.material = program.style.material;
    emitter.look = look::look(program, tables);

    let Some(palette) = &settings.palette else { return };
    emitter.pick = tables.scalar(&palette.pick, "pick");
    emitter.gradient = tables.curve(&palette.gradient);
    if !palette.image.is_empty() {
        let swatches = &program.asset(&Source::Palette(palette.image.clone())).cells;
        emitter.first_swatch =
            tables.add_words(swatches.iter().map(|&color| bytemuck::cast(color)));
        emitter.swatches = swatches.len() as u32;
    }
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

/// About X, then Y, then Z, in degrees.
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

/// Each item with a key for its random channels, which only earlier items of its own kind affect.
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
