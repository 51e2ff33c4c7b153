//! Direct3D's structures, from a recording's values.

use crate::apitrace::{Call, Value};
use crate::d3d;
use crate::d3d::settings::{Light, LightKind, Material, Viewport};
use fillrate_stream::{Matrix, Rect};

/// The address or handle that a call wrote through a pointer.
pub fn output(pointer: Value) -> u64 {
    pointer.item(0).u64()
}

/// An argument that counts or numbers something.
pub fn index(call: &Call, argument: usize) -> usize {
    call.arg(argument).u32() as usize
}

/// The first of these members that a structure has. Versions, and the members of a union, differ in their names.
pub fn any<'a>(value: Value<'a>, names: &[&str]) -> Value<'a> {
    names.iter().map(|name| value.member(name)).find(|member| !member.is_null()).unwrap_or(value.item(usize::MAX))
}

/// The first numbers in a value, and zero for those that it lacks.
pub fn floats<const N: usize>(value: Value) -> [f32; N] {
    let mut numbers = value.numbers();
    std::array::from_fn(|_| numbers.next().unwrap_or(0.0) as f32)
}

pub fn integers<const N: usize>(value: Value) -> [i32; N] {
    let mut numbers = value.numbers();
    std::array::from_fn(|_| numbers.next().unwrap_or(0.0) as i64 as i32)
}

/// A `RECT` or `D3DRECT`, unless the pointer is null.
pub fn rect(value: Value) -> Option<Rect> {
    value.is_list().then(|| d3d::rect(integers(value)))
}

/// Direct3D multiplies row vectors, so its rows are the stream's columns.
pub fn matrix(value: Value) -> Matrix {
    Matrix(bytemuck::cast(floats::<16>(value)))
}

pub fn index_bytes(format: Value) -> usize {
    const INDEX32: u32 = 102;
    if format.u32() == INDEX32 { 4 } else { 2 }
}

pub fn palette_entries(value: Value) -> impl Iterator<Item = [u8; 4]> {
    value.items().map(|entry| integers(entry).map(|channel| channel as u8))
}

pub fn viewport(value: Value) -> Viewport {
    let [x, y, width, height] = [["X", "dwX"], ["Y", "dwY"], ["Width", "dwWidth"], ["Height", "dwHeight"]]
        .map(|names| any(value, &names).u32());
    Viewport {
        rect: Rect::new(x as i32, y as i32, width, height),
        depth: [["MinZ", "dvMinZ"], ["MaxZ", "dvMaxZ"]].map(|names| any(value, &names).f32()),
    }
}

pub fn material(value: Value) -> Material {
    let color = |names: [&str; 3]| floats(any(value, &names));
    Material {
        diffuse: color(["Diffuse", "diffuse", "dcvDiffuse"]),
        ambient: color(["Ambient", "ambient", "dcvAmbient"]),
        specular: color(["Specular", "specular", "dcvSpecular"]),
        emissive: color(["Emissive", "emissive", "dcvEmissive"]),
        power: any(value, &["Power", "power", "dvPower"]).f32(),
    }
}

/// A light of Direct3D 6 has one colour, for both diffuse light and highlights.
pub fn light(value: Value) -> Light {
    const PARALLEL_POINT: u32 = 4;
    let float = |names: [&str; 2]| any(value, &names).f32();
    let vector = |names: [&str; 2]| glam::Vec3::from(floats::<3>(any(value, &names)));
    let (kind, position) = (any(value, &["Type", "dltType"]).u32(), vector(["Position", "dvPosition"]));
    Light {
        kind: match kind {
            1 => LightKind::Point,
            2 => LightKind::Spot,
            _ => LightKind::Directional,
        },
        diffuse: floats(any(value, &["Diffuse", "dcvDiffuse", "dcvColor"])),
        specular: floats(any(value, &["Specular", "dcvSpecular", "dcvColor"])),
        ambient: floats(any(value, &["Ambient", "dcvAmbient"])),
        position,
        direction: if kind == PARALLEL_POINT { -position } else { vector(["Direction", "dvDirection"]) },
        range: float(["Range", "dvRange"]),
        falloff: float(["Falloff", "dvFalloff"]),
        attenuation: [
            float(["Attenuation0", "dvAttenuation0"]),
            float(["Attenuation1", "dvAttenuation1"]),
            float(["Attenuation2", "dvAttenuation2"]),
        ],
        cones: [float(["Theta", "dvTheta"]), float(["Phi", "dvPhi"])],
        fades: !value.member("dcvColor").is_null(),
    }
}
