use crate::sandbox::{ARENA, NUMBERED, Sandbox, csv_rows, items, member};
use fillrate::gpu::Counter;
use serde_json::{Value, json};

fn sum(parts: &[Value], path: &str) -> u64 {
    parts.iter().map(|part| member(part, path).as_u64().unwrap()).sum()
}

#[test]
fn draws_sum_to_frames_and_frames_to_the_total() {
    let report = Sandbox::new().json(&format!("replay {ARENA} --chip radeon-ddr --draws"));
    assert_eq!((&report["schema"], &report["chip"]["name"]), (&json!(1), &json!("radeon-ddr")));
    for Counter { path, .. } in Counter::all().iter().filter(|counter| counter.path != "seconds") {
        assert_eq!(*member(&report["total"], path), sum(items(&report["frames"]), path), "{path}");
        for frame in items(&report["frames"]) {
            assert_eq!(*member(frame, path), sum(items(&frame["per_draw"]), path), "{path}");
        }
    }
}

#[test]
fn threads_and_pictures_change_no_figure() {
    let sandbox = Sandbox::new();
    let run = |flags| sandbox.json(&format!("replay {ARENA} --chip radeon-ddr {flags}"));
    let hashed = run("--hashes --threads 1");
    assert_eq!(hashed, run("--hashes --threads 4"));
    assert_eq!(hashed["total"], run("")["total"]);
}

#[test]
fn chosen_frames_are_those_of_a_full_run() {
    let sandbox = Sandbox::new();
    let all = sandbox.json(&format!("replay {ARENA} --hashes --png all"));
    let one = sandbox.json(&format!("replay {ARENA} --hashes --png one --frames 1"));
    assert_eq!(items(&one["frames"]), &items(&all["frames"])[1..2]);
    assert_eq!((&one["total"]["bytes"], &one["log"]), (&all["frames"][1]["bytes"], &all["log"]));
    assert_eq!(sandbox.list("one"), ["frame-0001.png"]);
    assert_eq!(sandbox.picture("one/frame-0001.png"), sandbox.picture("all/frame-0001.png"));
}

#[test]
fn a_run_ends_with_the_last_chosen_frame() {
    let report = Sandbox::new().json("replay scene:arena,frames=1000000,width=64,height=64 --frames 1");
    assert_eq!(items(&report["frames"]).len(), 1);
}

#[test]
fn drawing_after_the_last_present_is_a_frame() {
    let sandbox = Sandbox::with("a.ron", "Log(commands: [Window(), Present(), Clear(color: (1, 1, 1, 1))])");
    sandbox.ok("replay a.ron --png out");
    assert_eq!(sandbox.picture("out/frame-0001.png")[(0, 0)].0, [255; 3]);
}

#[test]
fn a_call_shows_the_buffer_as_it_left_it() {
    let sandbox = Sandbox::with("a.ron", NUMBERED);
    sandbox.ok("replay a.ron --calls 10,19-20,30,45 --png out");
    let (red, green, blue) = ([255, 0, 0], [0, 255, 0], [0, 0, 255]);
    let expected = [(10, red), (19, red), (20, green), (30, green), (45, blue)];
    assert_eq!(sandbox.list("out").len(), expected.len());
    for (call, color) in expected {
        assert_eq!(sandbox.picture(&format!("out/call-{call:06}.png"))[(0, 0)].0, color, "call {call}");
    }
    sandbox.refuses("replay a.ron --calls 51 --png out", "the last is 50");
}

#[test]
fn buffers_and_heat_maps_are_saved_at_the_size_of_the_frame() {
    let sandbox = Sandbox::new();
    let views = "bytes,compression,depth,overdraw,rejected,stencil";
    sandbox.ok(&format!("replay {ARENA} --chip radeon-ddr --frames 0 --size 100x60 --png out --show {views}"));
    assert_eq!(sandbox.list("out"), views.split(',').map(|view| format!("frame-0000-{view}.png")).collect::<Vec<_>>());
    for name in sandbox.list("out") {
        assert_eq!(sandbox.picture(&format!("out/{name}")).dimensions(), (100, 60));
    }
}

#[test]
fn the_csv_of_draws_holds_what_the_json_does() {
    let sandbox = Sandbox::new();
    let report = sandbox.json(&format!("replay {ARENA} --frames 2 --draws --csv draws.csv"));
    let (rows, draws) = (csv_rows(&sandbox.read("draws.csv")), items(&report["frames"][0]["per_draw"]));
    assert_eq!(rows.len(), draws.len());
    for (row, draw) in rows.iter().zip(draws) {
        assert_eq!((&row["frame"][..], &row["bytes.total"]), ("2", &draw["bytes"]["total"].to_string()));
        assert_eq!(draw["kind"], row["kind"]);
    }
}

#[test]
fn the_timeline_is_as_long_as_the_run_on_frames_draws_and_units_alike() {
    let sandbox = Sandbox::new();
    let seconds = sandbox.json(&format!("replay {ARENA} --timeline t.json"))["total"]["seconds"].as_f64().unwrap();
    let timeline: Value = serde_json::from_str(&sandbox.read("t.json")).unwrap();
    for tracks in [1..2, 2..3, 3..u64::MAX] {
        let slices = items(&timeline["traceEvents"]).iter().filter(|event| event["ph"] == "X");
        let slices = slices.filter(|slice| tracks.contains(&slice["tid"].as_u64().unwrap()));
        let microseconds: f64 = slices.map(|slice| slice["dur"].as_f64().unwrap()).sum();
        assert!((microseconds - seconds * 1e6).abs() < 0.01, "{tracks:?}: {microseconds} µs in {seconds} s");
    }
}

#[test]
fn unsound_figures_are_marked_wherever_they_appear() {
    let notice = r#"Notice(message: "shaders are not modelled", unsound: true)"#;
    let sandbox =
        Sandbox::with("a.ron", format!("Log(commands: [Window(), Present(), {notice}, {notice}, Present()])"));
    let outcome = sandbox.run("replay a.ron --html page.html");
    assert_eq!(outcome.status, Some(0));
    assert_eq!(outcome.stderr, "warning: shaders are not modelled (2 times, first in frame 1)\n");
    assert!(outcome.stdout.contains("UNSOUND") && sandbox.read("page.html").contains("UNSOUND"));
    assert!(sandbox.ok("info a.ron").starts_with("a.ron will not replay faithfully"));
    assert!(sandbox.ok("sweep a.ron").contains("UNSOUND"));

    let report = sandbox.json("replay a.ron");
    assert_eq!([&report["frames"][0]["unsound"], &report["frames"][1]["unsound"]], [false, true]);
    assert!(!sandbox.ok("replay a.ron --frames 0").contains("UNSOUND"));
}

#[test]
fn the_report_gives_figures_that_arithmetic_predicts() {
    let text = Sandbox::new().ok("replay scene:overdraw,layers=4,frames=2,width=500,height=200 --chip tnt");
    let line = |label| text.lines().find(|line| line.trim_start().starts_with(label)).unwrap();
    assert!(line("Overdraw").ends_with("4.00 per pixel"), "{text}");
    assert!(line("Fragments").ends_with("400,000 fragments"), "{text}");
    // 128 bits at 110 MHz.
    assert!(line("Peak").ends_with("1.76 GB/s"), "{text}");
}

#[test]
fn logging_goes_to_standard_error_when_asked_for() {
    let sandbox = Sandbox::with("a.ron", NUMBERED);
    assert_eq!(sandbox.run("replay a.ron").stderr, "");
    assert!(sandbox.run("replay a.ron -v").stderr.contains("DEBUG"));
    assert!(sandbox.shell("RUST_LOG=debug fillrate replay a.ron").stderr.contains("DEBUG"));
}

#[test]
fn a_count_of_one_is_singular() {
    let point = "Draw(primitive: Points, space: Window, indices: [0], vertices: (position: [(1.5, 1.5)]))";
    let sandbox = Sandbox::with("a.ron", format!("Log(commands: [Window(width: 8, height: 8), {point}, Present()])"));
    for command in ["replay a.ron", "inspect a.ron", "inspect a.ron --draw 0", "info a.ron", "dump a.ron"] {
        let text = sandbox.ok(command);
        let plurals = ["draws", "triangles", "vertices", "indices", "fragments", "frames", "calls"];
        let wrong = text.lines().find(|line| {
            let words: Vec<_> = line.split([' ', ',', '.']).filter(|word| !word.is_empty()).collect();
            words.windows(2).any(|pair| pair[0] == "1" && plurals.contains(&pair[1]))
        });
        assert_eq!(wrong, None, "{command}");
    }
}
