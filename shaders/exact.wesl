// Replacements for the operations that a driver may work out as it likes. `src/wgsl/lower.rs` writes
// their bodies out in place of those operations, for the GPU and for the interpreter alike.
//
// - `exact_name` replaces the operator or built-in function of that name on floats.
// - `portable_name` does so in an author's code, even where arithmetic need not be exact. A suffix
//   such as `_i32` gives the kind of the first operand.
// - What is in a function named `rough_…` is left to the driver.
// - Any other function is a helper. Its results aren't held in range, so it must see to that itself.
//
// A function of scalars is applied to each component of vectors, and one of `vec4f` takes any size.
// None may branch, so `select`, `&` and `|` stand for `if`, `&&` and `||`.

import package::exact::basic::exact_divide;
import package::exact::exponential::exact_exp;
import package::exact::geometry::exact_cross;
import package::exact::integer::portable_divide_i32;
import package::exact::packing::exact_pack_4x8_unorm;
import package::exact::trigonometry::exact_sin;
