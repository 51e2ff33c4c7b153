//! The jobs of the command line, each in a few lines of the library.
//!
//! `cargo run --release --example jobs`

use fillrate::report::SweepTable;
use fillrate::stream::log::Format;
use fillrate::{Benchmark, Chip, Log, Options, Replay, Result, SavedReport, Selection, Sweep, Verify};
use std::fs::{self, File};
use std::path::Path;

fn main() -> Result<()> {
    let (log, folder) = (Log::open("scene:arena,frames=4,width=320,height=240")?, tempfile::tempdir()?);
    let chips = [Chip::load("tnt")?, Chip::load("radeon-ddr")?];
    list_scenes();
    replay_some_frames(&log, &chips[0])?;
    compare(&log, &chips)?;
    find_regressions(&log, folder.path())?;
    sweep(&log, &chips)?;
    inspect(&log, &chips[1])?;
    let frame = cut(&log)?;
    open_from_memory(&frame)?;
    verify(&frame, folder.path())
}

fn list_scenes() {
    for scene in fillrate::scenes::list() {
        println!("scene:{}: {}", scene.name(), scene.summary());
    }
}

fn replay_some_frames(log: &Log, chip: &Chip) -> Result<()> {
    for frame in Replay::new(log, chip, &Options::default())?.with_frames("1,3".parse()?) {
        let frame = frame?;
        println!("frame {} takes {:.2} ms", frame.index, frame.stats().seconds * 1e3);
    }
    Ok(())
}

fn compare(log: &Log, chips: &[Chip]) -> Result<()> {
    let report = Benchmark::new(log, chips).with_breakdown(true).run()?;
    println!("{report}\nThe second chip draws {:.0} frames a second.", report.runs[1].speed().fps);
    Ok(())
}

/// Saves the JSON of two runs, and holds the second to within 5% of the first.
fn find_regressions(log: &Log, folder: &Path) -> Result<()> {
    let save = |chip, name| {
        let report = Benchmark::new(log, &[Chip::load(chip)?]).run()?;
        report.write_replay_json(&mut File::create(folder.join(name))?)?;
        SavedReport::open(folder.join(name))
    };
    let (old, new) = (save("tnt", "old.json")?, save("tnt,memory.mhz=80", "new.json")?);
    println!("{}", old.compare(&new, Some(5.0))?);
    Ok(())
}

fn sweep(log: &Log, chips: &[Chip]) -> Result<()> {
    let sweep = Sweep::new(std::slice::from_ref(log), chips).with_vary(vec!["memory.mhz=100..200:50".parse()?]);
    let mut table = SweepTable::default();
    for run in sweep.runs()? {
        table.add(&run?);
    }
    println!("{table}");
    Ok(())
}

fn inspect(log: &Log, chip: &Chip) -> Result<()> {
    println!("{}", log.inspect(chip, 2, (160, 120), &Options::default())?);
    Ok(())
}

/// Frame 2, with the textures that it needs, as the bytes of a `.frlog` file.
fn cut(log: &Log) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    log.convert(&mut bytes, Format::Binary, Some(&Selection::single(2)), &Options::default())?;
    Ok(bytes)
}

fn open_from_memory(bytes: &[u8]) -> Result<()> {
    println!("{}", Log::from_bytes("one frame", bytes).info(&Options::default())?);
    Ok(())
}

/// Makes a golden vector of a log, and checks whether it notices a smaller texture cache.
fn verify(log: &[u8], folder: &Path) -> Result<()> {
    fs::write(folder.join("arena.frlog"), log)?;
    Verify::new(folder).with_bless(true).run()?;
    print!("{}", Verify::new(folder).with_set(vec![("cache.texture_bytes".into(), "256".into())]).run()?);
    Ok(())
}
