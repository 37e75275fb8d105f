//! Provider functions: one for each type, and those that show how arguments arrive.

use std::sync::Arc;

use tfcorner_proto::value::{Path, Step, Type, Value};

use crate::{Catalog, Diagnostic, Function, Parameter};

pub fn add(catalog: &mut Catalog) {
    let mut add = |name: &str, description: &str, parameters, variadic, returns, body: fn(&[Value]) -> _| {
        let function =
            Function { description: description.into(), parameters, variadic, returns, body: Arc::new(body) };
        catalog.functions.insert(name.into(), function);
    };
    let types = [
        ("bool", Type::Bool),
        ("number", Type::Number),
        ("string", Type::String),
        ("list", Type::list(Type::String)),
        ("set", Type::set(Type::String)),
        ("map", Type::map(Type::String)),
        ("tuple", Type::tuple([Type::String, Type::Number])),
        ("object", Type::object([("name", Type::String), ("value", Type::Dynamic)])),
        ("dynamic", Type::Dynamic),
    ];
    for (name, ty) in types {
        let parameters = vec![Parameter::new("value", ty.clone())];
        add(&format!("echo_{name}"), "Returns its argument.", parameters, None, ty, |arguments| {
            Ok(arguments[0].clone())
        });
    }

    let anything = Parameter { allow_null: true, allow_unknown: true, ..Parameter::new("values", Type::Dynamic) };
    let about = "Returns each argument as it arrived, written `TYPE: VALUE`.";
    add("describe", about, Vec::new(), Some(anything), Type::list(Type::String), describe);

    let (dividend, divisors) = (Parameter::new("dividend", Type::Number), Parameter::new("divisors", Type::Number));
    let about = "Divides whole numbers, rounding towards zero. An error blames the argument at fault.";
    add("divide", about, vec![dividend], Some(divisors), Type::Number, divide);
}

fn describe(arguments: &[Value]) -> Result<Value, Diagnostic> {
    Ok(Value::List(Type::String, arguments.iter().map(|value| format!("{}: {value}", value.ty()).into()).collect()))
}

fn divide(arguments: &[Value]) -> Result<Value, Diagnostic> {
    let blame = |index, text: &str| Diagnostic::error(text, "").at(Path(vec![Step::Index(index)]));
    let whole = |index: usize| {
        let whole = arguments[index].as_number().and_then(|number| number.to_i64());
        whole.ok_or_else(|| blame(index, "this is not a whole number of 64 bits"))
    };
    let quotient = (1..arguments.len()).try_fold(whole(0)?, |quotient, index| match whole(index)? {
        0 => Err(blame(index, "cannot divide by zero")),
        divisor => quotient.checked_div(divisor).ok_or_else(|| Diagnostic::error("the quotient is too large", "")),
    });
    quotient.map(Value::from)
}
