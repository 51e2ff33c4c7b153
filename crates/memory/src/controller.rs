//! The memory controller, which takes each request to the channel that holds its address.

use crate::channel::Channel;
use crate::client::Client;
use crate::dram::{Access, Page, Port};
use fillrate_activity::units::{Bytes, MemoryClocks};
use fillrate_chip::Chip;
use fillrate_counters::{AgpBytes, Dram, Stats};

/// The addresses of one memory. That of the surfaces comes first, and then any that the texture units have to themselves.
pub(crate) const POOL_SPAN: u64 = 1 << 40;

/// How many batches a channel can fall behind the busiest before the pipes wait for it alone.
const QUEUED_BATCHES: u32 = 4;

/// Traffic on behalf of one block of the target.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BlockBytes {
    /// The block's column and row.
    pub block: [u16; 2],
    /// Bytes of colour, depth or texture.
    pub bytes: u64,
}

#[derive(Debug)]
pub(crate) struct Controller {
    /// Pool after pool.
    channels: Vec<Channel>,
    /// These three are powers of two: the channels of a pool, the consecutive bytes in one, and the bytes of its page.
    channel_shift: u32,
    interleave_shift: u32,
    page_shift: u32,
    burst_shift: u32,
    /// The most that a channel can be ahead of the busiest.
    slack: MemoryClocks,
    /// Its clocks are summed over the channels.
    pub(crate) stats: Stats,
    uncounted: Dram,
    /// What each client has moved, and that is not yet in `stats`.
    client_bytes: [u64; Client::COUNT],
    /// The busiest channel's clock, and the bytes over AGP, when the work was last taken.
    taken_until: MemoryClocks,
    agp_bytes: Bytes,
    other_chips: u64,
    /// Which block each byte was for, if a heat map is wanted.
    pub(crate) by_block: Option<Vec<BlockBytes>>,
}

impl Controller {
    pub(crate) fn new(chip: &Chip) -> Self {
        let memory = &chip.memory;
        let interleave = memory.interleave_bytes.max(memory.burst_bytes());
        Self {
            channels: (0..memory.channels * (1 + chip.texture_memories())).map(|_| Channel::new(memory)).collect(),
            channel_shift: memory.channels.ilog2(),
            interleave_shift: if memory.channels == 1 { POOL_SPAN.ilog2() } else { interleave.ilog2() },
            page_shift: (memory.page_bytes / memory.channels).ilog2(),
            burst_shift: memory.burst_bytes().ilog2(),
            slack: MemoryClocks((QUEUED_BATCHES * memory.batch_bursts * memory.burst_clocks()).into()),
            stats: Stats::default(),
            uncounted: Dram::default(),
            client_bytes: [0; Client::COUNT],
            taken_until: MemoryClocks(0),
            agp_bytes: Bytes(0),
            other_chips: (chip.sli.chips - 1).into(),
            by_block: None,
        }
    }

    /// The time that the channels have needed, and the bytes over AGP, since the last call.
    #[inline]
    pub(crate) fn take_work(&mut self) -> (MemoryClocks, Bytes) {
        let now = if let [only] = &self.channels[..] { only.time() } else { self.keep_in_step(self.slack) };
        (now - std::mem::replace(&mut self.taken_until, now), std::mem::take(&mut self.agp_bytes))
    }

    /// A channel that has run out of requests waits for the busiest, whose time this returns.
    fn keep_in_step(&mut self, slack: MemoryClocks) -> MemoryClocks {
        let latest = self.channels.iter().map(|channel| channel.time().0).max().unwrap_or(0);
        let earliest = MemoryClocks(latest.saturating_sub(slack.0));
        self.channels.iter_mut().for_each(|channel| channel.wait_until(earliest, &mut self.stats));
        MemoryClocks(latest)
    }

    /// What has been counted since the last call.
    pub(crate) fn take_stats(&mut self) -> Stats {
        let mut stats = std::mem::take(&mut self.stats);
        for (client, bytes) in Client::ALL.into_iter().zip(std::mem::take(&mut self.client_bytes)) {
            *client.counter(&mut stats) += bytes;
        }
        stats.dram.average(self.channels.len() as u64, &mut self.uncounted);
        stats
    }

    /// Moves bytes over AGP, and counts them in the given counter.
    pub(crate) fn cross_agp(&mut self, counter: impl FnOnce(&mut AgpBytes) -> &mut u64, bytes: u64) {
        *counter(&mut self.stats.agp) += bytes;
        self.stats.agp.total += bytes;
        self.agp_bytes += Bytes(bytes);
    }

    /// Reads texels over AGP. The chips of a card share that bus, and each is taken to read as much as this one.
    pub(crate) fn read_agp_texels(&mut self, bytes: u64) {
        self.cross_agp(|agp| &mut agp.texture, bytes);
        self.agp_bytes += Bytes(bytes) * self.other_chips;
    }

    /// Asks for bytes within the page of an address. Returns them rounded up to whole bursts.
    #[inline(always)]
    pub(crate) fn request(&mut self, port: Port, address: u64, bytes: u32) -> u64 {
        if self.channels.len() == 1 {
            self.request_from(0, port, address, bytes)
        } else {
            self.route(port, address, bytes)
        }
    }

    /// Cuts a request where it passes from one channel to the next.
    fn route(&mut self, port: Port, address: u64, bytes: u32) -> u64 {
        let (pool, mut address) = (address / POOL_SPAN, address % POOL_SPAN);
        let (end, mut transferred) = (address + u64::from(bytes), 0);
        while address < end {
            let stripe = address >> self.interleave_shift;
            let stop = end.min((stripe + 1) << self.interleave_shift);
            let channel = pool << self.channel_shift | stripe & ((1 << self.channel_shift) - 1);
            let local =
                stripe >> self.channel_shift << self.interleave_shift | address & ((1 << self.interleave_shift) - 1);
            transferred +=
                self.request_from(channel as usize % self.channels.len(), port, local, (stop - address) as u32);
            address = stop;
        }
        transferred
    }

    #[inline(always)]
    fn request_from(&mut self, channel: usize, port: Port, address: u64, bytes: u32) -> u64 {
        let bursts = (bytes + (1 << self.burst_shift) - 1) >> self.burst_shift;
        let transferred = u64::from(bursts) << self.burst_shift;
        self.client_bytes[port.0 as usize] += transferred;
        self.stats.bytes.total += transferred;
        self.channels[channel].request(
            port,
            Access { page: (address >> self.page_shift) as Page, bursts },
            &mut self.stats,
        );
        transferred
    }

    /// Asks for a range of addresses, all of which is wanted.
    pub(crate) fn stream(&mut self, port: Port, mut address: u64, bytes: u64) {
        self.stats.dram.useful_bytes += bytes;
        let (end, page_shift) = (address + bytes, self.page_shift + self.channel_shift);
        while address < end {
            let stop = end.min(((address >> page_shift) + 1) << page_shift);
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
        self.channels.iter_mut().for_each(|channel| channel.drain(&mut self.stats));
        self.keep_in_step(MemoryClocks(0));
    }

    /// Forgets the open pages. The queues must be empty.
    pub(crate) fn reset(&mut self) {
        self.channels.iter_mut().for_each(Channel::reset);
        (self.taken_until, self.uncounted) = Default::default();
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::client::Client;
    use crate::dram::Direction;

    const READ: Port = Port(Client::ColorRead, Direction::Read);
    const WRITE: Port = Port(Client::ColorWrite, Direction::Write);

    #[test]
    fn a_request_takes_whole_bursts() {
        let mut controller = Controller::new(&Chip::load("tnt,memory.burst_length=4").unwrap());
        assert_eq!([1, 64, 65].map(|bytes| controller.request(READ, 0, bytes)), [64, 64, 128]);
        controller.drain();
        let stats = controller.take_stats();
        assert_eq!((stats.bytes.color_read, stats.dram.data_clocks), (256, 16));
    }

    #[test]
    fn the_bus_turns_once_a_batch() {
        for batch in [1, 4, 16] {
            let chip = Chip::load(&format!("tnt,memory.client_switch=0,memory.batch_bursts={batch}")).unwrap();
            let (mut controller, memory) = (Controller::new(&chip), &chip.memory);
            for port in [READ, WRITE].repeat(64) {
                controller.request(port, 0, 16);
            }
            assert_eq!(controller.stats.dram.turnaround_clocks, 64 / batch * u64::from(memory.cas + memory.turnaround));
        }
    }

    #[test]
    fn a_batch_opens_each_page_once() {
        let mut controller = Controller::new(&Chip::load("tnt,memory.banks=1,memory.batch_bursts=16").unwrap());
        for address in [0, 4096].repeat(16) {
            controller.request(READ, address, 16);
        }
        assert_eq!(controller.stats.dram.page_misses, 4);
    }

    #[test]
    fn a_stream_opens_each_page_that_it_crosses() {
        let mut controller = Controller::new(&Chip::default());
        controller.stream(READ, 4096 - 16, 4096 + 32);
        controller.drain();
        assert_eq!((controller.stats.dram.page_misses, controller.stats.dram.page_hits), (3, 255));
    }

    /// The clocks for 256 reads of 64 bytes, `stride` apart, on four channels of 4 bytes a clock with no delays.
    fn clocks_of_reads(stride: u64) -> u64 {
        let chip = "tnt,memory.channels=4,memory.trp=0,memory.trcd=0,memory.tras=0,memory.client_switch=0";
        let mut controller = Controller::new(&Chip::load(chip).unwrap());
        (0..256).for_each(|index| _ = controller.request(READ, index * stride, 64));
        controller.drain();
        controller.take_work().0.0
    }

    #[test]
    fn channels_work_side_by_side_unless_the_addresses_fall_into_one() {
        assert_eq!([64, 128, 256].map(clocks_of_reads), [1024, 2048, 4096]);
    }
}
