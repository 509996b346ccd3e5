"""Sheets and results as plain data, with their messages in the language being spoken."""

from typing import Any

from scanner.errors import PageError
from scanner.result import Result, ScoredSheet, Table, Unread
from scanner.rules import Finding, QwintoSheet, QwixxSheet
from scanner.rules.doubts import Doubt
from scanner.rules.names import box_name
from scanner.rules.sheet import Sheet
from scanner.rules.variants import COLOURS

Json = dict[str, Any]


def result(result: Result) -> Json:
    return {
        "source": result.source,
        "page": result.page,
        "pages": result.pages,
        "error": result.error and _problem(result.error),
        **({"blank": True} if result.blank else {}),
        "unread": [{"corners": each.corners, **_problem(each)} for each in result.unread],
        "table": result.table and table(result.table),
        "sheets": [sheet(each) for each in result.sheets],
        **result.own,
    }


def table(table: Table) -> Json:
    return {**vars(table), "findings": [finding(each) for each in table.findings]}


def sheet(sheet: ScoredSheet) -> Json:
    return {
        "game": sheet.marks.game,
        "variant": sheet.marks.variant,
        "status": sheet.status,
        "player": sheet.player,
        "accepted": sheet.accepted,
        **marks(sheet.marks),
        "total": sheet.total,
        **({"ruling": dict(vars(sheet.ruling))} if sheet.ruling else {}),
        "written_total": sheet.written.get("total"),
        "written_sums": {box: n for box, n in sheet.written.items() if box != "total"},
        "findings": [finding(each) for each in sheet.findings],
        "corners": sheet.corners and [list(corner) for corner in sheet.corners],
        "confidence": {str(cell): chance for cell, chance in sheet.confidence.items()},
        **sheet.own,
    }


def marks(marks: Sheet) -> Json:
    return {
        "game": marks.game,
        "variant": marks.variant,
        **(_qwixx(marks) if isinstance(marks, QwixxSheet) else {}),
        **(_qwinto(marks) if isinstance(marks, QwintoSheet) else {}),
        "extras": marks.extras,
        "penalties": marks.penalties,
        "penalty_boxes": [*marks.penalty_boxes],
        "total": marks.total,
    }


def finding(finding: Finding) -> Json:
    written: Json = {
        "code": finding.code,
        "severity": finding.severity,
        "message": finding.message,
        "cells": [str(cell) for cell in finding.cells],
    }
    if finding.args is not None:
        written["args"] = dict(finding.args)
    if isinstance(finding, Doubt):
        written["read"] = [*finding.read]
        written["rivals"] = [{"read": [*r.read], "chance": r.chance} for r in finding.rivals]
    return written


def cells(marks: Sheet) -> dict[str, Json]:
    """All that a page needs to draw, name and change each cell, and each box of the score line."""
    grid = {
        str(cell): {
            "label": marks.describe(cell),
            "row": cell.row,
            "place": cell.place,
            **{key: value for key, value in vars(space).items() if value is not None},
        }
        for cell, space in marks.spaces.items()
    }
    return grid | {box: {"label": box_name(box), "kind": "sum"} for box in [*marks.sums, "total"]}


def _qwixx(marks: QwixxSheet) -> Json:
    rows = {
        c: {"crossed": [*marks.crossed[c]], "locked": c in marks.locks, "points": marks.points(c)}
        for c in COLOURS
    }
    bonus_rows = {row: [*marks.crossed[row]] for row in marks.rules.bonus_rows}
    return {
        **({"zigzag": marks.zigzag} if marks.zigzag else {}),
        "rows": rows,
        **({"bonus_rows": bonus_rows} if bonus_rows else {}),
    }


def _qwinto(marks: QwintoSheet) -> Json:
    rows = {c: {"numbers": [*row], "points": marks.points(c)} for c, row in marks.numbers.items()}
    return {
        "rows": rows,
        "bonuses": marks.bonuses,
        "scoring": marks.scoring,
        "skip_penalty": marks.skip_penalty,
    }


def _problem(problem: PageError | Unread) -> Json:
    return {"code": problem.code, "message": problem.message}
