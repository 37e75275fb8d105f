//! Makes a change that a report tells in words, such as "comment out `aws_vpc.a`" or "change `size` to 2".

use regex::regex;
use tfcorner_hcl::syntax::{Block, Expr};

use crate::triage::configuration::{Configuration, ParsedFile, Splice, symbol_of, with_nested};
use crate::triage::uses::references;

/// What following a sentence gives.
pub enum Edited {
    Files(Configuration),
    /// A root variable's name and its new value, as `-var` would take it.
    Variable(String, String),
}

/// `None` if the sentence does not say enough, or speaks of something outside the files.
pub fn follow(current: &Configuration, sentence: &str) -> Option<Edited> {
    let says = |pattern: &regex::Regex| pattern.is_match(sentence);
    let mut edited = current.clone();
    if says(regex!(r"(?i)manual|console|portal|outside|out.of.band|\bUI\b|\bstate\b|provider|`(?:rm|cd|mv|cp) ")) {
        return None;
    } else if says(regex!(r"(?i)\bun-?comment")) {
        uncomment(&mut edited);
    } else if says(regex!(r"(?i)\b(?:remove|delete|comment)\b")) {
        remove(&mut edited, sentence);
    } else if says(regex!(r"(?i)\b(?:change|set|update|modify|edit|increase|decrease|reduce|bump|toggle|flip)\b")) {
        return change(current, sentence);
    }
    (edited != *current && edited.unparsed() == current.unparsed()).then_some(Edited::Files(edited))
}

/// Whether the sentence has this name as a word of its own.
fn names(sentence: &str, name: &str) -> bool {
    let words = sentence.split(|c: char| !c.is_alphanumeric() && !"_-.".contains(c));
    words.map(|word| word.trim_end_matches('.')).any(|word| word == name)
}

fn uncomment(configuration: &mut Configuration) {
    let code = regex!(r#"(?m)^([ \t]*)(?:#|//) ?([ \t]*(?:[\w"-]+ *=.*|\w+(?: +"[^"]*")* *\{.*|[\]})].*|"[^"]*",?))$"#);
    for file in configuration.parsed().into_iter().filter(|file| !file.is_json()) {
        let text = configuration.files.entry(file.path).or_default();
        *text = code.replace_all(text, "$1$2").into_owned();
    }
}

fn remove(configuration: &mut Configuration, sentence: &str) {
    let files = configuration.parsed();
    let blocks = || files.iter().filter(|it| it.is_module()).flat_map(|it| it.body.blocks.iter().map(move |b| (it, b)));
    let mut members = Vec::new();
    for (file, block) in blocks() {
        for outer in with_nested(block) {
            let is_named =
                |name: &str| sentence.contains(&format!("`{name}")) || (name.contains('_') && names(sentence, name));
            let attributes = outer.attributes.iter().filter(|(name, _)| is_named(name) && names(sentence, name));
            members.extend(attributes.map(|(name, value)| file.erase_attribute(name, value)));
            let nested = outer.blocks.iter().filter(|it| is_named(&it.kind) && names(sentence, &it.kind));
            members.extend(nested.map(|nested| file.erase_block(nested)));
        }
    }
    if !members.is_empty() {
        return configuration.splice(members);
    }
    let tests: [&dyn Fn(&Block) -> bool; 4] = [
        &|block| symbol_of(block).is_some_and(|symbol| names(sentence, &symbol)),
        &|block| {
            block
                .labels
                .last()
                .is_some_and(|name| names(sentence, name) && (name.len() > 4 || sentence.contains(['`', '"'])))
        },
        &|block| block.labels.len() == 2 && names(sentence, block.label(0)),
        &|block| names(sentence, &block.kind),
    ];
    let candidates = tests.iter().map(|test| blocks().filter(|(_, block)| test(block)).collect::<Vec<_>>());
    let Some((rank, found)) = candidates.enumerate().find(|(_, found)| !found.is_empty()) else { return };
    // Only a full address may pick several blocks.
    if rank == 0 || found.len() == 1 {
        let (named, unnamed): (Vec<_>, Vec<_>) = found.into_iter().partition(|(_, block)| symbol_of(block).is_some());
        configuration.splice(unnamed.iter().map(|(file, block)| file.erase_block(block)).collect());
        for (file, block) in named {
            remove_with_uses(configuration, file.dir(), &symbol_of(block).unwrap_or_default());
        }
    }
}

/// Takes a block out of the module in `dir`, with the arguments, locals and outputs that refer to it.
pub fn remove_with_uses(configuration: &mut Configuration, dir: &str, symbol: &str) {
    let (mut splices, mut locals) = (Vec::new(), Vec::new());
    for file in configuration.parsed().iter().filter(|file| file.dir() == dir && file.is_module()) {
        for block in &file.body.blocks {
            let all = with_nested(block).into_iter().flat_map(|block| &block.attributes);
            let users: Vec<_> = all.filter(|(_, value)| references(value).iter().any(|it| it == symbol)).collect();
            let is_whole = ["output", "check", "import"].contains(&block.kind.as_str()) && !users.is_empty();
            if is_whole || symbol_of(block).as_deref() == Some(symbol) {
                splices.push(file.erase_block(block));
            } else if !["moved", "removed"].contains(&block.kind.as_str()) {
                splices.extend(users.iter().map(|(name, value)| file.erase_attribute(name, value)));
                if block.kind == "locals" && !file.is_json() {
                    locals.extend(users.iter().map(|(name, _)| format!("local.{name}")));
                }
            }
        }
    }
    configuration.splice(splices);
    for local in locals {
        remove_with_uses(configuration, dir, &local);
    }
}

fn change(current: &Configuration, sentence: &str) -> Option<Edited> {
    const VALUE: &str = r#"`([^`]+)`|("[^"]*"|-?\d+\b|true|false|null)"#;
    let value = |found: regex::Captures| found.iter().skip(1).flatten().map(|part| part.as_str()).collect::<String>();
    let assigned = regex!(r"`[\w.-]+ *= *([^`]+)`").captures_iter(sentence).last().map(value);
    let new = assigned.or_else(|| composed!(r"(?:\bto|=|->) *(?:{VALUE})").captures(sentence).map(value));
    let old = composed!(r"\bfrom +(?:{VALUE})").captures(sentence).map(value);
    let files: Vec<_> = current.parsed().into_iter().filter(|file| file.is_module() && !file.is_json()).collect();

    let roots = files.iter().filter(|file| file.dir() == current.root);
    let mut variables = roots.flat_map(|file| file.body.children("variable")).map(|block| block.label(0));
    let variable = variables.find(|name| names(sentence, name) || names(sentence, &format!("var.{name}")));
    if let Some((name, new)) = variable.zip(new.as_ref()) {
        return Some(Edited::Variable(name.to_owned(), new.trim_matches('"').to_owned()));
    }
    let mut places: Vec<(&ParsedFile, &Block, _)> = Vec::new();
    for file in &files {
        for block in &file.body.blocks {
            let attributes = with_nested(block).into_iter().flat_map(|it| &it.attributes);
            let is_meant = |name: &str, text: &str| match &old {
                Some(old) => text.trim_matches('"') == old.trim_matches('"'),
                None if block.kind == "variable" => name == "default" && variable == Some(block.label(0)),
                None => name != "value" && (names(sentence, name) || names(sentence, &format!("local.{name}"))),
            };
            places
                .extend(attributes.filter(|(name, it)| is_meant(name, it.at.text())).map(|(_, it)| (file, block, it)));
        }
    }
    if places.len() > 1 {
        let is_named = |block: &Block| symbol_of(block).iter().chain(block.labels.last()).any(|it| names(sentence, it));
        places.retain(|(_, block, _)| is_named(block));
    }
    let [(file, _, attribute)] = places[..] else { return None };
    let with = match new {
        Some(new) if matches!(Expr::parse(&new), None | Some(Expr::Name(_))) => format!("\"{new}\""),
        Some(new) => new,
        None => another(attribute.at.text())?,
    };
    let mut edited = current.clone();
    edited.splice(vec![Splice { path: file.path.clone(), range: attribute.at.range.clone(), with }]);
    (edited != *current && edited.unparsed() == current.unparsed()).then_some(Edited::Files(edited))
}

/// The same text with its first constant changed.
fn another(text: &str) -> Option<String> {
    let constant = regex!(r#"(?:^|[=\[:]\s*)("[^"$]*"|\d+\b|true\b|false\b)"#).captures(text)?.get(1)?;
    let with = match Expr::parse(constant.as_str())? {
        Expr::Bool(flag) => (!flag).to_string(),
        Expr::Number(number) => number.parse::<u64>().ok()?.checked_add(1)?.to_string(),
        _ => format!("{}2\"", constant.as_str().strip_suffix('"')?),
    };
    Some([&text[..constant.start()], &with, &text[constant.end()..]].concat())
}
