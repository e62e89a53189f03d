//! The rows of the table, and the pictures that must agree.

use crate::{
    figure::Figure::*,
    picture::PictureCheck,
    row::{Against, Against::*, Row},
    run::{Run, Run::*},
};

const SIMULATION: &str = "simulate_ms";
const FRAME: &str = "frame_ms";

const fn hanabi(run: Run) -> Against {
    Peer(BevyTime(run, HanabiEmpty))
}

pub const ROWS: &[Row] = &[
    Row { name: "smoke-1k, frame", ours: Time(Smoke, FRAME), against: hanabi(HanabiSmoke) },
    Row {
        name: "orbit-1m, simulation",
        ours: Time(Orbit, SIMULATION),
        against: hanabi(HanabiOrbitSimulation),
    },
    Row {
        name: "fountain-1m, simulation",
        ours: Time(Fountain1m, SIMULATION),
        against: hanabi(HanabiFountain1mSimulation),
    },
    Row {
        name: "fountain-1m, frame",
        ours: Time(Fountain1m, FRAME),
        against: hanabi(HanabiFountain1m),
    },
    Row {
        name: "fountain-1m, frame with depth and 4× MSAA",
        ours: Time(Fountain1mMsaa, FRAME),
        against: Peer(BevyTime(HanabiFountain1mMsaa, HanabiEmptyMsaa)),
    },
    Row {
        name: "fountain-1m, frame as quads",
        ours: Time(Fountain1mQuads, FRAME),
        against: hanabi(HanabiFountain1m),
    },
    Row {
        name: "crowd × 1,000, simulation",
        ours: Time(Crowd, SIMULATION),
        against: hanabi(HanabiCrowdSimulation),
    },
    Row { name: "crowd × 1,000, frame", ours: Time(Crowd, FRAME), against: hanabi(HanabiCrowd) },
    Row { name: "100 ribbons, frame", ours: Time(Ribbons, FRAME), against: hanabi(HanabiRibbons) },
    Row {
        name: "100 ribbons, frame, with hanabi's all in one instance",
        ours: Time(Ribbons, FRAME),
        against: hanabi(HanabiRibbonsInOne),
    },
    Row {
        name: "In the same Bevy app: smoke-1k",
        ours: BevyTime(BevySmoke, HanabiEmpty),
        against: Peer(BevyTime(HanabiSmoke, HanabiEmpty)),
    },
    Row {
        name: "In the same Bevy app: fountain-1m",
        ours: BevyTime(BevyFountain1m, HanabiEmpty),
        against: Peer(BevyTime(HanabiFountain1m, HanabiEmpty)),
    },
    Row {
        name: "In the same Bevy app: fountain-1m with 4× MSAA",
        ours: BevyTime(BevyFountain1mMsaa, HanabiEmptyMsaa),
        against: Peer(BevyTime(HanabiFountain1mMsaa, HanabiEmptyMsaa)),
    },
    Row {
        name: "In the same Bevy app: crowd × 1,000",
        ours: BevyTime(BevyCrowd, HanabiEmpty),
        against: Peer(BevyTime(HanabiCrowd, HanabiEmpty)),
    },
    Row {
        name: "In the same Bevy app: 100 ribbons",
        ours: BevyTime(BevyRibbons, HanabiEmpty),
        against: Peer(BevyTime(HanabiRibbons, HanabiEmpty)),
    },
    Row {
        name: "storm-500k, sorted frame, against hanabi's fountain-1m",
        ours: Time(Storm, FRAME),
        against: Baseline(BevyTime(HanabiFountain1m, HanabiEmpty)),
    },
    Row {
        name: "1M depth keys with indices, against wgpu_sort",
        ours: Time(Sort, "sort_ms"),
        against: Peer(Time(WgpuSort, "sort_ms")),
    },
    Row {
        name: "smoke-1k with 64 lights and a finished shadow map, against unlit",
        ours: Time(SmokeLit, FRAME),
        against: Baseline(Time(Smoke, FRAME)),
    },
    Row {
        name: "The same with the map drawn after `prepare`",
        ours: Time(SmokeLitLateShadow, FRAME),
        against: Baseline(Time(Smoke, FRAME)),
    },
    Row {
        name: "orbit-1m, simulation, against the floor",
        ours: Time(Orbit, SIMULATION),
        against: Baseline(Time(Floor, "floor_ms")),
    },
    Row {
        name: "fountain-1m, frame, against fountain-100k",
        ours: Time(Fountain1m, FRAME),
        against: Baseline(Time(Fountain100k, FRAME)),
    },
    Row {
        name: "A fountain of 10M, frame, against fountain-1m",
        ours: Time(Fountain10m, FRAME),
        against: Baseline(Time(Fountain1m, FRAME)),
    },
    Row { name: "The preset `fire`, frame", ours: Time(FirePreset, FRAME), against: Nothing },
    Row { name: "The preset `smoke`, frame", ours: Time(SmokePreset, FRAME), against: Nothing },
    Row {
        name: "The preset `explosion`, frame",
        ours: Time(ExplosionPreset, FRAME),
        against: Nothing,
    },
    Row { name: "The preset `rain`, frame", ours: Time(RainPreset, FRAME), against: Nothing },
    Row {
        name: "crowd × 1,000, host time per moving instance",
        ours: HostTimePerInstance(CrowdMoving),
        against: Nothing,
    },
    Row {
        name: "storm-500k, GPU memory per particle",
        ours: BytesPerParticle(Storm),
        against: Nothing,
    },
];

pub const PICTURE_CHECKS: &[PictureCheck] = &[
    PictureCheck {
        name: "fountain-100k, ours against hanabi",
        runs: [Fountain100k, HanabiFountain100k],
    },
    PictureCheck { name: "smoke-1k, ours against hanabi", runs: [Smoke, HanabiSmoke] },
    PictureCheck { name: "orbit-1m, ours against hanabi", runs: [Orbit, HanabiOrbitSimulation] },
    PictureCheck {
        name: "fountain-1m with MSAA, ours against hanabi",
        runs: [Fountain1mMsaa, HanabiFountain1mMsaa],
    },
    PictureCheck { name: "crowd × 1,000, ours against hanabi", runs: [Crowd, HanabiCrowd] },
    PictureCheck { name: "100 ribbons, ours against hanabi", runs: [Ribbons, HanabiRibbons] },
    PictureCheck { name: "In the same Bevy app: smoke-1k", runs: [BevySmoke, HanabiSmoke] },
    PictureCheck {
        name: "In the same Bevy app: fountain-1m",
        runs: [BevyFountain1m, HanabiFountain1m],
    },
    PictureCheck {
        name: "In the same Bevy app: fountain-1m with 4× MSAA",
        runs: [BevyFountain1mMsaa, HanabiFountain1mMsaa],
    },
    PictureCheck { name: "In the same Bevy app: crowd × 1,000", runs: [BevyCrowd, HanabiCrowd] },
    PictureCheck { name: "In the same Bevy app: 100 ribbons", runs: [BevyRibbons, HanabiRibbons] },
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
