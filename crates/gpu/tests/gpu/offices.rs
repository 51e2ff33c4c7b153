//! Greene's hierarchical visibility, on the block of offices.

use crate::harness::{Run, options};
use fillrate_chip::Chip;
use fillrate_gpu::{ColorBits, Frame};
use fillrate_stream::Command;
use fillrate_stream::cut::Cut;

fn scene(parameters: &str) -> impl Iterator<Item = Command> + use<> {
    fillrate_scenes::open(&format!("offices,width=160,height=120,{parameters}")).unwrap()
}

fn frames(chip: &str, bits: ColorBits, commands: impl Iterator<Item = Command>) -> Vec<Frame> {
    let mut options = options(bits);
    (options.hashes, options.per_draw) = (true, false);
    Run::new(&[Chip::load(chip).unwrap()], &options, commands).frames
}

fn radeon(parameters: &str) -> Vec<Frame> {
    frames("radeon-ddr", ColorBits::ThirtyTwo, scene(parameters))
}

#[test]
fn every_kind_of_culling_gives_the_same_pictures_for_less_work() {
    for (chip, bits) in [("radeon-ddr", ColorBits::ThirtyTwo), ("tnt,queries=true", ColorBits::Sixteen)] {
        let runs = ["none", "frustum", "octree", "coherent"]
            .map(|cull| frames(chip, bits, scene(&format!("frames=6,cull={cull}"))));
        let hashes = |run: &[Frame]| run.iter().map(|frame| frame.hashes.unwrap()).collect::<Vec<_>>();
        assert!(runs.iter().all(|run| hashes(run) == hashes(&runs[0])), "{chip}");
        let [none, frustum, octree, coherent] = runs.map(|run| *run[5].stats());
        assert!(none.triangles > 2 * frustum.triangles && frustum.triangles > 2 * octree.triangles);
        assert_eq!(
            octree.triangles - octree.queries.test_triangles + octree.queries.triangles_skipped,
            frustum.triangles
        );
        assert!(coherent.queries.boxes_tested < octree.queries.boxes_tested);
    }
}

#[test]
fn leaving_out_what_no_opening_shows_changes_no_picture() {
    let [abridged, whole] = [0, 33].map(|reach| radeon(&format!("side=6,frames=8,reach={reach}")));
    assert!(abridged.iter().zip(&whole).all(|(abridged, whole)| abridged.hashes == whole.hashes));
}

#[test]
fn half_a_billion_triangles_take_little_longer_than_eight_million() {
    let [small, large] = [8, 33].map(|side| *radeon(&format!("side={side},frames=2"))[1].stats());
    assert!(large.triangles < 33 * 33 * 33 * 15_000 / 1000 && large.queries.triangles_skipped > 10_000_000);
    assert!(large.cycles <= 3 * small.cycles, "{} and {}", small.cycles, large.cycles);
}

#[test]
fn a_frame_that_is_cut_out_culls_as_it_did() {
    for (cull, extra_frames) in [("octree", 0), ("coherent", 1)] {
        let parameters = format!("side=2,frames=3,cull={cull}");
        let source = || scene(&parameters).map(Ok::<_, ()>);
        let cut = Cut::survey(source(), &[2..=2], None).unwrap();
        let cut = frames("radeon-ddr", ColorBits::ThirtyTwo, cut.commands(source()).map(Result::unwrap));
        let outcome = |frame: &Frame| (frame.hashes, frame.stats().fragments, frame.stats().queries.boxes_tested);
        assert_eq!(cut.len(), 1 + extra_frames, "{cull}");
        assert_eq!(outcome(&cut[extra_frames]), outcome(&radeon(&parameters)[2]), "{cull}");
    }
}
