//! What is left of WGSL's operators and built-in functions after lowering, on the bits of scalars.

use naga::ScalarKind::{self, Bool, Float, Sint, Uint};
use naga::{BinaryOperator, MathFunction, UnaryOperator};

pub type Operation = fn([u32; 4]) -> u32;

/// These are the bounds of `exact/basic.wesl`.
const LARGEST: f32 = f32::from_bits(0x7f00_0000);
const SMALLEST: f32 = f32::from_bits(0x0380_0000);

fn bound(x: f32) -> f32 {
    if x.abs() >= SMALLEST { x.clamp(-LARGEST, LARGEST) } else { 0.0 }
}

/// An operation whose first two operands have this type, and whose result has any.
macro_rules! on {
    ($type:ty, |$a:ident $(, $b:ident)?| $result:expr) => {
        |bits| {
            let [$a, $($b,)? ..]: [$type; 4] = bytemuck::cast(bits);
            Scalar::to_word($result)
        }
    };
}

/// The same for each kind of operand. A boolean is 0 or 1.
macro_rules! on_any {
    ($kind:ident, $($operation:tt)*) => {
        match $kind {
            Float => on!(f32, $($operation)*),
            Sint => on!(i32, $($operation)*),
            _ => on!(u32, $($operation)*),
        }
    };
}

trait Scalar {
    fn to_word(self) -> u32;
}

macro_rules! scalars {
    ($($type:ty: $to_word:expr),*) => {$(
        impl Scalar for $type {
            fn to_word(self) -> u32 {
                $to_word(self)
            }
        }
    )*};
}

scalars!(f32: f32::to_bits, i32: i32::cast_unsigned, u32: u32::from, bool: u32::from);

pub fn conversion(from: ScalarKind, to: ScalarKind) -> Operation {
    match (from, to) {
        (Float, Bool) => on!(f32, |a| a != 0.0),
        (_, Bool) => on!(u32, |a| a != 0),
        (Float, Sint) => on!(f32, |a| a as i32),
        (Float, Uint) => on!(f32, |a| a as u32),
        (Sint, Float) => on!(i32, |a| a as f32),
        (_, Float) => on!(u32, |a| a as f32),
        _ => on!(u32, |a| a),
    }
}

pub fn unary(operator: UnaryOperator, kind: ScalarKind) -> Operation {
    match (operator, kind) {
        (UnaryOperator::Negate, Float) => on!(f32, |a| -a),
        (UnaryOperator::Negate, _) => on!(i32, |a| a.wrapping_neg()),
        (UnaryOperator::LogicalNot, _) => on!(u32, |a| a == 0),
        (UnaryOperator::BitwiseNot, _) => on!(u32, |a| !a),
    }
}

pub fn binary(operator: BinaryOperator, kind: ScalarKind) -> Operation {
    use BinaryOperator::*;
    match (operator, kind) {
        (Add, Float) => on!(f32, |a, b| bound(a + b)),
        (Subtract, Float) => on!(f32, |a, b| bound(a - b)),
        (Multiply, Float) => on!(f32, |a, b| bound(a * b)),
        // Adding 0 makes a divisor of -0 positive.
        (Divide, Float) => on!(f32, |a, b| bound(a / (b + 0.0))),
        (Add, _) => on!(u32, |a, b| a.wrapping_add(b)),
        (Subtract, _) => on!(u32, |a, b| a.wrapping_sub(b)),
        (Multiply, _) => on!(u32, |a, b| a.wrapping_mul(b)),
        (Divide, Sint) => on!(i32, |a, b| a / b),
        (Divide, _) => on!(u32, |a, b| a / b),
        (Modulo, _) => on!(u32, |a, b| a % b),
        (Equal, _) => on_any!(kind, |a, b| a == b),
        (NotEqual, _) => on_any!(kind, |a, b| a != b),
        (Less, _) => on_any!(kind, |a, b| a < b),
        (LessEqual, _) => on_any!(kind, |a, b| a <= b),
        (Greater, _) => on_any!(kind, |a, b| a > b),
        (GreaterEqual, _) => on_any!(kind, |a, b| a >= b),
        (And | LogicalAnd, _) => on!(u32, |a, b| a & b),
        (InclusiveOr | LogicalOr, _) => on!(u32, |a, b| a | b),
        (ExclusiveOr, _) => on!(u32, |a, b| a ^ b),
        (ShiftLeft, _) => on!(u32, |a, b| a << b),
        (ShiftRight, Sint) => on!(i32, |a, b| a >> b),
        (ShiftRight, _) => on!(u32, |a, b| a >> b),
    }
}

pub fn built_in(function: MathFunction, kind: ScalarKind) -> Operation {
    use MathFunction::*;
    match (function, kind) {
        (Abs, Float) => on!(f32, |a| a.abs()),
        (Abs, Sint) => on!(i32, |a| a.wrapping_abs()),
        (Abs, _) => on!(u32, |a| a),
        (Min, _) => on_any!(kind, |a, b| a.min(b)),
        (Max, _) => on_any!(kind, |a, b| a.max(b)),
        (Clamp, Float) => |bits| {
            let [x, low, high, _] = bits.map(f32::from_bits);
            x.max(low).min(high).to_bits()
        },
        (Clamp, Sint) => |bits| {
            let [x, low, high, _] = bits.map(u32::cast_signed);
            x.max(low).min(high) as u32
        },
        (Clamp, _) => |[x, low, high, _]| x.max(low).min(high),
        (Saturate, _) => on!(f32, |a| a.clamp(0.0, 1.0)),
        (Sign, Float) => on!(f32, |a| crate::shared::sign(a)),
        (Sign, _) => on!(i32, |a| a.signum()),
        (Step, _) => on!(f32, |edge, x| f32::from(edge <= x)),
        (Floor, _) => on!(f32, |a| a.floor()),
        (Ceil, _) => on!(f32, |a| a.ceil()),
        (Round, _) => on!(f32, |a| a.round_ties_even()),
        (Trunc, _) => on!(f32, |a| a.trunc()),
        (Sqrt, _) => on!(f32, |a| bound(a.sqrt())),
        (CountOneBits, _) => on!(u32, |a| a.count_ones()),
        (CountLeadingZeros, _) => on!(u32, |a| a.leading_zeros()),
        (CountTrailingZeros, _) => on!(u32, |a| a.trailing_zeros()),
        (ReverseBits, _) => on!(u32, |a| a.reverse_bits()),
        (FirstTrailingBit, _) => on!(u32, |a| if a == 0 { u32::MAX } else { a.trailing_zeros() }),
        (FirstLeadingBit, Sint) => on!(i32, |a| 31 - (a ^ (a >> 31)).leading_zeros() as i32),
        (FirstLeadingBit, _) => on!(u32, |a| 31 - a.leading_zeros() as i32),
        (ExtractBits, Sint) => |[bits, offset, count, _]| {
            let mask = mask_of(offset, count);
            let top = bits.unbounded_shl(mask.leading_zeros()) as i32;
            top.unbounded_shr(mask.count_zeros()) as u32
        },
        (ExtractBits, _) => {
            |[bits, offset, count, _]| (bits & mask_of(offset, count)).unbounded_shr(offset)
        }
        (InsertBits, _) => |[bits, new, offset, count]| {
            let mask = mask_of(offset, count);
            (bits & !mask) | (new.unbounded_shl(offset) & mask)
        },
        _ => unreachable!("`{function:?}` is lowered, or refused at loading"),
    }
}

/// `count` bits from `offset` on, as far as a word goes.
fn mask_of(offset: u32, count: u32) -> u32 {
    (!u32::MAX.unbounded_shl(count)).unbounded_shl(offset)
}
