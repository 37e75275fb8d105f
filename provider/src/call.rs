//! A recorded call, as checks read it.

use tfcorner_proto::value::Marked;

/// One call. Its messages are objects keyed by field name, with values decoded, and marked where
/// the schema says sensitive or write-only.
#[derive(Clone, Debug)]
pub struct Call {
    /// The name in protocol 6.
    pub rpc: &'static str,
    /// Calls with one number came from one provider instance.
    pub connection: u64,
    /// Orders the calls of all providers in this process.
    pub arrival: u64,
    /// The type or function that the call is about.
    pub type_name: Option<String>,
    /// What the engine sent.
    pub request: Marked,
    /// Null if the call was never answered. A stream is `{ events = [...] }`.
    pub response: Marked,
}
