//! Colliders, each as a transform to a space in which it is simple.

use glam::{DMat3, DQuat, DVec3, Vec3};

use super::{push, rotation, scoped, unit, vector};
use crate::compile::assets::Source;
use crate::compile::{EmitterProgram, TablesBuilder};
use crate::effect::{Collider as Kind, Spent};
use crate::shared::*;

pub(super) fn add(
    params: &mut EmitterParams,
    program: &EmitterProgram,
    tables: &mut TablesBuilder,
) {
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
        self_size_share: settings.self_collision_share() as f32,
        ..Collision::default()
    };
    for (collider, scope) in scoped(&program.settings.colliders, "collider", Kind::tag) {
        tables.scope = scope;
        let response = collider.response().map_or(Response::default(), |response| Response {
            bounce: tables.scalar(response.bounce, "bounce"),
            friction: tables.scalar(response.friction, "friction"),
            kills: response.kill.into(),
        });
        match collider {
            Kind::Obstacles(_) => collision.obstacles = response,
            Kind::Particles(others) => collision.self_bounce = 1.0 + others.bounce as f32,
            Kind::Bounds(bounds) => {
                collision.bounds = vector(bounds.position);
                collision.bounds_extent = vector(bounds.size.0) / 2.0;
            }
            Kind::Loop(room) => {
                collision.wrap_size = vector(room.size.0);
                collision.wrap = vector(room.position) - collision.wrap_size / 2.0;
            }
            _ => {
                let surface = Collider { response, ..surface(collider, program, tables) };
                push(&mut params.colliders, &mut params.collider_count, surface);
            }
        }
    }
    params.collision = collision;
}

/// A collider with this scale, rotation and position.
fn placed(kind: u32, scale: f64, rotation: DQuat, position: DVec3) -> Collider {
    let linear = DMat3::from_quat(rotation).transpose() / scale;
    let to_local = Affine::new(linear.as_mat3(), -(linear * position).as_vec3());
    Collider { kind, to_local, faces: 1, ..Collider::default() }
}

pub(super) fn surface(
    collider: &Kind,
    program: &EmitterProgram,
    tables: &mut TablesBuilder,
) -> Collider {
    let rounded = |inside| if inside { COLLIDER_HOLLOW } else { COLLIDER_SOLID };
    let at_origin = |kind| placed(kind, 1.0, DQuat::IDENTITY, DVec3::ZERO);
    match collider {
        Kind::Plane(plane) => {
            // Only the height counts, so the other rows are left out and add no rounding.
            let (normal, length) = (unit(plane.normal), DVec3::from(plane.normal).length());
            let linear = DMat3::from_cols(DVec3::ZERO, normal, DVec3::ZERO).transpose();
            let height = (-plane.offset / length).clamp(-1e18, 1e18) as f32;
            let to_local = Affine::new(linear.as_mat3(), Vec3::Y * height);
            Collider { to_local, ..at_origin(COLLIDER_PLANE) }
        }
        Kind::Ball(ball) => Collider {
            radius: ball.radius as f32,
            ..placed(rounded(ball.inside), 1.0, DQuat::IDENTITY, ball.position.into())
        },
        Kind::Capsule(capsule) => {
            let (from, to) = (DVec3::from(capsule.from), DVec3::from(capsule.to));
            let rotation = DQuat::from_rotation_arc(DVec3::Y, (to - from).normalize_or(DVec3::Y));
            let extent = Vec3::Y * (from.distance(to) / 2.0) as f32;
            let placed = placed(rounded(capsule.inside), 1.0, rotation, from.midpoint(to));
            Collider { extent, radius: capsule.radius as f32, ..placed }
        }
        Kind::Block(block) => {
            let (kind, faces) = if block.inside { (COLLIDER_ROOM, 6) } else { (COLLIDER_SOLID, 1) };
            let placed = placed(kind, 1.0, rotation(block.rotation), block.position.into());
            Collider { extent: vector(block.size.0) / 2.0, faces, ..placed }
        }
        Kind::ViewEdges(_) => Collider { faces: 4, ..at_origin(COLLIDER_VIEW) },
        Kind::DepthBuffer(depth) => {
            Collider { radius: depth.thickness as f32, ..at_origin(COLLIDER_DEPTH) }
        }
        _ => grid(collider, program, tables),
    }
}

/// Lowers a heightfield or a distance field. Its first sample is at the origin of its own space.
fn grid(collider: &Kind, program: &EmitterProgram, tables: &mut TablesBuilder) -> Collider {
    let grid = program.asset(&Source::of_collider(collider).expect("only grids are left"));
    let cells = (grid.size.as_dvec3() - 1.0).max(DVec3::ONE);
    let (placed, extent, finest) = match collider {
        Kind::Heightfield(ground) => {
            let size = DVec3::from(ground.size.0);
            let corner = DVec3::from(ground.position) - size.with_y(0.0) / 2.0;
            let extent = (cells / size).with_y(size.y);
            let slope = f64::from(grid.steepest) * size.y * extent.x.hypot(extent.z);
            let safe_share = slope.hypot(1.0).recip() as f32;
            let placed = placed(COLLIDER_HEIGHTS, 1.0, DQuat::IDENTITY, corner);
            (Collider { safe_share, ..placed }, extent, extent.x.max(extent.z))
        }
        Kind::DistanceField(solid) => {
            let rotation = rotation(solid.rotation);
            let corner = DVec3::from(solid.position) + rotation * grid.min.as_dvec3() * solid.scale;
            let extent = cells / (grid.max - grid.min).as_dvec3();
            let placed = placed(COLLIDER_DISTANCES, solid.scale, rotation, corner);
            (placed, extent, extent.max_element())
        }
        _ => unreachable!("only these two have a grid"),
    };
    let (radius, first_cell) = ((0.5 / finest) as f32, tables.first_cell_of(&grid));
    Collider { extent: extent.as_vec3(), radius, size: grid.size, first_cell, ..placed }
}
