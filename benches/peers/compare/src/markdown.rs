//! The results as Markdown.

use std::num::NonZeroU32;

use crate::{
    measurements::{Adapter, Measurements},
    picture,
    row::{Against, Row},
};

const BLANK: &str = "–";

pub fn conditions(adapter: &Adapter, versions: &[String], rounds: NonZeroU32) -> String {
    format!(
        "- Adapter: {}\n\
         - Driver: {}\n\
         - Versions: {}\n\
         - Rounds: {rounds}. Figures are medians, and those in Bevy are less its empty frame.\n",
        adapter.name,
        adapter.driver,
        versions.join("; ")
    )
}

pub fn figures(rows: &[&Row], measurements: &Measurements) -> String {
    table(["Work", "motes", "Against", "Ratio"], rows.iter().map(|row| cells_of(row, measurements)))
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

fn cells_of(row: &Row, measurements: &Measurements) -> [String; 4] {
    let amount = |value| format!("{} {}", three_digits(value), row.ours.unit());
    let measured = || {
        let ours = row.ours.value(measurements)?;
        let other = row.other().map(|other| other.value(measurements)).transpose()?;
        let ratio = |other| match row.against {
            Against::Peer(_) => format!("{}× as fast", three_digits(other / ours)),
            _ => format!("{}× the time", three_digits(ours / other)),
        };
        Ok([amount(ours), other.map_or(BLANK.into(), amount), other.map_or(BLANK.into(), ratio)])
    };
    let unmeasured =
        |reason: String| [BLANK.into(), BLANK.into(), format!("not measured: {reason}")];
    let [ours, other, ratio] = measured().unwrap_or_else(unmeasured);
    [row.name.to_owned(), ours, other, ratio]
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
        table::ROWS,
    };

    /// The cells after the name, from the measurements of only those runs that the row asks for.
    fn shown(name: &str, reports: &[(Run, Value)]) -> String {
        let row = ROWS.iter().find(|row| row.name.contains(name)).unwrap();
        let asked_for = reports.iter().filter(|(run, _)| row.runs().contains(run));
        cells_of(row, &Measurements::of(asked_for.cloned()))[1..].join(" | ")
    }

    #[test]
    fn the_empty_frame_is_taken_off_hanabi() {
        let against_hanabi = |frame_ms| {
            let reports = [
                (Fountain1m, json!({ "alive": 1e6, "simulate_ms": 10 })),
                (HanabiFountain1mSimulation, json!({ "frame_ms": frame_ms })),
                (HanabiEmpty, json!({ "frame_ms": 8 })),
            ];
            shown("fountain-1m, simulation", &reports)
        };
        assert_eq!(against_hanabi(48), "10.0 ms | 40.0 ms | 4.00× as fast");
        assert_eq!(against_hanabi(44), "10.0 ms | 36.0 ms | 3.60× as fast");
        assert!(against_hanabi(7).ends_with("hanabi's time is lost in Bevy's empty frame"));
    }

    #[test]
    fn a_baseline_gives_the_ratio_the_other_way_round() {
        let reports = [
            (Fountain1m, json!({ "alive": 1e6, "frame_ms": 50 })),
            (Fountain10m, json!({ "alive": 9.9e6, "frame_ms": 450 })),
        ];
        assert_eq!(shown("10M", &reports), "450 ms | 50.0 ms | 9.00× the time");
    }

    #[test]
    fn too_few_particles_give_no_figure() {
        let reports = [
            (Fountain10m, json!({ "alive": 4_194_304, "frame_ms": 1 })),
            (Storm, json!({ "alive": 1000, "frame_ms": 1 })),
        ];
        assert!(
            shown("10M", &reports)
                .ends_with("not measured: the adapter's limits allow only 4194304 particles")
        );
        assert!(
            shown("sorted frame", &reports)
                .ends_with("not measured: only 1000 of 500000 particles were alive")
        );
    }

    #[test]
    fn host_time_is_per_instance() {
        let reports = [(CrowdMoving, json!({ "alive": 1e5, "host_ms": 1.0 }))];
        assert_eq!(shown("moving", &reports), "1.00 µs | – | –");
    }

    #[test]
    fn memory_is_per_live_particle() {
        let reports = [(Storm, json!({ "alive": 500e3, "gpu_bytes": 48e6 }))];
        assert_eq!(shown("GPU memory", &reports), "96.0 bytes | – | –");
    }

    #[test]
    fn a_missing_key_is_named() {
        assert!(shown("wgpu_sort", &[(Sort, json!({}))]).ends_with("Sort reported no `sort_ms`"));
    }
}
