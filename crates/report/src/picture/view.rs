//! The ways to look at a frame.

use super::scale::{self, BYTES_A_BLOCK, DEPTH_FORMS, FRAGMENTS_A_BLOCK, FRAGMENTS_A_PIXEL};
use super::{Picture, Rgb};
use fillrate_gpu::{DepthForm, HeatMaps, Map, Pictures};

/// Pixels along a side of a block.
const BLOCK_SIDE: u32 = 8;

/// A buffer or a heat map.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum View {
    /// The colour buffer.
    Color,
    /// The depth buffer.
    Depth,
    /// The stencil buffer.
    Stencil,
    /// Fragments in each pixel.
    Overdraw,
    /// Fragments rejected before shading in each block.
    Rejected,
    /// How each block of depth is stored.
    Compression,
    /// Traffic of each block.
    Bytes,
    /// The colour buffer after the filter at scan-out.
    Monitor,
}

impl View {
    /// Every view.
    pub const ALL: [Self; 8] = [
        Self::Color,
        Self::Depth,
        Self::Stencil,
        Self::Overdraw,
        Self::Rejected,
        Self::Compression,
        Self::Bytes,
        Self::Monitor,
    ];

    /// Its name on the command line and in file names.
    pub fn name(self) -> &'static str {
        self.words()[0]
    }

    /// Its name as a heading.
    pub fn title(self) -> &'static str {
        self.words()[1]
    }

    /// How to read it.
    pub fn meaning(self) -> &'static str {
        self.words()[2]
    }

    fn words(self) -> [&'static str; 3] {
        match self {
            Self::Color => ["color", "Colour", "The frame as each chip draws it."],
            Self::Depth => ["depth", "Depth", "Small depths are light. The greys go by rank, not by value."],
            Self::Stencil => ["stencil", "Stencil", "Each stencil value has a colour of its own; zero is black."],
            Self::Overdraw => ["overdraw", "Overdraw", "Fragments in each pixel, hidden and rejected ones included."],
            Self::Rejected => [
                "rejected",
                "Rejected",
                "Fragments rejected before shading in each 8x8 block, by hierarchical Z, early Z or a tiler.",
            ],
            Self::Compression => ["compression", "Compression", "How each 8x8 block of depth was left in memory."],
            Self::Bytes => ["bytes", "Bytes", "Bytes of colour, depth and texture traffic for each 8x8 block."],
            Self::Monitor => {
                ["monitor", "Monitor", "16-bit colour after the filter at scan-out, on the chips that have one."]
            }
        }
    }

    /// Whether it is made from [`HeatMaps`], and not from the buffers.
    pub fn is_heat_map(self) -> bool {
        !matches!(self, Self::Color | Self::Depth | Self::Stencil | Self::Monitor)
    }

    /// The view of a frame at the size of its window, unless it lacks that buffer or the maps.
    pub fn draw(self, pictures: &Pictures, heat: Option<&HeatMaps>) -> Option<Picture> {
        let Pictures { width, height, .. } = *pictures;
        let buffer = |pixels: Vec<Rgb>| (!pixels.is_empty()).then_some(Picture { width, height, pixels });
        let form_color =
            |form: DepthForm| DEPTH_FORMS.iter().find(|entry| entry.0 == form).map_or([0; 3], |entry| entry.2);
        let size = (width, height, heat.map_or([1; 2], |heat| heat.samples));
        match self {
            Self::Color => Some(Picture::color(pictures)),
            Self::Monitor => {
                buffer(pictures.on_monitor()?.iter().map(|&[red, green, blue, _]| [red, green, blue]).collect())
            }
            Self::Depth => buffer(pictures.depth.iter().copied().map(scale::depth_greys(&pictures.depth)).collect()),
            Self::Stencil => buffer(pictures.stencil.iter().copied().map(scale::stencil_color).collect()),
            Self::Overdraw => Some(paint(&heat?.overdraw, 1, size, |count| FRAGMENTS_A_PIXEL.color(count.into()))),
            Self::Rejected => Some(paint(&heat?.rejected, BLOCK_SIDE, size, |count| FRAGMENTS_A_BLOCK.color(count))),
            Self::Compression => Some(paint(&heat?.compression, BLOCK_SIDE, size, form_color)),
            Self::Bytes => Some(paint(&heat?.bytes, BLOCK_SIDE, size, |bytes| BYTES_A_BLOCK.color(bytes))),
        }
    }

    /// What its colours stand for.
    pub fn legend(self) -> Vec<(String, Rgb)> {
        match self {
            Self::Color | Self::Depth | Self::Monitor => Vec::new(),
            Self::Stencil => (0..6).map(|value| (value.to_string(), scale::stencil_color(value))).collect(),
            Self::Overdraw => FRAGMENTS_A_PIXEL.legend(),
            Self::Rejected => FRAGMENTS_A_BLOCK.legend(),
            Self::Compression => DEPTH_FORMS.iter().map(|&(_, label, color)| (label.to_owned(), color)).collect(),
            Self::Bytes => BYTES_A_BLOCK.legend(),
        }
    }
}

/// A map whose cells are `side` samples wide, as far as it lies in a window of this size. A pixel shows its first sample.
fn paint<T: Copy + Default>(
    map: &Map<T>,
    side: u32,
    (width, height, [across, down]): (u32, u32, [u32; 2]),
    color: impl Fn(T) -> Rgb,
) -> Picture {
    let blank = color(T::default());
    let mut pixels = Vec::with_capacity(width as usize * height as usize);
    let columns: Vec<_> = (0..width).map(|x| (x * across / side) as usize).collect();
    let rows: Vec<_> = (0..height).map(|y| (y * down / side) as usize).collect();
    for alike in rows.chunk_by(usize::eq) {
        let cells = map.cells.chunks(map.width.max(1) as usize).nth(alike[0]).unwrap_or_default();
        let colors: Vec<_> = cells.iter().map(|&cell| color(cell)).collect();
        let row: Vec<_> = columns.iter().map(|&column| colors.get(column).copied().unwrap_or(blank)).collect();
        alike.iter().for_each(|_| pixels.extend_from_slice(&row));
    }
    Picture { width, height, pixels }
}
