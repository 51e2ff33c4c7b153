//! Which vertices a draw uses.

use std::ops::Range;
use std::sync::Arc;

/// The vertices to decode, in rising order. An indexed draw has only those that it names, so that its cost follows
/// its own size and not its buffer's.
pub enum Selection {
    Range(Range<usize>),
    Named(Vec<usize>),
}

impl Selection {
    /// The vertices that `indices` name once `base` is added, and the indices as places among those.
    pub fn named(indices: &[u32], base: i64) -> Option<(Self, Arc<[u32]>)> {
        let (lowest, highest) = (*indices.iter().min()?, *indices.iter().max()?);
        let span = (highest - lowest) as usize + 1;
        // Both ways give the same result: a table is the quicker where it is small.
        let (named, places) =
            if span <= 8 * indices.len() { by_table(indices, lowest, span) } else { by_sorting(indices) };
        let vertices = named.into_iter().map(|index| usize::try_from(base + i64::from(index)).ok());
        Some((Self::Named(vertices.collect::<Option<_>>()?), places))
    }

    pub fn vertices(&self) -> impl Iterator<Item = usize> {
        let (range, named) = match self {
            Self::Range(range) => (range.clone(), &[][..]),
            Self::Named(named) => (0..0, &named[..]),
        };
        range.chain(named.iter().copied())
    }

    pub fn len(&self) -> usize {
        match self {
            Self::Range(range) => range.len(),
            Self::Named(named) => named.len(),
        }
    }

    pub fn last(&self) -> Option<usize> {
        match self {
            Self::Range(range) => range.clone().next_back(),
            Self::Named(named) => named.last().copied(),
        }
    }
}

fn by_table(indices: &[u32], lowest: u32, span: usize) -> (Vec<u32>, Arc<[u32]>) {
    let (mut places, mut named) = (vec![0; span], Vec::new());
    indices.iter().for_each(|index| places[(index - lowest) as usize] = 1);
    for (offset, place) in places.iter_mut().enumerate().filter(|(_, place)| **place != 0) {
        *place = named.len() as u32;
        named.push(lowest + offset as u32);
    }
    (named, indices.iter().map(|index| places[(index - lowest) as usize]).collect())
}

fn by_sorting(indices: &[u32]) -> (Vec<u32>, Arc<[u32]>) {
    let mut named = indices.to_vec();
    named.sort_unstable();
    named.dedup();
    let places = indices.iter().map(|index| named.partition_point(|other| other < index) as u32).collect();
    (named, places)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_index_still_leads_to_its_vertex() {
        let mut random = fastrand::Rng::with_seed(1);
        for span in [1, 5, 100, 1 << 30] {
            let indices: Vec<u32> = (0..20).map(|_| 7 + random.u32(..span)).collect();
            let (selection, places) = Selection::named(&indices, -7).unwrap();
            let vertices: Vec<_> = selection.vertices().collect();
            assert!(vertices.len() <= 20 && vertices.is_sorted_by(|a, b| a < b));
            assert!(
                indices.iter().zip(&*places).all(|(&index, &place)| vertices[place as usize] == index as usize - 7)
            );
        }
        assert!(Selection::named(&[3], -4).is_none());
    }
}
