//! Finds the cases below a folder.

use super::case::{Case, DIFFERENCES, EXPECTED};
use super::chip_name;
use super::expectation::Expectation;
use super::ron_file::{self, Version};
use crate::Error;
use fillrate_chip::Chip;
use fillrate_gpu::ColorBits;
use serde::Deserialize;
use std::collections::{BTreeMap, HashSet, VecDeque};
use std::ffi::OsString;
use std::path::{Path, PathBuf};

const MANIFEST: &str = "cases.ron";
const LOG_EXTENSIONS: [&str; 4] = ["ron", "frlog", "jsonl", "trace"];
/// One chip without HyperZ and one with it.
const DEFAULT_CHIPS: [&str; 2] = ["tnt", "radeon-ddr"];

/// The cases of a folder and of the folders below it.
#[derive(Default)]
pub(super) struct Suite {
    /// In order of their names.
    pub cases: Vec<Case>,
    /// The cases whose expectation cannot be read: the name of each, and why.
    pub unreadable: Vec<(String, Error)>,
    /// Links that lead nowhere, or to a folder that the suite already holds under another name.
    unfollowed: Vec<PathBuf>,
    /// Expectations whose case has gone.
    strays: Vec<PathBuf>,
}

/// What `cases.ron` says of its folder.
#[derive(Default, Deserialize)]
#[serde(rename = "Cases", default, deny_unknown_fields)]
struct Manifest {
    #[serde(rename = "version")]
    _version: Version,
    /// For the cases that name none.
    chips: Vec<String>,
    #[serde(deserialize_with = "ron_file::distinct_names")]
    cases: BTreeMap<String, Entry>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Entry {
    scene: Option<String>,
    chips: Vec<String>,
    size: Option<(u32, u32)>,
    color_bits: Option<u32>,
}

impl Suite {
    /// Reads the cases and their expectations.
    ///
    /// A case runs on the chips that `cases.ron` gives it; else on `chips`; else on those that it was blessed on; else
    /// on `tnt` and `radeon-ddr`. A file that some case uses as a chip is not itself a case.
    pub fn find(root: &Path, chips: &[String]) -> Result<Self, Error> {
        let mut suite = Self::default();
        let (mut folders, mut seen) = (VecDeque::from([(root.to_owned(), String::new())]), HashSet::new());
        while let Some((folder, prefix)) = folders.pop_front() {
            if !seen.insert(folder.canonicalize().map_err(|cause| Error::Read { path: folder.clone(), cause })?) {
                suite.unfollowed.push(folder);
                continue;
            }
            let (mut below, files) = list(&folder)?;
            below.sort();
            for name in below.iter().filter(|name| ![EXPECTED, DIFFERENCES].contains(&name.as_str())) {
                let next = (folder.join(name), format!("{prefix}{name}/"));
                // Links come last, so that a folder with two names gives its cases the real one.
                if next.0.is_symlink() { folders.push_back(next) } else { folders.push_front(next) }
            }
            suite.unfollowed.extend(files.iter().map(|name| folder.join(name)).filter(|file| !file.exists()));
            suite.add_folder(&folder, &prefix, &files, chips)?;
        }
        suite.leave_out_chip_files();
        suite.unfollowed.sort();
        suite.cases.sort_by(|a, b| a.name.cmp(&b.name));
        suite.strays.sort();
        Ok(suite)
    }

    /// Remarks on the files that are part of no case.
    pub fn notes(&self) -> Vec<String> {
        let stray = |file: &PathBuf| format!("{} belongs to no case: delete it and its pictures", file.display());
        let unfollowed = |link: &PathBuf| {
            let why = if link.exists() { "its folder is checked under another name" } else { "it leads nowhere" };
            format!("the link {} is not followed: {why}", link.display())
        };
        self.strays.iter().map(stray).chain(self.unfollowed.iter().map(unfollowed)).collect()
    }

    fn leave_out_chip_files(&mut self) {
        let used: HashSet<_> = self.cases.iter().flat_map(Case::chip_files).collect();
        let is_used = |file: &Path| file.canonicalize().is_ok_and(|file| used.contains(&file));
        // An expectation that cannot be read does not tell which chip files it uses.
        let may_be_used = |file: &Path| !self.unreadable.is_empty() && Chip::load(&file.to_string_lossy()).is_ok();
        self.cases.retain(|case| !is_used(case.log.as_ref()) && !may_be_used(case.log.as_ref()));
    }

    fn add_folder(&mut self, folder: &Path, prefix: &str, files: &[String], chips: &[String]) -> Result<(), Error> {
        let manifest_path = folder.join(MANIFEST);
        let mut manifest: Manifest = ron_file::read(&manifest_path)?.unwrap_or_default();
        let logs = logs(folder, files, &manifest)?;
        if folder.join(EXPECTED).is_dir() {
            let (_, expected) = list(&folder.join(EXPECTED))?;
            let strays =
                expected.iter().filter(|file| file.strip_suffix(".ron").is_some_and(|stem| !logs.contains_key(stem)));
            self.strays.extend(strays.map(|file| folder.join(EXPECTED).join(file)));
        }
        for (stem, log) in logs {
            let entry = manifest.cases.remove(&stem).unwrap_or_default();
            let color_bits = match entry.color_bits {
                None => None,
                Some(16) => Some(ColorBits::Sixteen),
                Some(32) => Some(ColorBits::ThirtyTwo),
                Some(other) => {
                    let message = format!("case `{stem}` has `color_bits: {other}`: write 16 or 32");
                    return Err(Error::Malformed { path: manifest_path, message });
                }
            };
            let expectation = match Expectation::read(&folder.join(EXPECTED).join(format!("{stem}.ron")), &stem) {
                Ok(expectation) => expectation,
                Err(error) => {
                    self.unreadable.push((format!("{prefix}{stem}"), error));
                    continue;
                }
            };
            let choices = [
                entry.chips,
                manifest.chips.clone(),
                chips.iter().map(|chip| chip_name::seen_from(folder, chip)).collect(),
                expectation.iter().flat_map(|blessed| &blessed.runs).map(|run| run.chip.clone()).collect(),
            ];
            let chips = choices.into_iter().find(|chips| !chips.is_empty());
            self.cases.push(Case {
                name: format!("{prefix}{stem}"),
                log,
                chips: chips.unwrap_or_else(|| DEFAULT_CHIPS.map(str::to_owned).into()),
                size: entry.size,
                color_bits,
                folder: folder.to_owned(),
                stem,
                expectation,
            });
        }
        Ok(())
    }
}

/// The log of each case in one folder, by the case's name.
fn logs(folder: &Path, files: &[String], manifest: &Manifest) -> Result<BTreeMap<String, OsString>, Error> {
    let invalid = |path: PathBuf, message: String| Err(Error::Malformed { path, message });
    let stored = files.iter().filter(|file| *file != MANIFEST).filter_map(|file| {
        let (stem, extension) = file.rsplit_once('.')?;
        LOG_EXTENSIONS.contains(&extension.to_ascii_lowercase().as_str()).then(|| (stem, folder.join(file).into()))
    });
    let scenes = manifest.cases.iter().filter_map(|(name, entry)| {
        let scene = entry.scene.as_deref()?;
        Some((name.as_str(), format!("scene:{}", scene.trim_start_matches("scene:")).into()))
    });
    let is_unfit = |name: &&str| name.is_empty() || name.starts_with('.') || name.contains(['/', '\\', ':']);
    if let Some(name) = scenes.clone().map(|(name, _)| name).find(is_unfit) {
        return invalid(folder.join(MANIFEST), format!("`{name}` cannot name a case: it must do for a file's name"));
    }
    let mut logs = BTreeMap::new();
    for (name, log) in stored.chain(scenes) {
        if logs.insert(name.to_owned(), log).is_some() {
            return invalid(folder.to_owned(), format!("two cases are named `{name}`: rename one"));
        }
    }
    match manifest.cases.keys().find(|name| !logs.contains_key(*name)) {
        Some(name) => {
            invalid(folder.join(MANIFEST), format!("case `{name}` has no log: add {name}.ron, or give it a `scene`"))
        }
        None => Ok(logs),
    }
}

/// The names of the folders and of the files in a folder, but for hidden ones. A link to a folder is a folder.
fn list(folder: &Path) -> Result<(Vec<String>, Vec<String>), Error> {
    let read = || {
        let (mut folders, mut files) = (Vec::new(), Vec::new());
        for entry in folder.read_dir()? {
            let entry = entry?;
            let name = entry.file_name().to_string_lossy().into_owned();
            if !name.starts_with('.') {
                if entry.path().is_dir() { &mut folders } else { &mut files }.push(name);
            }
        }
        Ok((folders, files))
    };
    read().map_err(|cause| Error::Read { path: folder.to_owned(), cause })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn version_1_is_read() {
        let root = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/golden-1");
        let cases = Suite::find(Path::new(root), &[]).unwrap().cases;
        let [square, scene] = &cases[..] else { panic!("{} cases", cases.len()) };
        assert_eq!((square.size, square.color_bits), (Some((8, 8)), Some(ColorBits::ThirtyTwo)));
        assert!(square.chips == ["tnt"] && square.expectation.is_some());
        assert!(scene.log == "scene:z-order" && scene.chips == ["reference"] && scene.expectation.is_none());
    }
}
