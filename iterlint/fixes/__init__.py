"""From what a rule wants changed to edits, and to the help line that says the same in words."""

from __future__ import annotations

from contextlib import suppress

from iterlint.analysis.summaries import Summaries
from iterlint.fixes import rearranging
from iterlint.fixes.adding import add_check
from iterlint.fixes.draft import Advice, Unsafe
from iterlint.rules.rule import AddCheck, LeaveAfter, LimitRun, MoveCheck, Remedy


def advise(analysis: Summaries, remedy: Remedy | str) -> Advice:
    match remedy:
        case AddCheck(verdict, form):
            return add_check(analysis, verdict, form)
        case MoveCheck(verdict):
            with suppress(Unsafe):
                return rearranging.move_check(analysis, verdict)
            return add_check(analysis, verdict, verdict.form)
        case LimitRun(verdict):
            return rearranging.limit_run(analysis, verdict)
        case LeaveAfter(emitter):
            return rearranging.leave_after(analysis, emitter)
    return Advice(remedy)
