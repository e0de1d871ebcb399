// Fills the slots of Python's markup for the knob's frame, and passes on what is typed. No formula lives here.
export default function ({ data: bytes, parentElement }) {
  const data = JSON.parse(new TextDecoder().decode(bytes));
  const host = (parentElement.live ??= parentElement.appendChild(document.createElement("div")));
  if (host.markup !== data.markup) host.innerHTML = host.markup = data.markup;
  const columns = data.columns.map((column) => {
    let last;
    return column.split("|").map((entry) => (last = entry || last));
  });
  const fit = (box) => (box.style.minWidth = `${box.value.length + 1}ch`);
  // On a phone, the reason for a refusal may lie below the screen.
  const showMessage = () => host.closest(".st-key-side")?.querySelector(".stAlert")?.scrollIntoView({ block: "nearest" });

  const show = () => {
    for (const element of host.querySelectorAll("[data-slot]")) {
      const { refused, templates, chosen, byPart } = data.slots[element.dataset.slot];
      const row = byPart ? window.knobPart : window.knobFrame;
      const fill = (text) => text.replace(/\{(\d+)\}/g, (_, index) => columns[index][row] ?? columns[index][0]);
      const text = refused ?? fill(templates[fill(chosen)]);
      if (!element.name) {
        if (element.text !== text) element.innerHTML = element.text = text;
      } else if (!(element.holdUntil > data.heard)) {
        if (element.type === "checkbox") element.checked = text === "1";
        else if (element.value !== text) element.value = text;
        if (refused !== undefined && element.holdUntil) setTimeout(showMessage, 200);
        element.holdUntil = 0;
        element.setAttribute("aria-invalid", refused !== undefined);
        if (element.type === "text") fit(element);
      }
    }
  };
  // A box keeps what is typed in it until the server has heard of it.
  host.oninput = ({ target }) => {
    target.holdUntil = Infinity;
    if (target.type === "text") fit(target);
  };
  const enter = ({ target }) => {
    if (target.holdUntil !== Infinity) return;
    const text = target.type === "checkbox" ? String(+target.checked) : target.value;
    window.tab.enter([target.name, target.dataset.at ? +target.dataset.at : null, text]);
    target.holdUntil = window.tab.reports;
  };
  // In a form, nothing is sent until it is submitted.
  const leave = (event) => event.target.form || enter(event);
  host.onchange = leave;
  host.onsubmit = (event) => {
    event.preventDefault();
    enter({ target: Object.assign(event.target.elements[0], { holdUntil: Infinity }) });
  };
  host.onclick = ({ target }) => {
    const command = target.closest("button[value]");
    if (command) window.tab.enter([command.dataset.command, null, command.value]);
  };
  for (const box of host.querySelectorAll("input[type=text]")) {
    box.onblur = leave;
    box.onkeydown = (event) => void (event.key === "Enter" && leave(event));
    // One tap and typing replaces the number.
    box.onfocus = () => box.select();
    box.onpointerdown = () => void (box.wasFocused = box === document.activeElement);
    box.onclick = () => box.wasFocused || box.select();
  }

  removeEventListener("knob", host.show);
  addEventListener("knob", (host.show = show));
  show();
  return () => removeEventListener("knob", host.show);
}
