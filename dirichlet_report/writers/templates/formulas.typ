// Formulas. mathjax.py describes their lines and parts.
#import "shared.typ": mark-if-too-small, report, text-height

#let border = 0.25em // blank, around each SVG

#let with-fonts(svg) = {
  if report.devanagari == () or regex("\\p{Devanagari}") not in svg { return svg }
  svg.replace("New Computer Modern,", report.devanagari.first() + ",")
}

// A box at least as high as a line of text.
#let drawing(part, alt, fill: none, lines: ()) = {
  let (width, height, depth) = (part.width * 1em, part.height * 1em, part.depth * 1em)
  let above = calc.max(height - depth, 0.82em)
  let below = calc.max(depth, 0.3em)
  let size = (width: width + 2 * border, height: height + 2 * border)
  let picture = image(bytes(with-fonts(part.svg)), format: "svg", ..size, alt: alt)
  let placed = place(top + left, dx: -border, dy: above - (height - depth) - border, picture)
  let levels = (overline: 0em, line-through: above - 0.25em, underline: above + below - 0.1em)
  for name in lines {
    placed += place(top + left, dy: levels.at(name), line(length: width, stroke: 0.04em))
  }
  box(width: width, height: above + below, baseline: below, fill: fill, placed)
}

#let parts(line, node) = {
  let fill = if node.highlight != none { rgb(node.highlight) }
  let drawn = line.parts.map(part => drawing(part, node.alt, fill: fill, lines: node.own-lines))
  // Typst breaks justified lines well only at spaces that can stretch.
  let joined = drawn.join(text(0.1em)[ ])
  if drawn.len() < 2 { return joined }
  // Unicode's isolate keeps the parts in order in text that runs from the right.
  context if text.dir == rtl { "\u{2066}" + joined + "\u{2069}" } else { joined }
}

#let inline(node, _) = {
  let body = report.drawings.at(node.drawing).map(line => parts(line, node)).join(linebreak())
  if node.own-shift == none { return body }
  let lowered = (super: -0.5em, sub: 0.3em).at(node.own-shift)
  text(0.7em, box(move(dy: lowered, body)))
}

#let display(node, _) = layout(room => {
  let lines = report.drawings.at(node.drawing)
  let all-parts = lines.map(line => line.parts).flatten()
  let numbers = lines.map(line => line.number).filter(number => number != none)
  let widest = calc.max(0.1, ..all-parts.map(part => part.width))
  let highest = calc.max(0.1, ..all-parts.map(part => part.height))
  let beside = calc.max(0, ..numbers.map(number => number.width + 0.8))
  let fitting-across = (room.width - 0.5pt) / (widest + beside)
  let size = calc.min(text.size, fitting-across, 0.9 * text-height / highest)
  // Where there is room, an empty column on the left centres the formula on the page.
  let balance = if (widest + 2 * beside) * size < room.width { beside } else { 0 }
  let row(line) = {
    let number = if line.number != none { drawing(line.number, line.number.text) }
    ([], parts(line, node), number)
  }
  let is-measured = room.width.pt() == float.inf // by a table, for the width of its column
  let wraps = all-parts.len() > lines.len()
  let height = all-parts.map(part => part.height).sum(default: 0) * size

  mark-if-too-small(node.where, "a formula", size)
  set text(size, dir: ltr)
  set par(justify: false, leading: 0.5em)
  block(breakable: height > text-height / 3, grid(
    columns: (balance * 1em, if is-measured { auto } else { 1fr }, beside * 1em),
    align: (left, center, right + horizon),
    row-gutter: if wraps { 0.5em } else { 0em },
    ..lines.map(row).flatten(),
  ))
})
