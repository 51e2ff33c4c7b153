//! Which frames the headline rate is over, and how every output shows its standing.

use crate::sandbox::{ARENA, Sandbox, csv_rows, items};
use serde_json::{Value, json};

const QUAD: &str = "Draw(primitive: Quads, space: Window, vertices: (position: [(0, 0), (64, 0), (64, 64), (0, 64)]))";

fn log(commands: &str) -> Sandbox {
    Sandbox::with("a.ron", format!("Log(commands: [Window(width: 64, height: 64), {commands}])"))
}

fn seconds(run: &Value, frame: usize) -> f64 {
    run["frames"][frame]["seconds"].as_f64().unwrap()
}

#[track_caller]
fn assert_rated_over(run: &Value, frames: &[usize]) {
    let times = || frames.iter().map(|&frame| seconds(run, frame));
    let speed = &run["speed"];
    assert_eq!(speed["frames"], frames.len());
    assert_eq!(speed["fps"], frames.len() as f64 / times().sum::<f64>());
    assert_eq!(speed["min_fps"], 1.0 / times().fold(0.0, f64::max));
}

#[test]
fn loading_frames_are_left_out_unless_they_are_chosen() {
    let sandbox = Sandbox::new();
    let report = sandbox.json(&format!("replay {ARENA} --csv frames.csv"));
    assert_rated_over(&report, &[1, 2]);
    assert_eq!(report["total"]["seconds"], (0..3).map(|frame| seconds(&report, frame)).sum::<f64>());
    let rows = csv_rows(&sandbox.read("frames.csv"));
    assert_eq!(rows.iter().map(|row| &row["loading"]).collect::<Vec<_>>(), ["true", "false", "false"]);
    assert!(sandbox.ok(&format!("replay {ARENA}")).contains("Left out: 1 loading frame."));
    assert!(sandbox.ok(&format!("info {ARENA}")).contains("1 frame (0)"));
    assert_rated_over(&sandbox.json(&format!("replay {ARENA} --frames 0-1")), &[0, 1]);

    let row = &csv_rows(&sandbox.ok(&format!("sweep {ARENA} --color-bits 32 --csv -")))[0];
    let expected = [("fps", report["speed"]["fps"].to_string()), ("min_fps", report["speed"]["min_fps"].to_string())];
    assert!(expected.iter().all(|(column, value)| row[*column] == *value), "{row:?}");
    assert_eq!(["frames", "rated_frames", "size", "color_bits"].map(|name| &row[name]), ["3", "2", "160x120", "32"]);
}

#[test]
fn a_run_that_stops_early_marks_the_same_frames_as_loading() {
    let sandbox = log(&format!("Present(), Present(), UploadGeometry(4096), {QUAD}, Present(), {QUAD}, Present()"));
    let all = sandbox.json("replay a.ron");
    assert_eq!(items(&all["frames"]).iter().map(|it| &it["loading"]).collect::<Vec<_>>(), [true, true, true, false]);
    assert_eq!(sandbox.json("replay a.ron --frames 0")["frames"][0], all["frames"][0]);
}

#[test]
fn unsound_frames_and_a_stray_clear_are_left_out() {
    let lost = r#"Notice(message: "a shader", unsound: true)"#;
    let report = log(&format!("{QUAD}, Present(), {lost}, Present(), {QUAD}, {QUAD}, Present(), Clear(depth: 1)"))
        .json("replay a.ron");
    assert_rated_over(&report, &[0, 2]);
    assert_eq!(report["speed"]["left_out"], json!({"loading": 0, "unsound": 1, "unfinished": 1}));
    assert_eq!((&report["speed"]["unsound"], &report["warnings"][0]["kind"]), (&json!(false), &json!("lost_work")));
}

#[test]
fn a_mode_that_one_card_cannot_run_has_a_rate_and_its_standing_everywhere() {
    // Three buffers of 1600x1200x4 bytes are 22 MiB: past a TNT's 16, and within a Radeon's 64.
    let (sandbox, run) = (Sandbox::new(), "scene:z-order,frames=1 --size 1600x1200 --color-bits 32");
    let chips = "--chip tnt --chip radeon-ddr";
    let comparison = sandbox.json(&format!("compare {run} {chips} --no-why"));
    assert_rated_over(&comparison["runs"][0], &[0]);
    assert_eq!([0, 1].map(|run| &comparison["runs"][run]["speed"]["unsound"]), [true, false]);
    let verdict = items(&comparison["explanation"]).iter().filter_map(Value::as_str).find(|it| it.contains("against"));
    assert!(verdict.unwrap().starts_with("No winner can be named"), "{verdict:?}");

    let rows = csv_rows(&sandbox.ok(&format!("sweep {run} {chips} --csv - --html sweep.html")));
    assert_eq!([&rows[0]["unsound"], &rows[1]["unsound"], &rows[1]["warnings"]], ["true", "false", ""]);
    assert!(rows[0]["warnings"].starts_with("does_not_fit: "));
    assert_eq!(sandbox.read("sweep.html").matches("fps (UNSOUND)").count(), 1);
}

#[test]
fn chips_that_share_a_drawing_have_their_own_standing_but_the_same_rated_frames() {
    let sandbox = log(&format!("{QUAD}, Present(), Window(width: 1600, height: 1200), {QUAD}, Present()"));
    let comparison = sandbox.json("compare a.ron --chip tnt,memory.size_mb=64 --chip tnt");
    assert_eq!([0, 1].map(|run| &comparison["runs"][run]["frames"][1]["unsound"]), [false, true]);
    items(&comparison["runs"]).iter().for_each(|run| assert_rated_over(run, &[0]));
}

#[test]
fn menus_and_play_are_told_apart() {
    let frames = |quads: usize| format!("{} Present(),", format!("{QUAD},").repeat(quads)).repeat(5);
    let sandbox = log(&(frames(1) + &frames(40)));
    for command in ["info", "replay"] {
        let text = sandbox.ok(&format!("{command} a.ron")).replace('\n', " ");
        assert!(text.contains("frames 0-4, 2 triangles") && text.contains("5-9,"), "{text}");
    }
    assert!(sandbox.run("sweep a.ron").stderr.contains("plainly different phases"));
    assert!(!sandbox.ok("replay a.ron --frames 5-").contains("phases"));
}

#[test]
fn a_copy_into_a_texture_after_the_last_present_is_no_frame_to_any_command() {
    let copy = "Texture(id: 1, size: (8, 8)), Copy(rect: (width: 8, height: 8), to: Texture(texture: 1))";
    let sandbox = log(&format!("{QUAD}, Present(), {copy}"));
    assert_eq!(items(&sandbox.json("replay a.ron")["frames"]).len(), 1);
    assert!(sandbox.ok("info a.ron").lines().any(|line| line.split_whitespace().eq(["Frames", "1"])));
    assert!(sandbox.ok("convert a.ron b.ron").contains(": 1 frame,"));
    assert!(!sandbox.ok("dump a.ron").contains("frame 1"));
    for command in ["replay a.ron", "convert a.ron c.ron", "dump a.ron", "view a.ron"] {
        sandbox.refuses(&format!("{command} --frames 1"), "its frames are 0 to 0");
    }
}

#[test]
fn a_program_without_textures_is_not_called_textured() {
    assert!(!log(&format!("{QUAD}, Present()")).ok("replay a.ron --hyperz").to_lowercase().contains("textured"));
}

#[test]
fn texture_bits_are_recorded() {
    let report = log("Present()").json("replay a.ron --color-bits 16 --texture-bits 32");
    assert_eq!(report["settings"], json!({"frames": null, "size": null, "color_bits": 16, "texture_bits": 32}));
}

#[test]
fn figures_of_single_draws_stay_within_the_memory_limit_and_a_page_needs_few() {
    // At over 600 bytes each, 2,000 draws take more than 1 MiB.
    let sandbox = log(&format!("{} {QUAD}, Present()", "Clear(depth: 1, rect: (width: 1, height: 1)),".repeat(2000)));
    for output in ["--json a.json", "--csv a.csv"] {
        sandbox.refuses(&format!("replay a.ron --memory-limit 1 --draws {output}"), "figures of single draws");
    }
    sandbox.ok("replay a.ron --memory-limit 1 --html a.html");
    assert!(sandbox.read("a.html").contains("<td><span>0</span></td><td>2000</td>"), "the costliest draw is listed");
}

#[test]
fn a_rate_that_includes_uploads_says_so_everywhere() {
    let first = format!(r#"Texture(id: 1, image: (rows: ["ff0000"])), {QUAD}, Present()"#);
    // A second frame is steady play, and is rated alone.
    for (commands, loading) in [(first.clone(), 1), (format!("{first}, {QUAD}, Present()"), 0)] {
        let sandbox = log(&commands);
        assert_eq!(sandbox.json("replay a.ron")["speed"]["loading_frames"], loading);
        for command in ["replay", "sweep"] {
            for text in [sandbox.ok(&format!("{command} a.ron --csv a.csv --html a.html")), sandbox.read("a.html")] {
                let says = ["fps (with loading)", "steady play would not repeat"]
                    .map(|it| text.replace('\n', " ").contains(it));
                assert_eq!(says, [loading == 1; 2], "{command}");
            }
        }
        assert_eq!(csv_rows(&sandbox.read("a.csv"))[0]["rated_loading_frames"], loading.to_string());
    }
}
