"""Results as people see them: scorecards, spreadsheets, reports and pictures."""

from scanner import SIGNATURE

__all__ = ["SIGNATURE"]
