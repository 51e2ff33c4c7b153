//! Graphics chips as data for fillrate: schema, presets and overrides.
//!
//! ```
//! use fillrate_chip::Chip;
//!
//! let chip = Chip::load("tnt,memory.mhz=125,hyperz.fast_clear.enabled=true")?;
//! assert_eq!(chip.peak_bytes_per_second(), 2e9);
//! # Ok::<(), fillrate_chip::Error>(())
//! ```

mod choice;
mod definition;
mod error;
mod file;
mod key;
mod pc;
mod peaks;
mod plausible;
mod preset;
mod schema;
mod spec;
mod storage;
mod uncertainty;
mod value;

pub use choice::*;
pub use definition::{Constant, Definition, Origin};
pub use error::Error;
pub use key::{Group, Key};
pub use pc::{DEFAULT_PC, Pc};
pub use preset::{DEFAULT_PRESET, Preset};
pub use schema::*;
pub use spec::{ChipSpec, number_repeats};
pub use storage::OnChipBits;
pub use value::Value;
