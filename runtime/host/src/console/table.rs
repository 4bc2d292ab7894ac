//! `console.table`

use std::collections::{BTreeMap, HashMap};

use gbc_builtins::collections::map::Map;
use gbc_builtins::collections::set::Set;
use gbc_core::*;

use super::{Console, Level};
use crate::errors::coded;
use crate::inspect::{Options, inspect_with, width};

#[derive(Default)]
struct Column {
    heading: String,
    /// By row.
    cells: BTreeMap<usize, String>,
}

impl Column {
    fn new(heading: &str, cells: impl IntoIterator<Item = Completion<String>>) -> Completion<Self> {
        let cells = cells.into_iter().enumerate().map(|(row, cell)| Ok((row, cell?)));
        Ok(Self { heading: heading.into(), cells: cells.collect::<Completion<_>>()? })
    }
}

pub fn table(vm: &Vm, console: Data<Console>, args: Args) -> Completion<()> {
    if !args.get(1).is_undefined() && !args.get(1).is_array(vm)? {
        let message = "The \"properties\" argument must be an instance of Array";
        return Err(coded(vm, ErrorKind::Type, "ERR_INVALID_ARG_TYPE", message));
    }
    let mut options = console.options(vm, Level::Log)?;
    let Some(data) = args.get(0).as_object().filter(|data| !data.is_callable()) else {
        return console.write(vm, Level::Log, &crate::format::format(vm, &options, &[args.get(0)])?);
    };
    (options.max_array_length, options.break_length) = (3, usize::MAX);
    let column = |heading, values: List| Column::new(heading, values.iter().map(|it| cell(vm, &options, it)));
    let numbers =
        |count: u32| column("(iteration index)", List::collect(vm, (0..count as i32).map(Value::int)));
    let columns = if let Some(map) = data.data::<Map>() {
        let keys = List::collect(vm, map.table.entries().map(|(key, _)| key));
        let values = List::collect(vm, map.table.entries().map(|(_, value)| value));
        vec![numbers(map.table.size())?, column("Key", keys)?, column("Values", values)?]
    } else if let Some(set) = data.data::<Set>() {
        let values = List::collect(vm, set.table.entries().map(|(value, _)| value));
        vec![numbers(set.table.size())?, column("Values", values)?]
    } else {
        columns_of_properties(vm, &options, data, args.get(1).as_object())?
    };
    console.write(vm, Level::Log, &draw(vm, &columns)?)
}

fn names(vm: &Vm, object: Object) -> Completion<List<Key>> {
    Ok(List::collect(vm, object.enumerable_own_keys(vm)?.iter().filter(|key| !key.is_symbol())))
}

fn cell(vm: &Vm, options: &Options, value: Value) -> Completion<String> {
    let is_large = match value.as_object() {
        Some(object) if !value.is_array(vm)? && object.as_typed_array().is_none() => {
            names(vm, object)?.len() > 2
        }
        _ => false,
    };
    inspect_with(vm, value, &options.with_depth(if is_large { -1.0 } else { 0.0 }))
}

fn columns_of_properties(
    vm: &Vm,
    options: &Options,
    data: Object,
    chosen: Option<Object>,
) -> Completion<Vec<Column>> {
    let keys_in = |list: Object| {
        let keys = List::new(vm);
        for index in names(vm, list)?.iter() {
            keys.push(list.get(vm, index)?.to_key(vm)?);
        }
        Ok(keys)
    };
    let (rows, chosen) = (names(vm, data)?, chosen.map(keys_in).transpose()?);
    let mut columns = vec![Column::new("(index)", rows.iter().map(|key| Ok(key.to_string())))?];
    let (mut places, mut primitives) = (HashMap::new(), Column::new("Values", [])?);
    for (row, key) in rows.iter().enumerate() {
        let item = data.get(vm, key)?;
        let Some(item) = item.as_object() else {
            primitives.cells.insert(row, cell(vm, options, item)?);
            continue;
        };
        for key in chosen.map_or_else(|| names(vm, item), Ok)?.iter() {
            let place = *places.entry(key.to_string()).or_insert_with_key(|heading| {
                columns.push(Column { heading: heading.clone(), ..Column::default() });
                columns.len() - 1
            });
            if item.has_own_property(vm, key)? {
                columns[place].cells.insert(row, cell(vm, options, item.get(vm, key)?)?);
            }
        }
    }
    // As among the properties of an object, indices come first.
    columns[1..].sort_by_key(|column| column.heading.parse().unwrap_or(u32::MAX));
    columns.extend(Some(primitives).filter(|column| !column.cells.is_empty()));
    Ok(columns)
}

fn draw(vm: &Vm, columns: &[Column]) -> Completion<String> {
    let widest = |column: &Column| {
        column.cells.values().map(|cell| width(cell)).fold(width(&column.heading), usize::max)
    };
    let (widths, rows) = (columns.iter().map(widest).collect::<Vec<_>>(), columns[0].cells.len());
    vm.check_string_length(widths.iter().map(|width| width + 3).sum::<usize>().saturating_mul(rows + 4))?;
    let rule = |left, middle, right| {
        let bars: Vec<_> = widths.iter().map(|width| "─".repeat(width + 2)).collect();
        format!("{left}{}{right}", bars.join(middle))
    };
    let line = |row: Option<usize>| {
        let cells = columns.iter().zip(&widths).map(|(column, room)| {
            let text = row.map_or(&*column.heading, |row| column.cells.get(&row).map_or("", String::as_str));
            ["│ ", text, &" ".repeat(room - width(text) + 1)].concat()
        });
        cells.collect::<String>() + "│"
    };
    let mut lines = vec![rule('┌', "┬", '┐'), line(None), rule('├', "┼", '┤')];
    lines.extend((0..rows).map(Some).map(line).chain([rule('└', "┴", '┘')]));
    Ok(lines.join("\n"))
}
