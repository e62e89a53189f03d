//! What is past a limit is refused, with the limit in the message.

use motes::effect::Color;
use motes::field::{ImportOptions, VectorField};
use motes::{Backdrop, Effect, Error, Image, Options, Scene};
use serde_json::{Value as Json, json};

use crate::support::{flat_view, on_both};

fn load(effect: &Json) -> Result<(), Error> {
    let effect = Effect::from_json(&effect.to_string())?;
    Scene::on_cpu(&Options::default())?.load(&effect).map(drop)
}

fn with(emitter: Json) -> Json {
    json!({ "emitters": [emitter] })
}

/// `make` gives an effect with so many of something.
#[track_caller]
fn assert_limit(most: usize, words: &str, make: impl Fn(usize) -> Json) {
    load(&make(most)).unwrap();
    let error = load(&make(most + 1)).unwrap_err().to_string();
    assert!(error.contains(words), "{error}");
}

#[test]
fn an_effect_may_reach_each_limit_but_not_pass_it() {
    assert_limit(
        1 << 20,
        "limit of 1 MiB",
        |bytes| json!({ "emitters": [], "comment": " ".repeat(bytes - r#"{"emitters":[],"comment":""}"#.len()) }),
    );
    assert_limit(256, "256 emitters", |count| json!({ "emitters": vec![json!({}); count] }));
    assert_limit(256, "256 keys", |count| {
        with(json!({ "size": { "over_life": vec![[0, 1]; count] } }))
    });
    assert_limit(16, "16 colliders", |count| {
        with(json!({ "colliders": vec![json!({ "type": "plane" }); count] }))
    });
    assert_limit(4, "4 zones", |count| {
        with(json!({ "zones": vec![json!({ "type": "wind" }); count] }))
    });
    assert_limit(100_000_000, "0 to 100000000", |rate| {
        with(json!({ "emission": { "rate": rate } }))
    });
    assert_limit(10_000_000, "0 to 10000000 s", |seconds| with(json!({ "lifetime": seconds })));
    assert_limit(8, "8 deep", |depth| {
        let child = |of| json!({ "emission": { "on": "death", "of": format!("emitter{of}") } });
        let emitters: Json = [json!({})].into_iter().chain((0..depth).map(child)).collect();
        json!({ "emitters": emitters })
    });
}

#[test]
fn code_that_would_overflow_the_compilers_stack_is_refused() {
    let code = |body: String, more: String| {
        let code = format!(
            "fn force(p: Particle) -> vec3f {{ var v = vec3f(); {body} return v; }} {more}"
        );
        with(json!({ "custom": { "code": code } }))
    };
    let chains = [
        ("v = v", " + v", ";"),
        ("v = ", "- ", "v;"),
        ("v = v", ".zyx", ";"),
        ("if true {}", " else if true {}", ""),
    ];
    for (start, link, end) in chains {
        let chain = |links| code(format!("{start}{}{end}", link.repeat(links)), String::new());
        load(&chain(100)).unwrap();
        let error = load(&chain(20_000)).unwrap_err().to_string();
        assert!(error.contains("at most 128 deep"), "{error}");
    }
    // Length is not depth.
    let table = format!("const TABLE = array({});", "-1.0, ".repeat(500));
    load(&code("v += v * 2.0; if v.x > 0.0 {} else {} ".repeat(200), table)).unwrap();
    assert_limit(511, "512 names", |count| {
        let link = |n| format!("const c{n} = c{};", n + 1);
        code(
            String::new(),
            (1..count).map(link).collect::<String>() + &format!("const c{count} = 1;"),
        )
    });
}

#[test]
fn a_tier_names_each_emitter_once() {
    let entries = vec![json!({ "name": "emitter0" }); 2];
    let error = load(&json!({ "emitters": [{}], "quality": { "low": { "emitters": entries } } }));
    assert!(error.unwrap_err().to_string().contains("`emitter0` is listed twice"));
}

#[test]
fn a_huge_name_is_cut_short_before_it_is_compared() {
    let [name, of] = ["a", "b"].map(|letter| letter.repeat(100_000));
    let effect =
        json!({ "emitters": [{ "name": name }, { "emission": { "on": "death", "of": of } }] });
    assert!(load(&effect).unwrap_err().to_string().contains("bbb...`"));
}

#[test]
fn a_field_of_too_many_cells_is_refused_from_its_header() {
    // Were the rest read, its decimal commas would be the fault.
    let text = format!("500,500,500\n0,0,0\n1,1,1\n{}0,05", "1,2,3\n".repeat(1000));
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, &text).unwrap();
    let options = ImportOptions::default();
    for result in
        [VectorField::open(&file, &options), VectorField::parse(text.as_bytes(), &options)]
    {
        assert!(result.unwrap_err().to_string().contains("at most 67108864 cells"));
    }
}

#[test]
fn a_backdrop_too_large_to_paint_at_once_keeps_every_pixel() {
    let view = flat_view([1000, 300]);
    let mut backdrop = Backdrop::from(Image::new(view.size, Color::BLACK).unwrap());
    for (pixel, index) in backdrop.color.pixels_mut().iter_mut().zip(0u32..) {
        *pixel = [index % 1000, index / 1000, 0, 1].map(|x| x as f32);
    }
    on_both(|player| assert!(player.0.render_over(&view, &backdrop).unwrap() == backdrop.color));
}
