//! What must hold for any chip on any scene.

use crate::harness::{Run, options};
use fastrand::Rng;
use fillrate_chip::{Chip, Preset};
use fillrate_gpu::{ColorBits, Counter, FrameCost, Options, Stats};

const SCENES: [&str; 9] = [
    "arena",
    "village",
    "munsell",
    "offices,side=2,cull=coherent",
    "overdraw,order=random",
    "shadow-volumes",
    "fill-multi",
    "fill-sam,mode=blend",
    "triangle-rate,strips=10,side=3,lights=2",
];

/// Keys that are drawn from, with their choices.
const CHOICES: [(&str, &[&str]); 27] = [
    ("core_mhz", &["50", "133.3", "400"]),
    ("early_z", &["true"]),
    ("queries", &["true"]),
    ("geometry.hardware_transform", &["true", "false"]),
    ("pixel.pipes", &["1", "3", "8"]),
    ("texture.per_pass", &["1"]),
    ("hyperz.hier_z.enabled", &["true"]),
    ("hyperz.hier_z.levels", &["3", "11"]),
    ("hyperz.hier_z.block", &["4", "32"]),
    ("hyperz.compression.enabled", &["true", "false"]),
    ("hyperz.fast_clear.enabled", &["true", "false"]),
    ("cache.texture_bytes", &["0", "65536"]),
    ("cache.texture_line_bytes", &["256"]),
    ("cache.depth_bytes", &["0", "16384"]),
    ("memory.bus_bits", &["16", "64", "256"]),
    ("memory.burst_length", &["1", "8"]),
    ("memory.banks", &["1", "8"]),
    ("memory.channels", &["1", "2"]),
    ("memory.texture_mb", &["1"]),
    ("tiler.enabled", &["true"]),
    ("tiler.buffer_kb", &["8"]),
    ("sli.chips", &["2", "4"]),
    ("sli.band_lines", &["1", "4", "16"]),
    ("agp.texturing", &["false"]),
    ("memory.tiled", &["false"]),
    ("memory.size_mb", &["1"]),
    ("host.present_us", &["0"]),
];

struct Case {
    chip: Chip,
    scene: String,
    options: Options,
}

impl Case {
    fn all(seed: u64, count: usize) -> impl Iterator<Item = Self> {
        let mut random = Rng::with_seed(seed);
        SCENES.into_iter().cycle().take(count).map(move |scene| {
            let mut chip = Chip::preset(random.choice(Preset::all()).unwrap().name()).unwrap();
            for (key, values) in CHOICES {
                if random.u32(0..4) == 0 {
                    chip.set(key, random.choice(values).unwrap()).unwrap();
                }
            }
            chip.memory.channels = chip.memory.channels.min(chip.memory.bus_bits / 8);
            let scene = format!("{scene},frames=2,width={},height={}", random.u32(90..250), random.u32(60..200));
            Self {
                chip,
                scene,
                options: options(if random.bool() { ColorBits::Sixteen } else { ColorBits::ThirtyTwo }),
            }
        })
    }

    /// The costs of each frame, for each chip.
    fn run(&self, chips: &[Chip]) -> Vec<Vec<FrameCost>> {
        let frames = Run::new(chips, &self.options, fillrate_scenes::open(&self.scene).unwrap()).frames;
        (0..chips.len()).map(|chip| frames.iter().map(|frame| frame.costs[chip].clone()).collect()).collect()
    }

    fn alone(&self) -> Vec<FrameCost> {
        self.run(std::slice::from_ref(&self.chip)).remove(0)
    }

    /// The chip itself, and then with a faster core, faster memory and a wider bus.
    fn with_upgrades(&self) -> [Chip; 4] {
        let mut chips = [(); 4].map(|()| self.chip.clone());
        chips[1].core_mhz *= 1.05;
        chips[2].memory.mhz *= 1.05;
        chips[3].memory.bus_bits *= 2;
        chips
    }
}

/// The sum of the counters of a group, but for its total.
fn group_sum(stats: &Stats, group: &str) -> u64 {
    let members =
        Counter::all().iter().filter(|counter| counter.path.starts_with(group) && !counter.path.ends_with(".total"));
    members.map(|counter| counter.value(stats) as u64).sum()
}

#[test]
fn draws_clients_units_and_heat_maps_add_up() {
    for mut case in Case::all(1, 24) {
        case.options.heat_maps = true;
        for FrameCost { stats, draws, heat, .. } in case.alone() {
            let mut sum = Stats::default();
            for part in draws.iter().map(|draw| &draw.stats).chain([&stats]) {
                assert_eq!(group_sum(part, "limited_by."), part.cycles);
                assert_eq!((group_sum(part, "bytes."), group_sum(part, "agp.")), (part.bytes.total, part.agp.total));
            }
            draws.iter().for_each(|draw| sum += &draw.stats);
            assert!((std::mem::replace(&mut sum.seconds, stats.seconds) / stats.seconds - 1.0).abs() < 1e-12);
            assert_eq!(sum, stats, "{}", case.scene);

            let (heat, bytes) = (heat.unwrap(), stats.bytes);
            assert_eq!(heat.overdraw.cells.into_iter().map(u64::from).sum::<u64>(), stats.fragments.rasterized);
            assert_eq!(heat.rejected.cells.iter().sum::<u64>(), stats.fragments.rasterized - stats.fragments.shaded);
            let off_screen = bytes.geometry + bytes.upload + bytes.copy + bytes.scanout;
            assert_eq!(heat.bytes.cells.iter().sum::<u64>(), bytes.total - off_screen);
        }
    }
}

#[test]
fn no_frame_exceeds_a_peak_and_every_memory_clock_is_explained() {
    for case in Case::all(2, 32) {
        for FrameCost { stats, .. } in case.alone() {
            let (chip, dram) = (&case.chip, stats.dram);
            assert!(stats.bytes.total as f64 <= chip.peak_bytes_per_second() * stats.seconds);
            assert!(stats.fragments.shaded as f64 <= chip.peak_pixels_per_second() * stats.seconds);
            let agp_peak = fillrate_timing::agp_bytes_per_second(&chip.agp) * stats.seconds;
            assert!(stats.agp.total as f64 <= agp_peak, "{} on {chip:?}: {stats:?}", case.scene);
            assert!(dram.useful_bytes <= stats.bytes.total);
            // Clocks are means over the channels and the chips, and each mean rounds down.
            let clock_bytes = u64::from(chip.memory.clock_bytes() * chip.memory_buses());
            let means =
                u64::from(chip.memory.channels > 1 || chip.memory.texture_mb > 0) + u64::from(chip.sli.chips > 1);
            let unexplained = stats.bytes.total - stats.bytes.scanout - dram.data_clocks * clock_bytes;
            assert!(unexplained <= means * clock_bytes, "{unexplained}");
            let clocks = Counter::all().iter().filter(|counter| counter.unit == "memory clocks");
            let missing =
                stats.seconds * chip.memory.mhz * 1e6 - clocks.map(|counter| counter.value(&stats)).sum::<f64>();
            // The core clocks round up, and three counters round down.
            assert!(
                (-0.01..3.0 + 6.0 * means as f64 + chip.memory.mhz / chip.core_mhz).contains(&missing),
                "{missing}"
            );
        }
    }
}

#[test]
fn a_faster_clock_or_a_wider_bus_never_slows_a_run() {
    for case in Case::all(3, 64) {
        let runs = case.run(&case.with_upgrades());
        let seconds: Vec<f64> = runs.iter().map(|run| run.iter().map(|frame| frame.stats.seconds).sum()).collect();
        assert!(
            seconds.iter().all(|&upgraded| upgraded <= 1.01 * seconds[0]),
            "{seconds:?} {} {:?}",
            case.scene,
            case.chip
        );
    }
}

#[test]
fn a_variant_costs_what_it_costs_alone() {
    for case in Case::all(4, 8) {
        let mut chips = case.with_upgrades();
        chips.swap(1, 3);
        for (chip, together) in chips.iter().zip(case.run(&chips)) {
            assert_eq!(case.run(std::slice::from_ref(chip))[0], together);
        }
    }
}

#[test]
fn counters_do_not_depend_on_what_else_is_asked_for() {
    for mut case in Case::all(5, 8) {
        let totals = |case: &Case| case.alone().into_iter().map(|frame| frame.stats).collect::<Vec<_>>();
        let before = totals(&case);
        (case.options.per_draw, case.options.heat_maps, case.options.pictures, case.options.threads) =
            (false, true, true, 3);
        assert_eq!(totals(&case), before);
    }
}

#[test]
fn every_key_works_at_both_ends_of_its_range() {
    let scene: Vec<_> = fillrate_scenes::open("fill-multi,frames=2,width=50,height=30").unwrap().collect();
    let mut tried = 0;
    for key in fillrate_chip::Key::all() {
        for end in key.allowed().split([' ', ',']).filter(|word| word.parse::<f64>().is_ok()) {
            let Ok(chip) = Chip::load(&format!("radeon-ddr,display.refresh_hz=1,{}={end}", key.path())) else {
                continue;
            };
            let stats = Run::new(&[chip], &options(ColorBits::ThirtyTwo), scene.clone()).last();
            assert!(
                stats.seconds > 0.0 && stats.seconds.is_finite() && stats.bytes.color_write > 0,
                "{}={end}",
                key.path()
            );
            tried += 1;
        }
    }
    assert!(tried > 90);
}
