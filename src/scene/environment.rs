//! A view's lighting, checked and in view space.

use bytemuck::Zeroable;
use glam::{DMat3, DMat4, DVec3, DVec4, UVec2, Vec2, Vec3, Vec4};

use crate::error::{Error, check_range};
use crate::program::records::{Affine, shared_constants, shared_structs};
use crate::{Light, Lighting, Shadow};

shared_constants! {
    MOST_LAMPS = 64;
}

const BRIGHTEST: f64 = 1e9;

shared_structs! {
    /// With a reach of 0 it is directional, and its position is the way towards it.
    struct Lamp {
        position: Vec3,
        /// In metres.
        reach: f32,
        color: Vec3,
        is_shadowed: u32,
    }

    struct Environment {
        to_world: Affine,
        /// The rows that give a shadow map's texel, its depth and its w.
        to_shadow: [Vec4; 4],
        ambient: [Vec4; 6],
        shadow_size: Vec2,
        shadow_origin: UVec2,
        /// One over the bias, negative for reversed depth. 0 if there is no map.
        shadow_slope: f32,
        lamp_count: u32,
        /// Of the host's depth: 0 if there is none to read.
        depth_samples: u32,
        has_color: u32,
        /// The room in the host's list of particle lights.
        most_lights: u32,
        _padding: [u32; 3],
        lamps: Lamps,
    }
}

#[repr(transparent)]
#[derive(Clone, Copy, Debug, PartialEq, bytemuck::Pod, Zeroable)]
pub(crate) struct Lamps(pub [Lamp; MOST_LAMPS as usize]);

impl Default for Lamps {
    fn default() -> Self {
        Self::zeroed()
    }
}

impl Environment {
    /// What the host has to read is left for the back end to fill in.
    pub fn new(lighting: &Lighting, to_view: DMat4) -> Result<Self, Error> {
        check_range("ambient light", lighting.ambient.into_iter().flatten(), 0.0..=BRIGHTEST)?;
        if lighting.lights.len() > MOST_LAMPS as usize {
            return Err(Error::Limit(format!("a view may have at most {MOST_LAMPS} lights")));
        }
        let to_world = to_view.inverse();
        let mut environment = Self {
            to_world: Affine::new(
                DMat3::from_mat4(to_world).as_mat3(),
                to_world.w_axis.truncate().as_vec3(),
            ),
            ambient: lighting.ambient.map(|color| Vec3::from(color).extend(0.0)),
            lamp_count: lighting.lights.len() as u32,
            ..Self::default()
        };
        for (lamp, light) in environment.lamps.0.iter_mut().zip(&lighting.lights) {
            *lamp = Lamp::new(light, to_view)?;
        }
        if let Some(shadow) = &lighting.shadow {
            environment.add_shadow(shadow, to_world)?;
        }
        Ok(environment)
    }

    pub fn lamps(&self) -> &[Lamp] {
        &self.lamps.0[..self.lamp_count as usize]
    }

    fn add_shadow(&mut self, shadow: &Shadow, to_world: DMat4) -> Result<(), Error> {
        if shadow.light >= self.lamps().len() {
            return Err(Error::argument("shadow", format!("there is no light {}", shadow.light)));
        }
        check_range("shadow bias", [shadow.bias], 1e-9..=1.0)?;
        check_range("shadow size", shadow.size, 1.0..=super::lens::MAX_VIEW_SIDE.into())?;
        let [view, projection] = shadow.matrices.map(|matrix| matrix.checked("shadow's matrix"));
        let to_clip = projection? * view? * to_world;
        let [x, y, z, w]: [DVec4; 4] = [0, 1, 2, 3].map(|row| to_clip.row(row));
        let half = UVec2::from(shadow.size).as_dvec2() / 2.0;
        self.to_shadow = [(w + x) * half.x, (w - y) * half.y, z, w].map(|row| row.as_vec4());
        (self.shadow_size, self.shadow_origin) =
            (UVec2::from(shadow.size).as_vec2(), shadow.origin.into());
        self.shadow_slope = if shadow.reversed_z { -1.0 } else { 1.0 } / shadow.bias;
        self.lamps.0[shadow.light].is_shadowed = 1;
        Ok(())
    }
}

impl Lamp {
    fn new(light: &Light, to_view: DMat4) -> Result<Self, Error> {
        check_range("light's colour", light.color, 0.0..=BRIGHTEST)?;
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
