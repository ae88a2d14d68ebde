// The look of the PDF. pdf.py writes report.json, a tree with the names of HTML's elements.
#let report = json("report.json")
#let accent = rgb("23408e")
#let mono = text.with(font: "DejaVu Sans Mono", hyphenate: false)
#let sides = (left: left, center: center, right: right)

#set document(title: report.title, author: report.authors)
#set page(paper: report.paper.replace("letter", "us-letter"), numbering: "1")
#set page(margin: (x: 2.43cm, top: 2.2cm, bottom: 2.4cm))
#set text(11pt, font: ("New Computer Modern", "New Computer Modern Math"), overhang: false)
// Lines have room for most formulas, so that these do not push them apart.
#set text(top-edge: 0.82em, bottom-edge: -0.3em)
#set par(justify: true, leading: 0.1em, spacing: 0.55em)
#set list(indent: 0.5em, spacing: 0.3em)
#set enum(indent: 0.5em, spacing: 0.3em)
#show link: set text(accent)
#show heading: set par(justify: false)
#show heading: set block(above: 1.2em, below: 0.4em)
#show heading.where(level: 1): set text(14.4pt, accent)
#show heading.where(level: 2): set text(12pt)
#show outline.entry.where(level: 1): set text(weight: "bold")

// The SVG has a blank border of 0.25em. Its box is at least as high as a line.
#let drawing((svg, width, height, depth), alt) = {
  let (above, below) = (calc.max(height - depth, 0.82), calc.max(depth, 0.3))
  let size = (width: (width + 0.5) * 1em, height: (height + 0.5) * 1em)
  let picture = image(bytes(svg), ..size, alt: alt)
  let placed = place(top + left, dx: -0.25em, dy: (above - height + depth - 0.25) * 1em, picture)
  box(width: width * 1em, height: (above + below) * 1em, baseline: below * 1em, placed)
}

// In smaller type if something this wide would not fit.
#let fitted(width, body) = layout(room => {
  text(size: calc.min(1, room.width / (width.to-absolute() + 0.5pt)) * 1em, body)
})

#let formula(node) = {
  let body = node.parts.map(part => drawing(part, node.alt)).join(sym.zws)
  let number = if node.number != none { drawing(node.number, "Equation number") }
  let beside = if number == none { 0 } else { node.number.width + 0.8 }
  let widest = calc.max(..node.parts.map(part => part.width))
  if "display" not in node.classes and widest < 38 { return body }
  let columns = (if widest + 2 * beside < 40 { beside * 1em } else { 0pt }, 1fr, beside * 1em)
  let row = grid(columns: columns, align: (left, center, right + horizon), [], body, number)
  set par(justify: false, leading: 0.5em)
  block(spacing: 0.6em, breakable: node.parts.len() > 1, fitted((widest + beside) * 1em, row))
}

#let listing(node, body) = {
  set par(justify: false, leading: 0.15em)
  set block(fill: luma(96%), inset: (y: 3pt)) if "source" in node.classes
  set block(width: 100%, inset: (x: 4pt), spacing: 0.6em)
  block(breakable: node.is-long, sticky: node.is-lead and not node.is-long, mono(8.2pt, body))
}

#let children(node, ..tags) = {
  node.children.filter(child => type(child) == dictionary and child.tag in tags.pos())
}
#let caption(body) = context {
  set text(10pt)
  align(if measure(text(10pt, body)).width < 16cm { center } else { left }, body)
}

#let tabular(node, walk) = {
  let rows(..groups) = children(node, ..groups).map(group => children(group, "tr")).flatten()
  let (head, rest) = (rows("thead"), rows("tbody", "tfoot"))
  let (cells, filled) = ((), (0,) * (head + rest).len())
  for (y, row) in (head + rest).enumerate() {
    let end = if y < head.len() { head.len() } else { filled.len() }
    for cell in children(row, "th", "td") {
      let colspan = calc.min(cell.at("colspan", default: 1), 1000)
      let rowspan = calc.min(cell.at("rowspan", default: 1), end - y)
      for below in range(y, y + rowspan) { filled.at(below) += colspan }
      let side = sides.at(cell.at("text-align", default: row.at("text-align", default: "left")))
      let fill = if "background-color" in cell { rgb(cell.background-color) }
      cells.push((walk(cell), (y: y, colspan: colspan, rowspan: rowspan, fill: fill, align: side)))
    }
  }
  if cells == () { return }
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
  block(width: 100%, spacing: 1em, breakable: node.is-long, {
    for title in children(node, "caption") {
      block(width: 100%, sticky: true, caption(walk(title)))
    }
    set par(justify: false)
    set text(10pt, hyphenate: false)
    // Long cells wrap before the type shrinks.
    let wrapped(body) = box(width: calc.min(measure(body).width, 11em.to-absolute()))
    context fitted(measure(build(wrapped)).width, align(center, build(body => body)))
  })
}

// From the start of the target's section to the target.
#let pages(target) = context {
  let (sections, last) = (query(heading.where(level: 1).before(target)), locate(target).page())
  let first = if sections == () { last } else { sections.last().location().page() }
  box(if first == last [(p. #last)] else [(pp. #first–#last)])
}

#let rubric(body) = block(sticky: true, above: 1.1em, below: 0.4em, text(12pt, strong(body)))
// By an element's class, or else its name.
#let looks = (
  b: strong, strong: strong, i: emph, em: emph, cite: emph, u: underline, ins: underline,
  s: strike, del: strike, strike: strike, mark: highlight, sub: sub, sup: super,
  code: mono.with(0.82em), tt: mono.with(0.82em), kbd: mono.with(0.82em),
  center: align.with(center), picture: align.with(center), figcaption: caption,
  figure: block.with(width: 100%, breakable: false, spacing: 1em),
  blockquote: block.with(inset: (left: 1em), stroke: (left: 2pt + luma(85%))),
  header: body => block(width: 100%, below: 1em, align(center, { set par(spacing: 0.15em); body })),
  report-title: body => block(below: 0.5em, text(17.3pt, accent, strong(body))),
  rubric: rubric, not-shown: body => text(rgb("8a4b00"), emph(body)),
  lead-in: block.with(sticky: true, width: 100%),
  title-page: body => body + parbreak() + context if here().page() == 1 { colbreak(weak: true) },
  nav: _ => rubric[Contents] + block(below: 1.5em, text(10pt, outline(title: none, depth: 2))),
  br: _ => linebreak(), hr: _ => line(length: 100%, stroke: 0.4pt),
  ..range(1, 7).map(level => ("h" + str(level), heading.with(level: level))).to-dict(),
)

#let walk(node) = {
  if node == none { return [ ] } else if type(node) == str { return [#node] }
  let tag = node.tag
  let inside() = [] + node.children.map(walk).join()
  let items() = node.children.filter(child => child != none).map(walk)
  let look = (..node.classes, tag).find(name => name in looks)
  let target = if "href" in node {
    if node.href.starts-with("#") { label(node.href.slice(1)) } else { node.href }
  }
  let body = if tag == "formula" { formula(node) }
    else if tag == "pre" { listing(node, inside()) }
    else if tag == "table" { tabular(node, walk) }
    else if tag == "img" {
      let width = if "share" in node { node.share * 100% } else { auto }
      box(image(node.file, width: width, alt: node.alt))
    }
    else if tag == "ul" { list(..items()) }
    else if tag == "ol" {
      let numbering = node.at("type", default: "1") + "."
      enum(start: node.at("start", default: 1), numbering: numbering, ..items())
    }
    else if target != none {
      link(target, if "to-page" in node.classes { pages(target) } else { inside() })
    }
    else if look != none { looks.at(look)(inside()) }
    else { inside() }
  if "color" in node { body = text(rgb(node.color), body) }
  if node.at("font-weight", default: "") == "bold" { body = strong(body) }
  if node.at("font-style", default: "") == "italic" { body = emph(body) }
  let edge = if tag in ("p", "div", "section", "details", "summary", "dt", "dd") { parbreak() }
  if edge != none and "text-align" in node { body = align(sides.at(node.text-align), body) }
  if "before" in node { colbreak(weak: true) }
  edge
  if "id" in node [#metadata(none)#label(node.id)]
  body
  edge
  if "after" in node { colbreak(weak: true) }
}

#walk(report.body)
