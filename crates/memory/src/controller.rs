//! The memory controller. It gathers each client's requests into batches and serves a batch page by page, so that the
//! bus turns seldom and opens a page once for all of them.

use crate::client::Client;
use crate::dram::{Access, Direction, Dram, Page, Port};
use fillrate_activity::units::{Bytes, MemoryClocks};
use fillrate_counters::{AgpBytes, Stats};

/// Traffic on behalf of one block of the target.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BlockBytes {
    /// The block's column and row.
    pub block: [u16; 2],
    /// Bytes of colour, depth or texture.
    pub bytes: u64,
}

#[derive(Debug, Default)]
struct Queue {
    accesses: Vec<Access>,
    bursts: u32,
    requests: u32,
}

#[derive(Debug)]
pub(crate) struct Controller {
    dram: Dram,
    /// By direction, then by client.
    queues: [[Queue; Client::COUNT]; 2],
    batch_bursts: u32,
    batch_requests: u32,
    burst_shift: u32,
    page_shift: u32,
    pub(crate) stats: Stats,
    /// The DRAM's clock, and the bytes over AGP, when the work was last taken.
    taken_until: MemoryClocks,
    agp_bytes: Bytes,
    /// Which block each byte was for, if a heat map is wanted.
    pub(crate) by_block: Option<Vec<BlockBytes>>,
}

impl Controller {
    pub(crate) fn new(memory: &fillrate_chip::Memory) -> Self {
        Self {
            dram: Dram::new(memory),
            queues: Default::default(),
            batch_bursts: memory.batch_bursts,
            batch_requests: memory.batch_requests,
            burst_shift: memory.burst_bytes().ilog2(),
            page_shift: memory.page_bytes.ilog2(),
            stats: Stats::default(),
            taken_until: MemoryClocks(0),
            agp_bytes: Bytes(0),
            by_block: None,
        }
    }

    /// The DRAM's work, and the bytes over AGP, since the last call.
    #[inline]
    pub(crate) fn take_work(&mut self) -> (MemoryClocks, Bytes) {
        let now = self.dram.clocks();
        (now - std::mem::replace(&mut self.taken_until, now), std::mem::take(&mut self.agp_bytes))
    }

    /// Moves bytes over AGP, and counts them in the given counter.
    pub(crate) fn cross_agp(&mut self, counter: impl FnOnce(&mut AgpBytes) -> &mut u64, bytes: u64) {
        *counter(&mut self.stats.agp) += bytes;
        self.stats.agp.total += bytes;
        self.agp_bytes += Bytes(bytes);
    }

    /// Asks for bytes within the page of an address. Returns them rounded up to whole bursts.
    #[inline(always)]
    pub(crate) fn request(&mut self, port: Port, address: u64, bytes: u32) -> u64 {
        let Port(client, direction) = port;
        let bursts = (bytes + (1 << self.burst_shift) - 1) >> self.burst_shift;
        let transferred = u64::from(bursts) << self.burst_shift;
        client.count_bytes(transferred, &mut self.stats);

        let page = (address >> self.page_shift) as Page;
        let queue = &mut self.queues[direction as usize][client as usize];
        match queue.accesses.iter_mut().rev().find(|access| access.page == page) {
            Some(access) => access.bursts += bursts,
            None => queue.accesses.push(Access { page, bursts }),
        }
        queue.bursts += bursts;
        queue.requests += 1;
        if queue.bursts >= self.batch_bursts || queue.requests >= self.batch_requests {
            queue.serve(port, &mut self.dram, &mut self.stats);
        }
        transferred
    }

    /// Asks for a range of addresses, all of which is wanted.
    pub(crate) fn stream(&mut self, port: Port, mut address: u64, bytes: u64) {
        self.stats.dram.useful_bytes += bytes;
        let end = address + bytes;
        while address < end {
            let stop = end.min(((address >> self.page_shift) + 1) << self.page_shift);
            self.request(port, address, (stop - address) as u32);
            address = stop;
        }
    }

    /// Notes that these bytes were for this block.
    #[inline(always)]
    pub(crate) fn attribute(&mut self, block: [u16; 2], bytes: u64) {
        if let Some(by_block) = &mut self.by_block {
            by_block.push(BlockBytes { block, bytes });
        }
    }

    /// Serves whatever is waiting.
    pub(crate) fn drain(&mut self) {
        for direction in [Direction::Read, Direction::Write] {
            let queues = Client::ALL.into_iter().zip(&mut self.queues[direction as usize]);
            for (client, queue) in queues.filter(|(_, queue)| queue.bursts > 0) {
                queue.serve(Port(client, direction), &mut self.dram, &mut self.stats);
            }
        }
    }

    /// Forgets the open pages. The queues must be empty.
    pub(crate) fn reset(&mut self) {
        self.dram.reset();
        self.taken_until = MemoryClocks(0);
    }
}

impl Queue {
    fn serve(&mut self, port: Port, dram: &mut Dram, stats: &mut Stats) {
        dram.serve(port, &self.accesses, stats);
        self.accesses.clear();
        (self.bursts, self.requests) = (0, 0);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use fillrate_chip::Chip;

    const READ: Port = Port(Client::ColorRead, Direction::Read);
    const WRITE: Port = Port(Client::ColorWrite, Direction::Write);

    #[test]
    fn a_request_takes_whole_bursts() {
        let mut controller = Controller::new(&Chip::load("tnt,memory.burst_length=4").unwrap().memory);
        assert_eq!([1, 64, 65].map(|bytes| controller.request(READ, 0, bytes)), [64, 64, 128]);
        controller.drain();
        assert_eq!((controller.stats.bytes.color_read, controller.stats.dram.data_clocks), (256, 16));
    }

    #[test]
    fn the_bus_turns_once_a_batch() {
        for batch in [1, 4, 16] {
            let memory = Chip::load(&format!("tnt,memory.client_switch=0,memory.batch_bursts={batch}")).unwrap().memory;
            let mut controller = Controller::new(&memory);
            for port in [READ, WRITE].repeat(64) {
                controller.request(port, 0, 16);
            }
            assert_eq!(controller.stats.dram.turnaround_clocks, 64 / batch * u64::from(memory.cas + memory.turnaround));
        }
    }

    #[test]
    fn a_batch_opens_each_page_once() {
        let mut controller = Controller::new(&Chip::load("tnt,memory.banks=1,memory.batch_bursts=16").unwrap().memory);
        for address in [0, 4096].repeat(16) {
            controller.request(READ, address, 16);
        }
        assert_eq!(controller.stats.dram.page_misses, 4);
    }

    #[test]
    fn a_stream_opens_each_page_that_it_crosses() {
        let mut controller = Controller::new(&Chip::default().memory);
        controller.stream(READ, 4096 - 16, 4096 + 32);
        controller.drain();
        assert_eq!((controller.stats.dram.page_misses, controller.stats.dram.page_hits), (3, 255));
    }
}
