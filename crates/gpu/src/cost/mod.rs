//! The cost half: from the record of activity to bytes and time.
//!
//! It has two layers. A [`Card`] takes the record through the caches and the DRAM, and cuts it into packets of work
//! that are measured in clocks and bytes. A [`Timeline`](timeline::Timeline) passes those through the queues between
//! the units, at one set of speeds. Chips that differ only in speeds share a card, and each has a timeline.

mod accounts;
mod card;
mod geometry;
mod heat;
mod outcome;
mod pass;
mod pipes;
mod stats;
mod timeline;

pub use outcome::{DepthForm, DrawCost, DrawKind, FrameCost, HeatMaps, Map};
pub use stats::*;

use card::Card;
use fillrate_activity::Batch;
use fillrate_chip::Chip;
use fillrate_stream::Warning;
use rayon::prelude::*;

/// Costs one drawing for any number of chips.
#[derive(Debug)]
pub(crate) struct Costing {
    cards: Vec<Card>,
    /// The card of each chip.
    card_of: Vec<usize>,
}

impl Costing {
    /// The chips must be valid, and draw alike.
    pub(crate) fn new(chips: &[Chip], listed_draws: usize, heat_maps: bool) -> Self {
        let mut families: Vec<Vec<&Chip>> = Vec::new();
        let join = |chip| {
            let found = families.iter().position(|family| family[0].differs_only_in_clocks(chip));
            let index = found.unwrap_or(families.len());
            families.resize_with(families.len().max(index + 1), Vec::new);
            families[index].push(chip);
            index
        };
        let card_of = chips.iter().map(join).collect();
        Self { cards: families.iter().map(|family| Card::new(family, listed_draws, heat_maps)).collect(), card_of }
    }

    pub(crate) fn consume(&mut self, batch: &Batch, parallel: bool) {
        if parallel {
            self.cards.par_iter_mut().for_each(|card| card.consume(batch));
        } else {
            self.cards.iter_mut().for_each(|card| card.consume(batch));
        }
    }

    /// Gives the frame's cost for each chip. `present` holds the call of the present that ended it, if one did.
    pub(crate) fn end_frame(&mut self, present: Option<Option<u64>>) -> Vec<FrameCost> {
        let mut costs: Vec<_> = self.cards.iter_mut().map(|card| card.end_frame(present).into_iter()).collect();
        self.card_of.iter().filter_map(|&card| costs[card].next()).collect()
    }

    pub(crate) fn warnings(&self, chip: usize) -> &[Warning] {
        self.card_of.get(chip).map(|&card| self.cards[card].warnings()).unwrap_or_default()
    }
}
