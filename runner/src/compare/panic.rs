//! Boils a Go panic down to what stays the same from run to run and from build to build.

use regex::regex;
use tfcorner_judge::noise::normalise;

/// How the function library says that it caught a panic, which it then reports as an ordinary error.
pub const RECOVERED: &str = "panic in function implementation:";

#[derive(Debug, PartialEq)]
pub struct Panic {
    /// As the engine printed it.
    pub line: String,
    /// Where it was raised, as `package.Function`.
    pub frame: Option<String>,
    /// The first frame outside the value library, whose own checks raise the same panic for many causes.
    pub caller: Option<String>,
}

impl Panic {
    pub fn of(trace: &str) -> Self {
        let frame_line = regex!(r"(?m)^\s*(?:\S*/)?([\w.%-]+(?:\.\(\*?[\w.\[\]]+\))?[\w.\[\]-]*)\([^()\n]*\)\r?$");
        let mut lines = trace.lines().map(str::trim).filter(|line| !line.is_empty());
        // A provider's panic comes after the engine's words about its death.
        let line = lines.clone().find(|line| line.starts_with("panic: ")).or(lines.next()).unwrap_or_default();
        let line = line.trim_start_matches("panic: ").split(" [recovered").next().unwrap_or_default().to_owned();

        // OpenTofu prints the trace of the goroutine's parent after that of the panic.
        let own = trace.split("With go-routine called from").next().unwrap_or(trace);
        let own = own.split("\n\ngoroutine ").find(|part| frame_line.is_match(part)).unwrap_or(own);
        let names: Vec<_> = frame_line.captures_iter(own).filter_map(|frame| Some(frame.get(1)?.as_str())).collect();
        let raised = names.iter().rposition(|name| *name == "panic").map_or(0, |at| at + 1);
        let mut frames = names[raised..].iter().filter(|name| !name.starts_with("runtime.")).map(|name| {
            let name = name.split(".func").next().unwrap_or(name);
            name.strip_prefix("tofu.").map_or(name.to_owned(), |rest| format!("terraform.{rest}"))
        });
        let frame = frames.next();
        let is_library = |name: &String| name.starts_with("cty.");
        let caller = if frame.as_ref().is_some_and(is_library) { frames.find(|name| !is_library(name)) } else { None };
        Self { line, frame, caller }
    }

    /// The panic in a diagnostic's detail, if it reports one.
    pub fn recovered(detail: &str) -> Option<Self> {
        let words = composed!("{}", RECOVERED.replace(' ', r"\s+"));
        Some(Self::of(&detail[words.find(detail)?.end()..]))
    }

    /// Equal for two runs that hit the same fault.
    pub fn identity(&self) -> String {
        let line = normalise::text(&self.line);
        format!("{} in {}", regex!("0x[0-9a-f]+").replace_all(&line, "0x"), self.frame.as_deref().unwrap_or_default())
    }

    pub fn words(&self) -> String {
        let frame = self.frame.iter().map(|frame| format!("\n  in {frame}"));
        let caller = self.caller.iter().map(|caller| format!(", called from {caller}"));
        [self.line.clone()].into_iter().chain(frame).chain(caller).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn trace(product: &str, opening: &str, address: &str) -> String {
        format!(
            "{opening}value at {address} is marked\ngoroutine 7 [running]:\nruntime/debug.Stack()\n\t/go/stack.go:24 +0x5e\n\
             example.com/{product}/internal/logging.PanicHandler()\n\t/src/panic.go:84\npanic({{{address}?, 0x2?}})\n\t/go/panic.go:7\n\
             example.com/go-cty/cty.Value.assertUnmarked(...)\n\t/m/marks.go:1\nexample.com/go-cty/cty.Value.Range({{{address}}})\n\t/m/r.go:1\n\
             example.com/{product}/internal/{product}.(*Graph).walk.func1({address})\n\t/src/graph.go:3\n"
        )
    }

    #[test]
    fn one_fault_reads_the_same_in_both_products() {
        let [old, new] =
            [trace("terraform", "", "0xc0001"), trace("tofu", "panic: ", "0xc0fff")].map(|t| Panic::of(&t));
        assert_eq!(old.identity(), new.identity());
        let words = "value at 0xc0fff is marked\n  in cty.Value.assertUnmarked, called from terraform.(*Graph).walk";
        assert_eq!(new.words(), words);
    }

    #[test]
    fn only_a_recovered_panic_is_found_in_a_detail() {
        assert_eq!(Panic::recovered("Call to function \"f\" failed: bad input."), None);
        let detail = format!("Call failed: panic in function\nimplementation: {}", trace("tofu", "", "0x1"));
        assert_eq!(Panic::recovered(&detail).unwrap().line, "value at 0x1 is marked");
    }
}
