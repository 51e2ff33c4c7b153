//! Chosen frames are those of a full run, however few of the others are drawn.

use crate::sandbox::{Sandbox, items};
use fastrand::Rng;
use fillrate::gpu::Effort;
use fillrate::stream::log::{Format, Writer};
use fillrate::stream::*;
use fillrate::{Benchmark, Chip, Gpu, Log, Options, Replay, Selection};

const SIZE: (u32, u32) = (28, 20);
const FRAMES: u64 = 24;
const CHIPS: [&str; 8] = [
    "voodoo5-5500",
    "reference,hyperz.hier_z.enabled=true,hyperz.hier_z.levels=5",
    "tnt,memory.size_mb=1",
    "radeon-ddr,memory.size_mb=1",
    "tnt,hyperz.fast_clear.enabled=true",
    "geforce3,fsaa.samples=2",
    "kyro",
    "voodoo3-3000,memory.size_mb=1",
];
/// The texture that the window is copied to. Those below it come from the host.
const FEEDBACK: u32 = 5;
const FRONT: SurfaceId = SurfaceId(7);

/// A program with habits. Each is the chance that a frame does something: never, seldom, often or always.
struct Program {
    random: Rng,
    clears_color: f32,
    clears_depth: f32,
    clears_stencil: f32,
    paints_over: f32,
    uses_stencil: f32,
    copies: f32,
    /// It never clears depth, and turns the test round in every frame, in the other half of the range.
    depth_trick: bool,
    /// Two of its textures fill the smaller cards.
    evicts: bool,
    /// It leaves a draw out if the last frame showed nothing of another.
    queries: bool,
    commands: Vec<Command>,
}

impl Program {
    fn new(seed: u64) -> Self {
        let mut random = Rng::with_seed(seed);
        let mut habit = |habits: &[f32]| habits[random.usize(..habits.len())];
        Self {
            clears_color: habit(&[0.0, 0.2, 1.0]),
            clears_depth: habit(&[0.1, 0.8, 1.0, 1.0]),
            clears_stencil: habit(&[0.0, 0.3, 1.0]),
            paints_over: habit(&[0.0, 0.5, 1.0]),
            uses_stencil: habit(&[0.0, 0.0, 0.3]),
            copies: habit(&[0.0, 0.2, 0.8]),
            depth_trick: seed % 5 == 4,
            evicts: seed % 7 < 2,
            queries: seed % 3 == 1,
            commands: Vec::new(),
            random,
        }
    }

    fn chance(&mut self, chance: f32) -> bool {
        self.random.f32() < chance
    }

    fn color(&mut self) -> Color {
        [(); 4].map(|()| self.random.f32())
    }

    /// The whole window, or now and then a part of it.
    fn rect(&mut self) -> Rect {
        let part = Rect::new(self.random.i32(0..12), self.random.i32(0..8), 12, 9);
        if self.chance(0.15) { part } else { Rect::sized(SIZE.0, SIZE.1) }
    }

    fn image(&mut self) -> Image {
        let seed = self.random.u32(..);
        Image::from_fn(8, 8, |x, y| seed.wrapping_mul(x + 8 * y + 1).to_le_bytes())
    }

    fn log(mut self) -> Log {
        let window = Window::default().with_width(SIZE.0).with_height(SIZE.1).with_front(Some(FRONT));
        self.commands.push(Command::Window(window.clone()));
        for id in 0..=FEEDBACK {
            let side = if self.evicts && id < FEEDBACK { 256 } else { 32 };
            self.commands.push(Command::Texture(Texture::default().with_id(TextureId(id)).with_size((side, side))));
            self.upload(id);
        }
        for frame in 0..FRAMES {
            if self.chance(0.03) {
                self.commands.push(Command::Window(window.clone().with_keep(Some([1, 0]))));
            }
            self.frame(frame);
        }
        let mut bytes = Vec::new();
        let mut writer = Writer::new(&mut bytes, Format::Binary).unwrap();
        self.commands.iter().for_each(|command| writer.write(command).unwrap());
        writer.finish().unwrap();
        Log::from_bytes("random", bytes)
    }

    fn upload(&mut self, id: u32) {
        let upload = Upload::default().with_to(level(id)).with_image(self.image());
        self.commands.push(Command::Upload(upload));
    }

    fn frame(&mut self, frame: u64) {
        let clear = Clear::default()
            .with_color(self.chance(self.clears_color).then(|| self.color()))
            .with_depth((self.chance(self.clears_depth) && !self.depth_trick).then_some(1.0))
            .with_stencil(self.chance(self.clears_stencil).then_some(1))
            .with_stencil_mask(if self.chance(0.1) { 0x0f } else { 0xff })
            .with_rect(Some(self.rect()));
        let (compare, range) = match frame % 2 {
            _ if !self.depth_trick => (Compare::LessEqual, [0.0, 1.0]),
            0 => (Compare::LessEqual, [0.0, 0.499]),
            _ => (Compare::GreaterEqual, [1.0, 0.5]),
        };
        self.commands.extend([Command::Clear(clear), Command::Viewport(Viewport::default().with_depth(range))]);
        if self.chance(self.paints_over) {
            self.commands.extend([Command::Blend(None), Command::AlphaTest(None), Command::Stencil(None)]);
            self.commands.extend([Command::Depth(None), Command::Stages(Vec::new()), backdrop(frame)]);
        }
        if self.queries {
            self.commands.push(Command::BeginGroup(Group::default()));
            self.draw(compare);
            self.commands.extend([Command::EndGroup, Command::BeginQuery(QueryId(0))]);
            self.draw(compare);
            self.commands.push(Command::EndQuery(QueryId(0)));
        }
        for _ in 0..self.random.usize(1..5) {
            self.draw(compare);
            if self.chance(self.copies / 2.0) {
                self.copy();
            }
        }
        let copy = self.chance(0.1).then(|| self.rect());
        self.commands.push(Command::Present(Present::default().with_copy(copy)));
    }

    fn draw(&mut self, compare: Compare) {
        let texture = self.random.u32(0..=FEEDBACK);
        if self.chance(0.1) {
            self.upload(texture);
        }
        let counting = StencilFace::default().with_compare(Compare::NotEqual).with_reference(3);
        let stencil = Stencil::default().with_front(counting.with_pass(StencilOp::Increment));
        let corners = (0..6).map(|_| [3.0 * self.random.f32() - 1.5, 3.0 * self.random.f32() - 1.5, self.random.f32()]);
        let corners: Vec<_> = corners.collect();
        let vertices = Vertices::default()
            .with_position(corners.iter().copied().collect())
            .with_texcoords(vec![corners.iter().map(|&[s, t, _]| [s / 8.0, t / 8.0]).collect()])
            .with_color([self.color()].into_iter().collect());
        let commands = [
            Command::Depth(self.chance(0.8).then(|| Depth::default().with_compare(compare))),
            Command::Stencil(self.chance(self.uses_stencil).then_some(stencil)),
            Command::Blend(self.chance(0.3).then(Blend::default)),
            Command::AlphaTest(self.chance(0.1).then(|| AlphaTest::default().with_reference(60))),
            Command::Stages(vec![Stage::default().with_texture(Some(TextureId(texture)))]),
            Command::Draw(Draw::default().with_vertices(vertices)),
        ];
        self.commands.extend(commands);
    }

    fn copy(&mut self) {
        let (copy, back) = (CopyRect::default().with_rect(self.rect()), SurfaceId(0));
        let data = |id| PixelData::Surface { id, rect: copy.rect, maps: Vec::new() };
        let pixels = Pixels::default().with_position([2.0, 1.0, 0.5]);
        self.commands.push(match self.random.usize(0..8) {
            0 => Command::Copy(copy.with_from(Source::Texture(level(FEEDBACK))).with_to(Destination::Surface(back))),
            1 => Command::Copy(copy.with_from(Source::Surface(FRONT)).with_to(Destination::Surface(back))),
            2 => Command::Pixels(pixels.with_data(data(back))),
            3 => Command::Pixels(pixels.with_kind(PixelKind::Depth).with_data(data(SurfaceId(1)))),
            4 => Command::Blit(
                Blit::default()
                    .with_from(Source::Image(Image::from_fn(2, 1, |x, _| [x as u8 * 255; 4])))
                    .with_rect(Rect::sized(2, 1))
                    .with_to(Destination::Surface(back))
                    .with_place(copy.rect)
                    .with_effects(BlitEffects::default().with_source_key(Some([0; 3]))),
            ),
            _ => Command::Copy(copy.with_to(Destination::Texture(level(FEEDBACK)))),
        });
    }
}

fn level(id: u32) -> TextureLevel {
    TextureLevel { texture: TextureId(id), face: 0, level: 0 }
}

/// One triangle over the whole window.
fn backdrop(frame: u64) -> Command {
    let vertices = Vertices::default()
        .with_position([[-1.0, -1.0, 0.9], [3.0, -1.0, 0.9], [-1.0, 3.0, 0.9]].into_iter().collect())
        .with_color([[frame as f32 / FRAMES as f32; 4]].into_iter().collect());
    Command::Draw(Draw::default().with_vertices(vertices))
}

fn options(pictures: bool) -> Options {
    let mut options = Options::default();
    (options.threads, options.pictures, options.hashes, options.per_draw) = (1, pictures, pictures, true);
    options
}

#[test]
fn any_selection_equals_the_full_run() {
    let mut evictions = 0;
    for seed in 0..90 {
        let (log, mut random) = (Program::new(seed).log(), Rng::with_seed(!seed));
        let chip = Chip::load(CHIPS[seed as usize % CHIPS.len()]).unwrap();
        let replay = |pictures| Replay::new(&log, &chip, &options(pictures)).unwrap();
        let full: Vec<_> = replay(true).map(Result::unwrap).collect();
        evictions += full.iter().map(|frame| frame.stats().residency.evictions).sum::<u64>();
        for pictures in [false, true] {
            let list = [(); 3].map(|()| random.u64(2..FRAMES).to_string()).join(",");
            let (selection, case) = (list.parse::<Selection>().unwrap(), format!("seed {seed}, frames {list}"));
            let mut chosen = replay(pictures).with_frames(selection.clone());
            for expected in full.iter().filter(|frame| selection.contains(frame.index)) {
                let frame = chosen.next().unwrap().unwrap();
                assert_eq!((frame.index, &frame.costs), (expected.index, &expected.costs), "{case}");
                assert_eq!(frame.hashes, expected.hashes.filter(|_| pictures), "{case}");
            }
            assert!(chosen.next().is_none(), "{case}");
        }
    }
    assert!(evictions > 0);
}

#[test]
fn frames_that_are_costed_side_by_side_equal_those_costed_in_order() {
    for seed in 100..132 {
        let (log, mut random) = (Program::new(seed).log(), Rng::with_seed(!seed));
        let chips =
            [CHIPS[seed as usize % CHIPS.len()], "tnt,memory.size_mb=1,core_mhz=60"].map(|it| Chip::load(it).unwrap());
        let mut benchmark = Benchmark::new(&log, &chips[..random.usize(1..=2)]);
        benchmark.frames = random.bool().then(|| format!("{}-9,11,17-21", random.u64(..9)).parse().unwrap());
        benchmark.options.hashes = random.bool();
        let [in_order, side_by_side] = [1, random.usize(2..=24)].map(|threads| {
            benchmark.options.threads = threads;
            let mut json = Vec::new();
            benchmark.run().unwrap().write_comparison_json(&mut json).unwrap();
            String::from_utf8(json).unwrap()
        });
        assert!(in_order == side_by_side, "seed {seed}");
    }
}

#[test]
fn a_caller_that_runs_ahead_is_handed_every_frame_in_order() {
    let (log, chip) = (Program::new(7).log(), Chip::load("tnt,memory.size_mb=1").unwrap());
    let mut options = options(false);
    options.pictures = true;
    let expected: Vec<_> = Replay::new(&log, &chip, &options).unwrap().map(|frame| frame.unwrap().costs).collect();
    options.threads = 9;
    let mut gpu = Gpu::new(&chip, &options).unwrap();
    let ended = log.commands().unwrap().filter_map(|command| gpu.submit_ahead(&command.unwrap()).unwrap());
    assert!(ended.map(|drawn| drawn.index).eq(0..FRAMES));
    assert_eq!(gpu.useful_lag(), 3);
    assert_eq!(std::iter::from_fn(|| gpu.next_frame()).map(|frame| frame.costs).collect::<Vec<_>>(), expected);
}

/// Skips the first of three equal frames and draws the second. Says whether the pictures are then stale, and whether
/// the figures of the third are exact.
fn after_skipping(frame: &[Command]) -> (bool, bool) {
    let mut gpu = Gpu::new(&Chip::preset("radeon-ddr").unwrap(), &options(true)).unwrap();
    gpu.submit(&Command::Window(Window::default().with_width(SIZE.0).with_height(SIZE.1))).unwrap();
    let [_, (is_stale, _), (_, is_exact)] = [Effort::Skip, Effort::Draw, Effort::Full].map(|effort| {
        gpu.set_effort(effort);
        frame.iter().for_each(|command| drop(gpu.submit(command).unwrap()));
        let frame = gpu.submit(&Command::Present(Present::default())).unwrap().unwrap();
        (gpu.has_stale_pictures(), frame.exact)
    });
    (is_stale, is_exact)
}

#[test]
fn a_frame_depends_only_on_what_it_leaves_uncovered() {
    let (test, clear) =
        (Command::Depth(Some(Depth::default())), Command::Clear(Clear::default().with_depth(Some(1.0))));
    let (blend, scissor) =
        (Command::Blend(Some(Blend::default())), Command::Scissor(Some(Rect::sized(SIZE.0 - 1, 99))));
    assert_eq!(after_skipping(&[clear.clone(), test.clone(), backdrop(0)]), (false, true), "painted over");
    assert_eq!(after_skipping(&[clear.clone(), blend, backdrop(0)]), (true, true), "blended onto the last frame");
    assert_eq!(after_skipping(&[clear, scissor, backdrop(0)]), (true, true), "a column is left");
    assert_eq!(after_skipping(&[test, backdrop(0)]), (true, false), "tested against the last frame");
}

#[test]
fn a_sample_holds_frames_of_the_full_run_and_says_how_sure_it_is() {
    let (sandbox, log) = (Sandbox::new(), "scene:arena,frames=13,width=32,height=24");
    let [full, sample] = ["", "--sample 4"].map(|flag| sandbox.json(format!("replay {log} {flag}").trim()));
    assert!(items(&sample["frames"]).iter().eq(items(&full["frames"]).iter().step_by(4)));
    assert!(full["speed"].get("sampling_error").is_none());

    // The first frame loads, and three are rated.
    let seconds: Vec<_> = items(&sample["frames"])[1..].iter().map(|it| it["seconds"].as_f64().unwrap()).collect();
    let mean = seconds.iter().sum::<f64>() / 3.0;
    let variance = seconds.iter().map(|it| (it - mean).powi(2)).sum::<f64>() / 2.0;
    let expected = 4.303 * (variance / 3.0 * 0.75).sqrt() / mean;
    assert!((sample["speed"]["sampling_error"].as_f64().unwrap() / expected - 1.0).abs() < 1e-3);

    let text = sandbox.ok(&format!("replay {log} --sample 50"));
    assert!(text.contains("a sample of one in 50") && text.contains("unknown"), "{text}");
    sandbox.refuses(&format!("replay {log} --sample 0"), "from 1 up");
}

#[test]
fn the_breakdown_of_a_long_log_is_on_a_sample_and_still_adds_up() {
    let log = Log::open("scene:arena,frames=44,width=32,height=24").unwrap();
    let [slow, fast] =
        ["tnt,host=none", "tnt,host=none,core_mhz=150,memory.bus_bits=256"].map(|it| Chip::load(it).unwrap());
    let compare = |chips: [&Chip; 2]| Benchmark::new(&log, &chips.map(Chip::clone)).with_breakdown(true);
    let whole = compare([&slow, &fast]).with_sample(1.try_into().unwrap());
    let reports = [compare([&slow, &fast]), compare([&fast, &slow]), whole].map(|it| it.run().unwrap());
    assert!(reports[0].to_string().contains("--sample"));
    assert_eq!(reports[0].runs[0].speed(), reports[2].runs[0].speed());

    let [sampled, swapped, whole] = reports.each_ref().map(|report| &report.breakdowns[0]);
    assert_eq!((sampled.sample.as_ref().map(Vec::len), &whole.sample), (Some(8), &None));
    let difference = whole.to_seconds - whole.from_seconds;
    assert!((sampled.steps.iter().map(|step| step.seconds).sum::<f64>() / difference - 1.0).abs() < 1e-9);
    for ((sampled, swapped), whole) in sampled.steps.iter().zip(&swapped.steps).zip(&whole.steps) {
        assert!(((sampled.seconds + swapped.seconds) / difference).abs() < 1e-9);
        assert!(((sampled.seconds - whole.seconds) / difference).abs() < 0.03);
    }
}
