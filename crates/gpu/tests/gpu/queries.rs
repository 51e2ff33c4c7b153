//! Occlusion queries, and the groups that depend on them.

use crate::harness::*;
use fastrand::Rng;
use fillrate_chip::Chip;
use fillrate_gpu::{ColorBits, Gpu};
use fillrate_stream::*;

const A: QueryId = QueryId(1);
const B: QueryId = QueryId(2);

fn gpu(chip: &str, bits: ColorBits, commands: impl IntoIterator<Item = Command>) -> Gpu {
    let mut gpu = Gpu::new(&Chip::load(chip).unwrap(), &options(bits)).unwrap();
    submit(&mut gpu, [Command::Window(Window::default().with_width(SIDE).with_height(SIDE))]);
    submit(&mut gpu, commands);
    gpu
}

fn submit(gpu: &mut Gpu, commands: impl IntoIterator<Item = Command>) {
    commands.into_iter().for_each(|command| _ = gpu.submit(&command).unwrap());
}

/// The test of a box over the whole window, from this depth back.
fn slab(query: QueryId, depth: f32) -> Command {
    Command::TestBox(TestBox::default().with_query(query).with_least([-1.0, -1.0, depth]).with_most([1.0, 1.0, 0.9]))
}

fn group(query: QueryId) -> Command {
    Command::BeginGroup(Group::default().with_query(query))
}

/// A frame with a layer at a depth of one half, and these commands after it.
fn behind_a_wall(chip: &str, commands: impl IntoIterator<Item = Command>) -> Run {
    Run::window(chip, [clear(), depth_test(), layer(0.5)].into_iter().chain(commands).chain([present()]))
}

#[test]
fn counts_overlap_and_take_the_fragments_that_pass() {
    use Command::{BeginQuery, EndQuery};
    let scissor = Command::Scissor(Some(Rect::new(3, 60, 10, 7)));
    let first = [clear(), depth_test(), BeginQuery(A), layer(0.5), BeginQuery(B), layer(0.6), slab(QueryId(9), 0.1)];
    let commands = first.into_iter().chain([scissor, layer(0.4), EndQuery(A), layer(0.3), EndQuery(B), present()]);
    let mut counted = gpu("radeon-ddr", ColorBits::ThirtyTwo, commands.clone());
    assert_eq!([A, B, QueryId(3)].map(|id| counted.read_query(id).unwrap()), [Some(PIXELS + 70), Some(140), None]);
    assert_eq!(gpu("tnt", ColorBits::ThirtyTwo, commands).read_query(A).unwrap(), None);
}

#[test]
fn a_box_stops_at_its_first_visible_block_and_writes_nothing() {
    let stats = behind_a_wall("reference", [slab(A, 0.2), layer(0.4)]).last();
    assert!((1..=64).contains(&stats.queries.test_fragments), "{:?}", stats.queries);
    assert_eq!(stats.fragments.written, 2 * PIXELS + stats.queries.test_fragments);
    assert_eq!((stats.queries.boxes_tested, stats.queries.boxes_culled), (1, 0));
}

#[test]
fn a_hidden_box_costs_less_the_more_of_a_pyramid_the_chip_has() {
    let chips = ["hyperz.hier_z.enabled=false", "hyperz.hier_z.levels=1", "hyperz.hier_z.levels=11"];
    let [plain, flat, pyramid] =
        chips.map(|key| behind_a_wall(&format!("radeon-ddr,{key}"), [slab(A, 0.6)]).last().queries);
    assert!([plain, flat, pyramid].iter().all(|it| (it.boxes_culled, it.test_fragments) == (1, PIXELS)));
    assert!(plain.test_cycles > 2 * flat.test_cycles && flat.test_cycles > 2 * pyramid.test_cycles);
}

#[test]
fn a_skipped_group_costs_nothing_and_keeps_its_state() {
    let inner = [group(B), layer(0.1), Command::EndGroup, slab(B, 0.1), layer(0.2), clear(), Command::Depth(None)];
    let with = |inner: &[Command]| {
        let commands = [&[slab(A, 0.6), group(A)], inner, &[Command::EndGroup, layer(0.7)]].concat();
        behind_a_wall("radeon-ddr", commands).last()
    };
    let (full, empty) = (with(&inner), with(&[Command::Depth(None)]));
    assert_eq!((full.cycles, full.bytes, full.fragments.written), (empty.cycles, empty.bytes, 2 * PIXELS));
    assert_eq!((full.queries.groups_skipped, full.queries.triangles_skipped, full.queries.boxes_tested), (1, 2, 1));
}

#[test]
fn a_group_is_skipped_only_by_a_result_and_only_within_its_frame() {
    let draws = |test: Option<Command>, inverted| {
        let begin = Command::BeginGroup(Group::default().with_query(A).with_inverted(inverted));
        let run = behind_a_wall("reference", test.into_iter().chain([begin, layer(0.1), present(), layer(0.05)]));
        run.frames.iter().map(|frame| frame.stats().draws - frame.stats().queries.boxes_tested).collect::<Vec<_>>()
    };
    let (visible, hidden) = (|| Some(slab(A, 0.2)), || Some(slab(A, 0.6)));
    assert_eq!([draws(visible(), false), draws(hidden(), true), draws(None, false), draws(None, true)], [[2, 1]; 4]);
    assert_eq!([draws(visible(), true), draws(hidden(), false)], [[1, 1]; 2]);
}

#[test]
fn a_chip_without_queries_draws_everything_and_says_so() {
    let run = behind_a_wall("tnt", [slab(A, 0.6), group(A), layer(0.7), Command::EndGroup]);
    assert_eq!((run.last().draws, run.last().queries.boxes_tested), (2, 0));
    assert!(run.warned("no occlusion queries") && !run.frames[0].unsound);
    let abridged = Command::BeginGroup(Group::default().with_omitted_triangles(5));
    assert!(behind_a_wall("tnt", [abridged]).frames[0].unsound);
}

#[test]
fn a_read_waits_for_its_query_and_for_the_round_trip() {
    let cycles = |microseconds: u32| {
        let commands = [Command::BeginQuery(A), layer(0.4), Command::EndQuery(A), Command::ReadQuery(A), layer(0.3)];
        behind_a_wall(&format!("reference,agp.round_trip_us={microseconds}"), commands).last().cycles
    };
    // At 250 MHz.
    assert!((cycles(1100) - cycles(100)).abs_diff(250_000) <= 1);
}

#[test]
fn nesting_has_a_limit() {
    let mut gpu = gpu("reference", ColorBits::ThirtyTwo, vec![group(A); limits::MAX_GROUP_DEPTH]);
    assert!(gpu.submit(&group(A)).unwrap_err().to_string().contains("groups inside one another"));
}

/// A camera that is turned at random, with the origin some way before it.
fn camera(random: &mut Rng, reversed: bool) -> [Command; 2] {
    let [(s, c), (t, d)] = [(); 2].map(|()| (random.f32() * 6.3).sin_cos());
    let view =
        [[c, s * t, -s * d, 0.0], [0.0, d, t, 0.0], [s, -c * t, c * d, 0.0], [0.0, 0.0, -8.0 * random.f32(), 1.0]];
    let [scale, offset] = if reversed { [0.01, 0.505] } else { [-1.01, -0.505] };
    let lens = [[1.2, 0.0, 0.0, 0.0], [0.0, 1.2, 0.0, 0.0], [0.0, 0.0, scale, -1.0], [0.0, 0.0, offset, 0.0]];
    [Command::ModelView(Matrix(view)), Command::Projection(Matrix(lens))]
}

/// Triangles in a box. Most of their coordinates lie on its faces, where rounding matters.
fn triangles(random: &mut Rng, [least, most]: [[f32; 3]; 2], count: usize) -> Command {
    let mut coordinate = |axis: usize| match random.u8(..5) {
        0 | 1 => least[axis],
        2 | 3 => most[axis],
        _ => (least[axis] + (most[axis] - least[axis]) * random.f32()).min(most[axis]),
    };
    let position = (0..3 * count).map(|_| [0, 1, 2].map(&mut coordinate)).collect();
    Command::Draw(Draw::default().with_vertices(Vertices::default().with_position(position)))
}

#[test]
fn a_box_never_culls_a_visible_pixel() {
    let (mut culled, mut visible) = (0, 0);
    for seed in 0..60 {
        let mut random = Rng::with_seed(seed);
        let chip = format!(
            "radeon-ddr,raster.subpixel_bits={},hyperz.hier_z.enabled={},hyperz.hier_z.block={},hyperz.hier_z.levels={}",
            random.u32(1..=8),
            random.bool(),
            4 << random.u32(..4),
            random.u32(1..=6),
        );
        let (bits, reversed) = (random.choice([ColorBits::Sixteen, ColorBits::ThirtyTwo]).unwrap(), random.bool());
        let compares =
            if reversed { [Compare::Greater, Compare::GreaterEqual] } else { [Compare::Less, Compare::LessEqual] };
        let depth = Depth::default().with_compare(random.choice(compares).unwrap());
        let clear = Command::Clear(Clear::default().with_depth(Some(if reversed { 0.0 } else { 1.0 })));
        let mut gpu = gpu(&chip, bits, [clear, Command::Depth(Some(depth))]);
        submit(&mut gpu, camera(&mut random, reversed));
        let mut bounds = [[0.0; 3]; 2];
        for _ in 0..60 {
            // A box that is used again is hidden by its own contents but for the odd pixel.
            if random.u8(..3) > 0 {
                let (least, size) = ([(); 3].map(|()| 4.0 * random.f32() - 2.5), 3.0 * random.f32().powi(2));
                bounds = [least, least.map(|at| at + size * random.f32())];
            }
            let test = TestBox::default().with_query(A).with_least(bounds[0]).with_most(bounds[1]);
            let contents = triangles(&mut random, bounds, 24);
            submit(&mut gpu, [Command::TestBox(test), Command::BeginQuery(B), contents, Command::EndQuery(B)]);
            let [passed, fragments] = [A, B].map(|query| gpu.read_query(query).unwrap().unwrap());
            assert!(passed == 1 || fragments == 0, "seed {seed}: {fragments} fragments of {bounds:?} were culled");
            (culled, visible) = (culled + 1 - passed, visible + u64::from(fragments > 0));
        }
    }
    assert!(culled > 500 && visible > 500, "{culled} boxes were culled, and {visible} held something visible");
}
