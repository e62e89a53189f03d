//! A game that drives its effects: `cargo run --example ship`.
//!
//! The ship's exhaust follows its throttle, a beam joins it to a drifting rock, and a list of hits makes
//! sparks fly off that.

mod screen;

use glam::{Mat4, Quat, Vec3};
use motes::{Birth, Effect, Error, InstanceId, Scene};

const ROCK_RADIUS: f32 = 0.5;

struct Game {
    ship: InstanceId,
    rock: InstanceId,
    weapons: InstanceId,
    time: f32,
    /// How far round its circle the ship has flown, in radians.
    way: f32,
    volleys: f32,
}

impl Game {
    fn new(scene: &mut Scene) -> Result<Self, Error> {
        let [ship, rock, weapons] = ["ship", "rock", "weapons"].map(|name| {
            let file = format!("{}/examples/ship/{name}.json", env!("CARGO_MANIFEST_DIR"));
            let effect = scene.load(&Effect::open(file)?)?;
            scene.spawn(effect, [0.0; 3])
        });
        let game =
            Self { ship: ship?, rock: rock?, weapons: weapons?, time: 0.0, way: 0.0, volleys: 0.0 };
        scene.teleport(game.ship, game.ship_pose().to_cols_array())?;
        Ok(game)
    }

    fn ship_pose(&self) -> Mat4 {
        let heading = Quat::from_rotation_y(self.way);
        Mat4::from_rotation_translation(
            heading * Quat::from_rotation_x(-0.4),
            heading * Vec3::Z * 4.0,
        )
    }

    fn play(&mut self, scene: &mut Scene, seconds: f32) -> Result<(), Error> {
        self.time += seconds;
        let throttle = 0.5 - 0.5 * (self.time * 1.3).cos();
        self.way += (0.15 + 0.7 * throttle) * seconds;
        let (ship, rock) =
            (self.ship_pose(), Vec3::new(self.time.sin(), 1.0 + 0.5 * self.time.cos(), 0.0));
        scene.move_to(self.ship, ship.to_cols_array())?;
        scene.move_to(self.rock, rock.to_array())?;
        scene.set_parameter(self.ship, "throttle", throttle)?;

        let muzzle = ship.transform_point3(Vec3::X * 0.6);
        let facing = (muzzle - rock).normalize();
        scene.set_parameter(self.weapons, "muzzle", muzzle.to_array())?;
        scene.set_parameter(self.weapons, "mark", (rock + facing * ROCK_RADIUS).to_array())?;

        if self.time >= self.volleys * 0.3 {
            self.volleys += 1.0;
            let hit = |shot: u8| {
                let turn = Quat::from_axis_angle(facing, self.volleys + f32::from(shot) * 1.26);
                let normal = (facing + turn * facing.any_orthonormal_vector() * 2.0).normalize();
                Birth::from((rock + normal * ROCK_RADIUS).to_array()).normal(normal.into())
            };
            scene.emit(self.weapons, "impacts", &Vec::from_iter((0..5).map(hit)))?;
        }
        scene.update(f64::from(seconds))
    }
}

fn main() -> Result<(), winit::error::EventLoopError> {
    winit::event_loop::EventLoop::new()?.run_app(&mut screen::App::default())
}
