//! Mutated logs are refused or read, never a panic. `FILLRATE_FUZZ_CASES` sets how many each test tries.

use crate::binary::{seal, unseal};
use crate::{decode, encode, random};
use fastrand::Rng;
use fillrate_stream::cut::Cut;
use fillrate_stream::log::Format;

fn mutate(rng: &mut Rng, original: &[u8]) -> Vec<u8> {
    let mut bytes = original.to_vec();
    for _ in 0..rng.usize(1..4) {
        let start = rng.usize(..bytes.len().max(1));
        let end = (start + rng.usize(1..9)).min(bytes.len());
        let elsewhere = rng.usize(..original.len() - 8);
        let replacement = match rng.u8(..5) {
            0 => Vec::new(),
            1 => original[elsewhere..elsewhere + rng.usize(..8)].to_vec(),
            2 => vec![rng.choice(*b"\0\x7f\xff9").unwrap(); end - start],
            _ => bytes[start..end].iter().map(|byte| byte ^ u8::from(rng.bool()) << rng.u8(..8)).collect(),
        };
        bytes.splice(start..end, replacement);
    }
    bytes
}

/// Whatever is still read must survive a listing, a cut and another round trip.
fn campaign(format: Format, unwrap: fn(&[u8]) -> Vec<u8>, wrap: fn(&[u8]) -> Vec<u8>) -> (u64, u64) {
    let cases = std::env::var("FILLRATE_FUZZ_CASES").map_or(1000, |count| count.parse().unwrap());
    let (mut accepted, mut original) = (0, Vec::new());
    for seed in 0..cases {
        if seed % 50 == 0 {
            original = unwrap(&encode(&random::frames(seed, 2), format));
        }
        let Ok(commands) = decode(wrap(&mutate(&mut Rng::with_seed(seed), &original))) else { continue };
        accepted += 1;
        assert!(commands.iter().all(|command| !command.to_string().is_empty()));
        let source = || commands.iter().cloned().map(Ok::<_, ()>);
        let cut: Vec<_> = Cut::survey(source(), &[1..=1], None).unwrap().commands(source()).flatten().collect();
        crate::assert_same(&decode(encode(&cut, Format::Binary)).unwrap(), &cut);
    }
    (accepted, cases)
}

#[test]
fn mutated_text() {
    let (accepted, cases) = campaign(Format::Ron, <[u8]>::to_vec, <[u8]>::to_vec);
    assert!(0 < accepted && accepted < cases);
}

#[test]
fn mutated_json_lines() {
    let (accepted, cases) = campaign(Format::JsonLines, <[u8]>::to_vec, <[u8]>::to_vec);
    assert!(0 < accepted && accepted < cases);
}

#[test]
fn mutated_records_behind_valid_checksums() {
    let (accepted, cases) = campaign(Format::Binary, unseal, seal);
    assert!(0 < accepted && accepted < cases);
}

#[test]
fn mutated_blocks() {
    // Only a mutation that changes nothing, or that looks like a cut, gets through.
    let (accepted, cases) = campaign(Format::Binary, <[u8]>::to_vec, <[u8]>::to_vec);
    assert!(accepted < cases / 5);
}
