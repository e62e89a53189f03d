//! Memory follows what is alive and seen, and priority decides who has it when it is short.

use motes::parity::Parity;
use motes::wgpu::TextureFormat;
use motes::{Options, Spawn, Targets, View};

use crate::support::host::Host;
use crate::support::*;

fn host() -> Host {
    Host::new(Targets::new(TextureFormat::Rgba8Unorm))
}

fn view() -> View {
    View::look_at([0.0, 3.0, 30.0], [0.0; 3], 45.0, [32, 32])
}

fn play(host: &mut Host, frames: u32, views: &[View]) -> u64 {
    for _ in 0..frames {
        host.scene.update(STEP).unwrap();
        host.submit(|scene, encoder| scene.prepare(encoder, views).unwrap());
    }
    host.scene.gpu_bytes()
}

#[test]
fn rare_events_and_early_deaths_take_under_a_thousand_bytes_for_each_live_particle() {
    let fountain = r#""name": "a", "emission": { "rate": 2000 }, "lifetime": 2, "launch": { "spread": 30, "speed": [4, 8] }, "forces": [{ "type": "gravity" }]"#;
    let cases = [
        format!(r#"{{ {fountain}, "colliders": [{{ "type": "sphere", "position": [0, 2, 0], "radius": 0.2, "bounce": 0.5 }}] }},
                   {{ "emission": {{ "on": "collision", "of": "a", "count": 20 }}, "lifetime": 0.5 }}"#),
        format!(r#"{{ {fountain} }}, {{ "emission": {{ "on": "death", "of": "a", "count": 200, "chance": 0.01 }}, "lifetime": 2 }}"#),
        r#"{ "emission": { "rate": 10000 }, "lifetime": 10, "position": [0, 1, 0], "forces": [{ "type": "gravity" }],
             "colliders": [{ "type": "plane", "kill": true }] }"#.into(),
    ];
    for emitters in cases {
        let mut host = host();
        host.start(&effect(&emitters), [0.0; 3]);
        play(&mut host, 300, &[]);
        let bytes = play(&mut host, 10, &[view()]);
        host.scene.request_census();
        play(&mut host, 1, &[]);
        let total = host.scene.census().unwrap().total();
        assert!(
            bytes < 1000 * u64::from(total.alive) && total.lost == 0,
            "{bytes} bytes for {total:?}"
        );
    }
}

#[test]
fn ten_thousand_instances_of_one_particle_take_under_twenty_megabytes() {
    let mut host = host();
    let one = host
        .scene
        .load(&effect(
            r#"{ "emission": { "count": 1 }, "lifetime": 9, "sprite": { "aspect": 1.1 } }"#,
        ))
        .unwrap();
    (0..10_000).for_each(|_| _ = host.scene.spawn(one, [0.0; 3]).unwrap());
    let bytes = play(&mut host, 12, &[view()]);
    assert!(bytes < 20_000_000, "{bytes}");
}

#[test]
fn a_view_has_memory_for_what_it_draws_and_a_sleeper_gives_its_own_back() {
    let mut host = host();
    let empty = play(&mut host, 1, &[view()]);
    host.start(
        &effect(r#"{ "emission": { "rate": 200000 }, "lifetime": 0.5, "size": 0.001 }"#),
        [0.0; 3],
    );
    host.start(&effect(r#"{ "material": { "casts_shadows": true } }"#), [0.0; 3]);
    play(&mut host, 40, &[]);
    let alone = play(&mut host, 2, &[view()]);
    let mut shadow = view();
    shadow.targets =
        host.scene.add_targets(&Targets::depth_only(TextureFormat::Depth32Float)).unwrap();
    let with_shadows =
        play(&mut host, 2, &[view(), shadow.clone(), shadow.clone(), shadow.clone(), shadow]);
    assert!(
        alone > 8_000_000 && with_shadows < alone + 700_000,
        "{alone}, and then {with_shadows}"
    );

    let unseen =
        play(&mut host, 600, &[View::look_at([0.0, 0.0, 30.0], [0.0, 0.0, 60.0], 45.0, [32, 32])]);
    assert!(unseen < empty + 400_000, "{unseen} against {empty}");
}

#[test]
fn small_emitters_share_pages_and_outgrow_them_without_a_trace() {
    let small = effect(
        r#"{ "emission": { "rate": 12 }, "size": 4, "launch": { "speed": 9 }, "color": [[1, 0, 0], [0, 0, 1]], "material": { "mask": "square" } },
           { "emission": { "count": 3 }, "lifetime": 9, "size": 5, "spin": { "rate": [0, 0, 90] }, "color": [[0, 1, 0], [1, 1, 1]], "light": {} }"#,
    );
    let mut parity = Parity::new(&device(), &Options::default()).unwrap();
    let id = parity.scene().load(&small).unwrap();
    let ids: Vec<_> = (0..20u8)
        .map(|x| parity.scene().spawn(id, [f32::from(x) - 10.0, 0.0, 0.0]).unwrap())
        .collect();
    parity.play(6.0, 5.0, |_| {}).unwrap();
    parity.compare_view(&flat_view([48, 32])).unwrap();
    let before = parity.particles().unwrap();
    ids.iter().step_by(3).for_each(|&id| parity.scene().burst(id, 70).unwrap());
    parity.play(STEP, 60.0, |_| {}).unwrap();
    parity.compare_view(&flat_view([48, 32])).unwrap();
    assert!(parity.report().passed() && parity.report().bit_exact, "{}", parity.report());

    let after = parity.particles().unwrap();
    assert_eq!((before.len(), after.len()), (20 * 15, 20 * 15 + 7 * 140));
    for old in &before {
        let new = after.iter().find(|new| new.id == old.id).unwrap();
        assert_near(new.position, (position(old) + velocity(old) / 60.0).into(), 1e-5);
    }
}

#[test]
fn in_shared_pages_the_later_instance_is_still_on_top() {
    let square = |size, color| {
        format!(
            r#"{{ "emission": {{ "count": 1 }}, "size": {size}, "color": {color}, "material": {{ "mask": "square" }} }}"#
        )
    };
    let pair = effect(&[square(12, "[1, 0, 0]"), square(4, "[0, 1, 0]")].join(","));
    on_both(|player| {
        let id = player.scene().load(&pair).unwrap();
        [0.0, 4.0].into_iter().for_each(|x| _ = player.scene().spawn(id, [x, 0.0, 0.0]).unwrap());
        let image = player.render(&flat_view([32, 16]));
        assert_eq!(
            [16, 20].map(|x| pixel(&image, x, 8)),
            [[1.0, 0.0, 0.0, 1.0], [0.0, 1.0, 0.0, 1.0]]
        );
    });
}

#[test]
fn once_the_budget_is_spent_the_oldest_of_the_lowest_priority_make_way() {
    let mut options = Options::default();
    options.max_particles = Some(64 * 30);
    on_both_with(&options, |player| {
        let burst = player
            .scene()
            .load(&effect(r#"{ "emission": { "count": 640 }, "lifetime": 9 }"#))
            .unwrap();
        let mut ids = Vec::new();
        let mut counts_after = |priority| {
            let mut how = Spawn::default();
            how.controls.priority = priority;
            ids.push(player.scene().spawn(burst, how).unwrap());
            player.play(0.1);
            let particles = player.particles();
            Vec::from_iter(
                ids.iter()
                    .map(|&id| particles.iter().filter(|it| it.id.instance == id).count() / 640),
            )
        };
        let counts = [0, -1, 0, -1, 0, 5, 0].map(&mut counts_after);
        assert_eq!(counts[3], [1, 1, 1, 0]);
        assert_eq!(counts[4], [1, 0, 1, 0, 1]);
        assert_eq!(counts[6], [0, 0, 1, 0, 1, 1, 0]);
        let losses = player.scene().losses();
        assert_eq!((losses.evicted, losses.births), (2 * 640, 2 * 640));
    });
}
