//! What keeps an author's WGSL from hanging the compiler or the GPU.

use std::collections::HashSet;

use naga::valid::ModuleInfo;
use naga::{Block, Expression, Statement, TypeInner};

use super::tokens::{declared, offset_of, tokens};
use crate::effect::limits::{MAX_CODE_BYTES, MAX_CODE_DEPTH, MAX_DECLARATIONS, MAX_INLINED_SIZE};

/// Checks what must be known before the code is parsed.
pub fn check_size(code: &str) -> Result<(), String> {
    if declared(code).len() > MAX_DECLARATIONS {
        Err(format!("it may declare at most {MAX_DECLARATIONS} names outside its functions"))
    } else if depth_of(&mut tokens(code), MAX_CODE_DEPTH) > MAX_CODE_DEPTH {
        Err(format!("operators, brackets and `else`s may be at most {MAX_CODE_DEPTH} deep"))
    } else {
        Ok(())
    }
}

/// An upper bound on the depth of the syntax tree up to the next unmatched bracket. Counting stops
/// once it exceeds `limit`. Each operator and each `else` of a chain is a level.
fn depth_of<'a>(tokens: &mut impl Iterator<Item = &'a str>, limit: usize) -> usize {
    let (mut deepest, mut chain, mut inner, mut previous) = (0, 0, 0, "");
    while let Some(token) = tokens.next().filter(|token| !matches!(*token, ")" | "]" | "}")) {
        if matches!(token, "," | ";") || (previous == "{" && token != "else") {
            (chain, inner) = (0, 0);
        }
        match token {
            "(" | "[" | "{" if limit == 0 => return 1,
            "(" | "[" | "{" => {
                chain += usize::from(token == "[");
                inner = inner.max(1 + depth_of(tokens, limit - 1));
            }
            _ => chain += usize::from(token == "else" || "+-*/%&|^!~<>.".contains(token)),
        }
        (deepest, previous) = (deepest.max(chain + inner), token);
        if deepest > limit {
            break;
        }
    }
    deepest
}

/// Checks the memory that an invocation takes, and the code's size once its calls are inlined.
pub fn check_cost(module: &naga::Module, info: &ModuleInfo) -> Result<(), String> {
    // Any other small value stays in registers.
    let bytes_of = |ty: &TypeInner| {
        let bytes = u64::from(ty.size(module.to_ctx()));
        if bytes > 256 || matches!(ty, TypeInner::Array { .. }) { bytes } else { 0 }
    };
    // Each function's size and memory, with what it calls. It comes after all of those.
    let mut costs: Vec<[u64; 2]> = Vec::new();
    for (handle, function) in module.functions.iter() {
        let mut callees = Vec::new();
        let weights = function.expressions.iter().map(|(at, expression)| {
            weight_of(
                expression,
                info[handle][at].ty.inner_with(&module.types).size(module.to_ctx()),
            )
        });
        let size = list_calls(&function.body, &mut callees) + weights.sum::<u64>();
        // A constant or a `let` that is indexed by a variable is copied to local memory.
        let indexed = function.expressions.iter().filter_map(|(_, expression)| match *expression {
            Expression::Access { base, .. } => Some(base),
            _ => None,
        });
        let indexed = indexed.collect::<HashSet<_>>().into_iter();
        let values = indexed.map(|base| info[handle][base].ty.inner_with(&module.types));
        let locals = function.local_variables.iter().map(|(_, it)| &module.types[it.ty].inner);
        let own = [size, locals.chain(values).map(bytes_of).sum()];
        let add = |sum: [u64; 2], &callee: &usize| {
            [0, 1].map(|i| sum[i].saturating_add(costs[callee][i]))
        };
        costs.push(callees.iter().fold(own, add));
    }
    let privates =
        module.global_variables.iter().map(|(_, it)| bytes_of(&module.types[it.ty].inner));
    let of_calls = costs.iter().map(|&[_, bytes]| bytes).max().unwrap_or(0);
    let values = module.types.iter().map(|(_, ty)| bytes_of(&ty.inner));
    let bytes = values.fold(of_calls.saturating_add(privates.sum()), u64::max);
    if bytes > MAX_CODE_BYTES {
        return Err(format!(
            "it needs {bytes} bytes of local memory, and may have {MAX_CODE_BYTES}"
        ));
    }
    if costs.iter().any(|&[size, _]| size > MAX_INLINED_SIZE) {
        return Err(format!(
            "with its calls written out, it may have at most {MAX_INLINED_SIZE} operations"
        ));
    }
    Ok(())
}

/// How many operations an expression comes to in exact arithmetic, given the size of its result.
fn weight_of(expression: &Expression, bytes: u32) -> u64 {
    use naga::BinaryOperator::{Divide, Modulo};
    use naga::MathFunction::*;
    let components = u64::from(bytes).div_ceil(4);
    match expression {
        Expression::Math { fun: Abs | Min | Max | Clamp | Saturate | Sign | Step, .. } => {
            components
        }
        Expression::Math {
            fun: Floor | Ceil | Round | Trunc | Fract | Mix | Fma | Dot | Cross,
            ..
        } => 4 * components,
        Expression::Math { .. } | Expression::Binary { op: Divide | Modulo, .. } => 32 * components,
        Expression::Binary { .. } => 2 * components,
        _ => components.div_ceil(16),
    }
}

/// Adds the index of the function that each call is to, and returns the number of statements.
fn list_calls(block: &Block, callees: &mut Vec<usize>) -> u64 {
    let mut count = block.len() as u64;
    for statement in block {
        let mut inner = Vec::new();
        match statement {
            Statement::Call { function, .. } => callees.push(function.index()),
            Statement::Block(block) => inner.push(block),
            Statement::If { accept, reject, .. } => inner.extend([accept, reject]),
            Statement::Loop { body, continuing, .. } => inner.extend([body, continuing]),
            Statement::Switch { cases, .. } => inner.extend(cases.iter().map(|case| &case.body)),
            _ => {}
        }
        count += inner.into_iter().map(|block| list_calls(block, callees)).sum::<u64>();
    }
    count
}

pub fn has_loops(code: &str) -> bool {
    tokens(code).any(is_loop)
}

fn is_loop(token: &str) -> bool {
    matches!(token, "for" | "while" | "loop")
}

/// Has each loop of valid code end once the rounds of `common/custom/budget.wesl` are spent.
pub fn with_budget(code: &str) -> String {
    let (mut guarded, mut copied, mut line, mut is_due) = (String::new(), 0, 1, false);
    for token in tokens(code) {
        // A loop's head has no braces, so the next one opens its body.
        if is_loop(token) || (is_due && token == "{") {
            let end = offset_of(token, code) + token.len();
            guarded += &code[copied..end];
            if is_due {
                guarded += &format!("if motes_is_spent({line}u) {{ break; }}");
            }
            line += code[copied..end].matches('\n').count();
            (copied, is_due) = (end, !is_due);
        }
    }
    guarded + &code[copied..]
}
