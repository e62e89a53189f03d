use super::*;

const EXTENT: Rule = LENGTH.at_birth();
const SHARE: Rule = FRACTION.at_birth();

kinds! {
    /// A volume that births fill evenly. Each also says which way is outward.
    pub enum Shape {
        Point = "point",
        Sphere = "sphere",
        Cuboid = "box",
        Cylinder = "cylinder",
        Disc = "disc",
        Cone = "cone",
        Line = "line",
        MeshShape = "mesh",
        ImageShape = "image",
        PathShape = "path",
    }
}

settings! {
    /// One point. Outward is any direction, at random.
    pub struct Point {}

    /// A ball. Outward is away from its centre, or if it is only a surface, along its normal.
    pub struct Sphere {
        /// The outer radius.
        radius: Value = 1.0.into(), EXTENT;
        /// The inner radius over the outer: 1 leaves only the surface.
        hollow: Value = 0.0.into(), SHARE;
        /// How far round the shape goes, from +X towards -Z.
        arc: f64 = 360.0, ARC;
        /// How far down from +Y it goes: 90 is a dome.
        cap: f64 = 180.0, HALF_ANGLE;
    }

    /// A box. Outward is away from its centre.
    pub struct Cuboid {
        /// The full extents.
        size: Axes<Value> = 1.0.into(), EXTENT;
        /// The size of the empty box inside, over the whole size.
        hollow: Value = 0.0.into(), SHARE;
        /// How much of it is rounded off: 1 makes an ellipsoid.
        roundness: f64 = 0.0, FRACTION;
    }

    /// A cylinder about Y. Outward is away from its axis, or if it is only a wall, along its normal.
    pub struct Cylinder {
        /// The outer radius.
        radius: Value = 1.0.into(), EXTENT;
        /// The full height.
        height: Value = 1.0.into(), EXTENT;
        /// The inner radius over the outer: 1 leaves only the wall.
        hollow: Value = 0.0.into(), SHARE;
        /// How far round the shape goes, from +X towards -Z.
        arc: f64 = 360.0, ARC;
    }

    /// A circle about Y. Outward is away from its axis, or if it is only a rim, along its normal.
    pub struct Disc {
        /// The outer radius.
        radius: Value = 1.0.into(), EXTENT;
        /// The thickness.
        height: Value = 0.0.into(), EXTENT;
        /// The inner radius over the outer: 1 leaves only the rim.
        hollow: Value = 0.0.into(), SHARE;
        /// How far round the shape goes, from +X towards -Z.
        arc: f64 = 360.0, ARC;
    }

    /// A cone that stands on the origin. Outward is up it, along the lines that meet in its tip.
    pub struct Cone {
        /// The radius at the top.
        radius: Value = 1.0.into(), EXTENT;
        /// The radius at the origin.
        base_radius: Value = 0.0.into(), EXTENT;
        /// The height from the origin to the top.
        height: Value = 1.0.into(), EXTENT;
        /// At each height, the inner radius over the outer: 1 leaves only the wall.
        hollow: Value = 0.0.into(), SHARE;
        /// How far round the shape goes, from +X towards -Z.
        arc: f64 = 360.0, ARC;
    }

    /// A line along X, centred on the origin. Outward is at right angles to it, at random.
    pub struct Line {
        /// The length from end to end.
        length: Value = 1.0.into(), EXTENT;
        /// The gap in the middle over the length: 1 leaves only the ends.
        hollow: Value = 0.0.into(), SHARE;
    }

    /// A mesh. Outward is along its normal, or in its volume, away from its centre.
    pub struct MeshShape checked by MeshShape::check_part {
        /// A glTF or OBJ file, or the name under which [`Assets`](super::Assets) holds a mesh.
        file: String = String::new(), MESH_FILE.required();
        /// Where in the mesh particles are born.
        on: MeshPart = MeshPart::Surface;
        /// Scales the shape evenly.
        scale: Value = 1.0.into(), FACTOR.at_birth();
        /// Multiplies a particle's colour by that of the mesh's vertices where it is born.
        vertex_colors: bool = false;
        /// An image that multiplies a particle's colour where the mesh has it.
        texture: String = String::new(), IMAGE_FILE;
        /// Lets the host [move its vertices](crate::Scene::set_vertices), as skinning does.
        deforms: bool = false;
    }

    /// A picture in the XY plane, centred on the origin. The more opaque a pixel is, the more
    /// particles are born on it. Outward is +Z.
    pub struct ImageShape {
        /// A PNG, JPEG or TGA file, or the name under which [`Assets`](super::Assets) holds an
        /// image.
        file: String = String::new(), IMAGE_FILE.required();
        /// The picture's width. Its height follows from that.
        width: Value = 1.0.into(), EXTENT;
        /// Multiplies a particle's colour by that of its pixel.
        colored: bool = true;
    }
}

impl MeshShape {
    pub(crate) fn has_colors(&self) -> bool {
        self.vertex_colors || !self.texture.is_empty()
    }

    fn check_part(&self) -> Result<(), EffectError> {
        if matches!(self.on, MeshPart::Volume | MeshPart::Pieces)
            && (self.deforms || self.has_colors())
        {
            return conflict("on", "only its surface, edges and vertices have colours or deform");
        }
        Ok(())
    }
}

choices! {
    /// Where in a mesh particles are born.
    pub enum MeshPart {
        /// Evenly by area.
        Surface = "surface",
        /// At each vertex alike.
        Vertices = "vertices",
        /// Evenly by length.
        Edges = "edges",
        /// Evenly inside it, which needs it to be closed.
        Volume = "volume",
        /// At the middle of each piece in turn.
        Pieces = "pieces",
    }
}
