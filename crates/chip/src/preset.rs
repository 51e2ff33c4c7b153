//! The built-in chips.

use crate::error::nearest;
use crate::file::Settings;
use crate::{Chip, Definition, Error, Origin};
use serde::Deserialize;
use std::collections::HashMap;
use std::sync::LazyLock;

/// The preset that is used when none is named.
pub const DEFAULT_PRESET: &str = "tnt";

/// A built-in chip.
#[derive(Debug)]
pub struct Preset {
    name: &'static str,
    text: &'static str,
}

macro_rules! presets {
    ($($name:literal)+) => {
        &[$(Preset { name: $name, text: include_str!(concat!("../presets/", $name, ".ron")) }),+]
    };
}

const PRESETS: &[Preset] = presets! {
    "tnt" "tnt2" "tnt2-ultra" "tnt2-m64"
    "geforce256-sdr" "geforce256-ddr" "geforce2-mx" "geforce2-gts" "geforce2-ultra" "geforce3"
    "rage128-pro" "radeon-sdr" "radeon-ddr-32" "radeon-ddr" "radeon-ve" "radeon-7500" "radeon-8500"
    "voodoo2" "voodoo2-sli" "voodoo3-3000" "voodoo4-4500" "voodoo5-5500"
    "kyro" "kyro2"
    "reference"
};

/// What the first card of each family starts from.
const COMMON: &str = include_str!("../presets/common.ron");

/// The constants that calibration chose, by the name of their preset's file.
static FITTED: LazyLock<HashMap<String, Settings>> = LazyLock::new(|| {
    ron::from_str(include_str!("../presets/fitted.ron")).expect("the fitted constants are well formed")
});

/// A preset's file. A constant can be written only under its origin and source, so none goes unmarked.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct PresetFile {
    summary: String,
    #[serde(default)]
    extends: Option<String>,
    constants: Vec<(Origin, String, Settings)>,
}

impl PresetFile {
    fn parse(text: &str) -> Self {
        ron::from_str(text).expect("the built-in presets are well formed")
    }

    fn apply(self, name: &str, mut definition: Definition) -> Definition {
        for (origin, source, settings) in self.constants {
            definition.apply(settings, origin, &source);
        }
        let fitted = FITTED.get(name).cloned().unwrap_or_default();
        definition.apply(fitted, Origin::Fitted, "published results: see accuracy.md");
        definition
    }
}

impl Preset {
    /// Every preset, by family and age.
    pub fn all() -> &'static [Self] {
        PRESETS
    }

    /// The preset of this name, in any letter case. The error suggests the nearest one.
    pub fn find(name: &str) -> Result<&'static Self, Error> {
        let wanted = name.trim().replace(['_', ' '], "-");
        PRESETS.iter().find(|preset| preset.name.eq_ignore_ascii_case(&wanted)).ok_or_else(|| {
            let names = || PRESETS.iter().map(Self::name);
            let list = format!("the presets are {}", names().collect::<Vec<_>>().join(", "));
            let hint = match nearest(&wanted, names()) {
                Some(nearest) => format!("did you mean `{nearest}`? ({list})"),
                None => list,
            };
            Error::UnknownChip { name: name.into(), hint }
        })
    }

    /// The first of the presets whose chips are least distant by some measure, with its definition.
    pub(crate) fn nearest_by(distance: impl Fn(&Chip) -> f64) -> (&'static Self, &'static Definition) {
        static DEFINITIONS: LazyLock<Vec<Definition>> =
            LazyLock::new(|| PRESETS.iter().map(Preset::definition).collect());
        let measured = PRESETS.iter().zip(DEFINITIONS.iter()).map(|pair| (distance(pair.1.chip()), pair));
        measured.min_by(|a, b| a.0.total_cmp(&b.0)).expect("there are presets").1
    }

    /// Its name.
    pub fn name(&self) -> &'static str {
        self.name
    }

    /// The card, in a line.
    pub fn summary(&self) -> String {
        PresetFile::parse(self.text).summary
    }

    /// The chip, with the origin of each constant.
    pub fn definition(&self) -> Definition {
        let file = PresetFile::parse(self.text);
        let base = match &file.extends {
            Some(name) => Self::find(name).expect("a preset extends a preset").definition(),
            None => PresetFile::parse(COMMON).apply("common", Definition::blank()),
        };
        let mut definition = file.apply(self.name, base);
        definition.chip.name = self.name.into();
        definition
    }
}
