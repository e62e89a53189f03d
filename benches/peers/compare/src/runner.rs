//! Builds the programs and runs them.

use std::{
    collections::BTreeSet,
    env, fs,
    path::PathBuf,
    process::{Command, Stdio},
};

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use crate::{
    measurements::Report,
    repository::{PEER_TARGET, Repository, TARGET},
    run::{FOUNTAIN_10M, Program, Run},
};

/// The view that the hanabi peer has built in.
const VIEW: [&str; 8] =
    ["--size", "1280x720", "--eye", "0,0,30", "--target", "0,0,0", "--fov", "45"];
/// How many frames each side times in a run.
const FRAMES: &str = "15";

/// Does everything slow or noisy that `runs` need, before any of them is timed.
pub fn prepare(repository: &Repository, runs: &BTreeSet<Run>) -> Result<()> {
    let programs: BTreeSet<Program> = runs.iter().map(|run| run.program()).collect();
    for program in programs {
        output_of(repository, build_command(program))?;
    }

    // Start afresh, so that no check can pass on an old picture.
    let scratch = repository.scratch();
    if scratch.exists() {
        fs::remove_dir_all(&scratch)?;
    }
    fs::create_dir_all(&scratch)?;

    if runs.contains(&Run::Fountain10m) {
        let fountain = repository.read("benches/effects/fountain-1m.json")?;
        fs::write(repository.path(FOUNTAIN_10M), with_ten_times_the_rate(&fountain)?)?;
    }
    Ok(())
}

pub fn execute(repository: &Repository, run: Run) -> Result<Report> {
    let output = output_of(repository, run_command(repository, run))?;
    serde_json::from_str(&output)
        .with_context(|| format!("{run:?} printed no report, but `{}`", output.trim()))
}

fn build_command(program: Program) -> Command {
    let build_peer = |manifest| {
        let mut command = cargo("build", PEER_TARGET);
        if let Some(folder) = env::var_os("PEER_RUST").map(PathBuf::from) {
            command = with_arguments(
                Command::new(folder.join("cargo")),
                ["build", "--target-dir", PEER_TARGET],
            );
            command.env("RUSTC", folder.join("rustc"));
        }
        // Bevy asks for a newer Rust than it needs.
        with_arguments(
            command,
            ["--release", "--locked", "--ignore-rust-version", "--manifest-path", manifest],
        )
    };
    match program {
        Program::Motes => with_arguments(cargo("build", TARGET), ["--release"]),
        Program::Kernels => with_arguments(kernels(), ["--no-run"]),
        Program::Hanabi => build_peer("benches/peers/hanabi/Cargo.toml"),
        Program::WgpuSort => build_peer("benches/peers/wgpu_sort/Cargo.toml"),
    }
}

fn run_command(repository: &Repository, run: Run) -> Command {
    let built = |target, name| Command::new(repository.path(target).join("release").join(name));
    let program = run.program();
    let mut command = match program {
        Program::Motes => {
            let view = VIEW.into_iter().filter(|_| !run.is_preset());
            with_arguments(built(TARGET, "motes"), ["bench", "--json"].into_iter().chain(view))
        }
        Program::Kernels => with_arguments(kernels(), ["--quiet", "--", "--json"]),
        Program::Hanabi => built(PEER_TARGET, "peer-hanabi"),
        Program::WgpuSort => built(PEER_TARGET, "peer-wgpu-sort"),
    };
    command.args(run.arguments());
    if matches!(program, Program::Motes | Program::Hanabi) {
        command.args(["--frames", FRAMES, "--picture"]).arg(repository.picture(run));
    }
    command
}

fn kernels() -> Command {
    with_arguments(cargo("bench", TARGET), ["--bench", "kernels"])
}

/// Names the target directory outright, so that no setting can leave an old binary in its place.
fn cargo(subcommand: &str, target_directory: &str) -> Command {
    let cargo = env::var_os("CARGO").unwrap_or("cargo".into());
    with_arguments(Command::new(cargo), [subcommand, "--target-dir", target_directory])
}

fn with_arguments<'a>(
    mut command: Command,
    arguments: impl IntoIterator<Item = &'a str>,
) -> Command {
    command.args(arguments);
    command
}

/// Runs `command` in the repository's root and returns its stdout. Its messages pass through.
fn output_of(repository: &Repository, mut command: Command) -> Result<String> {
    let output = command
        .current_dir(repository.root())
        .stderr(Stdio::inherit())
        .output()
        .with_context(|| format!("cannot start {command:?}"))?;
    ensure!(output.status.success(), "{command:?} failed ({})", output.status);
    Ok(String::from_utf8(output.stdout)?)
}

fn with_ten_times_the_rate(effect: &str) -> Result<String> {
    let mut effect: Value = serde_json::from_str(effect)?;
    let rate = effect
        .pointer_mut("/emitters/0/emission/rate")
        .context("the effect has no emission rate")?;
    *rate = (rate.as_f64().context("the emission rate is not a number")? * 10.0).into();
    Ok(effect.to_string())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_large_fountain_differs_only_in_its_rate() {
        let original = include_str!("../../../effects/fountain-1m.json");
        let parse = |effect: &str| serde_json::from_str::<Value>(effect).unwrap();
        assert_eq!(
            parse(&with_ten_times_the_rate(original).unwrap()),
            parse(&original.replace("500000", "5e6"))
        );
    }
}
