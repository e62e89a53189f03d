use super::limits::{DISTANCE, FIELD_OF_VIEW};
use super::vector::check_direction;
use super::{Color, EffectError};
use crate::{Light, Lighting};

settings! {
    /// How tools show an effect unless told otherwise.
    pub struct Preview checked by Preview::check_sun {
        /// Where the camera is. Without it, the camera frames the particles.
        eye: Option<[f64; 3]> = None, DISTANCE;
        /// What the camera looks at.
        target: Option<[f64; 3]> = None, DISTANCE;
        /// The camera's vertical field of view.
        fov: f64 = 45.0, FIELD_OF_VIEW;
        /// The colour behind the particles.
        background: Color = Color::BLACK;
        /// The way that the sun shines on lit particles.
        sun: [f64; 3] = [-2.0, -3.0, -2.0], DISTANCE.without_unit();
        /// The sun's colour.
        sunlight: Color = Color([0.9, 0.85, 0.75, 1.0]);
        /// The light on them from all sides.
        ambient: Color = Color([0.12, 0.15, 0.2, 1.0]);
    }
}

impl Preview {
    /// Its sun and ambient light, for a view.
    pub fn lighting(&self) -> Lighting {
        let rgb = |Color([r, g, b, _]): Color| [r, g, b].map(|x| x as f32);
        Lighting::new(rgb(self.ambient))
            .with(Light::directional(self.sun.map(|x| x as f32), rgb(self.sunlight)))
    }

    fn check_sun(&self) -> Result<(), EffectError> {
        check_direction(&self.sun).map_err(|error| error.under("sun"))
    }
}
