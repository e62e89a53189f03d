//! Where an emitter is, and what its particles follow.

use super::*;

choices! {
    /// What an emitter's `position` and `rotation` are measured from.
    pub enum Frame {
        /// The instance. A sub-emitter has the instance's axes, at the place of its event.
        Effect = "effect",
        /// The camera, with X to its right, Y up and Z backwards.
        Camera = "camera",
        /// The camera's position, with the instance's axes.
        CameraPosition = "camera_position",
        /// The parent particle, with its axes. The shape has the parent's size as its unit of
        /// length.
        Parent = "parent",
        /// The place of a collision, with Y pointing away from the surface.
        Surface = "surface",
    }
}

choices! {
    /// Whether particles go with their emitter. Gravity and wind are the world's either way.
    pub enum Space {
        /// They stay where they were born, so a moving emitter leaves a trail.
        World = "world",
        /// They move, turn and scale with it.
        Local = "local",
    }
}

settings! {
    /// Which of an emitter's movements its particles in local space go with.
    pub struct Follow {
        /// Particles move with the emitter.
        position: bool = true;
        /// Particles turn with the emitter.
        rotation: bool = true;
        /// Particles spread out and grow with the emitter's scale.
        scale: bool = true;
    }

    /// Moves a shape alone: a scale, then a rotation, then a move.
    pub struct ShapeTransform {
        /// The translation.
        position: [f64; 3] = [0.0; 3], DISTANCE;
        /// The rotation about X, then Y, then Z.
        rotation: [f64; 3] = [0.0; 3], ANGLE;
        /// The scale, for all axes or for each.
        scale: Axes<f64> = 1.0.into(), SCALE;
        /// Lets the host [move](crate::Scene::move_shape) the shape apart from the instance.
        movable: bool = false;
    }

    /// What a particle takes from its parent particle or, if it has none, from the emitter.
    pub struct Inherit {
        /// The share of the parent's or emitter's velocity that is added at birth.
        velocity: Value = 0.0.into(), FACTOR.at_birth();
        /// Multiplies `color` by the parent's at the event.
        color: bool = false;
        /// Multiplies `size` by the parent's at the event.
        size: bool = false;
        /// Goes on moving with the parent for as long as that lives.
        motion: bool = false;
        /// With `motion`: is also carried round by the parent's turning, and turns with it.
        rotation: bool = false;
        /// With `motion`: also moves away from the parent and grows as the parent grows.
        scale: bool = false;
    }
}
