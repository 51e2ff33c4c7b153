//! The manual's tables come from the schema and the presets. A failure prints the table as it should be.

use fillrate_chip::{Key, Preset};

fn assert_in_manual(rows: impl Iterator<Item = String>) {
    let manual = std::fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/chips.md")).unwrap();
    let table: String = rows.map(|row| format!("| {row} |\n")).collect();
    assert!(
        manual.replace('\r', "").contains(&format!("|\n{table}\n")),
        "docs/chips.md should have these rows:\n{table}"
    );
}

#[test]
fn the_manual_lists_every_key() {
    assert_in_manual(Key::all().iter().map(|key| {
        let mark = if key.affects_drawing() { " *" } else { "" };
        format!("`{}`{mark} | {} | {} | {}", key.path(), key.meaning(), key.allowed(), key.group().name())
    }));
}

#[test]
fn the_manual_lists_every_preset() {
    assert_in_manual(Preset::all().iter().map(|preset| {
        let definition = preset.definition();
        let chip = definition.chip();
        format!(
            "`{}` | {} | {}/{} | {} | {} | {:.2} | {}",
            preset.name(),
            preset.summary(),
            chip.core_mhz,
            chip.memory.mhz,
            chip.describe_pipes(),
            chip.describe_bus(),
            chip.peak_bytes_per_second() / 1e9,
            chip.memory_mb(),
        )
    }));
}
