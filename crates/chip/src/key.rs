//! A chip seen as a flat list of keys.

use crate::error::nearest;
use crate::value::Allowed;
use crate::{Chip, Error, Value};
use std::sync::LazyLock;

/// The part of a chip that a key belongs to, for leading from one chip to another in steps.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Group {
    /// The core and memory clocks.
    Clock,
    /// The pixel pipes and their texture units.
    Pipes,
    /// The memory bus, the DRAM and its controller.
    Bus,
    /// The texture, colour and depth caches.
    Caches,
    /// Hierarchical Z.
    HierZ,
    /// Depth compression.
    Compression,
    /// Fast clear.
    FastClear,
    /// Tile-based deferred rendering.
    Tiler,
    /// Several chips on one picture.
    Sli,
    /// Transform, lighting and setup, and the way of the vertices to them.
    Transform,
    /// Depth tests before texturing.
    EarlyZ,
    /// The PC: its processor, the driver and the program.
    Host,
    /// Everything else: memory size, display, formats and filters.
    Other,
}

impl Group {
    /// Every group, in the order in which a comparison takes them.
    pub const ALL: &[Self] = &[
        Self::Clock,
        Self::Pipes,
        Self::Bus,
        Self::Caches,
        Self::HierZ,
        Self::Compression,
        Self::FastClear,
        Self::Tiler,
        Self::Sli,
        Self::Transform,
        Self::EarlyZ,
        Self::Host,
        Self::Other,
    ];

    /// Its name in a report.
    pub fn name(self) -> &'static str {
        match self {
            Self::Clock => "clock",
            Self::Pipes => "pipes",
            Self::Bus => "bus",
            Self::Caches => "caches",
            Self::HierZ => "hierarchical Z",
            Self::Compression => "compression",
            Self::FastClear => "fast clear",
            Self::Tiler => "deferred rendering",
            Self::Sli => "several chips",
            Self::Transform => "transform",
            Self::EarlyZ => "early Z",
            Self::Host => "host",
            Self::Other => "other",
        }
    }

    /// Whether few chips have it, so that a comparison names it only where they differ in it.
    pub fn is_rare(self) -> bool {
        matches!(self, Self::Tiler | Self::Sli)
    }
}

/// The first layer of the simulation that reads a key. Chips that agree up to a layer can share it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Layer {
    Drawing,
    Traffic,
    Timing,
}

/// One setting of a chip.
#[derive(Debug, PartialEq)]
pub struct Key {
    pub(crate) index: usize,
    pub(crate) path: String,
    pub(crate) meaning: &'static str,
    pub(crate) group: Group,
    pub(crate) layer: Layer,
    pub(crate) allowed: Allowed,
}

impl Key {
    /// Every key but `name`, section by section.
    pub fn all() -> &'static [Self] {
        static KEYS: LazyLock<Vec<Key>> = LazyLock::new(|| {
            let mut keys = Vec::new();
            Chip::describe("", &mut keys);
            keys
        });
        &KEYS
    }

    /// The key of this path, in any letter case. The error suggests one if it is close.
    pub fn find(path: &str) -> Result<&'static Self, Error> {
        let wanted = path.trim().replace('-', "_");
        Self::all().iter().find(|key| key.path.eq_ignore_ascii_case(&wanted)).ok_or_else(|| Error::UnknownKey {
            key: path.into(),
            nearest: nearest(&wanted, Self::all().iter().map(Self::path)).unwrap_or_default().into(),
        })
    }

    /// Its name, with its section: `memory.mhz`.
    pub fn path(&self) -> &str {
        &self.path
    }

    /// What it means, with its unit.
    pub fn meaning(&self) -> &'static str {
        self.meaning.trim_start()
    }

    /// The values that it takes, in words.
    pub fn allowed(&self) -> String {
        self.allowed.to_string()
    }

    /// The part of the chip that it belongs to.
    pub fn group(&self) -> Group {
        self.group
    }

    /// Whether the drawing half reads it. The other keys change only what a drawing costs.
    pub fn affects_drawing(&self) -> bool {
        self.layer == Layer::Drawing
    }

    /// Whether it describes the card or its PC, and not the model's accuracy.
    pub fn is_physical(&self) -> bool {
        !self.path.starts_with("accuracy.")
    }

    pub(crate) fn refuse(&self, value: impl ToString) -> Error {
        let reason = format!("it must be {}", self.allowed);
        Error::Impossible { key: self.path.clone(), value: value.to_string(), reason }
    }

    pub(crate) fn check(&self, value: Value) -> Result<Value, Error> {
        if self.allowed.admits(value) { Ok(value) } else { Err(self.refuse(value)) }
    }
}

/// A field of the schema: a section, or the value of one key.
pub(crate) trait Node {
    /// With every number zero and every switch off.
    fn blank() -> Self;
    /// Appends the keys within it, whose paths start with `prefix`.
    fn describe(_prefix: &str, _keys: &mut Vec<Key>) {}
    /// Shows each value to `visit`, in the order of the keys, and stores what that returns.
    fn map(&mut self, visit: &mut dyn FnMut(Value) -> Value);
}

macro_rules! leaf {
    ($type:ty, $variant:ident, $blank:expr, $store:expr) => {
        impl Node for $type {
            fn blank() -> Self {
                $blank
            }

            fn map(&mut self, visit: &mut dyn FnMut(Value) -> Value) {
                if let Value::$variant(value) = visit(Value::$variant((*self).into())) {
                    *self = $store(value);
                }
            }
        }
    };
}

leaf!(bool, Flag, false, |flag| flag);
leaf!(u32, Number, 0, |number| number as u32);
leaf!(f64, Number, 0.0, |number| number);

/// A chip's name is a label, and no key.
impl Node for String {
    fn blank() -> Self {
        Self::new()
    }

    fn map(&mut self, _: &mut dyn FnMut(Value) -> Value) {}
}

impl Chip {
    /// Every key with its value, in the order of [`Key::all`].
    pub fn values(&self) -> impl Iterator<Item = (&'static Key, Value)> + use<> {
        let mut values = Vec::new();
        self.clone().map(&mut |value| {
            values.push(value);
            value
        });
        Key::all().iter().zip(values)
    }

    /// Sets a key from text, as `--set key=value` does. Call [`validate`](Self::validate) after the last one.
    pub fn set(&mut self, key: &str, value: &str) -> Result<(), Error> {
        self.set_key(key, value).map(drop)
    }

    /// Applies `key=value`.
    pub fn apply(&mut self, assignment: &str) -> Result<(), Error> {
        let (key, value) = split(assignment)?;
        self.set(key, value)
    }

    /// Refuses a chip that cannot exist, naming the key.
    pub fn validate(&self) -> Result<(), Error> {
        self.values().try_for_each(|(key, value)| key.check(value).map(drop))?;
        let memory = &self.memory;
        if memory.bus_bits < 8 * memory.channels {
            let reason = format!("a channel needs at least 8 of the {} `memory.bus_bits`", memory.bus_bits);
            return Err(Error::Impossible {
                key: "memory.channels".into(),
                value: memory.channels.to_string(),
                reason,
            });
        }
        if f64::from(memory.trfc) < memory.refresh_us * memory.mhz {
            return Ok(());
        }
        let reason = format!("at `memory.mhz` {} refresh would never end; lower `memory.trfc`", memory.mhz);
        Err(Error::Impossible { key: "memory.refresh_us".into(), value: memory.refresh_us.to_string(), reason })
    }

    /// Takes the keys of one group from another chip. Taking every group gives that chip, but for its name.
    pub fn take_group(&mut self, group: Group, from: &Self) {
        for (key, value) in from.values().filter(|(key, _)| key.group == group) {
            self.store(key, value);
        }
    }

    /// Whether one drawing serves both chips.
    pub fn draws_like(&self, other: &Self) -> bool {
        self.agrees_through(Layer::Drawing, other)
    }

    /// Whether the chips differ only in clocks and other rates, so that their caches and DRAM pages act alike.
    pub fn differs_only_in_clocks(&self, other: &Self) -> bool {
        self.agrees_through(Layer::Traffic, other)
    }

    fn agrees_through(&self, layer: Layer, other: &Self) -> bool {
        self.values().zip(other.values()).all(|((key, ours), (_, theirs))| key.layer > layer || ours == theirs)
    }

    /// Sets a key and returns it, or the name and returns none.
    pub(crate) fn set_key(&mut self, key: &str, text: &str) -> Result<Option<&'static Key>, Error> {
        if is_name(key) {
            self.name = checked_name(text.trim())?;
            return Ok(None);
        }
        let key = Key::find(key)?;
        self.store(key, key.allowed.parse(text).ok_or_else(|| key.refuse(format_args!("`{text}`")))?);
        Ok(Some(key))
    }

    pub(crate) fn store(&mut self, key: &Key, value: Value) {
        let mut indices = 0..;
        self.map(&mut |old| if indices.next() == Some(key.index) { value } else { old });
    }
}

/// Whether an override with this left side renames the chip.
pub(crate) fn is_name(key: &str) -> bool {
    key.trim().eq_ignore_ascii_case("name")
}

/// A chip's name, unless it is too long for the tables and rows that repeat it.
pub(crate) fn checked_name(name: &str) -> Result<String, Error> {
    /// No file's name is longer, so a chip can always be called after its file.
    const MAX_CHARACTERS: usize = 255;
    match name.chars().count() {
        ..=MAX_CHARACTERS => Ok(name.to_owned()),
        length => Err(Error::Impossible {
            key: "name".into(),
            value: format!("{length} characters long"),
            reason: format!("the limit is {MAX_CHARACTERS}"),
        }),
    }
}

/// The two sides of `key=value`.
pub(crate) fn split(assignment: &str) -> Result<(&str, &str), Error> {
    assignment.split_once('=').ok_or_else(|| Error::NotAnOverride(assignment.into()))
}
