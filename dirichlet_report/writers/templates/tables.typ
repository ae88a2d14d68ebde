// Tables. One that is too wide first wraps its long cells, then takes smaller type, and at last
// continues below itself, with its first column repeated.
#import "shared.typ": mark-if-too-small, sides, smallest-type, text-width, whole-if-under

#let usual-type = 10pt
#let continued-type = 8pt
#let code-scale = 0.82
#let inset = (x: 0.55em, y: 0.13em)
#let wrapped-width = 11 * usual-type // no cell is wrapped to less than this
#let inner-table-width = 0.6 * text-width // nor to less than this, if it holds a table
#let long-table = 30 // rows
#let levels = (top: top, middle: horizon, bottom: bottom)

// How wide these cells are in the usual type: with no wrapping, and with as much as is allowed.
#let width-of(cells) = {
  let padding = 2 * inset.x.em * usual-type + 0.5pt
  let natural = measure({
    // There is no width to take a share of here, so such a block would count as empty.
    show block.where(width: 100%): it => block(inset: it.inset, it.body)
    stack(..cells.map(cell => cell.body))
  }).width
  let least = natural
  if natural > wrapped-width {
    let word = measure(stack(..cells.map(cell => strong(cell.word)))).width
    let formula = calc.max(..cells.map(cell => cell.formula)) * usual-type
    let inner = if cells.any(cell => cell.has-table) { inner-table-width } else { 0pt }
    least = calc.min(natural, calc.max(wrapped-width, word, formula, inner))
  }
  (natural: natural + padding, least: least + padding)
}

#let total(widths, which) = widths.map(width => width.at(which)).sum()

#let column-widths(count, cells) = {
  let columns = ((),) * count
  for cell in cells.filter(cell => cell.colspan == 1) { columns.at(cell.x).push(cell) }
  let widths = columns.map(width-of)
  // A cell that spans columns widens them, if they are too narrow for it.
  for cell in cells.filter(cell => cell.colspan > 1) {
    for (which, needed) in width-of((cell,)) {
      let lack = needed - total(widths.slice(cell.x, count: cell.colspan), which)
      for x in range(cell.x, cell.x + cell.colspan) {
        widths.at(x).at(which) += calc.max(lack, 0pt) / cell.colspan
      }
    }
  }
  widths
}

// Lists of columns, each of which starts with those that name a row, and fits in this width.
#let split-columns(widths, keys, room) = {
  let groups = (range(keys),)
  for x in range(keys, widths.len()) {
    let width = (..groups.last(), x).map(x => widths.at(x).least).sum()
    if width > room and groups.last().len() > keys { groups.push(range(keys)) }
    groups.last().push(x)
  }
  groups
}

// The cells that lie in these columns, moved and cut to them.
#let cells-in(columns, cells) = for cell in cells {
  if cell.colspan == 1 and cell.x not in columns { continue }
  let is-spanned(x) = cell.x <= x and x < cell.x + cell.colspan
  let x = columns.position(is-spanned)
  if x != none {
    let colspan = if cell.colspan == 1 { 1 } else { columns.filter(is-spanned).len() }
    ((..cell, x: x, colspan: colspan),)
  }
}

#let ruled(node, widths, cells) = {
  let placed(cells) = cells.map(cell => table.cell(
    x: cell.x,
    y: cell.y,
    colspan: cell.colspan,
    rowspan: cell.rowspan,
    align: sides.at(cell.side) + levels.at(cell.level),
    fill: if cell.fill != none { rgb(cell.fill) },
    cell.body,
  ))
  let head = cells.filter(cell => cell.y < node.header-rows)
  let rest = cells.filter(cell => cell.y >= node.header-rows)
  let end(cells) = calc.max(0, ..cells.map(cell => cell.y + cell.rowspan))
  let header = if head != () {
    (table.header(..placed(head)), table.hline(y: end(head), stroke: 0.4pt))
  }
  table(
    columns: widths,
    stroke: none,
    inset: inset,
    table.hline(y: 0, stroke: 0.8pt),
    ..header,
    ..placed(rest),
    table.hline(y: end(cells), stroke: 0.8pt),
  )
}

// These columns, in type no larger than this. What room is left goes to those that wrap.
#let fitted(node, widths, cells, room, largest) = {
  let least = total(widths, "least")
  let scale = calc.min(largest / usual-type, room / least)
  let wrapped-away = total(widths, "natural") - least
  let given-back = calc.min(1, (room / scale - least) / calc.max(wrapped-away, 0.01pt))
  let columns = widths.map(((natural, least)) => scale * (least + given-back * (natural - least)))
  let size = scale * usual-type
  mark-if-too-small(node.where, "a table", if node.has-code { code-scale * size } else { size })
  set text(size)
  align(center, ruled(node, columns, cells))
}

#let tabular(node, bodies) = {
  let captions = bodies.slice(0, node.captions)
  let cells = node.children.zip(bodies).slice(node.captions)
  let cells = cells.map(((child, body)) => (..child.place, body: body))
  let node = (..node, children: none) // Typst hashes a function's arguments at each call
  let titled(body) = {
    for caption in captions { block(width: 100%, sticky: true, caption) }
    body
  }
  if cells == () { return titled([]) }
  let kept(body) = if node.rows > long-table { body } else { whole-if-under(0.4, body) }
  let smallest = if node.has-code { smallest-type / code-scale } else { smallest-type }

  set par(justify: false)
  set text(usual-type, hyphenate: false)
  block(spacing: 1.1em, layout(room => {
    let widths = column-widths(node.columns, cells)
    let room = calc.min(room.width, total(widths, "natural"))
    if total(widths, "least") * (smallest / usual-type) <= room {
      return kept(titled(fitted(node, widths, cells, room, usual-type)))
    }
    let size = calc.max(continued-type, smallest)
    let groups = split-columns(widths, node.key-columns, room * (usual-type / size))
    for (index, columns) in groups.enumerate() {
      let part = fitted(node, columns.map(x => widths.at(x)), cells-in(columns, cells), room, size)
      block(spacing: 1.1em, kept(if index == 0 { titled(part) } else { part }))
    }
  }))
}
