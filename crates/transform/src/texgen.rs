//! Generated texture coordinates.

use crate::Vec4;
use fillrate_stream::Generate;
use glam::Vec3;

/// A vertex in eye space.
#[derive(Clone, Copy, Default)]
pub(crate) struct EyeVertex {
    pub position: Vec4,
    pub normal: Vec3,
}

impl EyeVertex {
    pub fn point(&self) -> Vec3 {
        let [x, y, z, w] = self.position;
        if w == 0.0 || w == 1.0 { Vec3::new(x, y, z) } else { Vec3::new(x, y, z) / w }
    }
}

/// The coordinate of index `component` (s, t, r or q) under a rule.
pub(crate) fn generate(rule: Generate, component: usize, object: Vec4, eye: &EyeVertex) -> f32 {
    let dot = |plane: Vec4, position: Vec4| glam::Vec4::from(plane).dot(position.into());
    let reflect = |ray: Vec3| ray - eye.normal * (2.0 * ray.dot(eye.normal));
    let reflection = || reflect(eye.point().normalize_or_zero());
    match rule {
        Generate::Object(plane) => dot(plane, object),
        Generate::Eye(plane) => dot(plane, eye.position),
        Generate::Sphere => ((reflection() + Vec3::Z).normalize_or_zero() * 0.5 + 0.5).extend(1.0)[component],
        Generate::Reflection => reflection().extend(1.0)[component],
        Generate::DistantReflection => reflect(Vec3::Z).extend(1.0)[component],
        Generate::Normal => eye.normal.extend(1.0)[component],
        Generate::Constant(value) => value,
        _ => 0.0,
    }
}
