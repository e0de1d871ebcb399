// The tab owns the visitor's state: the address holds the open page's settings, and sessionStorage the other pages'.
// Reports to the server are numbered and each answer names the last one heard, so a late answer changes nothing.
const root = new URL("./", location);
let names, send;
let arrived = 0, lastFullReport = 0, reconnecting = false, entries = [], widgets = {};
let address = new URL(location), provisional = true; // a provisional address is corrected in place by its answer

const pageOf = (url) => url.pathname.slice(root.pathname.length) || names.pages[0];

// A host that frames the app keeps its own parameters in the address.
function embedded(url) {
  for (const name of [...url.searchParams.keys()]) if (name.startsWith("embed")) url.searchParams.delete(name);
  for (const [name, value] of address.searchParams) if (name.startsWith("embed")) url.searchParams.append(name, value);
  return url;
}

const tab = {
  reports: 0,
  heard: 0,
  pageOf: (link) => pageOf(new URL(link, root)),
  recall(key) {
    try { return sessionStorage.getItem(`pglab.${key}`) ?? ""; } catch { return ""; }
  },
  remember(key, text) {
    try {
      sessionStorage.removeItem(`pglab.${key}`); // if there is no room, the older text must not come back instead
      sessionStorage.setItem(`pglab.${key}`, text);
    } catch {}
  },
  // The address takes a knob's `parameter` at once, whether or not the server can be reached.
  preview(name, parameter) {
    const url = new URL(address);
    url.searchParams.set(name, parameter);
    go(url, !provisional);
    provisional = true;
  },
  enter(...made) {
    for (const [name, at, text] of made) {
      if (name === names.pasted) entries = entries.filter((entry) => entry.name !== name); // keeps a report short
      entries.push({ number: tab.reports + 1, name, at, text });
    }
    // Only the view need run again, unless the server has yet to confirm that it knows this page.
    report(tab.heard >= lastFullReport ? window.latestAnswer?.sendToView : undefined);
  },
  // Another page comes back as it was left, in this visitor's language, with whatever the link sets.
  // `exactly` leaves it nothing but what the link sets.
  open(link, { exactly } = {}) {
    const url = new URL(link || ".", root);
    let query = new URLSearchParams(exactly ? "" : tab.recall(pageOf(url)));
    if (url.search) { // a link to a view closes a challenge
      if (query.has(names.guess)) query = new URLSearchParams(query.get(names.own) ?? "");
      query.delete(names.quiz);
    }
    for (const [name, value] of url.searchParams) query.set(name, value);
    for (const name of names.personal) {
      if (address.searchParams.has(name)) query.set(name, address.searchParams.get(name));
      else query.delete(name);
    }
    url.search = query;
    arrive(embedded(url), true);
    document.querySelector(".stMain").scrollTop = 0;
  },
  hear(answer) {
    widgets = answer.widgets;
    tab.heard = answer.heard;
    entries = entries.filter((entry) => entry.number > answer.heard);
    if (answer.heard < tab.reports) {
      if (answer.page !== pageOf(address)) tab.remember(answer.page, answer.query);
      return;
    }
    const url = new URL(`${answer.page === names.pages[0] ? "" : answer.page}?${answer.query}`, root);
    go(embedded(url), !provisional);
    provisional = false;
    // A new session drops a slider's move until it has drawn the view. Another report carries that move to it.
    if (reconnecting) report();
    reconnecting = false;
  },
};

function report(channel = send) {
  const query = address.search.slice(1);
  if (channel === send) lastFullReport = tab.reports + 1;
  channel("report", { number: ++tab.reports, page: pageOf(address), query, arrived, entries, widgets });
}

// Safari refuses more than 100 history calls in 30 s, so past half of that they are spaced out.
let writes = [], timer, wantsEntry = false;
function go(url, newEntry) {
  url.search = url.searchParams; // no bare "?"
  wantsEntry ||= newEntry && url.href !== address.href;
  address = url;
  tab.remember(pageOf(url), url.search.slice(1));
  writes = writes.filter((time) => time > performance.now() - 30_000);
  if (writes.length < 50) write();
  else timer ||= setTimeout(write, 700);
}
function write() {
  if (address.href !== location.href) {
    History.prototype[wantsEntry ? "pushState" : "replaceState"].call(history, null, "", address);
    writes.push(performance.now());
  }
  clearTimeout(timer);
  timer = wantsEntry = false;
}

function arrive(url, newEntry) {
  dispatchEvent(new Event("leaving"));
  wantsEntry = false;
  go(url, newEntry);
  [provisional, arrived, entries] = [true, tab.reports + 1, []];
  report();
}

function follow(event) {
  const link = event.target.closest("a[href]:not([download], [href^='#'])");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey || link.target === "_blank") return;
  const url = new URL(link.getAttribute("href") || ".", root);
  if (url.origin !== root.origin || !names.pages.includes(pageOf(url))) return;
  event.preventDefault();
  tab.open(url);
  setTimeout(() => document.querySelector("[data-testid=stSidebarCollapseButton] button")?.click());
}

function takeCharge() {
  history.pushState = history.replaceState = () => {}; // Streamlit would write late answers under the wrong page
  // Capturing puts the report into the request that Streamlit sends for the same event.
  addEventListener("popstate", () => arrive(new URL(location), false), true);
  addEventListener("click", follow, true);
  // A report made as the connection drops waits in Streamlit for its return, when the session may be gone.
  new MutationObserver(() => {
    reconnecting = true;
    report();
  }).observe(document.querySelector(".stApp"), { attributeFilter: ["data-test-connection-state"] });
  // Components start in any order, so the others must not find the tab before it can serve them.
  window.tab = tab;
  if (window.latestAnswer) tab.hear(window.latestAnswer);
  dispatchEvent(new Event("tab"));
}

export default function ({ data, setStateValue }) {
  const first = !send;
  [names, send] = [data, setStateValue];
  if (first) takeCharge();
}
