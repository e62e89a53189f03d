//! An author's WGSL can't hang the GPU or its compiler.

use motes::effect::{Custom, Problem};
use motes::{Effect, EffectId, Error, Options, Scene};

use crate::support::*;

const ROUNDS: u32 = 16_384;

fn with_code(count: u32, code: &str, parameter: u32) -> Effect {
    let json = format!(
        r#"{{ "name": "magic", "emission": {{ "count": {count} }}, "size": 9, "material": {{ "mask": "square" }} }}"#
    );
    let mut effect = effect(&json);
    let parameters = vec![f64::from(parameter).into()];
    effect.emitters[0].custom = Some(Custom::default().code(code).parameters(parameters));
    effect
}

fn start(player: &mut Player, effect: &Effect) -> EffectId {
    let id = player.scene().load(effect).unwrap();
    player.scene().spawn(id, [0.0; 3]).unwrap();
    player.play(0.05);
    id
}

#[track_caller]
fn assert_cut_short_at(line: u32, player: &mut Player, id: EffectId) {
    let warnings = player.scene().warnings(id).unwrap();
    let is_named = |it: &str| it.starts_with("`magic`") && it.contains(&format!("at line {line}:"));
    assert!(matches!(warnings, [it] if is_named(it)), "{warnings:?}");
}

#[test]
fn loops_run_to_the_last_round_of_the_budget_and_no_further() {
    // The rounds of both loops count together.
    let code = "fn sum(n: u32, mask: u32) -> u32 {
            var total = 0u;
            for (var i = 0u; i < n; i++) { total += 1u + (i & mask); }
            return total;
        }
        fn initialize(p: Particle) -> Particle {
            let mask = u32(p.parameters.y);
            var born = p;
            born.position.x = f32(sum(100u, mask) + sum(u32(p.parameters.x) - 100u, mask));
            return born;
        }";
    on_both(|player| {
        let id = start(player, &with_code(1, code, ROUNDS));
        assert_eq!(player.particles()[0].position[0], ROUNDS as f32);
        assert!(player.scene().warnings(id).unwrap().is_empty());
    });

    on_both(|player| {
        let id = start(player, &with_code(1, code, ROUNDS + 1));
        assert_eq!(player.particles()[0].position[0], 0.0);
        assert_cut_short_at(3, player, id);
    });
}

#[test]
fn each_kind_of_endless_loop_ends_and_is_named() {
    for body in [
        "var i = 0; while i < 10 { a += 1.0; } return vec3f(a);",
        "for (;;) { a += 1.0; if a < 0.0 { return vec3f(a); } continue; } return vec3f(1.0);",
        "loop { if a < 0.0 { return vec3f(a); } continuing { loop { a += 1.0; if a < 0.0 { break; } } } } return vec3f(1.0);",
    ] {
        let code =
            format!("fn force(p: Particle) -> vec3f /* {{ for */ {{\nvar a = p.age;\n{body} }}");
        on_both(|player| {
            let id = start(player, &with_code(70, &code, 0));
            assert!(player.particles().iter().all(|particle| particle.velocity == [0.0; 3]));
            assert_cut_short_at(3, player, id);
        });
    }
}

#[test]
fn no_kind_of_blank_hides_a_loop_from_the_budget() {
    for before in ["// note\u{c}", "// note\u{2028}", "\u{200e}"] {
        let code = format!(
            "fn initialize(p: Particle) -> Particle {{ var q = p; {before}for (var i = 0; i < 20000; i++) {{ q.size += 1.0; }} return q; }}"
        );
        on_both(|player| {
            let id = start(player, &with_code(1, &code, 0));
            assert_cut_short_at(1, player, id);
        });
    }
}

#[test]
fn a_fragment_function_that_runs_out_leaves_its_pixel_as_it_was() {
    let code = "fn fragment(p: Pixel) -> vec4f {
        var red = 0.0;
        while red < 0.5 { red += select(0.0, 0.25, p.uv.x < 0.5); }
        return vec4f(red, 0.0, 0.0, 1.0);
    }";
    on_both(|player| {
        let id = start(player, &with_code(1, code, 0));
        assert!(player.scene().warnings(id).unwrap().is_empty());
        let image = player.render(&flat_view([4, 4]));
        assert_eq!([0, 3].map(|x| pixel(&image, x, 2)), [[0.5, 0.0, 0.0, 1.0], [1.0; 4]]);
        assert_cut_short_at(3, player, id);
    });
}

#[test]
fn particles_that_take_turns_at_long_loops_are_right_or_named() {
    // Each stays within the budget, but side by side they pass the cap that Mesa 22 has.
    let code = "fn initialize(p: Particle) -> Particle {
        var born = p;
        for (var turn = 0u; turn < 64u; turn++) {
            let rounds = select(0u, u32(p.parameters.x), p.seed % 64u == turn);
            for (var i = 0u; i < rounds; i++) { born.position.x += 1.0; }
        }
        return born;
    }";
    on_both(|player| {
        let id = start(player, &with_code(256, code, 16_000));
        let places: Vec<_> =
            player.particles().iter().map(|particle| particle.position[0]).collect();
        assert!(places.iter().all(|&x| x == 16_000.0 || x == 0.0), "{places:?}");
        assert_eq!(player.scene().warnings(id).unwrap().is_empty(), !places.contains(&0.0));
    });
}

#[test]
fn local_memory_and_inlined_size_are_limited() {
    let force = |body: &str| format!("fn force(p: Particle) -> vec3f {{ {body} }}");
    let table =
        |length| format!("var t: array<f32, {length}>; t[p.seed % 9u] = 1.0; return vec3f(t[1]);");
    let doubling = |levels| {
        let level = |n| format!("fn g{n}(x: f32) -> f32 {{ return g{m}(g{m}(x)); }}", m = n - 1);
        let levels_text: String = (1..=levels).map(level).collect();
        let call = force(&format!("return vec3f(g{levels}(p.age));"));
        format!("fn g0(x: f32) -> f32 {{ return sin(x); }} {levels_text} {call}")
    };
    let mut scene = Scene::on_cpu(&Options::default()).unwrap();
    for (code, limit) in [
        (force(&table(4096)), None),
        (force(&table(4097)), Some("16384")),
        (force(&table(1_000_000)), Some("16384")),
        (format!("var<private> more: array<f32, 9>; {}", force(&table(4090))), Some("16384")),
        (force("let t = array<f32, 5000>(); return vec3f(t[p.seed % 9u]);"), Some("16384")),
        (
            force(
                "let i = p.seed % 9u; let a = array<f32, 3000>(); let b = array<u32, 3000>(); return vec3f(a[i] * f32(b[i]));",
            ),
            Some("16384"),
        ),
        (
            format!(
                "fn f(p: Particle) -> vec3f {{ {} }} {}",
                table(3000),
                force("return f(p) + f(p);")
            ),
            Some("16384"),
        ),
        (doubling(8), None),
        (doubling(11), Some("65536")),
        (doubling(80), Some("65536")),
    ] {
        match (scene.load(&with_code(1, &code, 0)), limit) {
            (Ok(_), None) => {}
            (Err(Error::Effect(error)), Some(limit)) => {
                assert!(
                    error.problem() == Problem::Wgsl && error.to_string().contains(limit),
                    "{error}"
                );
            }
            (result, _) => panic!("{result:?} for {code}"),
        }
    }
}
