//! Bounds on what an expression can give, by interval arithmetic on naga's IR.
//!
//! The scene needs the longest lifetime to give pages back, and the greatest speeds and sizes to know
//! what a view can see. Bounds may be loose, and say nothing of an author's own functions.

use std::collections::HashMap;

use naga::{
    BinaryOperator, Expression, Function, Literal, MathFunction, Module, ScalarKind, UnaryOperator,
};

use crate::wgsl::casts::{Cast, cast_of};

/// The least and the greatest value of each component. A single pair stands for all.
pub type Interval = Vec<[f64; 2]>;
/// By the names that the code has for them.
pub type Known = HashMap<String, Interval>;

/// This is beyond any float of 32 bits.
pub const UNKNOWN: [f64; 2] = [-1e39, 1e39];

pub fn component(interval: &Interval, index: usize) -> [f64; 2] {
    interval[index.min(interval.len() - 1)]
}

pub fn hull(all: impl IntoIterator<Item = [f64; 2]>) -> [f64; 2] {
    all.into_iter().reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])]).unwrap_or(UNKNOWN)
}

pub fn length_of(interval: &Interval, components: usize) -> f64 {
    let longest = |index| component(interval, index).map(f64::abs).into_iter().fold(0.0, f64::max);
    (0..components).map(longest).fold(0.0, f64::hypot)
}

/// For a function that only rises or only falls with each of its arguments, the ends are at corners.
fn at_corners<const N: usize>(
    arguments: [&Interval; N],
    function: impl Fn([f64; N]) -> f64,
) -> Interval {
    let of_component = |index| {
        hull((0..1usize << N).map(|corner| {
            match function(std::array::from_fn(|n| component(arguments[n], index)[corner >> n & 1]))
            {
                y if y.is_nan() => UNKNOWN,
                y => [y.clamp(UNKNOWN[0], UNKNOWN[1]); 2],
            }
        }))
    };
    (0..arguments.iter().map(|it| it.len()).max().unwrap_or(1)).map(of_component).collect()
}

/// The bounds on the one value that `function` has a name for.
pub fn of_probe(module: &Module, function: &Function, known: &Known) -> Interval {
    let globals = of_arena(module, &module.global_expressions, &[], known);
    let all = of_arena(module, &function.expressions, &globals, known);
    function
        .named_expressions
        .keys()
        .next()
        .map_or(vec![UNKNOWN], |value| all[value.index()].clone())
}

/// Operands come before their uses, so one pass does it.
fn of_arena(
    module: &Module,
    arena: &naga::Arena<Expression>,
    globals: &[Interval],
    known: &Known,
) -> Vec<Interval> {
    let mut all: Vec<Interval> = Vec::new();
    for (_, expression) in arena.iter() {
        let of = |operand: naga::Handle<Expression>| &all[operand.index()];
        let named = |name: &Option<String>| known.get(name.as_ref()?).cloned();
        let interval = match *expression {
            Expression::Literal(Literal::F32(x)) => Some(vec![[x.into(); 2]]),
            Expression::Literal(Literal::I32(x)) => Some(vec![[x.into(); 2]]),
            Expression::Literal(Literal::U32(x)) => Some(vec![[x.into(); 2]]),
            Expression::ZeroValue(_) => Some(vec![[0.0; 2]]),
            Expression::Constant(it) => globals.get(module.constants[it].init.index()).cloned(),
            Expression::GlobalVariable(it) => named(&module.global_variables[it].name),
            Expression::CallResult(it) => named(&module.functions[it].name),
            Expression::Load { pointer: value } | Expression::Splat { value, .. } => {
                Some(of(value).clone())
            }

            Expression::Compose { ty, ref components } => match module.types[ty].inner {
                naga::TypeInner::Vector { size, .. } if size as usize == components.len() => {
                    Some(components.iter().map(|&it| of(it)[0]).collect())
                }
                _ => Some(vec![hull(components.iter().flat_map(|&it| of(it).clone()))]),
            },
            Expression::AccessIndex { base, index } => {
                Some(vec![component(of(base), index as usize)])
            }
            Expression::Access { base, .. } => Some(vec![hull(of(base).clone())]),
            Expression::Swizzle { size, vector, pattern } => Some(
                pattern[..size as usize]
                    .iter()
                    .map(|&it| component(of(vector), it as usize))
                    .collect(),
            ),
            Expression::Select { accept, reject, .. } => {
                Some(at_corners([of(accept), of(reject), &vec![[0.0, 1.0]]], |[a, b, pick]| {
                    if pick == 0.0 { a } else { b }
                }))
            }
            Expression::Unary { op: UnaryOperator::Negate, expr } => {
                Some(at_corners([of(expr)], |[x]| -x))
            }
            Expression::Binary { op, left, right } => {
                let has_matrix = module
                    .types
                    .iter()
                    .any(|(_, it)| matches!(it.inner, naga::TypeInner::Matrix { .. }));
                of_operator(op, [of(left), of(right)]).filter(|_| !has_matrix)
            }
            Expression::Math { fun, arg, arg1, arg2, .. } => {
                of_built_in(fun, [Some(arg), arg1, arg2].map(|it| of(it.unwrap_or(arg))))
            }
            _ => match cast_of(expression, module) {
                Some(Cast { operand, to: ScalarKind::Float, keeps_bits: false }) => {
                    Some(of(operand).clone())
                }
                _ => None,
            },
        };
        all.push(interval.unwrap_or(vec![UNKNOWN]));
    }
    all
}

fn of_operator(operator: BinaryOperator, operands: [&Interval; 2]) -> Option<Interval> {
    use BinaryOperator::*;
    Some(match operator {
        Add => at_corners(operands, |[a, b]| a + b),
        Subtract => at_corners(operands, |[a, b]| a - b),
        Multiply => at_corners(operands, |[a, b]| a * b),
        Divide if operands[1].iter().all(|ends| ends[0] * ends[1] > 0.0) => {
            at_corners(operands, |[a, b]| a / b)
        }
        Equal | NotEqual | Less | LessEqual | Greater | GreaterEqual => vec![[0.0, 1.0]],
        _ => return None,
    })
}

fn of_built_in(function: MathFunction, [a, b, c]: [&Interval; 3]) -> Option<Interval> {
    use MathFunction::*;
    Some(match function {
        Abs => a.iter().map(|&[low, high]| [low.max(-high).max(0.0), high.max(-low)]).collect(),
        Min => at_corners([a, b], |[a, b]| a.min(b)),
        Max => at_corners([a, b], |[a, b]| a.max(b)),
        Clamp => at_corners([a, b, c], |[x, low, high]| x.max(low).min(high)),
        Saturate => at_corners([a], |[x]| x.clamp(0.0, 1.0)),
        Mix => at_corners([a, b, c], |[a, b, t]| a * (1.0 - t) + b * t),
        Sqrt => at_corners([a], |[x]| x.max(0.0).sqrt()),
        Exp => at_corners([a], |[x]| x.exp()),
        Exp2 => at_corners([a], |[x]| x.exp2()),
        Pow if a.iter().all(|ends| ends[0] >= 0.0) => {
            at_corners([a, b], |[x, power]| x.powf(power))
        }
        Floor | Ceil | Round | Trunc => {
            a.iter().map(|ends| [ends[0].floor(), ends[1].ceil()]).collect()
        }
        Length => vec![[0.0, length_of(a, if a.len() == 1 { 4 } else { a.len() })]],
        Fract | Step | SmoothStep => vec![[0.0, 1.0]],
        Sin | Cos | Tanh | Sign | Normalize => vec![[-1.0, 1.0]],
        _ => return None,
    })
}
