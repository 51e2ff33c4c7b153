//! `verify`, on the project's vectors and on a user's own.

use crate::sandbox::{NUMBERED, Sandbox};

/// A textured square, then a single point in front of it.
const SQUARE: &str = r#"Log(commands: [
    Window(width: 64, height: 64),
    Clear(color: (0, 0, 0, 1), depth: 1, stencil: 0),
    Depth(compare: LessEqual),
    Texture(id: 0, size: (32, 32)),
    Stages([(texture: 0)]),
    Draw(primitive: Quads, space: Window, vertices: (
        position: [(0, 0, 0.5), (0, 64, 0.5), (64, 64, 0.5), (64, 0, 0.5)],
        texcoords: [[(0, 0), (0, 2), (2, 2), (2, 0)]],
    )),
    Stages([]),
    Draw(primitive: Points, space: Window, vertices: (position: [(5.5, 7.5, 0.25)], color: [(0, 1, 0)])),
    Present(),
])"#;

fn blessed() -> Sandbox {
    let sandbox = Sandbox::with("mine/square.ron", SQUARE);
    assert_eq!(
        sandbox.ok("verify mine --bless --chip tnt"),
        "blessed square\n  tnt: new\n1 case: 1 blessed, 0 unchanged.\n"
    );
    sandbox
}

/// Checks that `verify` exits with 1, and says all these things.
#[track_caller]
fn fails(sandbox: &Sandbox, arguments: &str, sayings: &[&str]) {
    let outcome = sandbox.run(&format!("verify {arguments}"));
    assert_eq!(outcome.status, Some(1), "{}{}", outcome.stdout, outcome.stderr);
    for saying in sayings {
        assert!(outcome.stdout.contains(saying), "expected `{saying}` in:\n{}", outcome.stdout);
    }
}

#[test]
fn the_projects_vectors_pass() {
    let vectors = concat!(env!("CARGO_MANIFEST_DIR"), "/../../test-vectors");
    let output = Sandbox::new().command("verify").arg(vectors).output().unwrap();
    let said = String::from_utf8_lossy(&output.stdout) + String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success() && output.stderr.is_empty(), "{said}");
}

#[test]
fn a_changed_pixel_is_traced_to_its_draw_and_shown() {
    let sandbox = blessed();
    sandbox.write("mine/square.ron", SQUARE.replace("color: [(0, 1, 0)]", "color: [(0, 1, 1)]"));
    let place =
        "frame 0, draw 2: colour differs; at the frame's end, colour at 5,7 was #00ff00ff, is #00ffffff (1 pixel";
    fails(&sandbox, "mine", &["FAILED square on tnt", place, "the log has changed"]);

    let image = sandbox.picture("mine/differences/square.tnt.png");
    let marked: Vec<_> =
        image.enumerate_pixels().filter(|pixel| pixel.2.0 == [255, 0, 255]).map(|(x, y, _)| (x, y)).collect();
    assert_eq!(marked, [(2 * 128 + 5, 7)]);

    assert!(sandbox.ok("verify mine --bless").contains(place));
    assert_eq!(sandbox.ok("verify mine"), "1 case: 1 passed, 0 failed.\n");
    assert!(sandbox.list("mine/differences").is_empty());
}

#[test]
fn depth_is_checked_as_well() {
    let sandbox = blessed();
    sandbox.write("mine/square.ron", SQUARE.replace("7.5, 0.25", "7.5, 0"));
    fails(&sandbox, "mine", &["draw 2: depth differs", "depth at 5,7 was 4194304, is 0"]);
}

#[test]
fn a_difference_that_later_draws_cover_is_still_found() {
    let sandbox = Sandbox::with("mine/calls.ron", NUMBERED);
    sandbox.ok("verify mine --bless");
    sandbox.write("mine/calls.ron", NUMBERED.replace("(1, 0, 0, 1)", "(1, 1, 0, 1)"));
    fails(
        &sandbox,
        "mine",
        &["draw 0 (clear, call 10): colour differs", "later draws have covered it", "on tnt", "on radeon-ddr"],
    );
}

#[test]
fn an_edited_or_missing_picture_fails() {
    let (sandbox, file) = (blessed(), "mine/expected/square.tnt.0.png");
    let mut picture = sandbox.picture(file);
    picture[(64 + 3, 64 + 4)].0 = [9; 3];
    picture.save(sandbox.path(file)).unwrap();
    fails(&sandbox, "mine", &["square.tnt.0.png does not: stencil at 3,4 was 9, is 0", "log and chip are the same"]);
    std::fs::remove_file(sandbox.path(file)).unwrap();
    fails(&sandbox, "mine", &["cannot read"]);
    sandbox.ok("verify mine --bless");
    sandbox.ok("verify mine");
}

#[test]
fn a_changed_cache_fails_on_traffic_alone() {
    // The 4 KiB texture is read once through a cache that holds it.
    let first = "on tnt\n  the chip's key cache.texture_bytes was ";
    let saying = [
        first,
        ", is 256\n  frame 0: its time was ",
        "frame 0, draw 1: bytes.texture was 4096, is ",
        "the chip's settings have changed",
    ];
    fails(&blessed(), "mine --set cache.texture_bytes=256", &saying);
}

#[test]
fn an_older_model_is_named() {
    let (sandbox, file) = (blessed(), "mine/expected/square.ron");
    let older = sandbox.read(file).replace(env!("CARGO_PKG_VERSION"), "0.0.1");
    sandbox.write(file, &older);
    assert_eq!(sandbox.ok("verify mine --bless"), "1 case: 0 blessed, 1 unchanged.\n");
    sandbox.write(file, older.replace("\"triangles\": [0, 2,", "\"triangles\": [0, 3,"));
    fails(&sandbox, "mine", &["triangles was 3, is 2", "the model has changed (blessed by fillrate 0.0.1"]);
}

#[test]
fn added_draws_and_frames_fail() {
    let sandbox = blessed();
    sandbox.write("mine/square.ron", SQUARE.replace("Present(),", "Clear(stencil: 0), Present(), Present(),"));
    fails(&sandbox, "mine", &["the number of frames was 1, is 2", "draw 3: was `present`, is `clear`"]);
}

#[test]
fn nothing_to_check_is_a_failure() {
    let sandbox = Sandbox::with("mine/notes.txt", "");
    fails(&sandbox, "mine", &["has no cases"]);
    fails(&sandbox, "mine --bless", &["has no cases"]);
    sandbox.write("mine/square.ron", SQUARE);
    fails(&sandbox, "mine", &["there is no expectation"]);
    fails(&sandbox, "mine --only circle", &["has no cases named like `circle`"]);
    sandbox.refuses("verify absent", "cannot read absent");
    sandbox.refuses("verify", "test-vectors, which does not exist: name the folder");
}

#[test]
fn a_cut_frame_remembers_its_chip_file_and_moves_with_it() {
    let sandbox = Sandbox::with("mine/card.ron", "(extends: \"tnt2\", memory: (mhz: 150))");
    sandbox.write("mine/game/.keep", "");
    sandbox.ok("convert scene:overdraw,width=32,height=32 mine/game/hall.frlog --frames 2");
    assert!(
        sandbox
            .ok("verify mine --bless --chip mine/card.ron")
            .starts_with("blessed game/hall\n  ../card.ron: new\n1 case")
    );
    std::fs::rename(sandbox.path("mine"), sandbox.path("moved")).unwrap();
    sandbox.ok("verify moved");
    sandbox.write("moved/card.ron", "(extends: \"tnt2\", memory: (mhz: 100))");
    fails(&sandbox, "moved", &["FAILED game/hall on ../card.ron", "the chip's settings have changed"]);
}

#[test]
fn cases_ron_adds_scenes_and_chooses_chips() {
    let sandbox = blessed();
    sandbox.write(
        "mine/cases.ron",
        "\u{feff}(chips: [\"reference\"], cases: {\r\n\"two\": (scene: \"z-order\", size: (8, 6), color_bits: 16, chips: [\"tnt2\"]),\r\n})",
    );
    assert!(sandbox.ok("verify mine --bless").contains("tnt: no longer checked"));
    assert_eq!(sandbox.list("mine/expected"), ["square.reference.0.png", "square.ron", "two.ron", "two.tnt2.0.png"]);
    assert_eq!(sandbox.picture("mine/expected/two.tnt2.0.png").dimensions(), (16, 12));

    for (manifest, complaint) in [
        ("(cases: {\"absent\": ()})", "case `absent` has no log"),
        ("(cases: {\"square\": (scene: \"arena\")})", "two cases are named `square`"),
        ("(cases: {\"a\": (scene: \"arena\"), \"a\": (scene: \"munsell\")})", "`a` is named twice"),
        ("(cases: {\"../up\": (scene: \"arena\")})", "cannot name a case"),
        ("(cases: {\"square\": (color_bits: 24)})", "write 16 or 32"),
        ("(\nchip: [])", "line 2"),
    ] {
        sandbox.write("mine/cases.ron", manifest);
        sandbox.refuses("verify mine", complaint);
    }
}

#[test]
fn a_broken_log_does_not_stop_the_other_cases() {
    let sandbox = blessed();
    sandbox.write("mine/broken.ron", "Log(commands: [Windoe()])");
    let outcome = sandbox.run("verify mine");
    assert_eq!((outcome.status, &outcome.stdout[..]), (Some(2), "2 cases: 1 passed, 0 failed, 1 could not be run.\n"));
    assert!(outcome.stderr.contains("case broken"), "{}", outcome.stderr);
}

#[test]
fn a_bad_expectation_blocks_only_its_own_case() {
    let sandbox = Sandbox::with("mine/calls.ron", NUMBERED);
    sandbox.write("mine/card.ron", "(core_mhz: 100)");
    sandbox.ok("verify mine --bless --chip mine/card.ron");
    sandbox.write("mine/expected/calls.ron", "<<<<<<< HEAD");
    sandbox.write("mine/square.ron", SQUARE);
    let outcome = sandbox.run("verify mine --bless");
    assert!(outcome.stdout.ends_with("2 cases: 1 blessed, 0 unchanged, 1 could not be run.\n"), "{}", outcome.stdout);
    assert!(outcome.status == Some(2) && outcome.stderr.contains("case calls"), "{}", outcome.stderr);
    sandbox.ok("verify mine --only square");
}

#[test]
fn linked_folders_are_followed_once() {
    let sandbox = blessed();
    sandbox.write("more/calls.ron", NUMBERED);
    sandbox.shell("ln -s ../more mine/linked; ln -s . mine/again; ln -s absent mine/gone");
    fails(&sandbox, "mine", &["FAILED linked/calls", "2 cases: 1 passed, 1 failed"]);
    let warnings = sandbox.run("verify mine").stderr;
    assert!(warnings.contains("mine/again is not followed") && warnings.contains("mine/gone is not"), "{warnings}");
}

#[test]
fn set_yields_to_a_chips_own_overrides() {
    let sandbox = Sandbox::with("mine/square.ron", SQUARE);
    sandbox.ok("verify mine --bless --chip tnt,cache.texture_bytes=4096");
    sandbox.ok("verify mine --set cache.texture_bytes=256");
}

#[test]
fn a_suite_in_utf16_passes() {
    let sandbox = blessed();
    sandbox.write("mine/cases.ron", "(chips: [\"tnt\"])");
    for file in ["mine/cases.ron", "mine/square.ron", "mine/expected/square.ron"] {
        sandbox.save_as_utf16(file);
    }
    assert_eq!(sandbox.ok("verify mine"), "1 case: 1 passed, 0 failed.\n");
}

#[test]
fn an_edited_chip_file_has_its_key_named() {
    let sandbox = Sandbox::with("mine/square.ron", SQUARE);
    sandbox.write("chip.ron", "(extends: \"tnt\", memory: (mhz: 100))");
    sandbox.ok("verify mine --bless --chip chip.ron");
    sandbox.write("chip.ron", "(extends: \"tnt\", memory: (mhz: 50))");
    fails(&sandbox, "mine", &["\n  the chip's key memory.mhz was 100, is 50\n  frame 0: its time was"]);
}

#[test]
fn another_renderers_pictures_are_held_to_a_tolerance() {
    let (sandbox, file) = (blessed(), "theirs/square/frame-0000.png");
    sandbox.write("theirs/notes.txt", "");
    fails(&sandbox, "mine --pictures theirs", &["there is no picture: save it as theirs/square/frame-0000.png"]);
    sandbox.ok("replay mine/square.ron --png theirs/square");
    assert_eq!(sandbox.ok("verify mine --pictures theirs"), "1 case: 1 passed, 0 failed.\n");

    let mut picture = sandbox.picture(file);
    picture[(5, 7)].0 = [0, 252, 1];
    picture.save(sandbox.path(file)).unwrap();
    let saying = ["colour at 5,7 is #00fc01ff, and should be #00ff00ff (1 pixel in all, off by up to 3)", "see mine/"];
    fails(&sandbox, "mine --pictures theirs --tolerance 2 --json outcome.json", &saying);
    let outcome: serde_json::Value = serde_json::from_str(&sandbox.read("outcome.json")).unwrap();
    assert!(outcome["succeeded"] == false && outcome["cases"][0]["outcome"] == "failed", "{outcome}");
    assert_eq!(sandbox.json("verify mine --pictures theirs --tolerance 3")["passed"], 1);

    image::RgbImage::new(3, 2).save(sandbox.path(file)).unwrap();
    fails(&sandbox, "mine --pictures theirs", &["is 3x2, and should be 64x64"]);
    sandbox.write(file, "no picture");
    assert_eq!(sandbox.run("verify mine --pictures theirs").status, Some(2));
    sandbox.refuses("verify mine --pictures absent", "cannot read absent");
    sandbox.refuses("verify mine --tolerance 2", "--pictures");
}

#[test]
fn a_picture_of_all_buffers_has_its_depth_checked_too() {
    let sandbox = blessed();
    sandbox.ok("verify mine --pictures mine/expected");
    let mut picture = sandbox.picture("mine/expected/square.tnt.0.png");
    picture[(5, 64 + 7)].0 = [0x40, 0, 9];
    sandbox.write("theirs/notes.txt", "");
    picture.save(sandbox.path("theirs/square.tnt.0.bmp")).unwrap();
    fails(&sandbox, "mine --pictures theirs", &["depth at 5,7 is 4194313, and should be 4194304"]);
}
