use super::*;
use crate::assets::field::{Edge, ImportOptions};

kinds! {
    /// Something that moves particles in flight.
    pub enum Force {
        Acceleration = "acceleration",
        Gravity = "gravity",
        Drag = "drag",
        Turbulence = "turbulence",
        Field = "field",
        Thrust = "thrust",
        Steer = "steer",
        Drift = "drift",
        Displace = "displace",
        Pace = "pace",
        Jitter = "jitter",
        Spiral = "spiral",
        Vortex = "vortex",
        Attract = "attract",
        Zones = "zones",
        PathForce = "path",
    }
}

settings! {
    /// An acceleration.
    pub struct Acceleration {
        /// The acceleration.
        value: Vector = Vector::default(), ACCELERATION;
        /// The axes that the vector is measured in.
        axes: Basis = Basis::World;
    }

    /// The scene's gravity: see [`Scene::set_gravity`](crate::Scene::set_gravity).
    pub struct Gravity {
        /// Multiplies the scene's gravity. Negative makes particles rise.
        scale: Value = 1.0.into(), FACTOR;
    }

    /// Air resistance: `dv/dt = -rate * (v - wind)`.
    pub struct Drag {
        /// How quickly particles take on the wind's velocity.
        rate: Value = 0.0.into(), FREQUENCY;
        /// The air's velocity, in the world's axes.
        wind: Vector = Vector::default(), SPEED;
        /// How much of the scene's wind is added to `wind`.
        scene_wind: Value = 1.0.into(), FACTOR;
    }

    /// The `zones` of all other instances in the scene.
    pub struct Zones {
        /// Multiplies the zones' forces.
        scale: Value = 1.0.into(), FACTOR;
    }

    /// An acceleration by curl noise, which has no sources or sinks. It lies in the effect's space.
    pub struct Turbulence {
        /// The root mean square of the acceleration.
        strength: Value = 1.0.into(), ACCELERATION;
        /// The width of the largest swirls.
        size: f64 = 1.0, REACH;
        /// Layers of noise, each half the size of the one before.
        octaves: u32 = 1, OCTAVES;
        /// Each octave's strength over that of the one before.
        roughness: f64 = 0.5, FRACTION;
        /// The velocity at which the pattern moves.
        scroll: [f64; 3] = [0.0; 3], SPEED;
        /// How often the pattern changes completely.
        evolve: f64 = 0.0, FREQUENCY;
        /// Picks the pattern. Emitters of one instance that share it flow together.
        seed: u32 = 0;
    }

    /// A vector field from an FGA or `.vf` file, placed in the effect's space.
    pub struct Field {
        /// The file, or the name under which [`Assets`](super::Assets) holds the field.
        file: String = String::new(), FIELD_FILE.required();
        /// How the file is read: a preset's name, or the options one by one.
        import: ImportOptions = ImportOptions::default();
        /// The acceleration is this times the field's vector.
        strength: Value = 1.0.into(), FACTOR;
        /// The fraction of the way that velocity moves to that same vector in 1/60 s.
        tightness: Value = 0.0.into(), FRACTION;
        /// What the field is at and beyond its bounds, for all axes or for each.
        edge: Axes<Edge> = Edge::Zero.into();
        /// Where the field's origin is.
        position: [f64; 3] = [0.0; 3], DISTANCE;
        /// Turns grid and vectors about X, then Y, then Z.
        rotation: [f64; 3] = [0.0; 3], ANGLE;
        /// Stretches the grid. Vectors keep their length, and a negative scale mirrors them.
        scale: Axes<f64> = 1.0.into(), FACTOR => check_invertible;
        /// Lets the host [change its vectors](crate::Scene::set_grid) while it plays.
        live: bool = false;
    }
}

fn check_invertible(scale: &Axes<f64>) -> Result<(), EffectError> {
    if scale.0.iter().any(|scale| scale.abs() < 1e-6) {
        let cause = "a field's scale must be at least 0.000001 on every axis, or as far below 0";
        return Err(EffectError::new(Problem::OutOfRange, cause));
    }
    Ok(())
}
