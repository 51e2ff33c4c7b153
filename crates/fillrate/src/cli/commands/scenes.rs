//! `scenes`: the built-in scenes and their parameters.

use crate::console;
use anyhow::Result;
use fillrate::scenes::Definition;
use fillrate_report::Table;
use std::process::ExitCode;

/// List the built-in scenes and their parameters
#[derive(clap::Args)]
#[command(after_help = "Examples:
  fillrate scenes munsell
  fillrate replay scene:munsell,order=sorted,rotate=30 --png frames")]
pub struct Args {
    /// Show only this scene
    scene: Option<String>,
}

impl Args {
    pub fn run(self) -> Result<ExitCode> {
        let definitions = match &self.scene {
            Some(name) => vec![fillrate::scenes::open(name.strip_prefix("scene:").unwrap_or(name))?.definition()],
            None => fillrate::scenes::list().collect(),
        };
        console::print(definitions.into_iter().map(describe).collect::<Vec<_>>().join("\n"))?;
        Ok(ExitCode::SUCCESS)
    }
}

fn describe(scene: &Definition) -> String {
    let mut table = Table::words().wrapped();
    for parameter in scene.parameters() {
        let setting = format!("  {}={}", parameter.name(), parameter.default());
        table.row([setting, format!("{} ({})", parameter.meaning(), parameter.range())]);
    }
    if !scene.keys().is_empty() {
        let keys: Vec<_> = scene.keys().iter().map(|key| format!("{}: {}", key.character(), key.meaning())).collect();
        table.row(["  keys in `view`", &keys.join(", ")]);
    }
    format!("scene:{}\n  {}\n{table}", scene.name(), scene.summary())
}
