//! What one camera is to draw, in which role and in which of its draws.

use glam::{DVec3, Vec3};

use super::camera::Camera;
use super::sight::Sight;
use crate::compile::{DrawKey, Layer};
use crate::scene::{DrawList, EmitterInstance, Group, Instance, Serials, World};
use crate::shared::*;

const LIGHTS: DrawKey =
    DrawKey { layer: Layer::Lights, is_mesh: false, custom: 0, blends_over: true };

impl World {
    /// Fills `list` with what a camera may see, and records the draw groups in its uniforms.
    pub fn list_for(&self, camera: &mut Camera, list: &mut DrawList) {
        self.fill(camera, list);
        // The half-resolution picture is drawn before the meshes that would hide it.
        if list.has(Layer::Halved) && list.has(Layer::Solids) {
            camera.can_halve = false;
            self.fill(camera, list);
        }
        sort_groups(list);
        list.add_tie_ranges();
        let (uniforms, groups) = (&mut camera.uniforms, list.groups.len() as u32);
        uniforms.group_bits = groups.next_power_of_two().ilog2();
        uniforms.light_group = groups - u32::from(list.has(Layer::Lights));
    }

    /// Whether anything that is loaded has any of these flags.
    pub fn has_material(&self, flags: MaterialFlags) -> bool {
        self.emitters().any(|emitter| emitter.style.has(flags))
    }

    fn fill(&self, camera: &Camera, list: &mut DrawList) {
        list.clear();
        self.for_each_emitter(camera, list, |lister| lister.add_emitter());
        // Lights come last, so that they never take the room of what is drawn.
        if camera.wants_lights {
            self.for_each_emitter(camera, list, |lister| lister.add_lights());
        }
    }

    fn for_each_emitter(&self, camera: &Camera, list: &mut DrawList, add: impl Fn(&mut Lister)) {
        let (mut pages_ahead, sight) = (self.running.pool.used(), &Sight::new(camera, self));
        for (owner, instance) in self.running.instances.iter().enumerate() {
            if instance.has_backlog() || sight.gaps(instance)[0] > 0.0 {
                continue;
            }
            let origin = camera.to_view.transform_point3(instance.motion.anchor).as_vec3();
            for (index, emitter) in in_order_of_drawing(instance) {
                if !emitter.ring.is_empty() {
                    pages_ahead -= emitter.ring.page_count();
                    add(&mut Lister {
                        camera,
                        sight,
                        list,
                        owner,
                        instance,
                        origin,
                        index,
                        emitter,
                        pages_ahead,
                    });
                }
            }
        }
    }
}

/// The emitters of trails come last in an instance, but each is drawn just below its own particles.
fn in_order_of_drawing(instance: &Instance) -> impl Iterator<Item = (usize, &EmitterInstance)> {
    let all = || instance.emitters.iter().enumerate();
    let mut trails = all().filter(|(_, it)| it.program.is_trail() && !it.is_retired).peekable();
    all().filter(|(_, emitter)| !emitter.program.is_trail()).flat_map(move |(index, emitter)| {
        let is_own =
            |(_, trail): &(_, &_)| instance.parent_of(trail).is_some_and(|it| it.0 == index);
        trails.next_if(is_own).into_iter().chain([(index, emitter)])
    })
}

/// Groups are numbered as they are met, until this puts them in order.
fn sort_groups(list: &mut DrawList) {
    let key = |group: &Group| (group.draw_key, group.model);
    if list.groups.len() > 1 && !list.groups.is_sorted_by_key(key) {
        let unsorted = list.groups.clone();
        list.groups.sort_by_key(key);
        for job in &mut list.jobs {
            let own = key(&unsorted[job.group as usize]);
            job.group = list.groups.partition_point(|group| key(group) < own) as u32;
        }
    }
}

/// Adds one emitter of one instance to a view's list.
struct Lister<'a> {
    camera: &'a Camera,
    sight: &'a Sight<'a>,
    list: &'a mut DrawList,
    owner: usize,
    instance: &'a Instance,
    origin: Vec3,
    index: usize,
    emitter: &'a EmitterInstance,
    /// At most how many pages the emitters after it have, which room is kept for.
    pages_ahead: u32,
}

impl Lister<'_> {
    fn add_lights(&mut self) {
        self.pages_ahead = 0;
        if self.emitter.program.style.has(MaterialFlags::LIGHT) {
            self.add_primitives(self.emitter.ring.stored(), ROLE_LIGHT, LIGHTS);
        }
    }

    fn add_emitter(&mut self) {
        let (style, stored) = (&self.emitter.program.style, self.emitter.ring.stored());
        let draw_key = match self.camera.uniforms.casts_shadows {
            0 => style.halved_key().filter(|_| self.camera.can_halve).or(Some(style.draw_key)),
            _ => style.shadow_key(),
        };
        let Some(draw_key) = draw_key.filter(|_| self.may_see()) else { return };
        match style.role {
            ROLE_NONE => {}
            ROLE_SPRITE => self.add_sprites(stored, draw_key),
            ROLE_RIBBON => self.add_ribbons(draw_key),
            role => _ = self.add_primitives(stored, role, draw_key),
        }
    }

    fn may_see(&self) -> bool {
        let (program, to_view) = (&self.emitter.program, &self.camera.to_view);
        if self.instance.emitters.len() > 1
            && self.sight.gaps_to(self.instance, &program.extent)[0] > 0.0
        {
            return false;
        }
        if !program.style.has(MaterialFlags::BOUNDS) {
            return true;
        }
        let Some(bounds) = &program.settings.visibility.bounds else { return true };
        let pose = self.instance.motion.own().shown();
        let in_view = |vector| to_view.transform_vector3(pose.linear * vector).length();
        let half = DVec3::from(bounds.size.0) / 2.0;
        let corners = [half, half.with_x(-half.x), half.with_y(-half.y), half.with_z(-half.z)];
        let radius = corners.map(in_view).into_iter().fold(0.0, f64::max);
        let centre = to_view.transform_point3(pose.point(bounds.position));
        self.camera.uniforms.is_in_view(centre.extend(radius).as_vec4())
    }

    fn add_ribbons(&mut self, draw_key: DrawKey) {
        let (emitter, slots_per_parent) = (self.emitter, self.emitter.born_with.slots_per_parent());
        let is_tied = emitter.program.settings.ribbon.iter().any(|ribbon| ribbon.to_origin);
        let params = self.instance.push_ribbon_params(emitter, &mut self.list.data);
        if slots_per_parent == 0 {
            for (serials, is_open) in emitter.ribbons() {
                if let Some(job) = self.add_primitives(serials, ROLE_RIBBON, draw_key) {
                    (job.is_tied, job.ribbon) = ((is_tied && is_open).into(), params);
                }
            }
            return;
        }
        let parent = self.instance.parent_of(emitter).filter(|(_, parent)| !parent.ring.is_empty());
        // The parents' pages are listed a second time.
        let unlisted = parent.filter(|(_, parent)| parent.ring.page_count() > self.spare_pages());
        self.list.left_out += unlisted.map_or(0, |(_, parent)| parent.ring.stored().count() as u64);
        let parent = parent.filter(|_| unlisted.is_none());
        let parent_job = parent.map_or(NEVER, |(index, parent)| {
            self.list.add((self.owner, self.instance), index, parent.ring.stored(), self.origin);
            self.list.jobs.len() as u32 - 1
        });
        let serials = self.fitting(emitter.ring.stored(), true);
        let (first_parent, first_in_group) =
            emitter.parent_link(&serials, parent.map(|(_, parent)| &parent.ring));
        if let Some(job) = self.add_primitives(serials, ROLE_RIBBON, draw_key) {
            (job.first_parent, job.first_in_group) = (first_parent, first_in_group);
            (job.parent, job.slots_per_parent) = (parent_job, slots_per_parent);
            (job.is_tied, job.ribbon) = (is_tied.into(), params);
        }
    }

    fn spare_pages(&self) -> u32 {
        self.camera.max_pages.saturating_sub(self.list.entries.len() as u32 + self.pages_ahead)
    }

    /// Keeps the newest serial numbers that there is room for, and counts the rest as left out.
    fn fitting(&mut self, serials: Serials, has_primitives: bool) -> Serials {
        let spare_primitives = if has_primitives {
            self.camera.max_primitives - self.list.primitives
        } else {
            u32::MAX
        };
        let (pages, page) =
            (self.spare_pages().min(spare_primitives / PAGE_SIZE), PAGE_SIZE.into());
        let first_page = serials.end.div_ceil(page).saturating_sub(pages.into());
        let start = (first_page * page).clamp(serials.start, serials.end);
        self.list.left_out += start - serials.start;
        start..serials.end
    }

    fn add_sprites(&mut self, wanted: Serials, key: DrawKey) {
        // Other emitters keep room for their sprites, so only the list's own length limits these.
        self.pages_ahead = 0;
        let serials = self.fitting(wanted, false);
        if !serials.is_empty() {
            self.add(serials, ROLE_SPRITE, key);
        }
    }

    fn add_primitives(&mut self, wanted: Serials, role: u32, key: DrawKey) -> Option<&mut DrawJob> {
        let serials = Some(self.fitting(wanted, true)).filter(|serials| !serials.is_empty())?;
        let (first_primitive, first_entry) = (self.list.primitives, self.list.entries.len());
        let (motion, program) = (&self.instance.motion, &self.emitter.program);
        self.add(serials, role, key);
        self.list.primitives += (self.list.entries.len() - first_entry) as u32 * PAGE_SIZE;

        let page = self.list.entries[self.list.jobs.last()?.emitter.slots.first_entry as usize];
        // A shared page has its primitives from when its first job was listed.
        let has_new_page = self.list.entries.len() > first_entry;
        let first_primitive = if has_new_page {
            first_primitive
        } else {
            self.list.jobs[page.job as usize].first_primitive
        };
        let job = self.list.jobs.last_mut()?;
        let of_kernel = match page.page {
            NEVER => &mut self.list.shared.primitive_flags,
            _ => &mut self.list.flags_by_kernel[DrawList::kernel_for(role)?],
        };
        *of_kernel.get_or_insert_default() |= program.style.material.flags;
        let home = motion
            .frame_of(program, |track| track.shown())
            .point(self.emitter.driven().position(self.instance.clock));
        job.first_primitive = first_primitive;
        job.pose = motion.own().shown().place(motion.anchor);
        job.home = (home - motion.anchor).as_vec3();
        job.resolution = if key.layer == Layer::Halved { 0.5 } else { 1.0 };
        Some(job)
    }

    #[inline]
    fn add(&mut self, serials: Serials, role: u32, draw_key: DrawKey) {
        let (emitter, list) = (self.emitter, &mut *self.list);
        let slots = (serials.end - serials.start) as u32;
        match (role, emitter.program.style.material.blend) {
            (ROLE_LIGHT, _) => {}
            (_, BLEND_ALPHA) => list.alpha += slots,
            (ROLE_SPRITE, BLEND_ADDITIVE) => list.additive += slots,
            _ => {}
        }
        let model = draw_key.is_mesh.then_some((emitter.row, emitter.program.corners));
        let known = list.groups.iter().position(|it| (it.draw_key, it.model) == (draw_key, model));
        let group = known.unwrap_or_else(|| {
            list.groups.push(Group { draw_key, model, flags: MaterialFlags::empty(), slots: 0 });
            list.groups.len() - 1
        });
        if role != ROLE_LIGHT {
            list.groups[group].flags |= emitter.program.style.draw_flags();
        }
        list.groups[group].slots += slots;
        let is_shared = emitter.program.shares_pages
            && slots <= PAGE_SIZE / 2
            && emitter.born_with.slots_per_parent() == 0;
        list.add((self.owner, self.instance), self.index, serials, self.origin);
        if is_shared {
            list.share_last_job((emitter.row, role));
        }
        if let Some(job) = list.jobs.last_mut() {
            (job.role, job.group) = (role, group as u32);
        }
        if emitter.born_with.slots_per_parent() != 0 && role != ROLE_LIGHT {
            self.note_children();
        }
    }

    /// A sub-emitter's slots aren't in order of birth. A trail goes by the birth of its particle.
    fn note_children(&mut self) {
        let Self { instance, emitter, .. } = *self;
        let covers = emitter.program.style.material.blend == BLEND_ALPHA;
        let head = instance.parent_of(emitter).filter(|_| emitter.program.is_trail());
        let aged = head.map_or(emitter, |(_, head)| head);
        if covers
            && aged.born_with.slots_per_parent() != 0
            && self.camera.uniforms.casts_shadows == 0
        {
            self.list
                .unordered
                .push((self.list.jobs.len() - 1, aged.greatest_age(instance.stepped_to)));
        }
    }
}
