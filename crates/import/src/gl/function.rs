//! One OpenGL function: how it is dispatched, the code that carries it out, and its arguments.

use super::prelude::*;
use super::scalar::Scalar;
use crate::apitrace::Call;

/// Whether a function is compiled into display lists, and whether it is allowed between `glBegin` and `glEnd`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    /// It is compiled into a list, and is an error within a primitive.
    Listed,
    /// As `Listed`, but it reads pixels, so the list also stores the `glPixelStore` modes of that moment.
    Unpacking,
    /// It is compiled into a list, and may come within a primitive.
    Nested,
    /// It is never compiled, and is an error within a primitive.
    Direct,
    /// It may come within a primitive, and compiles itself: a list stores the vertex and not the call.
    Vertex,
    /// It needs no context.
    WindowSystem,
}

impl Role {
    #[inline]
    pub fn allowed_in_primitive(self) -> bool {
        matches!(self, Self::Nested | Self::Vertex | Self::WindowSystem)
    }
}

/// The number and type of a function's arguments, from the end of a name such as `glColor3ubv`.
#[derive(Clone, Copy)]
pub struct Suffix {
    size: u8,
    scalar: Scalar,
}

impl Suffix {
    const PLAIN: Self = Self { size: 1, scalar: Scalar::F32 };

    pub fn parse(ending: &str) -> Option<Self> {
        let ending = ending.strip_suffix('v').unwrap_or(ending);
        let (size, letters) = match ending.as_bytes() {
            [digit @ b'1'..=b'4', ..] => (digit - b'0', &ending[1..]),
            _ => (1, ending),
        };
        Some(Self { size, scalar: Scalar::of_suffix(letters)? })
    }
}

type Run = fn(&mut Gl, &Args) -> GlResult;

/// A row of a table. A `*` at the end of its name stands for any [`Suffix`].
#[derive(Clone, Copy)]
pub struct Function {
    pub name: &'static str,
    pub run: Run,
    pub role: Role,
    /// The state that must be sent again after it.
    pub dirty: Dirty,
    pub suffix: Suffix,
}

impl Function {
    const fn new(name: &'static str, role: Role, dirty: Dirty, run: Run) -> Self {
        Self { name, run, role, dirty, suffix: Suffix::PLAIN }
    }

    /// A listed function that sets drawing state.
    pub const fn state(name: &'static str, dirty: Dirty, run: Run) -> Self {
        Self::new(name, Role::Listed, dirty, run)
    }

    pub const fn listed(name: &'static str, run: Run) -> Self {
        Self::new(name, Role::Listed, Dirty::empty(), run)
    }

    pub const fn unpacking(name: &'static str, dirty: Dirty, run: Run) -> Self {
        Self::new(name, Role::Unpacking, dirty, run)
    }

    pub const fn nested(name: &'static str, run: Run) -> Self {
        Self::new(name, Role::Nested, Dirty::empty(), run)
    }

    pub const fn direct(name: &'static str, run: Run) -> Self {
        Self::new(name, Role::Direct, Dirty::empty(), run)
    }

    pub const fn vertex(name: &'static str, run: Run) -> Self {
        Self::new(name, Role::Vertex, Dirty::empty(), run)
    }

    pub const fn system(name: &'static str, run: Run) -> Self {
        Self::new(name, Role::WindowSystem, Dirty::empty(), run)
    }
}

/// A call's arguments, read by their index.
pub struct Args<'a> {
    call: &'a Call<'a>,
    suffix: Suffix,
}

impl<'a> std::ops::Deref for Args<'a> {
    type Target = Call<'a>;

    #[inline]
    fn deref(&self) -> &Call<'a> {
        self.call
    }
}

impl<'a> Args<'a> {
    #[inline]
    pub fn new(call: &'a Call, suffix: Suffix) -> Self {
        Self { call, suffix }
    }

    /// The digit in the function's name.
    #[inline]
    pub fn size(&self) -> u8 {
        self.suffix.size
    }

    /// The type in the function's name.
    pub fn scalar(&self) -> Scalar {
        self.suffix.scalar
    }

    #[inline]
    pub fn u32(&self, index: usize) -> u32 {
        self.arg(index).u32()
    }

    #[inline]
    pub fn i32(&self, index: usize) -> i32 {
        self.arg(index).i32()
    }

    #[inline]
    pub fn f32(&self, index: usize) -> f32 {
        self.arg(index).f32()
    }

    /// A pointer, or the name of something that the window system owns.
    pub fn handle(&self, index: usize) -> u64 {
        self.arg(index).u64()
    }

    pub fn bool(&self, index: usize) -> bool {
        self.arg(index).bool()
    }

    /// A size or count, which must not be negative.
    pub fn count(&self, index: usize) -> GlResult<u32> {
        u32::try_from(self.i32(index)).map_err(|_| GlError::Rejected)
    }

    /// `N` arguments in a row.
    pub fn floats<const N: usize>(&self, first: usize) -> [f32; N] {
        std::array::from_fn(|i| self.f32(first + i))
    }

    /// Four arguments in a row: x, y, width and height.
    pub fn rect(&self, first: usize) -> GlResult<stream::Rect> {
        Ok(stream::Rect::new(self.i32(first), self.i32(first + 1), self.count(first + 2)?, self.count(first + 3)?))
    }

    /// The value of a parameter, whether it comes as a number or as an array.
    pub fn param(&self, index: usize) -> f32 {
        self.arg(index).numbers().next().unwrap_or(0.0) as f32
    }

    /// The same, for one that is an integer or an enumeration.
    pub fn int_param(&self, index: usize) -> i32 {
        libm::round(self.arg(index).numbers().next().unwrap_or(0.0)) as i32
    }

    pub fn enum_param(&self, index: usize) -> u32 {
        self.int_param(index) as u32
    }

    /// The value of a parameter that has `N` numbers.
    pub fn params<const N: usize>(&self, index: usize) -> GlResult<[f32; N]> {
        let (mut numbers, mut values) = (self.arg(index).numbers(), [0.0; N]);
        for value in &mut values {
            *value = numbers.next().ok_or(GlError::Rejected)? as f32;
        }
        Ok(values)
    }

    pub fn color_param(&self, index: usize) -> GlResult<Color> {
        Ok(self.params(index)?.map(|channel: f32| self.suffix.scalar.normalize(channel.into())))
    }

    /// As many numbers as the function's name says, in one array or in a row, filled up from `(0, 0, 0, 1)`.
    #[inline]
    pub fn vector(&self, first: usize) -> [f32; 4] {
        self.vector_by(first, |number| number as f32)
    }

    /// The same for a colour or a normal.
    #[inline]
    pub fn normalized(&self, first: usize) -> [f32; 4] {
        self.vector_by(first, |number| self.suffix.scalar.normalize(number))
    }

    #[inline(always)]
    fn vector_by(&self, first: usize, convert: impl Fn(f64) -> f32) -> [f32; 4] {
        let mut vector = [0.0, 0.0, 0.0, 1.0];
        let (given, array) = (vector.iter_mut().take(self.suffix.size.into()), self.arg(first));
        if array.is_list() {
            given.zip(array.numbers()).for_each(|(value, number)| *value = convert(number));
        } else {
            given.zip(first..).for_each(|(value, index)| *value = convert(self.arg(index).f64()));
        }
        vector
    }
}

/// Which of `count` values from `first` up an enumeration is: a light, a clip plane, a texture unit.
pub fn nth(value: u32, first: u32, count: usize) -> GlResult<usize> {
    value.checked_sub(first).map(|index| index as usize).filter(|&index| index < count).ok_or(GlError::Enum(value))
}

/// `value`, if it is among the `allowed`.
pub fn one_of(value: u32, allowed: &[u32]) -> GlResult<u32> {
    if allowed.contains(&value) { Ok(value) } else { Err(GlError::Enum(value)) }
}

/// The indices of the faces that a value names: 0 is the front, 1 the back.
pub fn faces(value: u32) -> GlResult<std::ops::Range<usize>> {
    match value {
        GL_FRONT => Ok(0..1),
        GL_BACK => Ok(1..2),
        GL_FRONT_AND_BACK => Ok(0..2),
        other => Err(GlError::Enum(other)),
    }
}

/// An assignment that succeeds, so that a function that only sets state fits on one line of its table.
#[inline]
pub fn set<T>(place: &mut T, value: T) -> GlResult {
    *place = value;
    Ok(())
}
