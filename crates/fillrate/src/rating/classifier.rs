//! Tells steady play from loading and from unfinished frames.
//!
//! It reads only the commands, so that every chip is rated over the same frames.

use super::loading::Uploads;
use super::phases::Phases;
use fillrate_report::Phase;
use fillrate_stream::{Command, Draw, FrameCounter, Primitive, WarningKind};
use std::collections::VecDeque;

/// A blank screen or a splash screen draws fewer triangles than this,
const SPLASH_TRIANGLES: u64 = 256;
/// and at least so many times fewer than the frame that ends the wait,
const SPLASH_RATIO: u64 = 8;
/// and lasts at most this many frames. A longer one is a phase of its own.
const SPLASH_FRAMES: usize = 8;

/// What kind of frame one is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Class {
    pub index: u64,
    /// It loads resources, or is one of a few nearly empty frames that lead up to that.
    pub loading: bool,
    /// It is cut short, or was never presented.
    pub unfinished: bool,
}

/// What a frame held, as far as that matters here.
#[derive(Clone, Copy, Debug, Default)]
struct Contents {
    index: u64,
    triangles: u64,
    window: (u32, u32),
    unfinished: bool,
}

/// Takes a log's commands, and gives each frame's class in order, at most [`SPLASH_FRAMES`] frames late.
#[derive(Default)]
pub(crate) struct Classifier {
    frames: FrameCounter,
    current: Contents,
    uploads: Uploads,
    /// Some earlier frame drew a triangle.
    has_drawn: bool,
    /// Steady play has begun, and nothing has loaded since.
    is_playing: bool,
    /// The nearly empty frames since the start or the last load, which the next frames decide on.
    splash: Vec<Contents>,
    classes: VecDeque<Class>,
    phases: Phases,
    ended: bool,
}

impl Classifier {
    /// Takes the next commands, or `None` at the end of the log.
    pub fn read(&mut self, commands: Option<&[Command]>) {
        match commands {
            Some(commands) => commands.iter().for_each(|command| self.add(command)),
            None if self.ended => {}
            None => {
                self.ended = true;
                if self.frames.is_open() {
                    self.current.unfinished = true;
                    self.end_frame();
                }
                self.end_splash(None);
            }
        }
    }

    /// The class of the next frame, once that is known.
    pub fn next_class(&mut self) -> Option<Class> {
        self.classes.pop_front()
    }

    /// The same, unless that frame is `end` or a later one.
    pub fn next_class_before(&mut self, end: u64) -> Option<Class> {
        self.classes.front().is_some_and(|class| class.index < end).then(|| self.next_class()).flatten()
    }

    /// The plainly different phases so far; none if there is only one.
    pub fn phases(&self) -> Vec<Phase> {
        self.phases.list()
    }

    fn add(&mut self, command: &Command) {
        match command {
            Command::Draw(draw) => self.current.triangles += triangles(draw),
            Command::Window(window) => self.current.window = (window.width, window.height),
            Command::Notice(notice) => self.current.unfinished |= notice.kind() == WarningKind::CutShort,
            other => self.uploads.add(other),
        }
        if self.frames.advance(command) {
            self.end_frame();
        }
    }

    fn end_frame(&mut self) {
        let frame = self.current;
        self.current = Contents { index: frame.index + 1, window: frame.window, ..Contents::default() };
        let loading = self.uploads.end_frame(frame.triangles, !self.has_drawn);
        if loading || (frame.triangles > 0 && !self.has_drawn) {
            self.end_splash(Some(frame.triangles));
        }
        self.has_drawn |= frame.triangles > 0;

        if !loading && !self.is_playing && frame.triangles < SPLASH_TRIANGLES && self.splash.len() < SPLASH_FRAMES {
            self.splash.push(frame);
        } else {
            self.end_splash(None);
            self.is_playing = !loading;
            self.decide(frame, loading);
        }
    }

    /// Decides on the waiting frames. `led_to` is the triangles of the frame that loaded or first drew, if one did.
    fn end_splash(&mut self, led_to: Option<u64>) {
        for frame in std::mem::take(&mut self.splash) {
            self.decide(frame, led_to.is_some_and(|triangles| frame.triangles * SPLASH_RATIO <= triangles));
        }
    }

    fn decide(&mut self, frame: Contents, loading: bool) {
        if !loading && !frame.unfinished {
            self.phases.add(frame.index, frame.triangles, frame.window);
        }
        self.classes.push_back(Class { index: frame.index, loading, unfinished: frame.unfinished });
    }
}

/// The triangles of a draw. As in the reports, a point or a line counts as one.
pub(crate) fn triangles(draw: &Draw) -> u64 {
    let vertices = draw.indices.as_ref().map_or(draw.vertices.position.len(), |indices| indices.len()) as u64;
    match draw.primitive {
        Primitive::Points | Primitive::LineLoop => vertices,
        Primitive::Lines => vertices / 2,
        Primitive::LineStrip => vertices.saturating_sub(1),
        Primitive::Triangles => vertices / 3,
        Primitive::TriangleStrip | Primitive::TriangleFan | Primitive::Polygon => vertices.saturating_sub(2),
        Primitive::Quads => vertices / 4 * 2,
        Primitive::QuadStrip => vertices.saturating_sub(2) / 2 * 2,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use fillrate_stream::{Clear, Image, Notice, Present, Texture, TextureId};

    fn draw(triangles: usize) -> Command {
        Command::Draw(Draw::default().with_indices(Some(vec![0; 3 * triangles].into())))
    }

    fn texture(id: u32, side: u32) -> Command {
        let image = Image::from_fn(side, side, |_, _| [0; 4]);
        Command::Texture(Texture::default().with_id(TextureId(id)).with_image(Some(image)))
    }

    fn classify(frames: impl IntoIterator<Item = Vec<Command>>, tail: &[Command]) -> (Vec<Class>, Vec<Phase>) {
        let mut classifier = Classifier::default();
        for frame in frames {
            classifier.read(Some(&frame));
            classifier.read(Some(&[Command::Present(Present::default())]));
        }
        classifier.read(Some(tail));
        classifier.read(None);
        (std::iter::from_fn(|| classifier.next_class()).collect(), classifier.phases())
    }

    /// Which of 40 frames are loading.
    fn loading(frame: impl Fn(u32) -> Vec<Command>) -> Vec<u64> {
        let (classes, _) = classify((0..40).map(frame), &[]);
        assert!(classes.iter().map(|class| class.index).eq(0..40));
        classes.iter().filter(|class| class.loading).map(|class| class.index).collect()
    }

    #[test]
    fn a_blank_frame_and_a_splash_screen_belong_to_the_load_that_they_lead_to() {
        let game = |frame| match frame {
            0 => vec![],
            1 => vec![draw(4)],
            2 => vec![texture(0, 512), draw(800)],
            _ => vec![draw(800)],
        };
        assert_eq!(loading(game), [0, 1, 2]);
    }

    #[test]
    fn a_new_level_is_loading_but_a_small_new_texture_is_not() {
        let game = |frame| match frame {
            0 | 30 => vec![texture(0, 1024), draw(2000)],
            10 => vec![texture(1, 128), texture(2, 128), draw(2000)],
            _ => vec![draw(2000)],
        };
        assert_eq!(loading(game), [0, 30]);
    }

    #[test]
    fn light_frames_before_an_equally_light_load_are_play() {
        assert_eq!(loading(|frame| if frame == 3 { vec![texture(0, 256), draw(1)] } else { vec![draw(1)] }), [3]);
    }

    #[test]
    fn a_long_loading_screen_is_loading_to_its_end() {
        let game = |frame| if frame < 30 { vec![texture(frame, 256), draw(6)] } else { vec![draw(2000)] };
        assert_eq!(loading(game), (0..30).collect::<Vec<_>>());
    }

    #[test]
    fn video_is_steady_play_however_it_is_uploaded() {
        assert_eq!(loading(|_| vec![texture(0, 256), draw(2)]), [0]);
        assert_eq!(loading(|frame| if frame % 4 == 0 { vec![texture(0, 256), draw(2)] } else { vec![draw(2)] }), [0]);
        let renamed = |frame| vec![texture(frame + 1, 256), Command::DeleteTexture(TextureId(frame)), draw(2)];
        assert_eq!(loading(renamed), [0]);
    }

    #[test]
    fn a_frame_that_is_cut_short_or_never_shown_is_unfinished() {
        let cut = Command::Notice(Notice::new(WarningKind::CutShort, "cut"));
        let (classes, _) = classify([vec![draw(1)], vec![draw(1), cut]], &[Command::Clear(Clear::default())]);
        assert_eq!(classes.iter().map(|class| class.unfinished).collect::<Vec<_>>(), [false, true, true]);
    }

    #[test]
    fn menus_and_play_are_phases_but_a_busy_scene_and_a_spike_are_not() {
        let phases = |triangles: fn(u32) -> usize| {
            let (_, phases) = classify((0..40).map(|frame| vec![draw(triangles(frame))]), &[]);
            phases.iter().map(|phase| (phase.first_frame, phase.last_frame, phase.triangles)).collect::<Vec<_>>()
        };
        assert_eq!(phases(|frame| if frame < 15 { 20 } else { 3000 }), [(0, 14, 20), (15, 39, 3000)]);
        assert_eq!(phases(|frame| if frame < 15 { 1000 } else { 5000 }), []);
        assert_eq!(phases(|frame| if (15..17).contains(&frame) { 9000 } else { 20 }), []);
    }
}
