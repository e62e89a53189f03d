//! The twin of `spawn/birth.wesl`.

use glam::{UVec2, Vec2, Vec3, Vec4};

use super::{origin::Origin, shape::ShapeSample, solids::tilted};
use crate::reference::common::{interpolate::spins_backwards, rotation::*, value::Moment};
use crate::reference::update::job::Bindings;
use crate::shared::*;

/// A 64-bit number from its halves, the low one first.
pub fn join_halves(halves: UVec2) -> u64 {
    u64::from(halves.y) << 32 | u64::from(halves.x)
}

pub fn birth_tick(first: UVec2, interval: UVec2, n: u32) -> u32 {
    let since_first = join_halves(interval).wrapping_mul(n.into());
    join_halves(first).wrapping_add(since_first).div_ceil(1 << 32) as u32
}

fn versine_at(turns: f32) -> f32 {
    let sine = circle(turns.min(0.5) * 0.5).y;
    (sine + sine) * sine
}

/// What every part of one particle's birth depends on.
pub struct Spawner<'a> {
    pub bindings: Bindings<'a>,
    pub row: u32,
    pub birth: &'a Birth,
    pub origin: &'a Origin,
    pub moment: Moment<'a>,
}

impl Spawner<'_> {
    fn sample_lifetime(&self, share: u32) -> u32 {
        let bits = self.bindings.tables.sample_bits(self.birth.life, self.moment);
        let extra = multiply_high(self.birth.lifetime_span, bits);
        multiply_high((self.birth.lifetime + extra) << 1, share)
    }

    fn orient(&self, base: Basis, outward: Vec3, own: Vec4) -> Vec4 {
        let (axis, mut axes) = (self.birth.outward_axis, base);
        if axis != Vec3::ZERO {
            axes = turn_basis(base, rotation_between(axis, to_basis(base, outward)));
        }
        turn_basis(axes, own).rotation
    }

    fn initial_roll(&self, outward: Vec3, turns: f32) -> Vec2 {
        let (birth, outward) = (self.birth, outward.truncate());
        let axis = Vec2::new(birth.outward_axis.x, -birth.outward_axis.y);
        let roll = match birth.is_upright {
            _ if axis != Vec2::ZERO && outward.abs().max_element() > 1e-4 => {
                add_roll(add_roll(Vec2::X, outward), axis)
            }
            0 => add_roll(self.origin.roll, birth.roll),
            _ => Vec2::X,
        };
        add_roll(roll, circle(turns))
    }

    fn basis_of(&self, orientation: Vec4, axes: u32) -> Basis {
        let Origin { pose, rotation, .. } = *self.origin;
        let of_effect = Basis { rotation, handedness: handedness_of(&pose) };
        match axes {
            AXES_EFFECT => turn_basis(of_effect, self.birth.rotation),
            AXES_PARTICLE => Basis { rotation: orientation, ..of_effect },
            _ => Basis { rotation: NO_ROTATION, handedness: 1.0 },
        }
    }

    fn along_axes(&self, orientation: Vec4, axes: u32, v: Vec3, is_scaled: bool) -> Vec3 {
        if axes == AXES_EFFECT && is_scaled {
            return transform_vector(&self.origin.pose, rotate(self.birth.rotation, v));
        }
        let scale = if is_scaled { self.origin.scale } else { 1.0 };
        from_basis(self.basis_of(orientation, axes), v) * scale
    }

    fn spread_about(&self, axis: Vec3) -> Vec3 {
        let (launch, moment) = (&self.birth.launch, self.moment);
        let tilt = random(moment.identity, CHANNEL_CONE_TILT);
        let azimuth = random(moment.identity, CHANNEL_CONE_TURN);
        let mut versine = launch.versine + launch.versine_span * tilt;
        let angles = launch.angles * self.bindings.tables.over_emitter(launch.widening, moment);
        if launch.fan != Vec3::ZERO {
            let around = circle((angles.x + (angles.y - angles.x) * tilt).min(0.5));
            let across = cross(launch.fan, axis);
            let side = if dot(across, across) > 1e-8 { across } else { side_of(launch.fan) };
            let side = normalize_or(side, Vec3::Y);
            return cross(side, launch.fan) * around.x
                + side * if azimuth < 0.5 { -around.y } else { around.y };
        }
        if launch.widening.variation != 0 {
            let narrow = versine_at(angles.x);
            versine = narrow + (versine_at(angles.y) - narrow) * tilt;
        }
        align(tilted(versine, azimuth), axis)
    }

    fn launch_direction(&self, particle: &ParticleState, sampled: &ShapeSample) -> Vec3 {
        let (launch, origin, position) = (&self.birth.launch, self.origin, particle.position);
        let side = match launch.aim {
            AIM_INWARD => -1.0,
            AIM_BOTH if random(self.moment.identity, CHANNEL_SIDE) < 0.5 => -1.0,
            _ => 1.0,
        };
        let is_given = launch.aim == AIM_VECTOR && launch.towards_camera == 0.0;
        let direction = match launch.direction_slot {
            0 => launch.direction,
            slot => normalize_or(self.moment.given_vector(launch.direction, slot), Vec3::Y),
        };
        let spread = |basis, axis| {
            let own = if is_given { direction } else { to_basis(basis, axis) };
            from_basis(basis, self.spread_about(own))
        };
        let is_aimed_in_world = launch.aim >= AIM_TARGET || launch.towards_camera != 0.0;
        let has_effect_axes = launch.axes == AXES_EFFECT && launch.is_scaled != 0;
        if has_effect_axes && !is_aimed_in_world && !origin.is_shape_moved {
            let basis = Basis { rotation: self.birth.rotation, handedness: 1.0 };
            return transform_vector(&origin.pose, spread(basis, sampled.outward * side));
        }
        let basis = self.basis_of(particle.orientation, launch.axes);
        let axis = match launch.aim {
            AIM_VECTOR => from_basis(basis, direction),
            AIM_TARGET => origin.target_point - position,
            AIM_AWAY => {
                let home = self.moment.given_vector(self.birth.position, self.birth.position_slot);
                let away = position - transform_point(&origin.pose, home);
                if magnitude(away) > skin_at(position) { away } else { Vec3::ZERO }
            }
            _ => sampled.facing * side,
        };
        let axis = normalize_or(axis, from_basis(basis, Vec3::Y));
        let to_camera = normalize_or(origin.camera - position, axis);
        let axis = normalize_or(mix(axis, to_camera, launch.towards_camera), axis);
        let scale = if launch.is_scaled != 0 { origin.scale } else { 1.0 };
        spread(basis, axis) * scale
    }

    fn initial_spin(&self) -> Vec3 {
        let params = &self.bindings.tables.emitter_params[self.row as usize];
        let spin = self.bindings.tables.vector_at_birth(&params.spin.rate, self.moment);
        if spins_backwards(params, self.moment.identity) { -spin } else { spin }
    }

    fn place(&self, particle: &mut ParticleState) -> ShapeSample {
        let Self { bindings, birth, origin, moment, .. } = *self;
        let tables = bindings.tables;
        let sampled = bindings.sample_shape(&birth.shape, &origin.shape_pose, origin.sites, moment);
        particle.position = sampled.position;
        if birth.position_slot != 0 {
            particle.position += transform_vector(
                &origin.shape_pose,
                moment.given_vector(Vec3::ZERO, birth.position_slot),
            );
        }

        if bindings.has(Features::COMPLEX_BIRTH) {
            let angles = tables.evaluate_vector(&birth.angles, moment);
            let own = euler_rotation(birth.order, angles);
            let facing = normalize_or(sampled.facing, Vec3::Y);
            let base = self.basis_of(NO_ROTATION, AXES_EFFECT);
            let orientation = self.orient(base, facing, own);
            let (offset, axes) = (tables.vector_at_birth(&birth.offset, moment), birth.offset_axes);
            particle.position += self.along_axes(orientation, axes, offset, axes != AXES_WORLD);
            particle.orientation = orientation;
            if birth.is_upright != 0 {
                particle.orientation =
                    self.orient(Basis { rotation: NO_ROTATION, ..base }, facing, own);
            }
            particle.roll = self.initial_roll(facing, angles.z);
            particle.course_axes = base.rotation;
            particle.spin = mirrored(self.initial_spin(), base.handedness);
            particle.rank = moment.rank;
            (particle.angles, particle.path_point) =
                (angles.extend(base.handedness), origin.pose.origin.truncate());
        }

        sampled
    }

    fn launch(&self, particle: &mut ParticleState, sampled: &ShapeSample) {
        let Self { bindings, birth: Birth { launch, .. }, origin, moment, .. } = *self;
        let (tables, speed) = (bindings.tables, bindings.tables.at_birth(launch.speed, moment));
        particle.velocity = self.launch_direction(particle, sampled) * (speed * origin.speed);
        if bindings.has(Features::COMPLEX_BIRTH) {
            let added = tables.vector_at_birth(&launch.velocity, moment) * origin.speed;
            let (orientation, is_scaled) = (particle.orientation, launch.is_scaled != 0);
            particle.velocity += self.along_axes(orientation, launch.axes, added, is_scaled);
            particle.velocity +=
                (origin.velocity + sampled.velocity) * tables.at_birth(launch.inherited, moment);
        }
        particle.velocity += origin.launched;
    }

    pub fn give_birth(&self, born: u32, share: u32) -> ParticleState {
        let Self { bindings, origin, moment, .. } = *self;
        let (drawn, slots) = (self.sample_lifetime(share), &mut Vec::new());
        let mut particle = ParticleState::newborn(born, drawn, moment.identity);
        particle.lifetime =
            self.with_results(&[0.0; FIRST_INPUT_SLOT as usize], &particle).lifetime_of(drawn);
        [particle.authored_0, particle.authored_1, particle.authored_2] = origin.authored;
        self.evaluate_at_birth(STAGE_UNPLACED, &mut particle, slots, drawn);
        let sampled = self.with_results(slots, &particle).place(&mut particle);
        self.evaluate_at_birth(STAGE_PLACED, &mut particle, slots, drawn);
        self.with_results(slots, &particle).launch(&mut particle, &sampled);
        self.evaluate_at_birth(STAGE_LAUNCHED, &mut particle, slots, drawn);

        let (mut size, mut tint) = (origin.size, origin.tint * sampled.color);
        if bindings.has(Features::CUSTOM_BIRTH) {
            let (size_factor, tint_factor) =
                self.with_results(slots, &particle).custom_initialize(&mut particle);
            (size, tint) = (size * size_factor, tint * tint_factor);
        }
        self.evaluate_at_birth(STAGE_BORN, &mut particle, slots, drawn);
        particle.size_phase = to_short(size) << 16 | (moment.phase * 65535.0 + 0.5) as u32;
        particle.tint = pack_color(tint);
        particle
    }
}
