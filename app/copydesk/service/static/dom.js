// Building the page from nodes and strings. Nothing is ever parsed as markup.

export const byId = (id) => document.getElementById(id);

export function element(tag, attributes, ...children) {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children);
  return node;
}

export function button(label, onClick) {
  const node = element("button", { type: "button" }, label);
  node.addEventListener("click", onClick);
  return node;
}

/** Moves the focus to a section's heading, which a screen reader then reads out. */
export function reveal(section) {
  section.querySelector("h2").focus({ preventScroll: true });
  const { top } = section.getBoundingClientRect();
  if (top < 0 || top > innerHeight * 0.6) section.scrollIntoView();
}

/** Keeps a value across a reload, in this tab alone. */
export function remember(name, value) {
  try {
    sessionStorage.setItem(`copydesk-${name}`, JSON.stringify(value));
  } catch {
    // It is past the browser's quota, and an older value must not come back in its place.
    sessionStorage.removeItem(`copydesk-${name}`);
  }
}

export const recall = (name) => JSON.parse(sessionStorage.getItem(`copydesk-${name}`));
