//! Rebuilds a module's functions, with some expressions and statements replaced.
//!
//! naga wants each expression after its operands, so none can be put in where it is needed.

use std::mem::take;

use naga::{AtomicFunction, Block, Expression, Function, ImageQuery, Module, Statement};

use super::builder::{Builder, Value};

/// What a pass does with each thing that it meets. The operands are those of the new function.
pub trait Rules {
    fn expression(&mut self, builder: &mut Builder, expression: Expression) -> Value;

    fn statement(&mut self, builder: &mut Builder, statement: Statement) {
        builder.push(statement);
    }

    /// Called for each use of a `let` whose value is a constant, which naga keeps no other trace of.
    fn named_constant(&mut self, _: &mut Builder, constant: Value) -> Value {
        constant
    }
}

/// Rewrites each function and entry point for which there are rules.
pub fn rewrite<R: Rules>(module: &mut Module, rules_for: impl Fn(&Function) -> Option<R>) {
    let rewritten = |module: &mut Module, old: Function| {
        let Some(rules) = rules_for(&old) else { return old };
        let mut builder = Builder::like(module, &old);
        let mut copier = Copier { old: &old, rules, values: vec![None; old.expressions.len()] };
        for (local, variable) in old.local_variables.iter() {
            let init = variable.init.map(|init| copier.constant(&mut builder, init));
            builder.function.local_variables[local].init = init;
        }
        copier.block(&mut builder, &old.body);
        builder.function
    };
    for handle in module.functions.iter().map(|(handle, _)| handle).collect::<Vec<_>>() {
        let old = take(&mut module.functions[handle]);
        module.functions[handle] = rewritten(module, old);
    }
    for index in 0..module.entry_points.len() {
        let old = take(&mut module.entry_points[index].function);
        module.entry_points[index].function = rewritten(module, old);
    }
}

struct Copier<'a, R> {
    old: &'a Function,
    rules: R,
    /// What has become of each old expression that a statement has evaluated.
    values: Vec<Option<Value>>,
}

impl<R: Rules> Copier<'_, R> {
    fn constant(&mut self, builder: &mut Builder, old: Value) -> Value {
        let mut expression = self.old.expressions[old].clone();
        operands(&mut expression).into_iter().for_each(|it| *it = self.constant(builder, *it));
        builder.append(expression)
    }

    fn value(&mut self, builder: &mut Builder, old: Value) -> Value {
        if let Some(value) = self.values[old.index()] {
            return value;
        }
        let mut expression = self.old.expressions[old].clone();
        let is_constant = matches!(
            expression,
            Expression::Literal(_) | Expression::Constant(_) | Expression::ZeroValue(_)
        );
        operands(&mut expression).into_iter().for_each(|it| *it = self.value(builder, *it));
        let value = builder.add(expression);
        match is_constant && self.old.named_expressions.contains_key(&old) {
            true => self.rules.named_constant(builder, value),
            false => value,
        }
    }

    fn evaluate(&mut self, builder: &mut Builder, old: Value) {
        let mut expression = self.old.expressions[old].clone();
        operands(&mut expression).into_iter().for_each(|it| *it = self.value(builder, *it));
        let value = self.rules.expression(builder, expression);
        if let Some(name) = self.old.named_expressions.get(&old) {
            builder.name(value, name);
        }
        self.values[old.index()] = Some(value);
    }

    fn result(&mut self, builder: &mut Builder, result: &mut Option<Value>) {
        if let Some(result) = result {
            let value = builder.append(self.old.expressions[*result].clone());
            self.values[std::mem::replace(result, value).index()] = Some(value);
        }
    }

    fn inner(&mut self, builder: &mut Builder, old: &Block) -> Block {
        builder.block(|builder| self.block(builder, old))
    }

    fn block(&mut self, builder: &mut Builder, old: &Block) {
        for statement in old {
            let statement = match *statement {
                Statement::Emit(ref range) => {
                    range.clone().for_each(|old| self.evaluate(builder, old));
                    continue;
                }
                Statement::Block(ref block) => Statement::Block(self.inner(builder, block)),
                Statement::If { condition, ref accept, ref reject } => Statement::If {
                    condition: self.value(builder, condition),
                    accept: self.inner(builder, accept),
                    reject: self.inner(builder, reject),
                },
                Statement::Switch { selector, ref cases } => {
                    let selector = self.value(builder, selector);
                    let case = |case: &naga::SwitchCase| naga::SwitchCase {
                        body: self.inner(builder, &case.body),
                        ..*case
                    };
                    Statement::Switch { selector, cases: cases.iter().map(case).collect() }
                }
                Statement::Loop { ref body, ref continuing, mut break_if } => {
                    let body = self.inner(builder, body);
                    let continuing = builder.block(|builder| {
                        self.block(builder, continuing);
                        break_if = break_if.map(|it| self.value(builder, it));
                    });
                    Statement::Loop { body, continuing, break_if }
                }
                ref simple => self.simple(builder, simple.clone()),
            };
            self.rules.statement(builder, statement);
        }
    }

    fn simple(&mut self, builder: &mut Builder, mut statement: Statement) -> Statement {
        let (inputs, result): (Vec<_>, _) = match &mut statement {
            Statement::Break | Statement::Continue => (Vec::new(), &mut None),
            Statement::Return { value } => (value.iter_mut().collect(), &mut None),
            Statement::Store { pointer, value } => (vec![pointer, value], &mut None),
            Statement::Call { arguments, result, .. } => (arguments.iter_mut().collect(), result),
            Statement::Atomic { pointer, fun, value, result } => match fun {
                AtomicFunction::Exchange { compare: Some(old) } => {
                    (vec![pointer, value, old], result)
                }
                _ => (vec![pointer, value], result),
            },
            other => unreachable!("no code that is rewritten has {other:?}"),
        };
        inputs.into_iter().for_each(|it| *it = self.value(builder, *it));
        self.result(builder, result);
        statement
    }
}

pub fn operands(expression: &mut Expression) -> Vec<&mut Value> {
    use Expression::*;
    match expression {
        Compose { components, .. } => components.iter_mut().collect(),
        AccessIndex { base: one, .. }
        | Splat { value: one, .. }
        | Swizzle { vector: one, .. }
        | Load { pointer: one }
        | Unary { expr: one, .. }
        | Relational { argument: one, .. }
        | As { expr: one, .. }
        | ArrayLength(one) => vec![one],
        #[cfg(wgpu = "31")]
        Bitcast { expr, .. } => vec![expr],
        Access { base: left, index: right } | Binary { left, right, .. } => vec![left, right],
        Select { condition, accept, reject } => vec![condition, accept, reject],
        Math { arg, arg1, arg2, arg3, .. } => {
            [arg].into_iter().chain(arg1).chain(arg2).chain(arg3).collect()
        }
        ImageLoad { image, coordinate, array_index, sample, level } => {
            [image, coordinate].into_iter().chain(array_index).chain(sample).chain(level).collect()
        }
        ImageQuery { image, query: self::ImageQuery::Size { level: Some(level) } } => {
            vec![image, level]
        }
        ImageQuery { image, .. } => vec![image],
        leaf if leaf.needs_pre_emit() => Vec::new(),
        other => unreachable!("no code that is rewritten has {other:?}"),
    }
}
