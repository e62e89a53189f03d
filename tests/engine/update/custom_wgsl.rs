//! An author's own force and initialiser, and their twins.

use motes::effect::{Custom, CustomParticle};
use motes::parity::Parity;
use motes::{Effect, Options, Scene};

use crate::support::births::*;
use crate::support::*;

/// Beside a brief particle that can be a parent.
fn with_code(settings: &str, code: &str, twins: impl FnOnce(Custom) -> Custom) -> Effect {
    let mut effect = effect(&format!(
        r#"{{ "name": "own", {settings}, "custom": {{ "code": {code:?}, "parameters": [4, [1, 2]] }} }},
           {{ "name": "parent", "emission": {{ "count": 1 }}, "lifetime": 0.1 }}"#
    ));
    effect.emitters[0].custom = effect.emitters[0].custom.take().map(twins);
    effect
}

const SPRING: &str = "fn force(p: Particle) -> vec3f { return p.position * -p.parameters.x; }";

fn spring(p: CustomParticle) -> [f32; 3] {
    p.position.map(|x| x * -p.parameters[0])
}

#[test]
fn a_force_acts_in_the_effects_space() {
    let settings = r#""emission": { "count": 1 }, "lifetime": 9, "position": [1, 0, 0]"#;
    let effect = with_code(settings, SPRING, |custom| custom);
    on_both(|player| {
        let mut transform = quarter_turn_about_y();
        transform[13] = 5.0;
        player.start_as(&effect, transform);
        player.play(1.0);
        assert_near(player.particles()[0].position, [0.0, 5.0, -2f32.cos()], 1e-3);
    });
}

#[test]
fn an_initialiser_sets_a_particles_first_state_and_knows_the_time_of_its_birth() {
    let code = "fn initialize(p: Particle) -> Particle {
        var q = p;
        q.position.x += p.time;
        q.velocity = vec3f(0.0, p.parameters.y, 0.0);
        q.lifetime = select(0.75, 99.0, random(p, 0u) < 0.5);
        q.size = 3.0;
        q.color = vec4f(random(p, 1u), 0.5, 4.0, 1.0);
        return q;
    }";
    on_both(|player| {
        for emission in
            [r#""rate": 4000"#, r#""on": "birth", "of": "parent", "count": 2000, "duration": 0.5"#]
        {
            let settings = format!(r#""emission": {{ {emission} }}"#);
            let effect = with_code(&settings, code, |custom| custom);
            let particles = player.run(&effect, 0.5);
            assert_uniform(particles.iter().map(|p| p.color[0]));
            assert_uniform(particles.iter().map(|p| p.velocity[1] - 1.0));
            assert_share(
                particles.iter().filter(|p| p.lifetime == 0.75).count(),
                particles.len(),
                0.5,
            );
            for p in &particles {
                assert_near([p.position[0], p.size, p.color[2]], [0.5 - p.age, 0.3, 4.0], 1e-4);
                assert!(p.lifetime <= 1.0);
            }
        }
    });
}

#[test]
fn an_authors_names_may_be_the_engines_or_those_of_fields() {
    let code = "
        struct Dispatch { x: f32, size: f32 }
        const size = 2.0;
        const x = 3.0;
        var<private> emitters: f32 = 1.0;
        fn hash(m: Dispatch) -> f32 { return m.x * m.size; }
        fn color(time: f32) -> vec4f { return vec4f(time); }
        fn initialize(p: Particle) -> Particle {
            var q = p;
            let user_hash = emitters;
            q.size = size;
            q.color = color(0.5);
            q.position.x = hash(Dispatch(x, size)) + user_hash;
            return q;
        }";
    let effect = with_code(r#""emission": { "count": 1 }"#, code, |custom| custom);
    on_both(|player| {
        let particle = &player.run(&effect, 0.0)[0];
        assert_eq!((particle.position[0], particle.size, particle.color), (7.0, 0.2, [0.5; 4]));
    });
}

#[test]
fn errors_point_at_the_authors_own_line() {
    let head = "fn force(p: Particle) -> vec3f {";
    for (code, words) in [
        (format!("{head}\n  let a = 1.0\n  return vec3f(a);\n}}"), "line 3"),
        (format!("\n{head}\n\n  return p.speed;\n}}"), "line 4"),
        (format!("{head}\n  return hash(1u);\n}}"), "line 2"),
        (format!("{head}\n  let a = 1.0;\n  return p.age;\n}}"), "line 3"),
        (format!("{head}\n  return vec3f();\n"), "line 2"),
        (format!("{SPRING}\nfn random() {{}}"), "line 2"),
        ("fn force() -> f32 { return 1.0; }".into(), "must be `fn force(p: Particle) -> vec3f`"),
        ("fn other() {}".into(), "define `fn force"),
        (format!("@group(0) @binding(0) var<uniform> u: f32;\n{SPRING}"), "bindings"),
    ] {
        let error = refusal(&format!(r#"{{ "custom": {{ "code": {code:?} }} }}"#));
        assert!(error.contains(words) && error.contains("custom.code"), "{code}\n{error}");
    }
    let mut from_file = effect(r#"{ "custom": { "file": "push.wgsl" } }"#);
    from_file.assets.insert("push.wgsl", &b"// Pushes.\nfn force( {"[..]);
    let error = Scene::on_cpu(&Options::default()).unwrap().load(&from_file).unwrap_err();
    assert!(error.to_string().contains("push.wgsl: line 2"), "{error}");
}

#[test]
fn parity_compares_the_code_itself_or_the_closure_that_stands_for_it() {
    let (settings, device) = (r#""position": [1, 0, 0]"#, device());
    let report_on = |effect: &Effect| {
        let mut parity = Parity::new(&device, &Options::default()).unwrap();
        let id = parity.scene().load(effect).unwrap();
        parity.scene().spawn(id, [0.0; 3]).unwrap();
        parity.play(0.2, 60.0, |_| {}).unwrap();
        parity.report().clone()
    };
    let report = report_on(&with_code(settings, SPRING, |custom| custom));
    assert!(report.passed() && report.bit_exact && report.uncompared.is_empty(), "{report}");
    // A closure needs only to be within the tolerance.
    let nearly = |p| spring(p).map(|x| x * 1.000001);
    let report = report_on(&with_code(settings, SPRING, |custom| custom.force_twin(nearly)));
    assert!(report.passed() && !report.bit_exact, "{report}");
    assert!(
        !report_on(&with_code(settings, SPRING, |custom| custom.force_twin(|_| [0.0; 3]))).passed()
    );
}
