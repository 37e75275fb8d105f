//! Invents the values that a remote system would compute. They honour the plan's refinements, and the
//! same inputs give the same values on every run.

use std::fmt::{self, Write};

use tfcorner_proto::value::{Number, Refinement, Step, Type, Value};

use crate::members;
use crate::schema::{Cursor, Node};

/// The most elements that are invented, whatever length a refinement asks for.
const MAX_ELEMENTS: u64 = 100_000;

/// A running FNV-1a hash. The standard library's hasher may change between releases.
#[derive(Clone, Copy)]
pub struct Seed(u64);

impl Write for Seed {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        for byte in text.bytes() {
            self.0 = (self.0 ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3);
        }
        Ok(())
    }
}

impl Seed {
    pub fn of(part: impl fmt::Display) -> Self {
        Self(0xcbf2_9ce4_8422_2325).and(part)
    }

    #[must_use]
    pub fn and(mut self, part: impl fmt::Display) -> Self {
        write!(self, "{part}\0").expect("hashing cannot fail");
        self
    }

    fn step(self, step: &Step) -> Self {
        match step {
            Step::Attribute(name) | Step::Key(name) => self.and(name),
            Step::Index(index) => self.and(index),
        }
    }
}

impl fmt::Display for Seed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:012x}", (self.0 ^ (self.0 >> 48)) & 0xffff_ffff_ffff)
    }
}

/// `value` with something invented for each unknown.
pub fn fill(node: &Node, value: &Value, seed: Seed) -> Value {
    Filler { cursor: Cursor::of(node), seed }.fill(value)
}

#[derive(Clone, Copy)]
struct Filler<'a> {
    cursor: Cursor<'a>,
    seed: Seed,
}

impl Filler<'_> {
    fn child(self, step: &Step) -> Self {
        Self { cursor: self.cursor.child(step), seed: self.seed.step(step) }
    }

    fn fill(self, value: &Value) -> Value {
        match value {
            Value::Unknown(ty, refinement) => self.invent(ty, refinement),
            _ => members::map(value, |step, member| self.child(&step).fill(member)),
        }
    }

    fn invent(self, ty: &Type, refinement: &Refinement) -> Value {
        if let Some(given) = self.cursor.node.and_then(|node| node.result.as_ref().or(node.default.as_ref())) {
            return given.as_ref().clone();
        }
        let member = |step: Step, ty: &Type| self.child(&step).invent(ty, &Refinement::default());
        // One element rather than none, so that `list[0]` works in any configuration.
        let length = refinement
            .min_length
            .unwrap_or(0)
            .max(1)
            .min(refinement.max_length.unwrap_or(MAX_ELEMENTS).min(MAX_ELEMENTS));
        let indices = 0..length as usize;
        match ty {
            Type::Bool => false.into(),
            Type::Number => number(refinement).into(),
            Type::String | Type::Dynamic => match (&refinement.prefix, self.cursor.custom) {
                (None, Some(custom)) => custom.example.into(),
                (prefix, _) => format!("{}{}", prefix.as_deref().unwrap_or(""), self.seed).into(),
            },
            Type::List(of) => Value::List(Type::clone(of), indices.map(|at| member(Step::Index(at), of)).collect()),
            Type::Set(of) => Value::set(
                Type::clone(of),
                indices.map(|at| match **of {
                    Type::Number => Value::from(at as i64 + 1),
                    Type::Bool => Value::from(at > 0),
                    _ => member(Step::Index(at), of),
                }),
            ),
            Type::Map(of) => Value::Map(
                Type::clone(of),
                indices.map(|at| (format!("key{at}"), member(Step::Index(at), of))).collect(),
            ),
            Type::Tuple(types) => {
                Value::Tuple(types.iter().enumerate().map(|(at, ty)| member(Step::Index(at), ty)).collect())
            }
            Type::Object(types) => Value::Object(
                types.iter().map(|(name, ty)| (name.clone(), member(Step::Attribute(name.clone()), ty))).collect(),
            ),
        }
    }
}

/// 1 if the bounds allow it, or else a number at or just inside one of them.
fn number(refinement: &Refinement) -> Number {
    let fits = |number: &Number| {
        refinement.min.as_ref().is_none_or(|min| *number > min.value || (min.inclusive && *number == min.value))
            && refinement.max.as_ref().is_none_or(|max| *number < max.value || (max.inclusive && *number == max.value))
    };
    let bounds: Vec<&Number> = refinement.min.iter().chain(&refinement.max).map(|bound| &bound.value).collect();
    let approximate: Vec<f64> = bounds.iter().filter_map(|bound| bound.to_string().parse().ok()).collect();
    let middle = approximate.iter().sum::<f64>() / 2.0;
    let near = approximate.iter().flat_map(|bound| [bound.floor() + 1.0, bound.ceil() - 1.0, bound * 2.0, bound / 2.0]);
    let inside =
        near.chain([middle]).filter(|number| number.is_finite()).filter_map(|number| number.to_string().parse().ok());
    let one = Number::from(1);
    [one.clone()].into_iter().chain(bounds.into_iter().cloned()).chain(inside).find(fits).unwrap_or(one)
}
