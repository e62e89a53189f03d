//! A rewrite that takes every liberty with arithmetic that a GPU's compiler may.

use naga::{BinaryOperator as Operator, Expression, Literal, MathFunction, ScalarKind};

use crate::wgsl::builder::{Builder, Value};
use crate::wgsl::casts::cast_of;
use crate::wgsl::rewrite::{Rules, rewrite};

#[derive(Clone, Copy)]
pub struct Hostile {
    pub fuses: bool,
    pub regroups: bool,
    pub approximates: bool,
    /// It takes the guards away first.
    pub knows_zero: bool,
}

impl Hostile {
    pub const ALL: Self =
        Self { fuses: true, regroups: true, approximates: true, knows_zero: false };
    pub const NONE: Self =
        Self { fuses: false, regroups: false, approximates: false, knows_zero: false };

    /// Rewrites the kernels that particles depend on.
    pub fn apply(self, module: &mut naga::Module) {
        let is_meant = |entry: &naga::EntryPoint| {
            ["emit", "spawn", "simulate", "inspect"].contains(&&entry.name[..])
        };
        if module.entry_points.iter().any(is_meant) {
            rewrite(module, |_| Some(self));
        }
    }
}

impl Rules for Hostile {
    fn expression(&mut self, builder: &mut Builder, expression: Expression) -> Value {
        // A bitcast and back hides nothing.
        if let Some(outer) = cast_of(&expression, builder.module).filter(|it| it.keeps_bits)
            && let Some(inner) =
                cast_of(&builder[outer.operand], builder.module).filter(|it| it.keeps_bits)
        {
            return builder.bitcast(inner.operand, outer.to);
        }
        let is_float = |value| {
            let scalar = builder.type_of(value).vector_size_and_scalar();
            scalar.is_some_and(|(_, scalar)| scalar.kind == ScalarKind::Float)
        };
        match expression {
            Expression::Binary { op: Operator::InclusiveOr, left, right }
                if self.knows_zero && is_zero(builder, right) =>
            {
                left
            }
            Expression::Binary { op, left, right } if is_float(left) && is_float(right) => {
                self.arithmetic(builder, op, left, right)
            }
            Expression::Math { fun: MathFunction::Sqrt | MathFunction::InverseSqrt, .. } => {
                let root = builder.add(expression);
                self.approximate(builder, root)
            }
            _ => builder.add(expression),
        }
    }
}

impl Hostile {
    fn arithmetic(self, builder: &mut Builder, op: Operator, left: Value, right: Value) -> Value {
        let parts_of = |value, wanted| match builder[value] {
            Expression::Binary { op, left, right } if op == wanted => Some([left, right]),
            _ => None,
        };
        let [left_product, right_product] =
            [left, right].map(|it| parts_of(it, Operator::Multiply));
        match (
            op,
            left_product.map(|it| (it, right)).or(right_product.map(|it| (it, left))),
            parts_of(left, op),
        ) {
            (Operator::Add, Some((factors, term)), _) if self.fuses => {
                fused(builder, factors, term)
            }
            (Operator::Add | Operator::Multiply, _, Some([a, b])) if self.regroups => {
                let inner = builder.binary(op, b, right);
                builder.binary(op, a, inner)
            }
            (Operator::Divide, ..) => {
                let quotient = builder.binary(op, left, right);
                self.approximate(builder, quotient)
            }
            _ => builder.binary(op, left, right),
        }
    }

    /// Puts a result up to four last places off.
    fn approximate(self, builder: &mut Builder, exact: Value) -> Value {
        let factor = if self.approximates { 1.0 - 2.0 * f32::EPSILON } else { 1.0 };
        let factor = builder.add(Expression::Literal(Literal::F32(factor)));
        builder.binary(Operator::Multiply, exact, factor)
    }
}

fn is_zero(builder: &Builder, value: Value) -> bool {
    match builder[value] {
        Expression::Splat { value, .. } | Expression::Load { pointer: value } => {
            is_zero(builder, value)
        }
        Expression::GlobalVariable(it) => {
            builder.module.global_variables[it].name.as_deref() == Some("guard_zero")
        }
        _ => false,
    }
}

/// Adds a product without rounding it first: halves of twelve bits have exact products.
fn fused(builder: &mut Builder, factors: [Value; 2], term: Value) -> Value {
    let [[a, a_rest], [b, b_rest]] = factors.map(|whole| {
        let (bits, mask) =
            (builder.bitcast(whole, ScalarKind::Uint), builder.unsigned(0xffff_f000));
        let mask = builder.splat(mask, bits);
        let high = builder.binary(Operator::And, bits, mask);
        let high = builder.bitcast(high, ScalarKind::Float);
        [high, builder.binary(Operator::Subtract, whole, high)]
    });
    [(a, b), (a, b_rest), (a_rest, b), (a_rest, b_rest)].into_iter().fold(term, |sum, (a, b)| {
        let product = builder.binary(Operator::Multiply, a, b);
        builder.binary(Operator::Add, sum, product)
    })
}
