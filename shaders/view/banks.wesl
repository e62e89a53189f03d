// Finding a primitive. One binding may not hold them all, so they lie in banks of whole pages. A
// kernel is run once for each bank, and a draw has them all.

import package::shared::material::MATERIAL_DISPLACEMENT;
import package::shared::particle::PAGE_SIZE;
import package::shared::variant::PASS_BANKS;
import package::shared::view::Primitive;
import package::view::bindings::view;

@if(view) var<storage, read_write> primitives: array<Primitive>;
@if(draw) var<storage> primitives: array<Primitive>;
var<storage> second_bank: array<Primitive>;
var<storage> third_bank: array<Primitive>;

// All banks but the last are full.
fn bank_size() -> u32 {
    return arrayLength(&primitives) / PAGE_SIZE * PAGE_SIZE;
}

// Where one of the view's primitives is in `primitives`, if it `is_in_bank`.
fn place_in_bank(index: u32) -> u32 {
    return index - view.first_primitive;
}

fn is_in_bank(index: u32) -> bool {
    return place_in_bank(index) < bank_size();
}

fn primitive_at(index: u32) -> Primitive {
    // Displacement takes the binding that the third bank would.
    if PASS_BANKS && !MATERIAL_DISPLACEMENT && index >= 2u * bank_size() {
        return third_bank[index - 2u * bank_size()];
    }
    if PASS_BANKS && index >= bank_size() {
        return second_bank[index - bank_size()];
    }
    return primitives[index];
}
