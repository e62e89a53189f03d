//! Runs an author's WGSL on the CPU, with the bits that a GPU gives it.
//!
//! WGSL has no recursion, so every variable and every intermediate value can have a fixed place in
//! one array of 32-bit words. A module is translated once into instructions on those places.

mod expressions;
mod operations;
mod statements;

use self::operations::Operation;
use self::statements::Translator;
use super::{Rigor, lower};

/// The index of a word in a program's memory. A pointer is a word that holds one.
type Place = usize;
/// The index of a jump's target in [`Program::labels`].
type Label = usize;

enum Instruction {
    Apply {
        operation: Operation,
        to: Place,
        operands: [Place; 4],
    },
    Copy {
        to: Place,
        from: Place,
    },
    /// Reads the word that is `offset` after the one that `pointer` points to.
    Load {
        to: Place,
        pointer: Place,
        offset: usize,
    },
    Store {
        pointer: Place,
        offset: usize,
        from: Place,
    },
    Jump(Label),
    JumpUnless(Place, Label),
    /// Jumps to a function, and leaves the way back in its `link`.
    Call {
        start: Label,
        link: Place,
    },
    Return {
        link: Place,
    },
    /// Has the host fill in the result of one of its functions.
    CallHost(usize),
}

/// Where a function is, and where its values go.
struct Signature {
    name: String,
    start: Label,
    link: Place,
    arguments: Vec<Place>,
    result: Vec<Place>,
}

#[derive(Default)]
pub struct Program {
    instructions: Vec<Instruction>,
    labels: Vec<usize>,
    /// As each call finds it: constants and private variables have their values, and the rest is 0.
    memory: Vec<u32>,
    functions: Vec<Signature>,
}

impl Program {
    /// Keeps what the module's entry point reaches. Functions that aren't an author's are the host's.
    pub fn new(mut module: naga::Module) -> Self {
        naga::compact::compact(&mut module, naga::compact::KeepUnused::No);
        lower(&mut module, None, Rigor::Interpreted);
        Translator::translate(&module)
    }

    /// Calls a function. Values are the bits of their scalars in order, with no padding. `host` is
    /// given the name and the arguments of each call to a function that isn't the author's.
    pub fn call<const N: usize>(
        &self,
        name: &str,
        arguments: &[u32],
        mut host: impl FnMut(&str, [u32; 2]) -> [u32; 4],
    ) -> [u32; N] {
        let function =
            self.functions.iter().find(|it| it.name == name).expect("the code defines it");
        let mut memory = self.memory.clone();
        function.arguments.iter().zip(arguments).for_each(|(&place, &bits)| memory[place] = bits);
        memory[function.link] = u32::MAX;
        let mut next = self.labels[function.start];
        while let Some(instruction) = self.instructions.get(next) {
            next += 1;
            match *instruction {
                Instruction::Apply { operation, to, operands } => {
                    memory[to] = operation(operands.map(|place| memory[place]))
                }
                Instruction::Copy { to, from } => memory[to] = memory[from],
                Instruction::Load { to, pointer, offset } => {
                    memory[to] = memory[memory[pointer] as usize + offset]
                }
                Instruction::Store { pointer, offset, from } => {
                    let to = memory[pointer] as usize + offset;
                    memory[to] = memory[from];
                }
                Instruction::Jump(label) => next = self.labels[label],
                Instruction::JumpUnless(condition, label) => {
                    next = if memory[condition] == 0 { self.labels[label] } else { next }
                }
                Instruction::Call { start, link } => {
                    (memory[link], next) = (next as u32, self.labels[start])
                }
                Instruction::Return { link } => next = memory[link] as usize,
                Instruction::CallHost(index) => {
                    let Signature { name, arguments, result, .. } = &self.functions[index];
                    let answer =
                        host(name, [0, 1].map(|i| arguments.get(i).map_or(0, |&it| memory[it])));
                    result.iter().zip(answer).for_each(|(&place, bits)| memory[place] = bits);
                }
            }
        }
        std::array::from_fn(|index| memory[function.result[index]])
    }
}
