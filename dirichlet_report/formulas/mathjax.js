// Formulas -> drawings. mathjax.py runs this in V8, after MathJax's own files.
const M = MathJax._;
const dom = M.adaptors.liteAdaptor.liteAdaptor();
M.handlers.html_ts.RegisterHTMLHandler(dom);
// Without the first two, a mistake is an error and not red text. The third needs a browser.
const UNWANTED = ["noerrors", "noundefined", "bussproofs"];
const input = new M.input.tex_ts.TeX({
  packages: M.input.tex.AllPackages.AllPackages.filter((name) => !UNWANTED.includes(name)),
  formatError: (_, error) => { throw error; },
  maxBuffer: 1e6,
  ams: {multlineWidth: "36em"},
  macros: {require: ["", 1], iddots: "\\mathinner{⋰}", oiint: "\\mathop{∯}"}, // as in JupyterLab
});
const font = new M.output.svg.fonts.tex_ts.TeXFont();
const output = new M.output.svg_ts.SVG({fontCache: "global", font});
const page = M.mathjax.mathjax.document("", {InputJax: input, OutputJax: output});

// Lengths are in thousandths of an em. A formula past its widest flows in parts, like words.
const WIDEST = {inline: 15000, display: 50000}, PART = 4000, BORDER = 250;
const OPERATOR = /^<g data-mml-node="mo"[^>]*><use data-c="(3[C-E]|2B|2212|226[45])"/;
const WRAPPERS = ["math", "mstyle", "mrow", "TeXAtom", "mtable", "mtr", "mlabeledtr", "mtd"];
const CALLIGRAPHIC = [..."𝒜ℬ𝒞𝒟ℰℱ𝒢ℋℐ𝒥𝒦ℒℳ𝒩𝒪𝒫𝒬ℛ𝒮𝒯𝒰𝒱𝒲𝒳𝒴𝒵"];
const LETTER_OR_SIGN = /[\p{Lu}\p{Ll}\p{Nd}+−=<>≤≥≈∈×()[\]|,.;:!/$%&#_∞∂𝜕]/u;
const get = (node, name) => dom.getAttribute(node, name) ?? "";
const hasOneRow = (node) => dom.outerHTML(node).split(/"m(?:labeled)?tr"/).length <= 2;
const numbers = (text) => (text.match(/-?[\d.]+/g) ?? [0, 0]).map(Number);

// In a PDF, a glyph drawn as a path looks too bold and cannot be searched. Typst's font has all but
// the large ones. A letter in another variant than N(ormal) needs a code point of its own.
function glyph(_, variant, code, place) {
  let char = String.fromCodePoint(parseInt(code, 16));
  if (variant === "C") char = CALLIGRAPHIC[char.charCodeAt(0) - 65] ?? char;
  const isText = variant === "N" || (char >= "\u2100" && /^(I|BI?|C|D|F|S|SS|M)$/.test(variant));
  return isText && LETTER_OR_SIGN.test(char)
    ? `<g${place}><text transform="scale(1,-1)">&#${char.codePointAt(0)};</text></g>`
    : `<path d="${output.fontCache.cache.get(`MJX-TEX-${variant}-${code}`)}"${place}/>`;
}

function part(markup, [left, top, width, height], forPrint) {
  markup = markup.replace(/ (data-[\w-]+|id|font-family)="[^"]*"|<text[^>]*><\/text>/g, "")
    .replace(/class="mjx-(solid|dashed|dotted)"/g, 'stroke-width="50" fill="none"');
  if (forPrint) markup = markup.replaceAll(' font-size="884px"', "")
    .replace(/<use xlink:href="#MJX-TEX-(\w+)-(\w+)"([^>]*)><\/use>/g, glyph);
  const box = [left - BORDER, top - BORDER, width + 2 * BORDER, height + 2 * BORDER];
  const svg = `<svg xmlns="http://www.w3.org/2000/svg" viewBox="${box.join(" ")}">
    <g transform="scale(1,-1)" fill="currentColor" stroke="currentColor" stroke-width="0"
    font-size="1000" font-family="New Computer Modern Math, serif">${markup}</g></svg>`;
  return {svg, width: width / 1000, height: height / 1000, depth: (top + height) / 1000};
}

// Add the things that stand side by side to the last run, or start a new one with them.
function flow(runs, node, x, y) {
  for (const child of dom.childNodes(node)) {
    const place = get(child, "transform"), [dx, dy] = numbers(place);
    const isRow = WRAPPERS.includes(get(child, "data-mml-node"));
    if (isRow && !place.includes("scale") && !get(child, "fill")) {
      flow(runs, child, x + dx, y + dy);
      continue;
    }
    const markup = dom.outerHTML(child), enough = OPERATOR.test(markup) ? PART : 3 * PART;
    if (x + dx - runs.at(-1).x > enough) runs.push({x: x + dx, markup: ""});
    runs.at(-1).markup += `<g transform="translate(${x},${y})">${markup}</g>`;
  }
  return runs;
}

function draw(tex, display, forPrint) {
  input.reset();
  const svg = dom.firstChild(page.convert(tex, {display}));
  // A numbered display fills the line. Its halves come apart, so that the page can place them.
  const half = (name) => dom.tags(svg, "svg").find((inner) => get(inner, name));
  const table = half("data-table"), labels = half("data-labels");
  const glyphs = (node) => dom.tags(node, "use").length;
  if (table && glyphs(table) + glyphs(labels) < glyphs(svg))
    throw Error("A numbered environment must be alone in its formula");
  const [middle, top, whole, height] = numbers(get(table ?? svg, "viewBox"));
  const width = table ? 2 * middle : whole, row = dom.firstChild(table ?? svg);
  const runs = width > WIDEST[display ? "display" : "inline"] && hasOneRow(row)
    ? flow([{x: 0, markup: ""}], row, 0, 0) : [{x: 0, markup: dom.innerHTML(row)}];
  const cut = (markup, left, right) => part(markup, [left, top, right - left, height], forPrint);
  const parts = runs.map(({x, markup}, i) => cut(markup, x, runs[i + 1]?.x ?? width));
  if (!labels) return {parts, number: null};
  const [right] = numbers(get(labels, "viewBox"));
  return {parts, number: cut(dom.innerHTML(dom.firstChild(labels)), 0, right)};
}

const drawn = new Map();
function drawAll(formulas, forPrint) {
  return JSON.stringify(formulas.map(([tex, display]) => {
    if (/\\((re)?new|def|let|Declare)/.test(tex)) drawn.clear();  // macros have changed
    try {
      if (!drawn.has(display + tex)) drawn.set(display + tex, draw(tex, display, forPrint));
      return drawn.get(display + tex);
    } catch (error) {
      return {error: error.message};
    }
  }));
}

const outlines = () => dom.outerHTML(output.fontCache.getCache());
