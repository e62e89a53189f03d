//! The forces that aren't steady, and zones.

use glam::{DMat3, DVec3, Vec3};

use super::{TURNS, axes, push, rotation, scoped, unit, vector};
use crate::effect::{self, Goal, GravityZone, Value, WindZone};
use crate::field::Edge;
use crate::program::assets::Source;
use crate::program::records::Affine;
use crate::program::rows::*;
use crate::program::{EmitterProgram, Steady, TablesBuilder};

pub(super) fn add(emitter: &mut Emitter, program: &EmitterProgram, tables: &mut TablesBuilder) {
    let settings = &program.settings;
    for (force, scope) in scoped(&settings.forces, "force", effect::Force::tag) {
        tables.scope = scope;
        match force {
            _ if Steady::of(force).is_some() => {}
            effect::Force::Turbulence(noise) => {
                push(
                    &mut emitter.turbulences,
                    &mut emitter.turbulence_count,
                    turbulence(noise, tables),
                );
            }
            effect::Force::Field(force) => {
                push(&mut emitter.fields, &mut emitter.field_count, field(force, program, tables));
            }
            _ => push(&mut emitter.forces, &mut emitter.force_count, listed(force, tables)),
        }
    }
    let over_life = &settings.launch.speed.over_life;
    if !over_life.keys.is_empty() {
        let pace = effect::Pace::default().factor(Value::from(1.0).over_life(over_life.clone()));
        push(&mut emitter.forces, &mut emitter.force_count, listed(&pace.into(), tables));
    }

    let mut fields = emitter.field_count;
    for (zone, scope) in scoped(&settings.zones, "zone", effect::Zone::tag) {
        tables.scope = scope;
        let mut flow = |kind, along, outward: &f64, position, radius, strength| Zone {
            point: vector(position),
            kind,
            vector: vector(along),
            outward: *outward as f32,
            strength: tables.scalar(strength, "strength"),
            inverse_reach: inverse(radius),
            ..Zone::default()
        };
        let zone = match zone {
            effect::Zone::WindZone(WindZone { velocity, outward, position, radius, strength }) => {
                flow(ZONE_WIND, *velocity, outward, *position, *radius, strength)
            }
            effect::Zone::GravityZone(GravityZone {
                acceleration,
                outward,
                position,
                radius,
                strength,
            }) => flow(ZONE_GRAVITY, *acceleration, outward, *position, *radius, strength),
            effect::Zone::Field(force) => {
                push(&mut emitter.fields, &mut fields, field(force, program, tables));
                Zone { kind: ZONE_FIELD, field: fields - 1, ..Zone::default() }
            }
        };
        push(&mut emitter.zones, &mut emitter.zone_count, zone);
    }
}

/// 0 for no limit.
fn inverse(reach: Option<f64>) -> f32 {
    reach.filter(|&reach| reach > 0.0).map_or(0.0, |reach| reach.recip().min(1e20) as f32)
}

fn listed(force: &effect::Force, tables: &mut TablesBuilder) -> Force {
    use effect::Force as Kind;
    let of = |kind| Force { kind, ..Force::default() };
    let mut amount = |kind, value| Force { amount: tables.scalar(value, "amount"), ..of(kind) };
    match force {
        Kind::Gravity(force) => amount(FORCE_GRAVITY, &force.scale),
        Kind::Thrust(force) => amount(FORCE_THRUST, &force.value),
        Kind::Pace(force) => amount(FORCE_PACE, &force.factor),
        Kind::Zones(force) => amount(FORCE_ZONES, &force.scale),
        Kind::Steer(force) => {
            Force { axis: unit(force.axis).as_vec3(), ..amount(FORCE_STEER, &force.rate) }
        }
        Kind::Acceleration(force) => along(FORCE_ACCELERATION, &force.value, force.axes, tables),
        Kind::Drift(force) => along(FORCE_DRIFT, &force.velocity, force.axes, tables),
        Kind::Displace(force) => along(FORCE_DISPLACE, &force.offset, force.axes, tables),
        Kind::Drag(force) => Force {
            vector: tables.vector(&force.wind.0, "wind", 1.0),
            amount: tables.scalar(&force.rate, "rate"),
            second: tables.scalar(&force.scene_wind, "scene wind"),
            ..of(FORCE_DRAG)
        },
        Kind::Jitter(force) => Force {
            // The walk's points are whole numbers up to this, less a half.
            amount: tables.scalar_in(&force.distance, "distance", 1.0 / 511.5),
            second: tables.scalar(&force.rate, "rate"),
            ..of(FORCE_JITTER)
        },
        Kind::Spiral(force) => Force {
            amount: tables.scalar(&force.radius, "radius"),
            second: tables.scalar_in(&force.rate, "rate", TURNS),
            ..of(FORCE_SPIRAL)
        },
        Kind::Vortex(force) => Force {
            point: vector(force.position),
            axis: unit(force.axis).as_vec3(),
            vector: Vector {
                x: tables.scalar(&force.strength, "strength"),
                y: tables.scalar(&force.pull, "pull"),
                z: tables.scalar(&force.lift, "lift"),
            },
            inverse_reach: inverse(force.radius),
            ..of(FORCE_VORTEX)
        },
        Kind::Attract(force) => attraction(force, tables),
        Kind::Turbulence(_) | Kind::Field(_) => unreachable!("these have lists of their own"),
    }
}

fn along(
    kind: u32,
    vector: &effect::Vector,
    basis: effect::Basis,
    tables: &mut TablesBuilder,
) -> Force {
    Force {
        kind,
        vector: tables.vector(&vector.0, "vector", 1.0),
        axes: axes(basis),
        ..Force::default()
    }
}

fn attraction(force: &effect::Attract, tables: &mut TablesBuilder) -> Force {
    let line = force.end.map(|end| DVec3::from(end) - DVec3::from(force.position));
    Force {
        kind: FORCE_ATTRACT,
        point: vector(force.position),
        axis: line.unwrap_or(unit(force.axis)).as_vec3(),
        axes: match force.to {
            Goal::Point => GOAL_POINT,
            Goal::Line => GOAL_LINE,
            Goal::Emitter => GOAL_EMITTER,
            Goal::Target => GOAL_TARGET,
        },
        vector: Vector {
            x: tables.scalar(&force.speed, "speed"),
            y: tables.scalar_in(&force.orbit, "orbit", TURNS),
            z: Scalar::default(),
        },
        amount: tables.scalar(&force.strength, "strength"),
        second: Scalar::default(),
        radius: force.radius as f32,
        inverse_reach: inverse(Some(force.shrink)),
        arrives: force.arrive.into(),
        kills: force.kill.into(),
    }
}

fn turbulence(noise: &effect::Turbulence, tables: &mut TablesBuilder) -> Turbulence {
    /// A swirl is about half as wide as a lattice cell.
    const CELLS_PER_SIZE: f64 = 0.5;
    /// The root mean square of one octave, as `turbulence.wgsl` returns it.
    const RAW_STRENGTH: f64 = 5974.0;

    let frequency = CELLS_PER_SIZE / noise.size;
    let cells = DVec3::from(noise.scroll) * frequency;
    let skewed = cells + cells.element_sum() / 3.0;
    let per_step =
        |rate: f64| (rate * tables.step_seconds * f64::from(1 << 20)).round() as i64 as u32;
    let power: f64 = (0..noise.octaves as i32).map(|octave| noise.roughness.powi(2 * octave)).sum();
    Turbulence {
        scroll: skewed.to_array().map(per_step).into(),
        evolve: per_step(noise.evolve),
        strength: tables.scalar(&noise.strength, "strength"),
        frequency: frequency as f32,
        gain: (1.0 / (RAW_STRENGTH * power.sqrt())) as f32,
        roughness: noise.roughness as f32,
        octaves: noise.octaves,
        seed: noise.seed,
        ..Turbulence::default()
    }
}

fn field(force: &effect::Field, program: &EmitterProgram, tables: &mut TablesBuilder) -> Field {
    /// Stands in for the infinite rate that a tightness of 1 is.
    const FULL_GRIP: f64 = 1e7;

    let field = program.asset(&Source::of_field(force));
    let rotation = DMat3::from_quat(rotation(force.rotation));
    let scale = DVec3::from(force.scale.0);
    let (min, max, size) = (field.min.as_dvec3(), field.max.as_dvec3(), field.size.as_dvec3());
    let voxels_per_unit = size / (max - min);
    let to_grid = DMat3::from_diagonal(voxels_per_unit / scale) * rotation.transpose();
    let grid_origin = -(to_grid * DVec3::from(force.position)) - min * voxels_per_unit;
    let to_effect = rotation * DMat3::from_diagonal(scale.signum());
    let edges = force.edge.0.map(|edge| match edge {
        Edge::Zero => EDGE_ZERO,
        Edge::Fade => EDGE_FADE,
        Edge::Clamp => EDGE_CLAMP,
        Edge::Tile => EDGE_TILE,
    });
    let grip = |tightness: f64| (-60.0 * (-tightness).ln_1p()).min(FULL_GRIP).abs() as f32;
    Field {
        to_grid: Affine::new(to_grid.as_mat3(), grid_origin.as_vec3()),
        to_effect: Affine::new(to_effect.as_mat3(), Vec3::ZERO),
        size: size.as_vec3(),
        first_cell: tables.first_cell_of(&field),
        inverse_size: size.recip().as_vec3(),
        grip: force.tightness.constant().map_or(-1.0, grip),
        edges: edges.into(),
        strength: tables.scalar(&force.strength, "strength"),
        tightness: tables.scalar(&force.tightness, "tightness"),
        ..Field::default()
    }
}
