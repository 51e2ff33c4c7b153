//! `view`: plays a log in a window.

mod controls;
mod player;
mod screen;

use crate::console;
use crate::flags::RunFlags;
use anyhow::{Context, Result};
use controls::{Action, Keyboard, Mouse};
use fillrate::Log;
use fillrate::chip::{ChipSpec, DEFAULT_PRESET};
use fillrate_report::picture::View;
use minifb::{ScaleMode, Window, WindowOptions};
use player::Player;
use screen::Screen;
use std::ffi::OsString;
use std::process::ExitCode;
use std::time::Instant;

/// How often the keyboard is read, which is also the fastest that a log plays.
const UPDATES_A_SECOND: usize = 120;

/// Play a log in a window at the chip's own pace; step through it, switch chips, and look at depth, stencil and heat maps
#[derive(clap::Args)]
#[command(after_help = "The window lists its keys.

Examples:
  fillrate view scene:munsell
  fillrate view game.trace --chip tnt2 --chip radeon-ddr --frames 90-")]
pub struct Args {
    /// A .trace, .frlog, .ron or .jsonl file, - for standard input, or scene:NAME[,key=value...]
    log: OsString,
    /// A preset or a chip file; with several, Tab goes from one to the next
    #[arg(long = "chip", value_name = "CHIP", default_values = [DEFAULT_PRESET, "radeon-ddr"])]
    chips: Vec<ChipSpec>,
    #[command(flatten)]
    run: RunFlags,
}

impl Args {
    pub fn run(self) -> Result<ExitCode> {
        let mut chips =
            self.chips.iter().map(|chip| chip.load(&self.run.keys.settings())).collect::<Result<Vec<_>, _>>()?;
        for (label, chip) in ChipSpec::labels(&self.chips, &chips).into_iter().zip(&mut chips) {
            chip.name = label;
        }
        let player = Player::new(Log::open(&self.log)?, chips, self.run.options(), self.run.frames)?;
        let mut viewer = Viewer { player, view: View::Color, playing: true, inspected: None };
        let mut screen = Screen::of(&viewer);

        let options = WindowOptions { resize: true, scale_mode: ScaleMode::AspectRatioStretch, ..Default::default() };
        let mut window = Window::new("fillrate", screen.width, screen.height, options)
            .context("`view` needs a display; without one, `fillrate replay --png DIR` saves the frames")?;
        window.set_target_fps(UPDATES_A_SECOND);
        let (keyboard, mut mouse) = (Keyboard::attach(&mut window), Mouse::default());
        let mut frame_began = Instant::now();
        while window.is_open() {
            window.update_with_buffer(&screen.pixels, screen.width, screen.height)?;
            let mut actions = keyboard.actions();
            let clicked = mouse.click(&window).and_then(|place| screen.pixel_at(place, window.get_size()));
            actions.extend(clicked.map(Action::Inspect));
            if actions.contains(&Action::Quit) {
                break;
            }
            if actions.is_empty()
                && viewer.playing
                && frame_began.elapsed().as_secs_f64() >= viewer.player.frame_seconds()
            {
                frame_began = Instant::now();
                actions.push(Action::Play);
            }
            if !actions.is_empty() {
                actions.into_iter().try_for_each(|action| viewer.act(action))?;
                screen = Screen::of(&viewer);
            }
        }
        viewer.player.warnings().into_iter().for_each(console::warn);
        Ok(ExitCode::SUCCESS)
    }
}

/// All that the window shows.
struct Viewer {
    player: Player,
    view: View,
    playing: bool,
    /// What the last action found, if it was a click.
    inspected: Option<String>,
}

impl Viewer {
    fn act(&mut self, action: Action) -> Result<()> {
        let player = &mut self.player;
        self.inspected = None;
        match action {
            Action::Play => self.playing = player.next_frame()?,
            Action::Pause => self.playing ^= true,
            Action::Step(step) => {
                self.playing = false;
                player.step(step)?;
            }
            Action::Show(view) => self.view = view,
            Action::NextChip => player.next_chip()?,
            Action::Toggle(switch) => player.change_chip(|chip| *switch.of(chip) ^= true)?,
            Action::Typed(character) => {
                if let Some(scene) = player.scene().and_then(|scene| scene.after_key(character)) {
                    player.change_log(Log::open(format!("scene:{scene}"))?)?;
                }
            }
            Action::Inspect(pixel) => {
                self.playing = false;
                // The window may show an off-screen surface, with pixels that the finished frame lacks.
                let inspection = player.inspect(pixel);
                inspection.iter().try_for_each(|inspection| console::print(format_args!("{inspection}\n")))?;
                self.inspected = Some(inspection.map_or_else(|error| error.to_string(), |found| found.summary()));
            }
            Action::Quit => {}
        }
        Ok(())
    }
}
