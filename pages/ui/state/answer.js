// Comes last on the page, so the tab hears of a link only once its screen has been sent.
export default function ({ data, setStateValue }) {
  window.latestAnswer = { ...data, sendToView: setStateValue };
  window.tab?.hear(window.latestAnswer);
}
