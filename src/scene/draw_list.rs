//! The streams that are to be shown, in the order that settles equal depths: by instance, then by
//! emitter, then by birth.

use std::ops::Range;

use glam::Vec3;

use super::camera::Depth;
use super::instance::Instance;
use super::reports::Owner;
use super::stream::Stream;
use super::world::World;
use crate::program::features::SHOWN;
use crate::program::look::{ROLE_NONE, ROLE_SPRITE, ROLE_STRIP};
use crate::program::records::{self, DrawJob, PageEntry};
use crate::program::{Brush, CustomCode, Layer};

#[derive(Clone, Default)]
pub(crate) struct DrawList {
    pub entries: Vec<PageEntry>,
    pub jobs: Vec<DrawJob>,
    /// For each job, its stream's index in its instance and its first serial number.
    sources: Vec<(usize, u64)>,
    /// In the order in which they are drawn.
    pub groups: Vec<Group>,
    pub cards: u32,
    /// The looks that `pose` and `join` have to make cards of, if any.
    pub looks_by_kernel: [Option<u32>; 2],
    /// Slots that there was no room to draw.
    pub left_out: u64,
    /// Slots in use: those that hide what is behind them, and plain additive sprites.
    pub alpha: u32,
    pub additive: u32,
    /// Of all its streams.
    features: u32,
}

/// One draw.
#[derive(Clone, Copy)]
pub(crate) struct Group {
    pub brush: Brush,
    /// For meshes: their emitter's row, and its corners.
    pub model: Option<(u32, u32)>,
    /// All that its cards have. `None` if it has only plain sprites.
    pub looks: Option<u32>,
}

impl DrawList {
    /// Addition alone gives the same picture in any order, and so does multiplication alone.
    pub fn needs_order(&self) -> bool {
        self.alpha > 0 || self.groups.len() > 1 || self.has(Layer::Lights)
    }

    /// Whether it takes the kernels that have all the features.
    pub fn is_elaborate(&self) -> bool {
        self.features & SHOWN != 0
    }

    pub fn has(&self, layer: Layer) -> bool {
        self.groups.iter().any(|group| group.brush.layer == layer)
    }

    /// Which of the kernels that make cards serves a role.
    pub fn kernel_for(role: u32) -> Option<usize> {
        (role != ROLE_SPRITE && role != ROLE_NONE).then_some((role == ROLE_STRIP).into())
    }

    pub fn looks(&self) -> u32 {
        self.groups.iter().filter_map(|group| group.looks).fold(0, |all, looks| all | looks)
    }

    /// Keeps its memory.
    pub(super) fn clear(&mut self) {
        let Self { mut entries, mut jobs, mut sources, .. } = std::mem::take(self);
        entries.clear();
        jobs.clear();
        sources.clear();
        *self = Self { entries, jobs, sources, ..Self::default() };
    }

    /// Adds a job that draws nothing yet, for these serial numbers of an instance's stream.
    #[inline]
    pub(super) fn add(
        &mut self,
        (owner, instance): (usize, &Instance),
        index: usize,
        serials: Range<u64>,
        origin: Vec3,
    ) {
        let stream = &instance.streams[index];
        self.sources.push((index, serials.start));
        let slots = stream.ring.list(serials, self.jobs.len() as u32, &mut self.entries);
        let frame = || instance.motion.frame_of(&stream.program, |track| track.shown());
        let record = stream.record(instance.stepped_to, &instance.controls, frame);
        let carry = stream.shown_carry(&instance.motion);
        self.features |= record.features;
        self.jobs.push(DrawJob {
            stream: records::Stream { slots, ..record },
            tint: instance.controls.tint.into(),
            origin,
            lag: stream.born_with.units(instance.stepped_to - instance.clock) as u32,
            carry: carry.unwrap_or_default().0,
            turn: carry.unwrap_or_default().1,
            owner: owner as u32,
            is_carried: carry.is_some().into(),
            role: ROLE_NONE,
            ..DrawJob::default()
        });
    }
}

impl World {
    /// With the points of trails.
    pub fn list_all(&self) -> DrawList {
        self.list_where(|_| true)
    }

    pub fn list_particles(&self) -> DrawList {
        self.list_where(|stream| stream.program.trail_ticks.is_none())
    }

    fn list_where(&self, is_wanted: fn(&Stream) -> bool) -> DrawList {
        let mut list = DrawList::default();
        for (owner, instance) in self.running.instances.iter().enumerate() {
            for (index, stream) in instance.streams.iter().enumerate() {
                if !stream.ring.is_empty() && is_wanted(stream) {
                    list.add((owner, instance), index, stream.ring.stored(), Vec3::ZERO);
                }
            }
        }
        list
    }

    /// One for each job of a list that is up to date.
    pub fn owners(&self, list: &DrawList) -> Vec<Owner> {
        let owner = |(instance, stream, first): (&Instance, &Stream, u64)| {
            stream.owner(instance.id, instance.motion.anchor, &(first..first))
        };
        self.listed(list).map(owner).collect()
    }

    /// For each job, whether the reference can't know its particles.
    pub fn without_twin(&self, list: &DrawList) -> Vec<bool> {
        let is_texture = matches!(self.running.camera.depth, Some(Depth::Texture(_)));
        let lacks = |(_, stream, _): (_, &Stream, _)| {
            stream.program.lacks_twin || (is_texture && stream.program.reads_depth)
        };
        self.listed(list).map(lacks).collect()
    }

    /// The emitters whose pixels the reference can't know.
    pub fn without_fragment_twin(&self) -> impl Iterator<Item = String> {
        let emitters = self.library.emitters(&self.running.instances);
        let lacking =
            emitters.filter(|emitter| emitter.custom.iter().any(CustomCode::lacks_fragment_twin));
        lacking.map(|emitter| emitter.name.to_string())
    }

    fn listed(&self, list: &DrawList) -> impl Iterator<Item = (&Instance, &Stream, u64)> {
        list.jobs.iter().zip(&list.sources).map(|(job, &(index, first))| {
            let instance = &self.running.instances[job.owner as usize];
            (instance, &instance.streams[index], first)
        })
    }
}
