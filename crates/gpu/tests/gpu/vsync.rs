//! Flips that wait for the monitor.

use crate::harness::*;
use fillrate_stream::*;

/// The monitor takes a picture every 10 ms, and the pipes need 0.8192 ms for a layer.
const CHIP: &str = "tnt,core_mhz=10,pixel.block_stall=0,display.refresh_hz=100,display.vsync=true";

fn frame(keys: &str, layers: usize) -> fillrate_gpu::Stats {
    Run::window(&format!("{CHIP},{keys}"), std::iter::repeat_n(layer(0.5), layers).chain([present()])).last()
}

fn milliseconds(keys: &str, layers: usize) -> f64 {
    (frame(keys, layers).seconds * 1e4).round() / 10.0
}

#[test]
fn with_two_buffers_a_frame_takes_whole_refreshes() {
    assert_eq!(
        [0, 11, 13, 23, 25].map(|layers| milliseconds("display.buffers=2", layers)),
        [10.0, 10.0, 20.0, 20.0, 30.0]
    );
}

#[test]
fn with_three_only_a_frame_that_is_faster_than_the_monitor_waits() {
    assert_eq!(milliseconds("display.buffers=3", 5), 10.0);
    assert_eq!(frame("display.buffers=3", 13).cycles, frame("display.vsync=false", 13).cycles);
}

#[test]
fn the_wait_is_blamed_on_the_display() {
    let (waits, free) = (frame("display.vsync=true", 13), frame("display.vsync=false", 13));
    assert_eq!((waits.limited_by.display, free.limited_by.display), (200_000 - free.cycles, 0));
    assert_eq!(frame("display.refresh_hz=0", 13).limited_by.display, 0);
}

#[test]
fn a_slower_program_sets_the_pace_by_itself() {
    assert_eq!(milliseconds("host.frame_ms=14", 1), 14.0);
}

#[test]
fn a_third_buffer_takes_room() {
    // A buffer of colour or of depth takes 0.6 MiB.
    let fits = |buffers| {
        let window = Command::Window(Window::default().with_width(512).with_height(304));
        let chip = format!("tnt,memory.size_mb=2,display.buffers={buffers}");
        !Run::window(&chip, [window, clear(), present()]).frames[0].unsound
    };
    assert_eq!([0, 2, 3].map(fits), [true, true, false]);
}
