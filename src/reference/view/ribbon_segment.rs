//! The twin of `view/ribbon_segment.wesl`.

use glam::{Vec2, Vec3, Vec4};

use super::build::{JobContext, pack_colors};
use super::flipbook::flip_of;
use super::present::Slot;
use super::ribbon::{Link, Ribbon};
use super::ribbon_curves::{CurveFactors, INTERPOLATED};
use super::ribbon_joint::{Joint, NEIGHBOUR_WEIGHT};
use super::ribbon_point::{Look, RibbonPoint};
use super::ribbon_texture::texture_phase;
use crate::reference::common::rotation::rotate;
use crate::shared::*;

struct SegmentEnd {
    centre: Vec3,
    side: Vec3,
    radii: Vec2,
    color: Vec4,
    fade: f32,
    curves: CurveFactors,
}

impl SegmentEnd {
    fn apply_curves(&mut self) {
        self.color = (self.color * self.curves.color).max(Vec4::ZERO);
        self.radii.y *= self.curves.width;
    }
}

impl JobContext<'_> {
    fn end_at(&self, point: &RibbonPoint, look: Look, joint: &Joint, is_start: bool) -> SegmentEnd {
        let Self { stage, view, job, params } = *self;
        let (tables, is_curved) = (stage.tables, self.has(MaterialFlags::CURVED_WIDTH));
        let (mut color, mut size, mut widest) = (look.color, look.size.max(0.0), 1.0);
        let curves = tables.curve_factors(params, look.times);
        if !self.has(MaterialFlags::CURVED_COLOR) {
            color *= tables.color_along(params, look.times.x);
        }
        if is_curved {
            widest = tables.widest_between(params, joint.start, joint.end);
        } else {
            size *= tables.width_along(params, look.times.x);
        }

        let placed = self.place_in_view(point.position, point.rotation, size * curves.width);
        let side = match params.render.facing {
            _ if self.has(MaterialFlags::TUBE) => {
                let onward = normalize_or(joint.earlier, Vec3::ZERO) * (joint.weights.x + 1e-3)
                    + normalize_or(joint.later, Vec3::ZERO) * (joint.weights.y + 1e-3);
                view.direction_in_view(normalize_or(onward, Vec3::Y))
            }
            FACING_FLAT => self.mitre(placed.axis, joint, is_start),
            FACING_UPRIGHT => placed.axis,
            FACING_FREE => view.direction_in_view(rotate(point.rotation, Vec3::Y)),
            _ => self.mitre(view.towards_camera(placed.centre), joint, is_start),
        };
        let radius = size * view.size_scale * placed.scale;
        let pixel = self.safe_w(placed.centre, placed.radius) / self.density();
        let width = self.extent(radius * widest / pixel, params.material.mask == MASK_LINE);
        let own = if is_curved { radius } else { width.pixels * width.fade * pixel };
        let (radii, color) =
            (Vec2::new(width.pixels * pixel, own), (color * job.tint).max(Vec4::ZERO));
        SegmentEnd { centre: placed.centre, side, radii, color, fade: placed.fade, curves }
    }

    /// Builds the segment that a slot draws, from a particle to the next younger one.
    pub fn build_ribbon(&self, mut slot: Slot) -> Option<Primitive> {
        let ribbon = &Ribbon::of(self.stage, slot);
        let head = if self.has(MaterialFlags::TRAIL) { Some(ribbon.parent?) } else { None };
        if head.is_some() && self.params.material.blend == BLEND_ALPHA {
            slot = ribbon.slot(ribbon.in_order_of_birth(slot.offset));
        }
        let ages = ribbon.ages(ribbon.age_at(slot.offset)?);
        let (own, next) = (Link::Offset(slot.offset), ribbon.neighbour(slot.offset, true)?);
        let (next_slot, beyond) = match next {
            Link::Offset(offset) => (ribbon.slot(offset), ribbon.neighbour(offset, true)),
            Link::Origin => (slot, None),
        };
        let (behind, is_tie) = (ribbon.neighbour(slot.offset, false), next == Link::Origin);
        let [before, older, newer, after] =
            [behind.unwrap_or(own), own, next, beyond.unwrap_or(next)].map(|link| {
                let point = self.point_at(ribbon, link, ages)?;
                Some(head.map_or(point, |head| self.with_past_life(point, head)))
            });
        let [before, mut older, mut newer, after] = [before?, older?, newer?, after?];
        if is_tie {
            newer.rotation = older.rotation;
        }

        let [previous, chord, onward] = [[&before, &older], [&older, &newer], [&newer, &after]]
            .map(|[from, to]| (to.position - from.position) - self.laps_between(ribbon, from, to));
        older.position += self.laps_between(ribbon, &older, &newer);
        let first = self.joint_at(ribbon, [&before, &older, &newer], [previous, chord], is_tie);
        let mut last = self.joint_at(
            ribbon,
            [&older, &newer, &after],
            [chord, onward],
            beyond == Some(Link::Origin),
        );
        if beyond.is_none() {
            last.earlier = chord + previous * NEIGHBOUR_WEIGHT;
        }

        let cut = |is_cut: bool, weight: f32| if is_cut { 1.0 - weight } else { 0.0 };
        let cuts = Vec2::new(
            cut(behind.is_none(), last.weights.x),
            cut(beyond.is_none() && !is_tie, first.weights.y),
        );
        let is_stub = (behind.is_none() && last.margins[0] == 0)
            || (beyond.is_none() && first.margins[1] == 0);
        if cuts.x + cuts.y >= 1.0 || is_stub || chord == Vec3::ZERO {
            return None;
        }
        let owner = head.unwrap_or(slot);
        let (old_look, new_look) =
            (self.look_of(owner, &older), self.look_of(head.unwrap_or(next_slot), &newer));
        let looks = [old_look.towards(new_look, cuts.x), new_look.towards(old_look, cuts.y)];
        let times = Vec4::from((looks[0].times, looks[1].times));
        let mut start = self.end_at(&older, looks[0], &first, true);
        let mut end = self.end_at(&newer, looks[1], &last, false);
        if start.side.dot(end.side) < 0.0 {
            end.side = -end.side;
        }
        let has_curves = self.has(MaterialFlags::CURVED_WIDTH | MaterialFlags::CURVED_COLOR);
        let is_interpolated = has_curves
            && self.stage.tables.can_interpolate(self.params, times, [start.curves, end.curves]);
        if is_interpolated {
            start.apply_curves();
            end.apply_curves();
        }

        let (emitter, age) = (&self.stage.job(owner).emitter, self.stage.shown_age(owner));
        let (particle, render) = (self.stage.particle(owner), &self.params.render);
        let moment = particle.moment_in(&self.stage.list.data, emitter, age);
        let turned = if is_tie { 1.0 - first.weights.y } else { cuts.y };
        let fades = [
            start.fade + (end.fade - start.fade) * cuts.x,
            end.fade + (start.fade - end.fade) * cuts.y,
        ];
        let width = |end: &SegmentEnd, neighbour: Option<Link>, margin| {
            let width = (end.radii.y / end.radii.x).max(1e-20).to_bits();
            f32::from_bits(width & !FULL_MARGIN | neighbour.map_or(0, |_| margin))
        };
        let mut primitive = Primitive {
            a: mix(start.centre, end.centre, cuts.x),
            b: mix(start.side, end.side, cuts.x) * start.radii.x,
            c: mix(end.centre, start.centre, cuts.y),
            d: mix(end.side, start.side, turned) * end.radii.x,
            density: Vec2::new(
                width(&start, behind, first.margins[0]),
                width(&end, beyond, last.margins[1]),
            ),
            colors: pack_colors([start.color, end.color]),
            fades: pack_pair(fades[0], fades[1]),
            ..self.new_primitive(moment, age as f32 * emitter.clock.unit_seconds)
        };
        if has_curves {
            primitive.times = if is_interpolated { Vec4::splat(INTERPOLATED) } else { times };
        }
        if self.has(MaterialFlags::CURVED_COLOR) && head.is_none() && !is_interpolated {
            let at_birth = |value| self.stage.tables.at_birth(value, moment);
            primitive.glow = pack_pair(at_birth(render.additive), at_birth(render.emissive));
        }

        let repeats = render.repeats * flip_of(render, moment.identity);
        primitive.along = (1.0 - Vec2::new(saturate(times.x), saturate(times.z))) * repeats;
        if !self.has(MaterialFlags::STRETCHED_TEXTURE) {
            let passed = match next {
                Link::Offset(next) => ((next + ribbon.count - slot.offset) % ribbon.count) as f32,
                Link::Origin => first.weights.y,
            };
            let phase = texture_phase(self.number_of(ribbon, slot.offset, particle.rank), repeats);
            primitive.along = phase + Vec2::new(cuts.x, 1.0 - cuts.y) * (passed * repeats);
        }
        primitive.along += f32::from(repeats < 0.0);
        self.with_key(primitive)
    }
}
