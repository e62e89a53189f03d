//! A ribbon that is strung between two points.

use super::*;

settings! {
    /// Makes the emitter a ribbon from one point to another, which follows both at once. Its curves
    /// `over_emitter` run along it. It shines while the instance emits, or with a `count` of 1, for one
    /// lifetime.
    pub struct Beam {
        /// Where it begins, in the emitter's frame.
        from: [f64; 3] | from_expression = [0.0; 3], DISTANCE;
        /// Where it ends.
        to: [f64; 3] | to_expression = [0.0, 1.0, 0.0], DISTANCE;
        /// The number of straight pieces.
        segments: u32 = 32, SEGMENTS;
        /// How far its middle hangs down.
        sag: Value = 0.0.into(), DISTANCE.per_emitter();
        /// How far it strays sideways at most.
        noise: Value = 0.0.into(), LENGTH.per_emitter();
        /// How many of the largest bends it has.
        bends: f64 = 4.0, BENDS;
        /// The strength of each finer layer of bends over that of the one before.
        roughness: f64 = 0.5, FRACTION;
        /// How often the bends change completely.
        evolve: f64 = 10.0, WOBBLE_RATE;
        /// How many thinner ribbons fork off it. Each lifetime has new ones.
        branches: u32 = 0, BRANCHES;
        /// The longest branch, as a share of the beam's length.
        branch_length: f64 = 0.3, FRACTION;
    }
}

impl Beam {
    /// The particles of the beam and all its branches.
    pub(crate) fn points(&self) -> u32 {
        (self.segments + 1) * (self.branches + 1)
    }
}

impl Emitter {
    /// The emitter with the ribbon and the births that its beam stands for.
    pub(crate) fn strung(&self) -> Self {
        let mut emitter = self.clone();
        let Some(beam) = &self.beam else { return emitter };
        emitter.ribbon.get_or_insert_default();
        if emitter.emission.count.replace(beam.points().into()).is_none() {
            emitter.emission.period = Some(self.lifetime.range[0].into());
        }
        emitter
    }

    pub(super) fn check_beam(&self) -> Result<(), EffectError> {
        let Emission { count, delay, period, .. } = self.emission;
        let (plain, timed) =
            (Self::default(), Emission { count, delay, period, ..Emission::default() });
        let unused = [
            (
                "position",
                (self.position, &self.position_expression, self.rotation)
                    != ([0.0; 3], &None, [0.0; 3]),
            ),
            ("space", self.space != plain.space),
            (
                "shape",
                (&self.shape, &self.shape_transform, &self.offset)
                    != (&plain.shape, &plain.shape_transform, &plain.offset),
            ),
            ("launch", (&self.launch, &self.inherit) != (&plain.launch, &plain.inherit)),
            ("forces", !self.forces.is_empty()),
            ("colliders", !self.colliders.is_empty()),
            ("trail", self.trail.is_some()),
            ("mesh", self.mesh.is_some()),
        ];
        if let Some((key, _)) = unused.into_iter().find(|&(_, is_given)| is_given) {
            conflict(key, "a beam's points are placed by `from` and `to`, and by nothing else")
        } else if self.emission != timed || count.is_some_and(|count| count != 1.into()) {
            conflict(
                "emission",
                "a beam has only a `delay`, a `count` of 1, and with that a `period`",
            )
        } else if self.lifetime.constant().is_none_or(|seconds| seconds < PERIOD.min) {
            conflict(
                "lifetime",
                "a beam's points die together, so this is one number of at least 0.001",
            )
        } else if self.beam.usage().over_emitter {
            conflict("beam", "`sag` and `noise` have no curves, but can be expressions of `time`")
        } else if self.ribbon.iter().any(|ribbon| ribbon.to_origin) {
            conflict("ribbon", "a beam has no `to_origin`")
        } else {
            self.strung().check_appearance()
        }
    }
}
