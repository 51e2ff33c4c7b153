//! A point of view.

use super::circle;
use fillrate_stream::{Builder, Command, Matrix};
use glam::camera::rh::{proj::directx::perspective, view::look_at_mat4};
use glam::{Mat4, Vec3, vec3};
use std::ops::Range;

/// How a camera projects.
pub(crate) struct Lens {
    /// Degrees from the top of the picture to the bottom.
    pub field: f32,
    /// The distances of the near and the far plane.
    pub depth: Range<f32>,
}

pub(crate) struct Camera {
    pub eye: Vec3,
    /// From world to eye space.
    pub view: Mat4,
    projection: Mat4,
}

impl Camera {
    pub(crate) fn new(eye: Vec3, target: Vec3, lens: &Lens, (width, height): (u32, u32)) -> Self {
        let aspect = width as f32 / height as f32;
        let projection = perspective(lens.field.to_radians(), aspect, lens.depth.start, lens.depth.end);
        Self { eye, view: look_at_mat4(eye, target, Vec3::Y), projection }
    }

    /// Makes it the camera for draws in world space.
    pub(crate) fn apply(&self, out: &mut Builder) {
        out.push(Command::Projection(Matrix(self.projection.to_cols_array_2d())));
        self.place(Mat4::IDENTITY, out);
    }

    /// Puts the draws that follow at this place in the world.
    pub(crate) fn place(&self, model: Mat4, out: &mut Builder) {
        out.push(Command::ModelView(Matrix((self.view * model).to_cols_array_2d())));
    }

    /// Whether part of a ball may lie between the four sides of the view.
    pub(crate) fn may_see(&self, centre: Vec3, radius: f32) -> bool {
        let centre = self.view.transform_point3(centre);
        let inside = |offset: f32, scale: f32| offset.abs() * scale + centre.z <= radius * (scale * scale + 1.0).sqrt();
        inside(centre.x, self.projection.x_axis.x) && inside(centre.y, self.projection.y_axis.y)
    }

    /// From world to clip space.
    pub(crate) fn to_clip(&self) -> Mat4 {
        self.projection * self.view
    }

    /// Whether part of a box lies on the eye's side of the near plane.
    pub(crate) fn reaches_near_plane(&self, [least, most]: [Vec3; 2]) -> bool {
        let plane = self.to_clip().row(2);
        (plane.truncate() * least).min(plane.truncate() * most).element_sum() + plane.w <= 0.0
    }

    /// The world's direction that points right on screen.
    pub(crate) fn right(&self) -> Vec3 {
        self.view.row(0).truncate()
    }

    /// The world's direction that points up on screen.
    pub(crate) fn up(&self) -> Vec3 {
        self.view.row(1).truncate()
    }
}

/// The direction `around` degrees from +z towards +x, and `above` degrees over the horizon.
pub(crate) fn bearing(around: f32, above: f32) -> Vec3 {
    let (around, above) = (circle(around / 360.0), circle(above / 360.0));
    vec3(around.y * above.x, above.y, around.x * above.x)
}
