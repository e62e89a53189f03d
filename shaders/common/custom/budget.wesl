// The loop rounds that an author's WGSL may take in one call. Each of its loops asks
// `motes_is_spent` at the start of every round, and ends if the answer is yes.

import package::shared::emitter::MAX_LOOP_ROUNDS;
import package::shared::variant::FEATURE_CUSTOM_LOOPS;

// For each emitter, the line of a loop in which its code has run out, or 0.
var<storage, read_write> overruns: array<atomic<u32>>;

var<private> rounds_taken: u32;
var<private> loop_line: u32;

fn motes_is_spent(line: u32) -> bool {
    loop_line = select(line, loop_line, rounds_taken > MAX_LOOP_ROUNDS);
    rounds_taken++;
    return rounds_taken > MAX_LOOP_ROUNDS;
}

// Mesa 22 has a cap of its own, which all the invocations that run side by side use up together.
// From then on it ends every loop after one round, and this one needs two.
fn has_driver_given_up() -> bool {
    var rest = arrayLength(&overruns);
    loop {
        rest >>= 8u;
        if rest == 0u {
            break;
        }
    }
    return rest != 0u;
}

// Like `has_overrun` for a vertex function, which can't write to a buffer.
fn was_cut_short() -> bool {
    let is_cut_short = rounds_taken > MAX_LOOP_ROUNDS;
    rounds_taken = 0u;
    loop_line = 0u;
    return is_cut_short;
}

// Follows each call. It says whether the code was cut short, so that its result must not be used, and
// then tells the host.
fn has_overrun(row: u32) -> bool {
    var is_cut_short = false;
    if FEATURE_CUSTOM_LOOPS && loop_line != 0u && (rounds_taken > MAX_LOOP_ROUNDS || has_driver_given_up()) {
        atomicMax(&overruns[row], loop_line);
        is_cut_short = true;
    }
    rounds_taken = 0u;
    loop_line = 0u;
    return is_cut_short;
}
