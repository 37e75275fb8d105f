//! Bytes that real engines sent, from `vectors.tsv`.

use tfcorner_proto::value::{Type, Value, json, msgpack};

pub struct Vector {
    engine: &'static str,
    pub ty: Type,
    hcl: &'static str,
    pub bytes: Vec<u8>,
}

pub fn vectors() -> Vec<Vector> {
    let rows = include_str!("vectors.tsv").lines().skip(1);
    rows.map(|row| {
        let columns: Vec<_> = row.split('\t').collect();
        Vector {
            engine: columns[0],
            ty: crate::ty(columns[1]),
            hcl: columns[2],
            bytes: hex::decode(columns[3]).unwrap(),
        }
    })
    .collect()
}

fn decoded(engine: &str, ty: &str, hcl: &str) -> Value {
    let ty = crate::ty(ty);
    let vector = vectors().into_iter().find(|v| v.engine.ends_with(engine) && v.ty == ty && v.hcl == hcl);
    msgpack::decode(&vector.expect(hcl).bytes, &ty).unwrap()
}

#[test]
fn every_vector_is_encoded_again_byte_for_byte() {
    assert_eq!(vectors().len(), 87);
    for Vector { ty, hcl, bytes, .. } in vectors() {
        let value = msgpack::decode(&bytes, &ty).expect(hcl);
        assert_eq!(hex::encode(msgpack::encode(&value, &ty).unwrap()), hex::encode(bytes), "{hcl}");
    }
}

#[test]
fn vectors_mean_what_their_configuration_said() {
    for (ty, hcl, shown) in [
        (r#""string""#, r#""hi\u0301""#, "\"h\u{ed}\""),
        (r#""number""#, "-33", "-33"),
        (r#""number""#, "1e30", "1000000000000000000000000000000"),
        (r#""number""#, "0.1", "0.1"),
        (r#""number""#, "pow(2, 0.5)", "1.4142135623730951"),
        (r#""number""#, "-1/0", "-Infinity"),
        (r#"["set","number"]"#, "[10, 2, -1, 1.5]", "toset([-1, 1.5, 2, 10])"),
        (r#"["set","string"]"#, r#"[local.s, "a", local.s]"#, r#"toset(["a", unknown(), unknown()])"#),
        (r#""dynamic""#, "{a = null, b = {c = [true]}}", "{ a = null, b = { c = [true] } }"),
        (r#""dynamic""#, r#""ami-${local.s}""#, r#"unknown({ not_null = true, prefix = "ami-" })"#),
        (r#""number""#, "local.b ? -0.5 : 0.1", "unknown({ not_null = true, min = -0.5, max = 0.1 })"),
        (
            r#"["list","string"]"#,
            r#"local.b ? tolist(["a"]) : tolist(["a", "b", "c"])"#,
            "unknown({ not_null = true, min_length = 1, max_length = 3 })",
        ),
    ] {
        assert_eq!(decoded("1.15.5", ty, hcl).to_string(), shown);
    }
}

#[test]
fn a_typed_null_keeps_its_type_in_a_dynamic_position() {
    assert_eq!(decoded("1.15.5", r#""dynamic""#, "tostring(null)"), Value::Null(Type::String));
    assert_eq!(decoded("1.15.5", r#""dynamic""#, "null"), Value::Null(Type::Dynamic));
}

#[test]
fn a_whole_float_equals_the_same_number_sent_as_digits() {
    let sent_by = |engine| decoded(engine, r#""number""#, "18446744073709551616");
    assert_eq!(sent_by("1.8.5"), sent_by("1.15.5"));
}

#[test]
fn written_numbers_take_the_form_that_the_engine_gives_them() {
    let mut compared = 0;
    for vector in vectors().into_iter().filter(|v| v.engine.ends_with("1.15.5") && v.ty == Type::Number) {
        if let Ok(number) = vector.hcl.parse() {
            assert_eq!(msgpack::encode(&Value::Number(number), &vector.ty).unwrap(), vector.bytes, "{}", vector.hcl);
            compared += 1;
        }
    }
    assert_eq!(compared, 14);
}

#[test]
fn state_is_read_with_long_numbers_wrappers_and_missing_attributes() {
    let ty = crate::ty(r#"["object",{"added":"string","d":"dynamic","n":"number"}]"#);
    let state = "\u{feff}{\"d\":{\"value\":[\"b\",\"a\"],\"type\":[\"set\",\"string\"]},\r\n\"n\":9007199254740993.000000000000000001}";
    assert_eq!(
        json::decode(state.as_bytes(), &ty).unwrap().to_string(),
        r#"{ added = null, d = toset(["a", "b"]), n = 9007199254740993.000000000000000001 }"#
    );
}
