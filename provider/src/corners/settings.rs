//! The provider block, and the types that show how it was configured or defer because it was not.

use crate::schema::Node;
use crate::{Behaviour, Catalog, Deferral, Definition, Diagnostic, Kind, Outcome, Request, Response, Schema};

pub fn add(catalog: &mut Catalog) {
    let block = Schema::new([
        ("label", Node::string().describe("Tells one configuration from another. It may be unknown, but not empty.")),
        ("token", Node::string().sensitive().describe("Any is accepted but `\"expired\"`.")),
    ]);
    catalog.provider = Definition::new(block.describe("Nothing has to be configured."), ProviderBlock);

    let schema =
        Schema::new([("label", Node::string().computed().describe("The `label` of its provider configuration."))]);
    let schema = schema.describe("Shows which provider configuration it was given to.");
    catalog.add(Kind::Resource, "corner_settings", schema.clone(), Settings);
    catalog.add(Kind::Data, "corner_settings", schema, Settings);

    let schema = Schema::new([
        ("id", Node::id()),
        ("value", Node::dynamic().describe("Anything.")),
        ("defer", Node::bool().describe("`true` defers for an absent prerequisite, allowed or not. Unknown defers for an unknown configuration.")),
    ]);
    let about = "Defers its change when told to, or when the provider block holds an unknown. Only Stacks allow that.";
    catalog.add(Kind::Resource, "corner_deferred", schema.describe(about), Deferred);
}

struct ProviderBlock;

impl Behaviour for ProviderBlock {
    fn validate(&self, request: &Request, _: &mut Response) -> Outcome {
        match request.configured("label").as_str() {
            Some("") => Err(Diagnostic::error("Empty label", "Give a label, or leave it out.").on("label")),
            _ => Ok(()),
        }
    }

    fn configure(&self, request: &Request, _: &mut Response) -> Outcome {
        match request.configured("token").as_str() {
            Some("expired") => Err(Diagnostic::error("Expired token", "Give any other token.").on("token")),
            _ => Ok(()),
        }
    }
}

struct Settings;

impl Behaviour for Settings {
    fn plan(&self, request: &Request, response: &mut Response) -> Outcome {
        response.set("label", request.setting("label").clone());
        Ok(())
    }

    fn read(&self, request: &Request, response: &mut Response) -> Outcome {
        if !request.prior.is_null() {
            return Ok(());
        }
        if request.setting("label").is_unknown() {
            return Err(Diagnostic::error("Provider not configured", "The provider's label is not known yet."));
        }
        self.plan(request, response)
    }
}

struct Deferred;

impl Behaviour for Deferred {
    fn plan(&self, request: &Request, response: &mut Response) -> Outcome {
        response.deferred = if request.flag("defer") {
            Some(Deferral::AbsentPrerequisite)
        } else if request.deferral_allowed && !request.provider_config.is_wholly_known() {
            Some(Deferral::ProviderConfigUnknown)
        } else if request.deferral_allowed && request.configured("defer").is_unknown() {
            Some(Deferral::ResourceConfigUnknown)
        } else {
            None
        };
        Ok(())
    }
}
