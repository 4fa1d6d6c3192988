// A table's first rows, with buttons above each column for its role. Users' text is only ever set as text.
const TITLES = { item: "Item", label: "Label", "": "Skip" };
const FITTING_COLUMNS = 6;

function added(parent, tag, text = "") {
  const child = parent.appendChild(document.createElement(tag));
  child.textContent = text;
  return child;
}

// The middle of each long run of one role hides behind a button, so that every role is in sight.
function foldRuns(columns, roles) {
  for (let start = 0, end = 0; start < roles.length; start = end) {
    while (end < roles.length && roles[end] === roles[start]) end++;
    const middle = columns.slice(start + 2, end - 1);
    if (middle.length < 2) continue;
    const marks = middle[0].map((cell) => cell.parentElement.insertBefore(document.createElement("td"), cell));
    for (const mark of marks) Object.assign(mark, { className: "fold" }).dataset.role = roles[start];
    for (const mark of marks.slice(1)) mark.textContent = "…";
    for (const cell of middle.flat()) cell.hidden = true;
    added(marks[0], "button", `${middle.length} more`).onclick = () => {
      for (const mark of marks) mark.remove();
      for (const cell of middle.flat()) cell.hidden = false;
    };
  }
}

export default function ({ parentElement, data, setTriggerValue }) {
  const table = parentElement.querySelector("table");
  const apply = parentElement.querySelector(".apply");
  const shown = JSON.stringify(data);
  if (table.dataset.shown === shown) return; // keep what was chosen but not yet applied
  table.dataset.shown = shown;
  table.replaceChildren();

  let roles = [...data.roles];
  let lastClicked = null;
  const touched = new Set();
  const [choices, names] = [added(table, "tr"), added(table, "tr")];
  const lines = data.rows.map(() => added(table, "tr"));
  const columns = data.columns.map((name, at) => {
    const group = added(added(choices, "td"), "div");
    group.setAttribute("role", "group");
    group.setAttribute("aria-label", name);
    for (const [role, title] of Object.entries(TITLES)) {
      Object.assign(added(group, "button", title), { value: role, onclick: (event) => choose(at, role, event) });
    }
    const cells = lines.map((line, row) => added(line, "td", data.rows[row][at]));
    for (const cell of cells) cell.title = cell.textContent;
    return [group.parentElement, added(names, "th", name), ...cells];
  });
  choices.className = "choices";
  if (columns.length > FITTING_COLUMNS) foldRuns(columns, roles);

  function choose(at, role, event) {
    const isOnlyOne = role === "label" || roles.filter((own) => own === role).length === 1;
    if (event.shiftKey && lastClicked !== null) {
      roles.fill(role, Math.min(at, lastClicked), Math.max(at, lastClicked) + 1);
    } else if (role && isOnlyOne && !(event.ctrlKey || event.metaKey)) {
      roles = roles.map((own) => (own === role ? "" : own));
    }
    roles[at] = role;
    lastClicked = at;
    touched.add(at);
    paint();
  }

  function paint() {
    columns.forEach((cells, at) => {
      for (const cell of cells) cell.dataset.role = roles[at];
      for (const button of cells[0].querySelectorAll("button")) {
        const isOpen = !roles[at] && !data.isSettled && !touched.has(at);
        button.setAttribute("aria-pressed", button.value === roles[at] && !isOpen);
      }
    });
    apply.disabled = roles.every((role, at) => role === data.roles[at]);
  }

  apply.onclick = () => setTriggerValue("roles", roles);
  paint();
}
