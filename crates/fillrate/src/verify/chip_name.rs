//! A case's chips are named as they would be typed in its folder, so that a suite can be moved whole.

use fillrate_chip::ChipSpec;
use std::path::Path;

/// A chip that was typed in the working directory, as it would be typed in `folder`.
pub(super) fn seen_from(folder: &Path, chip: &str) -> String {
    let spec = ChipSpec::from(chip);
    let relative = |path: &Path| {
        let (from, to) = (folder.canonicalize().ok()?, path.canonicalize().ok()?);
        let (ups, common) = from.ancestors().enumerate().find(|(_, ancestor)| to.starts_with(ancestor))?;
        let down = to.strip_prefix(common).ok()?.iter().map(|part| part.to_string_lossy());
        Some(format!("{}{}{}", "../".repeat(ups), down.collect::<Vec<_>>().join("/"), &chip[spec.base().len()..]))
    };
    spec.path().and_then(relative).unwrap_or_else(|| chip.to_owned())
}

/// What stands for one of `chips` in a file's name: `tnt`, and `tnt+1` for a second variant of it.
pub(super) fn label(folder: &Path, chips: &[String], index: usize) -> String {
    let plain = |chip: &String| -> String {
        let spec = ChipSpec::in_folder(folder, chip);
        let base = Path::new(spec.base()).file_stem().unwrap_or_default();
        base.to_string_lossy().to_lowercase().replace(|c: char| !c.is_alphanumeric(), "-")
    };
    let mut labels: Vec<_> = chips.iter().take(index + 1).map(plain).collect();
    let label = labels.pop().unwrap_or_default();
    match labels.iter().filter(|earlier| **earlier == label).count() {
        0 => label,
        earlier => format!("{label}+{earlier}"),
    }
}
