//! Shader modules, each made of several files one after another.

#[cfg(test)]
mod tests;

use crate::program::CustomCode;

macro_rules! modules {
    ($($module:ident = [$($file:literal),*];)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub(crate) enum Module { $($module),* }

        impl Module {
            #[cfg(test)]
            const ALL: &[Self] = &[$(Self::$module),*];

            fn files(self) -> String {
                match self {
                    $(Self::$module => [$(include_str!(concat!("../../shaders/", $file, ".wgsl"))),*].concat(),)*
                }
            }
        }
    };
}

modules! {
    // What most modules begin with, and then what kernels that visit particles go on with.
    Base = ["records", "rows", "look", "math", "random"];
    Common = ["features", "rotation", "pages", "value", "coast", "mote", "locate"];
    // All but the reading of multisampled depth.
    Cards = [
        "sprite", "screen", "card", "draws", "environment", "quad", "corner", "texture", "host",
        "lighting", "pixel", "slim", "viewport", "upsample"
    ];

    Emit = ["store", "custom", "shape", "origin", "birth", "emit"];
    Spawn = ["store", "visit", "custom", "shape", "origin", "birth", "litter", "spawn"];
    Simulate = [
        "store", "visit", "custom", "place", "turbulence", "field", "forces", "attraction", "shifts",
        "grid", "probe", "sweep", "collide", "crowd", "motion", "simulate"
    ];
    Upkeep = ["store", "visit", "settle", "report"];
    Survey = ["present", "survey"];
    Inspect = ["present", "inspect"];
    Cull = ["present", "sprite", "tally", "cover", "cull", "splat"];
    Dress = [
        "present", "sprite", "screen", "card", "grid", "dress", "flipbook", "facing", "pose", "strand",
        "strip", "fuse"
    ];
    Fill = ["sprite", "screen", "card", "tally", "cover", "fill"];
    SortTiles = ["sort", "sort_tiles"];
    SortRuns = ["sort", "sort_runs"];
    Arguments = ["sprite", "card", "draws", "environment", "arguments"];
    Draw = ["records", "math", "sprite", "draws", "quad", "draw"];
    Resolve = ["records", "math", "sprite", "tally", "viewport", "resolve"];
    Paint = ["one_sample"];
    PaintMultisampled = ["many_samples"];
    Backdrop = ["backdrop"];
}

impl Module {
    pub fn source(self, custom: Option<&CustomCode>) -> String {
        use Module::*;
        let custom = || custom.map_or_else(CustomCode::idle_source, |code| code.source.clone());
        match self {
            Emit | Spawn | Simulate => Base.files() + &Common.files() + &self.files() + &custom(),
            Upkeep | Survey | Inspect | Cull | Dress => {
                Base.files() + &Common.files() + &self.files()
            }
            Fill | Arguments => Base.files() + &self.files(),
            Paint | PaintMultisampled => Base.files() + &Cards.files() + &self.files() + &custom(),
            _ => self.files(),
        }
    }
}
