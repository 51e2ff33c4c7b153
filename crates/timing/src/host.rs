//! The time that the host's processor spends in the driver and in the program.

use crate::geometry::GeometryWork;
use fillrate_activity::units::{Bytes, Seconds};
use fillrate_chip::Host;

#[derive(Debug)]
pub(crate) struct HostRates {
    host: Host,
    /// What one clock of a Pentium III's work takes on this processor.
    per_clock: Seconds,
}

impl HostRates {
    pub fn new(host: &Host) -> Self {
        let per_clock = Seconds(if host.mhz > 0.0 { 1e-6 / (host.mhz * host.work_per_clock) } else { 0.0 });
        Self { host: host.clone(), per_clock }
    }

    /// The driver's time for a pass of a draw.
    pub fn draw(&self, work: &GeometryWork) -> Seconds {
        let (host, driver) = (&self.host, work.driver);
        let starts_batch = driver.through_runtime && driver.state_changes > 0;
        let clocks = if driver.immediate { host.begin_clocks } else { host.draw_clocks }
            + if starts_batch { host.batch_clocks } else { 0.0 }
            + f64::from(driver.calls) * host.call_clocks
            + f64::from(driver.state_changes) * host.state_clocks
            + work.copied_bytes.0 as f64 * host.copy_clocks;
        let time = |ns: f64, clocks| if ns > 0.0 { Seconds(ns * 1e-9) } else { self.per_clock * clocks };
        let vertex =
            time(host.vertex_ns, host.vertex_clocks) + time(host.light_ns, host.light_clocks) * work.lights.into();
        self.per_clock * clocks + vertex * work.host_vertices as f64
    }

    /// The driver's time for a clear or a transfer, for which it sends so much.
    pub fn command(&self, sent: Bytes) -> Seconds {
        self.per_clock * (self.host.state_clocks + sent.0 as f64 * self.host.upload_clocks)
    }

    /// What the program itself needs for a frame.
    pub fn program(&self) -> Seconds {
        Seconds(self.host.frame_ms * 1e-3) + self.per_clock * self.host.frame_clocks
    }

    /// How long the chip stands idle at a present.
    pub fn flip(&self) -> Seconds {
        Seconds(self.host.present_us * 1e-6)
    }
}
