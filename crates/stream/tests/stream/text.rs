//! Logs as people type them.

use crate::{assert_refused, commands, decode, read};
use fillrate_stream::*;
use std::path::Path;

const TRIANGLE: &str = "Log(
    commands: [
        Clear(color: (0, 0, 0.5, 1)),
        Draw(vertices: (position: [(-1, -1), (1, -1), (0, 1)], fog: [1, -2, 0.5])),
        Present(),
    ],
)";

#[test]
fn a_triangle_needs_no_ceremony() {
    let vertices = Vertices::default()
        .with_position([[-1.0, -1.0], [1.0, -1.0], [0.0, 1.0]].into_iter().collect())
        .with_fog([[1.0], [-2.0], [0.5]].into_iter().collect());
    let expected = [
        Command::Clear(Clear::default().with_color(Some([0.0, 0.0, 0.5, 1.0]))),
        Command::Draw(Draw::default().with_vertices(vertices)),
        Command::Present(Present::default()),
    ];
    assert_eq!(decode(TRIANGLE).unwrap(), expected);
}

#[test]
fn editors_and_habits_change_nothing() {
    let variants = [
        format!("\u{feff}{}\r\n", TRIANGLE.replace('\n', "\r\n")),
        format!("\n\n// A remark.\n{} // Another.", TRIANGLE.replace("),\n", ") /* ], */ , // ),\n")),
        TRIANGLE.replace("Log(", "(version: 1,").replace("(0, 1)]", "[0.0, 1,],]").replace("    ", "\t"),
        TRIANGLE.replace("(0, 0, 0.5, 1)", "Some(0, 0, 5e-1, 1)").replace("Present(),", "Present() // The end."),
    ];
    for text in variants {
        assert_eq!(log::format_of(&text.as_bytes()[..16]), Some(log::Format::Ron));
        assert_eq!(decode(&text), decode(TRIANGLE), "{text}");
    }
}

#[test]
fn an_error_shows_its_line() {
    let check = |from, to, parts: &[&str]| assert_refused(TRIANGLE.replace(from, to), parts);
    check("color:", "colour:", &["line 3, column 21", "`colour`", "`color`", "Clear(colour: (0, 0, 0.5, 1)),"]);
    check("Present", "Swap", &["line 5", "`Swap`", "`Present`"]);
    check("(0, 1)]", "\n(0, 1, 2)]", &["line 5", "this vertex has 3 numbers, but the first has 2"]);
    check("(0, 1)]", "(1, 2, 3, 4, 5)]", &["line 4", "at most four"]);
    check("1)),\n", "1))\n", &["line 4", "comma"]);
    check("commands", "version: 3, scenes", &["version 3", "up to version 2"]);
    check("Present()", r#"Output(mask: "RGX")"#, &["line 5", "'X' is not a channel"]);
    check("Present()", r#"Upload(image: (rows: ["12345"]))"#, &["`12345` is not a pixel"]);
    check("Present()", r#"Upload(image: (rows: ["123456", ""]))"#, &["this row has 0 pixels, but the first has 1"]);
    assert_refused(b"Log(\n// caf\xe9\n)", &["line 2, column 7", "not UTF-8"]);
}

#[test]
fn text_is_read_by_its_byte_order_mark() {
    let folder = tempfile::tempdir().unwrap();
    let read = |bytes: &[u8]| {
        assert_eq!(log::format_of(&bytes[..16]), Some(log::Format::Ron));
        std::fs::write(folder.path().join("a.ron"), bytes).unwrap();
        log::open(folder.path().join("a.ron")).unwrap().collect::<Result<Vec<_>, _>>().unwrap()
    };
    for opening in ["", "\r\n", "// café\r\n"] {
        let text = format!("\u{feff}{opening}Log(commands: [Call(7)])");
        assert_eq!(read(text.as_bytes()), [fillrate_stream::Command::Call(7)]);
        for bytes in [u16::to_le_bytes, u16::to_be_bytes] {
            assert_eq!(read(&text.encode_utf16().flat_map(bytes).collect::<Vec<_>>()), read(text.as_bytes()));
        }
    }
}

#[test]
fn other_files_and_excesses_are_refused() {
    for other in [&b""[..], b"\x89PNG\r\n", b"at\x10\0\0\0", b"(\xb5\x2f\xfd\x04\0", b"hello"] {
        assert_eq!(log::format_of(other), None);
        assert_refused(other, &["not a fillrate log"]);
    }
    assert_refused(format!("(commands: [Stages([{}])])", "(),".repeat(5000)), &["limit of 4096"]);
    assert_refused(format!("(commands: [Draw(vertices: (fog: {}", "[".repeat(100_000)), &["line 1, column 36"]);
}

#[test]
fn inline_pixels_may_have_alpha_and_a_key() {
    let upload =
        commands(r#"Upload(image: (rows: ["FF00ff 01020304", "ff00ff80  000000"], color_key: (255, 0, 255)))"#);
    let image = Image::new(2, 2, [[0; 4], [1, 2, 3, 4], [255, 0, 255, 128], [0, 0, 0, 255]]).unwrap();
    assert_eq!(upload, [Command::Upload(Upload::default().with_image(image))]);
}

fn load_image(folder: &Path, fields: &str) -> Result<Image, String> {
    std::fs::write(folder.join("log.ron"), format!("(commands: [Upload(image: ({fields}))])")).unwrap();
    let Command::Upload(upload) = read(folder.join("log.ron"))?.remove(0) else { panic!("an upload was written") };
    Ok(upload.image)
}

fn save_picture(path: &Path) {
    image::RgbImage::from_raw(1, 2, vec![255, 0, 255, 1, 2, 3]).unwrap().save(path).unwrap();
}

#[test]
fn images_load_from_below_the_log() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::create_dir(folder.path().join("é art")).unwrap();
    for name in ["top.png", "é art/wall.bmp"] {
        save_picture(&folder.path().join(name));
        let image = load_image(folder.path(), &format!("file: {name:?}, color_key: (255, 0, 255)"));
        assert_eq!(image, Ok(Image::new(1, 2, [[0; 4], [1, 2, 3, 255]]).unwrap()));
    }
}

#[test]
fn images_load_from_nowhere_else() {
    let root = tempfile::tempdir().unwrap();
    let (folder, outside) = (root.path().join("logs"), root.path().join("outside.png"));
    std::fs::create_dir(&folder).unwrap();
    save_picture(&outside);
    let mut names = vec![Path::new("../outside.png"), &outside];
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink(&outside, folder.join("link.png")).unwrap();
        names.push(Path::new("link.png"));
    }
    for name in names {
        assert!(
            load_image(&folder, &format!("file: {name:?}")).unwrap_err().contains("only files below its own folder")
        );
    }
    image::GrayImage::new(4097, 1).save(folder.join("wide.png")).unwrap();
    assert!(load_image(&folder, r#"file: "wide.png""#).unwrap_err().contains("limit of 4096"));
    assert!(load_image(&folder, r#"file: "gone.png""#).unwrap_err().contains(r#"cannot load the image "gone.png""#));
}
