//! Records where on the screen a frame's work was.

use crate::cost::{DepthForm, HeatMaps, Map};
use fillrate_activity::{BLOCK_SIDE, Block, Storage};
use fillrate_memory::BlockBytes;

#[derive(Debug, Default)]
pub(crate) struct Heat {
    maps: HeatMaps,
    /// The size of the window, which even an empty frame's maps have.
    window: [u32; 2],
    samples: Option<[u32; 2]>,
    /// The most pixels across and down that any surface has had.
    largest: [u32; 2],
}

impl Heat {
    pub fn note_surface(&mut self, width: u32, height: u32) {
        self.largest = [self.largest[0].max(width), self.largest[1].max(height)];
    }

    /// Makes the maps large enough for a draw that writes to no surface, and so names none.
    pub fn cover_any(&mut self) {
        self.cover(self.largest[0], self.largest[1], None);
    }

    /// Makes the maps large enough for a surface. A window comes with the samples of its pixels.
    pub fn cover(&mut self, width: u32, height: u32, window: Option<[u32; 2]>) {
        if window.is_some() {
            (self.window, self.samples) = ([width, height], window);
        }
        let [columns, rows] = [width, height].map(|side| side.div_ceil(BLOCK_SIDE));
        self.maps.overdraw.grow(width, height);
        self.maps.rejected.grow(columns, rows);
        self.maps.compression.grow(columns, rows);
        self.maps.bytes.grow(columns, rows);
    }

    pub fn draw(&mut self, block: &Block, uses_depth: bool) {
        let [x, y] = [block.x, block.y].map(u32::from);
        let mut pixels = block.covered;
        while pixels != 0 {
            let bit = pixels.trailing_zeros();
            pixels &= pixels - 1;
            let count = self.maps.overdraw.at(x * BLOCK_SIDE + bit % BLOCK_SIDE, y * BLOCK_SIDE + bit / BLOCK_SIDE);
            *count = count.saturating_add(1);
        }
        *self.maps.rejected.at(x, y) += u64::from((block.covered & !block.shaded).count_ones());
        if !block.culled {
            self.clear(block, uses_depth);
        }
    }

    /// A clear makes no fragments, but leaves its mark on depth.
    pub fn clear(&mut self, block: &Block, uses_depth: bool) {
        if uses_depth {
            *self.maps.compression.at(block.x.into(), block.y.into()) = match block.after {
                Storage::Cleared => DepthForm::Cleared,
                Storage::Quarter => DepthForm::Quarter,
                Storage::Half | Storage::Mixed(_) => DepthForm::Half,
                Storage::Full => DepthForm::Full,
            };
        }
    }

    pub fn traffic(&mut self, BlockBytes { block: [x, y], bytes }: BlockBytes) {
        *self.maps.bytes.at(x.into(), y.into()) += bytes;
    }

    pub fn end_frame(&mut self) -> HeatMaps {
        self.cover(self.window[0], self.window[1], None);
        HeatMaps { samples: self.samples.unwrap_or([1; 2]), ..std::mem::take(&mut self.maps) }
    }
}

impl HeatMaps {
    /// Adds the maps of another chip of the same board.
    pub(crate) fn add(&mut self, other: &Self) {
        self.overdraw.merge(&other.overdraw, u32::saturating_add);
        self.rejected.merge(&other.rejected, u64::saturating_add);
        self.bytes.merge(&other.bytes, u64::saturating_add);
        self.compression
            .merge(&other.compression, |ours, theirs| if ours == DepthForm::Untouched { theirs } else { ours });
    }
}

impl<T: Copy + Default> Map<T> {
    fn merge(&mut self, other: &Self, combine: impl Fn(T, T) -> T) {
        self.grow(other.width, other.height);
        let rows =
            self.cells.chunks_mut(self.width.max(1) as usize).zip(other.cells.chunks(other.width.max(1) as usize));
        rows.flat_map(|(ours, theirs)| ours.iter_mut().zip(theirs))
            .for_each(|(ours, &theirs)| *ours = combine(*ours, theirs));
    }

    #[inline]
    fn at(&mut self, x: u32, y: u32) -> &mut T {
        self.grow(x + 1, y + 1);
        &mut self.cells[y as usize * self.width as usize + x as usize]
    }

    #[inline]
    fn grow(&mut self, width: u32, height: u32) {
        if width > self.width || height > self.height {
            self.resize(width.max(self.width), height.max(self.height));
        }
    }

    #[cold]
    fn resize(&mut self, width: u32, height: u32) {
        let mut cells = vec![T::default(); width as usize * height as usize];
        for (new, old) in cells.chunks_mut(width.max(1) as usize).zip(self.cells.chunks(self.width.max(1) as usize)) {
            new[..old.len()].copy_from_slice(old);
        }
        *self = Self { width, height, cells };
    }
}
