//! What the constants that nobody published could have been, in hardware of the time.

use crate::Key;
use std::collections::HashMap;
use std::sync::LazyLock;

static RANGES: LazyLock<HashMap<String, (f64, f64)>> =
    LazyLock::new(|| ron::from_str(include_str!("../presets/plausible.ron")).expect("the ranges are well formed"));

impl Key {
    /// The least and the most that it could have been on a card or PC of the time, if it is a number that is open to
    /// doubt. Fitting stays within these, and both are values that the key takes.
    pub fn plausible(&self) -> Option<(f64, f64)> {
        RANGES.get(self.path()).copied()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Origin, Preset, Value};

    #[test]
    fn each_range_is_of_a_key_that_takes_its_ends() {
        for (path, &(least, most)) in RANGES.iter() {
            let key = Key::find(path).unwrap();
            assert!(least < most && [least, most].iter().all(|&end| key.check(Value::Number(end)).is_ok()), "{path}");
        }
    }

    #[test]
    fn fitted_constants_are_plausible() {
        for preset in Preset::all() {
            for constant in preset.definition().constants().filter(|constant| constant.origin == Origin::Fitted) {
                if let (Value::Number(value), Some((least, most))) = (constant.value, constant.key.plausible()) {
                    assert!((least..=most).contains(&value), "{}: {}", preset.name(), constant.key.path());
                }
            }
        }
    }
}
