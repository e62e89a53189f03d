//! What an emitter needs of the kernels, which are compiled without the rest.

use std::ops::BitOr;

use super::assets::Source;
use super::custom::CustomCode;
use crate::effect::setting::{Setting, Usage};
use crate::effect::{
    Basis, Collider, Cylinder, Direction, Disc, Draw, Emitter, Facing, Force, Frame, Orientation,
    Shape, Space, Spent, Sphere, Sprite, Trigger,
};
use crate::shared::*;

/// The features that evaluating an existing particle may need, besides its attributes.
pub(crate) const SHOWN: Features = Features::SLOT_REUSE
    .union(Features::SAMPLING_RULES)
    .union(Features::APPEARANCE)
    .union(Features::SPIN)
    .union(Features::OFFSETS)
    .union(Features::EXPRESSIONS)
    .union(Features::LOCAL_SPACE);
const CURVES: Features = Features::LIFE_CURVES.union(Features::EMITTER_CURVES);
/// The features that the values of other effects' zones and obstacles may need.
pub(super) const OF_OTHERS: Features =
    CURVES.union(Features::SAMPLING_RULES).union(Features::EXPRESSIONS);
const AT_BIRTH: Features = Features::COMPLEX_BIRTH
    .union(Features::COMPLEX_LAUNCH)
    .union(Features::MOVABLE_SHAPE)
    .union(Features::ROUNDED_SHAPE)
    .union(Features::CONE_SHAPE)
    .union(Features::MESH_SHAPE)
    .union(Features::MESH_COLORS)
    .union(Features::DEFORMING_MESH)
    .union(Features::IMAGE_SHAPE)
    .union(Features::PATH_SHAPE)
    .union(Features::HOST_BIRTHS)
    .union(Features::BEAM)
    .union(Features::CUSTOM_BIRTH)
    .union(Features::BIRTH_EXPRESSIONS)
    .union(Features::BIRTHS_IN_LIFE)
    .union(Features::COUNTED_BIRTHS);
/// The attributes that a complex birth sets. Steps set the others.
const SET_AT_BIRTH: Attributes = Attributes::ORIENTATION
    .union(Attributes::SPIN)
    .union(Attributes::TINT)
    .union(Attributes::RANK)
    .union(Attributes::ROLL)
    .union(Attributes::COURSE_AXES);

/// The variant of a kernel that serves all emitters at once.
pub(crate) fn for_all_emitters() -> Variant {
    Variant::from(SHOWN | CURVES | Features::IMPACT_LOG | Features::BEAM) | Attributes::all()
}

fn with_code(variant: Variant, custom: Option<&CustomCode>) -> Variant {
    let hooks = Features::CUSTOM_BIRTH | Features::CUSTOM_FORCE;
    let custom = custom
        .filter(|_| variant.has(hooks | Features::BIRTH_EXPRESSIONS | Features::STEP_EXPRESSIONS));
    Variant { custom: custom.map_or(0, |code| code.fingerprint), ..variant }
}

/// The variant of the birth kernel. A sub-emitter's must also evaluate the `parent`'s particles.
pub(super) fn for_births(
    emitter: &Emitter,
    needs: Variant,
    parent: Option<Variant>,
    custom: Option<&CustomCode>,
) -> Variant {
    let own =
        needs & (AT_BIRTH | Features::SLOT_REUSE | Features::PARENT_MOTION) | needs.attributes;
    let own = own | when(needs.has(Features::COMPLEX_BIRTH), needs & Features::EXPRESSIONS);
    let Emitter { lifetime, shape, orientation, offset, launch, inherit, spin, .. } = emitter;
    let usage = lifetime.usage() + shape.usage() + orientation.usage() + offset.usage();
    let usage = usage + launch.usage() + inherit.usage() + spin.rate.usage();
    let usage = usage + emitter.emission.chance.usage();
    let of_values = for_values(Usage { over_life: false, ..usage })
        | for_values(emitter.custom.usage())
        | when(orientation.turns(), for_values(orientation.usage()));
    let mut of_parent = parent.unwrap_or_default() & for_all_emitters();
    of_parent.features -= Features::LOCAL_SPACE;
    let of_shape = when(can_be_uneven(emitter), Features::UNEVEN_SHAPE);
    // These cost a complex birth little, and with them most emitters share a few kernels.
    let usual = Variant::from(Features::EMITTER_CURVES)
        | (Attributes::all() - Attributes::of_expressions() - Attributes::RARE);
    let usual = when(parent.is_none() && needs.has(Features::COMPLEX_BIRTH), usual);
    with_code(own | of_values | of_shape | of_parent | usual, custom)
}

/// Whether the shape needs more than a transform to be evenly filled and to have true normals.
fn can_be_uneven(emitter: &Emitter) -> bool {
    let scale = glam::DVec3::from(emitter.shape_transform.scale.0).abs();
    let is_flat = scale.min_element() < scale.max_element() * 1e-5;
    match &emitter.shape {
        Shape::Point(_) | Shape::PathShape(_) => false,
        Shape::Cuboid(cuboid) => !cuboid.hollow.is_zero() || cuboid.roundness > 0.0,
        Shape::Sphere(Sphere { hollow, .. })
        | Shape::Cylinder(Cylinder { hollow, .. })
        | Shape::Disc(Disc { hollow, .. }) => is_flat || !hollow.is_zero(),
        Shape::Cone(_) | Shape::Line(_) | Shape::MeshShape(_) | Shape::ImageShape(_) => true,
    }
}

/// The variant of `simulate`. It is `None` if all forces are steady, so that motion is analytic.
pub(super) fn for_steps(mut needs: Variant, custom: Option<&CustomCode>) -> Option<Variant> {
    needs.features -= AT_BIRTH | Features::LOCAL_SPACE;
    let analytic = Variant::from(OF_OTHERS | Features::SLOT_REUSE | Features::APPEARANCE);
    (!(analytic | SET_AT_BIRTH | Attributes::ID | Attributes::of_expressions()).covers(needs))
        .then(|| with_code(needs, custom))
}

pub(super) fn when(is_used: bool, switches: impl Into<Variant>) -> Variant {
    if is_used { switches.into() } else { Variant::default() }
}

/// Every switch that an emitter needs. `children` are its sub-emitters.
pub(super) fn of(emitter: &Emitter, children: &[&Emitter], custom: Option<&CustomCode>) -> Variant {
    let for_child = |child: &&Emitter| {
        when(
            child.frame == Frame::Parent || child.inherit.rotation,
            Attributes::ORIENTATION | Attributes::ROLL,
        ) | when(child.emission.per_metre > 0.0, Attributes::TRAVELLED)
    };
    let of_custom = custom.map_or(Variant::default(), |code| {
        when(code.initializes, Features::CUSTOM_BIRTH)
            | when(code.initializes, Attributes::TINT | Attributes::ORIENTATION)
            | when(code.has_force, Features::CUSTOM_FORCE)
            | code.interface.needs
    });
    let own = of_values(emitter) | of_birth(emitter) | of_motion(emitter) | of_drawing(emitter);
    let needs = children.iter().map(for_child).fold(own | of_custom, Variant::bitor);
    let is_struck = |child: &&Emitter| child.emission.on == Some(Trigger::Collision);
    let wants_impacts = emitter.report.collisions || children.iter().any(is_struck);
    let bounces = needs.has(Attributes::IMPACT) && super::sub_emitter::max_impacts(emitter) > 1;
    let needs =
        needs | of_showing(emitter, needs) | when(wants_impacts && bounces, Features::IMPACT_LOG);
    needs | when(needs.has(SET_AT_BIRTH), Features::COMPLEX_BIRTH)
}

/// What must be stored to show particles that have these other needs.
fn of_showing(emitter: &Emitter, needs: Variant) -> Variant {
    /// Up to this drag, a parabola through a step of 1/60 s has the velocity to within 1%.
    const GENTLE_DRAG: f64 = 12.0;

    let Sprite { facing, align, tilt, ref stretch, .. } = emitter.sprite;
    let is_turned_whole =
        tilt || emitter.mesh.is_some() || matches!(facing, Some(Facing::Free | Facing::Decal));
    let is_billboard = !is_turned_whole && emitter.ribbon.is_none();
    let has_heading = align
        || !stretch.is_zero()
        || matches!(facing, Some(Facing::AlongVelocity | Facing::AcrossVelocity));
    let is_abrupt = |force: &Force| match force {
        Force::Drag(drag) => drag.rate.peak() > GENTLE_DRAG,
        Force::Field(field) => field.tightness.peak() * 60.0 > GENTLE_DRAG,
        _ => matches!(force, Force::Steer(_)),
    };
    let needs_spline =
        has_heading || needs.has(Features::OFFSETS) || emitter.forces.iter().any(is_abrupt);
    let sticks = needs.has(Attributes::IMPACT) && emitter.collision.then == Spent::Stick;
    let takes_steps = for_steps(needs, None).is_some();
    when(is_billboard && needs.has(Attributes::ORIENTATION), Attributes::ROLL)
        | when(takes_steps && has_heading, Attributes::HEADING)
        | when(takes_steps && (needs_spline || sticks), Attributes::VELOCITIES)
        | when(sticks, Attributes::ATTACHMENT)
}

fn for_values(usage: Usage) -> Variant {
    when(usage.even || usage.flicker, Features::SAMPLING_RULES)
        | when(usage.over_life, Features::LIFE_CURVES)
        | when(usage.over_emitter, Features::EMITTER_CURVES)
}

fn of_values(emitter: &Emitter) -> Variant {
    let Emitter { size, growth, color, alpha, palette, orientation, spin, custom, .. } = emitter;
    let appearance = size.usage() + color.usage();
    let motion = emitter.forces.usage() + emitter.colliders.usage() + emitter.collision.usage();
    let others = motion + spin.usage() + growth.usage() + palette.usage() + custom.usage();
    let of_angles = if orientation.turns() { orientation.usage() } else { Usage::default() };
    let others = others + alpha.usage() + of_angles + super::style::usage(emitter);
    let has_appearance = !growth.is_zero()
        || palette.is_some()
        || color.draw == Draw::Channels
        || alpha.constant() != Some(1.0);
    for_values(others)
        | when(appearance.even || appearance.flicker, Features::SAMPLING_RULES)
        | when(emitter.usage().even, Features::COMPLEX_BIRTH)
        | when(appearance.even || others.even, Attributes::RANK)
        | when(has_appearance, Features::APPEARANCE)
}

fn of_drawing(emitter: &Emitter) -> Variant {
    let Sprite { facing, axes, tilt, .. } = emitter.sprite;
    let has_own_axes = matches!(facing, Some(Facing::Free | Facing::Decal))
        || (tilt || axes == Basis::Particle || emitter.mesh.is_some());
    when(has_own_axes, Attributes::ORIENTATION)
        | when(emitter.mesh.as_ref().is_some_and(|mesh| mesh.pieces), Attributes::RANK)
        | when(super::style::is_numbered(emitter), Attributes::RANK)
        | when(!emitter.material.emissive.is_zero(), Features::APPEARANCE)
}

fn of_birth(emitter: &Emitter) -> Variant {
    let Emitter { launch, inherit, .. } = emitter;
    let is_tinted = inherit.color
        || emitter.emission.dilute > 0.0
        || emitter.emission.by_host
        || Source::of_picture(&emitter.shape).is_some();
    let is_simple_cone = !matches!(launch.direction, Direction::Target | Direction::Away)
        && launch.spread.over_emitter.keys.is_empty()
        && (launch.axes, launch.towards_camera, launch.fan) == (Basis::Effect, 0.0, None)
        && launch.scaled;
    let has_velocity = !(launch.velocity.is_zero() && inherit.velocity.is_zero());
    let is_moved = !emitter.offset.value.is_zero() || emitter.frame == Frame::Surface;
    let of_sites = Features::MESH_SHAPE | Features::COMPLEX_BIRTH;
    let of_shape = match &emitter.shape {
        Shape::Cuboid(cuboid) if cuboid.roundness > 0.0 => Features::ROUNDED_SHAPE.into(),
        Shape::Cone(_) => Features::CONE_SHAPE.into(),
        Shape::MeshShape(mesh) => {
            when(mesh.has_colors(), Variant::from(Features::MESH_COLORS) | Attributes::TINT)
                | when(mesh.deforms, Features::DEFORMING_MESH)
                | of_sites
        }
        Shape::ImageShape(_) => (of_sites | Features::IMAGE_SHAPE).into(),
        Shape::PathShape(_) => (Features::PATH_SHAPE | Features::COMPLEX_BIRTH).into(),
        _ => Variant::default(),
    };
    let complex_launch = Features::COMPLEX_LAUNCH | Features::COMPLEX_BIRTH;
    when(emitter.orientation != Orientation::default(), Attributes::ORIENTATION)
        | when(is_tinted, Attributes::TINT)
        | when(emitter.emission.on == Some(Trigger::Life), Features::BIRTHS_IN_LIFE)
        | when(has_velocity || is_moved, Features::COMPLEX_BIRTH)
        | when(!is_simple_cone || emitter.frame == Frame::Parent, complex_launch)
        | when(emitter.shape_transform.movable, complex_launch | Features::MOVABLE_SHAPE)
        | when(emitter.emission.by_host, Features::HOST_BIRTHS)
        | when(emitter.beam.is_some(), Features::BEAM | Features::COMPLEX_BIRTH)
        | of_shape
}

fn of_motion(emitter: &Emitter) -> Variant {
    let Emitter { spin, collision, .. } = emitter;
    let spins = !(spin.rate.is_zero() && spin.acceleration.is_zero()) || collision.tumble > 0.0;
    let pace = Variant::from(ForceKinds::PACE) | Features::OFFSETS | Features::LIFE_CURVES;
    let forces = emitter.forces.iter().map(super::lower::forces::needs_of);
    let listed = forces.clone().filter(|needs| !needs.forces.is_empty()).count();
    let listed = listed + usize::from(!emitter.launch.speed.over_life.keys.is_empty());
    forces.chain(emitter.colliders.iter().map(of_collider)).fold(Variant::default(), Variant::bitor)
        | when(listed > 1, Features::SEVERAL_FORCES)
        | when(spins, Variant::from(Features::SPIN) | Attributes::SPIN | Attributes::ORIENTATION)
        | when(emitter.space == Space::Local, Features::LOCAL_SPACE)
        | when(emitter.orientation.turns(), Attributes::ANGLES)
        | when(emitter.inherit.rotation, Attributes::CARRIER | Attributes::ORIENTATION)
        | when(emitter.inherit.scale, Attributes::CARRIER)
        | when(emitter.inherit.motion, Features::PARENT_MOTION | Features::OFFSETS)
        | when(!emitter.launch.speed.over_life.keys.is_empty(), pace)
}

fn of_collider(collider: &Collider) -> Variant {
    let own = match collider {
        Collider::Plane(_) | Collider::Ball(_) | Collider::Block(_) | Collider::Capsule(_) => {
            Features::SOLID_COLLIDERS
        }
        Collider::Heightfield(_) | Collider::DistanceField(_) => Features::GRID_COLLIDERS,
        Collider::ViewEdges(_) | Collider::DepthBuffer(_) => Features::VIEW_COLLIDERS,
        Collider::Obstacles(_) => {
            Features::OBSTACLES | Features::SOLID_COLLIDERS | Features::GRID_COLLIDERS | OF_OTHERS
        }
        Collider::Bounds(_) => return Variant::from(Features::VOLUMES) | Attributes::HISTORY,
        Collider::Loop(_) => return Features::VOLUMES.into(),
        Collider::Particles(_) => return Features::SELF_COLLISION.into(),
    };
    Variant::from(own) | Attributes::HISTORY | Attributes::IMPACT
}
