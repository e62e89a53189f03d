//! The benchmark runs: which program, doing what.

/// One execution of one program.
///
/// A round takes them in this order, which keeps the two sides of a ratio close in time: a change
/// in the machine's load then touches both.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Run {
    Floor,
    HanabiEmpty,
    HanabiFountain1mSimulation,
    Fountain1m,
    HanabiFountain1m,
    Fountain1mQuads,
    Storm,
    Fountain1mCompute,
    Fountain10m,
    HanabiFountain100k,
    Fountain100k,
    Crowd,
    HanabiCrowdSimulation,
    CrowdMoving,
    HanabiCrowd,
    HanabiRibbons,
    Ribbons,
    HanabiRibbonsInOne,
    Sort,
    WgpuSort,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Program {
    /// `motes bench`
    Motes,
    /// `cargo bench --bench kernels`
    Kernels,
    Hanabi,
    WgpuSort,
}

/// The size of the crowd in the runs below.
pub const CROWD_INSTANCES: f64 = 1000.0;
/// Where the runner writes fountain-1m with ten times the rate.
pub const FOUNTAIN_10M: &str = "target/peers/scratch/fountain-10m.json";

impl Run {
    pub fn program(self) -> Program {
        self.invocation().0
    }

    pub fn arguments(self) -> impl Iterator<Item = &'static str> {
        self.invocation().1.split_whitespace()
    }

    /// How many particles motes must keep alive for the run's figures to count.
    pub fn expected_alive(self) -> Option<f64> {
        match self {
            Self::Fountain100k | Self::Crowd | Self::CrowdMoving => Some(100e3),
            Self::Storm => Some(500e3),
            Self::Ribbons => Some(10e3),
            Self::Fountain1m | Self::Fountain1mQuads | Self::Fountain1mCompute => Some(1e6),
            Self::Fountain10m => Some(10e6),
            _ => None,
        }
    }

    /// Paths are relative to the repository's root.
    #[rustfmt::skip]
    fn invocation(self) -> (Program, &'static str) {
        use Program::*;
        match self {
            Self::Fountain100k => (Motes, "benches/effects/fountain-100k.json"),
            Self::Fountain1m => (Motes, "benches/effects/fountain-1m.json"),
            Self::Fountain1mQuads => (Motes, "benches/effects/fountain-1m.json --rasterizer quads"),
            Self::Fountain1mCompute => (Motes, "benches/effects/fountain-1m.json --rasterizer compute"),
            Self::Fountain10m => (Motes, FOUNTAIN_10M),
            Self::Crowd => (Motes, "benches/effects/crowd.json --instances 1000"),
            Self::CrowdMoving => (Motes, "benches/effects/crowd.json --instances 1000 --moving"),
            Self::Ribbons => (Motes, "benches/effects/ribbons.json --instances 100"),
            Self::Storm => (Motes, "benches/effects/storm-500k.json"),

            Self::Floor => (Kernels, "floor"),
            Self::Sort => (Kernels, "sort"),

            Self::HanabiEmpty => (Hanabi, "empty"),
            Self::HanabiFountain100k => (Hanabi, "fountain 100000"),
            Self::HanabiFountain1m => (Hanabi, "fountain 1000000"),
            Self::HanabiFountain1mSimulation => (Hanabi, "fountain 1000000 --simulate-only"),
            Self::HanabiRibbons => (Hanabi, "ribbons 100"),
            Self::HanabiRibbonsInOne => (Hanabi, "ribbons-in-one 100"),
            Self::HanabiCrowd => (Hanabi, "crowd 1000"),
            Self::HanabiCrowdSimulation => (Hanabi, "crowd 1000 --simulate-only"),

            Self::WgpuSort => (WgpuSort, "1000000"),
        }
    }
}
