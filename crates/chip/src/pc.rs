//! The PCs that a card can be put in.

use crate::file::Settings;
use crate::{Chip, Error, Key, Value};

/// The PC that every preset starts in.
pub const DEFAULT_PC: &str = "pentium3-800";

/// A PC of the time: values for the `host.*` keys. The override `host=NAME` puts a chip in one.
#[derive(Debug)]
pub struct Pc {
    name: &'static str,
    settings: &'static str,
}

/// Quake II took a Pentium 166 40 ms a frame and a Pentium III 450 10 ms, which is 0.68 of the work in a clock. The
/// other factors are assumed.
const PCS: &[Pc] = &[
    Pc { name: "pentium-166", settings: "(host: (mhz: 166, work_per_clock: 0.68))" },
    Pc { name: "pentium2-300", settings: "(host: (mhz: 300, work_per_clock: 0.9))" },
    Pc { name: "pentium3-450", settings: "(host: (mhz: 450, work_per_clock: 1))" },
    Pc { name: "pentium3-800", settings: "(host: (mhz: 800, work_per_clock: 1))" },
    Pc { name: "pentium3-1000", settings: "(host: (mhz: 1000, work_per_clock: 1))" },
    Pc { name: "athlon-xp-2400", settings: "(host: (mhz: 2000, work_per_clock: 1))" },
    Pc { name: "none", settings: "(host: (mhz: 0, present_us: 0))" },
];

impl Pc {
    /// Every PC, slowest first.
    pub fn all() -> &'static [Self] {
        PCS
    }

    /// The PC of this name, in any letter case.
    pub fn find(name: &str) -> Result<&'static Self, Error> {
        let wanted = name.trim().replace(['_', ' '], "-");
        PCS.iter().find(|pc| pc.name.eq_ignore_ascii_case(&wanted)).ok_or_else(|| {
            let names: Vec<_> = PCS.iter().map(Self::name).collect();
            let reason = format!("it must be one of {}", names.join(", "));
            Error::Impossible { key: "host".into(), value: format!("`{name}`"), reason }
        })
    }

    /// The PC whose processor a chip's `host.*` keys describe, if there is one.
    pub fn of(chip: &Chip) -> Option<&'static Self> {
        let has =
            |(key, value): &(&Key, Value)| chip.values().any(|ours| ours.0.index == key.index && ours.1 == *value);
        PCS.iter().find(|pc| pc.settings().0.iter().all(has))
    }

    /// Its name.
    pub fn name(&self) -> &'static str {
        self.name
    }

    pub(crate) fn settings(&self) -> Settings {
        ron::from_str(self.settings).expect("the built-in PCs are well formed")
    }
}

/// Whether an override with this left side names a PC.
pub(crate) fn is_host(key: &str) -> bool {
    key.trim().eq_ignore_ascii_case("host")
}
