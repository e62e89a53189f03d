//! `motes field`: inspects, draws, converts and generates vector fields.

mod canvas;
mod curl_noise;
mod generate;
mod preview;
mod slices;
mod speed_scale;
mod streamlines;
mod tracing;

use std::error::Error;
use std::path::{Path, PathBuf};

use clap::builder::{PathBufValueParser, PossibleValuesParser, TypedValueParser};
use clap::{Args, Subcommand};
use motes::field::{AxisMap, Edge, FieldError, ImportOptions, StorageOrder, VectorField};
use motes_preview::write_whole;
use serde::Serialize;

use crate::inputs::Inputs;
use crate::{arguments, output};

const BOUNDS_FORM: &str = "x0,y0,z0,x1,y1,z1";

/// What to do with a field file.
#[derive(Subcommand)]
pub enum FieldCommand {
    /// Print a field's dimensions, bounds, mean vector and greatest magnitude
    Info {
        /// Print JSON
        #[arg(long)]
        json: bool,
        #[command(flatten)]
        source: Source,
    },
    /// Print the vector at a point, as [x, y, z]
    Sample {
        /// The point, in the imported field's space
        #[arg(long, value_name = "x,y,z", allow_hyphen_values = true, value_parser = arguments::vector)]
        at: [f32; 3],
        /// At the bounds: zero, fade, clamp or tile; or one for each axis, as in tile,clamp,tile
        #[arg(long, default_value = "zero", value_parser = edges)]
        edge: [Edge; 3],
        #[command(flatten)]
        source: Source,
    },
    /// Write a field as FGA or .vf, with the import options applied
    #[command(override_usage = "motes field convert [OPTIONS] <FILE> <OUT>")]
    Convert {
        #[command(flatten)]
        source: Source,
        /// The file to write, ending in .fga or .vf
        #[arg(required_unless_present = "output", help_heading = None)]
        #[arg(value_parser = PathBufValueParser::new().try_map(Target::new))]
        out: Option<Target>,
        /// Another way to give OUT
        #[arg(short, long, value_name = "OUT", conflicts_with = "out", help_heading = None)]
        #[arg(value_parser = PathBufValueParser::new().try_map(Target::new))]
        output: Option<Target>,
    },
    /// Draw a field's streamlines or slices to a PNG file
    Preview(preview::Preview),
    /// Write a vortex or curl noise as a field file
    #[command(subcommand)]
    Generate(generate::Generate),
}

/// Runs a `motes field` command.
pub fn run(command: FieldCommand) -> Result<(), Box<dyn Error>> {
    match command {
        FieldCommand::Info { source, json } => {
            let summary = Summary::of(&source.open()?);
            let text = if json { serde_json::to_string(&summary)? } else { summary.to_table() };
            output::print(&text)?;
        }
        FieldCommand::Sample { source, at, edge } => {
            // Adding zero turns -0 into 0.
            let vector = source.open()?.sample(at, edge).map(|c| c + 0.0);
            output::print(&format!("{vector:?}"))?;
        }
        FieldCommand::Convert { source, out, output } => {
            let target = out.or(output).ok_or("expected a file to write")?;
            source.check_output(target.path())?;
            target.write(&source.open()?)?;
        }
        FieldCommand::Preview(command) => command.run()?,
        FieldCommand::Generate(command) => command.run()?,
    }
    Ok(())
}

/// A field file, and how to import it.
#[derive(Args)]
pub struct Source {
    /// An FGA or Unity .vf file
    file: PathBuf,
    #[command(flatten)]
    import: ImportFlags,
}

impl Source {
    fn check_output(&self, path: &Path) -> crate::Result {
        let mut inputs = Inputs::default();
        inputs.add(&self.file, "the field to read");
        inputs.check_output(path, "the output")?;
        Ok(output::check_writable(path)?)
    }

    fn open(&self) -> Result<VectorField, FieldError> {
        let imported = VectorField::open(&self.file, &self.import.options())?;
        for warning in &imported.warnings {
            warn(&self.file, &warning.to_string());
        }
        Ok(imported.field)
    }
}

#[derive(Args)]
#[command(next_help_heading = "Import options")]
struct ImportFlags {
    /// The program that the file comes from. The other import options override its settings
    #[arg(long, ignore_case = true, value_parser = PossibleValuesParser::new(ImportOptions::PRESETS))]
    preset: Option<String>,
    /// The order of the file's voxels, fastest axis first, such as zyx
    #[arg(long)]
    order: Option<StorageOrder>,
    /// The file's axes that become X, Y and Z, such as x,z,-y
    #[arg(long, allow_hyphen_values = true)]
    axes: Option<AxisMap>,
    /// Multiply the file's bounds
    #[arg(long, value_name = "FACTOR", allow_hyphen_values = true)]
    bounds_scale: Option<f64>,
    /// Multiply the vectors
    #[arg(long, value_name = "FACTOR", allow_hyphen_values = true)]
    vector_scale: Option<f64>,
    /// The imported field's minimum and maximum corners, in place of the file's
    #[arg(long, value_name = BOUNDS_FORM, allow_hyphen_values = true, value_parser = bounds)]
    bounds: Option<[[f64; 3]; 2]>,
}

impl ImportFlags {
    fn options(&self) -> ImportOptions {
        let preset = self.preset.as_deref().and_then(ImportOptions::preset);
        let mut options = preset.unwrap_or_default();
        options.order = self.order.unwrap_or(options.order);
        options.axes = self.axes.unwrap_or(options.axes);
        options.bounds_scale = self.bounds_scale.unwrap_or(options.bounds_scale);
        options.vector_scale = self.vector_scale.unwrap_or(options.vector_scale);
        options.bounds = self.bounds;
        options
    }
}

/// A file to write, in the format that its extension names.
#[derive(Clone)]
pub enum Target {
    Fga(PathBuf),
    Vf(PathBuf),
}

impl Target {
    fn new(path: PathBuf) -> Result<Self, &'static str> {
        match path.extension() {
            Some(extension) if extension.eq_ignore_ascii_case("fga") => Ok(Self::Fga(path)),
            Some(extension) if extension.eq_ignore_ascii_case("vf") => Ok(Self::Vf(path)),
            _ => Err("expected a name that ends in .fga or .vf"),
        }
    }

    fn path(&self) -> &Path {
        let (Self::Fga(path) | Self::Vf(path)) = self;
        path
    }

    fn write(&self, field: &VectorField) -> std::io::Result<()> {
        match self {
            Self::Fga(path) => write_whole(path, field.to_fga().as_bytes()),
            Self::Vf(path) => {
                write_whole(path, &field.to_vf())?;
                let corners = [field.min(), field.max()];
                let numbers: Vec<_> = corners.as_flattened().iter().map(f32::to_string).collect();
                let flag = format!("--bounds {}", numbers.join(","));
                warn(path, &format!("a .vf holds no bounds; read it with {flag}"));
                Ok(())
            }
        }
    }
}

#[derive(Serialize)]
struct Summary {
    dimensions: [u32; 3],
    min: [f32; 3],
    max: [f32; 3],
    mean: [f32; 3],
    max_magnitude: f32,
}

impl Summary {
    fn of(field: &VectorField) -> Self {
        Self {
            dimensions: field.dimensions(),
            min: field.min(),
            max: field.max(),
            mean: field.mean(),
            max_magnitude: field.max_magnitude(),
        }
    }

    fn to_table(&self) -> String {
        let [nx, ny, nz] = self.dimensions;
        [
            format!("dimensions     {nx} x {ny} x {nz}"),
            format!("min            {:?}", self.min),
            format!("max            {:?}", self.max),
            format!("mean           {:?}", self.mean),
            format!("max magnitude  {:?}", self.max_magnitude),
        ]
        .join("\n")
    }
}

fn warn(path: &Path, message: &str) {
    output::report(&format!("warning: {}: {message}", path.display()));
}

fn bounds(text: &str) -> Result<[[f64; 3]; 2], String> {
    let [x0, y0, z0, x1, y1, z1] = arguments::numbers(text, BOUNDS_FORM)?.map(f64::from);
    Ok([[x0, y0, z0], [x1, y1, z1]])
}

fn edges(text: &str) -> Result<[Edge; 3], Box<dyn Error + Send + Sync>> {
    let edges: Vec<Edge> = text.split(',').map(str::parse).collect::<Result<_, _>>()?;
    match edges[..] {
        [all] => Ok([all; 3]),
        [x, y, z] => Ok([x, y, z]),
        _ => Err("expected one edge, or three with commas between them".into()),
    }
}
