//! Converts between protobuf messages and our requests and responses. The lifecycle sees no generated type.
//!
//! Protocols 5 and 6 give the same bytes to every message but the schema and the metadata, so
//! protocol 6's types read and write both.

mod codec;
mod describe;
mod request;
mod response;
mod schema;
#[cfg(test)]
mod tests;
mod value;

pub use codec::{LARGEST_MESSAGE, Verbatim};
pub use describe::describe;
pub use request::decode;
pub use response::encode;
pub use schema::EncodedCatalog;
pub use value::read_value;
