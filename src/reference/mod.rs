//! The CPU twin: files named after the shaders, with the same names and order of operations.
//!
//! It is written to be read beside the shaders and to give their bits, not to be fast.

mod attraction;
mod birth;
pub(crate) mod card;
mod coast;
mod collide;
pub(crate) mod corner;
pub(crate) mod crowd;
pub(crate) mod cull;
mod custom;
pub(crate) mod draw;
mod dress;
mod emit;
mod facing;
mod field;
pub(crate) mod fill;
mod flipbook;
mod forces;
pub(crate) mod fuse;
mod grid;
mod host;
pub(crate) mod inspect;
mod lighting;
pub(crate) mod litter;
mod locate;
pub(crate) mod math;
pub(crate) mod mote;
mod motion;
mod origin;
mod pixel;
mod place;
mod pose;
pub(crate) mod present;
mod probe;
pub(crate) mod random;
mod raster;
mod report;
mod rotation;
mod screen;
mod settle;
mod shape;
mod shifts;
mod simulate;
pub(crate) mod sort;
mod spawn;
pub(crate) mod sprite;
mod steps;
mod store;
mod strand;
mod strip;
mod survey;
mod sweep;
mod texture;
mod turbulence;
mod upsample;
mod value;
pub(crate) mod viewing;

use std::sync::Arc;

use crate::program::Tables;
use crate::program::records::{PAGE_SIZE, Particle};

use crate::scene::plan::{Plan, Work};
use crate::scene::{DrawList, Engine, World};
use crate::{Backend, Error, Options, Scene};

/// 3 GiB of particles.
const MOST_PARTICLES: u32 = 1 << 26;

/// The back end that runs a [`Scene`] on the CPU, with no adapter: see [`Scene::on_cpu`].
#[derive(Clone, Default)]
pub struct Cpu {
    pub(crate) pool: Vec<Particle>,
    pub(crate) tables: Arc<Tables>,
}

impl Backend for Cpu {}

impl Engine for Cpu {
    fn runs_wgsl(&self) -> bool {
        false
    }

    fn absorb(&mut self, plan: &mut Plan) {
        self.run(plan, true);
        plan.clear();
    }
}

impl Cpu {
    /// A twin that runs beside the GPU leaves it to that to answer the host.
    pub(crate) fn run(&mut self, plan: &Plan, answers: bool) {
        for work in plan.work() {
            match work {
                Work::Resize(pages) => {
                    self.pool.resize((pages * PAGE_SIZE) as usize, Particle::default());
                    self.pool.shrink_to_fit();
                }
                Work::Tables(tables) => self.tables = tables,
                Work::Steps(steps) => {
                    let findings = steps::run(&self.tables, steps, &mut self.pool);
                    if let Some(listeners) = steps.listeners.as_ref().filter(|_| answers) {
                        listeners.deliver(&findings);
                    }
                }
                Work::Census(_) if !answers => {}
                Work::Save(saved) => drop(saved.on_cpu.set(self.pool.clone())),
                Work::Restore(saved) => self.pool = saved.on_cpu.get().cloned().unwrap_or_default(),
                Work::Census(request) => {
                    request.deliver(&survey::survey(&self.stage(&request.list), request.owners()));
                }
            }
        }
    }

    pub(crate) fn stage<'a>(&'a self, list: &'a DrawList) -> present::Stage<'a> {
        present::Stage { tables: &self.tables, pool: &self.pool, list }
    }
}

impl Scene<Cpu> {
    /// A scene that runs on the CPU reference.
    pub fn on_cpu(options: &Options) -> Result<Self, Error> {
        Ok(Self { world: World::new(options, MOST_PARTICLES)?, backend: Cpu::default() })
    }

    pub(crate) fn settle(&mut self) {
        self.world.settle();
        self.backend.absorb(&mut self.world.plan);
    }
}

impl std::fmt::Debug for Cpu {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Cpu").finish_non_exhaustive()
    }
}
