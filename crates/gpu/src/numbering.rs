//! The numbers of a frame's draws, which skip where a log was cut from a longer one.

/// Where the current frame's [`DrawNumber`](fillrate_stream::Command::DrawNumber) commands stood.
#[derive(Debug, Default)]
pub struct Numbering {
    /// How many draws came before each, and the number that it gave.
    jumps: Vec<(usize, usize)>,
}

impl Numbering {
    /// Gives a number to the draw that has `earlier` draws before it.
    pub fn set(&mut self, earlier: usize, number: u32) {
        self.jumps.pop_if(|(before, _)| *before == earlier);
        self.jumps.push((earlier, number as usize));
    }

    /// The number of the draw that has `earlier` draws before it.
    pub fn number(&self, earlier: usize) -> usize {
        let jumps = &self.jumps[..self.jumps.partition_point(|&(before, _)| before <= earlier)];
        jumps.last().map_or(earlier, |&(before, number)| number + earlier - before)
    }
}
