// Ends every component's script. As one page replaces another, Streamlit may start the old page's components after
// the new page's. So a stale one waits: it is either removed, or confirmed by the run under way.
export default function (mounted) {
  const own = mounted.parentElement, place = own.closest("[data-stale]");
  const startIfCurrent = () => {
    if (!place?.isConnected || place.dataset.stale === "true") return;
    own.watcher.disconnect();
    own.cleanUp = component(mounted);
  };
  own.watcher?.disconnect();
  own.watcher = new MutationObserver(startIfCurrent);
  own.watcher.observe(place ?? own, { attributeFilter: ["data-stale"] });
  startIfCurrent();
  return () => {
    own.watcher.disconnect();
    own.cleanUp?.();
  };
}
