//! Whether a log will replay, and what it uses. Nothing is drawn.

mod contents;
mod dry_run;

use crate::rating::Classifier;
use crate::{Commands, Log, Options, Result};
use contents::Contents;
use dry_run::DryRun;
use fillrate_report::{LogInfo, units};
use fillrate_stream::log::Format;

impl Log {
    /// Reads the whole log and checks it against the limits, without drawing it, as `fillrate info` does.
    pub fn info(&self, options: &Options) -> Result<LogInfo> {
        let (mut commands, mut dry_run) = (self.commands_with(options)?, DryRun::new(options.memory_limit)?);
        let (mut contents, mut classifier) = (Contents::default(), Classifier::default());
        for command in &mut commands {
            let command = command?;
            dry_run.add(self.name(), &command)?;
            contents.add(&command);
            classifier.read(Some(std::slice::from_ref(&command)));
        }
        classifier.read(None);

        let mut info = LogInfo::default();
        info.name = self.name().to_owned();
        (info.warnings, info.frames, info.unsound_frames) = dry_run.finish();
        info.phases = classifier.phases();
        while let Some(class) = classifier.next_class() {
            info.loading.extend(class.loading.then_some(class.index));
        }
        (info.origin, info.contents) = (origin(&commands), contents.facts(info.frames));
        Ok(info)
    }
}

fn origin(commands: &Commands) -> Vec<(&'static str, String)> {
    let Some(recording) = commands.recording() else {
        let kind = match commands.format() {
            Some(Format::Ron) => "text log",
            Some(Format::JsonLines) => "log in JSON Lines",
            Some(_) => "binary log",
            None => "built-in scene",
        };
        return vec![("Kind", kind.to_owned())];
    };
    let mut facts = vec![
        ("Kind", format!("apitrace recording, format version {}, {}", recording.version, recording.container)),
        ("API", format!("{}, {}", recording.api, units::count(recording.calls, "call"))),
    ];
    facts.extend(recording.program.map(|program| ("Program", program)));
    facts
}
