//! Bands through particles: ribbons that join them, and trails behind each.

use super::*;

settings! {
    /// Draws an emitter's particles as a band that joins them in order of birth, as wide as their
    /// `size`. Each pulse after a pause has its own, and in a sub-emitter so has each parent.
    pub struct Ribbon {
        /// Goes on from the newest particle to the emitter while it emits, or to the parent.
        to_origin: bool = false;
        /// How the texture is laid along it.
        mapping: Mapping = Mapping::PerStream;
        /// Multiplies how often the texture repeats. Negative turns it round.
        repeats: f64 = 1.0, REPEATS;
        /// Every other repeat is mirrored.
        mirror: bool = true;
        /// Makes it a tube with so many sides, which the texture's V goes round.
        tube: Option<u32> = None, SIDES;
    }
}

impl Ribbon {
    /// Whether the texture's end meets its start somewhere along it.
    pub(crate) fn wraps_texture(&self) -> bool {
        !self.mirror && (self.mapping == Mapping::PerParticle || self.repeats.abs() > 1.0)
    }
}

choices! {
    /// How a texture is laid along a ribbon. Its right side is towards the newest particle.
    pub enum Mapping {
        /// Once over the whole length.
        PerStream = "per_stream",
        /// Once from each particle to the next, moving with them.
        PerParticle = "per_particle",
    }
}

settings! {
    /// A band along the way that each particle has come. It ends with the particle's life.
    pub struct Trail checked by Trail::check_material {
        /// How far back in time the trail reaches.
        length: f64 = 0.5, TRAIL_SECONDS;
        /// The number of straight pieces in a trail. With 8 or more, a fast orbit or spiral gets
        /// as many as keep it round.
        segments: u32 = 8, SEGMENTS;
        /// Multiplies the particle's size, from 0 at the head to 1 at the end.
        width: Curve = Curve::default(), BRIGHTNESS;
        /// Multiplies the particle's colour likewise.
        color: Curve<Color> = Curve::default();
        /// Which parts keep the look that the particle had there. The others are as it is now.
        history: History = History::default();
        /// Whether the trail goes with the emitter. By default it does as the particles do.
        space: Option<Space> = None;
        /// How the trail's pixels look. By default it has the particle's material.
        material: Option<Material> = None;
        /// How often the texture repeats along it. Negative turns it round.
        repeats: f64 = 1.0, REPEATS;
        /// Makes it a tube with so many sides.
        tube: Option<u32> = None, SIDES;
        /// Whether the particle itself is drawn too.
        head: bool = true;
    }
}

impl Trail {
    fn check_material(&self) -> Result<(), EffectError> {
        if self.material.as_ref().is_some_and(|material| material.mask == Mask::Pixel) {
            return conflict("material", "a trail can't be one `pixel`; `line` is that thin");
        }
        Ok(())
    }
}

settings! {
    /// What a trail remembers of its particle.
    pub struct History {
        /// The particle's size.
        size: bool = false;
        /// The particle's red, green and blue.
        color: bool = false;
        /// The particle's alpha.
        alpha: bool = false;
    }
}
