//! The workloads: which effect, and where its instances stand.

use std::path::PathBuf;

use bevy::math::{Vec2, Vec3};
use bevy_hanabi::EffectAsset;
use clap::Subcommand;

use crate::effects;

#[derive(Subcommand)]
pub enum Workload {
    /// A camera and nothing else: the cost of a Bevy frame, to subtract from the others
    Empty,
    /// One large fountain
    Fountain { particles: u32 },
    /// A fountain that is pulled towards a point
    Orbit { particles: u32 },
    /// Large puffs with the texture in an 8-bit PNG
    Smoke { particles: u32, texture: PathBuf },
    /// Many puffs of 100 particles
    Crowd { instances: u32 },
    /// Ribbons of 100 points, each an instance of its own
    Ribbons { ribbons: u32 },
    /// The same ribbons, all in one instance
    RibbonsInOne { ribbons: u32 },
    /// An effect file on bevy_motes, at the origin or on the crowd's grid
    Motes { effect: PathBuf, instances: Option<u32> },
}

pub struct Scene {
    pub effect: EffectAsset,
    pub positions: Vec<Vec3>,
    pub texture: Option<PathBuf>,
}

/// Rows of equally spaced places in the plane z = 0.
pub struct Grid {
    pub origin: Vec2,
    pub spacing: Vec2,
    pub columns: u32,
}

/// The grid of `motes bench --instances`.
const GRID: Grid =
    Grid { origin: Vec2::new(-19.5, -10.8), spacing: Vec2::new(1.0, 0.9), columns: 40 };
const FOUNTAIN_POSITION: Vec3 = Vec3::new(0.0, 7.0, 0.0);

impl Workload {
    pub fn scene(self) -> Option<Scene> {
        let mut texture = None;
        let (effect, positions) = match self {
            Self::Empty | Self::Motes { .. } => return None,
            Self::Fountain { particles } => (effects::fountain(particles), vec![FOUNTAIN_POSITION]),
            Self::Orbit { particles } => (effects::orbit(particles), vec![Vec3::ZERO]),
            Self::Smoke { particles, texture: path } => {
                texture = Some(path);
                (effects::smoke(particles), vec![Vec3::ZERO])
            }
            Self::Crowd { instances } => (effects::puff(), GRID.first(instances)),
            Self::Ribbons { ribbons } => (effects::ribbons(1, &GRID), GRID.first(ribbons)),
            Self::RibbonsInOne { ribbons } => (effects::ribbons(ribbons, &GRID), GRID.first(1)),
        };
        Some(Scene { effect, positions, texture })
    }
}

pub fn positions(instances: Option<u32>) -> Vec<Vec3> {
    instances.map_or(vec![Vec3::ZERO], |count| GRID.first(count))
}

impl Grid {
    fn first(&self, count: u32) -> Vec<Vec3> {
        (0..count)
            .map(|index| Vec2::new((index % self.columns) as f32, (index / self.columns) as f32))
            .map(|cell| (self.origin + cell * self.spacing).extend(0.0))
            .collect()
    }
}
