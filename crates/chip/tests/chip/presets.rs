use fillrate_chip::{Chip, Group, Origin, Preset};

fn chips() -> impl Iterator<Item = Chip> {
    Preset::all().iter().map(|preset| Chip::preset(preset.name()).unwrap())
}

#[test]
fn every_constant_of_every_preset_is_possible_and_has_a_source() {
    for preset in Preset::all() {
        let definition = preset.definition();
        definition.chip().validate().unwrap();
        for constant in definition.constants() {
            let marked = constant.origin != Origin::Set && !constant.source.is_empty();
            assert!(marked, "{} lacks {}", preset.name(), constant.key.path());
        }
    }
}

#[test]
fn peak_rates_are_those_of_the_cards() {
    let expected = [
        ("tnt", 1.76, 180.0),
        ("tnt2", 2.40, 250.0),
        ("tnt2-ultra", 2.93, 300.0),
        ("tnt2-m64", 1.20, 250.0),
        ("geforce256-sdr", 2.66, 480.0),
        ("geforce256-ddr", 4.80, 480.0),
        ("geforce2-mx", 2.66, 350.0),
        ("geforce2-gts", 5.31, 800.0),
        ("geforce2-ultra", 7.36, 1000.0),
        ("radeon-sdr", 2.66, 332.0),
        ("radeon-ddr", 5.86, 366.0),
        ("radeon-ve", 2.93, 183.0),
        ("radeon-7500", 7.36, 580.0),
        ("radeon-8500", 8.80, 1100.0),
        ("geforce3", 7.36, 800.0),
        ("voodoo2", 2.16, 90.0),
        ("voodoo2-sli", 4.32, 180.0),
        ("voodoo3-3000", 2.66, 166.0),
        ("voodoo4-4500", 2.66, 332.0),
        ("voodoo5-5500", 5.31, 664.0),
        ("kyro2", 2.80, 350.0),
    ];
    for (name, gigabytes, megapixels) in expected {
        let chip = Chip::preset(name).unwrap();
        assert!((chip.peak_bytes_per_second() / 1e9 - gigabytes).abs() < 0.005, "{name}");
        assert_eq!(chip.peak_pixels_per_second() / 1e6, megapixels, "{name}");
    }
}

#[test]
fn groups_lead_from_any_preset_to_any_other_through_possible_chips() {
    let all: Vec<_> = chips().collect();
    for (from, to) in all.iter().flat_map(|from| all.iter().map(move |to| (from, to))) {
        let mut chip = from.clone();
        for &group in Group::ALL {
            chip.take_group(group, to);
            chip.validate().unwrap();
        }
        chip.name.clone_from(&to.name);
        assert_eq!(&chip, to);
    }
}

#[test]
fn chips_share_the_layers_that_their_differences_do_not_reach() {
    let shares = |spec| {
        let (tnt, other) = (Chip::default(), Chip::load(spec).unwrap());
        (tnt.draws_like(&other), tnt.differs_only_in_clocks(&other))
    };
    assert_eq!(shares("tnt,name=fast,core_mhz=100,memory.mhz=125,display.refresh_hz=60,host.frame_ms=3"), (true, true));
    assert_eq!(shares("tnt,memory.bus_bits=64"), (true, false));
    assert_eq!(shares("tnt,hyperz.fast_clear.enabled=true"), (false, false));
}
