//! The parts of a chip that are the same whether it draws at once or tile by tile.

use crate::heat::Heat;
use crate::pipes::Pipes;
use crate::timeline::Packet;
use crate::timelines::Timelines;
use fillrate_activity::units::CoreClocks;
use fillrate_memory::Memory;
use fillrate_stream::Warnings;

#[derive(Debug)]
pub(crate) struct Units {
    pub pipes: Pipes,
    pub memory: Memory,
    pub timelines: Timelines,
    pub heat: Option<Heat>,
    pub warnings: Warnings,
}

impl Units {
    /// Empties the caches and the queues, behind this much work in the pipes.
    pub fn drain(&mut self, pixel: CoreClocks) {
        self.memory.flush();
        self.timelines.send(Packet { pixel, drains: true, ..Packet::default() }, &mut self.memory);
    }
}
