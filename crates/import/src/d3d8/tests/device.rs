//! Creation, targets, clears, state blocks and warnings.

use super::*;
use fillrate_stream::{Compare, Fill, Rect, SurfaceId};

#[test]
fn the_back_buffer_sets_the_colour_depth_and_reset_restores_defaults() {
    let mut program = Program::presenting(presentation(320, 200, 23, 80));
    device!(program, SetRenderState(23, 2); SetViewport(viewport(1, 2, 3, 4)););
    program.draw();
    device!(program, Reset(presentation(64, 48, 22, 0)); SetVertexShader(XYZ););
    program.draw();
    device!(program, Present(););
    assert_eq!(
        program.listing().iter().filter(|line| !line.starts_with("Draw")).collect::<Vec<_>>(),
        [
            "Window(width: 320, height: 200, color_format: Rgb565, depth_format: Depth16, front: 2)",
            "DeleteSurface(0)",
            "DeleteSurface(1)",
            "DeleteSurface(2)",
            "Window(width: 64, height: 48, color: 3, color_format: Rgb888, depth: None, front: 4)",
            "Present(surface: 3)",
        ]
    );
    let [(before, _), (after, _)] = &program.import().draws()[..] else { panic!() };
    assert_eq!((before.depth.unwrap().compare, before.viewport.rect), (Compare::Less, Some(Rect::new(1, 2, 3, 4))));
    assert_eq!((after.depth, after.viewport.rect, after.viewport.shift), (None, Some(Rect::sized(64, 48)), 0.5));
}

#[test]
fn a_window_of_unrecorded_size_takes_the_viewports() {
    let mut program = Program::presenting(presentation(0, 0, 0, 0));
    device!(program,
        SetViewport(viewport(0, 0, 300, 100));
        SetViewport(viewport(0, 100, 300, 100));
        SetViewport(viewport(0, 0, 9, 9));
    );
    assert!(program.listing().last().unwrap().starts_with("Window(width: 300, height: 200, color_format: Rgb888,"));
}

#[test]
fn clears_stay_inside_the_viewport() {
    let mut program = Program::new();
    device!(program,
        Clear(0, Arg::Null, 7, 0xff00_ff00_u32, 0.5, 0x105);
        SetViewport(viewport(10, 10, 20, 20));
        Clear(3, Arg::Null, 2, 0, 1.0, 0);
        Clear(1, rect([0, 15, 12, 99]), 4, 0, 0.0, 1);
        Clear(1, rect([20, 20, 15, 15]), 1, 0, 0.0, 0);
        Clear(0, Arg::Array(Vec::new()), 1, 0, 0.0, 0);
    );
    assert_eq!(
        program.listing()[1..],
        [
            "Clear(color: (0.0, 1.0, 0.0, 1.0), depth: 0.5, stencil: 5)",
            "Clear(depth: 1.0, rect: (x: 10, y: 10, width: 20, height: 20))",
            "Clear(stencil: 1, rect: (x: 10, y: 15, width: 2, height: 15))",
        ]
    );
}

#[test]
fn a_render_target_reaches_its_texture_once_for_free() {
    let mut program = Program::new();
    device!(program,
        GetRenderTarget(out(0xb0));
        GetDepthStencilSurface(out(0xb1));
        CreateTexture(8, 8, 1, 1, A8R8G8B8, 0, out(0x10));
    );
    program.method("Texture", 0x10, "GetSurfaceLevel", vec![0.into(), out(0x11)]);
    device!(program, SetRenderTarget(at(0x11), Arg::Null););
    program.draw();
    // A back buffer and a level outlive their last references.
    program.method("Surface", 0xb0, "Release", Vec::new());
    program.method("Surface", 0x11, "Release", Vec::new());
    device!(program, Present(); SetRenderTarget(at(0xb0), at(0xb1)); SetTexture(0, at(0x10)););
    program.draw();
    program.draw();
    let copies: Vec<_> =
        program.listing().into_iter().filter(|line| line.starts_with("Copy") || line.starts_with("Delete")).collect();
    let copy = "Copy(from: Surface(3), rect: (x: 0, y: 0, width: 8, height: 8), \
        to: Texture(texture: 3, face: 0, level: 0), aliased: true)";
    assert_eq!(copies, [copy]);
    let aims: Vec<_> = program
        .import()
        .draws()
        .into_iter()
        .map(|(s, _)| (s.target.color.0, s.target.depth, s.viewport.rect.unwrap().width))
        .collect();
    assert_eq!(aims[..2], [(3, None, 8), (0, Some(SurfaceId(1)), 64)]);
}

#[test]
fn back_buffers_move_up_when_the_next_frame_begins() {
    let mut program = Program::new();
    device!(program, GetBackBuffer(1, 0, out(0xb1)); Present(););
    assert_eq!(program.listing().last().unwrap(), "Present(surface: 0)");
    program.draw();
    assert!(
        program
            .listing()
            .iter()
            .any(|line| line.starts_with("Copy(from: Surface(3)") && line.contains("to: Surface(0)"))
    );
}

/// For each draw: the depth function, which is pixel state, and whether back faces are culled, which is vertex state.
fn looks(program: &Program) -> Vec<(Compare, bool)> {
    program.import().draws().iter().map(|(s, _)| (s.depth.unwrap().compare, s.polygons.back == Fill::Culled)).collect()
}

#[test]
fn a_recorded_block_changes_only_what_it_recorded_and_only_when_applied() {
    let mut program = Program::new();
    device!(program, BeginStateBlock(); SetRenderState(23, 5); EndStateBlock(out(1)););
    program.draw();
    device!(program, SetRenderState(22, 1); ApplyStateBlock(1););
    program.draw();
    device!(program,
        SetRenderState(23, 3);
        CaptureStateBlock(1);
        SetRenderState(23, 1);
        SetRenderState(22, 3);
        ApplyStateBlock(1);
    );
    program.draw();
    assert_eq!(looks(&program), [(Compare::LessEqual, true), (Compare::Greater, false), (Compare::Equal, true)]);
}

#[test]
fn predefined_blocks_hold_their_share() {
    let mut program = Program::new();
    device!(program, CreateStateBlock(1, out(1)); CreateStateBlock(2, out(2)); CreateStateBlock(3, out(3)););
    for token in 1..=3 {
        device!(program, SetRenderState(23, 1); SetRenderState(22, 1); ApplyStateBlock(token););
        program.draw();
    }
    assert_eq!(looks(&program), [(Compare::LessEqual, true), (Compare::LessEqual, false), (Compare::Never, true)]);
}

#[test]
fn a_failed_call_has_no_effect() {
    let mut program = Program::new();
    device!(program, SetRenderState(23, 1););
    *program.0.last_mut().unwrap().1.last_mut().unwrap() = 0x8876_086c_u32.into();
    program.draw();
    assert_eq!(looks(&program), [(Compare::LessEqual, true)]);
}

#[test]
fn what_is_beyond_the_period_makes_a_frame_unsound() {
    let mut program = Program::new();
    device!(program,
        CreateVolumeTexture(2, 2, 2, 1, 0, A8R8G8B8, 1, out(0x10));
        SetTexture(0, at(0x10));
        SetPixelShader(1);
    );
    program.draw();
    device!(program,
        CreateVertexShader([u32::MAX], Arg::blob(&[1_u32]), out(3), 0);
        SetVertexShader(3);
        DrawRectPatch(0);
    );
    program.draw();
    let imported = program.import();
    let expected = ["pixel shaders", "a volume texture", "IDirect3DDevice8::DrawRectPatch", "vertex shaders"];
    assert_eq!((imported.draws().len(), imported.notices().len()), (1, 4));
    assert!(
        imported
            .notices()
            .iter()
            .zip(expected)
            .all(|(notice, what)| notice.unsound && notice.message.starts_with(what))
    );
}

#[test]
fn memory_is_bounded_and_released() {
    let run = |program: &Program| {
        let options = Options::default().with_memory_limit(3 << 20);
        testing::open(program.recorder().file(), &options).unwrap().find_map(Result::err).map(|error| error.to_string())
    };
    let mut program = Program::new();
    (0..10).for_each(|_| program.texture(0x10, 512, 1, A8R8G8B8, 1));
    assert_eq!(run(&program), None);
    (0x11..0x13).for_each(|address| program.texture(address, 512, 1, A8R8G8B8, 1));
    assert!(run(&program).unwrap().contains("memory limit of 3 MiB"));
}

#[test]
fn a_surface_description_gives_the_size_of_the_window() {
    let mut program = Program::presenting(presentation(0, 0, 22, 0));
    device!(program, GetBackBuffer(0, 0, out(0xb0)););
    program.method("Surface", 0xb0, "GetDesc", vec![structure([("Width", 96.into()), ("Height", 64.into())])]);
    device!(program, SetViewport(viewport(0, 0, 9, 9)); Present(););
    assert!(program.listing()[1].starts_with("Window(width: 96, height: 64,"));
    assert_eq!(program.listing()[2..], ["Present(surface: 0)"]);
}

#[test]
fn a_window_and_a_copying_chain_present_by_a_blit() {
    for (windowed, effect, copies) in [(0, 1, false), (0, 2, false), (0, 3, true), (0, 4, true), (1, 1, true)] {
        let members = [("BackBufferWidth", 8), ("BackBufferHeight", 4), ("Windowed", windowed), ("SwapEffect", effect)];
        let mut program = Program::presenting(structure(members.map(|(name, value)| (name, value.into()))));
        device!(program, Present(););
        assert_eq!(program.listing()[1].contains("copy: (x: 0, y: 0, width: 8, height: 4)"), copies);
    }
}

#[test]
fn a_multisampled_chain_asks_the_chip_for_its_samples() {
    let members = [("BackBufferWidth", 8), ("BackBufferHeight", 4), ("MultiSampleType", 4)];
    let program = Program::presenting(structure(members.map(|(name, value)| (name, value.into()))));
    assert!(program.listing()[0].contains("samples: 4"));
}

#[test]
fn the_front_buffer_is_read_back_and_copied() {
    let mut program = Program::presenting(presentation(8, 8, 23, 0));
    device!(program, CreateImageSurface(8, 8, A8R8G8B8, out(0x10)); GetFrontBuffer(at(0x10)););
    let listing = program.listing();
    assert!(listing[1].starts_with("ReadBack(from: 1,") && listing[3].starts_with("Copy(from: Surface(1),"));
}
