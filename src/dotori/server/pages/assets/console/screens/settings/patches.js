// JSON merge patches, which is how settings change: objects merge, and null removes.

const isObject = (value) => value?.constructor === Object;

export const valueAt = (tree, path) =>
  path.reduce((inner, key) => (inner && Object.hasOwn(inner, key) ? inner[key] : null), tree);

/** From pairs of a path and its new value. */
export function patchOf(values) {
  const patch = Object.create(null);
  for (const [path, value] of values) {
    path.slice(0, -1).reduce((inner, key) => (inner[key] ??= Object.create(null)), patch)[
      path.at(-1)
    ] = value;
  }
  return patch;
}

export function patchBetween(before, after) {
  if (!isObject(before) || !isObject(after)) return after;
  const changes = Object.keys({ ...before, ...after })
    .map((key) => [key, valueAt(before, [key]), valueAt(after, [key])])
    .filter(([, old, now]) => JSON.stringify(old) !== JSON.stringify(now));
  return Object.fromEntries(changes.map(([key, old, now]) => [key, patchBetween(old, now)]));
}
