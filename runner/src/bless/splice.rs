//! Puts blessed blocks into the text of `scenario.hcl`, and takes out only those that are still as we wrote them.

use sha2::{Digest, Sha256};
use tfcorner_hcl::syntax::{Block, parse_file};
use tfcorner_model::scenario::{FILE_NAME, Scenario};

/// Stands above each block that we write, with a digest of the block, so that a later blessing may replace it.
const SIGNATURE: &str = "# Seen by `tfcorner compare --bless`.";

/// A block to be written.
pub struct NewBlock {
    pub header: String,
    /// A check each, of one line or more.
    pub lines: Vec<String>,
}

/// Why blocks cannot be put in.
#[derive(Debug, thiserror::Error)]
pub enum Obstacle {
    #[error("it has no place for them")]
    NoPlace,
    #[error("`{header}` in step `{step}` no longer holds, and has lines of yours; correct that block or remove it")]
    UsersBlock { step: String, header: String },
}

impl NewBlock {
    fn render(&self) -> String {
        let lines: String =
            self.lines.iter().flat_map(|line| line.lines()).map(|line| format!("    {line}\n")).collect();
        let block = format!("{} {{\n{lines}  }}", self.header);
        format!("  {SIGNATURE} {}\n  {block}\n", digest(&block))
    }

    /// Whether `old` has nothing but keys that this block has too, so that only values would be lost with it.
    fn covers(&self, old: &str) -> bool {
        let key = |line: &str| line.split('=').next().unwrap_or(line).trim().to_owned();
        let keys: Vec<_> = self.lines.iter().flat_map(|line| line.lines()).map(key).chain(["}".to_owned()]).collect();
        let has_comment = old.contains('#') || old.contains("//") || old.contains("/*");
        !has_comment && old.lines().skip(1).all(|line| keys.contains(&key(line)))
    }
}

/// The same for a block however it is laid out.
fn digest(block: &str) -> String {
    hex::encode(&Sha256::digest(block.split_whitespace().collect::<String>())[..4])
}

/// Puts blocks ahead of a step's others, since the first that fits is used, and takes out those of ours that have the
/// same selectors.
pub fn inserted(text: &str, scenario: &Scenario, index: usize, blocks: &[NewBlock]) -> Result<String, Obstacle> {
    let step = &scenario.steps[index];
    let line_end = if text.contains("\r\n") { "\r\n" } else { "\n" };
    let file = parse_file(FILE_NAME, text).ok_or(Obstacle::NoPlace)?.root;
    let is_for_row = |block: &&Block| {
        let rows = block.value("rows").and_then(|rows| rows.elements());
        rows.is_none_or(|rows| rows.iter().any(|row| row.as_str() == scenario.row.as_deref()))
    };
    let Some(node) = file.children(step.kind.name()).filter(is_for_row).find(|block| block.label(0) == step.name)
    else {
        if !step.at.range.is_empty() {
            return Err(Obstacle::NoPlace);
        }
        let gap = line_end.repeat(if text.is_empty() { 0 } else { 1 + usize::from(!text.ends_with('\n')) });
        let text = format!("{text}{gap}{} \"{}\" {{}}{line_end}", step.kind.name(), step.name);
        return inserted(&text, scenario, index, blocks);
    };
    let new = blocks.iter().map(NewBlock::render).collect::<Vec<_>>().join("\n");
    let brace = text[node.at.range.end..].find('{').ok_or(Obstacle::NoPlace)?;
    let (open, close) = (node.at.range.end + brace + 1, node.range.end - 1);
    let branches: Vec<_> = node.blocks.iter().filter(|block| ["expect", "known_bug"].contains(&&*block.kind)).collect();
    let mut text = text.to_owned();
    let Some(first) = branches.first() else {
        let inside = text[open..close].trim_end().to_owned();
        let lead =
            if text[open..close].contains('\n') || inside.is_empty() { String::new() } else { format!("{line_end} ") };
        let gap = if inside.trim().is_empty() { "\n" } else { "\n\n" };
        text.replace_range(open..close, &format!("{lead}{inside}{}", format!("{gap}{new}").replace('\n', line_end)));
        return Ok(text);
    };
    let start = with_comments(&text, first);
    for block in branches.into_iter().rev() {
        let selector = format!("\"{}\"", block.label(0));
        let rows = block.value("rows").and_then(|rows| rows.elements()).unwrap_or_default();
        let has_same_rows = rows.iter().map(|row| row.as_str()).eq(scenario.row.as_deref().map(Some));
        let Some(successor) = blocks.iter().find(|new| has_same_rows && new.header.ends_with(&selector)) else {
            continue;
        };
        let (old, end) = (&text[block.range.clone()], block.range.end);
        let above = text[..block.range.start].trim_end();
        let from = above.rfind('\n').map_or(0, |at| at + 1);
        let is_ours = match above[from..].trim_start().strip_prefix(SIGNATURE).map(str::trim) {
            None => false,
            Some("") => successor.covers(old),
            Some(signed) => signed == digest(old),
        };
        if !is_ours {
            return Err(Obstacle::UsersBlock { step: step.name.clone(), header: block.at.text().to_owned() });
        }
        let blank = &text[end..text.len() - text[end..].trim_start().len()];
        text.replace_range(from..end + blank.rfind('\n').map_or(0, |at| at + 1), "");
    }
    let gap = if text[start..].trim_start().starts_with('}') { "" } else { "\n" };
    text.insert_str(start, &format!("{new}{gap}").replace('\n', line_end));
    Ok(text)
}

/// The start of a block's line, or of the comments just above it.
fn with_comments(text: &str, block: &Block) -> usize {
    let start = text[..block.at.range.start].rfind('\n').map_or(0, |at| at + 1);
    let is_comment = |line: &&str| line.trim_start().starts_with('#') || line.trim_start().starts_with("//");
    start - text[..start].split_inclusive('\n').rev().take_while(is_comment).map(str::len).sum::<usize>()
}
