//! Makes a configuration or a remote object valid for its schema.
//!
//! The generator and the shrinker change trees freely and then call this, so it is the one place that knows what engines
//! refuse on purpose. An error about what has passed through here is therefore worth a look.

use std::collections::BTreeMap;

use tfcorner_proto::value::{Type, Value};
use tfcorner_provider::declared::Nesting;

use super::expr::{Expr, Form, Wrap};
use super::schema::{Flag, Member, Members, Presence, Shape};

/// Whose value a tree is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Side {
    Configuration,
    /// An object as the provider reads it: known, unmarked, and with its computed attributes.
    Remote,
}

/// Where in a tree a value is.
#[derive(Clone, Copy)]
struct Place {
    side: Side,
    /// Part of an expression, such as the `for_each` of an outer block.
    in_expression: bool,
    /// In a collection whose elements must all have one type.
    in_collection: bool,
    in_write_only: bool,
    /// Under an unknown or a conversion, which would spread an ephemeral mark to all that it wraps.
    in_operation: bool,
}

/// Makes `object` a valid body for `members`.
pub fn fit(members: &Members, object: &mut Expr, side: Side) {
    let place = Place { side, in_expression: false, in_collection: false, in_write_only: false, in_operation: false };
    place.attributes(members, object);
    (object.wraps, object.dynamic) = (Vec::new(), false);
}

impl Place {
    fn attributes(self, members: &Members, object: &mut Expr) {
        let mut given = match std::mem::replace(&mut object.form, Form::Null) {
            Form::Mapping(entries) => entries,
            _ => BTreeMap::new(),
        };
        let fitted =
            members.iter().filter_map(|(name, member)| Some((name.clone(), self.member(member, given.remove(name))?)));
        object.form = Form::Mapping(fitted.collect());
    }

    fn member(mut self, member: &Member, given: Option<Expr>) -> Option<Expr> {
        let (is_barred, is_needed) = match self.side {
            Side::Configuration => (member.presence == Presence::Computed, member.is_required()),
            Side::Remote => (member.has(Flag::WriteOnly), member.is_required() || member.has(Flag::Default)),
        };
        let mut expr = match given {
            _ if is_barred => return None,
            Some(expr) if expr.form != Form::Null || !(is_needed || member.is_block()) => expr,
            _ if is_needed => Expr::string("needed"),
            _ => return None,
        };
        self.in_write_only |= member.has(Flag::WriteOnly);
        match &member.shape {
            Shape::Typed(ty) => self.typed(ty, &mut expr),
            Shape::Nested(nesting, members) => self.nested(*nesting, members, &mut expr),
            Shape::Block(nesting, members) => self.blocks(member, *nesting, members, &mut expr),
        }
        Some(expr)
    }

    /// Keeps the wraps that may stand here, and gives the place of what is inside them.
    fn wrapped(self, expr: &mut Expr, may_convert: bool) -> Self {
        let is_collection = matches!(expr.form, Form::Sequence(_) | Form::Mapping(_));
        let is_sequence = matches!(expr.form, Form::Sequence(_));
        expr.wraps.retain(|wrap| match wrap {
            Wrap::Collection => may_convert && is_collection,
            Wrap::Set => may_convert && is_sequence,
            _ if self.side == Side::Remote => false,
            Wrap::Ephemeral => self.in_write_only && !self.in_operation,
            Wrap::Unknown | Wrap::Untyped | Wrap::Refined | Wrap::Sensitive => true,
        });
        let operates = expr.wraps.iter().any(|wrap| wrap.is_unknown() || wrap.is_conversion());
        Self { in_operation: self.in_operation || operates, ..self }
    }

    fn typed(self, ty: &Type, expr: &mut Expr) {
        // What the provider computes for `any` is a string, and its neighbours must have the same type.
        let ty = if *ty == Type::Dynamic && self.in_collection { &Type::String } else { ty };
        let is_null = expr.form == Form::Null;
        match ty {
            _ if is_null => {}
            Type::Dynamic => {}
            Type::Bool | Type::Number | Type::String => make_primitive(expr, ty),
            Type::List(_) | Type::Set(_) => make_collection(expr, Nesting::List),
            Type::Map(_) => make_collection(expr, Nesting::Map),
            Type::Tuple(types) => {
                make_collection(expr, Nesting::List);
                if let Form::Sequence(elements) = &mut expr.form {
                    elements.resize(types.len(), Form::Null.into());
                }
                // Bounds on its length would make it a list.
                expr.wraps.retain(|wrap| *wrap != Wrap::Refined);
            }
            Type::Object(types) => {
                let attribute = |name: &String| (name.clone(), expr.get(name).cloned().unwrap_or(Form::Null.into()));
                expr.form = Form::Mapping(types.keys().map(attribute).collect());
            }
        }
        expr.dynamic = false;
        let mut inside = self.wrapped(expr, *ty == Type::Dynamic && is_uniform(expr));
        inside.in_collection |= ty.element().is_some();
        let types: Vec<&Type> = match ty {
            Type::Tuple(types) => types.iter().collect(),
            Type::Object(types) => types.values().collect(),
            _ => vec![ty.element().unwrap_or(&Type::Dynamic)],
        };
        for (child, ty) in expr.children_mut().into_iter().zip(types.into_iter().cycle()) {
            inside.typed(ty, child);
        }
    }

    fn nested(self, nesting: Nesting, members: &Members, expr: &mut Expr) {
        expr.dynamic = false;
        let mut inside = self.wrapped(expr, false);
        if expr.form == Form::Null {
            return;
        } else if matches!(nesting, Nesting::Single | Nesting::Group) {
            return inside.attributes(members, expr);
        }
        make_collection(expr, nesting);
        inside.in_collection = true;
        for element in expr.children_mut() {
            inside.nested(Nesting::Single, members, element);
        }
    }

    fn blocks(self, member: &Member, nesting: Nesting, members: &Members, expr: &mut Expr) {
        if matches!(nesting, Nesting::Single | Nesting::Group) {
            return self.block(member, members, expr);
        }
        make_collection(expr, nesting);
        let is_flat = members.values().all(|inner| matches!(inner.shape, Shape::Typed(Type::String | Type::Number)));
        let mut inside = self.block_wraps(member, expr, is_flat && nesting != Nesting::Map, expr.dynamic);
        inside.in_expression |= expr.dynamic;
        for element in expr.children_mut() {
            inside.block(member, members, element);
        }
    }

    fn block(self, member: &Member, members: &Members, expr: &mut Expr) {
        self.block_wraps(member, expr, false, false).attributes(members, expr);
    }

    /// `is_for_each` says that the labels of its blocks would come from `expr`.
    fn block_wraps(self, member: &Member, expr: &mut Expr, may_convert: bool, is_for_each: bool) -> Self {
        expr.dynamic &= self.side == Side::Configuration && !self.in_expression;
        // A label must be known and unmarked.
        let has_labels = member.any(&|inner| matches!(inner.shape, Shape::Block(Nesting::Map, _)));
        if !(expr.dynamic || self.in_expression) || (has_labels && (is_for_each || self.in_expression)) {
            expr.wraps.clear();
        }
        self.wrapped(expr, may_convert)
    }
}

fn make_primitive(expr: &mut Expr, ty: &Type) {
    let first = expr.all().into_iter().find(|inner| inner.primitive().is_some_and(|value| value.ty() == *ty)).cloned();
    let Some(first) = first else {
        expr.form = Form::Primitive(match ty {
            Type::Bool => true.into(),
            Type::Number => 1.into(),
            _ => "plain".into(),
        });
        return;
    };
    if expr.wraps.is_empty() {
        expr.wraps = first.wraps;
    }
    expr.form = first.form;
}

/// Makes it a mapping for [`Nesting::Map`], and else a sequence.
fn make_collection(expr: &mut Expr, nesting: Nesting) {
    expr.form = match (std::mem::replace(&mut expr.form, Form::Null), nesting == Nesting::Map) {
        (form @ Form::Mapping(_), true) | (form @ Form::Sequence(_), false) => form,
        (Form::Mapping(entries), false) => Form::Sequence(entries.into_values().collect()),
        (form, false) => Form::Sequence(vec![form.into()]),
        (form, true) => Form::Mapping([("a".to_owned(), form.into())].into()),
    };
}

/// Whether its members are written with one type, so that they can make a collection.
fn is_uniform(expr: &Expr) -> bool {
    let types: Vec<_> = expr.children().into_iter().map(|(_, child)| written_type(child)).collect();
    types.iter().all(|ty| ty.is_some() && *ty == types[0])
}

/// `None` where a null or a conversion leaves the type to the engine's rules.
fn written_type(expr: &Expr) -> Option<Type> {
    match &expr.form {
        _ if expr.wraps.iter().any(|wrap| *wrap != Wrap::Sensitive) && expr.primitive().is_none() => None,
        Form::Null => None,
        Form::Primitive(value) => Some(Value::ty(value)),
        Form::Sequence(elements) => elements.iter().map(written_type).collect::<Option<Vec<_>>>().map(Type::tuple),
        Form::Mapping(entries) => {
            let types = entries.iter().map(|(name, value)| Some((name, written_type(value)?)));
            types.collect::<Option<Vec<_>>>().map(Type::object)
        }
    }
}
