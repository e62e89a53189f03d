//! Posing a mesh by the joints of its skin.

use glam::{DMat4, Mat4};

use super::accessor::Reader;
use super::document::{Primitive, Skin, find};
use super::malformed;
use super::primitive::Part;
use super::scene::Scene;
use crate::assets::geometry::GeometryError;

/// For each joint, the transform from the mesh's space to the scene.
pub(super) fn joint_matrices(
    reader: &Reader,
    scene: &Scene,
    skin: &Skin,
) -> Result<Vec<DMat4>, GeometryError> {
    let count = skin.joints.len();
    let inverse_binds = match skin.inverse_bind_matrices {
        Some(accessor) => reader.vectors(accessor)?,
        None => vec![Mat4::IDENTITY.to_cols_array(); count],
    };
    if inverse_binds.len() < count {
        let found = inverse_binds.len();
        return Err(malformed(format!("expected {count} inverse bind matrices, found {found}")));
    }
    let matrix = |(&node, inverse_bind)| {
        let to_scene = find(&scene.transforms, node, "node")?;
        let to_scene = to_scene.ok_or_else(|| malformed(format!("joint {node} has no root")))?;
        Ok(to_scene * Mat4::from_cols_array(inverse_bind).as_dmat4())
    };
    skin.joints.iter().zip(&inverse_binds).map(matrix).collect()
}

/// The numbers of a primitive's sets of four joints.
pub(super) fn sets(primitive: &Primitive) -> impl Iterator<Item = u32> {
    (0..).take_while(|set| primitive.attributes.contains_key(&format!("JOINTS_{set}")))
}

/// Which joints move each vertex of a part, and how much.
pub(super) struct Influences<'a> {
    matrices: &'a [DMat4],
    sets: Vec<JointSet>,
}

struct JointSet {
    joints: Vec<[f32; 4]>,
    weights: Vec<[f32; 4]>,
}

impl<'a> Influences<'a> {
    /// Returns `None` for a primitive that names no joints.
    pub fn read(
        reader: &Reader,
        primitive: &Primitive,
        part: &Part,
        matrices: &'a [DMat4],
    ) -> Result<Option<Self>, GeometryError> {
        let list = |name: String| {
            let values = part.attribute(reader, &primitive.attributes, &name)?;
            values.ok_or_else(|| malformed(format!("a skinned primitive has no {name}")))
        };
        let set = |set| {
            let (joints, weights) =
                (list(format!("JOINTS_{set}"))?, list(format!("WEIGHTS_{set}"))?);
            let count = matrices.len();
            let mut pairs = joints.as_flattened().iter().zip(weights.as_flattened());
            // Exporters leave any number in the place of a joint that has no weight.
            match pairs.find(|&(&joint, &weight)| weight != 0.0 && joint as usize >= count) {
                Some((joint, _)) => {
                    Err(malformed(format!("joint {joint} is used, and the skin has only {count}")))
                }
                None => Ok(JointSet { joints, weights }),
            }
        };
        let sets: Vec<_> = sets(primitive).map(set).collect::<Result<_, _>>()?;
        Ok((!sets.is_empty()).then_some(Self { matrices, sets }))
    }

    /// The transform of one vertex to the scene. One that has no weight follows the first joint.
    pub fn blend(&self, vertex: usize) -> DMat4 {
        let pairs = self
            .sets
            .iter()
            .flat_map(|set| set.joints[vertex].into_iter().zip(set.weights[vertex]));
        let (mut sum, mut total) = (DMat4::ZERO, 0.0);
        for (joint, weight) in pairs.filter(|&(_, weight)| weight != 0.0) {
            sum += self.matrices[joint as usize] * f64::from(weight);
            total += f64::from(weight);
        }
        // Rounded weights don't quite add up to 1.
        if total > 0.0 { sum / total } else { self.matrices.first().copied().unwrap_or_default() }
    }
}
