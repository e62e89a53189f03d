//! `motes check`.

mod verdict;

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use clap::Args;
use motes::parity::{Comparison, Parity};
use motes::{Effect, Image, Options, headless, wgpu};
use motes_preview::write_whole;

use self::verdict::{Golden, Verdict};
use crate::camera::Camera;
use crate::inputs::Inputs;
use crate::playback::seeded;
use crate::{Result, arguments, output, progress, source};

/// When pictures are compared, as shares of the time. The early ones are for bursts that are soon
/// over, and they fall between steps, so that interpolation is compared too.
const PICTURE_TIMES: [f64; 3] = [0.041, 0.23, 1.0];

#[derive(Args)]
pub struct Check {
    /// Effect files, or presets' names
    #[arg(required = true)]
    effects: Vec<PathBuf>,
    #[command(flatten)]
    source: source::Source,
    /// How long each effect plays
    #[arg(long, value_name = "S", default_value_t = 4.0, value_parser = arguments::seconds)]
    time: f64,
    /// Picks the random numbers
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// Also compare the last picture of both back ends with DIR/NAME.png
    #[arg(long, value_name = "DIR")]
    golden: Option<PathBuf>,
    /// Write the golden images instead, for effects on which the back ends agree
    #[arg(long, requires = "golden")]
    bless: bool,
    /// How far a picture's worst 4x4 pixels may be off, in sRGB levels [default: 1, or 4 on half floats]
    #[arg(long, value_name = "LEVELS", value_parser = arguments::between(0.0, 255.0))]
    image_tolerance: Option<f64>,
    /// Where a failure's expected, actual and difference images go
    #[arg(long, value_name = "DIR", default_value = "motes-failures")]
    failures: PathBuf,
    /// Print a report as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    camera: Camera,
}

impl Check {
    pub fn run(self) -> Result {
        crate::playback::check_time(self.time)?;
        let mut inputs = Inputs::default();
        let effects = self.effects.iter().map(|path| self.source.open(path, &mut inputs));
        let effects: Vec<_> = effects.collect::<Result<_>>()?;
        let mut names = HashSet::new();
        if let Some(twice) =
            self.effects.iter().find(|path| self.golden.is_some() && !names.insert(name_of(path)))
        {
            return Err(
                format!("two effects would share the golden image {}.png", name_of(twice)).into()
            );
        }
        self.check_outputs(inputs)?;
        let device = headless::Device::open()?;
        output::report(&format!("checking on {device}"));

        let mut verdicts = Vec::new();
        for (path, effect) in self.effects.iter().zip(&effects) {
            let verdict = self.check(&device, path, effect)?;
            if !self.json {
                output::print(&verdict.to_string())?;
            }
            verdicts.push(verdict);
        }
        let failed = verdicts.iter().filter(|verdict| !verdict.passed()).count();
        if self.json {
            let effects: Vec<_> = verdicts.iter().map(Verdict::to_json).collect();
            let adapter = device.adapter_info();
            let report = serde_json::json!({
                "passed": failed == 0,
                "adapter": adapter.name,
                "driver": adapter.driver_info,
                "effects": effects,
            });
            output::print(&format!("{report:#}"))?;
        }
        if failed > 0 {
            return Err(format!("{failed} of {} effects failed the check", verdicts.len()).into());
        }
        Ok(())
    }

    /// Any effect may fail, so the names of all failures' images must be free.
    fn check_outputs(&self, mut inputs: Inputs) -> Result {
        let goldens = || {
            self.effects.iter().filter_map(|path| Some((path, self.golden_file(&name_of(path))?)))
        };
        if self.bless {
            goldens().try_for_each(|(_, file)| inputs.check_output(&file, "the golden image"))?;
        }
        for (effect, file) in goldens() {
            inputs.add(&file, format!("the golden image of {}", effect.display()));
        }
        let mut images = self.effects.iter().flat_map(|path| self.failure_files(&name_of(path)));
        images.try_for_each(|file| inputs.check_output(&file, "a failure's image"))
    }

    fn golden_file(&self, name: &str) -> Option<PathBuf> {
        self.golden.as_ref().map(|directory| directory.join(format!("{name}.png")))
    }

    fn failure_files(&self, name: &str) -> [PathBuf; 3] {
        ["expected", "actual", "difference"]
            .map(|kind| self.failures.join(format!("{name}.{kind}.png")))
    }

    fn save_failure(&self, pictures: &Comparison, name: &str) -> Result<[PathBuf; 3]> {
        let files = self.failure_files(name);
        let images = [pictures.expected(), pictures.actual(), &pictures.difference()];
        images.into_iter().zip(&files).try_for_each(|(image, file)| save(image, file))?;
        Ok(files)
    }

    fn check(&self, device: &wgpu::Device, path: &Path, effect: &Effect) -> Result<Verdict> {
        let name = name_of(path);
        let mut parity = Parity::new(device, &Options::default())?;
        if let Some(levels) = self.image_tolerance {
            parity.tolerance().image = levels as f32;
        }
        let pictures = self.play(&mut parity, effect, &name)?;
        let mut verdict = Verdict::new(path, parity.report().clone());
        if !verdict.passed() {
            verdict.images.extend(self.save_failure(&pictures, &name)?);
        } else if let Some(file) = self.golden_file(&name) {
            if verdict.report.particles == 0 {
                output::report(&format!(
                    "warning: {name} has no particles at {} s; try --time",
                    self.time
                ));
            }
            verdict.golden = Some(self.judge_golden(
                file,
                &pictures,
                parity.tolerance().image,
                &name,
                &mut verdict.images,
            )?);
        }
        Ok(verdict)
    }

    /// Returns the last pictures, which are those at the mismatch if there is one.
    fn play(&self, parity: &mut Parity, effect: &Effect, name: &str) -> Result<Comparison> {
        let mut loaded = source::Loaded::new(parity.scene(), effect)?;
        self.camera.set_in(parity.scene(), effect)?;
        let instance = parity.scene().spawn(loaded.id, seeded(self.seed))?;
        let mut bar = progress::bar(format!("checking {name}"));
        let (mut done, mut shares) = (0.0, PICTURE_TIMES.into_iter().peekable());
        loop {
            let share = shares.next().unwrap_or(1.0);
            let seconds = (self.time * share - parity.scene().status(instance)?.time).max(0.0);
            parity.play(seconds, 60.0, |part| bar(done + (share - done) * part))?;
            done = share;
            let view = self.camera.view(effect, || parity.particles())?;
            let pictures = parity.compare_view(&view)?;
            if shares.peek().is_none() || !parity.report().passed() {
                loaded.warn(parity.scene())?;
                return Ok(pictures);
            }
        }
    }

    fn judge_golden(
        &self,
        file: PathBuf,
        pictures: &Comparison,
        tolerance: f32,
        name: &str,
        images: &mut Vec<PathBuf>,
    ) -> Result<Golden> {
        if self.bless {
            // The reference's picture, which doesn't depend on the adapter's blending.
            save(pictures.expected(), &file)?;
            return Ok(Golden::Blessed(file));
        }
        let worst = match pictures.to_golden(&file) {
            Ok([cpu, gpu]) if cpu.worst_region > gpu.worst_region => cpu,
            Ok([_, gpu]) => gpu,
            Err(error) => return Ok(Golden::Unusable(error.to_string())),
        };
        if worst.worst_region <= tolerance {
            return Ok(Golden::Matches(file));
        }
        images.extend(self.save_failure(&worst, name)?);
        Ok(Golden::Differs { file, levels: worst.worst_region, at: worst.at })
    }
}

/// Unlike `Image::save`, this leaves nothing behind when it is interrupted.
fn save(image: &Image, file: &Path) -> Result {
    output::make_folder_of(file)?;
    Ok(write_whole(file, &image.to_png())?)
}

fn name_of(effect: &Path) -> String {
    effect.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}
