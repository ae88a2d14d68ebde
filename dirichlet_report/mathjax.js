// Formulas -> drawings. mathjax.py runs this in V8, after MathJax's own files.
const M = MathJax._;
const dom = M.adaptors.liteAdaptor.liteAdaptor();
M.handlers.html_ts.RegisterHTMLHandler(dom);
const input = new M.input.tex_ts.TeX({
  // Without the first two, a mistake is an error and not red text. bussproofs needs a browser.
  packages: M.input.tex.AllPackages.AllPackages.filter(
    (name) => !["noerrors", "noundefined", "bussproofs"].includes(name)),
  formatError: (_, error) => { throw error; },
  maxBuffer: 1e6,
  ams: {multlineWidth: "36em"},
  macros: {require: ["", 1], iddots: "\\mathinner{⋰}", oiint: "\\mathop{∯}"},  // as in JupyterLab
});
const output = new M.output.svg_ts.SVG({fontCache: "global", font: new M.output.svg.fonts.tex_ts.TeXFont()});
const page = M.mathjax.mathjax.document("", {InputJax: input, OutputJax: output});

// Lengths are in thousandths of an em. A formula past its widest flows in parts, like words.
const WIDEST = {inline: 30000, display: 50000}, PART = 8000, BLEED = 250;
const CALLIGRAPHIC = [..."𝒜ℬ𝒞𝒟ℰℱ𝒢ℋℐ𝒥𝒦ℒℳ𝒩𝒪𝒫𝒬ℛ𝒮𝒯𝒰𝒱𝒲𝒳𝒴𝒵"];
const LETTER_OR_SIGN = /[\p{Lu}\p{Ll}\p{Nd}+−=<>≤≥≈∈×()[\]|,.;:!/%&#_∞∂𝜕]/u;
const get = (node, name) => dom.getAttribute(node, name) ?? "";
const numbers = (text) => (text.match(/-?[\d.]+/g) ?? [0, 0]).map(Number);

// In a PDF, a glyph drawn as a path looks too bold and cannot be searched. Only the large and the
// stretched ones, and accents, have no twin in Typst's font.
function glyph(_, variant, code, place) {
  let char = String.fromCodePoint(parseInt(code, 16));
  if (variant === "C") char = CALLIGRAPHIC[char.charCodeAt(0) - 65] ?? char;
  if (!LETTER_OR_SIGN.test(char) || !(variant === "N" || char >= "\u2100") || /^(S\d|[LS]O)$/.test(variant))
    return `<path d="${output.fontCache.cache.get(`MJX-TEX-${variant}-${code}`)}"${place}/>`;
  return `<g${place}><text transform="scale(1,-1)">&#${char.codePointAt(0)};</text></g>`;
}

function part(markup, left, width, top, height, forPrint) {
  markup = markup.replace(/ (data-[\w-]+|id|font-family)="[^"]*"|<text[^>]*><\/text>/g, "")
    .replace(/class="mjx-(solid|dashed|dotted)"/g, 'stroke-width="50" fill="none"');
  if (forPrint) markup = markup.replaceAll(' font-size="884px"', "")
    .replace(/<use xlink:href="#MJX-TEX-(\w+)-(\w+)"([^>]*)><\/use>/g, glyph);
  const box = [left - BLEED, top - BLEED, width + 2 * BLEED, height + 2 * BLEED];
  const svg = `<svg xmlns="http://www.w3.org/2000/svg" viewBox="${box.join(" ")}"><g stroke-width="0"
    transform="scale(1,-1)" fill="currentColor" stroke="currentColor" font-size="1000"
    font-family="New Computer Modern Math, serif">${markup}</g></svg>`;
  return {svg, width: width / 1000, height: height / 1000, depth: (top + height) / 1000};
}

// The things that stand side by side in a formula, each with its distance from the left.
function atoms(node, x, y) {
  return dom.childNodes(node).flatMap((child) => {
    const [dx, dy] = numbers(get(child, "transform")), kind = get(child, "data-mml-node");
    const isRow = kind === "mtable" ? dom.childNodes(child).length === 1 : /^(math|mstyle|mrow|TeXAtom|mtr|mtd)$/.test(kind);
    if (isRow && !/scale/.test(get(child, "transform"))) return atoms(child, x + dx, y + dy);
    return [{x: x + dx, markup: `<g transform="translate(${x},${y})">${dom.outerHTML(child)}</g>`}];
  });
}

function draw(tex, display, forPrint) {
  input.reset();
  const svg = dom.firstChild(page.convert(tex, {display}));
  const [table, labels] = ["data-table", "data-labels"].map(
    (name) => dom.tags(svg, "svg").find((inner) => get(inner, name)));
  // A numbered display fills the line. Its halves come apart, so that the page can place them.
  const [middle, top, whole, height] = numbers(get(table ?? svg, "viewBox"));
  const width = table ? 2 * middle : whole, row = dom.firstChild(table ?? svg);
  const number = labels && part(dom.innerHTML(dom.firstChild(labels)), 0, numbers(get(labels, "viewBox"))[0], top, height, forPrint);
  const runs = [{x: 0, markup: ""}];
  for (const atom of atoms(row, 0, 0)) {
    const isLong = width > WIDEST[display ? "display" : "inline"] && atom.x - runs.at(-1).x > PART;
    if (isLong) runs.push({...atom}); else runs.at(-1).markup += atom.markup;
  }
  if (runs.length === 1) runs[0].markup = dom.innerHTML(row);
  const parts = runs.map(({x, markup}, i) => part(markup, x, (runs[i + 1]?.x ?? width) - x, top, height, forPrint));
  return {parts, number: number ?? null};
}

const drawn = new Map();
function drawAll(formulas, forPrint) {
  return JSON.stringify(formulas.map(([tex, display]) => {
    if (/\\((re)?new|def|let|Declare)/.test(tex)) drawn.clear();  // old formulas may now mean more
    try {
      if (!drawn.has(display + tex)) drawn.set(display + tex, draw(tex, display, forPrint));
      return drawn.get(display + tex);
    } catch (error) {
      return {error: error.message};
    }
  }));
}

const outlines = () => dom.outerHTML(output.fontCache.getCache());
