//! Cuts a linked shader down to one variant, so that the driver sees only code that can run.

#[cfg(test)]
mod tests;

use std::collections::HashMap;
use std::mem::take;

use naga::{Block, Expression, Function, Handle, Literal, Statement, UnaryOperator};

use crate::shared::Variant;
use crate::wgsl::is_authors;

/// Keeps these entry points and what they reach with the variant's switches, and numbers the
/// bindings that are left.
pub(super) fn specialize(whole: &naga::Module, entries: &[&str], variant: Variant) -> naga::Module {
    specialize_after(0, whole, entries, variant)
}

/// The same for a shader whose bindings come after so many groups of the host's, if it is left with any of those.
pub(super) fn specialize_after(
    host_groups: u32,
    whole: &naga::Module,
    entries: &[&str],
    variant: Variant,
) -> naga::Module {
    let mut module = whole.clone();
    module.entry_points.retain(|entry| entries.contains(&&entry.name[..]));
    let switches = module.overrides.iter().map(|(_, switch)| variant.switch(switch.name.as_ref()?));
    let switches: Vec<_> = switches.collect();

    // A function comes after all that it calls, so their results are known by then.
    let mut results = Vec::new();
    let entries = module.entry_points.iter_mut().map(|entry| &mut entry.function);
    for function in module.functions.iter_mut().map(|(_, function)| function).chain(entries) {
        let result = if is_authors(&function.name) {
            None
        } else {
            fold_switches(function, &switches, &results)
        };
        results.push(result);
    }
    naga::compact::compact(&mut module, naga::compact::KeepUnused::No);

    // Only the bindings of a host's `Shading` have numbers of their own.
    let is_hosted = module.global_variables.iter().any(|(_, variable)| variable.binding.is_some());
    let group = if is_hosted { host_groups } else { 0 };
    let variables =
        module.global_variables.iter_mut().map(|(_, it)| it).filter(|it| it.binding.is_none());
    let is_bound =
        |space| !matches!(space, naga::AddressSpace::Private | naga::AddressSpace::WorkGroup);
    for (variable, binding) in variables.filter(|variable| is_bound(variable.space)).zip(0..) {
        variable.binding = Some(naga::ResourceBinding { group, binding });
    }
    module
}

/// Removes the branches that the switches decide. Returns the function's result if they decide that.
fn fold_switches(
    function: &mut Function,
    switches: &[Option<bool>],
    results: &[Option<bool>],
) -> Option<bool> {
    for (_, expression) in function.expressions.iter_mut() {
        if let Expression::Override(switch) = *expression
            && let Some(is_on) = switches[switch.index()]
        {
            *expression = Expression::Literal(Literal::Bool(is_on));
        }
    }
    // A name would keep an unused expression alive.
    function.named_expressions.clear();
    let body = take(&mut function.body);
    let mut folder = Folder { function, results, stored: HashMap::new(), returned: None };
    let (body, returned) = (folder.fold(body), folder.returned.flatten());
    function.body = body;
    returned
}

struct Folder<'a> {
    function: &'a Function,
    /// For each earlier function, the value that it always returns.
    results: &'a [Option<bool>],
    /// The value of all stores so far to each of the temporaries that naga makes for `&&` and `||`.
    stored: HashMap<Handle<naga::LocalVariable>, Option<bool>>,
    /// The value of all returns so far.
    returned: Option<Option<bool>>,
}

impl Folder<'_> {
    fn value_of(&self, expression: Handle<Expression>) -> Option<bool> {
        match self.function.expressions[expression] {
            Expression::Literal(Literal::Bool(value)) => Some(value),
            Expression::CallResult(function) => self.results[function.index()],
            Expression::Load { pointer } => *self.stored.get(&self.temporary(pointer)?)?,
            Expression::Unary { op: UnaryOperator::LogicalNot, expr } => {
                Some(!self.value_of(expr)?)
            }
            _ => None,
        }
    }

    fn temporary(&self, pointer: Handle<Expression>) -> Option<Handle<naga::LocalVariable>> {
        let Expression::LocalVariable(local) = self.function.expressions[pointer] else {
            return None;
        };
        self.function.local_variables[local].name.is_none().then_some(local)
    }

    fn fold(&mut self, block: Block) -> Block {
        let mut kept = Block::new();
        let agreed = |so_far: Option<Option<bool>>, value| {
            so_far.map_or(value, |it| it.filter(|_| it == value))
        };
        for (mut statement, span) in block.span_into_iter() {
            let mut inner = Vec::new();
            match &mut statement {
                Statement::If { condition, accept, reject } => match self.value_of(*condition) {
                    Some(holds) => {
                        kept.append(&mut self.fold(take(if holds { accept } else { reject })));
                        if kept.last().is_some_and(Statement::is_terminator) {
                            break;
                        }
                        continue;
                    }
                    None => inner.extend([accept, reject]),
                },
                Statement::Block(block) => inner.push(block),
                Statement::Loop { body, continuing, .. } => inner.extend([body, continuing]),
                Statement::Switch { cases, .. } => {
                    inner.extend(cases.iter_mut().map(|case| &mut case.body))
                }
                Statement::Store { pointer, value } => {
                    if let Some(local) = self.temporary(*pointer) {
                        let value = agreed(self.stored.get(&local).copied(), self.value_of(*value));
                        self.stored.insert(local, value);
                    }
                }
                Statement::Return { value } => {
                    let value = value.and_then(|it| self.value_of(it));
                    self.returned = Some(agreed(self.returned, value));
                }
                _ => {}
            }
            inner.into_iter().for_each(|block| *block = self.fold(take(block)));
            kept.push(statement, span);
        }
        kept
    }
}
