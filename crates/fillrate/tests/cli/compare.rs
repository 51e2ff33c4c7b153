use crate::sandbox::{ARENA, NUMBERED, Sandbox, csv_rows, items};
use serde_json::Value;

fn frame_seconds(run: &Value) -> f64 {
    1.0 / run["speed"]["fps"].as_f64().unwrap()
}

#[test]
fn each_run_is_that_of_a_replay() {
    let sandbox = Sandbox::new();
    let chips = ["tnt", "radeon-ddr", "tnt,memory.mhz=150"];
    let comparison = sandbox.json(&format!("compare {ARENA} --hashes --no-why --chip {}", chips.join(" --chip ")));
    assert_eq!(
        comparison["runs"],
        Value::from_iter(chips.map(|chip| sandbox.json(&format!("replay {ARENA} --hashes --chip {chip}"))))
    );
}

/// A log that is quick to run on the many chips of a breakdown.
const LAYERS: &str = "scene:overdraw,frames=1,width=160,height=120";

/// The seconds of each part of a breakdown.
fn parts(breakdown: &Value) -> Vec<f64> {
    items(&breakdown["steps"]).iter().map(|step| step["seconds"].as_f64().unwrap()).collect()
}

#[test]
fn each_breakdown_sums_to_the_difference_and_a_swap_flips_its_signs() {
    let sandbox = Sandbox::new();
    let chips = ["tnt2-ultra", "geforce2-gts", "radeon-ddr,early_z=true,host.frame_ms=1"];
    let comparison = sandbox.json(&format!("compare {LAYERS} --chip {}", chips.join(" --chip ")));
    assert_eq!((items(&comparison["breakdowns"]).len(), &comparison["breakdowns"][0]), (2, &comparison["breakdown"]));
    for (breakdown, chip) in items(&comparison["breakdowns"]).iter().zip(&chips[1..]) {
        let swapped = sandbox.json(&format!("compare {LAYERS} --chip {chip} --chip {}", chips[0]));
        let difference = frame_seconds(&swapped["runs"][0]) - frame_seconds(&swapped["runs"][1]);
        let sum: f64 = parts(breakdown).iter().sum();
        assert!(difference != 0.0 && (sum - difference).abs() < 1e-12, "{sum} against {difference}");
        assert_eq!(parts(breakdown), parts(&swapped["breakdown"]).iter().map(|part| -part).collect::<Vec<_>>());
    }
}

#[test]
fn a_part_is_the_mean_of_what_it_changes_first_and_last() {
    let sandbox = Sandbox::new();
    let changes = ["core_mhz=180", "memory.bus_bits=64"];
    let comparison = sandbox.json(&format!("compare {LAYERS} --chip tnt --chip tnt,{}", changes.join(",")));
    let [neither, clock, bus, both] = ["", changes[0], changes[1], &changes.join(",")]
        .map(|changes| frame_seconds(&sandbox.json(&format!("replay {LAYERS} --chip tnt,{changes}"))));
    let expected = [(clock - neither + both - bus) / 2.0, (bus - neither + both - clock) / 2.0];
    let mut found = parts(&comparison["breakdown"]);
    found.retain(|&part| part != 0.0);
    assert!(found.len() == 2 && found.iter().zip(expected).all(|(a, b)| (a - b).abs() < 1e-15), "{found:?}");
}

#[test]
fn a_rate_has_the_range_of_its_chips_error() {
    let sandbox = Sandbox::new();
    let arguments = "scene:z-order --chip tnt,accuracy.error=0.25";
    let speed = &sandbox.json(&format!("replay {arguments}"))["speed"];
    let [fps, low, high] = ["fps", "fps_low", "fps_high"].map(|name| speed[name].as_f64().unwrap());
    assert!((low / fps - 0.75).abs() < 1e-12 && (high / fps - 1.25).abs() < 1e-12);
    let row = &csv_rows(&sandbox.ok(&format!("sweep {arguments} --csv -")))[0];
    assert!((row["fps_low"].parse::<f64>().unwrap() / low - 1.0).abs() < 1e-12);
    let range = format!("{low:.1} to {high:.1} fps");
    for command in ["replay", "sweep"] {
        assert!(sandbox.ok(&format!("{command} {arguments} --html a.html")).contains(&range), "{command}");
        assert!(sandbox.read("a.html").contains(&range), "{command}");
    }
}

#[test]
fn a_race_within_the_error_is_too_close_to_call() {
    // The program's time sets the pace, so the lead is known.
    let is_too_close = |second: &str| {
        let chips = format!("--chip tnt,host.frame_ms=1000 --chip {second} --set accuracy.error=0.1 --no-why");
        let comparison = Sandbox::new().json(&format!("compare scene:z-order {chips}"));
        let too_close = comparison["verdicts"][0]["too_close"] == true;
        assert_eq!(comparison["explanation"][0].as_str().unwrap().contains("too close to call"), too_close);
        too_close
    };
    // The ranges meet at a lead of 1.1 / 0.9.
    assert!(is_too_close("radeon-ddr,host.frame_ms=1200") && !is_too_close("radeon-ddr,host.frame_ms=1250"));
    // One card shares its error with itself.
    assert!(is_too_close("tnt,host.frame_ms=1010") && !is_too_close("tnt,host.frame_ms=1050"));
}

#[test]
fn a_report_says_when_the_programs_time_is_left_out_and_its_page_marks_guesses() {
    let sandbox = Sandbox::new();
    assert!(sandbox.ok("replay scene:z-order --html a.html").contains("program's own time"));
    assert!(!sandbox.ok("replay scene:z-order --set host.frame_ms=2").contains("program's own time"));
    let page = sandbox.read("a.html");
    let row = |key: &str| page.split("<tr").find(|row| row.contains(&format!(">{key}<"))).unwrap();
    assert!(row("display.refresh_hz").contains("(guess)") && !row("core_mhz").contains("(guess)"));
}

#[test]
fn sensitivity_names_the_guess_that_decides_a_race() {
    // Scan-out takes bandwidth from a narrow bus, and the rival's memory is barely faster.
    let (sandbox, chip) = (Sandbox::new(), "tnt,memory.bus_bits=16");
    let rival = format!("{chip},memory.mhz=110.01,memory.trfc=9,name=rival");
    let report = sandbox.json(&format!("compare {LAYERS} --chip {chip} --chip {rival} --no-why --sensitivity"));
    let find = |run: usize, key: &str| {
        items(&report["runs"][run]["sensitivity"]["constants"]).iter().find(|effect| effect["key"] == key)
    };
    let refresh = find(0, "display.refresh_hz").unwrap();
    for end in 0..2 {
        let alone =
            sandbox.json(&format!("replay {LAYERS} --chip {chip},display.refresh_hz={}", refresh["range"][end]));
        assert!((refresh["fps"][end].as_f64().unwrap() * frame_seconds(&alone) - 1.0).abs() < 1e-12);
    }
    assert!(refresh["matters"] == true && refresh["flips"][0].as_str().unwrap().starts_with("rival"), "{refresh}");
    assert_eq!(find(0, "hyperz.hier_z.reject_rate").unwrap()["matters"], false);
    assert!(find(0, "core_mhz").is_none() && find(1, "memory.trfc").is_none(), "published or set, so no guess");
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

#[test]
fn pictures_and_rows_are_those_of_each_replay() {
    let (sandbox, log) = (Sandbox::new(), "scene:overdraw,frames=2,width=64,height=48 --color-bits 16");
    let compare = format!("compare {log} --chip tnt --chip radeon-ddr,name=../up --chip tnt");
    sandbox.ok(&format!("{compare} --png shots --show color,overdraw"));
    assert_eq!(sandbox.list("shots"), ["_up", "tnt", "tnt-2"]);
    for (chip, label, folder) in [("tnt", "tnt", "tnt"), ("radeon-ddr", "../up", "_up")] {
        sandbox.ok(&format!("replay {log} --chip {chip} --png {chip} --show color,overdraw"));
        for name in sandbox.list(chip) {
            assert!(sandbox.picture(&format!("{chip}/{name}")) == sandbox.picture(&format!("shots/{folder}/{name}")));
        }
        for flags in ["--csv -", "--csv - --draws"] {
            let mut rows = csv_rows(&sandbox.ok(&format!("{compare} {flags}")));
            rows.retain_mut(|row| {
                row.remove("chip").unwrap() == label && row.remove("rated").is_some() == (flags == "--csv -")
            });
            assert_eq!(rows, csv_rows(&sandbox.ok(&format!("replay {log} --chip {chip} {flags}"))), "{chip} {flags}");
        }
    }
}

#[test]
fn many_chips_are_ranked_in_a_few_sentences() {
    let chips = [40, 10, 50, 20, 30].map(|ms| format!("--chip tnt,name=ms{ms},host.frame_ms={ms}")).join(" ");
    let comparison = Sandbox::new().json(&format!("compare scene:z-order --size 8x8 {chips} --no-why"));
    let sentences = items(&comparison["explanation"]);
    let ranked: Vec<_> =
        sentences[0].as_str().unwrap().split([' ', ',']).filter(|word| word.starts_with("ms")).collect();
    assert_eq!(ranked[..5], ["ms10", "ms20", "ms30", "ms40", "ms50"]);
    assert!(sentences.len() <= 3, "{sentences:?}");
}
