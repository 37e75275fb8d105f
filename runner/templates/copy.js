// Makes the button beside each command copy it.

for (const command of document.querySelectorAll(".command")) {
  const field = command.querySelector("textarea");
  const button = command.querySelector("button");
  if (!field || !button) continue;
  button.hidden = false;
  button.addEventListener("click", async () => {
    try {
      await navigator.clipboard.writeText(field.value);
      button.textContent = "Copied";
    } catch {
      // A page that is served over plain HTTP has no clipboard.
      field.focus();
      field.select();
      button.textContent = "Selected";
    }
  });
  button.addEventListener("blur", () => {
    button.textContent = "Copy";
  });
}
