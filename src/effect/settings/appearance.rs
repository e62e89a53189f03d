//! How an emitter's settings of appearance bear on each other.

use super::*;

/// Refuses what only a flat primitive can have.
fn check_surface(material: &Material, what: &str) -> Result<(), EffectError> {
    if material.mask != Mask::Soft || material.half_resolution {
        conflict("material", &format!("{what} has no `mask` or `half_resolution`"))
    } else if material.lit.as_ref().is_some_and(|lit| lit.curvature.is_some()) {
        conflict("material", &format!("{what} has its own normals, and no `curvature`"))
    } else {
        Ok(())
    }
}

impl Emitter {
    /// Refuses settings that the emitter's sprite, ribbon or mesh would have to ignore.
    pub(super) fn check_appearance(&self) -> Result<(), EffectError> {
        let Self { sprite, material, .. } = self;
        if let Some(model) = &self.mesh {
            self.check_mesh(model)?;
        }
        if let Some(ribbon) = &self.ribbon {
            self.check_ribbon(ribbon)?;
        }
        if material.mask == Mask::Pixel && *sprite != sprite.for_pixel() {
            return conflict("sprite", "one `pixel` has only `pivot`, `min_pixels` and a `ground`");
        }
        if material.mask == Mask::Line && sprite.aspect.constant() != Some(1.0) {
            return conflict("sprite", "a `line` has no `aspect`; `min_pixels` is its thickness");
        }
        if sprite.facing == Some(Facing::Decal)
            && (material.soft > 0.0 || material.casts_shadows || material.half_resolution)
        {
            return conflict(
                "material",
                "a decal has no `soft`, `casts_shadows` or `half_resolution`",
            );
        }
        if material.has_layer(LayerUsage::Displace) && self.mesh.is_none() {
            return conflict("material", "only a `mesh` has vertices for a layer to `displace`");
        }
        if let Some(trail) = self.trail.as_ref().filter(|trail| trail.tube.is_some()) {
            check_surface(trail.material.as_ref().unwrap_or(material), "a tube")
                .map_err(|error| error.under("trail"))?;
        }
        self.check_on_top(material)?;
        let of_trail = self.trail.as_ref().and_then(|trail| trail.material.as_ref());
        of_trail.map_or(Ok(()), |own| self.check_on_top(own).map_err(|error| error.under("trail")))
    }

    fn check_on_top(&self, material: &Material) -> Result<(), EffectError> {
        if self.visibility.on_top && (material.half_resolution || material.soft > 0.0) {
            return conflict("material", "what is `on_top` has no `soft` or `half_resolution`");
        }
        Ok(())
    }

    fn check_ribbon(&self, ribbon: &Ribbon) -> Result<(), EffectError> {
        let Self { sprite, material: Material { mask, flipbook, .. }, .. } = self;
        let is_per_particle = flipbook.variants > 1 || (0.0 < flipbook.flip && flipbook.flip < 1.0);
        if ribbon.tube.is_some() {
            check_surface(&self.material, "a tube")?;
        }
        if self.scale.constant() != Some([1.0; 3]) {
            conflict("scale", "a ribbon has only its `size`")
        } else if ribbon.tube.is_some()
            && *sprite != Sprite::default().min_pixels(sprite.min_pixels)
        {
            conflict("sprite", "a tube faces no way, and has only `min_pixels`")
        } else if *sprite != sprite.for_ribbon() {
            conflict(
                "sprite",
                "a ribbon has only `facing`, `axis`, `axes`, `ground` and `min_pixels`, and is no decal",
            )
        } else if sprite.facing == Some(Facing::AcrossVelocity) {
            conflict("sprite", "a ribbon can't face along itself")
        } else if *mask == Mask::Pixel {
            conflict("material", "a ribbon can't be one `pixel`; `line` is that thin")
        } else if is_per_particle && ribbon.mapping == Mapping::PerStream {
            conflict(
                "material",
                "each particle draws its own variant and flip, so these need the mapping `per_particle`",
            )
        } else {
            Ok(())
        }
    }

    fn check_mesh(&self, model: &Model) -> Result<(), EffectError> {
        check_surface(&self.material, "a mesh")?;
        if self.ribbon.is_some() {
            conflict("mesh", "give a `mesh` or a `ribbon`, not both")
        } else if self.sprite != self.sprite.for_mesh() {
            conflict(
                "sprite",
                "a mesh has only `facing`, `axis`, `axes`, `ground`, `align` and `stretch`, and is no decal",
            )
        } else if model.pieces && self.shape != Shape::from(Point::default()) {
            conflict("shape", "pieces are born where the mesh has them")
        } else if model.pieces
            && !self
                .emission
                .bursts
                .iter()
                .map(|it| it.count)
                .chain(self.emission.count)
                .all(Span::is_constant)
        {
            conflict("emission", "a `count` of models in `pieces` can't be a range")
        } else {
            Ok(())
        }
    }

    /// A copy of the emitter that gives birth to one particle at each piece of its mesh.
    pub(crate) fn in_pieces(&self, file: &str, pieces: u32) -> Self {
        let mut emitter = self.clone();
        emitter.emission.count =
            self.emission.count_expression.as_ref().map_or(self.emission.count, |_| Some(1.into()));
        let scale = f64::midpoint(self.size.range[0], self.size.range[1]);
        let scale = Value { factor: self.size.factor.clone(), ..scale.into() };
        emitter.shape = MeshShape::default().file(file).on(MeshPart::Pieces).scale(scale).into();
        let Emission { rate, count, population, per_metre, on, by_host, bursts, .. } =
            &mut emitter.emission;
        let is_one_for_each_event = on.is_some_and(|on| on != Trigger::Life)
            && (rate.is_none() && population.is_none() && *per_metre == 0.0);
        let whole = count.or((is_one_for_each_event || *by_host).then_some(1.into()));
        let in_pieces =
            |whole: Span| Span(whole.0.map(|count| (count * f64::from(pieces)).min(1e8)));
        *count = whole.map(in_pieces);
        for burst in bursts {
            burst.count =
                in_pieces(if burst.count_expression.is_some() { 1.into() } else { burst.count });
        }
        emitter
    }
}
