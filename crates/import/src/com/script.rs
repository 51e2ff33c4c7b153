//! Scripted recordings of Direct3D, for tests.

use crate::Options;
use crate::testing::{self, Arg, Imported, Recorder};
use fillrate_stream::{Command, Draw, State};
use std::marker::PhantomData;

pub fn at(address: u64) -> Arg {
    Arg::Pointer(address)
}

/// A pointer that an address was written through.
pub fn out(address: u64) -> Arg {
    Arg::from([at(address)])
}

pub fn structure<const N: usize>(members: [(&'static str, Arg); N]) -> Arg {
    Arg::from([Arg::Structure(members.into())])
}

pub fn rect(edges: [i32; 4]) -> Arg {
    Arg::from([Arg::Structure(["left", "top", "right", "bottom"].into_iter().zip(edges.map(Arg::from)).collect())])
}

pub fn matrix(matrix: glam::Mat4) -> Arg {
    structure([("m", matrix.to_cols_array_2d().into())])
}

/// Each call's name, and its arguments followed by its result. Each version `V` adds its own ways to write them.
pub struct Script<V>(pub Vec<(String, Vec<Arg>)>, PhantomData<V>);

impl<V> Default for Script<V> {
    fn default() -> Self {
        Self(Vec::new(), PhantomData)
    }
}

impl<V> Script<V> {
    /// It returns zero: success, or the last `Release`.
    pub fn call(&mut self, name: &str, this: u64, args: Vec<Arg>) {
        self.0.push((name.into(), [vec![at(this)], args, vec![0.into()]].concat()));
    }

    pub fn memcpy(&mut self, address: u64, data: Arg) {
        self.0.push(("memcpy".into(), vec![at(address), data, Arg::Null]));
    }

    pub fn recorder(&self) -> Recorder {
        let mut recorder = Recorder::default();
        for (name, values) in &self.0 {
            let (result, args) = values.split_last().unwrap();
            recorder.call(name, args, Some(result.clone()));
        }
        recorder
    }

    /// Its commands. Every program also serves as the seed of mutants, which must be imported or refused without a
    /// panic.
    pub fn import(&self) -> Imported {
        for seed in 0..testing::fuzz_cases() / 10 {
            let file = self.mutant(&mut fastrand::Rng::with_seed(seed)).recorder().file();
            testing::open(file, &Options::default().with_memory_limit(8 << 20)).into_iter().flatten().for_each(drop);
        }
        self.recorder().import()
    }

    fn mutant(&self, rng: &mut fastrand::Rng) -> Self {
        let mut calls = self.0.clone();
        for _ in 0..rng.usize(1..6) {
            let (call, other) = (rng.usize(..calls.len()), rng.usize(..calls.len()));
            let donor = rng.choice(&calls[other].1).unwrap().clone();
            match rng.u8(..8) {
                0 => calls.insert(other, calls[call].clone()),
                1 => calls.swap(call, other),
                2 => *rng.choice(&mut calls[call].1).unwrap() = donor,
                _ => mutate(rng.choice(&mut calls[call].1).unwrap(), rng),
            }
        }
        Self(calls, PhantomData)
    }

    pub fn last_draw(&self) -> (State, Draw) {
        self.import().draws().pop().unwrap()
    }

    pub fn messages(&self) -> Vec<String> {
        self.import().notices().iter().map(|notice| notice.message.clone()).collect()
    }

    /// The commands other than state, each on a line.
    pub fn listing(&self) -> Vec<String> {
        let is_work = |command: &&Command| !matches!(command, Command::Call(_)) && !State::default().apply(command);
        self.import().0.iter().filter(is_work).map(Command::to_string).collect()
    }
}

fn mutate(value: &mut Arg, rng: &mut fastrand::Rng) {
    match value {
        Arg::Array(items) if !items.is_empty() => mutate(rng.choice(items).unwrap(), rng),
        Arg::Structure(members) => mutate(&mut rng.choice(members).unwrap().1, rng),
        Arg::Blob(bytes) => bytes.resize(rng.usize(..=2 * bytes.len()), 0xff),
        _ => {
            let (small, any) = (rng.i64(0..100), rng.u32(..).into());
            *value =
                Arg::Integer(rng.choice([0, 1, 3, -1, 0x7fff_ffff, -0x8000_0000, 0x3154_5844, small, any]).unwrap());
        }
    }
}
