//! The pass that makes arithmetic give the same bits on every adapter.
//!
//! GPUs round a sum or a product as IEEE 754 says, but their compilers fuse and regroup them, and
//! approximate all else. So each result is *guarded*: its bits are OR-ed with a zero that is known
//! only at run time. Every other operation is replaced by guarded ones, from `shaders/exact.wesl`.

use naga::{
    BinaryOperator as Operator, Expression, Literal, MathFunction, Module, PredeclaredType,
    ScalarKind, Statement, TypeInner,
};

use super::builder::{Builder, Value};
use super::casts::{Cast, cast_of};
use super::is_authors;
use super::library::{find, first_parameter_of};
use super::portable::{access_in_bounds, reset_authors_variables, store};
use super::rewrite::{Rules, operands, rewrite};

/// How much of a function's arithmetic is taken out of the driver's hands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rigor {
    /// None of it.
    Native,
    /// All of it, as long as no result overflows or is subnormal.
    Guarded,
    /// All of it for any operands, since each result is also held in range by `exact_bound`.
    Bounded,
    /// The same bits as `Bounded` once the interpreter has run it. That needs no guards, bounds each
    /// result itself, and has Rust's quotients and roots.
    Interpreted,
}

/// Lowers the functions of an author, and those of the engine unless `engine` is `None`.
pub fn lower(module: &mut Module, engine: Option<Rigor>, authors: Rigor) {
    let functions = module.functions.iter_mut().map(|(_, function)| &mut function.expressions);
    for (_, expression) in
        functions.chain([&mut module.global_expressions]).flat_map(|it| it.iter_mut())
    {
        if let Expression::Literal(Literal::F32(x)) = expression
            && x.is_subnormal()
        {
            *x = 0.0;
        }
    }
    rewrite(module, |function| {
        let is_authors = is_authors(&function.name);
        Some(Lowering { rigor: if is_authors { authors } else { engine? }, is_authors })
    });
    // WGSL can't name what `modf` and `frexp` give, so those become structs like any other.
    let predeclared = &mut module.special_types.predeclared_types;
    predeclared.retain(|it, _| matches!(it, PredeclaredType::AtomicCompareExchangeWeakResult(_)));
}

#[derive(Clone, Copy)]
pub(super) struct Lowering {
    pub rigor: Rigor,
    /// Whether the operands may be anything at all. It is false within the library's functions.
    pub is_authors: bool,
}

impl Rules for Lowering {
    fn expression(&mut self, builder: &mut Builder, expression: Expression) -> Value {
        if let Some(cast) = cast_of(&expression, builder.module) {
            return self.cast(builder, cast);
        }
        match expression {
            Expression::Binary { op, left, right } => self.binary(builder, op, left, right),
            Expression::Math { fun, .. } => self.built_in(builder, fun, expression),
            Expression::Access { base, index } if self.is_authors => {
                access_in_bounds(builder, base, index)
            }
            _ => builder.add(expression),
        }
    }

    fn statement(&mut self, builder: &mut Builder, statement: Statement) {
        match statement {
            Statement::Store { pointer, value } if self.is_authors => {
                return store(builder, pointer, value);
            }
            Statement::Call { function, .. }
                if !self.is_authors && is_authors(&builder.module.functions[function].name) =>
            {
                reset_authors_variables(builder)
            }
            _ => {}
        }
        builder.push(statement);
    }

    /// Written out as a literal, it could make a constant expression that another compiler refuses.
    fn named_constant(&mut self, builder: &mut Builder, constant: Value) -> Value {
        if self.is_authors { self.guard(builder, constant) } else { constant }
    }
}

impl Lowering {
    pub fn with(self, rigor: Rigor) -> Self {
        Self { rigor, ..self }
    }

    pub fn unbounded(self) -> Self {
        if self.rigor == Rigor::Bounded { self.with(Rigor::Guarded) } else { self }
    }

    fn guard(&self, builder: &mut Builder, value: Value) -> Value {
        let scalar = builder.type_of(value).vector_size_and_scalar().map(|(_, scalar)| scalar.kind);
        let kind =
            scalar.filter(|&kind| kind != ScalarKind::Bool && self.rigor != Rigor::Interpreted);
        let Some(kind) = kind else { return value };
        let zero =
            builder.module.global_variables.fetch_if(|it| it.name.as_deref() == Some("guard_zero"));
        let zero = zero.expect("whatever is lowered sets `guard_zero` first");
        let pointer = builder.add(Expression::GlobalVariable(zero));
        let zero = builder.add(Expression::Load { pointer });
        let (bits, zeros) = (builder.bitcast(value, ScalarKind::Uint), builder.splat(zero, value));
        let same = builder.binary(Operator::InclusiveOr, bits, zeros);
        let guarded = builder.bitcast(same, kind);
        builder.name(guarded, "guarded")
    }

    fn bound(&self, builder: &mut Builder, value: Value) -> Value {
        self.with(Rigor::Native).replace(builder, "exact_bound", value)
    }

    fn replace(&self, builder: &mut Builder, name: &str, operand: Value) -> Value {
        self.apply(builder, find(name).expect("the library has it"), &[operand])
    }

    /// Follows an operation that rounds.
    fn rounded(&self, builder: &mut Builder, mut result: Value) -> Value {
        if self.rigor == Rigor::Bounded {
            result = self.bound(builder, result);
        }
        self.guard(builder, result)
    }

    /// The library's replacement for an operation, if it has one for these operands.
    fn replacement(&self, builder: &mut Builder, name: &str, operands: &[Value]) -> Option<Value> {
        let (kind, parts) =
            (builder.kind_of(operands[0])?, builder.type_of(operands[0]).components());
        let is_native = match self.rigor {
            Rigor::Interpreted => matches!(name, "Divide" | "Sqrt"),
            rigor => rigor == Rigor::Native,
        };
        let exact = [format!("exact_{name}"), format!("exact_{name}_{}", parts.unwrap_or(1))];
        let exact = exact.iter().filter(|_| !is_native).find_map(|name| find(name));
        let exact =
            exact.filter(|function| first_parameter_of(function).scalar_kind() == Some(kind));
        let portable = [format!("portable_{name}"), format!("portable_{name}_{}", name_of(kind))];
        let function =
            exact.or(portable.iter().filter(|_| self.is_authors).find_map(|name| find(name)))?;

        // A compiler would work out the first steps with a literal itself, and refuse if they overflow.
        let hidden = |&operand: &Value| match builder[operand] {
            Expression::Literal(Literal::F32(x)) if self.is_authors && x.abs() > 1e9 => {
                self.guard(builder, operand)
            }
            _ => operand,
        };
        let operands: Vec<_> = operands.iter().map(hidden).collect();
        let result = self.apply(builder, function, &operands);
        let is_float = builder.kind_of(result) == Some(ScalarKind::Float);
        Some(match self.rigor {
            Rigor::Bounded if is_float => self.rounded(builder, result),
            Rigor::Interpreted if is_float => self.bound(builder, result),
            _ => result,
        })
    }

    fn binary(&self, builder: &mut Builder, op: Operator, left: Value, right: Value) -> Value {
        let is_exact =
            builder.kind_of(left) == Some(ScalarKind::Float) && self.rigor != Rigor::Native;
        match op {
            Operator::Add | Operator::Subtract | Operator::Multiply if is_exact => {
                self.arithmetic(builder, op, left, right)
            }
            Operator::Divide | Operator::Modulo | Operator::ShiftLeft | Operator::ShiftRight => {
                let replaced = self.replacement(builder, &format!("{op:?}"), &[left, right]);
                replaced.unwrap_or_else(|| builder.binary(op, left, right))
            }
            _ => builder.binary(op, left, right),
        }
    }

    /// A sum, a difference or a product of floats, which may be matrices.
    fn arithmetic(&self, builder: &mut Builder, op: Operator, left: Value, right: Value) -> Value {
        let columns = [left, right].map(|value| match *builder.type_of(value) {
            TypeInner::Matrix { columns, .. } => Some(columns as u32),
            _ => None,
        });
        let is_linear = op == Operator::Multiply
            && [left, right].iter().all(|&value| builder.type_of(value).components().is_some());
        match columns {
            [None, None] => {
                let result = builder.binary(op, left, right);
                self.rounded(builder, result)
            }
            [Some(_), None] if is_linear => self.sum_of_products(builder, left, right),
            [_, Some(count)] if is_linear => builder.compose(count, |builder, index| {
                let column = builder.part(right, index);
                self.sum_of_products(builder, left, column)
            }),
            [Some(count), _] | [_, Some(count)] => builder.compose(count, |builder, index| {
                let [left, right] = [left, right].map(|value| builder.part(value, index));
                self.arithmetic(builder, op, left, right)
            }),
        }
    }

    /// The dot product of two vectors, or a matrix times a vector.
    fn sum_of_products(&self, builder: &mut Builder, left: Value, right: Value) -> Value {
        let mut sum = None;
        for index in 0..builder.size_of(right).map_or(0, |size| size as u32) {
            let [left, right] = [left, right].map(|value| builder.part(value, index));
            let product = self.binary(builder, Operator::Multiply, left, right);
            sum =
                Some(sum.map_or(product, |sum| self.binary(builder, Operator::Add, sum, product)));
        }
        sum.expect("it is a vector")
    }

    fn built_in(
        &self,
        builder: &mut Builder,
        function: MathFunction,
        mut call: Expression,
    ) -> Value {
        use MathFunction::*;
        let arguments: Vec<_> = operands(&mut call).into_iter().map(|it| *it).collect();
        let (name, is_exact) = (format!("{function:?}"), self.rigor != Rigor::Native);
        match function {
            Dot if is_exact => self.sum_of_products(builder, arguments[0], arguments[1]),
            Length | Distance if is_exact && builder.size_of(arguments[0]).is_none() => {
                let gap = |builder: &mut Builder, &to| {
                    self.binary(builder, Operator::Subtract, arguments[0], to)
                };
                let arg = arguments.get(1).map_or(arguments[0], |to| gap(builder, to));
                builder.add(Expression::Math { fun: Abs, arg, arg1: None, arg2: None, arg3: None })
            }
            // Compilers turn `x - floor(x)` into an instruction that never gives 1.
            Floor | Ceil | Round | Trunc if is_exact => {
                let whole = builder.add(call);
                self.guard(builder, whole)
            }
            Modf | Frexp if self.is_authors => {
                let (size, scalar) = (builder.size_of(arguments[0]), naga::Scalar::F32);
                let (result, second) = match function {
                    Modf => (PredeclaredType::ModfResult { size, scalar }, "whole"),
                    _ => (PredeclaredType::FrexpResult { size, scalar }, "exp"),
                };
                let member =
                    |member| self.replacement(builder, &format!("{name}_{member}"), &arguments);
                let components = ["fract", second].into_iter().filter_map(member).collect();
                let ty = builder.module.special_types.predeclared_types[&result];
                builder.add(Expression::Compose { ty, components })
            }
            _ => self.replacement(builder, &name, &arguments).unwrap_or_else(|| builder.add(call)),
        }
    }

    pub fn cast(&self, builder: &mut Builder, mut cast: Cast) -> Value {
        use ScalarKind::*;
        let from = builder.kind_of(cast.operand).expect("only numbers are cast");
        let is_bounded =
            self.is_authors && matches!(self.rigor, Rigor::Bounded | Rigor::Interpreted);
        match (from, cast.to, cast.keeps_bits) {
            _ if from == cast.to => return cast.operand,
            (Uint, Float, false) if matches!(self.rigor, Rigor::Guarded | Rigor::Bounded) => {
                return self.replace(builder, "exact_from_unsigned", cast.operand);
            }
            (Float, Sint | Uint, false) if self.is_authors => {
                return self.replace(
                    builder,
                    &format!("portable_to_{}", name_of(cast.to)),
                    cast.operand,
                );
            }
            (_, Float, true) if is_bounded => {
                let bits = builder.bitcast(cast.operand, Uint);
                let finite = self.replace(builder, "exact_from_bits", bits);
                return self.bound(builder, finite);
            }
            (Float, _, true) if is_bounded => cast.operand = self.bound(builder, cast.operand),
            _ => {}
        }
        builder.cast(cast)
    }
}

fn name_of(kind: ScalarKind) -> &'static str {
    match kind {
        ScalarKind::Sint => "i32",
        ScalarKind::Uint => "u32",
        _ => "f32",
    }
}
