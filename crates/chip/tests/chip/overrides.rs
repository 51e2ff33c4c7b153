use fillrate_chip::{Bound, Chip, ChipSpec, Key};

#[test]
fn letter_case_and_spaces_do_not_matter() {
    let chip = Chip::load("Radeon_DDR, Memory.MHz = 200 ,hyperz.hier-z.bound=block,early_z=ON,").unwrap();
    assert_eq!((chip.name.as_str(), chip.memory.mhz), ("radeon-ddr", 200.0));
    assert!(chip.early_z && chip.hyperz.hier_z.bound == Bound::Block);
}

fn common(settings: &[(&str, &str)]) -> Vec<(String, String)> {
    settings.iter().map(|&(key, value)| (key.into(), value.into())).collect()
}

#[test]
fn a_file_yields_to_common_settings_and_those_to_own_overrides() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("a,b.ron"), "(core_mhz: 1, memory: (mhz: 101, cas: 1))").unwrap();
    let spec = ChipSpec::in_folder(folder.path(), "a,b.ron,core_mhz=3");
    let chip = spec.load(&common(&[("core_mhz", "2"), ("memory.mhz", "102")])).unwrap();
    assert_eq!((chip.core_mhz, chip.memory.mhz, chip.memory.cas), (3.0, 102.0, 1));
    assert_eq!(spec.path(), Some(&*folder.path().join("a,b.ron")));
}

#[test]
fn a_chip_is_validated_after_all_its_overrides() {
    let spec = ChipSpec::from("tnt,memory.refresh_us=1,memory.mhz=5");
    assert!(spec.load(&[]).is_err());
    assert_eq!(spec.load(&common(&[("memory.trfc", "1"), ("display.refresh_hz", "0")])).unwrap().memory.mhz, 5.0);
}

#[test]
fn labels_show_overrides_and_differ() {
    let specs = ["tnt", "TNT,", "tnt,NAME=mine,core_mhz=99"].map(ChipSpec::from);
    let chips = specs.each_ref().map(|spec| spec.load(&[]).unwrap());
    assert_eq!(ChipSpec::labels(&specs, &chips), ["tnt", "tnt #2", "mine,core_mhz=99"]);
}

#[test]
fn each_key_sets_its_own_field_and_no_other() {
    let (tnt, other) = (Chip::default(), Chip::preset("radeon-ve").unwrap());
    for (key, value) in other.values() {
        let mut chip = tnt.clone();
        chip.set(key.path(), &value.to_string()).unwrap();
        let expected = tnt.values().map(|(each, old)| (each, if each == key { value } else { old }));
        assert!(chip.values().eq(expected), "{}", key.path());
    }
    assert_eq!(other.values().count(), Key::all().len());
}

#[test]
fn mistakes_name_the_key_and_the_remedy() {
    let cases = [
        ("radeon", "did you mean `radeon-"),
        ("voodoo3", "the presets are tnt, tnt2,"),
        ("missing.ron", "cannot read the chip file missing.ron"),
        ("tnt,early_z", "write it as key=value"),
        ("tnt,core_mzh=100", "did you mean `core_mhz`?"),
        ("tnt,banana=1", "`banana`: `fillrate chips tnt` lists the keys"),
        ("tnt,hyperz.compression.colour=1", "lists the keys"),
        ("tnt,memroy.mhz=1", "did you mean `memory.mhz`?"),
        ("tnt,memory_mhz=1", "did you mean `memory.mhz`?"),
        ("tnt,hier_z.enabled=true", "did you mean `hyperz.hier_z.enabled`?"),
        ("tnt,bus_bits=64", "did you mean `memory.bus_bits`?"),
        ("tnt,hyperz.fast_clear=true", "did you mean `hyperz.fast_clear.enabled`?"),
        ("tnt,core_mhz=0", "`core_mhz` cannot be `0`: it must be a number from 1 to"),
        ("tnt,core_mhz=inf", "`core_mhz` cannot be"),
        ("tnt,memory.bus_bits=7", "`memory.bus_bits` cannot be `7`"),
        ("tnt,pixel.pipes=2.5", "a whole number"),
        ("tnt,hyperz.hier_z.bound=plane", "Vertex or Block"),
        ("tnt,memory.trfc=1000,memory.refresh_us=1", "refresh would never end"),
    ];
    for (spec, expected) in cases {
        let message = Chip::load(spec).unwrap_err().to_string();
        assert!(message.contains(expected), "{spec}: {message}");
    }
}

#[test]
fn a_field_that_was_set_directly_is_checked_too() {
    let mut chip = Chip::default();
    chip.memory.banks = 0;
    assert!(chip.validate().unwrap_err().to_string().contains("`memory.banks` cannot be 0"));
}
