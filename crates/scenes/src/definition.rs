//! What a scene declares about itself.

use crate::Parameter;
use crate::settings::Settings;
use fillrate_stream::Builder;

/// Draws the frame with the given index. The window exists already, and the present is added afterwards.
pub(crate) type Painter = Box<dyn FnMut(u32, &mut Builder) + Send>;

/// The same for a frame that is too long to hold: it is called again for as long as it says that there is more.
pub(crate) type PartPainter = Box<dyn FnMut(u32, &mut Builder) -> bool + Send>;

/// Creates a scene's resources, which count towards the first frame, and gives its painter.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Start {
    Whole(fn(&Settings, &mut Builder) -> Painter),
    InParts(fn(&Settings, &mut Builder) -> PartPainter),
}

impl Start {
    pub(crate) fn run(self, settings: &Settings, out: &mut Builder) -> PartPainter {
        match self {
            Self::InParts(start) => start(settings, out),
            Self::Whole(start) => {
                let mut painter = start(settings, out);
                Box::new(move |frame, out| {
                    painter(frame, out);
                    false
                })
            }
        }
    }
}

/// A built-in scene: its name, and what can be changed about it.
#[derive(Debug)]
pub struct Definition {
    pub(crate) name: &'static str,
    pub(crate) summary: &'static str,
    /// The default width and height.
    pub(crate) size: (u32, u32),
    /// The default length.
    pub(crate) frames: u32,
    /// Its parameters besides those three.
    pub(crate) parameters: &'static [Parameter],
    pub(crate) keys: &'static [Key],
    pub(crate) start: Start,
}

impl Definition {
    /// What follows `scene:`.
    pub fn name(&self) -> &'static str {
        self.name
    }

    /// What it shows, in one line.
    pub fn summary(&self) -> &'static str {
        self.summary
    }

    /// Its own parameters, then `frames`, `width` and `height`, which every scene has.
    pub fn parameters(&self) -> impl Iterator<Item = Parameter> {
        self.parameters.iter().copied().chain(self.common_parameters())
    }

    /// The keys that change its parameters in a viewer.
    pub fn keys(&self) -> &'static [Key] {
        self.keys
    }

    pub(crate) fn common_parameters(&self) -> [Parameter; 3] {
        [
            Parameter::count("frames", self.frames, 1..=1_000_000, "frames to draw"),
            Parameter::count("width", self.size.0, 1..=4096, "pixels across"),
            Parameter::count("height", self.size.1, 1..=4096, "pixels down"),
        ]
    }
}

/// A key that changes a parameter.
#[derive(Clone, Copy, Debug)]
pub struct Key {
    character: char,
    pub(crate) parameter: Parameter,
    pub(crate) step: f64,
}

impl Key {
    /// Adds `step` to a number.
    pub(crate) const fn adds(character: char, parameter: Parameter, step: f64) -> Self {
        Self { character, parameter, step }
    }

    /// Flips a switch, or takes the next choice.
    pub(crate) const fn cycles(character: char, parameter: Parameter) -> Self {
        Self::adds(character, parameter, 1.0)
    }

    /// What is typed.
    pub fn character(&self) -> char {
        self.character
    }

    /// What it does, as in `rotate +6` or `cull`.
    pub fn meaning(&self) -> String {
        let name = self.parameter.name();
        if self.parameter.is_numeric() { format!("{name} {:+}", self.step) } else { name.to_owned() }
    }
}
