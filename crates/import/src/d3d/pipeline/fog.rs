//! Table fog, vertex fog, and fog that the program worked out itself.

use crate::d3d::names::{render, transform};
use crate::d3d::settings::Settings;
use crate::d3d::{lookup, vertices};
use fillrate_stream::{Attribute, Draw, Fog, FogCurve, FogSource, Space};

pub fn translate(settings: &Settings, draw: &mut Draw) -> Option<Fog> {
    let states = &settings.render;
    if !states.is_on(render::FOGENABLE) {
        return None;
    }
    let [start, end, density] = [render::FOGSTART, render::FOGEND, render::FOGDENSITY].map(|state| states.float(state));
    let curve = |[start, end]: [f32; 2], mode| {
        lookup(&[FogCurve::Exp(density), FogCurve::Exp2(density), FogCurve::Linear(start, end)], mode)
    };
    let fog = Fog::default().with_color(states.color(render::FOGCOLOR));

    // Over no distance at all, table fog is a step that is complete at that distance, and vertex fog is total.
    let step = [2e-6, 1e-6].map(|before| end - before * end.abs().max(1.0));
    if let Some(curve) = curve(if end == start { step } else { [start, end] }, states.get(render::FOGTABLEMODE)) {
        // The projection decides even for vertices that never went through it.
        let is_affine = settings.transform(transform::PROJECTION).0.map(|column| column[3]) == [0.0, 0.0, 0.0, 1.0];
        return Some(fog.with_curve(curve).with_source(if is_affine { FogSource::Depth } else { FogSource::W }));
    }
    let total = Attribute::constant([0.0]);
    draw.vertices.fog =
        match curve([start, end], states.get(render::FOGVERTEXMODE)).filter(|_| draw.space == Space::Object) {
            Some(FogCurve::Linear(..)) if end == start => total,
            Some(curve) => {
                let source = if states.is_on(render::RANGEFOGENABLE) { FogSource::Range } else { FogSource::EyeZ };
                return Some(fog.with_curve(curve).with_source(source).with_per_vertex(true));
            }
            // The factor is the specular alpha, and a missing specular colour is all zero.
            None if draw.vertices.secondary.is_empty() => total,
            None => vertices::map(&draw.vertices.secondary, |[.., alpha]| [alpha]),
        };
    Some(fog.with_source(FogSource::Factor))
}
