//! Numbers that tell textures, queries, contexts and versions of data apart.

use super::error::{GlError, GlResult};
use crate::error::Limit;
use fillrate_stream::limits::MAX_QUERIES;
use fillrate_stream::{QueryId, TextureId};

#[derive(Default)]
pub struct Ids {
    serials: u64,
    textures: u32,
    queries: u32,
}

impl Ids {
    /// A number that is never zero and never repeats.
    pub fn next_serial(&mut self) -> u64 {
        self.serials += 1;
        self.serials
    }

    pub fn next_query(&mut self) -> GlResult<QueryId> {
        if self.queries as usize == MAX_QUERIES {
            return Err(GlError::Oversized(Limit { most: MAX_QUERIES as _, what: "queries" }));
        }
        self.queries += 1;
        Ok(QueryId(self.queries))
    }

    pub fn next_texture(&mut self) -> TextureId {
        self.textures = self.textures.wrapping_add(1);
        TextureId(self.textures)
    }
}
