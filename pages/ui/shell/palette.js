export default function ({ data, parentElement }) {
  const page = document.documentElement, theme = getComputedStyle(parentElement);
  for (const [name, colour] of Object.entries(data.colours)) {
    page.style.setProperty(`--${name}`, theme.getPropertyValue(`--st-${colour}-color`));
  }
  page.lang = data.language; // screen readers pick their voice by this, and browsers their Chinese font
}
