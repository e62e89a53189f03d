//! The functions of `shaders/exact.wesl`, and writing one out in the middle of another function.

use std::collections::HashMap;
use std::sync::LazyLock;

use naga::{Expression, Function, Module, Statement, TypeInner};

use super::builder::{Builder, Value};
use super::casts::cast_of;
use super::lower::{Lowering, Rigor};
use super::rewrite::{Rules, operands};

static LIBRARY: LazyLock<Module> = LazyLock::new(|| {
    let source = include_str!(concat!(env!("OUT_DIR"), "/exact.wgsl"));
    naga::front::wgsl::parse_str(source).expect("the build checks the shaders")
});

/// Case and underscores don't count, so that naga's names for operations can be looked up.
pub fn find(name: &str) -> Option<&'static Function> {
    fn key_of(name: &str) -> String {
        name.replace('_', "").to_lowercase()
    }
    static BY_KEY: LazyLock<HashMap<String, &Function>> = LazyLock::new(|| {
        let functions = LIBRARY.functions.iter();
        functions.filter_map(|(_, it)| Some((key_of(it.name.as_ref()?), it))).collect()
    });
    BY_KEY.get(&key_of(name)).copied()
}

pub fn first_parameter_of(function: &Function) -> &'static TypeInner {
    &LIBRARY.types[function.arguments[0].ty].inner
}

impl Lowering {
    /// Writes out a function of the library: once for each component, if it takes scalars.
    pub fn apply(&self, builder: &mut Builder, function: &Function, arguments: &[Value]) -> Value {
        if first_parameter_of(function).components().is_some() {
            return self.inline(builder, function, arguments);
        }
        let size = arguments.iter().find_map(|&argument| builder.size_of(argument));
        builder.compose(size.map_or(1, |size| size as u32), |builder, index| {
            let parts: Vec<_> = arguments.iter().map(|&it| builder.part(it, index)).collect();
            self.inline(builder, function, &parts)
        })
    }

    pub fn inline(&self, builder: &mut Builder, function: &Function, arguments: &[Value]) -> Value {
        let Some(&Statement::Return { value: Some(result) }) = function.body.last() else {
            unreachable!("the library's functions don't branch");
        };
        let rules = Lowering { is_authors: false, ..*self };
        let values = vec![None; function.expressions.len()];
        Inlining { function, arguments, rules, values }.value(builder, result)
    }
}

struct Inlining<'a> {
    function: &'a Function,
    arguments: &'a [Value],
    rules: Lowering,
    values: Vec<Option<Value>>,
}

impl Inlining<'_> {
    fn value(&mut self, builder: &mut Builder, old: Value) -> Value {
        if let Some(value) = self.values[old.index()] {
            return value;
        }
        let mut expression = self.function.expressions[old].clone();
        let value = match expression {
            Expression::FunctionArgument(index) => return self.arguments[index as usize],
            Expression::Constant(constant) => {
                builder.add(LIBRARY.global_expressions[LIBRARY.constants[constant].init].clone())
            }
            Expression::CallResult(callee) => self.call(builder, &LIBRARY.functions[callee], old),
            _ => {
                operands(&mut expression).into_iter().for_each(|it| *it = self.value(builder, *it));
                if let Expression::Compose { ty, .. } = &mut expression {
                    *ty = builder.intern(LIBRARY.types[*ty].inner.clone());
                }
                match cast_of(&expression, &LIBRARY) {
                    Some(cast) => self.rules.cast(builder, cast),
                    None => self.rules.expression(builder, expression),
                }
            }
        };
        self.values[old.index()] = Some(value);
        builder.name(value, "exact")
    }

    fn call(&mut self, builder: &mut Builder, callee: &Function, result: Value) -> Value {
        let arguments = self.function.body.iter().find_map(|statement| match statement {
            Statement::Call { arguments, result: own, .. } if *own == Some(result) => {
                Some(arguments)
            }
            _ => None,
        });
        let arguments = arguments.into_iter().flatten();
        let arguments: Vec<_> = arguments.map(|&it| self.value(builder, it)).collect();
        if callee.name.as_ref().is_some_and(|name| name.starts_with("rough_")) {
            return self.rules.with(Rigor::Native).inline(builder, callee, &arguments);
        }
        self.rules.unbounded().inline(builder, callee, &arguments)
    }
}
