//! Checking an author's WGSL by itself, so that errors have the author's line numbers.

use naga::valid::{Capabilities, ModuleInfo, ValidationFlags, Validator};
use naga::{Module, Span};

use super::bounds::{check_cost, check_size};
use super::constants::find_constant_error;
use super::tokens::tokens;
use super::{ENGINE_STUBS, HOOKS, PREFIX, prelude};
use crate::effect::{Assets, Custom, EffectError, Problem};

/// An emitter's custom code as its author wrote it. It is empty if there is none.
#[derive(Default)]
pub struct Written {
    pub code: String,
    file: String,
}

/// Why WGSL was refused, and where. The likeliest place comes first.
pub struct Refusal {
    pub spans: Vec<Span>,
    pub cause: String,
}

impl Written {
    pub fn read(custom: Option<&Custom>, files: &Assets) -> Result<Self, EffectError> {
        let Some(Custom { code, file, .. }) = custom else { return Ok(Self::default()) };
        let locate = |error: EffectError| error.under("file").under("custom");
        let code = if file.is_empty() { code.clone() } else { files.text(file).map_err(locate)? };
        let written = Self { code, file: file.clone() };
        check_words(&written.code).map_err(|cause| written.fault(cause))?;
        Ok(written)
    }

    pub fn fault(&self, cause: impl std::fmt::Display) -> EffectError {
        let (key, cause) = match &self.file[..] {
            "" => ("code", cause.to_string()),
            file => ("file", format!("{file}: {cause}")),
        };
        EffectError::new(Problem::Wgsl, cause).under(key).under("custom")
    }

    /// `linked` is the code with the engine's prefix on the names that `names` declares.
    pub fn check(&self, linked: &str, names: &str) -> Result<(), EffectError> {
        check(linked, names).map_err(|cause| self.fault(cause))?;
        for hook in HOOKS.iter().filter(|hook| hook.is_in(linked, "")) {
            let wrong = |_| self.fault(format!("`{}` must be `{}`", hook.name, hook.signature));
            check(linked, &format!("{names}fn motes_call() {}", hook.call)).map_err(wrong)?;
        }
        Ok(())
    }

    pub fn has_hook(&self, name: &str) -> bool {
        HOOKS.iter().any(|hook| hook.name == name && hook.is_in(&self.code, ""))
    }

    /// Without expressions to call it, code needs a hook.
    pub fn check_is_used(&self) -> Result<(), EffectError> {
        if HOOKS.iter().any(|hook| hook.is_in(&self.code, "")) {
            return Ok(());
        }
        let [force, initialize, fragment, vertex] = HOOKS.map(|hook| hook.signature);
        Err(self.fault(format!("define `{force}`, `{initialize}`, `{fragment}` or `{vertex}`")))
    }
}

/// Checks what must be known before a text is parsed.
pub fn check_words(text: &str) -> Result<(), String> {
    check_size(text)?;
    if tokens(text).any(|token| token.starts_with("motes_")) {
        return Err("names that begin with `motes_` are the engine's".into());
    }
    Ok(())
}

/// The code with all that it can use. It comes first, so that its lines keep their numbers.
pub fn with_prelude(code: &str) -> String {
    format!("{code}\n{}{ENGINE_STUBS}", prelude().replace(PREFIX, ""))
}

fn check(code: &str, more: &str) -> Result<(), String> {
    let (lines, source) = (code.lines().count().max(1), with_prelude(code) + more);
    // The parser would blame an unclosed brace on the text that follows the author's.
    let count = |brace| tokens(code).filter(|&token| token == brace).count();
    let (module, info) = parse(&source).map_err(|Refusal { spans, cause }| {
        let mut numbers = spans.iter().map(|span| span.location(&source).line_number as usize);
        match numbers.find(|&line| line <= lines) {
            Some(line) => format!("line {line}: {cause}"),
            None if count("{") > count("}") => format!("line {lines}: a `{{` is never closed"),
            None => cause,
        }
    })?;

    let globals = &module.global_variables;
    let has_resources = globals.iter().any(|(_, it)| it.space != naga::AddressSpace::Private);
    if has_resources || !module.entry_points.is_empty() || !module.overrides.is_empty() {
        return Err("it can't have bindings, workgroup memory, overrides or entry points".into());
    }
    if module.functions.iter().any(|(_, it)| has_derivative(it)) || tokens(code).any(is_forbidden) {
        return Err("it can't use derivatives, barriers, `discard` or directives".into());
    }
    check_cost(&module, &info)
}

pub fn has_derivative(function: &naga::Function) -> bool {
    function.expressions.iter().any(|(_, it)| matches!(it, naga::Expression::Derivative { .. }))
}

fn is_forbidden(token: &str) -> bool {
    let barriers = ["workgroupBarrier", "storageBarrier", "textureBarrier"];
    ["discard", "enable", "requires", "diagnostic"].contains(&token) || barriers.contains(&token)
}

pub fn parse(source: &str) -> Result<(Module, ModuleInfo), Refusal> {
    let refusal = |spans, cause: &str| Refusal {
        spans,
        cause: cause.replace(super::NAME_PREFIX, "").replace(super::PATH_PREFIX, ""),
    };
    let module = naga::front::wgsl::parse_str(source).map_err(|error| {
        refusal(error.labels().map(|(span, _)| span).collect(), error.message())
    })?;
    // Before naga 31, packing half floats needs this. Lowering leaves none of that to the device.
    let allowed =
        Capabilities::from_name("SHADER_FLOAT16_IN_FLOAT32").unwrap_or(Capabilities::empty());
    let checked = Validator::new(ValidationFlags::all(), allowed).validate(&module);
    let info = checked.map_err(|error| {
        let first: &dyn std::error::Error = error.as_inner();
        let causes = std::iter::successors(Some(first), |error| error.source());
        let mut spans: Vec<_> = error.spans().map(|&(span, _)| span).collect();
        spans.reverse();
        refusal(spans, &causes.last().map(ToString::to_string).unwrap_or_default())
    })?;
    match find_constant_error(&module) {
        Some((span, cause)) => Err(refusal(vec![span], cause)),
        None => Ok((module, info)),
    }
}
