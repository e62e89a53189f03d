//! The lights, shadow and fog of the host's scene.

use crate::effect::{Color, Preview};
use crate::{Matrix, View};

/// What [lit](crate::effect::Lit) particles are shaded with. Colours are linear.
///
/// The default is white ambient light, in which they look as unlit ones do.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Lighting {
    /// What a white surface shows that faces +X, -X, +Y, -Y, +Z and -Z, as a probe would give it.
    pub ambient: [[f32; 3]; 6],
    /// The host's lights: up to 64 point and spot lights, as many directional ones, and 16 that have shadows.
    pub lights: Vec<Light>,
    /// A shadow map of one of the lights. [`with_shadow`](Self::with_shadow) adds further ones.
    pub shadow: Option<Shadow>,
    further_shadows: Vec<Shadow>,
}

impl Lighting {
    /// The same ambient light from all sides, and no other.
    pub fn new(ambient: [f32; 3]) -> Self {
        Self {
            ambient: [ambient; 6],
            lights: Vec::new(),
            shadow: None,
            further_shadows: Vec::new(),
        }
    }

    /// Adds a light.
    #[must_use]
    pub fn with(mut self, light: Light) -> Self {
        self.lights.push(light);
        self
    }

    /// Adds a shadow map. A light may have several, such as its cascades or the faces of its cube. A point is
    /// shadowed by the first of those that covers it.
    #[must_use]
    pub fn with_shadow(mut self, shadow: Shadow) -> Self {
        match self.shadow {
            None => self.shadow = Some(shadow),
            Some(_) => self.further_shadows.push(shadow),
        }
        self
    }

    /// All its shadow maps, in the order in which they were added.
    pub fn shadows(&self) -> impl Iterator<Item = &Shadow> {
        self.shadow.iter().chain(&self.further_shadows)
    }

    /// The same, to be changed.
    pub fn shadows_mut(&mut self) -> impl Iterator<Item = &mut Shadow> {
        self.shadow.iter_mut().chain(&mut self.further_shadows)
    }
}

impl Default for Lighting {
    fn default() -> Self {
        Self::new([1.0; 3])
    }
}

/// One of the host's lights.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Light {
    /// The light's position, or its direction if it has no radius.
    pub(crate) vector: [f32; 3],
    pub(crate) color: [f32; 3],
    pub(crate) radius: Option<f32>,
    pub(crate) cone: Option<Cone>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Cone {
    pub direction: [f32; 3],
    pub angles: [f32; 2],
}

impl Light {
    /// A sun that shines along `direction`. A white surface that faces it shows `color`.
    pub fn directional(direction: [f32; 3], color: [f32; 3]) -> Self {
        Self { vector: direction, color, radius: None, cone: None }
    }

    /// A light that gives, at a distance `d`, `color * (1 - (d / radius)⁴)² / (d² + 0.01)`.
    pub fn point(position: [f32; 3], color: [f32; 3], radius: f32) -> Self {
        Self { vector: position, color, radius: Some(radius), cone: None }
    }

    /// A point light that shines along `direction`. It is full within the first of `angles` from that, in degrees,
    /// and dark beyond the second. In between it goes with the square of the cosine's share, as in glTF.
    pub fn spot(
        position: [f32; 3],
        color: [f32; 3],
        radius: f32,
        direction: [f32; 3],
        angles: [f32; 2],
    ) -> Self {
        Self { cone: Some(Cone { direction, angles }), ..Self::point(position, color, radius) }
    }
}

/// One of the host's shadow maps: that of a light, one of its cascades, or a face of its cube.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Shadow {
    /// The light's index in [`Lighting::lights`].
    pub light: usize,
    /// The depth texture, with one sample and the usage `TEXTURE_BINDING`. The CPU reference reads
    /// [`Backdrop::shadow_map`](crate::Backdrop#structfield.shadow_map) instead.
    pub map: Option<wgpu::Texture>,
    /// Which layer of `map` it is, if that is an array or a cube.
    pub layer: u32,
    /// How far behind the map's depth a point is still lit, in units of that depth.
    pub bias: f32,
    /// Whether the map is drawn before this view's [`prepare`](crate::Scene::prepare). Thick smoke can
    /// then be shadowed there, at a fraction of the cost.
    pub is_finished: bool,
    pub(crate) matrices: [Matrix; 2],
    pub(crate) size: [u32; 2],
    pub(crate) origin: [u32; 2],
    pub(crate) reversed_z: bool,
}

impl Shadow {
    /// A shadow for the view from the light that the map is drawn with.
    pub fn new(light: usize, from: &View) -> Self {
        Self {
            light,
            map: None,
            layer: 0,
            bias: 0.002,
            is_finished: false,
            matrices: [from.view, from.projection],
            size: from.size,
            origin: from.origin,
            reversed_z: from.reversed_z,
        }
    }
}

/// Fog by distance from the camera. It tints what covers, and hides what adds or multiplies.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Fog {
    pub(crate) color: [f32; 3],
    pub(crate) falloff: Falloff,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Falloff {
    Linear([f32; 2]),
    Exponential(f32),
    Squared(f32),
}

impl Fog {
    /// Fog that begins at the distance `start` and hides everything from `end` on.
    pub fn linear(color: [f32; 3], start: f32, end: f32) -> Self {
        Self { color, falloff: Falloff::Linear([start, end]) }
    }

    /// Fog that lets through `exp(-density * distance)`.
    pub fn exponential(color: [f32; 3], density: f32) -> Self {
        Self { color, falloff: Falloff::Exponential(density) }
    }

    /// Fog that lets through `exp(-(density * distance)²)`.
    pub fn squared(color: [f32; 3], density: f32) -> Self {
        Self { color, falloff: Falloff::Squared(density) }
    }
}

/// A particle as a light, as it is in [`View::lights`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ParticleLight {
    /// Its position in the world.
    pub position: [f32; 3],
    /// How far it reaches.
    pub radius: f32,
    /// Its linear colour, multiplied by its intensity.
    pub color: [f32; 3],
}

impl Preview {
    /// The preview's sun and ambient light, for a view.
    pub fn lighting(&self) -> Lighting {
        let rgb = |Color([r, g, b, _]): Color| [r, g, b].map(|x| x as f32);
        Lighting::new(rgb(self.ambient))
            .with(Light::directional(self.sun.map(|x| x as f32), rgb(self.sunlight)))
    }
}
