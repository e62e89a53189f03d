//! No output replaces an input, and an interrupted command leaves no temporary file.

mod support;

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use motes::effect::Color;
use motes::{Effect, Image};

use self::support::{BALL, Folder, text};

const FIELD: &str = "1,1,1\n0,0,0\n1,1,1\n1,2,3\n";
const QUICKLY: &str = "--backend cpu --size 8x8";

impl Folder {
    /// Writes a texture, and an effect that draws with it.
    fn textured(&self, effect: &str, texture: &str) {
        self.texture(texture);
        let emitter = format!(r#"{{ "material": {{ "texture": "{texture}" }} }}"#);
        self.write(effect, &format!(r#"{{ "emitters": [{emitter}] }}"#));
    }

    fn texture(&self, name: &str) {
        Image::new([2, 2], Color::BLACK).unwrap().save(self.path(name)).unwrap();
    }

    /// Every file and folder, with its content.
    fn contents(&self) -> BTreeMap<PathBuf, Vec<u8>> {
        let (mut found, mut folders) = (BTreeMap::new(), vec![self.path("")]);
        while let Some(folder) = folders.pop() {
            for entry in fs::read_dir(folder).unwrap().map(Result::unwrap) {
                folders.extend(entry.file_type().unwrap().is_dir().then(|| entry.path()));
                found.insert(entry.path(), fs::read(entry.path()).unwrap_or_default());
            }
        }
        found
    }

    /// The command must print one error with these words, and change nothing.
    #[track_caller]
    fn refuses(&self, arguments: &str, words: &[&str]) {
        let before = self.contents();
        let output = self.run(arguments, 1);
        let message = text(&output.stderr);
        assert!(words.iter().all(|word| message.contains(word)), "{arguments}: {message}");
        assert!(message.lines().count() == 1 && output.stdout.is_empty(), "{message}");
        assert!(self.contents() == before, "{arguments} changed a file");
    }

    /// Simulating for so long would be refused with another message.
    #[track_caller]
    fn refuses_to_render(&self, arguments: &str, words: &[&str]) {
        self.refuses(&format!("render {arguments} --time 1e9 {QUICKLY}"), words);
    }
}

#[test]
fn render_and_bench_spare_a_texture_in_every_format() {
    let folder = Folder::new();
    for (texture, flags, role) in [
        ("a.png", "-o a.png", "the output a.png"),
        ("a.png", "-o a.png --duration 1", "the output a.png"),
        ("a.gif", "-o a.gif", "the output a.gif"),
        ("a.png", "-o a.png --sheet 2x2", "the output a.png"),
        ("b-matte.png", "-o b.png --sheet 2x2", "matte b-matte.png"),
        ("c24.png", "-o c##.png --duration 1", "the frame c24.png"),
        ("c24.png", "-o new/../c##.png --duration 1", "the frame new/../c24.png"),
    ] {
        folder.textured("fx.json", texture);
        let words = [role, texture, "an input of the effect fx.json"];
        folder.refuses_to_render(&format!("fx.json {flags}"), &words);
    }
    folder.refuses("bench fx.json --picture c24.png", &["the picture", "the effect fx.json"]);
    folder.refuses("bench fx.json --picture fx.json", &["the picture", "is the effect"]);

    // The sequence ends before the texture, and a file that is no input is replaced.
    folder.run(&format!("render fx.json -o c##.png --duration 0.96 {QUICKLY}"), 0);
    folder.run(&format!("render fx.json -o a.png {QUICKLY}"), 0);
    assert_eq!([folder.image("c24.png").size(), folder.image("a.png").size()], [[2; 2], [8; 2]]);
}

#[cfg(unix)]
#[test]
fn an_input_is_known_by_any_path_or_link() {
    use std::os::unix::fs::symlink;

    let folder = Folder::new();
    folder.textured("fx.json", "art/a.png");
    fs::create_dir(folder.path("art/deep")).unwrap();
    symlink("art/a.png", folder.path("soft.png")).unwrap();
    symlink("art/deep", folder.path("door")).unwrap();
    fs::hard_link(folder.path("art/a.png"), folder.path("hard.png")).unwrap();
    folder.write("linked.json", r#"{ "emitters": [{ "material": { "texture": "soft.png" } }] }"#);
    let absolute = folder.path("art/a.png").display().to_string();
    for name in ["./art//a.png", "soft.png", "hard.png", "door/../a.png", "art/a.png", &absolute] {
        for effect in ["fx.json", "linked.json"] {
            folder.refuses_to_render(&format!("{effect} -o {name}"), &[name, "would replace"]);
        }
    }
    fs::copy(folder.path("art/a.png"), folder.path("copy.png")).unwrap();
    folder.run(&format!("render fx.json -o copy.png {QUICKLY}"), 0);
}

#[test]
fn all_that_an_effect_is_made_from_is_an_input() {
    let folder = Folder::new();
    folder.texture("lib/inherited.png");
    folder.texture("low.png");
    folder.write("lib/project", r#"{ "material": { "texture": "inherited.png" } }"#);
    folder.write("lib/lender", BALL);
    folder.write("lib/root", r#"{ "defaults": "project", "emitters": [] }"#);
    folder
        .write("lib/base", r#"{ "extends": "root", "emitters": [{ "extends": "lender#ball" }] }"#);
    folder.write("code", "fn force(p: Particle) -> vec3f { return vec3f(); }");
    folder.write("wind", FIELD);
    folder.write(
        "fx",
        r#"{ "extends": "lib/base", "emitters": [{
            "name": "own", "custom": { "file": "code" },
            "forces": [{ "type": "field", "file": "wind" }],
            "quality": { "low": { "material": { "texture": "low.png" } } }
        }] }"#,
    );
    let inherited = ["lib/base", "lib/root", "lib/project", "lib/lender", "lib/inherited.png"];
    for name in ["fx", "code", "wind", "low.png"].into_iter().chain(inherited) {
        folder.refuses_to_render(&format!("fx -o {name}"), &[&format!("would replace {name},")]);
    }
}

#[test]
fn a_sheet_replaces_only_a_player_that_nobody_has_edited() {
    let folder = Folder::new();
    let bake = |grid| folder.run(&format!("render ball.json -o s.png --sheet {grid} {QUICKLY}"), 0);
    let player = || fs::read_to_string(folder.path("s-player.json")).unwrap();
    bake("2x2");
    folder.write("s-player.json", &player().replace('\n', "\r\n"));
    bake("3x2");
    let written = player();
    assert!(written.contains(r#""columns": 3"#), "{written}");

    folder.write("mine.json", r#"{ "extends": "s-player.json" }"#);
    folder.refuses_to_render("mine.json -o s.png --sheet 2x2", &["the effect mine.json"]);
    let edits = [written.replace(r#""rows": 2"#, r#""rows": 1"#), written + "// Mine", BALL.into()];
    for edited in edits {
        folder.write("s-player.json", &edited);
        let words = ["the sheet's player", "s-player.json", "an edited effect"];
        folder.refuses_to_render("ball.json -o s.png --sheet 2x2", &words);
    }
    folder.refuses_to_render("s-player.json -o s.png --sheet 2x2", &["player", "is the effect"]);
}

#[test]
fn check_spares_the_inputs_of_all_its_effects_and_their_golden_images() {
    let folder = Folder::new();
    folder.textured("a.json", "a.png");
    folder.textured("b.json", "ball.png");
    folder.textured("c.json", "motes-failures/c.difference.png");
    folder.write("ball.actual.json", BALL);
    folder.texture("ball.actual.png");
    for (arguments, words) in [
        ("a.json --golden . --bless", ["the golden image", "the effect a.json"]),
        ("a.json --golden new/.. --bless", ["the golden image", "the effect a.json"]),
        ("ball.json b.json --golden . --bless", ["the golden image", "the effect b.json"]),
        ("c.json", ["a failure's image", "the effect c.json"]),
        (
            "ball.json ball.actual.json --golden . --failures .",
            ["a failure's image", "the golden image of ball.actual.json"],
        ),
    ] {
        folder.refuses(&format!("check {arguments}"), &words);
    }
}

#[test]
fn the_field_commands_spare_their_field() {
    let folder = Folder::new();
    folder.write("wind.fga", FIELD);
    fs::hard_link(folder.path("wind.fga"), folder.path("wind.png")).unwrap();
    for arguments in ["convert wind.fga ./wind.fga", "preview wind.fga -o wind.png"] {
        folder.refuses(&format!("field {arguments}"), &["the output", "the field to read"]);
    }
}

#[test]
fn new_finds_a_file_behind_a_folder_that_it_would_make() {
    let folder = Folder::new();
    folder.write("sparks.json", "mine");
    folder.refuses("new sparks new/..", &["sparks.json exists"]);
}

#[test]
fn no_asset_of_a_preset_is_named_as_a_preset_is() {
    for (file, _) in
        Effect::preset_names().flat_map(|it| Effect::preset_files(it).unwrap().split_off(1))
    {
        let stem = Path::new(&file).file_stem().unwrap();
        assert!(Effect::preset_names().all(|name| name != stem), "{file}");
    }
}

#[cfg(unix)]
mod interrupted {
    use std::os::unix::process::{CommandExt, ExitStatusExt};
    use std::process::Child;
    use std::time::{Duration, Instant};

    use libc::{SIG_DFL, SIG_IGN, SIGHUP, SIGINT, SIGTERM};

    use super::*;

    /// Begins a long animation over `old.apng`, and returns once a part of it is on disk.
    fn start(folder: &Folder, ignored: Option<i32>) -> Child {
        folder.write("old.apng", "old");
        let flags = "--backend cpu --eye 0,0,9 --target 0,0,0 --duration 400";
        let mut command = folder.command(&format!("render ball.json -o old.apng {flags}"));
        // SAFETY: `signal` may be called between `fork` and `exec`.
        unsafe {
            command.pre_exec(move || {
                for signal in [SIGINT, SIGTERM, SIGHUP] {
                    libc::signal(signal, if ignored == Some(signal) { SIG_IGN } else { SIG_DFL });
                }
                Ok(())
            })
        };
        let (mut child, begun) = (command.spawn().unwrap(), Instant::now());
        while folder.contents().values().filter(|content| !content.is_empty()).count() < 3 {
            if begun.elapsed() > Duration::from_secs(120) {
                child.kill().unwrap();
            }
            assert!(child.try_wait().unwrap().is_none(), "it wrote no draft");
            std::thread::sleep(Duration::from_millis(10));
        }
        child
    }

    fn send(child: &Child, signal: i32) {
        // SAFETY: The child has not been waited for, so the id is still its own.
        assert_eq!(unsafe { libc::kill(child.id() as i32, signal) }, 0);
    }

    #[test]
    fn it_dies_of_the_signal_and_leaves_the_folder_as_it_was() {
        for signal in [SIGINT, SIGTERM, SIGHUP] {
            let folder = Folder::new();
            let mut child = start(&folder, None);
            send(&child, signal);
            assert_eq!(child.wait().unwrap().signal(), Some(signal));
            let contents: Vec<_> = folder.contents().values().map(|it| text(it)).collect();
            assert_eq!(contents, [BALL, "old"]);
        }
    }

    #[test]
    fn it_outlives_a_signal_that_its_parent_ignores() {
        let folder = Folder::new();
        let mut child = start(&folder, Some(SIGHUP));
        send(&child, SIGHUP);
        std::thread::sleep(Duration::from_millis(200));
        send(&child, SIGTERM);
        assert_eq!(child.wait().unwrap().signal(), Some(SIGTERM));
    }
}
