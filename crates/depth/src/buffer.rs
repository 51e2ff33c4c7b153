//! A depth and stencil surface with its on-chip state.

use crate::hyperz::compress::{self, Format, Mode};
use crate::hyperz::fast_clear::Register;
use crate::hyperz::hier_z::{self, Direction, Test};
use crate::hyperz::pyramid::{Outcome, Pyramid, References};
use crate::hyperz::tile_codec;
use crate::z::{self, Plane};
use crate::{DEPTH_BITS, STENCIL_SHIFT, stencil};
use fearless_simd::Simd;
use fillrate_activity::{self as activity, Block, PixelMask, Storage};
use fillrate_block::{BandHeight, Grid, Words};
use fillrate_chip::{Codec, HyperZ};
use fillrate_stream::{Clear, Compare, Depth, Rect, Stencil, StencilFace};

/// What it takes to load a block, and to update its on-chip state when it is stored.
#[derive(Clone, Copy, Debug)]
struct Encoding {
    format: Format,
    /// What a block that a fast clear marked holds.
    clear_word: u32,
    /// See [`Direction::flip`].
    flip: u32,
    codec: Option<Codec>,
}

/// How one draw uses the three units.
#[derive(Clone, Copy, Debug)]
pub struct DrawPlan {
    /// The depth comparison.
    pub compare: Compare,
    /// Fragments that pass store their depth.
    pub write: bool,
    /// The stencil test of front and of back faces.
    pub stencil: Option<[StencilFace; 2]>,
    /// The test of hierarchical Z, if the draw may use it.
    pub hier_z: Option<Test>,
    /// The same, for the record.
    pub hier_z_use: activity::HierZ,
    encoding: Encoding,
}

impl DrawPlan {
    /// The largest depth.
    pub fn max(&self) -> u32 {
        self.encoding.format.max()
    }

    /// Whether the draw can change the buffer.
    pub fn writes(&self) -> bool {
        self.write || self.stencil.iter().flatten().any(stencil::writes)
    }

    /// Whether the draw needs what is stored.
    pub fn reads(&self) -> bool {
        self.compare != Compare::Always || self.stencil.is_some()
    }
}

/// How one clear is carried out.
#[derive(Clone, Copy, Debug)]
pub struct ClearPlan {
    word: u32,
    /// The bits of each word that it replaces.
    bits: u32,
    /// Blocks that it covers whole are only marked.
    fast: bool,
    encoding: Encoding,
}

impl ClearPlan {
    /// Whether part of each word must be read, to be kept. Whole bytes are kept by the memory's byte enables, unless
    /// the block is compressed.
    pub fn reads(&self) -> bool {
        let word = if self.encoding.format == Format::Depth16 { DEPTH_BITS } else { u32::MAX };
        let splits_a_byte = !matches!(self.bits >> STENCIL_SHIFT, 0 | 0xff);
        !self.fast && (splits_a_byte || (self.encoding.codec.is_some() && self.bits != word))
    }
}

/// A depth and stencil surface. It starts at the farthest depth, with stencil at zero.
#[derive(Debug)]
pub struct DepthBuffer {
    grid: Grid,
    format: Format,
    hyperz: HyperZ,
    blocks: Vec<Words>,
    storage: Vec<Storage>,
    pyramid: Pyramid,
    register: Register,
    /// The direction for which references are kept. A whole clear suits both, and leaves it to the next draw.
    direction: Option<Direction>,
    /// The depth of the last whole clear.
    cleared_to: u32,
}

impl DepthBuffer {
    /// A surface on a chip with these HyperZ units.
    pub fn new(grid: Grid, format: Format, hyperz: &HyperZ) -> Self {
        let (count, max) = (grid.blocks(), format.max());
        Self {
            grid,
            format,
            hyperz: HyperZ::clone(hyperz),
            blocks: vec![Words([max; 64]); count],
            storage: vec![Storage::Full; count],
            pyramid: Pyramid::new(grid, &hyperz.hier_z, max),
            register: Register::new(max),
            direction: None,
            cleared_to: max,
        }
    }

    /// Its size.
    pub fn grid(&self) -> Grid {
        self.grid
    }

    /// Goes from 16 bits to 24 with stencil.
    pub fn widen(&mut self) {
        let wide = |depth: u32| depth << 8 | depth >> 8;
        self.blocks.iter_mut().flat_map(|block| &mut block.0).chain(self.pyramid.depths()).for_each(|z| *z = wide(*z));
        self.storage
            .iter_mut()
            .filter(|storage| **storage != Storage::Cleared)
            .for_each(|storage| *storage = Storage::Full);
        (self.register, self.cleared_to) = (Register::new(wide(self.register.word)), wide(self.cleared_to));
        self.format = Format::Depth24Stencil8;
    }

    /// Puts words into a rectangle of a surface that has not been drawn to.
    pub fn restore(&mut self, rect: Rect, words: impl Iterator<Item = u32>) {
        self.grid.store(rect, words, &mut self.blocks);
        // The references still say "as far as can be", which is safe in this direction alone.
        self.direction = Some(Direction::Lesser);
        self.register.stencil_was_drawn();
    }

    /// Hands over the words of a rectangle inside the surface, some rows at a time.
    pub fn scan(&self, rect: Rect, take: impl FnMut(&mut [u32])) {
        let cleared = Words([self.register.word; 64]);
        let block = |index| if self.storage[index] == Storage::Cleared { &cleared } else { &self.blocks[index] };
        self.grid.scan(rect, block, take);
    }

    fn direction(&mut self, wanted: Option<Direction>) -> Direction {
        *self.direction.get_or_insert(wanted.unwrap_or(Direction::after_clear_to(self.cleared_to, self.format.max())))
    }

    fn encoding(&self, direction: Direction) -> Encoding {
        let flip = direction.flip(self.format.max());
        Encoding {
            format: self.format,
            clear_word: self.register.word,
            flip,
            codec: self.hyperz.compression.enabled.then_some(self.hyperz.compression.codec),
        }
    }

    /// What the blocks that a fast clear has marked hold, once all that is planned has been carried out.
    pub fn clear_word(&self) -> u32 {
        self.register.word
    }

    /// Decides how the next draw uses the units. `from_pixels` says that a pixel rectangle supplies its depth.
    pub fn plan_draw(&mut self, depth: Option<Depth>, stencil: Option<Stencil>, from_pixels: bool) -> DrawPlan {
        let (compare, write) = depth.map_or((Compare::Always, false), |depth| (depth.compare, depth.write));
        let stencil = stencil.map(|stencil| [stencil.front, stencil.back.unwrap_or(stencil.front)]);
        let faces = stencil.as_ref().map_or(&[][..], |faces| faces);
        if faces.iter().any(stencil::writes) {
            self.register.stencil_was_drawn();
        }
        let direction = self.direction(Direction::of(compare));
        let encoding = self.encoding(direction);
        let hier_z_use = match hier_z::bypass(compare, direction, faces, from_pixels) {
            _ if !self.hyperz.hier_z.enabled || depth.is_none() => activity::HierZ::Absent,
            Some(reason) => activity::HierZ::Bypassed(reason),
            None => activity::HierZ::Active,
        };
        let planar = depth.is_some_and(|depth| depth.w_range.is_none());
        let hier_z = (hier_z_use == activity::HierZ::Active)
            .then(|| Test::new(&self.hyperz.hier_z, compare, encoding.flip, self.format.max(), planar));
        DrawPlan { compare, write, stencil, hier_z, hier_z_use, encoding }
    }

    /// Decides how the next clear, of a rectangle inside the surface, is carried out.
    pub fn plan_clear(&mut self, clear: &Clear, rect: Rect) -> ClearPlan {
        let whole = rect == Rect::sized(self.grid.width, self.grid.height);
        let depth = clear.depth.map(|depth| z::quantize(depth, self.format.max()));
        let stencil = clear.stencil.map(|value| (value, clear.stencil_mask));
        let direction = match depth.filter(|_| whole) {
            Some(depth) => {
                (self.direction, self.cleared_to) = (None, depth);
                Direction::Lesser
            }
            None if depth.is_none() => self.direction.unwrap_or(Direction::Lesser),
            None => self.direction(None),
        };
        let encoding = self.encoding(direction);
        let (value, mask) = stencil.unwrap_or((0, 0));
        ClearPlan {
            word: depth.unwrap_or(0) | u32::from(value) << STENCIL_SHIFT,
            bits: depth.map_or(0, |_| DEPTH_BITS) | u32::from(mask) << STENCIL_SHIFT,
            fast: self.register.clear(depth, stencil, whole) && self.hyperz.fast_clear.enabled,
            encoding,
        }
    }

    /// The surface's bands, top first.
    pub fn bands(&mut self, height: BandHeight) -> impl Iterator<Item = DepthBand<'_>> {
        let (size, columns) = (self.grid.band_blocks(height), self.grid.columns());
        let bands = self.blocks.chunks_mut(size).zip(self.storage.chunks_mut(size)).zip(self.pyramid.bands(height));
        bands.map(move |((blocks, storage), references)| DepthBand { blocks, storage, references, columns, height })
    }

    /// Completes the records of what the bands have just drawn, with the levels of the pyramid that span several.
    pub fn join_bands(&mut self, records: &mut [activity::Band]) {
        self.pyramid.join_bands(records);
    }
}

/// One band of a surface. Blocks are named by their column and row in the whole surface.
#[derive(Debug)]
pub struct DepthBand<'a> {
    blocks: &'a mut [Words],
    storage: &'a mut [Storage],
    references: References<'a>,
    columns: usize,
    height: BandHeight,
}

impl DepthBand<'_> {
    #[inline(always)]
    fn index(&self, block: &Block) -> usize {
        self.height.within(block.y) * self.columns + usize::from(block.x)
    }

    /// Asks hierarchical Z about a triangle in a block.
    #[inline(always)]
    pub fn test_hier_z(&mut self, test: &Test, plane: &Plane, block: &Block) -> Outcome {
        self.references.test(test, plane, block, self.index(block))
    }

    /// A block's words, for a draw. It notes in the record how they were stored.
    #[inline(always)]
    pub fn open(&mut self, plan: &DrawPlan, block: &mut Block) -> &mut Words {
        self.load(&plan.encoding, block)
    }

    /// The words of a block that is open.
    #[inline(always)]
    pub fn words(&mut self, block: &Block) -> &mut Words {
        &mut self.blocks[self.index(block)]
    }

    /// Brings the on-chip state up to date after a draw has written to a block.
    #[inline(always)]
    pub fn close<S: Simd>(&mut self, simd: S, plan: &DrawPlan, block: &mut Block) {
        self.store(simd, &plan.encoding, block);
    }

    /// Clears the pixels that `block` covers.
    #[inline(always)]
    pub fn clear<S: Simd>(&mut self, simd: S, plan: &ClearPlan, block: &mut Block) {
        let index = self.index(block);
        if plan.fast && block.covered == PixelMask::MAX {
            (block.before, block.after) =
                (std::mem::replace(&mut self.storage[index], Storage::Cleared), Storage::Cleared);
            self.references.fill(block, index, plan.word & DEPTH_BITS, plan.encoding.flip);
        } else {
            self.load(&plan.encoding, block).fill(simd, block.covered, plan.word, plan.bits);
            block.depth_written = block.covered;
            self.store(simd, &plan.encoding, block);
        }
    }

    /// The word of one pixel of a block, given the surface's [`clear_word`](DepthBuffer::clear_word) at the time.
    pub fn peek(&self, block: &Block, lane: usize, clear_word: u32) -> Option<u32> {
        let index = self.index(block);
        Some(if *self.storage.get(index)? == Storage::Cleared { clear_word } else { self.blocks[index].0[lane] })
    }

    #[inline(always)]
    fn load(&mut self, encoding: &Encoding, block: &mut Block) -> &mut Words {
        let index = self.index(block);
        (block.before, block.after) = (self.storage[index], self.storage[index]);
        if block.before == Storage::Cleared {
            self.blocks[index] = Words([encoding.clear_word; 64]);
        }
        &mut self.blocks[index]
    }

    #[inline(always)]
    fn store<S: Simd>(&mut self, simd: S, encoding: &Encoding, block: &mut Block) {
        let index = self.index(block);
        let words = &self.blocks[index];
        self.references.update(simd, block, index, words, encoding.flip);
        let mode = match encoding.codec {
            None => Mode::PLAIN,
            Some(Codec::Differences) => compress::measure(simd, words, encoding.format),
            Some(Codec::Tiles) => Mode { storage: tile_codec::measure(words, encoding.format), two_planes: false },
        };
        (self.storage[index], block.after, block.two_planes) = (mode.storage, mode.storage, mode.two_planes);
    }
}
