//! Logs on standard input.

use crate::sandbox::{ARENA, Sandbox};
use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

#[test]
fn every_format_gives_the_same_report_from_a_pipe_as_from_its_file() {
    let sandbox = Sandbox::new();
    for name in ["a.jsonl", "a.frlog", "a.ron"] {
        sandbox.ok(&format!("convert scene:munsell,frames=2,width=32,height=24 {name}"));
        let piped = sandbox.shell(&format!("cat {name} | fillrate replay - --hashes --json -"));
        let stored = sandbox.ok(&format!("replay {name} --hashes --json -"));
        assert_eq!(piped.stdout.replace("standard input", name), stored, "{}", piped.stderr);
    }
}

#[test]
fn jobs_that_read_a_log_twice_take_a_pipe() {
    let sandbox = Sandbox::new();
    sandbox.ok(&format!("convert {ARENA} a.frlog"));
    let script = "cat a.frlog | fillrate convert - piped.frlog --frames 2
        fillrate convert a.frlog stored.frlog --frames 2
        cmp piped.frlog stored.frlog";
    let outcome = sandbox.shell(script);
    assert_eq!(outcome.status, Some(0), "{}", outcome.stderr);
}

#[test]
fn a_frames_row_comes_before_the_next_frame_is_sent() {
    let sandbox = Sandbox::new();
    let mut replay = sandbox.command("replay - --csv -").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let (mut feed, output) = (replay.stdin.take().unwrap(), BufReader::new(replay.stdout.take().unwrap()));
    let (sender, rows) = std::sync::mpsc::channel();
    std::thread::spawn(move || output.lines().skip(1).try_for_each(|row| sender.send(row.unwrap())));
    writeln!(feed, r#"{{"Window": {{"width": 8, "height": 8}}}}"#).unwrap();
    for frame in 0..3 {
        writeln!(feed, "{{\"Clear\": {{\"depth\": 1}}}}\n{{\"Present\": {{}}}}").unwrap();
        // The limit only turns a deadlock into a failure.
        let row = rows.recv_timeout(std::time::Duration::from_secs(300)).unwrap();
        assert!(row.starts_with(&format!("{frame},")), "{row}");
    }
    drop(feed);
    assert!(replay.wait().unwrap().success() && rows.recv().is_err());
}

#[test]
fn bad_input_on_a_pipe_is_named() {
    let sandbox = Sandbox::new();
    for (input, saying) in [
        ("", "cannot read standard input: it is empty"),
        ("a line of plain text", "standard input is not a log"),
        (r#"{"Window": {}}\n{"Clear": 1}"#, "standard input: line 2, column 11"),
    ] {
        let outcome = sandbox.shell(&format!("printf '{input}' | fillrate replay -"));
        assert!(outcome.status == Some(2) && outcome.stderr.contains(saying), "{}", outcome.stderr);
    }
}

#[test]
fn a_report_may_replace_other_json_but_not_a_log() {
    let sandbox = Sandbox::with("a.jsonl", "{\"Window\": {\"width\": 8}}\n{\"Present\": {}}\n");
    sandbox.write("rows.jsonl", "{\"log\": \"a\"}\n");
    sandbox.ok("replay a.jsonl --json rows.jsonl");
    sandbox.ok("replay a.jsonl --json rows.jsonl");
    sandbox.refuses("replay scene:z-order --json a.jsonl", "it is a log");
}
