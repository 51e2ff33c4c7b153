//! The binary log's framing, its sharing of arrays, and damage to it.

use crate::{assert_refused, assert_same, commands, decode, encode, random};
use fillrate_stream::log::Format;
use fillrate_stream::*;
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

/// A log of one block with these records, framed as the manual says.
pub fn seal(records: &[u8]) -> Vec<u8> {
    let body = zstd::encode_all(records, 1).unwrap();
    let header = [&(body.len() as u32 | 1 << 31).to_le_bytes()[..], &xxh3_64(&body).to_le_bytes()].concat();
    [b"FRLOG\0\r\n\x01\0\0\0", &header[..], &xxh3_64_with_seed(&header, 12).to_le_bytes()[..4], &body].concat()
}

/// The records of a log.
pub fn unseal(log: &[u8]) -> Vec<u8> {
    let (mut rest, mut stream) = (&log[12..], Vec::new());
    while let Some((header, after)) = rest.split_first_chunk::<16>() {
        let (body, after) = after.split_at((u128::from_le_bytes(*header) & 0x7fff_ffff) as usize);
        stream.extend(body);
        rest = after;
    }
    zstd::decode_all(&stream[..]).unwrap()
}

fn record(outline: &[u8], arrays: &[&[u32]]) -> Vec<u8> {
    let words = |words: &[u32]| words.iter().flat_map(|word| word.to_le_bytes()).collect::<Vec<_>>();
    [words(&[outline.len() as u32, arrays.len() as u32]), outline.to_vec(), words(&arrays.concat())].concat()
}

fn noise(seed: u64, side: u32) -> Command {
    let mut rng = fastrand::Rng::with_seed(seed);
    Command::Upload(Upload::default().with_image(Image::from_fn(side, side, |_, _| rng.u32(..).to_le_bytes())))
}

const DRAW: &[u8] = b"\x81\xa4Draw\x80";

#[test]
fn records_are_as_the_manual_says() {
    let records = [record(DRAW, &[&[1, 0, 0, 2, 2, 1.5_f32.to_bits(), 0]]), record(DRAW, &[&[2, 1]])].concat();
    let expected = commands("Draw(vertices: (position: [(1.5, 0)])), Draw(vertices: (normal: [(1.5, 0)]))");
    assert_eq!(unseal(&encode(&expected, Format::Binary)), records);
    assert_eq!(decode(seal(&records)).unwrap(), expected);
}

#[test]
fn impossible_records_are_refused() {
    assert_refused(seal(&record(DRAW, &[&[1, 0, 0, 3, u32::MAX]])), &["frame 0", "limit of 256 MiB"]);
    assert_refused(seal(&record(DRAW, &[&[1, 0, 0, 3, 1 << 25]])), &["damaged in frame 0"]);
    assert_refused(seal(&record(DRAW, &[&[1, 0, 0, 3, 1, 0]])), &["impossible shape"]);
    assert_refused(seal(&record(DRAW, &[&[1, 1]])), &["not there"]);
    assert_refused(seal(&record(DRAW, &[&[64, 0, 0, 1, 1, 0]])), &["no place"]);
    assert_refused(seal(&record(b"\x81\xa4Draw\x81\xa1x\x01", &[])), &["unknown field `x`"]);
    assert_refused(b"FRLOG\0\r\n\x03\0\0\0", &["version 3", "up to version 2"]);
}

#[test]
fn a_repeated_array_is_stored_once_and_shared() {
    let (image, other) = (noise(1, 256), noise(2, 256));
    let bytes = encode(&[image.clone(), other, image], Format::Binary);
    assert_eq!(unseal(&bytes).len() / (256 * 256 * 4), 2);
    let [Command::Upload(first), _, Command::Upload(again)] = &decode(bytes).unwrap()[..] else { panic!() };
    assert!(std::ptr::eq(first.image.pixels(), again.image.pixels()));
}

#[test]
fn an_array_that_left_the_pool_is_stored_again() {
    let flat = |shade: u8, side| {
        Command::Upload(Upload::default().with_image(Image::from_fn(side, side / 2, |_, _| [shade; 4])))
    };
    // Nine arrays of 2 MiB overflow the pool's 16, and so does one of 18.
    let mut written: Vec<_> = (0..9).chain([8, 2, 0]).map(|shade| flat(shade, 1024)).collect();
    written.extend([flat(0, 3072), flat(8, 1024), flat(8, 1024)]);
    let bytes = encode(&written, Format::Binary);
    assert_eq!(unseal(&bytes).len() >> 20, 10 * 2 + 18 + 2);
    assert!(decode(bytes).unwrap() == written);
}

#[test]
fn every_flipped_bit_is_detected() {
    let bytes = encode(&commands("Clear(depth: 1), Present(), Draw(indices: [1]), Present(), Call(3)"), Format::Binary);
    for bit in 0..8 * bytes.len() {
        let mut flipped = bytes.clone();
        flipped[bit / 8] ^= 1 << (bit % 8);
        assert!(decode(flipped).is_err(), "bit {bit}");
    }
}

#[test]
fn a_cut_file_gives_its_whole_frames() {
    let written = random::frames(5, 3);
    let bytes = encode(&written, Format::Binary);
    let mut frames_seen = Vec::new();
    for length in (12..bytes.len()).step_by(7).chain([bytes.len() - 1]) {
        let mut read = decode(&bytes[..length]).unwrap();
        let Some(Command::Notice(notice)) = read.pop() else { panic!("no notice at {length} bytes") };
        let frames = read.len() / (written.len() / 3);
        assert_same(&read, &written[..frames * written.len() / 3]);
        assert!(notice.message.contains(&format!("byte {length}: frame {frames} ")), "{}", notice.message);
        frames_seen.push(frames);
    }
    frames_seen.dedup();
    assert_eq!(frames_seen, [0, 1, 2, 3]);
}

#[test]
fn a_cut_frame_of_many_blocks_is_left_out() {
    let present = Command::Present(Present::default());
    let bytes =
        encode(&[present.clone(), noise(1, 512), noise(2, 512), noise(3, 512), present.clone()], Format::Binary);
    let read = decode(&bytes[..bytes.len() - 1000]).unwrap();
    assert!(matches!(&read[..], [Command::Present(_), Command::Notice(_)]));
}
