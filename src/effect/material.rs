settings! {
    /// How sprites are drawn.
    pub struct Material {
        /// How a sprite combines with what is behind it.
        blend: Blend = Blend::Alpha;
        /// A sprite's outline.
        mask: Mask = Mask::Soft;
    }
}

choices! {
    /// How a sprite combines with what is behind it. `a` is its alpha times its mask.
    pub enum Blend {
        /// `color * a + behind * (1 - a)`.
        Alpha = "alpha",
        /// `color * a + behind`.
        Additive = "additive",
        /// `behind * (color * a + 1 - a)`. Drawn before all alpha and additive sprites.
        Multiply = "multiply",
    }
}

choices! {
    /// A sprite's outline.
    pub enum Mask {
        /// A dot that fades as `(1 - r²)²`, where `r` is 1 at the edge.
        Soft = "soft",
        /// A solid circle with an anti-aliased edge.
        Circle = "circle",
        /// The whole square.
        Square = "square",
    }
}
