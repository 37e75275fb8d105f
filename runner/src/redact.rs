//! What is to be shared: masked, and without the user's own paths.

use regex::Regex;
use tfcorner_hcl::config::needed_files;
use tfcorner_judge::secrets::Secrets;
use tfcorner_model::role::Role;
use tfcorner_model::scenario::Scenario;
use tfcorner_model::tree;

pub struct Redactor<'a> {
    /// What the runs have shown, and what the scenario's files hold.
    pub secrets: Secrets,
    scenario: &'a Scenario,
    /// Each directory of the user's, and the word that stands for it.
    paths: Vec<(Regex, &'static str)>,
}

impl<'a> Redactor<'a> {
    pub fn new(scenario: &'a Scenario, seen: &Secrets) -> Self {
        let home = std::env::home_dir().unwrap_or_default();
        let mut paths = Vec::new();
        for (dir, word) in [(scenario.place.dir.clone(), "."), (std::env::temp_dir(), "<tmp>"), (home, "~")] {
            let dir = dir.to_str().unwrap_or_default().trim_end_matches('/');
            // `/tmp` is the same on every machine.
            if !dir.is_empty() && dir != "/tmp" {
                paths.extend(Regex::new(&format!(r"\B{}\b", regex::escape(dir))).map(|pattern| (pattern, word)));
            }
        }
        let mut secrets = Secrets::of(scenario);
        secrets.absorb(seen.clone());
        Self { secrets, scenario, paths }
    }

    pub fn text(&self, text: &str) -> String {
        self.without_paths(self.secrets.mask(text))
    }

    /// The text of the scenario's file at `path`. `None` if it cannot be parsed and may hold a secret.
    pub fn file(&self, path: &str, text: &str) -> Option<String> {
        let masked = self.secrets.mask_file(&tree::join(&self.scenario.place.shown, path), text)?;
        Some(self.without_paths(masked.replace("\r\n", "\n")))
    }

    /// The path and text of each configuration file that the scenario uses. Any other file may be a key or a state.
    pub fn configuration(&self) -> Vec<(String, String)> {
        let needed = needed_files(self.scenario).files;
        let files =
            self.scenario.tree.files.iter().filter(|(path, _)| needed.contains(*path) && Role::of(path).is_some());
        files.filter_map(|(path, file)| Some((path.clone(), self.file(path, &file.text()?)?))).collect()
    }

    pub fn is_secret_variable(&self, name: &str) -> bool {
        self.scenario.secrets.variables.contains(name)
    }

    fn without_paths(&self, text: String) -> String {
        self.paths.iter().fold(text, |text, (path, word)| path.replace_all(&text, *word).into_owned())
    }
}
