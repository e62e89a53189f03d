//! Translates expressions into instructions on their scalars.

use naga::{
    Arena, Expression, Handle, Literal, MathFunction, Module, RelationalFunction, ScalarKind, Type,
    TypeInner,
};

use super::operations::{self, Operation};
use super::statements::Translator;
use super::{Instruction, Place};
use crate::wgsl::builder::Value;
use crate::wgsl::casts::cast_of;
use crate::wgsl::rewrite::operands;

/// How many scalars come before a value's part `index`, or before its end if that is past the last.
fn offset_in(module: &Module, ty: &TypeInner, index: u32) -> usize {
    let size_of_part = |index| {
        let part = ty.component_type(index).expect("it has parts");
        size_of(module, part.inner_with(&module.types))
    };
    match ty {
        TypeInner::Struct { .. } => (0..index as usize).map(size_of_part).sum(),
        _ => index as usize * size_of_part(0),
    }
}

fn size_of(module: &Module, ty: &TypeInner) -> usize {
    ty.components().map_or(1, |count| offset_in(module, ty, count))
}

pub fn zeros(module: &Module, ty: Handle<Type>) -> Vec<u32> {
    vec![0; size_of(module, &module.types[ty].inner)]
}

pub fn bits_of_constant(module: &Module, arena: &Arena<Expression>, constant: Value) -> Vec<u32> {
    match arena[constant] {
        Expression::Literal(Literal::F32(number)) => vec![number.to_bits()],
        Expression::Literal(Literal::I32(number)) => vec![number as u32],
        Expression::Literal(Literal::U32(number)) => vec![number],
        Expression::Literal(Literal::Bool(holds)) => vec![holds.into()],
        Expression::Constant(named) => {
            bits_of_constant(module, &module.global_expressions, module.constants[named].init)
        }
        Expression::ZeroValue(ty) => zeros(module, ty),
        Expression::Splat { size, value } => {
            bits_of_constant(module, arena, value).repeat(size as usize)
        }
        Expression::Compose { ref components, .. } => {
            components.iter().flat_map(|&part| bits_of_constant(module, arena, part)).collect()
        }
        ref other => unreachable!("naga works out constants, but left {other:?}"),
    }
}

impl<'a> Translator<'a> {
    /// Evaluates an expression, unless that is done.
    pub fn places_of(&mut self, value: Value) -> Vec<Place> {
        if self.values[value.index()].is_none() {
            self.values[value.index()] = Some(self.evaluate(value));
        }
        self.values[value.index()].clone().unwrap_or_default()
    }

    pub fn apply(&mut self, operation: Operation, given: &[Place]) -> Place {
        let (to, operands) =
            (self.program.allot(&[0])[0], std::array::from_fn(|i| given[i % given.len()]));
        self.push(Instruction::Apply { operation, to, operands });
        to
    }

    /// Copies values to new places that follow one another.
    pub fn copy_of(&mut self, from: &[Place]) -> Vec<Place> {
        let to = self.program.allot(&vec![0; from.len()]);
        self.program.copy(to.clone(), from);
        to
    }

    fn type_of(&self, value: Value) -> &'a TypeInner {
        self.info[value].ty.inner_with(&self.module.types)
    }

    fn kind_of(&self, value: Value) -> ScalarKind {
        self.type_of(value).scalar_kind().expect("operands are numbers or booleans")
    }

    fn constant(&mut self, number: usize) -> Place {
        self.program.allot(&[number as u32])[0]
    }

    fn evaluate(&mut self, value: Value) -> Vec<Place> {
        let (module, function) = (self.module, self.function);
        let size = size_of(module, self.type_of(value));
        match function.expressions[value] {
            Expression::Literal(_) | Expression::Constant(_) | Expression::ZeroValue(_) => {
                self.program.allot(&bits_of_constant(module, &function.expressions, value))
            }
            Expression::FunctionArgument(index) => {
                let earlier = function.arguments[..index as usize].iter();
                let first = earlier.map(|it| size_of(module, &module.types[it.ty].inner)).sum();
                self.program.functions[self.index].arguments[first..first + size].to_vec()
            }
            Expression::GlobalVariable(variable) => {
                vec![self.constant(self.privates[variable.index()])]
            }
            Expression::LocalVariable(variable) => {
                vec![self.constant(self.locals[variable.index()])]
            }
            Expression::Load { pointer } => {
                let pointer = self.places_of(pointer)[0];
                self.load(pointer, size)
            }
            Expression::Compose { ref components, .. } => {
                components.iter().flat_map(|&part| self.places_of(part)).collect()
            }
            Expression::Splat { value, .. } => self.places_of(value).repeat(size),
            Expression::Swizzle { vector, pattern, .. } => {
                let places = self.places_of(vector);
                pattern[..size].iter().map(|&component| places[component as usize]).collect()
            }
            Expression::AccessIndex { base, index } => match self.type_of(base).pointer_base_type()
            {
                Some(whole) => {
                    let offset = offset_in(module, whole.inner_with(&module.types), index);
                    let operands = [self.places_of(base)[0], self.constant(offset)];
                    vec![self.apply(|[start, offset, ..]| start + offset, &operands)]
                }
                None => self.places_of(base)[offset_in(module, self.type_of(base), index)..]
                    [..size]
                    .to_vec(),
            },
            Expression::Access { base, index } => self.element(base, index, size),
            Expression::Relational { fun, argument } => {
                let join: Operation = if fun == RelationalFunction::All {
                    |[a, b, ..]| a & b
                } else {
                    |[a, b, ..]| a | b
                };
                let parts = self.places_of(argument).into_iter();
                parts.reduce(|a, b| self.apply(join, &[a, b])).into_iter().collect()
            }
            Expression::Math { fun: MathFunction::Transpose, arg, .. } => {
                let (places, rows) = (self.places_of(arg), offset_in(module, self.type_of(arg), 1));
                (0..rows).flat_map(|row| places[row..].iter().step_by(rows).copied()).collect()
            }
            ref expression => self.for_each_component(expression.clone(), size),
        }
    }

    fn load(&mut self, pointer: Place, size: usize) -> Vec<Place> {
        let places = self.program.allot(&vec![0; size]);
        for (offset, &to) in places.iter().enumerate() {
            self.push(Instruction::Load { to, pointer, offset });
        }
        places
    }

    /// The index is in bounds, since the module is lowered.
    fn element(&mut self, base: Value, index: Value, size: usize) -> Vec<Place> {
        let (pointee, mut places) = (self.type_of(base).pointer_base_type(), self.places_of(base));
        let whole =
            pointee.as_ref().map_or(self.type_of(base), |it| it.inner_with(&self.module.types));
        if pointee.is_none() {
            if places.windows(2).any(|pair| pair[1] != pair[0] + 1) {
                places = self.copy_of(&places);
            }
            places[0] = self.constant(places[0]);
        }
        let operands =
            [places[0], self.places_of(index)[0], self.constant(offset_in(self.module, whole, 1))];
        let pointer = self.apply(|[start, index, stride, _]| start + index * stride, &operands);
        if pointee.is_some() { vec![pointer] } else { self.load(pointer, size) }
    }

    fn for_each_component(&mut self, mut expression: Expression, size: usize) -> Vec<Place> {
        let given: Vec<_> = operands(&mut expression).into_iter().map(|it| *it).collect();
        let kind = self.kind_of(given[0]);
        let operation = match (cast_of(&expression, self.module), expression) {
            (Some(cast), _) if cast.keeps_bits => return self.places_of(cast.operand),
            (Some(cast), _) => operations::conversion(kind, cast.to),
            (_, Expression::Unary { op, .. }) => operations::unary(op, kind),
            (_, Expression::Binary { op, .. }) => operations::binary(op, kind),
            (_, Expression::Math { fun, .. }) => operations::built_in(fun, kind),
            (_, Expression::Select { .. }) => {
                |[holds, accept, reject, _]: [u32; 4]| if holds != 0 { accept } else { reject }
            }
            (_, other) => unreachable!("loading refuses {other:?}"),
        };
        let given: Vec<_> = given.into_iter().map(|it| self.places_of(it)).collect();
        // A scalar stands for each component.
        let component =
            |index: usize| given.iter().map(|it| it[index % it.len()]).collect::<Vec<_>>();
        (0..size).map(|index| self.apply(operation, &component(index))).collect()
    }
}
