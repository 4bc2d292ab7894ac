//! The declaration plan.

use super::Tables;
use super::strings::Strings;
use crate::error::require;
use crate::{Defect, Export, Goal, Name, Phase, Plan, Request, ScopeIndex};

/// The most code units in the key of an import attribute. It bounds the cost of checking their order.
pub const MAX_ATTRIBUTE_KEY_LENGTH: usize = 256;

pub(super) fn check(plan: &Plan, goal: Goal, tables: &mut Tables) -> Result<(), Defect> {
    let has_globals = !plan.globals.is_empty();
    let has_imports = !plan.requests.is_empty() || !plan.imports.is_empty();
    let has_module_bindings = !plan.exports.is_empty() || !plan.hoisted.is_empty();
    let misfit = match goal {
        Goal::Script => has_imports || has_module_bindings,
        Goal::Module => has_globals,
        Goal::CommonJs => has_globals || has_imports || has_module_bindings,
        Goal::Eval => has_module_bindings,
    };
    require(!misfit, Defect::PlanGoal)?;

    for global in &plan.globals {
        tables.strings.check_name(Name(global.name.0))?;
    }
    for request in &plan.requests {
        check_request(request, &tables.strings)?;
    }
    for import in &plan.imports {
        check_use(plan, import.request, import.name.is_some())?;
        tables.strings.check_optional(import.name)?;
        tables.strings.check_index(import.local_name)?;
    }
    if goal == Goal::Module { check_module_bindings(plan, tables) } else { Ok(()) }
}

fn check_request(request: &Request, strings: &Strings) -> Result<(), Defect> {
    strings.check_index(request.specifier)?;
    let mut previous = None;
    for &(key, value) in &request.attributes {
        let key = strings.text(key)?;
        strings.check_index(value)?;
        require(key.code_units().nth(MAX_ATTRIBUTE_KEY_LENGTH).is_none(), Defect::AttributeKeyTooLong)?;
        let sorted = previous.replace(key).is_none_or(|previous| previous.code_units().lt(key.code_units()));
        require(sorted, Defect::AttributeOrder)?;
    }
    Ok(())
}

/// A deferred or source-phase request gives only the module itself.
fn check_use(plan: &Plan, request: u32, takes_bindings: bool) -> Result<(), Defect> {
    let request = plan.requests.get(request as usize).ok_or(Defect::RequestIndex)?;
    require(request.phase == Phase::Evaluation || !takes_bindings, Defect::RequestPhase)
}

fn check_module_bindings(plan: &Plan, tables: &mut Tables) -> Result<(), Defect> {
    let scope = tables.scopes.id(Some(ScopeIndex(0)))?;
    tables.strings.start_group();
    for export in &plan.exports {
        match *export {
            Export::Local { name, slot } => {
                tables.strings.join_group(name, Defect::DuplicateExport)?;
                tables.scopes.check_slot(scope, 0, slot, false)?;
            }
            Export::Indirect { name, request, import } => {
                tables.strings.join_group(name, Defect::DuplicateExport)?;
                tables.strings.check_optional(import)?;
                check_use(plan, request, import.is_some())?;
            }
            Export::Star { request } => check_use(plan, request, true)?,
        }
    }
    for hoisted in &plan.hoisted {
        tables.scopes.check_slot(scope, 0, hoisted.slot, false)?;
        tables.closure(0, hoisted.function, scope, false)?;
    }
    Ok(())
}
