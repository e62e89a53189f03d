//! What the manual shows is true.

mod support;

use std::path::{Path, PathBuf};

use motes::Effect;
use support::Folder;

fn docs() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../docs")
}

fn read(path: &Path) -> String {
    std::fs::read_to_string(path).unwrap().replace('\r', "")
}

fn files_in(folder: &Path, extension: &str) -> Vec<PathBuf> {
    let files = folder.read_dir().unwrap().map(|entry| entry.unwrap().path());
    files.filter(|file| file.extension().is_some_and(|it| it == extension)).collect()
}

#[test]
fn the_tutorials_steps_are_parts_of_its_file() {
    let squeezed = |text: &str| String::from_iter(text.split_whitespace());
    let (page, file) =
        (read(&docs().join("tutorial.md")), squeezed(&read(&docs().join("tutorial/strike.json"))));
    let steps: Vec<_> =
        page.split("```jsonc").skip(1).filter_map(|it| it.split("```").next()).collect();
    assert!(steps.len() > 4);
    let before_the_parameter = file.replace(r#""=120*power""#, "120");
    for step in steps.into_iter().map(squeezed) {
        assert!(file.contains(&step) || before_the_parameter.contains(&step), "{step}");
    }
}

#[test]
fn the_tutorials_golden_passes_until_the_dust_is_changed() {
    let (folder, tutorial) = (Folder::new(), docs().join("tutorial"));
    std::fs::create_dir(folder.path("golden")).unwrap();
    for name in ["strike.json", "golden/strike.png", "golden/strike.golden"] {
        std::fs::copy(tutorial.join(name), folder.path(name)).unwrap();
    }
    folder.run("check strike.json --golden golden", 0);
    folder.write(
        "strike.json",
        &read(&tutorial.join("strike.json")).replace(r#""count": 40"#, r#""count": 41"#),
    );
    let failure = folder.run("check strike.json --golden golden", 1);
    assert!(support::text(&[failure.stdout, failure.stderr].concat()).contains("`dust` has"));
}

#[test]
fn the_figures_load() {
    let figures = files_in(&docs().join("figures"), "json");
    assert!(!figures.is_empty());
    figures.iter().for_each(|figure| drop(Effect::open(figure).unwrap()));
}

#[test]
fn every_link_leads_to_a_file_and_its_heading() {
    let anchor = |line: &str| {
        let title = line.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
        title.replace(|it: char| !it.is_alphanumeric() && !"-_".contains(it), "")
    };
    for page in [files_in(&docs(), "md"), files_in(&docs().join(".."), "md")].concat() {
        let text = read(&page);
        let links = text
            .split("](")
            .skip(1)
            .filter_map(|it| it.split(')').next())
            .filter(|it| !it.contains("://"));
        for link in links {
            let (name, heading) = link.split_once('#').unwrap_or((link, ""));
            let target = if name.is_empty() { page.clone() } else { page.with_file_name(name) };
            let has_heading = || {
                read(&target).lines().any(|line| line.starts_with('#') && anchor(line) == heading)
            };
            assert!(
                target.exists() && (heading.is_empty() || has_heading()),
                "{}: {link}",
                page.display()
            );
        }
    }
}
