//! Maximum counts, the budget, and memory that grows and comes back.

use motes::parity::Parity;
use motes::wgpu::TextureFormat;
use motes::{Effect, Options, Targets};

use crate::support::host::{Host, lit_pixels, square};
use crate::support::{STEP, device, effect, flat_view, on_both, on_both_with};

/// Small buffers for uploads and the sort's counts are kept, to save making them again.
const SCRATCH_BYTES: u64 = 512 << 10;

/// Asks for 240 at a time.
fn twice_too_many(overflow: &str) -> Effect {
    effect(&format!(
        r#"{{ "emission": {{ "rate": 240, "max_count": 120, "overflow": "{overflow}" }},
              "launch": {{ "spread": 90, "speed": 1 }} }}"#
    ))
}

fn host() -> Host {
    Host::new(Targets::new(TextureFormat::Rgba8Unorm))
}

/// Enough frames for idle memory to be given back.
fn idle(host: &mut Host) {
    for frame in 0..620 {
        host.scene.update(STEP).unwrap();
        if frame % 20 == 19 {
            host.render(&flat_view([8, 8]));
        }
    }
}

#[test]
fn a_full_emitter_replaces_its_oldest_and_counts_the_losses() {
    on_both(|player| {
        let id = player.start(&twice_too_many("replace_oldest"));
        player.play(3.0);
        assert!(player.particles().iter().map(|particle| particle.id.serial).eq(601..721));
        assert_eq!(player.scene().status(id).unwrap().lost, 601);
    });
}

#[test]
fn a_full_emitter_that_waits_cuts_no_life_short_and_counts_the_losses() {
    on_both(|player| {
        let id = player.start(&twice_too_many("wait"));
        let mut before = player.particles();
        for _ in 0..55 {
            player.play(0.05);
            let now = player.particles();
            assert!(now.len() <= 120);
            let mut young = before.iter().filter(|particle| particle.age < 0.949);
            assert!(young.all(|young| now.iter().any(|particle| particle.id == young.id)));
            before = now;
        }
        // Three generations have had their turn, out of 661 births that were due.
        assert!(before.iter().map(|particle| particle.id.serial).eq(240..360));
        assert_eq!(player.scene().status(id).unwrap().lost, 661 - 360);
    });
}

#[test]
fn a_burst_larger_than_the_maximum_count_keeps_what_the_policy_says() {
    on_both(|player| {
        for (overflow, kept) in [("replace_oldest", 900..1000), ("wait", 0..100)] {
            let emission = format!(r#""count": 1000, "max_count": 100, "overflow": "{overflow}""#);
            let id = player.start(&effect(&format!(r#"{{ "emission": {{ {emission} }} }}"#)));
            assert!(player.particles().iter().map(|particle| particle.id.serial).eq(kept));
            assert_eq!(player.scene().status(id).unwrap().lost, 900);
            player.scene().remove(id).unwrap();
        }
    });
}

#[test]
fn both_back_ends_agree_under_twice_the_demand() {
    let mut options = Options::default();
    options.max_particles = Some(512);
    let mut parity = Parity::new(&device(), &options).unwrap();
    let unbounded = effect(r#"{ "emission": { "rate": 500 } }"#);
    let ids = [twice_too_many("wait"), twice_too_many("replace_oldest"), unbounded].map(|effect| {
        let effect = parity.scene().load(&effect).unwrap();
        parity.scene().spawn(effect, [0.0; 3]).unwrap()
    });
    parity.play(2.5, 20.0, |_| {}).unwrap();
    assert!(parity.report().passed(), "{}", parity.report());
    assert!(ids.iter().all(|&id| parity.scene().status(id).unwrap().lost > 0));
}

#[test]
fn births_over_the_budget_are_reported_as_lost_until_there_is_room() {
    let mut options = Options::default();
    options.max_particles = Some(640);
    on_both_with(&options, |player| {
        let burst = effect(r#"{ "emission": { "count": 1000 } }"#);
        let [first, second] = [0; 2].map(|_| player.start(&burst));
        assert_eq!(player.particles().len(), 640);
        assert_eq!([first, second].map(|id| player.scene().status(id).unwrap().lost), [360, 1000]);

        player.scene().remove(first).unwrap();
        player.scene().burst(second, 100).unwrap();
        player.play(STEP);
        player.scene().request_census();
        assert_eq!(player.particles().len(), 100);
        let total = player.scene().census().unwrap().total();
        assert_eq!((total.alive, total.lost), (100, 1360));
    });
}

#[test]
fn growing_the_pool_keeps_the_particles_in_it() {
    on_both(|player| {
        player.start(&effect(r#"{ "emission": { "count": 100 }, "shape": { "type": "box" } }"#));
        let before = player.particles();
        player.start(&effect(r#"{ "emission": { "count": 20000 } }"#));
        let after = player.particles();
        assert_eq!((after.len(), &after[..100]), (20_100, &before[..]));
    });
}

#[test]
fn any_number_of_instances_is_drawn() {
    let mut host = host();
    for count in [1, 256, 257, 5000] {
        let dot = host.scene.load(&square(1.0, [1.0; 4], "alpha")).unwrap();
        for n in 0..count {
            let place = [(n % 100) as f32 - 49.5, (n / 100) as f32 - 24.5, 0.0];
            host.scene.spawn(dot, place).unwrap();
        }
        host.scene.update(STEP).unwrap();
        assert_eq!(lit_pixels(&host.render(&flat_view([100, 50]))), count);
        host.scene.unload(dot).unwrap();
    }
}

#[test]
fn memory_stays_level_through_ten_thousand_frames_of_spawning_and_removal() {
    let mut host = host();
    let effects = [
        r#""emission": { "count": 150 }, "lifetime": [0.1, 0.5], "material": { "blend": "additive" }"#,
        r#""emission": { "rate": 200 }, "lifetime": 0.3, "forces": [{ "type": "drag", "rate": [0, 1] }]"#,
    ]
    .map(|settings| effect(&format!(r#"{{ {settings} }}"#)))
    .map(|effect| host.scene.load(&effect).unwrap());
    let mut state = 1u64;
    let mut random = |below: usize| {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (state >> 33) as usize % below
    };
    let (view, canvas) = (flat_view([8, 8]), host.canvas([8, 8]));
    let (mut places, mut peaks) = ([None; 16], [0; 5]);
    for frame in 0..10_000 {
        let place = &mut places[random(16)];
        match place.take() {
            None => *place = Some(host.scene.spawn(effects[random(2)], [0.0; 3]).unwrap()),
            Some(id) if random(2) == 0 => host.scene.release(id).unwrap(),
            Some(id) => host.scene.remove(id).unwrap(),
        }
        host.scene.update(STEP).unwrap();
        // The steps of the frames between are recorded along with this one's.
        if frame < 500 || frame % 8 == 0 {
            host.draw(&canvas, &view, &[]);
            peaks[frame / 2000] = host.scene.gpu_bytes().max(peaks[frame / 2000]);
        }
    }
    assert!(peaks.iter().all(|&peak| peak <= peaks[0] * 5 / 4), "{peaks:?}");
}

#[test]
fn a_released_instances_particles_live_out_their_time_and_then_its_memory_returns() {
    let mut host = host();
    host.render(&flat_view([8, 8]));
    let empty = host.scene.gpu_bytes();
    let cloud = r#"{ "emission": { "rate": 200000 }, "shape": { "type": "box", "size": 1000 } }"#;
    let id = host.start(&effect(cloud), [0.0; 3]);
    host.scene.update(0.25).unwrap();
    host.scene.release(id).unwrap();
    let mut alive_after = |quarters| {
        (0..quarters).for_each(|_| host.scene.update(0.25).unwrap());
        host.scene.request_census();
        host.render(&flat_view([8, 8]));
        host.scene.census().unwrap().total().alive
    };
    assert_eq!([alive_after(2), alive_after(1), alive_after(1)], [50_001, 50_000, 0]);
    assert!(host.scene.gpu_bytes() > empty + 50_000 * 48);
    idle(&mut host);
    assert!(host.scene.gpu_bytes() < empty + SCRATCH_BYTES, "{}", host.scene.gpu_bytes() - empty);
}

#[test]
fn unloading_gives_the_memory_back_in_the_next_frame() {
    let mut host = host();
    host.start(&square(2.0, [1.0; 4], "alpha"), [0.0; 3]);
    host.render(&flat_view([8, 8]));
    let before = host.scene.gpu_bytes();
    let cloud = effect(r#"{ "emission": { "count": 100000 }, "position": [99, 0, 0] }"#);
    let cloud = host.scene.load(&cloud).unwrap();
    host.scene.spawn(cloud, [0.0; 3]).unwrap();
    host.render(&flat_view([8, 8]));
    assert!(host.scene.gpu_bytes() > before + 100_000 * 48);

    host.scene.unload(cloud).unwrap();
    assert_eq!(lit_pixels(&host.render(&flat_view([8, 8]))), 4);
    assert!(host.scene.gpu_bytes() < before + SCRATCH_BYTES, "{}", host.scene.gpu_bytes() - before);
}
