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
