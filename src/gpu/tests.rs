//! What a frame costs, counted and not timed, and which rasteriser a view gets.

use std::sync::atomic::Ordering::Relaxed;

use super::pipelines::PipelineKey;
use crate::effect::Color;
use crate::headless::offscreen::Offscreen;
use crate::scene::Group;
use crate::testing::device;
use crate::{Effect, EffectId, Options, Rasterizer, Spawn, Split, Targets, View};

#[derive(Debug, PartialEq)]
struct Cost {
    dispatches: u64,
    draws: u64,
    /// Those that culling and sorting visit.
    slots: u32,
    plan_bytes: usize,
}

/// Its instances never sleep, so that all their steps are planned by `update`.
fn offscreen() -> Offscreen {
    Offscreen::new(&device(), &Options { sleep: false, ..Options::default() }).unwrap()
}

fn load(gpu: &mut Offscreen, emitters: &str) -> EffectId {
    let effect = Effect::from_json(&format!(r#"{{ "emitters": [{emitters}] }}"#)).unwrap();
    gpu.scene.load(&effect).unwrap()
}

fn view() -> View {
    View::look_at([0.0, 0.0, 10.0], [0.0; 3], 45.0, [64, 64])
}

fn frame(gpu: &mut Offscreen, seconds: f64, view: &View) -> Cost {
    let dispatched = gpu.scene.backend.context.dispatches;
    gpu.scene.update(seconds).unwrap();
    let plan_bytes = gpu.scene.world.plan.bytes();
    pollster::block_on(gpu.render(view, Color::BLACK)).unwrap();
    let backend = &gpu.scene.backend;
    Cost {
        dispatches: backend.context.dispatches - dispatched,
        draws: backend.draw_pass.draws.swap(0, Relaxed),
        slots: backend.views[0].slots,
        plan_bytes,
    }
}

#[test]
fn parameters_cost_no_pipeline_and_no_dispatch() {
    let (mut gpu, mut costs) = (offscreen(), Vec::new());
    let text = r#"{ "parameters": { "heat": { "default": 1 } }, "emitters": [{ "emission": { "rate": "= 60 + heat" },
        "size": "= heat * life", "forces": [{ "type": "thrust", "value": "= heat" }] }] }"#;
    let effect = gpu.scene.load(&Effect::from_json(text).unwrap()).unwrap();
    let ids: Vec<_> = (0..1000).map(|_| gpu.scene.spawn(effect, [0.0; 3]).unwrap()).collect();
    frame(&mut gpu, 1.0 / 60.0, &view());
    for spread in [0.0, 0.001] {
        for (&id, index) in ids.iter().zip(0..) {
            gpu.scene.set_parameter(id, "heat", 1.0 + spread * f64::from(index)).unwrap();
        }
        let Cost { dispatches, draws, .. } = frame(&mut gpu, 1.0 / 60.0, &view());
        costs.push((dispatches, draws, gpu.scene.backend.context.compiler.made.load(Relaxed)));
    }
    assert_eq!(costs[0], costs[1]);
}

/// Its particles are stepped, so each step is a dispatch.
const SWIRL: &str = r#"{ "emission": { "rate": 100 }, "forces": [{ "type": "turbulence" }] }"#;

#[test]
fn twenty_instances_and_five_thousand_take_the_same_dispatches_and_draws() {
    let mut gpu = offscreen();
    let blended = |blend| {
        format!(r#"{{ "emission": {{ "rate": 60 }}, "material": {{ "blend": "{blend}" }} }}"#)
    };
    let emitters = [SWIRL.into(), blended("additive"), blended("multiply")].join(", ");
    let mut costs = |count: u16| {
        let effect = load(&mut gpu, &emitters);
        let ids: Vec<_> = (0..count).map(|_| gpu.scene.spawn(effect, [0.0; 3]).unwrap()).collect();
        let costs = [Rasterizer::Quads, Rasterizer::Compute].map(|rasterizer| {
            for (&id, x) in ids.iter().zip(0..count) {
                gpu.scene.move_to(id, [f32::from(x) / 100.0, 0.0, 0.0]).unwrap();
            }
            let cost = frame(&mut gpu, 1.0 / 60.0, &View { rasterizer, ..view() });
            assert_eq!(cost.slots, u32::from(count) * 3 * 64);
            (cost.dispatches, cost.draws)
        });
        gpu.scene.unload(effect).unwrap();
        costs
    };
    // Twenty have too many keys for the sort in one dispatch.
    let of_few = costs(20);
    assert_eq!(of_few.map(|(_, draws)| draws), [2, 3]);
    assert_eq!(costs(5000), of_few);
}

#[test]
fn no_pipeline_is_created_after_loading() {
    let mut gpu = offscreen();
    let pipelines = |gpu: &Offscreen| gpu.scene.backend.context.compiler.made.load(Relaxed);
    let costly_forces = [
        r#"{ "type": "drag", "rate": [1, 2] }"#,
        r#"{ "type": "turbulence" }"#,
        r#"{ "type": "field", "file": "fixtures/fields/vectoraygen.fga" }"#,
    ];
    // Every choice of them, so that each variant of the simulation is played.
    let emitter = |choice: usize| {
        let chosen = (0..costly_forces.len()).filter(|bit| choice >> bit & 1 == 1);
        let forces = chosen.map(|bit| costly_forces[bit]).collect::<Vec<_>>().join(", ");
        let blend = ["alpha", "additive", "multiply"][choice % 3];
        format!(r#"{{ "forces": [{forces}], "material": {{ "blend": "{blend}" }} }}"#)
    };
    let emitters: Vec<_> = (0..1 << costly_forces.len()).map(emitter).collect();
    let unloaded = pipelines(&gpu);
    let effect = load(&mut gpu, &emitters.join(", "));
    let loaded = pipelines(&gpu);
    assert!(loaded > unloaded);

    let id = gpu.scene.spawn(effect, Spawn { prewarm: 0.5, ..Spawn::default() }).unwrap();
    let snapshot = gpu.scene.snapshot();
    let views = [
        View { rasterizer: Rasterizer::Quads, ..view() },
        View { rasterizer: Rasterizer::Compute, ..view() },
        View { split: Some(Split::Depth(10.0)), encode_srgb: true, ..view() },
    ];
    for view in &views {
        gpu.scene.burst(id, 1000).unwrap();
        gpu.scene.set_gravity([0.0, -1.0, 0.0]).unwrap();
        gpu.scene.shift_origin([1.0, 0.0, 0.0]).unwrap();
        gpu.scene.request_census();
        assert!(frame(&mut gpu, 0.1, view).draws > 0);
        gpu.scene.restore(&snapshot).unwrap();
    }
    assert_eq!(pipelines(&gpu), loaded);
}

/// Plain and textured sprites, trails and ribbons, in both main blends.
fn main_looks() -> String {
    let materials = [
        r#""material": { "blend": "BLEND" }"#,
        r#""material": { "blend": "BLEND", "texture": "fixtures/images/arrow.png" }"#,
        r#""material": { "blend": "BLEND", "texture": "fixtures/images/puffs.png", "lit": {}, "soft": 1 }"#,
        r#""material": { "blend": "BLEND" }, "trail": { "length": 0.05, "segments": 2 }"#,
        r#""material": { "blend": "BLEND" }, "ribbon": {}"#,
    ];
    let blended = |blend| materials.map(|json| emitter_with(&json.replace("BLEND", blend)));
    ["alpha", "additive"].map(blended).as_flattened().join(", ")
}

fn emitter_with(look: &str) -> String {
    format!(r#"{{ "emission": {{ "rate": 60 }}, "lifetime": 0.1, "size": 0.1, {look} }}"#)
}

#[test]
fn looks_take_no_pipeline_after_loading_and_no_more_draws_for_more_instances() {
    let mut gpu = offscreen();
    let pipelines = |gpu: &Offscreen| gpu.scene.backend.context.compiler.made.load(Relaxed);
    let others = [
        r#""sprite": { "facing": "decal" }"#,
        r#""material": { "refraction": {} }"#,
        r#""material": { "half_resolution": true, "casts_shadows": true }, "light": {}"#,
        r#""mesh": { "file": "fixtures/meshes/cube.obj" }, "material": { "blend": "additive" }"#,
        r#""visibility": { "on_top": true }"#,
    ];
    // Each stream of cards takes a page of them, so there is room for 5,000 only of a small effect.
    let small = [r#""material": { "lit": {}, "soft": 1 }"#, r#""ribbon": {}"#];
    let [main, others, small] =
        [main_looks(), others.map(emitter_with).join(", "), small.map(emitter_with).join(", ")]
            .map(|emitters| load(&mut gpu, &emitters));
    let shadows = Targets::depth_only(wgpu::TextureFormat::Depth32Float);
    gpu.scene.add_targets(&shadows).unwrap();
    let loaded = pipelines(&gpu);

    // Looking from afar keeps this quick.
    let afar = View::look_at([0.0, 0.0, 1000.0], [0.0; 3], 45.0, [64, 64]);
    let mut reversed = View { reversed_z: true, ..afar.clone() };
    reversed.projection.0.iter_mut().for_each(|column| column[2] = column[3] - column[2]);
    let quads = View { rasterizer: Rasterizer::Quads, ..afar.clone() };
    let mut costs = |effects: &[EffectId], count: usize| {
        let all = effects.iter().cycle().take(effects.len() * count);
        let ids: Vec<_> = all.map(|&effect| gpu.scene.spawn(effect, [0.0; 3]).unwrap()).collect();
        frame(&mut gpu, 0.05, &quads);
        let cost = frame(&mut gpu, 1.0 / 60.0, &quads);
        assert_eq!(gpu.scene.left_out(0).unwrap(), 0);
        if count == 1 {
            let varied = [
                View { rasterizer: Rasterizer::Compute, fill_budget: Some(1.0), ..afar.clone() },
                View { split: Some(Split::Depth(1.0)), ..reversed.clone() },
            ];
            varied.iter().for_each(|view| _ = frame(&mut gpu, 0.0, view));
            pollster::block_on(gpu.lights(&afar, 4)).unwrap();
            pollster::block_on(gpu.cast_shadows(&afar, &mut [1.0; 64 * 64])).unwrap();
            gpu.scene.backend.draw_pass.draws.store(0, Relaxed);
        }
        ids.into_iter().for_each(|id| gpu.scene.remove(id).unwrap());
        (cost.dispatches, cost.draws)
    };
    let (of_main, of_all) = (costs(&[main], 1), costs(&[main, others], 1));
    // Half resolution takes two.
    assert_eq!((of_main.1, of_all.1), (1, 6));
    assert_eq!(costs(&[main, others], 50), (costs(&[main, others], 10).0, of_all.1));
    assert_eq!(costs(&[small], 5000), costs(&[small], 1500));
    assert_eq!(pipelines(&gpu), loaded);
}

#[test]
fn a_frame_of_thirty_seconds_costs_what_the_longest_allowed_does() {
    let [longest, far_longer] = [0.25, 30.0].map(|seconds| {
        let mut gpu = offscreen();
        let effect = load(&mut gpu, SWIRL);
        gpu.scene.spawn(effect, [0.0; 3]).unwrap();
        [seconds, 1.0 / 60.0].map(|seconds| frame(&mut gpu, seconds, &view()))
    });
    assert!(longest[0].dispatches > longest[1].dispatches);
    assert_eq!(far_longer, longest);
}

#[test]
fn prewarming_an_hour_costs_about_one_lifetime() {
    let mut gpu = offscreen();
    let effect = load(&mut gpu, SWIRL);
    let [lifetime, hour] = [1.0, 3600.0].map(|prewarm| {
        let id = gpu.scene.spawn(effect, Spawn { prewarm, ..Spawn::default() }).unwrap();
        let cost = frame(&mut gpu, 0.0, &view());
        assert_eq!(pollster::block_on(gpu.particles()).unwrap().len(), 100);
        gpu.scene.remove(id).unwrap();
        cost
    });
    assert!(hour.dispatches <= lifetime.dispatches * 11 / 10, "{hour:?}, {lifetime:?}");
    assert!(hour.plan_bytes <= lifetime.plan_bytes * 11 / 10, "{hour:?}, {lifetime:?}");
}

#[test]
fn capacity_for_a_million_with_a_hundred_alive_costs_what_a_hundred_do() {
    let [tight, roomy] = [200, 1_000_000].map(|capacity| {
        let options = Options { max_particles: Some(capacity), ..Options::default() };
        let mut gpu = Offscreen::new(&device(), &options).unwrap();
        let emitter = SWIRL.replace("100", &format!(r#"100, "max_count": {capacity}"#));
        let effect = load(&mut gpu, &emitter);
        gpu.scene.spawn(effect, Spawn { prewarm: 2.0, ..Spawn::default() }).unwrap();
        let [_, steady] = [0; 2].map(|_| frame(&mut gpu, 1.0 / 60.0, &view()));
        assert_eq!(pollster::block_on(gpu.particles()).unwrap().len(), 100);
        (steady, gpu.scene.gpu_bytes())
    });
    assert!(roomy.0.slots <= 3 * 64);
    assert_eq!(roomy, tight);
}

#[test]
fn a_pool_that_a_burst_has_left_large_costs_no_more_work() {
    let mut gpu = offscreen();
    let (swirl, flash) = (load(&mut gpu, SWIRL), r#"{ "emission": { "count": 100000 } }"#);
    let flash = load(&mut gpu, flash);
    let id = gpu.scene.spawn(swirl, [0.0; 3]).unwrap();
    let before = frame(&mut gpu, 0.25, &view());

    let flash = gpu.scene.spawn(flash, [0.0, 99.0, 0.0]).unwrap();
    frame(&mut gpu, 0.0, &view());
    gpu.scene.remove(flash).unwrap();
    gpu.scene.restart(id, None).unwrap();
    assert_eq!(frame(&mut gpu, 0.25, &view()), before);
    assert!(gpu.scene.backend.store.pages() * 64 > 100_000);
}

#[test]
fn the_compute_rasteriser_is_picked_where_it_pays_and_either_can_be_forced() {
    let mut gpu = offscreen();
    let mut splats = |additive: u32, alpha: u32, view: View| {
        let effect = load(
            &mut gpu,
            &format!(
                r#"{{ "emission": {{ "count": {additive} }}, "material": {{ "blend": "additive" }} }},
                   {{ "emission": {{ "count": {alpha} }} }}"#
            ),
        );
        gpu.scene.spawn(effect, [0.0; 3]).unwrap();
        frame(&mut gpu, 0.0, &view);
        gpu.scene.unload(effect).unwrap();
        gpu.scene.backend.views[0].splats
    };
    let with = |rasterizer| View { rasterizer, ..view() };
    assert!(!splats(5, 0, view()));
    assert!(splats(1000, 100, view()));
    assert!(!splats(1000, 20_000, view()));
    assert!(splats(5, 0, with(Rasterizer::Compute)));
    assert!(!splats(1000, 0, with(Rasterizer::Quads)));
    assert!(!splats(1000, 0, View { split: Some(Split::Depth(1.0)), ..with(Rasterizer::Compute) }));
}

#[test]
fn the_kernels_of_custom_code_are_kept_only_while_it_is_loaded() {
    let code = r#"{ "custom": { "code": "fn force(p: Particle) -> vec3f { return vec3f(); }" } }"#;
    let mut gpu = offscreen();
    let load_and_count = |gpu: &mut Offscreen| {
        let before = gpu.scene.backend.context.compiler.made.load(Relaxed);
        let id = load(gpu, code);
        pollster::block_on(gpu.finish()).unwrap();
        (id, gpu.scene.backend.context.compiler.made.load(Relaxed) - before)
    };
    let [(first, _), (second, compiled)] = [(); 2].map(|()| load_and_count(&mut gpu));
    assert_eq!(compiled, 0);
    [first, second].into_iter().for_each(|id| gpu.scene.unload(id).unwrap());
    pollster::block_on(gpu.finish()).unwrap();
    assert_eq!(load_and_count(&mut gpu).1, 1);
}

#[test]
fn sleepers_take_no_dispatch_no_plan_and_no_page() {
    let mut gpu = Offscreen::new(&device(), &Options::default()).unwrap();
    let idle = frame(&mut gpu, 0.1, &view());
    let effect = load(&mut gpu, SWIRL);
    for x in 0..200u8 {
        gpu.scene
            .spawn(effect, Spawn { prewarm: 9.0, ..Spawn::from([5000.0, 0.0, x.into()]) })
            .unwrap();
    }
    for _ in 0..2 {
        assert_eq!(frame(&mut gpu, 0.1, &view()), idle);
    }
    assert_eq!(gpu.scene.backend.store.pages(), 0);
}

#[test]
fn particles_that_live_for_ever_do_not_make_waking_cost_the_whole_sleep() {
    let away = View::look_at([0.0, 0.0, 100.0], [0.0, 0.0, 200.0], 45.0, [64, 64]);
    for (more, is_stepped) in [("", false), (r#", "spin": { "rate": [0, 0, 9] }"#, true)] {
        let mut gpu = Offscreen::new(&device(), &Options::default()).unwrap();
        let effect = load(
            &mut gpu,
            &format!(r#"{SWIRL}, {{ "emission": {{ "count": 1 }}, "lifetime": 1e6 {more} }}"#),
        );
        gpu.scene.spawn(effect, [0.0; 3]).unwrap();
        let asleep = (0..1000).map(|_| frame(&mut gpu, 1.0 / 60.0, &away).dispatches).skip(800);
        assert_eq!(asleep.sum::<u64>() > 0, is_stepped);
        let waking = frame(&mut gpu, 1.0 / 60.0, &view()).dispatches;
        assert!((120..400).contains(&waking), "{waking}");
    }
}

#[test]
fn adding_a_compiled_effect_makes_no_pipeline_and_targets_get_only_their_own() {
    let mut gpu = offscreen();
    let pipelines = |gpu: &Offscreen| gpu.scene.backend.context.compiler.made.load(Relaxed);
    let looks = [
        r#"{ "ribbon": {} }"#,
        r#"{ "material": { "lit": {} } }"#,
        r#"{ "sprite": { "aspect": 2 } }"#,
    ];
    let compile = |look| {
        gpu.scene
            .loader()
            .compile(&Effect::from_json(&format!(r#"{{ "emitters": [{look}] }}"#)).unwrap())
            .unwrap()
    };
    let (compiled, before) = (looks.map(compile), pipelines(&gpu));
    for effect in compiled.iter().rev() {
        let id = gpu.scene.add(effect).unwrap();
        gpu.scene.spawn(id, [0.0; 3]).unwrap();
        assert_eq!(frame(&mut gpu, 0.3, &view()).draws, 1);
    }
    assert_eq!(pipelines(&gpu), before);

    let with_depth =
        Targets::new(wgpu::TextureFormat::Rgba8Unorm).depth(wgpu::TextureFormat::Depth32Float);
    let made = [with_depth.clone().reversed_z(true), with_depth].map(|targets| {
        let before = pipelines(&gpu);
        gpu.scene.add_targets(&targets).unwrap();
        pipelines(&gpu) - before
    });
    // The resolve of splats tests no depth.
    assert_eq!(2 * (made[0] - 1), made[1] - 1);
}

#[test]
fn a_frame_of_fire_takes_at_most_ten_dispatches() {
    let mut gpu = offscreen();
    let effect = gpu.scene.load(&Effect::preset("fire").unwrap()).unwrap();
    gpu.scene.spawn(effect, Spawn { prewarm: 4.0, ..Spawn::default() }).unwrap();
    let view = View::look_at([0.0, 1.0, 3.0], [0.0; 3], 45.0, [64, 64]);
    frame(&mut gpu, 0.0, &view);
    let most = (0..120).map(|_| frame(&mut gpu, 1.0 / 60.0, &view).dispatches).max();
    assert!(most <= Some(10), "{most:?}");
}

#[test]
fn an_effect_is_drawn_without_the_features_of_those_that_are_only_loaded() {
    let mut gpu = offscreen();
    load(&mut gpu, r#"{ "ribbon": {}, "material": { "lit": {} } }"#);
    let plain = load(&mut gpu, r#"{ "sprite": { "aspect": 2 } }"#);
    gpu.scene.spawn(plain, [0.0; 3]).unwrap();
    frame(&mut gpu, 0.1, &view());
    let Group { draw_key, flags, .. } = gpu.scene.backend.lists[0].groups[0];
    let wanted = PipelineKey::Primitives { draw_key, flags, is_shadow: false, has_banks: false };
    assert_eq!(
        gpu.scene.backend.context.compiler.leanest_pipeline(wanted, &[], 0).unwrap().0,
        wanted
    );
}
