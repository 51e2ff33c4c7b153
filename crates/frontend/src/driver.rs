//! Takes commands one at a time, and keeps what they leave behind.

use crate::context::Context;
use crate::job::Job;
use crate::limits::{Budget, Error, check_count, check_size};
use crate::query_state::Queries;
use crate::resource::{ColorBits, LevelInfo, Overrides, SurfaceInfo};
use crate::state_changes::SentState;
use crate::surfaces::Surfaces;
use crate::textures::Textures;
use fillrate_activity::units::Bytes;
use fillrate_activity::{self as activity, Work};
use fillrate_chip::Chip;
use fillrate_stream::{Command, State, TextureLevel, Warning, WarningKind, Warnings, limits};
use std::sync::Arc;

/// The driver and command processor of one chip.
#[derive(Debug)]
pub struct Frontend {
    pub(crate) chip: Chip,
    pub(crate) state: State,
    /// The context of the last draw, until anything changes that it depends on.
    pub(crate) context: Option<Arc<Context>>,
    pub(crate) sent_state: SentState,
    pub(crate) surfaces: Surfaces,
    pub(crate) textures: Textures,
    /// The depth that the run gives every texture that has colour.
    pub(crate) texture_bits: Option<ColorBits>,
    pub(crate) queries: Queries,
    pub(crate) budget: Budget,
    pub(crate) warnings: Warnings,
    /// What the current command has made so far.
    pub(crate) jobs: Vec<Job>,
    /// What the last command showed, if it was a present.
    shown: Option<SurfaceInfo>,
}

impl Frontend {
    /// A front end with the default state and no resources, which may take so many bytes of host memory.
    pub fn new(chip: &Chip, overrides: Overrides, memory_limit: u64) -> Result<Self, Error> {
        if let Some((width, height)) = overrides.size {
            check_size("window", width, height)?;
        }
        let size = overrides.size.map(|(width, height)| (width.max(1), height.max(1)));
        Ok(Self {
            chip: chip.clone(),
            state: State::default(),
            context: None,
            sent_state: SentState::default(),
            surfaces: Surfaces::new(chip, &Overrides { size, ..overrides }),
            textures: Textures::default(),
            // No driver widened a 16-bit texture for a 32-bit screen, so only the lesser depth carries over.
            texture_bits: overrides.texture_bits.or(overrides.color_bits.filter(|&bits| bits == ColorBits::Sixteen)),
            queries: Queries::default(),
            budget: Budget::new(memory_limit),
            warnings: Warnings::default(),
            jobs: Vec::new(),
            shown: None,
        })
    }

    /// Takes the next command, and gives the jobs that carry it out. Those that come before an error still count.
    pub fn accept(&mut self, command: &Command) -> impl Iterator<Item = Result<Job, Error>> + '_ {
        let error = self.carry_out(command).err();
        self.jobs.drain(..).map(Ok).chain(error.map(Err))
    }

    fn carry_out(&mut self, command: &Command) -> Result<(), Error> {
        self.shown = None;
        if self.follow_groups(command)? {
            return Ok(());
        }
        if !matches!(command, Command::Call(_) | Command::Notice(_) | Command::Draw(_) | Command::Pixels(_)) {
            self.context = None;
        }
        match command {
            Command::Call(call) => self.warnings.call = Some(*call),
            Command::DrawNumber(_) => {}
            Command::Notice(notice) => self.warnings.add(notice.kind(), &notice.message),
            Command::Window(window) => self.surfaces.create_window(window, &mut self.budget, &mut self.jobs)?,
            Command::Surface(surface) => self.surfaces.create(surface, &mut self.budget, &mut self.jobs)?,
            Command::DeleteSurface(id) => self.surfaces.delete(*id, &mut self.budget, &mut self.jobs),
            Command::Texture(texture) => self.define_texture(texture)?,
            Command::Upload(upload) => self.upload(upload),
            Command::Mipmaps(mipmaps) => self.make_mipmaps(mipmaps)?,
            Command::DeleteTexture(id) => {
                self.textures.delete(*id, &mut self.budget);
                self.jobs
                    .extend([Job::DeleteTexture(*id), Job::Record(Work::DeleteTexture(activity::TextureId(id.0)))]);
            }
            Command::UploadGeometry(bytes) => {
                let count = usize::try_from(*bytes).unwrap_or(usize::MAX);
                check_count("bytes of geometry", count, limits::MAX_GEOMETRY_BYTES)?;
                self.jobs.push(Job::Record(Work::UploadGeometry(Bytes(*bytes))));
            }
            Command::Clear(clear) => self.clear(clear)?,
            Command::Draw(draw) => self.draw(draw)?,
            Command::Pixels(pixels) => self.draw_pixels(pixels)?,
            Command::Copy(copy) => self.copy(copy),
            Command::Blit(blit) => self.blit(blit),
            Command::ReadBack(read) => self.read_back(read),
            Command::Present(present) => self.shown = self.present(present),
            Command::BeginQuery(query) => self.begin_query(*query)?,
            Command::EndQuery(query) => self.end_query(*query),
            Command::TestBox(test) => self.test_box(test)?,
            Command::ReadQuery(query) => self.read_query(*query),
            state => {
                check_state(state)?;
                self.state.apply(state);
            }
        }
        Ok(())
    }

    /// The surfaces that are being drawn to, if the colour one exists.
    pub(crate) fn target(&self) -> Option<(SurfaceInfo, Option<SurfaceInfo>)> {
        let target = &self.state.target;
        Some((self.surfaces.color(target.color)?, target.depth.and_then(|id| self.surfaces.depth(id))))
    }

    /// Straight after a present, the colour surface that was shown; otherwise the target's. With it, the target's depth.
    pub fn visible(&self) -> Option<(SurfaceInfo, Option<SurfaceInfo>)> {
        let target = self.target();
        Some((self.shown.or(target.map(|(color, _)| color))?, target.and_then(|(_, depth)| depth)))
    }

    /// A texture level as the chip has it.
    pub fn level(&self, name: TextureLevel) -> Option<&LevelInfo> {
        self.textures.get(name)
    }

    /// Starts the next frame, and says whether the one that ended is unsound.
    pub fn end_frame(&mut self) -> bool {
        (self.context, self.sent_state) = (None, SentState::default());
        for message in self.visible().iter().flat_map(|(color, _)| color.shortfalls()) {
            self.warnings.add(WarningKind::MissingFeature, message);
        }
        self.warnings.end_frame()
    }

    /// The recorded call that commands now come from.
    pub fn call(&self) -> Option<u64> {
        self.warnings.call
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
