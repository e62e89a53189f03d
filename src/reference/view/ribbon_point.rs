//! The twin of `view/ribbon_point.wesl`.

use glam::{Vec2, Vec3, Vec4};

use super::build::JobContext;
use super::present::Slot;
use super::ribbon::{Link, Ribbon};
use crate::shared::*;

#[derive(Clone, Copy)]
pub struct RibbonPoint {
    pub position: Vec3,
    pub age: u32,
    pub rotation: Vec4,
    pub times: Vec2,
    pub time_left: u32,
}

#[derive(Clone, Copy)]
pub struct Look {
    pub size: f32,
    pub color: Vec4,
    pub times: Vec2,
}

impl Look {
    pub fn towards(self, other: Self, cut: f32) -> Self {
        Self {
            size: self.size + (other.size - self.size) * cut,
            color: self.color + (other.color - self.color) * cut,
            times: self.times + (other.times - self.times) * cut,
        }
    }
}

impl JobContext<'_> {
    fn share_along(&self, ribbon: &Ribbon, link: Link, age: u32, ages: [u32; 2]) -> f32 {
        let [oldest, newest] = ages;
        if oldest > newest {
            return (age as f32 - newest as f32) / (oldest - newest) as f32;
        }
        let Link::Offset(offset) = link else { return 0.0 };
        let max_children = || (self.params.schedule.count + self.params.schedule.count_span).max(1);
        let count = if self.job.slots_per_parent != 0 { max_children() } else { ribbon.count };
        1.0 - (offset.wrapping_sub(ribbon.begin) % count) as f32 / (count.max(2) - 1) as f32
    }

    fn age_then(&self, head: Slot, point_age: u32) -> u32 {
        let units =
            self.job.emitter.clock.unit_seconds / self.stage.job(head).emitter.clock.unit_seconds;
        self.stage.shown_age(head).saturating_sub((point_age as f32 * units) as u32)
    }

    pub fn point_at(&self, ribbon: &Ribbon, link: Link, ages: [u32; 2]) -> Option<RibbonPoint> {
        let (position, rotation) = (self.job.home, Vec4::W);
        let mut point =
            RibbonPoint { position, age: 0, rotation, times: Vec2::ZERO, time_left: NEVER };
        if let Link::Offset(offset) = link {
            let shown = self.stage.present_at(ribbon.slot(offset), ribbon.age_at(offset)?);
            let end = ribbon.point_lifespan(ribbon.slot(offset)).min(ribbon.params.longest);
            let left = end.saturating_sub(shown.age);
            let lingered = shown.age.saturating_sub(shown.particle.history.death) as f32;
            let share = lingered / (lingered + left as f32).max(1.0);
            point = RibbonPoint {
                position: shown.position,
                age: shown.age,
                rotation: self.stage.present_orientation(ribbon.slot(offset), &shown),
                times: Vec2::new(0.0, shown.moment.life),
                time_left: left + (lingered * (1.0 - (share * share) * share)) as u32,
            };
        } else if let Some(parent) = ribbon.parent {
            point.position = self.stage.present(parent)?.position;
        }
        point.times.x = self.share_along(ribbon, link, point.age, ages);
        Some(point)
    }

    pub fn with_past_life(&self, point: RibbonPoint, head: Slot) -> RibbonPoint {
        let (emitter, then) = (&self.stage.job(head).emitter, self.age_then(head, point.age));
        let life = self.stage.particle(head).moment_at(emitter, then).life;
        RibbonPoint { times: point.times.with_y(life), ..point }
    }

    pub fn laps_between(&self, ribbon: &Ribbon, older: &RibbonPoint, newer: &RibbonPoint) -> Vec3 {
        let (size, gap) = (ribbon.params.wrap_size, older.age.wrapping_sub(newer.age) as f32);
        let unexplained = newer.position - older.position - self.wrapping_velocity(ribbon) * gap;
        (unexplained / size.max(Vec3::splat(1e-9))).map(f32::round_ties_even) * size
    }

    fn wrapping_velocity(&self, ribbon: &Ribbon) -> Vec3 {
        let parent = ribbon.parent.filter(|_| ribbon.params.is_parent_wrapped != 0);
        let moved = parent.map_or(Vec3::ZERO, |parent| self.stage.particle(parent).moved);
        moved / self.job.emitter.clock.step as f32
    }

    pub fn look_of(&self, owner: Slot, point: &RibbonPoint) -> Look {
        let (stage, tables, is_trail) =
            (self.stage, self.stage.tables, self.has(MaterialFlags::TRAIL));
        let (emitter, params, particle) =
            (&stage.job(owner).emitter, stage.params(owner), stage.particle(owner));
        let [now, then] = match is_trail {
            true => [stage.shown_age(owner), self.age_then(owner, point.age)],
            false => [point.age; 2],
        };

        let RenderParams { growth_share, follows_palette, .. } = self.params.render;
        let age = if self.has(MaterialFlags::PAST_SIZE) { then } else { now };
        let sized = particle.moment_in(
            &stage.list.data,
            emitter,
            if growth_share != 0.0 { 0 } else { age },
        );
        let is_size_deferred =
            self.has(MaterialFlags::CURVED_WIDTH) && self.params.size_curves.over_life.count != 0;
        let of_life = tables.follow(params.size_curves.over_life, sized.life);
        let size = tables.size_with(
            emitter,
            &particle,
            sized,
            if is_size_deferred { 1.0 } else { of_life },
        );
        let [color, alpha] = [MaterialFlags::PAST_COLOR, MaterialFlags::PAST_ALPHA].map(|past| {
            let moment = particle.moment_in(
                &stage.list.data,
                emitter,
                if self.has(past) { then } else { now },
            );
            let is_deferred =
                self.has(MaterialFlags::CURVED_COLOR) && (self.has(past) || !is_trail);
            let ramp = tables.follow_ramp(params.color_curves.over_life, moment.life);
            tables.color_with(
                emitter,
                &particle,
                moment,
                if is_deferred { Vec4::ONE } else { ramp },
                follows_palette == 0,
            )
        });
        Look { size, color: color.with_w(alpha.w), times: point.times }
    }
}
