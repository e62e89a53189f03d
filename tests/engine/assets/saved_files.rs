//! Files as people save them, and the files that the library writes.

use std::fs;
use std::path::Path;

use motes::effect::{Color, Problem};
use motes::field::{FieldErrorKind, VectorField};
use motes::geometry::Mesh;
use motes::headless::Headless;
use motes::{Effect, Image, Options};

use crate::support::{Player, effect};

const CLEAN: &str = r##"{
  // Fusée.
  "version": 1,
  "emitters": [{
    "name": "fusée", "emission": { "count": 3 }, "color": "#ffa000",
    "shape": { "type": "mesh", "file": "l'été/a cube.OBJ", "on": "edges" },
    "forces": [{ "type": "field", "file": "l'été/wind.FGA", "edge": "tile", "import": "unreal" }],
    "material": { "blend": "additive", "texture": "l'été/fire.PNG" }
  }]
}"##;

/// With each line ending, and in each encoding.
fn as_saved(text: &str) -> Vec<Vec<u8>> {
    let utf16 = |to_bytes: fn(u16) -> [u8; 2]| {
        format!("\u{feff}{text}").encode_utf16().flat_map(to_bytes).collect()
    };
    let endings = ["\r\n", "\r", "\t\n\n"].map(|end| text.replace('\n', end).into_bytes());
    let encodings =
        [format!("\u{feff}{text}").into(), utf16(u16::to_le_bytes), utf16(u16::to_be_bytes)];
    endings.into_iter().chain(encodings).collect()
}

#[test]
fn an_effect_plays_the_same_however_it_was_saved() {
    let folder = tempfile::tempdir().unwrap();
    let (path, assets) = (folder.path().join("Mon Effet.JSON"), folder.path().join("l'été"));
    fs::create_dir(&assets).unwrap();
    fs::copy("fixtures/meshes/cube.obj", assets.join("a cube.OBJ")).unwrap();
    fs::copy("fixtures/fields/vectoraygen.fga", assets.join("wind.FGA")).unwrap();
    fs::copy("fixtures/images/arrow.png", assets.join("fire.PNG")).unwrap();
    let play = |bytes: &[u8]| {
        fs::write(&path, bytes).unwrap();
        let mut player = Player(Headless::on_cpu(&Options::default()).unwrap());
        player.run(&Effect::open(&path).unwrap(), 0.1)
    };
    let expected = play(CLEAN.as_bytes());
    assert_eq!(expected.len(), 3);

    let shouted = ["#ffa000", "mesh", "edges", "field", "tile", "unreal", "additive"]
        .iter()
        .fold(CLEAN.to_owned(), |text, word| text.replace(word, &word.to_uppercase()));
    let retyped = [
        shouted,
        CLEAN.replace("é/", r"é\\"),
        CLEAN.replace(": 3", ": 3.0").replace(": 1", ": 1.0"),
        CLEAN.replace(" }", ", /* */ }"),
    ];
    for bytes in as_saved(CLEAN).into_iter().chain(retyped.map(String::into_bytes)) {
        assert_eq!(play(&bytes), expected, "{}", String::from_utf8_lossy(&bytes));
    }
}

#[test]
fn lines_are_counted_with_any_ending() {
    for ending in ["\n", "\r\n", "\r"] {
        for fault in ["-1", "one"] {
            let text = format!("{{\n\"emitters\": [\n{{ \"size\": {fault} }}] }}");
            let error = Effect::from_json(&text.replace('\n', ending)).unwrap_err();
            assert_eq!(error.line(), Some(3), "{ending:?}: {error}");
        }
    }
}

#[test]
fn what_is_ambiguous_or_garbled_is_refused_with_its_cause() {
    let refusal = |settings: &str| {
        let text = format!(r#"{{ "emitters": [{{ {settings} }}] }}"#);
        Effect::from_json(&text).unwrap_err().to_string()
    };
    for (settings, cause) in [
        (r#""size": 0,5"#, "decimal point"),
        (r#""size": [0,5, 1,5]"#, "decimal point"),
        (r#""position": [0,05, 1, 0]"#, "decimal point"),
        (r#""position": [-1,5, 2, 0]"#, "decimal point"),
        (r#""size": { "over_life": [[0, 0,5], [1, 1]] }"#, "decimal point"),
        (r#""material": { "texture": "art\smoke.png" }"#, "a backslash is written"),
        (r#""material": { "texture": "art\fire.png" }"#, "a backslash is written"),
        (r#""extends": "art\torch.json#a""#, "a backslash is written"),
        (r#""shape": { "type": "sphere", "radiu": null }"#, "did you mean `radius`?"),
    ] {
        assert!(refusal(settings).contains(cause), "{}", refusal(settings));
    }
    assert!(!refusal(r#""position": [1,2]"#).contains("decimal"));
}

#[test]
fn another_encoding_is_refused_with_its_line() {
    let folder = tempfile::tempdir().unwrap();
    let [path, child] = ["saved.json", "child.json"].map(|name| folder.path().join(name));
    fs::write(&child, r#"{ "extends": "saved.json" }"#).unwrap();
    let latin_1 = CLEAN.chars().map(|c| c as u8).collect();
    let unmarked_utf16 = CLEAN.replace('é', "e").bytes().flat_map(|byte| [byte, 0]).collect();
    for (bytes, line) in [(latin_1, 2), (unmarked_utf16, 1)] {
        fs::write::<_, Vec<u8>>(&path, bytes).unwrap();
        for error in [&path, &child].map(|file| Effect::open(file).unwrap_err()) {
            assert_eq!((error.problem(), error.line()), (Problem::Encoding, Some(line)));
            assert_eq!(error.file(), Some(&*path));
            assert!(error.to_string().contains("not UTF-8"), "{error}");
        }
        let error = VectorField::open(&path, &Default::default()).unwrap_err();
        assert!(matches!(error.kind(), FieldErrorKind::Encoding), "{error}");
    }
    assert!(Effect::from_json("\u{feff}{ \"emitters\": [] }").is_ok());
}

#[test]
fn an_obj_file_reads_the_same_however_it_was_saved() {
    let clean = "# A triangle.\nv 0 0 0\nv 1.5 0 0\nv 0 1 0\nf 1 2 3\n";
    let latin_1 = [b"o fus\xe9e\n", clean.as_bytes()].concat();
    for bytes in as_saved(clean).into_iter().chain([latin_1]) {
        assert_eq!(Mesh::parse(&bytes).unwrap(), Mesh::parse(clean.as_bytes()).unwrap());
    }
    let error = Mesh::parse(clean.replace("1.5", "1,5").as_bytes()).unwrap_err().to_string();
    assert!(error.contains("line 3") && error.contains("decimal point"), "{error}");
}

#[test]
fn the_buffers_of_a_gltf_file_are_among_the_files_to_watch() {
    let mut effect = effect(r#"{ "mesh": { "file": "art/rock.GLTF" } }"#);
    let buffers = r#"{ "buffers": [{ "byteLength": 1, "uri": "my%20rock.bin" },
                                   { "byteLength": 1, "uri": "data:;base64,AA" }] }"#;
    effect.assets.insert("art/rock.GLTF", buffers.as_bytes());
    assert_eq!(effect.files(), [Path::new("art/my rock.bin")]);
}

#[cfg(unix)]
#[test]
fn an_asset_that_is_a_pipe_is_refused_and_not_waited_for() {
    let folder = tempfile::tempdir().unwrap();
    let made = std::process::Command::new("mkfifo").arg(folder.path().join("pipe")).status();
    assert!(made.unwrap().success());
    for settings in [
        r#""material": { "texture": "pipe" }"#,
        r#""forces": [{ "type": "field", "file": "pipe" }]"#,
    ] {
        let mut effect = effect(&format!("{{ {settings} }}"));
        effect.assets.set_directory(folder.path());
        let error = motes::Scene::on_cpu(&Options::default()).unwrap().load(&effect).unwrap_err();
        assert!(matches!(&error, motes::Error::Effect(error) if error.problem() == Problem::Asset));
        assert!(error.to_string().contains("not a file"), "{error}");
    }
}

#[test]
fn a_picture_is_saved_whole_or_not_at_all() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("new/shot.png");
    let pictures = [8, 40].map(|side| Image::new([side; 2], Color::WHITE).unwrap());
    std::thread::scope(|scope| {
        for picture in &pictures {
            scope.spawn(|| {
                for _ in 0..20 {
                    picture.save(&path).unwrap();
                    assert!(pictures.contains(&Image::open(&path).unwrap()));
                }
            });
        }
    });
    assert!(pictures[0].save(path.with_file_name("n".repeat(300))).is_err());
    assert!(pictures[0].save(folder.path().join("new")).is_err());
    assert_eq!(fs::read_dir(folder.path().join("new")).unwrap().count(), 1);

    #[cfg(unix)]
    {
        let link = folder.path().join("link.png");
        std::os::unix::fs::symlink(&path, &link).unwrap();
        Image::new([3, 3], Color::WHITE).unwrap().save(&link).unwrap();
        assert_eq!(Image::open(&path).unwrap().size(), [3, 3]);
    }
}
