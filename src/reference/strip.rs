//! The twin of `strip.wgsl`.

use glam::{Vec2, Vec3, Vec4};

use super::card::Card;
use super::dress::{Dresser, pack_colors};
use super::flipbook::flip_of;
use super::math::{pack_pair, saturate, side_of, unit_or};
use super::present::Slot;
use super::rotation::rotate;
use super::strand::{Joint, Strand};
use crate::program::look::*;
use crate::program::records::MASK_LINE;

const LEAN: f32 = 0.01;

#[derive(Clone, Copy)]
struct Knot {
    position: Vec3,
    age: u32,
    turn: Vec4,
}

struct End {
    centre: Vec3,
    side: Vec3,
    color: Vec4,
    fade: f32,
}

impl Dresser<'_> {
    fn knot_at(&self, strand: &Strand, joint: Joint) -> Option<Knot> {
        let slot = match (joint, strand.parent) {
            (Joint::Offset(offset), _) => strand.slot(offset),
            (Joint::Origin, Some(parent)) => parent,
            (Joint::Origin, None) => {
                return Some(Knot { position: self.job.home, age: 0, turn: Vec4::W });
            }
        };
        let shown = self.stage.present(slot)?;
        let age = if joint == Joint::Origin { 0 } else { shown.age };
        Some(Knot {
            position: shown.position,
            age,
            turn: self.stage.present_orientation(slot, &shown),
        })
    }

    fn share_along(
        &self,
        strand: &Strand,
        joint: Joint,
        age: u32,
        [oldest, newest]: [u32; 2],
    ) -> f32 {
        if oldest > newest {
            return saturate((age as f32 - newest as f32) / (oldest - newest) as f32);
        }
        let Joint::Offset(offset) = joint else { return 0.0 };
        let litter = &self.emitter.litter;
        let count = if self.job.litter != 0 {
            (litter.count + litter.count_span).max(1)
        } else {
            strand.count
        };
        1.0 - (offset.wrapping_sub(strand.begin) % count) as f32 / (count.max(2) - 1) as f32
    }

    fn mitre(&self, normal: Vec3, [own, other]: [Vec3; 2]) -> Vec3 {
        let [a, b] = [own + other * LEAN, other + own * LEAN].map(|chord| {
            let way = unit_or(self.lens.to_view * chord, self.lens.right());
            unit_or(self.lens.cross(normal, way), side_of(way))
        });
        let cosine = a.dot(b);
        (a + if cosine < 0.0 { -b } else { b }) / (1.0 + cosine.abs())
    }

    fn end_at(&self, wearer: Slot, knot: Knot, chords: [Vec3; 2], share: f32) -> End {
        let Self { stage, lens, job, emitter } = *self;
        let (tables, stream, mote) = (stage.tables, &stage.job(wearer).stream, stage.mote(wearer));
        let now = if self.shows(LOOK_TRAIL) { stage.shown_age(wearer) } else { knot.age };
        let ago = knot.age as f32 * (job.stream.clock.unit_seconds / stream.clock.unit_seconds);
        let moment = |past| {
            mote.moment_at(
                stream,
                now.saturating_sub(if self.shows(past) { ago as u32 } else { 0 }),
            )
        };
        let mut size = tables.size_at(stream, &mote, moment(LOOK_PAST_SIZE));
        let [color, alpha] = [LOOK_PAST_COLOR, LOOK_PAST_ALPHA]
            .map(|past| tables.color_at(stream, &mote, moment(past)));
        let mut color = color.with_w(alpha.w);
        if self.shows(LOOK_TRAIL) {
            size *= tables.follow(emitter.size_curves.over_life, share);
            color *= tables.follow_ramp(emitter.color_curves.over_life, share);
        }

        let placed = self.place_in_view(knot.position, knot.turn, size);
        let side = match emitter.look.facing {
            FACING_FLAT => self.mitre(placed.axis, chords),
            FACING_UPRIGHT => placed.axis,
            FACING_FREE => lens.direction_in_view(rotate(knot.turn, Vec3::Y)),
            _ => self.mitre(lens.towards_eye(placed.centre), chords),
        };
        let pixel = self.safe_w(placed.centre, placed.radius) / self.density();
        let wide = match emitter.material.mask {
            MASK_LINE => self.hairline(),
            _ => self.at_least_a_pixel(placed.radius / pixel),
        };
        let color = (color * job.tint).max(Vec4::ZERO);
        End {
            centre: placed.centre,
            side: side * (wide.pixels * pixel),
            color,
            fade: placed.fade * wide.fade,
        }
    }

    /// The segment from a particle to the next younger one.
    pub fn join(&self, slot: Slot) -> Option<Card> {
        self.stage.age_at(slot)?;
        let strand = &Strand::of(self.stage, slot);
        let head = if self.shows(LOOK_TRAIL) { Some(strand.parent?) } else { None };
        let (own, next) = (Joint::Offset(slot.offset), strand.neighbour(slot.offset, true)?);
        let (next_slot, beyond) = match next {
            Joint::Offset(offset) => (strand.slot(offset), strand.neighbour(offset, true)),
            Joint::Origin => (slot, None),
        };
        let joints = [
            strand.neighbour(slot.offset, false).unwrap_or(own),
            own,
            next,
            beyond.unwrap_or(next),
        ];
        let [before, older, newer, after] = joints.map(|joint| self.knot_at(strand, joint));
        let [before, mut older, mut newer, after] = [before?, older?, newer?, after?];
        if next == Joint::Origin {
            newer.turn = older.turn;
        }
        let chord = Some(newer.position - older.position).filter(|&chord| chord != Vec3::ZERO)?;
        let mut previous = older.position - before.position;
        let at_end = match beyond {
            Some(_) => [chord, after.position - newer.position],
            None => [chord + previous * LEAN; 2],
        };

        let ages @ [oldest, _] = strand.ages();
        if head.is_some() && older.age > oldest {
            if newer.age >= oldest {
                return None;
            }
            let cut = (older.age - oldest) as f32 / (older.age - newer.age) as f32;
            older = Knot { position: older.position + chord * cut, age: oldest, ..older };
            previous = chord.lerp(at_end[1], cut);
        }
        let shares = [(own, older), (next, newer)]
            .map(|(joint, knot)| self.share_along(strand, joint, knot.age, ages));
        let wearer = head.unwrap_or(slot);
        let start = self.end_at(wearer, older, [chord, previous], shares[0]);
        let end = self.end_at(head.unwrap_or(next_slot), newer, at_end, shares[1]);

        let (stream, age) = (&self.stage.job(wearer).stream, self.stage.shown_age(wearer));
        let moment = self.stage.mote(wearer).moment_at(stream, age);
        let along = match self.shows(LOOK_PER_STREAM) {
            true => 1.0 - Vec2::from(shares),
            false => self.counts_along(strand, slot.offset, next),
        };
        let repeats = self.emitter.look.repeats * flip_of(&self.emitter.look, moment.identity);
        let along = along * repeats + f32::from(repeats < 0.0);
        let texture_length =
            start.centre.distance(end.centre) / (along.y - along.x).abs().max(1e-6);
        self.with_key(Card {
            a: start.centre,
            b: start.side,
            c: end.centre,
            d: if start.side.dot(end.side) < 0.0 { -end.side } else { end.side },
            colors: pack_colors([start.color, end.color]),
            fades: pack_pair(start.fade, end.fade),
            along,
            density: Vec2::new(0.5 * texture_length, 1.0) * self.density(),
            ..self.card_for(moment, age as f32 * stream.clock.unit_seconds)
        })
    }

    fn counts_along(&self, strand: &Strand, offset: u32, next: Joint) -> Vec2 {
        let count = match self.job.litter {
            0 => self.job.stream.slots.first_serial.wrapping_add(offset),
            _ => offset.wrapping_sub(strand.begin),
        } % 4096;
        let passed = match next {
            Joint::Offset(next) => (next + strand.count - offset) % strand.count,
            Joint::Origin => 1,
        };
        Vec2::new(count as f32, (count + passed) as f32)
    }
}
