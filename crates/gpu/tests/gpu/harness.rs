//! Runs commands, and makes small ones.

use fillrate_chip::Chip;
use fillrate_gpu::{ColorBits, Frame, Gpu, Options, Pictures, Stats, Warning};
use fillrate_stream::*;

/// The side of the window of [`Run::window`]: larger than any cache of the presets.
pub const SIDE: u32 = 128;
pub const PIXELS: u64 = (SIDE * SIDE) as u64;

pub struct Run {
    pub frames: Vec<Frame>,
    pub warnings: Vec<Warning>,
}

pub fn options(color_bits: ColorBits) -> Options {
    let mut options = Options::default();
    (options.threads, options.pictures, options.per_draw, options.color_bits) = (1, false, true, Some(color_bits));
    options
}

impl Run {
    pub fn new(chips: &[Chip], options: &Options, commands: impl IntoIterator<Item = Command>) -> Self {
        let mut gpu = Gpu::with_variants(chips, options).unwrap();
        let mut frames: Vec<_> = commands.into_iter().filter_map(|command| gpu.submit(&command).unwrap()).collect();
        frames.extend(gpu.finish().unwrap());
        Self { frames, warnings: gpu.warnings(0) }
    }

    pub fn scene(chip: &str, scene: &str, color_bits: ColorBits) -> Self {
        Self::new(&[Chip::load(chip).unwrap()], &options(color_bits), fillrate_scenes::open(scene).unwrap())
    }

    /// Runs commands in a square window of 32 bits.
    pub fn window(chip: &str, commands: impl IntoIterator<Item = Command>) -> Self {
        let window = Command::Window(Window::default().with_width(SIDE).with_height(SIDE));
        let commands = std::iter::once(window).chain(commands);
        Self::new(&[Chip::load(chip).unwrap()], &options(ColorBits::ThirtyTwo), commands)
    }

    /// The counters of the last frame.
    pub fn last(&self) -> Stats {
        *self.frames.last().unwrap().stats()
    }

    pub fn warned(&self, words: &str) -> bool {
        self.warnings.iter().any(|warning| warning.message.contains(words))
    }
}

/// The pictures that commands leave in a window.
pub fn pictures(chip: &str, window: Window, commands: impl IntoIterator<Item = Command>) -> Pictures {
    let mut options = Options::default();
    options.threads = 1;
    let mut gpu = Gpu::new(&Chip::load(chip).unwrap(), &options).unwrap();
    for command in std::iter::once(Command::Window(window)).chain(commands) {
        gpu.submit(&command).unwrap();
    }
    gpu.pictures().unwrap()
}

pub fn clear() -> Command {
    Command::Clear(Clear::default().with_color(Some(BLACK)).with_depth(Some(1.0)).with_stencil(Some(0)))
}

pub fn present() -> Command {
    Command::Present(Present::default())
}

pub fn depth_test() -> Command {
    Command::Depth(Some(Depth::default()))
}

/// One triangle that covers the window, so that no block is visited twice, with a texture stretched once over it.
pub fn layer(depth: f32) -> Command {
    let corners = [[0.0, 0.0], [2.0, 0.0], [0.0, 2.0]];
    let vertices = Vertices::default()
        .with_position(corners.iter().map(|[s, t]| [s * SIDE as f32, t * SIDE as f32, depth, 1.0]).collect())
        .with_texcoords(vec![corners.into_iter().collect()]);
    Command::Draw(Draw::default().with_space(Space::Window).with_vertices(vertices))
}

pub fn texture(id: u32, side: u32, format: TextureFormat) -> Command {
    let image = Image::from_fn(side, side, |_, _| [255; 4]);
    Command::Texture(Texture::default().with_id(TextureId(id)).with_format(format).with_image(Some(image)))
}

/// Stages that take the nearest texel of each of these textures.
pub fn stages(textures: impl IntoIterator<Item = u32>) -> Command {
    let nearest = Sampler::default().with_magnify(Filter::Nearest).with_minify(Filter::Nearest);
    let stage = |id| Stage::default().with_texture(Some(TextureId(id))).with_sampler(nearest.clone());
    Command::Stages(textures.into_iter().map(stage).collect())
}
