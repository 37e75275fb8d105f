//! Reading a value from bytes that may be malformed. Memory is taken only for what has been read,
//! never for a length that the bytes declare.

use std::collections::BTreeMap;

use rmp::Marker;
use rmpv::ValueRef;

use super::number::WireNumber;
use super::refinement;
use crate::value::error::descend;
use crate::value::{Error, Number, Step, Type, Value, text};

/// Reads a value of type `ty`, with a type wrapper wherever `ty` is dynamic.
pub fn decode(bytes: &[u8], ty: &Type) -> Result<Value, Error> {
    read_all(bytes, Some(ty))
}

/// Reads a value with no schema: arrays as tuples and maps as objects. Type wrappers are still
/// understood, but outside them a number that was sent as digits cannot be told from a string.
pub fn decode_untyped(bytes: &[u8]) -> Result<Value, Error> {
    read_all(bytes, None)
}

fn read_all(bytes: &[u8], ty: Option<&Type>) -> Result<Value, Error> {
    let mut reader = Reader(bytes);
    let value = reader.value(ty, 0)?;
    match reader.0.len() {
        0 => Ok(value),
        extra => Err(Error::new(format!("{extra} bytes follow the value"))),
    }
}

/// A whole scalar, or the header of a container.
enum Token<'a> {
    Array(usize),
    Map(usize),
    Scalar(ValueRef<'a>),
}

impl Token<'_> {
    fn unexpected(&self, expected: &str) -> Error {
        let found = match self {
            Self::Array(_) => "an array",
            Self::Map(_) => "a map",
            Self::Scalar(ValueRef::Nil) => "null",
            Self::Scalar(ValueRef::Boolean(_)) => "a bool",
            Self::Scalar(ValueRef::String(_)) => "a string",
            Self::Scalar(ValueRef::Binary(_)) => "binary data",
            Self::Scalar(ValueRef::Ext(..)) => "an unknown",
            Self::Scalar(_) => "a number",
        };
        Error::mismatch(expected, found)
    }
}

#[derive(Clone)]
struct Reader<'a>(&'a [u8]);

impl<'a> Reader<'a> {
    fn token(&mut self) -> Result<Token<'a>, Error> {
        let token = match self.0.first().copied().map(Marker::from_u8) {
            Some(Marker::FixArray(_) | Marker::Array16 | Marker::Array32) => {
                rmp::decode::read_array_len(&mut self.0).ok().map(|length| Token::Array(length as usize))
            }
            Some(Marker::FixMap(_) | Marker::Map16 | Marker::Map32) => {
                rmp::decode::read_map_len(&mut self.0).ok().map(|length| Token::Map(length as usize))
            }
            Some(Marker::Reserved) => return Err(Error::new("byte c1 is not MessagePack")),
            _ => rmpv::decode::read_value_ref(&mut self.0).ok().map(Token::Scalar),
        };
        token.ok_or_else(Error::truncated)
    }

    fn value(&mut self, ty: Option<&Type>, depth: usize) -> Result<Value, Error> {
        match self.token()? {
            Token::Array(2) if ty.map_or_else(|| self.at_binary(), |ty| *ty == Type::Dynamic) => self.wrapped(depth),
            Token::Array(length) if ty.is_none_or(Type::is_sequence) => self.sequence(length, ty, descend(depth)?),
            Token::Map(length) if ty.is_none_or(Type::is_mapping) => self.mapping(length, ty, descend(depth)?),
            token => leaf(token, ty),
        }
    }

    /// No value is binary, so binary data can only be the type in a wrapper.
    fn at_binary(&self) -> bool {
        matches!(self.clone().token(), Ok(Token::Scalar(ValueRef::Binary(_))))
    }

    fn wrapped(&mut self, depth: usize) -> Result<Value, Error> {
        match self.wrapper_type()? {
            Type::Dynamic => leaf(self.token()?, Some(&Type::Dynamic)),
            ty => self.value(Some(&ty), depth),
        }
    }

    fn wrapper_type(&mut self) -> Result<Type, Error> {
        match self.token()? {
            Token::Scalar(ValueRef::Binary(json)) => Type::from_json(json),
            Token::Scalar(ValueRef::String(json)) => Type::from_json(json.as_bytes()),
            token => Err(token.unexpected("the type of a dynamic value")),
        }
    }

    fn sequence(&mut self, length: usize, ty: Option<&Type>, depth: usize) -> Result<Value, Error> {
        let shape = ty.unwrap_or(&Type::Dynamic);
        shape.check_length(length)?;
        let mut elements = Vec::new();
        for index in 0..length {
            let element = self.value(ty.map(|ty| ty.at_index(index)), depth);
            elements.push(element.map_err(|e| e.within(Step::Index(index)))?);
        }
        Ok(shape.sequence(elements))
    }

    fn mapping(&mut self, length: usize, ty: Option<&Type>, depth: usize) -> Result<Value, Error> {
        let shape = ty.unwrap_or(&Type::Dynamic);
        let mut entries = BTreeMap::new();
        for _ in 0..length {
            let key = self.new_key(&entries, shape)?;
            let entry = self.value(ty.map(|ty| ty.at_key(&key)).transpose()?, depth);
            let entry = entry.map_err(|e| e.within(shape.step(&key)))?;
            entries.insert(key, entry);
        }
        shape.mapping(entries)
    }

    fn new_key(&mut self, entries: &BTreeMap<String, Value>, shape: &Type) -> Result<String, Error> {
        let key = text::nfc(string(self.token()?)?.to_owned());
        if entries.contains_key(&key) {
            return Err(Error::new("this key is given twice").within(shape.step(&key)));
        }
        Ok(key)
    }
}

fn leaf(token: Token<'_>, ty: Option<&Type>) -> Result<Value, Error> {
    let own = || ty.cloned().unwrap_or(Type::Dynamic);
    match (&token, ty) {
        (Token::Scalar(ValueRef::Nil), _) => Ok(Value::Null(own())),
        (Token::Scalar(ValueRef::Ext(_, [] | [_])), _) => Ok(Value::unknown(own())),
        (Token::Scalar(ValueRef::Ext(refinement::EXTENSION, payload)), _) => refinement::decode(payload, own()),
        (Token::Scalar(ValueRef::Ext(code, _)), _) => {
            Err(Error::new(format!("MessagePack extension {code} is not supported")))
        }
        (_, Some(Type::Bool)) | (Token::Scalar(ValueRef::Boolean(_)), None) => boolean(token).map(Value::Bool),
        (_, Some(Type::String)) | (Token::Scalar(ValueRef::String(_)), None) => string(token).map(Value::string),
        (_, Some(Type::Number) | None) => number(token).map(Value::Number),
        (_, Some(Type::Dynamic)) => Err(token.unexpected("a dynamic value, written as its type and its value")),
        (_, Some(ty)) => Err(token.unexpected(ty.kind())),
    }
}

fn boolean(token: Token<'_>) -> Result<bool, Error> {
    match token {
        Token::Scalar(ValueRef::Boolean(flag)) => Ok(flag),
        token => Err(token.unexpected("a bool")),
    }
}

fn string(token: Token<'_>) -> Result<&str, Error> {
    match token {
        Token::Scalar(ValueRef::String(text)) => text.into_str().ok_or_else(|| Error::new("the string is not UTF-8")),
        token => Err(token.unexpected("a string")),
    }
}

fn number(token: Token<'_>) -> Result<Number, Error> {
    let number = match token {
        Token::Scalar(ValueRef::Integer(integer)) => match integer.as_i64() {
            Some(integer) => WireNumber::Signed(integer),
            None => WireNumber::Digits(integer.to_string()),
        },
        Token::Scalar(ValueRef::F32(single)) => WireNumber::Float(single.into()),
        Token::Scalar(ValueRef::F64(double)) => WireNumber::Float(double),
        Token::Scalar(ValueRef::String(_)) => WireNumber::Digits(string(token)?.to_owned()),
        token => return Err(token.unexpected("a number")),
    };
    number.try_into()
}
