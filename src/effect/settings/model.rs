//! The meshes that particles are drawn as.

use super::*;

const AROUND: Rule = Rule::new(3.0, 256.0, "");

settings! {
    /// A mesh that each particle is drawn as. The particle's `size` scales it.
    pub struct Model checked by Model::check_relations {
        /// A glTF or OBJ file, or the name under which [`Assets`](super::Assets) holds a mesh.
        file: String = String::new(), MESH_FILE;
        /// A mesh that is built in, in place of a `file`. Each is 1 wide.
        shape: Option<ModelShape> as ModelShape = None;
        /// Puts the middle of the mesh's bounds at the particle's position, in place of its origin.
        centre: bool = false;
        /// Each particle is one of the mesh's pieces, born where that piece is. A `count` is then
        /// of whole models.
        pieces: bool = false;
        /// Draws the backs of the triangles too, as a ring and a quad always do.
        two_sided: bool = false;
        /// How far layers and a vertex function may move a vertex, in the mesh's units.
        max_offset: f64 = 1.0, BRIGHTNESS;
    }
}

kinds! {
    /// A mesh that is built in. U goes anticlockwise round its Y, from +X, and V downwards or outwards.
    pub enum ModelShape {
        RingModel = "ring",
        CylinderModel = "cylinder",
        ConeModel = "cone",
        SphereModel = "sphere",
        HemisphereModel = "hemisphere",
        BoxModel = "box",
        QuadModel = "quad",
    }
}

settings! {
    /// A band round the Y axis: flat, flared or upright.
    pub struct RingModel {
        /// The radius of the edge that V begins at.
        inner_radius: f64 = 0.25, BRIGHTNESS;
        /// That of the other edge.
        outer_radius: f64 = 0.5, BRIGHTNESS;
        /// How far the outer edge is above the inner.
        height: f64 = 0.0, SCALE;
        /// How far round it goes.
        arc: f64 = 360.0, ARC;
        /// The colours of the inner edge, the middle and the outer edge.
        colors: [Color; 3] = [Color::WHITE; 3];
        /// How far from the inner edge to the outer the middle is.
        middle: f64 = 0.5, FRACTION;
        /// The number of straight pieces along it.
        segments: u32 = 48, AROUND;
    }

    /// A cylinder along Y, as high as it is wide.
    pub struct CylinderModel {
        /// The number of its sides.
        segments: u32 = 32, AROUND;
        /// Closes its ends.
        caps: bool = true;
    }

    /// A cone with its tip up, as high as it is wide.
    pub struct ConeModel {
        /// The number of its sides.
        segments: u32 = 32, AROUND;
        /// Closes its base.
        caps: bool = true;
    }

    /// A sphere with its poles on Y.
    pub struct SphereModel {
        /// The number of straight pieces round its equator.
        segments: u32 = 32, AROUND;
    }

    /// The upper half of a sphere, open below.
    pub struct HemisphereModel {
        /// The number of straight pieces round its rim.
        segments: u32 = 32, AROUND;
    }

    /// A cube with the whole texture on each face.
    pub struct BoxModel {}

    /// A square in the XY plane.
    pub struct QuadModel {
        /// The number of cells along each side, for displacement.
        segments: u32 = 1, SEGMENTS;
    }
}

impl Model {
    pub(crate) fn has_two_sides(&self) -> bool {
        self.two_sided
            || matches!(self.shape, Some(ModelShape::RingModel(_) | ModelShape::QuadModel(_)))
    }

    fn check_relations(&self) -> Result<(), EffectError> {
        match &self.shape {
            None if self.file.is_empty() => missing("a mesh needs a `file` or a `shape`"),
            Some(_) if !self.file.is_empty() => {
                conflict("shape", "give a `file` or a `shape`, not both")
            }
            Some(_) if self.pieces => conflict("pieces", "only a `file` has pieces"),
            Some(ModelShape::RingModel(ring))
                if ring.arc == 0.0
                    || (ring.inner_radius, ring.height) == (ring.outer_radius, 0.0)
                    || ring.inner_radius + ring.outer_radius == 0.0 =>
            {
                conflict("shape", "this ring has no area")
            }
            _ if self.centre && self.pieces => {
                conflict("centre", "each of the `pieces` is about its own middle already")
            }
            _ => Ok(()),
        }
    }
}
