// What the reader has read and solved. It stays in this browser, and the server never hears of it.
const KEY = "pglab.progress";

function recalled() {
  try {
    const { read, solved, last } = JSON.parse(localStorage.getItem(KEY));
    return { read: new Set(read), solved: new Set(solved), last };
  } catch {
    return { read: new Set(), solved: new Set() };
  }
}

export default function ({ data, parentElement }) {
  let { read, solved, last } = recalled();
  if (data.step) read.add(data.step);
  if (data.resumable) last = data.step;
  if (data.solved) solved.add(data.solved);
  try {
    localStorage.setItem(KEY, JSON.stringify({ read: [...read], solved: [...solved], last }));
  } catch {}
  if (!data.markup) return;

  const host = (parentElement.progress ??= parentElement.appendChild(document.createElement("div")));
  host.innerHTML = data.markup;
  for (const element of host.querySelectorAll("[hidden]")) {
    const { ifLast, ifRead, ifSolved } = element.dataset;
    const earned =
      (ifLast && ifLast === last) ||
      ifRead?.split(" ").every((step) => read.has(step)) ||
      [...solved].some((problem) => problem.startsWith(`${ifSolved}.`));
    element.hidden = !earned;
  }
}
