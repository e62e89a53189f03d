// A kernel is compiled for the features that its emitters use, so the others cost nothing.
// `src/program/features.rs` says what each is.

override FEATURES: u32;

const FEATURE_EXTRA = 1u << 0u;
const FEATURE_HISTORY = 1u << 1u;
const FEATURE_DRAWS = 1u << 2u;
const FEATURE_LOOKS = 1u << 3u;
const FEATURE_REUSED = 1u << 4u;
const FEATURE_SPIN = 1u << 5u;
const FEATURE_SHIFTED = 1u << 6u;
const FEATURE_LOCAL = 1u << 7u;
const FEATURE_ELABORATE = 1u << 8u;
const FEATURE_MESH = 1u << 9u;
const FEATURE_CUSTOM_BIRTH = 1u << 10u;
const FEATURE_PULLS = 1u << 11u;
const FEATURE_TURBULENCE = 1u << 12u;
const FEATURE_FIELDS = 1u << 13u;
const FEATURE_STEERING = 1u << 14u;
const FEATURE_DRIFT = 1u << 15u;
const FEATURE_DISPLACEMENT = 1u << 16u;
const FEATURE_VORTEX = 1u << 17u;
const FEATURE_ATTRACTION = 1u << 18u;
const FEATURE_ZONES = 1u << 19u;
const FEATURE_CUSTOM_FORCE = 1u << 20u;
const FEATURE_CARRIED = 1u << 21u;
const FEATURE_SOLIDS = 1u << 22u;
const FEATURE_GRIDS = 1u << 23u;
const FEATURE_VIEW = 1u << 24u;
const FEATURE_OBSTACLES = 1u << 25u;
const FEATURE_CROWD = 1u << 26u;
const FEATURE_FENCES = 1u << 27u;
const FEATURE_LIFE_CURVES = 1u << 28u;
const FEATURE_EMITTER_CURVES = 1u << 29u;

// Whether the kernel has any of these.
fn has(features: u32) -> bool {
    return (FEATURES & features) != 0u;
}

// For kernels that serve streams with different features.
fn uses(stream: Stream, features: u32) -> bool {
    return (FEATURES & features & stream.features) != 0u;
}
