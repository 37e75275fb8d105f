// Filters the grid, and counts the rows that each choice of verdicts would leave under the other filters.

const form = /** @type {HTMLFormElement} */ (document.getElementById("filters"));
const table = /** @type {HTMLTableElement} */ (document.querySelector("table"));
const empty = /** @type {HTMLElement} */ (document.getElementById("empty"));
const choices = [...form.querySelectorAll("input")].filter((input) => input.name === "marks");
const columnCells = [...table.querySelectorAll("td"), ...table.querySelectorAll("th")].filter(
  (cell) => cell.dataset.product,
);
const rows = [...table.rows]
  .filter((row) => row.dataset.directory)
  .map((row) => ({
    element: row,
    text: row.querySelector("th")?.textContent.toLowerCase() ?? "",
    cases: [...row.querySelectorAll("td")].flatMap((cell) =>
      [...cell.querySelectorAll("button")].map((button) => ({ product: cell.dataset.product, mark: button.value })),
    ),
  }));

function filter() {
  const chosen = new FormData(form);
  /** @type {Set<unknown>} */
  const products = new Set(chosen.getAll("product"));
  const directory = chosen.get("directory");
  const words = String(chosen.get("words")).toLowerCase().split(/\s+/);
  const candidates = rows.filter(
    (row) =>
      (!directory || row.element.dataset.directory === directory) && words.every((word) => row.text.includes(word)),
  );
  for (const row of rows) row.element.hidden = true;
  for (const choice of choices) {
    const marks = choice.value.split(" ");
    const kept = candidates.filter((row) =>
      row.cases.some((it) => products.has(it.product) && marks.includes(it.mark)),
    );
    choice.nextElementSibling?.replaceChildren(String(kept.length));
    if (!choice.checked) continue;
    for (const row of kept) row.element.hidden = false;
    table.hidden = kept.length === 0;
    empty.textContent = table.hidden ? "No scenario fits these filters." : "";
  }
  for (const cell of columnCells) cell.hidden = !products.has(cell.dataset.product);
  for (const group of table.tBodies) group.hidden = !group.querySelector("[data-directory]:not([hidden])");
}

if (rows.length > 0) {
  form.hidden = false;
  form.addEventListener("input", filter);
  form.addEventListener("submit", (event) => event.preventDefault());
  // A browser may restore the form's values after this script has run.
  addEventListener("pageshow", filter);
  filter();
}
