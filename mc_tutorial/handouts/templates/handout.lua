-- Finishes what fragments.py marked up: formulas, answers, hints and figures.

local for_print = FORMAT == "typst"

local function quoted(text)
  return '"' .. text:gsub('[\\"]', "\\%0"):gsub("%s+", " ") .. '"'
end

local function between(before, blocks, after)
  local format = for_print and "typst" or "html"
  return pandoc.Blocks(pandoc.RawBlock(format, before)) .. blocks .. { pandoc.RawBlock(format, after) }
end

local OPENING = { ["\\("] = true, ["\\["] = true, ["{"] = true }
local CLOSING = { ["\\)"] = true, ["\\]"] = true, ["}"] = true }

-- Pandoc writes \big( as a magnified piece of text, in which a symbol's name is just a word.
local function sized(size, symbol)
  local side = (OPENING[symbol] or symbol:find("%.l$")) and "opening"
    or (CLOSING[symbol] or symbol:find("%.r$")) and "closing" or "normal"
  return ('class("%s", stretch(%s, size: #%d%%))'):format(side, symbol:gsub("^[{}]", "\\%0"), size + 10)
end

-- What pandoc writes, and what today's typst needs in its place.
local REPAIRS = {
  { "#scale%(x: (%d+)%%, y: %d+%%%)%[(\\?.[^%]]-)%]", sized },
  { "#hide(%b[])", function(body) return "#hide[$" .. body:sub(2, -2) .. "$]" end },
  { "#h%(0em%)", "thick" }, -- spaces are rounded down to whole ems
  { '([^"])∥(.-)∥', "%1lr(‖%2‖)" },
  { 'delim: "||"', 'delim: "‖"' },
}

local function typst_maths(formula)
  local source = pandoc.write(pandoc.Pandoc(pandoc.Plain(formula)), "typst", { wrap_text = "none" })
  if source:sub(1, 1) ~= "$" then return '#panic("pandoc cannot read this formula")' end
  local names = { sect = "inter", parallel = not formula.text:find("\\parallel") and "‖" }
  source = source:gsub('([^"]*)("?[^"]*"?)', function(symbols, text)
    return symbols:gsub("%a+", names):gsub("(%a)%.circle%f[%W]", "%1.o") .. text
  end)
  for _, repair in ipairs(REPAIRS) do source = source:gsub(repair[1], repair[2]) end
  return (source:gsub("%s+$", ""))
end

local function Span(span)
  local tex = span.attributes.tex
  if not span.classes:includes("tex") then return span.content end
  if not tex or tex == "" then return {} end
  local is_display = span.classes:includes("display")
  local formula = pandoc.Math(is_display and "DisplayMath" or "InlineMath", tex)
  if not for_print then return pandoc.Span(formula, { class = is_display and "equation" or "formula" }) end
  -- A tagged PDF needs a text for every formula, and its TeX is the best that we have.
  return pandoc.RawInline("typst", ("#formula(%s)[%s];"):format(quoted(tex), typst_maths(formula)))
end

-- The page is as wide as a JupyterLab cell of about 880 pixels.
local function length(stated)
  local number, unit = (stated or ""):match("^%s*(%d+%.?%d*)%s*(%S*)")
  if not number or tonumber(number) == 0 then return "auto" end
  return unit == "%" and ("%f%%"):format(number) or ("%fpt"):format(number * 0.53)
end

local function Image(image)
  local width, height = length(image.attributes.width), length(image.attributes.height)
  if width ~= "auto" or not height:find("pt") then height, image.attributes.height = "auto", nil end
  if not for_print then
    if height ~= "auto" then image.attributes.style = ("max-height: %spx"):format(image.attributes.height:match("%d+")) end
    return pandoc.Span(image, { class = "figure" })
  end
  local description = quoted(pandoc.utils.stringify(image.caption))
  return pandoc.RawInline("typst", ("#picture(%s, %s, %s, %s);"):format(quoted(image.src), description, width, height))
end

-- After a digit, as in "notebook 2's", typst would set an apostrophe as a prime.
local function Str(word)
  local before, after = word.text:gsub("’", "'"):match("^(.*%d)'(s%f[%W].*)$")
  if for_print and before then
    return { pandoc.Str(before), pandoc.RawInline("typst", "’"), pandoc.Str(after) }
  end
end

local function CodeBlock(block)
  if for_print then
    local language = block.classes[1] or ""
    local text = block.text:gsub('[\\"]', "\\%0"):gsub("\n", "\\n")
    return pandoc.RawBlock("typst", ('#listing("%s", %s)'):format(text, quoted(language)))
  end
end

local function Table(element)
  if not for_print then return pandoc.Div(element, { class = "table" }) end
  -- The template works out the widths.
  element.colspecs = element.colspecs:map(function(column) return { column[1] } end)
  return element
end

local KINDS = { answer = "answer", details = "hint", opened = "opened" }

local function Div(div)
  if div.classes:includes("summary") then return nil end
  if div.classes:includes("sticky") then return between("#block(sticky: true, width: 100%)[", div.content, "]") end
  if for_print and div.classes:includes("whole") then
    return between("#block(breakable: false, width: 100%, above: 1.8em)[", div.content, "]")
  end
  local kind = KINDS[div.classes[1]]
  if not kind then
    return div.content:map(function(b) return b.t == "Plain" and pandoc.Para(b.content) or b end)
  end

  local label = pandoc.Inlines(kind == "answer" and "Worked answer" or "Details")
  local first = div.content[1]
  if first and first.t == "Div" and first.classes:includes("summary") then
    label = pandoc.utils.blocks_to_inlines(div.content:remove(1).content)
  end
  local heading = pandoc.Blocks(pandoc.Plain(label))
  if for_print and kind == "opened" then
    -- On paper this is ordinary text, with its label run in.
    if not div.content[1] or div.content[1].t ~= "Para" then div.content:insert(1, pandoc.Para({})) end
    local stop = pandoc.utils.stringify(label):find("%p$") and "" or "."
    div.content[1].content = pandoc.Inlines({ pandoc.Strong(label .. { pandoc.Str(stop) }), pandoc.Space() })
      .. div.content[1].content
    return div.content
  end
  if for_print then
    return between("#" .. kind .. "[", heading .. { pandoc.RawBlock("typst", "][") } .. div.content, "]")
  end
  local start = ('<details class="%s"%s>'):format(kind, kind == "opened" and " open" or "")
  return between(start, between("<summary>", heading, "</summary>") .. div.content, "</details>")
end

local function is(block, class)
  return block ~= nil and block.classes ~= nil and block.classes:includes(class)
end

-- A page should not break between a task, its hint and its stub, or between code and its output.
local function keep_together(blocks)
  local to_hint = math.huge
  for index = #blocks, 1, -1 do
    local block, following = blocks[index], blocks[index + 1]
    if is(following, "sticky") then following = following.content[1] end
    to_hint = is(following, "details") and 1 or to_hint + 1
    if block.t == "Header" or block.t == "Div" then
      to_hint = math.huge
    end
    local sticks = to_hint <= 2
      or (is(block, "details") and is(following, "python"))
      or (is(block, "python") and is(following, "output"))
    if sticks then blocks[index] = pandoc.Div(block, { class = "sticky" }) end
  end
  return blocks
end

return {
  { Blocks = for_print and keep_together or nil },
  { Span = Span, Str = Str, Image = Image, CodeBlock = CodeBlock, Table = Table, Div = Div },
}
