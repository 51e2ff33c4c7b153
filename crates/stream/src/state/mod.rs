//! Everything that a draw depends on besides its vertices and the resources.

mod fragment;
mod geometry;
mod lighting;
mod stage;

pub use fragment::*;
pub use geometry::*;
pub use lighting::*;
pub use stage::*;

use crate::{Command, Matrix, Rect};

/// Declares [`State`] with one field for each command that sets it.
macro_rules! state {
    ($($command:ident => $field:ident: $type:ty,)*) => {
        /// The drawing state. Each field is set, whole, by one command; a stream starts with the default.
        #[derive(Clone, Debug, Default, PartialEq, serde::Serialize)]
        #[non_exhaustive]
        pub struct State {
            $(#[doc = concat!("Set by [`Command::", stringify!($command), "`].")] pub $field: $type,)*
        }

        impl State {
            /// Carries out a command if it sets state, and says whether it does.
            pub fn apply(&mut self, command: &Command) -> bool {
                match command {
                    $(Command::$command(value) => self.$field.clone_from(value),)*
                    _ => return false,
                }
                true
            }

            /// Makes this state equal to `wanted`, and hands over the commands that do so.
            pub fn update(&mut self, wanted: &Self, mut emit: impl FnMut(Command)) {
                $(if self.$field != wanted.$field {
                    self.$field.clone_from(&wanted.$field);
                    emit(Command::$command(Clone::clone(&wanted.$field)));
                })*
            }

            /// Whether `command` would set state to what it already is.
            pub fn has(&self, command: &Command) -> bool {
                match command {
                    $(Command::$command(value) => self.$field == *value,)*
                    _ => false,
                }
            }
        }
    };
}

state! {
    Target => target: Target,
    Viewport => viewport: Viewport,
    Scissor => scissor: Option<Rect>,
    ModelView => model_view: Matrix,
    Projection => projection: Matrix,
    BlendMatrices => blend_matrices: Vec<Matrix>,
    ClipPlanes => clip_planes: Vec<[f32; 4]>,
    Normals => normals: Normals,
    Lighting => lighting: Option<Lighting>,
    Materials => materials: Materials,
    Polygons => polygons: Polygons,
    Lines => lines: Lines,
    Points => points: Points,
    Stages => stages: Vec<Stage>,
    AddSecondary => add_secondary: bool,
    Fog => fog: Option<Fog>,
    AlphaTest => alpha_test: Option<AlphaTest>,
    Stencil => stencil: Option<Stencil>,
    Depth => depth: Option<Depth>,
    Blend => blend: Option<Blend>,
    Output => output: Output,
}
