use crate::sandbox::{ARENA, NUMBERED, Sandbox};
use signal_hook::consts::SIGINT;
use std::os::unix::process::ExitStatusExt;

#[test]
fn no_input_is_overwritten_by_any_of_its_names() {
    let sandbox = Sandbox::with("a.ron", NUMBERED);
    sandbox.write("chip.ron", "(core_mhz: 100)");
    std::os::unix::fs::symlink("a.ron", sandbox.path("link.ron")).unwrap();
    for arguments in [
        "convert a.ron ./a.ron",
        "convert a.ron link.ron",
        "replay link.ron --json a.ron",
        "replay a.ron --chip chip.ron,core_mhz=90 --html chip.ron",
        "sweep a.ron --csv a.ron",
        "inspect a.ron --pixel 0,0 --json a.ron",
    ] {
        sandbox.refuses(arguments, "is an input");
    }
    assert_eq!(sandbox.read("a.ron"), NUMBERED);
}

#[test]
fn the_images_that_a_log_names_are_inputs_too() {
    let copy = r#"Copy(from: Image(file: "frame-0000.png"), rect: (width: 2, height: 2), to: Surface(0))"#;
    let sandbox = Sandbox::with("a.ron", format!("Log(commands: [Window(width: 4, height: 4), {copy}, Present()])"));
    let picture = |level| image::RgbImage::from_pixel(2, 2, [level; 3].into());
    picture(7).save(sandbox.path("frame-0000.png")).unwrap();
    for arguments in ["replay a.ron --png .", "replay a.ron --json frame-0000.png", "sweep a.ron --csv frame-0000.png"]
    {
        sandbox.refuses(arguments, "is an input");
    }
    assert_eq!(sandbox.picture("frame-0000.png"), picture(7));

    let digest = || sandbox.json("replay a.ron")["log"]["digest"].clone();
    let before = digest();
    picture(8).save(sandbox.path("frame-0000.png")).unwrap();
    assert_ne!(digest(), before);

    std::fs::rename(sandbox.path("frame-0000.png"), sandbox.path("wall.png")).unwrap();
    sandbox.write("a.ron", sandbox.read("a.ron").replace("frame-0000", "wall"));
    sandbox.ok("replay a.ron --png .");
    assert_eq!(sandbox.list("."), ["a.ron", "frame-0000.png", "wall.png"]);
}

#[test]
fn a_report_replaces_no_log_whether_or_not_it_is_read() {
    let sandbox = Sandbox::with("a.ron", NUMBERED);
    sandbox.ok("convert a.ron b.frlog");
    sandbox.write("text", NUMBERED);
    sandbox.write("broken.ron", "Log(comands: [])");
    // A Snappy chunk of one byte: the header of version 5.
    sandbox.write("recording", b"at\x03\0\0\0\x01\0\x05");
    for log in ["b.frlog", "text", "broken.ron", "recording"] {
        let before = std::fs::read(sandbox.path(log)).unwrap();
        for command in ["sweep a.ron --csv", "replay a.ron --json", "replay a.ron --html", "replay a.ron --timeline"] {
            sandbox.refuses(&format!("{command} {log}"), "is a log or a recording");
        }
        assert_eq!(std::fs::read(sandbox.path(log)).unwrap(), before);
    }
    sandbox.ok("convert a.ron b.frlog");
}

#[test]
fn other_files_are_replaced() {
    let sandbox = Sandbox::with("a.ron", NUMBERED);
    for old in ["", "\n", "(a note)", "at last"] {
        sandbox.write("out", old);
        for flag in ["--json", "--csv", "--html", "--timeline", "--json"] {
            sandbox.ok(&format!("replay a.ron {flag} out"));
        }
    }
}

#[test]
fn a_descriptor_is_written_as_a_stream() {
    let sandbox = Sandbox::with("a.ron", NUMBERED);
    let rows = sandbox.ok("sweep a.ron --csv -");
    std::os::unix::fs::symlink("/dev/stdout", sandbox.path("link")).unwrap();
    for output in ["/dev/stdout >>", "link >>", "/dev/stderr 2>>", "/dev/fd/3 3>>"] {
        sandbox.write("all.csv", "earlier\n");
        assert_eq!(sandbox.shell(&format!("fillrate sweep a.ron --csv {output} all.csv")).status, Some(0));
        assert_eq!(sandbox.read("all.csv"), format!("earlier\n{rows}"), "{output}");
    }
    assert!(sandbox.path("link").is_symlink());
    sandbox.ok("replay a.ron --csv /dev/null --json /dev/null");
}

#[test]
fn a_file_keeps_its_mode_and_one_that_is_read_only_its_contents() {
    let sandbox = Sandbox::with("a.ron", NUMBERED);
    for (command, file) in
        [("replay a.ron --json o", "o"), ("convert a.ron b.ron", "b.ron"), ("replay a.ron --png .", "frame-0000.png")]
    {
        sandbox.write(file, "old");
        sandbox.shell(&format!("chmod 444 {file}"));
        sandbox.refuses(command, "read-only");
        assert_eq!(sandbox.read(file), "old");
        sandbox.shell(&format!("chmod 660 {file}"));
        sandbox.ok(command);
        assert_eq!(sandbox.mode(file), 0o660);
    }
}

#[test]
fn older_pictures_are_named() {
    let sandbox = Sandbox::new();
    let warnings = |frames| sandbox.run(&format!("replay scene:z-order,frames={frames} --size 8x8 --png p")).stderr;
    assert_eq!([warnings(5), warnings(5)], ["", ""]);
    assert!(warnings(2).contains("3 older pictures that this run did not write, starting with p/frame-0002.png"));
}

#[test]
fn names_do_not_command_the_terminal() {
    let sandbox = Sandbox::with("\x1b.ron", NUMBERED);
    sandbox.write("c.ron", r#"(name: "\u{1b}[31m")"#);
    for arguments in ["chips c.ron", "compare \x1b.ron --chip c.ron --chip tnt2", "info \x1b.ron", "info absent\x1b"] {
        let outcome = sandbox.run(arguments);
        let said = outcome.stdout + &outcome.stderr;
        assert!(!said.contains('\x1b') && said.contains(r"\u{1b}"), "{arguments}: {said}");
    }
}

#[test]
fn a_report_in_utf16_is_read() {
    let sandbox = Sandbox::with("a.ron", NUMBERED);
    sandbox.ok("replay a.ron --json a.json");
    let same = sandbox.ok("compare a.json a.json");
    sandbox.save_as_utf16("a.json");
    assert_eq!(sandbox.ok("compare a.json a.json"), same);
}

#[test]
fn a_write_that_fails_keeps_the_old_file() {
    let sandbox = Sandbox::with("report.json", "old");
    for output in ["--json report.json", "--png ."] {
        // A limit on the size of files acts as a full disk does.
        let outcome = sandbox.shell(&format!("trap '' XFSZ; ulimit -f 1; fillrate replay {ARENA} {output}"));
        assert!(outcome.status == Some(2) && outcome.stderr.contains("cannot write"), "{}", outcome.stderr);
        assert_eq!((sandbox.list(".").len(), &sandbox.read("report.json")[..]), (1, "old"));
    }
}

#[test]
fn a_closed_pipe_ends_the_program_quietly() {
    let sandbox = Sandbox::with("a.ron", NUMBERED);
    for arguments in ["dump a.ron", "replay a.ron", "replay a.ron --json -", "sweep a.ron --csv -", "completions zsh"] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let output = sandbox.command(arguments).stdout(writer).output().unwrap();
        assert_eq!((output.status.code(), &output.stderr[..]), (Some(0), &[][..]), "{arguments}");
    }
}

#[test]
fn a_closed_pipe_does_not_cost_the_other_outputs() {
    let sandbox = Sandbox::with("a.ron", NUMBERED);
    for (arguments, file) in [
        ("replay a.ron --csv - --json a.json", "a.json"),
        ("replay scene:z-order,frames=999,width=8,height=8 --csv - --png out", "out/frame-0998.png"),
        ("sweep a.ron --vary core_mhz=90,100 --csv - --html a.html", "a.html"),
    ] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        assert!(sandbox.command(arguments).stdout(writer).status().unwrap().success(), "{arguments}");
        assert!(sandbox.path(file).exists(), "{arguments}");
    }
}

#[test]
fn an_interrupted_run_leaves_only_whole_files() {
    let sandbox = Sandbox::new();
    let run = "replay scene:z-order,frames=1000000,width=64,height=48 --json report.json --csv frames.csv --png .";
    let mut child = sandbox.command(run).spawn().unwrap();
    while sandbox.list(".").len() < 3 {
        assert!(child.try_wait().unwrap().is_none());
        std::thread::sleep(std::time::Duration::from_millis(5));
    }
    sandbox.shell(&format!("kill -INT {0}; kill -INT {0}", child.id()));
    assert_eq!(child.wait().unwrap().signal(), Some(SIGINT));
    for name in sandbox.list(".") {
        assert!(name.starts_with("frame-"), "{name}");
        assert_eq!(sandbox.picture(&name).dimensions(), (64, 48));
    }
}

#[test]
fn every_page_has_a_title_a_style_and_the_policy_that_keeps_it_offline() {
    let sandbox = Sandbox::with("a.ron", NUMBERED);
    for (command, title) in [("replay", "a.ron"), ("sweep", "Frame rate"), ("inspect", "Frame 0 of a.ron")] {
        sandbox.ok(&format!("{command} a.ron --html a.html"));
        let page = sandbox.read("a.html");
        let (head, body) = page.split_once("</head>").unwrap();
        assert!(head.starts_with("<!doctype html>") && head.contains(&format!("<title>{title} · fillrate</title>")));
        assert!(head.contains(r#""Content-Security-Policy" content="default-src 'none';"#) && head.contains("body {"));
        assert!(
            body.contains("<main>") && body.contains("<script>") && body.trim_end().ends_with("</html>"),
            "{command}"
        );
    }
}
