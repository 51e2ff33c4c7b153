//! What a drawable's buffers hold, worked out from all that a recording says of its configuration.
//!
//! A program requests least sizes, and the window system grants a configuration (GLX's visual, WGL's pixel format)
//! that may have more. What was granted is recorded only if the program asked afterwards.

use fillrate_stream::SurfaceFormat;
use rustc_hash::FxHashMap;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Attribute {
    /// Of a whole pixel.
    ColorBits,
    /// Of red, green or blue.
    ChannelBits,
    AlphaBits,
    DepthBits,
    StencilBits,
    DoubleBuffer,
    /// Zero without multisampling.
    SampleBuffers,
    Samples,
    ColorIndex,
    /// A swap copies the back buffer, and does not exchange the two.
    SwapCopy,
}

const ATTRIBUTES: usize = Attribute::SwapCopy as usize + 1;

/// How a configuration was matched to a request, which tells what it has beyond the request.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Match {
    /// There was no request, or the program passed over the best match.
    #[default]
    Unknown,
    /// By GLX or EGL, which prefer deep colour, and no buffer that was not requested.
    Sorted,
    /// By WGL, which leaves the choice to the driver.
    Closest,
}

bitflags::bitflags! {
    /// The parts of a [`Visual`] that the recording leaves open.
    #[derive(Clone, Copy, Default, PartialEq, Eq)]
    pub struct Assumed: u8 {
        const COLOR_BITS = 1 << 0;
        const DEPTH_BITS = 1 << 1;
        const NO_ALPHA = 1 << 2;
        const NO_DEPTH = 1 << 3;
        const NO_STENCIL = 1 << 4;
    }
}

/// The buffers that a drawable is replayed with.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Visual {
    pub color_format: SurfaceFormat,
    /// Zero if there is no depth buffer.
    pub depth_bits: u32,
    pub has_stencil: bool,
    pub double_buffered: bool,
    /// In a pixel: 1 without multisampling.
    pub samples: u8,
    pub color_index: bool,
    pub swap_copies: bool,
    pub assumed: Assumed,
}

impl Default for Visual {
    fn default() -> Self {
        Config::default().visual()
    }
}

impl Visual {
    /// The format of the surface that holds depth and stencil, if there is either.
    pub fn depth_format(&self) -> Option<SurfaceFormat> {
        match (self.depth_bits, self.has_stencil) {
            (0, false) => None,
            (..=16, false) => Some(SurfaceFormat::Depth16),
            _ => Some(SurfaceFormat::Depth24Stencil8),
        }
    }

    /// The sizes that were assumed, in words.
    pub fn assumed_sizes(&self) -> Option<String> {
        let color_bits = if self.color_format == SurfaceFormat::Rgb565 { 16 } else { 32 };
        let sizes = [(Assumed::COLOR_BITS, color_bits, "colour"), (Assumed::DEPTH_BITS, self.depth_bits, "depth")];
        let assumed = sizes.into_iter().filter(|&(part, ..)| self.assumed.contains(part));
        assumed.map(|(_, bits, buffer)| format!("{bits}-bit {buffer}")).reduce(|all, next| format!("{all} and {next}"))
    }
}

/// What a recording has said of one configuration.
#[derive(Clone, Copy, Default)]
pub struct Config {
    requested: [Option<u32>; ATTRIBUTES],
    granted: [Option<u32>; ATTRIBUTES],
    matched: Match,
}

impl Config {
    /// Notes a request that it met. Of several, the largest sizes count.
    pub fn request(&mut self, attributes: impl IntoIterator<Item = (Attribute, u32)>, matched: Match) {
        for (attribute, value) in attributes {
            self.requested[attribute as usize] = self.requested[attribute as usize].max(Some(value));
        }
        if matched != Match::Unknown {
            self.matched = matched;
        }
    }

    /// Notes values that the window system reported.
    pub fn grant(&mut self, attributes: impl IntoIterator<Item = (Attribute, u32)>) {
        attributes.into_iter().for_each(|(attribute, value)| self.granted[attribute as usize] = Some(value));
    }

    pub fn was_requested(&self) -> bool {
        self.requested.iter().any(Option::is_some)
    }

    fn least(&self, attribute: Attribute) -> u32 {
        self.requested[attribute as usize].unwrap_or(0)
    }

    fn flag(&self, attribute: Attribute) -> Option<bool> {
        self.granted[attribute as usize].or(self.requested[attribute as usize]).map(|value| value != 0)
    }

    /// Whether the recording settles that a buffer is there, or that it is not.
    fn has(&self, buffer: Attribute) -> Option<bool> {
        self.granted[buffer as usize].map(|bits| bits > 0).or((self.least(buffer) > 0).then_some(true))
    }

    /// Whether colour has more than 16 bits, if the recording settles that.
    fn is_true_color(&self) -> Option<bool> {
        let deep = [(Attribute::ChannelBits, 6), (Attribute::ColorBits, 16)];
        let granted =
            |(size, most): (Attribute, u32)| Some(self.granted[size as usize].filter(|&bits| bits > 0)? > most);
        let requested = deep.into_iter().any(|(size, most)| self.least(size) > most);
        deep.into_iter().find_map(granted).or(requested.then_some(true))
    }

    /// The samples in a pixel. Multisampling with no count is taken to have the usual four.
    fn samples(&self) -> u8 {
        let count = self.granted[Attribute::Samples as usize].or(self.requested[Attribute::Samples as usize]);
        match (self.flag(Attribute::SampleBuffers), count) {
            (Some(false), _) | (None, None | Some(0)) => 1,
            (Some(true), None | Some(0)) => 4,
            (_, Some(count)) => u8::try_from(count).unwrap_or(u8::MAX),
        }
    }

    pub fn visual(&self) -> Visual {
        use Attribute::*;
        let mut assumed = Assumed::empty();
        let mut assume = |part, applies| assumed.set(part, applies);

        let (pixel, channel) = (self.least(ColorBits), self.least(ChannelBits));
        let likely_16_bits =
            if self.matched == Match::Closest { pixel.max(channel) > 0 } else { pixel > 0 && channel == 0 };
        let true_color = self.is_true_color().unwrap_or(!likely_16_bits);
        assume(Assumed::COLOR_BITS, self.is_true_color().is_none());

        let likely_alpha = self.matched == Match::Unknown || self.matched == Match::Sorted && pixel == 32;
        let has_alpha = self.has(AlphaBits).unwrap_or(likely_alpha);
        assume(Assumed::NO_ALPHA, !has_alpha && self.has(AlphaBits).is_none());

        // Most cards of the time paired 16-bit colour with 16-bit depth, and 32-bit colour with depth and stencil.
        let adds_buffers = self.matched != Match::Sorted;
        let known_depth = self.granted[DepthBits as usize].or((self.least(DepthBits) > 16).then_some(24));
        let likely_depth = if true_color || self.has(StencilBits) == Some(true) { 24 } else { 16 };
        let depth_bits =
            known_depth.unwrap_or(if self.has(DepthBits).unwrap_or(adds_buffers) { likely_depth } else { 0 });
        assume(if depth_bits == 0 { Assumed::NO_DEPTH } else { Assumed::DEPTH_BITS }, known_depth.is_none());

        let has_stencil = self.has(StencilBits).unwrap_or(adds_buffers && depth_bits > 16);
        assume(Assumed::NO_STENCIL, !has_stencil && self.has(StencilBits).is_none());

        Visual {
            color_format: match (true_color, has_alpha) {
                (false, _) => SurfaceFormat::Rgb565,
                (true, false) => SurfaceFormat::Rgb888,
                (true, true) => SurfaceFormat::Rgba8888,
            },
            depth_bits,
            has_stencil,
            double_buffered: self.flag(DoubleBuffer).unwrap_or(true),
            samples: self.samples(),
            color_index: self.flag(ColorIndex).unwrap_or(false),
            swap_copies: self.flag(SwapCopy).unwrap_or(false),
            assumed,
        }
    }
}

/// Every configuration that a recording mentions, by handle, visual id or pixel format number.
#[derive(Default)]
pub struct Configs {
    all: FxHashMap<u64, Config>,
    /// The `GLXFBConfig` that a visual id stands for.
    aliases: FxHashMap<u64, u64>,
}

impl Configs {
    pub fn get(&mut self, handle: u64) -> &mut Config {
        self.all.entry(self.aliases.get(&handle).copied().unwrap_or(handle)).or_default()
    }

    pub fn alias(&mut self, alias: u64, handle: u64) {
        self.aliases.insert(alias, handle);
    }
}
