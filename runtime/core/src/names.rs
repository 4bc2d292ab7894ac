//! The keys that every VM has ready. `vm.key("name")` gives any other.

use gbc_heap::Heap;

use crate::string::Atoms;
use crate::{Chars, Key, Symbol, Trace, Tracer};

fn atom(heap: &Heap, atoms: &Atoms, text: &str) -> crate::JsString {
    atoms.intern(heap, Chars::Latin1(text.as_bytes()))
}

macro_rules! names {
    (strings { $($name:ident $(= $text:literal)?),* $(,)? } symbols { $($symbol:ident = $spelling:literal),* $(,)? } private { $($private:ident),* $(,)? }) => {
        #[repr(C)]
        pub struct Names {
            $(pub $name: Key,)*
        }

        /// The well-known symbols, and the private keys of the runtime's hidden slots.
        pub struct Symbols {
            $(pub $symbol: Key,)*
            $(pub $private: Key,)*
        }

        impl Names {
            pub(crate) fn new(heap: &Heap, atoms: &Atoms) -> Self {
                Self { $($name: Key::from_cell(atom(heap, atoms, [$($text,)? stringify!($name)][0]).0.erase()),)* }
            }
        }

        impl Symbols {
            pub(crate) fn new(heap: &Heap, atoms: &Atoms) -> Self {
                Self {
                    $($symbol: Symbol::new(heap, Some(atom(heap, atoms, concat!("Symbol.", $spelling)))).into(),)*
                    $($private: Symbol::new_private(heap, None, None).into(),)*
                }
            }

            /// The well-known symbol that is the property `name` of `Symbol`.
            pub fn named(&self, name: &str) -> Option<Key> {
                match name {
                    $($spelling => Some(self.$symbol),)*
                    _ => None,
                }
            }
        }

        impl Trace for Names {
            fn trace(&self, tracer: &mut Tracer) {
                [$(self.$name),*].trace(tracer);
            }
        }

        impl Trace for Symbols {
            fn trace(&self, tracer: &mut Tracer) {
                [$(self.$symbol,)* $(self.$private),*].trace(tracer);
            }
        }
    };
}

names! {
    strings {
        // The results of `typeof`, in the order of `TypeName`.
        undefined, object, boolean, number, string, symbol, bigint, function,
        add, callee, cause, configurable, constructor, default, done, enumerable, exec, flags, get, groups, has,
        index, input, join, length, message, name, next, null, prototype, raw, resolve, set, size, source, stack,
        then, throw, value, writable,
        r#false = "false", r#true = "true", r#return = "return", last_index = "lastIndex",
        stack_trace_limit = "stackTraceLimit", to_json = "toJSON", to_string = "toString", value_of = "valueOf",
        object_array = "[object Array]", object_function = "[object Function]", object_object = "[object Object]",
        object_string = "[object String]", object_number = "[object Number]", object_null = "[object Null]",
        object_undefined = "[object Undefined]",
    }
    symbols {
        async_dispose = "asyncDispose", async_iterator = "asyncIterator", dispose = "dispose",
        has_instance = "hasInstance", is_concat_spreadable = "isConcatSpreadable", iterator = "iterator",
        r#match = "match", match_all = "matchAll", replace = "replace", search = "search", species = "species",
        split = "split", to_primitive = "toPrimitive", to_string_tag = "toStringTag", unscopables = "unscopables",
    }
    private { elements, prototype_link, read_trace, stack_trace }
}
