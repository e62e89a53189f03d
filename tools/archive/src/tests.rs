use std::io::{Cursor, Write};

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use motes::effect::Color;
use motes::{Image, Options, Scene};

use super::*;

fn files(entries: &[(&str, &[u8])]) -> Files {
    entries.iter().map(|&(path, content)| (path.into(), content.into())).collect()
}

fn png(side: u32) -> Vec<u8> {
    Image::new([side; 2], Color::WHITE).unwrap().to_png()
}

fn with_texture(name: &str) -> Vec<u8> {
    format!(r#"{{ "emitters": [{{ "material": {{ "texture": {name:?} }} }}] }}"#).into()
}

/// As another program would write it.
fn zip_of(entries: &[(&str, &[u8])]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (path, content) in entries {
        zip.start_file(*path, zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(content).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

fn loads(archive: &Archive) -> bool {
    Scene::on_cpu(&Options::default()).unwrap().load(&archive.effect().unwrap()).is_ok()
}

fn paths(archive: &Archive) -> Vec<&str> {
    archive.files.keys().map(String::as_str).collect()
}

#[track_caller]
fn assert_refused<T: std::fmt::Debug>(result: Result<T, Error>, words: &str) {
    let message = result.unwrap_err().to_string();
    assert!(message.contains(words), "{message}");
}

#[test]
fn loose_files_are_packed_where_the_effect_looks_for_them_and_unused_ones_are_left_out() {
    let loose = Archive::of_files(files(&[
        ("base.json", &with_texture("..\\..\\art\\Dot.png")),
        ("dot.png", &png(2)),
        ("red.json", br#"{ "extends": "lib/base.json" }"#),
        ("unused.png", &png(2)),
    ]))
    .unwrap();
    assert!(loose.main == "red.json" && loads(&loose));

    let packed = Archive::from_zip(&loose.to_zip().unwrap()).unwrap();
    assert_eq!(paths(&packed), ["art/Dot.png", "effect/lib/base.json", "effect/red.json"]);
    assert!(packed.main == "effect/red.json" && loads(&packed));
    assert_eq!(Archive::from_link(&loose.to_link().unwrap()).unwrap(), packed);
}

#[test]
fn a_faulty_effect_keeps_all_its_files_and_stays_the_effect() {
    let archive = Archive {
        main: "b.json".into(),
        files: files(&[("a.json", b"{}"), ("b.json", b"{ oops"), ("c.png", b"")]),
    };
    assert_eq!(Archive::from_zip(&archive.to_zip().unwrap()).unwrap(), archive);
}

#[test]
fn a_file_replaces_the_one_of_its_name_wherever_that_is() {
    let mut archive =
        Archive::of_files(files(&[("fx/a.json", b"{}"), ("art/dot.png", b"old")])).unwrap();
    assert_eq!(archive.insert("dot.png", b"new"[..].into()), "../art/dot.png");
    assert_eq!(archive.insert("ring.png", b"ring"[..].into()), "ring.png");
    assert_eq!(paths(&archive), ["art/dot.png", "fx/a.json", "fx/ring.png"]);
    assert_eq!(archive.get("../art/dot.png").unwrap()[..], *b"new");
}

#[test]
fn a_folder_that_a_desktop_has_zipped_opens() {
    let effect = [&b"\xef\xbb\xbf"[..], &with_texture("art/dot.png")].concat();
    let entries: [(_, &[u8]); 4] = [
        ("fx/", b""),
        ("__MACOSX/fx/._a.json", b"\0"),
        ("fx\\art\\dot.png", &png(2)),
        ("fx/a.JSON", &effect),
    ];
    assert!(loads(&Archive::from_zip(&zip_of(&entries)).unwrap()));
    assert_refused(Archive::from_zip(&zip_of(&entries[..3])), "holds no effect");
    let two = [&entries[..], &[("fx/b.json", &effect)]].concat();
    assert_refused(Archive::from_zip(&zip_of(&two)), "fx/a.JSON, fx/b.json");
}

#[test]
fn nothing_outside_the_archive_is_read_or_written() {
    let real = concat!(env!("CARGO_MANIFEST_DIR"), "/../../fixtures/presets/glow.png");
    assert!(!loads(&Archive::of_files(files(&[("a.json", &with_texture(real))])).unwrap()));
    for path in ["../a.json", "/a.json", "C:\\a.json", "a/../../a.json"] {
        assert_refused(Archive::from_zip(&zip_of(&[(path, b"{}")])), "outside");
    }
}

#[test]
fn a_link_is_held_to_its_limits_when_it_is_made_and_when_it_is_read() {
    let mut random = fastrand::Rng::with_seed(1);
    let noise: Vec<u8> = (0..50_000).map(|_| random.u8(b'a'..=u8::MAX)).collect();
    let cases =
        [(noise, "60000 characters"), (vec![b' '; 5 << 20], "limit"), (png(2049), "pixels")];
    for (content, words) in cases {
        let entries: [(_, &[u8]); 2] = [("a.json", &with_texture("b")), ("b", &content)];
        assert_refused(Archive::of_files(files(&entries)).unwrap().to_link(), words);
        assert_refused(Archive::from_link(&URL_SAFE_NO_PAD.encode(zip_of(&entries))), words);
    }
}

#[test]
fn an_entry_that_understates_its_size_is_not_unpacked() {
    let mut zip = zip_of(&[("a.json", &vec![b' '; 5 << 20])]);
    let size = (5u32 << 20).to_le_bytes();
    while let Some(at) = zip.windows(4).position(|it| it == size) {
        zip[at..at + 4].copy_from_slice(&9u32.to_le_bytes());
    }
    assert!(Archive::from_link(&URL_SAFE_NO_PAD.encode(zip)).is_err());
}

#[test]
fn a_damaged_link_gives_an_error_or_the_same_files() {
    let archive =
        Archive::of_files(files(&[("a.json", &with_texture("b.png")), ("b.png", &png(4))]))
            .unwrap();
    let link = archive.to_link().unwrap();
    assert_eq!(Archive::from_link(&format!("{link}).")).unwrap(), archive);
    assert_refused(Archive::from_link(&link[..link.len() / 2]), "cut short");
    for at in 0..link.len() {
        for damaged in [link[..at].to_owned(), format!("{}_{}", &link[..at], &link[at + 1..])] {
            let found = Archive::from_link(&damaged).map_or(Files::new(), |it| it.files);
            assert!(
                found.values().all(|content| archive.files.values().any(|it| it == content)),
                "{at}"
            );
        }
    }
}

#[test]
fn a_link_of_the_first_format_opens() {
    let archive = Archive::from_link(include_str!("../../../fixtures/format-1/link.txt")).unwrap();
    assert!(archive.files.len() > 1 && loads(&archive));
}
