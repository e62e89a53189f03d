//! Appends to a function, and knows the type of each expression so far.

use naga::proc::{ResolveContext, TypeResolution};
use naga::{
    BinaryOperator, Block, Expression, Function, Handle, Literal, Module, ScalarKind, Span,
    Statement, Type, TypeInner, VectorSize,
};

pub type Value = Handle<Expression>;

pub struct Builder<'a> {
    pub module: &'a mut Module,
    /// Its body is the block that statements go to at present.
    pub function: Function,
    types: Vec<TypeResolution>,
}

impl<'a> Builder<'a> {
    /// Begins a function with the signature and the variables of another.
    pub fn like(module: &'a mut Module, old: &Function) -> Self {
        let function = Function {
            name: old.name.clone(),
            arguments: old.arguments.clone(),
            result: old.result.clone(),
            local_variables: old.local_variables.clone(),
            ..Function::default()
        };
        Self { module, function, types: Vec::new() }
    }

    /// Appends an expression that no statement evaluates.
    pub fn append(&mut self, expression: Expression) -> Value {
        let Function { local_variables, arguments, expressions, .. } = &mut self.function;
        let context = ResolveContext::with_locals(self.module, local_variables, arguments);
        let ty = context.resolve(&expression, |operand| Ok(&self.types[operand.index()]));
        self.types.push(ty.expect("the module is valid"));
        expressions.append(expression, Span::UNDEFINED)
    }

    /// Appends an expression, to be evaluated here.
    pub fn add(&mut self, expression: Expression) -> Value {
        let is_always_there = expression.needs_pre_emit();
        let value = self.append(expression);
        if !is_always_there {
            self.push(Statement::Emit(naga::Range::new_from_bounds(value, value)));
        }
        value
    }

    pub fn push(&mut self, statement: Statement) {
        self.function.body.push(statement, Span::UNDEFINED);
    }

    /// Returns the statements that `fill` pushes as a block of their own.
    pub fn block(&mut self, fill: impl FnOnce(&mut Self)) -> Block {
        let outer = std::mem::take(&mut self.function.body);
        fill(self);
        std::mem::replace(&mut self.function.body, outer)
    }

    /// Has a value written out as a `let`. Other compilers limit how deep an expression may nest,
    /// and refuse an overflow in one that they can evaluate themselves.
    pub fn name(&mut self, value: Value, name: &str) -> Value {
        if !self[value].needs_pre_emit() {
            self.function.named_expressions.entry(value).or_insert_with(|| name.into());
        }
        value
    }

    pub fn type_of(&self, value: Value) -> &TypeInner {
        self.types[value.index()].inner_with(&self.module.types)
    }

    /// The type of a value, or of what it points to.
    pub fn pointee_of(&self, value: Value) -> TypeInner {
        let pointee = self.type_of(value).pointer_base_type();
        pointee
            .as_ref()
            .unwrap_or(&self.types[value.index()])
            .inner_with(&self.module.types)
            .clone()
    }

    pub fn kind_of(&self, value: Value) -> Option<ScalarKind> {
        self.type_of(value).scalar_kind()
    }

    /// The size of a vector.
    pub fn size_of(&self, value: Value) -> Option<VectorSize> {
        self.type_of(value).vector_size_and_scalar()?.0
    }

    pub fn intern(&mut self, inner: TypeInner) -> Handle<Type> {
        self.module.types.insert(Type { name: None, inner }, Span::UNDEFINED)
    }

    pub fn unsigned(&mut self, number: u32) -> Value {
        self.add(Expression::Literal(Literal::U32(number)))
    }

    pub fn binary(&mut self, op: BinaryOperator, left: Value, right: Value) -> Value {
        self.add(Expression::Binary { op, left, right })
    }

    /// A vector's component, or a matrix's column. A scalar is each of its own components.
    pub fn part(&mut self, base: Value, index: u32) -> Value {
        match self.type_of(base).components() {
            Some(_) => self.add(Expression::AccessIndex { base, index }),
            None => base,
        }
    }

    /// Puts together a vector from scalars, or a matrix from vectors. One part is left as it is.
    pub fn compose(&mut self, count: u32, mut part: impl FnMut(&mut Self, u32) -> Value) -> Value {
        let components: Vec<_> = (0..count).map(|index| part(self, index)).collect();
        let Some(size) = naga::proc::vector_sizes().find(|&size| size as u32 == count) else {
            return components[0];
        };
        let inner = match self.type_of(components[0]).vector_size_and_scalar() {
            Some((None, scalar)) => TypeInner::Vector { size, scalar },
            Some((Some(rows), scalar)) => TypeInner::Matrix { columns: size, rows, scalar },
            None => unreachable!("only vectors and matrices are taken apart"),
        };
        let ty = self.intern(inner);
        self.add(Expression::Compose { ty, components })
    }

    /// A scalar with as many components as `like`.
    pub fn splat(&mut self, value: Value, like: Value) -> Value {
        self.size_of(like).map_or(value, |size| self.add(Expression::Splat { size, value }))
    }
}

impl std::ops::Index<Value> for Builder<'_> {
    type Output = Expression;

    fn index(&self, value: Value) -> &Expression {
        &self.function.expressions[value]
    }
}
