//! A view's lighting, checked and in view space.

use glam::{DMat4, DVec3, DVec4, UVec2, Vec3};

use crate::assets::image::MAX_IMAGE_SIDE;
use crate::error::{Error, check_range};
use crate::scene::Pose;
use crate::shared::*;
use crate::{Light, Lighting, Shadow};

const MAX_BRIGHTNESS: f64 = 1e9;

impl Environment {
    /// The fields about the host's textures and buffers are left for the back end to fill in.
    pub fn new(lighting: &Lighting, to_view: DMat4) -> Result<Self, Error> {
        check_range("ambient light", lighting.ambient.into_iter().flatten(), 0.0..=MAX_BRIGHTNESS)?;
        if lighting.lights.len() > MAX_LIGHTS as usize {
            return Err(Error::Limit(format!("a view may have at most {MAX_LIGHTS} lights")));
        }
        let to_world = to_view.inverse();
        let mut environment = Self {
            to_world: Pose::new(to_world).place(DVec3::ZERO),
            ambient: lighting.ambient.map(|color| Vec3::from(color).extend(0.0)),
            light_count: lighting.lights.len() as u32,
            ..Self::default()
        };
        for (host_light, light) in environment.lights.iter_mut().zip(&lighting.lights) {
            *host_light = HostLight::new(light, to_view)?;
        }
        if let Some(shadow) = &lighting.shadow {
            environment.add_shadow(shadow, to_world)?;
        }
        Ok(environment)
    }

    pub fn lights(&self) -> &[HostLight] {
        &self.lights[..self.light_count as usize]
    }

    fn add_shadow(&mut self, shadow: &Shadow, to_world: DMat4) -> Result<(), Error> {
        if shadow.light >= self.lights().len() {
            return Err(Error::argument("shadow", format!("there is no light {}", shadow.light)));
        }
        check_range("shadow bias", [shadow.bias], 1e-9..=1.0)?;
        check_range("shadow size", shadow.size, 1.0..=MAX_IMAGE_SIDE.into())?;
        let [view, projection] = shadow.matrices.map(|matrix| matrix.checked("shadow's matrix"));
        let to_clip = projection? * view? * to_world;
        let [x, y, z, w]: [DVec4; 4] = [0, 1, 2, 3].map(|row| to_clip.row(row));
        let half = UVec2::from(shadow.size).as_dvec2() / 2.0;
        self.to_shadow = [(w + x) * half.x, (w - y) * half.y, z, w].map(|row| row.as_vec4());
        self.shadow_size = UVec2::from(shadow.size).as_vec2();
        self.shadow_origin = shadow.origin.into();
        self.shadow_slope = if shadow.reversed_z { -1.0 } else { 1.0 } / shadow.bias;
        self.lights[shadow.light].is_shadowed = 1;
        Ok(())
    }
}

impl HostLight {
    fn new(light: &Light, to_view: DMat4) -> Result<Self, Error> {
        check_range("light's colour", light.color, 0.0..=MAX_BRIGHTNESS)?;
        check_range("light's position or direction", light.vector, -1e12..=1e12)?;
        check_range("light's radius", light.radius, 1e-6..=1e12)?;
        let vector = DVec3::from(Vec3::from(light.vector));
        let position = match light.radius {
            Some(_) => Some(to_view.transform_point3(vector)),
            None => to_view.transform_vector3(-vector).try_normalize(),
        };
        let position =
            position.ok_or_else(|| Error::argument("light's direction", "it is zero"))?;
        let reach = light.radius.unwrap_or(0.0);
        Ok(Self { position: position.as_vec3(), reach, color: light.color.into(), is_shadowed: 0 })
    }
}
