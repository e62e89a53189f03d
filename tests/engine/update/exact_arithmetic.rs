//! What an author's WGSL computes, against Rust's own arithmetic and against known answers.

use glam::{Mat4, Vec3, Vec4};
use motes::Effect;
use motes::effect::Custom;

use crate::support::*;

fn with_code(settings: &str, code: &str) -> Effect {
    let mut effect = effect(&format!("{{ {settings} }}"));
    effect.emitters[0].custom = Some(Custom::default().code(code));
    effect
}

/// Runs `body` for each of many births, and returns the six numbers that it leaves in `a` and `b`.
fn results(player: &mut Player, count: u32, helpers: &str, body: &str) -> Vec<[f32; 6]> {
    let code = format!(
        "{helpers} fn initialize(p: Particle) -> Particle {{
            var a: vec3f; var b: vec3f; {body}
            var born = p; born.position = a; born.velocity = b; return born;
        }}"
    );
    let particles =
        player.run(&with_code(&format!(r#""emission": {{ "count": {count} }}"#), &code), 0.0);
    assert_eq!(particles.len(), count as usize);
    particles.iter().map(|it| bytemuck::cast([it.position, it.velocity])).collect()
}

#[test]
fn quotients_and_roots_are_correctly_rounded() {
    // Mantissas of few bits make exact results, and those of all ones the hardest roundings.
    let number = "fn number(p: Particle, n: u32) -> f32 {
        let bits = u32(random(p, n) * 16777216.0) >> 1u;
        let cut = u32(random(p, n + 1u) * 40.0);
        let mantissa = select(bits, select((bits >> cut) << cut, bits | (0x7fffffu >> cut), cut % 2u == 0u), cut < 23u);
        return bitcast<f32>(mantissa | ((107u + u32(random(p, n + 2u) * 40.0)) << 23u)) * sign(random(p, n + 3u) - 0.3);
    }";
    let body = "a = vec3f(number(p, 0u), number(p, 4u), f32(p.seed & 0xffffu));
        b = vec3f(a.x / a.y, sqrt(abs(a.x)), f32((p.seed << 16u) | 0x181u));";
    on_both(|player| {
        for [x, y, half, quotient, root, large] in results(player, 200_000, number, body) {
            let right = [x / y, x.abs().sqrt(), ((half as u32) << 16 | 0x181) as f32];
            assert_eq!([quotient, root, large], right, "for {x:e} and {y:e}");
        }
    });
}

#[test]
fn the_built_in_functions_are_as_accurate_as_wgsl_asks() {
    type Case = (&'static str, [f32; 2], fn(f64) -> f64, f64);
    // The bound is on the error over the result, or over 1 if the result is smaller.
    let cases: [Case; 22] = [
        ("sin(x)", [-7.0, 7.0], f64::sin, 1.5e-7),
        ("cos(x)", [-1e4, 1e4], f64::cos, 2e-7),
        ("tan(x)", [-1.5, 1.5], f64::tan, 4e-7),
        ("asin(x)", [-1.0, 1.0], f64::asin, 3e-7),
        ("acos(x)", [-1.0, 1.0], f64::acos, 3e-7),
        ("atan(x)", [-9.0, 9.0], f64::atan, 3e-7),
        ("atan2(x, -0.75)", [-3.0, 3.0], |x| x.atan2(-0.75), 3e-7),
        ("exp(x)", [-5.0, 40.0], f64::exp, 2e-7),
        ("exp2(x)", [-5.0, 55.0], f64::exp2, 2e-7),
        ("log(x)", [1e-3, 9.0], f64::ln, 2e-7),
        ("log2(x)", [0.0, 1e9], f64::log2, 2e-7),
        ("pow(x, 2.25)", [0.0, 9.0], |x| x.powf(2.25), 1.5e-6),
        ("pow(x, 3.0)", [-4.0, 4.0], |x| x.powi(3), 1.5e-6),
        ("sinh(x)", [-9.0, 9.0], f64::sinh, 3e-7),
        ("cosh(x)", [-9.0, 9.0], f64::cosh, 3e-7),
        ("tanh(x)", [-99.0, 99.0], f64::tanh, 3e-7),
        ("asinh(x)", [-9.0, 9.0], f64::asinh, 3e-7),
        ("acosh(x)", [1.0, 9.0], f64::acosh, 3e-7),
        ("atanh(x)", [-0.99, 0.99], f64::atanh, 3e-7),
        ("inverseSqrt(x)", [0.01, 9.0], |x| x.powf(-0.5), 2e-7),
        ("x % 0.75", [-9.0, 9.0], |x| x % 0.75, 1e-7),
        ("degrees(x) + radians(x)", [-9.0, 9.0], |x| x.to_degrees() + x.to_radians(), 2e-7),
    ];
    let arm = |((call, [low, high], ..), index): (&Case, u32)| {
        format!(
            "case {index}u: {{ let x = mix({low:?}, {high:?}, random(p, 0u)); a = vec3f(x, {call}, {index}.0); }}"
        )
    };
    let arms: String = cases.iter().zip(0..).map(arm).collect();
    let body = format!("switch p.seed % {}u {{ {arms} default: {{}} }}", cases.len());
    on_both(|player| {
        for [x, found, index, ..] in results(player, 40_000, "", &body) {
            let (call, _, function, bound) = cases[index as usize];
            let right = function(x.into());
            assert!(
                (f64::from(found) - right).abs() <= bound * right.abs().max(1.0),
                "{call} of {x} is {right}, not {found}"
            );
        }
    });
}

#[test]
fn half_floats_are_the_nearest() {
    let body =
        "a.x = (floor(random(p, 0u) * 8192.0) - 4096.0) * exp2(floor(random(p, 1u) * 39.0) - 35.0);
        b = vec3f(quantizeToF16(a.x), unpack2x16float(pack2x16float(vec2f(a.x, -a.x))));";
    on_both(|player| {
        for [x, .., quantized, low, high] in results(player, 20_000, "", body) {
            let right = half::f16::from_f32(x).to_f32();
            assert_eq!([quantized, low, -high], [right; 3], "for {x:e}");
        }
    });
}

#[test]
fn vectors_and_matrices_agree_with_glam() {
    let columns =
        [[2.0, 1.0, 0.0, -1.0], [0.5, 3.0, 1.0, 2.0], [1.0, -2.0, 4.0, 0.0], [0.0, 1.0, 1.5, 5.0]];
    let (m, v) = (Mat4::from_cols_array_2d(&columns), Vec4::new(1.0, -2.0, 0.5, 3.0));
    let (ray, normal) = (v.truncate().normalize(), Vec3::new(0.0, 0.8, 0.6));
    let numbers =
        columns.as_flattened().iter().map(|x| format!("{x:?}")).collect::<Vec<_>>().join(", ");
    let given = format!(
        "let m = mat4x4f({numbers}) * p.size; let v = vec4f(1.0, -2.0, 0.5, 3.0) * p.size;
        let ray = normalize(v.xyz); let normal = vec3f(0.0, 0.8, 0.6);"
    );
    let small = glam::Mat3::from_mat4(m).determinant();
    let cases = [
        ("a = (m * v).xyz; b = (v * m).yzw;", [(m * v).truncate(), Vec3::from_slice(&(m.transpose() * v).to_array()[1..])]),
        (
            "a = (m * transpose(m) - m)[2].xyz;
            b = vec3f(determinant(m), determinant(mat3x3f(m[0].xyz, m[1].xyz, m[2].xyz)), determinant(mat2x2f(m[0].xy, m[1].xy)));",
            [(m * m.transpose() - m).z_axis.truncate(), Vec3::new(m.determinant(), small, 5.5)],
        ),
        ("a = reflect(ray, normal); b = refract(ray, normal, 0.7);", [ray.reflect(normal), ray.refract(normal, 0.7)]),
        ("a = cross(ray, normal); b = faceForward(v.xyz, ray, normal);", [ray.cross(normal), v.truncate()]),
    ];
    let mut player = on_cpu(&Default::default());
    for (body, right) in cases {
        let found = results(&mut player, 1, "", &format!("{given} {body}"))[0];
        assert_near::<6>(found, bytemuck::cast(right), 1e-5);
    }
}

#[test]
fn what_wgsl_leaves_open_has_one_answer() {
    let body = "let zero = p.age; let n = i32(p.size); var row = array(10.0, 20.0, 30.0);
        a = vec3f(min(1.0 / -zero, 5.0), zero / zero + sqrt(zero - 1.0) + normalize(vec2f(zero)).x, (zero + 1e-20) * 1e-20 * 1e38);
        b = vec3f(row[n + 7] + row[-n], f32(7 / (n - 1) + (1i << u32(n + 32))), f32(bitcast<u32>(-zero)) + (zero + 3e38) * 9.0 * zero);";
    on_both(|player| assert_eq!(results(player, 1, "", body)[0], [5.0, 0.0, 0.0, 60.0, 9.0, 0.0]));
}

#[test]
fn each_call_starts_with_fresh_private_variables_and_a_fresh_budget() {
    let code = "var<private> calls = 2.0;
        fn force(p: Particle) -> vec3f {
            for (var i = 0; i < 9000; i++) { calls += 1.0; }
            return vec3f(calls - 9000.0, 0.0, 0.0);
        }";
    // With drift, a newborn's first step asks for the force twice.
    let settings =
        r#""emission": { "count": 1 }, "forces": [{ "type": "drift", "velocity": [0, 1, 0] }]"#;
    on_both(|player| {
        assert_near(player.run(&with_code(settings, code), 0.5)[0].velocity, [1.0, 1.0, 0.0], 1e-5)
    });
}

#[test]
fn a_velocity_decays_to_a_plain_zero() {
    let settings =
        r#""emission": { "count": 50 }, "lifetime": 9, "launch": { "spread": 180, "speed": 1 }"#;
    let effect =
        with_code(settings, "fn force(p: Particle) -> vec3f { return p.velocity * -30.0; }");
    on_both(|player| {
        let particles = player.run(&effect, 3.0);
        assert!(
            particles.len() == 50
                && particles.iter().all(|it| it.velocity.map(f32::to_bits) == [0; 3])
        );
    });
}

#[test]
fn errors_in_constants_are_refused_with_their_line() {
    for (call, words) in [
        ("clamp(p.age, 1.0, 0.0)", "low end above"),
        ("clamp(p.position, vec3f(0.0, 2.0, 0.0), vec3f(1.0)).x", "low end above"),
        ("smoothstep(1.0, 1.0, p.age)", "equal ends"),
        ("f32(extractBits(p.seed, 30u, 3u))", "32"),
        ("f32(insertBits(p.seed, 1u, 2u, 31u))", "32"),
        ("ldexp(p.age, 129)", "128"),
        ("f32(p.seed >> 32u)", ""),
        ("f32(p.seed % 0u)", ""),
    ] {
        let effect =
            with_code("", &format!("fn force(p: Particle) -> vec3f {{\n return vec3f({call}); }}"));
        let error = on_cpu(&Default::default()).scene().load(&effect).unwrap_err().to_string();
        assert!(error.contains("line 2") && error.contains(words), "{call}: {error}");
    }
}
