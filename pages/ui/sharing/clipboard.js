// A classroom's plain-HTTP address has no navigator.clipboard, which Streamlit's copy buttons call.
export default function () {
  navigator.clipboard ??= {
    async writeText(text) {
      const carrier = Object.assign(document.createElement("pre"), { textContent: text });
      carrier.style.cssText = "position: fixed; opacity: 0; user-select: text";
      (document.querySelector("[role=dialog]") ?? document.body).append(carrier);
      getSelection().selectAllChildren(carrier);
      const copied = document.execCommand("copy");
      carrier.remove();
      if (!copied) throw new Error("the browser refused to copy");
    },
  };
}
