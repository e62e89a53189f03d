//! Renders an effect to a PNG without a window: `cargo run --example headless [OUTPUT]`.

use motes::effect::Color;
use motes::headless::{Device, Headless};
use motes::{Effect, Error, Options, View};

fn main() -> Result<(), Error> {
    let path = std::env::args().nth(1).unwrap_or("sparks.png".into());
    let device = Device::open()?;
    // `Headless::on_cpu` draws the same picture without an adapter.
    let mut headless = Headless::on_gpu(&device, &Options::default())?;

    let sparks = headless.scene().load(&Effect::preset("sparks").expect("it is built in"))?;
    headless.scene().spawn(sparks, [0.0; 3])?;
    headless.play(2.0, 60.0, |_| {})?;

    let view = View::look_at([0.0, 2.0, 8.0], [0.0, 1.5, 0.0], 45.0, [1280, 720]);
    headless.render(&view, Color::BLACK)?.save(&path)?;
    eprintln!("wrote {path} on {device}");
    Ok(())
}
