//! The host's own WGSL for light, fog and tone mapping.

use std::sync::Arc;

use crate::compile::tokens::declared;
use crate::shared::PassFlags;

/// The functions that each switch calls.
pub(crate) const HOOKS: [(PassFlags, &[&str]); 4] = [
    (PassFlags::HOST_LIGHTS, &["particle_light_count", "particle_light"]),
    (PassFlags::HOST_AMBIENT, &["particle_ambient"]),
    (PassFlags::HOST_FOG, &["particle_fog"]),
    (PassFlags::HOST_TONE_MAP, &["particle_tone_map"]),
];

/// WGSL of the host's that shades particles, so that its clusters, probes and shadows work with no copy.
///
/// The code may define any of these functions. Positions and directions are in the world, and `pixel` is in the target.
///
/// ```wgsl
/// // In place of the view's lights. A `Light` has `direction`, which is towards it, and `color`.
/// fn particle_light_count(position: vec3f, pixel: vec2f) -> u32
/// fn particle_light(index: u32, position: vec3f, normal: vec3f, pixel: vec2f, is_shadowed: bool) -> Light
/// // In place of its ambient light.
/// fn particle_ambient(position: vec3f, normal: vec3f, pixel: vec2f) -> vec3f
/// // After its fog. A `Fog` has the vectors `transmittance` and `color`, which is added.
/// fn particle_fog(position: vec3f, pixel: vec2f) -> Fog
/// // For the colours of particles that cover what is behind them.
/// fn particle_tone_map(color: vec3f) -> vec3f
/// ```
#[derive(Clone, PartialEq, Eq)]
pub struct Shading {
    pub(crate) code: Arc<str>,
    pub(crate) layouts: Vec<wgpu::BindGroupLayout>,
    pub(crate) hooks: PassFlags,
}

impl Shading {
    /// `layouts` are those of the code's groups, from 0 on. Each view gives the [groups](crate::View::bind_groups) themselves.
    pub fn new(
        code: impl Into<Arc<str>>,
        layouts: impl IntoIterator<Item = wgpu::BindGroupLayout>,
    ) -> Self {
        let code = code.into();
        let own = declared(&code);
        let hooks = HOOKS.iter().filter(|(_, names)| names.iter().any(|name| own.contains(name)));
        Self {
            hooks: hooks.map(|hook| hook.0).collect(),
            layouts: layouts.into_iter().collect(),
            code,
        }
    }
}

impl std::fmt::Debug for Shading {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Shading").field("groups", &self.layouts.len()).finish_non_exhaustive()
    }
}
