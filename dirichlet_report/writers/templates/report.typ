// The look of the PDF.
#import "shared.typ": *
#import "formulas.typ": display, inline
#import "tables.typ": code-scale, tabular

#let fonts(..names) = {
  let devanagari = report.devanagari.map(name => (name: name, covers: regex("\\p{Devanagari}")))
  devanagari + names.pos()
}

#set document(title: report.title, author: report.authors)
#set page(..paper, margin: margin, numbering: "1")
#set text(11pt, font: fonts("New Computer Modern", "New Computer Modern Math"), overhang: false)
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

#let mono = text.with(font: fonts("DejaVu Sans Mono"), hyphenate: false)
#let rubric(body) = block(sticky: true, above: 1.1em, below: 0.4em, text(12pt, strong(body)))

#let ragged(body) = {
  set par(justify: false)
  body
}

#let listing(node, bodies) = context {
  set par(justify: false, leading: 0.15em)
  let shaded = if node.kind == "source" { (fill: luma(96%), inset: (x: 4pt, y: 3pt)) }
  let keeping = (breakable: node.is-long, sticky: "is-lead" in node)
  let body = mono(calc.min(8.2pt, code-scale * text.size), bodies.join()) // less in a tight table
  block(width: 100%, inset: (x: 4pt), spacing: 0.6em, ..shaded, ..keeping, body)
}

// At the size asked for, but no wider than its place, and low enough to leave room for a caption.
#let picture(node, _) = box(layout(room => {
  let natural = measure(image(node.file))
  let shape = natural.width / natural.height
  let wanted = if "width" in node {
    node.width * text-width
  } else if "height" in node {
    node.height * text-width * shape
  } else if "longest" in node {
    node.longest * text-width * calc.min(shape, 1)
  } else {
    natural.width
  }
  let width = calc.min(wanted, room.width, text-width, 0.8 * text-height * shape)
  image(node.file, width: width, height: width / shape, alt: node.alt)
}))

#let numbered-list(node, items) = {
  let marker(position) = {
    let number = node.numbers.at(position - 1)
    if number == none { return }
    if number > 0 { numbering(node.counting + ".", number) } else [#number.]
  }
  enum(numbering: marker, ..items)
}

// The pages of the section that holds the target.
#let pages(target) = context {
  let sections = heading.where(level: 1)
  let opening = query(sections.before(target)).at(-1, default: none)
  let next = query(sections.after(target)).at(0, default: none)
  let first = if opening == none { locate(target).page() } else { opening.location().page() }
  let last = if next == none { counter(page).final().first() } else {
    let position = next.location().position()
    let opens-its-page = position.y < margin.top + 10pt
    if opens-its-page { position.page - 1 } else { position.page }
  }
  box(if first >= last [(p. #first)] else [(pp. #first–#last)])
}

#let contents(_) = {
  rubric[Contents]
  show text: set text(black) // a heading may be white, on a background that stays behind
  block(below: 1.5em, text(10pt, outline(title: none, depth: 2)))
}

#let title-block(body) = {
  set par(spacing: 0.15em)
  block(width: 100%, below: 1em, align(center, body))
}

#let title-page(body) = {
  body
  parbreak()
  context if here().page() == 1 { colbreak(weak: true) }
}

// By a node's kind: those that need only their content,
#let looks = (
  b: strong,
  strong: strong,
  dt: strong,
  i: emph,
  em: emph,
  cite: emph,
  q: body => [“#body”],
  mark: highlight,
  code: mono.with(code-scale * 1em),
  tt: mono.with(code-scale * 1em),
  kbd: mono.with(code-scale * 1em),
  br: _ => linebreak(),
  wbr: _ => h(0.001pt), // Typst may break at any spacing but none
  gap: _ => h(0.8em),
  unmarked-list: body => block(inset: (left: 0.5em), ragged(body)),
  dl: ragged,
  hr: _ => line(length: 100%, stroke: 0.4pt),
  center: align.with(center),
  blockquote: block.with(inset: (left: 1em), stroke: (left: 2pt + luma(85%))),
  figure: body => block(spacing: 1em, whole-if-under(1, body)),
  figcaption: caption,
  caption: caption,
  picture: align.with(center),
  note: body => text(rgb("8a4b00"), emph(body)),
  title: body => block(below: 0.5em, text(17.3pt, accent, strong(body))),
  title-block: title-block,
  title-page: title-page,
  rubric: rubric,
  contents: contents,
  ..range(1, 7).map(level => ("h" + str(level), heading.with(level: level))).to-dict(),
)
// and those that need the node and each of its children.
#let builders = (
  formula: inline,
  display: (node, bodies) => block(spacing: 0.6em, display(node, bodies)),
  img: picture,
  pre: listing,
  source: listing,
  table: tabular,
  ul: (_, items) => list(..items),
  ol: numbered-list,
)

#let linked(node, body) = {
  let target = if node.href.starts-with("#") { label(node.href.slice(1)) } else { node.href }
  link(target, if node.kind == "pages" { pages(target) } else { body })
}

#let built(node, bodies) = {
  let recoloured(body) = if "colour" in node { text(rgb(node.colour), body) } else { body }
  if node.kind in builders { return recoloured(builders.at(node.kind)(node, bodies)) }
  let body = recoloured([] + bodies.join())
  if "href" in node { body = linked(node, body) }
  if node.kind in looks { looks.at(node.kind)(body) } else { body }
}

#let lines = (underline: underline, overline: overline, line-through: strike)
#let directions = (ltr: ltr, rtl: rtl)
#let shifts = (super: super, sub: sub.with(typographic: false, baseline: 0.2em))

#let styled(node, body) = {
  for name in node.at("lines", default: ()) { body = lines.at(name)(body) }
  if "shift" in node { body = shifts.at(node.shift)(body) }
  if "direction" in node { body = text(dir: directions.at(node.direction), body) }
  if "bold" in node { body = strong(body) }
  if "italic" in node { body = emph(body) }
  if "is-block" in node and "side" in node { body = align(sides.at(node.side), body) }
  if "fill" in node {
    let fill = rgb(node.fill)
    let panel = block.with(fill: fill, width: 100%, inset: (x: 0.3em, y: 0.4em))
    body = if "is-block" in node { panel(body) } else { highlight(fill: fill, body) }
  }
  if "is-lead" in node and node.kind == "p" { body = block(sticky: true, width: 100%, body) }
  body
}

#let walk(node) = {
  let bodies = ()
  for child in node.children {
    bodies.push(if child == none [ ] else if type(child) == str [#child] else { walk(child) })
  }
  if "break-before" in node { colbreak(weak: true) }
  if "is-block" in node { parbreak() }
  if "anchor" in node [#metadata(none)#label(node.anchor)]
  styled(node, built(node, bodies))
  if "is-block" in node { parbreak() }
  if "break-after" in node { colbreak(weak: true) }
}

#walk(report.body)
