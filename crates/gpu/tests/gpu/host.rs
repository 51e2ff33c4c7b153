//! Work that is the host's.

use crate::harness::*;
use fillrate_stream::*;

fn triangle(change: impl Fn(Draw) -> Draw) -> Command {
    let position = [[0.0, 0.0], [1.0, 0.0], [0.0, 1.0]].into_iter().collect();
    Command::Draw(change(Draw::default().with_vertices(Vertices::default().with_position(position))))
}

#[test]
fn software_vertex_processing_is_the_hosts_on_a_chip_that_could_do_it() {
    let work = |software| {
        Run::window("geforce2-gts", [triangle(|draw| draw.with_software_transform(software))]).last().geometry
    };
    assert_eq!([work(false).chip_vertices, work(false).host_vertices], [3, 0]);
    assert_eq!([work(true).chip_vertices, work(true).host_vertices], [0, 3]);
}

#[test]
fn a_host_transforms_locked_arrays_once_and_a_chip_every_time() {
    let draws = || [10, 0].map(|new| triangle(|draw| draw.with_locked_vertices(Some(new))));
    assert_eq!(Run::window("tnt", draws()).last().geometry.host_vertices, 10);
    assert_eq!(Run::window("geforce2-gts", draws()).last().geometry.chip_vertices, 6);
}

#[test]
fn a_host_that_sets_the_pace_takes_all_the_blame() {
    let run = |chip| Run::window(chip, (0..20).map(|_| layer(0.5)).chain([present()])).last();
    let card_ms = run("tnt").seconds * 1e3;
    let slow = format!("tnt,host.frame_ms={}", 1.2 * card_ms);
    let stats = run(&slow);
    assert_eq!(stats.limited_by.host, stats.cycles);
    assert_ne!(run("tnt").limited_by.most(), "host");
}

/// The host's clocks for a frame, on a PC so slow that the card only waits.
fn host_clocks(chip: &str, commands: impl IntoIterator<Item = Command>) -> f64 {
    let chip = format!("{chip},host.mhz=0.001,host.present_us=0,display.refresh_hz=0");
    (Run::window(&chip, commands.into_iter().chain([present()])).last().seconds * 1e3).round()
}

#[test]
fn the_driver_is_charged_for_calls_draws_state_and_bytes() {
    let chip = "geforce2-gts,host.call_clocks=7,host.begin_clocks=200,host.draw_clocks=5000,host.state_clocks=1100,\
                host.batch_clocks=30000,host.copy_clocks=2";
    let draw = |submission| triangle(|draw| draw.with_submission(submission).with_calls(5));
    // Three vertices of two floats. Only the first draw of the two follows a change of state.
    let both = 2 * (5 * 7 + 3 * 8 * 2) + 1100;
    for (submission, own) in
        [(Submission::Immediate, 2 * 200), (Submission::Arrays, 2 * 5000), (Submission::Runtime, 2 * 5000 + 30_000)]
    {
        assert_eq!(host_clocks(chip, [draw(submission), draw(submission)]), f64::from(both + own), "{submission:?}");
    }
}

#[test]
fn state_that_is_changed_and_changed_back_costs_nothing() {
    let changes = |between: Vec<Command>| {
        Run::window("tnt", [vec![layer(0.5)], between, vec![layer(0.5)]].concat()).last().driver.state_changes
    };
    assert_eq!(changes(vec![depth_test(), Command::Depth(None)]), 1);
    assert_eq!(changes(vec![depth_test(), Command::Blend(Some(Blend::default()))]), 3);
}

#[test]
fn uploads_and_the_program_are_charged_in_processor_clocks() {
    let chip = "tnt,host.state_clocks=100,host.upload_clocks=3,host.frame_clocks=9000";
    assert_eq!(host_clocks(chip, [texture(0, 16, TextureFormat::Rgba8888)]), f64::from(9000 + 100 + 16 * 16 * 4 * 3));
    assert_eq!(host_clocks(&format!("{chip},host.work_per_clock=0.5"), []), 18_000.0);
}

#[test]
fn without_a_host_nothing_waits_for_one() {
    let stats = Run::window("tnt,host=none", (0..50).map(|_| triangle(|draw| draw)).chain([present()])).last();
    assert_eq!(stats.limited_by.host, 0);
}

#[test]
fn nanoseconds_for_a_vertex_take_the_place_of_clocks() {
    let time = |keys: &str| host_clocks(&format!("tnt,host.vertex_clocks=500{keys}"), [triangle(|draw| draw)]);
    // A millisecond is one clock of this host.
    assert_eq!(time("") - time(",host.vertex_ns=1000000"), 3.0 * 499.0);
}

#[test]
fn a_driver_that_sets_the_pace_takes_the_blame_though_the_card_lags_at_first() {
    let frame = || [layer(0.5)].into_iter().chain((0..100).map(|_| triangle(|draw| draw))).chain([present()]);
    let stats = Run::window("geforce2-gts,host.draw_clocks=100000", (0..20).map(|_| layer(0.5)).chain(frame())).last();
    assert_eq!(stats.limited_by.host, stats.cycles);
}
