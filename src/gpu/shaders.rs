//! The linked shaders, and the variants that are compiled from them.

use std::borrow::Cow;
use std::sync::Arc;

use super::Context;
use super::bindings::Layout;
use super::specialize::specialize;
use crate::compile::CustomCode;
use crate::shared::{Features, Variant};

/// A file at the top of `shaders`, with all that it imports.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Root {
    Step,
    View,
    Sort,
    Draw,
}

impl Root {
    pub(super) fn source(self) -> &'static str {
        match self {
            Self::Step => include_str!(concat!(env!("OUT_DIR"), "/step.wgsl")),
            Self::View => include_str!(concat!(env!("OUT_DIR"), "/view.wgsl")),
            Self::Sort => include_str!(concat!(env!("OUT_DIR"), "/sort.wgsl")),
            Self::Draw => include_str!(concat!(env!("OUT_DIR"), "/draw.wgsl")),
        }
    }
}

impl Context {
    /// Compiles one variant of some entry points, and finds the bindings that it has.
    pub(super) fn shader(
        &mut self,
        root: Root,
        entries: &[&str],
        mut variant: Variant,
        custom: Option<&CustomCode>,
    ) -> (wgpu::ShaderModule, Arc<Layout>) {
        let parse = |source| {
            let module = naga::front::wgsl::parse_str(&(self.edit_source)(source));
            module.expect("the build checks the shaders, and loading checks custom code")
        };
        let whole = match custom {
            Some(code) => &parse(code.splice_into(root.source())),
            None => &*self.roots.entry(root).or_insert_with(|| parse(root.source().into())),
        };
        variant.features.set(Features::CUSTOM_LOOPS, custom.is_some_and(|it| it.overrun.is_some()));
        let module = specialize(whole, entries, variant);
        let layout = self.layout_of(&module);
        let source = wgpu::ShaderSource::Naga(Cow::Owned(module));
        let label = Some(&format!("motes {}", entries.join(", "))[..]);
        (self.device.create_shader_module(wgpu::ShaderModuleDescriptor { label, source }), layout)
    }
}
