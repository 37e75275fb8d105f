//! The output of `providers schema -json`, and the declaration of a stand-in that answers by it.
//!
//! A file can describe thousands of types, so it is only indexed, and a type is parsed when it is wanted.

use std::collections::BTreeMap;
use std::ops::Range;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use tfcorner_proto::value::{Refinement, Type, Value, json};

use super::{Declaration, DeclaredFunction, DeclaredType, FunctionResult, Member, Nesting};
use crate::schema::Identity;
use crate::{Kind, Parameter};

#[derive(Serialize, Deserialize)]
struct File<P> {
    format_version: String,
    #[serde(default = "BTreeMap::new")]
    provider_schemas: BTreeMap<String, P>,
}

/// One provider's entry, with its schemas in the form `S`.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(bound(deserialize = "S: Deserialize<'de>"))]
pub struct Provider<S = Schema> {
    /// The schema of the `provider` block.
    pub provider: Option<S>,
    /// The managed resources, by name.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub resource_schemas: BTreeMap<String, S>,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub(crate) data_source_schemas: BTreeMap<String, S>,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub(crate) ephemeral_resource_schemas: BTreeMap<String, S>,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub(crate) list_resource_schemas: BTreeMap<String, S>,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub(crate) action_schemas: BTreeMap<String, S>,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub(crate) resource_identity_schemas: BTreeMap<String, IdentitySchema>,
    /// The functions, by name.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub functions: BTreeMap<String, Signature>,
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// Structs whose fields are left out of the file when they have their default value.
macro_rules! sparse {
    ($($(#[$doc:meta])* struct $name:ident { $($(#[$more:meta])* $field:ident: $ty:ty),* $(,)? })*) => {$(
        $(#[$doc])*
        #[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
        #[serde(default)]
        pub struct $name { $($(#[$more])* #[serde(skip_serializing_if = "is_default")] pub(crate) $field: $ty),* }
    )*};
}

sparse! {
    /// The schema of one type, or of the provider block.
    struct Schema { version: i64, block: Block }
    /// The attributes and nested blocks of a block.
    struct Block { attributes: BTreeMap<String, Attribute>, block_types: BTreeMap<String, NestedBlock>, deprecated: bool }
    /// A block inside another.
    struct NestedBlock { nesting_mode: Option<Nesting>, block: Block, min_items: u32, max_items: u32 }
    /// The attributes inside a nested attribute.
    struct NestedType { nesting_mode: Option<Nesting>, attributes: BTreeMap<String, Attribute> }
    /// An attribute, which has either a type or a nested type.
    struct Attribute {
        #[serde(rename = "type")] ty: Option<Type>, nested_type: Option<NestedType>,
        required: bool, optional: bool, computed: bool, sensitive: bool, write_only: bool, deprecated: bool,
    }
    /// The schema of a resource identity.
    struct IdentitySchema { version: i64, attributes: BTreeMap<String, IdentityAttribute> }
    /// One attribute of an identity.
    struct IdentityAttribute { #[serde(rename = "type")] ty: Option<Type>, required_for_import: bool, optional_for_import: bool }
    /// The signature of a provider function.
    struct Signature { return_type: Option<Type>, parameters: Vec<Argument>, variadic_parameter: Option<Argument> }
    /// One parameter of a function.
    struct Argument { name: String, #[serde(rename = "type")] ty: Option<Type>, is_nullable: bool }
}

impl<S> Provider<S> {
    /// The schemas of each kind of type, by name.
    pub fn kinds(&self) -> [(Kind, &BTreeMap<String, S>); 5] {
        [
            (Kind::Resource, &self.resource_schemas),
            (Kind::Data, &self.data_source_schemas),
            (Kind::Ephemeral, &self.ephemeral_resource_schemas),
            (Kind::List, &self.list_resource_schemas),
            (Kind::Action, &self.action_schemas),
        ]
    }

    /// The same provider with only the `wanted` types, and its schemas in another form.
    pub fn select<T, E>(
        &self,
        wanted: &dyn Fn(&str) -> bool,
        convert: impl Fn(&S) -> Result<T, E>,
    ) -> Result<Provider<T>, E> {
        let of = |all: &BTreeMap<String, S>| -> Result<_, E> {
            let kept = all.iter().filter(|(name, _)| wanted(name));
            kept.map(|(name, schema)| Ok((name.clone(), convert(schema)?))).collect()
        };
        let identities = self.resource_identity_schemas.iter().filter(|(name, _)| wanted(name));
        Ok(Provider {
            provider: self.provider.as_ref().map(&convert).transpose()?,
            resource_schemas: of(&self.resource_schemas)?,
            data_source_schemas: of(&self.data_source_schemas)?,
            ephemeral_resource_schemas: of(&self.ephemeral_resource_schemas)?,
            list_resource_schemas: of(&self.list_resource_schemas)?,
            action_schemas: of(&self.action_schemas)?,
            resource_identity_schemas: identities.map(|(name, it)| (name.clone(), it.clone())).collect(),
            functions: self.functions.clone(),
        })
    }
}

/// A schema file, indexed.
pub struct SchemaFile {
    text: String,
    /// By address, as the file spells it.
    pub providers: BTreeMap<String, Provider<Range<usize>>>,
}

impl SchemaFile {
    /// Indexes the text of a schema file, which must have no byte-order mark.
    pub fn new(text: String) -> Result<Self, String> {
        let file: File<Provider<&RawValue>> = json::parse(text.as_bytes()).map_err(|error| error.to_string())?;
        if !file.format_version.starts_with(['0', '1']) {
            return Err(format!("its `format_version` is {}, and only 1.x is known", file.format_version));
        }
        let place = |raw: &&RawValue| {
            let start = raw.get().as_ptr().addr() - text.as_ptr().addr();
            Ok::<_, String>(start..start + raw.get().len())
        };
        let providers = file.provider_schemas.iter().map(|(name, it)| Ok((name.clone(), it.select(&|_| true, place)?)));
        Ok(Self { providers: providers.collect::<Result<_, String>>()?, text })
    }

    /// The `wanted` types of one of [`Self::providers`].
    pub fn read(&self, address: &str, wanted: &dyn Fn(&str) -> bool) -> Result<Provider, String> {
        self.providers[address].select(wanted, |range| self.parse(range))
    }

    fn parse<T: DeserializeOwned>(&self, range: &Range<usize>) -> Result<T, String> {
        json::parse(self.text[range.clone()].as_bytes()).or_else(|_| {
            // Once more, with what comes before blanked, for a position that counts from the start of the file.
            let before = self.text[..range.start].bytes().map(|byte| if byte == b'\n' { byte } else { b' ' });
            let padded: Vec<_> = before.chain(self.text[range.clone()].bytes()).collect();
            json::parse(&padded).map_err(|error| error.to_string())
        })
    }
}

impl Provider {
    /// The text of a schema file that holds this provider alone.
    pub fn to_file(&self, address: &str) -> String {
        let file = File { format_version: "1.0".to_owned(), provider_schemas: [(address.to_owned(), self)].into() };
        // Indented text is easier to read and diff, but a large provider would then exceed the size limit of a stand-in.
        const LARGEST_INDENTED: usize = 1 << 20;
        let compact = serde_json::to_string(&file).expect("a schema holds only plain data");
        if compact.len() > LARGEST_INDENTED {
            return compact + "\n";
        }
        serde_json::to_string_pretty(&file).expect("a schema holds only plain data") + "\n"
    }

    /// A stand-in for the provider.
    pub fn declaration(&self) -> Result<Declaration, String> {
        let config = self.provider.as_ref().map(|schema| schema.block.member(Nesting::Single)).transpose();
        let config = config.map_err(|why| format!("in the provider block, {why}"))?;
        let mut declaration = Declaration { config, ..Declaration::default() };
        for (kind, schemas) in self.kinds() {
            for (name, schema) in schemas {
                let root = schema.block.member(Nesting::Single);
                let mut root = root.map_err(|why| format!("in {kind} `{name}`, {why}"))?;
                root.visit(&|member| guess_rules(kind, member));
                for (name, member) in &mut root.members {
                    guess_value(name, member);
                }
                let identity = if kind == Kind::Resource { self.resource_identity_schemas.get(name) } else { None };
                let identity = identity.map(IdentitySchema::identity);
                declaration.add(
                    kind,
                    name,
                    DeclaredType { root, version: schema.version, identity, ..Default::default() },
                );
            }
        }
        declaration.functions = self.functions.iter().map(|(name, it)| (name.clone(), it.function())).collect();
        Ok(declaration)
    }
}

/// What most real providers do, which their schemas cannot say.
fn guess_rules(kind: Kind, member: &mut Member) {
    member.use_state_for_unknown = member.computed;
    // Configurations spread resources over the first few zones or subnets that a data source finds.
    let names = [Type::list(Type::String), Type::set(Type::String)];
    if kind == Kind::Data && member.computed && !member.optional && member.ty.iter().any(|ty| names.contains(ty)) {
        member.planned = Some(Value::refined(Type::Dynamic, Refinement { min_length: Some(3), ..Default::default() }));
    }
}

/// Configurations parse some computed strings, and their names tell which.
fn guess_value(name: &str, member: &mut Member) {
    let examples = [("json", "{}"), ("ipv6_cidr_block", "2001:db8::/56"), ("cidr_block", "10.0.0.0/16")];
    if member.computed && member.ty == Some(Type::String) {
        member.applied = examples.iter().find(|(ending, _)| name.ends_with(ending)).map(|(_, value)| (*value).into());
    }
}

fn deprecation(deprecated: bool) -> Option<String> {
    deprecated.then(|| "The provider's schema marks this as deprecated.".to_owned())
}

fn members(attributes: &BTreeMap<String, Attribute>) -> Result<BTreeMap<String, Member>, String> {
    let mut members = BTreeMap::new();
    for (name, attribute) in attributes {
        let &Attribute { required, optional, computed, sensitive, write_only, deprecated, .. } = attribute;
        let shape = match (&attribute.ty, &attribute.nested_type) {
            (Some(ty), None) => Member::of(ty.clone()),
            (None, Some(NestedType { nesting_mode: Some(nesting), attributes })) => {
                let members = self::members(attributes).map_err(|why| format!("in `{name}`, {why}"))?;
                Member { nesting: *nesting, members, ..Member::default() }
            }
            _ => return Err(format!("`{name}` needs either a `type`, or a `nested_type` with a `nesting_mode`")),
        };
        if required == (optional || computed) {
            return Err(format!("`{name}` must be either required, or optional or computed"));
        }
        let deprecated = deprecation(deprecated);
        members
            .insert(name.clone(), Member { required, optional, computed, sensitive, write_only, deprecated, ..shape });
    }
    Ok(members)
}

impl Block {
    fn member(&self, nesting: Nesting) -> Result<Member, String> {
        let mut members = members(&self.attributes)?;
        for (name, NestedBlock { nesting_mode, block, min_items, max_items }) in &self.block_types {
            let nesting = nesting_mode.ok_or_else(|| format!("`{name}` needs a `nesting_mode`"))?;
            let block = block.member(nesting).map_err(|why| format!("in `{name}`, {why}"))?;
            members.insert(name.clone(), Member { min_items: *min_items, max_items: *max_items, ..block });
        }
        Ok(Member { deprecated: deprecation(self.deprecated), ..Member::block(nesting, members) })
    }
}

fn or_dynamic(ty: &Option<Type>) -> Type {
    ty.clone().unwrap_or(Type::Dynamic)
}

impl IdentitySchema {
    fn identity(&self) -> Identity {
        let optional = self.attributes.iter().filter(|(_, attribute)| !attribute.required_for_import);
        Identity {
            version: self.version,
            attributes: self.attributes.iter().map(|(name, it)| (name.clone(), or_dynamic(&it.ty))).collect(),
            optional: optional.map(|(name, _)| name.clone()).collect(),
        }
    }
}

impl Signature {
    fn function(&self) -> DeclaredFunction {
        let parameter =
            |it: &Argument| Parameter { allow_null: it.is_nullable, ..Parameter::new(&it.name, or_dynamic(&it.ty)) };
        DeclaredFunction {
            parameters: self.parameters.iter().map(parameter).collect(),
            variadic: self.variadic_parameter.as_ref().map(parameter),
            returns: or_dynamic(&self.return_type),
            result: FunctionResult::Invented,
        }
    }
}
