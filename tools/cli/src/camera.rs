//! The flags that say what a picture shows.

use clap::{Args, ValueEnum};

use motes::headless::Particle;
use motes::{Effect, Rasterizer, Scene, View};

use crate::{Result, arguments};

#[derive(Args, Clone)]
#[command(next_help_heading = "Camera")]
pub struct Camera {
    /// The picture's size in pixels [default: 1280x720]
    #[arg(long, value_name = "WxH", value_parser = arguments::size)]
    size: Option<[u32; 2]>,
    /// Where the camera is [default: the effect's preview setting, or where it frames the effect]
    #[arg(long, value_name = "x,y,z", allow_hyphen_values = true, value_parser = arguments::vector)]
    eye: Option<[f32; 3]>,
    /// What the camera looks at [default: the effect's preview setting, or its middle]
    #[arg(long, value_name = "x,y,z", allow_hyphen_values = true, value_parser = arguments::vector)]
    target: Option<[f32; 3]>,
    /// Frame the particles, even if the effect's preview settings have a camera
    #[arg(long, conflicts_with = "eye")]
    fit: bool,
    /// The vertical field of view [default: the effect's preview setting, or 45]
    #[arg(long, value_name = "DEG", value_parser = arguments::between(0.1, 179.0))]
    fov: Option<f64>,
    /// Show things at any depth as large as they are at the target. Without --eye, look along -Z
    #[arg(long, value_name = "BOOL", num_args = 0..=1, require_equals = true, default_missing_value = "true")]
    orthographic: Option<bool>,
    /// How the GPU draws small additive sprites
    #[arg(long, default_value = "auto", ignore_case = true)]
    rasterizer: Way,
}

#[derive(Clone, Copy, ValueEnum)]
enum Way {
    Auto,
    Quads,
    Compute,
}

impl Camera {
    pub fn size(&self) -> [u32; 2] {
        self.size.unwrap_or([1280, 720])
    }

    /// Sets the size, unless the flag has.
    pub fn prefer_size(&mut self, size: [u32; 2]) {
        self.size.get_or_insert(size);
    }

    /// The flags that were given and that decide where the camera is, with their values.
    pub fn given(&self) -> impl Iterator<Item = (&'static str, String)> {
        let vector = |[x, y, z]: [f32; 3]| format!("{x},{y},{z}");
        let flags = [
            ("size", self.size.map(|[width, height]| format!("{width}x{height}"))),
            ("eye", self.eye.map(vector)),
            ("target", self.target.map(vector)),
            ("fov", self.fov.map(|degrees| degrees.to_string())),
            ("fit", self.fit.then(String::new)),
            ("orthographic", self.orthographic.map(|it| it.to_string())),
        ];
        flags.into_iter().filter_map(|(name, value)| Some((name, value?)))
    }

    /// The same flags with a size and a place that are already decided.
    pub fn fixed(&self, size: [u32; 2], place: motes_preview::Camera) -> Self {
        let (eye, target, fov) = (Some(place.eye), Some(place.target), Some(place.fov.into()));
        Self {
            size: Some(size),
            eye,
            target,
            fov,
            fit: false,
            orthographic: Some(place.is_orthographic),
            rasterizer: self.rasterizer,
        }
    }

    /// Gives the scene the camera, if the effect's particles depend on one.
    pub fn set_in(&self, scene: &mut Scene, effect: &Effect) -> Result {
        if effect.reads_camera() {
            let view = self.view(effect, || Ok(Vec::new()))?;
            motes_preview::set_camera(scene, &view, &effect.preview)?;
        }
        Ok(())
    }

    /// `particles` is called only if the flags and the preview settings leave something open.
    pub fn view(
        &self,
        effect: &Effect,
        particles: impl FnOnce() -> std::result::Result<Vec<Particle>, motes::Error>,
    ) -> Result<View> {
        Ok(self.view_from(self.place(effect, particles)?, effect))
    }

    /// The first half of [`view`](Self::view).
    pub fn place(
        &self,
        effect: &Effect,
        particles: impl FnOnce() -> std::result::Result<Vec<Particle>, motes::Error>,
    ) -> Result<motes_preview::Camera> {
        let mut effect = effect.clone();
        let preview = &mut effect.preview;
        // The preview's place was chosen for a perspective.
        if self.fit
            || (self.orthographic == Some(true) && !preview.orthographic && self.eye.is_none())
        {
            (preview.eye, preview.target) = (None, None);
        }
        preview.orthographic = self.orthographic.unwrap_or(preview.orthographic);
        let double = |point: [f32; 3]| point.map(f64::from);
        preview.eye = self.eye.map(double).or(preview.eye);
        preview.target = self.target.map(double).or(preview.target);
        preview.fov = self.fov.unwrap_or(preview.fov);
        let camera = motes_preview::Camera::choose(&effect, self.size(), particles)?;
        if camera.eye == camera.target {
            return Err("the camera's eye and target are the same point".into());
        }
        Ok(camera)
    }

    pub fn view_from(&self, camera: motes_preview::Camera, effect: &Effect) -> View {
        let mut view = camera.view(self.size());
        view.lighting = effect.preview.lighting();
        view.rasterizer = match self.rasterizer {
            Way::Auto => Rasterizer::Auto,
            Way::Quads => Rasterizer::Quads,
            Way::Compute => Rasterizer::Compute,
        };
        view
    }
}
