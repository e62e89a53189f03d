//! What one camera is to draw, in which role and in which of its draws.

use glam::{DVec3, Vec3};

use super::camera::Camera;
use super::sight::Sight;
use crate::compile::{DrawKey, Layer};
use crate::scene::{DrawList, EmitterInstance, Group, Instance, Serials, World};
use crate::shared::*;

const LIGHTS: DrawKey = DrawKey::of(Layer::Lights);
const OWNERS: DrawKey = DrawKey::of(Layer::Owners);

impl World {
    /// Fills `list` with what a camera may see, and records the draw groups in its uniforms.
    pub fn list_for(&self, camera: &mut Camera, list: &mut DrawList) {
        self.fill(camera, list);
        // A draw that displaces vertices has no binding left for the last bank of primitives.
        let fewer = camera.max_primitives / MAX_BANKS * (MAX_BANKS - 1);
        if list.primitives > fewer && list.flags().intersects(MaterialFlags::DISPLACEMENT) {
            camera.max_primitives = fewer;
            self.fill(camera, list);
        }
        // The half-resolution picture is drawn before the meshes that would hide it.
        if list.has(Layer::Halved) && list.has(Layer::Solids) {
            camera.can_halve = false;
            self.fill(camera, list);
        }
        sort_groups(list);
        let is_sliced = !camera.slices.is_empty() && camera.uniforms.casts_shadows == 0;
        let main =
            list.groups.iter().position(|group| is_sliced && group.draw_key.layer == Layer::Main);
        list.sliced_group = main.map(|index| index as u32);
        list.add_tie_ranges();
        if camera.wants_motion {
            self.add_frame_motions(list);
        }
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
            self.add_primitives(self.emitter.ring.stored(), ROLE_LIGHT, LIGHTS, None);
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
            _ if style.faces > 0 && !draw_key.is_mesh => self.add_meshes(draw_key),
            ROLE_RIBBON => self.add_ribbons(draw_key, None),
            role => _ = self.add_primitives(stored, role, draw_key, None),
        }
    }

    /// `key` is that of their faces, which an opaque mesh needs only while something fades it.
    fn add_meshes(&mut self, key: DrawKey) {
        let (style, stored) = (&self.emitter.program.style, self.emitter.ring.stored());
        if style.role == ROLE_RIBBON {
            return self.add_ribbons(OWNERS, Some(key));
        }
        let is_faded =
            self.instance.controls.tint[3] < 1.0 || self.camera.uniforms.fill_budget >= 0.0;
        let faces = (is_faded || style.needs_faces()).then_some(key);
        if self
            .add_primitives(stored, ROLE_MESH, style.solid_key().unwrap_or(OWNERS), faces)
            .is_some()
        {
            self.add_faces(faces);
        }
    }

    /// They are those of the last job.
    fn add_faces(&mut self, key: Option<DrawKey>) {
        let Some((key, owners)) = key.zip(self.list.jobs.last().map(|job| job.emitter.slots))
        else {
            return;
        };
        let (each, wanted) = (self.emitter.program.style.faces, owners.end - owners.begin);
        let fitting = wanted.min(self.spare_pages() * PAGE_SIZE / each);
        self.list.left_out += u64::from(wanted - fitting);
        if fitting > 0 {
            self.list.add_faces(fitting, each);
            self.assign(fitting * each, ROLE_FACES, key);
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

    fn add_ribbons(&mut self, draw_key: DrawKey, faces: Option<DrawKey>) {
        let (emitter, slots_per_parent) = (self.emitter, self.emitter.born_with.slots_per_parent());
        let is_tied = emitter.program.settings.ribbon.iter().any(|ribbon| ribbon.to_origin);
        let params = self.instance.push_ribbon_params(emitter, &mut self.list.data);
        if slots_per_parent == 0 {
            for (serials, is_open) in emitter.ribbons() {
                if let Some(job) = self.add_primitives(serials, ROLE_RIBBON, draw_key, faces) {
                    (job.is_tied, job.ribbon) = ((is_tied && is_open).into(), params);
                    self.add_faces(faces);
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
        if let Some(job) = self.add_primitives(serials, ROLE_RIBBON, draw_key, faces) {
            (job.first_parent, job.first_in_group) = (first_parent, first_in_group);
            (job.parent, job.slots_per_parent) = (parent_job, slots_per_parent);
            (job.is_tied, job.ribbon) = (is_tied.into(), params);
            self.add_faces(faces);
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
        let each = self.emitter.program.style.value_words;
        let with_values = (self.camera.max_value_words - self.list.value_words).checked_div(each);
        let first_with_values =
            with_values.map_or(0, |room| serials.end.saturating_sub(room.into()));
        let start = (first_page * page).max(first_with_values).clamp(serials.start, serials.end);
        self.list.left_out += start - serials.start;
        start..serials.end
    }

    fn add_sprites(&mut self, wanted: Serials, key: DrawKey) {
        // Other emitters keep room for their sprites, so only the list's own length limits these.
        self.pages_ahead = 0;
        let serials = self.fitting(wanted, false);
        if !serials.is_empty() {
            self.add(serials, ROLE_SPRITE, key, true);
        }
    }

    /// Faces find their primitives through whole pages, so a job that is to have `faces` shares none.
    fn add_primitives(
        &mut self,
        wanted: Serials,
        role: u32,
        key: DrawKey,
        faces: Option<DrawKey>,
    ) -> Option<&mut DrawJob> {
        let serials = Some(self.fitting(wanted, true)).filter(|serials| !serials.is_empty())?;
        let (first_primitive, first_entry) = (self.list.primitives, self.list.entries.len());
        let (motion, program) = (&self.instance.motion, &self.emitter.program);
        let first_values = self.list.value_words;
        if program.style.value_words > 0 && role != ROLE_LIGHT {
            self.list.value_words +=
                (serials.end - serials.start) as u32 * program.style.value_words;
        }
        self.add(serials, role, key, faces.is_none());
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
        (job.first_primitive, job.first_values) = (first_primitive, first_values);
        job.pose = motion.own().shown().place(motion.anchor);
        job.home = (home - motion.anchor).as_vec3();
        job.resolution = if key.layer == Layer::Halved { 0.5 } else { 1.0 };
        Some(job)
    }

    #[inline]
    fn add(&mut self, serials: Serials, role: u32, draw_key: DrawKey, may_share: bool) {
        let (emitter, list) = (self.emitter, &mut *self.list);
        let slots = (serials.end - serials.start) as u32;
        match (role, emitter.program.style.material.blend) {
            (ROLE_LIGHT, _) => {}
            (_, BLEND_ALPHA) => list.alpha += slots,
            (ROLE_SPRITE, BLEND_ADDITIVE) => list.additive += slots,
            _ => {}
        }

        let is_shared = may_share
            && emitter.program.shares_pages
            && slots <= PAGE_SIZE / 2
            && emitter.born_with.slots_per_parent() == 0;
        list.add((self.owner, self.instance), self.index, serials, self.origin);
        if is_shared {
            list.share_last_job((emitter.row, role));
        }
        self.assign(slots, role, draw_key);
    }

    /// Gives the last job its role and its draw.
    #[inline]
    fn assign(&mut self, slots: u32, role: u32, draw_key: DrawKey) {
        let (emitter, list) = (self.emitter, &mut *self.list);
        let (style, model) = (
            &emitter.program.style,
            draw_key.is_mesh.then_some((emitter.row, emitter.program.corners)),
        );
        let known = list.groups.iter().position(|it| (it.draw_key, it.model) == (draw_key, model));
        let group = known.unwrap_or_else(|| {
            list.groups.push(Group {
                draw_key,
                model,
                flags: MaterialFlags::empty(),
                codes: Vec::new(),
                slots: 0,
            });
            list.groups.len() - 1
        });
        let own = &mut list.groups[group];
        if draw_key.layer < Layer::Owners {
            own.flags |= style.draw_flags();
            own.codes.extend(
                (style.custom != 0 && !own.codes.contains(&style.custom)).then_some(style.custom),
            );
        }
        own.slots += slots;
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
