//! The reports of all rounds, from one adapter.

use std::{collections::BTreeMap, fmt};

use anyhow::{Result, ensure};
use serde::Deserialize;
use serde_json::{Map, Value};

use crate::run::Run;

/// The JSON object that a run prints.
#[derive(Deserialize)]
pub struct Report {
    #[serde(flatten)]
    adapter: Adapter,
    #[serde(flatten)]
    values: Map<String, Value>,
}

#[derive(Clone, Deserialize)]
pub struct Adapter {
    #[serde(rename = "adapter")]
    pub name: String,
    pub driver: String,
}

impl Adapter {
    /// A program may put the driver's name before its version, so one need only contain the other.
    fn is_same_as(&self, other: &Self) -> bool {
        self.name == other.name
            && (self.driver.contains(&other.driver) || other.driver.contains(&self.driver))
    }
}

impl fmt::Display for Adapter {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{} with {}", self.name, self.driver)
    }
}

#[derive(Default)]
pub struct Measurements {
    adapter: Option<Adapter>,
    rounds: BTreeMap<Run, Vec<Map<String, Value>>>,
}

impl Measurements {
    /// Refuses a report from another adapter than the first one's.
    pub fn record(&mut self, run: Run, report: Report) -> Result<()> {
        let first = self.adapter.get_or_insert_with(|| report.adapter.clone());
        ensure!(
            first.is_same_as(&report.adapter),
            "{run:?} ran on {}, but the runs before it on {first}; choose one with WGPU_ADAPTER_NAME and WGPU_BACKEND",
            report.adapter
        );
        self.rounds.entry(run).or_default().push(report.values);
        Ok(())
    }

    pub fn adapter(&self) -> &Adapter {
        self.adapter.as_ref().expect("something has run")
    }

    /// The median over the rounds, if every round reported a number under `key`.
    pub fn median(&self, run: Run, key: &str) -> Option<f64> {
        let rounds = self.rounds.get(&run)?.iter();
        let mut values: Vec<f64> =
            rounds.map(|round| round.get(key)?.as_f64()).collect::<Option<_>>()?;
        values.sort_by(f64::total_cmp);
        Some(values[(values.len() - 1) / 2].midpoint(values[values.len() / 2]))
    }

    #[cfg(test)]
    pub fn of(reports: impl IntoIterator<Item = (Run, Value)>) -> Self {
        let mut measurements = Self::default();
        for (run, report) in reports {
            let values = serde_json::from_value(report).unwrap();
            measurements.rounds.entry(run).or_default().push(values);
        }
        measurements
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn median_of(times: &[f64]) -> Option<f64> {
        let reports = times.iter().map(|time| (Run::Sort, json!({ "sort_ms": time })));
        Measurements::of(reports).median(Run::Sort, "sort_ms")
    }

    #[test]
    fn medians_ignore_an_outlier() {
        assert_eq!(median_of(&[90.0, 1.0, 2.0]), Some(2.0));
        assert_eq!(median_of(&[90.0, 1.0, 2.0, 3.0]), Some(2.5));
        assert_eq!(median_of(&[]), None);
    }

    #[test]
    fn another_adapter_or_driver_is_refused() {
        let mut measurements = Measurements::default();
        let mut accepts = |adapter, driver| {
            let report = json!({ "adapter": adapter, "driver": driver });
            measurements.record(Run::Sort, serde_json::from_value(report).unwrap()).is_ok()
        };
        assert!(accepts("llvmpipe", "Mesa 26.2"));
        assert!(accepts("llvmpipe", "llvmpipe Mesa 26.2"));
        assert!(!accepts("llvmpipe", "Mesa 22.3"));
        assert!(!accepts("Radeon", "Mesa 26.2"));
    }
}
