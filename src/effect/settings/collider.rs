//! What particles run into, and what happens then.

use super::*;

/// What a surface does to a particle that meets it.
pub(crate) struct Response<'a> {
    pub bounce: &'a Value,
    pub friction: &'a Value,
    pub kill: bool,
}

/// Declares colliders that end in the same three settings.
macro_rules! surfaces {
    ($( $(#[doc = $doc:literal])* pub struct $name:ident $(checked by $check:path)? { $($own:tt)* } )*) => {
        $(
            settings! {
                $(#[doc = $doc])*
                pub struct $name $(checked by $check)? {
                    $($own)*
                    /// The share of the speed towards the surface that is kept.
                    bounce: Value = 0.0.into(), FRACTION;
                    /// Coulomb's coefficient: a particle rests on slopes whose tangent is no
                    /// greater.
                    friction: Value = 0.0.into(), FRICTION;
                    /// Particles die on touching it.
                    kill: bool = false;
                }
            }
        )*

        impl Collider {
            /// `None` if it is not a surface that particles strike.
            pub(crate) fn response(&self) -> Option<Response<'_>> {
                match self {
                    $(Self::$name($name { bounce, friction, kill, .. }) => {
                        Some(Response { bounce, friction, kill: *kill })
                    })*
                    _ => None,
                }
            }
        }
    };
}

kinds! {
    /// Something that particles run into. Those with a place have it in the effect's space.
    pub enum Collider {
        Plane = "plane",
        Ball = "sphere",
        Block = "box",
        Capsule = "capsule",
        Heightfield = "heightfield",
        DistanceField = "distance_field",
        ViewEdges = "view",
        DepthBuffer = "depth",
        Obstacles = "obstacles",
        Bounds = "bounds",
        Loop = "loop",
        Particles = "particles",
    }
}

surfaces! {
    /// The points where `dot(normal, point) = offset`. It is solid behind.
    pub struct Plane {
        /// Points away from the solid side.
        normal: [f64; 3] = [0.0, 1.0, 0.0] => check_direction;
        /// The plane's distance from the origin, in lengths of `normal`.
        offset: f64 = 0.0, DISTANCE;
    }

    /// A ball.
    pub struct Ball {
        /// The centre.
        position: [f64; 3] = [0.0; 3], DISTANCE;
        /// The radius.
        radius: f64 = 1.0, LENGTH;
        /// Keeps particles in, not out.
        inside: bool = false;
    }

    /// A box.
    pub struct Block {
        /// The centre.
        position: [f64; 3] = [0.0; 3], DISTANCE;
        /// The rotation about X, then Y, then Z.
        rotation: [f64; 3] = [0.0; 3], ANGLE;
        /// The full extents.
        size: Axes<f64> = 1.0.into(), LENGTH;
        /// Keeps particles in, not out.
        inside: bool = false;
    }

    /// All points within `radius` of a line.
    pub struct Capsule {
        /// One end of the line.
        from: [f64; 3] = [0.0, -0.5, 0.0], DISTANCE;
        /// The other end.
        to: [f64; 3] = [0.0, 0.5, 0.0], DISTANCE;
        /// The radius.
        radius: f64 = 0.5, LENGTH;
        /// Keeps particles in, not out.
        inside: bool = false;
    }

    /// Ground whose height a grid gives. Beyond the grid it goes on at the height of its edge.
    pub struct Heightfield {
        /// A grey image, or the name under which [`Assets`](super::Assets) holds a grid.
        file: String = String::new(), IMAGE_FILE.required();
        /// The middle of the grid at height 0.
        position: [f64; 3] = [0.0; 3], DISTANCE;
        /// The width along X, the height of white or of 1, and the depth along Z.
        size: Axes<f64> = 1.0.into(), REACH;
    }

    /// Any solid, as a signed distance field.
    pub struct DistanceField {
        /// A closed mesh, a Unity `.vf` file, or the name under which [`Assets`](super::Assets)
        /// holds a mesh or a grid.
        file: String = String::new(), SOLID_FILE.required();
        /// For a mesh: the cells along its longest side.
        resolution: u32 = 48, RESOLUTION;
        /// Where the solid's origin is.
        position: [f64; 3] = [0.0; 3], DISTANCE;
        /// The rotation about X, then Y, then Z.
        rotation: [f64; 3] = [0.0; 3], ANGLE;
        /// Scales the shape evenly.
        scale: f64 = 1.0, REACH.without_unit();
        /// Lets the host [change its distances](crate::Scene::set_grid) while it plays.
        live: bool = false;
    }

    /// The four edges of what the [camera](crate::Scene::set_camera) sees.
    pub struct ViewEdges {}

    /// The surfaces in the [camera's](crate::Scene::set_camera) depth buffer.
    pub struct DepthBuffer {
        /// How far behind a surface things are taken to be solid.
        thickness: f64 = 0.5, REACH;
    }

    /// The `obstacles` of every instance in the scene. Of their `bounce` and `friction` and those
    /// here, the greater hold, and either may `kill`.
    pub struct Obstacles {}
}

settings! {
    /// A box outside which particles die. That is no collision, and it holds for all particles.
    pub struct Bounds {
        /// The centre.
        position: [f64; 3] = [0.0; 3], DISTANCE;
        /// The full extents.
        size: Axes<f64> = 10.0.into(), LENGTH;
    }

    /// A box about the [camera](crate::Scene::set_camera), in the world's axes. What leaves it on
    /// one side comes in on the other, which makes rain without end.
    pub struct Loop {
        /// The centre, relative to the camera.
        position: [f64; 3] = [0.0; 3], DISTANCE;
        /// The full extents. Nothing loops along an axis whose extent is 0.
        size: Axes<f64> = 10.0.into(), LENGTH;
    }

    /// The other particles of the same emitter and instance, as balls of equal density. If
    /// `collision` gives them no radius, they are as large as their sprites.
    pub struct Particles {
        /// The share of the speed towards each other that is kept.
        bounce: f64 = 0.0, FRACTION;
    }
}

impl Collider {
    /// An obstacle needs a place of its own, so that other instances can run into it.
    pub(super) fn check_obstacle(&self) -> Result<(), EffectError> {
        let has_place = self.response().is_some()
            && !matches!(self, Self::ViewEdges(_) | Self::DepthBuffer(_) | Self::Obstacles(_));
        if has_place { Ok(()) } else { conflict("type", "only a solid can be an obstacle") }
    }
}

settings! {
    /// How an emitter's particles meet its colliders.
    pub struct Collision checked by Collision::check_limit {
        /// A particle's radius. At 0, its centre is what stops.
        radius: Value = 0.0.into(), LENGTH;
        /// The share of the sprite's radius that is added to `radius`.
        size_share: f64 = 0.0, SHARE_OF_SIZE;
        /// The share of particles that collide at all.
        fraction: f64 = 1.0, FRACTION;
        /// Particles further than this from the camera don't collide.
        cutoff: Option<f64> = None, LENGTH;
        /// How many times a particle may strike a collider and bounce.
        max_bounces: Option<u32> = None, BOUNCES;
        /// What a particle does at the first strike after `max_bounces`.
        then: Spent = Spent::Die;
        /// How much of the rolling that touching a surface would give becomes spin. Particles that
        /// tumble also come to lie flat on one of their sides.
        tumble: f64 = 0.0, FRACTION;
    }
}

impl Collision {
    /// The share of a sprite's width that is added to `radius` between particles.
    pub(crate) fn self_collision_share(&self) -> f64 {
        if self.radius.is_zero() && self.size_share == 0.0 { 0.5 } else { self.size_share / 2.0 }
    }

    fn check_limit(&self) -> Result<(), EffectError> {
        if self.max_bounces.is_none() && self.then != Spent::default() {
            return conflict("then", "this needs `max_bounces`");
        }
        Ok(())
    }
}

choices! {
    /// What a particle does at a collider when its bounces are used up.
    pub enum Spent {
        /// It dies there.
        Die = "die",
        /// It stops where it is, for good.
        Stick = "stick",
        /// It goes through.
        Pass = "pass",
    }
}
