use super::*;

settings! {
    /// Colours to pick from: a gradient or an image.
    pub struct Palette checked by Palette::check_source {
        /// A ramp from 0 to 1.
        gradient: Curve<Color> = Curve::default();
        /// A PNG, JPEG or TGA file, whose pixels count row by row. A large one is thinned out.
        image: String = String::new(), IMAGE_FILE;
        /// Where in the gradient or image a particle's colour is.
        pick: Value = [0.0, 1.0].into(), FRACTION;
    }
}

impl Palette {
    fn check_source(&self) -> Result<(), EffectError> {
        match (self.gradient.keys.is_empty(), self.image.is_empty()) {
            (true, true) => missing("a palette needs a `gradient` or an `image`"),
            (false, false) => conflict("image", "give `gradient` or `image`, not both"),
            _ => Ok(()),
        }
    }
}
