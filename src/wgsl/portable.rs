//! Making an author's indices and variables mean the same to every back end.

use naga::{BinaryOperator, Expression, MathFunction, ScalarKind, Span, Statement, TypeInner};

use super::builder::{Builder, Value};
use super::is_authors;

/// An index beyond either end gives the last element. WGSL allows any.
pub fn access_in_bounds(builder: &mut Builder, base: Value, index: Value) -> Value {
    let length = builder.pointee_of(base).components().expect("an author's arrays have a size");
    let (arg, arg1) =
        (builder.bitcast(index, ScalarKind::Uint), Some(builder.unsigned(length - 1)));
    let index =
        builder.add(Expression::Math { fun: MathFunction::Min, arg, arg1, arg2: None, arg3: None });
    builder.add(Expression::Access { base, index })
}

/// Stores a whole vector or matrix where a part of it is picked by a variable, which Direct3D's FXC
/// refuses.
pub fn store(builder: &mut Builder, pointer: Value, value: Value) {
    let (base, index) = match builder[pointer] {
        _ if !is_picked(builder, pointer) => {
            return builder.push(Statement::Store { pointer, value });
        }
        Expression::Access { base, index } => (base, index),
        Expression::AccessIndex { base, index } => (base, builder.unsigned(index)),
        _ => unreachable!("only a part can be picked"),
    };
    let old = builder.add(Expression::Load { pointer: base });
    let count = builder.type_of(old).components().unwrap_or(1);
    let whole = builder.compose(count, |builder, place| {
        let (reject, place) = (builder.part(old, place), builder.unsigned(place));
        let condition = builder.binary(BinaryOperator::Equal, index, place);
        builder.add(Expression::Select { condition, accept: value, reject })
    });
    store(builder, base, whole);
}

/// Whether a pointer leads into a vector or a matrix by a variable index.
fn is_picked(builder: &Builder, pointer: Value) -> bool {
    let is_small = |base| {
        matches!(builder.pointee_of(base), TypeInner::Vector { .. } | TypeInner::Matrix { .. })
    };
    match builder[pointer] {
        Expression::Access { base, .. } => is_small(base),
        Expression::AccessIndex { base, .. } => is_picked(builder, base),
        _ => false,
    }
}

/// Each call of a hook starts afresh, however many calls one invocation makes.
pub fn reset_authors_variables(builder: &mut Builder) {
    let variables = builder.module.global_variables.iter().filter(|(_, it)| is_authors(&it.name));
    for (variable, ty, init) in
        variables.map(|(handle, it)| (handle, it.ty, it.init)).collect::<Vec<_>>()
    {
        let first = init.map_or(Expression::ZeroValue(ty), |init| {
            let constant = naga::Constant { name: Some("initial".into()), ty, init };
            Expression::Constant(builder.module.constants.append(constant, Span::UNDEFINED))
        });
        let [pointer, value] =
            [Expression::GlobalVariable(variable), first].map(|it| builder.add(it));
        builder.push(Statement::Store { pointer, value });
    }
}
