//! Which files of a scenario an expression names.

use tfcorner_model::tree;

use super::expr::{Expr, Shape};

/// Stands in a path for a piece that only an engine can evaluate. No name of a file has it.
pub(crate) const ANY: char = '\0';

/// The paths that `expr` may spell, from the scenario's directory. `module` is the directory that it stands in, and
/// `root` the one that the engine runs in.
pub(crate) fn spelt(expr: &Expr, module: &str, root: &str) -> Vec<String> {
    let module = tree::join(".", &tree::relative(root, module));
    texts(expr, &module).iter().filter_map(|text| tree::resolve(root, text)).collect()
}

/// The same, for a caller that does not know the root: it is taken to be the module, or the scenario's directory.
pub(crate) fn named(expr: &Expr, module: &str) -> Vec<String> {
    [module, ""].into_iter().flat_map(|root| spelt(expr, module, root)).collect()
}

fn texts(expr: &Expr, module: &str) -> Vec<String> {
    let one = |expr: &Expr| <[String; 1]>::try_from(texts(expr, module)).map_or(ANY.into(), |[text]| text);
    let text = match &expr.shape {
        Shape::Literal(value) => value.as_str().map_or(value.to_string(), str::to_owned),
        Shape::Text(text) => text.clone(),
        Shape::Template(pieces) => pieces.iter().map(one).collect(),
        Shape::Either(results) if !results.is_empty() => {
            return results.iter().flat_map(|it| texts(it, module)).collect();
        }
        Shape::Access(base, keys) if matches!(&base.shape, Shape::Name(name) if name == "path") => {
            if keys[0].as_deref() == Some("module") { module.to_owned() } else { ".".to_owned() }
        }
        Shape::Call(name, arguments) => match (name.as_str(), &arguments[..]) {
            ("abspath" | "pathexpand", [path]) => return texts(path, module),
            ("format", [format, arguments @ ..]) => {
                arguments.iter().fold(one(format).replace("%d", "%s"), |text, it| text.replacen("%s", &one(it), 1))
            }
            _ => ANY.into(),
        },
        _ => ANY.into(),
    };
    vec![text]
}
