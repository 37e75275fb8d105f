//! The hooks through which a type changes the shared lifecycle.

use std::time::Duration;

use tfcorner_proto::value::Value;

use crate::{Diagnostic, Request, Response, Stored};

/// An error makes the call a failure that changed nothing. To report one beside a result, push it
/// on the response's diagnostics instead.
pub type Outcome = Result<(), Diagnostic>;

/// What one type does. Each hook is handed a response that is already correct, and may adjust it.
#[allow(unused_variables)]
pub trait Behaviour: Send + Sync {
    /// How long the call takes. `StopProvider` cuts the wait short and sets `request.stopped`.
    fn duration(&self, request: &Request) -> Option<Duration> {
        None
    }

    /// Checks a configuration, after the schema's own rules.
    fn validate(&self, request: &Request, response: &mut Response) -> Outcome {
        Ok(())
    }

    /// Accepts the provider block.
    fn configure(&self, request: &Request, response: &mut Response) -> Outcome {
        Ok(())
    }

    /// Adjusts the plan of a create, an update or an action.
    fn plan(&self, request: &Request, response: &mut Response) -> Outcome {
        Ok(())
    }

    /// Adjusts the plan of a delete.
    fn plan_delete(&self, request: &Request, response: &mut Response) -> Outcome {
        Ok(())
    }

    /// Creates or updates. The response starts as the plan with its unknowns filled in, and its final value
    /// becomes the remote object.
    fn apply(&self, request: &Request, response: &mut Response) -> Outcome {
        Ok(())
    }

    fn delete(&self, request: &Request, response: &mut Response) -> Outcome {
        Ok(())
    }

    /// Reads a resource or a data source, or opens an ephemeral resource.
    fn read(&self, request: &Request, response: &mut Response) -> Outcome {
        Ok(())
    }

    /// `id` is empty in an import by identity.
    fn import(&self, request: &Request, id: &str, response: &mut Response) -> Outcome {
        Ok(())
    }

    /// Turns `stored` into a state of this type, for an upgrade or a move. `None` reads it
    /// as it stands in an upgrade, and refuses a move.
    fn migrate(&self, request: &Request, stored: &Stored) -> Result<Option<Value>, Diagnostic> {
        Ok(None)
    }

    /// Turns `stored` into an identity of this type. `None` reads it as it stands.
    fn migrate_identity(&self, stored: &Stored) -> Result<Option<Value>, Diagnostic> {
        Ok(None)
    }

    fn renew(&self, request: &Request, response: &mut Response) -> Outcome {
        Ok(())
    }

    fn close(&self, request: &Request, response: &mut Response) -> Outcome {
        Ok(())
    }

    /// Adjusts `response.results`, which starts as every remote object of the type. The limit is
    /// applied afterwards.
    fn list(&self, request: &Request, response: &mut Response) -> Outcome {
        Ok(())
    }

    fn invoke(&self, request: &Request, response: &mut Response) -> Outcome {
        Ok(())
    }
}

/// A type that does only what its schema says.
pub struct DefaultBehaviour;

impl Behaviour for DefaultBehaviour {}
