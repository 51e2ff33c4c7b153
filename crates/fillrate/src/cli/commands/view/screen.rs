//! The window's pixels: the picture, with a panel of figures and keys below it.

use super::Viewer;
use super::controls::{HELP, Switch};
use super::player::Moment;
use fillrate_report::picture::{Picture, Rgb};
use fillrate_report::units;

/// The least width: eighty characters and a margin.
const PANEL_WIDTH: usize = 656;
/// A small picture is enlarged by a whole factor until it nears this size.
const COMFORTABLE_SIDE: usize = 512;
const GLYPH: usize = 8;
const LINE_HEIGHT: usize = 13;
/// Lines of the panel above the keys.
const STATE_LINES: usize = 5;

const BACKGROUND: Rgb = [22, 24, 30];
const BRIGHT: Rgb = [240, 240, 240];
const DIM: Rgb = [140, 146, 160];
const ACCENT: Rgb = [120, 220, 140];

pub struct Screen {
    pub width: usize,
    pub height: usize,
    /// `0x00rrggbb`, top row first.
    pub pixels: Vec<u32>,
    /// The picture's own width and height, and how much it is enlarged. It is centred at the top.
    picture: ([usize; 2], usize),
}

/// Some words that stay together, perhaps after a patch of colour.
struct Label {
    text: String,
    ink: Rgb,
    swatch: Option<Rgb>,
}

fn label(text: impl ToString, ink: Rgb) -> Label {
    Label { text: text.to_string(), ink, swatch: None }
}

impl Screen {
    pub fn of(viewer: &Viewer) -> Self {
        let snapshot = viewer.player.snapshot();
        let heat = match &snapshot.moment {
            Moment::End(frame, _) => frame.costs[0].heat.as_ref(),
            Moment::Draw(..) => None,
        };
        let picture = snapshot.pictures.as_ref().and_then(|pictures| viewer.view.draw(pictures, heat));
        let (across, down) =
            snapshot.pictures.as_ref().map_or((1, 1), |shown| (shown.width as usize, shown.height as usize));
        let zoom = (COMFORTABLE_SIDE / across.max(down)).max(1);
        let width = PANEL_WIDTH.max(across * zoom);

        let mut lines = vec![
            place(viewer),
            viewer.inspected.as_ref().map_or_else(|| figures(viewer), |found| vec![label(found, ACCENT)]),
            switches(viewer),
        ];
        lines.extend(wrap(legend(viewer, picture.is_some()), width));
        // The longest legend has its room at all times, so that the window keeps its shape.
        lines.resize_with(STATE_LINES, Vec::new);
        lines.extend(keys(viewer).into_iter().flat_map(|keys| wrap(keys, width)));
        let height = down * zoom + lines.len() * LINE_HEIGHT + GLYPH;
        let mut screen =
            Self { width, height, pixels: vec![packed(BACKGROUND); width * height], picture: ([across, down], zoom) };
        if let Some(picture) = picture {
            screen.paste(&picture, zoom);
        }
        for (line, labels) in lines.iter().enumerate() {
            screen.write(labels, down * zoom + GLYPH + line * LINE_HEIGHT);
        }
        screen
    }

    /// The pixel of the picture at a place in a window of this size, which holds the screen centred and in proportion.
    pub fn pixel_at(&self, (x, y): (f32, f32), window: (usize, usize)) -> Option<(u32, u32)> {
        let ([across, down], zoom) = self.picture;
        let (width, height) = (self.width as f32, self.height as f32);
        let stretch = f32::min(window.0 as f32 / width, window.1 as f32 / height);
        let x = (x - window.0 as f32 / 2.0) / stretch + width / 2.0 - ((self.width - across * zoom) / 2) as f32;
        let y = (y - window.1 as f32 / 2.0) / stretch + height / 2.0;
        let pixel = |at: f32, side: usize| (0.0..(side * zoom) as f32).contains(&at).then(|| at as u32 / zoom as u32);
        pixel(x, across).zip(pixel(y, down))
    }

    fn paste(&mut self, picture: &Picture, zoom: usize) {
        let left = (self.width - picture.width as usize * zoom) / 2;
        let rows = picture.pixels.chunks(picture.width as usize).flat_map(|row| std::iter::repeat_n(row, zoom));
        for (to, from) in self.pixels.chunks_mut(self.width).zip(rows) {
            to[left..].chunks_mut(zoom).zip(from).for_each(|(cell, &color)| cell.fill(packed(color)));
        }
    }

    fn write(&mut self, labels: &[Label], top: usize) {
        let mut left = GLYPH;
        for label in labels {
            let swatch = label.swatch.map(|color| ([0x7f; GLYPH], color));
            for (index, (rows, ink)) in
                swatch.into_iter().chain(label.text.chars().map(|c| (glyph(c), label.ink))).enumerate()
            {
                self.stamp(rows, ink, left + index * GLYPH, top);
            }
            left += label.width();
        }
    }

    /// Each row of a glyph has its leftmost pixel in its lowest bit.
    fn stamp(&mut self, rows: [u8; GLYPH], ink: Rgb, left: usize, top: usize) {
        for (row, bits) in self.pixels.chunks_mut(self.width).skip(top).zip(rows) {
            let lit = row.iter_mut().skip(left).take(GLYPH).enumerate().filter(|(bit, _)| bits >> bit & 1 == 1);
            lit.for_each(|(_, pixel)| *pixel = packed(ink));
        }
    }
}

impl Label {
    /// Its pixels across, with the gap that follows it.
    fn width(&self) -> usize {
        GLYPH * (self.text.chars().count() + 2)
    }
}

fn glyph(character: char) -> [u8; GLYPH] {
    let ascii = match character {
        ' '..='~' => character,
        '–' => '-',
        _ => '?',
    };
    font8x8::legacy::BASIC_LEGACY[ascii as usize]
}

fn packed([red, green, blue]: Rgb) -> u32 {
    u32::from_be_bytes([0, red, green, blue])
}

fn wrap(labels: Vec<Label>, width: usize) -> Vec<Vec<Label>> {
    let mut lines: Vec<Vec<Label>> = Vec::new();
    for label in labels {
        match lines.last_mut() {
            Some(line) if line.iter().chain([&label]).map(Label::width).sum::<usize>() <= width => line.push(label),
            _ => lines.push(vec![label]),
        }
    }
    lines
}

fn place(viewer: &Viewer) -> Vec<Label> {
    let player = &viewer.player;
    let frame = format!("frame {}{}", player.snapshot().frame(), if viewer.playing { "" } else { ", paused" });
    let log = player.log().path().and_then(|path| path.file_name()).map(|name| name.to_string_lossy());
    let log = log.unwrap_or_else(|| player.log().name().trim_start_matches("scene:").into());
    vec![label(&player.chip().name, ACCENT), label(frame, BRIGHT), label(log, DIM)]
}

fn figures(viewer: &Viewer) -> Vec<Label> {
    let texts = match &viewer.player.snapshot().moment {
        Moment::Draw(index, call) => {
            [format!("after draw {index}")].into_iter().chain(call.map(|call| format!("call {call}"))).collect()
        }
        Moment::End(frame, _) => {
            let (stats, (width, height)) = (frame.stats(), frame.size);
            vec![
                format!("{:.1} frames/s{}", 1.0 / stats.seconds, if frame.unsound { " UNSOUND" } else { "" }),
                format!("{} a frame", units::megabytes(stats.bytes.total as f64)),
                format!(
                    "overdraw {:.2}",
                    stats.fragments.rasterized as f64 / f64::from(width * height * frame.samples)
                ),
                format!("limited by {}", stats.limited_by.most()),
            ]
        }
    };
    texts.into_iter().map(|text| label(text, BRIGHT)).collect()
}

fn switches(viewer: &Viewer) -> Vec<Label> {
    let mut chip = viewer.player.chip().clone();
    let state = |(switch, key, name): (Switch, char, &str)| match *switch.of(&mut chip) {
        true => label(format_args!("{key} {name} on"), ACCENT),
        false => label(format_args!("{key} {name} off"), DIM),
    };
    Switch::ALL.map(state).into()
}

fn legend(viewer: &Viewer, drawn: bool) -> Vec<Label> {
    let view = viewer.view;
    let mut labels = vec![label(view.title(), BRIGHT)];
    if drawn {
        labels.extend(view.legend().into_iter().map(|(text, color)| Label { text, ink: DIM, swatch: Some(color) }));
    } else {
        labels.push(label(
            if view.is_heat_map() { "is known when a frame ends" } else { "is not there on this chip or log" },
            DIM,
        ));
    }
    labels
}

/// The viewer's keys, then the scene's.
fn keys(viewer: &Viewer) -> [Vec<Label>; 2] {
    let bound = viewer.player.scene().map_or(&[][..], |scene| scene.definition().keys());
    let bound = bound.iter().map(|key| label(format_args!("{} {}", key.character(), key.meaning()), DIM));
    [HELP.map(|help| label(help, DIM)).into(), bound.collect()]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_click_finds_its_pixel_in_a_stretched_window() {
        // 16x8 pixels, four times enlarged, start at column 18. The window doubles that, with 50 columns on each side.
        let screen = Screen { width: 100, height: 50, pixels: Vec::new(), picture: ([16, 8], 4) };
        let at = |x, y| screen.pixel_at((x, y), (300, 100));
        assert_eq!([at(86.5, 0.5), at(213.5, 63.5), at(110.5, 16.5)], [Some((0, 0)), Some((15, 7)), Some((3, 2))]);
        assert_eq!([at(85.5, 0.5), at(100.0, 64.5)], [None, None]);
    }
}
