//! The twin of `birth.wgsl`.

use glam::{Mat3, UVec2, Vec3, Vec4};

use super::locate::spins_backwards;
use super::math::*;
use super::mote::Mote;
use super::origin::Origin;
use super::random::*;
use super::rotation::*;
use super::shape::tilted;
use super::store::Bound;
use super::value::Moment;
use crate::program::features::{FEATURE_CUSTOM_BIRTH, FEATURE_ELABORATE};
use crate::program::records::{Affine, Particle};
use crate::program::rows::*;

pub fn birth_tick(first: UVec2, interval: UVec2, n: u32) -> u32 {
    let whole = |halves: UVec2| u64::from(halves.y) << 32 | u64::from(halves.x);
    whole(first).wrapping_add(whole(interval).wrapping_mul(n.into())).div_ceil(1 << 32) as u32
}

fn orient(birth: &Birth, base: Vec4, outward: Vec3, own: Vec4) -> Vec4 {
    let mut turn = base;
    if birth.look != Vec3::ZERO {
        turn = compose(base, turn_between(birth.look, rotate(undo(base), outward)));
    }
    compose(turn, own)
}

fn bare_axes(Origin { pose, turn, .. }: &Origin) -> Affine {
    let turned = axes_of(*turn, 1.0, Vec3::ZERO);
    let [x, y, z] = [(pose.x, turned.x), (pose.y, turned.y), (pose.z, turned.z)]
        .map(|(axis, turned)| unit_or(axis.truncate(), turned.truncate()));
    Affine::new(Mat3::from_cols(x, y, z), Vec3::ZERO)
}

fn along_axes(
    birth: &Birth,
    origin: &Origin,
    orientation: Vec4,
    axes: u32,
    v: Vec3,
    is_scaled: bool,
) -> Vec3 {
    let turned = match axes {
        AXES_PARTICLE => rotate(orientation, v),
        AXES_EFFECT if is_scaled => {
            return transform_vector(&origin.pose, rotate(birth.rotation, v));
        }
        AXES_EFFECT => transform_vector(&bare_axes(origin), rotate(birth.rotation, v)),
        _ => v,
    };
    if is_scaled { turned * origin.scale } else { turned }
}

fn drop_at(turns: f32) -> f32 {
    let sine = circle(turns.min(0.5) * 0.5).y;
    (sine + sine) * sine
}

impl Bound<'_> {
    pub fn draw_lifetime(&self, birth: &Birth, moment: Moment, share: u32) -> u32 {
        let extra = multiply_high(birth.lifetime_span, self.tables.draw_bits(birth.life, moment));
        multiply_high((birth.lifetime + extra) << 1, share)
    }

    fn turn_of_angles(&self, birth: &Birth, moment: Moment) -> Vec4 {
        let angles = self.tables.vector_at_birth(&birth.angles, moment);
        let axes = [0, 2, 4].map(|shift| (birth.order >> shift & 3) as usize);
        axes.iter()
            .fold(NO_TURN, |turn, &axis| compose(turn, turn_about(Vec3::AXES[axis], angles[axis])))
    }

    fn spread_about(&self, launch: &Launch, axis: Vec3, fan: Vec3, moment: Moment) -> Vec3 {
        let tilt = random(moment.identity, CHANNEL_CONE_TILT);
        let turn = random(moment.identity, CHANNEL_CONE_TURN);
        let mut drop = launch.drop + launch.drop_span * tilt;
        let angles = launch.angles * self.tables.over_emitter(launch.widening, moment);
        if launch.fan != Vec3::ZERO {
            let around = circle((angles.x + (angles.y - angles.x) * tilt).min(0.5));
            let side = unit_or(outer(fan, axis), side_of(axis));
            return axis * around.x + side * if turn < 0.5 { -around.y } else { around.y };
        }
        if launch.widening.variation != 0 {
            let narrow = drop_at(angles.x);
            drop = narrow + (drop_at(angles.y) - narrow) * tilt;
        }
        align(tilted(drop, turn), axis)
    }

    fn heading_of(
        &self,
        birth: &Birth,
        origin: &Origin,
        mote: &Mote,
        outward: Vec3,
        moment: Moment,
    ) -> Vec3 {
        let launch = &birth.launch;
        let axis = match launch.aim {
            AIM_VECTOR => launch.direction,
            AIM_INWARD => -outward,
            AIM_BOTH if random(moment.identity, CHANNEL_SIDE) < 0.5 => -outward,
            _ => outward,
        };
        let is_in_effect = launch.aim < AIM_TARGET
            && launch.axes == AXES_EFFECT
            && launch.towards_camera == 0.0
            && launch.is_scaled != 0
            && !origin.is_shape_moved;
        if is_in_effect {
            return transform_vector(
                &origin.pose,
                self.spread_about(launch, axis, launch.fan, moment),
            );
        }
        let position = mote.particle.position;
        let basis = match launch.axes {
            AXES_EFFECT => bare_axes(origin),
            AXES_PARTICLE => axes_of(mote.extra.orientation, 1.0, Vec3::ZERO),
            _ => axes_of(NO_TURN, 1.0, Vec3::ZERO),
        };
        let axis = match launch.aim {
            AIM_VECTOR => transform_vector(&basis, axis),
            AIM_TARGET => origin.target_point - position,
            AIM_AWAY => position - transform_point(&origin.pose, birth.position),
            _ => transform_vector(&origin.shape_pose, axis),
        };
        let axis = unit_or(axis, Vec3::Y);
        let to_camera = unit_or(origin.camera - position, axis);
        let axis = unit_or(blend(axis, to_camera, launch.towards_camera), axis);
        let scale = if launch.is_scaled != 0 { origin.scale } else { 1.0 };
        self.spread_about(launch, axis, transform_vector(&basis, launch.fan), moment) * scale
    }

    fn first_spin(&self, emitter: &Emitter, moment: Moment) -> Vec3 {
        let spin = self.tables.vector_at_birth(&emitter.spin.rate, moment);
        if spins_backwards(emitter, moment.identity) { -spin } else { spin }
    }

    pub fn give_birth(
        &self,
        row: u32,
        origin: &Origin,
        moment: Moment,
        born: u32,
        lifetime: u32,
    ) -> Mote {
        let (tables, emitter) = (self.tables, &self.tables.emitters[row as usize]);
        let (birth, launch) = (&emitter.birth, &emitter.birth.launch);
        let mut mote =
            Mote::plain(Particle { born, lifetime, ..Particle::default() }, moment.identity);

        let spot = self.sample_shape(&birth.shape, origin.sites, moment);
        let in_effect = transform_point(&birth.shape.to_effect, spot.position);
        mote.particle.position = transform_point(&origin.shape_pose, in_effect);
        let outward = unit_or(transform_vector(&birth.shape.to_effect, spot.outward), spot.outward);

        if self.has(FEATURE_ELABORATE) {
            let own = self.turn_of_angles(birth, moment);
            let facing = unit_or(transform_vector(&origin.shape_pose, outward), Vec3::Y);
            let orientation = orient(birth, compose(origin.turn, birth.rotation), facing, own);
            let (offset, axes) = (tables.vector_at_birth(&birth.offset, moment), birth.offset_axes);
            mote.particle.position +=
                along_axes(birth, origin, orientation, axes, offset, axes != AXES_WORLD);
            mote.extra.orientation = if birth.is_upright != 0 {
                orient(birth, NO_TURN, facing, own)
            } else {
                orientation
            };
            mote.extra.spin = self.first_spin(emitter, moment);
            mote.extra.rank = moment.rank;
        }

        let speed = tables.at_birth(launch.speed, moment);
        mote.particle.velocity =
            self.heading_of(birth, origin, &mote, outward, moment) * (speed * origin.speed);
        if self.has(FEATURE_ELABORATE) {
            let added = tables.vector_at_birth(&launch.velocity, moment) * origin.speed;
            let (orientation, is_scaled) = (mote.extra.orientation, launch.is_scaled != 0);
            mote.particle.velocity +=
                along_axes(birth, origin, orientation, launch.axes, added, is_scaled);
            mote.particle.velocity += origin.velocity * tables.at_birth(launch.inherited, moment);
        }

        let (mut size, mut tint) = (origin.size, origin.tint);
        if self.has(FEATURE_CUSTOM_BIRTH) {
            let changed =
                self.initialize_customly(row, &origin.pose, origin.time, mote.particle, moment);
            (mote.particle, size, tint) =
                (changed.particle, size * changed.size, tint * changed.tint);
        }
        mote.particle.birth = to_short(size) << 16 | (moment.phase * 65535.0 + 0.5) as u32;
        mote.extra.red_green = pack_pair(tint.x, tint.y);
        mote.extra.blue_alpha = pack_pair(tint.z, tint.w);
        mote
    }
}
