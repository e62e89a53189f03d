//! The twin of `collide.wgsl`.

use glam::Vec3;

use super::coast::{coast_for, flight};
use super::locate::Leg;
use super::math::*;
use super::mote::{Mote, pack_normal};
use super::probe::probe_solid;
use super::random::{CHANNEL_COLLIDES, random};
use super::rotation::*;
use super::store::Context;
use super::sweep::{Contact, Path, skin_at};
use super::value::Moment;
use crate::program::records::{Coast, Extra};
use crate::program::rows::*;

const MOST_CONTACTS: u32 = 6;

struct Reaction {
    bounce: f32,
    friction: f32,
    kills: bool,
}

fn deflect(velocity: Vec3, contact: &Contact, bounce: f32, friction: f32) -> Vec3 {
    let relative = velocity - contact.velocity;
    let closing = -inner(relative, contact.normal);
    if closing <= 0.0 {
        return velocity;
    }
    let sliding = relative + contact.normal * closing;
    let rebound = closing * bounce;
    let kept =
        (1.0 - (friction * (closing + rebound)) * (1.0 / magnitude(sliding).max(1e-20))).max(0.0);
    contact.velocity + sliding * kept + contact.normal * rebound
}

#[derive(Clone, Copy, Default)]
struct Support {
    normal: Vec3,
    friction: f32,
}

fn is_wedged(v: Vec3, contact: &Contact, support: Vec3) -> bool {
    inner(v - contact.velocity, support) < 0.0 && inner(contact.normal, support) < 0.999
}

fn along_crease(v: Vec3, contact: &Contact, support: Vec3) -> Vec3 {
    let crease = unit_or(outer(contact.normal, support), Vec3::ZERO);
    contact.velocity + crease * inner(v - contact.velocity, crease)
}

fn rest_on(path: &mut Path, applied: Vec3, contact: &Contact, friction: f32, lies_on: Support) {
    let support = lies_on.normal;
    if is_wedged(path.velocity, contact, support) {
        path.velocity = along_crease(path.velocity, contact, support);
    }
    if path.seconds > 1e-7 {
        let decay = decay_over(path.pull.drag * path.seconds);
        let unhindered = |velocity| flight(velocity, applied, decay, path.seconds).velocity;
        let mut allowed = deflect(unhindered(path.velocity), contact, 0.0, friction);
        if is_wedged(allowed, contact, support) {
            path.velocity = along_crease(path.velocity, contact, support);
            let other = Contact { normal: support, ..*contact };
            let supported = deflect(unhindered(path.velocity), &other, 0.0, lies_on.friction);
            allowed = along_crease(deflect(supported, contact, 0.0, friction), contact, support);
        }
        path.pull.acceleration =
            (allowed - path.velocity * decay.kept) * (1.0 / (path.seconds * decay.first));
    }
}

fn after_lift(velocity: Vec3, contact: &Contact, weight: f32) -> Vec3 {
    if !(contact.time > 0.0 && contact.gap < 0.0 && weight > 0.0) {
        return velocity;
    }
    let (work, relative) = (-contact.gap * weight, velocity - contact.velocity);
    let paid = (work + work) * (1.0 / inner(relative, relative).max(1e-20));
    contact.velocity + relative * (1.0 - paid).max(0.0).sqrt()
}

fn tumble(
    extra: &mut Extra,
    path: &Path,
    contact: &Contact,
    size: f32,
    share: f32,
    is_resting: bool,
) {
    let girth = size.max(path.radius + path.radius) * std::f32::consts::PI + 1e-9;
    let rolling = outer(contact.normal, path.velocity - contact.velocity) * (1.0 / girth);
    let own_rolling = rotate(undo(extra.orientation), rolling);
    extra.spin =
        if is_resting { own_rolling * share } else { blend(extra.spin, own_rolling, share) };
    if is_resting && magnitude(rolling) < 0.5 {
        let up = rotate(undo(extra.orientation), contact.normal);
        let side = probe_solid(up, Vec3::splat(2.0), 0.0).normal;
        let tipping = blend_turns(NO_TURN, turn_between(side, up), (path.seconds * 15.0).min(1.0));
        extra.orientation = unit_turn(compose(extra.orientation, tipping));
    }
}

fn pressing_on(contact: &Contact, pull: Coast, velocity: Vec3, step_seconds: f32) -> f32 {
    inner(velocity - coast_for(pull, velocity, step_seconds).velocity, contact.normal)
}

impl Leg {
    /// The age so many age units into it. That is after its start, so that it falls in this step.
    pub fn age_after(self, units: f32) -> u32 {
        (self.start + ((units + 0.5) as u32).max(1)).min(self.end)
    }
}

impl Context<'_> {
    pub fn collides(&self, mote: &Mote) -> bool {
        let (collision, to_camera) =
            (&self.emitter.collision, self.job.camera - mote.particle.position);
        random(mote.identity, CHANNEL_COLLIDES) < collision.fraction
            && inner(to_camera, to_camera) <= collision.cutoff_squared
    }

    pub fn radius_of(&self, mote: &Mote, moment: Moment, share: f32) -> f32 {
        let given = self.tables.evaluate(self.emitter.collision.radius, moment);
        let own = (given * from_short(mote.particle.birth >> 16)) * self.stream.scale;
        own + self.tables.size_at(self.stream, mote, moment) * share
    }

    fn react(&self, response: &Response, moment: Moment) -> Reaction {
        Reaction {
            bounce: self.tables.evaluate(response.bounce, moment).min(1.0),
            friction: self.tables.evaluate(response.friction, moment),
            kills: response.kills != 0,
        }
    }

    fn reaction_to(&self, contact: &Contact, moment: Moment) -> Reaction {
        let collider = &self.tables.emitters[contact.row as usize].colliders[contact.index];
        let surface = self.react(&collider.response, moment);
        if contact.row == self.stream.emitter {
            return surface;
        }
        let own = self.react(&self.emitter.collision.obstacles, moment);
        Reaction {
            bounce: surface.bounce.max(own.bounce),
            friction: surface.friction.max(own.friction),
            kills: surface.kills || own.kills,
        }
    }

    pub fn fly_among_colliders(&self, mote: &mut Mote, whole: Path, leg: Leg, moment: Moment) {
        let (collision, step_seconds) = (&self.emitter.collision, self.step_seconds());
        let (mut path, mut support) = (whole, Support::default());

        for _ in 0..MOST_CONTACTS {
            let is_spent = mote.impacts() >= collision.max_bounces;
            let passes = is_spent && collision.spent == SPENT_PASS;
            let contact = if passes { None } else { self.first_contact(&path) };
            let time = contact.map_or(path.seconds, |contact| contact.time);
            let flown = path.along(time);
            (path.position, path.velocity) = (path.position + flown.moved, flown.velocity);
            (path.elapsed, path.seconds) = (path.elapsed + time, path.seconds - time);
            let Some(contact) = contact.filter(|contact| !contact.is_cut_short) else { break };
            path.position -= contact.normal * contact.gap.min(0.0);
            let drifting = (-inner(path.drift, contact.normal)).max(0.0);
            path.drift += contact.normal * drifting;

            let reaction = self.reaction_to(&contact, moment);
            let closing = -inner(path.velocity - contact.velocity, contact.normal);
            let arriving = closing + if contact.time > 0.0 { drifting } else { 0.0 };
            let unnoticed = (skin_at(path.position) * (1.0 / step_seconds)).max(5e-4);
            let gentle =
                pressing_on(&contact, whole.pull, path.velocity, step_seconds).max(unnoticed);
            let is_impact = reaction.kills || is_spent || arriving > gentle + gentle;
            let held = pressing_on(&contact, whole.pull, contact.velocity, step_seconds);
            let bounce = if is_impact && closing > held + held { reaction.bounce } else { 0.0 };
            path.velocity = deflect(path.velocity, &contact, bounce, reaction.friction);
            path.velocity = after_lift(path.velocity, &contact, held * (1.0 / step_seconds));
            if collision.tumble > 0.0 {
                let size = self.tables.size_at(self.stream, mote, moment);
                tumble(&mut mote.extra, &path, &contact, size, collision.tumble, !is_impact);
            }
            if !is_impact {
                rest_on(&mut path, whole.pull.acceleration, &contact, reaction.friction, support);
                support = Support { normal: contact.normal, friction: reaction.friction };
                continue;
            }

            (path.pull, support) = (whole.pull, Support::default());
            let age = leg
                .age_after((whole.seconds - path.seconds) * (1.0 / self.stream.clock.unit_seconds));
            if is_spent && collision.spent == SPENT_STICK {
                path.velocity = Vec3::ZERO;
            }
            let count = if mote.impacts() == 0xffff { 0x8000 } else { mote.impacts() + 1 };
            let history = &mut mote.history;
            (history.impact, history.impact_age) = (path.position, age);
            (history.rebound, history.normal) = (path.velocity, pack_normal(contact.normal));
            history.shrink_impacts = history.shrink_impacts & !0xffff | count;
            if reaction.kills || (is_spent && collision.spent == SPENT_DIE) {
                history.death = age;
            }
            if reaction.kills || is_spent {
                break;
            }
        }
        mote.particle.moved = path.position - mote.particle.position;
        (mote.particle.position, mote.particle.velocity) = (path.position, path.velocity);
    }
}
