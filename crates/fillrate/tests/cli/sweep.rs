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
