//! The post-transform vertex cache.

use crate::fifo::{Fifo, Stamp};

/// Keeps the latest transformed vertices of an indexed draw.
#[derive(Debug)]
pub struct VertexCache {
    fifo: Fifo,
    stamps: Vec<Stamp>,
}

/// How often a draw's indices needed a vertex.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct VertexReuse {
    /// Indices whose vertex was not in the cache.
    pub misses: u64,
    /// Different vertices among them.
    pub distinct: u64,
}

impl VertexCache {
    /// A cache of this many vertices.
    pub fn new(capacity: u32) -> Self {
        Self { fifo: Fifo::new(capacity), stamps: Vec::new() }
    }

    /// Takes the indices of a draw of `vertices` vertices through the empty cache.
    pub fn run(&mut self, vertices: u32, indices: &[u32]) -> VertexReuse {
        self.stamps.resize(self.stamps.len().max(vertices as usize), Stamp::default());
        let before = self.fifo.clear();
        let (mut fifo, mut reuse) = (self.fifo, VertexReuse::default());
        for &index in indices {
            if let Some(stamp) = self.stamps.get_mut(index as usize) {
                reuse.distinct += u64::from(*stamp <= before);
                reuse.misses += u64::from(fifo.misses(stamp));
            }
        }
        self.fifo = fifo;
        reuse
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_vertex_is_fetched_again_once_it_has_dropped_out() {
        let mut cache = VertexCache::new(3);
        for _draw in 0..2 {
            assert_eq!(cache.run(9, &[0, 1, 2, 2, 1, 3, 0, 3, 2]), VertexReuse { misses: 5, distinct: 4 });
        }
    }
}
