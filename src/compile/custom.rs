//! An author's WGSL. It is checked alone, so that errors have the author's line numbers, and then
//! its names are prefixed so that they can't clash with the engine's.

use std::collections::HashSet;
use std::hash::{Hash, Hasher};

use naga::valid::{Capabilities, ValidationFlags, Validator};

use crate::effect::limits::{MAX_CODE_DEPTH, MAX_DECLARATIONS};
use crate::effect::{Assets, Custom, EffectError, Problem, Twin};

const PRELUDE: &str = include_str!("../../shaders/common/custom/prelude.wesl");
/// These stubs stand in for the engine's functions while the code is checked.
const ENGINE_STUBS: &str = "fn motes_random(seed: u32, n: u32) -> f32 { return 0.0; }
    fn motes_sample(uv: vec2f) -> vec4f { return vec4f(); }\n";

const PREFIX: &str = "user_";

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
        call: "fn motes_call() { let result: vec3f = force(Particle()); }",
    },
    Hook {
        name: "initialize",
        signature: "fn initialize(p: Particle) -> Particle",
        call: "fn motes_call() { let result: Particle = initialize(Particle()); }",
    },
    Hook {
        name: "fragment",
        signature: "fn fragment(p: Pixel) -> vec4f",
        call: "fn motes_call() { let result: vec4f = fragment(Pixel()); }",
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
        let module = check(&code, "").map_err(fault)?;
        let [has_force, initializes, has_fragment] = HOOKS.map(|hook| defines(&module, &hook));
        if !(has_force || initializes || has_fragment) {
            let [force, initialize, fragment] = HOOKS.map(|hook| hook.signature);
            return Err(fault(format!("define `{force}`, `{initialize}` or `{fragment}`")));
        }
        for hook in HOOKS.iter().filter(|hook| declared(&code).contains(hook.name)) {
            let wrong = |_| fault(format!("`{}` must be `{}`", hook.name, hook.signature));
            check(&code, hook.call).map_err(wrong)?;
        }
        let source = with_prefixes(&code);
        parse(&format!("{source}\n{}{ENGINE_STUBS}", prelude()), 0)
            .map_err(|cause| fault(format!("a name of its own is also one of WGSL's: {cause}")))?;
        let mut hasher = std::hash::DefaultHasher::new();
        source.hash(&mut hasher);
        let (fingerprint, twin) = (hasher.finish() | 1, custom.twin.clone());
        Ok(Self { source, fingerprint, has_force, initializes, has_fragment, twin })
    }

    /// Adds the code to a linked shader, where each of its hooks replaces an empty default.
    pub fn splice_into(&self, shader: &str) -> String {
        let own = declared(&self.source);
        let hooks = HOOKS.iter().map(|hook| format!("{PREFIX}{}", hook.name));
        let defined = hooks.filter(|name| own.contains(&name[..]));
        let disable =
            |text: String, name| text.replace(&format!("fn {name}("), &format!("fn idle_{name}("));
        defined.fold(shader.to_owned(), disable) + &self.source
    }

    /// Keeps only the fragment hook. That is for a trail, whose points stay where they are laid.
    pub(super) fn fragment_only(self) -> Option<Self> {
        self.has_fragment.then_some(Self { has_force: false, initializes: false, ..self })
    }

    pub fn lacks_fragment_twin(&self) -> bool {
        self.has_fragment && self.twin.fragment.is_none()
    }

    /// Whether a hook that changes the particles' states has no twin for the reference to run.
    pub fn lacks_twin(&self) -> bool {
        (self.has_force && self.twin.force.is_none())
            || (self.initializes && self.twin.initialize.is_none())
    }
}

fn defines(module: &naga::Module, hook: &Hook) -> bool {
    module.functions.iter().any(|(_, function)| function.name.as_deref() == Some(hook.name))
}

fn check_size(code: &str) -> Result<(), String> {
    if declared(code).len() > MAX_DECLARATIONS {
        Err(format!("it may declare at most {MAX_DECLARATIONS} names outside its functions"))
    } else if depth_of(&mut tokens(code), MAX_CODE_DEPTH) > MAX_CODE_DEPTH {
        Err(format!("operators, brackets and `else`s may be at most {MAX_CODE_DEPTH} deep"))
    } else {
        Ok(())
    }
}

/// An upper bound on the depth of the syntax tree up to the next unmatched bracket. Counting stops
/// once it exceeds `limit`. Each operator and each `else` of a chain is a level.
fn depth_of<'a>(tokens: &mut impl Iterator<Item = &'a str>, limit: usize) -> usize {
    let (mut deepest, mut chain, mut inner, mut previous) = (0, 0, 0, "");
    while let Some(token) = tokens.next().filter(|token| !matches!(*token, ")" | "]" | "}")) {
        if matches!(token, "," | ";") || (previous == "{" && token != "else") {
            (chain, inner) = (0, 0);
        }
        match token {
            "(" | "[" | "{" if limit == 0 => return 1,
            "(" | "[" | "{" => {
                chain += usize::from(token == "[");
                inner = inner.max(1 + depth_of(tokens, limit - 1));
            }
            _ => chain += usize::from(token == "else" || "+-*/%&|^!~<>.".contains(token)),
        }
        (deepest, previous) = (deepest.max(chain + inner), token);
        if deepest > limit {
            break;
        }
    }
    deepest
}

/// Validates the code with `more` after it. The code comes first so that its lines keep their
/// numbers.
fn check(code: &str, more: &str) -> Result<naga::Module, String> {
    let lines = code.lines().count().max(1);
    // The parser would blame an unclosed brace on the text that follows the author's.
    let count = |brace| tokens(code).filter(|&token| token == brace).count();
    let is_open = count("{") > count("}");
    let prelude = prelude().replace(PREFIX, "");
    let source = format!("{code}\n{prelude}{ENGINE_STUBS}{more}");
    let module = parse(&source, lines).map_err(|cause| {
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
    if module.functions.iter().any(has_derivative) || tokens(code).any(is_forbidden) {
        return Err("it can't use derivatives, barriers, `discard` or directives".into());
    }
    Ok(module)
}

fn is_forbidden(token: &str) -> bool {
    let barriers = ["workgroupBarrier", "storageBarrier", "textureBarrier"];
    ["discard", "enable", "requires", "diagnostic"].contains(&token) || barriers.contains(&token)
}

fn parse(source: &str, own_lines: usize) -> Result<naga::Module, String> {
    let describe = |line: Option<u32>, cause: String| match line {
        Some(line) => format!("line {line}: {cause}"),
        None => cause,
    };
    let line_of = |span: naga::Span| span.location(source).line_number;
    let is_own = |line: &u32| *line as usize <= own_lines;
    let module = naga::front::wgsl::parse_str(source).map_err(|error| {
        describe(error.labels().map(|(span, _)| line_of(span)).find(is_own), error.message().into())
    })?;
    let checked = Validator::new(ValidationFlags::all(), Capabilities::empty()).validate(&module);
    checked.map_err(|error| {
        let first: &dyn std::error::Error = error.as_inner();
        let causes = std::iter::successors(Some(first), |error| error.source());
        let cause = causes.last().map(ToString::to_string).unwrap_or_default();
        describe(error.spans().map(|&(span, _)| line_of(span)).filter(is_own).last(), cause)
    })?;
    Ok(module)
}

/// Splits the source into words and single characters, leaving out white space and comments.
fn tokens(mut rest: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        rest = skip_blanks(rest);
        let is_word = |c: char| c.is_alphanumeric() || c == '_' || !c.is_ascii();
        let word = rest.find(|c| !is_word(c)).unwrap_or(rest.len());
        let (token, after) = rest.split_at_checked(word.max(1))?;
        rest = after;
        Some(token)
    })
}

fn skip_blanks(mut rest: &str) -> &str {
    let mut depth = 0;
    loop {
        rest = rest.trim_start();
        if let Some(after) = rest.strip_prefix("/*") {
            (rest, depth) = (after, depth + 1);
        } else if depth == 0 && rest.starts_with("//") {
            rest = rest.trim_start_matches(|c| c != '\n' && c != '\r');
        } else if depth == 0 || rest.is_empty() {
            return rest;
        } else if let Some(after) = rest.strip_prefix("*/") {
            (rest, depth) = (after, depth - 1);
        } else {
            rest = &rest[rest.chars().next().map_or(0, char::len_utf8)..];
        }
    }
}

/// The names that are declared outside all braces.
fn declared(source: &str) -> HashSet<&str> {
    let (mut names, mut depth, mut expects_name) = (HashSet::new(), 0, false);
    for token in tokens(source) {
        match token {
            "{" => depth += 1,
            "}" => depth -= 1,
            "fn" | "struct" | "alias" | "const" | "var" => expects_name = depth == 0,
            "<" | "private" | ">" => {}
            name if std::mem::take(&mut expects_name) => drop(names.insert(name)),
            _ => {}
        }
    }
    names
}

/// The prelude as plain WGSL.
fn prelude() -> String {
    PRELUDE.split_inclusive('\n').filter(|line| !line.contains("import ")).collect()
}

fn with_prefixes(source: &str) -> String {
    let prelude = prelude().replace(PREFIX, "");
    let names = &declared(source) | &declared(&prelude);

    let (mut renamed, mut copied, mut previous, mut is_in_struct) = (String::new(), 0, "", false);
    for token in tokens(source) {
        let start = token.as_ptr().addr() - source.as_ptr().addr();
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
