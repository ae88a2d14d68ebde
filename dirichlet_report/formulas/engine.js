// Set MathJax 3 up to read TeX as JupyterLab's MathJax 4 does. This runs after MathJax's own files.
const { adaptors, handlers, input: inputs, mathjax, output: outputs } = MathJax._;
const dom = adaptors.liteAdaptor.liteAdaptor();
handlers.html_ts.RegisterHTMLHandler(dom);

// Without the first two, a mistake is an error and not red text. The third needs a browser.
const UNWANTED = ["noerrors", "noundefined", "bussproofs"];
const tex = String.raw;

// A list gives a macro's text, its number of arguments, and the default of an optional first one.
const MATH_MACROS = {
  // These four mean something else in MathJax 3.
  coloneq: tex`\coloneqq`,
  Coloneq: tex`\Coloneqq`,
  eqcolon: tex`\eqqcolon`,
  Eqcolon: tex`\Eqqcolon`,
  colondash: tex`\mathrel{\centercolon\mkern-1mu{-}}`,
  dashcolon: tex`\mathrel{{-}\mkern-1mu\centercolon}`,
  approxcolon: tex`\mathrel{{\approx}\centercolon}`,
  simcolon: tex`\mathrel{{\sim}\centercolon}`,
  vcentercolon: tex`\centercolon`,
  // MathJax 3 has no outline for these signs, and guesses their widths too small.
  iddots: tex`\mathinner{⋰\mkern6mu}`,
  oiint: tex`\mathop{∯\mkern9mu}\nolimits`,
  oiiint: tex`\mathop{∰\mkern16mu}\nolimits`,
  ointop: tex`\oint\limits`,
  AA: tex`\mathring{\mathrm{A}}`,
  xlongrightarrow: [tex`\xrightarrow[#1]{\;#2\;}`, 2, ""],
  xlongleftarrow: [tex`\xleftarrow[#1]{\;#2\;}`, 2, ""],
  xLongrightarrow: [tex`\xRightarrow[#1]{\;#2\;}`, 2, ""],
  xLongleftarrow: [tex`\xLeftarrow[#1]{\;#2\;}`, 2, ""],
  break: tex`\newline`,
  allowbreak: "",
  goodbreak: "",
  badbreak: "",
  nobreak: "",
  "*": "",
  require: ["", 1],
  bm: [tex`\boldsymbol{#1}`, 1],
};
const ENVIRONMENTS = { displaymath: ["", ""], math: [tex`\textstyle `, ""] };
const SIZES = {
  SMALL: ["SetSize", 0.7],
  Small: ["SetSize", 0.8],
  footnotesize: ["SetSize", 0.8],
  HUGE: ["SetSize", 2.49],
};
const viaMath = (name) => ["Macro", `$\\${name}{\\text{#1}}$`, 1];
const TEXT_MACROS = {
  ldots: ["Insert", "…"],
  dots: ["Insert", "…"],
  vdots: ["Insert", "⋮"],
  AA: ["Insert", "Å"],
  underline: viaMath("underline"),
  phantom: viaMath("phantom"),
  hphantom: viaMath("hphantom"),
  vphantom: viaMath("vphantom"),
  smash: viaMath("smash"),
  llap: viaMath("llap"),
  rlap: viaMath("rlap"),
};

function definePackage(name, parser, commands, methods) {
  new inputs.tex.SymbolMap.CommandMap(name, commands, methods);
  inputs.tex.Configuration.Configuration.create(name, { parser, handler: { macro: [name] } });
  return name;
}

const mathMethods = inputs.tex.base.BaseMethods.default;
const textMethods = inputs.tex.textmacros.TextMacrosMethods.TextMacrosMethods;
const labMath = definePackage("lab-math", "tex", SIZES, mathMethods);
const labText = definePackage("lab-text", "text", { ...SIZES, ...TEXT_MACROS }, textMethods);
const packages = inputs.tex.AllPackages.AllPackages.filter((name) => !UNWANTED.includes(name));

const input = new inputs.tex_ts.TeX({
  packages: [...packages, labMath],
  textmacros: { packages: ["text-base", "textcomp", labText] },
  macros: MATH_MACROS,
  environments: ENVIRONMENTS,
  ams: { multlineWidth: "36em" },
  maxBuffer: 1e6,
  formatError(_, error) {
    throw error;
  },
});

// The page places equation numbers itself, so a numbered table is drawn like any other.
class Table extends outputs.svg.Wrappers.mtable.SVGmtable {
  getPercentageWidth() {
    this.hasLabels = false;
    super.getPercentageWidth();
  }

  handleLabels() {}
}

// MathJax has no outlines for letters such as é and ж. It would set each alone, at a guessed place.
// They go to the font as one text, which is stretched to the guessed width of the whole.
class Text extends outputs.svg.Wrappers.TextNode.SVGTextNode {
  toSVG(parent) {
    const text = this.node.getText();
    const { variant } = this.parent;
    const isUnknown = (letter) => this.getVariantChar(variant, letter.codePointAt(0))[3].unknown;
    if (!text.match(/\p{L}/gu)?.some(isUnknown)) return super.toSVG(parent);
    this.element = dom.append(parent, this.jax.unknownText(text, variant));
    dom.setAttributes(this.element, {
      class: "words",
      textLength: Math.round(1000 * this.getBBox().w),
      lengthAdjust: "spacingAndGlyphs",
    });
  }
}

// In em. MathJax's own guess is 0.6 for all but Chinese, Japanese and Korean.
const WIDTHS = [
  [/\p{M}/u, 0],
  [/[ЖШЩЮМЫФÆŒ]/u, 1.05],
  [/[\p{Lu}жшщюмыфæœ]/u, 0.73],
  [/[\p{Ll}\p{Script=Arabic}\p{Script=Hebrew}]/u, 0.5],
];

// MathJax's wrappers know the size of each piece of a formula, which its SVG does not say.
class Output extends outputs.svg_ts.SVG {
  typesetSVG(wrapper, svg, group) {
    super.typesetSVG(wrapper, svg, group);
    this.root = wrapper;
  }

  measureText(character, ...rest) {
    const size = super.measureText(character, ...rest);
    const [, w = size.w] = WIDTHS.find(([kind]) => kind.test(character)) ?? [];
    return { ...size, w };
  }
}

const font = new outputs.svg.fonts.tex_ts.TeXFont();
const output = new Output({ fontCache: "global", font });
output.factory.setNodeClass("mtable", Table);
output.factory.setNodeClass("text", Text);
const page = mathjax.mathjax.document("", { InputJax: input, OutputJax: output });

// The outermost wrapper of the drawn formula.
function typeset(source, display) {
  input.reset();
  page.convert(source, { display, em: 16, ex: 16 * font.params.x_height, containerWidth: 16 * 36 });
  return output.root;
}
