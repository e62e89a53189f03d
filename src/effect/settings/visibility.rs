//! When and in what order particles are seen, and the light that they give.

use super::*;

settings! {
    /// When particles are seen, and in front of what. One number for a fade is a sudden change.
    pub struct Visibility checked by Visibility::check_relations {
        /// Draws a particle this much nearer the camera, where it looks larger.
        towards_camera: f64 = 0.0, DISTANCE;
        /// Makes up for `towards_camera`, so that only the depth changes.
        keep_size: bool = false;
        /// Sorts a particle as if it were this much nearer.
        sort_bias: f64 = 0.0, DISTANCE;
        /// Draws the particles last, and over the host's geometry.
        on_top: bool = false;
        /// Particles fade in between these distances from the camera.
        near: Option<Span> as Span = None, LENGTH;
        /// Particles fade out between these distances.
        far: Option<Span> as Span = None, LENGTH;
        /// Particles fade in between these widths on the screen.
        small: Option<Span> as Span = None, PIXELS;
        /// Particles fade out between these widths.
        large: Option<Span> as Span = None, PIXELS;
        /// A box outside which particles aren't drawn. While it is out of view, they cost no
        /// culling.
        bounds: Option<VisibleBox> = None;
        /// What each pixel counts against a [fill budget](crate::View#structfield.fill_budget).
        /// The costliest particles fade first, and at 0 none does.
        fill_cost: f64 = 1.0, FILL_COST;
    }

    /// A box in the effect's space, outside which particles aren't drawn.
    pub struct VisibleBox {
        /// The centre.
        position: [f64; 3] = [0.0; 3], DISTANCE;
        /// The full extents.
        size: Axes<f64> = 10.0.into(), LENGTH;
    }
}

impl Visibility {
    fn check_relations(&self) -> Result<(), EffectError> {
        if self.keep_size && self.towards_camera == 0.0 {
            return conflict("keep_size", "this needs `towards_camera`");
        }
        Ok(())
    }
}

settings! {
    /// Makes each particle a point light in the [list](crate::View#structfield.lights) that the
    /// host's shading reads. Its colour is the particle's, times its alpha.
    pub struct Glow {
        /// How far the light reaches.
        radius: Value = 1.0.into(), LENGTH;
        /// Multiplies the light's colour.
        intensity: Value = 1.0.into(), BRIGHTNESS;
    }
}
