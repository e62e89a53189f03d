//! What a particle's pixels look like.

use super::*;

settings! {
    /// What a particle's pixels look like.
    pub struct Material checked by Material::check_relations {
        /// How the particle combines with what is behind it.
        blend: Blend = Blend::Alpha;
        /// With the blend `alpha`: how far it goes towards `additive`.
        additive: Value = 0.0.into(), FRACTION;
        /// The particle's outline. A texture takes the place of `soft`, and is cut out by any other.
        mask: Mask = Mask::Soft;
        /// A PNG, JPEG or TGA file, or the name under which [`Assets`](super::Assets) holds an
        /// image. It multiplies the particle's colour.
        texture: String = String::new(), IMAGE_FILE;
        /// Reads the texture as white, with its red channel for alpha.
        red_as_alpha: bool = false;
        /// Each tile goes on at its opposite edge, for a texture that is made to be tiled.
        wrap: bool = false;
        /// Cuts the texture, the normal map and the refraction map into tiles.
        flipbook: Flipbook = Flipbook::default();
        /// Further textures and terms, which colour, mask, distort, dissolve or displace it.
        layers: Vec<MaterialLayer> = Vec::new();
        /// Turns the brightness of the texture, the layers and the mask into a colour.
        gradient: Curve<Color> = Curve::default();
        /// How the particle's alpha eats into that of the texture or mask.
        clip: Clip = Clip::default();
        /// Emitted light, as a multiple of the particle's colour. An unlit particle has 1 besides.
        emissive: Value = 0.0.into(), BRIGHTNESS;
        /// Shades the particle with the [view's lights](crate::View#structfield.lighting).
        lit: Option<Lit> = None;
        /// Whether views with depth-only targets draw the particle.
        casts_shadows: bool = false;
        /// The particle fades out within this distance of the host's surfaces behind it.
        soft: f64 = 0.0, LENGTH;
        /// Shows what is behind the particle, displaced and tinted by its colour.
        refraction: Option<Refraction> = None;
        /// Whether the [view's fog](crate::View#structfield.fog) acts on it.
        fog: bool = true;
        /// Draws the particles at half the resolution, behind those that aren't.
        half_resolution: bool = false;
    }
}

impl Material {
    pub(crate) fn is_six_way(&self) -> bool {
        self.lit.as_ref().is_some_and(|lit| !lit.six_way.is_empty())
    }

    fn darkens(&self) -> bool {
        matches!(self.blend, Blend::Multiply | Blend::Subtract)
    }

    pub(crate) fn has_tiles(&self) -> bool {
        let has_normals = self.lit.as_ref().is_some_and(|lit| !lit.normal_map.is_empty());
        let has_distortion = self.refraction.as_ref().is_some_and(|r| !r.normal_map.is_empty());
        !self.texture.is_empty() || has_normals || has_distortion
    }

    fn check_relations(&self) -> Result<(), EffectError> {
        self.check_layers()?;
        if self.is_six_way() && (self.texture.is_empty() || self.red_as_alpha) {
            conflict("texture", "six-way lighting needs its first map here, without `red_as_alpha`")
        } else if self.blend != Blend::Alpha && !self.additive.is_zero() {
            conflict("additive", "this needs the blend `alpha`")
        } else if self.red_as_alpha && self.texture.is_empty() {
            conflict("red_as_alpha", "this needs a `texture`")
        } else if self.wrap && !self.has_tiles() {
            conflict("wrap", "this needs a `texture`")
        } else if self.flipbook != Flipbook::default() && !self.has_tiles() {
            conflict("flipbook", "this needs a `texture`")
        } else if self.refraction.is_some() && (self.blend != Blend::Alpha || self.lit.is_some()) {
            conflict("refraction", "what refracts has the blend `alpha`, and is not `lit`")
        } else if self.half_resolution && (self.darkens() || self.refraction.is_some()) {
            conflict(
                "half_resolution",
                "what multiplies, subtracts or refracts is drawn at full resolution",
            )
        } else {
            Ok(())
        }
    }
}

choices! {
    /// How a particle combines with what is behind it. `a` is its alpha times its mask.
    pub enum Blend {
        /// `color * a + behind * (1 - a)`.
        Alpha = "alpha",
        /// `color * a + behind`.
        Additive = "additive",
        /// `behind * (color * a + 1 - a)`. Drawn before all alpha and additive sprites.
        Multiply = "multiply",
        /// `behind - color * a`, and never below black. Drawn after all that multiplies.
        Subtract = "subtract",
    }
}

choices! {
    /// A sprite's outline. On a trail or ribbon it acts across the width.
    pub enum Mask {
        /// A dot that fades as `(1 - r²)²`, where `r` is 1 at the edge.
        Soft = "soft",
        /// A solid circle with an anti-aliased edge. With an `aspect` it is an ellipse.
        Circle = "circle",
        /// The whole square. It is the quickest mask.
        Square = "square",
        /// The whole rectangle, always with anti-aliased edges.
        Rectangle = "rectangle",
        /// A line as long as the `size`, and one pixel or `min_pixels` thick.
        Line = "line",
        /// The one pixel that the particle is in, whatever its size.
        Pixel = "pixel",
    }
}

settings! {
    /// Opacity is `saturate((source - min) / min(width, 1 - min)) * scale`, where `source` is the
    /// alpha of the texture or mask. Each pair is the value at a particle alpha of 0 and of 1.
    pub struct Clip {
        /// Multiplies the opacity.
        scale: [f64; 2] = [0.0, 1.0], BRIGHTNESS;
        /// Source alpha up to this is cut away.
        min: [f64; 2] = [0.0, 0.0], FRACTION;
        /// How much source alpha the edge takes to become solid: 0 is a hard cut.
        width: [f64; 2] = [1.0, 1.0], FRACTION;
    }

    /// How a particle takes light.
    pub struct Lit checked by Lit::check_relations {
        /// Multiplies the light of directional and point lights.
        diffuse: f64 = 1.0, BRIGHTNESS;
        /// Multiplies the ambient light.
        ambient: f64 = 1.0, BRIGHTNESS;
        /// At 1, light from behind and from the side counts as much as light from in front.
        backlight: f64 = 0.0, FRACTION;
        /// From flat at 0 to a ball at 1. Without it, what turns to the camera is a ball.
        curvature: Option<f64> = None, FRACTION;
        /// An image of normals, with green up, in the texture's tiles.
        normal_map: String = String::new(), IMAGE_FILE;
        /// An image of how it takes light from the left, below and the front, with its glow in alpha. The
        /// `texture` then has the light from the right, above and behind, and the opacity.
        six_way: String = String::new(), IMAGE_FILE;
        /// Adds highlights: sharp at 0, broad at 1.
        roughness: Option<f64> = None, FRACTION;
        /// At 1 the particle has only highlights and ambient light, in its own colour.
        metallic: f64 = 0.0, FRACTION;
        /// Whether the [view's shadow map](crate::Shadow) darkens it.
        shadowed: bool = true;
    }
}

impl Lit {
    fn check_relations(&self) -> Result<(), EffectError> {
        if self.metallic > 0.0 && self.roughness.is_none() {
            return conflict("metallic", "this needs a `roughness`");
        }
        if !self.six_way.is_empty()
            && (self.roughness.is_some() || self.curvature.is_some() || !self.normal_map.is_empty())
        {
            return conflict(
                "six_way",
                "its maps take the place of `normal_map`, `curvature` and `roughness`",
            );
        }
        Ok(())
    }
}

settings! {
    /// Bends the picture behind a particle, as hot air or a shock wave does.
    pub struct Refraction {
        /// How far the picture is displaced at the particle's distance, where it is most.
        strength: f64 = 0.1, DISTANCE;
        /// An image of normals that says which way. Without it, the particle is a lens.
        normal_map: String = String::new(), IMAGE_FILE;
    }
}
