use super::*;

settings! {
    /// One source of particles, and all that happens to them.
    pub struct Emitter checked by Emitter::check_consistency {
        /// Seeds the emitter's random numbers and identifies it. Empty means `emitter` and its
        /// index.
        name: String = String::new();
        /// The emitter that this one starts from: a sibling's name, or `file.json#name`.
        extends: Parent = Parent::default();
        /// Overrides for each quality.
        quality: Tiers = Tiers::default();
        /// A note for people.
        comment: String = String::new();
        /// Whether the emitter runs. If not, nor do its sub-emitters, and its files aren't read.
        enabled: bool = true;
        /// What `position` and `rotation` are measured from.
        frame: Frame = Frame::Effect;
        /// Where particles are born.
        position: [f64; 3] | position_expression = [0.0; 3], DISTANCE;
        /// Turns the shape, the launch and the particles about X, then Y, then Z.
        rotation: [f64; 3] = [0.0; 3], ANGLE;
        /// Moves the emitter away from the camera, along the line between them.
        camera_offset: f64 = 0.0, DISTANCE;
        /// Whether particles go with the emitter after their birth.
        space: Space = Space::World;
        /// In local space: which of the emitter's movements they go with.
        follow: Follow = Follow::default();
        /// When particles are born.
        emission: Emission = Emission::default();
        /// How long a particle lives.
        lifetime: Value = 1.0.into(), SECONDS.at_birth();
        /// Values of your own that each particle stores, by name.
        attributes: BTreeMap<String, Attribute> = BTreeMap::new();
        /// The volume around `position` in which particles are born.
        shape: Shape = Point::default().into();
        /// Moves the shape alone.
        shape_transform: ShapeTransform = ShapeTransform::default();
        /// How a particle is turned at birth.
        orientation: Orientation = Orientation::default();
        /// Moves a particle at birth, after it has been turned.
        offset: Offset = Offset::default();
        /// A particle's first velocity.
        launch: Launch = Launch::default();
        /// What a particle takes from its parent, or from the emitter.
        inherit: Inherit = Inherit::default();
        /// How a particle turns in flight.
        spin: Spin = Spin::default();
        /// What moves particles in flight. They act together.
        forces: Vec<Force> = Vec::new();
        /// What particles run into.
        colliders: Vec<Collider> = Vec::new();
        /// How particles respond to all the colliders.
        collision: Collision = Collision::default();
        /// Wind and gravity that act on other instances while this emitter emits.
        zones: Vec<Zone> = Vec::new();
        /// WGSL for a force, an initialiser or a fragment function.
        custom: Option<Custom> = None;
        /// A sprite's or ribbon's full width, or the factor on a mesh.
        size: Value = 0.1.into(), LENGTH;
        /// Added to the size each second.
        growth: Value = 0.0.into(), SPEED;
        /// Multiplies the size along each of a sprite's or a mesh's own axes.
        scale: Vector = [1.0; 3].into(), BRIGHTNESS;
        /// A sprite's colour and opacity.
        color: Value<Color> = Color::WHITE.into();
        /// Multiplies the opacity of `color`, with curves of its own.
        alpha: Value = 1.0.into(), FRACTION;
        /// Colours to pick from, which multiply `color`.
        palette: Option<Palette> = None;
        /// What a particle's pixels look like.
        material: Material = Material::default();
        /// The rectangle that a particle is drawn on, and which way it faces.
        sprite: Sprite = Sprite::default();
        /// Draws each particle as a mesh, not a sprite.
        mesh: Option<Model> = None;
        /// Draws one band through all the particles, not a sprite for each.
        ribbon: Option<Ribbon> = None;
        /// Draws a band between two points, in place of particles that fly.
        beam: Option<Beam> = None;
        /// Draws a band behind each particle.
        trail: Option<Trail> = None;
        /// When particles are seen, and in front of what.
        visibility: Visibility = Visibility::default();
        /// Makes each particle a light for the host's scene.
        light: Option<Glow> = None;
        /// A number for the host, such as a sound's volume. Events and an instance's status carry
        /// it.
        strength: Value = 1.0.into(), FACTOR.per_emitter();
        /// Which events of its particles the host is told of.
        report: Report = Report::default();
    }

    /// What goes to [`Scene::take_particle_events`](crate::Scene::take_particle_events).
    pub struct Report {
        /// Each time that a particle strikes a collider.
        collisions: bool = false;
        /// Each death.
        deaths: bool = false;
    }
}

impl Emitter {
    /// Adds a force.
    #[must_use]
    pub fn force(mut self, force: impl Into<Force>) -> Self {
        self.forces.push(force.into());
        self
    }

    /// Adds a collider.
    #[must_use]
    pub fn collider(mut self, collider: impl Into<Collider>) -> Self {
        self.colliders.push(collider.into());
        self
    }

    /// The name that a scene knows it by, if it has that index in its effect.
    pub fn name_at(&self, index: usize) -> String {
        if self.name.is_empty() { format!("emitter{index}") } else { self.name.clone() }
    }

    pub(in crate::effect) fn names(emitters: &[Self]) -> Vec<String> {
        emitters.iter().enumerate().map(|(index, emitter)| emitter.name_at(index)).collect()
    }

    /// Whether a particle can die before its sampled lifetime is over.
    pub(crate) fn can_kill(&self) -> bool {
        let kills = |collider: &Collider| {
            matches!(collider, Collider::Bounds(_) | Collider::Obstacles(_))
                || collider.response().is_some_and(|response| response.kill)
        };
        self.colliders.iter().any(kills)
            || self.collision.max_bounces.is_some()
            || self.forces.iter().any(|force| matches!(force, Force::Attract(goal) if goal.kill))
            || self.custom.is_some()
            || self.emission.by_host
    }

    /// Whether it has a collider that particles can strike.
    pub(crate) fn has_surfaces(&self) -> bool {
        self.colliders.iter().any(|collider| collider.response().is_some())
    }

    pub(crate) fn reads_camera(&self) -> bool {
        self.emission.thinning.is_some() || self.follows_camera()
    }

    /// Whether more than the camera's distance matters to its particles.
    pub(crate) fn follows_camera(&self) -> bool {
        let is_of_camera = |collider: &Collider| {
            matches!(
                collider,
                Collider::ViewEdges(_) | Collider::DepthBuffer(_) | Collider::Loop(_)
            )
        };
        matches!(self.frame, Frame::Camera | Frame::CameraPosition)
            || self.camera_offset != 0.0
            || self.launch.towards_camera > 0.0
            || self.emission.linger.is_some()
            || self.collision.cutoff.is_some()
            || self.colliders.iter().any(is_of_camera)
    }

    fn check_consistency(&self) -> Result<(), EffectError> {
        self.check_counts()?;
        self.check_relations()?;
        self.check_appearance()?;
        self.check_attributes()?;
        self.beam.iter().try_for_each(|_| self.check_beam())?;
        if self.usage().link {
            super::value::check_links(&self.write())?;
        }
        if self.lifetime.peak() > MAX_SECONDS {
            let cause = format!("the curve takes the lifetime beyond {MAX_SECONDS} s");
            return Err(EffectError::new(Problem::OutOfRange, cause).under("lifetime"));
        }
        let has_duration =
            self.emission.cycle().is_some_and(|seconds| seconds.0[0] > 0.0) || self.beam.is_some();
        if !has_duration && self.emission.on.is_none() && self.usage().over_emitter {
            return conflict("emission", "an `over_emitter` curve needs a `duration` to run over");
        }
        Ok(())
    }

    fn check_counts(&self) -> Result<(), EffectError> {
        let forces = |test: fn(&&Force) -> bool| self.forces.iter().filter(test).count();
        let noises = forces(|force| matches!(force, Force::Turbulence(_)));
        let fields = forces(|force| matches!(force, Force::Field(_)));
        let pace = usize::from(!self.launch.speed.over_life.keys.is_empty());
        check_length("forces", self.forces.len() + pace, MAX_FORCES, "forces")?;
        check_length("forces", noises.max(fields), MAX_FORCES_OF_A_KIND, "turbulences or fields")?;
        check_length("colliders", self.colliders.len(), MAX_COLLIDERS, "colliders")?;
        for tag in ["obstacles", "bounds", "loop", "particles"] {
            let count = self.colliders.iter().filter(|collider| collider.tag() == tag).count();
            check_length("colliders", count, 1, &format!("of type `{tag}`"))?;
        }
        check_length("zones", self.zones.len(), MAX_ZONES, "zones")
    }

    /// Refuses settings that would have nothing to act on.
    fn check_relations(&self) -> Result<(), EffectError> {
        let on = self.emission.on;
        let Inherit { color, size, motion, rotation, scale, .. } = self.inherit;
        match self.frame {
            Frame::Camera | Frame::CameraPosition if on.is_some() => {
                conflict("frame", "a sub-emitter's particles start at their event")
            }
            Frame::Parent if on.is_none() => conflict("frame", "only a sub-emitter has a parent"),
            Frame::Surface if on != Some(Trigger::Collision) => {
                conflict("frame", "this needs `\"on\": \"collision\"`")
            }
            _ if on.is_some()
                && (self.camera_offset != 0.0
                    || !self.zones.is_empty()
                    || self.shape_transform.movable) =>
            {
                conflict(
                    "emission",
                    "a sub-emitter has no place of its own for `camera_offset`, `zones` or `movable`",
                )
            }
            _ if on.is_none() && (color || size || motion) => {
                conflict("inherit", "only a sub-emitter has a parent's colour, size or motion")
            }
            _ if (rotation || scale) && !motion => {
                conflict("inherit", "`rotation` and `scale` need `motion`")
            }
            _ if self.emission.by_host
                && (self.frame != Frame::Effect
                    || self.camera_offset != 0.0
                    || self.shape_transform.movable
                    || !self.zones.is_empty()) =>
            {
                conflict(
                    "emission",
                    "births `by_host` have no place of their own for a `frame`, `camera_offset`, `zones` or `movable`",
                )
            }
            _ if self.space == Space::World && self.follow != Follow::default() => {
                conflict("follow", "this needs `\"space\": \"local\"`")
            }
            _ if self.colliders.is_empty() && self.collision != Collision::default() => {
                conflict("collision", "this needs `colliders`")
            }
            _ if !self.zones.is_empty()
                && self.emission.has_count()
                && self.emission.duration.is_none() =>
            {
                conflict("zones", "they act while the emitter emits, so it needs a `duration`")
            }
            _ if self.position_expression.is_some() && self.camera_offset != 0.0 => {
                conflict("camera_offset", "this needs a `position` that is no expression")
            }
            _ if self.emission.population.is_some() && self.lifetime.factor.is_some() => conflict(
                "lifetime",
                "a `population` needs a mean lifetime, which an expression doesn't have",
            ),
            _ if self.report.collisions && !self.has_surfaces() => {
                conflict("report", "there are no `colliders` to strike")
            }
            _ => Ok(()),
        }
    }
}
