//! Forces and collision.

mod analytic_motion;
mod attraction;
mod bouncing;
mod camera_colliders;
mod collider_shapes;
mod custom_bounds;
mod custom_wgsl;
mod exact_arithmetic;
mod forces;
mod offsets;
mod over_life;
mod paths;
mod self_collision;
mod settling;
mod sticking;
mod turbulence;
mod vector_fields;
mod velocity;
mod zones;
