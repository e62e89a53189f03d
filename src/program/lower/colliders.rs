//! Colliders, each as a transform to a space in which it is simple.

use glam::{DMat3, DQuat, DVec3, Vec3};

use super::{push, rotation, scoped, unit, vector};
use crate::effect::{self, Spent};
use crate::program::assets::Source;
use crate::program::records::Affine;
use crate::program::rows::*;
use crate::program::{EmitterProgram, TablesBuilder};

pub(super) fn add(emitter: &mut Emitter, program: &EmitterProgram, tables: &mut TablesBuilder) {
    let settings = &program.settings.collision;
    let mut collision = Collision {
        fraction: settings.fraction as f32,
        bounds_extent: Vec3::MAX,
        size_share: settings.size_share as f32 / 2.0,
        cutoff_squared: settings.cutoff.map_or(f32::MAX, |cutoff| (cutoff * cutoff) as f32),
        tumble: settings.tumble as f32,
        radius: tables.scalar(&settings.radius, "collision radius"),
        max_bounces: settings.max_bounces.unwrap_or(u32::MAX),
        spent: match settings.then {
            Spent::Die => SPENT_DIE,
            Spent::Stick => SPENT_STICK,
            Spent::Pass => SPENT_PASS,
        },
        crowd_share: settings.crowd_share() as f32,
        ..Collision::default()
    };
    for (collider, scope) in scoped(&program.settings.colliders, "collider", effect::Collider::tag)
    {
        tables.scope = scope;
        let response = collider.response().map_or(Response::default(), |response| Response {
            bounce: tables.scalar(response.bounce, "bounce"),
            friction: tables.scalar(response.friction, "friction"),
            kills: response.kill.into(),
        });
        match collider {
            effect::Collider::Obstacles(_) => collision.obstacles = response,
            effect::Collider::Particles(crowd) => {
                collision.crowd_bounce = 1.0 + crowd.bounce as f32
            }
            effect::Collider::Bounds(bounds) => {
                collision.bounds = vector(bounds.position);
                collision.bounds_extent = vector(bounds.size.0) / 2.0;
            }
            effect::Collider::Loop(room) => {
                collision.wrap_size = vector(room.size.0);
                collision.wrap = vector(room.position) - collision.wrap_size / 2.0;
            }
            _ => {
                let surface = Collider { response, ..surface(collider, program, tables) };
                push(&mut emitter.colliders, &mut emitter.collider_count, surface);
            }
        }
    }
    emitter.collision = collision;
}

/// To the space of something that is scaled, turned and moved so.
fn placed(kind: u32, scale: f64, turn: DQuat, position: DVec3) -> Collider {
    let linear = DMat3::from_quat(turn).transpose() / scale;
    let to_local = Affine::new(linear.as_mat3(), -(linear * position).as_vec3());
    Collider { kind, to_local, faces: 1, ..Collider::default() }
}

pub(super) fn surface(
    collider: &effect::Collider,
    program: &EmitterProgram,
    tables: &mut TablesBuilder,
) -> Collider {
    use effect::Collider as Kind;
    let rounded = |inside| if inside { COLLIDER_HOLLOW } else { COLLIDER_SOLID };
    let of_camera = |kind| placed(kind, 1.0, DQuat::IDENTITY, DVec3::ZERO);
    match collider {
        Kind::Plane(plane) => {
            // Only the height counts, so the other rows are left out and add no rounding.
            let (normal, length) = (unit(plane.normal), DVec3::from(plane.normal).length());
            let linear = DMat3::from_cols(DVec3::ZERO, normal, DVec3::ZERO).transpose();
            let height = (-plane.offset / length).clamp(-1e18, 1e18) as f32;
            Collider {
                to_local: Affine::new(linear.as_mat3(), Vec3::Y * height),
                ..of_camera(COLLIDER_PLANE)
            }
        }
        Kind::Ball(ball) => Collider {
            radius: ball.radius as f32,
            ..placed(rounded(ball.inside), 1.0, DQuat::IDENTITY, ball.position.into())
        },
        Kind::Capsule(capsule) => {
            let (from, to) = (DVec3::from(capsule.from), DVec3::from(capsule.to));
            let turn = DQuat::from_rotation_arc(DVec3::Y, (to - from).normalize_or(DVec3::Y));
            Collider {
                extent: Vec3::Y * (from.distance(to) / 2.0) as f32,
                radius: capsule.radius as f32,
                ..placed(rounded(capsule.inside), 1.0, turn, from.midpoint(to))
            }
        }
        Kind::Block(block) => {
            let (kind, faces) = if block.inside { (COLLIDER_ROOM, 6) } else { (COLLIDER_SOLID, 1) };
            let placed = placed(kind, 1.0, rotation(block.rotation), block.position.into());
            Collider { extent: vector(block.size.0) / 2.0, faces, ..placed }
        }
        Kind::ViewEdges(_) => Collider { faces: 4, ..of_camera(COLLIDER_VIEW) },
        Kind::DepthBuffer(depth) => {
            Collider { radius: depth.thickness as f32, ..of_camera(COLLIDER_DEPTH) }
        }
        _ => grid(collider, program, tables),
    }
}

/// In the grid's space its first sample is at the origin.
fn grid(
    collider: &effect::Collider,
    program: &EmitterProgram,
    tables: &mut TablesBuilder,
) -> Collider {
    let grid = program.asset(&Source::of_collider(collider).expect("only grids are left"));
    let cells = (grid.size.as_dvec3() - 1.0).max(DVec3::ONE);
    let (placed, extent, widest) = match collider {
        effect::Collider::Heightfield(ground) => {
            let size = DVec3::from(ground.size.0);
            let corner = DVec3::from(ground.position) - size.with_y(0.0) / 2.0;
            let extent = (cells / size).with_y(size.y);
            let slope = f64::from(grid.steepest) * size.y * extent.x.hypot(extent.z);
            let caution = slope.hypot(1.0).recip() as f32;
            let placed =
                Collider { caution, ..placed(COLLIDER_HEIGHTS, 1.0, DQuat::IDENTITY, corner) };
            (placed, extent, extent.x.max(extent.z))
        }
        effect::Collider::DistanceField(solid) => {
            let turn = rotation(solid.rotation);
            let corner = DVec3::from(solid.position) + turn * grid.min.as_dvec3() * solid.scale;
            let extent = cells / (grid.max - grid.min).as_dvec3();
            (placed(COLLIDER_DISTANCES, solid.scale, turn, corner), extent, extent.max_element())
        }
        _ => unreachable!("only these two have a grid"),
    };
    Collider {
        extent: extent.as_vec3(),
        radius: (0.5 / widest) as f32,
        size: grid.size,
        first_cell: tables.first_cell_of(&grid),
        ..placed
    }
}
