//! The limits of every setting: far above real use, and low enough that nothing overflows.

use super::setting::Rule;

/// Settings take up to 200 times the room of their text while they are read.
pub(crate) const MAX_EFFECT_BYTES: u64 = 1 << 20;
/// The memory that one effect's loaded assets may take. A file counts once for each way it is read.
pub(crate) const MAX_ASSET_BYTES: usize = 1536 << 20;
/// How deep files may build on each other, and how many of them one effect may inherit from.
pub(super) const MAX_NESTING: usize = 16;
pub(super) const MAX_PARENT_FILES: usize = 256;
pub(super) const MAX_INHERITED_VALUES: usize = 1 << 20;
pub(super) const MAX_TEXT_BYTES: u64 = 1 << 20;
/// Custom WGSL is limited in depth and declarations, because naga recurses on the host's stack.
pub(crate) const MAX_CODE_DEPTH: usize = 128;
pub(crate) const MAX_DECLARATIONS: usize = 512;
/// An invocation's local memory, and the code's size as a driver compiles it.
pub(crate) const MAX_CODE_BYTES: u64 = 16 << 10;
pub(crate) const MAX_INLINED_SIZE: u64 = 1 << 16;
pub(super) const MAX_EXPRESSION_BYTES: usize = 4096;
/// For the parameters, the curves, the gradients and an emitter's attributes, each by themselves.
pub(super) const MAX_NAMES: usize = 64;
pub(super) const MAX_NAME_BYTES: usize = 64;
/// Named curves are written out as code, so their keys cost compile time.
pub(super) const MAX_NAMED_KEYS: usize = 1024;
pub(super) const MAX_ATTRIBUTE_NUMBERS: usize =
    (crate::shared::FIRST_STORED_SLOT - crate::shared::FIRST_ATTRIBUTE_SLOT) as usize;
/// What a parameter, an attribute or the result of an expression can be at most.
pub(crate) const MAX_RESULT: f64 = 1e12;

pub(super) const MAX_PATH_POINTS: usize = 64;
pub(super) const MAX_LAYERS: usize = crate::shared::MAX_LAYERS as usize;
pub(super) const MAX_LAYER_TEXTURES: usize =
    (crate::shared::MAX_SHEETS - crate::shared::FIRST_LAYER_SHEET) as usize;
pub(super) const MAX_BURSTS: usize = 64;
pub(crate) const MAX_EMITTERS: usize = 256;
pub(crate) const MAX_KEYS: usize = 256;
pub(crate) const MAX_GENERATIONS: usize = 8;
/// This limit and the next three are for one emitter.
pub(crate) const MAX_FORCES: usize = 24;
pub(crate) const MAX_COLLIDERS: usize = crate::shared::MAX_COLLIDERS as usize;
pub(crate) const MAX_ZONES: usize = crate::shared::MAX_ZONES as usize;
pub(crate) const MAX_PARAMETERS: usize = crate::shared::MAX_PARAMETERS as usize;
/// An emitter may have this many turbulences, and as many fields.
pub(crate) const MAX_FORCES_OF_A_KIND: usize = 8;
pub(crate) const MAX_SECONDS: f64 = 1e7;

pub(super) const NAMED_NUMBER: Rule = Rule::new(-MAX_RESULT, MAX_RESULT, "");
pub(super) const DISTANCE: Rule = Rule::new(-1e7, 1e7, "m");
pub(super) const LENGTH: Rule = Rule::new(0.0, 1e7, "m");
pub(super) const REACH: Rule = Rule::new(1e-3, 1e7, "m");
pub(super) const SPEED: Rule = Rule::new(-1e6, 1e6, "m/s");
pub(super) const ACCELERATION: Rule = Rule::new(-1e6, 1e6, "m/s²");
pub(super) const FREQUENCY: Rule = Rule::new(0.0, 1e6, "per second");
pub(super) const FACTOR: Rule = Rule::new(-1e6, 1e6, "");
pub(super) const FRACTION: Rule = Rule::new(0.0, 1.0, "");
pub(crate) const MAX_BRIGHTNESS: f64 = 1e4;
pub(super) const BRIGHTNESS: Rule = Rule::new(0.0, MAX_BRIGHTNESS, "");
pub(super) const CURVE_FACTOR: f64 = 1e4;
pub(super) const ANGLE: Rule = Rule::new(-36_000.0, 36_000.0, "degrees");
pub(super) const HALF_ANGLE: Rule = Rule::new(0.0, 180.0, "degrees");
pub(super) const FIELD_OF_VIEW: Rule = Rule::new(0.1, 179.0, "degrees");
pub(super) const EXPOSURE: Rule = Rule::new(-16.0, 16.0, "stops");
pub(super) const SECONDS: Rule = Rule::new(0.0, MAX_SECONDS, "s");
pub(super) const PERIOD: Rule = Rule::new(1e-3, MAX_SECONDS, "s");
pub(super) const BIRTH_RATE: Rule = Rule::new(0.0, 1e8, "per second").per_emitter();
pub(super) const COUNT: Rule = Rule::new(0.0, 1e8, "").whole();
pub(super) const CAPACITY: Rule = Rule::new(1.0, 1e8, "");
pub(super) const OCTAVES: Rule = Rule::new(1.0, 8.0, "");
pub(super) const POPULATION: Rule = Rule::new(0.0, 1e8, "").per_emitter();
pub(super) const DENSITY: Rule = Rule::new(0.0, 1e6, "per metre");
pub(super) const CYCLE: Rule = Rule::new(-1e6, 1e6, "").whole();
pub(super) const FLICKER: Rule = Rule::new(0.0, 1e3, "per second");
pub(super) const WOBBLE_RATE: Rule = Rule::new(0.0, 1e3, "per second");
pub(super) const ARC: Rule = Rule::new(0.0, 360.0, "degrees");
pub(super) const TURN_RATE: Rule = Rule::new(-1e6, 1e6, "degrees/s");
pub(super) const ANGULAR_ACCELERATION: Rule = Rule::new(-1e6, 1e6, "degrees/s²");
pub(super) const SCALE: Rule = Rule::new(-1e4, 1e4, "");
pub(super) const PLAY_SPEED: Rule = Rule::new(1e-3, 100.0, "");
pub(super) const FRICTION: Rule = Rule::new(0.0, 100.0, "");
pub(super) const SHARE_OF_SIZE: Rule = Rule::new(0.0, 100.0, "");
pub(super) const BOUNCES: Rule = Rule::new(0.0, 1e4, "");
pub(super) const RESOLUTION: Rule = Rule::new(4.0, 200.0, "");
pub(super) const SIGNED_FRACTION: Rule = Rule::new(-1.0, 1.0, "");
pub(super) const PIXELS: Rule = Rule::new(0.0, 1e5, "pixels");
pub(super) const ASPECT: Rule = Rule::new(1e-3, 1e3, "");
pub(super) const PIVOT: Rule = Rule::new(-100.0, 100.0, "");
pub(super) const STRETCH: Rule = Rule::new(0.0, 100.0, "s");
pub(super) const TILES_A_SIDE: Rule = Rule::new(1.0, 256.0, "");
pub(super) const TILE: Rule = Rule::new(0.0, 65_535.0, "");
pub(super) const TILE_COUNT: Rule = Rule::new(1.0, 65_536.0, "");
pub(super) const FRAME_RATE: Rule = Rule::new(0.0, 1e3, "per second");
pub(super) const REPEATS: Rule = Rule::new(-1e3, 1e3, "");
pub(super) const TRAIL_SECONDS: Rule = Rule::new(1e-2, 1e3, "s");
pub(super) const SEGMENTS: Rule = Rule::new(1.0, 256.0, "");
pub(super) const SIDES: Rule = Rule::new(3.0, 64.0, "");
pub(super) const BENDS: Rule = Rule::new(0.0, 1e3, "");
pub(super) const BRANCHES: Rule = Rule::new(0.0, 32.0, "");
pub(super) const FILL_COST: Rule = Rule::new(0.0, 1e3, "");

pub(super) const IMAGE_FILE: Rule = Rule::file(&["png", "jpg", "jpeg", "tga"]);
pub(super) const MESH_FILE: Rule = Rule::file(&["glb", "gltf", "obj"]);
pub(super) const SOLID_FILE: Rule = Rule::file(&["glb", "gltf", "obj", "vf"]);
pub(super) const FIELD_FILE: Rule = Rule::file(&["fga", "vf"]);
pub(super) const WGSL_FILE: Rule = Rule::file(&["wgsl"]);
