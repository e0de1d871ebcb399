// Shows the glossary's entry for a tapped term. A term's first use is a link, and other tapped text is looked up.
const UNLINKED = ".katex span, .stVegaLiteChart text, table.numbers:not(.editable) :is(th, td), .chain, :is(.st-key-prose, .st-key-lead, .st-key-guide, .st-key-takeaway, .readout) :is(p, li)";

export default function ({ data: bytes }) {
  const { entries, forms, pattern, close } = JSON.parse(new TextDecoder().decode(bytes));
  const sheet = (window.meanings ??= document.body.appendChild(document.createElement("dialog")));
  sheet.className = "meaning";
  sheet.setAttribute("aria-labelledby", "meaning-title");

  const lookUp = (event) => {
    const { target } = event;
    if (target.closest(".katex")) {
      const glyph = (target.closest(".accent") ?? target).textContent.replace("A^", "Â").trim();
      const symbols = [...document.querySelectorAll(".st-key-formulas a")];
      return symbols.find((link) => glyph && link.textContent.startsWith(glyph))?.hash.slice(6) ?? forms[glyph];
    }
    const caret = document.caretRangeFromPoint?.(event.clientX, event.clientY);
    if (!caret || !target.contains(caret.startContainer) || !getSelection().isCollapsed) return;
    const found = [...caret.startContainer.textContent.matchAll(new RegExp(pattern, "g"))];
    const at = caret.startOffset;
    return forms[found.find((each) => each.index <= at && at <= each.index + each[0].length)?.[0]];
  };
  const tap = (event) => {
    const link = event.target.closest("a[href^='#term-']");
    const term = link ? link.hash.slice(6) : !event.target.closest("a") && event.target.closest(UNLINKED) && lookUp(event);
    if (event.target === sheet) sheet.close(); // the backdrop
    if (!entries[term]) return;
    event.preventDefault();
    const [title, meaning] = entries[term];
    sheet.innerHTML = `<form method="dialog"><h2 id="meaning-title">${title}</h2><p>${meaning}</p><button>${close}</button></form>`;
    if (!sheet.open) sheet.showModal();
    sheet.querySelector("button").focus();
  };
  sheet.listeners?.abort();
  const { signal } = (sheet.listeners = new AbortController());
  addEventListener("click", tap, { signal, capture: true });
  addEventListener("leaving", () => sheet.close(), { signal });
}
