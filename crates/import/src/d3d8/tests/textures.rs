//! Locks of pixels, dirty rectangles, palettes and copies.

use super::*;

const L8: u32 = 50;
const NO_DIRTY_UPDATE: u32 = 0x8000;

/// Each image that the card gets: its level, its corner, and its red bytes.
fn sent(program: &Program) -> Vec<(u8, [i32; 2], Vec<u8>)> {
    let reds = |image: &fillrate_stream::Image| image.pixels().iter().map(|pixel| pixel[0]).collect();
    let image = |command: &Command| match command {
        Command::Texture(texture) => Some((texture.level, [0, 0], reds(texture.image.as_ref()?))),
        Command::Upload(upload) => Some((upload.to.level, [upload.x, upload.y], reds(&upload.image))),
        _ => None,
    };
    program.import().0.iter().filter_map(image).collect()
}

fn bytes(data: &[u8]) -> Arg {
    Arg::blob(data)
}

#[test]
fn a_lock_has_its_recorded_pitch_and_only_its_rectangle_is_sent() {
    let mut program = Program::new();
    program.texture(0x10, 2, 1, L8, 1);
    program.fill(0x10, 4, Arg::Null, 0, bytes(&[1, 2, 99, 99, 3, 4, 99, 99]));
    device!(program, SetTexture(0, at(0x10)););
    program.draw();
    program.fill(0x10, 4, rect([1, 0, 2, 2]), 0, bytes(&[5, 99, 99, 99, 6]));
    program.draw();
    assert_eq!(sent(&program), [(0, [0, 0], vec![1, 2, 3, 4]), (0, [1, 0], vec![5, 6])]);
}

#[test]
fn compressed_rectangles_are_whole_blocks() {
    let mut program = Program::new();
    program.texture(0x10, 8, 1, u32::from_le_bytes(*b"DXT1"), 1);
    device!(program, SetTexture(0, at(0x10)););
    program.draw();
    program.fill(0x10, 16, rect([4, 4, 8, 8]), 0, bytes(&[0x00, 0xf8, 0, 0, 0, 0, 0, 0]));
    program.draw();
    assert_eq!(sent(&program), [(0, [4, 4], vec![255; 16])]);
}

#[test]
fn a_managed_texture_follows_its_dirty_rectangles() {
    let mut program = Program::new();
    program.texture(0x10, 2, 1, L8, 1);
    device!(program, SetTexture(0, at(0x10)););
    program.draw();
    program.fill(0x10, 2, Arg::Null, NO_DIRTY_UPDATE, bytes(&[1, 2, 3, 4]));
    program.draw();
    program.method("Texture", 0x10, "AddDirtyRect", vec![rect([0, 1, 2, 2])]);
    program.draw();
    device!(program, ResourceManagerDiscardBytes(0););
    program.draw();
    assert_eq!(sent(&program), [(0, [0, 1], vec![3, 4]), (0, [0, 0], vec![1, 2, 3, 4])]);
}

#[test]
fn update_texture_copies_what_is_dirty_from_the_levels_that_fit() {
    let mut program = Program::new();
    program.texture(0x10, 4, 0, L8, 2);
    program.texture(0x20, 2, 1, L8, 0);
    device!(program, SetTexture(0, at(0x20)););
    let update = |program: &mut Program, data: [u8; 4], dirty: Option<[i32; 4]>| {
        program.lock(0x10, 1, 0x9000, 2, Arg::Null, NO_DIRTY_UPDATE);
        program.memcpy(0x9000, bytes(&data));
        program.method("Texture", 0x10, "UnlockRect", vec![1.into()]);
        dirty.into_iter().for_each(|dirty| program.method("Texture", 0x10, "AddDirtyRect", vec![rect(dirty)]));
        device!(program, UpdateTexture(at(0x10), at(0x20)););
        program.draw();
    };
    update(&mut program, [1, 2, 3, 4], None);
    update(&mut program, [0; 4], None);
    update(&mut program, [5, 6, 7, 8], Some([2, 3, 4, 4]));
    assert_eq!(sent(&program), [(0, [0, 0], vec![1, 2, 3, 4]), (0, [1, 1], vec![8])]);
}

#[test]
fn a_new_palette_recolours_a_texture() {
    let palette = |red: u32| Arg::Array((0..256).map(|index| Arg::from([red + index, 0, 0, 255])).collect());
    let mut program = Program::new();
    program.texture(0x10, 1, 1, 41, 1);
    program.fill(0x10, 1, Arg::Null, 0, bytes(&[3]));
    device!(program, SetTexture(0, at(0x10)); SetPaletteEntries(0, palette(10)); SetPaletteEntries(1, palette(20)););
    for number in [0, 0, 1] {
        device!(program, SetCurrentTexturePalette(number););
        program.draw();
    }
    assert_eq!(sent(&program), [(0, [0, 0], vec![13]), (0, [0, 0], vec![23])]);
    assert!(program.listing().iter().any(|line| line.contains("palette_entries: 256")));
}

#[test]
fn a_cube_has_six_faces() {
    let mut program = Program::new();
    let locked = structure([("Pitch", 1.into()), ("pBits", at(0x9000))]);
    device!(program, CreateCubeTexture(2, 0, 0, L8, 1, out(0x10)); SetTexture(0, at(0x10)););
    program.method("CubeTexture", 0x10, "LockRect", vec![4.into(), 1.into(), locked, Arg::Null, 0.into()]);
    program.memcpy(0x9000, bytes(&[7]));
    program.draw();
    let levels: Vec<_> = program.listing().into_iter().filter(|line| line.starts_with("Texture")).collect();
    assert_eq!(
        (levels.len(), &levels[9][..]),
        (12, "Texture(id: 3, face: 4, level: 1, format: Luminance) with 1x1 pixels")
    );
    assert!(program.last_draw().0.stages[0].cube);
}

#[test]
fn a_released_texture_goes_once_it_is_unbound() {
    let mut program = Program::new();
    program.texture(0x10, 1, 1, L8, 1);
    device!(program, SetTexture(0, at(0x10)););
    program.method("Texture", 0x10, "Release", Vec::new());
    device!(program, Present(););
    program.draw();
    device!(program, SetTexture(0, Arg::Null); Present(););
    let names: Vec<_> = program.listing().iter().map(|line| line.split('(').next().unwrap().to_owned()).collect();
    assert_eq!(names, ["Window", "Present", "Texture", "Draw", "DeleteTexture", "Present"]);
}

#[test]
fn drawn_pixels_can_go_to_system_memory_and_back() {
    let mut program = Program::new();
    device!(program,
        GetRenderTarget(out(0xb0));
        CreateImageSurface(4, 4, A8R8G8B8, out(0x10));
        CopyRects(at(0x10), Arg::Null, 0, at(0xb0), Arg::Null);
        CopyRects(at(0xb0), rect([8, 8, 10, 10]), 1, at(0x10), [[1, 1]]);
        CopyRects(at(0x10), rect([1, 1, 3, 3]), 1, at(0xb0), Arg::Null);
    );
    let (level, part) = ("Texture(texture: 3, face: 0, level: 0)", "width: 2, height: 2");
    assert_eq!(
        program.listing()[1..],
        [
            "Copy(from: Image(rows: []), rect: (x: 0, y: 0, width: 4, height: 4), to: Surface(0)) with 4x4 pixels",
            &format!("ReadBack(rect: (x: 8, y: 8, {part}))"),
            "Texture(id: 3, format: Rgba8888, size: (4, 4), agp: true)",
            &format!("Copy(rect: (x: 8, y: 8, {part}), to: {level}, x: 1, y: 1, aliased: true)"),
            &format!("Copy(from: {level}, rect: (x: 1, y: 1, {part}), to: Surface(0), x: 1, y: 1)"),
        ]
    );
}

#[test]
fn what_the_recorder_lost_is_reported() {
    let mut program = Program::new();
    program.texture(0x10, 2, 0, L8, 1);
    program.lock(0x10, 0, 0x9000, 2, Arg::Null, 0);
    program.lock(0x10, 1, 0x9004, 1, Arg::Null, 0);
    for level in [1, 0] {
        program.memcpy(0x9004, bytes(&[7]));
        program.method("Texture", 0x10, "UnlockRect", vec![level.into()]);
    }
    device!(program, SetTexture(0, at(0x10)); SetPaletteEntries(0, [[0; 4]]););
    program.draw();
    program.texture(0x20, 1, 1, 41, 1);
    device!(program, SetTexture(0, at(0x20)););
    program.draw();
    assert_eq!(sent(&program), [(1, [0, 0], vec![7])]);
    let imported = program.import();
    let [lock, palette] = imported.notices()[..] else { panic!() };
    assert!(lock.message.contains("several levels") && palette.message.contains("palette"));
}
