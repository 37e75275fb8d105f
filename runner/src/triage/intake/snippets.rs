//! Cuts the text of a report into snippets: each run of code or output, with the section and the file name it has.

use std::ops::Range;

use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag};
use regex::{Regex, regex};

const FILE: &str = r"[\w@./\\:~-]*[\w-]\.(?:tf|tofu|tfvars|tf(?:test|component|stack|query)\.hcl|tofutest\.hcl|json|ya?ml|tftpl|tpl|tmpl|txt)";

/// The first line of a top-level block.
pub fn header() -> &'static Regex {
    const LABEL: &str = r#"(?:[ \t]*["“][^"”\n]*["”]|[ \t]+[\w-]+)"#;
    const BARE: &str = "terraform|locals|import|moved|removed|required_providers";
    const NAMED: &str = "variable|output|module|provider|check|component|stack";
    const TYPED: &str = "resource|data|ephemeral|action|list";
    composed!(r"(?m)^[ \t]*(?:{BARE}|(?:{NAMED}){LABEL}{{1,2}}|(?:{TYPED}){LABEL}{{2}})[ \t]*\{{")
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Section {
    Version,
    Configuration,
    /// What should have happened, or what was done instead.
    Aside,
    /// What did happen.
    Output,
    Steps,
    Other,
}

impl Section {
    fn of(heading: &str) -> Option<Self> {
        let table = [
            (Self::Aside, "expected|workaround|proposal|proposed|attempted|solution|additional|references|should"),
            (Self::Steps, "steps|how to|to reproduce"),
            (Self::Configuration, "config|code|files|reproduc|example|problem|use case|use-case"),
            (Self::Version, "version|environment"),
            (Self::Output, "actual|output|debug|crash|panic|error|log|happen"),
        ];
        let heading = heading.to_lowercase();
        table
            .into_iter()
            .find(|(_, words)| words.split('|').any(|word| heading.contains(word)))
            .map(|(section, _)| section)
    }
}

#[derive(Clone, Debug)]
pub struct Snippet {
    /// In the report, from 1.
    pub line: usize,
    pub section: Section,
    pub name: Option<String>,
    /// The last words before it.
    pub lead: String,
    pub language: String,
    pub text: String,
}

#[derive(Default)]
pub struct Report {
    pub title: Option<String>,
    pub snippets: Vec<Snippet>,
    /// Every line that a reader sees, of prose and of code.
    pub lines: Vec<(Section, String)>,
}

impl Report {
    pub fn read(text: &str) -> Self {
        // Markdown takes a fence that follows one of these tags closely for more HTML.
        let tag = regex!(
            r"(?mi)^[ \t]*(?:</?(?:details|summary|p|br|b|code)\b[^>\n]*>)+|(?:</(?:details|summary|b|code)>)+[ \t]*$"
        );
        let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n").replace('\u{a0}', " ");
        let text = tag.replace_all(&regex!(r"\x1b\[[0-9;]*m").replace_all(&text, ""), "").into_owned();
        let mut reader =
            Reader { report: Self::default(), section: Section::Other, name: None, lead: String::new(), line: 1 };
        let mut done = 0;
        for (range, fence) in fences_and_comments(&text) {
            reader.prose(&text[done.min(range.start)..range.start]);
            let next = reader.line + text[range.clone()].matches('\n').count();
            fence.into_iter().for_each(|(info, code)| reader.fence(&info, &code));
            (reader.line, done) = (next, range.end);
        }
        reader.prose(&text[done..]);
        reader.report
    }
}

/// An info string, and the content.
type Fence = (String, String);

/// Each fenced block, and each comment, in which templates keep their examples.
fn fences_and_comments(text: &str) -> Vec<(Range<usize>, Option<Fence>)> {
    let mut found: Vec<(Range<usize>, Option<Fence>)> = Vec::new();
    for (event, range) in Parser::new(text).into_offset_iter() {
        match (event, found.last_mut()) {
            (Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(info))), _) => {
                found.push((range, Some((info.to_string(), String::new()))));
            }
            (Event::Text(part), Some((fence, Some((_, code))))) if fence.contains(&range.start) => *code += &part,
            (Event::Start(Tag::HtmlBlock), _) if text[range.clone()].trim_start().starts_with("<!--") => {
                found.push((range, None))
            }
            _ => {}
        }
    }
    found
}

struct Reader {
    report: Report,
    section: Section,
    /// The file that the last words named.
    name: Option<String>,
    lead: String,
    line: usize,
}

impl Reader {
    fn prose(&mut self, text: &str) {
        let title_line = regex!(r"^ {0,3}(?:(#{1,6}) +(.+)|\*\*([^*]+)\*\*:?\s*$)");
        let named = composed!(r"({FILE})(?:[^\w.-]|\.?$|\. )");
        let lines: Vec<_> = text.split_inclusive('\n').collect();
        let mut at = 0;
        while let Some(line) = lines.get(at).map(|line| line.trim_end()) {
            let taken = loose_blocks(&lines[at..]);
            if taken > 0 {
                self.push("", dedented(&lines[at..at + taken].concat()), self.line);
            } else if !line.trim().is_empty() {
                let names: Vec<_> = named.captures_iter(line).map(|found| found[1].to_owned()).collect();
                // An error names a file too, and so does a link.
                let is_label = names.len() == 1 && !line.contains("://") && !line.contains(" line ");
                self.name = names.into_iter().next().filter(|_| is_label);
                line.clone_into(&mut self.lead);
                if let Some(heading) = title_line.captures(line).filter(|_| self.name.is_none()) {
                    let words = heading.get(2).or(heading.get(3)).map_or("", |words| words.as_str());
                    let level = heading.get(1).map_or(7, |marks| marks.len());
                    if level == 1
                        && self.report.title.is_none()
                        && self.report.snippets.is_empty()
                        && self.section == Section::Other
                    {
                        self.report.title = Some(words.to_owned());
                    } else {
                        self.section =
                            Section::of(words).unwrap_or(if level > 3 { self.section } else { Section::Other });
                    }
                }
                self.report.lines.push((self.section, line.to_owned()));
            }
            let passed = &lines[at..at + taken.max(1)];
            self.line += passed.iter().filter(|line| line.ends_with('\n')).count();
            at += passed.len();
        }
    }

    fn fence(&mut self, info: &str, code: &str) {
        let named = composed!(r"(?:^|[ :=\x22])({FILE})");
        let prompt = regex!(r"^(?:[\w@~./:()\[\] -]{0,60}[$%❯➜]|PS [^>]*>|\w+@\S+#) +\S");
        // A comment that may open another module's text.
        let opens_module = regex!(
            r"(?i)^(?:#|//)+[ =-]*(?:(?:\w+ ){0,2}(?:root|parent|child|(?:sub)?module)\b[^{=]{0,30}|[\w.-]*/[\w./-]*:?)$"
        );
        let language = info.split([' ', ':']).next().unwrap_or_default().to_lowercase();
        self.name = named.captures(info).map(|found| found[1].to_owned()).or(self.name.take());
        let (mut text, mut start, mut until) = (String::new(), self.line + 1, None);
        for (line, number) in dedented(code).lines().zip(self.line + 2..) {
            self.report.lines.push((self.section, line.to_owned()));
            let marker = marker(line).filter(|_| until.is_none());
            if marker.is_none() && self.name.is_none() && opens_module.is_match(line) {
                self.push(&language, std::mem::take(&mut text), start);
                start = number - 1;
                self.lead.clear();
            }
            let is_end = until.as_deref() == Some(line.trim());
            if marker.is_none() && !is_end && (until.is_some() || !prompt.is_match(line)) {
                text.extend([line, "\n"]);
                continue;
            }
            self.push(&language, std::mem::take(&mut text), start);
            (self.name, until) = marker.map_or((None, None), |(name, until)| (Some(name), until));
            start = number;
        }
        self.push(&language, text, start);
        self.name = None;
    }

    fn push(&mut self, language: &str, text: String, line: usize) {
        let text = text.trim_matches('\n').trim_end().to_owned() + "\n";
        if text.chars().any(char::is_alphanumeric) {
            let (section, name, lead) = (self.section, self.name.clone(), self.lead.clone());
            self.report.snippets.push(Snippet { line, section, name, lead, language: language.to_owned(), text });
        }
    }
}

/// The file that starts after this line of a fenced block, and the word that ends it if it is a shell's here-document.
fn marker(line: &str) -> Option<(String, Option<String>)> {
    const REMARK: &str = r"(?:(?:#|//|/\*)[#/*=\s-]*(?:(?i:file(?:name)?|path|in|contents? of)[: ] *)?|[=-]{2,}>? *|(?:.*[$%>❯➜#] +)?(?:cat|type|bat) +)?";
    let shown = composed!(r"^{REMARK}[`'\x22]?({FILE})[`'\x22]?(?: +\([^)]*\)| +file)?[\s:#/*=<-]*$");
    let written = composed!(r"(?:cat\b.*>|tee) *['\x22]?({FILE})");
    match written.captures(line).zip(regex!(r#"<<-? *['"\\]?(\w+)"#).captures(line)) {
        Some((name, until)) => Some((name[1].to_owned(), Some(until[1].to_owned()))),
        None => shown.captures(line).map(|name| (name[1].to_owned(), None)),
    }
}

/// How many of these lines make a run of blocks with nothing but blank lines between them.
fn loose_blocks(lines: &[&str]) -> usize {
    let (mut end, mut next) = (0, 0);
    while let Some(length) = loose_block(&lines[next..]) {
        end = next + length;
        next = end + lines[end..].iter().take_while(|line| line.trim().is_empty()).count();
    }
    end
}

/// How many of these lines make one block, if the first opens one: until its braces balance, or else to the brace
/// that is indented as it is.
pub fn loose_block(lines: &[&str]) -> Option<usize> {
    /// Keeps the search linear in a text of blocks that never close.
    const LONGEST: usize = 2_000;
    let first = lines.first().filter(|first| header().is_match(first))?;
    let mut depth = 0_isize;
    let balanced = |line: &str| {
        depth += line.matches('{').count() as isize - line.matches('}').count() as isize;
        depth <= 0
    };
    let indent = &first[..first.len() - first.trim_start().len()];
    let closes = |line: &str| line.trim_end().strip_prefix(indent) == Some("}");
    let near = || lines.iter().copied().take(LONGEST);
    near().position(balanced).or_else(|| near().position(closes)).map(|last| last + 1)
}

fn dedented(text: &str) -> String {
    let indent = |line: &str| line.len() - line.trim_start_matches([' ', '\t']).len();
    let least = text.lines().filter(|line| !line.trim().is_empty()).map(indent).min().unwrap_or(0);
    text.lines().flat_map(|line| [&line[least.min(indent(line))..], "\n"]).collect()
}
