// Opens the dialog behind a cell, and keeps the page's address on the cell that is open. The address holds the names of
// the scenario and the engine, so it finds the same cell in the page of another run.

const dialogs = [...document.querySelectorAll("dialog")];
const absent = /** @type {HTMLElement} */ (document.getElementById("absent"));

/** @param {HTMLDialogElement} dialog */
function show(dialog) {
  for (const other of dialogs) if (other !== dialog) other.close();
  absent.textContent = "";
  dialog.showModal();
  const { scenario = "", engine = "", protocol = "" } = dialog.dataset;
  const names = String(new URLSearchParams({ scenario, engine, protocol }));
  history.replaceState(null, "", `#${names.replaceAll("%2F", "/").replaceAll("%40", "@")}`);
}

/**
 * Brings the cell of a dialog into view. The focus returns there when the dialog closes.
 * @param {HTMLDialogElement} dialog
 */
function focusCell(dialog) {
  const cell = document.querySelector(`td > [commandfor="${dialog.id}"]`);
  cell?.scrollIntoView({ block: "center", inline: "nearest" });
  if (cell instanceof HTMLElement) cell.focus();
}

function followAddress() {
  const wanted = new URLSearchParams(location.hash.slice(1));
  const [scenario, engine, protocol] = ["scenario", "engine", "protocol"].map((name) => wanted.get(name));
  if (scenario === null) return;
  for (const dialog of dialogs) dialog.close();
  const ofScenario = dialogs.filter((dialog) => dialog.dataset.scenario === scenario);
  const ofEngine = ofScenario.filter((dialog) => dialog.dataset.engine === engine);
  const found = ofEngine.find((dialog) => dialog.dataset.protocol === protocol) ?? ofEngine[0];
  const nearest = found ?? ofScenario[0];
  if (nearest) focusCell(nearest);
  if (found) show(found);
  else absent.textContent = `This run has no result for ${scenario}${nearest && engine ? ` on ${engine}` : ""}.`;
}

document.addEventListener("click", (event) => {
  if (!(event.target instanceof Element)) return;
  const id = event.target.closest("[commandfor]")?.getAttribute("commandfor");
  const dialog = dialogs.find((dialog) => dialog.id === id);
  if (!dialog) return;
  // Newer browsers would open it by themselves, which keeps the cells working where scripts are blocked.
  event.preventDefault();
  show(dialog);
});
for (const dialog of dialogs) {
  dialog.addEventListener("close", () => {
    if (!dialogs.some((other) => other.open)) history.replaceState(null, "", location.pathname + location.search);
  });
}
addEventListener("hashchange", followAddress);
followAddress();
