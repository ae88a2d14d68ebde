// Take a drawn formula apart into the pieces that stand beside and above each other.
// Lengths are in thousandths of an em, and y points up.
const GROUPS = ["math", "inferredMrow", "mrow", "mstyle", "TeXAtom"];
const TABLE_PARTS = ["mtable", "mtr", "mlabeledtr", "mtd"];
const DECORATED = ["mfrac", "msqrt", "mroot", "menclose"];
// A piece counts as at least this high and deep, so that those on one baseline overlap.
const STRUT = { height: 700, depth: 200 };

// Where an SVG element's own coordinates lie in the formula, and its colour.
function placement(element) {
  const place = { x: 0, y: 0, scale: 1, colour: undefined };
  for (let node = element; node !== dom.parent(output.root.element); node = dom.parent(node)) {
    place.colour ??= dom.getAttribute(node, "fill");
    const transform = dom.getAttribute(node, "transform");
    if (!transform) continue;
    const [, dx = 0, dy = 0] = transform.match(/translate\((.*?)[, ]+(.*?)\)/) ?? [];
    const [, scale = 1] = transform.match(/scale\((.*?)\)/) ?? [];
    place.x = place.x * scale + Number(dx);
    place.y = place.y * scale + Number(dy);
    place.scale *= scale;
  }
  return place;
}

function union(boxes) {
  const box = { left: Infinity, right: -Infinity, top: -Infinity, bottom: Infinity };
  for (const { left, right, top, bottom } of boxes) {
    box.left = Math.min(box.left, left, right);
    box.right = Math.max(box.right, left, right);
    box.top = Math.max(box.top, top);
    box.bottom = Math.min(box.bottom, bottom);
  }
  return box;
}

function boxOf(wrapper) {
  const { w, h, d } = wrapper.getOuterBBox();
  const { x, y, scale } = placement(wrapper.element);
  const em = 1000 * scale;
  return {
    left: x,
    right: x + w * em,
    top: y + Math.max(h * em, STRUT.height * scale),
    bottom: y - Math.max(d * em, STRUT.depth * scale),
  };
}

// A numbered row's first child is its number, which is not drawn with it.
const drawnChildren = (wrapper) => wrapper.childNodes.filter((child) => child?.element);

// \mathclap, \smash and negative spaces put ink outside the box that a piece claims.
function* inkOf(wrapper) {
  if (wrapper.node.isToken || DECORATED.includes(wrapper.kind)) yield boxOf(wrapper);
  for (const child of drawnChildren(wrapper)) yield* inkOf(child);
}

// Does it hold its children and nothing else, such as a rule or a background?
function comesApart(wrapper) {
  if (!GROUPS.includes(wrapper.kind) && !TABLE_PARTS.includes(wrapper.kind)) return false;
  const elements = dom.childNodes(wrapper.element);
  return elements.length > 0 && elements.every((child) => dom.getAttribute(child, "data-mml-node"));
}

// `row` is the row that a piece belongs to, if that is one of several.
function* piecesOf(wrapper, row = null) {
  if (!comesApart(wrapper)) {
    const isBreak = wrapper.node.attributes.getExplicit("linebreak") === "newline";
    yield { ...union([boxOf(wrapper), ...inkOf(wrapper)]), wrapper, row, isBreak };
    return;
  }
  for (const child of drawnChildren(wrapper)) {
    yield* piecesOf(child, wrapper.numRows > 1 ? child : row);
  }
}

const quoted = (value) => value.replace(/["&<>]/g, "");

function markupOf({ wrapper }) {
  const { x, y, scale, colour } = placement(dom.parent(wrapper.element));
  const paint = colour ? `fill="${quoted(colour)}" stroke="${quoted(colour)}"` : "";
  const transform = `translate(${x},${y}) scale(${scale})`;
  return `<g transform="${transform}" ${paint}>${dom.outerHTML(wrapper.element)}</g>`;
}

const textOf = (node) => (node.isToken ? node.getText() : node.childNodes.map(textOf).join(""));

// The equation numbers, each on the baseline of its row.
function* numbersOf(wrapper) {
  if (wrapper.kind === "mlabeledtr") {
    const label = wrapper.childNodes[0];
    const { w, h, d } = label.getOuterBBox();
    const { y } = placement(wrapper.element);
    const group = output.svg("g", { transform: `translate(${-1000 * w},${y})` });
    label.toSVG(group);
    label.element = null;
    const box = { left: -1000 * w, right: 0, top: y + 1000 * h, bottom: y - 1000 * d };
    const text = textOf(label.node);
    const isPlain = text === label.node.findNodes("mtext").map(textOf).join("");
    yield { ...box, markup: dom.outerHTML(group), text, isPlain };
  }
  for (const child of drawnChildren(wrapper)) yield* numbersOf(child);
}
