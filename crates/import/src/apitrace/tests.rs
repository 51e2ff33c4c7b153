use super::*;
use crate::Options;
use crate::error::Result;
use crate::testing::{Arg, Recorder, open, record};
use std::io::{Cursor, Write};

fn reader(file: Vec<u8>, read_ahead: bool) -> Result<Reader> {
    let length = file.len() as u64;
    Reader::new(Cursor::new(file), length, read_ahead)
}

/// The numbers of the calls that come out, and whether the file was cut off.
fn numbers(file: Vec<u8>, read_ahead: bool) -> Result<(Vec<u64>, bool)> {
    let (mut reader, mut numbers) = (reader(file, read_ahead)?, Vec::new());
    while let Some(call) = reader.next_call()? {
        numbers.push(call.number);
    }
    Ok((numbers, reader.is_cut_off()))
}

fn in_every_container(recorder: &Recorder) -> [(Container, Vec<u8>); 4] {
    let mut gzip = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    gzip.write_all(&recorder.stream).unwrap();
    let zstandard = recorder.stream.chunks(100).flat_map(|frame| zstd::encode_all(frame, 1).unwrap()).collect();
    // A 64 KiB window, one uncompressed meta-block, and an empty last one (RFC 7932, section 9).
    let header = ((recorder.stream.len() as u32 - 1) << 4 | 1 << 20).to_le_bytes();
    [
        (Container::Snappy, recorder.file()),
        (Container::Gzip, gzip.finish().unwrap()),
        (Container::Zstandard, zstandard),
        (Container::Brotli, [&header[..3], &recorder.stream, &[3]].concat()),
    ]
}

fn forty_calls() -> Recorder {
    let mut recorder = Recorder::default();
    (0..40).for_each(|i| record!(recorder, glVertex2i(i, -i);));
    recorder
}

#[test]
fn every_container_gives_the_same_calls() {
    for (container, file) in in_every_container(&forty_calls()) {
        assert_eq!(reader(file.clone(), false).unwrap().header().container, container);
        for read_ahead in [false, true] {
            assert_eq!(numbers(file.clone(), read_ahead).unwrap(), ((0..40).collect(), false), "{container}");
        }
    }
}

#[test]
fn a_file_cut_anywhere_gives_its_whole_calls() {
    for (container, file) in in_every_container(&forty_calls()) {
        let mut most = 0;
        for length in file.len() / 2..file.len() {
            let (calls, _) = numbers(file[..length].to_vec(), false).unwrap();
            assert!(calls.len() >= most && calls.iter().copied().eq(0..calls.len() as u64), "{container} {length}");
            most = calls.len();
        }
        assert!(most >= 36, "{container}: {most}");
        assert!(numbers(file[..file.len() - 3].to_vec(), false).unwrap().1, "{container}");
    }
}

#[test]
fn values_read_alike_in_every_version() {
    for version in 0..=6 {
        let mut recorder = Recorder::new(version);
        let lock = || Arg::from([Arg::Structure(vec![("m", [[1.5f32], [2.5]].into()), ("Pitch", (-8).into())])]);
        for _ in 0..2 {
            record!(recorder, f(Arg::Enum(7), lock(), Arg::blob(b"abc"), 0.25, Arg::Null) => Arg::Pointer(1 << 40););
        }
        let mut reader = reader(recorder.file(), false).unwrap();
        for _ in 0..2 {
            let call = reader.next_call().unwrap().unwrap();
            assert_eq!((call.name, call.arg(0).u32(), call.arg(3).f32()), ("f", 7, 0.25));
            assert_eq!(call.arg(1).member("Pitch").i32(), -8);
            assert_eq!(call.arg(1).member("m").numbers().collect::<Vec<_>>(), [1.5, 2.5]);
            assert_eq!(call.arg(2).bytes(), Some(&b"abc"[..]));
            assert!(call.arg(4).is_null() && call.arg(99).is_null() && call.arg(1).member("none").is_null());
            assert_eq!(call.result().u64(), 1 << 40);
        }
    }
}

#[test]
fn interleaved_calls_come_out_as_they_return_with_their_own_blobs() {
    let mut recorder = Recorder::default();
    let big = vec![7; 3 << 20];
    let first = recorder.enter("a", &[Arg::blob(&big)]);
    recorder.thread = 1;
    recorder.enter("never_returns", &[]);
    let third = recorder.enter("b", &[Arg::blob(b"in")]);
    recorder.leave(first, Some(Arg::blob(b"first")));
    recorder.leave(77, Some(Arg::Null));
    recorder.leave(third, Some(Arg::blob(b"third")));

    let mut reader = reader(recorder.file(), true).unwrap();
    for (number, thread, arg, result) in [(0, 0, &big[..], b"first"), (2, 1, b"in", b"third")] {
        let call = reader.next_call().unwrap().unwrap();
        assert_eq!((call.number, call.thread()), (number, thread));
        assert!(call.arg(0).bytes() == Some(arg) && call.result().bytes() == Some(result));
    }
    assert!(reader.next_call().unwrap().is_none() && reader.is_cut_off());
}

#[test]
fn backtraces_wide_strings_and_readable_forms_are_passed_over() {
    let mut recorder = Recorder::default();
    recorder.enter("f", &[]);
    recorder.stream.pop();
    recorder.stream.extend([4, 2, 9, 1, 1, b'm', 4, 33, 0, 9]);
    recorder.stream.extend([1, 0, 15, 2, 65, 66, 1, 1, 14, 7, 1, b'x', 10, 0, 1, 1, b'B', 4, 5, 0]);
    recorder.leave(0, None);
    assert_eq!(reader(recorder.file(), false).unwrap().next_call().unwrap().unwrap().arg(1).u32(), 5);
}

#[test]
fn refusals_name_their_cause() {
    let refusal = |file| match open(file, &Options::default()) {
        Ok(mut trace) => trace.find_map(|command| command.err()).unwrap().to_string(),
        Err(error) => error.to_string(),
    };
    let ending_in = |bytes: &[u8]| {
        let mut recorder = forty_calls();
        recorder.stream.extend([&[0, 0, 0, 1, 0], bytes].concat());
        refusal(recorder.file())
    };
    assert!(refusal(Vec::new()).contains("not an apitrace recording"));
    assert!(refusal(b"Dear reader, this is a letter.".to_vec()).contains("not an apitrace recording"));
    assert!(refusal(Recorder::new(7).file()).contains("version 7"));
    assert!(refusal(Recorder::default().file()).contains("no call"));
    assert!(ending_in(&[99]).starts_with("test.trace: at call 40: the recording is damaged"));
    assert!(ending_in(&[11, 1].repeat(40)).contains("32 levels"));
    assert!(ending_in(&[8, 0xff, 0xff, 0xff, 0xff, 0x7f]).contains("bytes in a call"));
}

#[test]
fn the_calls_before_damage_in_a_snappy_chunk_are_kept() {
    let mut file = forty_calls().file();
    // A copy from further back than the chunk reaches.
    file.extend([0xff; 5]);
    let length = file.len() as u32 - 6;
    file[2..6].copy_from_slice(&length.to_le_bytes());
    let mut reader = reader(file, false).unwrap();
    (0..40).for_each(|number| assert_eq!(reader.next_call().unwrap().unwrap().number, number));
    assert!(reader.next_call().is_err() && reader.is_damaged());
}
