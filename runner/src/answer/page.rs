//! The answer as `--html` writes it.

use super::summary::Summary;
use super::verdict::{Kind, Verdict};
use crate::compare::Group;
use crate::report::findings_page::{Card, Page, Standing};

/// The page when there is no scenario to tell of. `verdict` is masked already.
pub fn of_verdict(verdict: &Verdict) -> Page {
    let standing = match verdict.kind {
        Kind::Reproduced => Standing::Wrong,
        Kind::NotReproduced => Standing::Neutral,
        Kind::Different | Kind::NoSymptom | Kind::Blocked(_) => Standing::Notable,
    };
    let next = verdict.next().map(|next| format!("Next: {next}."));
    let lists = [("Reported", verdict.reported.clone())].into_iter().chain(verdict.lists());
    Page {
        command: "triage",
        headline: verdict.kind.name().replace('_', " "),
        standing,
        summary: [verdict.sentence()].into_iter().chain(next).collect(),
        cards: card("The report", lists.map(|(title, lines)| (title.to_owned(), lines.join("\n"))))
            .into_iter()
            .collect(),
    }
}

/// The outcomes come first, then the configuration, then what was made of the report.
pub fn of_summary(summary: &Summary) -> Page {
    let verdict = summary.masked_verdict();
    let outcome = |(index, group): (usize, &Group)| {
        let shows = group.releases().any(|release| verdict.reproduced_on.contains(release));
        Card {
            key: format!("outcome {}", summary.title(index)),
            badge: if shows { "as reported" } else { "" }.to_owned(),
            standing: if shows { Standing::Wrong } else { Standing::Neutral },
            title: format!("Outcome {}", summary.title(index)),
            facts: vec![("Engines".to_owned(), summary.engines(index))],
            blocks: vec![("What happens".to_owned(), summary.lines(group).join("\n"))],
            command: None,
        }
    };
    let mut page = of_verdict(&verdict);
    let outcomes = summary.comparison.groups.iter().enumerate().map(outcome);
    page.cards.splice(..0, outcomes.chain(card("Configuration", summary.redactor.configuration().into_iter())));
    page.summary.extend(summary.caveats(false));
    page
}

/// `None` if the blocks are all empty.
fn card(title: &str, blocks: impl Iterator<Item = (String, String)>) -> Option<Card> {
    let blocks: Vec<_> = blocks.filter(|(_, text)| !text.is_empty()).collect();
    (!blocks.is_empty()).then(|| Card { key: title.to_owned(), title: title.to_owned(), blocks, ..Card::default() })
}
