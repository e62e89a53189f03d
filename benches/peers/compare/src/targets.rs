//! What motes is held to: the rows of the table, and the pictures that must agree.

use crate::{
    figure::Figure::*,
    picture::PictureCheck,
    row::{Row, Target::*},
    run::Run::*,
};

const SIMULATION: &str = "simulate_ms";
const FRAME: &str = "frame_ms";
/// wgpu's default limit on a storage binding. If all buffers together fit in it, each one does.
const DEFAULT_BINDING_MEBIBYTES: f64 = 128.0;

pub const ROWS: &[Row] = &[
    Row {
        name: "fountain-1m, simulation, against hanabi",
        ours: Time(Fountain1m, SIMULATION),
        target: TimesFaster(4.0, HanabiTime(HanabiFountain1mSimulation)),
    },
    Row {
        name: "fountain-1m, simulation, against the floor",
        ours: Time(Fountain1m, SIMULATION),
        target: TimesAsLong(2.0, Time(Floor, "floor_ms")),
    },
    Row {
        name: "fountain-1m, whole frame, against hanabi",
        ours: Time(Fountain1m, FRAME),
        target: TimesFaster(10.0, HanabiTime(HanabiFountain1m)),
    },
    Row {
        name: "fountain-1m, whole frame as quads, against hanabi",
        ours: Time(Fountain1mQuads, FRAME),
        target: TimesFaster(1.3, HanabiTime(HanabiFountain1m)),
    },
    Row {
        name: "crowd × 1,000, simulation, against hanabi",
        ours: Time(Crowd, SIMULATION),
        target: TimesFaster(20.0, HanabiTime(HanabiCrowdSimulation)),
    },
    Row {
        name: "crowd × 1,000, host time per moving instance",
        ours: HostTimePerInstance(CrowdMoving),
        target: Under(1.0),
    },
    Row {
        name: "1M depth keys with indices, against wgpu_sort",
        ours: Time(Sort, "sort_ms"),
        target: TimesFaster(2.5, Time(WgpuSort, "sort_ms")),
    },
    Row {
        name: "storm-500k, whole sorted frame, against hanabi's fountain-1m",
        ours: Time(Storm, FRAME),
        target: TimesAsLong(0.5, HanabiTime(HanabiFountain1m)),
    },
    Row {
        name: "100 ribbons of 100 points, whole frame, against hanabi",
        ours: Time(Ribbons, FRAME),
        target: TimesFaster(3.0, HanabiTime(HanabiRibbons)),
    },
    Row {
        name: "100 ribbons, against hanabi with all in one instance",
        ours: Time(Ribbons, FRAME),
        target: TimesFaster(3.0, HanabiTime(HanabiRibbonsInOne)),
    },
    Row {
        name: "scaling, simulation, 1M against 100k",
        ours: Time(Fountain1m, SIMULATION),
        target: TimesAsLong(11.0, Time(Fountain100k, SIMULATION)),
    },
    Row {
        name: "scaling, whole frame, 1M against 100k",
        ours: Time(Fountain1m, FRAME),
        target: TimesAsLong(11.0, Time(Fountain100k, FRAME)),
    },
    Row {
        name: "scaling, simulation, 10M against 1M",
        ours: Time(Fountain10m, SIMULATION),
        target: TimesAsLong(11.0, Time(Fountain1m, SIMULATION)),
    },
    Row {
        name: "scaling, whole frame, 10M against 1M",
        ours: Time(Fountain10m, FRAME),
        target: TimesAsLong(11.0, Time(Fountain1m, FRAME)),
    },
    Row {
        name: "GPU memory per sorted sprite of storm-500k",
        ours: BytesPerParticle(Storm),
        target: AtMost(96.0),
    },
    Row {
        name: "GPU memory of 1M such sprites, within default limits",
        ours: MemoryPerMillion(Storm),
        target: AtMost(DEFAULT_BINDING_MEBIBYTES),
    },
];

pub const PICTURE_CHECKS: &[PictureCheck] = &[
    PictureCheck {
        name: "fountain-100k, ours against hanabi",
        runs: [Fountain100k, HanabiFountain100k],
    },
    PictureCheck { name: "crowd × 1,000, ours against hanabi", runs: [Crowd, HanabiCrowd] },
    PictureCheck { name: "100 ribbons, ours against hanabi", runs: [Ribbons, HanabiRibbons] },
    PictureCheck {
        name: "fountain-1m, our compute rasteriser against our quads",
        runs: [Fountain1mCompute, Fountain1mQuads],
    },
    // hanabi's simulation is timed with its effects hidden. These show that it ran all the same.
    PictureCheck {
        name: "fountain-1m, hanabi timed hidden against visible",
        runs: [HanabiFountain1mSimulation, HanabiFountain1m],
    },
    PictureCheck {
        name: "crowd × 1,000, hanabi timed hidden against visible",
        runs: [HanabiCrowdSimulation, HanabiCrowd],
    },
];
