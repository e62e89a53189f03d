//! What an emitter needs of the kernels, which are compiled without the rest.

use super::Steady;
use super::custom::CustomCode;
use super::records::shared_constants;
use crate::effect::setting::{Setting, Usage};
use crate::effect::{self, *};

shared_constants! {
    // It has pages of `Extra`, or of `History`.
    FEATURE_EXTRA = 1 << 0;
    FEATURE_HISTORY = 1 << 1;
    // Even or flickering values.
    FEATURE_DRAWS = 1 << 2;
    // Growth, a palette, colour drawn by channel, or emissive light.
    FEATURE_LOOKS = 1 << 3;
    // A sub-emitter whose slots each hold one child after another.
    FEATURE_REUSED = 1 << 4;
    FEATURE_SPIN = 1 << 5;
    // Something moves it besides its velocity.
    FEATURE_SHIFTED = 1 << 6;
    FEATURE_LOCAL = 1 << 7;
    // Its births are more than a shape and a cone, and need notes on their surroundings.
    FEATURE_ELABORATE = 1 << 8;
    FEATURE_MESH = 1 << 9;
    FEATURE_CUSTOM_BIRTH = 1 << 10;
    // Acceleration, gravity or drag that isn't steady.
    FEATURE_PULLS = 1 << 11;
    FEATURE_TURBULENCE = 1 << 12;
    FEATURE_FIELDS = 1 << 13;
    // Steering or thrust.
    FEATURE_STEERING = 1 << 14;
    // Drift or pace.
    FEATURE_DRIFT = 1 << 15;
    // Displacement, jitter or a spiral.
    FEATURE_DISPLACEMENT = 1 << 16;
    FEATURE_VORTEX = 1 << 17;
    FEATURE_ATTRACTION = 1 << 18;
    FEATURE_ZONES = 1 << 19;
    FEATURE_CUSTOM_FORCE = 1 << 20;
    // It moves with its parent.
    FEATURE_CARRIED = 1 << 21;
    FEATURE_SOLIDS = 1 << 22;
    FEATURE_GRIDS = 1 << 23;
    // It collides with the view's edges or depth.
    FEATURE_VIEW = 1 << 24;
    FEATURE_OBSTACLES = 1 << 25;
    FEATURE_CROWD = 1 << 26;
    // Bounds, or a loop.
    FEATURE_FENCES = 1 << 27;
    // Curves on values in flight other than size and colour, which always have theirs.
    FEATURE_LIFE_CURVES = 1 << 28;
    FEATURE_EMITTER_CURVES = 1 << 29;
}

/// Those that say what a stream stores.
pub(crate) const STORED: u32 = FEATURE_EXTRA | FEATURE_HISTORY | FEATURE_REUSED;
/// Those that it takes to work out a particle that is there already.
pub(crate) const SHOWN: u32 =
    STORED | FEATURE_DRAWS | FEATURE_LOOKS | FEATURE_SPIN | FEATURE_SHIFTED | FEATURE_LOCAL;
const CURVES: u32 = FEATURE_LIFE_CURVES | FEATURE_EMITTER_CURVES;
/// Kernels that serve all streams at once have these, unless no stream needs any that is shown.
pub(crate) const FOR_ALL: u32 = SHOWN | CURVES;
/// What the values of other effects' zones and obstacles may need.
const OF_OTHERS: u32 = CURVES | FEATURE_DRAWS;
const AT_BIRTH: u32 = FEATURE_ELABORATE | FEATURE_MESH | FEATURE_CUSTOM_BIRTH;
const NEEDING_NO_STEPS: u32 = AT_BIRTH
    | FEATURE_EXTRA
    | FEATURE_REUSED
    | FEATURE_DRAWS
    | FEATURE_LOOKS
    | FEATURE_LOCAL
    | CURVES;

/// One compilation of a kernel.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Variant {
    pub features: u32,
    /// The fingerprint of its custom code, or 0.
    pub custom: u64,
}

impl Variant {
    fn new(features: u32, custom: Option<&CustomCode>) -> Self {
        let has_custom = features & (FEATURE_CUSTOM_BIRTH | FEATURE_CUSTOM_FORCE) != 0;
        Self { features, custom: custom.filter(|_| has_custom).map_or(0, |code| code.fingerprint) }
    }

    /// A sub-emitter's kernel must also work out particles with its `parent`'s features.
    pub(super) fn for_births(
        emitter: &Emitter,
        features: u32,
        parent: Option<u32>,
        custom: Option<&CustomCode>,
    ) -> Self {
        let own = features & (AT_BIRTH | STORED | FEATURE_CARRIED);
        let Emitter { lifetime, shape, orientation, offset, launch, inherit, spin, .. } = emitter;
        let mut usage = lifetime.usage() + shape.usage() + orientation.usage() + offset.usage();
        usage = usage
            + launch.usage()
            + inherit.usage()
            + spin.rate.usage()
            + emitter.emission.chance.usage();
        let of_values = for_values(Usage { over_life: false, flicker: false, ..usage })
            | for_values(emitter.custom.usage());
        Self::new(
            own | of_values | parent.map_or(0, |parent| parent & FOR_ALL & !FEATURE_LOCAL),
            custom,
        )
    }

    /// `None` if the steady forces are all, so that its particles coast.
    pub(super) fn for_steps(features: u32, custom: Option<&CustomCode>) -> Option<Self> {
        let in_flight = features & !(AT_BIRTH | FEATURE_LOCAL);
        (features & !NEEDING_NO_STEPS != 0).then(|| Self::new(in_flight, custom))
    }
}

pub(super) fn when(is_used: bool, features: u32) -> u32 {
    if is_used { features } else { 0 }
}

/// `children` are its sub-emitters.
pub(super) fn of<'a>(
    emitter: &Emitter,
    children: impl Iterator<Item = &'a Emitter>,
    custom: Option<&CustomCode>,
) -> u32 {
    let for_child = |child: &Emitter| {
        when(child.frame == Frame::Parent, FEATURE_EXTRA)
            | when(child.emission.per_metre > 0.0, FEATURE_HISTORY)
    };
    let of_custom = custom.map_or(0, |code| {
        when(code.initializes, FEATURE_CUSTOM_BIRTH | FEATURE_EXTRA)
            | when(code.has_force, FEATURE_CUSTOM_FORCE)
    });
    let parts =
        [of_values(emitter), of_birth(emitter), of_flight(emitter), of_look(emitter), of_custom];
    let features = parts.into_iter().chain(children.map(for_child)).fold(0, |all, part| all | part);
    features | when(features & FEATURE_EXTRA != 0, FEATURE_ELABORATE)
}

fn for_values(usage: Usage) -> u32 {
    when(usage.even || usage.flicker, FEATURE_DRAWS)
        | when(usage.over_life, FEATURE_LIFE_CURVES)
        | when(usage.over_emitter, FEATURE_EMITTER_CURVES)
}

fn of_values(emitter: &Emitter) -> u32 {
    let Emitter {
        size, growth, color, palette, forces, colliders, collision, spin, custom, ..
    } = emitter;
    let look = size.usage() + color.usage();
    let others = growth.usage()
        + palette.usage()
        + forces.usage()
        + colliders.usage()
        + collision.usage()
        + spin.usage()
        + custom.usage()
        + super::style::usage(emitter);
    for_values(others)
        | when(look.even || look.flicker, FEATURE_DRAWS)
        | when(emitter.usage().even, FEATURE_ELABORATE)
        | when(look.even || others.even, FEATURE_EXTRA)
        | when(
            !growth.is_zero() || palette.is_some() || color.draw == Draw::Channels,
            FEATURE_LOOKS,
        )
}

fn of_look(emitter: &Emitter) -> u32 {
    let Sprite { facing, axes, tilt, .. } = emitter.sprite;
    let has_own_axes = matches!(facing, Some(Facing::Free | Facing::Decal))
        || (tilt || axes == Basis::Particle || emitter.mesh.is_some());
    when(has_own_axes, FEATURE_EXTRA) | when(!emitter.material.emissive.is_zero(), FEATURE_LOOKS)
}

fn of_birth(emitter: &Emitter) -> u32 {
    let Emitter { launch, inherit, .. } = emitter;
    let is_tinted = inherit.color || emitter.emission.dilute > 0.0;
    let is_simple_cone = !matches!(launch.direction, Direction::Target | Direction::Away)
        && launch.spread.over_emitter.keys.is_empty()
        && (launch.axes, launch.towards_camera, launch.fan) == (Basis::Effect, 0.0, None)
        && launch.scaled;
    let has_additions = !(launch.velocity.is_zero()
        && inherit.velocity.is_zero()
        && emitter.offset.value.is_zero());
    let has_own_axes = matches!(emitter.frame, Frame::Parent | Frame::Surface);
    when(emitter.orientation != Orientation::default() || is_tinted, FEATURE_EXTRA)
        | when(
            !is_simple_cone || has_additions || has_own_axes || emitter.shape_transform.movable,
            FEATURE_ELABORATE,
        )
        | when(matches!(emitter.shape, Shape::MeshShape(_)), FEATURE_MESH | FEATURE_ELABORATE)
}

fn of_flight(emitter: &Emitter) -> u32 {
    let Emitter { spin, collision, .. } = emitter;
    let spins = !(spin.rate.is_zero() && spin.acceleration.is_zero()) || collision.tumble > 0.0;
    let forces = emitter.forces.iter().map(of_force);
    forces.chain(emitter.colliders.iter().map(of_collider)).fold(0, |all, part| all | part)
        | when(spins, FEATURE_SPIN | FEATURE_EXTRA)
        | when(emitter.space == Space::Local, FEATURE_LOCAL)
        | when(emitter.inherit.motion, FEATURE_CARRIED | FEATURE_SHIFTED)
        | when(
            !emitter.launch.speed.over_life.keys.is_empty(),
            FEATURE_DRIFT | FEATURE_SHIFTED | FEATURE_LIFE_CURVES,
        )
}

fn of_force(force: &effect::Force) -> u32 {
    let along = |axes: Basis| when(axes == Basis::Particle, FEATURE_EXTRA);
    match force {
        _ if Steady::of(force).is_some() => 0,
        Force::Acceleration(force) => FEATURE_PULLS | along(force.axes),
        Force::Gravity(_) | Force::Drag(_) => FEATURE_PULLS,
        Force::Turbulence(_) => FEATURE_TURBULENCE,
        Force::Field(_) => FEATURE_FIELDS,
        Force::Thrust(_) => FEATURE_STEERING,
        Force::Steer(_) => FEATURE_STEERING | FEATURE_EXTRA,
        Force::Drift(force) => FEATURE_DRIFT | FEATURE_SHIFTED | along(force.axes),
        Force::Pace(_) => FEATURE_DRIFT | FEATURE_SHIFTED,
        Force::Displace(force) => FEATURE_DISPLACEMENT | FEATURE_SHIFTED | along(force.axes),
        Force::Jitter(_) | Force::Spiral(_) => FEATURE_DISPLACEMENT | FEATURE_SHIFTED,
        Force::Vortex(_) => FEATURE_VORTEX,
        Force::Zones(_) => FEATURE_ZONES | OF_OTHERS,
        Force::Attract(force) => {
            let shifts = force.arrive || !force.speed.is_zero() || !force.orbit.is_zero();
            FEATURE_ATTRACTION
                | when(shifts, FEATURE_SHIFTED)
                | when(force.kill || force.shrink > 0.0, FEATURE_HISTORY)
        }
    }
}

fn of_collider(collider: &Collider) -> u32 {
    let own = match collider {
        Collider::Plane(_) | Collider::Ball(_) | Collider::Block(_) | Collider::Capsule(_) => {
            FEATURE_SOLIDS
        }
        Collider::Heightfield(_) | Collider::DistanceField(_) => FEATURE_GRIDS,
        Collider::ViewEdges(_) | Collider::DepthBuffer(_) => FEATURE_VIEW,
        Collider::Obstacles(_) => FEATURE_OBSTACLES | FEATURE_SOLIDS | FEATURE_GRIDS | OF_OTHERS,
        Collider::Bounds(_) => FEATURE_FENCES,
        Collider::Loop(_) => return FEATURE_FENCES,
        Collider::Particles(_) => return FEATURE_CROWD,
    };
    own | FEATURE_HISTORY
}
