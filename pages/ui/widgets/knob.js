// Picks one of the frames that Python computed: no formula lives here. Streamlit calls this again on new data.
const ARROWS = { ArrowLeft: -1, ArrowDown: -1, ArrowRight: 1, ArrowUp: 1 };

export default function ({ data: bytes, parentElement }) {
  const data = JSON.parse(new TextDecoder().decode(bytes));
  const find = (selector) => parentElement.querySelector(selector);
  const slider = find("input"), play = find(".play"), speed = find(".speed");
  // `moved`: the frame on screen has not been reported yet.
  const state = (slider.state ??= { speed: 0, frame: data.frame, part: 0, moved: false });
  const values = data.values.split("|"), last = values.length - 1;
  // A frame may have parts, such as an episode's moves. The slider goes by frames, and the player by parts.
  const counts = data.parts?.counts ?? values.map(() => 1), firsts = [0];
  for (const count of counts) firsts.push(firsts.at(-1) + count);
  const atTheEnd = () => window.knobPart === firsts.at(-1) - 1;

  const show = (frame, part = 0) => {
    window.knobFrame = state.frame = Math.min(Math.max(frame, 0), last);
    state.part = Math.min(part, counts[state.frame] - 1);
    window.knobPart = firsts[state.frame] + state.part;
    slider.value = data.low + state.frame * data.step;
    slider.style.setProperty("--filled", state.frame / (last || 1));
    slider.ariaValueText = find(".value").textContent = values[state.frame];
    dispatchEvent(new CustomEvent("knob", { detail: state.frame })); // the charts and live text listen for this
  };
  const move = (frame, part) => {
    state.moved = true;
    show(frame, part);
  };
  const moveBy = (parts) => {
    const to = Math.min(Math.max(window.knobPart + parts, 0), firsts.at(-1) - 1);
    const frame = firsts.findLastIndex((first) => first <= to);
    move(frame, to - firsts[frame]);
  };
  const preview = () => {
    const text = values[state.frame].replaceAll("−", "-"), entries = data.parameter.split("_");
    entries[data.at ?? 0] = text;
    window.tab.preview(data.name, entries.join("_"));
    if (data.parts) window.tab.preview(data.parts.name, state.part);
    state.previewed = performance.now();
    return text;
  };
  const setPlaying = (playing) => {
    clearInterval(state.timer);
    const stride = Math.ceil(data.speeds[state.speed] / 50); // a screen cannot show every one of 200 a second
    state.timer = playing && setInterval(advance, (1000 * stride) / data.speeds[state.speed], stride);
    play.ariaLabel = playing ? data.words.pause : data.words.play;
    play.classList.toggle("playing", Boolean(playing));
    document.querySelector(".readout")?.setAttribute("aria-busy", Boolean(playing));
    speed.textContent = data.words.speed.replace("#", data.speeds[state.speed]);
  };
  const release = () => {
    setPlaying(false);
    if (state.moved) {
      const part = data.parts ? [[data.parts.name, null, String(state.part)]] : [];
      window.tab.enter([data.name, data.at, preview()], ...part);
    }
    state.moved = false;
  };
  const advance = (stride) => {
    moveBy(stride);
    if (atTheEnd()) release();
    else if (!(performance.now() - state.previewed < 1000)) preview();
  };
  const step = (parts) => {
    moveBy(parts);
    release();
  };

  slider.oninput = () => {
    setPlaying(false);
    move(Math.round((slider.valueAsNumber - data.low) / data.step));
  };
  slider.onkeydown = (event) => void (state.keyHeld = event.repeat); // a held key reports once, when it comes up
  slider.onchange = () => state.keyHeld || release();
  slider.onkeyup = slider.onpointerup = slider.onblur = () => {
    state.keyHeld = false;
    if (!state.timer) release();
  };
  play.onclick = () => {
    if (state.timer) return release();
    moveBy(atTheEnd() ? -Infinity : 0);
    setPlaying(true);
  };
  find(".back").onclick = () => step(-1);
  find(".forward").onclick = () => step(1);
  speed.onclick = () => {
    state.speed = (state.speed + 1) % data.speeds.length;
    setPlaying(state.timer);
  };

  state.listeners?.abort();
  const { signal } = (state.listeners = new AbortController());
  const listen = (type, listener) => addEventListener(type, listener, { signal, capture: true });
  // Only while it waits at the bottom of a phone's screen may it cover the picture.
  const atTheBottom = ([{ boundingClientRect: box }]) => find(".knob").classList.toggle("waiting", box.bottom > innerHeight - 8);
  const watcher = new IntersectionObserver((all) => atTheBottom(all.slice(-1)), { rootMargin: "0px 0px -8px", threshold: 1 });
  watcher.observe(find(".knob"));
  signal.onabort = () => watcher.disconnect();
  // A touch there slides the picture out from under it. The knob itself stays where the finger is.
  find(".knob").onpointerdown = slider.onfocus = () => {
    const covered = document.querySelector(".st-key-pictures")?.getBoundingClientRect().bottom - find(".knob").getBoundingClientRect().top;
    if (covered > 0 && find(".knob").getBoundingClientRect().bottom > innerHeight - 8) slider.closest(".stMain").scrollBy(0, covered + 4);
  };
  // Touching anything else pauses first, so that whatever comes next starts from the frame on screen.
  for (const type of ["pointerdown", "focusin", "visibilitychange"]) {
    listen(type, (event) => state.timer && !find(".knob").contains(event.target) && release());
  }
  listen("pausing", release);
  listen("leaving", () => {
    setPlaying(false);
    state.moved = false;
  });
  // A presenter's arrow keys move the knob wherever the focus is, unless they mean something there.
  const forTheKnob = (event) =>
    data.presenting && event.key in ARROWS && !(event.altKey || event.metaKey) &&
    !event.target.closest("input:not([type=checkbox]), textarea, [role=menu], [role=listbox], [role=dialog]");
  listen("keydown", (event) => {
    if (!forTheKnob(event)) return;
    event.preventDefault();
    event.stopPropagation();
    setPlaying(false);
    move(state.frame + ARROWS[event.key]);
  });
  listen("keyup", (event) => forTheKnob(event) && release());

  Object.assign(slider, { min: data.low, max: +(data.low + last * data.step).toFixed(10), step: data.step });
  find(".name").textContent = data.label;
  find(".player").hidden = !data.speeds.length;
  speed.hidden = data.speeds.length < 2;
  find(".back").ariaLabel = data.words.back;
  find(".forward").ariaLabel = data.words.forward;
  setPlaying(state.timer);
  // A reply that is older than the last move must not pull the knob back.
  if (state.moved || data.heard < window.tab?.reports) show(state.frame, state.part);
  else show(data.frame, data.parts?.at);
  return () => {
    clearInterval(state.timer);
    state.listeners.abort();
    // A chart that outlives the knob goes back to the frame that its own data names.
    if (!document.querySelector("#main-knob")?.state) dispatchEvent(new CustomEvent("knob", { detail: -1 }));
  };
}
