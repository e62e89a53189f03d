//! The twin of `view/ribbon_segment.wesl`.

use glam::{Vec2, Vec3, Vec4};

use super::build::{JobContext, pack_colors};
use super::flipbook::flip_of;
use super::present::Slot;
use super::ribbon::{Joint, Ribbon};
use crate::reference::common::rotation::rotate;
use crate::shared::*;

const NEIGHBOUR_WEIGHT: f32 = 0.01;

#[derive(Clone, Copy)]
struct RibbonPoint {
    position: Vec3,
    age: u32,
    rotation: Vec4,
}

struct SegmentEnd {
    centre: Vec3,
    side: Vec3,
    color: Vec4,
    fade: f32,
}

impl JobContext<'_> {
    fn point_at(&self, ribbon: &Ribbon, joint: Joint) -> Option<RibbonPoint> {
        let slot = match (joint, ribbon.parent) {
            (Joint::Offset(offset), _) => ribbon.slot(offset),
            (Joint::Origin, Some(parent)) => parent,
            (Joint::Origin, None) => {
                return Some(RibbonPoint { position: self.job.home, age: 0, rotation: Vec4::W });
            }
        };
        let shown = self.stage.present(slot)?;
        let age = if joint == Joint::Origin { 0 } else { shown.age };
        let rotation = self.stage.present_orientation(slot, &shown);
        Some(RibbonPoint { position: shown.position, age, rotation })
    }

    fn share_along(&self, ribbon: &Ribbon, joint: Joint, age: u32, ages: [u32; 2]) -> f32 {
        let [oldest, newest] = ages;
        if oldest > newest {
            return saturate((age as f32 - newest as f32) / (oldest - newest) as f32);
        }
        let Joint::Offset(offset) = joint else { return 0.0 };
        let max_children = || (self.params.schedule.count + self.params.schedule.count_span).max(1);
        let count = if self.job.slots_per_parent != 0 { max_children() } else { ribbon.count };
        1.0 - (offset.wrapping_sub(ribbon.begin) % count) as f32 / (count.max(2) - 1) as f32
    }

    fn mitre(&self, normal: Vec3, [own, other]: [Vec3; 2]) -> Vec3 {
        let across = |chord: Vec3| {
            let direction = normalize_or(self.view.to_view * chord, self.view.right());
            normalize_or(self.view.cross(normal, direction), side_of(direction))
        };
        let [a, b] = [own + other * NEIGHBOUR_WEIGHT, other + own * NEIGHBOUR_WEIGHT].map(across);
        let cosine = a.dot(b);
        (a + if cosine < 0.0 { -b } else { b }) / (1.0 + cosine.abs())
    }

    fn end_at(&self, owner: Slot, point: RibbonPoint, chords: [Vec3; 2], share: f32) -> SegmentEnd {
        let Self { stage, view, job, params } = *self;
        let (tables, emitter) = (stage.tables, &stage.job(owner).emitter);
        let now = if self.has(MaterialFlags::TRAIL) { stage.shown_age(owner) } else { point.age };
        let ago = point.age as f32 * (job.emitter.clock.unit_seconds / emitter.clock.unit_seconds);
        let (particle, then) = (stage.particle(owner), now.saturating_sub(ago as u32));
        let moment = |past| particle.moment_at(emitter, if self.has(past) { then } else { now });
        let mut size = tables.size_at(emitter, &particle, moment(MaterialFlags::PAST_SIZE));
        let [color, alpha] = [MaterialFlags::PAST_COLOR, MaterialFlags::PAST_ALPHA]
            .map(|past| tables.color_at(emitter, &particle, moment(past)));
        let mut color = color.with_w(alpha.w);
        if self.has(MaterialFlags::TRAIL) {
            size *= tables.follow(params.size_curves.over_life, share);
            color *= tables.follow_ramp(params.color_curves.over_life, share);
        }

        let placed = self.place_in_view(point.position, point.rotation, size);
        let side = match params.render.facing {
            FACING_FLAT => self.mitre(placed.axis, chords),
            FACING_UPRIGHT => placed.axis,
            FACING_FREE => view.direction_in_view(rotate(point.rotation, Vec3::Y)),
            _ => self.mitre(view.towards_camera(placed.centre), chords),
        };
        let pixel = self.safe_w(placed.centre, placed.radius) / self.density();
        let width = self.extent(placed.radius / pixel, params.material.mask == MASK_LINE);
        let (side, color) = (side * (width.pixels * pixel), (color * job.tint).max(Vec4::ZERO));
        SegmentEnd { centre: placed.centre, side, color, fade: placed.fade * width.fade }
    }

    /// Builds the segment from a particle to the next younger one.
    pub fn build_ribbon(&self, slot: Slot) -> Option<Primitive> {
        self.stage.age_at(slot)?;
        let ribbon = &Ribbon::of(self.stage, slot);
        let head = if self.has(MaterialFlags::TRAIL) { Some(ribbon.parent?) } else { None };
        let (own, next) = (Joint::Offset(slot.offset), ribbon.neighbour(slot.offset, true)?);
        let (next_slot, beyond) = match next {
            Joint::Offset(offset) => (ribbon.slot(offset), ribbon.neighbour(offset, true)),
            Joint::Origin => (slot, None),
        };
        let behind = ribbon.neighbour(slot.offset, false);
        let joints = [behind.unwrap_or(own), own, next, beyond.unwrap_or(next)];
        let [before, older, newer, after] = joints.map(|joint| self.point_at(ribbon, joint));
        let [before, mut older, mut newer, after] = [before?, older?, newer?, after?];
        if next == Joint::Origin {
            newer.rotation = older.rotation;
        }
        let chord = Some(newer.position - older.position).filter(|&chord| chord != Vec3::ZERO)?;
        let mut previous = older.position - before.position;
        let at_end = match beyond {
            Some(_) => [chord, after.position - newer.position],
            None => [chord + previous * NEIGHBOUR_WEIGHT; 2],
        };

        let ages @ [oldest, _] = ribbon.ages();
        if head.is_some() && older.age > oldest {
            if newer.age >= oldest {
                return None;
            }
            let cut = (older.age - oldest) as f32 / (older.age - newer.age) as f32;
            older = RibbonPoint { position: older.position + chord * cut, age: oldest, ..older };
            previous = chord.lerp(at_end[1], cut);
        }
        let shares = [(own, older), (next, newer)]
            .map(|(joint, point)| self.share_along(ribbon, joint, point.age, ages));
        let owner = head.unwrap_or(slot);
        let start = self.end_at(owner, older, [chord, previous], shares[0]);
        let end = self.end_at(head.unwrap_or(next_slot), newer, at_end, shares[1]);

        let (emitter, age) = (&self.stage.job(owner).emitter, self.stage.shown_age(owner));
        let moment = self.stage.particle(owner).moment_at(emitter, age);
        let along = match self.has(MaterialFlags::STRETCHED_TEXTURE) {
            true => 1.0 - Vec2::from(shares),
            false => self.counts_along(ribbon, slot.offset, next),
        };
        let repeats = self.params.render.repeats * flip_of(&self.params.render, moment.identity);
        let along = along * repeats + f32::from(repeats < 0.0);
        let texture_length =
            start.centre.distance(end.centre) / (along.y - along.x).abs().max(1e-6);
        self.with_key(Primitive {
            a: start.centre,
            b: start.side,
            c: end.centre,
            d: if start.side.dot(end.side) < 0.0 { -end.side } else { end.side },
            colors: pack_colors([start.color, end.color]),
            fades: pack_pair(start.fade, end.fade),
            along,
            density: Vec2::new(0.5 * texture_length, 1.0) * self.density(),
            ..self.new_primitive(moment, age as f32 * emitter.clock.unit_seconds)
        })
    }

    fn counts_along(&self, ribbon: &Ribbon, offset: u32, next: Joint) -> Vec2 {
        let count = match self.job.slots_per_parent {
            0 => self.job.emitter.slots.first_serial.wrapping_add(offset),
            _ => offset.wrapping_sub(ribbon.begin),
        } % 4096;
        let passed = match next {
            Joint::Offset(next) => (next + ribbon.count - offset) % ribbon.count,
            Joint::Origin => 1,
        };
        Vec2::new(count as f32, (count + passed) as f32)
    }
}
