// The look of the PDFs. The fonts named here come with typst.

#let details = json(bytes(sys.inputs.details))
#let ink = rgb("#0b4f7c")
#let muted = luma(90)

#let horizontalrule = line(length: 100%, stroke: 0.4pt + muted)
#let divider() = horizontalrule

// Something too wide for the page is shrunk until it fits.
#let fitted(body) = layout(page => {
  let (width, height) = measure(body)
  let ratio = calc.min(page.width / calc.max(width, 1pt), 24cm / calc.max(height, 1pt))
  if width > page.width { scale(ratio * 100%, reflow: true, box(width: width, body)) } else { body }
})

// As in a browser, no column is narrower than its longest word. Typst would overprint the next.
#let shared-out(page, columns, ..rest) = {
  let sized(widths) = table(columns: widths, ..rest)
  if columns < 2 or measure(sized(columns)).width <= page.width { return sized(columns) }
  let each = range(columns).map(one => sized(range(columns).map(i => if i == one { auto } else { 0pt })))
  let most = each.map(column => measure(column).width)
  let least = each.map(column => measure({ show " ": linebreak(); column }).width)
  let spare = page.width - least.sum()
  if spare < 0pt { return fitted(sized(least)) }
  let share = calc.min(1, spare / calc.max(most.sum() - least.sum(), 1pt))
  sized(least.zip(most).map(((low, high)) => low + (high - low) * share))
}

// A table of up to a third of a page is kept whole.
#let tabular(columns: 1, ..rest) = layout(page => {
  let body = shared-out(page, columns, ..rest)
  block(breakable: measure(body, width: page.width).height > 8.5cm, body)
})

#let formula(tex, body) = {
  set math.equation(alt: tex)
  show regex("[|‖]"): math.class.with("normal") // as in TeX, where only \mid is spaced
  if body.at("block", default: false) { align(center, block(above: 0.95em, below: 0.95em, fitted(body))) } else { body }
}

// A table measures its cells in no width and in endless width, so neither may upset this.
#let picture(path, description, width, height) = align(center, block(breakable: false, layout(page => {
  let sized(..size) = image(path, alt: description, ..size)
  let room = calc.clamp(page.width.pt(), 1, 465) * 1pt
  let wanted = if type(width) == ratio { room * width } else { measure(sized(width: width, height: height)).width }
  let width = calc.min(wanted, room)
  sized(width: width * calc.min(1, 20cm / measure(sized(width: width)).height))
})))

#let listing(source, language) = {
  set par(justify: false)
  let is-output = language == "output"
  block(
    width: 100%,
    breakable: source.split("\n").len() > 7 or source.len() > 1500,
    inset: (x: 6pt, y: if is-output { 1pt } else { 6pt }),
    above: if is-output { 0.7em } else { 0.95em },
    below: 0.95em,
    fill: if is-output { none } else { luma(244) },
    radius: 2pt,
    raw(source, block: true, lang: if is-output { none } else { language }),
  )
}

#let answer(label, body) = block(
  width: 100%,
  inset: (left: 10pt, y: 2pt),
  above: 1.1em,
  below: 1.2em,
  stroke: (left: 1.6pt + ink),
  {
    block(sticky: true, below: 0.8em, text(fill: ink, weight: "bold", smallcaps(label)))
    body
  },
)

#let hint(label, body) = {
  set text(size: 9.5pt, fill: luma(50))
  grid(columns: (auto, 1fr), column-gutter: 0.7em, box(emph(label)), body)
}

#let handout(body) = {
  set document(title: details.title + " (" + lower(details.edition) + ")", date: none)
  set text(font: "Libertinus Serif", size: 10.5pt, lang: "en", region: "GB")
  set par(justify: true, leading: 0.55em, spacing: 0.9em)
  set page(
    paper: "a4",
    margin: (x: 2.3cm, top: 2cm, bottom: 1.7cm),
    header: context if not (details.booklet and here().page() == 1) {
      set text(size: 9pt, fill: muted)
      grid(columns: (1fr, auto), column-gutter: 2em, details.course, details.edition)
    },
    footer: context align(center, text(size: 9pt, counter(page).display("1"))),
  )
  show raw: set text(font: "DejaVu Sans Mono", size: 8.5pt)
  show raw.where(block: true): set text(size: 7.8pt)
  // A long unbroken word may break anywhere, so that no line runs off the page.
  show raw: it => { show regex("\S{45,}"): word => word.text.clusters().map(box).join(); it }
  set raw(theme: "code.tmTheme")
  show link: underline
  show heading: set text(fill: ink, hyphenate: false)
  show heading: set par(justify: false)
  show heading: set block(above: 1.5em, below: 0.8em)
  show heading.where(level: 1): set text(size: 21pt)
  show heading.where(level: 2): set text(size: 15pt)
  show heading.where(level: 3): set text(size: 12.5pt)
  show heading.where(level: 4): set text(fill: black)
  set table(stroke: (_, y) => (bottom: 0.4pt + luma(170)), inset: (x: 6pt, y: 3.5pt))
  show table: set par(justify: false)
  show table: set text(size: 9.5pt)
  show table.cell: set align(left)
  show table.cell.where(y: 0): strong
  set figure(numbering: none)
  show figure: set block(breakable: true)

  if details.booklet {
    v(2cm)
    par(justify: false, text(size: 26pt, weight: "bold", fill: ink, details.course))
    text(size: 15pt, details.edition)
    v(1.5cm)
    show outline.entry.where(level: 1): set block(above: 1.4em)
    show outline.entry.where(level: 1): set text(weight: "bold")
    show link: it => it.body
    outline(title: none, depth: 2)
    pagebreak()
  }
  body
}
