//! Puts the functions of a host's [`Shading`] into the draw shaders.

use naga::valid::{Capabilities, ValidationFlags, Validator};

use super::shaders::Root;
use crate::Shading;
use crate::compile::tokens::{declared, with_prefix};
use crate::view::shading::HOOKS;

/// All the host's names get this, so that they can't clash with the engine's.
const PREFIX: &str = "host_";

impl Shading {
    /// Its code goes first, since that may begin with directives.
    pub(super) fn splice_into(&self, shader: &str) -> String {
        let own = declared(&self.code);
        let hooks = HOOKS.iter().flat_map(|hook| hook.1).filter(|name| own.contains(*name));
        let disable = |text: String, name| {
            text.replace(&format!("fn {PREFIX}{name}("), &format!("fn idle_{name}("))
        };
        with_prefix(&self.code, PREFIX, |token, _| own.contains(token))
            + "\n"
            + &hooks.fold(shader.into(), disable)
    }

    pub(super) fn check(&self) -> Result<(), String> {
        let module = parse(&self.code)?;
        let groups = module.global_variables.iter().filter_map(|(_, variable)| variable.binding);
        if let Some(binding) = groups.into_iter().find(|it| it.group as usize >= self.layouts.len())
        {
            return Err(format!("it has no layout for group {}", binding.group));
        }
        let (own, hooks) = (declared(&self.code), self.hooks);
        let mut wanted = HOOKS.iter().filter(|hook| hooks.contains(hook.0)).flat_map(|hook| hook.1);
        if let Some(name) = wanted.find(|name| !own.contains(*name)) {
            return Err(format!("it lacks `{name}`"));
        }
        if hooks.is_empty() {
            return Err(
                "it has none of the functions that motes calls, such as `particle_light`".into()
            );
        }
        let spliced = parse(&self.splice_into(Root::Draw.source()));
        spliced.map(drop).map_err(|cause| format!("a function has the wrong signature: {cause}"))
    }
}

/// The engine's bindings have no numbers yet, so those are left for the device to check.
fn parse(source: &str) -> Result<naga::Module, String> {
    let module =
        naga::front::wgsl::parse_str(source).map_err(|error| error.emit_to_string(source))?;
    let mut validator =
        Validator::new(ValidationFlags::all() - ValidationFlags::BINDINGS, Capabilities::all());
    validator.validate(&module).map_err(|error| error.emit_to_string(source))?;
    Ok(module)
}
