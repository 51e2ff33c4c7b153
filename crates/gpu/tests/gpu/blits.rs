//! Blits, colour keys, waits, 8-bit windows and textures in AGP memory.

use crate::harness::*;
use fillrate_chip::Chip;
use fillrate_gpu::{Gpu, Options};
use fillrate_stream::*;

fn grey(value: u8) -> [u8; 4] {
    [value, value, value, u8::MAX]
}

/// A blit of one row of greys over so many pixels, from the column `x` on.
fn blit(row: &[u8], x: i32, width: u32, effects: BlitEffects) -> Command {
    let image = Image::from_fn(row.len() as u32, 1, |x, _| grey(row[x as usize]));
    let blit = Blit::default().with_rect(Rect::sized(image.width(), 1)).with_from(Source::Image(image));
    Command::Blit(blit.with_place(Rect::new(x, 0, width, 1)).with_effects(effects))
}

/// The reds of a window of one row, which the log makes `width` wide and the run `shown`.
fn reds([width, shown]: [u32; 2], commands: impl IntoIterator<Item = Command>) -> Vec<u8> {
    let mut options = Options::default();
    (options.threads, options.size) = (1, Some((shown, 1)));
    let mut gpu = Gpu::new(&Chip::preset("radeon-ddr").unwrap(), &options).unwrap();
    let window = Command::Window(Window::default().with_width(width).with_height(1));
    [window].into_iter().chain(commands).for_each(|command| drop(gpu.submit(&command).unwrap()));
    gpu.pictures().unwrap().color.iter().map(|pixel| pixel[0]).collect()
}

#[test]
fn a_blit_stretches_mirrors_and_clips() {
    let plain = BlitEffects::default();
    assert_eq!(reds([4, 4], [blit(&[10, 20], 0, 4, plain)]), [10, 10, 20, 20]);
    assert_eq!(reds([4, 4], [blit(&[10, 20], -1, 4, plain.with_mirror([true, false]))]), [20, 10, 10, 0]);
    assert_eq!(reds([4, 4], [blit(&[0, 200], 0, 4, plain.with_filter(Filter::Linear))]), [0, 50, 150, 200]);
}

#[test]
fn keys_and_the_tolerance_keep_pixels() {
    let plain = BlitEffects::default();
    let over = |row: &[u8], effects| reds([4, 4], [blit(&[1, 2, 3, 4], 0, 4, plain), blit(row, 0, 4, effects)]);
    assert_eq!(over(&[7, 8, 7, 9], plain.with_source_key(Some([7; 3]))), [1, 8, 3, 9]);
    assert_eq!(over(&[7, 8, 7, 9], plain.with_destination_key(Some([2; 3]))), [1, 8, 3, 4]);
    assert_eq!(over(&[3, 9, 1, 7], plain.with_tolerance(Some(2))), [1, 9, 3, 7]);
    // In a larger window, all pixels under a source pixel stay or go together.
    let finer = [blit(&[0, 90, 0, 90], 0, 2, plain), blit(&[90, 40], 0, 2, plain.with_tolerance(Some(2)))];
    assert_eq!(reds([2, 4], finer), [0, 90, 40, 40]);
}

#[test]
fn a_blit_is_charged_for_what_it_reads_and_writes() {
    let copied = |effects| {
        let blit = Blit::default().with_rect(Rect::sized(32, 32)).with_place(Rect::new(64, 64, 64, 64));
        Run::window("tnt", [Command::Blit(blit.with_effects(effects))]).last().bytes.copy
    };
    assert_eq!(copied(BlitEffects::default()), 4 * (32 * 32 + 64 * 64));
    assert_eq!(copied(BlitEffects::default().with_destination_key(Some([0; 3]))), 4 * (32 * 32 + 2 * 64 * 64));
}

#[test]
fn a_keyed_texel_drops_its_fragments_and_leaves_no_fringe() {
    let image = Image::from_fn(2, 1, |x, _| grey([200, 40][x as usize]));
    let texture = Command::Texture(Texture::default().with_format(TextureFormat::Rgb888).with_image(Some(image)));
    let sampler = Sampler::default().with_color_key(Some(grey(200)));
    let stages = Command::Stages(vec![Stage::default().with_texture(Some(TextureId(0))).with_sampler(sampler)]);
    let corners = [[0.0, 0.0], [2.0, 0.0], [0.0, 2.0]];
    let vertices = Vertices::default()
        .with_position(corners.iter().map(|[s, t]| [8.0 * s, *t, 0.5, 1.0]).collect())
        .with_texcoords(vec![corners.into_iter().collect()]);
    let draw = Command::Draw(Draw::default().with_space(Space::Window).with_vertices(vertices));
    assert_eq!(reds([8, 8], [texture, stages, draw]), [0, 0, 0, 0, 40, 40, 40, 40]);
}

#[test]
fn a_texture_in_agp_memory_is_read_from_there_without_a_warning() {
    let Command::Texture(texture) = texture(0, 64, TextureFormat::Rgba8888) else { panic!() };
    let run = Run::window("tnt", [Command::Texture(texture.with_agp(true)), stages([0]), layer(0.5)]);
    assert_eq!((run.last().agp.upload, run.last().bytes.texture, run.warnings.len()), (0, 0, 0));
    assert!(run.last().agp.texture >= 64 * 64 * 4);
}

#[test]
fn an_empty_read_back_only_waits() {
    let frame = |wait: Option<Command>| {
        let commands = [layer(0.5)].into_iter().chain(wait).chain([layer(0.5), present()]);
        let run = Run::window("tnt", commands);
        (run.last().cycles, run.last().agp.readback)
    };
    let ((flowing, _), (stalled, read)) = (frame(None), frame(Some(Command::ReadBack(ReadBack::default()))));
    assert!(stalled > flowing && read == 0);
}

#[test]
fn a_window_with_a_palette_has_one_byte_a_pixel() {
    let window = Window::default().with_width(64).with_height(64).with_color_format(SurfaceFormat::Palette);
    let commands = [Command::Window(window.with_depth(None)), blit(&[1; 64], 0, 64, Default::default())];
    for preset in fillrate_chip::Preset::all() {
        assert_eq!(Run::window(preset.name(), commands.clone()).last().agp.upload, 64, "{}", preset.name());
    }
}
