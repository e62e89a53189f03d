//! A view's lighting, checked and in view space.

use glam::{DMat4, DVec3, DVec4, UVec2, Vec3};

use crate::assets::image::MAX_IMAGE_SIDE;
use crate::error::{Error, check_range};
use crate::scene::{DrawList, Pose};
use crate::shared::*;
use crate::{Light, Lighting, Shadow};

const MAX_BRIGHTNESS: f64 = 1e9;

impl Environment {
    /// The fields about the host's textures and buffers are left for the back end to fill in.
    pub fn new(lighting: &Lighting, to_view: DMat4) -> Result<Self, Error> {
        check_range("ambient light", lighting.ambient.into_iter().flatten(), 0.0..=MAX_BRIGHTNESS)?;
        let to_world = to_view.inverse();
        let mut environment = Self {
            to_world: Pose::new(to_world).place(DVec3::ZERO),
            ambient: lighting.ambient.map(|color| Vec3::from(color).extend(0.0)),
            ..Self::default()
        };
        for (index, light) in lighting.lights.iter().enumerate() {
            let is_shadowed = lighting.shadow.iter().any(|shadow| shadow.light == index);
            environment.add_light(HostLight {
                is_shadowed: is_shadowed.into(),
                ..HostLight::new(light, to_view)?
            })?;
        }
        if let Some(shadow) = &lighting.shadow {
            environment.add_shadow(shadow, to_world)?;
        }
        Ok(environment)
    }

    pub fn lights(&self) -> impl Iterator<Item = &HostLight> {
        self.suns[..self.sun_count as usize].iter().chain(&self.lamps[..self.lamp_count as usize])
    }

    fn add_light(&mut self, light: HostLight) -> Result<(), Error> {
        let (lights, count, kind) = match light.reach > 0.0 {
            true => (&mut self.lamps, &mut self.lamp_count, "point"),
            false => (&mut self.suns, &mut self.sun_count, "directional"),
        };
        let too_many =
            || Error::Limit(format!("a view may have at most {MAX_LIGHTS} {kind} lights"));
        *lights.get_mut(*count as usize).ok_or_else(too_many)? = light;
        *count += 1;
        Ok(())
    }

    /// How many cells a view's soft billboards share: see `view/light_grid.wesl`.
    pub fn light_cells_for(&self, view: &ViewUniforms, list: &DrawList) -> u32 {
        /// A node costs as much as a pixel with this many point lights does.
        const LEAST_LIGHTS: u32 = 3;
        const PIXELS_PER_CELL: f32 = 150.0;
        const MAX_CELLS: u32 = 1 << 16;
        /// The demand of so many fits 32 bits.
        const MAX_PRIMITIVES: u32 = 200_000;
        let pays = (self.lamp_count >= LEAST_LIGHTS || self.is_shadow_finished != 0)
            && list.flags().contains(MaterialFlags::LIGHTING | MaterialFlags::BILLBOARD)
            && list.primitives <= MAX_PRIMITIVES
            && view.casts_shadows == 0;
        ((view.viewport.element_product() / PIXELS_PER_CELL) as u32).min(MAX_CELLS)
            * u32::from(pays)
    }

    fn add_shadow(&mut self, shadow: &Shadow, to_world: DMat4) -> Result<(), Error> {
        let missing = || Error::argument("shadow", format!("there is no light {}", shadow.light));
        let light = self.lights().find(|light| light.is_shadowed != 0).ok_or_else(missing)?;
        self.shadowed_color = light.color;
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
        self.is_shadow_finished = shadow.is_finished.into();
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
