//! Splines that particles are born along or carried along.

use super::*;

settings! {
    /// A line through some points, in the effect's space. The game can [give each instance
    /// others](crate::Scene::set_path).
    pub struct Path checked by Path::check_points {
        /// The points that it goes through.
        points: Vec<[f64; 3]> = vec![[0.0; 3], [0.0, 1.0, 0.0]], DISTANCE;
        /// It goes on from the last point to the first.
        closed: bool = false;
        /// It curves through the points. Otherwise it is straight between them.
        smooth: bool = true;
    }

    /// One of the effect's `paths`. Outward is at right angles to it, at random.
    pub struct PathShape {
        /// The path's name.
        path: String = String::new(), Rule::NONE.required();
        /// Where a particle is born, as a share of the path's length.
        at: Value = [0.0, 1.0].into(), FACTOR.at_birth();
        /// Makes it a tube.
        radius: Value = 0.0.into(), LENGTH.at_birth();
        /// Outward is the way that the path goes.
        tangent: bool = false;
    }

    /// Carries particles along one of the effect's `paths`. Their own motion, and their place in the
    /// shape, are offsets from it.
    pub struct PathForce {
        /// The path's name.
        path: String = String::new(), Rule::NONE.required();
        /// Where a particle begins, as a share of the path's length.
        start: Value = 0.0.into(), FACTOR.at_birth();
        /// The speed along it. Without one, a particle goes the whole length in its lifetime.
        speed: Option<Value> as Value = None, SPEED;
    }
}

impl Path {
    fn check_points(&self) -> Result<(), EffectError> {
        check_length("points", self.points.len(), MAX_PATH_POINTS, "points")?;
        if self.points.len() < 2 { conflict("points", "a path needs at least two") } else { Ok(()) }
    }
}

impl Effect {
    /// Adds a path.
    #[must_use]
    pub fn path(mut self, name: &str, path: Path) -> Self {
        self.paths.insert(name.into(), path);
        self
    }
}

impl Emitter {
    /// The paths that its shape and its forces name, each with the index of the force.
    pub(crate) fn named_paths(&self) -> impl Iterator<Item = (&str, Option<usize>)> {
        let of_shape =
            if let Shape::PathShape(it) = &self.shape { Some((&it.path[..], None)) } else { None };
        let of_forces = self.forces.iter().enumerate().filter_map(|(index, force)| match force {
            Force::PathForce(it) => Some((&it.path[..], Some(index))),
            _ => None,
        });
        of_shape.into_iter().chain(of_forces)
    }

    pub(super) fn check_paths(&self, paths: &BTreeMap<String, Path>) -> Result<(), EffectError> {
        let followed = self.named_paths().filter(|(_, force)| force.is_some()).count();
        check_length("forces", followed, 1, "of type `path`")?;
        let Some((name, force)) = self.named_paths().find(|(name, _)| !paths.contains_key(*name))
        else {
            return Ok(());
        };
        let error =
            unknown(Problem::Conflict, "path", name, &Vec::from_iter(paths.keys())).under("path");
        Err(match force {
            Some(index) => error.at(index).under("forces"),
            None => error.under("shape"),
        })
    }
}
