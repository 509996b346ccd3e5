// Reads and changes one cell of a sheet. What the marks are worth is the server's business.

export function valueOf(sheet, name, cell) {
  const [row, place] = name.split(":");
  if (row === "penalty") return place <= sheet.penalties ? 1 : null;
  if (sheet.game === "qwinto") return sheet.rows[row].numbers[place - 1];
  const marked = cell.printed ? crossesOf(sheet, row).includes(cell.printed) : sheet.rows[row].locked;
  return marked ? 1 : null;
}

export function setValue(sheet, name, cell, value) {
  const [row, place] = name.split(":");
  if (row === "penalty") return setPenalties(sheet, value ? Number(place) : place - 1);
  if (sheet.game === "qwinto") sheet.rows[row].numbers[place - 1] = value;
  else if (!cell.printed) sheet.rows[row].locked = Boolean(value);
  else {
    const crosses = crossesOf(sheet, row);
    const others = crosses.filter((number) => number !== cell.printed);
    crosses.splice(0, Infinity, ...others, ...(value ? [cell.printed] : []));
  }
  settle(sheet, (finding) => finding.cells.includes(name));
}

export function setPenalties(sheet, count) {
  sheet.penalties = count;
  settle(sheet, (finding) => finding.cells.some(isPenalty));
}

/** Drops the findings that a person has now looked at. The rules' own come back if they hold. */
export function settle(sheet, answered) {
  sheet.findings = sheet.findings.filter((finding) => !answered(finding));
}

export const isPenalty = (name) => name.startsWith("penalty:");

const crossesOf = (sheet, row) => sheet.rows[row]?.crossed ?? sheet.bonus_rows[row];
