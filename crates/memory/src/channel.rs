//! One channel of memory with its queues. It gathers each client's requests into batches and serves a batch page by
//! page, so that the bus turns seldom and opens a page once for all of them.

use crate::client::Client;
use crate::dram::{Access, Direction, Dram, Port};
use fillrate_activity::units::MemoryClocks;
use fillrate_counters::Stats;

#[derive(Debug, Default)]
struct Queue {
    accesses: Vec<Access>,
    bursts: u32,
    requests: u32,
}

#[derive(Debug)]
pub(crate) struct Channel {
    dram: Dram,
    /// By direction, then by client.
    queues: [[Queue; Client::COUNT]; 2],
    batch_bursts: u32,
    batch_requests: u32,
    /// The clocks for which it has waited for other channels.
    idle: MemoryClocks,
}

impl Channel {
    pub(crate) fn new(memory: &fillrate_chip::Memory) -> Self {
        let &fillrate_chip::Memory { batch_bursts, batch_requests, .. } = memory;
        Self {
            dram: Dram::new(memory),
            queues: Default::default(),
            batch_bursts,
            batch_requests,
            idle: MemoryClocks(0),
        }
    }

    /// When it will have served the batches so far.
    #[inline]
    pub(crate) fn time(&self) -> MemoryClocks {
        self.dram.clocks() + self.idle
    }

    /// Stands idle until then, unless it is busy.
    pub(crate) fn wait_until(&mut self, time: MemoryClocks, stats: &mut Stats) {
        let wait = time.0.saturating_sub(self.time().0);
        self.idle += MemoryClocks(wait);
        stats.dram.idle_clocks += wait;
    }

    #[inline(always)]
    pub(crate) fn request(&mut self, port: Port, new: Access, stats: &mut Stats) {
        let queue = &mut self.queues[port.1 as usize][port.0 as usize];
        match queue.accesses.iter_mut().rev().find(|access| access.page == new.page) {
            Some(access) => access.bursts += new.bursts,
            None => queue.accesses.push(new),
        }
        queue.bursts += new.bursts;
        queue.requests += 1;
        if queue.bursts >= self.batch_bursts || queue.requests >= self.batch_requests {
            queue.serve(port, &mut self.dram, stats);
        }
    }

    /// Serves whatever is waiting.
    pub(crate) fn drain(&mut self, stats: &mut Stats) {
        for direction in [Direction::Read, Direction::Write] {
            let queues = Client::ALL.into_iter().zip(&mut self.queues[direction as usize]);
            for (client, queue) in queues.filter(|(_, queue)| queue.bursts > 0) {
                queue.serve(Port(client, direction), &mut self.dram, stats);
            }
        }
    }

    /// Forgets the open pages, and starts its clock again. The queues must be empty.
    pub(crate) fn reset(&mut self) {
        self.dram.reset();
        self.idle = MemoryClocks(0);
    }
}

impl Queue {
    fn serve(&mut self, port: Port, dram: &mut Dram, stats: &mut Stats) {
        dram.serve(port, &self.accesses, stats);
        self.accesses.clear();
        (self.bursts, self.requests) = (0, 0);
    }
}
