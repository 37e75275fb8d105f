//! Fuzzing: the engines' own bytes, damaged at random. A decoder may refuse them, but what it
//! accepts must survive being written and read again.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::TestRunner;
use tfcorner_proto::value::{Error, Type, Value, json, msgpack};

use crate::generate::seeded;
use crate::vectors::vectors;

struct Codec {
    encode: fn(&Value, &Type) -> Result<Vec<u8>, Error>,
    decode: fn(&[u8], &Type) -> Result<Value, Error>,
}

const MSGPACK: Codec = Codec { encode: msgpack::encode, decode: msgpack::decode };
const JSON: Codec = Codec { encode: json::encode, decode: json::decode };
const UNTYPED: Codec = Codec {
    encode: |value, _| msgpack::encode(value, &Type::Dynamic),
    decode: |bytes, _| msgpack::decode_untyped(bytes),
};

fn fuzz(codec: &Codec, cases: u32) {
    let samples: Vec<_> = (vectors().into_iter())
        .filter_map(|vector| {
            let value = msgpack::decode(&vector.bytes, &vector.ty).ok()?;
            Some(((codec.encode)(&value, &vector.ty).ok()?, vector.ty))
        })
        .collect();
    let inputs = (select(samples.clone()), select(samples), vec(any::<(u8, Index, Index, u8)>(), 1..4));
    let outcome =
        TestRunner::new(ProptestConfig { cases, ..seeded() }).run(&inputs, |((mut bytes, ty), (donor, _), edits)| {
            for (kind, at, from, byte) in edits {
                let at = at.index(bytes.len() + 1);
                let graft = &donor[from.index(donor.len())..];
                let (removed, inserted) = match kind % 5 {
                    0 => (1, &[byte][..]),
                    1 => (1, &graft[..1]),
                    2 => (0, &graft[..graft.len().min(byte.into())]),
                    3 => (usize::from(byte % 8), &[][..]),
                    _ => (bytes.len(), graft),
                };
                bytes.splice(at..bytes.len().min(at + removed), inserted.iter().copied());
            }
            if let Ok(value) = (codec.decode)(&bytes, &ty) {
                prop_assert!(!value.to_string().contains('\n'));
                prop_assert_eq!((codec.decode)(&(codec.encode)(&value, &ty)?, &ty)?, value, "{}", hex::encode(bytes));
            }
            Ok(())
        });
    outcome.unwrap();
}

#[test]
fn damaged_input_is_refused_or_read_consistently() {
    [MSGPACK, JSON, UNTYPED].iter().for_each(|codec| fuzz(codec, 2_000));
}

#[test]
#[ignore = "takes minutes"]
fn damaged_input_is_refused_or_read_consistently_at_length() {
    [MSGPACK, JSON, UNTYPED].iter().for_each(|codec| fuzz(codec, 3_000_000));
}
