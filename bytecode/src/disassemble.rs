//! A readable listing of a module.

use std::fmt::{self, Display, Formatter, Write};

use crate::*;

/// Longer strings and BigInts are cut short, which keeps a listing in proportion to its artifact.
const SHOWN_LENGTH: usize = 120;

/// Lists the plan, the scopes and every function.
pub fn disassemble(module: &VerifiedModule) -> String {
    fmt::from_fn(|f| {
        let listing = Listing { module, constants: Vec::new() };
        writeln!(f, "{} {:?}, format {FORMAT_VERSION}", module.goal(), module.source_path())?;
        writeln!(f, "profile {}", module.profile())?;
        listing.plan(f)?;
        (0..module.scope_count()).try_for_each(|index| listing.scope(ScopeIndex(index), f))?;
        (0..module.function_count()).map(FunctionIndex).try_for_each(|index| {
            Listing { module, constants: module.constants(index).collect() }.function(index, f)
        })
    })
    .to_string()
}

struct Listing<'a> {
    module: &'a VerifiedModule,
    /// Those of the function being listed.
    constants: Vec<Constant>,
}

impl Listing<'_> {
    fn show(&self, item: &impl Print) -> impl Display {
        fmt::from_fn(|f| item.print(self, f))
    }

    fn plan(&self, f: &mut Formatter) -> fmt::Result {
        let plan = self.module.plan();
        writeln!(f, "\nplan{}", if *plan == Plan::default() { " (empty)" } else { "" })?;
        for global in &plan.globals {
            writeln!(f, "  global {:?} {}", global.kind, self.show(&global.name))?;
        }
        for (index, request) in plan.requests.iter().enumerate() {
            write!(f, "  request {index}: {:?} {}", request.phase, self.show(&request.specifier))?;
            if !request.attributes.is_empty() {
                write!(f, " with {}", self.show(&request.attributes.as_slice()))?;
            }
            writeln!(f)?;
        }
        for (index, Import { request, name, local_name }) in plan.imports.iter().enumerate() {
            let (local_name, name) = (self.show(local_name), self.imported(*name));
            writeln!(f, "  import {index}: {local_name} = {name} of request {request}")?;
        }
        for export in &plan.exports {
            match export {
                Export::Local { name, slot } => writeln!(f, "  export {} = slot {slot}", self.show(name)),
                Export::Indirect { name, request, import } => {
                    writeln!(
                        f,
                        "  export {} = {} of request {request}",
                        self.show(name),
                        self.imported(*import)
                    )
                }
                Export::Star { request } => writeln!(f, "  export * of request {request}"),
            }?;
        }
        for HoistedFunction { slot, function } in &plan.hoisted {
            writeln!(f, "  hoist slot {slot} = {}", self.show(function))?;
        }
        Ok(())
    }

    fn imported(&self, name: Option<StringIndex>) -> impl Display {
        fmt::from_fn(move |f| match name {
            Some(name) => name.print(self, f),
            None => f.write_str("the module"),
        })
    }

    fn scope(&self, index: ScopeIndex, f: &mut Formatter) -> fmt::Result {
        let Scope { parent, role, slots } = self.module.scope(index);
        writeln!(f, "\nscope {}: parent {}, role {role}", self.show(&index), self.show(&parent))?;
        for (number, Slot { kind, name, role }) in slots.iter().enumerate() {
            writeln!(f, "  slot {number}: {kind:?} {}, role {role}", self.show(name))?;
        }
        Ok(())
    }

    fn function(&self, index: FunctionIndex, f: &mut Formatter) -> fmt::Result {
        let header = self.module.function_header(index);
        write!(f, "\nfunction {}: {:?}", self.show(&index), header.kind)?;
        header.flags.iter_names().try_for_each(|(name, _)| write!(f, " {}", name.to_lowercase()))?;
        let FunctionHeader { length, parameters, registers, outer_scope, .. } = header;
        let outer = self.show(&outer_scope);
        writeln!(
            f,
            "\n  length {length}, parameters {parameters}, registers {registers}, outer scope {outer}"
        )?;

        let mut positions = self.module.positions(index).peekable();
        for (at, instruction) in (0..).zip(self.module.instructions(index)) {
            let position = std::iter::from_fn(|| positions.next_if(|entry| entry.instruction <= at)).last();
            let text = self.show(&instruction);
            match position {
                Some(Position { line, column, .. }) => {
                    writeln!(f, "{at:>6}  {:<56} ; {line}:{column}", text.to_string())
                }
                None => writeln!(f, "{at:>6}  {text}"),
            }?;
        }
        for Handler { start, end, target, exception, scope } in self.module.handlers(index) {
            let (exception, scope) = (self.show(&exception), self.show(&scope));
            writeln!(f, "  handler @{start}..@{end} -> @{target}, exception {exception}, scope {scope}")?;
        }
        Ok(())
    }
}

trait Print {
    fn print(&self, listing: &Listing, f: &mut Formatter) -> fmt::Result;

    /// Prints an operand. One whose value does not explain itself is named after its field.
    fn print_field(&self, _field: &str, listing: &Listing, f: &mut Formatter) -> fmt::Result {
        self.print(listing, f)
    }
}

macro_rules! formats {
    ($($($operand:ty),+ => |$value:ident| $format:literal $(, $argument:expr)*;)*) => {
        $(formats!(@each $value, ($format $(, $argument)*), $($operand),+);)*
    };
    (@each $value:ident, $arguments:tt, $($operand:ty),+) => {$(
        impl Print for $operand {
            fn print(&self, _: &Listing, f: &mut Formatter) -> fmt::Result {
                let $value = self;
                f.write_fmt(format_args! $arguments)
            }
        }
    )+};
}
formats! {
    In, Out, InOut => |register| "r{}", register.0;
    Label, LoopLabel => |label| "@{}", label.0;
    ScopeIndex => |scope| "s{}", scope.0;
    Variable => |variable| "scope[{}][{}]", variable.depth, variable.slot;
    PrivateKey => |key| "key[{}][{}]", key.depth, key.slot;
    TypeName, Comparison, RuntimeOp, u32 => |value| "{:?}", value;
}

macro_rules! immediates {
    ($($operand:ty => |$value:ident| $shown:expr;)*) => {$(
        impl Print for $operand {
            fn print(&self, _: &Listing, f: &mut Formatter) -> fmt::Result {
                let $value = self;
                write!(f, "{}", $shown)
            }

            fn print_field(&self, field: &str, listing: &Listing, f: &mut Formatter) -> fmt::Result {
                write!(f, "{field}={}", listing.show(self))
            }
        }
    )*};
}
immediates! {
    Count => |count| count.0;
    Int => |int| int.0;
    Flag => |flag| flag;
}

impl Print for StringIndex {
    fn print(&self, listing: &Listing, f: &mut Formatter) -> fmt::Result {
        let mut characters = char::decode_utf16(listing.module.string(*self).code_units());
        f.write_char('"')?;
        for decoded in characters.by_ref().take(SHOWN_LENGTH) {
            match decoded {
                Ok('\'') => f.write_char('\''),
                Ok(character) => write!(f, "{}", character.escape_debug()),
                Err(lone) => write!(f, "\\u{{{:x}}}", lone.unpaired_surrogate()),
            }?;
        }
        f.write_str(if characters.next().is_some() { "\"..." } else { "\"" })
    }
}

impl Print for Name {
    fn print(&self, listing: &Listing, f: &mut Formatter) -> fmt::Result {
        StringIndex(self.0).print(listing, f)
    }
}

impl Print for FunctionIndex {
    fn print(&self, listing: &Listing, f: &mut Formatter) -> fmt::Result {
        write!(f, "f{} {}", self.0, listing.show(&listing.module.function_header(*self).name))
    }
}

impl Print for ImportIndex {
    fn print(&self, listing: &Listing, f: &mut Formatter) -> fmt::Result {
        let import = &listing.module.plan().imports[self.0 as usize];
        write!(f, "i{} {}", self.0, listing.show(&import.local_name))
    }
}

impl Print for Src {
    fn print(&self, listing: &Listing, f: &mut Formatter) -> fmt::Result {
        match *self {
            Self::Register(register) => In(register).print(listing, f),
            Self::Constant(index) => listing.constants[index as usize].print(listing, f),
        }
    }
}

impl Print for Constant {
    fn print(&self, listing: &Listing, f: &mut Formatter) -> fmt::Result {
        match self {
            Self::Undefined => f.write_str("undefined"),
            Self::Null => f.write_str("null"),
            Self::False => f.write_str("false"),
            Self::True => f.write_str("true"),
            Self::Uninitialized => f.write_str("<uninitialized>"),
            Self::Int(value) => write!(f, "{value}"),
            Self::Double(bits) => write!(f, "{:?}", f64::from_bits(*bits)),
            Self::String(index) => index.print(listing, f),
            Self::BigInt(decimal) if decimal.len() > SHOWN_LENGTH => {
                write!(f, "{}...n", &decimal[..SHOWN_LENGTH])
            }
            Self::BigInt(decimal) => write!(f, "{decimal}n"),
        }
    }
}

impl<T: Print> Print for Option<T> {
    fn print(&self, listing: &Listing, f: &mut Formatter) -> fmt::Result {
        match self {
            Some(item) => item.print(listing, f),
            None => f.write_char('-'),
        }
    }
}

impl<K: Print, V: Print> Print for (K, V) {
    fn print(&self, listing: &Listing, f: &mut Formatter) -> fmt::Result {
        write!(f, "{}: {}", listing.show(&self.0), listing.show(&self.1))
    }
}

macro_rules! lists {
    ($(<$($item:ident)?> $list:ty),*) => {$(
        impl<$($item: Print)?> Print for $list {
            fn print(&self, listing: &Listing, f: &mut Formatter) -> fmt::Result {
                f.write_char('[')?;
                for (index, item) in self.iter().enumerate() {
                    write!(f, "{}{}", if index == 0 { "" } else { ", " }, listing.show(item))?;
                }
                f.write_char(']')
            }
        }
    )*};
}
lists!(<T> &[T], <T> Box<[T]>, <> Sources);

macro_rules! define_printer {
    ($($(#[$doc:meta])* $number:literal $name:ident { $($field:ident: $operand:ident),* } [$flow:ident, $site:ident];)*) => {
        impl Print for Instruction {
            fn print(&self, listing: &Listing, f: &mut Formatter) -> fmt::Result {
                write!(f, "{:?}", self.opcode())?;
                let mut separator = " ";
                let mut operand = |field, value: &dyn Print| {
                    f.write_str(std::mem::replace(&mut separator, ", "))?;
                    value.print_field(field, listing, f)
                };
                match self {
                    $(Self::$name { $($field),* } => { $(operand(stringify!($field), $field)?;)* })*
                }
                Ok(())
            }
        }
    };
}
crate::for_each_instruction!(define_printer);
