//! Lights and materials. Direct3D gives lights in world space, and its viewer looks along +z.

use crate::d3d::names::{render, transform};
use crate::d3d::settings::{self, LightKind, Settings};
use fillrate_stream::limits::MAX_LIGHTS;
use fillrate_stream::*;
use glam::{Mat3, Mat4, Vec3};

pub fn translate(settings: &Settings, vertices: &mut Vertices, state: &mut State) {
    let states = &settings.render;
    if !states.is_on(render::LIGHTING) {
        state.lighting = None;
        return;
    }
    if vertices.normal.is_empty() {
        // It faces no light, and is left with ambient and emitted colour.
        vertices.normal = Attribute::constant([0.0; 3]);
    }
    if let Some(correction) = projective_normals(&state.model_view).filter(|_| !settings.affine_normals) {
        let correct = |normal: [f32; 4]| (correction * Vec3::from_slice(&normal)).to_array();
        vertices.normal = crate::d3d::vertices::map(&vertices.normal, correct);
    }
    let view = Mat4::from_cols_array_2d(&settings.transform(transform::VIEW).0);
    let lights = settings.enabled_lights.iter().filter_map(|index| settings.lights.get(index)).take(MAX_LIGHTS);
    state.lighting = Some(
        Lighting::default()
            .with_lights(lights.map(|given| light(given, &view)).collect())
            .with_ambient(states.color(render::AMBIENT))
            .with_viewer((!states.is_on(render::LOCALVIEWER)).then_some([0.0, 0.0, -1.0]))
            .with_separate_specular(true),
    );
    state.materials = Materials::default().with_front(material(settings, vertices));
}

/// Direct3D turns normals by the inverse of the whole matrix, and the stream by that of its first three rows and
/// columns. Where those differ, this makes up for it.
fn projective_normals(model_view: &Matrix) -> Option<Mat3> {
    let matrix = Mat4::from_cols_array_2d(&model_view.0);
    (matrix.row(3).truncate() != Vec3::ZERO && matrix.determinant() != 0.0)
        .then(|| (Mat3::from_mat4(matrix.inverse()) * Mat3::from_mat4(matrix)).transpose())
}

fn light(given: &settings::Light, view: &Mat4) -> Light {
    let light = Light::default().with_ambient(given.ambient).with_diffuse(given.diffuse).with_specular(given.specular);
    let direction = (*view * given.direction.extend(0.0)).truncate().normalize_or(Vec3::ZERO);
    if given.kind == LightKind::Directional {
        return light.with_position((-direction).extend(0.0).into());
    }
    let [inner, outer] = given.cones.map(|angle| libm::cosf(angle / 2.0));
    let spot = Spot::default()
        .with_direction(direction.into())
        .with_inner(Some(inner))
        .with_cutoff(outer)
        .with_exponent(given.falloff);
    light
        .with_position((*view * given.position.extend(1.0)).truncate().extend(1.0).into())
        .with_attenuation(given.attenuation)
        .with_range(Some(given.range))
        .with_fades(given.fades)
        .with_spot((given.kind == LightKind::Spot).then_some(spot))
}

fn material(settings: &Settings, vertices: &Vertices) -> Material {
    const COLOR1: u32 = 1;
    const COLOR2: u32 = 2;
    let (states, given) = (&settings.render, &settings.material);
    // A source that the vertices lack falls back on the material.
    let source = |state, own| match (states.is_on(render::COLORVERTEX), states.get(state)) {
        (true, COLOR1) if !vertices.color.is_empty() => Reflectance::Primary,
        (true, COLOR2) if !vertices.secondary.is_empty() => Reflectance::Secondary,
        _ => Reflectance::Fixed(own),
    };
    let material = Material::default()
        .with_emission(source(render::EMISSIVEMATERIALSOURCE, given.emissive))
        .with_ambient(source(render::AMBIENTMATERIALSOURCE, given.ambient))
        .with_diffuse(source(render::DIFFUSEMATERIALSOURCE, given.diffuse));
    if states.is_on(render::SPECULARENABLE) {
        material.with_specular(source(render::SPECULARMATERIALSOURCE, given.specular)).with_shininess(given.power)
    } else {
        material
    }
}
