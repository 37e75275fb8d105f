//! Where the engine itself reads a value.

pub struct Place {
    /// Those that share their code share a name.
    pub name: &'static str,
    /// A selector of the engines that have it.
    pub requires: &'static str,
    /// For `@1`, `@2` and so on.
    pub wants: &'static [Wanted],
    /// With `~` where a name must differ from that in another probe.
    pub text: &'static str,
    /// That of the module at `./m~`, if it calls one.
    pub module: Option<&'static str>,
}

#[derive(Clone, Copy)]
pub enum Wanted {
    Bool,
    Number,
    Text,
    /// A map, an object or a set of strings.
    Instances,
    Collection,
    /// That of a `corner_user`.
    Identity,
    Any,
}

use Wanted::{Any, Bool, Collection, Identity, Instances, Number, Text};

const ALL: &str = "terraform || tofu";
const CHECKS: &str = "terraform >= 1.5 || tofu";
const LATE_IMPORTS: &str = "terraform >= 1.7 || tofu >= 1.7";
const EPHEMERAL: &str = crate::hunt::values::Twin::EPHEMERAL_ENGINES;
const WRITE_ONLY: &str = "terraform >= 1.11 || tofu >= 1.11";
const ACTIONS: &str = "terraform >= 1.14";
const ENABLED: &str = "tofu >= 1.11";

const fn at(name: &'static str, requires: &'static str, wants: &'static [Wanted], text: &'static str) -> Place {
    Place { name, requires, wants, text, module: None }
}

const fn called(
    name: &'static str,
    requires: &'static str,
    wants: &'static [Wanted],
    [text, module]: [&'static str; 2],
) -> Place {
    Place { name, requires, wants, text, module: Some(module) }
}

const PASSES: &str = "module \"m~\" {\nsource = \"./m~\"\nv = @1\n}";
const HAS_RESOURCE: &str = "variable \"v\" {\ndefault = 0\n}\n\nresource \"terraform_data\" \"a\" {\ninput = var.v\n}";

/// The texts are not indented, and are laid out when they are written.
pub const PLACES: &[Place] = &[
    at("input", ALL, &[Any], "resource \"terraform_data\" \"a~\" {\ninput = @1\n}"),
    at("triggers_replace", ALL, &[Any], "resource \"terraform_data\" \"a~\" {\ntriggers_replace = @1\n}"),
    at("data source", ALL, &[Any], "data \"corner_echo\" \"a~\" {\nvalue = @1\n}"),
    at("output", ALL, &[Any], "output \"a~\" {\nvalue = @1\nsensitive = true\n}"),
    at("count", ALL, &[Number], "resource \"terraform_data\" \"a~\" {\ncount = @1\n}"),
    at("count", ALL, &[Number], "data \"corner_echo\" \"a~\" {\ncount = @1\n}"),
    at("count", EPHEMERAL, &[Number], "ephemeral \"corner_secret\" \"a~\" {\ncount = @1\nname = \"a\"\n}"),
    called("module count", ALL, &[Number], ["module \"m~\" {\nsource = \"./m~\"\ncount = @1\n}", HAS_RESOURCE]),
    at("for_each", ALL, &[Instances], "resource \"terraform_data\" \"a~\" {\nfor_each = @1\ninput = each.value\n}"),
    at("for_each", ALL, &[Instances], "data \"corner_echo\" \"a~\" {\nfor_each = @1\nvalue = each.value\n}"),
    at(
        "for_each",
        EPHEMERAL,
        &[Instances],
        "ephemeral \"corner_secret\" \"a~\" {\nfor_each = @1\nname = \"a${each.key}\"\n}",
    ),
    called(
        "module for_each",
        ALL,
        &[Instances],
        ["module \"m~\" {\nsource = \"./m~\"\nfor_each = @1\nv = each.value\n}", HAS_RESOURCE],
    ),
    at("enabled", ENABLED, &[Bool], "resource \"terraform_data\" \"a~\" {\nlifecycle {\nenabled = @1\n}\n}"),
    called(
        "module enabled",
        ENABLED,
        &[Bool],
        ["module \"m~\" {\nsource = \"./m~\"\nlifecycle {\nenabled = @1\n}\n}", HAS_RESOURCE],
    ),
    at(
        "dynamic block",
        ALL,
        &[Collection],
        "resource \"corner_blocks\" \"a~\" {\ndynamic \"list\" {\nfor_each = @1\ncontent {\nname = jsonencode(list.value)\n}\n}\n}",
    ),
    at(
        "dynamic block",
        ALL,
        &[Collection],
        "resource \"corner_blocks\" \"a~\" {\ndynamic \"set\" {\nfor_each = @1\ncontent {\nname = jsonencode(set.key)\n}\n}\n}",
    ),
    at(
        "dynamic labels",
        ALL,
        &[Text],
        "resource \"corner_blocks\" \"a~\" {\ndynamic \"map\" {\nfor_each = [1]\nlabels = [@1]\ncontent {}\n}\n}",
    ),
    at(
        "dynamic labels",
        ALL,
        &[Instances],
        "resource \"corner_blocks\" \"a~\" {\ndynamic \"map\" {\nfor_each = @1\nlabels = [map.key]\ncontent {}\n}\n}",
    ),
    at(
        "condition",
        ALL,
        &[Bool, Text],
        "resource \"terraform_data\" \"a~\" {\nlifecycle {\nprecondition {\ncondition = [@1, path.root][0]\nerror_message = @2\n}\n}\n}",
    ),
    at(
        "condition",
        ALL,
        &[Bool, Text],
        "resource \"terraform_data\" \"a~\" {\nlifecycle {\npostcondition {\ncondition = [@1, self.id][0]\nerror_message = @2\n}\n}\n}",
    ),
    at(
        "condition",
        ALL,
        &[Bool, Text],
        "output \"a~\" {\nvalue = 1\nprecondition {\ncondition = [@1, path.root][0]\nerror_message = @2\n}\n}",
    ),
    at(
        "condition",
        CHECKS,
        &[Bool, Text],
        "check \"a~\" {\nassert {\ncondition = [@1, path.root][0]\nerror_message = @2\n}\n}",
    ),
    called(
        "validation",
        ALL,
        &[Bool, Text],
        [
            "module \"m~\" {\nsource = \"./m~\"\nv = { ok = @1, why = @2 }\n}",
            "variable \"v\" {\nvalidation {\ncondition = var.v.ok\nerror_message = var.v.why\n}\n}",
        ],
    ),
    called(
        "validation",
        EPHEMERAL,
        &[Bool, Text],
        [
            "module \"m~\" {\nsource = \"./m~\"\nv = { ok = @1, why = @2 }\n}",
            "variable \"v\" {\nephemeral = true\nvalidation {\ncondition = var.v.ok\nerror_message = var.v.why\n}\n}",
        ],
    ),
    called(
        "variable",
        ALL,
        &[Any],
        [PASSES, "variable \"v\" {\nnullable = false\ndefault = []\n}\n\noutput \"o\" {\nvalue = var.v\n}"],
    ),
    called(
        "variable",
        ALL,
        &[Any],
        [PASSES, "variable \"v\" {\nsensitive = true\n}\n\nresource \"terraform_data\" \"a\" {\ninput = var.v\n}"],
    ),
    called(
        "typed output",
        "terraform >= 1.15",
        &[Any],
        [
            PASSES,
            "variable \"v\" {}\n\noutput \"o\" {\ntype = list(object({ a = optional(any, 1) }))\nvalue = var.v\n}",
        ],
    ),
    at(
        "import id",
        LATE_IMPORTS,
        &[Text],
        "import {\nto = corner_thing.a~\nid = @1\n}\n\nresource \"corner_thing\" \"a~\" {}",
    ),
    at(
        "import key",
        LATE_IMPORTS,
        &[Text],
        "import {\nto = corner_thing.a~[@1]\nid = \"a\"\n}\n\nresource \"corner_thing\" \"a~\" {\nfor_each = toset([\"a\", \"b\", \"\"])\n}",
    ),
    at(
        "import key",
        LATE_IMPORTS,
        &[Number],
        "import {\nto = corner_thing.a~[@1]\nid = \"a\"\n}\n\nresource \"corner_thing\" \"a~\" {\ncount = 2\n}",
    ),
    at(
        "import for_each",
        LATE_IMPORTS,
        &[Collection],
        "import {\nfor_each = @1\nto = corner_thing.a~[each.key]\nid = \"a\"\n}\n\nresource \"corner_thing\" \"a~\" {\ncount = 3\n}",
    ),
    at(
        "import for_each",
        LATE_IMPORTS,
        &[Instances],
        "import {\nfor_each = @1\nto = corner_thing.a~[each.key]\nid = each.value\n}\n\nresource \"corner_thing\" \"a~\" {\nfor_each = toset([\"a\", \"b\", \"c\"])\n}",
    ),
    at(
        "import identity",
        "terraform >= 1.12",
        &[Identity],
        "import {\nto = corner_user.a~\nidentity = @1\n}\n\nresource \"corner_user\" \"a~\" {\nname = \"a\"\n}",
    ),
    at(
        "provider",
        ALL,
        &[Text],
        "provider \"corner\" {\nalias = \"p~\"\nlabel = @1\n}\n\nresource \"corner_thing\" \"a~\" {\nprovider = corner.p~\n}",
    ),
    at(
        "provider key",
        "tofu >= 1.9",
        &[Text],
        "provider \"corner\" {\nalias = \"p~\"\nfor_each = toset([\"a\", \"b\"])\n}\n\nresource \"corner_thing\" \"a~\" {\nprovider = corner.p~[@1]\n}",
    ),
    at("write-only", WRITE_ONLY, &[Text], "resource \"corner_vault\" \"a~\" {\nlogin {\npassword = @1\n}\n}"),
    at(
        "write-only",
        WRITE_ONLY,
        &[Collection],
        "resource \"corner_vault\" \"a~\" {\ndynamic \"login\" {\nfor_each = @1\ncontent {\npassword = jsonencode(login.value)\n}\n}\n}",
    ),
    at(
        "ephemeral resource",
        EPHEMERAL,
        &[Text, Bool],
        "ephemeral \"corner_secret\" \"a~\" {\nname = @1\nrenew = @2\n}",
    ),
    at(
        "action condition",
        ACTIONS,
        &[Bool],
        "action \"corner_announce\" \"a~\" {\nconfig {\nmessages = []\n}\n}\n\nresource \"terraform_data\" \"a~\" {\nlifecycle {\naction_trigger {\nevents = [after_create]\ncondition = @1\nactions = [action.corner_announce.a~]\n}\n}\n}",
    ),
    at(
        "action config",
        ACTIONS,
        &[Text],
        "action \"corner_announce\" \"a~\" {\nconfig {\nmessages = [@1]\n}\n}\n\nresource \"terraform_data\" \"a~\" {\nlifecycle {\naction_trigger {\nevents = [before_create]\nactions = [action.corner_announce.a~]\n}\n}\n}",
    ),
    at(
        "action count",
        ACTIONS,
        &[Number],
        "action \"corner_announce\" \"a~\" {\ncount = @1\nconfig {\nmessages = []\n}\n}\n\nresource \"terraform_data\" \"a~\" {\nlifecycle {\naction_trigger {\nevents = [after_create]\nactions = [action.corner_announce.a~[0]]\n}\n}\n}",
    ),
    at(
        "action for_each",
        ACTIONS,
        &[Instances],
        "action \"corner_announce\" \"a~\" {\nfor_each = @1\nconfig {\nmessages = [jsonencode(each.value)]\n}\n}\n\nresource \"terraform_data\" \"a~\" {\nlifecycle {\naction_trigger {\nevents = [after_create]\nactions = [action.corner_announce.a~[\"a\"]]\n}\n}\n}",
    ),
];

/// Indents the lines of a text by its braces.
pub fn laid_out(text: &str) -> String {
    let mut depth = 0;
    let line = |line: &str| {
        depth -= usize::from(line == "}");
        let indented = format!("{}{line}\n", "  ".repeat(depth));
        depth += usize::from(line.ends_with('{'));
        indented
    };
    text.lines().map(line).collect()
}
