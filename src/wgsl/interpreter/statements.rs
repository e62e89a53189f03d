//! Translates functions and their control flow into jumps.

use naga::valid::{Capabilities, FunctionInfo, ValidationFlags, Validator};
use naga::{Block, Function, Module, Statement, SwitchCase, SwitchValue};

use super::expressions::{bits_of_constant, zeros};
use super::{Instruction, Label, Place, Program, Signature};
use crate::wgsl::builder::Value;
use crate::wgsl::is_authors;

/// Translates one function.
pub struct Translator<'a> {
    pub module: &'a Module,
    pub function: &'a Function,
    pub info: &'a FunctionInfo,
    pub program: &'a mut Program,
    /// Where each private variable and each local one begins.
    pub privates: &'a [Place],
    pub locals: Vec<Place>,
    /// The places of each expression's scalars, once it is evaluated. Picking values apart and
    /// putting them together only rearranges these lists.
    pub values: Vec<Option<Vec<Place>>>,
    /// The function's index among the program's.
    pub index: usize,
}

/// Where `break` and `continue` lead.
#[derive(Clone, Copy, Default)]
struct Exits {
    on_break: Label,
    on_continue: Label,
}

impl Program {
    fn label(&mut self) -> Label {
        self.labels.push(0);
        self.labels.len() - 1
    }

    fn mark(&mut self, label: Label) {
        self.labels[label] = self.instructions.len();
    }

    /// Makes room for words that begin with these values, and returns their places.
    pub(super) fn allot(&mut self, bits: &[u32]) -> Vec<Place> {
        self.memory.extend(bits);
        (self.memory.len() - bits.len()..self.memory.len()).collect()
    }

    pub(super) fn copy(&mut self, to: impl IntoIterator<Item = Place>, from: &[Place]) {
        self.instructions
            .extend(to.into_iter().zip(from).map(|(to, &from)| Instruction::Copy { to, from }));
    }
}

impl Translator<'_> {
    pub fn translate(module: &Module) -> Program {
        let info = Validator::new(ValidationFlags::empty(), Capabilities::all()).validate(module);
        let (info, mut program) = (info.expect("loading checks the code"), Program::default());
        let private = |(_, variable): (_, &naga::GlobalVariable)| {
            let given = variable
                .init
                .map(|init| bits_of_constant(module, &module.global_expressions, init));
            program.allot(&given.unwrap_or_else(|| zeros(module, variable.ty)))[0]
        };
        let privates = &module.global_variables.iter().map(private).collect::<Vec<_>>();

        for (handle, function) in module.functions.iter() {
            let (start, link) = (program.label(), program.allot(&[0])[0]);
            let mut room = |ty| program.allot(&zeros(module, ty));
            let arguments = function.arguments.iter().flat_map(|it| room(it.ty)).collect();
            let result = function.result.iter().flat_map(|it| room(it.ty)).collect();
            let locals = function.local_variables.iter().map(|(_, it)| room(it.ty)[0]).collect();
            let name = function.name.clone().unwrap_or_default();
            program.functions.push(Signature { name, start, link, arguments, result });
            program.mark(start);

            let (info, values, index) =
                (&info[handle], vec![None; function.expressions.len()], handle.index());
            let program = &mut program;
            let mut translator =
                Translator { module, function, info, program, privates, locals, values, index };
            if is_authors(&function.name) {
                for (local, variable) in function.local_variables.iter() {
                    let given = variable
                        .init
                        .map(|init| bits_of_constant(module, &function.expressions, init));
                    let first = translator
                        .program
                        .allot(&given.unwrap_or_else(|| zeros(module, variable.ty)));
                    translator.program.copy(translator.locals[local.index()].., &first);
                }
                translator.block(&function.body, Exits::default());
            } else {
                translator.push(Instruction::CallHost(index));
            }
            translator.push(Instruction::Return { link });
        }
        program
    }

    pub fn push(&mut self, instruction: Instruction) {
        self.program.instructions.push(instruction);
    }

    fn jump_unless(&mut self, condition: Value, label: Label) {
        let condition = self.places_of(condition)[0];
        self.push(Instruction::JumpUnless(condition, label));
    }

    fn block(&mut self, block: &Block, exits: Exits) {
        block.iter().for_each(|statement| self.statement(statement, exits));
    }

    fn statement(&mut self, statement: &Statement, exits: Exits) {
        match *statement {
            Statement::Emit(ref range) => {
                range.clone().for_each(|value| drop(self.places_of(value)))
            }
            Statement::Block(ref block) => self.block(block, exits),
            Statement::If { condition, ref accept, ref reject } => {
                let [otherwise, end] = [(); 2].map(|()| self.program.label());
                self.jump_unless(condition, otherwise);
                self.block(accept, exits);
                self.push(Instruction::Jump(end));
                self.program.mark(otherwise);
                self.block(reject, exits);
                self.program.mark(end);
            }
            Statement::Switch { selector, ref cases } => self.switch(selector, cases, exits),
            Statement::Loop { ref body, ref continuing, break_if } => {
                let [start, on_continue, on_break] = [(); 3].map(|()| self.program.label());
                self.program.mark(start);
                self.block(body, Exits { on_break, on_continue });
                self.program.mark(on_continue);
                self.block(continuing, exits);
                match break_if {
                    Some(condition) => self.jump_unless(condition, start),
                    None => self.push(Instruction::Jump(start)),
                }
                self.program.mark(on_break);
            }
            Statement::Break => self.push(Instruction::Jump(exits.on_break)),
            Statement::Continue => self.push(Instruction::Jump(exits.on_continue)),
            Statement::Return { value } => {
                let value = value.map(|value| self.places_of(value)).unwrap_or_default();
                let Signature { link, ref result, .. } = self.program.functions[self.index];
                self.program.copy(result.clone(), &value);
                self.push(Instruction::Return { link });
            }
            Statement::Store { pointer, value } => {
                let pointer = self.places_of(pointer)[0];
                for (offset, from) in self.places_of(value).into_iter().enumerate() {
                    self.push(Instruction::Store { pointer, offset, from });
                }
            }
            Statement::Call { function, ref arguments, result } => {
                self.call(function.index(), arguments, result)
            }
            ref other => unreachable!("loading refuses {other:?}"),
        }
    }

    fn switch(&mut self, selector: Value, cases: &[SwitchCase], exits: Exits) {
        let (selector, on_break) = (self.places_of(selector)[0], self.program.label());
        let starts: Vec<_> = cases.iter().map(|_| self.program.label()).collect();
        let mut default = on_break;
        for (case, &start) in cases.iter().zip(&starts) {
            let bits = match case.value {
                SwitchValue::I32(number) => number as u32,
                SwitchValue::U32(number) => number,
                SwitchValue::Default => {
                    default = start;
                    continue;
                }
            };
            let value = self.program.allot(&[bits])[0];
            let differs = self.apply(|[a, b, ..]| a ^ b, &[selector, value]);
            self.push(Instruction::JumpUnless(differs, start));
        }
        self.push(Instruction::Jump(default));
        for (case, start) in cases.iter().zip(starts) {
            self.program.mark(start);
            self.block(&case.body, Exits { on_break, ..exits });
            if !case.fall_through {
                self.push(Instruction::Jump(on_break));
            }
        }
        self.program.mark(on_break);
    }

    fn call(&mut self, callee: usize, arguments: &[Value], result: Option<Value>) {
        let given: Vec<_> = arguments.iter().flat_map(|&it| self.places_of(it)).collect();
        let Signature { start, link, ref arguments, result: ref returned, .. } =
            self.program.functions[callee];
        let returned = returned.clone();
        self.program.copy(arguments.clone(), &given);
        self.push(Instruction::Call { start, link });
        // The next call of the same function would overwrite its result.
        if let Some(result) = result {
            self.values[result.index()] = Some(self.copy_of(&returned));
        }
    }
}
