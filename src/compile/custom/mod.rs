//! An author's WGSL. It is checked alone, so that errors have the author's line numbers, and then
//! its names are prefixed so that they can't clash with the engine's.

mod bounds;
mod constants;
mod tokens;

use std::hash::{Hash, Hasher};
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};

use naga::valid::{Capabilities, ModuleInfo, ValidationFlags, Validator};

use self::bounds::{check_cost, check_size, has_loops, with_budget};
use self::constants::find_constant_error;
use self::tokens::{declared, offset_of, tokens};
use crate::effect::{Assets, Custom, EffectError, Problem, Twin};
use crate::shared::MAX_LOOP_ROUNDS;
use crate::wgsl::AUTHOR_PREFIX as PREFIX;
use crate::wgsl::interpreter::Program;

const PRELUDE: &str = include_str!("../../../shaders/common/custom/prelude.wesl");
/// These stubs stand in for the engine's functions while the code is checked.
const ENGINE_STUBS: &str = "fn motes_random(seed: u32, n: u32) -> f32 { return 0.0; }
    fn motes_is_spent(line: u32) -> bool { return false; }
    fn motes_sample(uv: vec2f) -> vec4f { return vec4f(); }\n";

/// A function that an author may define. `call` compiles only if it has the right signature.
struct Hook {
    name: &'static str,
    signature: &'static str,
    call: &'static str,
}

const HOOKS: [Hook; 3] = [
    Hook {
        name: "force",
        signature: "fn force(p: Particle) -> vec3f",
        call: "{ let result: vec3f = force(Particle()); }",
    },
    Hook {
        name: "initialize",
        signature: "fn initialize(p: Particle) -> Particle",
        call: "{ let result: Particle = initialize(Particle()); }",
    },
    Hook {
        name: "fragment",
        signature: "fn fragment(p: Pixel) -> vec4f",
        call: "{ let result: vec4f = fragment(Pixel()); }",
    },
];

#[derive(Clone)]
pub(crate) struct CustomCode {
    /// The author's code, with the prefix `user_` on each name that it or the prelude declares.
    source: String,
    pub fingerprint: u64,
    pub has_force: bool,
    pub initializes: bool,
    pub has_fragment: bool,
    pub twin: Twin,
    /// What the reference runs where there is no twin. A scene on a GPU never makes it.
    program: Arc<OnceLock<Program>>,
    /// If it has loops, the line of one in which it has run out of rounds, or 0 until then.
    pub overrun: Option<Arc<AtomicU32>>,
}

impl CustomCode {
    pub(super) fn new(custom: &Custom, files: &Assets) -> Result<Self, EffectError> {
        let (key, code, prefix) = if custom.file.is_empty() {
            ("code", custom.code.clone(), String::new())
        } else {
            let code = files.text(&custom.file).map_err(|error| error.under("file"))?;
            ("file", code, format!("{}: ", custom.file))
        };
        let fault = |cause| EffectError::new(Problem::Wgsl, format!("{prefix}{cause}")).under(key);
        check_size(&code).map_err(fault)?;
        let (module, info) = check(&code, "").map_err(fault)?;
        check_cost(&module, &info).map_err(fault)?;
        let [has_force, initializes, has_fragment] = HOOKS.map(|hook| defines(&module, &hook));
        if !(has_force || initializes || has_fragment) {
            let [force, initialize, fragment] = HOOKS.map(|hook| hook.signature);
            return Err(fault(format!("define `{force}`, `{initialize}` or `{fragment}`")));
        }
        for hook in HOOKS.iter().filter(|hook| declared(&code).contains(hook.name)) {
            let wrong = |_| fault(format!("`{}` must be `{}`", hook.name, hook.signature));
            check(&code, &format!("fn motes_call() {}", hook.call)).map_err(wrong)?;
        }
        let overrun = has_loops(&code).then(Arc::default);
        let source = with_prefix_on(&code, &Vec::from_iter(declared(&code)));
        let source = if overrun.is_some() { with_budget(&source) } else { source };
        parse(&format!("{source}\n{}{ENGINE_STUBS}", prelude()), 0)
            .map_err(|cause| fault(format!("a name of its own is also one of WGSL's: {cause}")))?;
        let mut hasher = std::hash::DefaultHasher::new();
        source.hash(&mut hasher);
        let (fingerprint, twin) = (hasher.finish() | 1, custom.twin.clone());
        let program = Arc::default();
        Ok(Self {
            source,
            fingerprint,
            has_force,
            initializes,
            has_fragment,
            twin,
            program,
            overrun,
        })
    }

    pub fn program(&self) -> &Program {
        self.program.get_or_init(|| {
            let calls: String =
                self.hooks().map(|hook| with_prefix_on(hook.call, &[hook.name])).collect();
            let entry = format!("@compute @workgroup_size(1) fn motes_call() {{ {calls} }}");
            let source = format!("{}\n{}{ENGINE_STUBS}{entry}", self.source, prelude());
            Program::new(naga::front::wgsl::parse_str(&source).expect("loading checks the code"))
        })
    }

    fn hooks(&self) -> impl Iterator<Item = &'static Hook> {
        let own = declared(&self.source);
        HOOKS.iter().filter(move |hook| own.contains(&format!("{PREFIX}{}", hook.name)[..]))
    }

    /// Adds the code to a linked shader, where each of its hooks replaces an empty default.
    pub fn splice_into(&self, shader: &str) -> String {
        let defined = self.hooks().map(|hook| format!("{PREFIX}{}", hook.name));
        let disable =
            |text: String, name| text.replace(&format!("fn {name}("), &format!("fn idle_{name}("));
        defined.fold(shader.to_owned(), disable) + &self.source
    }

    /// Keeps only the fragment hook. That is for a trail, whose points stay where they are laid.
    pub(super) fn fragment_only(self) -> Option<Self> {
        self.has_fragment.then_some(Self { has_force: false, initializes: false, ..self })
    }

    pub fn overrun_message(&self) -> Option<String> {
        let line = Some(self.overrun.as_ref()?.load(Relaxed)).filter(|&line| line != 0)?;
        Some(format!(
            "has custom WGSL that was cut short in the loop at line {line}: its loops may take {MAX_LOOP_ROUNDS} rounds in all"
        ))
    }

    /// Whether a closure stands for a hook that changes the particles' states.
    pub fn has_twin(&self) -> bool {
        (self.has_force && self.twin.force.is_some())
            || (self.initializes && self.twin.initialize.is_some())
    }
}

fn defines(module: &naga::Module, hook: &Hook) -> bool {
    module.functions.iter().any(|(_, function)| function.name.as_deref() == Some(hook.name))
}

/// Validates the code with `more` after it. The code comes first so that its lines keep their
/// numbers.
fn check(code: &str, more: &str) -> Result<(naga::Module, ModuleInfo), String> {
    let lines = code.lines().count().max(1);
    // The parser would blame an unclosed brace on the text that follows the author's.
    let count = |brace| tokens(code).filter(|&token| token == brace).count();
    let is_open = count("{") > count("}");
    let prelude = prelude().replace(PREFIX, "");
    let source = format!("{code}\n{prelude}{ENGINE_STUBS}{more}");
    let (module, info) = parse(&source, lines).map_err(|cause| {
        let has_line = cause.starts_with("line ");
        if is_open && !has_line { format!("line {lines}: a `{{` is never closed") } else { cause }
    })?;
    let globals = &module.global_variables;
    let has_resources = globals.iter().any(|(_, it)| it.space != naga::AddressSpace::Private);
    if has_resources || !module.entry_points.is_empty() || !module.overrides.is_empty() {
        return Err("it can't have bindings, workgroup memory, overrides or entry points".into());
    }
    let has_derivative = |(_, function): (_, &naga::Function)| {
        function.expressions.iter().any(|(_, e)| matches!(e, naga::Expression::Derivative { .. }))
    };
    if tokens(code).any(|token| token.starts_with("motes_")) {
        return Err("names that begin with `motes_` are the engine's".into());
    }
    if module.functions.iter().any(has_derivative) || tokens(code).any(is_forbidden) {
        return Err("it can't use derivatives, barriers, `discard` or directives".into());
    }
    Ok((module, info))
}

fn is_forbidden(token: &str) -> bool {
    let barriers = ["workgroupBarrier", "storageBarrier", "textureBarrier"];
    ["discard", "enable", "requires", "diagnostic"].contains(&token) || barriers.contains(&token)
}

fn parse(source: &str, own_lines: usize) -> Result<(naga::Module, ModuleInfo), String> {
    let describe = |line: Option<u32>, cause: String| match line {
        Some(line) => format!("line {line}: {cause}"),
        None => cause,
    };
    let line_of = |span: naga::Span| span.location(source).line_number;
    let is_own = |line: &u32| *line as usize <= own_lines;
    let module = naga::front::wgsl::parse_str(source).map_err(|error| {
        describe(error.labels().map(|(span, _)| line_of(span)).find(is_own), error.message().into())
    })?;
    // Before naga 31, packing half floats needs this. Lowering leaves none of that to the device.
    let allowed =
        Capabilities::from_name("SHADER_FLOAT16_IN_FLOAT32").unwrap_or(Capabilities::empty());
    let checked = Validator::new(ValidationFlags::all(), allowed).validate(&module);
    let info = checked.map_err(|error| {
        let first: &dyn std::error::Error = error.as_inner();
        let causes = std::iter::successors(Some(first), |error| error.source());
        let cause = causes.last().map(ToString::to_string).unwrap_or_default();
        describe(error.spans().map(|&(span, _)| line_of(span)).filter(is_own).last(), cause)
    })?;
    match find_constant_error(&module) {
        Some((span, cause)) => Err(describe(Some(line_of(span)), cause.into())),
        None => Ok((module, info)),
    }
}

/// The prelude as plain WGSL.
fn prelude() -> String {
    PRELUDE.split_inclusive('\n').filter(|line| !line.contains("import ")).collect()
}

/// Puts the prefix on these names, and on those of the prelude.
fn with_prefix_on(source: &str, own: &[&str]) -> String {
    let prelude = prelude().replace(PREFIX, "");
    let mut names = declared(&prelude);
    names.extend(own);

    let (mut renamed, mut copied, mut previous, mut is_in_struct) = (String::new(), 0, "", false);
    for token in tokens(source) {
        let start = offset_of(token, source);
        is_in_struct = token == "struct" || (is_in_struct && token != "}");
        // Members keep their names: the engine reads those of `Particle`.
        let is_member = previous == "."
            || (is_in_struct && tokens(&source[start + token.len()..]).next() == Some(":"));
        let is_own = names.contains(token) || token.starts_with(PREFIX);
        if is_own && !is_member && previous != "@" {
            renamed.extend([&source[copied..start], PREFIX]);
            copied = start;
        }
        previous = token;
    }
    renamed + &source[copied..]
}
