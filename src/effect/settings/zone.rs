//! Forces that one instance exerts on the particles of others.

use super::*;

kinds! {
    /// A force on the particles of other instances that have a `zones` force.
    pub enum Zone {
        WindZone = "wind",
        GravityZone = "gravity",
        Field = "field",
    }
}

settings! {
    /// Moving air, which acts through a particle's drag.
    pub struct WindZone {
        /// The air's velocity, in the effect's axes.
        velocity: [f64; 3] = [0.0; 3], SPEED;
        /// The air's speed away from `position`. Negative sucks in.
        outward: f64 = 0.0, SPEED;
        /// The centre, in the effect's space.
        position: [f64; 3] = [0.0; 3], DISTANCE;
        /// The force fades to nothing at this distance. Without one, it is the same everywhere.
        radius: Option<f64> = None, REACH;
        /// Multiplies the zone's force.
        strength: Value = 1.0.into(), FACTOR.per_emitter();
    }

    /// An acceleration.
    pub struct GravityZone {
        /// The acceleration, in the effect's axes.
        acceleration: [f64; 3] = [0.0; 3], ACCELERATION;
        /// The acceleration away from `position`. Negative pulls in.
        outward: f64 = 0.0, ACCELERATION;
        /// The centre, in the effect's space.
        position: [f64; 3] = [0.0; 3], DISTANCE;
        /// The force fades to nothing at this distance. Without one, it is the same everywhere.
        radius: Option<f64> = None, REACH;
        /// Multiplies the zone's force.
        strength: Value = 1.0.into(), FACTOR.per_emitter();
    }
}
