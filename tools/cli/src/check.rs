//! `motes check`.

mod digest;
mod failure;
mod golden;
mod moments;
mod verdict;

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use clap::Args;
use motes::effect::Color;
use motes::parity::{Comparison, Parity, Probe};
use motes::{Effect, View, headless};

use self::failure::Failure;
use self::golden::{Record, Subject, record_beside};
use self::verdict::{Golden, Verdict};
use crate::camera::Camera;
use crate::inputs::Inputs;
use crate::playback::seeded;
use crate::{Result, arguments, output, progress, source};

const SECONDS: f64 = 4.0;
/// When pictures are compared without a golden, as shares of the time. The early ones are for bursts
/// that are soon over, and they fall between steps, so that interpolation is compared too.
const PICTURE_TIMES: [f64; 3] = [0.041, 0.23, 1.0];

#[derive(Args)]
pub struct Check {
    /// Effect files, or presets' names
    #[arg(required = true)]
    effects: Vec<PathBuf>,
    #[command(flatten)]
    source: source::Source,
    /// How long each effect plays [default: 4, or until its golden has shown each emitter's life]
    #[arg(long, value_name = "S", value_parser = arguments::seconds)]
    time: Option<f64>,
    /// Picks the random numbers
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// Also hold each effect to the pictures in DIR/NAME.png and the particles in DIR/NAME.golden
    #[arg(long, value_name = "DIR")]
    golden: Option<PathBuf>,
    /// Write those instead, for effects on which the back ends agree
    #[arg(long, requires = "golden")]
    bless: bool,
    /// How far a picture's worst 4x4 pixels may be off, in sRGB levels [default: 1, or 4 on half floats]
    #[arg(long, value_name = "LEVELS", value_parser = arguments::between(0.0, 255.0))]
    image_tolerance: Option<f64>,
    /// Where a failure's page and images go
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
        crate::playback::check_time(self.time.unwrap_or(SECONDS))?;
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
        let probe = Probe::run(&device, self.camera.size())?;
        output::report(&probe.to_string());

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
                "probe": {
                    "fuses": probe.fuses,
                    "regroups": probe.regroups,
                    "approximates": probe.approximates,
                    "flushes": probe.flushes,
                    "keeps_exact_arithmetic": probe.keeps_exact_arithmetic,
                    "subpixel_bits": probe.subpixel_bits,
                },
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
            let pictures = self
                .effects
                .iter()
                .filter_map(|path| Some((path, self.golden_file(&name_of(path))?)));
            pictures.flat_map(|(path, picture)| {
                [record_beside(&picture), picture].map(|file| (path, file))
            })
        };
        if self.bless {
            goldens().try_for_each(|(_, file)| inputs.check_output(&file, "the golden image"))?;
        }
        for (effect, file) in goldens() {
            inputs.add(&file, format!("the golden image of {}", effect.display()));
        }
        for (images, page) in
            self.effects.iter().map(|path| failure::files_of(&self.failures, &name_of(path)))
        {
            images.iter().try_for_each(|file| inputs.check_output(file, "a failure's image"))?;
            inputs.check_output(&page, "a failure's page")?;
        }
        Ok(())
    }

    fn golden_file(&self, name: &str) -> Option<PathBuf> {
        self.golden.as_ref().map(|directory| directory.join(format!("{name}.png")))
    }

    fn subject<'a>(&self, effect: &'a Effect, name: &str) -> Option<Subject<'a>> {
        let always =
            [("seed", self.seed.to_string()), ("quality", self.source.quality.to_string())];
        let flags = self
            .camera
            .given()
            .chain(always)
            .chain(
                self.source
                    .parameters
                    .given
                    .iter()
                    .map(|(name, value)| ("set", format!("{name}={value}"))),
            )
            .chain(self.time.map(|time| ("time", time.to_string())));
        let flags = flags.map(|(name, value)| (name.into(), value)).collect();
        Some(Subject { effect, seed: self.seed, flags, picture: self.golden_file(name)? })
    }

    fn check(&self, device: &headless::Device, path: &Path, effect: &Effect) -> Result<Verdict> {
        let name = name_of(path);
        let subject = self.subject(effect, &name);
        let record = match &subject {
            Some(subject) if self.bless => Ok(Some(subject.plan(&self.camera, self.time)?)),
            Some(subject) => subject.read(),
            None => Ok(None),
        };
        let known = record.as_ref().ok().and_then(Option::as_ref);
        let camera =
            &known.map_or_else(|| self.camera.clone(), |record| record.camera(&self.camera));

        let mut parity = Parity::new(device, &self.source.options())?;
        if let Some(levels) = self.image_tolerance {
            parity.tolerance().image = levels as f32;
        }
        let (view, pictures) = self.play(&mut parity, effect, &name, camera, known)?;
        // The reference draws alike on every machine, so the adapter's tolerance isn't a golden's.
        let (tolerance, agree) =
            (self.image_tolerance.unwrap_or(1.0) as f32, parity.report().passed());
        let (golden, failure) = match (&subject, record) {
            _ if !agree => (None, Some(Failure::of(pictures))),
            (None, _) => (None, None),
            (_, Err(cause)) => (Some(Golden::Unusable(cause.to_string())), None),
            (Some(subject), Ok(record)) => {
                let (golden, failure) = match record {
                    Some(record) if self.bless => {
                        (subject.bless(&record, camera, tolerance)?, None)
                    }
                    Some(record) => subject.judge(&record, camera, tolerance)?,
                    None => {
                        subject.judge_alone(&parity.compare_view(&view)?, parity.tolerance().image)
                    }
                };
                (Some(golden), failure)
            }
        };
        let mut verdict = Verdict::new(path, parity.report().clone());
        verdict.golden = golden;
        if let Some(failure) = failure {
            let (images, page) = failure.save(&self.failures, &name, &verdict.to_string())?;
            (verdict.images, verdict.page) = (images.into(), Some(page));
        }
        Ok(verdict)
    }

    /// Returns the last view and pictures, which are those at the mismatch if there is one.
    fn play(
        &self,
        parity: &mut Parity,
        effect: &Effect,
        name: &str,
        camera: &Camera,
        golden: Option<&Record>,
    ) -> Result<(View, Comparison)> {
        let seconds = self.time.unwrap_or(SECONDS);
        let mut times =
            golden.map_or(PICTURE_TIMES.map(|share| share * seconds).into(), Record::times);
        times.extend(times.last().is_none_or(|&last| last < seconds).then_some(seconds));

        let mut loaded = source::Loaded::new(parity.scene(), effect)?;
        camera.set_in(parity.scene(), effect)?;
        parity.scene().spawn(loaded.id, seeded(self.seed))?;
        let (mut bar, mut now, mut next) = (progress::bar(format!("checking {name}")), 0.0, 0);
        loop {
            let (time, end) = (times[next], times[times.len() - 1]);
            parity.play(time - now, 60.0, |part| bar((now + (time - now) * part) / end))?;
            (now, next) = (time, next + 1);
            let (view, preview) = (camera.view(effect, || parity.particles())?, &effect.preview);
            let pictures = match preview.ground.is_none() && preview.background == Color::BLACK {
                true => parity.compare_view(&view)?,
                false => {
                    parity.compare_view_over(&view, &motes_preview::scenery(&view, preview)?)?
                }
            };
            if next == times.len() || !parity.report().passed() {
                loaded.warn(parity.scene())?;
                return Ok((view, pictures));
            }
        }
    }
}

fn name_of(effect: &Path) -> String {
    effect.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}
