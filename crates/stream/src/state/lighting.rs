//! Lights and materials. Positions and directions are in eye space.

use crate::{BLACK, Color, WHITE};
use serde::{Deserialize, Serialize};

record! {
    /// The lights, and the model by which they shine.
    pub struct Lighting {
        /// The lights that are on.
        #[serde(deserialize_with = "crate::notation::short_list")]
        lights: Vec<Light> = Vec::new(),
        /// Light that comes from everywhere.
        ambient: Color = BLACK,
        /// The direction towards a distant viewer. If absent, it is found for each vertex.
        viewer: Option<[f32; 3]> = Some([0.0, 0.0, 1.0]),
        /// Back faces are lit with the back material and reversed normals.
        two_sided: bool = false,
        /// Highlights go to the secondary colour, not the primary.
        separate_specular: bool = false,
    }
}

record! {
    /// One light.
    pub struct Light {
        /// Where it is; with w of zero, the direction towards it.
        position: [f32; 4] = [0.0, 0.0, 1.0, 0.0],
        /// What it adds whichever way a surface faces.
        ambient: Color = BLACK,
        /// What it adds to surfaces that face it.
        diffuse: Color = WHITE,
        /// The colour of its highlights.
        specular: Color = BLACK,
        /// It is divided by `a + b d + c d²` at distance `d`.
        attenuation: [f32; 3] = [1.0, 0.0, 0.0],
        /// The distance beyond which it has no effect.
        range: Option<f32> = None,
        /// Its cone.
        spot: Option<Spot> = None,
        /// With a range, it is multiplied by `a + b t + c t²` instead, where `t` falls from 1 at the light to 0 there.
        fades: bool = false,
    }
}

record! {
    /// The cone of a spot light.
    pub struct Spot {
        /// Where it points.
        direction: [f32; 3] = [0.0, 0.0, -1.0],
        /// The cosine of the angle from the axis beyond which it is dark.
        cutoff: f32 = 0.0,
        /// The cosine within which it is at full strength. It then fades from there to the cutoff, and not by the cosine.
        inner: Option<f32> = None,
        /// The power to which the fade is raised.
        exponent: f32 = 0.0,
    }
}

/// Where one of a material's colours comes from.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Reflectance {
    /// The same for every vertex.
    Fixed(Color),
    /// The vertex's primary colour.
    Primary,
    /// The vertex's secondary colour.
    Secondary,
}

record! {
    /// How a surface answers light.
    pub struct Material {
        /// What it gives off by itself.
        emission: Reflectance = Reflectance::Fixed(BLACK),
        /// Its answer to ambient light.
        ambient: Reflectance = Reflectance::Fixed([0.2, 0.2, 0.2, 1.0]),
        /// Its answer to diffuse light. This also gives the vertex its alpha.
        diffuse: Reflectance = Reflectance::Fixed([0.8, 0.8, 0.8, 1.0]),
        /// Its answer to specular light.
        specular: Reflectance = Reflectance::Fixed(BLACK),
        /// The power that narrows highlights.
        shininess: f32 = 0.0,
    }
}

record! {
    /// The materials of both faces.
    pub struct Materials {
        /// For front faces, and for all when lighting is one-sided.
        front: Material = Material::default(),
        /// For back faces.
        back: Material = Material::default(),
    }
}
