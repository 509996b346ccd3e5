"""Results as people see them: scorecards, spreadsheets, reports and pictures."""

# Near the start of every picture and report, so that a later run knows them for its own.
SIGNATURE = "made by rollscan"
