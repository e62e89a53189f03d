//! How a particle is turned and moved at birth, and how it turns after.

use super::*;

settings! {
    /// How a particle is turned at birth: as the emitter is, then outward if asked, then by
    /// `angles`.
    pub struct Orientation checked by Orientation::check_angles {
        /// The angles about the particle's X, Y and Z. Their curves over life turn it in flight.
        angles: Vector = Vector::default(), ANGLE;
        /// The order of those turns, each about the axis as the turns before have left it.
        order: Order = Order::Yxz;
        /// This axis of the particle is turned to point along the shape's outward direction.
        look_outward: Option<[f64; 3]> = None => check_direction;
        /// Drops the emitter's and the instance's rotation, once the offset has been made.
        upright: bool = false;
    }
}

impl Orientation {
    /// Whether the angles change over a particle's life.
    pub(crate) fn turns(&self) -> bool {
        let usage = self.angles.usage();
        usage.over_life || usage.flicker
    }

    fn check_angles(&self) -> Result<(), EffectError> {
        if self.turns() && self.angles.usage().expressions {
            return conflict(
                "angles",
                "an expression is read at the birth, so give it or a curve over life",
            );
        }
        Ok(())
    }
}

choices! {
    /// The order of three turns.
    pub enum Order {
        /// Heading, then pitch, then roll.
        Yxz = "yxz",
        /// X, then Y, then Z.
        Xyz = "xyz",
        /// X, then Z, then Y.
        Xzy = "xzy",
        /// Y, then Z, then X.
        Yzx = "yzx",
        /// Z, then X, then Y.
        Zxy = "zxy",
        /// Z, then Y, then X.
        Zyx = "zyx",
    }
}

settings! {
    /// Moves a particle at birth, after it has been turned.
    pub struct Offset {
        /// The offset.
        value: Vector = Vector::default(), DISTANCE.at_birth();
        /// The axes that the vector is measured in. Those of the effect include the emitter's
        /// `rotation`.
        axes: Basis = Basis::Particle;
    }

    /// How a particle turns in flight, about its own axes.
    pub struct Spin {
        /// The rate at birth. Its curves over life multiply whatever the rate has become, and a
        /// flicker changes it by as much as the draw changes.
        rate: Vector = Vector::default(), TURN_RATE => check_spin_rate;
        /// The share of particles that spin the other way.
        reverse: f64 = 0.0, FRACTION;
        /// How the rate changes.
        acceleration: Vector = Vector::default(), ANGULAR_ACCELERATION;
        /// How quickly the rate dies away.
        drag: Value = 0.0.into(), FREQUENCY;
    }
}

fn check_spin_rate(rate: &Vector) -> Result<(), EffectError> {
    let (usage, cause) =
        (rate.usage(), "an expression is read at the birth, so give it or `flicker`");
    let is_both = usage.flicker && usage.expressions;
    if is_both { Err(EffectError::new(Problem::Conflict, cause)) } else { Ok(()) }
}
