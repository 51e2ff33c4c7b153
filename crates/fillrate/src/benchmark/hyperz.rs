//! One chip under each of the eight settings of HyperZ, and with early Z.

use fillrate_chip::Chip;

/// Hierarchical Z, compression, fast clear and early Z, from the lowest bit up: the eight settings from none to all,
/// then early Z with none and with all.
const SETTINGS: [u8; 10] = [0b0000, 0b0001, 0b0010, 0b0100, 0b0011, 0b0101, 0b0110, 0b0111, 0b1000, 0b1111];

pub(super) fn has_any(chip: &Chip) -> bool {
    chip.hyperz.hier_z.enabled || chip.hyperz.compression.enabled || chip.hyperz.fast_clear.enabled
}

/// The chip under each setting.
pub(super) fn chips(chip: &Chip) -> Vec<Chip> {
    let switched = |bits: u8| {
        let mut chip = chip.clone();
        chip.hyperz.hier_z.enabled = bits & 1 != 0;
        chip.hyperz.compression.enabled = bits & 2 != 0;
        chip.hyperz.fast_clear.enabled = bits & 4 != 0;
        chip.early_z = bits & 8 != 0;
        chip
    };
    SETTINGS.map(switched).into()
}
