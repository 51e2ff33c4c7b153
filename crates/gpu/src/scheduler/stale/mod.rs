//! Follows what skipped frames have left out of date.
//!
//! A pixel or texel is stale if it may differ from that of a run which draws every frame. Skipped drawing makes its
//! target stale, whatever is computed from stale values is stale too, and overwriting makes a value fresh again. Every
//! doubt counts as stale.

mod color;
mod textures;

use super::Target;
use color::StaleColor;
use fillrate_activity::{Batch, Work};
use fillrate_frontend::{Blit, BlitSource, BlitTarget, ClearJob, DrawJob, Job, LevelInfo};
use fillrate_stream::{BlitEffects, PixelKind, SurfaceId};
use std::collections::HashSet;
use textures::StaleTextures;

/// The two parts of a depth surface.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Plane {
    Depth,
    Stencil,
}

#[derive(Debug, Default)]
pub(crate) struct Stale {
    /// Colour is drawn. Otherwise nothing depends on it, and it is not followed.
    follows_color: bool,
    color: StaleColor,
    textures: StaleTextures,
    /// A plane is stale as a whole, since hierarchical Z and compression tie its pixels to their neighbours.
    planes: HashSet<(SurfaceId, Plane)>,
    /// Some queued task leaves wrong colour in the target.
    queue_spoils_color: bool,
    /// This frame's counters depend on something stale.
    spoils_counters: bool,
    has_skipped: bool,
    /// There has been work through which pixels may steer later commands, as the result of a query does.
    has_feedback: bool,
}

impl Stale {
    pub fn new(follows_color: bool) -> Self {
        Self { follows_color, ..Self::default() }
    }

    /// Whether any picture may be wrong, now or later. The queue must be empty.
    pub fn any(&self) -> bool {
        self.color.any() || self.textures.any() || !self.planes.is_empty() || self.may_have_diverged()
    }

    /// Says whether the counters since the last call are exact.
    pub fn take_exactness(&mut self) -> bool {
        !std::mem::take(&mut self.spoils_counters) && !self.may_have_diverged()
    }

    fn may_have_diverged(&self) -> bool {
        self.has_skipped && self.has_feedback
    }

    /// Takes a job that is carried out at once.
    pub fn follow(&mut self, job: &Job) {
        match job {
            Job::Record(work) => self.has_feedback |= !is_independent_of_pixels(work),
            Job::CreateSurface { surface, keep } => {
                self.color.create(surface, keep.is_some());
                self.planes.retain(|&(id, _)| id != surface.id || keep.is_some());
            }
            Job::DeleteSurface(deleted) => {
                self.color.delete(*deleted);
                self.planes.retain(|(id, _)| id != deleted);
            }
            Job::CreateLevel(level) => self.textures.delete_level(level.name),
            Job::DeleteLevel(level) => self.textures.delete_level(*level),
            Job::DeleteTexture(id) => self.textures.delete(*id),
            Job::Blit(blit) => self.blit(blit),
            &Job::Show { back, front, part } => self.color.set(front, part, self.color.any_in(back, part)),
            Job::WidenDepth(_) | Job::Clear(_) | Job::Draw(_) => {}
        }
    }

    /// Takes a clear that is being queued, with its record.
    pub fn clear(&mut self, ClearJob { clear, depth, rect, .. }: &ClearJob, work: &Work, skipped: bool) {
        self.has_skipped |= skipped;
        self.queue_spoils_color |= skipped && clear.color.is_some();
        let Some(depth) = depth.filter(|_| clear.depth.is_some() || clear.stencil.is_some()) else { return };
        let is_whole = *rect == depth.rect();
        let reads = matches!(work, Work::Clear(record) if record.access.reads_depth);
        self.spoils_counters |= self.depth_is_stale(depth.id) && (reads || !is_whole);
        let planes = [
            (Plane::Depth, clear.depth.is_some(), true),
            (Plane::Stencil, clear.stencil.is_some(), clear.stencil_mask == u8::MAX),
        ];
        for (plane, _, all_bits) in planes.into_iter().filter(|&(_, is_cleared, _)| is_cleared) {
            if skipped {
                self.planes.insert((depth.id, plane));
            } else if is_whole && all_bits {
                self.planes.remove(&(depth.id, plane));
            }
        }
    }

    /// Takes a draw that is being queued.
    pub fn draw(&mut self, job: &DrawJob, skipped: bool) {
        self.has_skipped |= skipped;
        if !self.has_skipped {
            return;
        }
        let (context, pixels) = (&*job.context, job.pixels());
        let uses_stencil = context.state.stencil.is_some() || pixels.is_some_and(|it| it.kind == PixelKind::Stencil);
        let depth = context.depth.filter(|_| context.state.depth.is_some() || uses_stencil).map(|depth| depth.id);
        let source = pixels.and_then(|pixels| pixels.source.as_ref());
        let is_stale = skipped
            || depth.is_some_and(|id| self.depth_is_stale(id))
            || context.textures.iter().flatten().any(|binding| self.textures.any_of(binding.id))
            || source.is_some_and(|it| self.depth_is_stale(it.surface.id) || self.color.any_in(it.surface.id, None));
        if is_stale {
            (self.spoils_counters, self.queue_spoils_color) = (true, true);
            let writes_depth = context.state.depth.is_some_and(|test| test.write);
            self.planes.extend(depth.filter(|_| writes_depth).map(|id| (id, Plane::Depth)));
            self.planes.extend(depth.filter(|_| uses_stencil).map(|id| (id, Plane::Stencil)));
        }
    }

    /// Takes the record of a batch that has been drawn to `target`. `is_last` says that the queue is now empty.
    pub fn drawn(&mut self, (target, _): Target, batch: &Batch, is_last: bool) {
        if !self.queue_spoils_color {
            self.color.overwrite(target, batch);
        } else if is_last {
            self.queue_spoils_color = false;
            self.color.set(target, None, self.follows_color);
        }
    }

    fn depth_is_stale(&self, id: SurfaceId) -> bool {
        [Plane::Depth, Plane::Stencil].into_iter().any(|plane| self.planes.contains(&(id, plane)))
    }

    fn blit(&mut self, blit: &Blit) {
        let reads_stale = match blit.from {
            BlitSource::Surface(id, rect) => self.color.any_in(id, Some(rect)),
            BlitSource::Texture(level, _) | BlitSource::Halved(level) => self.textures.any_in(level.name),
            BlitSource::Image(..) => false,
        };
        // A colour key keeps some of the destination, and any other effect is taken to do so too.
        let keeps = blit.effects != BlitEffects::default().with_mirror(blit.effects.mirror);
        match blit.to {
            BlitTarget::Surface(id, rect) => {
                self.color.set(id, Some(rect), reads_stale || keeps && self.color.any_in(id, Some(rect)));
            }
            BlitTarget::Texture(LevelInfo { name, .. }, rect) => {
                self.textures.set(name, rect, reads_stale || keeps && self.textures.any_in(name));
            }
        }
    }
}

/// Whether work is known to change nothing that depends on what was drawn.
fn is_independent_of_pixels(work: &Work) -> bool {
    use Work::*;
    matches!(work, Surface(_) | DeleteSurface(_) | Texture(_) | DeleteTexture(_))
        || matches!(work, UploadGeometry(_) | UploadPalette(_) | Transfer(_) | Resolve(_))
}
