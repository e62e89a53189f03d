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
    // What every kernel that visits particles begins with. Not a module by itself.
    Common = ["records", "rows", "features", "math", "rotation", "random", "pages", "value", "coast", "mote", "locate"];
    Emit = ["store", "custom", "shape", "origin", "birth", "emit"];
    Spawn = ["store", "visit", "custom", "shape", "origin", "birth", "litter", "spawn"];
    Simulate = [
        "store", "visit", "custom", "place", "turbulence", "field", "forces", "attraction", "shifts",
        "probe", "sweep", "collide", "crowd", "motion", "simulate"
    ];
    Upkeep = ["store", "visit", "settle", "report"];
    Survey = ["present", "survey"];
    Inspect = ["present", "inspect"];
    Cull = ["present", "sprite", "tally", "cull", "splat"];
    SortTiles = ["sort", "sort_tiles"];
    SortRuns = ["sort", "sort_runs"];
    Arguments = ["tally", "draws", "arguments"];
    Draw = ["records", "math", "sprite", "draws", "draw"];
    Resolve = ["records", "math", "sprite", "tally", "resolve"];
}

impl Module {
    pub fn source(self, custom: Option<&CustomCode>) -> String {
        match self {
            Self::Emit | Self::Spawn | Self::Simulate => {
                let custom =
                    custom.map_or_else(CustomCode::idle_source, |code| code.source.clone());
                Self::Common.files() + &self.files() + &custom
            }
            Self::Upkeep | Self::Survey | Self::Inspect | Self::Cull => {
                Self::Common.files() + &self.files()
            }
            _ => self.files(),
        }
    }
}
