//! Turns the front end's clears and draws into tasks, and a target into bands that can draw them.

use crate::band::{Band, Outputs};
use crate::blend::writable_bits;
use crate::clear::Clear;
use crate::color_buffer::ColorBuffer;
use crate::key::{Key, plan_depth};
use crate::probe::Origin;
use crate::surfaces::Surfaces;
use crate::task::{Kind, Task};
use crate::texture::store::TextureStore;
use fillrate_activity::{self as activity, Work};
use fillrate_block::BandHeight;
use fillrate_chip::{Antialiasing, Chip};
use fillrate_frontend::{ClearJob, DrawJob, SurfaceInfo};
use fillrate_stream::{PixelKind, SurfaceId};
use std::sync::{Arc, Weak};

/// The drawing half from triangles on.
#[derive(Debug)]
pub struct Rasterizer {
    /// The surfaces. They may be changed or read only when every task that was planned has been drawn.
    pub surfaces: Surfaces,
    /// The textures.
    pub textures: TextureStore,
    chip: Chip,
    band_height: BandHeight,
    outputs: Outputs,
    /// The key of the last draw, while a task still has it.
    last_key: Weak<Key>,
}

impl Rasterizer {
    /// A rasterizer with no surfaces and no textures. Its bands are taller than asked if hierarchical Z needs that.
    pub fn new(chip: &Chip, outputs: Outputs, bands: BandHeight) -> Self {
        let hier_z = &chip.hyperz.hier_z;
        let band_height =
            if hier_z.enabled && hier_z.largest_region() > bands.rows() { BandHeight::Tall } else { bands };
        let (surfaces, textures) =
            (Surfaces { pictures: outputs.pictures, ..Surfaces::default() }, TextureStore::default());
        Self { surfaces, textures, chip: chip.clone(), band_height, outputs, last_key: Weak::new() }
    }

    /// The height of its bands.
    pub fn band_height(&self) -> BandHeight {
        self.band_height
    }

    /// Settles how the next clear is carried out. Its record has no primitives yet.
    pub fn plan_clear(&mut self, job: &ClearJob, origin: Origin) -> (Task, Work) {
        let clear = Clear::new(job, self.surfaces.depth(job.depth));
        let work = Work::Clear(activity::Clear { access: clear.access, primitives: 0..0 });
        (self.task(Kind::Clear(clear), job.depth, origin), work)
    }

    /// Settles how the next draw uses the units. Its record has no primitives yet.
    pub fn plan_draw(&mut self, mut job: DrawJob, origin: Origin) -> (Task, Work) {
        let (pixels, depth) = (job.pixels().map(|pixels| pixels.kind), job.context.depth);
        let key = match self.last_key.upgrade() {
            Some(key) if pixels.is_none() && Arc::ptr_eq(&key.context, &job.context) => key,
            _ => {
                let key =
                    Arc::new(Key::new(&job.context, pixels, self.surfaces.depth(depth), &self.textures, &self.chip));
                self.last_key = if pixels.is_none() { Arc::downgrade(&key) } else { Weak::new() };
                key
            }
        };
        let Outputs { pictures, probe } = self.outputs;
        job.needs_color = key.alpha_test.is_some() || pictures && key.output.is_some() || probe.is_some();
        let samples = job.context.color.samples;
        let work = Work::Draw(Box::new(activity::Draw {
            access: key.access(),
            multisample: (samples.method == Antialiasing::Multisample).then_some(samples.grid),
            vertices: job.vertices(),
            driver: job.driver,
            triangles: job.triangles(),
            textures: key.units.iter().map(|unit| activity::TextureId(unit.binding.id.0)).collect(),
            host_bytes: job.host_bytes(),
            early_z: key.early_z,
            alpha_test: key.alpha_test.is_some(),
            box_test: job.box_test,
            hier_z: key.depth.map(|plan| plan.hier_z_use).unwrap_or_default(),
            ..Default::default()
        }));
        (self.task(Kind::Draw(key, job), depth, origin), work)
    }

    /// Settles only what a draw that is left out leaves behind: its use of the depth buffer, and of video memory.
    pub fn skip_draw(&mut self, job: &DrawJob) -> Work {
        let (context, pixels) = (&job.context, job.pixels().map(|pixels| pixels.kind));
        let depth = plan_depth(&context.state, pixels, self.surfaces.depth(context.depth)).and(context.depth);
        let shades = pixels != Some(PixelKind::Stencil);
        let paints = shades && writable_bits(context.state.output.mask, context.color.format) != 0;
        let textures = context.textures.iter().flatten().filter(|_| shades);
        Work::Skipped(activity::Skipped {
            surfaces: [paints.then_some(context.color), depth].map(|surface| Some(surface?.buffer().surface)),
            textures: textures.map(|binding| activity::TextureId(binding.id.0)).collect(),
        })
    }

    fn task(&mut self, kind: Kind, depth: Option<SurfaceInfo>, origin: Origin) -> Task {
        Task { kind, origin, clear_word: self.surfaces.depth(depth).map_or(0, |buffer| buffer.clear_word()) }
    }

    /// Completes the records, once all the bands of a target with this depth surface are drawn.
    pub fn join_bands(&mut self, depth: Option<SurfaceId>, records: &mut [activity::Band]) {
        if let Some(buffer) = depth.and_then(|id| self.surfaces.depths.get_mut(&id)) {
            buffer.join_bands(records);
        }
    }

    /// The bands of a target, top first. Each adds the blocks that it draws to its own element of `records`.
    pub fn bands<'a>(
        &'a mut self,
        color: SurfaceId,
        depth: Option<SurfaceId>,
        records: &'a mut Vec<activity::Band>,
    ) -> Vec<Band<'a>> {
        let Some(ColorBuffer { grid, blocks, samples, .. }) = self.surfaces.colors.get_mut(&color) else {
            return Vec::new();
        };
        let height = self.band_height;
        let mut depth_bands =
            depth.and_then(|id| self.surfaces.depths.get_mut(&id)).into_iter().flat_map(|depth| depth.bands(height));
        let mut color_bands = blocks.chunks_mut(grid.band_blocks(height));
        records.resize_with(grid.blocks().div_ceil(grid.band_blocks(height)), Default::default);
        let band = |(index, record)| Band {
            index,
            outputs: Outputs { probe: self.outputs.probe.map(|pixel| samples.first_cell(pixel)), ..self.outputs },
            height,
            columns: grid.columns(),
            color_blocks: color_bands.next().unwrap_or_default(),
            depth: depth_bands.next(),
            record,
            probed: Vec::new(),
            origin: Origin::default(),
            clear_word: 0,
        };
        (0..).zip(records).map(band).collect()
    }
}
