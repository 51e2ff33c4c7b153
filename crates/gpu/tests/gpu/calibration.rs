//! The presets against published figures. `tools/calibrate.py` has the whole table, with sources.

use crate::harness::Run;
use fillrate_gpu::ColorBits::{Sixteen, ThirtyTwo};

#[test]
fn fill_rates_are_within_a_tenth_of_3dmark2000() {
    let published = [
        ("tnt", "single", 1024, 768, Sixteen, 140.0),
        ("tnt", "multi", 1024, 768, Sixteen, 150.0),
        ("geforce2-gts", "multi", 640, 480, Sixteen, 1293.2),
        ("geforce2-gts", "multi", 1024, 768, Sixteen, 1388.5),
        ("geforce2-gts", "multi", 1600, 1200, Sixteen, 1408.1),
        ("geforce2-gts", "multi", 640, 480, ThirtyTwo, 743.7),
        ("geforce2-gts", "multi", 1024, 768, ThirtyTwo, 782.8),
        ("geforce2-gts", "multi", 1600, 1200, ThirtyTwo, 717.5),
    ];
    let errors = published.map(|(chip, test, width, height, bits, score)| {
        let seconds =
            Run::scene(chip, &format!("fill-{test},frames=2,width={width},height={height}"), bits).last().seconds;
        (f64::from(4 * width * height) / seconds / 1e6 / score - 1.0).abs()
    });
    assert!(errors.iter().all(|&error| error <= 0.10) && errors.iter().sum::<f64>() / 8.0 <= 0.06, "{errors:?}");
}

#[test]
fn strips_of_tiny_triangles_come_near_the_vendors_peaks() {
    for (chip, millions) in [("tnt2", 9.0), ("geforce256-ddr", 15.0), ("geforce2-ultra", 31.0), ("radeon-ddr", 30.0)] {
        let stats = Run::scene(&format!("{chip},host=none"), "triangle-rate", Sixteen).last();
        let share = stats.triangles as f64 / stats.seconds / 1e6 / millions;
        assert!((0.93..=1.02).contains(&share), "{chip}: {share}");
    }
}

#[test]
fn each_mode_of_the_serious_sam_test_costs_at_least_as_much_as_the_one_before() {
    let seconds = ["plain", "texture", "depth", "blend", "multitexture"].map(|mode| {
        let frame =
            |quads| Run::scene("tnt2", &format!("fill-sam,mode={mode},quads={quads},width=320,height=240"), ThirtyTwo);
        frame(3).last().seconds - frame(2).last().seconds
    });
    assert!(
        seconds.is_sorted_by(|earlier, later| *later >= 0.99 * earlier) && seconds[4] > 2.0 * seconds[0],
        "{seconds:?}"
    );
}

#[test]
fn lit_polygons_are_within_a_tenth_of_3dmark2000() {
    let host = "geforce256-ddr,host.mhz=742,geometry.hardware_transform=false";
    for (chip, lights, thousands) in [("geforce256-ddr", 1, 4444.0), ("geforce256-ddr", 8, 1711.0), (host, 4, 5453.0)] {
        let stats = Run::scene(chip, &format!("high-polygon,lights={lights},frames=2"), Sixteen).last();
        let error = stats.triangles as f64 / stats.seconds / 1e3 / thousands - 1.0;
        assert!(stats.triangles == 150_000 && error.abs() <= 0.10, "{chip} with {lights}: {error}");
    }
}
