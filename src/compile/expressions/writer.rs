//! Writes the WGSL that loads an emitter's names, evaluates its formulas and stores their results.

use std::collections::BTreeMap;

use super::formula::Formula;
use super::names::{Meaning, Names, Words, literal};
use crate::compile::custom::tokens::{offset_of, tokens};
use crate::compile::custom::{NAME_PREFIX, PATH_PREFIX};
use crate::effect::Kind;
use crate::shared::*;

/// The code of the kernels, or that of the host.
#[derive(Default)]
pub struct Writer<'a> {
    /// The names to declare, and those to load.
    pub mentions: Words<'a>,
    pub reads: Words<'a>,
    functions: BTreeMap<usize, String>,
    stages: BTreeMap<u32, String>,
}

fn read(kind: Kind, slot: u32) -> String {
    let reads: Vec<_> =
        (slot..).take(kind.width()).map(|slot| format!("motes_read({slot}u)")).collect();
    format!("{}({})", kind.in_wgsl(), reads.join(", "))
}

fn write(kind: Kind, slot: u32, value: &str) -> String {
    let parts =
        if kind == Kind::Number { &[""][..] } else { &[".x", ".y", ".z", ".w"][..kind.width()] };
    parts
        .iter()
        .zip(slot..)
        .map(|(part, slot)| format!("motes_write({slot}u, {value}{part});\n"))
        .collect()
}

impl<'a> Writer<'a> {
    pub fn has_stages(&self, stages: &[u32]) -> bool {
        stages.iter().any(|stage| self.stages.contains_key(stage))
    }

    fn add(&mut self, stage: u32, statements: &str) {
        *self.stages.entry(stage).or_default() += statements;
    }

    /// Evaluates the formula that has this index, and returns the name of its result.
    pub fn evaluate(&mut self, stage: u32, index: usize, formula: &Formula<'a>) -> String {
        self.mentions.extend(&formula.mentions);
        self.reads.extend(&formula.reads);
        let (kind, [least, most]) = (formula.kind, formula.range.map(|end| end as f32));
        let [least, most] = [[least; 4], [most, most, most, 1.0]].map(|ends| literal(kind, ends));
        let held = format!("clamp({}, {least}, {most})", formula.code);
        let held = if formula.is_whole { format!("floor({held} + 0.5)") } else { held };
        let function =
            format!("fn motes_formula_{index}() -> {} {{ return {held}; }}\n", kind.in_wgsl());
        self.functions.insert(index, function);
        self.add(stage, &format!("let result_{index} = motes_formula_{index}();\n"));
        format!("result_{index}")
    }

    pub fn store(&mut self, stage: u32, (index, formula): (usize, &Formula<'a>), slot: u32) {
        let result = self.evaluate(stage, index, formula);
        self.add(stage, &write(formula.kind, slot, &result));
    }

    /// Changes an attribute, for the formulas that follow too.
    pub fn assign(&mut self, stage: u32, (name, kind, slot): (&'a str, Kind, u32), value: &str) {
        self.mentions.insert(name);
        self.add(stage, &format!("{NAME_PREFIX}{name} = {value};\n{}", write(kind, slot, value)));
    }

    /// A birth begins with the parent's attributes in the slots, so all are read before any is written.
    pub fn inherit(&mut self, attributes: &[((&'a str, Kind, u32), u32)]) {
        for &((name, kind, _), of_parent) in attributes {
            self.add(STAGE_UNPLACED, &format!("let parent_{name} = {};\n", read(kind, of_parent)));
        }
        for &(own, _) in attributes {
            self.assign(STAGE_UNPLACED, own, &format!("parent_{}", own.0));
        }
    }

    /// Returns the author's `code` with all that it needs. `parameters` has their slots and those of paths, and `hooks` are
    /// those of the author's that read names.
    pub fn finish(
        &self,
        code: &str,
        hooks: &[&str],
        names: &Names,
        parameters: &BTreeMap<&str, u32>,
    ) -> String {
        let mut code = hooks.iter().fold(code.to_owned(), |code, hook| with_load_in(code, hook));
        code += "\n";
        code += &names.declarations(&self.mentions);
        if self.stages.is_empty() && hooks.is_empty() {
            return code;
        }
        let load = |&name: &&str| {
            let value = match &names.all[name] {
                &Meaning::State(kind, slot) | &Meaning::Attribute(kind, slot) => read(kind, slot),
                Meaning::Parameter(parameter) => read(parameter.kind(), parameters[name]),
                Meaning::Path => {
                    let (path, slot) = (format!("{PATH_PREFIX}{name}"), parameters[name]);
                    return format!(
                        "{path}.length = motes_read({slot}u);\n{path}.motes_slot = {slot}u;\n"
                    );
                }
                Meaning::Speed => format!("length({})", read(Kind::Vector, SLOT_VELOCITY)),
                Meaning::Random | Meaning::Curve(..) => {
                    return "motes_own_seed = motes_seed();\n".into();
                }
            };
            format!("{NAME_PREFIX}{name} = {value};\n")
        };
        let loads: String = self.reads.iter().map(load).collect();
        let stages: String = self
            .stages
            .iter()
            .map(|(stage, it)| format!("if stage == {stage}u {{\n{it}}}\n"))
            .collect();
        code.extend(self.functions.values().map(String::as_str));
        code + &format!(
            "fn motes_load() {{\n{loads}}}\nfn motes_evaluate(stage: u32) {{\nmotes_load();\n{stages}}}\n"
        )
    }
}

/// Each call of a hook begins with fresh variables, so it has to load them itself.
fn with_load_in(mut code: String, hook: &str) -> String {
    let all: Vec<_> = tokens(&code).collect();
    let head = all.windows(2).position(|pair| pair == ["fn", hook]).unwrap_or(all.len());
    let body =
        all[head..].iter().find(|&&token| token == "{").map(|brace| offset_of(brace, &code) + 1);
    body.into_iter().for_each(|body| code.insert_str(body, "motes_load();"));
    code
}
