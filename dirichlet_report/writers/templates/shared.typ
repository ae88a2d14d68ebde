// What the other templates share. pdf.py writes report.json, and layout.py describes its nodes.
#let report = json("report.json")

#let accent = rgb("23408e")
#let sides = (start: start, left: left, center: center, right: right)
#let papers = (a4: (width: 21cm, height: 29.7cm), letter: (width: 8.5in, height: 11in))
#let paper = papers.at(report.paper)
#let margin = (x: 2.43cm, top: 2.2cm, bottom: 2.4cm)
#let text-width = paper.width - 2 * margin.x
#let text-height = paper.height - margin.top - margin.bottom
#let smallest-type = 7pt

// pdf.py finds these marks, and warns of each.
#let mark-if-too-small(where, what, size) = if size < smallest-type - 0.01pt {
  [#metadata((where, what, size.pt()))<too-small>]
}

// Typst lets an unbreakable block run off the page, so only one that is low enough is kept whole.
#let whole-if-under(share, body) = layout(room => {
  let height = measure(body, width: room.width).height
  block(width: 100%, breakable: height > share * text-height, body)
})

#let caption(body) = context {
  set text(10pt)
  let is-one-line = measure(text(10pt, body)).width < text-width
  align(if is-one-line { center } else { start }, body)
}
