use crate::sandbox::{ARENA, NUMBERED, Sandbox, csv_rows, member};
use fillrate::gpu::Counter;

const GRID: &str = "--chip tnt --chip radeon-ddr --vary memory.mhz=100..140:40 --vary early_z=false,true";

#[test]
fn each_row_equals_the_single_run() {
    let sandbox = Sandbox::new();
    let rows = csv_rows(&sandbox.ok(&format!("sweep {ARENA} {GRID} --frames 1- --csv -")));
    assert_eq!(rows.len(), 8);
    for row in rows {
        let chip = format!("{},memory.mhz={},early_z={}", row["chip"], row["memory.mhz"], row["early_z"]);
        let report = sandbox.json(&format!("replay {ARENA} --frames 1- --chip {chip}"));
        for Counter { path, .. } in Counter::all() {
            assert_eq!(row[*path], member(&report["total"], path).to_string(), "{path} on {chip}");
        }
    }
}

#[test]
fn parts_join_to_the_whole() {
    let sandbox = Sandbox::with("a.ron", NUMBERED);
    for format in ["csv", "jsonl"] {
        let sweep = format!("sweep a.ron scene:z-order,width=64,height=48 {GRID} --{format} -");
        for count in [3, 17] {
            let parts: String =
                (1..=count).map(|index| sandbox.ok(&format!("{sweep} --shard {index}/{count}"))).collect();
            assert_eq!(parts, sandbox.ok(&sweep));
        }
    }
}

#[test]
fn a_sweep_that_fails_keeps_its_finished_rows() {
    let sandbox = Sandbox::with("a.ron", NUMBERED);
    sandbox.write("damaged.ron", "Log(commands: [Nonsense])");
    sandbox.refuses("sweep a.ron damaged.ron --vary core_mhz=90,100 --csv runs.csv", "damaged.ron");
    assert_eq!(csv_rows(&sandbox.read("runs.csv")).len(), 2);
}

#[test]
fn a_name_never_becomes_a_formula() {
    let rows = csv_rows(&Sandbox::with("=1+1.ron", NUMBERED).ok("sweep =1+1.ron --csv -"));
    assert_eq!(rows[0]["log"], "'=1+1.ron");
}

#[test]
fn a_chip_is_validated_after_its_varied_keys() {
    let sandbox = Sandbox::new();
    let sweep = "sweep scene:z-order --size 8x8 --chip tnt,memory.trfc=1000,memory.refresh_us=1";
    sandbox.refuses(&format!("{sweep} --vary core_mhz=90"), "refresh would never end");
    sandbox.ok(&format!("{sweep} --vary memory.trfc=5,6"));
}

const LAYERS: &str = "scene:overdraw,frames=1";

#[test]
fn each_row_of_a_grid_of_modes_equals_the_single_run() {
    let sandbox = Sandbox::new();
    let vary = "--vary size=64x48,96x64 --vary color_bits=16,32 --vary host/scene.layers=pentium-166/2,none/3";
    let sweep = format!("sweep {LAYERS} --chip tnt --size 8x8 --set core_mhz=70 {vary} --csv -");
    let whole = sandbox.ok(&sweep);
    assert_eq!(whole, [1, 2, 3].map(|part| sandbox.ok(&format!("{sweep} --shard {part}/3"))).concat());
    let rows = csv_rows(&whole);
    assert_eq!(rows.len(), 8);
    for row in rows {
        let [size, bits, host, layers] = ["size", "color_bits", "host", "scene.layers"].map(|name| &row[name]);
        assert_eq!(host == "none", layers == "3");
        assert_eq!([&row["settings"], &row["texture_bits"]], ["core_mhz=70", if bits == "16" { "16" } else { "" }]);
        let flags = format!("--size {size} --color-bits {bits} --host {host} --set core_mhz=70");
        let report = sandbox.json(&format!("replay {LAYERS},layers={layers} --chip tnt {flags}"));
        for path in ["total.cycles", "total.bytes.total", "total.fragments.rasterized", "speed.min_fps"] {
            assert_eq!(row[path.split_once('.').unwrap().1], member(&report, path).to_string(), "{path}, {flags}");
        }
    }
}

#[test]
fn a_varied_host_replaces_the_chips_own_but_not_what_its_file_spells_out() {
    let sandbox = Sandbox::with("fast.ron", r#"(extends: "tnt", host: (mhz: 5000))"#);
    let chips = "--chip fast.ron --chip tnt,host=pentium3-450";
    let rows = csv_rows(&sandbox.ok(&format!("sweep {LAYERS} --size 8x8 {chips} --vary host=pentium-166 --csv -")));
    for (row, chip) in rows.iter().zip(["fast.ron", "tnt"]) {
        let report = sandbox.json(&format!("replay {LAYERS} --size 8x8 --chip {chip} --host pentium-166"));
        assert_eq!(row["cycles"], report["total"]["cycles"].to_string(), "{chip}");
    }
    assert_ne!(rows[0]["cycles"], rows[1]["cycles"]);
}

#[test]
fn a_sweep_says_when_its_modes_differ_in_textures_or_rated_frames() {
    // Three buffers of 512x512 take 1.5 MiB at 16 bits and 3 MiB at 32, so the second frame fits only at 16.
    let frame = |side| format!("Window(width: {side}, height: {side}), Clear(color: (1, 0, 0, 1)), Present(),");
    let sandbox = Sandbox::with("a.ron", format!("Log(commands: [{} {}])", frame(8), frame(512)));
    let cautions = |flags: &str| {
        let said =
            sandbox.run(&format!("sweep a.ron --chip tnt,memory.size_mb=2 --vary color_bits=16,32 {flags}")).stderr;
        ["textures are 16-bit too", "rated over different frames"].map(|caution| said.contains(caution))
    };
    assert_eq!(cautions(""), [true, true]);
    assert_eq!(cautions("--texture-bits 32"), [false, true]);
    assert_eq!(cautions("--frames 0-1"), [true, false]);
}

#[test]
fn what_cannot_be_varied_is_refused_before_any_run() {
    let sandbox = Sandbox::with("a.ron", NUMBERED);
    for (arguments, saying) in [
        ("a.ron --vary scene.layers=2", "a.ron is no built-in scene"),
        ("scene:overdraw --vary scene.layers=2,0", "a whole number from 1"),
        ("a.ron --vary size=8x8,9999x8", "9999"),
        ("a.ron --vary size=640", "`size` cannot be `640`"),
        ("a.ron --vary host=pentium4", "pentium3-800"),
        ("a.ron --vary resolution=8x8", "also varies size"),
        ("a.ron --vary core_mhz/memory.mhz=90", "write pairs"),
        ("a.ron --vary size/host=8x8/none --vary host=none", "host is varied twice"),
    ] {
        sandbox.refuses(&format!("sweep {arguments} --csv -"), saying);
    }
}

#[test]
fn a_sample_is_marked_with_its_error_in_every_output() {
    // Frame N has N + 1 clears, so no two take the same time.
    let frames: String = (1..=8).map(|clears| "Clear(color: (1, 0, 0, 1)),".repeat(clears) + "Present(),").collect();
    let sandbox = Sandbox::with("a.ron", format!("Log(commands: [Window(width: 64, height: 64), {frames}])"));
    let full = sandbox.json("replay a.ron");
    let times = [0, 3, 6].map(|frame| full["frames"][frame]["seconds"].as_f64().unwrap());
    let mean = times.iter().sum::<f64>() / 3.0;
    let variance = times.iter().map(|time| (time - mean).powi(2)).sum::<f64>() / 2.0;
    // Student's t for two degrees, with two thirds of the frames unseen.
    let error = 4.303 * (variance * (2.0 / 3.0) / 3.0).sqrt() / mean;

    let table = sandbox.ok("sweep a.ron --sample 3 --csv a.csv --jsonl a.jsonl --html a.html");
    let row = &csv_rows(&sandbox.read("a.csv"))[0];
    assert_eq!([&row["sample"], &row["frames"]], ["3", "3"]);
    let line: serde_json::Value = serde_json::from_str(&sandbox.read("a.jsonl")).unwrap();
    for (column, expected) in [("fps", 1.0 / mean), ("sampling_error", error), ("sample", 3.0)] {
        for found in [row[column].parse().unwrap(), line[column].as_f64().unwrap()] {
            assert!((found / expected - 1.0).abs() < 1e-9, "{column}: {found} for {expected}");
        }
    }
    let mark = format!("sample, error ±{:.1}%", 100.0 * error);
    assert!(table.contains(&format!("{:.1} fps ({mark})", 1.0 / mean)), "{table}");
    assert_eq!(sandbox.read("a.html").matches(&mark).count(), 2, "in the table, and in the chart's data");

    assert!(sandbox.ok("sweep a.ron --sample 8").contains("(sample, error unknown)"));
    assert!(!sandbox.ok("sweep a.ron --sample 1").contains("sample"));
    let row = &csv_rows(&sandbox.ok("sweep a.ron --csv -"))[0];
    assert_eq!([&row["sample"], &row["sampling_error"]], ["1", ""]);

    let sweep = "sweep a.ron --frames 1- --sample 3 --vary core_mhz=90,100,110 --csv -";
    assert_eq!(sandbox.ok(sweep), [1, 2].map(|part| sandbox.ok(&format!("{sweep} --shard {part}/2"))).concat());
}

#[test]
fn a_warning_is_given_once_with_the_runs_that_it_concerns() {
    // Three buffers of 512x512 take 3 MiB at 32 bits.
    let commands = r#"Window(width: 512, height: 512), Notice(message: "a remark"), Clear(depth: 1), Present()"#;
    let sandbox = Sandbox::with("a.ron", format!("Log(commands: [{commands}])"));
    let chips = "--chip tnt --chip tnt2 --vary memory.size_mb=2,16 --vary core_mhz=90,100 --color-bits 32";
    let said = sandbox.run(&format!("sweep a.ron {chips} --frames 0")).stderr;
    let [remark, no_room] = said.lines().collect::<Vec<_>>()[..] else { panic!("{said}") };
    assert!(remark.starts_with("warning: a.ron: a remark"), "{said}");
    assert!(no_room.starts_with("warning: a.ron on tnt; tnt2, in 4 of 8 runs: "), "{said}");

    sandbox.write("damaged.ron", "Log(commands: [Nonsense])");
    sandbox.refuses("sweep a.ron damaged.ron", "a remark");
}

#[test]
fn equal_names_of_chips_and_logs_are_numbered() {
    let sandbox = Sandbox::with("old/a.ron", NUMBERED);
    sandbox.write("new/a.ron", NUMBERED);
    sandbox.ok("sweep old/a.ron new/a.ron --chip tnt --chip tnt --html a.html");
    let page = sandbox.read("a.html");
    assert!(page.contains(r#"["a.ron","a.ron #2"]"#) && page.contains(r#"["tnt","tnt #2"]"#));
}
