// One step of the Back button for each thing that the visitor does. Streamlit adds a step for a page, for each part of
// its address that changes, and for each value of a sweep.
if (history.pushState === History.prototype.pushState) {
  let hasActed = false;
  for (const act of ["click", "pointerup", "keydown", "change", "drop"]) {
    addEventListener(act, () => (hasActed = true), { capture: true });
  }
  history.pushState = (...entry) => {
    History.prototype[hasActed ? "pushState" : "replaceState"].apply(history, entry);
    hasActed = false;
  };
}
