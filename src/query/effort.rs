//! The figures of a status line.

use crate::engine::Machine;

/// The work that has been done since some moment.
#[derive(Clone, Copy)]
pub struct Effort {
    earlier_inferences: u64,
}

impl Effort {
    pub fn begin(m: &mut Machine) -> Self {
        let solver = m.solver().1;
        (solver.nodes, solver.best, solver.is_stuck_in_order) = (0, None, false);
        Self { earlier_inferences: m.inferences() }
    }

    pub fn text(self, m: &Machine) -> String {
        let inferences = rounded(m.inferences() - self.earlier_inferences);
        let mut text = format!("{inferences} inferences, {} MB", m.memory_used().div_ceil(1 << 20));
        let solver = m.solver_as_is();
        if solver.nodes > 0 {
            text += &format!(", {} nodes", rounded(solver.nodes));
        }
        if let Some(best) = &solver.best {
            text += &format!(", best {}", best.objective.big());
        }
        text
    }
}

fn rounded(count: u64) -> String {
    match count {
        ..100_000 => count.to_string(),
        100_000..1_000_000_000 => format!("{:.1} million", count as f64 / 1e6),
        _ => format!("{:.2} billion", count as f64 / 1e9),
    }
}
