# Draws the ratio to the better peer as bars on a logarithmic scale, in SVG. There is no background,
# so every color is a middle tone that shows on light and on dark.
BEGIN {
  WIDTH = 760; LEFT = 150; RIGHT = 736; TOP = 86; PITCH = 28; BAR = 10
  LOWEST = 1 / 8; HIGHEST = 64
  INK = "#777f89"; MET = "#2f86d6"; MISSED = "#c98a12"; LOST = "#e0433a"
}

function place(figure) {
  figure = figure < LOWEST ? LOWEST : figure > HIGHEST ? HIGHEST : figure
  return LEFT + (RIGHT - LEFT) * log(figure / LOWEST) / log(HIGHEST / LOWEST)
}

function box(x, y, width, height, color) {
  printf "<rect x=\"%.1f\" y=\"%.1f\" width=\"%.1f\" height=\"%.1f\" fill=\"%s\"/>\n",
    x, y, width, height, color
}

function text(x, y, words, attributes) {
  printf "<text x=\"%.1f\" y=\"%.1f\"%s>%s</text>\n", x, y, attributes, words
}

function draw_key(x, width, color, words) {
  box(x, 36, width, BAR, color)
  text(x + width + 5, 45, words)
}

function draw_axis(bottom,    figure) {
  for (figure = LOWEST; figure <= HIGHEST; figure *= 2) {
    box(place(figure) - 0.5, TOP - 6, 1, bottom - TOP + 6, figure == 1 ? INK : INK "40")
    text(place(figure), TOP - 12, figure < 1 ? "1/" 1 / figure : figure "×", " text-anchor=\"middle\"")
  }
}

# The figure stands across the axis from its bar, where it cannot be taken for the target's.
function draw_bar(row, threads, y,    figure, start, end, color, style) {
  figure = ratio(row, threads, better_peer(row, threads))
  start = place(figure < 1 ? figure : 1)
  end = place(figure < 1 ? 1 : figure)
  color = is_lost(row, threads) ? LOST : is_met(row, threads) ? MET : MISSED
  style = " font-size=\"11\" fill=\"" color "\""
  box(start, y, end - start, BAR, color)
  text(place(1) + (figure < 1 ? 5 : -5), y + BAR - 1, rounded(figure) "×",
    style (figure < 1 ? "" : " text-anchor=\"end\""))
  if (rule[workload[row]] != "scaling")
    box(place(figure * target(row, threads) / reached(row, threads)) - 1, y - 1, 2, BAR + 2,
      is_met(row, threads) ? "#ffffff" : INK)
  else if (threads == 2)
    text(end + 50, y + BAR - 1, sprintf("scaling %.2f×, target %s",
      reached(row, threads), target(row, threads)), style)
}

END {
  bottom = TOP + row_count * PITCH
  printf "<svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"0 0 %d %d\" width=\"%d\"",
    WIDTH, bottom + 8, WIDTH
  print " font-family=\"sans-serif\" font-size=\"13\" fill=\"" INK "\">"
  text(8, 20, "The cost of the better of Erlang and CAF over Vedette's, at 1 thread (upper bar) and at 2",
    " font-weight=\"bold\"")
  draw_key(8, BAR, MET, "target met")
  draw_key(118, BAR, MISSED, "ahead, but target missed")
  draw_key(318, BAR, LOST, "behind a peer")
  draw_key(448, 2, INK, "target")
  draw_axis(bottom)
  for (i = 1; i <= row_count; i++) {
    y = TOP + (i - 1) * PITCH
    text(LEFT - 10, y + BAR + 5, rows[i], " text-anchor=\"end\"")
    draw_bar(rows[i], 1, y)
    draw_bar(rows[i], 2, y + BAR + 2)
  }
  print "</svg>"
}
