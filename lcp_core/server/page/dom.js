// Users' text only ever enters the page through text nodes.
export const element = (id) => document.getElementById(id);

export function make(tag, attributes, ...children) {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children);
  return node;
}

/** `replaceChildren`, for more nodes than a call can take as arguments. */
export function fill(id, nodes) {
  const fragment = document.createDocumentFragment();
  for (const node of nodes) fragment.append(node);
  element(id).replaceChildren(fragment);
}

export const levelBadge = (level) => make("span", { class: "level", "data-level": level }, level);
export const sentenceCase = (text) => text.charAt(0).toUpperCase() + text.slice(1);
export const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
