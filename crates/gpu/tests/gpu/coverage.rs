//! Which pixels a primitive covers, and at what depth.

use crate::harness::options;
use fillrate_chip::Chip;
use fillrate_gpu::{ColorBits, Gpu, Pictures};
use fillrate_stream::*;

const SIDE: u32 = 16;

/// Runs commands in a window that is rescaled to `side`, with pixel centres at integers.
fn pictures(side: u32, color_bits: ColorBits, commands: impl IntoIterator<Item = Command>) -> Pictures {
    let mut options = options(color_bits);
    (options.pictures, options.size) = (true, Some((side, side)));
    let mut gpu = Gpu::with_variants(&[Chip::preset("reference").unwrap()], &options).unwrap();
    let window = Command::Window(Window::default().with_width(SIDE).with_height(SIDE));
    for command in [window, Command::Viewport(Viewport::default().with_shift(0.5))].into_iter().chain(commands) {
        gpu.submit(&command).unwrap();
    }
    gpu.pictures().unwrap()
}

/// The column and row of each pixel that the commands paint.
fn covered(side: u32, commands: impl IntoIterator<Item = Command>) -> Vec<(u32, u32)> {
    let colors = pictures(side, ColorBits::ThirtyTwo, commands).color;
    (0..).zip(colors).filter(|(_, color)| color[0] != 0).map(|(pixel, _)| (pixel % side, pixel / side)).collect()
}

/// A draw through these places in the window.
fn draw(primitive: Primitive, space: Space, places: &[[f32; 2]]) -> Command {
    let half = SIDE as f32 / 2.0;
    let position = |&[x, y]: &[f32; 2]| match space {
        Space::Window => [x, y, 0.5, 1.0],
        Space::Object => [x / half - 1.0, 1.0 - y / half, 0.5, 1.0],
    };
    let vertices = Vertices::default().with_position(places.iter().map(position).collect());
    Command::Draw(Draw::default().with_primitive(primitive).with_space(space).with_vertices(vertices))
}

fn square(space: Space, from: f32, to: f32) -> Command {
    draw(Primitive::TriangleStrip, space, &[[from, from], [to, from], [from, to], [to, to]])
}

#[test]
fn a_rescaled_quad_covers_what_a_clear_of_its_pixels_does() {
    for side in [10, 16, 20, 32, 57] {
        for (first, end) in [(0, SIDE), (2, 6), (3, 14)] {
            let rect = Rect::new(first as i32, first as i32, end - first, end - first);
            let expected =
                covered(side, [Command::Clear(Clear::default().with_color(Some(WHITE)).with_rect(Some(rect)))]);
            for (space, shift) in
                [(Space::Window, 0.0), (Space::Window, 0.5), (Space::Object, 0.0), (Space::Object, 0.5)]
            {
                let quad = square(space, first as f32 - shift, end as f32 - shift);
                assert_eq!(covered(side, [quad]), expected, "{first}..{end} less {shift} in {space:?}, at {side}");
            }
        }
    }
}

#[test]
fn a_line_includes_its_last_pixel_if_asked() {
    let line = |last_pixel, primitive, places: &[[f32; 2]]| {
        let lines = Command::Lines(Lines::default().with_last_pixel(last_pixel));
        covered(SIDE, [lines, draw(primitive, Space::Window, places)])
    };
    assert_eq!(line(false, Primitive::Lines, &[[2.0, 1.0], [4.0, 1.0]]), [(2, 1), (3, 1)]);
    assert_eq!(line(true, Primitive::Lines, &[[2.0, 1.0], [4.0, 1.0]]), [(2, 1), (3, 1), (4, 1)]);
    assert_eq!(line(true, Primitive::Lines, &[[1.0, 4.0], [1.0, 2.0]]), [(1, 2), (1, 3), (1, 4)]);
    assert_eq!(line(true, Primitive::Lines, &[[1.0, 1.0], [3.0, 3.0]]), [(1, 1), (2, 2), (3, 3)]);
    assert_eq!(line(true, Primitive::Lines, &[[5.0, 6.0]; 2]), [(5, 6)]);
    assert_eq!(line(false, Primitive::Lines, &[[5.0, 6.0]; 2]), []);
}

#[test]
fn a_strip_with_its_last_pixel_draws_each_joint_once() {
    // A pixel that is inverted twice is black again.
    let invert = BlendFormula(BlendFactor::InverseDestination, BlendFactor::Zero, BlendOp::Add);
    let commands = [
        Command::Blend(Some(Blend::default().with_color(invert))),
        Command::Lines(Lines::default().with_last_pixel(true)),
        draw(Primitive::LineStrip, Space::Window, &[[1.0, 1.0], [3.0, 1.0], [3.0, 3.0]]),
    ];
    assert_eq!(covered(SIDE, commands), [(1, 1), (2, 1), (3, 1), (3, 2), (3, 3)]);
}

#[test]
fn a_depth_offset_is_a_share_of_the_range_at_any_precision() {
    for (color_bits, range) in [(ColorBits::Sixteen, 1 << 16), (ColorBits::ThirtyTwo, 1 << 24)] {
        let commands = [
            Command::Depth(Some(Depth::default())),
            Command::Polygons(Polygons::default().with_depth_offset(-0.25)),
            square(Space::Window, 0.0, 4.0),
        ];
        let depth = pictures(SIDE, color_bits, commands).depth[0];
        assert!(depth.abs_diff(range / 4) <= 1, "{depth} of {range}");
    }
}
