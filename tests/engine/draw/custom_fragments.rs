//! An author's own fragment function, and its twin.

use glam::Vec4;
use motes::effect::CustomPixel;
use motes::parity::Parity;
use motes::{Effect, Image, Options, Scene};

use crate::support::walls::*;
use crate::support::*;

/// Each quarter shows something else.
const QUARTERS: &str = "fn fragment(p: Pixel) -> vec4f {
    if p.uv.y < 0.5 {
        return select(vec4f(p.uv, p.life, 1.0), p.parameters, p.uv.x > 0.5);
    }
    return select(vec4f(p.position.xz * 0.1, p.age, 1.0), sample(p, vec2f(0.1)) * p.tint, p.uv.x > 0.5);
}";

fn quarters(p: CustomPixel) -> [f32; 4] {
    match (p.uv[0] > 0.5, p.uv[1] < 0.5) {
        (false, true) => [p.uv[0], p.uv[1], p.life, 1.0],
        (true, true) => p.parameters,
        (false, false) => [p.position[0] * 0.1, p.position[2] * 0.1, p.age, 1.0],
        (true, false) => (Vec4::from(p.sample([0.1; 2])) * Vec4::from(p.tint)).into(),
    }
}

fn with_fragment(code: &str) -> Effect {
    let custom = format!(r#""custom": {{ "code": {code:?}, "parameters": [0.2, 0.4, 3, 0.5] }}"#);
    let more = format!(r#""name": "own", {custom}, "material": {{ "texture": "corner" }}"#);
    let mut effect = staged(&[one([10.0, 0.0, 3.0], 20.0, [0.5, 1.0, 1.0, 1.0], &more)]);
    let mut corner = Image::new([8, 8], motes::effect::Color::BLACK).unwrap();
    corner.pixels_mut().chunks_mut(8).take(4).for_each(|row| row[..4].fill([1.0, 1.0, 0.0, 1.0]));
    effect.assets.insert_image("corner", corner);
    effect
}

#[test]
fn a_fragment_function_has_its_pixel_parameters_and_texture() {
    let (alone, view) = (with_fragment(QUARTERS), flat_view([40, 20]));
    let mut twinned = alone.clone();
    twinned.emitters[0].custom =
        alone.emitters[0].custom.clone().map(|c| c.fragment_twin(quarters));
    let assert_quarters = |player: &mut Player, effect: &Effect| {
        player.start(effect);
        player.play(0.9);
        let image = player.render(&view);
        assert_near(rgb(&image, 24, 2), [0.225, 0.125, 0.1], CLOSE);
        assert_near(rgb(&image, 35, 5), [0.1, 0.2, 1.5], CLOSE);
        assert_near(rgb(&image, 24, 15), [0.45, 0.3, 0.9], CLOSE);
        assert_near(rgb(&image, 35, 15), [0.5, 1.0, 0.0], CLOSE);
    };
    on_both(|player| assert_quarters(player, &alone));
    assert_quarters(&mut on_cpu(&Options::default()), &twinned);

    let mut parity = Parity::new(&device(), &Options::default()).unwrap();
    let id = parity.scene().load(&alone).unwrap();
    parity.scene().spawn(id, [0.0; 3]).unwrap();
    parity.play(0.1, 10.0, |_| {}).unwrap();
    parity.compare_view(&view).unwrap();
    let report = parity.report();
    assert!(report.passed() && report.uncompared.is_empty(), "{report}");
}

#[test]
fn cells_that_are_hashed_with_a_sine_pass_parity() {
    let code = "fn fragment(p: Pixel) -> vec4f {
        let hash = fract(sin(dot(floor(p.uv * 10.0), vec2f(127.1, 311.7))) * 43758.547);
        return vec4f(vec3f(hash), 1.0);
    }";
    let mut parity = Parity::new(&device(), &Options::default()).unwrap();
    let id = parity.scene().load(&with_fragment(code)).unwrap();
    // The cells' edges fall on the centres of pixels.
    parity.scene().spawn(id, [-0.5, 0.0, 0.0]).unwrap();
    let pictures = parity.compare_view(&flat_view([40, 20])).unwrap();
    assert!(parity.report().passed(), "{}", parity.report());
    let greys: std::collections::HashSet<_> = pictures.actual().to_srgb8().into_iter().collect();
    assert!(greys.len() > 50);
}

#[test]
fn a_faulty_fragment_function_is_refused_with_its_authors_line() {
    let faults = [
        ("fn fragment(p: Pixel) -> vec4f {\n\n  return p.colour;\n}", "line 3"),
        ("fn fragment(p: Pixel) -> vec4f {\n  return sample(p);\n}", "line 2"),
        ("fn fragment(p: Pixel) -> vec3f { return p.position; }", "fn fragment(p: Pixel) -> vec4f"),
        ("fn fragment(p: Pixel) -> vec4f { return dpdx(p.color); }", "derivatives"),
        ("fn fragment(p: Pixel) -> vec4f { return vec4f(view.forward); }", "view"),
    ];
    let mut scene = Scene::on_cpu(&Options::default()).unwrap();
    for (code, hint) in faults {
        let error = scene.load(&with_fragment(code)).unwrap_err().to_string();
        assert!(error.contains("custom.code") && error.contains(hint), "{error}");
    }
}
