//! The results as Markdown.

use std::num::NonZeroU32;

use crate::{
    measurements::{Adapter, Measurements},
    picture,
    row::{Row, Target},
};

const BLANK: &str = "–";

pub fn conditions(adapter: &Adapter, versions: &[String], rounds: NonZeroU32) -> String {
    format!(
        "- Adapter: {}\n\
         - Driver: {}\n\
         - Versions: {}\n\
         - Rounds: {rounds}. Figures are medians, and hanabi's are less Bevy's empty frame.\n",
        adapter.name,
        adapter.driver,
        versions.join("; ")
    )
}

pub fn targets(rows: &[&Row], measurements: &Measurements) -> String {
    table(
        ["Work", "Ours", "Theirs", "Ratio", "Target", "Met"],
        rows.iter().map(|row| target_cells(row, measurements)),
    )
}

pub fn pictures(differences: &[(&str, f64)]) -> String {
    let heading = format!("Difference in {0}×{0} blocks", picture::BLOCK_SIZE);
    let cells = |&(name, difference): &(&str, f64)| {
        [
            name.to_owned(),
            format!("{:.1}%", difference * 100.0),
            format!("{:.0}%", picture::BOUND * 100.0),
            yes_or_no(picture::agree(difference)),
        ]
    };
    table(["Pictures", &heading, "Bound", "Agree"], differences.iter().map(cells))
}

fn target_cells(row: &Row, measurements: &Measurements) -> [String; 6] {
    let unit = row.ours.unit();
    let (relation, bound, suffix) = match row.target {
        Target::TimesFaster(least, _) => ("≥", least, "× as fast".to_owned()),
        Target::TimesAsLong(most, _) => ("≤", most, "× the time".to_owned()),
        Target::Under(limit) => ("<", limit, format!(" {unit}")),
        Target::AtMost(limit) => ("≤", limit, format!(" {unit}")),
    };
    let target = format!("{relation} {bound}{suffix}");
    let amount = |value| format!("{} {unit}", three_digits(value));
    let times = |ratio| format!("{}×", three_digits(ratio));

    let [ours, theirs, ratio, met] = match row.judge(measurements) {
        Ok(verdict) => [
            amount(verdict.ours),
            verdict.theirs.map_or(BLANK.into(), amount),
            verdict.ratio.map_or(BLANK.into(), times),
            yes_or_no(verdict.met),
        ],
        Err(reason) => [BLANK.into(), BLANK.into(), BLANK.into(), format!("not judged: {reason}")],
    };
    [row.name.to_owned(), ours, theirs, ratio, target, met]
}

fn table<const COLUMNS: usize>(
    headings: [&str; COLUMNS],
    rows: impl Iterator<Item = [String; COLUMNS]>,
) -> String {
    let head = [headings, ["---"; COLUMNS]].map(|cells| cells.map(String::from));
    head.into_iter().chain(rows).map(|cells| format!("| {} |\n", cells.join(" | "))).collect()
}

fn yes_or_no(yes: bool) -> String {
    if yes { "yes" } else { "**no**" }.to_owned()
}

/// Rounds away the decimals beyond three significant digits: they would only show noise.
fn three_digits(value: f64) -> String {
    let decimals = (2.0 - value.log10().floor()).clamp(0.0, 4.0) as usize;
    format!("{value:.decimals$}")
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;
    use crate::{
        run::Run::{self, *},
        targets::ROWS,
    };

    /// The cells after the name, from the measurements of only those runs that the row asks for.
    fn judged(name: &str, reports: &[(Run, Value)]) -> String {
        let row = ROWS.iter().find(|row| row.name.contains(name)).unwrap();
        let asked_for = reports.iter().filter(|(run, _)| row.runs().contains(run));
        target_cells(row, &Measurements::of(asked_for.cloned()))[1..].join(" | ")
    }

    #[test]
    fn the_empty_frame_is_taken_off_hanabi() {
        let against_hanabi = |frame_ms| {
            let reports = [
                (Fountain1m, json!({ "alive": 1e6, "simulate_ms": 10 })),
                (HanabiFountain1mSimulation, json!({ "frame_ms": frame_ms })),
                (HanabiEmpty, json!({ "frame_ms": 8 })),
            ];
            judged("fountain-1m, simulation, against hanabi", &reports)
        };
        assert_eq!(against_hanabi(48), "10.0 ms | 40.0 ms | 4.00× | ≥ 4× as fast | yes");
        assert_eq!(against_hanabi(44), "10.0 ms | 36.0 ms | 3.60× | ≥ 4× as fast | **no**");
        assert!(against_hanabi(7).ends_with("hanabi's time is lost in Bevy's empty frame"));
    }

    #[test]
    fn scaling_is_judged_on_simulation_and_frame_apart() {
        let reports = [
            (Fountain1m, json!({ "alive": 1e6, "simulate_ms": 5, "frame_ms": 50 })),
            (Fountain10m, json!({ "alive": 9.9e6, "simulate_ms": 60, "frame_ms": 450 })),
        ];
        assert_eq!(
            judged("simulation, 10M", &reports),
            "60.0 ms | 5.00 ms | 12.0× | ≤ 11× the time | **no**"
        );
        assert_eq!(
            judged("whole frame, 10M", &reports),
            "450 ms | 50.0 ms | 9.00× | ≤ 11× the time | yes"
        );
    }

    #[test]
    fn too_few_particles_meet_no_target() {
        let reports = [
            (Fountain10m, json!({ "alive": 4_194_304, "frame_ms": 1 })),
            (Storm, json!({ "alive": 1000, "frame_ms": 1 })),
        ];
        assert!(
            judged("whole frame, 10M", &reports)
                .ends_with("not judged: the adapter's limits allow only 4194304 particles")
        );
        assert!(
            judged("whole sorted frame", &reports)
                .ends_with("not judged: only 1000 of 500000 particles were alive")
        );
    }

    #[test]
    fn host_time_is_per_instance() {
        let reports = [(CrowdMoving, json!({ "alive": 1e5, "host_ms": 1.0 }))];
        assert_eq!(judged("moving", &reports), "1.00 µs | – | – | < 1 µs | **no**");
    }

    #[test]
    fn memory_is_per_live_particle() {
        let reports = [(Storm, json!({ "alive": 500e3, "gpu_bytes": 48e6 }))];
        assert_eq!(judged("per sorted sprite", &reports), "96.0 bytes | – | – | ≤ 96 bytes | yes");
        assert_eq!(judged("default limits", &reports), "91.6 MiB | – | – | ≤ 128 MiB | yes");
    }

    #[test]
    fn a_missing_key_is_named() {
        assert!(judged("wgpu_sort", &[(Sort, json!({}))]).ends_with("Sort reported no `sort_ms`"));
    }
}
