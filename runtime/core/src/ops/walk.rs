//! The progress of an array method that calls a function for each element.
//!
//! Compiled code inlines the loop over a dense array. When it exits halfway, the library goes on from here.

use crate::*;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WalkKind {
    ForEach,
    Every,
    Some,
    Find,
    FindIndex,
    Map,
    Filter,
    Reduce,
}

impl WalkKind {
    const ALL: [Self; 8] = {
        use WalkKind::*;
        [ForEach, Every, Some, Find, FindIndex, Map, Filter, Reduce]
    };

    /// What a search gives if no element ends it.
    #[inline(always)]
    pub fn default_outcome(self) -> Value {
        match self {
            Self::Every => Value::TRUE,
            Self::Some => Value::FALSE,
            Self::FindIndex => Value::int(-1),
            _ => Value::UNDEFINED,
        }
    }

    /// For a search, the truth of the result that ends it.
    #[inline(always)]
    pub fn stops_at(self) -> Option<bool> {
        match self {
            Self::Every => Some(false),
            Self::Some | Self::Find | Self::FindIndex => Some(true),
            _ => None,
        }
    }
}

#[derive(Clone, Copy)]
pub struct Walk {
    pub kind: WalkKind,
    pub array: Object,
    pub length: u64,
    pub callback: Object,
    pub this: Value,
    /// How many indexes have been dealt with.
    pub step: u64,
    /// The element that the callback has been given, while that call runs.
    pub element: Value,
    /// The result so far: the new array or the total. It is the hole until there is a total.
    pub outcome: Value,
}

impl Walk {
    pub const FIELDS: usize = 8;

    /// From the fields in order, as compiled code keeps them.
    pub fn from_values(values: [Value; Self::FIELDS]) -> Option<Self> {
        let [kind, array, length, callback, this, step, element, outcome] = values;
        let unsigned = |value: Value| value.as_int().map(|int| u64::from(int as u32));
        Some(Self {
            kind: *WalkKind::ALL.get(unsigned(kind)? as usize)?,
            array: array.as_object()?,
            length: unsigned(length)?,
            callback: callback.as_object()?,
            this,
            step: unsigned(step)?,
            element,
            outcome,
        })
    }
}
