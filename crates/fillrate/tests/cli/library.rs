use crate::sandbox::{ARENA, Sandbox, items};
use fillrate::stream::Command;
use fillrate::{Chip, Feed, Log, Options, Replay};

#[test]
fn the_library_counts_as_the_command_line_does() {
    let replay = Replay::new(&Log::open(ARENA).unwrap(), &Chip::preset("tnt").unwrap(), &Options::default()).unwrap();
    let ours: Vec<_> = replay.map(|frame| *frame.unwrap().stats()).collect();
    let report = Sandbox::new().json(&format!("replay {ARENA}"));
    let theirs = items(&report["frames"]).iter().map(|frame| serde_json::from_value(frame.clone()).unwrap());
    assert_eq!(ours, theirs.collect::<Vec<fillrate::Stats>>());
}

#[test]
fn heat_maps_sum_to_the_counters() {
    let mut options = Options::default();
    options.heat_maps = true;
    for frame in Replay::new(&Log::open(ARENA).unwrap(), &Chip::preset("radeon-ddr").unwrap(), &options).unwrap() {
        let cost = &frame.unwrap().costs[0];
        let (heat, fragments, bytes) = (cost.heat.as_ref().unwrap(), cost.stats.fragments, cost.stats.bytes);
        assert!(fragments.hier_z_culled > 0);
        assert_eq!(heat.overdraw.cells.iter().copied().map(u64::from).sum::<u64>(), fragments.rasterized);
        assert_eq!(heat.rejected.cells.iter().sum::<u64>(), fragments.hier_z_culled);
        let placeless = bytes.geometry + bytes.upload + bytes.copy + bytes.scanout;
        assert_eq!(heat.bytes.cells.iter().sum::<u64>(), bytes.total - placeless);
    }
}

#[test]
fn a_feed_hands_over_every_command_with_and_without_a_thread() {
    let log = Log::open("scene:z-order,frames=200").unwrap();
    let expected: Vec<Command> = log.commands().unwrap().map(Result::unwrap).collect();
    for threads in [1, 2] {
        let mut options = Options::default();
        options.threads = threads;
        let (mut feed, mut fed) = (Feed::new(&log, &options).unwrap(), Vec::new());
        while let Some(batch) = feed.next_batch().unwrap() {
            assert!(!batch.iter().rev().skip(1).any(|command| matches!(command, Command::Present(_))));
            fed.extend_from_slice(batch);
        }
        assert_eq!(fed, expected);
    }
}

/// Frame 1 copies what was drawn into a texture, whose alpha then decides which fragments are written.
const FEEDBACK: &str = "Log(commands: [
    Window(width: 8, height: 8), Clear(color: (0, 0, 0, 0)), Present(),
    Draw(primitive: Quads, space: Window, vertices: (position: [(0, 0), (4, 0), (4, 8), (0, 8)])),
    Texture(id: 1, size: (8, 8)),
    Copy(from: Surface(0), rect: (width: 8, height: 8), to: Texture(texture: 1)),
    Stages([(texture: 1, sampler: (magnify: Nearest, minify: Nearest))]), AlphaTest(),
    Draw(primitive: Quads, space: Window, vertices: (
        position: [(0, 0), (8, 0), (8, 8), (0, 8)], texcoords: [[(0, 0), (1, 0), (1, 1), (0, 1)]],
    )),
    Present(),
])";

#[test]
fn counters_that_depend_on_colour_are_right_without_pictures() {
    let sandbox = Sandbox::with("a.ron", FEEDBACK);
    let mut options = Options::default();
    options.pictures = false;
    let replay = Replay::new(&Log::open(sandbox.path("a.ron")).unwrap(), &Chip::preset("tnt").unwrap(), &options);
    let written: Vec<_> = replay.unwrap().map(|frame| frame.unwrap().stats().fragments.written).collect();
    assert_eq!(written, [0, 32 + 32]);

    let report = sandbox.json("replay a.ron");
    assert_eq!((items(&report["frames"]).len(), report["total"]["fragments"]["written"].as_u64()), (2, Some(64)));
}

#[test]
fn a_log_in_memory_is_the_same_as_its_file() {
    let sandbox = Sandbox::new();
    let commands = |log: &Log| log.commands().unwrap().map(Result::unwrap).collect::<Vec<_>>();
    for name in ["a.ron", "a.frlog"] {
        sandbox.ok(&format!("convert scene:z-order,frames=2 {name}"));
        let file = Log::open(sandbox.path(name)).unwrap();
        let memory = Log::from_bytes(name, std::fs::read(sandbox.path(name)).unwrap());
        assert_eq!((commands(&memory), memory.digest().unwrap()), (commands(&file), file.digest().unwrap()));
    }
    let error = Log::from_bytes("picture", b"\x89PNG\r\n\x1a\n".as_slice()).commands().unwrap_err();
    assert!(error.to_string().starts_with("picture is not a log"), "{error}");
}

#[test]
fn only_the_command_line_names_a_flag() {
    let mut options = Options::default();
    (options.memory_limit, options.size) = (1 << 20, Some((2048, 2048)));
    let mut replay = Replay::new(&Log::open(ARENA).unwrap(), &Chip::default(), &options).unwrap();
    let error = replay.find_map(Result::err).unwrap();
    assert!(error.is_memory_limit() && !error.to_string().contains("--"), "{error}");
    Sandbox::new()
        .refuses(&format!("replay {ARENA} --size 2048x2048 --memory-limit 1"), "raise it with --memory-limit");
}
