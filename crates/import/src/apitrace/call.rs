//! A call and its values, as importers see them.

/// Arguments past these are parsed and dropped: no function that is replayed has more.
pub(super) const ARGUMENTS: usize = 15;

/// One value. A list is followed at once by its items, so a whole call needs one array and no allocation.
#[derive(Clone, Copy, Debug)]
pub(super) enum Node {
    Null,
    /// Also a boolean, an enumeration, a bitmask or a pointer.
    Integer(i64),
    Float(f64),
    /// A blob or a string, among the call's bytes.
    Bytes {
        start: u32,
        length: u32,
    },
    /// An array, with the number of nodes that its items take.
    Array {
        nodes: u32,
    },
    /// The same, with an index into the structures' member names.
    Structure {
        nodes: u32,
        signature: u32,
    },
}

/// One call, parsed from its enter and leave events.
#[derive(Clone, Debug, Default)]
pub(super) struct Parsed {
    pub number: u64,
    pub thread: u64,
    pub function: u32,
    pub fake: bool,
    /// One more than the index of each argument's node, then of the result's; zero where there is none.
    pub slots: [u32; ARGUMENTS + 1],
    pub nodes: Vec<Node>,
}

/// A completed call.
#[derive(Clone, Copy)]
pub struct Call<'a> {
    /// Its number, as `apitrace dump` counts.
    pub number: u64,
    /// The function's name: `glClear`, `IDirect3DDevice8::Clear`.
    pub name: &'a str,
    pub(super) parsed: &'a Parsed,
    pub(super) bytes: &'a [u8],
    pub(super) structures: &'a [Vec<String>],
}

impl<'a> Call<'a> {
    /// The recorded thread.
    #[inline]
    pub fn thread(&self) -> u64 {
        self.parsed.thread
    }

    /// The recorder invented the call. Files before version 6 do not say.
    pub fn is_fake(&self) -> bool {
        self.parsed.fake
    }

    /// An argument; null if it is missing. A method's `this` is argument 0.
    #[inline]
    pub fn arg(&self, index: usize) -> Value<'_> {
        self.slot(self.parsed.slots[..ARGUMENTS].get(index).copied().unwrap_or(0))
    }

    /// The return value; null if there is none.
    pub fn result(&self) -> Value<'_> {
        self.slot(self.parsed.slots[ARGUMENTS])
    }

    #[inline]
    fn slot(&self, slot: u32) -> Value<'_> {
        Value { call: self, nodes: self.parsed.nodes.get((slot as usize).wrapping_sub(1)..).unwrap_or_default() }
    }

    /// A copy that outlives the reader's buffers. It loses the names of structures' members.
    pub fn save(&self) -> SavedCall {
        let has_blob = self.parsed.nodes.iter().any(|node| matches!(node, Node::Bytes { .. }));
        SavedCall { parsed: self.parsed.clone(), bytes: if has_blob { self.bytes.into() } else { Box::default() } }
    }
}

/// A call kept for later, as in a display list.
pub struct SavedCall {
    parsed: Parsed,
    bytes: Box<[u8]>,
}

impl SavedCall {
    pub fn call<'a>(&'a self, name: &'a str) -> Call<'a> {
        Call { number: self.parsed.number, name, parsed: &self.parsed, bytes: &self.bytes, structures: &[] }
    }

    /// The memory that it takes.
    pub fn bytes(&self) -> usize {
        size_of::<Self>() + size_of_val(&self.parsed.nodes[..]) + self.bytes.len()
    }
}

/// An argument, or part of one. Reading is lenient: what is absent or of another kind is null, zero or empty.
#[derive(Clone, Copy)]
pub struct Value<'a> {
    call: &'a Call<'a>,
    /// Its node, and those that follow.
    nodes: &'a [Node],
}

impl<'a> Value<'a> {
    #[inline]
    fn node(self) -> Node {
        self.nodes.first().copied().unwrap_or(Node::Null)
    }

    /// Whether it is a null pointer or missing. An empty array is neither.
    pub fn is_null(self) -> bool {
        matches!(self.node(), Node::Null)
    }

    /// Whether it is an array or a structure.
    #[inline]
    pub fn is_list(self) -> bool {
        matches!(self.node(), Node::Array { .. } | Node::Structure { .. })
    }

    /// A float is rounded to the nearest.
    #[inline]
    pub fn i64(self) -> i64 {
        match self.node() {
            Node::Integer(value) => value,
            Node::Float(value) => libm::round(value) as i64,
            _ => 0,
        }
    }

    /// A pointer, handle or size.
    #[inline]
    pub fn u64(self) -> u64 {
        self.i64() as u64
    }

    /// The low 32 bits, whichever sign they were stored with.
    #[inline]
    pub fn u32(self) -> u32 {
        self.i64() as u32
    }

    #[inline]
    pub fn i32(self) -> i32 {
        self.i64() as i32
    }

    #[inline]
    pub fn bool(self) -> bool {
        self.i64() != 0
    }

    #[inline]
    pub fn f64(self) -> f64 {
        match self.node() {
            Node::Integer(value) => value as f64,
            Node::Float(value) => value,
            _ => 0.0,
        }
    }

    #[inline]
    pub fn f32(self) -> f32 {
        self.f64() as f32
    }

    /// The contents of a blob or string.
    pub fn bytes(self) -> Option<&'a [u8]> {
        let Node::Bytes { start, length } = self.node() else { return None };
        self.call.bytes.get(start as usize..)?.get(..length as usize)
    }

    /// The nodes of its items.
    #[inline]
    fn inner(self) -> &'a [Node] {
        match self.node() {
            Node::Array { nodes } | Node::Structure { nodes, .. } => &self.nodes[1..][..nodes as usize],
            _ => &[],
        }
    }

    /// The items of an array, or the members of a structure.
    #[inline]
    pub fn items(self) -> impl Iterator<Item = Value<'a>> + Clone {
        let mut rest = self.inner();
        std::iter::from_fn(move || {
            let item = Value { nodes: rest, ..self };
            rest = rest.get(1 + item.inner().len()..)?;
            Some(item)
        })
    }

    /// One of its [`items`](Self::items). A pointer to one thing is an array of one.
    pub fn item(self, index: usize) -> Value<'a> {
        self.items().nth(index).unwrap_or(Value { nodes: &[], ..self })
    }

    /// The member of this name of a structure, or of the structure that it points to. The members of a union
    /// without a name count as the structure's own.
    pub fn member(self, name: &str) -> Value<'a> {
        let names = match self.node() {
            Node::Array { .. } => return self.item(0).member(name),
            Node::Structure { signature, .. } => self.call.structures.get(signature as usize),
            _ => None,
        };
        let names = names.map_or(&[][..], Vec::as_slice);
        if let Some(index) = names.iter().position(|member| member == name) {
            return self.item(index);
        }
        let unions = self.items().zip(names).filter(|(_, member)| member.is_empty());
        unions
            .map(|(union, _)| union.member(name))
            .find(|member| !member.is_null())
            .unwrap_or(Value { nodes: &[], ..self })
    }

    /// Every number in it, in order, however it is nested: the 16 of a matrix, or just itself.
    #[inline]
    pub fn numbers(self) -> impl Iterator<Item = f64> + Clone {
        self.nodes.iter().take(1 + self.inner().len()).filter_map(|node| match *node {
            Node::Integer(value) => Some(value as f64),
            Node::Float(value) => Some(value),
            _ => None,
        })
    }
}

/// An importer's handler for each function, cached so that each name is looked up only once.
pub struct Handlers<T>(Vec<Option<T>>);

impl<T> Default for Handlers<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T: Copy> Handlers<T> {
    #[inline]
    pub fn get(&mut self, call: &Call, resolve: impl FnOnce(&str) -> T) -> T {
        let index = call.parsed.function as usize;
        if index >= self.0.len() {
            self.0.resize(index + 1, None);
        }
        *self.0[index].get_or_insert_with(|| resolve(call.name))
    }
}
