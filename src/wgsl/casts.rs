//! Conversions and bitcasts, which each version of naga spells in its own way.

use naga::{Expression, Module, Scalar, ScalarKind};

use super::builder::{Builder, Value};

#[derive(Clone, Copy)]
pub struct Cast {
    pub operand: Value,
    pub to: ScalarKind,
    pub keeps_bits: bool,
}

pub fn cast_of(expression: &Expression, _module: &Module) -> Option<Cast> {
    let (operand, to, keeps_bits) = match *expression {
        #[cfg(wgpu = "31")]
        Expression::As { expr, target } => (expr, target.kind, false),
        #[cfg(wgpu = "31")]
        Expression::Bitcast { expr, ty } => (expr, _module.types[ty].inner.scalar_kind()?, true),
        #[cfg(not(wgpu = "31"))]
        Expression::As { expr, kind, convert } => (expr, kind, convert.is_none()),
        _ => return None,
    };
    Some(Cast { operand, to, keeps_bits })
}

impl Builder<'_> {
    pub fn cast(&mut self, Cast { operand: expr, to: kind, keeps_bits }: Cast) -> Value {
        let scalar =
            if kind == ScalarKind::Bool { Scalar::BOOL } else { Scalar { kind, width: 4 } };
        #[cfg(wgpu = "31")]
        let expression = match keeps_bits {
            true => {
                let inner = match self.size_of(expr) {
                    Some(size) => scalar.to_inner_vector(size),
                    None => scalar.to_inner_scalar(),
                };
                Expression::Bitcast { expr, ty: self.intern(inner) }
            }
            false => Expression::As { expr, target: scalar },
        };
        #[cfg(not(wgpu = "31"))]
        let expression =
            Expression::As { expr, kind, convert: (!keeps_bits).then_some(scalar.width) };
        self.add(expression)
    }

    pub fn bitcast(&mut self, operand: Value, to: ScalarKind) -> Value {
        match self.kind_of(operand) == Some(to) {
            true => operand,
            false => self.cast(Cast { operand, to, keeps_bits: true }),
        }
    }
}
