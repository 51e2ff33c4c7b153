//! The way of one fragment from its triangle to the colour buffer.

use super::{rgba, state};
use crate::table::Table;
use fillrate_gpu::{FogDetail, FragmentDetail, Lookup, ProbedFragment, StageDetail, Texel};
use fillrate_stream::{Blend, InFull, LogicOp};
use serde::Serialize;
use std::fmt;

type Rgba = [u8; 4];

#[derive(Debug, Serialize)]
pub(super) struct Detail {
    triangle: u32,
    vertices: Vec<u32>,
    back: bool,
    corners: [[f32; 4]; 3],
    primary: Option<Rgba>,
    secondary: Option<Rgba>,
    stages: Vec<Stage>,
    fog: Option<Fog>,
    blend: Option<Write>,
}

#[derive(Debug, Serialize)]
struct Stage {
    #[serde(flatten)]
    lookup: Option<Sample>,
    result: Rgba,
}

#[derive(Debug, Serialize)]
struct Sample {
    texture: u32,
    coordinates: [f32; 2],
    lod: f32,
    texels: Vec<WeighedTexel>,
    filtered: Rgba,
}

#[derive(Debug, Serialize)]
struct WeighedTexel {
    face: u8,
    level: u8,
    /// Absent for the border colour.
    x: Option<u32>,
    y: Option<u32>,
    color: Rgba,
    weight: f32,
}

#[derive(Debug, Serialize)]
struct Fog {
    input: Rgba,
    /// From 0 to 1.
    factor: f32,
    color: Rgba,
    result: Rgba,
}

#[derive(Debug, Serialize)]
struct Write {
    state: InFull<Option<Blend>>,
    logic: Option<LogicOp>,
    source: Rgba,
    destination: Rgba,
    result: Rgba,
}

impl Detail {
    pub fn new(detail: &FragmentDetail, fragment: &ProbedFragment) -> Self {
        let shading = detail.shading.as_ref();
        let fog = |FogDetail { input, factor, color, result, .. }| Fog {
            input,
            factor: f32::from(factor) / 255.0,
            color,
            result,
        };
        Self {
            triangle: detail.triangle,
            vertices: detail.vertices.clone(),
            back: detail.back,
            corners: detail.corners,
            primary: shading.and_then(|shading| shading.primary),
            secondary: shading.and_then(|shading| shading.secondary),
            stages: shading.iter().flat_map(|shading| &shading.stages).map(Stage::new).collect(),
            fog: shading.and_then(|shading| shading.fog).map(fog),
            blend: detail.write.map(|write| Write {
                state: InFull(write.blend),
                logic: write.logic,
                source: fragment.color,
                destination: write.destination,
                result: fragment.color_after,
            }),
        }
    }

    /// As in `triangle 3 (vertices 4 5 7)`.
    pub fn origin(&self) -> String {
        let (number, face) = (self.triangle, if self.back { ", a back face" } else { "" });
        match self.vertices[..] {
            [a, b, c] => format!("triangle {number} (vertices {a} {b} {c}{face})"),
            [a, b] => format!("line {number} (vertices {a} {b})"),
            [a] => format!("point {number} (vertex {a})"),
            _ => "a pixel rectangle".to_owned(),
        }
    }
}

impl Stage {
    fn new(stage: &StageDetail) -> Self {
        let texel = |&Texel { face, level, place, color, weight, .. }: &Texel| {
            let [x, y] = [0, 1].map(|axis| place.map(|place| place[axis]));
            WeighedTexel { face, level, x, y, color, weight }
        };
        let sample = |&Lookup { texture, coordinates, lod, ref texels, filtered, .. }: &Lookup| Sample {
            texture: texture.0,
            coordinates,
            lod,
            texels: texels.iter().map(texel).collect(),
            filtered,
        };
        Self { lookup: stage.lookup.as_ref().map(sample), result: stage.result }
    }
}

impl fmt::Display for WeighedTexel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.x.zip(self.y) {
            Some((x, y)) => write!(f, "texel {x},{y} of level {}", self.level)?,
            None => write!(f, "border of level {}", self.level)?,
        }
        if self.face > 0 {
            write!(f, ", face {}", self.face)?;
        }
        write!(f, ", weight {:.3}", self.weight)
    }
}

impl fmt::Display for Detail {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [a, b, c] = self.corners.map(|[x, y, ..]| format!("{x:.2},{y:.2}"));
        writeln!(f, "  Corners at {a}  {b}  {c}")?;
        let mut table = Table::words();
        let mut row = |unit: &str, color: Rgba, what: String| _ = table.row([format!("  {unit}"), rgba(color), what]);
        for (name, color) in [("Primary", self.primary), ("Secondary", self.secondary)] {
            color.into_iter().for_each(|color| row(name, color, "interpolated".to_owned()));
        }
        for (index, stage) in self.stages.iter().enumerate() {
            let mut unit = format!("Stage {index}");
            if let Some(Sample { texture, coordinates: [s, t], lod, texels, filtered }) = &stage.lookup {
                let place = format!("texture {texture} at s {s:.5}, t {t:.5}, mip level {lod:.2}, filtered from");
                row(&std::mem::take(&mut unit), *filtered, place);
                texels.iter().for_each(|texel| row("", texel.color, format!("  {texel}")));
            }
            row(&unit, stage.result, "result".to_owned());
        }
        if let Some(Fog { input, factor, color, result }) = self.fog {
            row("Fog", input, format!("weight {factor:.3}"));
            row("", color, format!("the fog's colour, weight {:.3}", 1.0 - factor));
            row("", result, "result".to_owned());
        }
        if let Some(Write { state: InFull(blend), logic, source, destination, result }) = self.blend {
            let formula = match (logic, blend) {
                (Some(LogicOp(table)), _) => Some(format!("logic operation {table}")),
                (None, blend) => blend.map(|blend| state::spelled(&blend.color)),
            };
            if formula.is_some() {
                row("Blend", source, "source".to_owned());
                row("", destination, "destination".to_owned());
            }
            match formula {
                Some(formula) => row("", result, format!("stored, by {formula}")),
                None => row("Blend", result, "stored, with blending off".to_owned()),
            }
        }
        write!(f, "{table}")
    }
}
