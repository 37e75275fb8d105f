//! One value for one variable.

use tfcorner_hcl::write::block;
use tfcorner_model::tree::{File, Tree};
use tfcorner_proto::value::{Type, Value};

use super::constraint::{Constraint, Presence};
use crate::hunt::twins::{Flaw, Form, Subject, is_of};
use crate::hunt::values::{Kind, Spelling, Term, Twin, preamble};

/// All of a stack but the inputs of its one component, which follow.
pub const STACK_OPENING: &str = r#"required_providers {
  terraform = { source = "terraform.io/builtin/terraform" }
}

provider "terraform" "main" {}

component "m" {
  source    = "./m"
  providers = { terraform = provider.terraform.main }
"#;

#[derive(Clone)]
pub struct Conversion {
    pub constraint: Constraint,
    pub given: Term,
    pub other_forms: &'static [Form],
}

impl Conversion {
    /// Then what is wrong is the value itself.
    fn takes_all(&self) -> bool {
        matches!(self.constraint, Constraint::Leaf(Type::Dynamic))
    }

    pub fn variable(&self, name: &str, twin: Twin) -> String {
        let keys = [("type", self.constraint.to_string())].into_iter();
        let ephemeral = (twin == Twin::Ephemeral).then(|| ("ephemeral", "true".to_owned()));
        block(&format!("variable \"{name}\""), keys.chain(ephemeral)) + "\n"
    }
}

impl Subject for Conversion {
    fn terms(&self) -> &[Term] {
        std::slice::from_ref(&self.given)
    }

    fn operation(&self) -> &str {
        if self.takes_all() { "value" } else { "variable" }
    }

    fn weight(&self) -> usize {
        self.given.weight() + if self.takes_all() { 0 } else { self.constraint.weight() }
    }

    fn simpler(&self) -> Vec<Self> {
        let with = |constraint: &Constraint, given: &Term| Self {
            constraint: constraint.clone(),
            given: given.clone(),
            ..*self
        };
        let mut simpler: Vec<_> = self.given.simpler().iter().map(|given| with(&self.constraint, given)).collect();
        simpler.extend(self.constraint.simpler().iter().map(|constraint| with(constraint, &self.given)));
        simpler.push(with(&Constraint::Leaf(Type::Dynamic), &self.given));
        // A layer can go only from both at once.
        for constraint in self.constraint.children() {
            for part in self.given.bare().children() {
                let part = match &self.given {
                    Term::Disguised(disguise, _) => part.clone().disguised(disguise.clone()),
                    _ => part.clone(),
                };
                simpler.push(with(constraint, &part));
            }
        }
        simpler
    }

    fn can_have(&self, _: Form, _: &Flaw) -> bool {
        true
    }

    fn other_forms(&self) -> &'static [Form] {
        self.other_forms
    }

    fn allows(&self, result: &Value) -> bool {
        is_of(&result.ty(), &self.constraint.ty())
    }

    fn traits(&self) -> Vec<&'static str> {
        if self.takes_all() {
            return Vec::new();
        }
        let presence = match () {
            () if self.constraint.has(|it| matches!(it, Presence::Defaulted(_))) => Some("default"),
            () => self.constraint.has(|it| matches!(it, Presence::Optional)).then_some("optional"),
        };
        let has_object = self.constraint.to_string().contains("object(");
        let is_map = |term: &Term| matches!(term, Term::Mapping(Kind::Map, _));
        let map = (has_object && self.given.any(&is_map)).then_some("map for an object");
        [presence, self.constraint.ty().has_dynamic().then_some("any"), map].into_iter().flatten().collect()
    }

    fn ingredients(&self) -> Vec<String> {
        let text = self.constraint.to_string();
        let words = ["optional(", "any", "set(", "map(", "tuple("].into_iter().filter(|word| text.contains(word));
        words.chain(["variable "]).map(str::to_owned).collect()
    }

    fn quoted(&self) -> String {
        format!("`{}` as a `{}`", self.given.spelt(Twin::Known, Spelling::SEEDED), self.constraint)
    }

    fn files(&self, form: Form, blocks: &dyn Fn(&str) -> String) -> Tree {
        let (twin, given) = (form.twin(), self.given.spelt(form.twin(), Spelling::SEEDED));
        let call = |name: &str, given: &str| {
            block(&format!("module \"{name}\""), [("source", format!("\"./{name}\"")), ("v", given.to_owned())]) + "\n"
        };
        let (variable, usage) = (self.variable("v", twin), blocks("var.v"));
        let mut files = vec![("m/main.tf", format!("{variable}\n{usage}"))];
        match form {
            Form::InStack => {
                files.push(("main.tfcomponent.hcl", format!("{STACK_OPENING}  inputs    = {{ v = {given} }}\n}}\n")))
            }
            Form::Repeated => files.extend([
                ("first/main.tf", format!("{variable}\noutput \"v\" {{\n  value = var.v\n}}\n")),
                ("main.tf", format!("{}\n{}", call("first", &given), call("m", "module.first.v"))),
            ]),
            Form::Twin(_) | Form::Deprecated | Form::MarkTiming => {
                files.push(("main.tf", preamble(&given) + &call("m", &given)))
            }
        }
        files.into_iter().map(|(path, text)| (path.to_owned(), File::new(text))).collect()
    }
}
