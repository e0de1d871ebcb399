// Passes taps to the room's websocket, and puts the parts that Python wrote in their places.
// The browser's key is its only credential. It goes into no address and no element.
const SOCKET = new URL("./room-socket", location).href.replace(/^http/, "ws");
const PATIENCE = 4000, PING_EVERY = 25_000; // milliseconds
const UNREADABLE = 1008; // how the server closes on a request that it will never take
const unsaved = {}; // for a browser that keeps nothing
let asked, here, host, socket, silence, language, invited, screen = { parts: {} }, hidden, offline = false;

function kept(name, value) {
  try {
    if (value !== undefined) localStorage.setItem(`pglab.room.${name}`, value);
    return localStorage.getItem(`pglab.room.${name}`) ?? "";
  } catch {
    return (unsaved[name] = value ?? unsaved[name] ?? "");
  }
}
const random = () => [...crypto.getRandomValues(new Uint32Array(6))].map((each) => each.toString(16).padStart(8, "0")).join("");
const wanted = () => here.page === "room" || kept("code");
const ownLink = () => location.pathname + location.search;
function settingsOf(link) {
  const query = new URL(link, location).searchParams;
  for (const name of here.personal) query.delete(name);
  query.sort();
  return `${window.tab.pageOf(link)}?${query}`;
}

// The latest request is kept until it is answered, and sent again after a lost connection or a reload.
function keepAsking(request) {
  asked = request;
  window.tab.remember("room.asked", JSON.stringify(request));
}
function ask(request) {
  keepAsking({ round: screen.round ?? "", ...request, id: random() });
  if (socket?.readyState === WebSocket.OPEN) send();
  else connect();
}
function send(idle = "look") {
  const request = asked ?? { do: idle };
  language = here.language;
  socket.send(JSON.stringify({ key: kept("key") || kept("key", random()), code: kept("code"), language, ...request }));
  silence ||= setTimeout(lost, PATIENCE); // after a phone's sleep, a socket can look open and be dead
}
function connect() {
  if (socket) return;
  socket = new WebSocket(SOCKET);
  socket.onopen = () => send();
  socket.onmessage = ({ data }) => hear(JSON.parse(data));
  socket.onclose = ({ code }) => {
    if (code === UNREADABLE) keepAsking(null);
    lost();
  };
}
function hangUp() {
  silence = clearTimeout(silence);
  if (socket) Object.assign(socket, { onopen: null, onmessage: null, onclose: null }).close();
  socket = null;
}
function lost() {
  hangUp();
  offline = true;
  draw();
  setTimeout(() => wanted() && connect(), 500 + 1000 * Math.random());
}

function hear(reply) {
  silence = clearTimeout(silence);
  offline = false;
  if (asked && reply.answers === asked.id) keepAsking(null);
  if (reply.parts) {
    const moved = reply.code !== kept("code");
    screen = reply;
    kept("code", reply.code);
    if (moved) settleIn();
    if (reply.csv) {
      const href = URL.createObjectURL(new Blob([reply.csv], { type: "text/csv" }));
      Object.assign(document.createElement("a"), { href, download: `room-${reply.code}.csv` }).click();
    }
  }
  follow();
  draw();
}
function settleIn() {
  const query = (invited = kept("code")) && `room=${invited}`;
  if (here.page === "room") window.tab.open(`room?${query}`, { exactly: true });
  else window.tab.remember("room", query);
}

// The teacher's screen opens once. What the student had, on this page and on that one, waits for their return.
function follow() {
  const summons = `${screen.code}.${screen.summons}`;
  if (!screen.summons || kept("summons") === summons || document.hidden) return;
  kept("summons", summons);
  dispatchEvent(new Event("pausing"));
  const page = window.tab.pageOf(screen.place), before = JSON.parse(window.tab.recall("room.before") || "{}");
  const settings = { [page]: window.tab.recall(page), ...before.settings };
  const untouched = here.page === "room" || (before.brought && settingsOf(before.brought) === settingsOf(location));
  window.tab.remember("room.before", JSON.stringify({ link: untouched ? before.link : ownLink(), settings, brought: screen.place }));
  window.tab.open(screen.place, { exactly: true });
}
function goBack() {
  const { link, settings } = JSON.parse(window.tab.recall("room.before"));
  window.tab.remember("room.before", "");
  for (const page in settings) window.tab.remember(page, settings[page]);
  window.tab.open(link, { exactly: true });
}

const sheet = Object.assign(document.createElement("dialog"), { className: "room" });
sheet.setAttribute("aria-labelledby", "room-title");
sheet.innerHTML = `<div data-part="sheet"></div><p data-part="problem" role="alert"></p>`;
sheet.oncancel = () => void (hidden = screen.showing);

function draw() {
  const atHome = here.page === "room", { parts } = screen;
  const texts = { ...parts, panel: atHome && parts.panel, problem: offline && wanted() ? here.words.offline : parts.problem };
  for (const name of ["bar", "panel", "sheet", "count", "result", "problem"]) {
    for (const element of document.querySelectorAll(`.room [data-part=${name}]`)) {
      if (element.markup === (texts[name] || "")) continue;
      const focused = element.contains(document.activeElement) && document.activeElement.value;
      element.innerHTML = element.markup = texts[name] || "";
      if (focused) [...element.querySelectorAll("button")].find((each) => each.value === focused)?.focus();
    }
  }
  const applies = {
    posed: here.posed,
    elsewhere: !atHome,
    experiment: atHome || here.page === "bandit",
    brought: JSON.parse(window.tab.recall("room.before") || "{}").link,
  };
  for (const button of host.querySelectorAll("[data-when]")) button.hidden = !applies[button.dataset.when];
  host.firstChild.hidden = !host.firstChild.querySelector(":not([hidden])");
  host.toggleAttribute("data-shown", Boolean(!host.firstChild.hidden || texts.panel || texts.problem));
  const open = Boolean(screen.showing) && hidden !== screen.showing;
  if (open && !sheet.open) sheet.showModal();
  if (!open) sheet.close();
}

const LOCALLY = {
  show: () => (hidden = ""),
  hide: () => (hidden = screen.showing),
  return: goBack,
  visit: (link) => {
    hidden = screen.showing;
    window.tab.open(link, { exactly: true });
  },
  leave: () => {
    kept("code", "");
    settleIn();
    ask({ do: "look" });
  },
  end: () => confirm(here.words.sure) && ask({ do: "end" }),
  ask: (subject) => ask({ do: "ask", value: subject || `${here.page}.${here.posed}` }),
  bring: () => ask({ do: "bring", value: here.page + location.search }),
};
function tap({ target }) {
  const button = target.closest("button[data-do]"), name = button?.dataset.do;
  if (!button) return;
  if (name in LOCALLY) LOCALLY[name](button.value);
  else ask({ do: name, value: button.value });
  draw();
}

function wake() {
  if (!wanted()) return hangUp();
  if (socket?.readyState === WebSocket.OPEN) send(language === here.language && screen.code === kept("code") ? "ping" : "look");
  else connect();
}

export default function start(mounted) {
  if (!window.tab) return addEventListener("tab", () => start(mounted), { once: true });
  const { data, parentElement } = mounted, first = !here, arrived = here?.page !== data.page;
  here = data;
  host = parentElement.room ??= parentElement.appendChild(document.createElement("div"));
  if (!host.className) {
    host.className = "room";
    host.innerHTML = `<div data-part="bar"></div><p data-part="problem" role="alert"></p><div data-part="panel"></div>`;
    host.onclick = sheet.onclick = tap;
    host.onsubmit = (event) => {
      event.preventDefault();
      ask({ do: "join", value: event.target.elements.code.value });
    };
  }
  if (first) {
    asked = JSON.parse(window.tab.recall("room.asked") || "null");
    document.body.append(sheet);
    setInterval(wake, PING_EVERY);
    for (const type of ["visibilitychange", "online"]) addEventListener(type, () => document.hidden || wake());
  }
  if (arrived) screen.parts.problem = "";
  if (here.page === "room" && here.invited && here.invited !== invited) ask({ do: "join", value: (invited = here.invited) });
  else if (arrived || language !== here.language) wake();
  draw();
}
