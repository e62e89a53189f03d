//! Checking an emitter's expressions, and finding out what each reads and gives.

use naga::valid::{GlobalUse, ModuleInfo};
use naga::{Function, Handle, Module, TypeInner, VectorSize};

use super::names::{Names, Words};
use crate::compile::custom::check::{Refusal, check_words, has_derivative, parse, with_prelude};
use crate::compile::custom::tokens::{offset_of, tokens};
use crate::effect::{EffectError, Kind, Problem};
use crate::error::PathStep;

/// An expression of a setting or of an attribute.
pub struct Formula<'a> {
    pub path: Vec<PathStep>,
    pub kind: Kind,
    /// What its result is held to.
    pub range: [f64; 2],
    pub is_whole: bool,
    /// Whether it has no particle to read.
    pub is_of_instance: bool,
    text: String,
    /// The text as the code has it. Once checked, it has the type of `kind`.
    pub code: String,
    /// The names in its text, and the variables that it reads, through calls too.
    pub mentions: Words<'a>,
    pub reads: Words<'a>,
}

/// The author's code, and a function for each formula that only gives its result a name.
pub struct Probes {
    pub module: Module,
    info: ModuleInfo,
}

impl<'a> Formula<'a> {
    pub fn new(
        path: Vec<PathStep>,
        text: &str,
        kind: Kind,
        range: [f64; 2],
        names: &Names<'a>,
    ) -> Self {
        let mut mentions = Words::new();
        let (code, reads) = (names.link(&text[1..], true, &mut mentions), Words::new());
        Self {
            path,
            kind,
            range,
            is_whole: false,
            is_of_instance: false,
            text: text.into(),
            code,
            mentions,
            reads,
        }
    }

    /// `token` is the index of the one at fault.
    fn fault_at(&self, token: Option<usize>, cause: &str) -> EffectError {
        let found = token.and_then(|index| tokens(&self.text[1..]).nth(index));
        let column =
            found.map(|token| self.text[..offset_of(token, &self.text)].chars().count() + 1);
        let place = column.map_or(String::new(), |column| format!(", column {column}"));
        EffectError::new(Problem::Wgsl, format!("`{}`{place}: {cause}", self.text))
            .below(&self.path)
    }

    pub fn fault(&self, cause: &str) -> EffectError {
        self.fault_at(None, cause)
    }

    /// Refuses it for reading `name`.
    pub fn fault_for(&self, name: &str, cause: &str) -> EffectError {
        self.fault_at(tokens(&self.text[1..]).position(|token| token == name), cause)
    }

    /// Makes sure that the text is one expression, wherever it is put.
    fn check_form(&self) -> Result<(), EffectError> {
        let (text, mut depth) = (&self.text[1..], 0);
        check_words(text).map_err(|cause| self.fault(&cause))?;
        for (index, token) in tokens(text).enumerate() {
            depth += i32::from(matches!(token, "(" | "[")) - i32::from(matches!(token, ")" | "]"));
            if depth < 0 || matches!(token, ";" | "{" | "}" | "@") || (depth == 0 && token == ",") {
                return Err(
                    self.fault_at(Some(index), &format!("an expression can't have this `{token}`"))
                );
            }
        }
        match depth {
            _ if text.contains("/*") => {
                Err(self.fault("a comment in an expression begins with `//`"))
            }
            _ if tokens(text).next().is_none() => Err(self.fault("the expression is missing")),
            0 => Ok(()),
            _ => Err(self.fault("a bracket is never closed")),
        }
    }

    /// Explains the refusal of a source in which its code begins at `start`.
    fn refused(
        &self,
        start: usize,
        Refusal { spans, cause }: Refusal,
        names: &Names,
    ) -> EffectError {
        let offsets = spans.iter().filter_map(|span| span.to_range()?.start.checked_sub(start));
        let ends: Vec<_> =
            tokens(&self.code).map(|it| offset_of(it, &self.code) + it.len()).collect();
        let token = offsets.filter_map(|offset| ends.iter().position(|&end| end > offset)).next();
        let word = token.and_then(|index| tokens(&self.text[1..]).nth(index));
        match word.filter(|_| cause.starts_with("no definition")) {
            Some(word) => {
                let known = names.list(self.is_of_instance);
                self.fault_at(token, &format!("unknown name `{word}`; the names here are {known}"))
            }
            None if cause.ends_with("found \";\"") => self.fault("the expression ends too soon"),
            None => self.fault_at(token, &cause),
        }
    }

    fn convert_from(&mut self, ty: &TypeInner) -> Result<(), EffectError> {
        let given = match ty {
            TypeInner::Scalar(_) => Some(Kind::Number),
            TypeInner::Vector { size: VectorSize::Tri, .. } => Some(Kind::Vector),
            TypeInner::Vector { size: VectorSize::Quad, .. } => Some(Kind::Color),
            _ => None,
        };
        let Some(given) = given.filter(|&given| given <= self.kind) else {
            let found = given.map_or("something else", Kind::noun);
            return Err(
                self.fault(&format!("expected {}, but this gives {found}", self.kind.noun()))
            );
        };
        // The line break ends any comment.
        self.code = format!("{}({}\n)", given.in_wgsl(), self.code);
        if given < self.kind {
            self.code = format!("vec3f({})", self.code);
        }
        if given < self.kind && self.kind == Kind::Color {
            self.code = format!("vec4f({}, 1.0)", self.code);
        }
        Ok(())
    }
}

impl Probes {
    /// `code` has been checked, and mentions `of_code`.
    pub fn check<'a>(
        code: &str,
        of_code: &Words<'a>,
        formulas: &mut [Formula<'a>],
        names: &Names<'a>,
    ) -> Result<Self, EffectError> {
        formulas.iter().try_for_each(Formula::check_form)?;
        let mentions =
            formulas.iter().flat_map(|it| &it.mentions).chain(of_code).copied().collect();
        let common = with_prelude(code) + &names.declarations(&mentions);
        let head = |index| format!("fn motes_probe_{index}() {{ let result = ");
        let probe = |(index, formula): (usize, &Formula)| {
            format!("{}{}\n; }}\n", head(index), formula.code)
        };
        let all: String = formulas.iter().enumerate().map(probe).collect();
        let (module, info) = parse(&(common.clone() + &all)).map_err(|of_all| {
            let refusal = |(index, formula): (usize, &Formula)| {
                let refusal = parse(&(common.clone() + &probe((index, formula)))).err()?;
                Some(formula.refused(common.len() + head(index).len(), refusal, names))
            };
            let first = formulas.iter().enumerate().find_map(refusal);
            first.unwrap_or_else(|| EffectError::new(Problem::Wgsl, of_all.cause))
        })?;

        let probes = Self { module, info };
        for (index, formula) in formulas.iter_mut().enumerate() {
            let (handle, function) = probe_in(&probes.module, index);
            if has_derivative(function) {
                return Err(formula.fault("an expression can't use derivatives"));
            }
            for &result in function.named_expressions.keys() {
                formula.convert_from(
                    probes.info[handle][result].ty.inner_with(&probes.module.types),
                )?;
            }
            formula.reads = probes.used_by(handle, GlobalUse::READ, names);
        }
        Ok(probes)
    }

    fn used_by<'a>(
        &self,
        function: Handle<Function>,
        usage: GlobalUse,
        names: &Names<'a>,
    ) -> Words<'a> {
        let used = self
            .module
            .global_variables
            .iter()
            .filter(|(it, _)| self.info[function][*it].intersects(usage));
        used.filter_map(|(_, variable)| names.of_variable(variable.name.as_ref()?)).collect()
    }

    pub fn read_by<'a>(&self, hook: &str, names: &Names<'a>) -> Words<'a> {
        find(&self.module, hook)
            .map_or(Words::new(), |(it, _)| self.used_by(it, GlobalUse::READ, names))
    }

    /// A name that the author's code assigns to.
    pub fn written<'a>(&self, names: &Names<'a>) -> Option<&'a str> {
        self.module
            .functions
            .iter()
            .find_map(|(it, _)| self.used_by(it, GlobalUse::WRITE, names).pop_first())
    }
}

fn find<'a>(module: &'a Module, name: &str) -> Option<(Handle<Function>, &'a Function)> {
    module.functions.iter().find(|(_, function)| function.name.as_deref() == Some(name))
}

pub fn probe_in(module: &Module, index: usize) -> (Handle<Function>, &Function) {
    find(module, &format!("motes_probe_{index}")).expect("each formula has a probe")
}
