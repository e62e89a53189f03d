//! How one effect's check came out, for people and as JSON.

use std::fmt;
use std::path::{Path, PathBuf};

use motes::parity::Report;
use serde_json::{Value, json};

pub struct Verdict {
    effect: PathBuf,
    pub report: Report,
    pub golden: Option<Golden>,
    /// Written because of a failure.
    pub images: Vec<PathBuf>,
    pub page: Option<PathBuf>,
}

pub enum Golden {
    Blessed(PathBuf),
    Matches(PathBuf),
    /// It is a picture without a record.
    MatchesAlone(PathBuf),
    Differs(PathBuf, Vec<String>),
    /// Why nothing was blessed.
    Empty(&'static str),
    Unusable(String),
}

impl Verdict {
    pub fn new(effect: &Path, report: Report) -> Self {
        Self { effect: effect.into(), report, golden: None, images: Vec::new(), page: None }
    }

    pub fn passed(&self) -> bool {
        self.report.passed()
            && !matches!(
                self.golden,
                Some(Golden::Differs(..) | Golden::Empty(_) | Golden::Unusable(_))
            )
    }

    pub fn to_json(&self) -> Value {
        let report = &self.report;
        let mismatch = report.mismatch.as_ref().map(|mismatch| {
            json!({
                "check": mismatch.check.to_string(),
                "step": mismatch.step,
                "particle": mismatch.particle.as_ref().map(ToString::to_string),
                "attribute": mismatch.attribute,
                "expected": mismatch.expected,
                "actual": mismatch.actual,
            })
        });
        json!({
            "effect": self.effect.to_string_lossy(),
            "passed": self.passed(),
            "steps": report.steps,
            "particles": report.particles,
            "bit_exact": report.bit_exact,
            "position_error": report.position_error,
            "image_error": report.image_error,
            "mismatch": mismatch,
            "uncompared": report.uncompared,
            "golden": self.golden.as_ref().map(ToString::to_string),
            "images": self.images.iter().map(|path| path.to_string_lossy()).collect::<Vec<_>>(),
            "page": self.page.as_ref().map(|path| path.to_string_lossy()),
        })
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let word = if self.passed() { "ok" } else { "FAILED" };
        write!(f, "{word} {}: {}", self.effect.display(), self.report)?;
        if let Some(golden) = &self.golden {
            write!(f, "\n  {golden}")?;
        }
        self.images
            .iter()
            .chain(&self.page)
            .try_for_each(|path| write!(f, "\n  wrote {}", path.display()))
    }
}

impl fmt::Display for Golden {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Blessed(file) => write!(f, "blessed {}", file.display()),
            Self::Matches(file) => write!(f, "matches {}", file.display()),
            Self::MatchesAlone(file) => write!(
                f,
                "matches {}, which is one picture over black; --bless writes a golden that catches more",
                file.display()
            ),
            Self::Differs(file, reasons) => {
                write!(f, "differs from {}:\n    {}", file.display(), reasons.join("\n    "))
            }
            Self::Empty(cause) => {
                write!(f, "not blessed, since the golden would be empty: {cause}")
            }
            Self::Unusable(cause) => {
                write!(f, "no usable golden image ({cause}); --bless writes one")
            }
        }
    }
}
