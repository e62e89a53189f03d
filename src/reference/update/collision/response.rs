//! The twin of `update/collision/response.wesl`.

use glam::Vec3;

use super::sweep::{Contact, Path};
use super::{escape::Exit, probe::probe_solid};
use crate::reference::common::{analytic::*, interpolate::Leg, rotation::*, value::Moment};
use crate::reference::update::job::{Job, step_seconds};
use crate::shared::*;

pub struct Landing {
    pub drift: Vec3,
    pub has_touched: bool,
    pub is_final: bool,
}

struct Reaction {
    bounce: f32,
    friction: f32,
    kills: bool,
}

fn deflect(velocity: Vec3, contact: &Contact, bounce: f32, friction: f32) -> Vec3 {
    let relative = velocity - contact.velocity;
    let closing = -dot(relative, contact.normal);
    if closing <= 0.0 {
        return velocity;
    }
    let sliding = relative + contact.normal * closing;
    let rebound = closing * bounce;
    let lost = (friction * (closing + rebound)) * (1.0 / magnitude(sliding).max(1e-20));
    contact.velocity + sliding * (1.0 - lost).max(0.0) + contact.normal * rebound
}

#[derive(Clone, Copy, Default)]
struct Support {
    normal: Vec3,
    friction: f32,
}

fn is_wedged(v: Vec3, contact: &Contact, support: Vec3) -> bool {
    dot(v - contact.velocity, support) < 0.0 && dot(contact.normal, support) < 0.999
}

fn along_crease(v: Vec3, contact: &Contact, support: Vec3) -> Vec3 {
    let crease = normalize_or(cross(contact.normal, support), Vec3::ZERO);
    contact.velocity + crease * dot(v - contact.velocity, crease)
}

fn rest_on(path: &mut Path, applied: Vec3, contact: &Contact, friction: f32, lies_on: Support) {
    let support = lies_on.normal;
    if is_wedged(path.velocity, contact, support) {
        path.velocity = along_crease(path.velocity, contact, support);
    }
    if path.seconds > 1e-7 {
        let decay = decay_over(path.force.drag * path.seconds);
        let unhindered = |velocity| flight(velocity, applied, decay, path.seconds).velocity;
        let mut allowed = deflect(unhindered(path.velocity), contact, 0.0, friction);
        if is_wedged(allowed, contact, support) {
            path.velocity = along_crease(path.velocity, contact, support);
            let other = Contact { normal: support, ..*contact };
            let supported = deflect(unhindered(path.velocity), &other, 0.0, lies_on.friction);
            allowed = along_crease(deflect(supported, contact, 0.0, friction), contact, support);
        }
        let gained = allowed - path.velocity * decay.kept;
        path.force.acceleration = gained * (1.0 / (path.seconds * decay.first));
    }
}

fn after_lift(velocity: Vec3, contact: &Contact, weight: f32) -> Vec3 {
    if !(contact.time > 0.0 && contact.gap < 0.0 && weight > 0.0) {
        return velocity;
    }
    let (work, relative) = (-contact.gap * weight, velocity - contact.velocity);
    let paid = (work + work) * (1.0 / dot(relative, relative).max(1e-20));
    contact.velocity + relative * (1.0 - paid).max(0.0).sqrt()
}

impl ParticleState {
    fn tumble(&mut self, path: &Path, contact: &Contact, size: f32, share: f32, is_resting: bool) {
        let circumference = size.max(path.radius + path.radius) * std::f32::consts::PI + 1e-9;
        let rolling =
            cross(contact.normal, path.velocity - contact.velocity) * (1.0 / circumference);
        let own_rolling = rotate(conjugate(self.orientation), rolling);
        self.spin =
            if is_resting { own_rolling * share } else { mix(self.spin, own_rolling, share) };
        if is_resting && magnitude(rolling) < 0.5 {
            let up = rotate(conjugate(self.orientation), contact.normal);
            let side = probe_solid(up, Vec3::splat(2.0), 0.0).normal;
            let progress = (path.seconds * 15.0).min(1.0);
            let tipping = nlerp(NO_ROTATION, rotation_between(side, up), progress);
            self.roll = add_roll(self.roll, twist_of(tipping));
            self.orientation = normalize_rotation(compose(self.orientation, tipping));
        }
    }
}

fn pressing_on(contact: &Contact, force: LinearForce, velocity: Vec3, step_seconds: f32) -> f32 {
    dot(velocity - analytic_flight(force, velocity, step_seconds).velocity, contact.normal)
}

impl Leg {
    /// The age `units` into the leg. It is always after the start, so that it falls in this step.
    pub fn age_after(self, units: f32) -> u32 {
        (self.start + ((units + 0.5) as u32).max(1)).min(self.end)
    }
}

impl Job<'_> {
    pub fn collides(&self, particle: &ParticleState) -> bool {
        let (collision, to_camera) = (&self.params.collision, self.job.camera - particle.position);
        random(particle.identity, CHANNEL_COLLIDES) < collision.fraction
            && dot(to_camera, to_camera) <= collision.cutoff_squared
    }

    pub fn radius_of(&self, particle: &ParticleState, moment: Moment, share: f32) -> f32 {
        let given = self.tables.evaluate(self.params.collision.radius, moment);
        let own = (given * from_short(particle.size_phase >> 16)) * self.emitter.scale;
        own + self.tables.size_at(self.emitter, particle, moment) * share
    }

    fn react(&self, response: &Response, moment: Moment) -> Reaction {
        let bounce = self.tables.evaluate(response.bounce, moment).min(1.0);
        let friction = self.tables.evaluate(response.friction, moment);
        Reaction { bounce, friction, kills: response.kills != 0 }
    }

    fn reaction_to(&self, contact: &Contact, moment: Moment) -> Reaction {
        let collider = &self.tables.emitter_params[contact.row as usize].colliders[contact.index];
        let surface = self.react(&collider.response, moment);
        if contact.row == self.emitter.row {
            return surface;
        }
        let own = self.react(&self.params.collision.obstacles, moment);
        let bounce = surface.bounce.max(own.bounce);
        let friction = surface.friction.max(own.friction);
        Reaction { bounce, friction, kills: surface.kills || own.kills }
    }

    pub fn fly_among_colliders(
        &self,
        particle: &mut ParticleState,
        whole: Path,
        leg: Leg,
        moment: Moment,
        impacts: &mut Vec<Impact>,
    ) -> Landing {
        let (collision, step_seconds) = (&self.params.collision, step_seconds(self.emitter));
        let (mut path, mut support) = (whole, Support::default());
        let mut start = path.position;
        let (mut has_touched, mut has_turned, mut is_final) = (false, false, false);

        for round in 0..MAX_CONTACTS {
            let is_spent = particle.history.impacts >= collision.max_bounces;
            let passes = is_spent && collision.spent == SPENT_PASS;
            let contact = if passes { None } else { self.first_contact(&path) };
            let time = contact.map_or(path.seconds, |contact| contact.time);
            let flown = path.flight_along(time);
            (path.position, path.velocity) = (path.position + flown.moved, flown.velocity);
            (path.elapsed, path.seconds) = (path.elapsed + time, path.seconds - time);
            let Some(mut contact) = contact.filter(|contact| !contact.is_cut_short) else { break };
            has_touched = true;
            let position = path.position - contact.normal * contact.gap.min(0.0);
            let mut exit = Exit { position, normal: contact.normal };
            let is_sunk = contact.time == 0.0 && contact.gap < -2.0 * skin_at(path.position);
            if is_sunk && round == if leg.start == 0 { 0 } else { MAX_CONTACTS / 2 } {
                exit = self.find_exit(&path, exit);
                start += exit.position - path.position;
            }
            (path.position, contact.normal) = (exit.position, exit.normal);
            let incoming = path.velocity + path.drift - contact.velocity;
            let onward = analytic_flight(path.force, path.velocity, path.seconds * 0.5).velocity;
            let [now, later] =
                [path.velocity, onward].map(|v| dot(v - contact.velocity, contact.normal));
            let drifting = (-dot(path.drift, contact.normal) - now.min(later).max(0.0)).max(0.0);
            path.drift += contact.normal * drifting;

            let reaction = self.reaction_to(&contact, moment);
            let closing = -dot(path.velocity - contact.velocity, contact.normal);
            let arriving = closing.max(0.0) + if contact.time > 0.0 { drifting } else { 0.0 };
            let rounding = (skin_at(path.position) * (1.0 / step_seconds)).max(5e-4);
            let pressing = |velocity| pressing_on(&contact, whole.force, velocity, step_seconds);
            let rest_speed = pressing(path.velocity).max(rounding);
            let is_impact = reaction.kills || is_spent || arriving > rest_speed + rest_speed;
            let held = pressing(contact.velocity);
            let bounce = if is_impact && closing > held + held { reaction.bounce } else { 0.0 };
            path.velocity = deflect(path.velocity, &contact, bounce, reaction.friction);
            path.velocity = after_lift(path.velocity, &contact, held * (1.0 / step_seconds));
            if collision.tumble > 0.0 {
                let size = self.tables.size_at(self.emitter, particle, moment);
                particle.tumble(&path, &contact, size, collision.tumble, !is_impact);
            }
            if !is_impact {
                rest_on(&mut path, whole.force.acceleration, &contact, reaction.friction, support);
                support = Support { normal: contact.normal, friction: reaction.friction };
                has_turned |= contact.time > 0.0;
                continue;
            }

            (path.force, support) = (whole.force, Support::default());
            let units = (whole.seconds - path.seconds) * (1.0 / self.emitter.clock.unit_seconds);
            let age = leg.age_after(units);
            let seconds = (age - leg.start).max(1) as f32 * self.emitter.clock.unit_seconds;
            let bend = particle.velocities.start - (path.position - start) * (1.0 / seconds);
            particle.history.bend = pack_vector(if has_turned { Vec3::ZERO } else { bend });
            has_turned = true;
            let sticks = is_spent && collision.spent == SPENT_STICK;
            particle.heading = normalize_or(incoming, particle.heading);
            let rebound = if sticks { contact.velocity } else { path.velocity + path.drift };
            let normal = pack_normal(contact.normal);
            particle.impact = Impact { position: path.position, age, rebound, normal };
            particle.history.impacts += 1;
            impacts.push(particle.impact);
            if reaction.kills || (is_spent && collision.spent == SPENT_DIE) {
                particle.history.death = age;
            } else if sticks {
                path.position += contact.velocity * path.seconds;
                particle.attachment = self.attachment_at(path.position, contact.owner);
            }
            is_final = reaction.kills || is_spent;
            if is_final {
                break;
            }
        }
        particle.moved = path.position - start;
        (particle.position, particle.velocity) = (path.position, path.velocity);
        Landing { drift: path.drift, has_touched, is_final }
    }
}
