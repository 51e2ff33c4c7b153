//! What a run says about work that it left out, assumed or did another way.

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use std::fmt;

/// Beyond this many different messages, further ones are counted together, kind by kind.
const MAX_MESSAGES: usize = 1000;

/// What a warning is about. The first four make a frame unsound.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum WarningKind {
    /// Work that the program asked for was not done: a shader, a skipped draw, missing glyphs.
    LostWork,
    /// The log ends, or is damaged, within the frame.
    CutShort,
    /// The buffers do not fit the card's memory, so the real card could not run this mode.
    DoesNotFit,
    /// The chip lacks something that the frame uses, and does less work than a chip that has it.
    MissingFeature,
    /// The driver does something another way, and the figures include what that costs.
    Fallback,
    /// The log does not say, so a value was assumed.
    Assumed,
    /// All the work is done, but the picture may differ from the program's.
    Approximate,
    /// The program made a call that its API refuses or ignores.
    Ignored,
    /// The log is damaged or cut off after its last whole frame.
    Damaged,
}

impl WarningKind {
    /// Whether the figures of a frame with this warning cannot be trusted.
    pub const fn is_unsound(self) -> bool {
        matches!(self, Self::LostWork | Self::CutShort | Self::DoesNotFit | Self::MissingFeature)
    }
}

/// The name that the kind has in JSON and in logs.
impl fmt::Display for WarningKind {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.serialize(formatter)
    }
}

record! {
    /// A warning that travels with the stream. A run reports each message once, with a count and the first place.
    pub struct Notice {
        /// What was left out, and the remedy.
        message: String = String::new(),
        /// Short for the kind `lost_work`, where no kind is given.
        unsound: bool = false,
        /// What it is about; `approximate` if absent.
        kind: Option<WarningKind> = None,
    }
}

impl Notice {
    /// A notice of this kind.
    pub fn new(kind: WarningKind, message: impl Into<String>) -> Self {
        Self { message: message.into(), unsound: kind.is_unsound(), kind: Some(kind) }
    }

    /// What it is about.
    pub fn kind(&self) -> WarningKind {
        self.kind.unwrap_or(if self.unsound { WarningKind::LostWork } else { WarningKind::Approximate })
    }
}

/// Something that was left out, assumed or done another way.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Warning {
    /// What it is about.
    pub kind: WarningKind,
    /// What happened, and the remedy if there is one.
    pub message: String,
    /// How often.
    pub count: u64,
    /// The first frame in which it happened.
    pub first_frame: u64,
    /// The first call at which it happened, if the stream numbers them.
    pub first_call: Option<u64>,
    /// The figures of the frames in which it happened cannot be trusted.
    pub unsound: bool,
}

impl Warning {
    /// Where it first happened, as in `frame 3, call 1204`.
    pub fn place(&self) -> String {
        let call = self.first_call.map(|call| format!(", call {call}")).unwrap_or_default();
        format!("frame {}{call}", self.first_frame)
    }
}

/// One line with the message, its count and its first place. Control characters from a log are spelled out.
impl fmt::Display for Warning {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        for character in self.message.chars() {
            match character.is_control() {
                true => character.escape_default().fmt(formatter)?,
                false => character.fmt(formatter)?,
            }
        }
        match self.count {
            1 => write!(formatter, " (once, in {})", self.place()),
            count => write!(formatter, " ({count} times, first in {})", self.place()),
        }
    }
}

/// Collects warnings: each message once, with a count and the first place.
#[derive(Clone, Debug, Default)]
pub struct Warnings {
    list: Vec<Warning>,
    index: FxHashMap<String, usize>,
    frame: u64,
    frame_is_unsound: bool,
    /// The recorded call that new warnings come from.
    pub call: Option<u64>,
}

impl Warnings {
    /// Counts one occurrence in the current frame. A message keeps the kind that it first had.
    pub fn add(&mut self, kind: WarningKind, message: &str) {
        self.frame_is_unsound |= kind.is_unsound();
        self.count(kind, message, (self.frame, self.call), 1);
    }

    /// Adds a warning that was collected elsewhere, of later frames than those here.
    pub fn absorb(&mut self, warning: &Warning) {
        self.count(warning.kind, &warning.message, (warning.first_frame, warning.first_call), warning.count);
    }

    /// Gives all warnings so far, oldest first, and forgets them.
    pub fn take(&mut self) -> Vec<Warning> {
        self.index.clear();
        std::mem::take(&mut self.list)
    }

    fn count(&mut self, kind: WarningKind, message: &str, place: (u64, Option<u64>), times: u64) {
        let index = match self.index.get(message) {
            Some(&index) => index,
            None if self.list.len() < MAX_MESSAGES => self.index_of(kind, message.to_owned(), place),
            None => self.index_of(kind, format!("further warnings of the kind {kind}, too many to list"), place),
        };
        self.list[index].count += times;
    }

    fn index_of(&mut self, kind: WarningKind, message: String, (first_frame, first_call): (u64, Option<u64>)) -> usize {
        *self.index.entry(message).or_insert_with_key(|message| {
            let unsound = kind.is_unsound();
            self.list.push(Warning { kind, message: message.clone(), count: 0, first_frame, first_call, unsound });
            self.list.len() - 1
        })
    }

    /// Starts the next frame, and says whether the one that ended is unsound.
    pub fn end_frame(&mut self) -> bool {
        self.frame += 1;
        std::mem::take(&mut self.frame_is_unsound)
    }

    /// All warnings so far, oldest first.
    pub fn list(&self) -> &[Warning] {
        &self.list
    }
}
