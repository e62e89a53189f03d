use super::Axes;
use super::limits::{FRACTION, LENGTH};

kinds! {
    /// A volume that births fill evenly. Each also says which way is outward.
    pub enum Shape {
        /// One point.
        Point = "point",
        /// A ball.
        Sphere = "sphere",
        /// A box.
        Cuboid = "box",
        /// A cylinder about Y.
        Cylinder = "cylinder",
        /// A flat circle about Y.
        Disc = "disc",
    }
}

settings! {
    /// One point. Outward is any direction, at random.
    pub struct Point {}
}

settings! {
    /// A ball. Outward is away from its centre.
    pub struct Sphere {
        /// The outer radius.
        radius: f64 = 1.0, LENGTH;
        /// The inner radius over the outer: 1 leaves only the surface.
        hollow: f64 = 0.0, FRACTION;
    }
}

settings! {
    /// A box. Outward is away from its centre.
    pub struct Cuboid {
        /// The full extents.
        size: Axes<f64> = 1.0.into(), LENGTH;
        /// The size of the empty box inside, over the whole size.
        hollow: f64 = 0.0, FRACTION;
    }
}

settings! {
    /// A cylinder about Y. Outward is away from its axis.
    pub struct Cylinder {
        /// The outer radius.
        radius: f64 = 1.0, LENGTH;
        /// The full height.
        height: f64 = 1.0, LENGTH;
        /// The inner radius over the outer: 1 leaves only the wall.
        hollow: f64 = 0.0, FRACTION;
    }
}

settings! {
    /// A circle about Y. Outward is away from its axis.
    pub struct Disc {
        /// The outer radius.
        radius: f64 = 1.0, LENGTH;
        /// The thickness.
        height: f64 = 0.0, LENGTH;
        /// The inner radius over the outer: 1 leaves only the rim.
        hollow: f64 = 0.0, FRACTION;
    }
}
