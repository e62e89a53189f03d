//! The errors in constant operands that WGSL forbids and naga may let through. A browser would
//! refuse the shader, and with it the host's whole frame.

use naga::{BinaryOperator, Expression, Function, Handle, Literal, MathFunction, Module, Span};

/// Returns the first such error, with its place.
pub fn find_constant_error(module: &Module) -> Option<(Span, &'static str)> {
    module.functions.iter().find_map(|(_, function)| {
        let mut expressions = function.expressions.iter();
        expressions.find_map(|(handle, expression)| {
            let error = Operands { module, function }.error_in(expression)?;
            Some((function.expressions.get_span(handle), error))
        })
    })
}

struct Operands<'a> {
    module: &'a Module,
    function: &'a Function,
}

impl Operands<'_> {
    fn error_in(&self, expression: &Expression) -> Option<&'static str> {
        use BinaryOperator::{Divide, Modulo, ShiftLeft, ShiftRight};
        use MathFunction::*;
        let any = |operands: [_; 2], is_wrong: fn(f64, f64) -> bool, error| {
            let [a, b] =
                operands.map(|it: Option<_>| it.map(|it| self.numbers(it)).unwrap_or_default());
            let mut pairs = a.into_iter().zip(b).map(|(a, b)| (number_of(a), number_of(b)));
            pairs.any(|(a, b)| is_wrong(a, b)).then_some(error)
        };
        let beyond_word = "the bits must lie within 32";
        match *expression {
            Expression::Math { fun, arg, arg1, arg2, arg3 } => match fun {
                Clamp => any(
                    [arg1, arg2],
                    |low, high| low > high,
                    "`clamp` has its low end above its high end",
                ),
                SmoothStep => {
                    let is_wrong = |low: f64, high: f64| !((high - low) as f32).is_normal();
                    any(
                        [Some(arg), arg1],
                        is_wrong,
                        "`smoothstep` has equal ends, or ends too far apart for a float",
                    )
                }
                ExtractBits => {
                    any([arg1, arg2], |offset, count| offset + count > 32.0, beyond_word)
                }
                InsertBits => any([arg2, arg3], |offset, count| offset + count > 32.0, beyond_word),
                Ldexp => any(
                    [arg1; 2],
                    |exponent, _| exponent > 128.0,
                    "`ldexp` has an exponent above 128",
                ),
                _ => None,
            },
            Expression::Binary { op: ShiftLeft | ShiftRight, right, .. } => {
                any([Some(right); 2], |places, _| places >= 32.0, "a shift must be by less than 32")
            }
            Expression::Binary { op: Divide | Modulo, right, .. } => {
                let is_zero = |it: &Literal| matches!(it, Literal::I32(0) | Literal::U32(0));
                self.numbers(right).iter().any(is_zero).then_some("an integer is divided by 0")
            }
            _ => None,
        }
    }

    /// The components of a constant, or none. The value of a `let` doesn't count as one.
    fn numbers(&self, operand: Handle<Expression>) -> Vec<Literal> {
        self.numbers_in(&self.function.expressions, operand).unwrap_or_default()
    }

    fn numbers_in(
        &self,
        arena: &naga::Arena<Expression>,
        operand: Handle<Expression>,
    ) -> Option<Vec<Literal>> {
        let module = self.module;
        if std::ptr::eq(arena, &self.function.expressions)
            && self.function.named_expressions.contains_key(&operand)
        {
            return None;
        }
        Some(match arena[operand] {
            Expression::Literal(number) => vec![number],
            Expression::Constant(named) => {
                self.numbers_in(&module.global_expressions, module.constants[named].init)?
            }
            Expression::ZeroValue(ty) => vec![Literal::zero(module.types[ty].inner.scalar()?)?; 4],
            Expression::Splat { size, value } => {
                self.numbers_in(arena, value)?.repeat(size as usize)
            }
            Expression::Compose { ref components, .. } => {
                let parts: Option<Vec<_>> =
                    components.iter().map(|&it| self.numbers_in(arena, it)).collect();
                parts?.concat()
            }
            _ => return None,
        })
    }
}

fn number_of(literal: Literal) -> f64 {
    match literal {
        Literal::F32(number) => number.into(),
        Literal::I32(number) => number.into(),
        Literal::U32(number) => number.into(),
        _ => f64::NAN,
    }
}
