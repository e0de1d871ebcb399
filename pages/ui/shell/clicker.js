// A presenter's clicker sends Page Down and Page Up.
const KEYS = { PageDown: 1, PageUp: -1 };
let aim; // the step last asked for, so that a second press need not wait for the first one's answer

export default function ({ data }) {
  const walk = (event) => {
    if (!(event.key in KEYS) || document.querySelector("dialog[open], [role=dialog]")) return;
    event.preventDefault();
    event.stopPropagation();
    const waiting = aim && window.tab.heard < aim.report;
    const step = waiting ? aim.step + KEYS[event.key] : data.here + (data.astray ? 0 : KEYS[event.key]);
    if (event.repeat || !data.links[step]) return;
    document.activeElement.blur(); // or a move of the knob or a box, not yet sent, would arrive on the next step
    window.tab.open(data.links[step]);
    aim = { step, report: window.tab.reports };
  };
  removeEventListener("keydown", window.clicker, true);
  addEventListener("keydown", (window.clicker = walk), true);
  return () => removeEventListener("keydown", walk, true);
}
