//! A window's buffers: their room, the front buffer, and resizing.

use crate::harness::*;
use fillrate_chip::Chip;
use fillrate_gpu::{Gpu, Options, Pictures};
use fillrate_stream::cut::Cut;
use fillrate_stream::*;

const FRONT: SurfaceId = SurfaceId(2);
const RED: [u8; 4] = [255, 0, 0, 255];
const BLUE: [u8; 4] = [0, 0, 255, 255];

fn window(width: u32, height: u32) -> Window {
    Window::default().with_width(width).with_height(height).with_front(Some(FRONT))
}

fn fill(color: [u8; 4]) -> Command {
    let color = color.map(|channel| f32::from(channel) / 255.0);
    Command::Clear(Clear::default().with_color(Some(color)).with_depth(Some(0.0)))
}

fn shown(size: Option<(u32, u32)>, commands: impl IntoIterator<Item = Command>) -> Pictures {
    let mut options = Options::default();
    (options.threads, options.size) = (1, size);
    let mut gpu = Gpu::new(&Chip::preset("radeon-ddr").unwrap(), &options).unwrap();
    commands.into_iter().for_each(|command| drop(gpu.submit(&command).unwrap()));
    gpu.pictures().unwrap()
}

fn fits(commands: impl IntoIterator<Item = Command>) -> bool {
    !Run::window("tnt,memory.size_mb=1", commands.into_iter().chain([clear(), present()])).frames[0].unsound
}

#[test]
fn a_window_takes_the_room_of_its_buffers_and_its_front_takes_none() {
    // Each buffer has 320 KiB, and three fit.
    let with = |buffers| fits([Command::Window(window(320, 256).with_buffers(buffers))]);
    assert_eq!([1, 2, 3].map(with), [true, true, false]);
}

#[test]
fn holes_between_surfaces_keep_none_out() {
    let small = Command::Surface(Surface::default().with_id(SurfaceId(7)).with_width(8).with_height(8));
    assert!(fits([small, Command::Window(window(320, 256))]));
}

#[test]
fn a_copying_present_reads_and_writes_its_rectangle() {
    let copy = Command::Present(Present::default().with_copy(Some(Rect::sized(64, 32))));
    assert_eq!(Run::window("tnt", [copy]).last().bytes.copy, 2 * 64 * 32 * 4);
    assert_eq!(Run::window("tnt", [present()]).last().bytes.copy, 0);
}

#[test]
fn the_front_holds_the_last_picture_in_a_log_and_in_a_cut_of_it() {
    let back = Destination::Surface(SurfaceId(0));
    let from_front = CopyRect::default().with_from(Source::Surface(FRONT)).with_rect(Rect::sized(1, 1)).with_to(back);
    let log = [Command::Window(window(2, 1)), fill(RED), present(), fill(BLUE), Command::Copy(from_front), present()];
    assert_eq!(shown(None, log.clone()).color, [RED, BLUE]);

    let source = || log.iter().cloned().map(Ok::<_, ()>);
    let cut = Cut::survey(source(), &[1..=1], None).unwrap();
    assert_eq!(shown(None, cut.commands(source()).map(Result::unwrap)).color, [RED, BLUE]);
}

#[test]
fn a_present_of_a_part_leaves_the_rest_of_the_front() {
    let part = Command::Present(Present::default().with_copy(Some(Rect::new(1, 0, 1, 1))));
    assert_eq!(shown(None, [Command::Window(window(2, 1)), fill(RED), present(), fill(BLUE), part]).color, [RED, BLUE]);
}

#[test]
fn a_resized_window_keeps_colour_and_depth_at_any_size() {
    let log = [Command::Window(window(1, 1)), fill(RED), Command::Window(window(1, 2).with_keep(Some([0, 1])))];
    let pictures = shown(None, log.clone());
    assert_eq!((pictures.color, pictures.depth), (vec![[0; 4], RED], vec![0xff_ffff, 0]));
    assert_eq!(shown(Some((1, 4)), log).color, [[0; 4], [0; 4], RED, RED]);
}
