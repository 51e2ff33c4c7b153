//! Flips, blits, palettes and locks.

use super::*;

/// Pixels of X8R8G8B8 with these reds.
fn reds(reds: &[u32]) -> Arg {
    Arg::blob(&reds.iter().map(|red| red << 16).collect::<Vec<_>>())
}

#[test]
fn a_flip_moves_memory_round_the_chain() {
    let mut program = Program::full_screen(16, 2);
    (0..4).for_each(|_| program.flip());
    let listing = program.listing();
    assert_eq!(listing[0], "Window(width: 4, height: 2, color: 1, color_format: Rgb565, depth: None, buffers: 1)");
    let shown: Vec<_> = listing.iter().filter_map(|line| line.strip_prefix("Present(surface: ")).collect();
    assert_eq!(shown, ["1)", "2)", "0)", "1)"]);
}

#[test]
fn a_blit_to_the_desktop_shows_a_window_of_its_size() {
    let mut program = Program::default();
    program.surface(PRIMARY, (0, 0), 0x200);
    program.surface(BACK, (8, 4), DEVICE_3D);
    on!(program, SURFACE, PRIMARY, Blt(rect([100, 50, 108, 54]), at(BACK), Arg::Null, 0, Arg::Null););
    assert_eq!(program.names(), ["Window", "Window", "Copy", "Notice", "Present"]);
    assert!(program.listing()[..2].iter().all(|line| line.starts_with("Window(width: 8, height: 4,")));
    assert!(program.messages()[0].contains("desktop's mode"));
}

#[test]
fn where_a_source_lives_decides_who_reads_it() {
    for (kind, from) in [(VIDEO, "Blit(from: Surface(2)"), (SYSTEM, "Blit(from: Image")] {
        let mut program = Program::full_screen(32, 1);
        program.surface(0x10, (2, 1), kind);
        program.write(0x10, 8, reds(&[1, 2]));
        on!(program, SURFACE, 0x10, SetColorKey(0x8, key(1 << 16)););
        on!(program, SURFACE, BACK, BltFast(1, 0, at(0x10), Arg::Null, 1););
        let blit = program.listing().pop().unwrap();
        assert!(blit.starts_with(from) && blit.contains("source_key"), "{blit}");
    }
}

#[test]
fn keys_mirrors_and_stretches_act_on_raw_pixels() {
    let blitted = |flags: u32, effects: Arg| {
        let mut program = Program::full_screen(32, 1);
        program.surface(0x10, (2, 1), SYSTEM);
        program.surface(0x20, (4, 1), TEXTURE | VIDEO);
        program.write(0x10, 8, reds(&[1, 2]));
        program.write(0x20, 16, reds(&[5, 6, 6, 8]));
        on!(program, SURFACE, 0x20, Blt(Arg::Null, at(0x10), Arg::Null, flags, effects););
        program.last_image()
    };
    assert_eq!(blitted(0x800, words([("dwDDFX", 0x2)])), [2, 2, 1, 1]);
    assert_eq!(blitted(0x1_0000, structure([("ddckSrcColorkey", key(1 << 16))])), [5, 6, 2, 2]);
    assert_eq!(blitted(0x4000, structure([("ddckDestColorkey", key(6 << 16))])), [5, 1, 2, 8]);
    // The fork records a union as a member without a name.
    assert_eq!(blitted(0x400, structure([("", Arg::Structure(vec![("dwFillColor", (9 << 16).into())]))])), [9; 4]);
}

#[test]
fn an_eight_bit_screen_is_shown_through_the_palette_of_the_moment() {
    let mut program = Program::full_screen(8, 1);
    let entries = Arg::Array((0..256).map(|index| Arg::from([255 - index, 0, 0, 0])).collect());
    on!(program, "IDirectDraw7", DRAW, CreatePalette(0x44, [[0; 4]], out(0x10)););
    on!(program, SURFACE, PRIMARY, SetPalette(at(0x10)););
    program.write(BACK, 4, Arg::blob(&[0_u8, 1, 2, 3, 4, 5, 6, 7]));
    on!(program, "IDirectDrawPalette", 0x10, SetEntries(0, 0, 256, entries););
    program.flip();
    assert_eq!((program.last_image(), program.messages().len()), ((248..=255).rev().collect(), 0));
    assert!(program.listing()[0].contains("Palette"));
}

#[test]
fn a_lock_waits_and_sends_only_what_it_changed() {
    let mut program = Program::full_screen(32, 1);
    program.write(BACK, 16, reds(&[0, 0, 0, 0, 0, 7, 8, 0]));
    assert_eq!(program.listing()[1], "ReadBack(from: 1)");
    assert!(program.listing()[2].ends_with("to: Surface(1), x: 1, y: 1) with 2x1 pixels"));
    program.lock(BACK, 16, 0x10);
    assert_eq!(program.listing()[3], "ReadBack(from: 1, rect: (x: 0, y: 0, width: 4, height: 2))");
}

#[test]
fn a_lock_tells_the_true_format_of_the_display() {
    let mut program = Program::full_screen(16, 1);
    program.surface(0x10, (1, 1), TEXTURE | VIDEO);
    let masks =
        [("dwFlags", 0x40), ("dwRGBBitCount", 16), ("dwRBitMask", 0x7c00), ("dwGBitMask", 0x3e0), ("dwBBitMask", 0x1f)];
    on!(program, SURFACE, BACK, GetSurfaceDesc(description((4, 2), 0, 0x1000, vec![("ddpfPixelFormat", words(masks))])););
    program.write(0x10, 2, Arg::blob(&[0x7c00_u16]));
    assert_eq!(program.last_image(), [255]);
}

#[test]
fn a_surface_lives_until_all_its_interfaces_are_released() {
    let mut program = Program::full_screen(32, 1);
    program.surface(0x10, (1, 1), TEXTURE | 0x2000_0000);
    on!(program, "IDirectDrawSurface", 0x10, QueryInterface(Arg::Null, out(0x11)); Release(););
    on!(program, SURFACE, 0x11, Blt(Arg::Null, at(BACK), rect([0, 0, 1, 1]), 0, Arg::Null););
    assert_eq!(program.messages(), [""; 0]);
    on!(program, SURFACE, 0x11, Release(););
    on!(program, SURFACE, BACK, Blt(Arg::Null, at(0x11), Arg::Null, 0, Arg::Null););
    assert_eq!(program.messages().len(), 1);
}

#[test]
fn gdi_is_replayed_if_it_was_recorded_and_named_if_not() {
    let mut program = Program::full_screen(32, 1);
    program.surface(0x10, (1, 2), TEXTURE | VIDEO);
    on!(program, SURFACE, 0x10, GetDC(out(0xdc)););
    program.call("bitblt", 0xdc, vec![reds(&[1, 2])]);
    on!(program, SURFACE, 0x10, ReleaseDC(at(0xdc)););
    assert_eq!((program.last_image(), program.messages().len()), (vec![2, 1], 0));
    on!(program, SURFACE, 0x10, GetDC(out(0xdc)); ReleaseDC(at(0xdc)););
    assert!(program.messages()[0].contains("GDI"));
}

#[test]
fn a_program_that_only_locks_the_screen_has_frames() {
    let mut program = Program::full_screen(32, 0);
    (0..3).for_each(|red| program.write(PRIMARY, 16, reds(&[red; 8])));
    assert_eq!(program.names().iter().filter(|name| *name == "Present").count(), 2);
}
