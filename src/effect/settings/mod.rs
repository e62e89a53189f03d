//! The settings that an author writes, each with its default, limits and help.

mod appearance;
mod attribute;
mod beam;
mod collider;
mod color;
mod curve;
mod custom;
mod effect;
mod emission;
mod emitter;
mod expression;
mod field_import;
mod flipbook;
mod force;
mod frame;
mod hierarchy;
mod launch;
mod layer;
mod material;
mod model;
mod orientation;
mod palette;
mod parameter;
mod path;
mod preview;
mod ribbon;
mod shape;
mod span;
mod sprite;
mod steering;
mod trail_emitter;
mod value;
mod vector;
mod visibility;
mod zone;

pub use attribute::{Attribute, ColorAttribute, NumberAttribute, VectorAttribute};
pub use beam::Beam;
pub use collider::{
    Ball, Block, Bounds, Capsule, Collider, Collision, DepthBuffer, DistanceField, Heightfield,
    Loop, Obstacles, Particles, Plane, Spent, ViewEdges,
};
pub use curve::{Curve, Key, Mix, Tangent};
pub use custom::{Custom, CustomParticle, CustomPixel, Twin};
pub use effect::Effect;
pub use emission::{Burst, Emission, Overflow, Trigger};
pub use emitter::{Emitter, Report};
pub use expression::Expression;
pub use flipbook::{Flipbook, Playback};
pub use force::*;
pub use frame::{Follow, Frame, Inherit, ShapeTransform, Space};
pub use launch::{Direction, Launch, Spread};
pub use layer::{Channel, LayerSource, LayerUsage, MaterialLayer, Wrap};
pub use material::{Blend, Clip, Lit, Mask, Material, Refraction};
pub use model::{
    BoxModel, ConeModel, CylinderModel, HemisphereModel, Model, ModelShape, QuadModel, RingModel,
    SphereModel,
};
pub use orientation::{Offset, Order, Orientation, Spin};
pub use palette::Palette;
pub use parameter::{ColorParameter, Datum, NumberParameter, Parameter, VectorParameter};
pub use path::{Path, PathForce, PathShape};
pub use preview::{Ground, Preview, ToneMap};
pub use ribbon::{History, Mapping, Ribbon, Trail};
pub use shape::{
    Cone, Cuboid, Cylinder, Disc, ImageShape, Line, MeshPart, MeshShape, Point, Shape, Sphere,
};
pub use span::Span;
pub use sprite::{Facing, Sprite};
pub use steering::*;
pub use value::{Draw, Value};
pub use vector::{Axes, Basis, Vector};
pub use visibility::{Glow, Visibility, VisibleBox};
pub use zone::{GravityZone, WindZone, Zone};

pub(crate) use curve::MAX_FITTED_PIECES;
pub(super) use effect::check_emitter_count;
pub(crate) use expression::{Kind, Resolved, Site};
pub(crate) use parameter::BUILT_IN_NAMES;

// Each file here takes these with `use super::*`.
use std::collections::BTreeMap;

use serde_json::{Map, Value as Json, json};

use super::format::schema::{Definitions, any_of, described, object, prose, words};
use super::limits::*;
use super::setting::*;
use super::{Assets, Color, Defaults, Parent, Tiers};
use crate::error::{EffectError, Problem, conflict, missing};
use span::out_of_order;
use vector::check_direction;
