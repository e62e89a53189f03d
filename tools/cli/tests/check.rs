//! `motes check`, and what its goldens catch.

mod support;

use motes::Image;
use motes::effect::Color;
use serde_json::{Value, json};

use self::support::*;

const CHECK: &str = "check fx.json --golden golden --json";

fn write(folder: &Folder, emitters: &Value, preview: &Value) {
    folder.write("fx.json", &json!({ "emitters": emitters, "preview": preview }).to_string());
}

fn golden_of(report: &Value) -> &str {
    report["effects"][0]["golden"].as_str().unwrap()
}

/// Blesses one effect, and returns what is said when the other takes its place.
fn verdict_after(before: Value, after: Value, preview: Value) -> String {
    let folder = Folder::new();
    write(&folder, &before, &preview);
    folder.run(&format!("{CHECK} --size 64x48 --bless"), 0);
    write(&folder, &after, &preview);
    golden_of(&folder.json(CHECK, 1)).into()
}

#[test]
fn a_golden_keeps_its_camera_and_refuses_flags_that_contradict_it() {
    let folder = Folder::new();
    let check = "check ball.json --golden golden --json";
    assert!(golden_of(&folder.json(check, 1)).contains("--bless"));
    folder.run(&format!("{check} --time 1 --size 64x64 --bless"), 0);
    let report = folder.json(&format!("{check} --time 1"), 0);
    assert_eq!([&report["effects"][0]["steps"], &report["effects"][0]["particles"]], [60, 5]);
    assert_eq!(report["probe"]["keeps_exact_arithmetic"], true);
    folder.run(&format!("{check} --fast-math"), 0);
    assert!(
        golden_of(&folder.json(&format!("{check} --seed 3"), 1))
            .contains("blessed with --seed 0, not 3")
    );
}

#[test]
fn black_smoke_is_seen_against_the_background() {
    let smoke = |size| json!([{ "name": "smoke", "size": size, "color": "#000000" }]);
    let preview = json!({ "eye": [0, 0, 5], "target": [0, 0, 0], "background": "#8090a0" });
    let verdict = verdict_after(smoke(0.2), smoke(1.0), preview);
    assert!(
        verdict.contains("`smoke` has a size of 1.000 and had 0.200; the picture differs"),
        "{verdict}"
    );
}

#[test]
fn the_camera_does_not_follow_an_emitter_that_moves() {
    let at = |x| json!([{ "position": [x, 0, 0], "launch": { "spread": 30, "speed": 2 } }]);
    let verdict = verdict_after(at(0), at(50), json!({}));
    assert!(verdict.contains("has moved 50.000 m; the picture differs"), "{verdict}");
}

#[test]
fn a_brief_late_flash_is_missed_when_it_is_deleted() {
    let ember = json!({ "name": "ember", "emission": { "count": 1 }, "lifetime": 9, "size": 0.5 });
    let flash =
        json!({ "name": "flash", "emission": { "count": 7, "delay": 5.3 }, "lifetime": 0.05 });
    let verdict = verdict_after(json!([ember, flash]), json!([ember]), json!({}));
    assert!(verdict.contains("`flash` has 0 particles and had 7"), "{verdict}");
}

#[test]
fn a_decal_s_fragment_function_is_drawn_on_the_ground() {
    let decal = |color| {
        let code = format!("fn fragment(p: Pixel) -> vec4f {{ return p.color * vec4f({color}); }}");
        json!([{ "emission": { "count": 1 }, "size": 2, "sprite": { "facing": "decal" }, "custom": { "code": code } }])
    };
    let preview = json!({ "eye": [0, 2, 3], "target": [0, 0, 0], "ground": {} });
    let verdict = verdict_after(decal("1, 0, 0, 1"), decal("0, 0, 1, 1"), preview);
    assert!(verdict.contains("s, the picture differs"), "{verdict}");
}

#[test]
fn an_empty_golden_is_not_blessed() {
    let folder = Folder::new();
    for (emitter, cause) in [
        (json!({ "color": "#000000" }), "no particle shows"),
        (json!({ "emission": { "rate": 0 } }), "no particles"),
    ] {
        write(&folder, &json!([emitter]), &json!({}));
        assert!(
            golden_of(&folder.json(&format!("{CHECK} --size 32x32 --bless"), 1)).contains(cause)
        );
        assert!(!folder.path("golden").exists());
    }
}

#[test]
fn a_golden_of_the_first_release_is_still_read() {
    let folder = Folder::new();
    let camera = "--time 1 --size 64x64 --eye 1,0,6 --target 1,0,0";
    std::fs::create_dir(folder.path("golden")).unwrap();
    folder.run(&format!("render ball.json -o golden/ball.png --backend cpu {camera}"), 0);
    let check = format!("check ball.json --golden golden --json {camera}");
    assert!(golden_of(&folder.json(&check, 0)).contains("one picture over black"));
    folder.write("ball.json", &BALL.replace("#ff0000", "#f00000"));
    assert!(golden_of(&folder.json(&check, 1)).contains("an earlier release blessed it"));
    Image::new([64; 2], Color::BLACK).unwrap().save(folder.path("golden/ball.png")).unwrap();
    assert!(golden_of(&folder.json(&check, 1)).contains("is empty"));
}

#[test]
fn a_failure_writes_one_page_in_which_names_stay_text() {
    let folder = Folder::new();
    let ball = |color| json!([{ "name": "<b>&", "emission": { "count": 1 }, "color": color }]);
    write(&folder, &ball("#ff0000"), &json!({}));
    folder.run(&format!("{CHECK} --size 32x32 --bless"), 0);
    write(&folder, &ball("#e00000"), &json!({}));
    let report = folder.json(CHECK, 1);
    let page = std::fs::read_to_string(folder.path(report["effects"][0]["page"].as_str().unwrap()))
        .unwrap();
    assert!(page.contains("`&lt;b&gt;&amp;` has the colour") && !page.contains("<b>"));
    assert_eq!([page.matches("<h2>").count(), page.matches("data:image/png").count()], [3, 9]);
    assert!(
        folder
            .image("motes-failures/fx.difference.png")
            .pixels()
            .iter()
            .any(|pixel| pixel[0] > 0.5)
    );

    folder.write("golden/fx.golden", r#"{ "format": 2 }"#);
    assert!(golden_of(&folder.json(CHECK, 1)).contains("a later release"));
}
