//! The benchmark runs: which program, doing what.

/// One execution of one program.
///
/// A round takes them in this order, which keeps the two sides of a ratio close in time: a change
/// in the machine's load then touches both.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Run {
    HanabiEmpty,
    HanabiSmoke,
    BevySmoke,
    Smoke,
    SmokeLit,
    SmokeLitLateShadow,
    Floor,
    Orbit,
    HanabiOrbitSimulation,
    HanabiFountain1mSimulation,
    Fountain1m,
    HanabiFountain1m,
    BevyFountain1m,
    Fountain1mQuads,
    HanabiEmptyMsaa,
    Fountain1mMsaa,
    HanabiFountain1mMsaa,
    BevyFountain1mMsaa,
    Storm,
    Fountain1mCompute,
    Fountain10m,
    HanabiFountain100k,
    Fountain100k,
    Crowd,
    HanabiCrowdSimulation,
    CrowdMoving,
    HanabiCrowd,
    BevyCrowd,
    HanabiRibbons,
    BevyRibbons,
    Ribbons,
    HanabiRibbonsInOne,
    Sort,
    WgpuSort,
    FirePreset,
    SmokePreset,
    ExplosionPreset,
    RainPreset,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Program {
    /// `motes bench`
    Motes,
    /// `cargo bench --bench kernels`
    Kernels,
    /// The Bevy app, which has both hanabi and motes.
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

    /// A preset is seen from its own camera.
    pub fn is_preset(self) -> bool {
        self >= Self::FirePreset
    }

    /// How many particles motes must keep alive for the run's figures to count.
    pub fn expected_alive(self) -> Option<f64> {
        match self {
            Self::Fountain100k | Self::Crowd | Self::CrowdMoving => Some(100e3),
            Self::Storm => Some(500e3),
            Self::Ribbons => Some(10e3),
            Self::Fountain1m
            | Self::Fountain1mQuads
            | Self::Fountain1mCompute
            | Self::Fountain1mMsaa
            | Self::Orbit => Some(1e6),
            Self::Smoke | Self::SmokeLit | Self::SmokeLitLateShadow => Some(1e3),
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
            Self::Fountain1mMsaa => (Motes, "benches/effects/fountain-1m.json --msaa"),
            Self::Orbit => (Motes, "benches/effects/orbit-1m.json"),
            Self::Smoke => (Motes, "benches/effects/smoke-1k.json"),
            Self::SmokeLit => (Motes, "benches/effects/smoke-1k-lit.json --lights 64 --shadow before"),
            Self::SmokeLitLateShadow => (Motes, "benches/effects/smoke-1k-lit.json --lights 64 --shadow after"),
            Self::FirePreset => (Motes, "fire"),
            Self::SmokePreset => (Motes, "smoke"),
            Self::ExplosionPreset => (Motes, "explosion"),
            Self::RainPreset => (Motes, "rain"),
            Self::Fountain10m => (Motes, FOUNTAIN_10M),
            Self::Crowd => (Motes, "benches/effects/crowd.json --instances 1000"),
            Self::CrowdMoving => (Motes, "benches/effects/crowd.json --instances 1000 --moving"),
            Self::Ribbons => (Motes, "benches/effects/ribbons.json --instances 100"),
            Self::Storm => (Motes, "benches/effects/storm-500k.json"),

            Self::Floor => (Kernels, "floor"),
            Self::Sort => (Kernels, "sort"),

            Self::HanabiEmpty => (Hanabi, "empty"),
            Self::HanabiEmptyMsaa => (Hanabi, "empty --msaa"),
            Self::HanabiSmoke => (Hanabi, "smoke 1000 benches/effects/puff.png"),
            Self::HanabiOrbitSimulation => (Hanabi, "orbit 1000000 --simulate-only"),
            Self::HanabiFountain1mMsaa => (Hanabi, "fountain 1000000 --msaa"),
            Self::HanabiFountain100k => (Hanabi, "fountain 100000"),
            Self::HanabiFountain1m => (Hanabi, "fountain 1000000"),
            Self::HanabiFountain1mSimulation => (Hanabi, "fountain 1000000 --simulate-only"),
            Self::HanabiRibbons => (Hanabi, "ribbons 100"),
            Self::HanabiRibbonsInOne => (Hanabi, "ribbons-in-one 100"),
            Self::HanabiCrowd => (Hanabi, "crowd 1000"),
            Self::HanabiCrowdSimulation => (Hanabi, "crowd 1000 --simulate-only"),

            Self::BevySmoke => (Hanabi, "motes benches/effects/smoke-1k.json"),
            Self::BevyFountain1m => (Hanabi, "motes benches/effects/fountain-1m.json"),
            Self::BevyFountain1mMsaa => (Hanabi, "motes benches/effects/fountain-1m.json --msaa"),
            Self::BevyCrowd => (Hanabi, "motes benches/effects/crowd.json 1000"),
            Self::BevyRibbons => (Hanabi, "motes benches/peers/hanabi/ribbons.json 100"),
            Self::WgpuSort => (WgpuSort, "1000000"),
        }
    }
}
