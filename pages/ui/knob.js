// Shows one of the frames that Python computed: no formula lives here. Streamlit calls this again on new data.
export default function ({ data: bytes, parentElement, setTriggerValue }) {
  const data = JSON.parse(new TextDecoder().decode(bytes));
  const find = (selector) => parentElement.querySelector(selector);
  const slider = find("input"), readout = find(".readout"), play = find(".play"), speed = find(".speed");
  const state = (slider.state ??= { speed: 0 });
  const values = data.values.split("|"), last = values.length - 1;
  const columns = data.columns.map((column) => column.split("|"));

  state.show = (frame) => {
    state.frame = Math.min(Math.max(frame, 0), (state.last = last));
    const cell = (index) => columns[index][state.frame] ?? columns[index][0];
    slider.value = data.low + state.frame * data.step;
    slider.style.setProperty("--filled", state.frame / (last || 1));
    slider.ariaValueText = find(".value").textContent = values[state.frame];
    readout.innerHTML = data.lines
      .map((line) => `<p class="${line.kind}">${line.templates[cell(line.chosen)]}</p>`)
      .join("")
      .replace(/\{(\d+)\}/g, (_, index) => cell(index));
    window.dispatchEvent(new CustomEvent("knob", { detail: state.frame })); // the charts listen for this
  };
  const release = () => setTriggerValue("released", state.frame);
  const setPlaying = (playing) => {
    clearInterval(state.timer);
    state.timer = playing && setInterval(advance, 1000 / data.speeds[state.speed]);
    play.ariaLabel = playing ? data.words.pause : data.words.play;
    play.classList.toggle("playing", Boolean(playing));
    readout.ariaBusy = Boolean(playing);
    speed.textContent = data.words.speed.replace("#", data.speeds[state.speed]);
  };
  const stopAt = (frame) => {
    setPlaying(false);
    state.show(frame);
    release();
  };
  const advance = () => (state.frame + 1 < state.last ? state.show(state.frame + 1) : stopAt(state.last));

  slider.oninput = () => {
    if (state.timer) setPlaying(false);
    state.show(Math.round((slider.valueAsNumber - data.low) / data.step));
  };
  // A held arrow key reports once, when it comes up.
  slider.onkeydown = (event) => {
    state.held = event.repeat;
  };
  slider.onchange = () => state.held || release();
  slider.onkeyup = slider.onblur = () => {
    if (state.held) release();
    state.held = false;
  };
  play.onclick = () => {
    if (state.timer) return stopAt(state.frame);
    if (state.frame === last) state.show(0);
    setPlaying(true);
  };
  find(".back").onclick = () => stopAt(state.frame - 1);
  find(".forward").onclick = () => stopAt(state.frame + 1);
  speed.onclick = () => {
    state.speed = (state.speed + 1) % data.speeds.length;
    setPlaying(state.timer);
  };
  // Leaving the player pauses it, so that a link shared next holds the frame on screen.
  for (const control of parentElement.querySelectorAll("button")) {
    control.onblur = (event) => {
      if (state.timer && !find(".knob").contains(event.relatedTarget)) stopAt(state.frame);
    };
  }

  Object.assign(slider, { min: data.low, max: +(data.low + last * data.step).toFixed(10), step: data.step });
  find(".name").textContent = data.label;
  find(".player").hidden = !data.speeds.length;
  speed.hidden = data.speeds.length < 2;
  find(".back").ariaLabel = data.words.back;
  find(".forward").ariaLabel = data.words.forward;
  const follow = state.revision !== data.revision;
  state.revision = data.revision;
  setPlaying(state.timer && !follow);
  state.show(follow ? data.frame : state.frame);
  if (data.focus && !state.focused) slider.focus({ preventScroll: true });
  state.focused = data.focus;
  return () => clearInterval(state.timer);
}
