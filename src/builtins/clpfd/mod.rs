//! library(clpfd): translates between Prolog terms and the solver in `fd`.

mod arithmetic;
mod bridge;
mod domains;
mod fold;
mod globals;
mod labeling;
mod logic;
mod options;
mod residue;
mod settings;

pub use settings::Settings;

use crate::engine::{Builtin, SolverHooks};

pub(super) const TABLES: &[&[Builtin]] = &[
    arithmetic::BUILTINS,
    domains::BUILTINS,
    globals::BUILTINS,
    labeling::BUILTINS,
    logic::BUILTINS,
    residue::BUILTINS,
];

pub const HOOKS: SolverHooks = SolverHooks {
    follow_bindings: bridge::follow_bindings,
    goals_for_copy: |m, vars| residue::residual_goals(m, vars, true),
};
