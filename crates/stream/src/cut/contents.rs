//! For each surface and texture level, the steps that gave it what it holds.

use super::steps::{Graph, Origin, Step};
use crate::{QueryId, Rect, SurfaceId, TextureId, TextureLevel};
use std::collections::BTreeMap;

/// What is written as a unit: pixels, or what decides whether they are drawn.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Plane {
    /// A surface's colour or depth.
    Surface(SurfaceId),
    Stencil(SurfaceId),
    Level(TextureLevel),
    /// A query's result.
    Query(QueryId),
    /// Whether the open group of this depth is skipped.
    Group(usize),
}

#[derive(Default)]
struct History {
    /// Unknown for a plane that was never created.
    size: Option<(u32, u32)>,
    created: Step,
    written: Step,
}

#[derive(Default)]
pub(super) struct Contents {
    planes: BTreeMap<Plane, History>,
    /// One step for all levels of a texture, made when a draw asks for it.
    textures: BTreeMap<TextureId, Step>,
}

impl Contents {
    pub(super) fn size(&self, plane: Plane) -> Option<(u32, u32)> {
        self.planes.get(&plane)?.size
    }

    /// Whether a rectangle holds all of a plane.
    pub(super) fn covers(&self, rect: Rect, plane: Plane) -> bool {
        let whole = self.size(plane).map(|(width, height)| Rect::sized(width, height));
        whole.is_some_and(|whole| rect.intersection(whole) == whole)
    }

    /// What a command needs if it overwrites all of a plane.
    pub(super) fn created(&self, plane: Plane) -> Step {
        self.planes.get(&plane).map(|history| history.created.clone()).unwrap_or_default()
    }

    /// What a command needs if it reads a plane, or leaves some of it as it is.
    pub(super) fn written(&self, plane: Plane) -> Step {
        self.planes.get(&plane).map(|history| history.written.clone()).unwrap_or_default()
    }

    pub(super) fn texture(&mut self, id: TextureId, graph: &Graph) -> Step {
        let levels = || self.planes.range(levels_of(id)).map(|(_, history)| history.written.clone()).collect();
        self.textures.entry(id).or_insert_with(|| graph.step(Origin::Join, levels())).clone()
    }

    pub(super) fn create(&mut self, plane: Plane, size: (u32, u32), step: &Step) {
        self.planes.insert(plane, History { size: Some(size), created: step.clone(), written: Step::default() });
        self.write(plane, step);
    }

    pub(super) fn write(&mut self, plane: Plane, step: &Step) {
        self.planes.entry(plane).or_default().written = step.clone();
        if let Plane::Level(level) = plane {
            self.textures.remove(&level.texture);
        }
    }

    pub(super) fn delete_surface(&mut self, id: SurfaceId) {
        self.planes.remove(&Plane::Surface(id));
        self.planes.remove(&Plane::Stencil(id));
    }

    pub(super) fn delete_texture(&mut self, id: TextureId) {
        let levels: Vec<_> = self.planes.range(levels_of(id)).map(|(plane, _)| *plane).collect();
        for level in levels {
            self.planes.remove(&level);
        }
        self.textures.remove(&id);
    }

    /// The last step of every plane.
    pub(super) fn all(&self) -> Vec<Step> {
        self.planes.values().map(|history| history.written.clone()).collect()
    }

    pub(super) fn plane_count(&self) -> usize {
        self.planes.len()
    }
}

fn levels_of(texture: TextureId) -> std::ops::RangeInclusive<Plane> {
    let corner = |end| Plane::Level(TextureLevel { texture, face: end, level: end });
    corner(0)..=corner(u8::MAX)
}
