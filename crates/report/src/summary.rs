//! The report for a terminal.

use crate::table::{Table, paragraph, printable};
use crate::{Report, Run, breakdown, explanation, figures};
use std::fmt;

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = printable(&self.log.name);
        if self.runs[0].frames.is_empty() {
            return writeln!(f, "{name}: no frames");
        }
        writeln!(f, "{name}: {}", self.scope())?;
        let caveat = self.caveat().map(|caveat| format!("\n{}", paragraph(&caveat))).unwrap_or_default();
        write!(f, "{caveat}")?;

        let mut table = Table::words().with_figures_in(1..=self.runs.len());
        for (index, section) in figures::sections(&self.runs).into_iter().enumerate() {
            let labels = self.labels().filter(|_| index == 0);
            table.row([""]).row([section.title].into_iter().chain(labels));
            for row in section.rows {
                table.row([format!("  {}", row.label)].into_iter().chain(row.cells));
            }
        }
        write!(f, "{table}")?;

        for run in &self.runs {
            write_hashes(run, f)?;
        }
        if let Some(hyperz) = &self.hyperz {
            write!(f, "\n{hyperz}")?;
        }
        for (run, sensitivity) in self.sensitivities() {
            f.write_str(&sensitivity.table(run))?;
        }
        writeln!(f)?;
        for sentence in explanation::sentences(self) {
            f.write_str(&paragraph(&sentence))?;
        }
        for breakdown in &self.breakdowns {
            write!(f, "\n{breakdown}")?;
        }
        if !self.breakdowns.is_empty() {
            f.write_str(&paragraph(breakdown::METHOD))?;
        }
        // The end of a long report is all that a terminal still shows.
        write!(f, "{caveat}")
    }
}

fn write_hashes(run: &Run, f: &mut fmt::Formatter<'_>) -> fmt::Result {
    let hashed = run.frames.iter().filter_map(|frame| Some((frame.index, frame.hashes.as_ref()?)));
    for (row, (index, hashes)) in hashed.enumerate() {
        if row == 0 {
            writeln!(f, "\nHashes on {}\n  Frame   {:18} {:18} Stencil", printable(&run.label), "Colour", "Depth")?;
        }
        writeln!(f, "{index:7}   {:016x}   {:016x}   {:016x}", hashes.color, hashes.depth, hashes.stencil)?;
    }
    Ok(())
}
