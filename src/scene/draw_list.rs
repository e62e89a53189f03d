//! The emitters that are to be shown, in the order that decides equal depths: by instance, then by
//! emitter, then by birth.

use glam::Vec3;

use super::camera::Depth;
use super::reports::Owner;
use super::shared_pages::SharedPages;
use super::{EmitterInstance, Instance, PassData, Serials, World};
use crate::compile::{DrawKey, Layer, SHOWN, to_seconds};
use crate::effect::Kind;
use crate::shared::*;

#[derive(Clone, Default)]
pub(crate) struct DrawList {
    pub entries: Vec<PageEntry>,
    pub data: PassData,
    pub jobs: Vec<DrawJob>,
    /// For each job, its emitter's index in its instance and its first serial number.
    sources: Vec<(usize, u64)>,
    /// The draws, in the order in which they are made.
    pub groups: Vec<Group>,
    pub primitives: u32,
    /// The words of `material_values`.
    pub value_words: u32,

    pub has_faces: bool,
    /// The group that the view's slices cut, if it has any.
    pub sliced_group: Option<u32>,
    /// The material flags that `build_primitives` and `build_ribbons` meet, if they have any work.
    pub flags_by_kernel: [Option<MaterialFlags>; 2],
    /// Slots that there was no room to draw.
    pub left_out: u64,
    /// Slots in use: those that hide what is behind them, and plain additive sprites.
    pub alpha: u32,
    pub additive: u32,
    /// Whether any of its plain sprites needs more of the kernels than the plainest does.
    pub is_complex: bool,
    /// How many bits the keys have that break ties in depth. It is 0 if the order of slots will do.
    pub tie_bits: u32,
    /// The jobs that cover what is behind them and whose slots aren't in order of birth, each with
    /// the greatest age that it may hold.
    pub unordered: Vec<(usize, u32)>,
    pub shared: SharedPages,
}

/// One draw.
#[derive(Clone)]
pub(crate) struct Group {
    pub draw_key: DrawKey,
    /// A draw of meshes has their emitter's row, and the corners of its largest piece.
    pub model: Option<(u32, u32)>,
    /// What its pipeline needs for all that it draws.
    pub flags: MaterialFlags,
    /// The fingerprints of the custom code that it calls.
    pub codes: Vec<u64>,
    pub slots: u32,
}

impl DrawList {
    /// Addition alone gives the same picture in any order, and so does multiplication alone.
    pub fn needs_order(&self) -> bool {
        self.alpha > 0
            || self.groups.len() > 1
            || self.has(Layer::Lights)
            || self.sliced_group.is_some()
    }

    /// Gives each job its range of the keys that break ties in depth, if any job needs them.
    pub fn add_tie_ranges(&mut self) {
        let is_reordered = self.shared.is_reordered && self.alpha > 0;
        if self.unordered.is_empty() && !is_reordered {
            return;
        }
        // Neighbouring ranges share their ends, where the order of slots decides rightly.
        let keys = |shift| self.unordered.iter().map(move |&(_, age)| u64::from(age >> shift) + 1);
        let fits = |&shift: &u32| {
            keys(shift).sum::<u64>() + (self.jobs.len() as u64) < KEY_NOT_DRAWN.into()
        };
        let shift = (0..31).find(fits).unwrap_or(31);
        let (mut unordered, mut next) = (self.unordered.iter().peekable(), 0);
        for (index, job) in self.jobs.iter_mut().enumerate() {
            let mut range = TieRange { first: next, last: next, shift };
            if let Some((_, age)) = unordered.next_if(|&&(other, _)| other == index) {
                range.last += (age >> shift) + 1;
                next = range.last;
            }
            next += u32::from(is_reordered);
            job.ties = self.data.push(&range);
        }
        self.tie_bits = next.ilog2() + 1;
    }

    pub fn has(&self, layer: Layer) -> bool {
        self.groups.iter().any(|group| group.draw_key.layer == layer)
    }

    /// Which of the kernels that build primitives serves a role.
    pub fn kernel_for(role: u32) -> Option<usize> {
        (role != ROLE_SPRITE && role < ROLE_NONE).then_some((role == ROLE_RIBBON).into())
    }

    pub fn flags(&self) -> MaterialFlags {
        self.groups.iter().map(|group| group.flags).collect()
    }

    /// A list of only some of the pages, for a kernel that looks at each slot by itself.
    pub fn pages(&self, range: std::ops::Range<usize>) -> Self {
        let (mut part, first) = (self.clone(), range.start as u32);
        part.entries = self.entries[range].into();
        for slots in part.jobs.iter_mut().map(|job| &mut job.emitter.slots) {
            slots.first_entry = slots.first_entry.wrapping_sub(first);
        }
        part
    }

    /// Empties the list, and keeps its memory.
    pub fn clear(&mut self) {
        let Self { mut entries, mut data, mut jobs, mut sources, .. } = std::mem::take(self);
        entries.clear();
        data.clear();
        jobs.clear();
        sources.clear();
        *self = Self { entries, data, jobs, sources, ..Self::default() };
    }

    /// Adds a job for the faces of the last job's newest `owners` slots, which have `each` of them.
    pub fn add_faces(&mut self, owners: u32, each: u32) {
        let (parent, job) = (self.jobs.len() - 1, self.jobs.len() as u32);
        self.jobs[parent].has_faces = 1;
        let mut faces = self.jobs[parent];
        // Kernels that go over all pages must find a real one here.
        let entry = PageEntry { job, ..self.entries[faces.emitter.slots.first_entry as usize] };
        (faces.parent, faces.first_parent) = (parent as u32, faces.emitter.slots.end - owners);
        let (first_entry, end) = (self.entries.len() as u32, owners * each);
        faces.emitter.slots = Slots { first_entry, begin: 0, end, ..faces.emitter.slots };
        self.entries.extend(std::iter::repeat_n(entry, end.div_ceil(PAGE_SIZE) as usize));
        self.jobs.push(faces);
        self.sources.push(self.sources[parent]);
        self.has_faces = true;
    }

    /// Adds a job that draws nothing yet, for these serial numbers of an instance's emitter.
    #[inline]
    pub fn add(&mut self, owner: (usize, &Instance), index: usize, serials: Serials, origin: Vec3) {
        let (owner, instance) = owner;
        let (emitter, job) = (&instance.emitters[index], self.jobs.len() as u32);
        self.sources.push((index, serials.start));
        let slots = emitter.ring.list(serials, job, &mut self.entries, &mut self.data);
        let frame = || instance.motion.frame_of(&emitter.program, |track| track.shown());
        let state = emitter.state_at(instance.stepped_to, instance.controls.size, frame);
        let inputs = emitter.push_inputs(
            &mut self.data,
            emitter.driven().for_views(),
            (instance.clock, instance.motion.anchor),
            frame,
        );
        let carry = emitter.shown_carry(&instance.motion);
        let is_complex = state.features.intersects(SHOWN) || !state.attributes.is_empty();
        self.is_complex |= is_complex && emitter.program.style.role == ROLE_SPRITE;
        self.jobs.push(DrawJob {
            emitter: EmitterState { slots, inputs, ..state },
            tint: instance.controls.tint.into(),
            origin,
            lag: emitter.born_with.units(instance.stepped_to - instance.clock) as u32,
            carry: carry.unwrap_or_default(),
            owner: owner as u32,
            time: to_seconds(instance.clock) as f32,
            is_carried: carry.is_some().into(),
            role: ROLE_NONE,
            ..DrawJob::default()
        });
    }
}

impl World {
    /// Lists all particles, the points of trails included.
    pub fn list_all(&self) -> DrawList {
        self.list_where(|_| true)
    }

    pub fn list_particles(&self) -> DrawList {
        self.list_where(|emitter| !emitter.program.is_trail())
    }

    fn list_where(&self, is_wanted: fn(&EmitterInstance) -> bool) -> DrawList {
        let mut list = DrawList::default();
        for (owner, instance) in self.running.instances.iter().enumerate() {
            for (index, emitter) in instance.emitters.iter().enumerate() {
                if !emitter.ring.is_empty() && is_wanted(emitter) {
                    list.add((owner, instance), index, emitter.ring.stored(), Vec3::ZERO);
                }
            }
        }
        list
    }

    /// Gives each job what its motion vectors need.
    pub fn add_frame_motions(&self, list: &mut DrawList) {
        let motions =
            self.listed(list).map(|(instance, emitter, _)| emitter.frame_motion(&instance.motion));
        for (motion, job) in Vec::from_iter(motions).iter().zip(&mut list.jobs) {
            job.motion = list.data.push(motion);
        }
    }

    /// The owner of each job of a list, which must be up to date.
    pub fn owners(&self, list: &DrawList) -> Vec<Owner> {
        let owner = |(instance, emitter, first): (&Instance, &EmitterInstance, u64)| {
            emitter.owner(instance.id, (instance.motion.anchor, self.up), &(first..first))
        };
        self.listed(list).map(owner).collect()
    }

    /// For each job, whether its particles go by a depth texture, which the reference can't read.
    pub fn read_depth_texture(&self, list: &DrawList) -> Vec<bool> {
        let is_texture = matches!(self.running.camera.depth, Some(Depth::Texture(_)));
        self.listed(list).map(|(_, emitter, _)| is_texture && emitter.program.reads_depth).collect()
    }

    /// For each job, whether the reference runs a closure for its particles or for their ancestors.
    pub fn have_twins(&self, list: &DrawList) -> Vec<bool> {
        self.listed(list).map(|(_, emitter, _)| emitter.program.has_twin).collect()
    }

    /// For each job, the names, types and slots of its particles' attributes.
    pub fn attributes(&self, list: &DrawList) -> Vec<&[(String, Kind, u32)]> {
        let codes = self.listed(list).map(|(_, emitter, _)| emitter.program.custom.as_ref());
        codes.map(|code| code.map_or(&[][..], |code| &code.interface.attributes)).collect()
    }

    pub(super) fn listed(
        &self,
        list: &DrawList,
    ) -> impl Iterator<Item = (&Instance, &EmitterInstance, u64)> {
        list.jobs.iter().zip(&list.sources).map(|(job, &(index, first))| {
            let instance = &self.running.instances[job.owner as usize];
            (instance, &instance.emitters[index], first)
        })
    }
}
