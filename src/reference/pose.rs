//! The twin of `pose.wgsl`.

use glam::{Mat3, Vec2, Vec3, Vec4};

use super::card::Card;
use super::dress::{Dresser, Placed, pack_colors};
use super::facing::rolled;
use super::flipbook::flip_of;
use super::math::{from_short, saturate, to_short, transform_vector, unit_or};
use super::present::{Presence, Slot};
use super::sprite::key_in;
use super::value::{Moment, turn_of};
use crate::program::look::*;
use crate::program::records::{MASK_LINE, MASK_PIXEL};

impl Dresser<'_> {
    fn densities(&self, card: &Card, w: f32) -> Vec2 {
        let lens = self.lens;
        let pixel = (lens.scaled_pixel(card.a) / w).clamp(-lens.viewport, 2.0 * lens.viewport);
        let depth_slope = lens.pixel_shift - pixel * lens.w_row.x;
        let [x, y] =
            [card.b, card.c].map(|axis| lens.pixel_scale * axis.truncate() + depth_slope * axis.z);
        let apart = x.perp_dot(y).abs() / Vec2::new(y.length(), x.length()).max(Vec2::splat(1e-20));
        (apart * self.job.resolution).max(Vec2::splat(0.5 * w))
    }

    fn pose_rectangle(
        &self,
        mut card: Card,
        moment: Moment,
        placed: &Placed,
        axes: Mat3,
        drift: Vec3,
    ) -> Card {
        let (lens, look, mask) = (self.lens, &self.emitter.look, self.emitter.material.mask);
        let value = |scalar| self.stage.tables.evaluate(scalar, moment);
        let w = self.safe_w(placed.centre, if mask == MASK_PIXEL { 0.0 } else { placed.radius });
        let pixel = w / self.density();
        let half = Vec2::new(placed.radius, placed.radius / value(look.aspect).max(1e-6));
        let pivot = half * Vec2::new(value(look.pivot_x), value(look.pivot_y));
        let added = 0.5 * value(look.stretch).max(0.0) * drift.length() * placed.scale;
        let mut wide = if mask == MASK_PIXEL {
            self.hairline()
        } else {
            self.at_least_a_pixel(half.x / pixel)
        };
        let high =
            if mask >= MASK_LINE { self.hairline() } else { self.at_least_a_pixel(half.y / pixel) };

        let way = unit_or(drift, Vec3::ZERO);
        card.a = placed.centre
            - axes.x_axis * pivot.x
            - axes.y_axis * pivot.y
            - way * (added * look.stretch_offset);
        card.b = axes.x_axis * (wide.pixels * pixel);
        card.c = axes.y_axis * (high.pixels * pixel);
        if mask == MASK_PIXEL {
            card.a = lens.unproject((lens.scaled_pixel(card.a) / w + 1e-3).floor() + 0.5, card.a.z);
            card.b = lens.right() * (wide.pixels * w / lens.pixel_scale.x.abs());
            card.c = lens.up() * (high.pixels * pixel);
        } else if added > 0.0 {
            let reach = Vec2::new(card.b.dot(way), card.c.dot(way));
            let extent = reach.length().max(1e-20);
            card.b += way * (reach.x / extent * added);
            card.c += way * (reach.y / extent * added);
            wide.fade = (wide.fade * extent + added) / (extent + added);
        }
        card.b *= flip_of(look, moment.identity);
        card.d = axes.z_axis
            * match look.facing {
                FACING_DECAL if look.thickness > 0.0 => look.thickness * lens.size_scale,
                FACING_DECAL => placed.radius,
                _ => 1.0,
            };
        card.density = self.densities(&card, w);
        card.fades = to_short(placed.fade * wide.fade * high.fade) * 0x10001;
        card
    }

    fn pose_mesh(&self, card: Card, moment: Moment, placed: &Placed, axes: Mat3) -> Card {
        let (look, scale) = (&self.emitter.look, 2.0 * placed.radius);
        let [x, y, z] = Vec3::AXES.map(|axis| transform_vector(&self.job.pose, axis));
        let is_mirrored = look.facing == FACING_FREE && x.cross(y).dot(z) < 0.0;
        Card {
            a: placed.centre,
            b: axes.x_axis * (scale * flip_of(look, moment.identity)),
            c: axes.y_axis * scale,
            d: axes.z_axis * if is_mirrored { -scale } else { scale },
            density: Vec2::splat(placed.radius * look.texture_length * self.density()),
            along: Vec2::new(turn_of(moment.rank, look.pieces) as f32, look.thickness),
            fades: if scale > 0.0 { to_short(placed.fade) * 0x10001 } else { 0 },
            ..card
        }
    }

    fn pose_light(&self, shown: &Presence, color: Vec4) -> Option<Card> {
        let Self { lens, job, .. } = *self;
        let value = |scalar| self.stage.tables.evaluate(scalar, shown.moment);
        let look = &self.emitter.look;
        let a = lens.to_view * shown.position + job.origin;
        let b = color.truncate() * (saturate(color.w) * value(look.light_intensity).max(0.0));
        let metres = value(look.light_radius)
            * from_short(shown.mote.particle.birth >> 16)
            * job.stream.scale;
        let radius = metres * lens.metre();
        let weight = b.max_element() * radius * radius / (radius * radius + a.length_squared());
        let is_seen = b.max_element() > 0.0 && radius > 1e-12 && lens.is_in_view(a.extend(radius));
        let key = key_in(lens, job.group, weight * lens.forward);
        is_seen.then(|| Card { a, b, c: Vec3::X * metres, key, ..Card::default() })
    }

    pub fn pose(&self, slot: Slot) -> Option<Card> {
        let shown = self.stage.present(slot)?;
        let color = self.stage.present_color(slot, &shown).max(Vec4::ZERO);
        if self.job.role == ROLE_LIGHT {
            return self.pose_light(&shown, color);
        }
        let turn = self.stage.present_orientation(slot, &shown);
        let placed = self.place_in_view(shown.position, turn, shown.size);
        let velocity = self.lens.to_view * shown.velocity;

        let (mut axes, mut drift) = (self.face(&placed, velocity, turn), Vec3::ZERO);
        if self.shows(LOOK_ALIGNED) {
            drift = self.drift_within(axes.z_axis, placed.centre, velocity);
            let way = unit_or(drift, axes.x_axis);
            axes = rolled(axes, Vec2::new(way.dot(axes.x_axis), way.dot(axes.y_axis)));
        }
        axes = self.turned(axes, if self.emitter.look.turns != 0 { turn } else { Vec4::W });

        let age = shown.age as f32 * self.job.stream.clock.unit_seconds;
        let card = Card { colors: pack_colors([color; 2]), ..self.card_for(shown.moment, age) };
        self.with_key(match self.job.role {
            ROLE_MESH => self.pose_mesh(card, shown.moment, &placed, axes),
            _ => self.pose_rectangle(card, shown.moment, &placed, axes, drift),
        })
    }
}
