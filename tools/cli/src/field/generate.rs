//! `motes field generate`.

use clap::builder::{PathBufValueParser, TypedValueParser};
use clap::{Args, Subcommand};
use glam::{DVec3, Vec3};
use motes::field::VectorField;

use super::{BOUNDS_FORM, Target, bounds, curl_noise};
use crate::{Result, arguments, output};

const MOST_VOXELS_A_SIDE: u32 = 1024;
const MOST_VOXELS: u32 = 1 << 24;

/// Neither kind has divergence, so particles that follow it don't bunch up.
#[derive(Subcommand)]
pub enum Generate {
    /// A whirl about the box's upright axis
    Vortex(Vortex),
    /// Random swirls that repeat seamlessly with the edge `tile`
    #[command(alias = "curl")]
    CurlNoise(CurlNoise),
}

#[derive(Args)]
struct Grid {
    /// The file to write, ending in .fga or .vf
    #[arg(short, long, value_name = "FILE", value_parser = PathBufValueParser::new().try_map(Target::new))]
    output: Target,
    /// Voxels along each axis: one number, or three as in 32x16x32
    #[arg(long, value_name = "N", default_value = "32", value_parser = resolution)]
    resolution: [u32; 3],
    /// The minimum and maximum corners
    #[arg(long, value_name = BOUNDS_FORM, default_value = "-4,-4,-4,4,4,4", allow_hyphen_values = true, value_parser = bounds)]
    bounds: [[f64; 3]; 2],
}

#[derive(Args)]
pub struct Vortex {
    #[command(flatten)]
    grid: Grid,
    /// The greatest speed around the axis: anticlockwise from above, or clockwise if negative
    #[arg(long, value_name = "M/S", default_value_t = 3.0, allow_hyphen_values = true, value_parser = arguments::between(-1e6, 1e6))]
    speed: f64,
    /// How far from the axis that speed is [default: an eighth of the box's width]
    #[arg(long, value_name = "M", value_parser = arguments::between(1e-6, 1e7))]
    core: Option<f64>,
    /// The upward speed at the top of the axis. Air flows in from the sides to feed it
    #[arg(long, value_name = "M/S", default_value_t = 2.0, allow_hyphen_values = true, value_parser = arguments::between(-1e6, 1e6))]
    updraft: f64,
}

#[derive(Args)]
pub struct CurlNoise {
    #[command(flatten)]
    grid: Grid,
    /// The root mean square of the speed
    #[arg(long, value_name = "M/S", default_value_t = 1.0, value_parser = arguments::between(0.0, 1e6))]
    speed: f64,
    /// About how wide the largest swirls are [default: half of the box's longest side]
    #[arg(long, value_name = "M", value_parser = arguments::between(1e-6, 1e7))]
    size: Option<f64>,
    /// Layers of swirls, each half as wide and half as fast as the one before
    #[arg(long, value_name = "N", default_value_t = 2, value_parser = clap::value_parser!(u32).range(1..=8))]
    octaves: u32,
    /// Picks the random numbers
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
}

impl Generate {
    pub fn run(self) -> Result {
        let (Self::Vortex(Vortex { grid, .. }) | Self::CurlNoise(CurlNoise { grid, .. })) = &self;
        output::check_writable(grid.output.path())?;
        // The library's own check of the bounds, before they are worked with.
        let [min, max] = grid.corners();
        VectorField::new([1; 3], min, max, vec![[0.0; 3]])?;
        let field = match &self {
            Self::Vortex(vortex) => vortex.field()?,
            Self::CurlNoise(noise) => noise.field()?,
        };
        Ok(grid.output.write(&field)?)
    }
}

impl Grid {
    fn corners(&self) -> [[f32; 3]; 2] {
        self.bounds.map(|corner| corner.map(|x| x as f32))
    }

    fn extent(&self) -> DVec3 {
        DVec3::from(self.bounds[1]) - DVec3::from(self.bounds[0])
    }
}

impl Vortex {
    /// Lamb and Oseen's whirl, and a jet along its axis that grows with height.
    fn field(&self) -> Result<VectorField> {
        /// Puts the whirl's greatest speed at a radius of 1.
        const PEAK: f64 = 1.256_431_208_6;
        /// The jet's width over the core's.
        const JET: f64 = 2.0;
        let (extent, [min, max]) = (self.grid.extent(), self.grid.corners());
        let foot = DVec3::from(self.grid.bounds[0]) + extent.with_y(0.0) / 2.0;
        let core = self.core.unwrap_or(extent.x.min(extent.z) / 8.0);
        let stretch = self.updraft / extent.y;
        // `(1 - exp(-x)) / x`, which is 1 on the axis.
        let falloff = |x: f64| if x > 0.0 { -(-x).exp_m1() / x } else { 1.0 };
        let vector_at = |point: [f32; 3]| {
            let DVec3 { x, y, z } = Vec3::from(point).as_dvec3() - foot;
            let squared = (x * x + z * z) / (core * core);
            let turn = self.speed / core * falloff(PEAK * squared) / falloff(PEAK);
            let inward = stretch / 2.0 * falloff(squared / (JET * JET));
            let up = stretch * y * (-squared / (JET * JET)).exp();
            DVec3::new(turn * z - inward * x, up, -turn * x - inward * z).as_vec3().into()
        };
        Ok(VectorField::from_fn(self.grid.resolution, min, max, vector_at)?)
    }
}

impl CurlNoise {
    fn field(&self) -> Result<VectorField> {
        let (voxels, extent, [min, max]) =
            (self.grid.resolution, self.grid.extent(), self.grid.corners());
        let size = self.size.unwrap_or(extent.max_element() / 2.0);
        let swirls = (extent / size).round().max(DVec3::ONE);
        let finest = swirls * f64::from(1 << (self.octaves - 1));
        if (0..3).any(|axis| voxels[axis] > 1 && 3.0 * finest[axis] > voxels[axis].into()) {
            let cause = "the smallest swirls need three voxels each";
            return Err(format!("{cause}: raise --resolution or --size, or lower --octaves").into());
        }
        let noise = curl_noise::Noise { swirls, octaves: self.octaves, seed: self.seed };
        Ok(VectorField::new(voxels, min, max, noise.vectors(voxels.into(), extent, self.speed))?)
    }
}

fn resolution(text: &str) -> std::result::Result<[u32; 3], String> {
    let side =
        |text: &str| text.trim().parse().ok().filter(|n| (1..=MOST_VOXELS_A_SIDE).contains(n));
    let voxels = match text.split(['x', 'X']).map(side).collect::<Option<Vec<u32>>>().as_deref() {
        Some(&[all]) => [all; 3],
        Some(&[x, y, z]) => [x, y, z],
        _ => return Err(format!("expected one or three numbers from 1 to {MOST_VOXELS_A_SIDE}")),
    };
    if voxels.iter().product::<u32>() > MOST_VOXELS {
        return Err(format!("the limit is {MOST_VOXELS} voxels in all, which is 256 a side"));
    }
    Ok(voxels)
}
