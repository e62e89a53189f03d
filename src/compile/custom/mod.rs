//! An author's WGSL, with the code that is made of their expressions. Its names are prefixed, so that
//! they can't clash with the engine's.

mod bounds;
pub(super) mod check;
mod constants;
pub(crate) mod tokens;

use std::hash::{Hash, Hasher};
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};

use self::bounds::{check_cost, has_loops, with_budget};
use self::check::parse;
use self::tokens::{declared, tokens, with_prefix};
use super::expressions::Interface;
use crate::effect::Twin;
use crate::shared::*;
use crate::wgsl::AUTHOR_PREFIX as PREFIX;
use crate::wgsl::interpreter::Program;

const PRELUDE: &str = include_str!("../../../shaders/common/custom/prelude.wesl");
/// These stubs stand in for the engine's functions while the code is checked.
const ENGINE_STUBS: &str = "fn motes_random(seed: u32, n: u32) -> f32 { return 0.0; }
fn motes_is_spent(line: u32) -> bool { return false; }
fn motes_sample(uv: vec2f) -> vec4f { return vec4f(); }
fn motes_read(slot: u32) -> f32 { return 0.0; }
fn motes_write(slot: u32, number: f32) {}
fn motes_path(slot: u32, share: f32) -> vec3f { return vec3f(); }
fn motes_seed() -> u32 { return 0u; }\n";
/// The code knows parameters, attributes and the like under this, so that any word can name one.
pub(super) const NAME_PREFIX: &str = "motes_name_";

/// A path's name stands for a function, and under this for a variable too.
pub(super) const PATH_PREFIX: &str = "motes_path_";

/// A function that an author may define. `call` compiles only if it has the right signature.
struct Hook {
    name: &'static str,
    signature: &'static str,
    call: &'static str,
}

impl Hook {
    /// `vertex` is a likely name for a helper, so it is a hook only if it takes a `Pixel`.
    fn is_in(&self, code: &str, prefix: &str) -> bool {
        let name = &format!("{prefix}{}", self.name)[..];
        let takes_pixel =
            |head: &[&str]| head[..2] == ["fn", name] && head[5] == format!("{prefix}Pixel");
        declared(code).contains(name)
            && (self.name != "vertex" || Vec::from_iter(tokens(code)).windows(6).any(takes_pixel))
    }
}

const HOOKS: [Hook; 4] = [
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
    Hook {
        name: "vertex",
        signature: "fn vertex(p: Pixel) -> vec3f",
        call: "{ let result: vec3f = vertex(Pixel()); }",
    },
];

/// The hook that is made of an emitter's expressions.
const EVALUATE: Hook =
    Hook { name: "motes_evaluate", signature: "", call: "{ motes_evaluate(0u); }" };

#[derive(Clone)]
pub(crate) struct CustomCode {
    /// What the kernels run, and what the host does.
    own: Arc<Source>,
    of_host: Option<Arc<Source>>,
    pub fingerprint: u64,
    pub has_force: bool,
    pub initializes: bool,
    pub has_fragment: bool,
    pub has_vertex: bool,
    /// How many words of its inputs those two can read.
    pub input_words: u32,
    pub twin: Twin,
    pub interface: Arc<Interface>,
    /// If it has loops, the line of one in which it has run out of rounds, or 0 until then.
    pub overrun: Option<Arc<AtomicU32>>,
}

struct Source {
    /// The code, with the prefix `user_` on each name that it or the prelude declares.
    text: String,
    program: OnceLock<Program>,
}

impl Source {
    fn new(code: &str) -> Result<Self, String> {
        let text = with_prefix_on(code, &Vec::from_iter(declared(code)));
        let text = if has_loops(code) { with_budget(&text) } else { text };
        if !code.trim().is_empty() {
            let (module, info) = parse(&format!("{text}\n{}{ENGINE_STUBS}", prelude()))
                .map_err(|it| format!("a name of its own is also one of WGSL's: {}", it.cause))?;
            check_cost(&module, &info)?;
        }
        Ok(Self { text, program: OnceLock::new() })
    }

    fn hooks(&self) -> impl Iterator<Item = &'static Hook> {
        HOOKS.iter().chain([&EVALUATE]).filter(|hook| hook.is_in(&self.text, PREFIX))
    }

    fn program(&self) -> &Program {
        self.program.get_or_init(|| {
            let calls: String =
                self.hooks().map(|hook| with_prefix_on(hook.call, &[hook.name])).collect();
            let entry = format!("@compute @workgroup_size(1) fn motes_call() {{ {calls} }}");
            let source = format!("{}\n{}{ENGINE_STUBS}{entry}", self.text, prelude());
            Program::new(naga::front::wgsl::parse_str(&source).expect("loading checks the code"))
        })
    }
}

impl CustomCode {
    /// Both codes have been checked, but for what their prefixes do to them.
    pub(super) fn new(
        code: &str,
        of_host: Option<&str>,
        twin: Twin,
        interface: Interface,
    ) -> Result<Self, String> {
        let (own, mut hasher) = (Source::new(code)?, std::hash::DefaultHasher::new());
        own.text.hash(&mut hasher);
        let [has_force, initializes, has_fragment, has_vertex] =
            HOOKS.map(|hook| hook.is_in(code, ""));
        Ok(Self {
            own: own.into(),
            of_host: of_host.map(Source::new).transpose()?.map(Arc::new),
            fingerprint: hasher.finish() | 1,
            has_force,
            initializes,
            has_fragment,
            has_vertex,
            input_words: if interface.is_read_by_draws {
                interface.shown_count as u32 / 4
            } else {
                0
            },
            twin,
            interface: interface.into(),
            overrun: has_loops(code).then(Arc::default),
        })
    }

    /// Does the work that the host's first evaluation would.
    pub fn get_ready(&self) {
        self.of_host.iter().for_each(|source| _ = source.program());
    }

    /// Evaluates the expressions of a stage, which read and write `slots`.
    pub fn evaluate(&self, stage: u32, slots: &mut [f32], seed: u32) {
        let source = if stage == STAGE_HOST { self.of_host.as_ref() } else { Some(&self.own) };
        let Some(source) = source else { return };
        self.call::<0>(source, "user_motes_evaluate", &[stage], |name, [slot, bits]| match name {
            "motes_read" => [slots[slot as usize].to_bits(); 4],
            "motes_write" => {
                slots[slot as usize] = sane([f32::from_bits(bits); 3]).x.flushed();
                [0; 4]
            }
            "motes_path" => path_bits(slots, slot, bits),
            "motes_seed" => [seed; 4],
            _ => [1f32.to_bits(); 4],
        });
    }

    /// Calls a hook, and gives `None` if it was cut short. `engine` stands for the engine's functions
    /// that not every hook has.
    pub fn interpret<const N: usize>(
        &self,
        hook: &str,
        arguments: &[u32],
        engine: impl FnMut(&str, [u32; 2]) -> [u32; 4],
    ) -> Option<[u32; N]> {
        self.call(&self.own, hook, arguments, engine)
    }

    fn call<const N: usize>(
        &self,
        source: &Source,
        hook: &str,
        arguments: &[u32],
        mut engine: impl FnMut(&str, [u32; 2]) -> [u32; 4],
    ) -> Option<[u32; N]> {
        let (mut rounds_taken, mut loop_line) = (0, 0);
        let result = source.program().call(hook, arguments, |name, [a, b]| match name {
            "motes_random" => [random(a, CHANNEL_CUSTOM.wrapping_add(b)).to_bits(); 4],
            "motes_is_spent" => {
                loop_line = if rounds_taken > MAX_LOOP_ROUNDS { loop_line } else { a };
                rounds_taken += 1;
                [u32::from(rounds_taken > MAX_LOOP_ROUNDS); 4]
            }
            _ => engine(name, [a, b]),
        });
        let overrun = self.overrun.as_ref().filter(|_| rounds_taken > MAX_LOOP_ROUNDS);
        overrun.map(|line| line.fetch_max(loop_line, Relaxed)).is_none().then_some(result)
    }

    /// Adds the code to a linked shader, where each of its hooks replaces an empty default.
    pub fn splice_into(&self, shader: &str) -> String {
        let own = declared(&self.own.text);
        let hooks = ["force", "initialize", EVALUATE.name, "motes_shade", "motes_displace"]
            .map(|name| format!("{PREFIX}{name}"));
        let disable =
            |text: String, name| text.replace(&format!("fn {name}("), &format!("fn idle_{name}("));
        hooks.into_iter().filter(|name| own.contains(&name[..])).fold(shader.to_owned(), disable)
            + &self.own.text
    }

    /// One code for a draw, which calls the `fragment` and the `vertex` of any of these by its number.
    pub fn joined(all: &[Self]) -> Option<Self> {
        let (mut text, mut shade, mut displace) = (String::new(), String::new(), String::new());
        for (index, code) in all.iter().enumerate() {
            let (own, prefix) = (declared(&code.own.text), format!("{PREFIX}motes_{index}_"));
            text += &(with_prefix(&code.own.text, &prefix, |token, _| own.contains(token)) + "\n");
            let call = |hook| {
                format!(
                    "if code == {}u {{ return {prefix}{PREFIX}{hook}(pixel); }}\n",
                    code.fingerprint as u32
                )
            };
            shade.extend(code.has_fragment.then(|| call("fragment")));
            displace.extend(code.has_vertex.then(|| call("vertex")));
        }
        text += &format!(
            "fn user_motes_shade(code: u32, pixel: user_Pixel) -> vec4f {{\n{shade}return pixel.color; }}\n"
        );
        text += &format!(
            "fn user_motes_displace(code: u32, pixel: user_Pixel) -> vec3f {{\n{displace}return vec3f(); }}\n"
        );
        let overrun = all.iter().find_map(|code| code.overrun.clone());
        Some(Self {
            own: Source { text, program: OnceLock::new() }.into(),
            overrun,
            ..all.first()?.clone()
        })
    }

    pub(super) fn mentions(&self, word: &str) -> bool {
        tokens(&self.own.text).any(|token| token == word)
    }

    /// Keeps only the fragment hook. That is for a trail, whose points stay where they are laid.
    pub(super) fn fragment_only(self) -> Option<Self> {
        let (of_host, interface) = (None, Arc::default());
        self.has_fragment.then_some(Self {
            has_force: false,
            initializes: false,
            has_vertex: false,
            of_host,
            interface,
            ..self
        })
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

/// What `motes_path` gives, as the interpreter takes it.
pub(crate) fn path_bits(slots: &[f32], slot: u32, share: u32) -> [u32; 4] {
    path_at(&slots[slot as usize..], f32::from_bits(share))
        .0
        .extend(0.0)
        .to_array()
        .map(f32::to_bits)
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

    with_prefix(source, PREFIX, |token, _| names.contains(token) || token.starts_with(PREFIX))
}
