//! The first phase of a tiler: a scene's triangles are sorted into tiles, and written to video memory.

use crate::geometry::{GeometryWork, screen_vertex_bytes};
use crate::pipes::{PipeSetup, Pipes};
use fillrate_activity::units::Bytes;
use fillrate_activity::{Access, BLOCK_SIDE, Block, Draw, Footprint, PrimitiveBlocks, TextureId};

/// An entry in a tile's list, which points at a triangle.
pub(super) const POINTER_BYTES: Bytes = Bytes(4);
/// The host keeps no more blocks than this for a scene: a quarter of a billion fragments, in about 300 MB.
const MOST_BLOCKS: usize = 1 << 22;
const MOST_COMMANDS: usize = 1 << 20;

/// What decides whether a command's fragments are shaded.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    /// The background. It makes no fragments.
    Clear,
    Draw,
    /// A draw whose fragments must be shaded to learn whether they count.
    AlphaTested,
}

/// A clear or a draw of the scene.
#[derive(Clone, Debug)]
pub(super) struct Command {
    pub kind: Kind,
    pub access: Access,
    pub textures: Vec<TextureId>,
    pub pipes: PipeSetup,
    /// The size of a transformed vertex.
    pub vertex_bytes: Bytes,
    /// What a triangle adds to the buffer: three vertices, less those that it shares with its neighbours.
    pub triangle_bytes: Bytes,
}

impl Command {
    pub fn clear(access: Access, pipes: &Pipes) -> Self {
        let (vertex_bytes, triangle_bytes) = Default::default();
        Self {
            kind: Kind::Clear,
            access,
            textures: Vec::new(),
            pipes: pipes.configure(0, 0, None),
            vertex_bytes,
            triangle_bytes,
        }
    }

    /// The colours of further passes stay in the tile, so all the textures go through the pipes at once.
    pub fn draw(draw: &Draw, access: Access, pipes: &Pipes) -> Self {
        let (textures, triangles) = (draw.textures.len(), u64::from(draw.triangles.max(1)));
        let vertex_bytes = screen_vertex_bytes(textures);
        let vertices = u64::from(draw.vertices.count).clamp(triangles, 3 * triangles);
        Self {
            kind: if draw.alpha_test { Kind::AlphaTested } else { Kind::Draw },
            access,
            textures: draw.textures.clone(),
            pipes: pipes.configure(textures, textures, draw.multisample),
            vertex_bytes,
            triangle_bytes: Bytes(vertex_bytes.0 * vertices / triangles),
        }
    }
}

/// A triangle, or a clear, that covers some pixel.
#[derive(Clone, Copy, Debug)]
pub(super) struct Primitive {
    pub command: usize,
    /// Where its vertices lie in the buffer.
    pub offset: Bytes,
}

/// A block of the record, whose `primitive` is now an index into the scene's.
#[derive(Clone, Copy, Debug)]
pub(super) struct Entry {
    pub block: Block,
    first_footprint: u32,
}

/// The size of a tile in blocks.
#[derive(Clone, Copy, Debug)]
pub(super) struct TileSize {
    pub columns: u16,
    pub rows: u16,
}

impl TileSize {
    pub fn new(tiler: &fillrate_chip::Tiler) -> Self {
        Self { columns: (tiler.width / BLOCK_SIDE) as u16, rows: (tiler.height / BLOCK_SIDE) as u16 }
    }

    /// A number for a block's tile, which grows row by row.
    fn tile_of(self, block: &Block) -> u32 {
        u32::from(block.y >> self.rows.ilog2()) << 16 | u32::from(block.x >> self.columns.ilog2())
    }

    /// A block's place within its tile.
    pub fn place_of(self, block: &Block) -> usize {
        usize::from((block.y & (self.rows - 1)) * self.columns + (block.x & (self.columns - 1)))
    }
}

/// All that has been drawn to one target and is not yet rendered.
#[derive(Debug, Default)]
pub(super) struct Bins {
    pub commands: Vec<Command>,
    pub primitives: Vec<Primitive>,
    /// The work of each pass of each draw, up to setup.
    pub geometry: Vec<GeometryWork>,
    /// What the scene takes of the buffer.
    pub bytes: Bytes,
    entries: Vec<Entry>,
    footprints: Vec<Footprint>,
    /// The tiles of the latest blocks.
    tiles: Vec<u32>,
}

impl Bins {
    /// Starts the next primitive of the latest command.
    pub fn add_primitive(&mut self) {
        let command = self.commands.len() - 1;
        self.primitives.push(Primitive { command, offset: self.bytes });
        self.bytes += self.commands[command].triangle_bytes;
    }

    /// Adds whole rows of tiles to that primitive. Returns the number of lists that it joins.
    pub fn add_blocks(&mut self, next: &PrimitiveBlocks<'_>, size: TileSize) -> u64 {
        let (primitive, mut first_footprint) = (self.primitives.len() as u32 - 1, self.footprints.len() as u32);
        for &block in next.blocks {
            self.entries.push(Entry { block: Block { primitive, ..block }, first_footprint });
            first_footprint += u32::from(block.footprints);
        }
        self.footprints.extend_from_slice(next.footprints);

        self.tiles.clear();
        self.tiles.extend(next.blocks.iter().map(|block| size.tile_of(block)));
        self.tiles.sort_unstable();
        self.tiles.dedup();
        self.bytes += POINTER_BYTES * self.tiles.len() as u64;
        self.tiles.len() as u64
    }

    /// Whether the host should hold no more of it.
    pub fn is_too_large(&self) -> bool {
        self.entries.len().max(self.footprints.len() / 4) > MOST_BLOCKS || self.commands.len() > MOST_COMMANDS
    }

    /// Hands over each tile's entries in the order of their primitives, row by row of tiles.
    pub fn each_tile(&self, size: TileSize, mut visit: impl FnMut(&mut [Entry])) {
        let mut order: Vec<_> = self.entries.iter().map(|entry| size.tile_of(&entry.block)).zip(0u32..).collect();
        order.sort_by_key(|&(tile, _)| tile);
        let mut entries = Vec::new();
        for tile in order.chunk_by(|a, b| a.0 == b.0) {
            entries.clear();
            entries.extend(tile.iter().map(|&(_, index)| self.entries[index as usize]));
            visit(&mut entries);
        }
    }

    pub fn primitive_of(&self, entry: &Entry) -> Primitive {
        self.primitives[entry.block.primitive as usize]
    }

    pub fn command_of(&self, entry: &Entry) -> &Command {
        &self.commands[self.primitive_of(entry).command]
    }

    pub fn footprints_of(&self, entry: &Entry) -> &[Footprint] {
        &self.footprints[entry.first_footprint as usize..][..entry.block.footprints.into()]
    }

    /// Empties it but for the latest command, which may have more to come.
    pub fn clear(&mut self) {
        self.commands.drain(..self.commands.len().saturating_sub(1));
        self.primitives.clear();
        self.geometry.clear();
        self.entries.clear();
        self.footprints.clear();
        self.bytes = Bytes(0);
    }
}
