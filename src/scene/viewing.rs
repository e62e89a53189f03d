//! What one camera is to draw, in which role and in which of its draws.

use std::ops::Range;

use glam::{DVec3, Vec3};

use super::draw_list::{DrawList, Group};
use super::instance::Instance;
use super::lens::Camera;
use super::stream::Stream;
use super::world::World;
use crate::program::look::*;
use crate::program::records::{BLEND_ADDITIVE, BLEND_ALPHA, DrawJob, NO_PAGE, PAGE_SIZE};
use crate::program::{Brush, Layer};

const LIGHTS: Brush = Brush { layer: Layer::Lights, is_mesh: false, custom: 0, blends_over: true };

impl World {
    /// Fills `list` with what a camera may see, and tells its lens about that.
    pub fn list_for(&self, camera: &mut Camera, list: &mut DrawList) {
        self.fill(camera, list);
        // The small picture is drawn before the meshes that would hide it.
        if list.has(Layer::Halved) && list.has(Layer::Solids) {
            camera.can_halve = false;
            self.fill(camera, list);
        }
        sort_groups(list);
        let (lens, groups) = (&mut camera.lens, list.groups.len() as u32);
        lens.entries = list.entries.len() as u32;
        lens.group_bits = groups.next_power_of_two().ilog2();
        lens.light_group = groups - u32::from(list.has(Layer::Lights));
    }

    /// Whether anything that is loaded has any of them.
    pub fn has_looks(&self, looks: u32) -> bool {
        self.emitters().any(|emitter| emitter.style.has(looks))
    }

    fn fill(&self, camera: &Camera, list: &mut DrawList) {
        list.clear();
        for (owner, instance) in self.running.instances.iter().enumerate() {
            if instance.controls.hidden || instance.controls.layers & camera.layers == 0 {
                continue;
            }
            let origin = camera.to_view.transform_point3(instance.motion.anchor).as_vec3();
            let mut lister = Lister { camera, list, owner, instance, origin };
            for (index, stream) in instance.streams.iter().enumerate() {
                if !stream.ring.is_empty() {
                    lister.add_stream(index, stream);
                }
            }
        }
    }
}

/// Groups are numbered as they are met, until this puts them in order.
fn sort_groups(list: &mut DrawList) {
    let key = |group: &Group| (group.brush, group.model);
    if list.groups.len() > 1 && !list.groups.is_sorted_by_key(key) {
        let unsorted = list.groups.clone();
        list.groups.sort_by_key(key);
        for job in &mut list.jobs {
            let own = key(&unsorted[job.group as usize]);
            job.group = list.groups.partition_point(|group| key(group) < own) as u32;
        }
    }
}

struct Lister<'a> {
    camera: &'a Camera,
    list: &'a mut DrawList,
    owner: usize,
    instance: &'a Instance,
    origin: Vec3,
}

impl Lister<'_> {
    fn add_stream(&mut self, index: usize, stream: &Stream) {
        let style = &stream.program.style;
        if self.camera.wants_lights && style.has(LOOK_LIGHT) {
            self.add_cards(index, stream.ring.stored(), ROLE_LIGHT, LIGHTS);
        }
        let brush = match self.camera.lens.casts_shadows {
            0 => style.halved_brush().filter(|_| self.camera.can_halve).or(Some(style.brush)),
            _ => style.shadow_brush(),
        };
        let Some(brush) = brush.filter(|_| self.may_see(stream)) else { return };
        match style.role {
            ROLE_NONE => {}
            ROLE_SPRITE => self.add(index, stream.ring.stored(), ROLE_SPRITE, brush),
            ROLE_STRIP => self.add_ribbons(index, stream, brush),
            role => _ = self.add_cards(index, stream.ring.stored(), role, brush),
        }
    }

    fn may_see(&self, stream: &Stream) -> bool {
        if !stream.program.style.has(LOOK_BOUNDED) {
            return true;
        }
        stream.program.settings.visibility.bounds.as_ref().is_none_or(|bounds| {
            let pose = self.instance.motion.own().shown();
            let in_view =
                |vector| self.camera.to_view.transform_vector3(pose.linear * vector).length();
            let half = DVec3::from(bounds.size.0) / 2.0;
            let corners = [half, half.with_x(-half.x), half.with_y(-half.y), half.with_z(-half.z)];
            let radius = corners.map(in_view).into_iter().fold(0.0, f64::max);
            let centre = self.camera.to_view.transform_point3(pose.point(bounds.position));
            self.camera.lens.is_in_view(centre.extend(radius).as_vec4())
        })
    }

    fn add_ribbons(&mut self, index: usize, stream: &Stream, brush: Brush) {
        let is_tied =
            stream.program.settings.ribbon.as_ref().is_some_and(|ribbon| ribbon.to_origin);
        if stream.born_with.litter() == 0 {
            for (serials, is_open) in stream.strands() {
                if let Some(job) = self.add_cards(index, serials, ROLE_STRIP, brush) {
                    job.is_tied = (is_tied && is_open).into();
                }
            }
            return;
        }
        let parent = self.instance.parent_of(stream).filter(|(_, parent)| !parent.ring.is_empty());
        let parent = parent.filter(|(_, parent)| self.has_room_for(&parent.ring.stored()));
        let parent_job = parent.map_or(NO_PAGE, |(index, parent)| {
            self.list.add((self.owner, self.instance), index, parent.ring.stored(), self.origin);
            self.list.jobs.len() as u32 - 1
        });
        let serials = self.fitting(stream.ring.stored());
        let (first_parent, skew) = stream.kinship(&serials, parent.map(|(_, parent)| &parent.ring));
        if let Some(job) = self.add_cards(index, serials, ROLE_STRIP, brush) {
            (job.parent, job.first_parent, job.skew) = (parent_job, first_parent, skew);
            (job.litter, job.is_tied) = (stream.born_with.litter(), is_tied.into());
        }
    }

    /// Pages that are listed twice count against the same room as cards do.
    fn has_room_for(&self, serials: &Range<u64>) -> bool {
        serials.end - serials.start <= self.room()
    }

    fn room(&self) -> u64 {
        let spare_pages = self.camera.most_pages.saturating_sub(self.list.entries.len() as u32);
        let pages =
            spare_pages.min(self.camera.most_cards.saturating_sub(self.list.cards) / PAGE_SIZE);
        u64::from(pages.saturating_sub(1)) * u64::from(PAGE_SIZE)
    }

    /// The newest that there is room for.
    fn fitting(&mut self, serials: Range<u64>) -> Range<u64> {
        let start = serials.start.max(serials.end.saturating_sub(self.room()));
        self.list.left_out += start - serials.start;
        start..serials.end
    }

    fn add_cards(
        &mut self,
        index: usize,
        serials: Range<u64>,
        role: u32,
        brush: Brush,
    ) -> Option<&mut DrawJob> {
        let serials = Some(self.fitting(serials)).filter(|serials| !serials.is_empty())?;
        let (first_card, first_entry) = (self.list.cards, self.list.entries.len());
        let (motion, program) = (&self.instance.motion, &self.instance.streams[index].program);
        self.add(index, serials, role, brush);
        self.list.cards += (self.list.entries.len() - first_entry) as u32 * PAGE_SIZE;

        let job = self.list.jobs.last_mut()?;
        let of_kernel = &mut self.list.looks_by_kernel[DrawList::kernel_for(role)?];
        for looks in [&mut self.list.groups[job.group as usize].looks, of_kernel] {
            *looks.get_or_insert(0) |= program.style.material.looks;
        }
        let home = motion.frame_of(program, |track| track.shown()).point(program.settings.position);
        job.first_card = first_card;
        job.pose = motion.own().shown().place(motion.anchor);
        job.home = (home - motion.anchor).as_vec3();
        job.resolution = if brush.layer == Layer::Halved { 0.5 } else { 1.0 };
        Some(job)
    }

    #[inline]
    fn add(&mut self, index: usize, serials: Range<u64>, role: u32, brush: Brush) {
        let (stream, list) = (&self.instance.streams[index], &mut *self.list);
        let slots = (serials.end - serials.start) as u32;
        match (role, stream.program.style.material.blend) {
            (ROLE_LIGHT, _) => {}
            (_, BLEND_ALPHA) => list.alpha += slots,
            (ROLE_SPRITE, BLEND_ADDITIVE) => list.additive += slots,
            _ => {}
        }
        let model = brush.is_mesh.then_some((stream.row, stream.program.corners));
        let known =
            list.groups.iter().position(|group| (group.brush, group.model) == (brush, model));
        let group = known.unwrap_or_else(|| {
            list.groups.push(Group { brush, model, looks: None });
            list.groups.len() - 1
        });
        list.add((self.owner, self.instance), index, serials, self.origin);
        if let Some(job) = list.jobs.last_mut() {
            (job.role, job.group) = (role, group as u32);
        }
    }
}
