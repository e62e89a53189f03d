// The kernels of a step.

import package::update::rebase::rebase;
import package::spawn::slots::{unfold, vacate};
import package::spawn::emit::emit;
import package::spawn::sub_emitter::spawn;
import package::update::collision::self_collision::{clear_grid, fill_grid, self_collide};
import package::update::simulate::simulate;
import package::spawn::survey::{clear_counts, count_slots, survey};
import package::readback::report::report;
