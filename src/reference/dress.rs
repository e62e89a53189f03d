//! The twin of `dress.wgsl`.

use glam::{UVec4, Vec2, Vec3, Vec4};

use super::card::Card;
use super::flipbook::frame_at;
use super::math::{
    invert, pack_pair, saturate, transform_gradient, transform_point, transform_vector,
};
use super::present::Stage;
use super::rotation::rotate;
use super::sprite::key_in;
use super::value::Moment;
use crate::program::look::*;
use crate::program::records::{DrawJob, MASK_SQUARE};
use crate::program::rows::{AXES_EFFECT, AXES_PARTICLE, COLLIDER_PLANE, Emitter};
use crate::scene::lens::Lens;

/// What the kernels that make cards have at hand for one job.
pub struct Dresser<'a> {
    pub stage: &'a Stage<'a>,
    pub lens: &'a Lens,
    pub job: &'a DrawJob,
    pub emitter: &'a Emitter,
}

pub struct Placed {
    pub centre: Vec3,
    pub radius: f32,
    pub axis: Vec3,
    pub fade: f32,
    pub scale: f32,
}

/// Half an extent in pixels, and what is left of its alpha.
#[derive(Clone, Copy)]
pub struct Extent {
    pub pixels: f32,
    pub fade: f32,
}

fn ramp(line: Vec2, x: f32) -> f32 {
    saturate(line.x * x + line.y)
}

pub fn pack_colors(ends: [Vec4; 2]) -> UVec4 {
    let [[x, y], [z, w]] = ends.map(|c| [pack_pair(c.x, c.y), pack_pair(c.z, c.w.min(1.0))]);
    UVec4::new(x, y, z, w)
}

impl Dresser<'_> {
    pub fn shows(&self, looks: u32) -> bool {
        self.emitter.material.looks & looks != 0
    }

    fn onto_ground(&self, point: Vec3) -> (Vec3, Vec3) {
        let ground = &self.emitter.look.ground;
        let local = transform_point(&ground.to_local, point);
        if ground.kind == COLLIDER_PLANE {
            let normal = transform_gradient(&ground.to_local, Vec3::Y);
            return (point - normal * local.y, normal);
        }
        let (normal, height) = self.stage.tables.ground_under(ground, local);
        (point + Vec3::Y * (height - local.y), normal)
    }

    pub fn density(&self) -> f32 {
        self.lens.pixel_scale.y.abs() * self.job.resolution
    }

    pub fn safe_w(&self, centre: Vec3, radius: f32) -> f32 {
        self.lens.w_at(centre).max(self.lens.w_row.x.abs() * radius * 0.01).max(1e-12)
    }

    pub fn place_in_view(&self, mut position: Vec3, turn: Vec4, size: f32) -> Placed {
        let Self { lens, job, emitter: Emitter { look, .. }, .. } = *self;
        let mut axis = match look.axes {
            AXES_EFFECT => transform_vector(&job.pose, look.axis),
            AXES_PARTICLE => rotate(turn, look.axis),
            _ => look.axis,
        };
        let mut fade = 1.0;
        if self.shows(LOOK_GROUND | LOOK_BOUNDED) {
            let to_effect = invert(&job.pose);
            let in_effect = transform_point(&to_effect, position);
            fade = (in_effect - look.bounds).abs().cmple(look.bounds_extent).all().into();
            if self.shows(LOOK_GROUND) {
                let (point, normal) = self.onto_ground(in_effect);
                position = transform_point(&job.pose, point);
                axis = transform_gradient(&to_effect, normal);
            }
        }

        let (metre, mut centre) = (lens.metre(), lens.to_view * position + job.origin);
        let away = lens.distance_to(centre);
        fade *= ramp(look.near, away / metre) * ramp(look.far, away / metre);
        centre += lens.towards_eye(centre) * (look.towards_camera * metre);
        let scale = match self.shows(LOOK_KEEP_SIZE) && lens.is_perspective() {
            true => (1.0 - look.towards_camera * metre / away.max(1e-12)).max(0.0),
            false => 1.0,
        };
        let radius = size.max(0.0) * lens.size_scale * scale;
        let pixels = 2.0 * radius * lens.pixel_scale.y.abs() / self.safe_w(centre, radius);
        fade *= ramp(look.small, pixels) * ramp(look.large, pixels);
        Placed { centre, radius, axis: lens.direction_in_view(axis), fade, scale }
    }

    pub fn at_least_a_pixel(&self, half_pixels: f32) -> Extent {
        let wanted = half_pixels.max(0.5 * self.emitter.look.min_pixels);
        let is_solid = self.emitter.material.mask >= MASK_SQUARE && !self.shows(LOOK_TEXTURE);
        let pixels = wanted.max(if is_solid { 0.5 } else { 1.0 });
        Extent { pixels, fade: wanted / pixels }
    }

    pub fn hairline(&self) -> Extent {
        Extent { pixels: 0.5 * self.emitter.look.min_pixels.max(1.0), fade: 1.0 }
    }

    pub fn card_for(&self, moment: Moment, age: f32) -> Card {
        let Emitter { look, parameters, .. } = self.emitter;
        let value = |scalar| self.stage.tables.evaluate(scalar, moment);
        let ([tile, next], blend) = if self.shows(LOOK_FLIPBOOK) {
            frame_at(look, moment, age)
        } else {
            Default::default()
        };
        Card {
            row: self.job.stream.emitter,
            identity: moment.identity,
            age,
            tiles: tile | next << 16,
            life_and_blend: pack_pair(saturate(moment.life), blend),
            glow: pack_pair(saturate(value(look.additive)), value(look.emissive)),
            parameters: if self.shows(LOOK_CUSTOM) {
                parameters.map(value).into()
            } else {
                Vec4::ZERO
            },
            ..Card::default()
        }
    }

    /// `None` if it isn't seen.
    pub fn with_key(&self, card: Card) -> Option<Card> {
        let (lens, ball) = (self.lens, card.ball(self.job.role));
        let has_alpha =
            (card.colors.y | card.colors.w) >> 16 != 0 || self.shows(LOOK_CLIP | LOOK_CUSTOM);
        let margin = self.safe_w(ball.truncate(), ball.w) / self.density();
        let is_seen = card.fades != 0
            && has_alpha
            && ball.w < 1e18
            && lens.is_in_view(ball + Vec4::W * margin);
        let bias = self.emitter.look.sort_bias * lens.metre() * lens.forward;
        is_seen.then(|| Card { key: key_in(lens, self.job.group, ball.z - bias), ..card })
    }
}
