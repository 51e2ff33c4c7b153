//! Takes commands one at a time, and keeps what they leave behind.

use crate::limits::{self, Budget, Error, check_count, check_size};
use crate::surfaces::Surfaces;
use crate::textures::Textures;
use crate::{ClearJob, ColorBits, Context, DrawJob, SurfaceInfo};
use fillrate_activity::{Buffer, Place, Transfer, Work};
use fillrate_chip::Chip;
use fillrate_stream::WarningKind;
use fillrate_stream::Warnings;
use fillrate_stream::{Command, Present, Rect, State, SurfaceId, Warning};
use std::sync::Arc;

/// What the front end hands its work to. Clears and draws may be queued, but must take effect in order.
pub trait Backend {
    /// Notes work that makes no pixels, for the cost half.
    fn record(&mut self, work: Work);
    /// Makes a surface.
    fn create_surface(&mut self, surface: &SurfaceInfo);
    /// Gives a 16-bit depth surface 24 bits and stencil, keeping its depths.
    fn widen_depth(&mut self, surface: &SurfaceInfo);
    /// Frees a surface.
    fn delete_surface(&mut self, id: SurfaceId);
    /// Clears.
    fn clear(&mut self, job: ClearJob);
    /// Draws.
    fn draw(&mut self, job: DrawJob);
    /// Carries out all that is queued.
    fn finish(&mut self);
    /// The rows of a rectangle inside a surface: RGBA with red lowest, or depth with stencil in the top byte.
    fn read(&mut self, id: SurfaceId, rect: Rect) -> Vec<u32>;
    /// Replaces a rectangle inside a colour surface.
    fn write(&mut self, id: SurfaceId, rect: Rect, pixels: &[u32]);
    /// Gives a colour surface the pixels of another of its size and format.
    fn duplicate(&mut self, _from: SurfaceId, _to: SurfaceId) {}
    /// Puts back a rectangle of a surface that was just made afresh.
    fn restore(&mut self, _id: SurfaceId, _rect: Rect, _words: &[u32]) {}
}

/// What a run overrides in a log, and what it allows it.
#[derive(Clone, Copy, Debug)]
pub struct Settings {
    /// The size of every window.
    pub size: Option<(u32, u32)>,
    /// The colour depth.
    pub color_bits: Option<ColorBits>,
    /// The depth of textures that have colour.
    pub texture_bits: Option<ColorBits>,
    /// Bytes of host memory for surfaces and textures.
    pub memory_limit: u64,
}

/// The driver and command processor of one chip.
#[derive(Debug)]
pub struct Frontend {
    pub(crate) chip: Chip,
    pub(crate) state: State,
    /// The context of the last draw, until anything changes that it depends on.
    pub(crate) context: Option<Arc<Context>>,
    pub(crate) surfaces: Surfaces,
    pub(crate) textures: Textures,
    pub(crate) texture_bits: Option<ColorBits>,
    pub(crate) budget: Budget,
    pub(crate) warnings: Warnings,
}

impl Frontend {
    /// A front end with the default state and no resources.
    pub fn new(chip: &Chip, settings: &Settings) -> Result<Self, Error> {
        if let Some((width, height)) = settings.size {
            check_size("window", width, height)?;
        }
        let settings =
            Settings { size: settings.size.map(|(width, height)| (width.max(1), height.max(1))), ..*settings };
        Ok(Self {
            chip: chip.clone(),
            state: State::default(),
            context: None,
            surfaces: Surfaces::new(chip, &settings),
            textures: Textures::default(),
            texture_bits: settings.texture_bits.or(settings.color_bits.filter(|&bits| bits == ColorBits::Sixteen)),
            budget: Budget::new(settings.memory_limit),
            warnings: Warnings::default(),
        })
    }

    /// Carries out a command. A present goes to [`present`](Self::present) instead.
    pub fn accept(&mut self, command: &Command, backend: &mut impl Backend) -> Result<(), Error> {
        if !matches!(command, Command::Call(_) | Command::Notice(_) | Command::Draw(_) | Command::Pixels(_)) {
            self.context = None;
        }
        match command {
            Command::Call(call) => self.warnings.call = Some(*call),
            Command::Notice(notice) => self.warnings.add(notice.kind(), &notice.message),
            Command::Window(window) => self.surfaces.create_window(window, &mut self.budget, backend)?,
            Command::Surface(surface) => self.surfaces.create(surface, &mut self.budget, backend)?,
            Command::DeleteSurface(id) => self.surfaces.delete(*id, &mut self.budget, backend),
            Command::Texture(texture) => self.define_texture(texture, backend)?,
            Command::Upload(upload) => self.upload(upload, backend),
            Command::Mipmaps(mipmaps) => self.make_mipmaps(mipmaps, backend)?,
            Command::DeleteTexture(id) => {
                self.textures.delete(*id, &mut self.budget);
                self.budget.reclaim(backend);
                backend.record(Work::DeleteTexture(id.0));
            }
            Command::UploadGeometry(bytes) => {
                check_count("bytes of geometry", usize::try_from(*bytes).unwrap_or(usize::MAX), 1 << 30)?;
                backend.record(Work::UploadGeometry(*bytes));
            }
            Command::Clear(clear) => self.clear(clear, backend)?,
            Command::Draw(draw) => self.draw(draw, backend)?,
            Command::Pixels(pixels) => self.draw_pixels(pixels, backend)?,
            Command::Copy(copy) => self.copy(copy, backend),
            Command::ReadBack(read) => self.read_back(read, backend),
            state => {
                check_state(state)?;
                self.state.apply(state);
            }
        }
        Ok(())
    }

    /// The surfaces that are being drawn to, if the colour one exists.
    pub fn target(&self) -> Option<(SurfaceInfo, Option<SurfaceInfo>)> {
        let target = &self.state.target;
        Some((self.surfaces.color(target.color)?, target.depth.and_then(|id| self.surfaces.depth(id))))
    }

    /// Carries out a present, and gives the colour surface that it shows.
    pub fn present(&mut self, present: &Present, backend: &mut impl Backend) -> Option<SurfaceInfo> {
        let named = present.surface.and_then(|id| self.surfaces.color(id));
        if named.is_none() && present.surface.is_some() {
            let message = "presents name a colour surface that is not defined, and showed the target instead";
            self.warnings.add(WarningKind::Approximate, message);
        }
        let back = named.or(self.surfaces.color(self.state.target.color))?;
        let front = back.front.and_then(|id| self.surfaces.color(id));
        let copied = present.copy.map(|rect| back.rescale(rect).intersection(back.rect()));
        if let Some(rect) = copied.filter(|rect| !rect.is_empty()) {
            let place = |front| Place::Surface(Buffer { front, ..back.buffer() }, [rect.x as u32, rect.y as u32]);
            let (from, to) = (place(false), place(true));
            backend.record(Work::Transfer(Transfer { from, to, width: rect.width, height: rect.height }));
        }
        match (front, copied.filter(|&rect| rect != back.rect())) {
            (Some(front), Some(part)) => {
                let pixels = backend.read(back.id, part);
                backend.restore(front.id, part, &pixels);
                return Some(front);
            }
            (Some(front), None) => backend.duplicate(back.id, front.id),
            (None, _) => {}
        }
        Some(back)
    }

    /// The recorded call that commands now come from.
    pub fn call(&self) -> Option<u64> {
        self.warnings.call
    }

    /// Starts the next frame, and says whether the one that ended lacks work that the program asked for.
    pub fn end_frame(&mut self) -> bool {
        self.warnings.end_frame()
    }

    /// All warnings so far, oldest first.
    pub fn warnings(&self) -> &[Warning] {
        self.warnings.list()
    }
}

fn check_state(command: &Command) -> Result<(), Error> {
    match command {
        Command::Stages(stages) => check_count("texture stages", stages.len(), limits::MAX_STAGES),
        Command::ClipPlanes(planes) => check_count("clip planes", planes.len(), limits::MAX_CLIP_PLANES),
        Command::Lighting(Some(lighting)) => check_count("lights", lighting.lights.len(), limits::MAX_LIGHTS),
        Command::BlendMatrices(all) => check_count("blend matrices", all.len(), limits::MAX_BLEND_MATRICES),
        _ => Ok(()),
    }
}
