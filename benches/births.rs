//! What births with data cost beside a plain burst of as many: `cargo bench --bench births`.

use std::time::Instant;

use motes::headless::Device;
use motes::wgpu::{PollType, TextureFormat};
use motes::{Birth, Effect, Error, Options, Scene, Targets};

const BIRTHS: u16 = 200;
const FRAMES: usize = 600;

fn main() -> Result<(), Error> {
    let device = Device::open()?;
    let mut sides = Vec::new();
    for emission in [r#""count": 0"#, r#""by_host": true"#] {
        let text = format!(
            r#"{{ "emitters": [{{ "name": "a", "emission": {{ {emission} }}, "launch": {{ "speed": 2, "spread": 30 }} }}] }}"#
        );
        let mut scene =
            Scene::on_gpu(&device, &Targets::new(TextureFormat::Rgba8Unorm), &Options::default())?;
        let effect = scene.load(&Effect::from_json(&text)?)?;
        sides.push((scene.spawn(effect, [0.0; 3])?, scene, Vec::new()));
    }
    let birth = |x: f32| Birth::from([x, 0.0, 0.0]).normal([x.sin(), x.cos(), 0.0]).size(2.0);
    let births = Vec::from_iter((0..BIRTHS).map(f32::from).map(birth));
    for _ in 0..FRAMES {
        for ((id, scene, times), has_data) in sides.iter_mut().zip([false, true]) {
            let start = Instant::now();
            if has_data {
                scene.emit(*id, "a", &births)?
            } else {
                scene.burst(*id, BIRTHS.into())?
            }
            scene.update(1.0 / 60.0)?;
            device.queue().submit([scene.prepare_commands(&[])?]);
            device.poll(PollType::wait_indefinitely()).expect("the device works");
            times.push(start.elapsed().as_secs_f64() * 1e3);
        }
    }
    let [burst, emit] =
        [0, 1].map(|side| *sides[side].2.select_nth_unstable_by(FRAMES / 2, f64::total_cmp).1);
    println!("A step with {BIRTHS} births on {device}: `burst` {burst:.3} ms, `emit` {emit:.3} ms");
    Ok(())
}
