//! `chips`: the presets, or one chip's keys and where their values came from.

use crate::console;
use anyhow::Result;
use fillrate::chip::{Definition, Preset};
use fillrate_report::Table;
use std::process::ExitCode;

/// List the preset chips, or show one chip's keys and the origin of each value
#[derive(clap::Args)]
#[command(after_help = "Examples:
  fillrate chips
  fillrate chips radeon-ddr
  fillrate chips tnt,memory.mhz=143 --ron > my-tnt.ron")]
pub struct Args {
    /// A preset or a RON file, with overrides as in tnt,core_mhz=110
    chip: Option<String>,
    /// Print the chip as a RON file that sets every key
    #[arg(long, requires = "chip")]
    ron: bool,
}

impl Args {
    pub fn run(self) -> Result<ExitCode> {
        console::print(match self.chip.as_deref().map(Definition::load).transpose()? {
            Some(definition) if self.ron => definition.chip().to_ron(),
            Some(definition) => constants(&definition),
            None => presets(),
        })?;
        Ok(ExitCode::SUCCESS)
    }
}

fn presets() -> String {
    let mut table = Table::words().with_figures_in(1..=6);
    table.row(["Chip", "Core", "Pipes", "Fill rate", "Memory", "Bandwidth", "On chip", "Card"]);
    for preset in Preset::all() {
        let definition = preset.definition();
        let chip = definition.chip();
        table.row([
            preset.name().to_owned(),
            format!("{} MHz", chip.core_mhz),
            chip.describe_pipes(),
            format!("{:.0} Mpixel/s", chip.peak_pixels_per_second() / 1e6),
            format!("{} MHz {}", chip.memory.mhz, chip.describe_bus()),
            format!("{:.2} GB/s", chip.peak_bytes_per_second() / 1e9),
            format!("{} kbit", chip.on_chip_bits().total / 1000),
            preset.summary(),
        ]);
    }
    format!("{table}\nPipes are pixel pipes x texture units in each. `fillrate chips NAME` shows every key.\n")
}

/// The keys, each with its origin and the number of a note on its source.
fn constants(definition: &Definition) -> String {
    let mut sources: Vec<&str> = Vec::new();
    let mut table = Table::words().with_figures_in([1]).wrapped();
    table.row(["Key", "Value", "Origin", "Meaning"]);
    for constant in definition.constants() {
        if !sources.contains(&constant.source) {
            sources.push(constant.source);
        }
        let note = 1 + sources.iter().take_while(|&&source| source != constant.source).count();
        let (key, origin) = (constant.key, format!("{} [{note}]", constant.origin));
        table.row([key.path(), &constant.value.to_string(), &origin, key.meaning()]);
    }
    let mut notes = Table::words().wrapped();
    for (index, source) in sources.into_iter().enumerate() {
        notes.row([&format!("[{}]", index + 1), source]);
    }
    let chip = definition.chip();
    format!("{}\nOn-chip storage: {}\n\n{table}\n{notes}", chip.name, chip.on_chip_bits())
}
