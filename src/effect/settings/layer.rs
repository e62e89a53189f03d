//! Further textures and terms that a material is built up from.

use super::*;

settings! {
    /// Takes a value from a source, shapes it by its `levels`, and puts it to one `usage`. Layers act in
    /// their order, on the material's texture or on white.
    pub struct MaterialLayer checked by MaterialLayer::check_relations {
        /// Where its value comes from.
        source: LayerSource = LayerSource::Texture;
        /// A PNG, JPEG or TGA file, or the name under which [`Assets`](super::Assets) holds an image.
        texture: String = String::new(), IMAGE_FILE;
        /// What is read of the texture. By default that suits the `usage`.
        channel: Option<Channel> = None;
        /// What it does.
        usage: LayerUsage = LayerUsage::Color;
        /// How much of that it does. To `distort` it is in textures, and to `displace` in the mesh's units.
        strength: Value = 1.0.into(), SCALE;
        /// Multiplies what it colours or adds, and is the light of a dissolving edge.
        color: Value<Color> = Color::WHITE.into();
        /// The values that become 0 and 1. In the other order, they invert it.
        levels: [Value; 2] = [0.0.into(), 1.0.into()], SCALE;
        /// Above 1 it keeps to the highest levels.
        power: Value = 1.0.into(), ASPECT;
        /// To `dissolve`: nothing is gone at 0, and all at 1.
        threshold: Value = 0.0.into(), FRACTION;
        /// The width of a dissolving edge in levels, or that of a `contact` in metres.
        edge: Value = 0.1.into(), BRIGHTNESS;
        /// How often the texture fits along U and V.
        tiling: [Value; 2] = [1.0.into(), 1.0.into()], REPEATS;
        /// Moves the texture right and down, by its own size. A range makes each particle differ.
        offset: [Value; 2] = [0.0.into(), 0.0.into()], REPEATS;
        /// How much is added to that in a second.
        scroll: [Value; 2] = [0.0.into(), 0.0.into()], REPEATS;
        /// Turns the texture anticlockwise about the middle.
        rotation: Value = 0.0.into(), ANGLE;
        /// U goes anticlockwise round the middle, and V from there to the edge.
        polar: bool = false;
        /// What lies beyond the texture's edges.
        wrap: Wrap = Wrap::Repeat;
        /// The same above and below it, if that differs.
        wrap_v: Option<Wrap> = None;
    }
}

choices! {
    /// Where a layer's value comes from.
    pub enum LayerSource {
        /// Its `texture`.
        Texture = "texture",
        /// 0 where the surface faces the camera, and 1 where it is seen edge on. A sprite counts as a ball.
        Fresnel = "fresnel",
        /// 1 where the host's scene is right behind the surface, and 0 from a distance of `edge` on.
        Contact = "contact",
    }
}

choices! {
    /// What a layer does.
    pub enum LayerUsage {
        /// Multiplies the colour and the opacity.
        Color = "color",
        /// Adds its colour, and as much opacity as that is bright.
        Add = "add",
        /// Multiplies the opacity by its brightness.
        Mask = "mask",
        /// Moves all other textures by its red and green, which are neutral at a half.
        Distort = "distort",
        /// Cuts away what is darker than the `threshold`, with a glowing edge.
        Dissolve = "dissolve",
        /// Moves a mesh's vertices along their normals by its brightness.
        Displace = "displace",
        /// It is only for [`Custom`] code to read.
        Unused = "none",
    }
}

choices! {
    /// What a layer reads of its texture. All but `color` are as they are stored, not decoded from sRGB.
    pub enum Channel {
        /// Its colour and its opacity.
        Color = "color",
        /// Four separate numbers.
        Data = "data",
        /// Red alone, as a grey.
        Red = "red",
        /// Green alone.
        Green = "green",
        /// Blue alone.
        Blue = "blue",
        /// Alpha alone.
        Alpha = "alpha",
    }
}

choices! {
    /// What lies beyond a texture's edge.
    pub enum Wrap {
        /// The texture again.
        Repeat = "repeat",
        /// Its mirror image.
        Mirror = "mirror",
        /// Its last texels.
        Clamp = "clamp",
    }
}

impl MaterialLayer {
    pub(crate) fn channel_read(&self) -> Channel {
        self.channel.unwrap_or(match self.usage {
            LayerUsage::Color | LayerUsage::Add | LayerUsage::Mask => Channel::Color,
            LayerUsage::Dissolve | LayerUsage::Displace => Channel::Red,
            LayerUsage::Distort | LayerUsage::Unused => Channel::Data,
        })
    }

    pub(crate) fn wraps(&self) -> [Wrap; 2] {
        [self.wrap, self.wrap_v.unwrap_or(self.wrap)]
    }

    fn check_relations(&self) -> Result<(), EffectError> {
        let (plain, is) = (Self::default(), |usages: &[LayerUsage]| usages.contains(&self.usage));
        let has_texture = self.source == LayerSource::Texture;
        let of_texture = [
            ("texture", !self.texture.is_empty()),
            ("channel", self.channel.is_some()),
            ("tiling", self.tiling != plain.tiling),
            ("offset", self.offset != plain.offset),
            ("scroll", self.scroll != plain.scroll),
            ("rotation", self.rotation != plain.rotation),
            ("polar", self.polar),
            ("wrap", self.wraps() != plain.wraps()),
            ("usage", is(&[LayerUsage::Distort, LayerUsage::Displace])),
        ];
        if has_texture && self.texture.is_empty() {
            missing("a layer needs a `texture`, or another `source`")
        } else if let Some((key, _)) = of_texture.iter().find(|it| it.1 && !has_texture) {
            conflict(key, "this needs the source `texture`")
        } else if self.threshold != plain.threshold && !is(&[LayerUsage::Dissolve]) {
            conflict("threshold", "this needs the usage `dissolve`")
        } else if self.edge != plain.edge
            && !is(&[LayerUsage::Dissolve])
            && self.source != LayerSource::Contact
        {
            conflict("edge", "this needs the usage `dissolve` or the source `contact`")
        } else if self.color != plain.color
            && !is(&[LayerUsage::Color, LayerUsage::Add, LayerUsage::Dissolve])
        {
            conflict("color", "this needs the usage `color`, `add` or `dissolve`")
        } else if self.color.draw == Draw::Channels {
            conflict("color", "a layer's colour isn't drawn by `channels`")
        } else {
            Ok(())
        }
    }
}

impl Material {
    pub(crate) fn has_layer(&self, usage: LayerUsage) -> bool {
        self.layers.iter().any(|layer| layer.usage == usage)
    }

    pub(super) fn check_layers(&self) -> Result<(), EffectError> {
        let textures = self.layers.iter().filter(|layer| !layer.texture.is_empty()).count();
        check_length("layers", self.layers.len(), MAX_LAYERS, "layers")?;
        check_length("layers", textures, MAX_LAYER_TEXTURES, "layers with a texture")
    }
}
