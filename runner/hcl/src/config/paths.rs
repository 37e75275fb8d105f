//! Which files of a scenario an expression names.

use tfcorner_model::tree;

use crate::syntax::Expr;

/// Stands in a path for a piece that only an engine can evaluate. No name of a file has it.
pub(crate) const ANY: char = '\0';

/// The paths that `expr` may spell, from the scenario's directory. `module` is the directory that it stands in, and
/// `root` the one that the engine runs in.
pub(crate) fn spelt(expr: &Expr, module: &str, root: &str) -> Vec<String> {
    texts(expr, module, root).iter().filter_map(|text| tree::resolve(root, text)).collect()
}

/// The same, for a caller that does not know the root: it is taken to be the module, or the scenario's directory.
pub(crate) fn named(expr: &Expr, module: &str) -> Vec<String> {
    [module, ""].into_iter().flat_map(|root| spelt(expr, module, root)).collect()
}

/// The texts that `expr` may have.
pub(crate) fn texts(expr: &Expr, module: &str, root: &str) -> Vec<String> {
    let one = |expr: &Expr| <[String; 1]>::try_from(texts(expr, module, root)).map_or(ANY.into(), |[text]| text);
    let text = match expr {
        Expr::String(text) | Expr::Number(text) => text.clone(),
        Expr::Template(pieces) => pieces.iter().map(one).collect(),
        Expr::Conditional(choice) => return choice[1..].iter().flat_map(|it| texts(it, module, root)).collect(),
        Expr::Call(name, arguments) => match (name.as_str(), &arguments[..]) {
            ("abspath" | "pathexpand", [path]) => return texts(path, module, root),
            ("format", [format, arguments @ ..]) => {
                arguments.iter().fold(one(format).replace("%d", "%s"), |text, it| text.replacen("%s", &one(it), 1))
            }
            _ => ANY.into(),
        },
        _ => match expr.names()[..] {
            ["path", "module"] => tree::join(".", &tree::relative(root, module)),
            ["path", _] => ".".to_owned(),
            _ => ANY.into(),
        },
    };
    vec![text]
}
