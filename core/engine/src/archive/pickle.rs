//! The few pickle opcodes with which TorchScript describes a tree of modules. Nothing that it names is called.

use std::collections::{BTreeMap, HashMap};

use super::Element;
use crate::{Result, damaged};

const DEEPEST: usize = 16;
const MOST_ATTRIBUTES: usize = 100_000;
const LONGEST_NAME: usize = 256;

#[derive(Debug)]
pub enum Attribute {
    Module,
    Integer(i64),
    Float(f64),
    Text(String),
    Tensor(View),
}

/// Where a tensor's elements lie in a storage.
#[derive(Debug)]
pub struct View {
    pub element: Element,
    pub storage: String,
    pub offset: usize,
    pub shape: Vec<usize>,
    pub strides: Vec<usize>,
}

/// Containers are indices into one arena, so that sharing costs nothing and dropping does not recurse.
#[derive(Clone, Copy)]
enum Value<'a> {
    Ignored,
    Integer(i64),
    Float(f64),
    Text(&'a str),
    Global(&'a str),
    Tuple(usize),
    Module(usize),
    Tensor(usize),
}

#[derive(Default)]
struct Machine<'a> {
    input: &'a [u8],
    stack: Vec<Value<'a>>,
    marks: Vec<usize>,
    memo: HashMap<u32, Value<'a>>,
    arena: Vec<Vec<Value<'a>>>,
}

/// Every attribute of every module, by a path such as `encoder.layers.0.from_next`.
pub fn attributes(pickle: &[u8]) -> Result<BTreeMap<String, Attribute>> {
    let mut machine = Machine { input: pickle, ..Machine::default() };
    let root = machine.run();
    let position = pickle.len() - machine.input.len();
    let root = root.ok_or_else(|| damaged!("its pickle is cut short or has something unknown at byte {position}"))?;
    let (mut found, mut budget) = (BTreeMap::new(), MOST_ATTRIBUTES);
    let flattened = machine.flatten(root, String::new(), 0, &mut budget, &mut found);
    flattened.map(|()| found).ok_or_else(|| damaged!("its pickle is not a tree of modules and tensors"))
}

impl<'a> Machine<'a> {
    fn bytes<const N: usize>(&mut self) -> Option<[u8; N]> {
        self.input.split_off(..N)?.try_into().ok()
    }

    fn text(&mut self, length: usize) -> Option<&'a str> {
        str::from_utf8(self.input.split_off(..length)?).ok()
    }

    fn line(&mut self) -> Option<&'a str> {
        self.text(self.input.iter().position(|&byte| byte == b'\n')? + 1).map(str::trim_end)
    }

    fn memo_key(&mut self, is_long: bool) -> Option<u32> {
        if is_long { self.bytes().map(u32::from_le_bytes) } else { self.bytes().map(|[key]| key.into()) }
    }

    fn pop_from(&mut self, start: usize) -> Option<Vec<Value<'a>>> {
        (start <= self.stack.len()).then(|| self.stack.split_off(start))
    }

    fn keep(&mut self, items: Vec<Value<'a>>) -> usize {
        self.arena.push(items);
        self.arena.len() - 1
    }

    fn run(&mut self) -> Option<Value<'a>> {
        loop {
            let [opcode] = self.bytes()?;
            match opcode {
                b'.' => return self.stack.pop(),
                0x80 => drop(self.bytes::<1>()?), // PROTO
                b'(' => self.marks.push(self.stack.len()),
                b'q' | b'r' => {
                    let key = self.memo_key(opcode == b'r')?;
                    self.memo.insert(key, *self.stack.last()?);
                }
                // SETITEMS, BUILD: a module is kept as the dictionary of its attributes.
                b'u' | b'b' => {
                    let start = if opcode == b'u' { self.marks.pop()? } else { self.stack.len().checked_sub(1)? };
                    let items = match (opcode, self.pop_from(start)?) {
                        (b'u', items) => items,
                        (_, state) => {
                            let Value::Module(state) = state[0] else { return None };
                            std::mem::take(&mut self.arena[state])
                        }
                    };
                    let &Value::Module(module) = self.stack.last()? else { return None };
                    self.arena[module].extend(items);
                }
                _ => {
                    let value = self.value(opcode)?;
                    self.stack.push(value);
                }
            }
        }
    }

    fn value(&mut self, opcode: u8) -> Option<Value<'a>> {
        Some(match opcode {
            b'N' | 0x88 | 0x89 => Value::Ignored, // None, True, False
            b'K' => Value::Integer(u8::from_le_bytes(self.bytes()?).into()),
            b'M' => Value::Integer(u16::from_le_bytes(self.bytes()?).into()),
            b'J' => Value::Integer(i32::from_le_bytes(self.bytes()?).into()),
            b'G' => Value::Float(f64::from_be_bytes(self.bytes()?)),
            b'X' => {
                let length = u32::from_le_bytes(self.bytes()?);
                Value::Text(self.text(length as usize)?)
            }
            b'c' => Value::Global(self.line().and(self.line())?),
            b'h' | b'j' => {
                let key = self.memo_key(opcode == b'j')?;
                *self.memo.get(&key)?
            }
            b')' | b't' | 0x85..=0x87 => {
                let start = match opcode {
                    b')' => self.stack.len(),
                    b't' => self.marks.pop()?,
                    _ => self.stack.len().checked_sub(usize::from(opcode - 0x84))?,
                };
                let items = self.pop_from(start)?;
                Value::Tuple(self.keep(items))
            }
            b'}' => Value::Module(self.keep(Vec::new())),
            // NEWOBJ
            0x81 => {
                self.stack.pop().and(self.stack.pop())?;
                Value::Module(self.keep(Vec::new()))
            }
            b'Q' => self.stack.pop()?, // a storage stays the tuple that names it
            b'R' => match (self.stack.pop()?, self.stack.pop()?) {
                (Value::Tuple(arguments), Value::Global("_rebuild_tensor_v2")) => Value::Tensor(arguments),
                (_, Value::Global("OrderedDict")) => Value::Ignored,
                _ => return None,
            },
            _ => return None,
        })
    }

    fn flatten(
        &self,
        value: Value,
        path: String,
        depth: usize,
        budget: &mut usize,
        found: &mut BTreeMap<String, Attribute>,
    ) -> Option<()> {
        *budget = budget.checked_sub(1)?;
        let attribute = match value {
            Value::Ignored => return Some(()),
            Value::Integer(integer) => Attribute::Integer(integer),
            Value::Float(float) => Attribute::Float(float),
            Value::Text(text) if text.len() <= LONGEST_NAME => Attribute::Text(text.into()),
            Value::Tensor(arguments) => Attribute::Tensor(self.view(&self.arena[arguments])?),
            Value::Module(module) if depth < DEEPEST => {
                for item in self.arena[module].chunks(2) {
                    let &[Value::Text(name), value] = item else { return None };
                    let inner = if depth == 0 { name.into() } else { format!("{path}.{name}") };
                    (inner.len() <= LONGEST_NAME).then(|| self.flatten(value, inner, depth + 1, budget, found))??;
                }
                Attribute::Module
            }
            _ => return None,
        };
        found.insert(path, attribute);
        Some(())
    }

    fn view(&self, arguments: &[Value]) -> Option<View> {
        let &[Value::Tuple(storage), offset, Value::Tuple(shape), Value::Tuple(strides), ..] = arguments else {
            return None;
        };
        let &[Value::Text("storage"), Value::Global(class), Value::Text(storage), ..] = &self.arena[storage][..] else {
            return None;
        };
        let element = match class {
            "CharStorage" => Element::Int8,
            "LongStorage" => Element::Int64,
            "HalfStorage" => Element::Float16,
            "FloatStorage" => Element::Float32,
            _ => return None,
        };
        let size = |value: &Value| if let &Value::Integer(size) = value { usize::try_from(size).ok() } else { None };
        let [shape, strides] = [shape, strides].map(|tuple| &self.arena[tuple]);
        if shape.len() != strides.len() || shape.len() > 4 || storage.len() > LONGEST_NAME {
            return None;
        }
        let [shape, strides] = [shape, strides].map(|tuple| tuple.iter().map(size).collect::<Option<_>>());
        Some(View { element, storage: storage.into(), offset: size(&offset)?, shape: shape?, strides: strides? })
    }
}
