//! The figures of one log on one chip.

use crate::{sampling, units};
use fillrate_chip::{Chip, Pc};
use fillrate_gpu::{DrawCost, Frame, FrameCost, Hashes, Stats, Warning, WarningKind};
use serde::{Serialize, Serializer};

/// One log on one chip.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Run {
    /// What the report calls the chip.
    pub label: String,
    /// The chip as it was run.
    pub chip: Chip,
    /// The sums over all reported frames.
    pub total: Totals,
    /// The sums over the frames that its [speed](Self::speed) is measured on. Tables and pages show these.
    pub rated: Totals,
    /// The reported frames that are not among those.
    pub left_out: LeftOut,
    /// What was left out or done otherwise, up to the last reported frame.
    pub warnings: Vec<Warning>,
    /// The reported frames. A sweep keeps none.
    pub frames: Vec<FrameReport>,
    /// The share by which its rates may be off.
    pub error: f64,
    /// One frame in so many was run.
    pub sample: u64,
}

/// The headline rate of a run.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Speed {
    /// The rated frames divided by their time. It is not finite if they took none, and then null in JSON.
    pub fps: f64,
    /// The low end of the range in which the real card's rate probably lies: see [`Chip::rate_error`].
    pub fps_low: f64,
    /// The high end.
    pub fps_high: f64,
    /// The share by which the rate of all frames may differ, at 95% confidence, if these are a sample of two or more.
    /// The range includes it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sampling_error: Option<f64>,
    /// The rate of the slowest of them.
    pub min_fps: f64,
    /// How many they are.
    pub frames: u64,
    /// How many of them are loading, so that this includes the time of their uploads.
    pub loading_frames: u64,
    /// Some of them are unsound, so this is not the program's true rate on this chip.
    pub unsound: bool,
    /// The host is charged for the program's own work, which no log holds, and not only for the driver's.
    pub includes_program_time: bool,
    /// The reported frames that are not rated.
    pub left_out: LeftOut,
}

/// How many reported frames are not rated, by reason.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct LeftOut {
    /// They load resources.
    pub loading: u64,
    /// They are unsound on this chip, or on one that it is compared with.
    pub unsound: u64,
    /// They are cut short, or follow the last present.
    pub unfinished: u64,
}

/// The sums over some frames.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Totals {
    /// Their counters.
    pub stats: Stats,
    /// How many they are.
    pub frames: u64,
    /// How many of them are unsound.
    pub unsound_frames: u64,
    /// How many of them are loading.
    pub loading_frames: u64,
    /// The number and the seconds of the slowest.
    pub slowest: (u64, f64),
    /// The sum of the squares of their seconds.
    pub squared_seconds: f64,
    /// The pixels of their windows, each as often as it has samples.
    pub pixels: u64,
    /// The size of the last.
    pub size: (u32, u32),
    /// Its bits of colour a pixel.
    pub color_bits: u32,
}

/// One frame of a run.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct FrameReport {
    /// Its number, from 0.
    pub index: u64,
    /// Its figures cannot be trusted on this chip. A warning says why.
    pub unsound: bool,
    /// It loads resources, or is a nearly empty frame that leads up to that. This is the same on every chip.
    pub loading: bool,
    /// It counts towards the run's speed. This is known only when the run has ended.
    #[serde(skip)]
    pub rated: bool,
    /// The width and height of what was shown.
    #[serde(skip)]
    pub size: (u32, u32),
    /// The bits in a pixel of that.
    #[serde(skip)]
    pub color_bits: u32,
    /// The samples in such a pixel.
    #[serde(skip)]
    pub samples: u32,
    /// Its counters.
    #[serde(flatten)]
    pub stats: Stats,
    /// The hashes of its buffers, if they were asked for.
    #[serde(flatten, serialize_with = "hexadecimal")]
    pub hashes: Option<Hashes>,
    /// The figures of its draws, if they were asked for.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub per_draw: Vec<DrawCost>,
}

/// Hashes are text, because many readers of JSON round a number to 53 bits.
fn hexadecimal<S: Serializer>(hashes: &Option<Hashes>, serializer: S) -> Result<S::Ok, S::Error> {
    let named = |it: &Hashes| [("color_hash", it.color), ("depth_hash", it.depth), ("stencil_hash", it.stencil)];
    serializer.collect_map(hashes.iter().flat_map(named).map(|(name, hash)| (name, format!("{hash:016x}"))))
}

impl Speed {
    /// Its range for people, as in `54.1 to 73.1 fps`.
    pub(crate) fn range(&self) -> String {
        let Self { fps_low, fps_high, .. } = self;
        if fps_high.is_finite() { format!("{fps_low:.1} to {fps_high:.1} fps") } else { units::NO_FIGURE.to_owned() }
    }
}

impl FrameReport {
    /// The figures of a frame on one chip, without hashes or draws.
    pub fn new(frame: &Frame, cost: &FrameCost) -> Self {
        let (&Frame { index, size, color_bits, samples, .. }, &FrameCost { stats, unsound, .. }) = (frame, cost);
        Self {
            index,
            unsound,
            loading: false,
            rated: false,
            size,
            color_bits,
            samples,
            stats,
            hashes: None,
            per_draw: Vec::new(),
        }
    }
}

impl Totals {
    /// Adds a frame.
    pub fn add(&mut self, frame: &FrameReport) {
        if self.frames == 0 || frame.stats.seconds > self.slowest.1 {
            self.slowest = (frame.index, frame.stats.seconds);
        }
        self.stats += &frame.stats;
        self.squared_seconds += frame.stats.seconds * frame.stats.seconds;
        self.frames += 1;
        self.unsound_frames += u64::from(frame.unsound);
        self.loading_frames += u64::from(frame.loading);
        self.pixels += u64::from(frame.size.0) * u64::from(frame.size.1) * u64::from(frame.samples);
        (self.size, self.color_bits) = (frame.size, frame.color_bits);
    }

    /// A total as a mean for one frame.
    pub fn mean(&self, total: u64) -> f64 {
        total as f64 / self.frames.max(1) as f64
    }

    /// The mean time of a frame.
    pub fn frame_seconds(&self) -> f64 {
        self.stats.seconds / self.frames.max(1) as f64
    }
}

impl Run {
    /// A run with no frames yet.
    pub fn new(label: &str, chip: &Chip) -> Self {
        Self {
            label: label.to_owned(),
            chip: chip.clone(),
            total: Totals::default(),
            rated: Totals::default(),
            left_out: LeftOut::default(),
            warnings: Vec::new(),
            frames: Vec::new(),
            error: chip.rate_error(),
            sample: 1,
        }
    }

    /// Its headline rate: over the chosen frames, or else over the sound frames of steady play.
    pub fn speed(&self) -> Speed {
        let Totals { frames, stats, slowest: (_, slowest), .. } = self.rated;
        let (fps, min_fps) = (frames as f64 / stats.seconds, 1.0 / slowest);
        let sampling_error = sampling::error(&self.rated, self.sample).filter(|_| self.sample > 1);
        // The model's error and the sample's are independent.
        let error = sampling_error.map_or(self.error, |other| (self.error * self.error + other * other).sqrt());
        let display = &self.chip.display;
        let most = if display.vsync && display.refresh_hz > 0.0 { display.refresh_hz.max(fps) } else { f64::INFINITY };
        let (fps_low, fps_high) = (fps * (1.0 - error).max(0.0), (fps * (1.0 + error)).min(most));
        let host = &self.chip.host;
        let (unsound, includes_program_time) =
            (self.is_unsound(), host.frame_ms > 0.0 || host.frame_clocks * host.mhz > 0.0);
        Speed {
            fps,
            fps_low,
            fps_high,
            sampling_error,
            min_fps,
            frames,
            loading_frames: self.rated.loading_frames,
            unsound,
            includes_program_time,
            left_out: self.left_out,
        }
    }

    /// Its sampling error for people, if it is a sample.
    pub(crate) fn sampling_error(&self) -> Option<String> {
        let known = |error: f64| format!("±{:.1}%", 100.0 * error);
        (self.sample > 1).then(|| self.speed().sampling_error.map_or("unknown".to_owned(), known))
    }

    /// The name of its PC, or else the clock of that.
    pub(crate) fn host(&self) -> String {
        Pc::of(&self.chip).map_or_else(|| format!("{} MHz", self.chip.host.mhz), |pc| pc.name().to_owned())
    }

    /// Whether some of its rated frames are unsound.
    pub(crate) fn is_unsound(&self) -> bool {
        self.rated.unsound_frames > 0
    }

    /// What stands beside a rate that includes loading.
    pub(crate) fn loading_mark(&self) -> Option<&'static str> {
        (self.rated.loading_frames > 0).then_some("with loading")
    }

    /// Its frame rate for people, marked if it includes loading or is unsound.
    pub(crate) fn frame_rate(&self) -> String {
        let rate = units::remarked(units::frame_rate(self.rated.frame_seconds()), self.loading_mark());
        units::marked(rate, self.is_unsound())
    }

    /// Why it has unsound frames, as clauses.
    pub(crate) fn unsound_reasons(&self) -> String {
        const REASONS: [(WarningKind, &str); 4] = [
            (WarningKind::MissingFeature, "the chip lacks a feature that the log uses, and does less work"),
            (WarningKind::DoesNotFit, "the mode does not fit the card's memory"),
            (WarningKind::LostWork, "work that the program asked for is missing"),
            (WarningKind::CutShort, "the log is cut short"),
        ];
        let found = REASONS.iter().filter(|(kind, _)| self.warnings.iter().any(|warning| warning.kind == *kind));
        found.map(|&(_, reason)| reason).collect::<Vec<_>>().join("; ")
    }
}
