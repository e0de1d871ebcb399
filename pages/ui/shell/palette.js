export default function ({ data, parentElement }) {
  const page = document.documentElement, theme = getComputedStyle(parentElement);
  // All are read before any is set, or each reading would restyle the whole page.
  const colours = Object.entries(data.colours).map(([name, its]) => [name, theme.getPropertyValue(`--st-${its}-color`)]);
  for (const [name, colour] of colours) page.style.setProperty(`--${name}`, colour);
  page.lang = data.language; // screen readers pick their voice by this, and browsers their Chinese font
}
