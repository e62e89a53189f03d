//! The forces that aren't steady, and zones.

use glam::{DMat3, DVec3, Vec3};

use super::{DEGREE, axes, push, rotation, scoped, unit, vector};
use crate::compile::assets::Source;
use crate::compile::needs::{OF_OTHERS, when};
use crate::compile::{EmitterProgram, Steady, TablesBuilder};
use crate::effect::{
    self, Basis, Field, Force as Kind, Goal, GravityZone, Resolved, Space, Value, WindZone,
};
use crate::field::Edge;
use crate::shared::*;

/// What a force needs of the kernels.
pub(in crate::compile) fn needs_of(force: &effect::Force) -> Variant {
    let kind = Variant::from;
    let offset = |flag| kind(flag) | Features::OFFSETS;
    let along = |axes| when(axes == Basis::Particle, Attributes::ORIENTATION);
    match force {
        _ if Steady::of(force).is_some() => Variant::default(),
        Kind::Acceleration(force) => kind(ForceKinds::ACCELERATION) | along(force.axes),
        Kind::Gravity(_) => kind(ForceKinds::GRAVITY),
        Kind::Drag(_) => kind(ForceKinds::DRAG),
        Kind::Thrust(_) => kind(ForceKinds::THRUST),
        Kind::Steer(_) => kind(ForceKinds::STEER) | Attributes::ORIENTATION,
        Kind::Drift(force) => offset(ForceKinds::DRIFT) | along(force.axes),
        Kind::Pace(_) => offset(ForceKinds::PACE),
        Kind::Displace(force) => offset(ForceKinds::DISPLACE) | along(force.axes),
        Kind::Jitter(_) => offset(ForceKinds::JITTER),
        Kind::Spiral(_) => offset(ForceKinds::SPIRAL) | Attributes::COURSE_AXES,
        Kind::Vortex(_) => kind(ForceKinds::VORTEX),
        Kind::Attract(force) => {
            let moves = force.arrive || !force.speed.is_zero() || !force.orbit.is_zero();
            kind(ForceKinds::ATTRACT)
                | when(moves, Features::OFFSETS)
                | when(force.kill || force.shrink > 0.0, Attributes::HISTORY)
        }
        Kind::Zones(_) => kind(ForceKinds::ZONES) | OF_OTHERS,
        Kind::Turbulence(_) => kind(ForceKinds::TURBULENCE),
        Kind::Field(_) => kind(ForceKinds::FIELD),
        Kind::PathForce(_) => {
            offset(ForceKinds::PATH) | Features::COMPLEX_BIRTH | Attributes::PATH_POINT
        }
    }
}

/// Adds a force's record to the parameter table, and returns where it is.
fn record_of(force: &effect::Force, program: &EmitterProgram, tables: &mut TablesBuilder) -> u32 {
    let scalar = |value, tables: &mut TablesBuilder| {
        tables.push_with(|tables| ScalarForce { amount: tables.scalar(value, "amount") })
    };
    let along = |values: &effect::Vector, basis, tables: &mut TablesBuilder| {
        let vector = tables.vector(&values.0, "vector", 1.0);
        tables.push(&VectorForce { vector, axes: axes(basis) })
    };
    let is_swung = program.settings.space == Space::Local && program.settings.follow.rotation;
    match force {
        Kind::Acceleration(force) => along(&force.value, force.axes, tables),
        Kind::Gravity(force) => scalar(&force.scale, tables),
        Kind::Drag(force) => tables.push_with(|tables| DragForce {
            wind: tables.vector(&force.wind.0, "wind", 1.0),
            rate: tables.scalar(&force.rate, "rate"),
            scene_wind: tables.scalar(&force.scene_wind, "scene wind"),
        }),
        Kind::Thrust(force) => scalar(&force.value, tables),
        Kind::Steer(force) => tables.push_with(|tables| SteerForce {
            rate: tables.scalar(&force.rate, "amount"),
            forward: unit(force.axis).as_vec3(),
        }),
        Kind::Drift(force) => along(&force.velocity, force.axes, tables),
        Kind::Pace(force) => scalar(&force.factor, tables),
        Kind::Displace(force) => along(&force.offset, force.axes, tables),
        Kind::Jitter(force) => tables.push_with(|tables| WobbleForce {
            // The shader's random points are whole numbers less a half, which reach 511.5.
            distance: tables.scalar_in(&force.distance, "distance", 1.0 / 511.5),
            rate: tables.scalar(&force.rate, "rate"),
            axes: if is_swung { AXES_EFFECT } else { AXES_WORLD },
        }),
        Kind::Spiral(force) => tables.push_with(|tables| WobbleForce {
            distance: tables.scalar(&force.radius, "radius"),
            rate: tables.scalar_in(&force.rate, "rate", DEGREE),
            axes: AXES_WORLD,
        }),
        Kind::Vortex(force) => tables.push_with(|tables| VortexForce {
            strength: tables.scalar(&force.strength, "strength"),
            pull: tables.scalar(&force.pull, "pull"),
            lift: tables.scalar(&force.lift, "lift"),
            centre: vector(force.position),
            centre_slot: Resolved::of(&force.position_expression).slot,
            inverse_radius: inverse(force.radius),
            axis: unit(force.axis).as_vec3(),
        }),
        Kind::Attract(force) => tables.push_with(|tables| attraction(force, tables)),
        Kind::Zones(force) => scalar(&force.scale, tables),
        Kind::PathForce(force) => tables.push_with(|tables| PathForce {
            start: tables.scalar(&force.start, "start"),
            speed: force
                .speed
                .as_ref()
                .map(|speed| tables.scalar(speed, "speed"))
                .unwrap_or_default(),
            path: super::first_word_of(&force.path, program),
            has_speed: force.speed.is_some().into(),
        }),
        Kind::Turbulence(noise) => tables.push_with(|tables| turbulence(noise, tables)),
        Kind::Field(force) => tables.push_with(|tables| field(force, program, tables)),
    }
}

pub(super) fn add(
    params: &mut EmitterParams,
    program: &EmitterProgram,
    tables: &mut TablesBuilder,
) {
    let settings = &program.settings;
    let over_life = &settings.launch.speed.over_life;
    let pace = effect::Pace::default().factor(Value::from(1.0).over_life(over_life.clone())).into();
    let pace = (!over_life.keys.is_empty()).then_some((&pace, None));
    let forces = scoped(&settings.forces, "force", Kind::tag);
    let mut list = Vec::new();
    for (force, scope) in forces.map(|(force, scope)| (force, Some(scope))).chain(pace) {
        tables.scope = scope.unwrap_or(tables.scope);
        let kind = needs_of(force).forces;
        if !kind.is_empty() {
            list.push(Force { kind, at: record_of(force, program, tables), ..Force::default() });
        }
    }
    // Rounding depends on the order of a sum, and fields must be added after turbulence.
    list.sort_by_key(|force| force.kind == ForceKinds::FIELD);
    (params.first_force, params.force_count) = (tables.push_all(&list), list.len() as u32);

    let pulls = settings.forces.iter().filter(|force| match force {
        Kind::Attract(force) => !force.strength.is_zero(),
        Kind::Vortex(force) => !force.pull.is_zero(),
        _ => matches!(force, Kind::Zones(_)),
    });
    params.pulls = pulls.count().max(1) as f32;

    for (zone, scope) in scoped(&settings.zones, "zone", effect::Zone::tag) {
        tables.scope = scope;
        push(&mut params.zones, &mut params.zone_count, zone_of(zone, program, tables));
    }
}

fn zone_of(zone: &effect::Zone, program: &EmitterProgram, tables: &mut TablesBuilder) -> Zone {
    use effect::Zone::{GravityZone as Gravity, WindZone as Wind};
    match zone {
        Wind(WindZone { velocity: along, outward, position, radius, strength })
        | Gravity(GravityZone { acceleration: along, outward, position, radius, strength }) => {
            Zone {
                point: vector(*position),
                kind: if matches!(zone, Wind(_)) { ZONE_WIND } else { ZONE_GRAVITY },
                vector: vector(*along),
                outward: *outward as f32,
                strength: tables.scalar(strength, "strength"),
                inverse_radius: inverse(*radius),
                ..Zone::default()
            }
        }
        effect::Zone::Field(force) => {
            let field = tables.push_with(|tables| field(force, program, tables));
            Zone { kind: ZONE_FIELD, field, ..Zone::default() }
        }
    }
}

/// One over a distance, or 0 if there is no limit.
fn inverse(reach: Option<f64>) -> f32 {
    reach.filter(|&reach| reach > 0.0).map_or(0.0, |reach| reach.recip().min(1e20) as f32)
}

fn attraction(force: &effect::Attract, tables: &mut TablesBuilder) -> AttractForce {
    let line = force.end.map(|end| DVec3::from(end) - DVec3::from(force.position));
    AttractForce {
        strength: tables.scalar(&force.strength, "strength"),
        speed: tables.scalar(&force.speed, "speed"),
        orbit: tables.scalar_in(&force.orbit, "orbit", DEGREE),
        point: vector(force.position),
        point_slot: Resolved::of(&force.position_expression).slot,
        goal: match force.to {
            Goal::Point => GOAL_POINT,
            Goal::Line => GOAL_LINE,
            Goal::Emitter => GOAL_EMITTER,
            Goal::Target => GOAL_TARGET,
        },
        axis: line.unwrap_or(unit(force.axis)).as_vec3(),
        radius: force.radius as f32,
        inverse_shrink: inverse(Some(force.shrink)),
        arrives: force.arrive.into(),
        kills: force.kill.into(),
    }
}

fn turbulence(noise: &effect::Turbulence, tables: &mut TablesBuilder) -> TurbulenceForce {
    /// A swirl is about half as wide as a lattice cell.
    const CELLS_PER_SIZE: f64 = 0.5;
    /// The root mean square of one octave, as `turbulence.wesl` returns it.
    const RAW_STRENGTH: f64 = 5974.0;

    let frequency = CELLS_PER_SIZE / noise.size;
    let cells = DVec3::from(noise.scroll) * frequency;
    let skewed = cells + cells.element_sum() / 3.0;
    let per_step =
        |rate: f64| (rate * tables.step_seconds * f64::from(1 << 20)).round() as i64 as u32;
    let power: f64 = (0..noise.octaves as i32).map(|octave| noise.roughness.powi(2 * octave)).sum();
    TurbulenceForce {
        scroll: skewed.to_array().map(per_step).into(),
        evolve: per_step(noise.evolve),
        strength: tables.scalar(&noise.strength, "strength"),
        frequency: frequency as f32,
        gain: (1.0 / (RAW_STRENGTH * power.sqrt())) as f32,
        roughness: noise.roughness as f32,
        octaves: noise.octaves,
        seed: noise.seed,
    }
}

fn field(force: &Field, program: &EmitterProgram, tables: &mut TablesBuilder) -> FieldForce {
    /// A tightness of 1 is an infinite drag rate, and this stands in for it.
    const FULL_DRAG: f64 = 1e7;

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
    let drag_rate = |tightness: f64| (-60.0 * (-tightness).ln_1p()).min(FULL_DRAG).abs() as f32;
    FieldForce {
        to_grid: Affine::new(to_grid.as_mat3(), grid_origin.as_vec3()),
        to_effect: Affine::new(to_effect.as_mat3(), Vec3::ZERO),
        size: size.as_vec3(),
        first_cell: tables.first_cell_of(&field),
        inverse_size: size.recip().as_vec3(),
        drag_rate: force.tightness.constant().map_or(-1.0, drag_rate),
        edges: edges.into(),
        strength: tables.scalar(&force.strength, "strength"),
        tightness: tables.scalar(&force.tightness, "tightness"),
        ..FieldForce::default()
    }
}
