//! Lights, materials and the shade model.

use super::prelude::*;
use super::vertex::slot;
use glam::Vec3;
use std::ops::{Range, RangeInclusive};
use stream::{BLACK, Reflectance, Shading, WHITE};

pub const FUNCTIONS: &[Function] = &[
    Function::state("glLight*", Dirty::LIGHTING, light),
    Function::state("glLightModel*", Dirty::LIGHTING.union(Dirty::MATERIALS), light_model),
    Function::nested("glMaterial*", material),
    Function::state("glColorMaterial", Dirty::MATERIALS, |gl, a| {
        let tracked = (faces(a.u32(0))?, material_colors(a.u32(1))?);
        gl.cx.apply_color_material();
        set(&mut gl.cx.lighting.tracked, tracked)
    }),
    Function::state("glShadeModel", Dirty::POLYGONS, |gl, a| {
        set(&mut gl.cx.lighting.flat, one_of(a.u32(0), &[GL_FLAT, GL_SMOOTH])? == GL_FLAT)
    }),
    Function::state("glProvokingVertex", Dirty::POLYGONS, |gl, a| {
        let convention = one_of(a.u32(0), &[GL_FIRST_VERTEX_CONVENTION, GL_LAST_VERTEX_CONVENTION])?;
        set(&mut gl.cx.lighting.first_provokes, convention == GL_FIRST_VERTEX_CONVENTION)
    }),
];

const LIGHTS: usize = 8;
const NO_CONE: f32 = 180.0;

#[derive(Clone)]
struct Light {
    /// In eye space. The spot cone is added when the light is sent.
    base: stream::Light,
    direction: [f32; 3],
    exponent: f32,
    cutoff_degrees: f32,
}

#[derive(Clone, Copy)]
struct Material {
    /// Emission, ambient, diffuse and specular.
    colors: [Color; 4],
    shininess: f32,
}

#[derive(Clone)]
pub struct Lighting {
    lights: [Light; LIGHTS],
    ambient: Color,
    local_viewer: bool,
    two_sided: bool,
    separate_specular: bool,
    materials: [Material; 2],
    /// The faces, and the colours of each, that follow the current colour.
    tracked: (Range<usize>, Range<usize>),
    flat: bool,
    first_provokes: bool,
}

impl Default for Lighting {
    fn default() -> Self {
        let light = |index| {
            let color = if index == 0 { WHITE } else { BLACK };
            let base = stream::Light::default().with_diffuse(color).with_specular(color);
            Light { base, direction: [0.0, 0.0, -1.0], exponent: 0.0, cutoff_degrees: NO_CONE }
        };
        let grey = |level| [level, level, level, 1.0];
        Self {
            lights: std::array::from_fn(light),
            ambient: grey(0.2),
            local_viewer: false,
            two_sided: false,
            separate_specular: false,
            materials: [Material { colors: [BLACK, grey(0.2), grey(0.8), BLACK], shininess: 0.0 }; 2],
            tracked: (0..2, 1..3),
            flat: false,
            first_provokes: false,
        }
    }
}

impl Lighting {
    pub fn shading(&self) -> Shading {
        match (self.flat, self.first_provokes) {
            (false, _) => Shading::Smooth,
            (true, false) => Shading::FlatLast,
            (true, true) => Shading::FlatFirst,
        }
    }
}

fn within(value: f32, range: RangeInclusive<f32>) -> GlResult<f32> {
    require(range.contains(&value)).map(|()| value)
}

fn light(gl: &mut Gl, a: &Args) -> GlResult {
    let model_view = gl.cx.matrices.model_view();
    let light = &mut gl.cx.lighting.lights[nth(a.u32(0), GL_LIGHT0, LIGHTS)?];
    match a.u32(1) {
        GL_AMBIENT => light.base.ambient = a.color_param(2)?,
        GL_DIFFUSE => light.base.diffuse = a.color_param(2)?,
        GL_SPECULAR => light.base.specular = a.color_param(2)?,
        GL_POSITION => light.base.position = model_view.transform(a.params(2)?),
        GL_SPOT_DIRECTION => {
            let [x, y, z] = a.params(2)?;
            light.direction = Vec3::from_slice(&model_view.transform([x, y, z, 0.0])).normalize_or_zero().into();
        }
        GL_SPOT_EXPONENT => light.exponent = within(a.param(2), 0.0..=128.0)?,
        GL_SPOT_CUTOFF if a.param(2) == NO_CONE => light.cutoff_degrees = NO_CONE,
        GL_SPOT_CUTOFF => light.cutoff_degrees = within(a.param(2), 0.0..=90.0)?,
        other => {
            light.base.attenuation[nth(other, GL_CONSTANT_ATTENUATION, 3)?] = within(a.param(2), 0.0..=f32::MAX)?;
        }
    }
    Ok(())
}

fn light_model(gl: &mut Gl, a: &Args) -> GlResult {
    let lighting = &mut gl.cx.lighting;
    match a.u32(0) {
        GL_LIGHT_MODEL_AMBIENT => lighting.ambient = a.color_param(1)?,
        GL_LIGHT_MODEL_LOCAL_VIEWER => lighting.local_viewer = a.param(1) != 0.0,
        GL_LIGHT_MODEL_TWO_SIDE => lighting.two_sided = a.param(1) != 0.0,
        GL_LIGHT_MODEL_COLOR_CONTROL => {
            let control = one_of(a.enum_param(1), &[GL_SINGLE_COLOR, GL_SEPARATE_SPECULAR_COLOR])?;
            lighting.separate_specular = control == GL_SEPARATE_SPECULAR_COLOR;
        }
        other => return Err(GlError::Enum(other)),
    }
    Ok(())
}

/// Indices into [`Material::colors`].
fn material_colors(name: u32) -> GlResult<Range<usize>> {
    Ok(match name {
        GL_EMISSION => 0..1,
        GL_AMBIENT => 1..2,
        GL_DIFFUSE => 2..3,
        GL_AMBIENT_AND_DIFFUSE => 1..3,
        GL_SPECULAR => 3..4,
        other => return Err(GlError::Enum(other)),
    })
}

fn material(gl: &mut Gl, a: &Args) -> GlResult {
    gl.note_material_change()?;
    for material in &mut gl.cx.lighting.materials[faces(a.u32(0))?] {
        match a.u32(1) {
            GL_SHININESS => material.shininess = within(a.param(2), 0.0..=128.0)?,
            name => material.colors[material_colors(name)?].fill(a.color_param(2)?),
        }
    }
    gl.dirty |= Dirty::MATERIALS;
    Ok(())
}

impl Light {
    fn to_stream(&self) -> stream::Light {
        let spot = (self.cutoff_degrees != NO_CONE).then(|| {
            let cutoff = libm::cos(f64::from(self.cutoff_degrees).to_radians()) as f32;
            stream::Spot::default().with_direction(self.direction).with_cutoff(cutoff).with_exponent(self.exponent)
        });
        let light = self.base.clone().with_spot(spot);
        match light.position {
            [.., 0.0] => light.with_attenuation([1.0, 0.0, 0.0]),
            position @ [.., w] => light.with_position(position.map(|coordinate| coordinate / w)),
        }
    }
}

impl Context {
    /// Copies the current colour into the materials that `glColorMaterial` ties to it. OpenGL does so at every `glColor`;
    /// here it is put off until the tie is about to change.
    pub fn apply_color_material(&mut self) {
        if self.enables.has::<GL_COLOR_MATERIAL>() {
            let (faces, colors) = self.lighting.tracked.clone();
            for material in &mut self.lighting.materials[faces] {
                material.colors[colors.clone()].fill(self.current.0[slot::COLOR]);
            }
        }
    }

    pub fn stream_lighting(&self) -> Option<stream::Lighting> {
        let lighting = &self.lighting;
        self.enables.has::<GL_LIGHTING>().then(|| {
            let lit = (0..LIGHTS).filter(|&index| self.enables.has_nth::<GL_LIGHT0>(index));
            stream::Lighting::default()
                .with_lights(lit.map(|index| lighting.lights[index].to_stream()).collect())
                .with_ambient(lighting.ambient)
                .with_viewer((!lighting.local_viewer).then_some([0.0, 0.0, 1.0]))
                .with_two_sided(lighting.two_sided)
                .with_separate_specular(lighting.separate_specular)
        })
    }

    /// A material that lighting does not read is left at its default, so that changing it sends no command.
    pub fn stream_materials(&self) -> stream::Materials {
        let material = |face: usize| {
            let (Material { colors, shininess }, tracked) = (self.lighting.materials[face], &self.lighting.tracked);
            let follows = self.enables.has::<GL_COLOR_MATERIAL>() && tracked.0.contains(&face);
            let color = |i| {
                if follows && tracked.1.contains(&i) { Reflectance::Primary } else { Reflectance::Fixed(colors[i]) }
            };
            let material = stream::Material::default().with_shininess(shininess);
            material.with_emission(color(0)).with_ambient(color(1)).with_diffuse(color(2)).with_specular(color(3))
        };
        let mut materials = stream::Materials::default();
        if self.enables.has::<GL_LIGHTING>() {
            materials.front = material(0);
            if self.lighting.two_sided {
                materials.back = material(1);
            }
        }
        materials
    }

    pub fn adds_secondary(&self) -> bool {
        if self.enables.has::<GL_LIGHTING>() {
            self.lighting.separate_specular
        } else {
            self.enables.has::<GL_COLOR_SUM>()
        }
    }
}
