//! Quantities that must not be mixed up.

use std::ops::{Add, AddAssign, Mul, Sub};

macro_rules! units {
    ($($(#[doc = $about:literal])+ $name:ident($number:ty);)+) => {$(
        $(#[doc = $about])+
        #[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd)]
        pub struct $name(pub $number);

        impl Add for $name {
            type Output = Self;

            #[inline]
            fn add(self, other: Self) -> Self {
                Self(self.0 + other.0)
            }
        }

        impl AddAssign for $name {
            #[inline]
            fn add_assign(&mut self, other: Self) {
                self.0 += other.0;
            }
        }

        impl Sub for $name {
            type Output = Self;

            #[inline]
            fn sub(self, other: Self) -> Self {
                Self(self.0 - other.0)
            }
        }

        impl Mul<$number> for $name {
            type Output = Self;

            #[inline]
            fn mul(self, factor: $number) -> Self {
                Self(self.0 * factor)
            }
        }
    )+};
}

units! {
    /// An amount of data.
    Bytes(u64);
    /// A time by the chip's core clock. It has a fraction, since other units run at other speeds.
    CoreClocks(f64);
    /// A time by the memory clock.
    MemoryClocks(u64);
    /// A time by the wall clock.
    Seconds(f64);
}
