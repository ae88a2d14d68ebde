// The look of the PDF. pdf.py writes report.json, a tree with the names of HTML's elements.
#let report = json("report.json")
#let accent = rgb("23408e")
#let mono = text.with(font: "DejaVu Sans Mono", hyphenate: false)
#let alignments = (left: left, center: center, right: right)

#set document(title: report.title, author: report.authors)
#set page(
  paper: if report.paper == "letter" { "us-letter" } else { "a4" },
  margin: (x: 2.43cm, top: 2.2cm, bottom: 2.4cm),
  numbering: "1",
)
// Lines have room for most formulas, so that these do not push them apart.
#set text(font: ("New Computer Modern", "New Computer Modern Math"), size: 11pt, lang: "en", region: "gb")
#set text(top-edge: 0.82em, bottom-edge: -0.3em)
#set par(justify: true, leading: 0.1em, spacing: 0.55em)
#set list(indent: 0.5em, spacing: 0.3em)
#set enum(indent: 0.5em, spacing: 0.3em)
#show link: set text(accent)
#show heading: set par(justify: false)
#show heading: set block(above: 1.1em, below: 0.35em)
#show heading.where(level: 1): set text(14.4pt, accent)
#show heading.where(level: 2): set text(12pt)
#show outline.entry: set block(above: 0.15em)
#show outline.entry.where(level: 1): set text(weight: "bold")

// An SVG has a blank border of 0.25em, for strokes that reach outside the formula's box.
#let drawing(part, alt) = {
  let (above, below) = (calc.max(part.height - part.depth, 0.82), calc.max(part.depth, 0.3))
  let svg = image(bytes(part.svg), width: (part.width + 0.5) * 1em, height: (part.height + 0.5) * 1em, alt: alt)
  let top = above - part.height + part.depth - 0.25
  let size = (width: part.width * 1em, height: (above + below) * 1em, baseline: below * 1em)
  box(..size, place(left, dx: -0.25em, dy: top * 1em, svg))
}

#let formula(node) = {
  let body = node.parts.map(part => drawing(part, node.alt)).join(sym.zws)
  let number = if node.number != none { drawing(node.number, "Equation number") }
  let beside = if number == none { 0 } else { node.number.width + 0.8 }
  let widest = calc.max(..node.parts.map(part => part.width))
  let fitted(content) = layout(room => {
    set text(size: calc.min(1, room.width / ((widest + beside) * 1em.to-absolute() + 0.1pt)) * 1em)
    content
  })
  if "display" not in node.classes {
    return if widest > 30 { fitted(body) } else if number == none { body } else [#body #number]
  }
  let columns = (if widest + 2 * beside < 40 { beside * 1em } else { 0pt }, 1fr, beside * 1em)
  set par(justify: false, leading: 0.5em)
  block(above: 0.65em, below: 0.65em, breakable: node.parts.len() > 1, fitted(
    grid(columns: columns, align: (left, center, right + horizon), [], body, number),
  ))
}

#let listing(node, body) = {
  set par(justify: false, leading: 0.15em)
  let is-source = "source" in node.classes
  block(
    width: 100%, inset: (x: 4pt, y: if is-source { 3pt } else { 0pt }), spacing: 0.5em,
    fill: if is-source { luma(96%) },
    breakable: node.is-long,
    mono(size: 8.2pt, body),
  )
}

#let children(node, ..tags) = node.children.filter(c => type(c) == dictionary and c.tag in tags.pos())
#let caption(body) = context {
  set text(10pt)
  if measure(body).width < 15cm { align(center, body) } else { align(left, body) }
}

#let tabular(node, walk) = {
  let rows(..groups) = children(node, ..groups).map(group => children(group, "tr")).flatten()
  let (head, rest) = (rows("thead"), rows("tbody", "tfoot"))
  let (cells, filled) = ((), (0,) * (head + rest).len())
  for (y, row) in (head + rest).enumerate() {
    for cell in children(row, "th", "td") {
      let colspan = calc.min(cell.at("colspan", default: 1), 1000)
      let rowspan = calc.min(cell.at("rowspan", default: 1), filled.len() - y)
      for below in range(y, y + rowspan) { filled.at(below) += colspan }
      let side = cell.at("text-align", default: row.at("text-align", default: ""))
      let fill = if "background-color" in cell { rgb(cell.background-color) }
      let place = (y: y, colspan: colspan, rowspan: rowspan, fill: fill)
      cells.push((walk(cell), place + (align: alignments.at(side, default: left))))
    }
  }
  let build(each) = {
    let part(is-head) = cells.filter(((_, place)) => (place.y < head.len()) == is-head)
      .map(((body, place)) => table.cell(..place, each(body)))
    table(
      columns: calc.max(1, ..filled), stroke: none, inset: (x: 0.55em, y: 0.13em),
      table.hline(y: 0, stroke: 0.8pt), table.hline(y: filled.len(), stroke: 0.8pt),
      ..if head != () { (table.header(..part(true)), table.hline(y: head.len(), stroke: 0.4pt)) },
      ..part(false),
    )
  }
  block(width: 100%, spacing: 0.9em, breakable: node.is-long, {
    for title in children(node, "caption") { block(width: 100%, sticky: true, below: 0.4em, caption(walk(title))) }
    set par(justify: false)
    set text(10pt, hyphenate: false)
    // The type shrinks only if the table is too wide even with its long cells wrapped.
    layout(room => {
      let tight = measure(build(body => box(width: calc.min(measure(body).width, 11em.to-absolute()))))
      set text(size: calc.min(1, 0.995 * room.width / (tight.width + 0.1pt)) * 1em)
      align(center, build(body => body))
    })
  })
}

#let plain = (
  b: strong, strong: strong, i: emph, em: emph, cite: emph, u: underline, ins: underline,
  s: strike, del: strike, strike: strike, mark: highlight, sub: sub, sup: super,
  small: text.with(size: 0.85em), center: align.with(center), figcaption: caption,
  code: mono.with(size: 0.82em), tt: mono.with(size: 0.82em), kbd: mono.with(size: 0.82em),
  blockquote: block.with(inset: (left: 1em), stroke: (left: 2pt + luma(85%))),
  figure: block.with(width: 100%, breakable: false, spacing: 0.9em),
  header: body => block(width: 100%, below: 0.8em, align(center, { set par(spacing: 0.15em); body })),
  br: _ => linebreak(), hr: _ => line(length: 100%, stroke: 0.4pt),
)
#let rubric(body) = block(sticky: true, above: 0.9em, below: 0.35em, text(12pt, strong(body)))

#let walk(node) = {
  if node == none { return [ ] } else if type(node) == str { return [#node] }
  let (tag, classes) = (node.tag, node.classes)
  let inside = if tag not in ("table", "ul", "ol") { [] + node.children.map(walk).join() }
  let body = if tag in plain { plain.at(tag)(inside) }
    else if tag == "math" { formula(node) }
    else if tag == "pre" { listing(node, inside) }
    else if tag == "table" { tabular(node, walk) }
    else if tag == "img" { box(image(node.file, width: if node.share == none { auto } else { node.share * 100% }, alt: node.alt)) }
    else if tag == "ul" { list(..node.children.filter(c => c != none).map(walk)) }
    else if tag == "ol" {
      let items = node.children.filter(c => c != none).map(walk)
      enum(start: node.at("start", default: 1), numbering: node.at("type", default: "1") + ".", ..items)
    }
    else if tag == "nav" { rubric[Contents]; text(10pt, outline(title: none, depth: if report.has-summary { 1 } else { 2 })) }
    else if tag in ("h1", "h2", "h3", "h4", "h5", "h6") { heading(level: int(tag.at(1)), inside) }
    else if "page" in classes {
      let target = label(node.href.slice(1))
      link(target, context [(p.~#locate(target).page())])
    }
    else if "href" in node {
      link(if node.href.starts-with("#") { label(node.href.slice(1)) } else { node.href }, inside)
    }
    else if "title" in classes { block(below: 0.5em, text(17.3pt, accent, strong(inside))) }
    else if "rubric" in classes { rubric(inside) }
    else if "picture" in classes { align(center, inside) }
    else if "note" in classes { text(rgb("8a4b00"), emph(inside)) }
    else { inside }
  if "color" in node { body = text(rgb(node.color), body) }
  if node.at("font-weight", default: "") == "bold" { body = strong(body) }
  if node.at("font-style", default: "") == "italic" { body = emph(body) }
  let is-block = tag in ("p", "div", "section", "details", "summary", "dt", "dd")
  if is-block and node.at("text-align", default: "") in alignments {
    body = align(alignments.at(node.text-align), body)
  }
  if "before" in node { colbreak(weak: true) }
  if is-block { parbreak() }
  if "id" in node [#metadata(none)#label(node.id)]
  body
  if is-block { parbreak() }
  if "after" in node or "title-page" in classes { colbreak(weak: true) }
}

#walk(report.body)
