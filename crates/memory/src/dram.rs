//! Banks, pages and the delays between DRAM commands.
//!
//! Accesses are served in order. While one moves its data, the page of the next can be opened in another bank. The
//! clock here runs only while there is work, so idle time never hides a delay.

use crate::client::Client;
use fillrate_activity::units::MemoryClocks;
use fillrate_counters::Stats;
use std::hint::select_unpredictable;

/// The number of a page. Consecutive pages lie in consecutive banks.
pub(crate) type Page = u32;

const MAX_BANKS: usize = 32;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Direction {
    Read,
    Write,
}

/// A client that reads, or one that writes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Port(pub(crate) Client, pub(crate) Direction);

/// Consecutive bursts within one page.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Access {
    pub(crate) page: Page,
    pub(crate) bursts: u32,
}

#[derive(Clone, Copy, Debug)]
struct Bank {
    open: Page,
    /// The first clock at which that page may be closed.
    closable: u64,
}

/// A bank that holds a page which nobody will ask for.
const STALE: Bank = Bank { open: Page::MAX, closable: 0 };

#[derive(Debug)]
pub(crate) struct Dram {
    timing: fillrate_chip::Memory,
    burst_clocks: u64,
    banks: [Bank; MAX_BANKS],
    /// Whom the last access was for.
    port: Port,
    /// When the last access began.
    began: u64,
    /// When it ended.
    now: u64,
}

impl Dram {
    pub(crate) fn new(memory: &fillrate_chip::Memory) -> Self {
        Self {
            timing: memory.clone(),
            burst_clocks: memory.burst_clocks().into(),
            banks: [STALE; MAX_BANKS],
            port: Port(Client::Texture, Direction::Read),
            began: 0,
            now: 0,
        }
    }

    /// Memory clocks of work so far.
    pub(crate) fn clocks(&self) -> MemoryClocks {
        MemoryClocks(self.now)
    }

    /// Serves a batch of accesses for one client.
    pub(crate) fn serve(&mut self, port: Port, batch: &[Access], stats: &mut Stats) {
        let fillrate_chip::Memory { banks, cas, trcd, trp, tras, twr, twtr, turnaround, client_switch, .. } =
            self.timing;
        let Port(client, direction) = port;
        // A read's data comes `cas` clocks after its command, and a write's data with its command.
        let (turn, recovery) = match direction {
            Direction::Read => (twtr, 0),
            Direction::Write => (cas + turnaround, twr),
        };
        let turn = if direction == self.port.1 { 0 } else { u64::from(turn) };
        let turn = turn + if client == self.port.0 { 0 } else { u64::from(client_switch) };
        let ready = self.now + turn;

        let (mut began, mut now, mut bursts, mut misses) = (self.began, ready, 0, 0);
        for access in batch {
            let bank = &mut self.banks[(access.page & (banks - 1)) as usize % MAX_BANKS];
            let missed = bank.open != access.page;
            let opened = bank.closable.max(began) + u64::from(trp);
            began = select_unpredictable(missed, now.max(opened + u64::from(trcd)), now);
            let held = select_unpredictable(missed, opened + u64::from(tras), bank.closable);
            now = began + u64::from(access.bursts) * self.burst_clocks;
            *bank = Bank { open: access.page, closable: held.max(now + u64::from(recovery)) };
            bursts += u64::from(access.bursts);
            misses += u64::from(missed);
        }
        (self.port, self.began, self.now) = (port, began, now);

        let data = bursts * self.burst_clocks;
        stats.dram.page_hits += bursts - misses;
        stats.dram.page_misses += misses;
        stats.dram.turnaround_clocks += turn;
        stats.dram.data_clocks += data;
        stats.dram.page_clocks += now - ready - data;
    }

    /// Forgets the open pages, and starts its clock again.
    pub(crate) fn reset(&mut self) {
        *self = Self::new(&self.timing);
    }
}

#[cfg(test)]
mod tests {
    use super::Direction::{Read, Write};
    use super::*;
    use fillrate_chip::Chip;

    /// Delays that differ, so that none can stand in for another. A burst takes one clock.
    const TIMING: &str = "tnt2,memory.cas=2,memory.trcd=3,memory.trp=5,memory.tras=19,memory.twr=7,memory.twtr=11,\
                          memory.turnaround=4";
    const CAS: u64 = 2;
    const TRCD: u64 = 3;
    const TRP: u64 = 5;
    const TRAS: u64 = 19;
    const TWR: u64 = 7;
    const TWTR: u64 = 11;
    const TURNAROUND: u64 = 4;
    /// Page 4 shares its bank with page 0.
    const BANKS: Page = 4;

    fn run(accesses: impl IntoIterator<Item = (Direction, Page, u64)>) -> Stats {
        let (mut dram, mut stats) = (Dram::new(&Chip::load(TIMING).unwrap().memory), Stats::default());
        for (direction, page, bursts) in accesses {
            dram.serve(Port(Client::Texture, direction), &[Access { page, bursts: bursts as u32 }], &mut stats);
        }
        assert_eq!(stats.dram.data_clocks + stats.dram.page_clocks + stats.dram.turnaround_clocks, dram.clocks().0);
        stats
    }

    /// The clocks for which the bus stands idle before the last access.
    fn wait(accesses: &[(Direction, Page, u64)]) -> u64 {
        let idle = |accesses: &[_]| {
            let stats = run(accesses.iter().copied());
            stats.dram.page_clocks + stats.dram.turnaround_clocks
        };
        idle(accesses) - idle(&accesses[..accesses.len() - 1])
    }

    #[test]
    fn streaming_waits_only_for_its_first_page() {
        let stats = run((0..1000).map(|page| (Read, page, 256)));
        assert_eq!(
            (stats.dram.data_clocks, stats.dram.page_clocks, stats.dram.page_misses),
            (256_000, TRP + TRCD, 1000)
        );
    }

    #[test]
    fn a_page_miss_on_every_access_costs_trp_and_trcd() {
        let stats = run((0..1000).map(|row| (Read, row * BANKS, TRAS)));
        assert_eq!((stats.dram.page_misses, stats.dram.page_clocks), (1000, 1000 * (TRP + TRCD)));
    }

    #[test]
    fn each_bank_keeps_its_page_open() {
        assert_eq!(run((0..1000).map(|turn| (Read, turn % BANKS, 1))).dram.page_misses, BANKS.into());
    }

    #[test]
    fn another_bank_opens_behind_a_transfer_of_trp_and_trcd() {
        assert_eq!(wait(&[(Read, 0, TRP + TRCD - 1), (Read, 1, 1)]), 1);
        assert_eq!(wait(&[(Read, 0, TRP + TRCD), (Read, 1, 1)]), 0);
    }

    #[test]
    fn a_page_stays_open_for_tras() {
        assert_eq!(wait(&[(Read, 0, TRAS - TRCD - 1), (Read, BANKS, 1)]), TRP + TRCD + 1);
        assert_eq!(wait(&[(Read, 0, TRAS - TRCD), (Read, BANKS, 1)]), TRP + TRCD);
    }

    #[test]
    fn a_written_page_stays_open_for_twr() {
        let after = |between| wait(&[(Write, 0, TRAS), (Write, 1, between), (Write, BANKS, 1)]);
        assert_eq!(after(TWR + TRP + TRCD - 1), 1);
        assert_eq!(after(TWR + TRP + TRCD), 0);
    }

    #[test]
    fn a_write_follows_a_read_after_cas_and_the_turnaround() {
        assert_eq!(wait(&[(Read, 0, 1), (Write, 0, 1)]), CAS + TURNAROUND);
        // The turn and the opening of another bank run side by side.
        let hidden = TRP + TRCD - CAS - TURNAROUND;
        assert_eq!(wait(&[(Read, 0, hidden - 1), (Write, 1, 1)]), CAS + TURNAROUND + 1);
        assert_eq!(wait(&[(Read, 0, hidden), (Write, 1, 1)]), CAS + TURNAROUND);
    }

    #[test]
    fn a_read_follows_a_write_after_twtr() {
        assert_eq!(wait(&[(Write, 0, 1), (Read, 0, 1)]), TWTR);
        assert_eq!(wait(&[(Write, 0, 1), (Write, 0, 1)]), 0);
    }

    #[test]
    fn another_client_waits_for_the_switch() {
        let memory = Chip::load("tnt,memory.client_switch=13").unwrap().memory;
        let (mut dram, mut stats) = (Dram::new(&memory), Stats::default());
        for client in [Client::Texture, Client::DepthRead, Client::DepthRead, Client::Texture] {
            dram.serve(Port(client, Read), &[Access { page: 0, bursts: 1 }], &mut stats);
        }
        assert_eq!(stats.dram.turnaround_clocks, 2 * 13);
    }

    #[test]
    fn ddr_moves_a_burst_in_half_the_clocks() {
        let clocks = |spec| Dram::new(&Chip::load(spec).unwrap().memory).burst_clocks;
        assert_eq!(clocks("tnt,memory.burst_length=4"), 4);
        assert_eq!(clocks("tnt,memory.burst_length=4,memory.ddr=true"), 2);
    }
}
