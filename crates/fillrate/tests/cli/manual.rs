//! Holds the README and the manual to the program.
//!
//! Each block fenced as `sh` is run, page by page, in a folder with a copy of the test vectors; one fenced as
//! `sh no-run` is not. A block that starts with `// NAME.ron` or `# NAME.py` is saved under that name first.

use crate::sandbox::Sandbox;
use std::path::{Path, PathBuf};

fn root() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

/// The fenced blocks of a page, each with what follows its opening fence.
fn blocks(page: &str) -> impl Iterator<Item = (&str, &str)> {
    page.split("\n```").skip(1).step_by(2).filter_map(|block| block.split_once('\n'))
}

/// The block as a script for the program that was just built.
fn script(block: &str) -> String {
    let block = block.replace("cargo run --release --", "fillrate");
    block.lines().filter(|line| !line.starts_with("cargo ")).collect::<Vec<_>>().join("\n")
}

#[cfg(unix)]
fn run_page(path: &Path) {
    let sandbox = Sandbox::new();
    std::process::Command::new("cp")
        .arg("-R")
        .arg(root().join("test-vectors"))
        .arg(sandbox.path("."))
        .output()
        .unwrap();
    for (language, block) in blocks(&std::fs::read_to_string(path).unwrap()) {
        let name = block.lines().next().and_then(|line| line.strip_prefix("// ").or(line.strip_prefix("# ")));
        let name = name.filter(|name| name.ends_with(".ron") || name.ends_with(".py"));
        match (language, name) {
            ("ron" | "python", Some(name)) => sandbox.write(name, block),
            ("sh", _) if block.starts_with("parallel ") && sandbox.shell("command -v parallel").status != Some(0) => {
                eprintln!("{}: a block is left out, since GNU parallel is not installed", path.display());
            }
            ("sh", _) => {
                let outcome = sandbox.shell(&script(block));
                assert_eq!(outcome.status, Some(0), "{}:\n{block}\n{}", path.display(), outcome.stderr);
            }
            _ => {}
        }
    }
}

#[cfg(unix)]
#[test]
fn every_command_in_the_manual_works() {
    std::thread::scope(|scope| pages().for_each(|page| _ = scope.spawn(move || run_page(&page))));
}

/// The README and the manual's pages.
fn pages() -> impl Iterator<Item = PathBuf> {
    let files = root().join("docs").read_dir().unwrap().map(|entry| entry.unwrap().path());
    files.filter(|path| path.extension() == Some("md".as_ref())).chain([root().join("README.md")])
}

#[test]
fn every_link_leads_to_a_file_and_a_heading() {
    let anchor = |line: &str| {
        let heading = line.strip_prefix('#')?.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
        Some(heading.replace(|c: char| !c.is_alphanumeric() && c != '-', ""))
    };
    for page in pages() {
        let text = std::fs::read_to_string(&page).unwrap();
        let links = text.split("](").skip(1).filter_map(|rest| Some(rest.split_once(')')?.0));
        for link in links.filter(|link| !link.contains("://")) {
            let (file, heading) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { page.clone() } else { page.with_file_name(file) };
            assert!(target.exists(), "{}: {link}", page.display());
            if !heading.is_empty() {
                let target = std::fs::read_to_string(target).unwrap();
                assert!(target.lines().filter_map(anchor).any(|found| found == heading), "{}: {link}", page.display());
            }
        }
    }
}

#[test]
fn the_program_on_the_library_page_is_an_example() {
    let page = std::fs::read_to_string(root().join("docs/library.md")).unwrap();
    let (_, program) = blocks(&page).find(|(language, _)| language.trim() == "rust").unwrap();
    assert!(include_str!("../../examples/replay.rs").trim_end().ends_with(program.trim_end()));
}

#[test]
fn the_page_on_counters_lists_them_as_the_program_does() {
    let page = std::fs::read_to_string(root().join("docs/counters.md")).unwrap();
    let table = fillrate_report::counters::markdown();
    assert!(page.replace('\r', "").ends_with(&table), "docs/counters.md should end with:\n{table}");
}

#[test]
fn every_command_has_help_with_an_example() {
    let sandbox = Sandbox::new();
    let help = sandbox.ok("--help");
    let listed = help.lines().skip_while(|line| *line != "Commands:").skip(1).take_while(|line| !line.is_empty());
    let commands: Vec<_> =
        listed.filter_map(|line| line.split_whitespace().next()).filter(|&name| name != "help").collect();
    assert!(commands.contains(&"replay"));
    for command in commands {
        assert!(sandbox.ok(&format!("{command} --help")).contains(&format!("\n  fillrate {command}")), "{command}");
    }
}
