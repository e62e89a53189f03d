//! The CPU twin, whose files, names and order of operations are those of the shaders.
//!
//! It is written to be read beside the shaders and to give their bits, not to be fast.

pub mod common {
    pub mod analytic;
    pub mod appearance;
    pub mod beam;
    pub mod custom;
    pub mod grid;
    pub mod interpolate;
    pub mod particle;
    pub mod rotation;
    pub mod value;
}
pub mod draw {
    pub mod corner;
    mod custom;
    pub mod drawing;
    pub mod host;
    mod layers;
    pub mod leeway;
    pub mod light_map;
    pub mod lighting;
    mod mesh;
    mod motion;
    pub mod outline;
    pub mod pixel;
    pub mod raster;
    pub mod ribbon;
    mod shadows;
    pub mod surface;
    pub mod texture;
    pub mod upsample;
}
pub mod readback {
    pub mod inspect;
    pub mod report;
    pub mod stats;
}
pub mod spawn {
    pub mod birth;
    pub mod carrier;
    pub mod counts;
    pub mod custom;
    pub mod emit;
    pub mod expressions;
    pub mod host;
    pub mod origin;
    pub mod schedule;
    pub mod shape;
    pub mod sites;
    pub mod slots;
    pub mod solids;
    pub mod stretch;
    pub mod sub_emitter;
    pub mod survey;
}
pub mod update {
    pub mod collision {
        pub mod escape;
        pub mod impact_log;
        pub mod probe;
        pub mod response;
        pub mod self_collision;
        pub mod stick;
        pub mod sweep;
        pub mod volumes;
    }
    pub mod forces {
        pub mod attraction;
        pub mod field;
        pub mod gather;
        pub mod list;
        pub mod offsets;
        pub mod path;
        pub mod pull;
        pub mod spiral;
        pub mod turbulence;
        pub mod vortex;
        pub mod zones;
    }
    pub mod expressions;
    pub mod job;
    pub mod motion;
    pub mod rebase;
    pub mod simulate;
    pub mod travel;
}
pub mod view {
    pub mod billboard;
    pub mod build;
    pub mod cull;
    mod faces;
    pub mod facing;
    pub mod fill;
    pub mod flipbook;
    pub mod light_grid;
    pub mod mask;
    mod material_values;
    mod mesh_geometry;
    pub mod motion;
    pub mod present;
    pub mod primitive;
    pub mod projection;
    pub mod ribbon;
    pub mod ribbon_curves;
    pub mod ribbon_joint;
    pub mod ribbon_lod;
    pub mod ribbon_point;
    pub mod ribbon_segment;
    pub mod ribbon_texture;
    pub mod roulette;
    pub mod screen;
    pub mod thin;
    pub mod ties;
}
pub mod sort;
mod steps;
pub mod viewing;

use std::sync::Arc;

use glam::UVec4;

use self::readback::stats::gather_stats;
use self::view::present::Stage;
use crate::compile::Tables;
use crate::scene::host_data::HostData;
use crate::scene::plan::{Plan, Work};
use crate::scene::{DrawList, Engine, World};
use crate::shared::*;
use crate::{Backend, Error, Options, Scene};

/// 3 GiB of particles.
const MAX_PARTICLES: u32 = 1 << 26;

/// The back end that runs a [`Scene`] on the CPU, with no adapter: see [`Scene::on_cpu`].
#[derive(Clone, Default)]
pub struct Cpu {
    pub(crate) pool: Vec<UVec4>,
    pub(crate) tables: Arc<Tables>,
}

impl Backend for Cpu {}

impl Engine for Cpu {
    fn is_gpu(&self) -> bool {
        false
    }

    fn absorb(&mut self, plan: &mut Plan) {
        self.run(&plan.take(), true);
    }
}

impl Cpu {
    /// Carries out a plan. Beside a GPU, `delivers` is false, and the host gets the GPU's
    /// read-backs.
    pub(crate) fn run(&mut self, work: &[Work], delivers: bool) {
        for work in work {
            match work {
                Work::Resize(pages) => {
                    self.pool.resize((pages * PAGE_WORDS) as usize, UVec4::ZERO);
                    self.pool.shrink_to_fit();
                }
                Work::Tables(tables) => self.tables = tables.clone(),
                Work::Steps(steps) => {
                    let findings = steps::run(&self.tables, steps, &mut self.pool);
                    if let Some(listeners) = steps.listeners.as_ref().filter(|_| delivers) {
                        listeners.deliver(&findings);
                    }
                }
                Work::Fill(first, data) => {
                    if let HostData::Words(words) = data {
                        let cells = Arc::make_mut(&mut Arc::make_mut(&mut self.tables).grid_data);
                        cells[*first as usize..][..words.len()].copy_from_slice(words);
                    }
                }
                // Only a scene on the GPU has buffers to read and write.
                Work::Capture(_) | Work::Export(_) => {}
                Work::Census(_) if !delivers => {}
                Work::Save(saved) => {
                    saved.on_cpu.get_or_init(|| self.pool.clone());
                    if delivers {
                        saved.losses.save();
                    }
                }
                Work::Restore(saved) => {
                    self.pool = saved.on_cpu.get().cloned().unwrap_or_default();
                    if delivers {
                        saved.losses.restore();
                    }
                }
                Work::Census(request) => {
                    request.deliver(&gather_stats(&self.stage(&request.list), request.owners()));
                }
            }
        }
    }

    pub(crate) fn stage<'a>(&'a self, list: &'a DrawList) -> Stage<'a> {
        Stage { tables: &self.tables, pool: &self.pool, list }
    }
}

impl Scene<Cpu> {
    /// A scene that runs on the CPU reference.
    pub fn on_cpu(options: &Options) -> Result<Self, Error> {
        Ok(Self {
            _shallow: Default::default(),
            world: World::new(options, MAX_PARTICLES, None)?,
            backend: Cpu::default(),
        })
    }

    pub(crate) fn run_owed_steps(&mut self) {
        self.world.plan_owed_steps();
        self.backend.absorb(&mut self.world.plan);
        self.world.note_views(Default::default());
    }
}

impl std::fmt::Debug for Cpu {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Cpu").finish_non_exhaustive()
    }
}
