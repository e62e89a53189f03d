//! A test to copy into your own project: does your effect, under your commands, do the same on this
//! GPU as on the CPU reference? Run it with `cargo test --example parity_test`.

use motes::parity::{Parity, Report};
use motes::{Effect, Error, Options, View, headless};

fn compare_a_moving_fountain() -> Result<Report, Error> {
    let device = headless::Device::open_with_default_limits()?;
    let mut parity = Parity::new(&device, &Options::default())?;
    let sparks = parity.scene().load(&Effect::preset("sparks").expect("it is built in"))?;
    let fountain = parity.scene().spawn(sparks, [0.0; 3])?;

    // Every particle is compared after every frame.
    for frame in 1..=30 {
        parity.scene().move_to(fountain, [frame as f32 / 30.0, 0.0, 0.0])?;
        parity.scene().update(1.0 / 60.0)?;
        parity.compare_states()?;
    }
    parity.scene().stop(fountain)?;
    parity.play(0.25, 60.0, |_| {})?;

    let view = View::look_at([0.0, 2.0, 8.0], [0.0, 1.5, 0.0], 45.0, [320, 180]);
    let pictures = parity.compare_view(&view)?;
    if !parity.report().passed() {
        pictures.save("target/parity", "fountain")?;
    }
    Ok(parity.report().clone())
}

#[test]
fn a_moving_fountain_matches_the_reference() -> Result<(), Error> {
    let report = compare_a_moving_fountain()?;
    assert!(report.passed() && report.particles > 0, "{report}");
    Ok(())
}

fn main() -> Result<(), Error> {
    println!("{}", compare_a_moving_fountain()?);
    Ok(())
}
