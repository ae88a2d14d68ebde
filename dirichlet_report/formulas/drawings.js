// Formulas -> drawings, in lines and parts between which a page may break. mathjax.py calls
// drawAll and outlines, and describes a drawing.

// A formula that is wider than this flows in parts, like words.
const WIDEST = { inline: 15000, display: 52000 };
const SHORTEST_PART = 4000;
const GAP = 150; // above and below each line of a formula that \\ breaks
const BORDER = 250; // blank space around each SVG, for glyphs that lean out of their boxes
const OPERATOR = /^[=<>+−≤≥≈]/;
const CHANGES_MEANINGS = /\\((re)?new|def|let|Declare|usetagform|mathtoolsset)/;
const SCRIPT_CAPITALS = [..."𝒜ℬ𝒞𝒟ℰℱ𝒢ℋℐ𝒥𝒦ℒℳ𝒩𝒪𝒫𝒬ℛ𝒮𝒯𝒰𝒱𝒲𝒳𝒴𝒵"];
const LETTER_OR_SIGN = /[\p{Lu}\p{Ll}\p{Nd}+−=<>≤≥≈∈×()[\]|,.;:!/$%&#_∞∂𝜕]/u;
const ALPHABETS = ["I", "B", "BI", "C", "D", "F", "SS", "M"]; // MathJax's names for italic, bold, ...

// The character that Typst's font draws as MathJax does, if there is one.
function characterFor(variant, code) {
  const character = String.fromCodePoint(parseInt(code, 16));
  // The font's script capitals are those of \mathcal, so \mathscr keeps its outlines.
  if (variant === "C" && /[A-Z]/.test(character)) {
    return SCRIPT_CAPITALS[character.charCodeAt(0) - "A".charCodeAt(0)];
  }
  if (SCRIPT_CAPITALS.includes(character) || !LETTER_OR_SIGN.test(character)) return undefined;
  const hasOwnCodePoint = character >= "\u2100" && ALPHABETS.includes(variant);
  return variant === "N" || hasOwnCodePoint ? character : undefined;
}

// In a PDF, a glyph drawn as an outline looks too bold and cannot be searched.
function printedGlyph(_, variant, code, place) {
  const character = characterFor(variant, code);
  if (character) {
    return `<g${place}><text transform="scale(1,-1)">&#${character.codePointAt(0)};</text></g>`;
  }
  return `<path d="${output.fontCache.cache.get(`MJX-TEX-${variant}-${code}`)}"${place}/>`;
}

function cleaned(markup, forPrint) {
  markup = markup
    .replace(/ (data-[\w-]+|id|font-family)="[^"]*"/g, "")
    .replace(/ href="(?!https?:|mailto:|#)[^"]*"/g, "") // as in \href{javascript:...}
    .replace(/class="words"/g, 'font-family="New Computer Modern, serif"')
    .replace(/<text[^>]*><\/text>/g, "")
    .replace(/class="mjx-(solid|dashed|dotted)"/g, 'stroke-width="50" fill="none"');
  if (!forPrint) return markup;
  return markup.replace(/<use xlink:href="#MJX-TEX-(\w+)-(\w+)"([^>]*)><\/use>/g, printedGlyph);
}

function part(markup, { left, right, top, bottom }, baseline, forPrint) {
  const width = right - left;
  const height = top - bottom;
  const view = [left - BORDER, -top - BORDER, width + 2 * BORDER, height + 2 * BORDER];
  const svg =
    `<svg xmlns="http://www.w3.org/2000/svg" viewBox="${view.map(Math.round).join(" ")}">` +
    '<g transform="scale(1,-1)" fill="currentColor" stroke="currentColor" stroke-width="0" ' +
    'font-size="1000" font-family="New Computer Modern Math, serif">' +
    `${cleaned(markup, forPrint)}</g></svg>`;
  return { svg, width: width / 1000, height: height / 1000, depth: (baseline - bottom) / 1000 };
}

// The stretches between one \\ or \newline and the next, outside any table.
function splitAtBreaks(pieces) {
  const stretches = [[]];
  for (const piece of pieces) {
    if (piece.isBreak && !piece.row) stretches.push([]);
    else stretches.at(-1).push(piece);
  }
  return stretches;
}

// From the top down, the bands that no piece or number crosses. Each meets the next.
function splitIntoBands(things) {
  const bands = [];
  for (const thing of things.toSorted((a, b) => b.top - a.top)) {
    const last = bands.at(-1);
    if (last && thing.top > last.bottom) {
      last.things.add(thing);
      last.bottom = Math.min(last.bottom, thing.bottom);
      continue;
    }
    const top = last ? (last.bottom + thing.top) / 2 : thing.top;
    if (last) last.bottom = top;
    bands.push({ things: new Set([thing]), top, bottom: thing.bottom });
  }
  return bands;
}

// Runs of pieces, which start at an operator where that is possible.
function splitIntoRuns(pieces) {
  const rows = new Set(pieces.map((piece) => piece.row).filter(Boolean));
  if (rows.size > 1) return [pieces]; // a cut through several rows would be misread
  const runs = [[pieces[0]]];
  for (const piece of pieces.slice(1)) {
    const isOperator = piece.wrapper.kind === "mo" && OPERATOR.test(textOf(piece.wrapper.node));
    const length = piece.left - runs.at(-1)[0].left;
    if (length > (isOperator ? SHORTEST_PART : 3 * SHORTEST_PART)) runs.push([]);
    runs.at(-1).push(piece);
  }
  return runs;
}

// One line, whose parts cover `box` unless that is too wide.
function line(pieces, numbers, box, { display, forPrint }) {
  const baseline = display ? box.bottom + 300 : 0;
  const isTooWide = box.right - box.left > WIDEST[display ? "display" : "inline"];
  const flows = isTooWide && pieces.length > 0;
  const runs = flows ? splitIntoRuns(pieces) : [pieces];
  const parts = runs.map((run, index) => {
    const { left, right } = flows ? union(run) : box;
    const next = runs[index + 1]?.[0].left ?? right;
    const view = { ...box, left, right: Math.max(right, next) };
    return part(run.map(markupOf).join(""), view, baseline, forPrint);
  });
  if (numbers.length === 0) return { parts, number: null };
  const markup = numbers.map((number) => number.markup).join("");
  const view = { ...box, left: union(numbers).left, right: 0 };
  const text = numbers.map((number) => number.text).join(" ");
  const is_plain = numbers.every((number) => number.isPlain);
  return { parts, number: { ...part(markup, view, baseline, forPrint), text, is_plain } };
}

function linesOf(pieces, numbers, options) {
  if (pieces.length === 0) return options.display ? [] : [{ parts: [], number: null }];
  const { left, right } = union(pieces);
  const things = [...pieces, ...numbers];
  const whole = { ...union(things), things: new Set(things) };
  const bands = options.display ? splitIntoBands(things) : [whole];
  if (options.isBroken) {
    bands[0].top += GAP;
    bands.at(-1).bottom -= GAP;
  }
  return bands.map(({ things, top, bottom }) => {
    const inBand = (thing) => things.has(thing);
    const box = { left, right, top, bottom };
    return line(pieces.filter(inBand), numbers.filter(inBand), box, options);
  });
}

function draw(source, options) {
  const root = typeset(source, options.display);
  const numbers = [...numbersOf(root)];
  const stretches = splitAtBreaks(piecesOf(root));
  const numbered = stretches.findLast((pieces) => pieces.length > 0);
  const isBroken = stretches.length > 1;
  const lines = stretches.flatMap((pieces) =>
    linesOf(pieces, pieces === numbered ? numbers : [], { ...options, isBroken }),
  );
  return { lines };
}

const drawn = new Map();

function drawOnce(source, display, forPrint) {
  if (CHANGES_MEANINGS.test(source)) drawn.clear();
  const key = `${display} ${source}`;
  try {
    if (!drawn.has(key)) drawn.set(key, draw(source, { display, forPrint }));
    return drawn.get(key);
  } catch (error) {
    return { lines: [], error: error.message };
  }
}

function drawAll(formulas, forPrint) {
  return JSON.stringify(formulas.map(([source, display]) => drawOnce(source, display, forPrint)));
}

function outlines() {
  return dom.outerHTML(output.fontCache.getCache());
}
