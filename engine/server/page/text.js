// Small things that every part of the page needs. `element` and `shortened` are the viewer's.

export const byId = (id) => document.getElementById(id);
export const percent = (confidence) => `${Math.round(100 * confidence)}%`;
export const isAddress = (name) => /^https?:\/\//.test(name);

// With its folder, where many files have that name.
export function fileName(path) {
  const parts = path.split(/[\\/]/);
  return isAddress(path) ? path : parts.slice(/^(readme|_?index)\./i.test(parts.at(-1)) ? -2 : -1).join("/");
}

// The text, with a mark on each [start, end].
export function marked(text, places, className = "") {
  const parts = [];
  let done = 0;
  for (const [start, end] of places.toSorted((a, b) => a[0] - b[0])) {
    if (start < done || start >= end) continue;
    parts.push(text.slice(done, start), element("mark", { className }, text.slice(start, end)));
    done = end;
  }
  return [...parts, text.slice(done)];
}
