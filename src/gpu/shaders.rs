//! The linked shaders, and the variants that are compiled from them.

use std::borrow::Cow;
use std::sync::Arc;

use super::Compiler;
use super::bindings::Layout;
use super::specialize::{specialize, specialize_after};
use super::varyings::fit_varyings;
use crate::Shading;
use crate::compile::CustomCode;
use crate::shared::{Features, Variant};
use crate::wgsl::{Rigor, lower};

/// A file at the top of `shaders`, with all that it imports.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Root {
    Step,
    View,
    Sort,
    Draw,
    Capture,
}

impl Root {
    pub(super) fn source(self) -> &'static str {
        match self {
            Self::Step => include_str!(concat!(env!("OUT_DIR"), "/step.wgsl")),
            Self::View => include_str!(concat!(env!("OUT_DIR"), "/view.wgsl")),
            Self::Sort => include_str!(concat!(env!("OUT_DIR"), "/sort.wgsl")),
            Self::Capture => include_str!(concat!(env!("OUT_DIR"), "/capture.wgsl")),
            Self::Draw => include_str!(concat!(env!("OUT_DIR"), "/draw.wgsl")),
        }
    }

    /// Makes exact all that a particle's state depends on, and what the host reads of it. Of the
    /// drawing, only an author's code is made exact, since it may hash with `sin`.
    pub(super) fn lower(self, module: &mut naga::Module, is_exact: bool, has_custom_code: bool) {
        let exactly = |rigor| if is_exact { rigor } else { Rigor::Native };
        let is_inspection = module
            .entry_points
            .iter()
            .any(|entry| ["inspect", "write_exports"].contains(&&entry.name[..]));
        if (self == Self::Step || is_inspection) && (is_exact || has_custom_code) {
            lower(module, Some(exactly(Rigor::Guarded)), exactly(Rigor::Bounded));
        } else if has_custom_code {
            lower(module, None, exactly(Rigor::Guarded));
        }
    }
}

impl Compiler {
    /// Compiles one variant of some entry points, and finds the bindings that it has.
    pub(super) fn shader(
        &self,
        root: Root,
        entries: &[&str],
        mut variant: Variant,
        (custom, shading): (Option<&CustomCode>, Option<&Shading>),
    ) -> (wgpu::ShaderModule, Arc<Layout>) {
        let mut spliced = custom.map(|code| code.splice_into(root.source()));
        if let Some(shading) = shading {
            spliced = Some(shading.splice_into(spliced.as_deref().unwrap_or(root.source())));
        }
        let host_groups = shading.map_or(&[][..], |shading| &shading.layouts);
        let source = spliced.as_deref().unwrap_or(root.source());
        let parse = |source: String| {
            let module = naga::front::wgsl::parse_str(&(self.edit_source)(source));
            module.expect("the build checks the shaders, and loading checks custom code")
        };
        let whole = match spliced {
            Some(_) => &parse(source.into()),
            None => self.roots[root as usize].get_or_init(|| parse(source.into())),
        };
        variant.features.set(Features::CUSTOM_LOOPS, custom.is_some_and(|it| it.overrun.is_some()));
        let mut module = match *entries {
            ["primitive_corner" | "mesh_corner", pixel] => {
                let fitted =
                    fit_varyings(source, &specialize(whole, &[pixel], variant), variant.material);
                specialize_after(host_groups.len() as u32, &parse(fitted), entries, variant)
            }
            _ => specialize(whole, entries, variant),
        };
        root.lower(&mut module, self.is_exact, custom.is_some());
        (self.edit_module)(&mut module);
        let layout = self.layout_of(&module, host_groups);
        let source = wgpu::ShaderSource::Naga(Cow::Owned(module));
        let label = Some(&format!("motes {}", entries.join(", "))[..]);
        (self.device.create_shader_module(wgpu::ShaderModuleDescriptor { label, source }), layout)
    }
}
