//! Shader modules, each made of several files one after another.

#[cfg(test)]
mod tests;

macro_rules! modules {
    ($($module:ident = [$($file:literal),*];)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub(crate) enum Module { $($module),* }

        impl Module {
            #[cfg(test)]
            const ALL: &[Self] = &[$(Self::$module),*];

            pub fn source(self) -> String {
                match self {
                    $(Self::$module => [$(include_str!(concat!("../../shaders/", $file, ".wgsl"))),*].concat(),)*
                }
            }
        }
    };
}

modules! {
    Emit = ["records", "math", "random", "pages", "value", "shape", "birth", "emit"];
    Simulate = ["records", "math", "random", "pages", "value", "coast", "turbulence", "field", "motion", "simulate"];
    Survey = ["records", "math", "random", "pages", "value", "coast", "present", "survey"];
    Inspect = ["records", "math", "random", "pages", "value", "coast", "present", "inspect"];
    Cull = [
        "records", "math", "random", "pages", "value", "coast", "present",
        "sprite", "tally", "cull", "splat"
    ];
    SortTiles = ["sort", "sort_tiles"];
    SortRuns = ["sort", "sort_runs"];
    Arguments = ["tally", "draws", "arguments"];
    Draw = ["records", "math", "sprite", "draws", "draw"];
    Resolve = ["records", "math", "sprite", "tally", "resolve"];
}
