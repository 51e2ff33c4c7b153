use crate::sandbox::{ARENA, NUMBERED, Sandbox, items};
use serde_json::Value;

fn frame_seconds(run: &Value) -> f64 {
    1.0 / run["speed"]["fps"].as_f64().unwrap()
}

#[test]
fn each_run_is_that_of_a_replay() {
    let sandbox = Sandbox::new();
    let chips = ["tnt", "radeon-ddr", "tnt,memory.mhz=150"];
    let comparison = sandbox.json(&format!("compare {ARENA} --hashes --why --chip {}", chips.join(" --chip ")));
    assert_eq!(
        comparison["runs"],
        Value::from_iter(chips.map(|chip| sandbox.json(&format!("replay {ARENA} --hashes --chip {chip}"))))
    );
}

#[test]
fn the_breakdown_sums_to_the_difference() {
    let comparison = Sandbox::new().json(&format!("compare {ARENA} --chip tnt --chip radeon-ddr"));
    let steps = items(&comparison["breakdown"]["steps"]);
    let sum: f64 = steps.iter().map(|step| step["seconds"].as_f64().unwrap()).sum();
    let difference = frame_seconds(&comparison["runs"][1]) - frame_seconds(&comparison["runs"][0]);
    assert!(difference < 0.0 && (sum - difference).abs() < 1e-12, "{sum} against {difference}");
}

#[test]
fn a_step_is_the_run_of_the_chip_in_between() {
    let sandbox = Sandbox::new();
    let comparison = sandbox.json(&format!("compare {ARENA} --chip tnt --chip tnt,core_mhz=180,memory.bus_bits=64"));
    let steps = items(&comparison["breakdown"]["steps"]);
    let changed: Vec<_> = steps.iter().filter(|step| step["seconds"] != 0.0).map(|step| &step["name"]).collect();
    assert_eq!(changed, ["clock", "bus"]);
    let between = frame_seconds(&sandbox.json(&format!("replay {ARENA} --chip tnt,core_mhz=180")));
    assert!((steps[0]["seconds_after"].as_f64().unwrap() - between).abs() < 1e-15);
}

#[test]
fn an_impossible_chip_in_between_does_not_stop_the_comparison() {
    // The second chip's clock on the first one's bus could not feed a monitor.
    let chips = "--chip tnt,memory.bus_bits=16,memory.mhz=400 --chip tnt,memory.bus_bits=512,memory.mhz=20";
    let comparison = Sandbox::new().json(&format!("compare scene:z-order {chips}"));
    assert_eq!(items(&comparison["runs"]).len(), 2);
}

#[test]
fn an_override_of_one_chip_wins_over_set() {
    let sandbox = Sandbox::with("a.ron", NUMBERED);
    let comparison = sandbox.json("compare a.ron --chip TNT --chip tnt,core_mhz=70 --set core_mhz=50 --no-why");
    assert_eq!([0, 1].map(|run| comparison["runs"][run]["chip"]["core_mhz"].as_f64()), [Some(50.0), Some(70.0)]);
}

#[test]
fn the_hyperz_table_holds_every_setting() {
    let sandbox = Sandbox::new();
    let report = sandbox.json(&format!("replay {ARENA} --chip radeon-ddr --hyperz"));
    let rows = items(&report["hyperz"]["rows"]);
    let switches = |row: &Value| ["hier_z", "compression", "fast_clear", "early_z"].map(|switch| row[switch] == true);
    let without_early_z: std::collections::BTreeSet<_> = rows.iter().map(switches).filter(|row| !row[3]).collect();
    assert_eq!((without_early_z.len(), rows.len()), (8, 10));
    let preset = rows.iter().find(|row| switches(row) == [true, true, true, false]).unwrap();
    assert_eq!(preset["total"], report["total"]);
}

#[test]
fn names_stay_text_in_the_page_and_it_needs_no_network() {
    let sandbox = Sandbox::with("a.ron", r#"Log(commands: [Window(), Notice(message: "<b id=log>"), Present()])"#);
    sandbox.write("chip.ron", r#"(extends: "tnt", name: "\"><b id=chip>", core_mhz: 120)"#);
    sandbox.ok("compare a.ron --chip tnt --chip chip.ron --hyperz --html compare.html");
    sandbox.ok("sweep a.ron --chip chip.ron --vary core_mhz=90,100 --html sweep.html");
    for page in ["compare.html", "sweep.html"].map(|name| sandbox.read(name)) {
        assert!(page.contains("b id=chip") && !page.contains("<b id="));
        assert!(!page.contains("http:") && !page.contains("https:"));
    }
}

#[test]
fn the_page_stays_under_ten_megabytes_with_frames_of_noise() {
    // Twelve such frames take 37 MB as PNG.
    let mut random = fastrand::Rng::with_seed(1);
    let noise = image::RgbImage::from_fn(1024, 768, |_, _| [(); 3].map(|()| random.u8(..)).into());
    let frame = r#"Copy(from: Image(file: "noise.bmp"), rect: (width: 1024, height: 768), to: Surface(0)), Present(),"#;
    let sandbox =
        Sandbox::with("a.ron", format!("Log(commands: [Window(width: 1024, height: 768), {}])", frame.repeat(4)));
    noise.save(sandbox.path("noise.bmp")).unwrap();
    sandbox.ok("compare a.ron --chip tnt --chip tnt2 --chip tnt2-ultra --no-why --html page.html");
    let bytes = sandbox.read("page.html").len();
    assert!((2_000_000..10_000_000).contains(&bytes), "{bytes} bytes");
}
