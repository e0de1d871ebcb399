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

  const bytes = (text) => new Blob([text]).size;
  const fits = (text) => (refusal.hidden = bytes(text) <= data.mostBytes);
  const isShort = (text) => bytes(JSON.stringify(text)) <= data.longestMessage;
  const upload = (text) => {
    const [chooser, chosen] = [document.querySelector(".stFileUploader input"), new DataTransfer()];
    chosen.items.add(new File([text], "pasted.csv"));
    chooser.files = chosen.files;
    chooser.dispatchEvent(new Event("change", { bubbles: true }));
  };
  const check = () => {
    if (!box.value.trim() || !fits(box.value)) return;
    draft = sent = box.value;
    keep();
    if (isShort(sent)) enter([data.entry, null, sent], ...data.also);
    else upload(sent);
  };
  box.onpaste = (event) => fits(event.clipboardData.getData("text")) || event.preventDefault();
  box.oninput = () => remember("draft", (draft = box.value));
  box.onkeydown = (event) => void (event.key === "Enter" && (event.ctrlKey || event.metaKey) && check());
  button.onclick = check;

  if (data.missing && sent && isShort(sent)) enter([data.entry, null, sent]);
  if (data.checking && data.checking !== seen.checking) document.querySelector(".stMain").scrollTo(0, 0); // to the verdict
}
