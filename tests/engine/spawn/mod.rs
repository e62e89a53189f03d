//! Which particles are born, when, where, and with what values.

mod bursts;
mod carried_children;
mod distributions;
mod emission;
mod fans;
mod loops;
mod pictures;
mod sampling;
mod schedules;
mod shapes;
mod spaces;
mod stretched_shapes;
mod sub_emitter_limits;
mod sub_emitters;
mod values;
mod worked_examples;
