use super::*;

settings! {
    /// How tools show an effect unless told otherwise.
    pub struct Preview {
        /// Where the camera is. Without it, the camera frames the particles.
        eye: Option<[f64; 3]> = None, DISTANCE;
        /// What the camera looks at.
        target: Option<[f64; 3]> = None, DISTANCE;
        /// The camera's vertical field of view.
        fov: f64 = 45.0, FIELD_OF_VIEW;
        /// Shows things at any depth as large as they are at the `target`. If the camera frames the particles, it looks along -Z.
        orthographic: bool = false;
        /// The moment that is shown. Without it, when the effect is in full flow.
        time: Option<f64> = None, SECONDS;
        /// The colour behind the particles.
        background: Color = Color::BLACK;
        /// A floor under the effect.
        ground: Option<Ground> = None;
        /// The way that the sun shines on lit particles.
        sun: [f64; 3] = [-2.0, -3.0, -2.0], DISTANCE.without_unit() => check_direction;
        /// The sun's colour.
        sunlight: Color = Color([0.9, 0.85, 0.75, 1.0]);
        /// The light that reaches lit particles from all sides.
        ambient: Color = Color([0.12, 0.15, 0.2, 1.0]);
        /// The scene's wind, which acts through `drag`.
        wind: [f64; 3] = [0.0; 3], SPEED;
        /// Each stop doubles the picture's light.
        exposure: f64 = 0.0, EXPOSURE;
        /// The share of the light that is spread into a glow. About 0.15 suits colours above 1.
        bloom: f64 = 0.0, FRACTION;
        /// How light above 1 is brought into the picture's range.
        tone_map: ToneMap = ToneMap::Off;
    }

    /// A level floor, seen from above only. It hides what is under it, and is lit by the sun, the
    /// ambient light and the particles that are lights. Only a `depth` collider stops at it.
    pub struct Ground {
        /// The floor's place along Y.
        height: f64 = 0.0, DISTANCE;
        /// The floor's colour in white light.
        color: Color = Color::from_srgb8([0x50, 0x50, 0x50, 0xff]);
        /// How far from the origin it has faded into the background. Shadows reach as far.
        radius: f64 = 15.0, REACH;
        /// The distance between grid lines. At 0 there are none.
        grid: f64 = 0.0, LENGTH;
        /// Whether particles with `casts_shadows` keep the sun off it, and off lit particles.
        shadows: bool = true;
    }
}

choices! {
    /// How light above 1 is brought into the picture's range.
    pub enum ToneMap {
        /// Each channel is cut off at 1.
        Off = "off",
        /// Each channel is kept up to 0.5, and then bends towards 1.
        Soft = "soft",
        /// A fit of the ACES film curve: more contrast, and bright colours turn white.
        Aces = "aces",
    }
}
