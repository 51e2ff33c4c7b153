//! The flags of every command that runs a log.

use anyhow::{Context, Result};
use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use fillrate::chip::{ChipSpec, Pc};
use fillrate::{Chip, ColorBits, Options, Selection, mode};
use fillrate_report::picture::View;
use std::num::NonZeroU64;

const MEBIBYTE: u64 = 1 << 20;

#[derive(clap::Args, Clone)]
#[command(next_help_heading = "How the log is run")]
pub struct RunFlags {
    #[command(flatten)]
    pub keys: KeyFlags,
    /// Report and rate exactly these frames, counted from 0, as in 0,5,10-20, or 3- for all from the fourth
    /// [default: report all, and rate the sound frames of steady play]
    #[arg(long, value_name = "LIST")]
    pub frames: Option<Selection>,
    /// Rescale the log's window [default: the log's own size]
    #[arg(long, value_name = "WxH", value_parser = mode::parse_size)]
    pub size: Option<(u32, u32)>,
    /// Bits of colour a pixel; 16 also means 16-bit depth and textures [default: the log's own]
    #[arg(long, value_name = "16|32", value_parser = mode::parse_bits)]
    pub color_bits: Option<ColorBits>,
    /// Bits a texel of colour textures, unless they are compressed or paletted [default: as --color-bits]
    #[arg(long, value_name = "16|32", value_parser = mode::parse_bits)]
    pub texture_bits: Option<ColorBits>,
    #[command(flatten)]
    pub resources: ResourceFlags,
}

/// The flags that change every chip of a run.
#[derive(clap::Args, Clone)]
pub struct KeyFlags {
    /// Change a key of every chip, as in memory.mhz=143; `fillrate chips tnt` lists the keys
    #[arg(long, value_name = "KEY=VALUE", value_parser = assignment)]
    set: Vec<(String, String)>,
    /// The PC that the cards are in, which sets the host.* keys; none takes no time [default: pentium3-800]
    #[arg(long, value_name = "NAME", ignore_case = true, value_parser = PossibleValuesParser::new(Pc::all().iter().map(Pc::name)))]
    host: Option<String>,
}

impl KeyFlags {
    /// The keys and values, as [`ChipSpec::load`] takes them.
    pub fn settings(&self) -> Vec<(String, String)> {
        self.host.iter().map(|name| ("host".to_owned(), name.clone())).chain(self.set.clone()).collect()
    }
}

/// The threads and memory that the program may use.
#[derive(clap::Args, Clone)]
pub struct ResourceFlags {
    /// Threads to work with; the results do not depend on it [default: one a core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(..=1024))]
    threads: Option<u16>,
    /// Refuse a log whose surfaces, textures and buffers take more than this many MiB of memory
    #[arg(long, value_name = "MIB", default_value_t = Options::default().memory_limit / MEBIBYTE)]
    memory_limit: u64,
}

impl ResourceFlags {
    pub fn threads(&self) -> usize {
        match self.threads {
            None | Some(0) => std::thread::available_parallelism().map_or(1, usize::from),
            Some(threads) => threads.into(),
        }
    }

    pub fn options(&self) -> Options {
        let mut options = Options::default();
        options.threads = self.threads();
        options.memory_limit = self.memory_limit.saturating_mul(MEBIBYTE);
        options
    }
}

impl RunFlags {
    /// Loads chips with `--set` applied, each with what reports call it.
    pub fn load_chips(&self, specs: &[ChipSpec]) -> Result<Vec<(String, Chip)>> {
        let load = |spec: &ChipSpec| {
            let chip = spec.load(&self.keys.settings())?;
            Ok((spec.label(&chip), chip))
        };
        specs.iter().map(load).collect()
    }

    /// The options that the flags give.
    pub fn options(&self) -> Options {
        let mut options = self.resources.options();
        options.size = self.size;
        options.color_bits = self.color_bits;
        options.texture_bits = self.texture_bits;
        options
    }
}

/// Splits `key=value`.
pub fn assignment(text: &str) -> Result<(String, String)> {
    let (key, value) = text.split_once('=').context("expected KEY=VALUE, as in memory.mhz=143")?;
    Ok((key.trim().to_owned(), value.trim().to_owned()))
}

/// Two whole numbers with one of `separators` between them.
pub fn number_pair(text: &str, separators: &[char]) -> Option<(u32, u32)> {
    let (first, second) = text.split_once(separators)?;
    Some((first.trim().parse().ok()?, second.trim().parse().ok()?))
}

/// The N of one in N.
pub fn one_in(text: &str) -> Result<NonZeroU64> {
    text.trim().parse().ok().context("expected a whole number from 1 up; 10 takes every tenth frame")
}

/// A number of percent, with or without the sign.
pub fn percent(text: &str) -> Result<f64> {
    let number = text.trim_end_matches('%').trim().parse::<f64>().ok();
    number.filter(|number| number.is_finite() && *number >= 0.0).context("expected a percentage from 0 up, as in 2.5")
}

/// The name of a buffer or a heat map.
pub fn view_parser() -> impl TypedValueParser<Value = View> {
    let names = PossibleValuesParser::new(View::ALL.map(|view| PossibleValue::new(view.name())));
    names.try_map(|name| View::ALL.into_iter().find(|view| view.name() == name).ok_or("no such view"))
}
