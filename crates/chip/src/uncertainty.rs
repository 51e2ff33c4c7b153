//! How far the figures of any chip can be trusted, judged by the preset that it most resembles.

use crate::file::Settings;
use crate::{Chip, Definition, Group, Key, Origin, Preset, Value};

/// The error that is added by doubling or halving a number, or by changing a switch. This is a guess: no measurement
/// covers cards that were never built.
const ERROR_PER_CHANGE: f64 = 0.05;
/// No key counts for more doublings than this, by which time some other unit is the limit.
const MAX_DOUBLINGS: f64 = 4.0;
/// The largest error, which keeps the low end of a range above zero.
const MAX_ERROR: f64 = 0.9;

impl Chip {
    /// The share by which its frame rates may be off: `accuracy.error`, widened by its
    /// [distance](Self::distance_from) from the nearest preset.
    pub fn rate_error(&self) -> f64 {
        self.accuracy.error.hypot(self.distance_from(nearest_preset(self).chip())).min(MAX_ERROR)
    }

    /// The error of a frame rate that is carried over from another card to this one. It is 0 between equal cards.
    ///
    /// The errors of the keys that differ are taken to be independent, and add as squares.
    pub fn distance_from(&self, other: &Self) -> f64 {
        let changes = card_differences(self, other).map(|values| match values {
            (Value::Number(a), Value::Number(b)) if a > 0.0 && b > 0.0 => {
                (a.max(b) / a.min(b)).log2().min(MAX_DOUBLINGS)
            }
            _ => 1.0,
        });
        ERROR_PER_CHANGE * changes.fold(0.0, f64::hypot)
    }
}

impl Definition {
    /// The origins of any chip's constants: those of the nearest preset, and [`Origin::Set`] where it differs from that.
    pub fn of(chip: &Chip) -> Self {
        let mut definition = nearest_preset(chip).clone();
        let differing = chip.values().zip(definition.chip.values()).filter(|(ours, theirs)| ours.1 != theirs.1);
        definition.apply(Settings(differing.map(|(ours, _)| ours).collect()), Origin::Set, "override");
        definition.chip.name.clone_from(&chip.name);
        definition
    }
}

/// The first of the presets whose cards are least distant from this one.
fn nearest_preset(chip: &Chip) -> &'static Definition {
    Preset::nearest_by(|preset| chip.distance_from(preset)).1
}

/// The pairs of values in which two cards differ.
fn card_differences(a: &Chip, b: &Chip) -> impl Iterator<Item = (Value, Value)> + use<> {
    let differs = |key: &Key, a, b| a != b && key.is_physical() && key.group != Group::Host;
    a.values().zip(b.values()).filter_map(move |((key, a), (_, b))| differs(key, a, b).then_some((a, b)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_preset_has_its_own_error_on_any_host() {
        for preset in Preset::all() {
            let chip = Chip::load(&format!("{},host.frame_ms=4,name=other", preset.name())).unwrap();
            assert_eq!(chip.rate_error(), chip.accuracy.error, "{}", preset.name());
        }
    }

    #[test]
    fn overrides_widen_the_error_as_squares() {
        let error = |overrides| Chip::load(&format!("tnt,accuracy.error=0.12,{overrides}")).unwrap().rate_error();
        assert!((error("early_z=true") - 0.13).abs() < 1e-12);
        assert!((error("memory.mhz=55") - 0.13).abs() < 1e-12);
        assert!((error("early_z=true,memory.mhz=55") - f64::hypot(0.13, 0.05)).abs() < 1e-12);
    }

    #[test]
    fn only_the_overridden_constants_are_set() {
        let definition = Definition::of(&Chip::load("radeon-ddr,memory.cas=9").unwrap());
        let set: Vec<_> = definition.constants().filter(|constant| constant.origin == Origin::Set).collect();
        assert_eq!(set.iter().map(|constant| constant.key.path()).collect::<Vec<_>>(), ["memory.cas"]);
    }
}
