//! Direct3D 8's structures, from a recording's values.

use crate::apitrace::Value;
use crate::d3d::settings::{Light, LightKind, Material, Viewport};
use crate::d3d::{self, Presentation};
use fillrate_stream::{Matrix, Rect};

/// The address or handle that a call wrote through a pointer.
pub fn output(pointer: Value) -> u64 {
    pointer.item(0).u64()
}

/// The first numbers in a value, and zero for those that it lacks.
pub fn floats<const N: usize>(value: Value) -> [f32; N] {
    let mut numbers = value.numbers();
    std::array::from_fn(|_| numbers.next().unwrap_or(0.0) as f32)
}

pub fn integers<const N: usize>(value: Value) -> [i32; N] {
    let mut numbers = value.numbers();
    std::array::from_fn(|_| numbers.next().unwrap_or(0.0) as i32)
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

pub fn presentation(value: Value) -> Presentation {
    const COPY: u32 = 3;
    let word = |name| value.member(name).u32();
    Presentation {
        size: (word("BackBufferWidth"), word("BackBufferHeight")),
        format: word("BackBufferFormat"),
        depth_format: (word("EnableAutoDepthStencil") != 0).then(|| word("AutoDepthStencilFormat")),
        multisampled: word("MultiSampleType") != 0,
        back_buffers: word("BackBufferCount"),
        copies: word("Windowed") != 0 || word("SwapEffect") >= COPY,
    }
}

pub fn viewport(value: Value) -> Viewport {
    let [x, y, width, height] = ["X", "Y", "Width", "Height"].map(|name| value.member(name).u32());
    Viewport {
        rect: Rect::new(x as i32, y as i32, width, height),
        depth: ["MinZ", "MaxZ"].map(|name| value.member(name).f32()),
    }
}

pub fn material(value: Value) -> Material {
    let [diffuse, ambient, specular, emissive] =
        ["Diffuse", "Ambient", "Specular", "Emissive"].map(|name| floats(value.member(name)));
    Material { diffuse, ambient, specular, emissive, power: value.member("Power").f32() }
}

pub fn light(value: Value) -> Light {
    let float = |name| value.member(name).f32();
    Light {
        kind: match value.member("Type").u32() {
            1 => LightKind::Point,
            2 => LightKind::Spot,
            _ => LightKind::Directional,
        },
        diffuse: floats(value.member("Diffuse")),
        specular: floats(value.member("Specular")),
        ambient: floats(value.member("Ambient")),
        position: floats::<3>(value.member("Position")).into(),
        direction: floats::<3>(value.member("Direction")).into(),
        range: float("Range"),
        falloff: float("Falloff"),
        attenuation: ["Attenuation0", "Attenuation1", "Attenuation2"].map(float),
        cones: ["Theta", "Phi"].map(float),
    }
}
