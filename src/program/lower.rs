//! One emitter's settings as its row of the table. What can be worked out once is done here.

use std::sync::Arc;

use glam::{DMat3, DVec3, DVec4, EulerRot, UVec3, Vec3};

use super::records::{self as record, *};
use super::{EmitterProgram, Steady, TablesBuilder};
use crate::effect::{self, Blend, Direction, Force, Mask, Shape};
use crate::field::{Edge, VectorField};

pub(super) fn emitter(program: &EmitterProgram, tables: &mut TablesBuilder) -> Emitter {
    let settings = &program.settings;
    let (shape, extent, hollow) = shape(&settings.shape);
    let (aim, direction) = aim(settings.launch.direction);
    let [narrow, wide] = settings.launch.spread.0.map(|angle| 1.0 - angle.to_radians().cos());
    let [color, other_color] = settings.color.range.map(|color| DVec4::from(color.0));
    let Steady { acceleration, drag, gravity, scene_wind } = program.steady;
    let mut emitter = Emitter {
        position: vector(settings.position),
        shape,
        extent: extent.as_vec3(),
        hollow: hollow as f32,
        direction,
        aim,
        color: color.as_vec4(),
        color_span: (other_color - color).as_vec4(),
        color_curves: tables.curves(&settings.color),
        size_curves: tables.curves(&settings.size),
        speed: tables.scalar(&settings.launch.speed),
        spread: narrow as f32,
        spread_span: (wide - narrow) as f32,
        material: material(&settings.material),
        acceleration,
        drag,
        gravity,
        scene_wind,
        step_decay: decay(f64::from(drag) * tables.step_seconds),
        ..Emitter::default()
    };
    add_varying_forces(&mut emitter, program, tables);

    emitter
}

fn vector(components: [f64; 3]) -> Vec3 {
    DVec3::from(components).as_vec3()
}

/// The kind, the half size, and the share of the volume that is empty.
fn shape(shape: &Shape) -> (u32, DVec3, f64) {
    use effect::{Cylinder, Disc};
    match *shape {
        Shape::Point(_) => (SHAPE_POINT, DVec3::ZERO, 0.0),
        Shape::Sphere(ref ball) => (SHAPE_SPHERE, DVec3::splat(ball.radius), ball.hollow.powi(3)),
        Shape::Cuboid(ref cuboid) => {
            (SHAPE_BOX, DVec3::from(cuboid.size.0) / 2.0, cuboid.hollow.powi(3))
        }
        Shape::Cylinder(Cylinder { radius, height, hollow })
        | Shape::Disc(Disc { radius, height, hollow }) => {
            (SHAPE_CYLINDER, DVec3::new(radius, height / 2.0, radius), hollow * hollow)
        }
    }
}

fn aim(direction: Direction) -> (u32, Vec3) {
    match direction {
        Direction::Vector(axis) => (AIM_VECTOR, DVec3::from(axis).normalize().as_vec3()),
        Direction::Outward => (AIM_OUTWARD, Vec3::Y),
        Direction::Inward => (AIM_INWARD, Vec3::Y),
        Direction::Both => (AIM_BOTH, Vec3::Y),
        Direction::Target => (AIM_TARGET, Vec3::Y),
    }
}

fn material(material: &effect::Material) -> record::Material {
    record::Material {
        blend: match material.blend {
            Blend::Alpha => BLEND_ALPHA,
            Blend::Additive => BLEND_ADDITIVE,
            Blend::Multiply => BLEND_MULTIPLY,
        },
        mask: match material.mask {
            Mask::Soft => MASK_SOFT,
            Mask::Circle => MASK_CIRCLE,
            Mask::Square => MASK_SQUARE,
        },
    }
}

fn add_varying_forces(emitter: &mut Emitter, program: &EmitterProgram, tables: &mut TablesBuilder) {
    fn push<T>(list: &mut [T], count: &mut u32, item: T) {
        list[*count as usize] = item;
        *count += 1;
    }
    for force in &program.settings.forces {
        match force {
            Force::Drag(drag) if drag.rate.constant().is_none() => {
                let (wind, scene_wind) = (vector(drag.wind), drag.scene_wind as f32);
                let drag =
                    Drag { wind, scene_wind, rate: tables.scalar(&drag.rate), ..Drag::default() };
                push(&mut emitter.drags, &mut emitter.drag_count, drag);
            }
            Force::Acceleration(_) | Force::Gravity(_) | Force::Drag(_) => {}
            Force::Turbulence(noise) => {
                let noise = turbulence(noise, tables);
                push(&mut emitter.turbulences, &mut emitter.turbulence_count, noise);
            }
            Force::Field(force) => {
                let field = field(force, &program.fields[emitter.field_count as usize], tables);
                push(&mut emitter.fields, &mut emitter.field_count, field);
            }
        }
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
        strength: tables.scalar(&noise.strength),
        frequency: frequency as f32,
        gain: (1.0 / (RAW_STRENGTH * power.sqrt())) as f32,
        roughness: noise.roughness as f32,
        octaves: noise.octaves,
        seed: noise.seed,
        ..Turbulence::default()
    }
}

fn field(force: &effect::Field, field: &Arc<VectorField>, tables: &mut TablesBuilder) -> Field {
    /// Stands in for the infinite rate that a tightness of 1 is.
    const FULL_GRIP: f64 = 1e7;

    let [x, y, z] = force.rotation.map(f64::to_radians);
    let rotation = DMat3::from_euler(EulerRot::XYZEx, x, y, z);
    let scale = DVec3::from(force.scale.0);
    let [min, max] = [field.min(), field.max()].map(|corner| Vec3::from(corner).as_dvec3());
    let size = UVec3::from(field.dimensions()).as_dvec3();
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
    Field {
        to_grid: Affine::new(to_grid.as_mat3(), grid_origin.as_vec3()),
        to_effect: Affine::new(to_effect.as_mat3(), Vec3::ZERO),
        size: size.as_vec3(),
        first_cell: tables.first_cell_of(field),
        inverse_size: size.recip().as_vec3(),
        tightness: (-60.0 * (-force.tightness).ln_1p()).min(FULL_GRIP) as f32,
        edges: edges.into(),
        strength: tables.scalar(&force.strength),
        ..Field::default()
    }
}
