// The box for a pasted table. The tab keeps its text, and sends it again to a server that has lost it.
let sent, draft; // here as well as in sessionStorage, which has no room for a large table

export default function start({ data, parentElement }) {
  if (!window.tab) return addEventListener("tab", () => start({ data, parentElement }), { once: true });
  const [label, box, refusal, button] = parentElement.querySelector(".paste").children;
  const seen = box.seen ?? data;
  const { recall, remember, enter } = window.tab;
  const keep = () => {
    remember("draft", draft);
    remember("sent", sent);
  };
  draft ??= recall("draft");
  sent ??= recall("sent");
  if (data.resets > seen.resets) {
    box.value = draft = sent = "";
    refusal.hidden = true;
    keep();
  }
  if (!box.seen) box.value = draft;
  box.seen = data;
  [label.textContent, box.placeholder] = [data.words.label, data.words.placeholder];
  [button.textContent, refusal.textContent] = [data.words.button, data.words.tooLarge];

  // Refused here, because a message past the server's own limit would close the connection.
  const fits = (text) => {
    const bytes = (each) => new Blob([each]).size;
    refusal.hidden = bytes(text) <= data.mostBytes && bytes(JSON.stringify(text)) <= 1.15 * data.mostBytes;
    return refusal.hidden;
  };
  const check = () => {
    if (!box.value.trim() || !fits(box.value)) return;
    draft = sent = box.value;
    keep();
    enter([data.entry, null, sent], ...data.also);
  };
  box.onpaste = (event) => fits(event.clipboardData.getData("text")) || event.preventDefault();
  box.oninput = () => remember("draft", (draft = box.value));
  box.onkeydown = (event) => void (event.key === "Enter" && (event.ctrlKey || event.metaKey) && check());
  button.onclick = check;

  if (data.missing && sent) enter([data.entry, null, sent]);
  if (data.checking && data.checking !== seen.checking) document.querySelector(".stMain").scrollTo(0, 0); // to the verdict
}
