//! The transform unit: all that is worked out for one vertex.

use crate::texgen::{self, EyeVertex};
use crate::{Vec4, lighting};
use fillrate_stream::{BLACK, Color, FogCurve, FogSource, Matrix, Normals, Space, Stage, State, Vertices, WHITE};
use glam::{Mat3, Mat4, Vec3};

const ORIGIN: Vec4 = [0.0, 0.0, 0.0, 1.0];

/// What the draws of one state share of its matrices.
#[derive(Clone, Copy, Debug)]
pub struct Transforms {
    /// From object to clip space, unless each vertex blends its own matrices.
    pub(crate) to_clip: Option<Matrix>,
    /// Present if lighting, fog or a generated coordinate needs eye space.
    normal_matrix: Option<Mat3>,
}

impl Transforms {
    /// Those of a state.
    pub fn of(state: &State) -> Self {
        let generates = state.stages.iter().any(|stage| stage.coordinates.generate != [None; 4]);
        let needs_eye = state.lighting.is_some() || state.fog.is_some() || generates;
        Self {
            to_clip: state.blend_matrices.is_empty().then(|| state.projection * state.model_view),
            normal_matrix: needs_eye.then(|| normal_matrix(&state.model_view, state.normals)),
        }
    }
}

pub(crate) struct VertexUnit<'a> {
    pub state: &'a State,
    pub transforms: &'a Transforms,
    pub vertices: &'a Vertices,
    pub space: Space,
}

impl VertexUnit<'_> {
    pub fn position(&self, vertex: usize) -> Vec4 {
        self.vertices.position.get(vertex).unwrap_or(ORIGIN)
    }

    /// The clip-space position of an object-space vertex.
    pub fn clip(&self, vertex: usize) -> Vec4 {
        match &self.transforms.to_clip {
            Some(matrix) => matrix.transform(self.position(vertex)),
            None => self.state.projection.transform(self.eye(vertex).position),
        }
    }

    pub fn eye(&self, vertex: usize) -> EyeVertex {
        let position = self.position(vertex);
        if self.space == Space::Window {
            return EyeVertex { position: [position[0], position[1], position[2], 1.0], normal: Vec3::ZERO };
        }
        let normal = self.vertices.normal.get(vertex).map_or(Vec3::Z, |normal| Vec3::from_slice(&normal));
        let (position, normal) = match self.transforms.to_clip {
            Some(_) => {
                (self.state.model_view.transform(position), self.transforms.normal_matrix.unwrap_or_default() * normal)
            }
            None => self.blended(vertex, position, normal),
        };
        EyeVertex {
            position,
            normal: if self.state.normals == Normals::Normalize { normal.normalize_or_zero() } else { normal },
        }
    }

    /// A position and a normal under the vertex's weighted matrices.
    fn blended(&self, vertex: usize, position: Vec4, normal: Vec3) -> (Vec4, Vec3) {
        let Vertices { weights, matrix_indices, .. } = self.vertices;
        let given = if weights.is_empty() { 0 } else { weights.components().min(3) };
        let mut weights = weights.get(vertex).unwrap_or_default();
        weights[given] = 1.0 - weights[..given].iter().sum::<f32>();
        let indices = matrix_indices.get(vertex).unwrap_or([0.0, 1.0, 2.0, 3.0]);
        let mut sum = (glam::Vec4::ZERO, Vec3::ZERO);
        for (&weight, index) in weights[..=given].iter().zip(indices) {
            let matrix = self.state.blend_matrices.get(index as usize).unwrap_or(&Matrix::IDENTITY);
            sum.0 += glam::Vec4::from(matrix.transform(position)) * weight;
            if self.transforms.normal_matrix.is_some() {
                sum.1 += normal_matrix(matrix, self.state.normals) * normal * weight;
            }
        }
        (sum.0.into(), sum.1)
    }

    /// The vertex in eye space, if anything but its position depends on that.
    #[inline]
    pub fn eye_if_needed(&self, vertex: usize) -> EyeVertex {
        if self.transforms.normal_matrix.is_some() { self.eye(vertex) } else { EyeVertex::default() }
    }

    /// Whether back faces have colours of their own.
    pub fn is_two_sided(&self) -> bool {
        self.space == Space::Object && self.state.lighting.as_ref().is_some_and(|lighting| lighting.two_sided)
    }

    /// The primary and the secondary colour.
    #[inline]
    pub fn colors(&self, vertex: usize, eye: &EyeVertex, back: bool) -> [Color; 2] {
        let own =
            [self.vertices.color.get(vertex).unwrap_or(WHITE), self.vertices.secondary.get(vertex).unwrap_or(BLACK)];
        let colors = match &self.state.lighting {
            Some(lighting) if self.space == Space::Object => {
                let materials = &self.state.materials;
                let (material, normal) =
                    if back { (&materials.back, -eye.normal) } else { (&materials.front, eye.normal) };
                lighting::light(lighting, material, eye.point(), normal, own)
            }
            _ => own,
        };
        let saturated = |[r, g, b, a]: Color| [saturate(r), saturate(g), saturate(b), saturate(a)];
        [saturated(colors[0]), saturated(colors[1])]
    }

    /// What is interpolated for fog: the distance, or the share of colour that is left.
    pub fn fog(&self, vertex: usize, eye: &EyeVertex, window: Vec4) -> Option<f32> {
        let fog = self.state.fog.as_ref()?;
        let distance = match fog.source {
            FogSource::Factor => return Some(self.vertices.fog.get(vertex).map_or(1.0, |factor| saturate(factor[0]))),
            FogSource::Coordinate => self.vertices.fog.get(vertex).map_or(0.0, |coordinate| coordinate[0]),
            FogSource::Range => eye.point().length(),
            FogSource::W => 1.0 / window[3],
            FogSource::Depth if fog.per_vertex => window[2],
            // Depth is linear on screen, so the rasterizer will divide by w again.
            FogSource::Depth => window[2] / window[3],
            _ => eye.point().z,
        };
        let sized = if fog.source == FogSource::EyeZ { distance.abs() } else { distance };
        Some(if fog.per_vertex { fog_factor(fog.curve, sized) } else { distance })
    }

    #[inline]
    pub fn texcoord(&self, vertex: usize, stage: &Stage, eye: &EyeVertex) -> Vec4 {
        let coordinates = &stage.coordinates;
        let set = self.vertices.texcoords.get(usize::from(coordinates.set));
        let mut texcoord = set.and_then(|set| set.get(vertex)).unwrap_or(ORIGIN);
        if self.transforms.normal_matrix.is_some() {
            for (component, rule) in coordinates.generate.iter().enumerate() {
                if let Some(rule) = *rule {
                    texcoord[component] = texgen::generate(rule, component, self.position(vertex), eye);
                }
            }
        }
        match &coordinates.matrix {
            Some(matrix) if self.space == Space::Object => matrix.transform(texcoord),
            _ => texcoord,
        }
    }
}

/// Clamps to the range from 0 to 1, and takes NaN for 0.
#[inline]
pub(crate) fn saturate(value: f32) -> f32 {
    let value = if value > 0.0 { value } else { 0.0 };
    if value < 1.0 { value } else { 1.0 }
}

/// The share of its colour that fog leaves a vertex at this distance, from 0 to 1.
pub fn fog_factor(curve: FogCurve, distance: f32) -> f32 {
    use FogCurve::{Exp, Exp2, Linear};
    saturate(match curve {
        Linear(start, end) => (end - distance) / (end - start),
        Exp(density) => libm::expf(-density * distance),
        Exp2(density) => libm::expf(-(density * distance) * (density * distance)),
    })
}

/// The inverse transpose of the matrix's upper left corner.
fn normal_matrix(model_view: &Matrix, normals: Normals) -> Mat3 {
    let linear = Mat3::from_mat4(Mat4::from_cols_array_2d(&model_view.0));
    if linear.determinant() == 0.0 {
        return linear;
    }
    let matrix = linear.inverse().transpose();
    if normals == Normals::Rescale { matrix * matrix.z_axis.length_recip() } else { matrix }
}

/// One vertex after transform and lighting.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ShadedVertex {
    /// Its position in clip space.
    pub clip: Vec4,
    /// Its position in eye space.
    pub eye: Vec4,
    /// Its primary colour, as a front face.
    pub color: Color,
    /// Its secondary colour.
    pub secondary: Color,
    /// Its coordinates for each stage.
    pub texcoords: Vec<Vec4>,
}

/// Transforms and lights one object-space vertex, as OpenGL does for its raster position. No chip is involved.
pub fn shade_vertex(state: &State, vertices: &Vertices, index: usize) -> Option<ShadedVertex> {
    vertices.position.get(index)?;
    let unit = VertexUnit { state, transforms: &Transforms::of(state), vertices, space: Space::Object };
    let eye = unit.eye(index);
    let [color, secondary] = unit.colors(index, &eye, false);
    let texcoords = state.stages.iter().map(|stage| unit.texcoord(index, stage, &eye)).collect();
    Some(ShadedVertex { clip: unit.clip(index), eye: eye.position, color, secondary, texcoords })
}
