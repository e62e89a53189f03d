//! Forces that go by a particle's own course, or that move it without changing its velocity.

use super::*;

settings! {
    /// An acceleration along the direction of travel.
    pub struct Thrust {
        /// The acceleration. Negative brakes, down to a standstill.
        value: Value = 0.0.into(), ACCELERATION;
    }

    /// Turns the velocity towards one of the particle's own axes, and keeps its speed.
    pub struct Steer {
        /// The particle's forward direction.
        axis: [f64; 3] = [0.0, 1.0, 0.0] => check_direction;
        /// How quickly the velocity follows. By default, at once.
        rate: Value = 1e6.into(), FREQUENCY;
    }

    /// A velocity on top of the particle's own, such as the rise of smoke. Drag doesn't slow it.
    pub struct Drift {
        /// The added velocity.
        velocity: Vector = Vector::default(), SPEED;
        /// The axes that the vector is measured in.
        axes: Basis = Basis::World;
    }

    /// Holds a particle at an offset from its course. Give it curves over life.
    pub struct Displace {
        /// The offset.
        offset: Vector = Vector::default(), DISTANCE;
        /// The axes that the vector is measured in.
        axes: Basis = Basis::World;
    }

    /// Speed over life: multiplies how far a particle's velocity takes it.
    pub struct Pace {
        /// Multiplies the distance travelled: 0.5 is half as far.
        factor: Value = 1.0.into(), FACTOR;
    }

    /// Each particle wanders about its course, smoothly and in its own way.
    pub struct Jitter {
        /// The greatest offset along each axis.
        distance: Value = 0.1.into(), LENGTH;
        /// How often a particle heads for a new place.
        rate: Value = 10.0.into(), WOBBLE_RATE;
    }

    /// Each particle circles about its direction of travel.
    pub struct Spiral {
        /// The circle's radius.
        radius: Value = 0.1.into(), LENGTH;
        /// How fast particles circle. Positive makes a right-handed screw.
        rate: Value = 360.0.into(), TURN_RATE;
    }

    /// An acceleration about an axis in the effect's space.
    pub struct Vortex {
        /// A point on the axis.
        position: [f64; 3] | position_expression = [0.0; 3], DISTANCE;
        /// The axis's direction.
        axis: [f64; 3] = [0.0, 1.0, 0.0] => check_direction;
        /// The acceleration around the axis: anticlockwise, seen from where the axis points.
        strength: Value = 1.0.into(), ACCELERATION;
        /// The acceleration towards the axis.
        pull: Value = 0.0.into(), ACCELERATION;
        /// The acceleration along the axis.
        lift: Value = 0.0.into(), ACCELERATION;
        /// The force fades to nothing at this distance from the axis. Without one, it is the same
        /// everywhere.
        radius: Option<f64> = None, REACH;
    }

    /// Draws particles to a goal, or to a distance from it.
    pub struct Attract checked by Attract::check_goal {
        /// The goal.
        to: Goal = Goal::Point;
        /// The point, or one end of the line, in the effect's space.
        position: [f64; 3] | position_expression = [0.0; 3], DISTANCE;
        /// The other end of the line.
        end: Option<[f64; 3]> = None, DISTANCE;
        /// An acceleration towards the goal. Negative repels.
        strength: Value = 0.0.into(), ACCELERATION;
        /// A speed towards the goal, on top of the particle's own velocity.
        speed: Value = 0.0.into(), SPEED;
        /// Raises that speed so that each particle gets there as its lifetime ends, at the latest.
        arrive: bool = false;
        /// The distance from the goal at which a particle has arrived.
        radius: f64 = 0.0, LENGTH;
        /// Carries particles round the goal.
        orbit: Value = 0.0.into(), TURN_RATE;
        /// The orbit's axis, in the effect's space. A line is its own axis.
        axis: [f64; 3] = [0.0, 1.0, 0.0] => check_direction;
        /// Particles shrink to nothing over this last part of the way.
        shrink: f64 = 0.0, LENGTH;
        /// Particles die on arrival.
        kill: bool = false;
    }
}

impl Attract {
    fn check_goal(&self) -> Result<(), EffectError> {
        let has_position = matches!(self.to, Goal::Point | Goal::Line);
        if (self.to == Goal::Line) != self.end.is_some() {
            conflict("end", "a line needs an `end`, and nothing else has one")
        } else if self.end == Some(self.position) {
            conflict("end", "the line's ends are the same point")
        } else if self.end.is_some() && self.position_expression.is_some() {
            conflict("position", "the ends of a line can't be expressions")
        } else if !has_position && (self.position != [0.0; 3] || self.position_expression.is_some())
        {
            conflict("position", "only a `point` or a `line` has a position")
        } else {
            Ok(())
        }
    }
}

choices! {
    /// What particles are drawn to.
    pub enum Goal {
        /// The force's `position`.
        Point = "point",
        /// The nearest point between the force's `position` and `end`.
        Line = "line",
        /// The emitter's `position`, wherever that is now.
        Emitter = "emitter",
        /// The instance's [target](crate::Controls::target).
        Target = "target",
    }
}
