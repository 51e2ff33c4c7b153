//! Primitives and their vertices.

use serde::{Deserialize, Serialize};
use std::sync::Arc;

/// One property of a draw's vertices: one to four numbers for each vertex, or one value for them all.
///
/// Missing components read as `(0, 0, 0, 1)`. An empty attribute is absent.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Attribute {
    components: u8,
    values: Option<Arc<[f32]>>,
}

impl Attribute {
    /// An attribute of `components` numbers a vertex, or `None` unless that is 1 to 4 and divides their count.
    pub fn new(components: usize, values: impl Into<Arc<[f32]>>) -> Option<Self> {
        let values = values.into();
        ((1..=4).contains(&components) && values.len().is_multiple_of(components)).then(|| {
            if values.is_empty() {
                Self::default()
            } else {
                Self { components: components as u8, values: Some(values) }
            }
        })
    }

    /// The same value for every vertex.
    pub fn constant<const N: usize>(value: [f32; N]) -> Self {
        Self::from(&[value][..])
    }

    /// Numbers for each vertex.
    #[inline]
    pub fn components(&self) -> usize {
        self.components.into()
    }

    /// All numbers, vertex by vertex.
    #[inline]
    pub fn values(&self) -> &[f32] {
        self.values.as_deref().unwrap_or_default()
    }

    /// How many values it has: 0 if absent, 1 if constant.
    #[inline]
    pub fn len(&self) -> usize {
        // A division by a constant takes a tenth of the time.
        match (self.values().len(), self.components) {
            (floats, 3) => floats / 3,
            (floats, components) => floats >> (components / 2),
        }
    }

    /// Whether it is absent.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.values.is_none()
    }

    /// The value for a vertex, if there is one.
    #[inline]
    pub fn get(&self, vertex: usize) -> Option<[f32; 4]> {
        let (values, components) = (self.values.as_deref()?, self.components());
        let start = if values.len() == components { 0 } else { vertex.checked_mul(components)? };
        match *values.get(start..)?.get(..components)? {
            [x] => Some([x, 0.0, 0.0, 1.0]),
            [x, y] => Some([x, y, 0.0, 1.0]),
            [x, y, z] => Some([x, y, z, 1.0]),
            [x, y, z, w] => Some([x, y, z, w]),
            _ => None,
        }
    }
}

impl<const N: usize> From<&[[f32; N]]> for Attribute {
    fn from(values: &[[f32; N]]) -> Self {
        const { assert!(N >= 1 && N <= 4, "an attribute has one to four components") };
        Self::new(N, values.as_flattened()).unwrap_or_default()
    }
}

impl<const N: usize> FromIterator<[f32; N]> for Attribute {
    fn from_iter<I: IntoIterator<Item = [f32; N]>>(values: I) -> Self {
        Self::from(&values.into_iter().collect::<Vec<_>>()[..])
    }
}

record! {
    /// The vertices of a draw, attribute by attribute. `position` gives their number.
    pub struct Vertices {
        /// Where each is, in the draw's [`Space`].
        position: Attribute = Attribute::default(),
        /// The normal; `(0, 0, 1)` if absent.
        normal: Attribute = Attribute::default(),
        /// The primary colour; white if absent.
        color: Attribute = Attribute::default(),
        /// The secondary colour; black if absent.
        secondary: Attribute = Attribute::default(),
        /// The fog coordinate, or the fog factor itself: see [`FogSource`](crate::FogSource).
        fog: Attribute = Attribute::default(),
        /// The size of a point, in place of the state's.
        point_size: Attribute = Attribute::default(),
        /// Zero where the edge that starts at a vertex is left out of a wireframe.
        edge_flag: Attribute = Attribute::default(),
        /// Weights of the blend matrices. One more matrix takes what is left to one.
        weights: Attribute = Attribute::default(),
        /// Which blend matrix each weight belongs to; in order if absent.
        matrix_indices: Attribute = Attribute::default(),
        /// Sets of texture coordinates.
        #[serde(deserialize_with = "crate::notation::short_list")]
        texcoords: Vec<Attribute> = Vec::new(),
    }
}

impl Vertices {
    /// Every attribute but the texture coordinates, with its name.
    pub fn named(&self) -> [(&'static str, &Attribute); 9] {
        [
            ("position", &self.position),
            ("normal", &self.normal),
            ("color", &self.color),
            ("secondary", &self.secondary),
            ("fog", &self.fog),
            ("point_size", &self.point_size),
            ("edge_flag", &self.edge_flag),
            ("weights", &self.weights),
            ("matrix_indices", &self.matrix_indices),
        ]
    }
}

/// How vertices join up.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Primitive {
    /// A point for each vertex.
    Points,
    /// A line for every two.
    Lines,
    /// A line from each vertex to the next.
    LineStrip,
    /// The same, and from the last to the first.
    LineLoop,
    /// A triangle for every three.
    Triangles,
    /// A triangle from each vertex and the two before it.
    TriangleStrip,
    /// A triangle from each vertex, the one before it and the first.
    TriangleFan,
    /// A quadrilateral for every four.
    Quads,
    /// A quadrilateral from each pair and the pair before it.
    QuadStrip,
    /// One convex polygon. Flat shading always takes its first vertex.
    Polygon,
}

/// The coordinates in which positions are given.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Space {
    /// To be transformed and lit.
    Object,
    /// Already transformed and lit: x and y in pixels, depth from 0 to 1, and the reciprocal of w.
    Window,
}

/// How a program hands a draw to the driver, which decides what that costs the host.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Submission {
    /// As arrays, in one call.
    #[default]
    Arrays,
    /// Vertex by vertex, as between OpenGL's `glBegin` and `glEnd`.
    Immediate,
    /// Through a runtime that stands between program and driver, as Direct3D's does.
    Runtime,
}

record! {
    /// Draws primitives with the current state.
    pub struct Draw {
        /// How the vertices join up.
        primitive: Primitive = Primitive::Triangles,
        /// What their positions mean.
        space: Space = Space::Object,
        /// The vertices.
        vertices: Vertices = Vertices::default(),
        /// The order in which to take them; as they come if absent.
        indices: Option<Arc<[u32]>> = None,
        /// The vertices come from a static buffer or display list, which a chip that transforms keeps in video memory.
        resident: bool = false,
        /// The program has the host transform and light the vertices, even for a chip that could.
        software_transform: bool = false,
        /// The vertices come from locked arrays, which a host transforms only once: this many are new with this draw.
        locked_vertices: Option<u32> = None,
        /// How it reached the driver.
        submission: Submission = Submission::Arrays,
        /// The calls that the program made to its API since the frame's last draw, this one's included.
        calls: u32 = 1,
    }
}
