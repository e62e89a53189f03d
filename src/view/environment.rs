//! A view's lighting, checked and in view space.

use super::lighting::Cone;
use glam::{DMat4, DVec3, DVec4, UVec2, Vec2, Vec3};

use crate::assets::image::MAX_IMAGE_SIDE;
use crate::error::{Error, check_range};
use crate::scene::{DrawList, Pose};
use crate::shared::*;
use crate::{Light, Lighting, Shadow};

const MAX_BRIGHTNESS: f64 = 1e9;

impl Environment {
    /// The fields about the host's textures and buffers are left for the back end to fill in.
    /// `place_of` gives the `place` and the `texel_size` of the shadow with that index, if it has a map.
    pub fn new(
        lighting: &Lighting,
        to_view: DMat4,
        place_of: impl Fn(usize) -> Option<(u32, Vec2)>,
    ) -> Result<Self, Error> {
        check_range("ambient light", lighting.ambient.into_iter().flatten(), 0.0..=MAX_BRIGHTNESS)?;
        let to_world = to_view.inverse();
        let mut environment = Self {
            to_world: Pose::new(to_world).place(DVec3::ZERO),
            ambient: lighting.ambient.map(|color| Vec3::from(color).extend(0.0)),
            ..Self::default()
        };
        let shadows = Vec::from_iter(lighting.shadows());
        if let Some(shadow) = shadows.iter().find(|shadow| shadow.light >= lighting.lights.len()) {
            return Err(Error::argument("shadow", format!("there is no light {}", shadow.light)));
        }
        if shadows.len() > MAX_SHADOW_MAPS as usize {
            return Err(Error::Limit(format!(
                "a view may have at most {MAX_SHADOW_MAPS} shadow maps"
            )));
        }
        let (mut end, mut is_finished) = (0, true);
        for (index, light) in lighting.lights.iter().enumerate() {
            let first = end;
            for (at, shadow) in
                shadows.iter().enumerate().filter(|(_, shadow)| shadow.light == index)
            {
                let map = ShadowMap::new(shadow, to_world)?;
                if let Some((place, texel_size)) = place_of(at) {
                    environment.shadow_maps[end as usize] = ShadowMap { place, texel_size, ..map };
                    (end, is_finished) = (end + 1, is_finished && shadow.is_finished);
                }
            }
            let maps = if end > first { first | end << 16 } else { 0 };
            environment.add_light(HostLight { maps, ..HostLight::new(light, to_view)? })?;
        }
        environment.is_shadow_finished = (end > 0 && is_finished).into();
        Ok(environment)
    }

    /// For shadow maps that are a backdrop's, if it has any.
    #[cfg(feature = "reference")]
    pub fn on_cpu(lighting: &Lighting, to_view: DMat4, has_maps: bool) -> Result<Self, Error> {
        let texels = |shadow: &Shadow| shadow.size[0].saturating_mul(shadow.size[1]);
        let start_of =
            |index| lighting.shadows().take(index).map(texels).fold(0, u32::saturating_add);
        Self::new(lighting, to_view, |index| has_maps.then(|| (start_of(index), Vec2::ZERO)))
    }

    #[cfg(feature = "reference")]
    pub fn lights(&self) -> impl Iterator<Item = &HostLight> {
        let lists = [
            (&self.suns[..], self.sun_count),
            (&self.shadowed, self.shadowed_count),
            (&self.lamps, self.lamp_count),
        ];
        lists.into_iter().flat_map(|(lights, count)| &lights[..count as usize])
    }

    fn add_light(&mut self, light: HostLight) -> Result<(), Error> {
        let (lights, count, kind) = match light {
            HostLight { maps: 1.., .. } => {
                (&mut self.shadowed[..], &mut self.shadowed_count, "shadowed")
            }
            HostLight { reach: 0.0, .. } => {
                (&mut self.suns[..], &mut self.sun_count, "directional")
            }
            _ => (&mut self.lamps[..], &mut self.lamp_count, "point and spot"),
        };
        let most = lights.len();
        let too_many = || Error::Limit(format!("a view may have at most {most} {kind} lights"));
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
        // A node has room for the share of one light whose shadow is yet to be drawn.
        let pays = (self.lamp_count >= LEAST_LIGHTS && self.shadowed_count <= 1
            || self.is_shadow_finished != 0)
            && list.flags().contains(MaterialFlags::LIGHTING | MaterialFlags::BILLBOARD)
            && list.primitives <= MAX_PRIMITIVES
            && view.casts_shadows == 0;
        ((view.viewport.element_product() / PIXELS_PER_CELL) as u32).min(MAX_CELLS)
            * u32::from(pays)
    }
}

impl ShadowMap {
    fn new(shadow: &Shadow, to_world: DMat4) -> Result<Self, Error> {
        check_range("shadow bias", [shadow.bias], 1e-9..=1.0)?;
        check_range("shadow size", shadow.size, 1.0..=MAX_IMAGE_SIDE.into())?;
        let [view, projection] = shadow.matrices.map(|matrix| matrix.checked("shadow's matrix"));
        let to_clip = projection? * view? * to_world;
        let [x, y, z, w]: [DVec4; 4] = [0, 1, 2, 3].map(|row| to_clip.row(row));
        let half = UVec2::from(shadow.size).as_dvec2() / 2.0;
        Ok(Self {
            rows: [(w + x) * half.x, (w - y) * half.y, z, w].map(|row| row.as_vec4()),
            size: UVec2::from(shadow.size).as_vec2(),
            origin: UVec2::from(shadow.origin).as_vec2(),
            slope: if shadow.reversed_z { -1.0 } else { 1.0 } / shadow.bias,
            ..Self::default()
        })
    }
}

impl Cone {
    fn plane(self, to_view: DMat4) -> Result<DVec4, Error> {
        check_range("spot's direction", self.direction, -1e12..=1e12)?;
        check_range("spot's outer angle", [self.angles[1]], 0.0..=180.0)?;
        check_range("spot's inner angle", [self.angles[0]], 0.0..=self.angles[1].into())?;
        let axis = to_view.transform_vector3(Vec3::from(self.direction).into()).try_normalize();
        let axis = axis.ok_or_else(|| Error::argument("spot's direction", "it is zero"))?;
        let [inner, outer] = self.angles.map(|angle| f64::from(angle).to_radians().cos());
        Ok(-axis.extend(outer) / (inner - outer).max(1e-4))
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
        let cone = light.cone.map_or(Ok(DVec4::W), |cone| cone.plane(to_view))?.as_vec4();
        Ok(Self { position: position.as_vec3(), reach, color: light.color.into(), maps: 0, cone })
    }
}
