//! Sequences, animations, sheets and presets, made as a user would.

mod support;

use std::fs::{self, File};
use std::io::BufReader;

use motes::Effect;

use self::support::{Folder, text};

/// A puff that lasts a second. Its emitters are given by each test.
const SMOKE: &str = r##"{ "name": "smoke", "color": "#6080a0b0", "size": 0.9 }"##;
const FLAME: &str = r##"{ "name": "flame", "color": [1.5, 0.4, 0.05, 0.7], "size": 0.7, "material": { "blend": "additive" } }"##;
const SOOT: &str =
    r##"{ "name": "soot", "color": "#404040", "size": 0.7, "material": { "blend": "multiply" } }"##;
const HAZE: &str = r##"{ "name": "haze", "size": 2, "material": { "refraction": {} } }"##;

fn puff(emitters: &[&str]) -> Folder {
    let folder = Folder::new();
    let defaults =
        r#"{ "emission": { "count": 6 }, "launch": { "spread": 180, "speed": [0.5, 1.2] } }"#;
    let preview = r#"{ "eye": [1, 1, 4], "target": [0, 0.1, 0] }"#;
    let emitters = emitters.join(",");
    let effect =
        format!(r#"{{ "defaults": {defaults}, "emitters": [{emitters}], "preview": {preview} }}"#);
    folder.write("puff.json", &effect);
    folder
}

impl Folder {
    #[track_caller]
    fn render(&self, arguments: &str) -> String {
        text(&self.run(&format!("render --backend cpu --size 48x32 {arguments}"), 0).stderr)
    }

    #[track_caller]
    fn still(&self, arguments: &str) -> Vec<[u8; 4]> {
        self.render(&format!("-o still.png {arguments}"));
        self.image("still.png").to_srgb8()
    }

    fn names(&self, folder: &str) -> Vec<String> {
        let entries = fs::read_dir(self.path(folder)).unwrap();
        let mut names: Vec<_> =
            entries.map(|it| it.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }
}

fn worst_difference(a: &[[u8; 4]], b: &[[u8; 4]]) -> u8 {
    assert_eq!(a.len(), b.len());
    a.as_flattened().iter().zip(b.as_flattened()).map(|(a, b)| a.abs_diff(*b)).max().unwrap()
}

#[test]
fn flags_override_the_preview_settings() {
    let (folder, at) = (puff(&[SMOKE, FLAME]), "--time 0.5");
    let settings = r#""ground": { "height": -1, "grid": 0.5 }, "exposure": -0.5, "bloom": 0.2, "tone_map": "aces",
        "sun": [0, -1, 0], "wind": [3, 0, 0]"#;
    let blown = r#""defaults": { "forces": [{ "type": "drag", "rate": 1 }] }"#;
    folder.write("plain.json", &format!(r#"{{ "extends": "puff.json", {blown} }}"#));
    folder.write(
        "set.json",
        &format!(r#"{{ "extends": "plain.json", "preview": {{ {settings} }} }}"#),
    );
    let [plain, set] = ["plain", "set"].map(|name| folder.still(&format!("{name}.json {at}")));
    assert_ne!(plain, set);
    let on = "--ground -1 --grid 0.5 --exposure -0.5 --bloom 0.2 --tone-map aces --sun 0,-1,0 --wind 3,0,0";
    assert_eq!(folder.still(&format!("plain.json {at} {on}")), set);
    let off = "--ground off --exposure 0 --bloom 0 --tone-map off --wind 0,0,0";
    assert_eq!(folder.still(&format!("set.json {at} {off}")), plain);
}

#[test]
fn a_sequence_has_the_stills_of_its_times() {
    let folder = puff(&[SMOKE]);
    folder.render("puff.json -o out/f-###.png --time 0.1 --duration 0.5 --frame-rate 7 --fps 13");
    assert_eq!(folder.names("out"), ["f-000.png", "f-001.png", "f-002.png", "f-003.png"]);
    let last = folder.still(&format!("puff.json --time {}", 0.1 + 3.0 / 7.0));
    assert_eq!(folder.image("out/f-003.png").to_srgb8(), last);
    assert!(
        folder.render("puff.json -o out/f-###.png --frame-rate 2").contains("f-002.png is left")
    );
}

#[test]
fn an_animation_frames_all_of_an_effect_that_ends() {
    let folder = Folder::new();
    let shot = r#"{ "name": "shot", "emission": { "count": 1, "delay": 0.25 }, "size": 0.5,
        "launch": { "direction": [1, 0, 0], "speed": 4 } }"#;
    let flash = r#"{ "emission": { "on": "death", "of": "shot" }, "lifetime": 0.75, "size": 0.5 }"#;
    folder.write("shot.json", &format!(r#"{{ "emitters": [{shot}, {flash}] }}"#));
    // The GPU has the harder task of going back to the start after the framing.
    folder.run("render shot.json -o out/##.png --size 48x32 --frame-rate 4 --backend gpu", 0);
    let brightest_column = |name: &String| {
        let pixels = folder.image(&format!("out/{name}")).to_srgb8();
        (0..pixels.len())
            .filter(|&at| pixels[at][0] > 0)
            .max_by_key(|&at| pixels[at][0])
            .map(|at| at % 48)
    };
    let columns: Vec<_> = folder.names("out").iter().map(brightest_column).collect();
    assert!(columns.len() == 8 && columns.is_sorted() && columns[0].is_none(), "{columns:?}");
    assert!(matches!(columns[1], Some(2..10)) && matches!(columns[7], Some(38..46)), "{columns:?}");
}

#[test]
fn a_crossfade_ends_on_what_comes_before_the_first_frame() {
    let (folder, flags) = (puff(&[SMOKE]), "--time 0.1 --frame-rate 10");
    folder.render(&format!("puff.json -o plain/##.png {flags} --duration 0.6"));
    folder.render(&format!("puff.json -o loop/##.png {flags} --duration 0.4 --crossfade 0.2"));
    assert_eq!(folder.names("loop").len(), 4);
    for (frame, own, held, share) in [(0, 2, 0, 0.0), (2, 4, 0, 1.0 / 3.0), (3, 5, 1, 2.0 / 3.0)] {
        let [found, mut expected, held] = [("loop", frame), ("plain", own), ("plain", held)]
            .map(|(name, number)| folder.image(&format!("{name}/0{number}.png")));
        let channels = expected.pixels_mut().as_flattened_mut().iter_mut();
        channels.zip(held.pixels().as_flattened()).for_each(|(x, y)| *x += (y - *x) * share);
        assert!(worst_difference(&found.to_srgb8(), &expected.to_srgb8()) <= 1, "frame {frame}");
    }

    folder.render("puff.json -o sheet.png --sheet 2x2 --duration 0.5 --crossfade 0.25");
    let played = |time| folder.still(&format!("sheet-player.json --time {time}"));
    assert!(played(0.25) == played(5.25) && played(0.25) != played(0.0));
}

#[test]
fn a_sheet_that_cuts_the_effect_off_says_so_and_fit_mends_it() {
    let folder = puff(&[SMOKE]);
    let warns = |flags| {
        folder
            .render(&format!("puff.json -o sheet.png --sheet 2x2 --fov 20{flags}"))
            .contains("cut")
    };
    assert!(warns("") && !warns(" --fit"));
}

#[test]
fn an_apng_has_the_frames_of_the_sequence() {
    let (folder, flags) =
        (puff(&[SMOKE, FLAME]), "--frame-rate 2.5 --duration 0.8 --background #00000000");
    folder.render(&format!("puff.json -o out.png {flags}"));
    folder.render(&format!("puff.json -o ##.png {flags}"));
    let file = BufReader::new(File::open(folder.path("out.png")).unwrap());
    let mut reader = png::Decoder::new(file).read_info().unwrap();
    let animation = reader.info().animation_control.unwrap();
    assert_eq!((animation.num_frames, animation.num_plays), (2, 0));
    for name in ["00.png", "01.png"] {
        let [mut found, mut expected] = [[0; 48 * 32 * 4]; 2];
        reader.next_frame(&mut found).unwrap();
        let control = reader.info().frame_control.unwrap();
        assert_eq!(f64::from(control.delay_num) / f64::from(control.delay_den), 0.4);
        let file = BufReader::new(File::open(folder.path(name)).unwrap());
        png::Decoder::new(file).read_info().unwrap().next_frame(&mut expected).unwrap();
        assert!(found == expected, "{name}");
    }
}

#[test]
fn a_gif_keeps_time_and_is_close_to_the_sequence() {
    let (folder, flags) =
        (puff(&[SMOKE, FLAME]), "--frame-rate 30 --duration 1.1 --background #112335");
    folder.render(&format!("puff.json -o out.gif {flags}"));
    folder.render(&format!("puff.json -o out/##.png {flags}"));
    let mut options = gif::DecodeOptions::new();
    options.set_color_output(gif::ColorOutput::RGBA);
    let mut decoder = options.read_info(File::open(folder.path("out.gif")).unwrap()).unwrap();
    let (mut screen, mut hundredths) = (vec![[0; 4]; 48 * 32], 0);
    for name in folder.names("out") {
        let frame = decoder.read_next_frame().unwrap().unwrap();
        let [left, top, width] = [frame.left, frame.top, frame.width].map(usize::from);
        for (at, pixel) in frame.buffer.as_chunks().0.iter().enumerate().filter(|it| it.1[3] > 0) {
            screen[(top + at / width) * 48 + left + at % width] = *pixel;
        }
        hundredths += frame.delay;
        let expected = folder.image(&format!("out/{name}")).to_srgb8();
        let worst = worst_difference(&screen, &expected);
        // 255 colours for some thousands. A pixel that is stale or out of place is off by far more.
        assert!(worst <= 20, "{name} is off by {worst}");
        assert_eq!(screen[0], [0x11, 0x23, 0x35, 255]);
    }
    assert!(decoder.read_next_frame().unwrap().is_none());
    assert_eq!(hundredths, 110);
}

#[test]
fn a_sheet_played_over_any_background_looks_like_the_effect() {
    let cases: [(&[&str], &str, &str, bool); 5] = [
        (&[SMOKE], "", "", false),
        (&[FLAME], "", "", false),
        (&[SMOKE, FLAME], "", "", true),
        (&[SMOKE, FLAME], " --brightest 8", " --exposure -2", true),
        (&[SMOKE, SOOT, HAZE], "", "", false),
    ];
    for (emitters, baking, showing, has_matte) in cases {
        let folder = puff(emitters);
        folder.render(&format!("puff.json -o sheet.png --sheet 5x2{baking}"));
        assert_eq!(folder.image("sheet.png").size(), [5 * 48, 2 * 32]);
        assert_eq!(folder.path("sheet-matte.png").exists(), has_matte, "{emitters:?}");
        for (time, background) in [(0.1, "#000000"), (0.1, "#50c0e0"), (0.7, "#50c0e0")] {
            let flags = format!("--time {time} --background {background}{showing}");
            let [direct, played] =
                ["puff", "sheet-player"].map(|it| folder.still(&format!("{it}.json {flags}")));
            let worst = worst_difference(&direct, &played);
            // Each of the colour, the alpha and the result is rounded to a byte.
            assert!(worst <= 2, "off by {worst} with {emitters:?} {flags}");
        }
    }
}

#[test]
fn a_sheet_leaves_out_the_background_the_ground_and_the_bloom() {
    let folder = puff(&[FLAME]);
    let preview =
        r##"{ "background": "#808080", "bloom": 0.5, "ground": { "height": -2, "grid": 1 } }"##;
    folder.write("set.json", &format!(r#"{{ "extends": "puff.json", "preview": {preview} }}"#));
    let sheet = |name| folder.still(&format!("{name}.json --sheet 2x2"));
    assert_eq!(sheet("set"), sheet("puff"));
}

#[test]
fn what_cannot_be_made_is_refused_at_once_and_leaves_no_file() {
    let folder = Folder::new();
    let cases = [
        ("-o out.jpg", 1, "only PNG, GIF and APNG"),
        ("-o out-##.gif", 1, "a sequence is of PNG"),
        ("-o out.gif --sheet 2x2", 1, "a sheet is one PNG"),
        ("-o out.gif --frame-rate 60", 1, "at most 50 frames"),
        ("-o out/##.png --duration 3000", 1, "75000 frames"),
        ("-o out.gif --size 20000x9", 1, "image size"),
        ("-o out.png --sheet 8x8 --size 600x64", 1, "4800x512"),
        ("-o out.png --sheet 4000000000x4000000000", 1, "256 tiles"),
        ("-o out.png --sheet 200x200", 1, "40000 frames"),
        ("-o out.gif --crossfade 5", 1, "longer than the duration"),
        ("-o out.gif --crossfade 4", 1, "a crossfade holds at most"),
        ("-o nowhere/out.gif", 1, "cannot write nowhere/out.gif"),
        ("-o out.png --ground off --grid 1", 1, "--grid needs"),
        ("-o out.gif --duration 1e9", 2, "0.001 to 3600"),
        ("-o out.png --bloom nan", 2, "0 to 1"),
        ("-o out.png --sun 0,0,0", 2, "a direction"),
        ("-o out.png --brightest 4", 2, "--sheet"),
    ];
    for (flags, status, message) in cases {
        // Simulating would be refused with another message.
        let output =
            folder.run(&format!("render ball.json --backend cpu --time 1e9 {flags}"), status);
        assert!(text(&output.stderr).contains(message), "{flags}: {}", text(&output.stderr));
    }
    folder.write("lost.json", r#"{ "emitters": [{ "material": { "texture": "gone.png" } }] }"#);
    folder.write("old.gif", "old");
    folder.run("render lost.json --backend cpu -o old.gif", 1);
    assert_eq!(fs::read(folder.path("old.gif")).unwrap(), b"old");
    assert_eq!(folder.names(""), ["ball.json", "lost.json", "old.gif"]);
}

#[test]
fn presets_lists_each_with_its_comment() {
    let list = text(&Folder::new().run("presets", 0).stdout);
    assert_eq!(list.lines().count(), Effect::preset_names().count());
    for (line, name) in list.lines().zip(Effect::preset_names()) {
        assert_eq!(line.strip_prefix(name).unwrap().trim(), Effect::preset(name).unwrap().comment);
    }
}

#[test]
fn new_writes_a_preset_as_it_was_written_and_it_looks_the_same() {
    let folder = Folder::new();
    for name in Effect::preset_names() {
        let path = text(&folder.run(&format!("new {name} all"), 0).stdout);
        let original = format!("{}/../../fixtures/presets/{name}.json", env!("CARGO_MANIFEST_DIR"));
        assert!(
            fs::read(folder.path(path.trim())).unwrap() == fs::read(original).unwrap(),
            "{name}"
        );
    }
    folder.run("new vortex", 0);
    let [written, built_in] =
        ["vortex/vortex.json", "vortex"].map(|it| folder.still(&format!("{it} --time 0.1")));
    assert!(written == built_in && written.iter().any(|pixel| *pixel != written[0]));
}

#[test]
fn new_overwrites_nothing() {
    let folder = Folder::new();
    folder.write("whirlwind.fga", "mine");
    assert!(text(&folder.run("new vortex .", 1).stderr).contains("whirlwind.fga exists"));
    assert_eq!(folder.names(""), ["ball.json", "whirlwind.fga"]);
    folder.run("new sparks -o .", 0);
    folder.run("new sparks -o .", 1);
    assert!(text(&folder.run("new spraks", 1).stderr).contains("sparks"));
}
