//! `corner_fallible`, which gives the errors and warnings that its configuration asks for.

use tfcorner_proto::value::{Path, Type, Value};

use crate::modifier::Modifier;
use crate::schema::Node;
use crate::{Behaviour, Catalog, Diagnostic, Kind, Outcome, Request, Response, Schema, Severity};

const MOMENTS: [&str; 7] = ["validate", "plan", "create", "update", "read", "plan_delete", "delete"];

pub fn add(catalog: &mut Catalog) {
    let report = Node::block([
        (
            "during",
            Node::string()
                .required()
                .describe("`validate`, `plan`, `create`, `update`, `read`, `plan_delete` or `delete`."),
        ),
        ("summary", Node::string().required()),
        ("warning", Node::bool().describe("`true` makes it a warning.")),
        ("path", Node::string().describe("The attribute to blame, such as `tags[\"a\"]`.")),
        ("partial", Node::bool().describe("`true` makes a create or update return its object beside the error.")),
    ]);
    let schema = Schema::new([
        ("id", Node::id()),
        ("name", Node::string().describe("Updated in place.")),
        ("key", Node::string().modify(Modifier::RequiresReplace).describe("A change replaces the resource.")),
        ("old_name", Node::string().deprecated("Use name instead.")),
        ("tags", Node::of(Type::map(Type::String))),
        (
            "report",
            report.list().describe("A diagnostic to give. Those of a refresh or a delete are taken from the state."),
        ),
    ]);
    let schema = schema.describe("Fails or warns when, where and as far as it is told.");
    catalog.add(Kind::Resource, "corner_fallible", schema.clone(), Fallible);
    catalog.add(Kind::Data, "corner_fallible", schema, Fallible);
}

struct Fallible;

impl Behaviour for Fallible {
    fn validate(&self, request: &Request, response: &mut Response) -> Outcome {
        for report in reports(request) {
            path(report)?;
            if let Some(moment) = report.str_attr("during").filter(|moment| !MOMENTS.contains(moment)) {
                let detail = format!("There is no moment `{moment}`. Use one of {}.", MOMENTS.join(", "));
                return Err(Diagnostic::error("Invalid report", detail).on("report"));
            }
        }
        send_reports("validate", request, response)
    }

    fn plan(&self, request: &Request, response: &mut Response) -> Outcome {
        send_reports("plan", request, response)
    }

    fn plan_delete(&self, request: &Request, response: &mut Response) -> Outcome {
        send_reports("plan_delete", request, response)
    }

    fn apply(&self, request: &Request, response: &mut Response) -> Outcome {
        send_reports(if request.prior.is_null() { "create" } else { "update" }, request, response)
    }

    fn delete(&self, request: &Request, response: &mut Response) -> Outcome {
        send_reports("delete", request, response)
    }

    fn read(&self, request: &Request, response: &mut Response) -> Outcome {
        send_reports("read", request, response)
    }
}

fn reports(request: &Request) -> &[Value] {
    let reports = if request.config.is_null() { request.before("report") } else { request.configured("report") };
    reports.elements().unwrap_or_default()
}

fn path(report: &Value) -> Result<Path, Diagnostic> {
    report.str_attr("path").map_or(Ok(Path(Vec::new())), |path| {
        path.parse().map_err(|_| Diagnostic::error("Invalid report", format!("`{path}` is not a path.")).on("report"))
    })
}

fn send_reports(moment: &str, request: &Request, response: &mut Response) -> Outcome {
    let mut failure = None;
    for report in reports(request).iter().filter(|report| report.str_attr("during") == Some(moment)) {
        if !report.is_wholly_known() {
            continue;
        }
        let Some(summary) = report.str_attr("summary") else { continue };
        let flag = |name| report.attr(name) == Some(&Value::Bool(true));
        let severity = if flag("warning") { Severity::Warning } else { Severity::Error };
        let diagnostic = Diagnostic {
            severity,
            summary: summary.into(),
            detail: format!("Reported during {moment}."),
            path: path(report)?,
        };
        if flag("warning") || flag("partial") || failure.is_some() {
            response.diagnostics.push(diagnostic);
        } else {
            failure = Some(diagnostic);
        }
    }
    failure.map_or(Ok(()), Err)
}
