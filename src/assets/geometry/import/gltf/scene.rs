//! Which meshes the default scene shows, and where.

use glam::{DMat4, Mat4, Quat, Vec3};

use super::accessor::Reader;
use super::document::{Attributes, Document, Mesh, Node, Skin, find};
use super::malformed;
use crate::assets::geometry::GeometryError;

pub(super) struct Scene<'a> {
    pub meshes: Vec<Placed<'a>>,
    /// The transform to the scene of each node that has been reached.
    pub transforms: Vec<Option<DMat4>>,
}

/// A mesh as one node shows it.
pub(super) struct Placed<'a> {
    pub mesh: &'a Mesh,
    pub to_scene: DMat4,
    pub skin: Option<&'a Skin>,
    /// The weight of each morph target.
    pub weights: &'a [f32],
    instancing: Option<&'a Attributes>,
}

impl<'a> Scene<'a> {
    pub fn of(document: &'a Document) -> Result<Self, GeometryError> {
        let mut scene = Self { meshes: Vec::new(), transforms: vec![None; document.nodes.len()] };
        if document.scenes.is_empty() {
            scene.meshes = document.meshes.iter().map(Placed::alone).collect();
            return Ok(scene);
        }
        let roots = &find(&document.scenes, document.scene.unwrap_or(0), "scene")?.nodes;
        for (node, to_scene) in scene.visit(&document.nodes, roots)? {
            let Some(mesh) = node.mesh else { continue };
            let alone = Placed::alone(find(&document.meshes, mesh, "mesh")?);
            let instancing = node.extensions.as_ref().and_then(|it| it.instancing.as_ref());
            scene.meshes.push(Placed {
                to_scene,
                skin: node.skin.map(|skin| find(&document.skins, skin, "skin")).transpose()?,
                weights: node.weights.as_deref().unwrap_or(alone.weights),
                instancing: instancing.map(|it| &it.attributes),
                ..alone
            });
        }
        // Some exporters leave a skeleton out of the scene that shows its mesh.
        if scene.meshes.iter().any(|placed| placed.skin.is_some()) {
            scene.visit(&document.nodes, &scene.other_roots(&document.nodes))?;
        }
        Ok(scene)
    }

    /// Lists these nodes and their descendants, depth first, and notes their transforms.
    fn visit(
        &mut self,
        nodes: &'a [Node],
        roots: &[usize],
    ) -> Result<Vec<(&'a Node, DMat4)>, GeometryError> {
        let mut pending: Vec<_> = roots.iter().rev().map(|&root| (root, DMat4::IDENTITY)).collect();
        let mut visited = Vec::new();
        while let Some((index, parent)) = pending.pop() {
            let node = find(nodes, index, "node")?;
            let to_scene = parent * local_transform(node);
            if self.transforms[index].replace(to_scene).is_some() {
                return Err(malformed(format!("node {index} is in the scene twice")));
            }
            visited.push((node, to_scene));
            pending.extend(node.children.iter().flatten().rev().map(|&child| (child, to_scene)));
        }
        Ok(visited)
    }

    /// The nodes that have no parent and have not been visited.
    fn other_roots(&self, nodes: &[Node]) -> Vec<usize> {
        let mut is_root: Vec<_> = self.transforms.iter().map(Option::is_none).collect();
        let children = nodes.iter().flat_map(|node| node.children.iter().flatten());
        children.filter(|&&child| child < nodes.len()).for_each(|&child| is_root[child] = false);
        (0..nodes.len()).filter(|&index| is_root[index]).collect()
    }
}

impl<'a> Placed<'a> {
    fn alone(mesh: &'a Mesh) -> Self {
        let weights = mesh.weights.as_deref().unwrap_or_default();
        Self { mesh, to_scene: DMat4::IDENTITY, skin: None, weights, instancing: None }
    }

    pub fn instance_count(&self, document: &Document) -> Result<usize, GeometryError> {
        let first = self.instancing.and_then(|attributes| attributes.values().next());
        first.map_or(Ok(1), |&accessor| document.count(accessor))
    }

    /// The transform of each copy of the mesh, within its node.
    pub fn instances(&self, reader: &Reader) -> Result<Vec<DMat4>, GeometryError> {
        let Some(attributes) = self.instancing else { return Ok(vec![DMat4::IDENTITY]) };
        let count = self.instance_count(reader.document)?;
        let translations = reader.attribute(attributes, "TRANSLATION", count)?;
        let rotations = reader.attribute(attributes, "ROTATION", count)?;
        let scales = reader.attribute(attributes, "SCALE", count)?;
        let transform = |i: usize| {
            let [translation, scale] = [&translations, &scales].map(|it| Some(it.as_ref()?[i]));
            compose(translation, rotations.as_ref().map(|it| it[i]), scale)
        };
        Ok((0..count).map(transform).collect())
    }
}

fn local_transform(node: &Node) -> DMat4 {
    match &node.matrix {
        Some(matrix) => Mat4::from_cols_array(matrix).as_dmat4(),
        None => compose(node.translation, node.rotation, node.scale),
    }
}

fn compose(
    translation: Option<[f32; 3]>,
    rotation: Option<[f32; 4]>,
    scale: Option<[f32; 3]>,
) -> DMat4 {
    DMat4::from_scale_rotation_translation(
        scale.map_or(Vec3::ONE, Vec3::from).as_dvec3(),
        rotation.map_or(Quat::IDENTITY, Quat::from_array).as_dquat().normalize(),
        translation.map_or(Vec3::ZERO, Vec3::from).as_dvec3(),
    )
}
